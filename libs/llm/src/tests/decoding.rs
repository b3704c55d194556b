//! From the bytes of Chat Completions to a reply.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::server::{delta, events, finish};
use crate::decode::Decoder;
use crate::reply::without_thoughts;
use crate::{Error, Protocol, Reply};

fn decode(bytes: impl AsRef<[u8]>, step: usize) -> Result<Reply, Error> {
    let mut decoder = Decoder::new(Protocol::Chat);
    bytes.as_ref().chunks(step).try_for_each(|piece| decoder.push(piece))?;
    decoder.finish()
}

fn piece(index: impl Into<Value>, id: &str, name: &str, arguments: impl Into<Value>) -> Value {
    let function = json!({"name": name, "arguments": arguments.into()});
    delta(json!({"tool_calls": [{"index": index.into(), "id": id, "function": function}]}))
}

#[test]
fn calls_are_assembled_however_they_are_numbered() {
    let (x, y, none) = (r#"{"x":1}"#, r#"{"y":2}"#, Value::Null);
    let cases = [
        (
            "interleaved",
            vec![piece(0, "a", "f", "{"), piece(1, "b", "f", y), piece(0, "", "", r#""x":1}"#)],
        ),
        ("by id", vec![piece(0, "a", "f", ""), piece(0, "b", "f", y), piece(0, "a", "", x)]),
        ("no index", vec![piece((), "a", "f", x), piece((), "b", "f", ""), piece((), "", "", y)]),
        ("no ids", vec![piece(0, "", "f", x), piece(0, "", "f", ""), piece(0, "", "", y)]),
        ("one id", vec![piece(0, "a", "f", x), piece(0, "a", "f", y)]),
        (
            "one id, two indexes",
            vec![piece(0, "a", "f", ""), piece(1, "a", "f", y), piece(0, "", "", x)],
        ),
        (
            "name repeated",
            vec![piece(0, "a", "f", "{"), piece(0, "a", "f", r#""x":1}"#), piece(1, "b", "f", y)],
        ),
        ("objects", vec![piece(0, "a", "f", json!({"x": 1})), piece(1, "b", "f", json!({"y": 2}))]),
        ("blank piece", vec![piece(0, "a", "f", x), piece(1, "b", "f", y), piece(2, "", "", none)]),
    ];
    for (case, chunks) in cases {
        let calls = decode(events(&chunks) + &events(&[finish("stop")]), 7).unwrap().calls;
        let calls: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.arguments)).collect();
        assert_eq!(calls, [("f", x), ("f", y)], "{case}");
    }
}

#[test]
fn a_split_name_is_joined_and_no_arguments_are_an_empty_object() {
    let chunks = [piece(0, "a", "list_", ""), piece(0, "", "tables", ""), finish("tool_calls")];
    let calls = decode(events(&chunks), 99).unwrap().calls;
    assert_eq!((calls.len(), &*calls[0].name, &*calls[0].arguments), (1, "list_tables", "{}"));
}

#[test]
fn every_framing_gives_the_same_text() {
    let (text, end) = (delta(json!({"content": "né"})), finish("stop"));
    for body in [
        format!("\u{feff}: busy\r\n\r\nevent: message\r\ndata:{text}\r\n\r\ndata: {end}"),
        format!("data: {text}\ndata: {end}\ndata: [DONE]\ndata: rubbish\n\n"),
        format!("data: {{\"choices\":\ndata: {}}}\n\ndata: {end}\n\n", text["choices"]),
        format!("\n  {:#}", json!({"choices": [{"message": {"content": "né"}}], "error": null})),
        json!({"choices": [{"message": {"content": [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "né"}]}}]})
            .to_string(),
    ] {
        assert_eq!(decode(&body, 1).unwrap().text, "né", "{body}");
    }
}

#[test]
fn a_damaged_reply_is_a_failure() {
    let text = events(&[delta(json!({"content": "Half"}))]);
    let end = events(&[finish("stop")]);
    for body in [
        format!("{text}data: [DONE]\n\n"),
        format!("{text}data: {{\"choi\n\n{end}"),
        format!("{text}{end}data: {{\"error\": \"late\"}}\n\n"),
        format!("{text}{}", events(&[finish("error")])),
        format!("{}{end}", events(&[piece(0, "a", "", "{}")])),
        format!("data: {}\n\n", "[".repeat(10_000)),
        r#"{"error": {"message": "no"}}"#.to_owned(),
        "<html>Sign in</html>".to_owned(),
        String::new(),
    ] {
        assert!(decode(&body, 64).is_err(), "{body}");
    }
}

#[test]
fn replies_past_a_limit_are_refused() {
    assert_eq!(
        Decoder::new(Protocol::Chat).push(&vec![b'x'; 17 << 20]),
        Err(Error::TooLarge("16 MiB on the wire"))
    );
    let calls: Vec<_> = (0..129).map(|index| piece(index, "", "f", "{}")).collect();
    assert_eq!(decode(events(&calls), 999), Err(Error::TooLarge("128 tool calls")));
}

#[test]
fn a_reasoning_block_is_joined_under_its_signature() {
    let block = |index, text, signature: Value| json!({"type": "reasoning.text", "index": index, "text": text, "signature": signature});
    let pieces = [
        block(0, "a", Value::Null),
        block(0, "b", Value::Null),
        block(0, "", json!("s")),
        block(1, "c", Value::Null),
    ];
    let chunks = pieces.map(|piece| delta(json!({"reasoning_details": [piece]})));
    let reply = decode(events(&chunks) + &events(&[finish("stop")]), 9).unwrap();
    assert_eq!(
        reply.reasoning["reasoning_details"],
        json!([block(0, "ab", json!("s")), block(1, "c", Value::Null)])
    );
}

#[test]
fn thoughts_are_not_text() {
    for (text, expected) in [
        ("<think>900</think>\n\n12", "12"),
        ("900</think>12", "12"),
        ("1<think>9</think>2<think>9", "12"),
        ("<think>900", ""),
        ("a < b", "a < b"),
    ] {
        assert_eq!(without_thoughts(text), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_and_arguments_survive_any_split(text in "(\\PC|[\n{}]){0,30}", size in 1..9usize, step in 1..50usize) {
        let arguments = json!({"a": {"b": text}, "c": {}}).to_string();
        let split = |whole: &str| whole.chars().collect::<Vec<_>>().chunks(size).map(String::from_iter).collect::<Vec<_>>();
        let mut chunks: Vec<_> = split(&text).iter().map(|part| delta(json!({"content": part}))).collect();
        chunks.push(piece(0, "a", "f", ""));
        chunks.extend(split(&arguments).into_iter().map(|part| piece(0, "", "", part)));
        chunks.push(finish("stop"));
        let reply = decode(events(&chunks), step).unwrap();
        prop_assert_eq!((reply.text, reply.calls.len(), &reply.calls[0].arguments), (text, 1, &arguments));
    }

    #[test]
    fn a_stream_cut_before_its_finish_reason_never_succeeds(keep in 0.0..1.0) {
        let whole = events(&[delta(json!({"content": "né"})), piece(0, "a", "f", "{}"), finish("stop")]);
        let kept = (keep * whole.trim_end().len() as f64) as usize;
        prop_assert!(decode(&whole.as_bytes()[..kept], 5).is_err());
    }
}
