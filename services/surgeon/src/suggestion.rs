//! A case that comes from the query log: its patch, the questions that can test it, and its evidence.

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use plumbline_context::{Context, Table};
use plumbline_proto::case::About;
use plumbline_proto::{Proposal, Suggestion, SuggestionKind as Kind};
use serde_json::json;

use crate::fix::{Fix, Patch};
use crate::report::{Advice, block, code, table};
use crate::yaml;

/// How many of a table's metrics or dimensions are tried in questions.
const MAX_CHOICES: usize = 3;

pub fn of(proposal: &Proposal) -> Option<&Suggestion> {
    match proposal.case.as_ref()?.about.as_ref()? {
        About::Suggestion(suggestion) => Some(suggestion),
        _ => None,
    }
}

pub fn title(suggestion: &Suggestion) -> String {
    format!("Add the {}", suggestion.subject())
}

/// A name that the table has gained since is never reused, and its definition never replaced.
pub fn fix(context: &Context, suggestion: &Suggestion) -> Fix {
    let table = context.table(&suggestion.table).map(|(_, table)| table);
    let table = table.filter(|table| !names(table, suggestion.kind()).contains(&&suggestion.name));
    match table.map(|table| patch(context, table, suggestion)) {
        Some(Ok(patch)) => Fix::Patch(patch),
        Some(Err(_)) | None => Fix::Advice(Advice("suggestion")),
    }
}

fn names(table: &Table, kind: Kind) -> Vec<&String> {
    match kind {
        Kind::Metric => table.metrics.iter().map(|it| &it.name).collect(),
        Kind::Join => table.joins.iter().map(|it| &it.name).collect(),
        Kind::Segment => table.segments.iter().map(|it| &it.name).collect(),
        Kind::TableFilter | Kind::Unspecified => Vec::new(),
    }
}

fn patch(context: &Context, table: &Table, suggestion: &Suggestion) -> Result<Patch> {
    let Suggestion { name, expr, filter, other_table, on, .. } = suggestion;
    let mut files = context.files.clone();
    let text = files.get_mut(&table.file).context("the table's file is missing")?;
    let add = |key, item| yaml::append(text, "", key, &item, "");
    *text = match (suggestion.kind(), &table.filter) {
        (Kind::Metric, _) if filter.is_empty() => {
            add("metrics", json!({"name": name, "expr": expr}))
        }
        (Kind::Metric, _) => add("metrics", json!({"name": name, "expr": expr, "filter": filter})),
        (Kind::Join, _) => add("joins", json!({"name": name, "table": other_table, "on": on})),
        (Kind::Segment, _) => add("segments", json!({"name": name, "filter": filter})),
        (Kind::TableFilter, None) => yaml::set(text, "", "filter", filter),
        (Kind::TableFilter, Some(old)) => {
            yaml::set(text, "", "filter", &format!("({}) AND ({filter})", old.trim()))
        }
        (Kind::Unspecified, _) => anyhow::bail!("this surgeon doesn't know the kind"),
    }?;
    Ok(Patch::new(&title(suggestion), files))
}

/// Plain questions about past days, whose answers may need the patch.
pub fn questions(patched: &Context, suggestion: &Suggestion) -> Vec<String> {
    let Some((_, table)) = patched.table(&suggestion.table) else { return Vec::new() };
    let (name, metrics) = (&suggestion.name, table.metrics.iter().take(MAX_CHOICES));
    let texts: Vec<_> = match suggestion.kind() {
        Kind::Metric => vec![name.clone()],
        Kind::Segment => metrics.map(|it| format!("{} for {name}", it.name)).collect(),
        Kind::Join => {
            let other = patched.table(&suggestion.other_table).into_iter();
            let groups = other.flat_map(|(_, it)| &it.dimensions).filter(|it| !it.identifier);
            let pairs = groups.zip(metrics.cycle()).take(MAX_CHOICES);
            pairs.map(|(group, it)| format!("{} by {name} {}", it.name, group.name)).collect()
        }
        Kind::TableFilter | Kind::Unspecified => metrics.map(|it| it.name.clone()).collect(),
    };
    let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
    let period = table.time.as_ref().map(|_| format!(" before {today}")).unwrap_or_default();
    texts.into_iter().map(|text| text.replace('_', " ") + &period).collect()
}

/// Paragraphs of Markdown.
pub fn evidence(suggestion: &Suggestion) -> Vec<String> {
    let (definition, usage) = (code(&suggestion.definition()), code(&suggestion.usage()));
    let mut parts = vec![format!("The query log has {definition}, from {usage}.")];
    if !suggestion.rivals.is_empty() {
        let row =
            |it: &Suggestion| [it.table.clone(), it.definition(), it.usage(), it.value.clone()];
        let rows = [suggestion].into_iter().chain(&suggestion.rivals).map(row);
        parts.push("It is computed in more than one way. This proposal adds the first.".to_owned());
        parts.push(table(["Table", "Definition", "Used by", "Value over all time"], rows));
    }
    parts.extend(suggestion.examples.iter().map(|sql| block(sql)));
    parts
}
