//! Internal: a streamed client for any OpenAI-compatible chat API.

mod body;
mod calls;
mod client;
mod decode;
mod error;
mod message;
mod models;
mod observe;
mod settings;
#[cfg(test)]
mod tests;

pub use client::Client;
pub use error::Error;
pub use message::{Message, Reply, Request, Tool, ToolCall, estimate_tokens};
pub use models::{Listed, is_listed, offered};
pub use settings::{Role, Settings};
