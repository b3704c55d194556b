//! History in AgentState. A conversation's title is in its metadata, and each question is a message.
//! One key opens a whole project, so the external id and a tag keep users apart.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use plumbline_proto::{HistoryAction, HistoryItem};
use reqwest::Method;
use serde_json::{Value, json};

use super::hosted::Hosted;
use super::store::{Address, MOST_ITEMS, item_in, stored};

const ROOT: &str = "/v1/conversations";
/// The most that one page may have.
const PAGE: u32 = 100;

pub async fn act(
    store: &Hosted,
    action: HistoryAction,
    address: &Address,
    item: &HistoryItem,
) -> Result<Vec<HistoryItem>> {
    let tag = format!("plumbline-{}", address[0]);
    if action == HistoryAction::List {
        return list(store, &tag).await;
    }
    let external_id = format!("{tag}-{}", address[1]);
    let found =
        store.send(Method::GET, &format!("{ROOT}/by-external-id/{external_id}"), None).await?;
    let (path, items) = (found["id"].as_str().map(|id| format!("{ROOT}/{id}")), items_of(&found)?);
    match (action, path) {
        (HistoryAction::Write, path) if item.answer_id.is_empty() => {
            let mut body = json!({"title": item.text, "metadata": stored(item)});
            let written = match path {
                Some(path) => store.send(Method::PUT, &path, Some(body)).await?,
                None => {
                    body["external_id"] = external_id.into();
                    store.send(Method::POST, ROOT, Some(body)).await?
                }
            };
            // An earlier write may have stopped before this, and a repeated tag is ignored.
            let id = written["id"].as_str().context("AgentState gave no id")?;
            store
                .send(Method::POST, &format!("{ROOT}/{id}/tags"), Some(json!({"tags": [tag]})))
                .await?;
        }
        (HistoryAction::Write, Some(path))
            if items.iter().all(|it| it.answer_id != item.answer_id) =>
        {
            let content = if item.text.is_empty() { "(a metric query)" } else { &item.text };
            let message = json!({"role": "user", "content": content, "metadata": stored(item)});
            store
                .send(
                    Method::POST,
                    &format!("{path}/messages"),
                    Some(json!({"messages": [message]})),
                )
                .await?;
        }
        (HistoryAction::Erase, Some(path)) => drop(store.send(Method::DELETE, &path, None).await?),
        (HistoryAction::Read, _) => return Ok(items),
        _ => {}
    }
    Ok(Vec::new())
}

/// Two replicas may have appended the same question, and other programs their own messages.
fn items_of(conversation: &Value) -> Result<Vec<HistoryItem>> {
    let all =
        [conversation].into_iter().chain(conversation["messages"].as_array().into_iter().flatten());
    let own = all.map(|it| &it["metadata"]).filter(|it| it.get("format").is_some());
    let by_answer = own.map(|it| item_in(it.clone()).map(|item| (item.answer_id.clone(), item)));
    Ok(by_answer.collect::<Result<BTreeMap<_, _>>>()?.into_values().collect())
}

async fn list(store: &Hosted, tag: &str) -> Result<Vec<HistoryItem>> {
    let (mut titles, mut cursor) = (Vec::new(), String::new());
    for _ in 0..MOST_ITEMS / PAGE {
        let page = store
            .send(Method::GET, &format!("{ROOT}?tag={tag}&limit={PAGE}{cursor}"), None)
            .await?;
        for conversation in page["data"].as_array().context("AgentState gave no list")? {
            if conversation["external_id"].as_str().is_some_and(|id| id.starts_with(tag)) {
                titles.extend(items_of(conversation)?);
            }
        }
        let Some(next) = page["pagination"]["next_cursor"].as_str() else { break };
        cursor = format!("&cursor={next}");
    }
    Ok(titles)
}
