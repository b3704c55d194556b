//! Asks a model to write a patch. It edits a copy of the files in memory, so its tools can't reach any other
//! file.

use std::time::Duration;

use anyhow::Result;
use plumbline_context::Files;
use plumbline_llm::{Client, Message, Request, Tool, ToolCall};
use plumbline_proto::Proposal;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::fix::Patch;
use crate::patch_rules::may_edit;
use crate::services::{Revision, Services};

/// The most model calls for one patch.
const MAX_TURNS: usize = 12;
const TURN_TIMEOUT: Duration = Duration::from_secs(180);

pub enum Verdict {
    Patch(Patch),
    /// With the model's reason.
    NoPatch(String),
}

/// The conversation with the model about one case. It continues across the patches that are tried.
pub struct ModelSession<'a> {
    model: &'a Client,
    services: &'a Services,
    base: &'a Revision,
    domain: &'a str,
    messages: Vec<Message>,
    files: Files,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    path: String,
    old: String,
    new: String,
    table: String,
}

impl<'a> ModelSession<'a> {
    pub fn new(
        model: &'a Client,
        services: &'a Services,
        base: &'a Revision,
        proposal: &'a Proposal,
    ) -> Self {
        let domain = &proposal.domain;
        let paths: Vec<_> = base.files().keys().filter(|path| may_edit(domain, path)).collect();
        let case = json!({ "domain": domain, "files": paths, "case": proposal.case });
        let system = include_str!("../prompts/system.md").to_owned();
        let messages = vec![Message::System(system), Message::User(case.to_string())];
        Self { model, services, base, domain, messages, files: Files::new() }
    }

    /// Asks for a patch on the base revision. `failed` is the previous patch, if that failed the gate.
    pub async fn next_patch(&mut self, failed: Option<&Proposal>) -> Result<Verdict> {
        self.files = self.base.files().clone();
        if let Some(failed) = failed {
            let why = failed.gate.as_ref().map(|gate| &gate.notes);
            let told = json!({ "failed_and_undone": failed.diff, "why": why });
            self.messages.push(Message::User(told.to_string()));
        }
        let tools: Vec<Tool> = serde_saphyr::from_str(include_str!("../prompts/tools.yaml"))?;
        let mut said = String::new();
        for turn in 1..=MAX_TURNS {
            let request = Request {
                messages: &self.messages,
                tools: &tools,
                forbid_tools: turn == MAX_TURNS,
                max_tokens: None,
                deadline: Instant::now() + TURN_TIMEOUT,
            };
            let reply = self.model.complete(&request).await?;
            self.messages.push(Message::Assistant(reply.clone()));
            for call in &reply.calls {
                let content = match reply.cut_off {
                    true => "Your reply was cut off, so this did not run.".to_owned(),
                    false => self.run(call).await?,
                };
                self.messages.push(Message::Tool { call_id: call.id.clone(), content });
            }
            if reply.calls.is_empty() {
                said = reply.text;
                break;
            }
        }
        if self.files == *self.base.files() {
            return Ok(Verdict::NoPatch(said));
        }
        let title = said.lines().find(|line| !line.trim().is_empty()).unwrap_or("Fix the context");
        let model = self.model.model().to_owned();
        Ok(Verdict::Patch(Patch { model, ..Patch::new(title, self.files.clone()) }))
    }

    async fn run(&mut self, call: &ToolCall) -> Result<String> {
        let Ok(Arguments { path, old, new, table }) = serde_json::from_str(&call.arguments) else {
            return Ok("The arguments must be a JSON object of strings.".to_owned());
        };
        Ok(match call.name.as_str() {
            "list_columns" => {
                json!(self.services.columns(self.base, self.domain, &table).await?).to_string()
            }
            "read_file" | "edit_file" if !may_edit(self.domain, &path) => {
                "You may not use that file. Use one of the files that the case lists.".to_owned()
            }
            "read_file" => {
                self.files.get(&path).map_or("There is no such file.", String::as_str).to_owned()
            }
            "edit_file" => self.edit(path, &old, &new),
            _ => "There is no such tool.".to_owned(),
        })
    }

    fn edit(&mut self, path: String, old: &str, new: &str) -> String {
        let text = self.files.get(&path).map_or("", String::as_str);
        let edited = match text.matches(old).count() {
            _ if old.is_empty() && !text.is_empty() && !text.ends_with('\n') => {
                format!("{text}\n{new}")
            }
            _ if old.is_empty() => format!("{text}{new}"),
            1 => text.replacen(old, new, 1),
            times => return format!("`old` occurs {times} times. Nothing was changed."),
        };
        self.files.insert(path, edited);
        match plumbline_catalog::check(self.files.clone()) {
            Ok(_) => "Done.".to_owned(),
            Err(problems) => format!("Done, but the context now has mistakes:\n{problems}"),
        }
    }
}
