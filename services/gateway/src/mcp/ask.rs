//! The `ask` tool, which can report its progress.

use futures::TryStreamExt;
use plumbline_bus::Key;
use plumbline_proto::event::Kind;
use plumbline_proto::{Answer, AskRequest, Verdict};
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, ProgressNotificationParam};
use rmcp::service::RequestContext;
use serde_json::{Map, Value, json};

use super::tools::{CHANNEL, message};
use super::{Server, shorten};
use crate::error::ApiError;
use crate::sources::CancelOnDrop;

impl Server {
    pub(super) async fn ask(
        &self,
        arguments: Map<String, Value>,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ApiError> {
        let gateway = &self.gateway;
        let asked = AskRequest { channel: CHANNEL.to_owned(), ..message("ask", arguments)? };
        // A client that gave no request id can't come back for its answer.
        let ends_with_client = asked.request_id.is_empty();
        let question = gateway.accept(self.caller.clone(), asked).await?;
        let mut guard = CancelOnDrop(
            ends_with_client.then(|| (gateway.bus.clone(), Key::cancel(&question.id))),
        );
        let answering = async {
            if let Some(token) = context.meta.get_progress_token().filter(|_| self.may_stream) {
                let (mut events, mut count) = (gateway.events(&question).await?, 0.0);
                while let Some(event) = events.try_next().await? {
                    let text = match event.kind {
                        Some(Kind::Answer(answer)) => return Ok(result(&answer)),
                        Some(Kind::Progress(step)) => step.text,
                        None => String::new(),
                    };
                    count += 1.0;
                    let step = ProgressNotificationParam::new(token.clone(), count);
                    context.peer.notify_progress(step.with_message(text)).await.ok();
                }
            }
            gateway.await_answer(&question).await.map(|answer| result(&answer))
        };
        let outcome = answering.await;
        guard.disarm();
        outcome
    }
}

/// Many clients show their model only the text, so that also holds what a next call needs.
fn result(answer: &Answer) -> CallToolResult {
    let statements = answer.receipts.iter().map(|it| &it.sql).filter(|sql| !sql.is_empty());
    let about = json!({
        "id": answer.id,
        "conversationId": answer.conversation_id,
        "verdict": answer.verdict(),
        "choices": answer.choices,
        "followUps": answer.follow_ups,
        "sql": statements.collect::<Vec<_>>(),
    });
    let texts = vec![ContentBlock::text(&answer.text), ContentBlock::text(about.to_string())];
    let mut result = CallToolResult::success(texts);
    result.structured_content = Some(shorten::to_fit(json!(answer)));
    result.is_error = Some(answer.verdict() == Verdict::Failed);
    result
}
