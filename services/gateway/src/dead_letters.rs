//! Lists dead letters and retries them. Each is retried at most once, since the key of its retry
//! follows from it; a retry that fails is a dead letter of its own.

use futures::stream::{self, StreamExt, TryStreamExt};
use plumbline_bus::{Key, Kind, Letter, Written, question_id};
use plumbline_proto::{
    Acceptance, Answer, AskRequest, Caller, Code, DeadLetter, DeadLetterList,
    DeadLetterState as State, DeadLettersRequest, Retry, RetryOutcome, Verdict,
};

use crate::Gateway;
use crate::admin::Admin;
use crate::answers::Question;
use crate::backlog::Queue;
use crate::error::ApiError;

const DEFAULT_LISTED: u32 = 50;
const MOST_LISTED: u32 = 200;
const MOST_CAUSE_CHARACTERS: usize = 1000;

impl Gateway {
    pub async fn dead_letters(
        &self,
        _: Admin,
        DeadLettersRequest { limit, before }: DeadLettersRequest,
    ) -> Result<DeadLetterList, ApiError> {
        if limit > MOST_LISTED {
            return Err(ApiError::invalid(format!("limit may be at most {MOST_LISTED}.")));
        }
        let limit = if limit == 0 { DEFAULT_LISTED } else { limit };
        let before = if before.is_empty() { Ok(u64::MAX) } else { before.parse() };
        let before = before.map_err(|_| ApiError::invalid("before must be a list's `next`."))?;
        let (letters, next) = self.bus.letters(before, limit as usize).await?;
        let shown = stream::iter(letters).map(|it| async move { self.standing(&it).await });
        Ok(DeadLetterList {
            dead_letters: shown.buffered(8).map_ok(|(shown, _)| shown).try_collect().await?,
            next: next.map(|next| next.to_string()).unwrap_or_default(),
        })
    }

    /// Returns once the retry has begun. Called again, it returns how that one stands.
    pub async fn retry_dead_letter(&self, admin: Admin, id: &str) -> Result<DeadLetter, ApiError> {
        let letter = match id.parse() {
            Ok(id @ 1..) => self.bus.letter(id).await?,
            _ => None,
        };
        let letter = letter.ok_or_else(|| ApiError::not_found("No dead letter has that id."))?;
        let (shown, question) = self.standing(&letter).await?;
        let user = admin.0.user;
        match (shown.state(), question) {
            (State::NotRetryable, _) => {
                return Err(ApiError::new(Code::NotRetryable, shown.detail));
            }
            (State::Retryable, Some(question)) => self.ask_again(question).await?,
            (State::Retryable, None) => {
                let retry = Retry { subject: letter.entry.subject(), user: user.clone() };
                self.bus.write(&letter.retry_key(Kind::Retry), &retry).await?;
            }
            _ => return Ok(shown),
        }
        tracing::info!(user, id, subject = shown.subject, "a dead letter was retried");
        Ok(self.standing(&letter).await?.0)
    }

    /// The letter as it is listed, and its question if it is a part of one.
    async fn standing(&self, letter: &Letter) -> Result<(DeadLetter, Option<Question>), ApiError> {
        let mut shown = DeadLetter {
            id: letter.id.to_string(),
            at: letter.at.to_string(),
            service: letter.service(),
            subject: letter.entry.subject(),
            cause: letter.cause.chars().take(MOST_CAUSE_CHARACTERS).collect(),
            ..Default::default()
        };
        let mut question = None;
        let standing = if letter.is_background() {
            self.of_background(letter).await
        } else if letter.entry.kind == Kind::Confirmation {
            Ok(never("A confirmed action is never retried. Ask again, and confirm the new one."))
        } else {
            self.of_question(&letter.entry.question, &mut shown, &mut question).await
        };
        // What made it a dead letter must not keep it, or the others, off the list.
        let (state, detail) = match standing {
            Err(error) if error.is::<prost::DecodeError>() => never("An entry of it is damaged."),
            Err(error) => never(&error.downcast::<plumbline_proto::Error>()?.message),
            Ok(standing) => standing,
        };
        Ok((DeadLetter { state: state.into(), detail, ..shown }, question))
    }

