//! The path that needs no model: read the question, look its names up in the data, run its metrics.

use anyhow::Result;
use futures::future::try_join_all;
use plumbline_proto::consult::Ask;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{
    Decline, Error, Governed, QuestionBack, Receipt, SourceCall, ToolCall, draft,
};
use plumbline_question_parser::{Found, Lookup, Part, Previous, Question, Reading};

use crate::leg::{Ending, Leg, Scope};

const MOST_READINGS: usize = 4;

pub enum Direct {
    Ended(Ending),
    /// A model should try. With none, this is the answer.
    Unread(Decline),
    /// A query failed in a way that a model might get round.
    Failed(Error),
}

pub async fn answer(leg: &mut Leg) -> Result<Direct> {
    if let Some(Ask::Call(call)) = leg.consulted.clone() {
        let step = leg.next_call();
        let receipt = leg.open(step, call).await?;
        return Ok(Direct::Ended(governed(&[receipt])));
    }
    let mut found = leg.found.clone();
    for _ in 0..MOST_READINGS {
        let reading = read(leg.scope(), &found);
        // A complete reading in the context's own words comes before any tool.
        let tools_only = leg.scope().domain.tables.is_empty();
        if (matches!(reading, Reading::Unread { .. }) || tools_only)
            && let Some(call) = tool_call(leg.scope())
        {
            return run_tool(leg, call).await;
        }
        match reading {
            Reading::Resolved(parts) => return run(leg, parts).await,
            // Words such as a table's name are not looked for among another domain's values.
            Reading::NeedsValues(_) if tools_only => {
                let reason = "Some words match no metric, dimension, value or period.".to_owned();
                let decline = Decline { reason, suggestions: Vec::new() };
                return Ok(Direct::Unread(without_tables(leg.scope()).unwrap_or(decline)));
            }
            Reading::NeedsValues(lookups) => match look_up(leg, lookups).await? {
                Ok(more) => found.extend(more),
                // The words may not be values at all, so whatever went wrong, a model can do without them.
                Err(error) => return Ok(Direct::Failed(error)),
            },
            Reading::Ambiguous { question, choices, .. } => {
                let back = QuestionBack { question, choices };
                return Ok(Direct::Ended(draft::Kind::QuestionBack(back).into()));
            }
            Reading::Unread { reason, suggestion, .. } => {
                let decline = Decline { reason, suggestions: suggestion.into_iter().collect() };
                return Ok(Direct::Unread(without_tables(leg.scope()).unwrap_or(decline)));
            }
        }
    }
    let reason = "The question names more things than can be looked up.".to_owned();
    Ok(Direct::Unread(Decline { reason, suggestions: Vec::new() }))
}

fn read(scope: Scope, found: &[Found]) -> Reading {
    let own = &scope.domain.name;
    let domains = if scope.may_refer {
        scope.accepted.read_among(scope.context, own)
    } else {
        vec![own.clone()]
    };
    let previous = scope.history.last().map(Previous::from);
    // The router's pick is a guess, so only the asker's own choice may settle what a word means.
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

fn tool_call(scope: Scope) -> Option<ToolCall> {
    scope.context.toolbox().read(&scope.domain.name, scope.question)
}

async fn run_tool(leg: &mut Leg, call: ToolCall) -> Result<Direct> {
    let calls = vec![(leg.scope().domain.name.clone(), Call::Tool(call))];
    Ok(open_all(leg, calls)
        .await?
        .map_or_else(failed, |receipts| Direct::Ended(governed(&receipts))))
}

/// The decline of a domain that has tools and no tables, for which no rephrasing as a metric would help.
fn without_tables(scope: Scope) -> Option<Decline> {
    let runs = |question: &&str| tool_call(Scope { question, ..scope }).is_some();
    let examples = include_str!("../prompts/tool-questions.txt").lines().filter(runs);
    let suggestions: Vec<String> = examples.map(str::to_owned).collect();
    let mut reason =
        "With no model, I answer only what plainly asks for one tool's output.".to_owned();
    if !scope.context.describes_data() {
        reason += " To ask about your data, draft a context with `plumbline context init`.";
    }
    (scope.domain.tables.is_empty() && !suggestions.is_empty())
        .then_some(Decline { reason, suggestions })
}

async fn look_up(leg: &mut Leg, lookups: Vec<Lookup>) -> Result<Result<Vec<Found>, Error>> {
    let calls = lookups.iter().map(|it| (it.domain.clone(), Call::Lookup(it.lookup.clone())));
    let receipts = open_all(leg, calls.collect()).await?;
    let found = |(it, receipt): (Lookup, &Receipt)| Found::from_rows(it.lookup, &receipt.rows);
    Ok(receipts.map(|receipts| lookups.into_iter().zip(&receipts).map(found).collect()))
}

async fn run(leg: &mut Leg, parts: Vec<Part>) -> Result<Direct> {
    let own = leg.scope().domain.name.clone();
    if let Some(first) = parts.first().filter(|_| parts.iter().all(|part| part.domain != own)) {
        let step = leg.next_call();
        if !leg.hand_off(step, &first.domain).await?.refused {
            return Ok(Direct::Ended(Ending::HandedOff));
        }
    }
    let calls = parts.into_iter().map(|part| (part.domain, Call::Metric(part.query)));
    let receipts = open_all(leg, calls.collect()).await?;
    Ok(receipts.map_or_else(failed, |receipts| Direct::Ended(governed(&receipts))))
}

/// Makes each call in its own domain, all at once. The inner error is the first call's that failed.
async fn open_all(
    leg: &mut Leg,
    calls: Vec<(String, Call)>,
) -> Result<Result<Vec<Receipt>, Error>> {
    let own = leg.scope().domain.name.clone();
    let step = |(_, call): &(String, Call)| match call {
        Call::Lookup(_) => leg.next_lookup(),
        _ => leg.next_call(),
    };
    let steps: Vec<_> = calls.iter().map(step).collect();
    let (leg, own) = (&*leg, &own);
    let opening = calls.into_iter().zip(steps).map(|((domain, call), step)| async move {
        let call = SourceCall { host_id: None, kind: Some(call) };
        if domain == *own {
            return leg.open(step, call).await;
        }
        let mut reply = leg.consult(step, &domain, Ask::Call(call)).await?;
        let error = Some(Error::new("CONSULT_FAILED", reply.text));
        Ok(reply.receipts.pop().unwrap_or(Receipt { error, ..Default::default() }))
    });
    let receipts = try_join_all(opening).await?;
    Ok(receipts.iter().find_map(|receipt| receipt.error.clone()).map_or(Ok(receipts), Err))
}

fn governed(receipts: &[Receipt]) -> Ending {
    let receipt_ids = receipts.iter().map(|receipt| receipt.id.clone()).collect();
    draft::Kind::Governed(Governed { receipt_ids }).into()
}

fn failed(error: Error) -> Direct {
    match error.code.as_str() {
        "INVALID_METRIC_QUERY" | "SQL_ERROR" | "SCAN_BUDGET" => Direct::Failed(error),
        "QUARANTINED" | "NO_RELIABLE_FIGURE" => {
            let decline = Decline { reason: error.message, suggestions: Vec::new() };
            Direct::Ended(draft::Kind::Decline(decline).into())
        }
        _ => Direct::Ended(draft::Kind::Failure(error).into()),
    }
}
