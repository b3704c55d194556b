//! What is recorded of an answer, and of feedback on one.

use anyhow::Result;
use plumbline_bus::{Bus, Entry, Key, Kind};
use plumbline_proto::{
    AnswerRecord, Feedback, FeedbackRecord, FeedbackRequest, Rating, Review, SourceRequest, Turn,
    UsageBatch,
};

use crate::answered::{Answered, distinct};
use crate::prices::{Prices, Spent};
use crate::reply;

/// Statements past this are left out, so that any record fits a message on the bus.
const MAX_SQL_BYTES: usize = 400_000;

/// Adds the records of an answer's or a feedback's entry.
pub async fn add(bus: &Bus, prices: &Prices, entry: &Entry, batch: &mut UsageBatch) -> Result<()> {
    if entry.key.kind == Kind::Feedback {
        let Feedback { request, given_at_ms, .. } = entry.decode()?;
        let id = format!("{}-{}", entry.key.question, entry.key.step);
        batch.feedback.extend(feedback(bus, id, request.unwrap_or_default(), given_at_ms).await?);
    } else if let Some(answered) = Answered::of(entry)? {
        if let Some(correction) = reply::correction(&answered.accepted) {
            let at_ms = answered.accepted.accepted_at.as_millisecond();
            batch
                .feedback
                .extend(feedback(bus, answered.answer.id.clone(), correction, at_ms).await?);
        }
        batch.answers.push(answer(&answered, &entry.steps, prices));
    }
    Ok(())
}

fn answer(answered: &Answered, steps: &[Entry], prices: &Prices) -> AnswerRecord {
    let Answered { accepted, answer, .. } = answered;
    let (usage, mut bytes) = (answer.usage.unwrap_or_default(), 0);
    let sql = answered.queries().map(|it| it.sql.clone()).take_while(|sql| {
        bytes += sql.len();
        bytes <= MAX_SQL_BYTES
    });
    AnswerRecord {
        answer_id: answer.id.clone(),
        asked_at_ms: accepted.accepted_at.as_millisecond(),
        user: accepted.caller.user.clone(),
        channel: accepted.request.channel.clone(),
        domain: answer.domain.clone(),
        question: accepted.request.message.clone(),
        verdict: answer.verdict().as_str_name().trim_start_matches("VERDICT_").to_lowercase(),
        error: answer.error.as_ref().map(|error| error.code.clone()).unwrap_or_default(),
        context_commit: answer.context_commit.clone(),
        tools: steps.iter().flat_map(tools).collect(),
        sql: sql.collect(),
        sources: distinct(answer.references.iter().map(|it| &it.title)),
        terms: answered.terms(),
        rounds: usage.rounds,
        prompt_tokens: usage.prompt_tokens,
        completion_tokens: usage.completion_tokens,
        cost: prices.cost(&Vec::from_iter(steps.iter().filter_map(spent))),
        latency_ms: usage.latency_ms,
    }
}

fn tools(step: &Entry) -> Vec<String> {
    match step.key.kind {
        Kind::Turn => step.decode::<Turn>().unwrap_or_default().local_tools,
        Kind::Request if step.key.party != Key::CRITIC && !step.key.step.is_overview() => {
            let call = step.decode::<SourceRequest>().ok().and_then(|request| request.call?.kind);
            call.iter().map(|call| call.tool_name().to_owned()).collect()
        }
        _ => Vec::new(),
    }
}

fn spent(step: &Entry) -> Option<Spent> {
    let (model, prompt_tokens, completion_tokens) = match step.key.kind {
        Kind::Turn => {
            step.decode().ok().map(|it: Turn| (it.model, it.prompt_tokens, it.completion_tokens))?
        }
        Kind::Review => step
            .decode()
            .ok()
            .map(|it: Review| (it.model, it.prompt_tokens, it.completion_tokens))?,
        _ => step.routing().map(|(model, it)| (model, it.prompt_tokens, it.completion_tokens))?,
    };
    Some(Spent { model, prompt_tokens, completion_tokens })
}

async fn feedback(
    bus: &Bus,
    id: String,
    request: FeedbackRequest,
    given_at_ms: i64,
) -> Result<Option<FeedbackRecord>> {
    let rating = match request.rating() {
        Rating::Up => "up",
        Rating::Down => "down",
        Rating::Unspecified => "",
    };
    Ok(Answered::find(bus, &request.answer_id).await?.map(|answered| FeedbackRecord {
        feedback_id: id,
        given_at_ms,
        user: answered.accepted.caller.user,
        domain: answered.answer.domain,
        rating: rating.to_owned(),
        is_correction: request.says_more() && request.rating() != Rating::Up,
        answer_id: request.answer_id,
        text: request.text,
        right_table: request.table,
        right_sql: request.sql,
        right_value: request.value,
    }))
}
