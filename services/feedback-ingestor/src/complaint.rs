//! Turns one piece of feedback, or one decline, into a complaint about an answer. There is no I/O here.

use std::collections::BTreeSet;

use plumbline_bus::question_id;
use plumbline_context::Context;
use plumbline_proto::{Cause, Example, FeedbackRequest, Rating};
use plumbline_runtime::text::clip;

use crate::answered::Answered;
use crate::words::Words;
use crate::{cause, named_table, reply};

const MAX_CHARACTERS_QUOTED: usize = 100;

pub struct Complaint {
    pub domain: String,
    pub cause: Cause,
    pub example: Example,
}

/// The most specific thing that a complaint says.
enum Point<'a> {
    Table(&'a str),
    Sql(&'a str),
    Value(&'a str),
    Text(&'a str),
    RatedDown,
    Declined,
}

impl Complaint {
    /// Without feedback, the complaint is about a decline. Returns `None` if there is nothing to learn.
    pub fn new(
        context: &Context,
        answered: &Answered,
        mut feedback: Option<FeedbackRequest>,
    ) -> Option<Self> {
        let is_praise = |it: &FeedbackRequest| it.rating() == Rating::Up && !it.says_more();
        if answered.answer.domain.is_empty() || feedback.as_ref().is_some_and(is_praise) {
            return None;
        }
        let mut example = answered.example();
        if let Some(feedback) = feedback.as_mut().filter(|it| it.table.is_empty()) {
            let domains = context.domains_of(&answered.accepted.caller).into_iter();
            let known: Vec<&str> = domains.flat_map(|it| &it.tables).map(|it| &*it.table).collect();
            feedback.table =
                named_table::find(&feedback.text, &known, &example.tables).unwrap_or_default();
        }
        example.feedback = feedback;
        let cause = cause::of(context, &answered.answer, &example);
        Some(Self { domain: answered.answer.domain.clone(), cause, example })
    }

    /// Whether it says too little to act on, until others repeat it.
    pub fn needs_repeats(&self) -> bool {
        matches!(point(&self.example), Point::RatedDown | Point::Declined)
    }

    /// Complaints can be one lesson only if they have the same topic.
    pub fn topic(&self) -> String {
        let example = &self.example;
        let question = Words::of(&example.question).0.join(" ");
        let (kind, about) = match point(example) {
            Point::Table(table) => ("table", format!("{table} {}", subject(example))),
            Point::Sql(sql) => ("sql", sql.split_whitespace().collect::<Vec<_>>().join(" ")),
            Point::Value(value) => ("value", format!("{value} {question}")),
            Point::Text(_) => ("text", subject(example)),
            Point::RatedDown => ("rating", subject(example)),
            Point::Declined => ("decline", subject(example)),
        };
        question_id(&["lesson", &self.domain, self.cause.as_str_name(), kind, &about])
    }

    /// Whether it says the same as another complaint on its topic. Two texts count as the same if they share
    /// half of their words.
    pub fn repeats(&self, other: &Example) -> bool {
        let (Point::Text(own), Point::Text(other_text)) = (point(&self.example), point(other))
        else {
            return true;
        };
        // Any text on this topic may name the metric or table, so those words are ignored.
        let names = Words::of(&subject(other)).significant();
        let words = |text| &Words::of(text).significant() - &names;
        let (own, other) = (words(own), words(other_text));
        2 * own.intersection(&other).count() >= own.union(&other).count()
    }

    pub fn summary(&self) -> String {
        let example = &self.example;
        let question = quoted(&example.question);
        match point(example) {
            Point::Table(table) if example.tables.is_empty() || example.tables == [table] => {
                format!("Use {table} for {question}")
            }
            Point::Table(table) => {
                format!("Use {table}, not {}, for {question}", example.tables.join(" and "))
            }
            Point::Sql(_) => format!("Other SQL was given for {question}"),
            Point::Value(value) => format!("{question} should give {}", quoted(value)),
            Point::Text(text) => format!("On {question}: {}", quoted(text)),
            Point::RatedDown => format!("Answers like that to {question} are rated down"),
            Point::Declined if example.terms.is_empty() => format!("{question} is declined"),
            Point::Declined => {
                format!("Questions that say {} are declined", quoted(&example.terms.join(", ")))
            }
        }
    }
}

fn point(example: &Example) -> Point<'_> {
    match &example.feedback {
        None => Point::Declined,
        Some(it) if !it.sql.is_empty() => Point::Sql(&it.sql),
        Some(it) if !it.table.is_empty() && !example.tables.contains(&it.table) => {
            Point::Table(&it.table)
        }
        Some(it) if !it.value.is_empty() => Point::Value(&it.value),
        Some(it) if !reply::only_rejects(&it.text) => Point::Text(&it.text),
        Some(it) if !it.table.is_empty() => Point::Table(&it.table),
        Some(_) => Point::RatedDown,
    }
}

/// The answer's metrics, or else its tables or terms, in a form that ignores their order.
fn subject(example: &Example) -> String {
    let known = [&example.metrics, &example.tables, &example.terms];
    let names: BTreeSet<String> = match known.into_iter().find(|names| !names.is_empty()) {
        Some(names) => names.iter().cloned().collect(),
        None => Words::of(&example.question).significant(),
    };
    Vec::from_iter(names).join(" ")
}

fn quoted(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("“{}”", clip(&line, MAX_CHARACTERS_QUOTED))
}
