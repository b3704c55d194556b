//! The Model Context Protocol: its methods, for a server that has only tools and keeps no state.

mod ask;
mod request;
mod tools;

use axum::http::StatusCode;
use futures::stream::BoxStream;
use plumbline_proto::Caller;
pub use request::Request;
use request::{HANDSHAKE_VERSIONS, INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND};
use serde_json::{Value, json};

use crate::Gateway;
use crate::error::ApiError;

const INSTRUCTIONS: &str = include_str!("../prompts/mcp-instructions.md");

pub enum Reply {
    One(StatusCode, Value),
    /// Notifications of progress, and then the response.
    Stream(BoxStream<'static, Value>),
}

impl Gateway {
    pub async fn mcp(&self, caller: Caller, request: Request) -> Reply {
        let outcome = match (request.method.as_str(), request.is_modern) {
            ("initialize", false) => Ok(request.result(initialized(&request))),
            ("ping", false) => Ok(request.result(json!({}))),
            ("server/discover", true) => Ok(request.listing(json!({
                "supportedVersions": request::versions(),
                "capabilities": { "tools": {} },
                "instructions": INSTRUCTIONS,
            }))),
            ("tools/list", _) => {
                self.mcp_tools(&caller).await.map(|it| request.listing(json!({ "tools": it })))
            }
            ("tools/call", _) => return self.call(caller, request).await,
            (method, is_modern) => {
                let status = if is_modern { StatusCode::NOT_FOUND } else { StatusCode::OK };
                let message = format!("There is no method {method:.60}.");
                return Reply::One(status, request.error(METHOD_NOT_FOUND, &message));
            }
        };
        let failed = |error: ApiError| {
            error.note();
            request.error(INTERNAL_ERROR, &error.error.to_string())
        };
        Reply::One(StatusCode::OK, outcome.unwrap_or_else(failed))
    }

    async fn call(&self, caller: Caller, request: Request) -> Reply {
        let one = |message| Reply::One(StatusCode::OK, message);
        let arguments = match &request.params["arguments"] {
            Value::Null => Some(Default::default()),
            given => given.as_object().cloned(),
        };
        let (Some(name), Some(arguments)) = (request.params["name"].as_str(), arguments) else {
            return one(request.error(INVALID_PARAMS, "Give a name, and arguments as an object."));
        };
        let outcome = match name {
            "ask" => match self.mcp_ask(caller, &request, arguments).await {
                Ok(reply) => return reply,
                Err(error) => Err(error),
            },
            _ => self.mcp_tool(caller, name, arguments).await,
        };
        one(match outcome {
            Ok(Some(value)) => request.result(tool_result([value.to_string()], value, false)),
            Ok(None) => request.error(INVALID_PARAMS, &format!("You have no tool {name:.64}.")),
            Err(error) => request.result(refusal(&error)),
        })
    }
}

fn server() -> Value {
    json!({ "name": "plumbline", "version": env!("CARGO_PKG_VERSION") })
}

fn initialized(request: &Request) -> Value {
    let wanted = HANDSHAKE_VERSIONS.iter().find(|it| request.params["protocolVersion"] == **it);
    json!({
        "protocolVersion": wanted.unwrap_or(&HANDSHAKE_VERSIONS[0]),
        "capabilities": { "tools": {} },
        "serverInfo": server(),
        "instructions": INSTRUCTIONS,
    })
}

fn tool_result(texts: impl IntoIterator<Item = String>, value: Value, is_error: bool) -> Value {
    let content: Value =
        texts.into_iter().map(|it| json!({ "type": "text", "text": it })).collect();
    json!({ "content": content, "structuredContent": value, "isError": is_error })
}

/// A refusal is a result, not an error of the protocol, so that the client's model reads it.
fn refusal(error: &ApiError) -> Value {
    error.note();
    tool_result([error.error.to_string()], json!({ "error": error.error }), true)
}
