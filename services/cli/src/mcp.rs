//! `plumbline mcp`: MCP's stdio transport. It passes each request to the gateway's `/mcp` and prints
//! what comes back, so both transports have the same tools and rights.
//!
//! It uses `rmcp`'s transport without its service loop, which gives up on open calls a few seconds
//! after the input ends. A script may close its end at once, and still wants its answers.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use eventsource_stream::Eventsource;
use futures::StreamExt;
use plumbline_client::{Client, Method, RequestBuilder};
use rmcp::model::{ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, stdin, stdout};
use tokio::sync::mpsc::{Sender, channel};
use tokio::task::AbortHandle;

/// The gateway takes no more.
const MAX_LINE_BYTES: usize = 1024 * 1024;

type Replies = Sender<ServerJsonRpcMessage>;

pub async fn run(client: Client) -> Result<()> {
    // The last line may lack its line break.
    let input = stdin().chain(&b"\n"[..]);
    let mut stdio = AsyncRwTransport::<RoleServer, _, _>::new(input, stdout())
        .with_max_line_length(MAX_LINE_BYTES);
    let (sender, mut replies) = channel(16);
    let mut open = HashMap::<RequestId, AbortHandle>::new();
    loop {
        tokio::select! {
            Some(reply) = replies.recv() => stdio.send(reply).await?,
            message = stdio.receive() => match message {
                Some(JsonRpcMessage::Request(request)) => {
                    let (id, message) = (request.id.clone(), json!(request));
                    let call = serve(client.clone(), id.clone(), message, sender.clone());
                    open.retain(|_, call| !call.is_finished());
                    open.insert(id, tokio::spawn(call).abort_handle());
                }
                Some(JsonRpcMessage::Notification(it)) => {
                    // Hanging up is how the gateway learns of it.
                    if let ClientNotification::CancelledNotification(it) = it.notification {
                        it.params.request_id.and_then(|id| open.remove(&id)).inspect(|it| it.abort());
                    }
                }
                Some(_) => {}
                None => break,
            },
        }
    }
    drop(sender);
    while let Some(reply) = replies.recv().await {
        stdio.send(reply).await?;
    }
    Ok(())
}

async fn serve(client: Client, id: RequestId, message: Value, replies: Replies) {
    if let Err(error) = relay(&client, &message, &replies).await {
        let error = ErrorData::internal_error(format!("{error:#}"), None);
        replies.send(JsonRpcMessage::error(error, Some(id))).await.ok();
    }
}

async fn relay(client: &Client, message: &Value, replies: &Replies) -> Result<()> {
    let mut response = client.deliver(request(client, message)).await?;
    // With these two statuses the body is MCP's own error.
    if !matches!(response.status().as_u16(), 400 | 404) {
        response = client.checked(response).await?;
    }
    if response.headers().get("content-type").is_none_or(|kind| kind != "text/event-stream") {
        let reply = response.json().await.ok();
        let reply = reply.context("PLUMBLINE_URL names no gateway that serves MCP.")?;
        return Ok(replies.send(reply).await?);
    }
    let mut events = response.bytes_stream().eventsource();
    while let Some(event) = events.next().await {
        let reply: ServerJsonRpcMessage = serde_json::from_str(&event?.data)?;
        let is_last = !matches!(reply, JsonRpcMessage::Notification(_));
        replies.send(reply).await?;
        if is_last {
            return Ok(());
        }
    }
    bail!("The gateway's stream ended with no result.")
}

/// The HTTP transport repeats some of a message in headers.
fn request(client: &Client, message: &Value) -> RequestBuilder {
    let params = &message["params"];
    let repeated = [
        ("mcp-protocol-version", &params["_meta"]["io.modelcontextprotocol/protocolVersion"]),
        ("mcp-method", &message["method"]),
        ("mcp-name", &params["name"]),
    ];
    let mut request = client.request(Method::POST, "/mcp").json(message);
    for (name, value) in repeated {
        if let Some(text) = value.as_str().filter(|it| it.bytes().all(|b| b.is_ascii_graphic())) {
            request = request.header(name, text);
        }
    }
    request.header("accept", "application/json, text/event-stream")
}
