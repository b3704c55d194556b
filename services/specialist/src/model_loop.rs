//! Drives the conversation: asks the model or finds its saved reply, and runs its tools.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use plumbline_bus::{Kind, Step};
use plumbline_llm::{Client, Reply, Request, Tool, ToolCall};
use plumbline_proto::consult::Ask;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{
    ChartRequest, Code, Draft, Error, Governed, PlanStep, Receipt, ReceiptKind, SourceCall, Turn,
    draft,
};
use plumbline_runtime::telemetry::Span;
use tokio::time::{Instant, timeout_at};

use crate::attempt::{Attempt, Ending, Scope};
use crate::config::Bounds;
use crate::conversation::{Conversation, Next, TIME_BOUND};
use crate::overview::Overview;
use crate::tools::{self, Action, View, results};
use crate::{investigation, prompt};

/// Shares of the question's time: for work, then for writing the answer. The rest is the critic's.
const WORK_UNTIL: f64 = 0.7;
const WRITE_UNTIL: f64 = 0.9;
/// A consulted specialist must be done while the one that waits for it still works.
const CONSULTED_SHARE: f64 = 0.7;
/// Enough to find a result that is on the ledger already.
const LEAST_WAIT: Duration = Duration::from_secs(1);
const MOST_CALLS_A_TURN: usize = 16;

struct Run<'a> {
    attempt: &'a mut Attempt,
    model: &'a Client,
    bounds: &'a Bounds,
    conversation: Conversation,
    /// Those that carry no error.
    receipts: Vec<Receipt>,
    charts: Vec<ChartRequest>,
    /// As the asker last saw it.
    plan: Vec<PlanStep>,
    /// The same on every turn, since prompt caches and Claude's thinking depend on it.
    tools: Vec<Tool>,
}

/// A tool call that has its place on the ledger, if it needs one.
enum Job {
    Say(String),
    Open(Step, Box<(SourceCall, View)>),
    Consult(Step, String, String),
}

/// What a turn's calls came to.
enum Ran {
    On,
    /// The receipts for code to present.
    Chose(Vec<String>),
    Ended(Ending),
}

/// Why the model gave no reply, and the bound that it had reached, if any.
struct Silence(plumbline_llm::Error, String);

pub async fn answer(attempt: &mut Attempt, model: &Client, bounds: &Bounds) -> Result<Ending> {
    let overview = match prompt::overview_call(attempt.scope()) {
        Some(call) => Overview(attempt.overview(call).await?),
        None => Overview::default(),
    };
    // Each turn pays for the prompt again.
    let room = model.context_length().min(bounds.tokens / 4);
    let conversation = Conversation::new(prompt::opening(attempt.scope(), &overview, room));
    let tools = tools::offered(attempt.scope());
    let (receipts, charts, plan) = Default::default();
    Run { attempt, model, bounds, conversation, receipts, charts, plan, tools }.until_ended().await
}

