//! What counts as a question, and how text is fitted into a message.

use plumbline_proto::{Answer, FOOTER_RULE, SlackEvent, Verdict};
use serde_json::{Value, json};

use crate::blocks::{Message, Piece, ReplyMarker};
use crate::thread::Thread;
use crate::workspace::text;
use crate::{answering, events, markdown, messages};

fn sections(message: Message) -> Vec<String> {
    let arguments = message.arguments(json!({}));
    let blocks = arguments["blocks"].as_array().unwrap();
    assert!(blocks.len() <= 50, "{}", blocks.len());
    let words = |block: &Value| {
        text(&block["text"]["text"]).to_owned() + text(&block["elements"][0]["text"])
    };
    blocks.iter().map(words).collect()
}

#[test]
fn markup_becomes_what_was_typed() {
    let markup = "<@UBOT>: rows of <http://shop.app|shop.app> in <#C1|sales> with a &lt; 3 &amp;&amp; &amp;lt;";
    assert_eq!(events::question(markup, "UBOT"), "rows of shop.app in sales with a < 3 && &lt;");
}

#[test]
fn bots_edits_and_a_channels_own_talk_are_no_events() {
    let event = |more: Value| {
        let mut event =
            json!({ "type": "message", "channel": "C1", "user": "U1", "ts": "2.0", "text": "hi" });
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        events::of(&json!({ "type": "events_api", "payload": { "event": event } }))
    };
    assert_eq!(event(json!({ "channel_type": "im" })).unwrap().text.as_deref(), Some("hi"));
    assert_eq!(event(json!({ "thread_ts": "1.0" })).unwrap().text, None);
    for more in [
        json!({}),
        json!({ "channel_type": "im", "bot_id": "B1" }),
        json!({ "channel_type": "im", "subtype": "message_changed" }),
        json!({ "thread_ts": "1.0", "text": "<@U2> look" }),
        json!({ "type": "app_mention", "channel": "C1:other" }),
    ] {
        assert_eq!(event(more.clone()), None, "{more}");
    }
}

#[test]
fn a_reply_with_no_mention_is_a_question_only_from_the_asker_with_nobody_between() {
    let mark = ReplyMarker { cause: "0".into(), answer_id: "a".repeat(32) };
    let answer = |user: &str| {
        Message::saying("43")
            .marked(&mark)
            .arguments(json!({ "user": user, "bot_id": "B", "ts": "a" }))
    };
    let asked = |by: &str, replies: &[(&str, &str)], mention: Option<&str>| {
        let mut messages =
            vec![json!({ "user": "ann", "ts": "0", "text": "<@BOT> weight" }), answer(by)];
        let reply = |((user, text), n): (&(&str, &str), u8)| json!({ "user": user, "text": text, "ts": n.to_string() });
        messages.extend(replies.iter().zip(1..).map(reply));
        let (user, ts) = (replies.last().unwrap().0.to_owned(), replies.len().to_string());
        let event = SlackEvent { user, ts, text: mention.map(String::from), ..Default::default() };
        answering::question(&event, &Thread { bot: "BOT".into(), messages })
    };
    assert_eq!(asked("BOT", &[("ann", "thanks"), ("ann", "by depot")], None).unwrap(), "by depot");
    assert_eq!(asked("BOT", &[("ann", "Thanks a lot! :tada:")], None), None);
    assert_eq!(asked("BOT", &[("bo", "by depot")], None), None);
    assert_eq!(asked("BOT", &[("bo", "why?"), ("ann", "no idea")], None), None);
    assert_eq!(asked("OTHER", &[("ann", "by depot")], None), None);
    assert_eq!(
        asked("BOT", &[("bo", "by depot?"), ("ann", "<@BOT>")], Some("<@BOT>")).unwrap(),
        "by depot?"
    );
    assert_eq!(asked("BOT", &[("ann", "<@BOT>")], Some("<@BOT>")).unwrap(), "");
}

#[test]
fn markdown_keeps_its_words_and_tables_and_loses_its_links() {
    let pieces = markdown::pieces(
        "**Up** [here](http://127.0.0.1/x):\n\n- a\n- b\n\n|k|v|\n|-|-|\n|North|12|\n\nEnd",
    );
    let table = "| k     | v  |\n|-------|----|\n| North | 12 |";
    let expected = [
        Piece::Prose("Up here:\n• a\n• b".into()),
        Piece::Code(table.into()),
        Piece::Prose("End".into()),
    ];
    assert_eq!(pieces, expected);
}

#[test]
fn a_long_answer_is_cut_between_figures_and_keeps_its_footer() {
    let table = "|n|\n|-|\n".to_owned() + &"|1234567|\n".repeat(3000);
    let bodies =
        ["1234567 ".repeat(5000), table, "a\n\n```\nb\n```\n\n".repeat(200), "é&".repeat(9000)];
    for body in bodies {
        let text = format!("{body}{FOOTER_RULE}**Not checked:** the rest");
        let answer = Answer { text, verdict: Verdict::Traced.into(), ..Default::default() };
        let sections = sections(messages::answer(Message::default(), &answer));
        let all = sections.join("\n");
        assert!(sections.iter().all(|it| it.len() <= 3000) && all.len() < 12_000);
        assert!(all.contains("Cut here to fit Slack.\nNot checked: the rest\nTRACED"), "{all}");
        assert!(
            all.split(|c: char| !c.is_ascii_digit()).all(|it| it.is_empty() || it == "1234567")
        );
        assert_eq!(all.matches('&').count(), all.matches("&amp;").count());
    }
}

#[test]
fn backticks_do_not_end_a_block_of_code() {
    let code = Piece::Code("a ``` b ```` <!here>`".into());
    let [section] = &sections(Message::default().with([code], 1000))[..] else { panic!() };
    assert_eq!(section.matches("```").count(), 2, "{section}");
    assert!(section.contains("&lt;!here&gt;"));
}
