//! Answers a message: one reply in its thread, which shows progress and then the answer.

use std::time::Duration;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::event::Kind;
use plumbline_proto::{Answer, AskRequest, Code, Error, SlackEvent};
use plumbline_runtime::retry;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use crate::blocks::{Message, ReplyMarker};
use crate::thread::Thread;
use crate::{Slack, events, messages};

/// Slack takes about 50 updates a minute.
const UPDATE_EVERY: Duration = Duration::from_secs(2);
/// Long enough for a gateway to be started again.
const GATEWAY_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_RESUMPTIONS: usize = 2;
const COURTESIES: &str = include_str!("courtesies.txt");

/// Tries again while the gateway can't be reached. A refusal is final.
pub async fn with_retries<T, F: Future<Output = Result<T>>>(
    mut call: impl FnMut() -> F,
) -> Result<T> {
    let is_final = |error: &anyhow::Error| {
        error.downcast_ref().is_some_and(|it: &Error| it.code != Code::Unavailable)
    };
    let attempt = || {
        let calling = call();
        async {
            match calling.await {
                Err(error) if !is_final(&error) => Err(error),
                outcome => Ok(outcome),
            }
        }
    };
    retry::for_up_to(GATEWAY_TIMEOUT, attempt).await?
}

/// Whether it is only thanks, assent or emoji.
fn is_courtesy(question: &str) -> bool {
    let words =
        question.split_whitespace().filter(|it| !(it.starts_with(':') && it.ends_with(':')));
    let words = words.map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase());
    words.filter(|it| !it.is_empty()).all(|word| COURTESIES.split_whitespace().any(|it| it == word))
}

/// What the message asks, which is empty for a bare mention. `None` if it is not for the app.
pub fn question(event: &SlackEvent, thread: &Thread) -> Option<String> {
    let typed = |markup| events::question(markup, &thread.bot);
    match event.text.as_deref().map(typed) {
        Some(words) if words.is_empty() => {
            Some(thread.unanswered_before(&event.ts).map_or(words, typed))
        }
        Some(words) => Some(words),
        None => thread.continuation(event).map(typed).filter(|words| !is_courtesy(words)),
    }
}

/// The app's reply to an event. It is a single message, which is updated as the work progresses.
struct Reply<'a> {
    slack: &'a Slack,
    event: &'a SlackEvent,
    ts: Option<String>,
    answer_id: String,
}

impl Reply<'_> {
    async fn show(&mut self, message: Message) -> Result<()> {
        let (workspace, SlackEvent { channel, thread, ts, .. }) =
            (&self.slack.config.workspace, self.event);
        let message =
            message.marked(&ReplyMarker { cause: ts.clone(), answer_id: self.answer_id.clone() });
        match &self.ts {
            Some(ts) => workspace.update(channel, ts, message).await?,
            None => self.ts = Some(workspace.post(channel, Some(thread), message).await?),
        }
        Ok(())
    }

    /// The outer error is Slack's, and the inner the gateway's.
    async fn follow(&mut self, gateway: &Client, request: &AskRequest) -> Result<Result<Answer>> {
        let mut resumptions = 0..MAX_RESUMPTIONS;
        loop {
            let mut asking = match with_retries(|| gateway.start(request)).await {
                Ok(asking) => asking,
                Err(error) => return Ok(Err(error)),
            };
            self.answer_id.clone_from(&asking.id);
            if self.ts.is_none() {
                self.show(messages::progress("Accepted")).await?;
            }
            let (mut unshown, mut show_at) = (None::<String>, Instant::now() + UPDATE_EVERY);
            let error = loop {
                tokio::select! {
                    biased;
                    next = asking.next() => match next {
                        Ok(Kind::Progress(step)) => unshown = Some(step.text),
                        Ok(Kind::Answer(answer)) => return Ok(Ok(answer)),
                        Err(error) => break error,
                    },
                    () = sleep_until(show_at), if unshown.is_some() => {
                        // A failed progress update must not stop the answer.
                        self.show(messages::progress(&unshown.take().unwrap_or_default())).await.ok();
                        show_at = Instant::now() + UPDATE_EVERY;
                    }
                }
            };
            if resumptions.next().is_none() {
                return Ok(Err(error));
            }
        }
    }
}

impl Slack {
    pub async fn answer(
        &self,
        gateway: &Client,
        event: &SlackEvent,
        catalogue: &Value,
    ) -> Result<()> {
        let thread = self.config.workspace.thread(event).await?;
        let Some(question) = question(event, &thread) else { return Ok(()) };
        let mut reply =
            Reply { slack: self, event, ts: thread.reply_to(&event.ts), answer_id: String::new() };
        if question.is_empty() {
            return reply.show(messages::help(catalogue)).await;
        }
        let request = AskRequest {
            message: question,
            request_id: format!("{}:{}", event.channel, event.ts),
            follows: thread.answer_before(&event.ts).unwrap_or_default(),
            channel: "slack".to_owned(),
            ..Default::default()
        };
        let message = match reply.follow(gateway, &request).await? {
            Ok(answer) => messages::answer(Message::default(), &answer),
            Err(error) => {
                Message::saying(&format!("There is no answer. {}", messages::reason(&error)))
            }
        };
        reply.show(message).await
    }
}
