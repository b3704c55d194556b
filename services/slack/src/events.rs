//! Converts Slack's envelopes to the events that may need an answer, and Slack's markup to a question.

use plumbline_bus::is_question_id;
use plumbline_proto::SlackEvent;
use serde_json::Value;

use crate::workspace::text;

pub fn of(envelope: &Value) -> Option<SlackEvent> {
    let payload = &envelope["payload"];
    let event = match (text(&envelope["type"]), text(&payload["type"])) {
        ("events_api", _) => message(&payload["event"]),
        ("interactive", "block_actions") => press(payload),
        _ => None,
    }?;
    let is_id = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_id(&event.channel) && is_id(&event.user) && !event.ts.is_empty()).then_some(event)
}

/// Whether a person wrote it. Edits, joins and bots' messages have other subtypes, or a bot's id.
pub fn is_from_person(message: &Value) -> bool {
    message["bot_id"].is_null()
        && matches!(text(&message["subtype"]), "" | "thread_broadcast" | "file_share")
}

fn message(event: &Value) -> Option<SlackEvent> {
    let (words, thread) = (text(&event["text"]), event["thread_ts"].as_str());
    let is_addressed = match text(&event["type"]) {
        "app_mention" => true,
        "message" if event["channel_type"] == "im" => true,
        // One that mentions the app comes as `app_mention` too. Any other mention is for someone else.
        "message" if thread.is_some() && !words.contains("<@") && !words.contains("<!") => false,
        _ => return None,
    };
    is_from_person(event).then(|| SlackEvent {
        channel: text(&event["channel"]).to_owned(),
        user: text(&event["user"]).to_owned(),
        thread: thread.unwrap_or(text(&event["ts"])).to_owned(),
        ts: text(&event["ts"]).to_owned(),
        text: is_addressed.then(|| words.to_owned()),
        ..Default::default()
    })
}

fn press(payload: &Value) -> Option<SlackEvent> {
    let (action, message) = (&payload["actions"][0], &payload["message"]);
    Some(SlackEvent {
        channel: text(&payload["channel"]["id"]).to_owned(),
        user: text(&payload["user"]["id"]).to_owned(),
        thread: message["thread_ts"].as_str().or(message["ts"].as_str())?.to_owned(),
        ts: text(&action["action_ts"]).to_owned(),
        text: None,
        button: action["action_id"].as_str().filter(|id| !id.is_empty())?.to_owned(),
        answer_id: action["value"].as_str().filter(|id| is_question_id(id))?.to_owned(),
    })
}

/// Whose rights an answer has: the channel's or, in a direct message, the member's.
pub fn audience(event: &SlackEvent) -> &str {
    if event.channel.starts_with('D') { &event.user } else { &event.channel }
}

/// A message as it was typed, without its mentions of the app.
pub fn question(markup: &str, bot: &str) -> String {
    let mut pieces = markup.split('<');
    let mut typed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, rest) = piece.split_once('>').unwrap_or((piece, ""));
        // Slack makes a link of anything like an address, such as the table `shop.app`.
        let (target, label) = inside.split_once('|').unwrap_or((inside, inside));
        if target.strip_prefix('@') != Some(bot) {
            typed += label;
        }
        typed += rest;
    }
    let typed = typed.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    typed.trim_start_matches([':', ',', ' ']).trim().to_owned()
}
