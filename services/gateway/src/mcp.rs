//! The Model Context Protocol, as a server that has only tools and keeps no state.

mod ask;
mod shorten;
mod tools;

use std::sync::Arc;

use plumbline_proto::Caller;
use plumbline_runtime::telemetry::Span;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use crate::Gateway;
use crate::error::ApiError;

/// Serves one HTTP request.
#[derive(Clone)]
pub struct Server {
    pub gateway: Arc<Gateway>,
    pub caller: Caller,
    /// The request's span. `rmcp` calls the server from a task of its own, which has none.
    pub span: Span,
    /// Whether the client accepts an event stream, which progress needs.
    pub may_stream: bool,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("plumbline", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("../prompts/mcp-instructions.md"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.span.run(self.gateway.mcp_tools(&self.caller)).await;
        tools.map(ListToolsResult::with_all_items).map_err(|error| {
            self.span.enter(|| error.note());
            ErrorData::internal_error(error.error.to_string(), None)
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (name, arguments) = (&*request.name, request.arguments.unwrap_or_default());
        let call = self.span.run(async {
            if name == "ask" {
                return self.ask(arguments, &context).await.map(Some);
            }
            let value = self.gateway.mcp_tool(self.caller.clone(), name, arguments).await?;
            Ok(value.map(shorten::to_fit).map(CallToolResult::structured))
        });
        // Dropping the call stops its question or its query.
        match context.ct.run_until_cancelled(call).await {
            Some(Ok(Some(result))) => Ok(result.into()),
            Some(Err(error)) => Ok(self.span.enter(|| refusal(&error)).into()),
            Some(Ok(None)) => {
                Err(ErrorData::invalid_params(format!("You have no tool {name:.64}."), None))
            }
            None => Err(ErrorData::internal_error("The client has gone.", None)),
        }
    }
}

/// A refusal is a result, not an error of the protocol, so that the client's model reads it.
fn refusal(error: &ApiError) -> CallToolResult {
    error.note();
    let mut result = CallToolResult::structured_error(json!({ "error": error.error }));
    result.content = vec![ContentBlock::text(error.error.to_string())];
    result
}