impl Run<'_> {
    async fn until_ended(mut self) -> Result<Ending> {
        let mut drafts: Vec<draft::Kind> = Vec::new();
        loop {
            let (reply, bound) = match self.turn().await? {
                Ok(turn) => turn,
                Err(silence) => return Ok(self.without_reply(silence, drafts.pop())),
            };
            let draft = match self.conversation.on_reply(reply) {
                Next::Draft(text) => draft::Kind::Text(text),
                _ if !bound.is_empty() => return Ok(self.draft(drafts.pop(), bound)),
                Next::Ask => continue,
                Next::Run(calls) => match self.run_all(&calls).await? {
                    Ran::On => continue,
                    Ran::Chose(receipt_ids) => draft::Kind::Governed(Governed { receipt_ids }),
                    Ran::Ended(ending) => return Ok(ending),
                },
            };
            if drafts.len() >= self.attempt.version as usize {
                return Ok(self.draft(Some(draft), bound));
            }
            drafts.push(draft);
            let objections = self.attempt.objections(drafts.len() as u32).await?;
            self.conversation.on_objections(&objections);
        }
    }

    /// With no draft, the critic gives the asker the results so far.
    fn draft(self, kind: Option<draft::Kind>, bound: String) -> Ending {
        let kind = kind.unwrap_or(draft::Kind::Text(String::new()));
        let receipts = match &kind {
            draft::Kind::Governed(chosen) => chosen.receipt_ids.clone(),
            _ => self.receipts.into_iter().map(|receipt| receipt.id).collect(),
        };
        Ending::Draft(Draft { kind: Some(kind), bound, charts: self.charts }, receipts)
    }

    /// An earlier draft, or the results alone, are worth more than a failure.
    fn without_reply(self, Silence(error, bound): Silence, earlier: Option<draft::Kind>) -> Ending {
        match earlier {
            _ if !bound.is_empty() => self.draft(earlier, bound),
            Some(_) => self.draft(earlier, "a failure of its model".to_owned()),
            None => draft::Kind::Failure(Error::new(Code::ModelFailed, error.to_string())).into(),
        }
    }

    /// Why code can't present these results, if it can't.
    fn refusal_to_present(&self, ids: &[String]) -> Option<String> {
        let compiled = self.receipts.iter().filter(|receipt| receipt.compiled.is_some());
        let compiled: Vec<&str> = compiled.map(|receipt| receipt.id.as_str()).collect();
        let are_known = !ids.is_empty() && ids.iter().all(|id| compiled.contains(&id.as_str()));
        let choice = if compiled.is_empty() { "none".to_owned() } else { compiled.join(", ") };
        (!are_known).then(|| {
            format!(
                "Error: `receipts` takes results of query_metric that you have seen. You have: \
                 {choice}. For any other result, write the answer."
            )
        })
    }

    fn instant_at(&self, share: f64) -> Instant {
        let scale = if self.attempt.consulted.is_some() { CONSULTED_SHARE } else { 1.0 };
        self.attempt.accepted.instant_at(share * scale)
    }

    /// The model's next reply, and the bound under which it was given.
    async fn turn(&mut self) -> Result<Result<(Reply, String), Silence>> {
        let round = self.conversation.rounds();
        let turn = match self.attempt.saved_turn(round).await? {
            Some(turn) => turn,
            None => match self.ask().await {
                Ok((reply, bound)) => {
                    let turn = saved(self.attempt.scope(), &reply, bound, &self.plan)?;
                    self.attempt.save(Kind::Turn, round, turn).await?
                }
                Err(silence) => return Ok(Err(silence)),
            },
        };
        if !turn.plan.is_empty() {
            self.plan = turn.plan;
        }
        Ok(Ok((serde_json::from_str(&turn.reply)?, turn.bound)))
    }

    async fn ask(&self) -> Result<(Reply, String), Silence> {
        let late = Instant::now() >= self.instant_at(WORK_UNTIL);
        let mut bound = self.conversation.bound(self.bounds, late);
        loop {
            let last = bound.is_some();
            let request = Request {
                messages: &self.conversation.messages(last),
                tools: &self.tools,
                forbid_tools: last,
                max_tokens: None,
                deadline: self.instant_at(if last { WRITE_UNTIL } else { WORK_UNTIL }),
            };
            match self.model.complete(&request).await {
                Ok(reply) => return Ok((reply, bound.unwrap_or_default())),
                Err(plumbline_llm::Error::Deadline) if !last => bound = Some(TIME_BOUND.to_owned()),
                Err(error) => return Err(Silence(error, bound.unwrap_or_default())),
            }
        }
    }

    /// Runs a turn's calls at once, unless one of them ends the work.
    async fn run_all(&mut self, calls: &[ToolCall]) -> Result<Ran> {
        let (mut jobs, mut ran) = (Vec::new(), Ran::On);
        for action in actions(self.attempt.scope(), calls) {
            jobs.push(match action {
                Action::End(kind) => return Ok(Ran::Ended(kind.into())),
                Action::Present(ids) => {
                    Job::Say(self.refusal_to_present(&ids).unwrap_or_else(|| {
                        ran = Ran::Chose(ids);
                        "They went to be checked.".to_owned()
                    }))
                }
                Action::HandOff(domain) => {
                    let step = self.attempt.next_call();
                    match self.attempt.hand_off(step, &domain).await? {
                        reply if reply.refused => Job::Say(reply.text),
                        _ => return Ok(Ran::Ended(Ending::HandedOff)),
                    }
                }
                Action::Say(text) | Action::Plan(_, text) => Job::Say(text),
                Action::Open(call, view) => {
                    let step = match call.kind {
                        Some(Call::SearchValues(_)) => self.attempt.next_lookup(),
                        _ => self.attempt.next_call(),
                    };
                    self.charts.extend(
                        view.chart
                            .clone()
                            .map(|it| ChartRequest { receipt_id: step.to_string(), ..it }),
                    );
                    Job::Open(step, Box::new((call, view)))
                }
                Action::Consult { domain, question } => {
                    Job::Consult(self.attempt.next_call(), domain, question)
                }
            });
        }
        let traced = |(job, call)| tools::span(self.attempt.scope(), call).run(self.run(job));
        let outcomes = try_join_all(jobs.into_iter().zip(calls).map(traced)).await?;
        let is_result = |it: &Receipt| it.error.is_none() && it.kind() != ReceiptKind::Lookup;
        for (call, (mut content, receipts)) in calls.iter().zip(outcomes) {
            for receipt in receipts.into_iter().filter(is_result) {
                content += &results::faults(self.attempt.scope(), &receipt);
                self.receipts.push(receipt);
            }
            self.conversation.on_result(call, content);
        }
        Ok(ran)
    }

    async fn run(&self, job: Job) -> Result<(String, Vec<Receipt>)> {
        let scope = self.attempt.scope();
        let running = async {
            Ok(match job {
                Job::Say(text) => (text, Vec::new()),
                Job::Open(step, what) => {
                    let (call, view) = *what;
                    let receipt = self.attempt.open(step, call).await?;
                    if let Some(error) = &receipt.error {
                        Span::with_current(|span| span.fail_or_refuse(error));
                    }
                    (results::show(scope, &receipt, &view), vec![receipt])
                }
                Job::Consult(step, domain, question) => {
                    let reply =
                        self.attempt.consult(step, &domain, Ask::Question(question)).await?;
                    (results::show_reply(scope, &reply), reply.receipts)
                }
            })
        };
        let until = self.instant_at(WORK_UNTIL).max(Instant::now() + LEAST_WAIT);
        let late = || {
            Span::with_current(|span| span.fail("TIMEOUT"));
            Ok(("No result came in time.".to_owned(), Vec::new()))
        };
        timeout_at(until, running).await.unwrap_or_else(|_| late())
    }
}

