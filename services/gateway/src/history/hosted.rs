//! The stores that are reached over HTTP: Cloudflare D1, a Durable Object for each user, and AgentState.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plumbline_proto::{HistoryAction, HistoryItem};
use plumbline_runtime::Secret;
use reqwest::{Method, StatusCode, Url, redirect};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};

use super::agentstate;
use super::store::{Address, MOST_ITEMS, item_in, stored};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_REASON_CHARACTERS: usize = 300;
const D1_TABLE: &str = "CREATE TABLE IF NOT EXISTS plumbline_history (owner TEXT NOT NULL, \
    conversation TEXT NOT NULL, answer TEXT NOT NULL, at_ms INTEGER NOT NULL, item TEXT NOT NULL, \
    PRIMARY KEY (owner, conversation, answer))";

#[derive(Clone, Copy)]
pub enum Service {
    D1,
    DurableObject,
    AgentState,
}

pub struct Hosted {
    service: Service,
    url: String,
    token: Secret,
    http: reqwest::Client,
    has_table: OnceCell<()>,
    /// Held while questions that wait are sent, so that this replica sends each once.
    pub sending: Mutex<()>,
}

impl Hosted {
    pub fn new(service: Service, settings: &crate::Settings) -> Result<Self> {
        let base = |url: &Url| url.as_str().trim_end_matches('/').to_owned();
        let (url, token, needed) = match service {
            Service::D1 => {
                let ids = settings.d1_account.as_ref().zip(settings.d1_database.as_ref());
                let url = ids.map(|(account, database)| {
                    format!("{}/accounts/{account}/d1/database/{database}", base(&settings.d1_url))
                });
                (
                    url,
                    &settings.d1_token,
                    "PLUMBLINE_D1_ACCOUNT_ID, PLUMBLINE_D1_DATABASE_ID and PLUMBLINE_D1_TOKEN",
                )
            }
            Service::DurableObject => {
                let needed = "PLUMBLINE_HISTORY_WORKER_URL and PLUMBLINE_HISTORY_WORKER_SECRET";
                (settings.worker_url.as_ref().map(base), &settings.worker_secret, needed)
            }
            Service::AgentState => (
                Some(base(&settings.agentstate_url)),
                &settings.agentstate_token,
                "PLUMBLINE_AGENTSTATE_TOKEN",
            ),
        };
        let (url, token) = url
            .zip(token.clone())
            .with_context(|| format!("This AGENT_CONVERSATION_STORE needs {needed}."))?;
        let http = plumbline_runtime::http_client()
            .redirect(redirect::Policy::none())
            .timeout(PATIENCE)
            .build()?;
        Ok(Self {
            service,
            url,
            token,
            http,
            has_table: OnceCell::new(),
            sending: Mutex::default(),
        })
    }

    pub async fn act(
        &self,
        action: HistoryAction,
        address: &Address,
        item: &HistoryItem,
    ) -> Result<Vec<HistoryItem>> {
        let [user, conversation, answer] = address;
        let rows = match self.service {
            Service::AgentState => return agentstate::act(self, action, address, item).await,
            Service::D1 => self.in_d1(action, address, item).await?,
            Service::DurableObject => {
                let body = json!({
                    "action": action.as_str_name().trim_start_matches("HISTORY_ACTION_").to_lowercase(),
                    "user": user, "conversation": conversation, "answer": answer, "limit": MOST_ITEMS,
                    "atMs": item.at_ms, "item": (action == HistoryAction::Write).then(|| stored(item).to_string()),
                });
                self.send(Method::POST, "/", Some(body)).await?["rows"].take()
            }
        };
        let rows = rows.as_array().context("the history's store gave no rows")?;
        rows.iter()
            .map(|row| item_in(serde_json::from_str(row["item"].as_str().unwrap_or_default())?))
            .collect()
    }

    async fn in_d1(
        &self,
        action: HistoryAction,
        address: &Address,
        item: &HistoryItem,
    ) -> Result<Value> {
        let query = async |sql: &str, params: Value| -> Result<Value> {
            let mut reply = self
                .send(Method::POST, "/query", Some(json!({"sql": sql, "params": params})))
                .await?;
            ensure!(reply["success"] == true, "D1 refused a statement: {}", reply["errors"]);
            Ok(reply.pointer_mut("/result/0/results").map(Value::take).unwrap_or_default())
        };
        self.has_table.get_or_try_init(async || query(D1_TABLE, json!([])).await.map(drop)).await?;
        let [user, conversation, answer] = address;
        let latest = |column: &str| {
            format!(
                "SELECT item FROM plumbline_history WHERE owner = ? AND {column} = ? ORDER BY at_ms DESC LIMIT {MOST_ITEMS}"
            )
        };
        match action {
            HistoryAction::Write => {
                let row = json!([
                    user,
                    conversation,
                    answer,
                    item.at_ms.to_string(),
                    stored(item).to_string()
                ]);
                query("INSERT OR REPLACE INTO plumbline_history VALUES (?, ?, ?, ?, ?)", row).await
            }
            HistoryAction::Erase => {
                query(
                    "DELETE FROM plumbline_history WHERE owner = ? AND conversation = ?",
                    json!([user, conversation]),
                )
                .await
            }
            HistoryAction::List => query(&latest("answer"), json!([user, answer])).await,
            _ => query(&latest("conversation"), json!([user, conversation])).await,
        }
    }

    /// The reply's JSON. It is null for an empty reply, and for a GET of what isn't there.
    pub(super) async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Value> {
        let token = self.token.reveal()?;
        let request =
            self.http.request(method.clone(), format!("{}{path}", self.url)).bearer_auth(&token);
        let response = body.iter().fold(request, |it, body| it.json(body)).send().await;
        let response = response
            .map_err(reqwest::Error::without_url)
            .context("the history's store can't be reached")?;
        let (status, text) = (response.status(), response.text().await?);
        let reply: Value = serde_json::from_str(&text).unwrap_or_default();
        // A wrong address gives 404 too, and must not look like an empty history.
        if method == Method::GET
            && status == StatusCode::NOT_FOUND
            && reply["error"]["code"] == "NOT_FOUND"
        {
            return Ok(Value::Null);
        }
        let reason: String =
            text.replace(&token, "…").chars().take(MAX_REASON_CHARACTERS).collect();
        ensure!(status.is_success(), "the history's store answered {status}: {reason}");
        Ok(reply)
    }
}
