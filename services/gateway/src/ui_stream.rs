//! A question's events as server-sent events, in the form of the Vercel AI SDK's UI message stream.

use std::convert::Infallible;

use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::stream::{self, StreamExt};
use plumbline_proto::Event;
use plumbline_proto::event::Kind;
use serde_json::{Value, json};

use crate::answers::Events;
use crate::error::ApiError;

pub fn respond(id: &str, events: Events) -> Response {
    let chunks = stream::iter([json!({ "type": "start", "messageId": id })])
        .chain(events.flat_map(|event| stream::iter(chunks(event))))
        .map(|chunk| chunk.to_string())
        .chain(stream::iter(["[DONE]".to_owned()]))
        .map(|data| Ok::<_, Infallible>(sse::Event::default().data(data)));
    let headers = [("x-vercel-ai-ui-message-stream", "v1"), ("x-accel-buffering", "no")];
    (headers, Sse::new(chunks).keep_alive(KeepAlive::default())).into_response()
}

fn chunks(event: Result<Event, ApiError>) -> Vec<Value> {
    match event.map(|event| event.kind) {
        Ok(Some(Kind::Progress(progress))) => {
            vec![json!({ "type": "data-progress", "data": progress, "transient": true })]
        }
        Ok(Some(Kind::Answer(answer))) => vec![
            json!({ "type": "text-start", "id": "text" }),
            json!({ "type": "text-delta", "id": "text", "delta": answer.text }),
            json!({ "type": "text-end", "id": "text" }),
            json!({ "type": "data-answer", "data": answer }),
            json!({ "type": "finish" }),
        ],
        Ok(None) => Vec::new(),
        Err(error) => {
            error.note();
            vec![json!({ "type": "error", "errorText": error.error.to_string() })]
        }
    }
}
