//! Reads the code blocks of a page as the steps that a reader follows.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

pub enum Step {
    /// A `$` line of a `console` block, and the output shown under it.
    Run { command: String, shown: String },
    /// A block marked `file=PATH`, which the reader saves.
    Save { path: String, text: String },
    /// An `sh` block: commands that install something or need another machine.
    DryRun { script: String },
}

pub fn steps(page: &str) -> Vec<Step> {
    let (mut steps, mut label, mut text) = (Vec::new(), String::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                (label, text) = (info.to_string(), String::new());
            }
            Event::Text(more) => text += &more,
            Event::End(TagEnd::CodeBlock) => match label.split_once(" file=") {
                Some((_, path)) => steps.push(Step::Save { path: path.into(), text: text.clone() }),
                None if label == "console" => steps.extend(commands(&text)),
                None if label == "sh" => steps.push(Step::DryRun { script: text.clone() }),
                None => panic!("mark this block `console`, `sh` or `LANGUAGE file=PATH`:\n{text}"),
            },
            _ => {}
        }
    }
    steps
}

fn commands(block: &str) -> Vec<Step> {
    let block = block.strip_prefix("$ ").expect("a console block starts with a command");
    let step = |part: &str| {
        let (command, shown) = part.split_once('\n').unwrap_or((part, ""));
        Step::Run { command: command.into(), shown: shown.into() }
    };
    block.split("\n$ ").map(step).collect()
}
