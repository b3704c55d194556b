//! Builds a message in Block Kit. Every text is escaped, and fitted to Slack's limits, here.

use plumbline_bus::{is_question_id, question_id};
use serde_json::{Value, json};

use crate::workspace::text;

/// Slack's limits are 3,000 characters for a text and 50 blocks. It documents none for all the
/// blocks together, but has the error `msg_blocks_too_long`, so their sum is kept modest too.
const MAX_PER_BLOCK: usize = 2900;
pub const MAX_IN_ALL: usize = 11_000;
/// The size that each block counts for, in addition to its text. This keeps a message under 50 blocks.
const BLOCK_COST: usize = 250;
const MAX_IN_SUMMARY: usize = 300;
const CUT: &str = "Cut here to fit Slack.";

#[derive(Debug, PartialEq)]
pub enum Piece {
    Prose(String),
    /// In a fixed-width font.
    Code(String),
}

/// Records which message the app is replying to, and which answer it shows. It is stored in a block's id.
pub struct ReplyMarker {
    pub cause: String,
    pub answer_id: String,
}

impl ReplyMarker {
    pub fn of(message: &Value) -> Option<Self> {
        let id = text(&message["blocks"][0]["block_id"]);
        let ["plumbline", cause, answer_id, _] = id.split(':').collect::<Vec<_>>()[..] else {
            return None;
        };
        (answer_id.is_empty() || is_question_id(answer_id))
            .then(|| Self { cause: cause.to_owned(), answer_id: answer_id.to_owned() })
    }
}

#[derive(Default)]
pub struct Message {
    /// For notifications.
    summary: String,
    blocks: Vec<Value>,
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Splits escaped text into the longest prefix that fits, and the rest. It splits after a line or else after a
/// word, so that a figure is never cut in two.
fn split(text: &str, most: usize) -> (&str, &str) {
    if text.len() <= most {
        return (text, "");
    }
    let start = &text[..text.floor_char_boundary(most)];
    let whole = || start.rfind('&').filter(|at| !start[*at..].contains(';')).unwrap_or(start.len());
    let end = start.rfind('\n').or(start.rfind(' ')).map_or_else(whole, |at| at + 1);
    text.split_at(end)
}

fn plain(escaped: &str) -> Value {
    json!({ "type": "plain_text", "text": escaped, "emoji": false })
}

impl Message {
    pub fn saying(words: &str) -> Self {
        Self::default().with([Piece::Prose(words.to_owned())], MAX_IN_ALL)
    }

    /// Adds as much of the pieces as fits in `room`, and says so if that is not all.
    pub fn with(mut self, pieces: impl IntoIterator<Item = Piece>, mut room: usize) -> Self {
        for piece in pieces {
            let (escaped, is_code) = match piece {
                Piece::Prose(words) => (escape(&words), false),
                // A zero-width space keeps backticks from ending the block.
                Piece::Code(code) => (escape(&code).replace("``", "`\u{200b}`\u{200b}"), true),
            };
            let mut rest = escaped.as_str();
            while !rest.trim().is_empty() {
                room = room.saturating_sub(BLOCK_COST);
                if room < BLOCK_COST.min(rest.len()) {
                    return self.note(CUT);
                }
                let part;
                (part, rest) = split(rest, room.min(MAX_PER_BLOCK));
                room -= part.len();
                self.section(part.trim_end(), is_code);
            }
        }
        self
    }

    fn section(&mut self, escaped: &str, is_code: bool) {
        let text = match is_code {
            _ if escaped.is_empty() => return,
            // `verbatim` stops Slack from finding addresses and mentions in it.
            true => {
                json!({ "type": "mrkdwn", "text": format!("```\n{escaped}\n```"), "verbatim": true })
            }
            false => plain(escaped),
        };
        if self.summary.is_empty() && !is_code {
            split(escaped, MAX_IN_SUMMARY).0.clone_into(&mut self.summary);
        }
        self.blocks.push(json!({ "type": "section", "text": text }));
    }

    /// One line in small print.
    pub fn note(mut self, words: &str) -> Self {
        let line = plain(split(&escape(words), MAX_IN_SUMMARY).0);
        self.blocks.push(json!({ "type": "context", "elements": [line] }));
        self
    }

    /// Each is an action's id and its label.
    pub fn buttons(mut self, buttons: &[(&str, &str)], answer_id: &str) -> Self {
        let button = |(id, label): &(&str, &str)| json!({ "type": "button", "action_id": id, "text": plain(label), "value": answer_id });
        let elements: Value = buttons.iter().map(button).collect();
        self.blocks.push(json!({ "type": "actions", "elements": elements }));
        self
    }

    pub fn marked(mut self, ReplyMarker { cause, answer_id }: &ReplyMarker) -> Self {
        if let Some(first) = self.blocks.first_mut() {
            // Slack wants a new id for a block that has changed.
            let version = question_id(&[&first.to_string()]);
            first["block_id"] = format!("plumbline:{cause}:{answer_id}:{version:.8}").into();
        }
        self
    }

    /// The arguments of a `chat` method: those of `place`, and the content.
    pub fn arguments(self, mut place: Value) -> Value {
        place["text"] = if self.summary.is_empty() { "Plumbline" } else { &self.summary }.into();
        place["blocks"] = self.blocks.into();
        place["parse"] = "none".into();
        place
    }
}
