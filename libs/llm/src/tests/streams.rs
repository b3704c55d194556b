//! From the bytes of the Responses, Messages and Ollama protocols to a reply.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::server::events;
use crate::Protocol::{self, Messages, Ollama, Responses};
use crate::decode::Decoder;
use crate::{Error, Reply};

fn decode(protocol: Protocol, bytes: impl AsRef<[u8]>, step: usize) -> Result<Reply, Error> {
    let mut decoder = Decoder::new(protocol);
    bytes.as_ref().chunks(step).try_for_each(|piece| decoder.push(piece))?;
    decoder.finish()
}

fn message(text: &str, phase: &str) -> Value {
    json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

/// A stream that says this text, and ends for this reason.
fn saying(protocol: Protocol, text: &str, reason: &str) -> String {
    let pieces = text.chars().map(String::from);
    match protocol {
        Responses => events(&[
            json!({"type": "response.output_item.done", "item": message("Looking", "commentary")}),
            json!({"type": "response.output_item.done", "item": message(text, "final_answer")}),
            json!({"type": "response.completed", "response": {"status": reason, "output": []}}),
        ]),
        Messages => {
            let block = json!({"type": "text", "text": ""});
            let mut all = vec![json!({"type": "content_block_start", "content_block": block})];
            all.extend(
                pieces.map(|it| json!({"type": "content_block_delta", "delta": {"text": it}})),
            );
            all.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}}));
            events(&all).replace("data: {\"type", "event: any\ndata: {\"type")
        }
        _ => {
            let lines = pieces.map(|it| json!({"message": {"content": it}}));
            let lines = lines.chain([json!({"done": true, "done_reason": reason})]);
            lines.map(|line| format!("{line}\n")).collect()
        }
    }
}

const ENDINGS: [(Protocol, &str, &str); 3] = [
    (Responses, "completed", "incomplete"),
    (Messages, "end_turn", "max_tokens"),
    (Ollama, "stop", "length"),
];

#[test]
fn a_reply_that_ran_out_of_tokens_is_marked() {
    for (protocol, whole, cut) in ENDINGS {
        let is_cut =
            |reason| decode(protocol, saying(protocol, "12,3", reason), 9).unwrap().cut_off;
        assert_eq!([whole, cut].map(is_cut), [false, true], "{protocol:?}");
    }
}

#[test]
fn a_server_that_ignores_stream_is_read() {
    for (protocol, body) in [
        (Responses, json!({"status": "completed", "error": null, "output": [message("né", "")]})),
        (
            Messages,
            json!({"type": "message", "stop_reason": "end_turn", "content": [{"type": "text", "text": "né"}]}),
        ),
        (Ollama, json!({"message": {"content": "né"}, "done": true})),
    ] {
        assert_eq!(decode(protocol, body.to_string(), 3).unwrap().text, "né");
    }
}

#[test]
fn a_failure_within_a_stream_keeps_its_reason_and_its_kind() {
    let api = |status| Error::Api { status, message: "Why".into() };
    let failed = |code| json!({"type": "response.failed", "response": {"error": {"code": code, "message": "Why"}}});
    let refusal = json!({"stop_reason": "refusal", "stop_details": {"explanation": "Why"}});
    let filtered =
        json!({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}});
    for (protocol, event, expected) in [
        (Responses, failed("server_error"), api(502)),
        (Responses, failed("invalid_prompt"), api(400)),
        (Responses, failed("context_length_exceeded"), Error::TooLong("Why".into())),
        (
            Responses,
            json!({"type": "error", "code": "rate_limit_exceeded", "message": "Why"}),
            api(429),
        ),
        (
            Responses,
            json!({"type": "response.incomplete", "response": filtered}),
            Error::Filtered(String::new()),
        ),
        (
            Messages,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Why"}}),
            api(529),
        ),
        (
            Messages,
            json!({"type": "message_delta", "delta": refusal}),
            Error::Filtered("Why".into()),
        ),
        (Ollama, json!({"error": "Why"}), api(502)),
    ] {
        assert_eq!(decode(protocol, events(&[event]), 9), Err(expected));
    }
}

/// JSON made of the keys and words that the readers look for, in any shape.
fn any_event() -> impl Strategy<Value = Value> {
    const WORDS: &str = "type index delta content_block content_block_start content_block_delta \
        message_delta stop_reason end_turn tool_use text input response response.completed item \
        response.output_item.done output function_call message content tool_calls done usage";
    let word = || proptest::sample::select(Vec::from_iter(WORDS.split_whitespace()));
    let leaf =
        prop_oneof![word().prop_map(Value::from), (0..3).prop_map(Value::from), Just(json!(true))];
    leaf.prop_recursive(3, 40, 8, move |inner| {
        prop_oneof![
            proptest::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            proptest::collection::vec((word(), inner), 0..12).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_survives_any_split_and_a_cut_stream_never_succeeds(text in "(\\PC|\n){0,20}", step in 1..50usize, keep in 0.0..1.0) {
        for (protocol, reason, _) in ENDINGS {
            let whole = saying(protocol, &text, reason);
            prop_assert_eq!(&decode(protocol, &whole, step).unwrap().text, &text);
            let kept = (keep * whole.trim_end().len() as f64) as usize;
            prop_assert!(decode(protocol, &whole.as_bytes()[..kept], step).is_err());
        }
    }

    #[test]
    fn malformed_events_read_the_same_in_any_split(all in proptest::collection::vec(any_event(), 0..5)) {
        for protocol in Protocol::ALL {
            prop_assert_eq!(decode(protocol, events(&all), 7), decode(protocol, events(&all), 999));
        }
    }
}
