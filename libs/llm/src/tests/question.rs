//! A question's conversation, driven as a specialist drives it.

use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use super::server::Server;
use super::stand_ins::KEY;
use crate::{Client, Error, Message, Reply, Request, Role, Tool};

/// A model of each protocol.
pub const MODELS: [&str; 5] = ["openai:gpt", "azure:gpt", "anthropic:claude", "ollama:m", "other"];

/// A client for which every provider is this server.
pub fn client_of(role: Role, server: &Server, model: &str, more: &[(&str, &str)]) -> Client {
    let (base, root) = (server.base.as_str(), server.base.trim_end_matches("/v1"));
    let names = ["LLM", "OPENAI", "AZURE", "ANTHROPIC", "OLLAMA", "OPENROUTER"]
        .map(|prefix| (format!("{prefix}_API_BASE"), format!("{prefix}_API_KEY")));
    let mut vars = vec![("LLM_MODEL", model), ("PLUMBLINE_LLM_RETRIES", "0")];
    for (base_name, key_name) in &names {
        vars.push((base_name, if base_name.starts_with("AZURE") { root } else { base }));
        vars.push((key_name, KEY));
    }
    Client::from_vars(role, None, &[&vars[..], more].concat()).unwrap().unwrap()
}

pub fn client(server: &Server, model: &str, more: &[(&str, &str)]) -> Client {
    client_of(Role::Specialist, server, model, more)
}

pub struct Question {
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
    /// What each call returns.
    pub result: String,
    pub max_tokens: Option<u32>,
}

impl Question {
    /// A follow-up, so that the conversation has a turn that no model wrote.
    pub fn new() -> Self {
        let parameters = json!({"type": "object", "properties": {"sql": {"type": "string"}}});
        Self {
            messages: vec![
                Message::System("You are an analyst.".into()),
                Message::User("How many in May?".into()),
                Message::Assistant(Reply { text: "Six.".into(), ..Reply::default() }),
                Message::User("And in June?".into()),
            ],
            tools: vec![Tool { name: "query".into(), description: "Runs SQL.".into(), parameters }],
            result: "7".into(),
            max_tokens: None,
        }
    }

    pub async fn turn(&mut self, client: &Client) -> Result<Reply, Error> {
        self.ask(client, false).await
    }

    pub async fn last_turn(&mut self, client: &Client) -> Result<Reply, Error> {
        self.messages.push(Message::User("Answer now.".into()));
        self.ask(client, true).await
    }

    /// The reply goes through its stored form, as it does on the ledger.
    async fn ask(&mut self, client: &Client, forbid_tools: bool) -> Result<Reply, Error> {
        let request = Request {
            messages: &self.messages,
            tools: &self.tools,
            forbid_tools,
            max_tokens: self.max_tokens,
            deadline: Instant::now() + Duration::from_secs(600),
        };
        let stored = serde_json::to_string(&client.complete(&request).await?).unwrap();
        let reply: Reply = serde_json::from_str(&stored).unwrap();
        self.messages.push(Message::Assistant(reply.clone()));
        for call in &reply.calls {
            self.messages
                .push(Message::Tool { call_id: call.id.clone(), content: self.result.clone() });
        }
        Ok(reply)
    }
}

/// How often the server's last request has this text.
pub fn times_in_last(server: &Server, text: &str) -> usize {
    server.seen().last().unwrap().body.to_string().matches(text).count()
}
