//! Classifies the cause of a complaint. The first rule that matches decides.

use plumbline_context::Context;
use plumbline_proto::{Answer, Cause, Example, FeedbackRequest, Rating, Verdict};

use crate::words::Words;

pub fn of(context: &Context, answer: &Answer, example: &Example) -> Cause {
    let said = example.feedback.as_ref().filter(|feedback| feedback.says_more());
    match said.map(|feedback| of_feedback(context, answer, example, feedback)) {
        None | Some(Cause::Unspecified) => of_decline(context, answer, example),
        Some(cause) => cause,
    }
}

fn of_feedback(
    context: &Context,
    answer: &Answer,
    example: &Example,
    feedback: &FeedbackRequest,
) -> Cause {
    let FeedbackRequest { text, table, sql, value, .. } = feedback;
    if !table.is_empty() && !example.tables.contains(table) {
        return written_or_not(context.table(table).is_some());
    }
    let (words, gives_a_fix) = (Words::of(text), feedback.gives_a_fix());
    let agrees = sql.is_empty()
        && (table.is_empty() || example.tables == [table.clone()])
        && (value.is_empty()
            || matches!(&answer.figures[..], [only] if is_same(&only.text, value)));
    let rules = [
        (!gives_a_fix && words.say("not a fault"), Cause::NotAFault),
        (words.say("data model"), Cause::DataModel),
        (words.say("missing tool"), Cause::MissingTool),
        (words.say("unclear description"), Cause::UnclearDescription),
        (words.say("unwritten knowledge") || !sql.is_empty(), Cause::UnwrittenKnowledge),
        (gives_a_fix && agrees && text.is_empty(), Cause::NotAFault),
        (!gives_a_fix && feedback.rating() == Rating::Up, Cause::NotAFault),
    ];
    rules.into_iter().find(|(applies, _)| *applies).map_or(Cause::Unspecified, |rule| rule.1)
}

fn of_decline(context: &Context, answer: &Answer, example: &Example) -> Cause {
    if answer.verdict() != Verdict::Declined {
        return Cause::Unspecified;
    }
    let reason = Words::of(answer.text.lines().next().unwrap_or_default());
    if reason.say("data model") {
        return Cause::DataModel;
    }
    if reason.say("missing tool") {
        return Cause::MissingTool;
    }
    if example.terms.is_empty() {
        return Cause::Unspecified;
    }
    written_or_not(example.terms.iter().all(|term| is_written(context, &answer.domain, term)))
}

fn written_or_not(is_written: bool) -> Cause {
    if is_written { Cause::UnclearDescription } else { Cause::UnwrittenKnowledge }
}

/// Whether the glossary or the domain's own files use the term anywhere.
fn is_written(context: &Context, domain: &str, term: &str) -> bool {
    let (folder, term) = (format!("domains/{domain}/"), Words::of(term));
    let describes = |path: &str| {
        path == "glossary.yaml" || (path.starts_with(&folder) && !path.ends_with("/questions.yaml"))
    };
    context.files.iter().any(|(path, text)| describes(path) && Words::of(text).contains(&term))
}

/// Whether two figures differ in nothing but their currency sign, grouping and trailing zeros.
fn is_same(a: &str, b: &str) -> bool {
    let number = |text: &str| text.replace([',', '$', '€', '£', ' '], "").parse::<f64>().ok();
    a == b || number(a).is_some_and(|a| Some(a) == number(b))
}
