//! What one server needs that its protocol doesn't say. It is learnt from the server's refusals, so
//! no list of models has to be kept up to date.

use crate::prompt::Prompt;
use crate::providers::Target;
use crate::{Error, Protocol};

/// Within one call each flag is only ever set, so a request is adapted a bounded number of times.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dialect {
    pub protocol: Protocol,
    /// The server is Ollama, though the settings didn't say so.
    pub is_ollama: bool,
    /// OpenAI's reasoning models refuse `max_tokens`; many other servers know nothing else.
    pub max_completion_tokens: bool,
    pub no_stream_options: bool,
    /// The server refuses or ignores `tool_choice`, so tools are forbidden by leaving them out.
    pub no_tool_choice: bool,
    /// The model doesn't take the role's reasoning effort.
    pub no_effort: bool,
    /// OpenAI's models that don't reason may refuse to be asked for encrypted reasoning.
    pub no_encrypted_reasoning: bool,
    /// Mistral refuses a user's message straight after a tool's result.
    pub no_user_after_tool: bool,
    /// Gemini refuses an unsigned call, such as another model's.
    pub needs_thought_signature: bool,
    /// DeepSeek refuses a turn with no `reasoning_content`, such as another model's.
    pub needs_reasoning_content: bool,
    /// In this call, the server couldn't read its earlier reasoning, as after a change of account.
    pub drops_reasoning: bool,
    /// In this call, the server has been found to lack a protocol.
    pub lacks_protocol: bool,
}

impl Dialect {
    /// The dialect that this failure asks for, if it asks for another.
    pub fn after(self, error: &Error, prompt: &Prompt) -> Option<Self> {
        let mut next = self;
        let may_switch = !prompt.target.protocol_is_fixed && !self.lacks_protocol;
        let is_chat = self.protocol == Protocol::Chat;
        match error {
            Error::ForbiddenCall if is_chat && !prompt.tools.is_empty() => {
                next.no_tool_choice = true
            }
            Error::Api { status: status @ (400 | 404 | 405 | 422 | 501), message } => {
                let message = message.to_lowercase();
                let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
                if is_chat && says(&["/responses", "responses api"]) {
                    // OpenAI's current models take tools only there.
                    next.protocol = if may_switch { Protocol::Responses } else { self.protocol };
                } else if matches!(status, 400 | 422) {
                    next.adapt(says, prompt);
                } else if may_switch && !is_chat && !says(&["model", "item"]) {
                    // A gateway in front of the provider may serve only Chat Completions.
                    (next.protocol, next.lacks_protocol) = (Protocol::Chat, true);
                }
            }
            _ => {}
        }
        (next != self).then_some(next)
    }

    /// Sets the first flag that a refusal names.
    fn adapt(&mut self, says: impl Fn(&[&str]) -> bool, prompt: &Prompt) {
        let is_chat = self.protocol == Protocol::Chat;
        let is_unreadable = says(&["signature", "could not be verified", "could not be decrypted"]);
        let flags = [
            (&mut self.max_completion_tokens, says(&["max_completion_tokens"])),
            (&mut self.no_stream_options, says(&["stream_options"])),
            (&mut self.no_tool_choice, is_chat && prompt.forbid_tools && says(&["tool_choice"])),
            (&mut self.no_user_after_tool, says(&["after role 'tool'"])),
            (&mut self.needs_thought_signature, says(&["thought_signature"])),
            (
                &mut self.needs_reasoning_content,
                says(&["reasoning_content"]) && says(&["missing", "must be passed"]),
            ),
            (&mut self.drops_reasoning, is_unreadable),
            (&mut self.no_encrypted_reasoning, says(&["encrypted"]) && !is_unreadable),
            (
                &mut self.no_effort,
                prompt.effort.is_some()
                    && !is_unreadable
                    && says(&["effort", "reasoning", "think"]),
            ),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|(flag, is_named)| *is_named && !**flag) {
            *flag = true;
        }
    }

    /// After a reply from Ollama's copy of Chat Completions, which may have dropped part of the prompt.
    pub fn for_ollama(self, target: &Target) -> Self {
        let may_switch = !target.protocol_is_fixed && !self.lacks_protocol;
        let protocol = if may_switch { Protocol::Ollama } else { self.protocol };
        Self { protocol, is_ollama: true, ..self }
    }

    /// Without what held for one call only.
    pub fn to_remember(self) -> Self {
        Self { drops_reasoning: false, lacks_protocol: false, ..self }
    }
}