    async fn of_background(&self, letter: &Letter) -> anyhow::Result<(State, String)> {
        let outcome: Option<RetryOutcome> = self.bus.get(&letter.retry_key(Kind::Outcome)).await?;
        Ok(match outcome.map(|outcome| outcome.dead_letter_id) {
            Some(id) if id.is_empty() => (State::RetrySucceeded, String::new()),
            Some(id) => (State::RetryFailed, format!("It is now the dead letter {id}.")),
            None if self.bus.read(&letter.retry_key(Kind::Retry)).await?.is_some() => {
                (State::Retrying, String::new())
            }
            None => (State::Retryable, String::new()),
        })
    }

    async fn of_question(
        &self,
        id: &str,
        shown: &mut DeadLetter,
        found: &mut Option<Question>,
    ) -> anyhow::Result<(State, String)> {
        let Some(question) = self.anyones(id).await? else {
            return Ok(never(
                "It has no question: it was a direct query, or was deleted or expired.",
            ));
        };
        let accepted = &found.insert(question).accepted;
        (shown.question_id, shown.user) = (id.to_owned(), accepted.caller.user.clone());
        if self.bus.read_confirmed(&Key::accepted(&retry_id(id))).await?.is_some() {
            shown.retry_id = retry_id(id);
            let answer: Option<Answer> = self.bus.get(&Key::answer(&shown.retry_id)).await?;
            // An answer is its asker's alone, so only its verdict or its error's code is told.
            return Ok(match answer.map(|answer| (answer.verdict(), answer.error)) {
                None => (State::Retrying, String::new()),
                Some((Verdict::Failed, error)) => {
                    (State::RetryFailed, error.unwrap_or_default().code)
                }
                Some((verdict, _)) => (State::RetrySucceeded, verdict.explained().0.to_owned()),
            });
        }
        let answer: Option<Answer> = self.bus.get_confirmed(&Key::answer(id)).await?;
        Ok(match answer.map(|answer| answer.verdict()) {
            None if !accepted.time_left().is_zero() => never("The question has no answer yet."),
            Some(verdict) if verdict != Verdict::Failed => never("The question was answered."),
            _ if self.bus.read_confirmed(&Key::cancel(id)).await?.is_some() => {
                never("The question was cancelled.")
            }
            _ if !self.still_has_rights(&accepted.caller) => {
                never("The asker no longer has the rights with which they asked.")
            }
            _ => (State::Retryable, String::new()),
        })
    }

    /// An identity provider can't be asked about someone who is away, so its word stands.
    fn still_has_rights(&self, then: &Caller) -> bool {
        let now = match then.user.strip_prefix(Caller::SLACK) {
            Some(channel) => Vec::from_iter(self.config.slack.rights_of(channel).ok()),
            None => self.config.auth.callers_named(&then.user, self.config.is_open()),
        };
        let signed_in = now.is_empty() && then.is_person() && self.config.oidc.is_some();
        let has_groups = |now: &Caller| then.groups.iter().all(|it| now.groups.contains(it));
        signed_in || now.iter().any(|now| now.role >= then.role && has_groups(now))
    }

    /// The same request, caller, "now" and conversation, with a new deadline and today's context.
    async fn ask_again(&self, Question { id, accepted, .. }: Question) -> Result<(), ApiError> {
        let (caller, new_id) = (accepted.caller, retry_id(&id));
        let request = AskRequest { request_id: String::new(), ..accepted.request };
        crate::accept::check(&request)?;
        let latest = self.latest(&caller, &request.conversation_id).await?;
        let fresh = self.acceptance(caller.clone(), request).await?;
        let acceptance = Acceptance { history: accepted.history, retry_of: id.clone(), ..fresh };
        let acceptance = self.with_budget(acceptance);
        let place = self.enter(&new_id, Queue::Unrouted, &caller.user)?;
        self.admit(&caller, Some(&new_id)).await?;
        self.watch(place, self.time_for(&acceptance)).await?;
        if let Written::New(_) = self.bus.write(&Key::accepted(&new_id), &acceptance).await? {
            let question = Question::new(new_id, acceptance)?;
            // A conversation that has moved on stays where it is.
            if latest.is_some_and(|latest| latest.id == id) {
                self.note_latest(&question).await?;
            }
            self.remember(&question).await;
        }
        Ok(())
    }
}

/// All the dead letters of a question share one retry.
fn retry_id(question: &str) -> String {
    question_id(&["retry", question])
}

fn never(why: &str) -> (State, String) {
    (State::NotRetryable, why.to_owned())
}
