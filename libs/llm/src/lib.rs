//! Internal: a client for model APIs. It speaks OpenAI's Responses and Chat Completions,
//! Anthropic's Messages and Ollama's chat, and a conversation may move between them at any turn.

mod check;
mod client;
mod context_length;
mod decode;
mod dialect;
mod error;
mod message;
mod models;
mod observe;
mod prompt;
mod protocol;
mod providers;
mod reply;
mod settings;
#[cfg(test)]
mod tests;

pub use check::check_models;
pub use client::Client;
pub use error::Error;
pub use message::{Message, Reply, Request, Tool, ToolCall, estimate_tokens};
pub use models::{Listed, is_listed, offered};
pub use protocol::Protocol;
pub use settings::{Role, Settings};
