//! What differs between two contexts: definitions, their values, and gold SQL.

use std::collections::BTreeMap;

use anyhow::Result;
use plumbline_bus::Recalled;
use plumbline_context::{Confirmed, Context, Join, Status, Table};
use plumbline_proto::source_call::Kind;
use plumbline_proto::{Code, GoldChange, MetricChange, MetricQuery, Proposal, Receipt, cells};
use plumbline_semantic::Basis;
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

/// What a metric rests on. Of one that can't be planned, only its own table's parts are known.
pub fn basis(context: &Context, table: &Table, metric: &str) -> Basis {
    let planned = table.metric(metric).and_then(|it| Basis::of(context, table, it).ok());
    let full = |name: &str| format!("{}.{name}", table.table);
    planned.unwrap_or_else(|| Basis {
        query: MetricQuery { metrics: vec![full(metric)], ..Default::default() },
        metrics: table.metric_with_parts(metric).iter().map(|it| full(&it.name)).collect(),
        tables: vec![table.table.clone()],
        ..Basis::default()
    })
}

/// All that decides a metric's value, in any table, and nothing that only describes it.
fn definition(context: &Context, table: &Table, metric: &str) -> String {
    let basis = basis(context, table, metric);
    let tables = context.tables().map(|(_, table)| table).filter(|it| basis.has_table(&it.table));
    let in_table = |table: &Table| {
        let parts = Basis::within(&table.table, &basis.metrics).filter_map(|it| table.metric(it));
        let parts = parts.map(|it| {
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
        let mut used = subsets(context, table);
        used.retain(|(name, _)| Basis::within(&table.table, &basis.subsets).any(|it| it == *name));
        let text = json!([spelt_out(context, table, parts.collect()), used]).to_string();
        (table.table.clone(), text)
    };
    json!(tables.map(in_table).collect::<BTreeMap<_, _>>()).to_string()
}

/// What decides which of a table's rows are read.
fn reading(table: &Table) -> Value {
    let dedupe = table.dedupe_latest.as_ref().map(|latest| (latest, &table.grain));
    json!([
        table.table,
        table.filter,
        table.use_final,
        dedupe,
        table.snapshot,
        table.validity,
        table.partitioned_by,
        table.calendar.as_ref().map(|calendar| (calendar, &table.time))
    ])
}

fn joining(context: &Context, join: &Join) -> Value {
    let other = context.table(&join.table).map(|(_, other)| reading(other));
    json!([join.table, join.on, join.ignore_case, join.filter, other])
}

/// Some of a table's SQL, with the amounts and joins that it names, and how the table is read.
fn spelt_out(context: &Context, table: &Table, sql: Value) -> String {
    let mut text = json!([sql, reading(table)]).to_string();
    text += &json!(Vec::from_iter(table.amounts.iter().filter(|it| text.contains(&it.name))))
        .to_string();
    // A join's key may read an earlier join.
    for join in table.joins.iter().rev() {
        if ["", "`", r#"\""#].iter().any(|quote| text.contains(&format!("{}{quote}.", join.name))) {
            text += &joining(context, join).to_string();
        }
    }
    text
}

/// A domain's metrics that are new, gone or computed in another way, by name.
pub fn metrics(before: &Context, after: &Context, domain: &str) -> Vec<String> {
    let domains = [before, after].map(|context| context.domains.get(domain));
    let tables = domains.into_iter().flatten().flat_map(|domain| &domain.tables);
    let mut names: Vec<_> = tables.flat_map(|it| &it.metrics).map(|it| it.name.clone()).collect();
    names.sort();
    names.dedup();
    names.retain(|name| {
        let [old, new] = [before, after]
            .map(|context| home(context, domain, name).map(|it| definition(context, it, name)));
        old != new
    });
    names
}

/// A note on each metric that is now computed in another way, but still has its old description.
pub fn stale_descriptions(before: &Context, after: &Context, domain: &str) -> Vec<String> {
    let note = |name: String| {
        let [old, new] = [before, after].map(|it| home(it, domain, &name)?.metric(&name));
        let (old, new) = old.zip(new)?;
        let is_redefined =
            (old.definition(), old.conditions()) != (new.definition(), new.conditions());
        (is_redefined && !new.description.is_empty() && old.description == new.description).then(
            || {
                format!(
                    "The description of {name} was written for its old definition. Check it: {}",
                    new.description
                )
            },
        )
    };
    metrics(before, after, domain).into_iter().filter_map(note).collect()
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
    let query = Kind::Metric(basis(&at.context, table, metric).query);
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

pub fn first_rows(receipt: &Receipt) -> String {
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
            (after.table(&old.table).map(|it| it.1), |name: &str| format!("{}.{name}", old.table));
        for name in old.metrics.iter().map(|metric| &metric.name) {
            let is_home =
                |context| home(context, &domain.name, name).is_some_and(|it| it.table == old.table);
            let is_same = new
                .is_some_and(|new| definition(before, old, name) == definition(after, new, name));
            if !is_same || (is_home(before) && !is_home(after)) {
                recalled.push(Recalled::Metric(full(name)));
            }
        }
        let kept = new.map(|new| subsets(after, new)).unwrap_or_default();
        let changed = subsets(before, old).into_iter().filter(|subset| !kept.contains(subset));
        recalled.extend(changed.map(|(name, _)| Recalled::Subset(full(name))));
    }
    for (name, domain) in &before.domains {
        let kept = after.domains.get(name).into_iter().flat_map(|it| &it.confirmed);
        let is_kept = |old: &Confirmed| {
            kept.clone().any(|it| it.name == old.name && it.definition() == old.definition())
        };
        let changed = domain.confirmed.iter().filter(|old| !is_kept(old));
        recalled.extend(changed.map(|it| Recalled::Metric(it.full_name(name))));
    }
    recalled
}

/// Each dimension, join and segment, with what decides its rows.
fn subsets<'a>(context: &Context, table: &'a Table) -> Vec<(&'a str, String)> {
    let dimensions = table
        .dimensions
        .iter()
        .map(|it| (&it.name, json!([it.expr, it.ignore_case, it.groups, it.grain])));
    let joins = table.joins.iter().map(|it| (&it.name, joining(context, it)));
    let segments = table.segments.iter().map(|it| (&it.name, json!(it.filter)));
    let all = dimensions.chain(joins).chain(segments);
    all.map(|(name, sql)| (name.as_str(), spelt_out(context, table, sql))).collect()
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

/// The files of the tables that differ, and of those that join or reconcile with them, or have a
/// metric that rests on them.
pub fn tables_touched(before: &Context, after: &Context) -> Vec<String> {
    let differs =
        |it: &&Table| before.table(&it.table).is_none_or(|(_, old)| json!(old) != json!(it));
    let changed: Vec<_> = after.tables().map(|(_, table)| table).filter(differs).collect();
    let reads = |it: &&Table| {
        let others = json!([it.joins, it.checks]).to_string();
        let metrics = it.metrics.iter().filter(|metric| Basis::is_needed_for(metric));
        let bases: Vec<_> = metrics.map(|metric| basis(after, it, &metric.name)).collect();
        changed.iter().any(|other| {
            other.table == it.table
                || others.contains(&other.table)
                || bases.iter().any(|basis| basis.has_table(&other.table))
        })
    };
    after.tables().map(|(_, table)| table).filter(reads).map(|table| table.file.clone()).collect()
}

/// Whether the two contexts differ only in descriptive text, which only a model reads.
pub fn is_prose(before: &Context, after: &Context) -> bool {
    let [old, new] = [before, after].map(|context| {
        let tables: Vec<_> = context.tables().map(|(_, table)| table).collect();
        let terms: Vec<_> =
            context.glossary.terms.iter().filter(|it| !it.means.is_empty()).collect();
        let confirmed: Vec<_> = context.domains.values().map(|it| &it.confirmed).collect();
        let mut all = json!([tables, terms, confirmed]);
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
