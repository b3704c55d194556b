//! What differs between two contexts: definitions, their values, and gold SQL.

use anyhow::Result;
use plumbline_bus::Recalled;
use plumbline_context::{Context, Status, Table};
use plumbline_proto::source_call::Kind;
use plumbline_proto::{Code, GoldChange, MetricChange, MetricQuery, Proposal, Receipt, cells};
use serde_json::{Value, json};

use crate::case;
use crate::fix::Rename;
use crate::services::{self, Revision, Services};

/// Keys whose text only people and models read.
const PROSE_KEYS: [&str; 4] = ["description", "definition", "columns", "caveats"];
const MAX_ROWS_SHOWN: usize = 3;

/// The table that the domain uses when a question asks for this metric.
fn home<'a>(context: &'a Context, domain: &str, metric: &str) -> Option<&'a Table> {
    let tables = context.domains.get(domain)?.tables.iter();
    let tables = tables.filter(|it| it.status != Status::Deprecated && it.metric(metric).is_some());
    tables.min_by_key(|table| table.status)
}

/// The parts of a metric's definition that affect its value. Descriptions and synonyms are left out.
fn definition(table: &Table, metric: &str) -> String {
    let parts = table.metric_with_parts(metric).into_iter().map(|it| {
        json!([
            it.expr,
            it.ratio,
            it.derived,
            it.filter,
            it.time.as_ref().or(table.time.as_ref()),
            it.per,
            it.formula,
            it.condition,
            it.semi_additive,
            it.when_empty.or(table.when_empty),
            it.fill
        ])
    });
    let mut text = Value::from_iter(parts).to_string();
    text += &json!(Vec::from_iter(table.amounts.iter().filter(|it| text.contains(&it.name))))
        .to_string();
    text +=
        &json!(Vec::from_iter(table.joins.iter().filter(|it| text.contains(&it.name)))).to_string();
    let dedupe = table.dedupe_latest.as_ref().map(|latest| (latest, &table.grain));
    text + &json!([table.table, table.use_final, dedupe, table.snapshot]).to_string()
}

/// A domain's metrics that are new, gone or computed in another way, by name.
pub fn metrics(before: &Context, after: &Context, domain: &str) -> Vec<String> {
    let domains = [before, after].map(|context| context.domains.get(domain));
    let tables = domains.into_iter().flatten().flat_map(|domain| &domain.tables);
    let mut names: Vec<_> = tables.flat_map(|it| &it.metrics).map(|it| it.name.clone()).collect();
    names.sort();
    names.dedup();
    names.retain(|name| {
        let [old, new] =
            [before, after].map(|it| home(it, domain, name).map(|it| definition(it, name)));
        old != new
    });
    names
}

pub async fn values(
    services: &Services,
    before: &Revision,
    after: &Revision,
    domain: &str,
) -> Result<Vec<MetricChange>> {
    let mut changes = Vec::new();
    for metric in metrics(&before.context, &after.context, domain) {
        let before = value(services, before, domain, &metric).await?;
        let after = value(services, after, domain, &metric).await?;
        changes.push(MetricChange { metric, before, after });
    }
    Ok(changes)
}

async fn value(services: &Services, at: &Revision, domain: &str, metric: &str) -> Result<String> {
    let Some(table) = home(&at.context, domain, metric) else {
        return Ok("not defined".to_owned());
    };
    let metrics = vec![format!("{}.{metric}", table.table)];
    let query = Kind::Metric(MetricQuery { metrics, ..Default::default() });
    let result = match services.call(at, domain, query).await? {
        Ok(compiled) => services.call(at, domain, services::run(&compiled.sql)).await?,
        refusal => refusal,
    };
    Ok(match result {
        Ok(receipt) => first_rows(&receipt),
        Err(error) if error.code == Code::TableNotAllowed => "unknown until published".to_owned(),
        Err(_) => "fails".to_owned(),
    })
}

fn first_rows(receipt: &Receipt) -> String {
    let line = |row| cells(row).map(|cell| cell.unwrap_or("NULL")).collect::<Vec<_>>().join(" ");
    let mut lines: Vec<_> = receipt.rows.iter().take(MAX_ROWS_SHOWN).map(line).collect();
    lines.extend((receipt.rows.len() > MAX_ROWS_SHOWN).then(|| "…".to_owned()));
    if lines.is_empty() { "no rows".to_owned() } else { lines.join("; ") }
}

