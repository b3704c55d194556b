//! Asks a model for descriptions, synonyms and a split into domains. It sees names and comments, and no
//! rows. Its words go only into descriptions and synonyms, never into SQL.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Context as _, Result};
use plumbline_context::{BUILT_IN_DOMAINS, Status, is_domain_name};
use plumbline_llm::{Client, Message, Request};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::layout::{Draft, DraftTable};
use super::names::Words;

const TABLES_AT_ONCE: usize = 15;
const MOST_COLUMNS: usize = 100;
const MOST_SYNONYMS: usize = 4;
const MOST_SYNONYM_BYTES: usize = 40;
const MOST_DESCRIPTION_BYTES: usize = 400;
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    tables: BTreeMap<String, ProposedTable>,
    domains: BTreeMap<String, ProposedDomain>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProposedTable {
    description: String,
    synonyms: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProposedDomain {
    description: String,
    tables: Vec<String>,
}

/// Gives a note on what came of it. The draft stands without the model, so a failure is no error.
pub async fn improve(draft: &mut Draft<'_>, model: &Client, may_split: bool) -> String {
    let wanted = draft.tables.iter().filter(|it| it.table.status == Status::Authoritative);
    let shown: Vec<_> = wanted.map(shown).collect();
    let all_tables: BTreeMap<_, Vec<_>> = draft
        .tables
        .iter()
        .map(|it| {
            (it.table.table.clone(), it.table.joins.iter().map(|join| join.table.clone()).collect())
        })
        .collect();
    for (at, tables) in shown.chunks(TABLES_AT_ONCE).enumerate() {
        let splits = may_split && at == 0;
        let mut request = json!({ "question": "Describe these tables", "tables": tables });
        if splits {
            request["all_tables"] = json!(all_tables);
        }
        match ask(model, &request).await {
            Ok(proposal) => proposal.apply(draft, splits),
            Err(error) => {
                return format!("Some tables have no proposals from {}: {error:#}", model.model());
            }
        }
    }
    format!(
        "{} proposed descriptions and synonyms. A comment in each file says which.",
        model.model()
    )
}

fn shown(draft: &DraftTable) -> Value {
    let DraftTable { found, table, .. } = draft;
    let columns = found.usable().filter(|it| it.document.is_none()).take(MOST_COLUMNS);
    json!({
        "table": table.table,
        "comment": found.comment,
        "grain": table.grain,
        "columns": Vec::from_iter(columns.map(|it| [&it.name, &it.r#type, &it.comment])),
        "joins": BTreeMap::from_iter(table.joins.iter().map(|it| (&it.name, &it.table))),
        "dimensions": Vec::from_iter(table.dimensions.iter().map(|it| &it.name)),
        "metrics": BTreeMap::from_iter(table.metrics.iter().map(|it| (&it.name, &it.expr))),
    })
}

async fn ask(model: &Client, request: &Value) -> Result<Proposal> {
    let messages =
        [Message::System(include_str!("model.md").to_owned()), Message::User(request.to_string())];
    let deadline = Instant::now() + PATIENCE;
    let request =
        Request { messages: &messages, tools: &[], forbid_tools: true, max_tokens: None, deadline };
    let text = model.complete(&request).await?.text;
    // Models often put a code fence around their JSON.
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    serde_json::from_str(object.unwrap_or_default())
        .context("its reply was not the JSON that was asked for")
}

impl Proposal {
    pub fn apply(self, draft: &mut Draft, may_split: bool) {
        let mut taken: HashSet<_> = draft.old_phrases().collect();
        for DraftTable { found, table, .. } in &draft.tables {
            let metrics = table.metrics.iter().flat_map(|it| it.synonyms.iter().chain([&it.name]));
            taken.extend(metrics.map(|phrase| Words::of(phrase).slug()));
            taken.extend([found.noun().slug(), found.noun().plural().slug()]);
        }
        for own in &mut draft.tables {
            if let Some(proposed) = self.tables.get(&own.table.table) {
                proposed.apply(own, &mut taken);
            }
        }
        if may_split {
            split(self.domains, draft);
        }
    }
}

impl ProposedTable {
    /// A comment from the warehouse or from dbt stays, and no phrase gets a second meaning.
    fn apply(&self, draft: &mut DraftTable, of_metrics: &mut HashSet<String>) {
        if let Some(description) = line(&self.description, MOST_DESCRIPTION_BYTES)
            .filter(|_| draft.found.comment.is_empty())
        {
            draft.table.description = description;
            draft.proposed.push("the description".to_owned());
        }
        let table = &mut draft.table;
        let mut own: HashSet<_> = table.dimensions.iter().map(|it| it.name.clone()).collect();
        let metrics = table.metrics.iter_mut().map(|it| (&it.name, &mut it.synonyms, true));
        let dimensions = table.dimensions.iter_mut().map(|it| (&it.name, &mut it.synonyms, false));
        for (name, synonyms, is_metric) in metrics.chain(dimensions) {
            let proposed = self.synonyms.get(name).into_iter().flatten().take(MOST_SYNONYMS);
            for phrase in proposed.filter_map(|phrase| line(phrase, MOST_SYNONYM_BYTES)) {
                let slug = Words::of(&phrase).slug();
                if !of_metrics.contains(&slug) && own.insert(slug.clone()) {
                    of_metrics.extend(is_metric.then_some(slug));
                    draft.proposed.push(format!("the synonym \"{phrase}\""));
                    synonyms.push(phrase);
                }
            }
        }
    }
}

/// Takes the split only if it gives every table exactly one new domain.
fn split(domains: BTreeMap<String, ProposedDomain>, draft: &mut Draft) {
    let is_new = |name: &String| {
        is_domain_name(name)
            && !BUILT_IN_DOMAINS.contains(&name.as_str())
            && draft.existing.is_none_or(|it| !it.domains.contains_key(name))
    };
    let home = |table: &DraftTable| {
        let mut homes =
            domains.iter().filter(|(_, domain)| domain.tables.contains(&table.table.table));
        let (name, domain) =
            homes.next().filter(|(name, _)| homes.next().is_none() && is_new(name))?;
        Some((name.clone(), line(&domain.description, MOST_DESCRIPTION_BYTES)?))
    };
    let homes = draft.tables.iter().map(home).collect::<Option<Vec<_>>>().unwrap_or_default();
    for (table, (name, description)) in draft.tables.iter_mut().zip(homes) {
        table.domain.clone_from(&name);
        draft.domains.insert(name, description);
    }
}

/// The text on one line, if it has a letter and is short enough.
fn line(text: &str, most_bytes: usize) -> Option<String> {
    let line =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty());
    Some(line.collect::<Vec<_>>().join(" "))
        .filter(|it| it.contains(char::is_alphabetic) && it.len() <= most_bytes)
}
