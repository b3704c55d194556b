//! Reads a Slack thread. The service stores no conversation state: the app's own messages record what they
//! answer.

use anyhow::Result;
use plumbline_proto::SlackEvent;
use serde_json::{Value, json};

use crate::blocks::ReplyMarker;
use crate::events;
use crate::workspace::{Refusal, Workspace, text};

const PAGE: usize = 200;
const MAX_PAGES: usize = 25;

pub struct Thread {
    pub bot: String,
    /// The oldest first.
    pub messages: Vec<Value>,
}

impl Workspace {
    pub(crate) async fn thread(&self, event: &SlackEvent) -> Result<Thread> {
        let mut thread = Thread { bot: self.bot().await?.to_owned(), messages: Vec::new() };
        let mut cursor = Value::Null;
        for _ in 0..MAX_PAGES {
            let wanted = json!({ "channel": event.channel, "ts": event.thread, "limit": PAGE, "cursor": cursor });
            let page = match self.call("conversations.replies", wanted).await {
                // A message that was sent a moment ago may not be readable yet.
                Err(error)
                    if error
                        .downcast_ref()
                        .is_some_and(|it: &Refusal| it.code == "thread_not_found") =>
                {
                    break;
                }
                page => page?,
            };
            for message in page["messages"].as_array().into_iter().flatten() {
                // Each page begins with the thread's first message.
                if thread.messages.first().is_none_or(|first| first["ts"] != message["ts"]) {
                    thread.messages.push(message.clone());
                }
            }
            cursor = page["response_metadata"]["next_cursor"].clone();
            if text(&cursor).is_empty() {
                break;
            }
        }
        Ok(thread)
    }
}

impl Thread {
    /// Reads a message's reply marker. Another app could copy one, so only our own messages count.
    fn mark(&self, message: &Value) -> Option<ReplyMarker> {
        ReplyMarker::of(message).filter(|_| message["user"] == self.bot)
    }

    fn before(&self, ts: &str) -> impl DoubleEndedIterator<Item = &Value> {
        let end = self.messages.iter().position(|message| message["ts"] == ts);
        self.messages[..end.unwrap_or(self.messages.len())].iter()
    }

    /// The app's reply to this message or press, from an earlier attempt.
    pub fn reply_to(&self, cause: &str) -> Option<String> {
        let is_it = |message: &&Value| self.mark(message).is_some_and(|mark| mark.cause == cause);
        self.messages.iter().find(is_it).map(|message| text(&message["ts"]).to_owned())
    }

    /// The id of the last answer that is still in the thread before this message.
    pub fn answer_before(&self, ts: &str) -> Option<String> {
        let marks = self.before(ts).filter_map(|message| self.mark(message));
        marks.map(|mark| mark.answer_id).rfind(|id| !id.is_empty())
    }

    /// The last thing that a person wrote before this message, unless the app has replied to it.
    pub fn unanswered_before(&self, ts: &str) -> Option<&str> {
        let last = self.before(ts).rfind(|message| events::is_from_person(message))?;
        self.reply_to(text(&last["ts"])).is_none().then(|| text(&last["text"]))
    }

    /// Returns the text of a reply without a mention, if it is meant for the app. That is so if its author
    /// asked the last answered question, and nobody else has written since.
    pub fn continuation(&self, event: &SlackEvent) -> Option<&str> {
        let reply = self.messages.iter().find(|message| message["ts"] == event.ts)?;
        let people = self.before(&event.ts).rev().filter(|message| events::is_from_person(message));
        let mut own = people.take_while(|message| message["user"] == event.user);
        let was_asking = own.any(|message| self.reply_to(text(&message["ts"])).is_some());
        was_asking.then(|| text(&reply["text"]))
    }
}