/// The definitions and answers that this proposal makes out of date. A rename changes no figure, so it has
/// none.
pub fn recalled(proposal: &Proposal, before: &Context, after: &Context) -> Vec<Recalled> {
    if proposal.model.is_empty() && case::drift(proposal).and_then(Rename::of).is_some() {
        return Vec::new();
    }
    let examples = case::lesson(proposal).into_iter().flat_map(|lesson| &lesson.examples);
    let answers = examples.filter(|it| !it.sql.is_empty() && !is_prose(before, after));
    let mut recalled: Vec<_> = answers.map(|it| Recalled::Answer(it.answer_id.clone())).collect();
    for (domain, old) in before.tables() {
        let (new, full) =
            (after.table(&old.table).map(|it| it.1), |name| format!("{}.{name}", old.table));
        for name in old.metrics.iter().map(|metric| &metric.name) {
            let is_home =
                |context| home(context, &domain.name, name).is_some_and(|it| it.table == old.table);
            let is_same = new.is_some_and(|new| definition(old, name) == definition(new, name));
            if !is_same || (is_home(before) && !is_home(after)) {
                recalled.push(Recalled::Metric(full(name)));
            }
        }
        let kept = new.map(subsets).unwrap_or_default();
        let changed = subsets(old).into_iter().filter(|subset| !kept.contains(subset));
        recalled.extend(changed.map(|(name, _)| Recalled::Subset(full(name))));
    }
    recalled
}

/// Each dimension, join and segment, with what decides its rows.
fn subsets(table: &Table) -> Vec<(&String, Value)> {
    let dimensions = table
        .dimensions
        .iter()
        .map(|it| (&it.name, json!([it.expr, it.ignore_case, it.groups, it.grain])));
    let joins = table
        .joins
        .iter()
        .map(|it| (&it.name, json!([it.table, it.on, it.ignore_case, it.filter])));
    let dimensions = dimensions.chain(joins);
    dimensions.chain(table.segments.iter().map(|it| (&it.name, json!(it.filter)))).collect()
}

pub fn gold(before: &Context, after: &Context) -> Vec<GoldChange> {
    let domains = before.domains.values().filter_map(|it| Some((it, after.domains.get(&it.name)?)));
    let changes = domains.flat_map(|(old, new)| {
        let pairs =
            old.questions.iter().zip(&new.questions).filter(|(old, new)| old.sql != new.sql);
        pairs.map(|(was, now)| GoldChange {
            question: format!("{}/{}", old.name, was.id),
            before: was.sql.clone().unwrap_or_default(),
            after: now.sql.clone().unwrap_or_default(),
        })
    });
    changes.collect()
}

/// The files of the tables that differ, and of those that join or reconcile with them.
pub fn tables_touched(before: &Context, after: &Context) -> Vec<String> {
    let differs =
        |it: &&Table| before.table(&it.table).is_none_or(|(_, old)| json!(old) != json!(it));
    let changed: Vec<_> = after.tables().map(|(_, table)| table).filter(differs).collect();
    let reads = |it: &&Table| {
        let others = json!([it.joins, it.checks]).to_string();
        changed.iter().any(|other| other.table == it.table || others.contains(&other.table))
    };
    after.tables().map(|(_, table)| table).filter(reads).map(|table| table.file.clone()).collect()
}

/// Whether the two contexts differ only in descriptive text, which only a model reads.
pub fn is_prose(before: &Context, after: &Context) -> bool {
    let [old, new] = [before, after].map(|context| {
        let tables: Vec<_> = context.tables().map(|(_, table)| table).collect();
        let terms: Vec<_> =
            context.glossary.terms.iter().filter(|it| !it.means.is_empty()).collect();
        let mut all = json!([tables, terms]);
        drop_prose(&mut all);
        all
    });
    old == new
}

fn drop_prose(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_prose),
        Value::Object(keys) => {
            keys.retain(|key, _| !PROSE_KEYS.contains(&key.as_str()));
            keys.values_mut().for_each(drop_prose);
        }
        _ => {}
    }
}
