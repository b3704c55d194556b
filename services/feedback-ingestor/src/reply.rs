//! Decides whether a reply corrects the previous answer or asks a new question.

use plumbline_bus::Accepted;
use plumbline_proto::{FeedbackRequest, Rating};
use plumbline_runtime::text::clip;

use crate::words::Words;

const MAX_CHARACTERS: usize = 4000;

/// The feedback that a question gives on the answer before it, if it gives any.
pub fn correction(accepted: &Accepted) -> Option<FeedbackRequest> {
    let (before, message) = (accepted.history.last()?, accepted.request.message.trim());
    // "No" may simply be the reply to a question that Plumbline asked.
    let was_asked = !before.choices.is_empty() || before.answer.trim_end().ends_with('?');
    (!before.answer_id.is_empty() && !was_asked && corrects(message)).then(|| FeedbackRequest {
        answer_id: before.answer_id.clone(),
        rating: Rating::Down.into(),
        text: clip(message, MAX_CHARACTERS),
        ..Default::default()
    })
}

pub fn corrects(message: &str) -> bool {
    let message = message.replace(" - ", ",");
    let clauses = message.split([',', '.', '!', ':', ';', '—', '–', '\n']).map(Words::of);
    let mut clauses = clauses.map(without_lead_in).filter(|clause| !clause.0.is_empty());
    let Some(first) = clauses.next() else { return false };
    if first.are("rejections") {
        let rest: Vec<Words> = clauses.collect();
        return rest.is_empty() || !rest.iter().all(|clause| clause.are("closings"));
    }
    first.start_with("corrections") && !Words(first.0[1..].to_vec()).are("closings")
}

fn without_lead_in(clause: Words) -> Words {
    Words(clause.0.into_iter().skip_while(|word| Words::of(word).are("lead-ins")).collect())
}

/// Whether a text says no more than a bad rating does.
pub fn only_rejects(text: &str) -> bool {
    let words = without_lead_in(Words::of(text));
    let says_how = words.say("unclear description");
    words.0.is_empty() || words.are("rejections") || (words.are("corrections") && !says_how)
}
