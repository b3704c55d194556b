//! Builds the messages that the app sends.

use plumbline_proto::{
    Answer, Error, FOOTER_RULE, Receipt, ReceiptKind, ReplayReport, RunOutcome, SavedPost, Verdict,
};
use serde_json::Value;

use crate::blocks::Piece::{Code, Prose};
use crate::blocks::{MAX_IN_ALL, Message, ReplyMarker};
use crate::markdown;

/// The footer has its own size limit, so that a long result never pushes out the list of what was not checked.
const HEADING_LIMIT: usize = 1500;
const FOOTER_LIMIT: usize = 3500;
const BODY_LIMIT: usize = MAX_IN_ALL - FOOTER_LIMIT - HEADING_LIMIT;
const MAX_STARTERS: usize = 6;

/// The reason to show the user. Only a refusal from the gateway is shown, because other errors contain internal
/// addresses.
pub fn reason(error: &anyhow::Error) -> String {
    error.downcast_ref::<Error>().map(|refusal| refusal.message.clone()).unwrap_or_else(|| {
        tracing::warn!(error = format!("{error:#}"), "a call failed");
        "A part of Plumbline can't be reached. Try again later.".to_owned()
    })
}

pub fn progress(step: &str) -> Message {
    Message::saying("Working on it…").note(step)
}

pub fn help(catalogue: &Value) -> Message {
    let domains = catalogue["domains"].as_array().into_iter().flatten();
    let starters = domains.filter_map(|domain| domain["starters"][0].as_str()).take(MAX_STARTERS);
    let list: String = starters.map(|question| format!("\n• {question}")).collect();
    let lead = if list.is_empty() { "." } else { ", such as:" };
    Message::saying(&format!("Ask me a question about your data{lead}{list}"))
}

pub fn is_query(receipt: &Receipt) -> bool {
    matches!(receipt.kind(), ReceiptKind::Sql | ReceiptKind::Postgres)
}

/// The receipts that hold a statement, with a report's parts.
fn statements(answer: &Answer) -> impl Iterator<Item = &Receipt> {
    let all = answer.results().flat_map(|receipt| [receipt].into_iter().chain(&receipt.parts));
    all.filter(|receipt| !receipt.sql.is_empty() && receipt.kind() != ReceiptKind::Schema)
}

/// Adds an answer. Its text's footer holds the references and what was not checked.
pub fn answer(message: Message, answer: &Answer) -> Message {
    let (body, footer) = answer.text.rsplit_once(FOOTER_RULE).unwrap_or((&answer.text, ""));
    let (verdict, meaning) = answer.verdict().explained();
    let offered = [
        (("queries", "Show queries"), statements(answer).next().is_some()),
        (("replay", "Replay"), !answer.receipts.is_empty()),
        (("export", "Export CSV"), answer.receipts.iter().any(is_query)),
        (("up", "Right"), true),
        (("down", "Wrong"), true),
    ];
    let buttons: Vec<_> = offered.into_iter().filter(|it| it.1).map(|it| it.0).collect();
    let message = (message.with(markdown::pieces(body), BODY_LIMIT))
        .with(markdown::pieces(footer), FOOTER_LIMIT)
        .note(&format!("{verdict}: {meaning}"));
    if answer.verdict() == Verdict::Failed {
        message
    } else {
        message.buttons(&buttons, &answer.id)
    }
}

pub fn queries(answer: &Answer) -> Message {
    let statement = |it: &Receipt| Code(format!("-- {}\n{}", it.id, it.sql.trim()));
    let lead = Prose("The queries behind this answer:".to_owned());
    Message::default().with([lead].into_iter().chain(statements(answer).map(statement)), MAX_IN_ALL)
}

pub fn replay(report: &ReplayReport) -> Message {
    let changed = report.steps.iter().filter(|step| !step.changes.is_empty());
    let changes: Vec<_> = changed
        .map(|step| {
            let id = step.before.as_ref().map_or("", |receipt| &receipt.id);
            Code(format!("{id}\n{}", step.changes.join("\n")))
        })
        .collect();
    let mut lead = match changes.len() {
        0 => "Replayed: nothing has changed.".to_owned(),
        n => format!("Replayed: {n} of {} results changed.", report.steps.len()),
    };
    if report.superseded.is_some() {
        lead += " A definition that this answer used has been corrected since, so ask again.";
    }
    Message::default().with([Prose(lead)].into_iter().chain(changes), MAX_IN_ALL)
}

pub fn superseded() -> Message {
    Message::saying(
        "An answer in this thread is superseded: a definition that it used has been corrected. Ask again for \
         today's figures.",
    )
}

pub fn saved(post: &SavedPost) -> Message {
    let saved = post.saved.clone().unwrap_or_default();
    let (run, alert) = (saved.last_run.unwrap_or_default(), saved.alert.unwrap_or_default());
    let news = match (&run.error, run.outcome()) {
        (Some(error), _) => format!(" failed. {}", error.message),
        (_, RunOutcome::Crossed) if alert.unusual => " needs a look.".to_owned(),
        (_, RunOutcome::Within) if alert.unusual => " is back to normal.".to_owned(),
        (_, RunOutcome::Crossed) => format!(" crossed its threshold: {}.", alert.condition()),
        (_, RunOutcome::Within) => " is back within its threshold.".to_owned(),
        _ => String::new(),
    };
    let heading = format!("{}{news}\n{} (saved by {})", saved.name, saved.question, saved.user);
    let message = Message::default().with([Prose(heading)], HEADING_LIMIT);
    match post.answer.as_ref().filter(|it| !it.receipts.is_empty()) {
        Some(it) => {
            answer(message, it).marked(&ReplyMarker { cause: run.id, answer_id: it.id.clone() })
        }
        None => message,
    }
}
