//! One run of a saved question: ask with no model, judge, and post.

use std::time::Duration;

use plumbline_bus::{Identity, Key, Kind, Step, question_id};
use plumbline_proto::{
    Answer, AskRequest, Code, Error, Receipt, ReceiptKind, RunOutcome, SAVED, SavedPost,
    SavedQuestion, SavedRecord, SavedRun, SlackOutcome, Verdict,
};
use plumbline_runtime::telemetry::{Span, SpanKind};

use super::alert;
use crate::Gateway;
use crate::error::ApiError;

const SLACK_PATIENCE: Duration = Duration::from_secs(60);

pub fn request(saved: &SavedQuestion, request_id: &str) -> AskRequest {
    AskRequest {
        message: saved.question.clone(),
        metric_query: saved.metric_query.clone(),
        host_id: saved.host_id,
        request_id: request_id.to_owned(),
        domain: saved.domain.clone(),
        timezone: saved.timezone.clone(),
        channel: SAVED.to_owned(),
        no_model: true,
        // A group that has dropped to nothing is what a lower bound is for.
        fill: saved.alert.as_ref().is_some_and(|alert| !alert.below.is_empty()),
        ..Default::default()
    }
}

/// Passes an answer that is governed, is the output of a tool that only reads, or is compiled from no
/// draft metric.
pub fn usable(answer: &Answer) -> Result<(), Error> {
    let is_reading = |receipt: &Receipt| {
        receipt.tool().is_some()
            && !matches!(receipt.kind(), ReceiptKind::Proposal | ReceiptKind::Write)
    };
    let is_compiled = |receipt: &Receipt| receipt.compiled.as_ref().is_some_and(|it| !it.draft);
    let lead = answer.text.lines().next().unwrap_or_default().replace('\\', "");
    Err(match answer.verdict() {
        Verdict::Governed => return Ok(()),
        Verdict::Traced if answer.receipts.iter().all(is_reading) => return Ok(()),
        Verdict::Traced if answer.results().all(is_compiled) => return Ok(()),
        Verdict::Declined | Verdict::NeedsInput => {
            Error::new(Code::Declined, format!("The question was declined. {lead}"))
        }
        _ => answer.error.clone().unwrap_or_else(|| {
            Error::new(Code::NotGoverned, "The answer is neither governed nor a tool's reading.")
        }),
    })
}

fn judge(saved: &SavedQuestion, answer: &Answer) -> Result<RunOutcome, Error> {
    usable(answer)?;
    Ok(match saved.alert.as_ref().map(|it| alert::is_crossed(it, answer)).transpose()? {
        None => RunOutcome::Answered,
        Some(true) => RunOutcome::Crossed,
        Some(false) => RunOutcome::Within,
    })
}

/// A threshold is news when it is crossed, in either direction.
fn is_news(outcome: RunOutcome, was_crossed: bool) -> bool {
    match outcome {
        RunOutcome::Crossed => !was_crossed,
        RunOutcome::Within => was_crossed,
        _ => true,
    }
}

impl Gateway {
    /// Another attempt with the same `id` finds the same answers, and posts them under the same keys. A
    /// board's run is that of its first tile to fail, or else of its last.
    pub(super) async fn run_saved(
        &self,
        record: &SavedRecord,
        id: String,
        due_at: String,
    ) -> SavedRun {
        let saved = record.saved.clone().unwrap_or_default();
        let questions = async { self.questions_of(&self.saver(record)?, &saved).await }.await;
        let questions = match questions {
            Ok(questions) => questions,
            Err(error) => return self.conclude(record, saved, Err(error.error), id, due_at).await,
        };
        let mut whole = SavedRun::default();
        for (place, question) in questions.into_iter().enumerate() {
            let id = if place == 0 { id.clone() } else { question_id(&[&id, &place.to_string()]) };
            let answer = self.ask_saved(record, &question, &id).await.map_err(|it| it.error);
            let run = self.conclude(record, question, answer, id, due_at.clone()).await;
            if whole.error.is_none() && whole.post_error.is_none() {
                whole = run;
            }
        }
        SavedRun { id, ..whole }
    }

    /// Judges an answer, and posts it if it is news.
    async fn conclude(
        &self,
        record: &SavedRecord,
        saved: SavedQuestion,
        answer: Result<Answer, Error>,
        id: String,
        due_at: String,
    ) -> SavedRun {
        let outcome = answer.as_ref().map_err(Error::clone).and_then(|it| judge(&saved, it));
        let mut run = SavedRun {
            id,
            due_at,
            outcome: (*outcome.as_ref().unwrap_or(&RunOutcome::Failed)).into(),
            error: outcome.err(),
            answer_id: answer.as_ref().map(|it| it.id.clone()).unwrap_or_default(),
            ..Default::default()
        };
        if is_news(run.outcome(), record.crossed) {
            let last_run = Some(SavedRun { posted: true, ..run.clone() });
            let told = SavedQuestion { last_run, next_run_at: String::new(), ..saved.clone() };
            let post =
                SavedPost { saved: Some(told), answer: answer.ok(), superseded_message: None };
            run.post_error = self.post(&saved, &run.id, &post).await.err().map(|it| it.error);
            run.posted = run.post_error.is_none();
        }
        if let Some(error) = run.post_error.as_ref().or(run.error.as_ref()) {
            tracing::warn!(saved = saved.id, run = run.id, %error, "a saved question's run failed");
        }
        run
    }

    async fn ask_saved(
        &self,
        record: &SavedRecord,
        saved: &SavedQuestion,
        run: &str,
    ) -> Result<Answer, ApiError> {
        let saver = self.saver(record)?;
        self.check_target(&saver, saved)?;
        let (runner, span) =
            (self.runner(&saver, saved).await?, Span::root(SpanKind::Internal, "run saved", None));
        let question = span.run(self.accept(runner, request(saved, run))).await?;
        self.await_answer(&question).await
    }

    async fn post(
        &self,
        saved: &SavedQuestion,
        run: &str,
        post: &SavedPost,
    ) -> Result<(), ApiError> {
        if saved.slack.is_empty() {
            return Ok(self.config.saved.webhooks.post(&saved.webhook, run, post).await?);
        }
        self.config.slack.rights_of(&saved.slack)?;
        let id = question_id(&["post", run]);
        let key = Key::new(&id, Kind::Post, Key::GATEWAY, Step::first_attempt());
        let reply = Key::new(&id, Kind::Outcome, &Identity::Slack.party(), Step::first_attempt());
        let waiting = self.bus.call::<SlackOutcome>(&key, post, &reply);
        let outcome = tokio::time::timeout(SLACK_PATIENCE, waiting).await.map_err(|_| {
            Error::new(
                Code::PostDelayed,
                "The Slack service has not posted it yet, and may be down.",
            )
        })??;
        Ok(outcome.error.map_or(Ok(()), Err)?)
    }
}
