//! Saved questions: checks, keeps, lists and removes them.

mod alert;
mod rights;
mod run;
mod schedule;
mod scheduler;
mod webhooks;

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{RecordKind, question_id};
use plumbline_proto::{
    Answer, BoardScope, Caller, Code, SavedQuestion, SavedQuestionList, SavedRecord,
};
use prost::Message;
use tokio::sync::Notify;

use self::schedule::Schedule;
use self::webhooks::Webhooks;
use crate::Gateway;
use crate::accept::new_id;
use crate::error::ApiError;

const MOST_PER_USER: usize = 50;
const MOST_NAME_BYTES: usize = 64;
const MOST_QUESTION_BYTES: usize = 1000;
const MOST_QUERY_BYTES: usize = 8000;

pub struct Settings {
    webhooks: Webhooks,
    /// The least time that a schedule may leave between runs.
    least_gap: Duration,
    /// Wakes this replica's scheduler.
    changed: Notify,
}

impl Settings {
    pub fn from_settings(settings: &crate::Settings) -> Result<Self> {
        Ok(Self {
            webhooks: Webhooks::from_settings(settings)?,
            least_gap: settings.saved_min_gap,
            changed: Notify::new(),
        })
    }
}

impl Gateway {
    /// Asks the question once, posting nothing, so that only one which works is saved.
    pub async fn save(
        &self,
        caller: Caller,
        mut saved: SavedQuestion,
    ) -> Result<SavedQuestion, ApiError> {
        check(&caller, &saved)?;
        let schedule = Schedule::parse(&saved.schedule)?;
        saved.id = id_of(&caller, &saved.name);
        let all = self.saved_questions(&caller).await?.saved;
        let others = all.iter().filter(|it| it.user == caller.user && it.id != saved.id);
        if others.count() >= MOST_PER_USER {
            let message = format!("You have {MOST_PER_USER} saved questions. Remove one first.");
            return Err(ApiError::new(Code::TooManySaved, message));
        }

        self.check_target(&caller, &saved)?;
        let runner = self.runner(&caller, &saved).await?;
        let scope = self.acceptance(runner.clone(), run::request(&saved, "")).await?;
        // A metric query keeps the domain that it fits today, and gets a title.
        let request = scope.request.unwrap_or_default();
        (saved.timezone, saved.domain) = (request.timezone, request.domain);
        (saved.question, saved.metric_query) = (request.message, request.metric_query);
        schedule.check_gaps(Timestamp::now(), &saved.timezone, self.config.saved.least_gap)?;
        let mut answer = Answer::default();
        for question in self.questions_of(&caller, &saved).await? {
            answer = self.try_out(&runner, &question).await?;
        }
        match &mut saved.alert {
            Some(alert) if alert.unusual => {
                saved.metric_query = Some(alert::watching(&answer)?);
                saved.domain = answer.results().map(|it| it.domain.clone()).collect();
                self.try_out(&runner, &saved).await?;
            }
            Some(alert) => alert.column = alert::column(alert, &answer)?,
            None => {}
        }

        saved.next_run_at = schedule.after(Timestamp::now(), &saved.timezone)?.to_string();
        (saved.user, saved.last_run) = (caller.user.clone(), None);
        let record = SavedRecord {
            saved: Some(saved.clone()),
            vouched_until_ms: self.vouched_until(&caller),
            saver: Some(caller),
            series: new_id(),
            ..Default::default()
        };
        self.bus.change_record(RecordKind::SAVED, &saved.id, |_| Some(record.clone())).await?;
        self.config.saved.changed.notify_one();
        tracing::info!(user = saved.user, saved = saved.id, "a question was saved");
        Ok(saved)
    }

