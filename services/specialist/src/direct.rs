//! Tries a question with no model, if another domain consulted this one or handed the question on.
//! The router has done this for every other question.

use anyhow::Result;
use futures::future::try_join_all;
use plumbline_catalog::direct::{self, MOST_READINGS, Next};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Decline, Receipt, SourceCall, draft};
use plumbline_question_parser::{Found, Previous, Question, Reading};

use crate::attempt::{Attempt, Scope};

pub enum Direct {
    Ended(draft::Kind),
    /// A model should try. With none, this is the answer.
    ForModel(draft::Kind),
}

pub async fn answer(attempt: &mut Attempt) -> Result<Direct> {
    if let Some(draft) = attempt.without_model.take() {
        return Ok(stopped(draft));
    }
    let (own, mut found) = (attempt.scope().domain.name.clone(), attempt.found.clone());
    for _ in 0..MOST_READINGS {
        let scope = attempt.scope();
        match scope.context.next_step(
            &own,
            scope.question,
            &scope.accepted.now,
            read(scope, &found),
        ) {
            Next::Stop(draft) => return Ok(stopped(draft)),
            Next::Open(calls) if calls.iter().all(|(domain, _)| *domain == own) => {
                let receipts =
                    open_all(attempt, calls.into_iter().map(|it| it.1).collect()).await?;
                let failed = |error| Direct::ForModel(draft::Kind::Failure(error));
                return Ok(direct::conclude(&receipts).map_or_else(failed, Direct::Ended));
            }
            Next::LookUp(wanted) if wanted.iter().all(|it| it.domain == own) => {
                let calls = wanted.into_iter().map(|it| Call::Lookup(it.lookup)).collect();
                let receipts = open_all(attempt, calls).await?;
                // The words may not be values at all, so a model can do without the lookup.
                if let Some(error) = receipts.iter().find_map(|it| it.error.clone()) {
                    return Ok(Direct::ForModel(draft::Kind::Failure(error)));
                }
                found.extend(receipts.iter().filter_map(Found::from_receipt));
            }
            Next::Open(_) | Next::LookUp(_) => {
                let reason = format!("The question needs data that {own} doesn't have.");
                let decline = Decline { reason, suggestions: Vec::new() };
                return Ok(Direct::ForModel(draft::Kind::Decline(decline)));
            }
        }
    }
    Ok(Direct::ForModel(direct::too_many_lookups()))
}

/// With no model to turn to, runs the one tool that a declined question is about.
pub async fn last_try(attempt: &mut Attempt, otherwise: draft::Kind) -> Result<draft::Kind> {
    let Scope { context, domain, question, accepted, .. } = attempt.scope();
    let call = context.read_tool_loosely(&domain.name, question, &accepted.now);
    let (draft::Kind::Decline(_), Some(call)) = (&otherwise, call) else { return Ok(otherwise) };
    let receipts = open_all(attempt, vec![Call::Tool(call)]).await?;
    Ok(direct::conclude(&receipts).unwrap_or_else(draft::Kind::Failure))
}

fn stopped(draft: draft::Kind) -> Direct {
    match draft {
        draft::Kind::QuestionBack(_) => Direct::Ended(draft),
        _ => Direct::ForModel(draft),
    }
}

fn read(scope: Scope, found: &[Found]) -> Reading {
    let own = &scope.domain.name;
    let domains = if scope.may_refer {
        scope.context.read_among(&scope.accepted.caller, own)
    } else {
        vec![own.clone()]
    };
    let previous = scope.history.last().map(Previous::from);
    // A hand-off is a model's guess, so only the asker's own choice may settle what a word means.
    let chosen = !scope.may_refer || scope.accepted.request.domain == *own;
    let question = Question {
        text: scope.question,
        now: scope.accepted.now.clone(),
        domains: &domains,
        prefer: chosen.then_some(own),
        previous: previous.as_ref(),
    };
    plumbline_question_parser::read(scope.context.vocabulary(), &question, found)
}

/// Makes all the calls at once.
async fn open_all(attempt: &mut Attempt, calls: Vec<Call>) -> Result<Vec<Receipt>> {
    let step = |call: &Call| match call {
        Call::Lookup(_) => attempt.next_lookup(),
        _ => attempt.next_call(),
    };
    let steps: Vec<_> = calls.iter().map(step).collect();
    let open = |(call, step)| attempt.open(step, SourceCall { host_id: None, kind: Some(call) });
    try_join_all(calls.into_iter().zip(steps).map(open)).await
}