fn actions(scope: Scope, calls: &[ToolCall]) -> Vec<Action> {
    let action = |(index, call)| match index < MOST_CALLS_A_TURN {
        true => tools::parse(scope, call),
        false => Action::Say(format!("Not run: make at most {MOST_CALLS_A_TURN} calls a turn.")),
    };
    calls.iter().enumerate().map(action).collect()
}

fn saved(scope: Scope, reply: &Reply, bound: String, current: &[PlanStep]) -> Result<Turn> {
    let calls = if reply.cut_off { &[] } else { &reply.calls[..] };
    let plan = |action| if let Action::Plan(steps, _) = action { Some(steps) } else { None };
    let names = calls.iter().map(|call| call.name.clone());
    Ok(Turn {
        reply: serde_json::to_string(reply)?,
        prompt_tokens: reply.prompt_tokens,
        cached_tokens: reply.cached_tokens,
        completion_tokens: reply.completion_tokens,
        omitted_results: reply.omitted_results,
        local_tools: names.filter(|name| tools::is_local(name)).collect(),
        bound,
        model: reply.model.clone(),
        plan: actions(scope, calls).into_iter().rev().find_map(plan).unwrap_or_else(|| {
            investigation::plan(scope, current, reply.calls.is_empty() && !reply.cut_off)
        }),
    })
}