    /// Itself or, for a board, a question for each of the tiles that the saver may run.
    async fn questions_of(
        &self,
        saver: &Caller,
        saved: &SavedQuestion,
    ) -> Result<Vec<SavedQuestion>, ApiError> {
        if saved.board.is_empty() {
            return Ok(vec![saved.clone()]);
        }
        let (board, mut questions) = (self.board(saver, &saved.board).await?, Vec::new());
        let scope = BoardScope { timezone: String::new(), ..board.scope.unwrap_or_default() };
        for tile in board.tiles.iter().filter(|tile| tile.query.is_some()) {
            let (request, unapplied) = self.request_of(saver, tile, &scope).await?;
            let question = [vec![request.message], unapplied].concat().join(" · ");
            questions.push(SavedQuestion {
                question,
                metric_query: request.metric_query,
                ..saved.clone()
            });
        }
        match questions.is_empty() {
            true => Err(ApiError::invalid("The board has no tile to post.")),
            false => Ok(questions),
        }
    }

    async fn try_out(&self, runner: &Caller, saved: &SavedQuestion) -> Result<Answer, ApiError> {
        let trial = self.accept(runner.clone(), run::request(saved, "")).await?;
        let answer = self.await_answer(&trial).await?;
        Ok(run::usable(&answer).map(|()| answer)?)
    }

    /// The caller's own or, for an admin, everyone's.
    pub async fn saved_questions(&self, caller: &Caller) -> Result<SavedQuestionList, ApiError> {
        let records = self.bus.records::<SavedRecord>(RecordKind::SAVED).await?.into_values();
        let mut saved: Vec<_> =
            records.filter_map(|it| it.saved).filter(|it| may_manage(caller, it)).collect();
        saved.sort_by(|a, b| (&a.user, &a.name).cmp(&(&b.user, &b.name)));
        Ok(SavedQuestionList { saved })
    }

    pub async fn remove_saved(&self, caller: &Caller, id: &str) -> Result<SavedQuestion, ApiError> {
        let saved = self.find_saved(caller, id).await?;
        self.bus
            .change_record(RecordKind::SAVED, &saved.id, |_| Some(SavedRecord::default()))
            .await?;
        tracing::info!(user = caller.user, saved = saved.id, "a saved question was removed");
        Ok(saved)
    }

    /// By the caller's own name for it, or by its id.
    async fn find_saved(&self, caller: &Caller, name: &str) -> Result<SavedQuestion, ApiError> {
        for id in [&id_of(caller, name), name] {
            let record = self.bus.record::<SavedRecord>(RecordKind::SAVED, id).await?;
            if let Some(saved) = record.and_then(|it| it.saved).filter(|it| may_manage(caller, it))
            {
                return Ok(saved);
            }
        }
        Err(ApiError::not_found("You have no saved question with that name or id."))
    }
}

fn id_of(caller: &Caller, name: &str) -> String {
    question_id(&["saved", &caller.user, name])
}

fn may_manage(caller: &Caller, saved: &SavedQuestion) -> bool {
    caller.is_person() && (caller.is_admin() || saved.user == caller.user)
}

fn is_name(text: &str) -> bool {
    (1..=MOST_NAME_BYTES).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn check(caller: &Caller, saved: &SavedQuestion) -> Result<(), ApiError> {
    if !caller.is_person() {
        return Err(ApiError::new(Code::Forbidden, "Only a person saves questions."));
    }
    let message = if !is_name(&saved.name) {
        "name must be 1 to 64 letters, digits, hyphens and underscores."
    } else if !saved.board.is_empty() && (saved.metric_query.is_some() || saved.alert.is_some()) {
        "A board takes no metricQuery and no alert."
    } else if saved.question.len() > MOST_QUESTION_BYTES
        || saved.question.trim().is_empty()
            && saved.metric_query.is_none()
            && saved.board.is_empty()
    {
        "question must be 1 to 1,000 bytes."
    } else if saved.metric_query.as_ref().is_some_and(|it| it.encoded_len() > MOST_QUERY_BYTES) {
        "metricQuery may be at most 8,000 bytes."
    } else if saved.metric_query.as_ref().is_some_and(|it| !it.as_of.is_empty()) {
        "Leave out asOf. Each run is as of its own time."
    } else if saved.slack.is_empty() == saved.webhook.is_empty() {
        "Give one place to post to: slack or webhook."
    } else {
        return Ok(saved.alert.as_ref().map_or(Ok(()), |it| alert::bounds(it).map(drop))?);
    };
    Err(ApiError::invalid(message))
}
