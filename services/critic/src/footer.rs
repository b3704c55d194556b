//! What ends every answer: how it was read, warnings, what was and wasn't checked, sources and follow-ups.

use std::time::Duration;

use jiff::Timestamp;
use plumbline_proto::{
    Action, Answer, Coverage, FOOTER_RULE, Receipt, ReceiptKind, Reference, ToolCall, Verdict, cell,
};

use serde_json::{Map, Value};

use crate::judge::Case;
use crate::{charts, follow_ups, references};

const MOST_FOLLOW_UPS: usize = 3;

/// Completes an answer that rests on these of its receipts.
pub fn finish(case: &Case, relied_on: &[&Receipt], mut answer: Answer) -> Answer {
    answer.references = references::of(&case.context, &answer.receipts);
    add(&mut answer.warnings, relied_on.iter().flat_map(|receipt| warnings(case, receipt)));
    let notes = relied_on.iter().flat_map(|it| &it.compiled).flat_map(|it| &it.notes);
    add(&mut answer.warnings, notes.filter(|note| !says(&answer.text, note)).cloned());
    let limits = relied_on.iter().flat_map(|receipt| not_checked(case, receipt));
    let skipped =
        relied_on.iter().flat_map(|it| plumbline_sql_checks::not_checked(&it.id, case.checks(it)));
    let passed =
        relied_on.iter().filter_map(|it| plumbline_sql_checks::passed(&it.id, case.checks(it)));
    answer.checked = passed.collect();
    let mut unchecked = Vec::new();
    add(&mut unchecked, limits.chain(skipped).chain(std::mem::take(&mut answer.not_checked)));
    if answer.verdict() == Verdict::Unverified && relied_on.is_empty() {
        unchecked.insert(0, "Nothing in this answer was checked against the data.".to_owned());
    }
    answer.not_checked = unchecked;
    add(&mut answer.follow_ups, relied_on.iter().flat_map(|receipt| follow_ups::of(case, receipt)));
    answer.follow_ups.truncate(MOST_FOLLOW_UPS);
    let of_queries = case.charts_of_queries(&answer, relied_on);
    charts::add_new(&mut answer.charts, of_queries);

    let readings: Vec<String> = relied_on.iter().filter_map(|it| reading(it)).collect();
    let confirmed = relied_on.iter().flat_map(|it| &it.confirmed);
    let confirmed: Vec<String> =
        confirmed.map(|it| format!("by {} on {}, as “{}”", it.user, it.day, it.reading)).collect();
    let sources: Vec<String> = answer.references.iter().map(source).collect();
    answer.actions = answer.receipts.iter().filter_map(action).collect();
    let proposed: Vec<String> = answer
        .actions
        .iter()
        .map(|it| format!("{} on host {} ({}). {}", it.statement, it.host_id, it.id, it.effect))
        .collect();
    let sections = [
        ("Proposed, and not run", &proposed),
        ("Read as", &readings),
        ("Confirmed", &confirmed),
        ("Take care", &answer.warnings),
        ("Checked", &answer.checked),
        ("Not checked", &answer.not_checked),
        ("Sources", &sources),
        ("You could also ask", &answer.follow_ups),
    ];
    let sections = sections.into_iter().filter_map(|(title, lines)| section(title, lines));
    let notice =
        case.context.settings.notice.as_deref().map(|notice| format!("*{}*", escape(notice)));
    answer.text = answer.text.trim_end().to_owned()
        + FOOTER_RULE
        + &sections.chain(notice).collect::<Vec<_>>().join("\n\n");
    answer
}

/// Whether a text has this sentence, in whatever way its marks are escaped.
fn says(text: &str, sentence: &str) -> bool {
    text.replace('\\', "").contains(&sentence.replace('\\', ""))
}

fn reading(receipt: &Receipt) -> Option<String> {
    let of_tool = |call: &ToolCall| {
        let arguments: Map<String, Value> =
            serde_json::from_str(&call.arguments).unwrap_or_default();
        let given = arguments.iter().map(|(name, value)| format!(", {name} {value}"));
        let place = match is_from_each_host(receipt) {
            true => "each host".to_owned(),
            false => format!("host {}", receipt.host_id),
        };
        format!("the tool {}, on {place}{}", call.name, given.collect::<String>())
    };
    let tool = receipt.tool().filter(|_| receipt.kind() != ReceiptKind::Proposal);
    receipt.compiled.as_ref().map(|compiled| compiled.reading.clone()).or(tool.map(of_tool))
}

fn is_from_each_host(receipt: &Receipt) -> bool {
    receipt.tool().is_some() && receipt.columns.first().is_some_and(|column| column.name == "host")
}

fn action(receipt: &Receipt) -> Option<Action> {
    let effect =
        cell(receipt.rows.first().filter(|_| receipt.kind() == ReceiptKind::Proposal)?, 0)?
            .to_owned();
    Some(Action {
        id: receipt.id.clone(),
        host_id: receipt.host_id,
        statement: receipt.sql.clone(),
        effect,
    })
}

fn add(list: &mut Vec<String>, lines: impl Iterator<Item = String>) {
    for line in lines {
        if !list.contains(&line) {
            list.push(line);
        }
    }
}

pub fn section(title: &str, lines: &[String]) -> Option<String> {
    match lines {
        [] => None,
        [line] => Some(format!("**{title}:** {}", escape(line))),
        _ => Some(
            format!("**{title}:**")
                + &lines.iter().map(|it| format!("\n- {}", escape(it))).collect::<String>(),
        ),
    }
}

/// One line of Markdown that can make no link, image, tag or emphasis.
pub fn escape(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let escaped = |c: char| "\\*[]<".contains(c).then_some('\\').into_iter().chain([c]);
    line.chars().flat_map(escaped).collect()
}

fn source(reference: &Reference) -> String {
    let owner = (!reference.owner.is_empty()).then(|| format!("owner {}", reference.owner));
    let fresh = (!reference.fresh_as_of.is_empty())
        .then(|| format!("newest row {}", reference.fresh_as_of));
    let facts: Vec<String> =
        [owner, fresh, Some(reference.receipt_ids.join(", "))].into_iter().flatten().collect();
    format!("{} ({})", reference.title, facts.join("; "))
}

fn warnings(case: &Case, receipt: &Receipt) -> Vec<String> {
    let mut warnings = receipt.warnings.clone();
    warnings.extend(case.lints(receipt).iter().map(|lint| lint.message.clone()));
    if let Some(compiled) = &receipt.compiled {
        warnings.extend(compiled.caveats.clone());
        let ad_hoc = "This uses a column, an aggregate or a label that no owner has declared.";
        let draft = "A metric or relationship here is a draft, which no owner has confirmed.";
        let is_open = receipt.confirmed.is_none();
        warnings.extend((compiled.ad_hoc && is_open).then(|| ad_hoc.to_owned()));
        warnings.extend(plumbline_semantic::coverage_note(receipt));
        warnings.extend((compiled.draft && is_open).then(|| draft.to_owned()));
    }
    warnings.extend(receipt.coverage.iter().filter_map(|span| stale(case, span)));
    warnings.extend(crate::drift::warnings(&case.drifts, receipt));
    if receipt.truncated && receipt.passages.is_empty() {
        warnings.push(format!(
            "The result {} is truncated: an export has all of its rows.",
            receipt.id
        ));
    }
    warnings
}

fn stale(case: &Case, span: &Coverage) -> Option<String> {
    let (_, table) = case.context.table(&span.table)?;
    let now = case.accepted.now.timestamp().min(case.accepted.accepted_at);
    let age = now.duration_since(span.last.parse::<Timestamp>().ok()?);
    (Duration::try_from(age).ok()? > table.freshness_limit()?)
        .then(|| format!("{} is stale: its newest row is from {}.", span.table, span.last))
}

fn not_checked(case: &Case, receipt: &Receipt) -> Option<String> {
    let limit = match receipt.kind() {
        _ if receipt.compiled.is_some()
            || receipt.confirmed.is_some()
            || case.receipts().any(|it| it.has_part(receipt)) =>
        {
            "Whether the tables hold everything that happened."
        }
        _ if is_from_each_host(receipt) => "Anything that the tools named here don't read.",
        _ if receipt.tool().is_some() => {
            "Other hosts, and anything that the tools named here don't read."
        }
        ReceiptKind::Sql | ReceiptKind::Postgres => {
            "Whether the SQL is the right query: a model wrote it, and no owner has agreed to it."
        }
        ReceiptKind::Document => {
            "Whether the documents are up to date, and what happens follows them."
        }
        ReceiptKind::Code => "Whether the code that was read is the code that runs.",
        _ => return None,
    };
    Some(limit.to_owned())
}
