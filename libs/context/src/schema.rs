//! The files' JSON Schemas. They serve editors, and find all of a file's mistakes of shape at once.

use schemars::schema_for;
use serde_json::Value as Json;

use crate::outline::{Node, Value};
use crate::{ConfirmedFile, DomainSpec, Glossary, Problem, QuestionBank, Settings, Table, suggest};

/// Each kind of file, with its schema: `context`, `glossary`, `domain`, `table`, `questions` and
/// `confirmed`.
pub fn schemas() -> Vec<(&'static str, Json)> {
    vec![
        ("context", schema_for!(Settings).into()),
        ("glossary", schema_for!(Glossary).into()),
        ("domain", schema_for!(DomainSpec).into()),
        ("table", schema_for!(Table).into()),
        ("questions", schema_for!(QuestionBank).into()),
        ("confirmed", schema_for!(ConfirmedFile).into()),
    ]
}

/// Unknown and missing keys, and values of the wrong kind.
pub fn misfits(file: &str, node: &Node, schema: &Json) -> Vec<Problem> {
    let mut fit = Fit { file, root: schema, problems: Vec::new() };
    fit.node("The file", node, schema);
    fit.problems
}

struct Fit<'a> {
    file: &'a str,
    root: &'a Json,
    problems: Vec<Problem>,
}

impl Fit<'_> {
    fn say(&mut self, node: &Node, message: String, fix: impl Into<String>) {
        self.problems.push(Problem::new(self.file, node.line, message, fix));
    }

    fn node(&mut self, what: &str, node: &Node, schema: &Json) {
        if *schema == true {
            return;
        }
        if let Some(target) = schema["$ref"].as_str().and_then(|to| self.root.pointer(&to[1..])) {
            return self.node(what, node, target);
        }
        if let Some(optional) = schema["anyOf"].get(0) {
            return if !matches!(node.value, Value::Null) {
                self.node(what, node, optional)
            };
        }
        let kind = schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or("string");
        match (&node.value, kind) {
            (Value::Null, _) if schema["type"].is_array() => {}
            (Value::Null, "array" | "object" | "string") => {}
            (Value::Null, _) => {
                self.say(node, format!("{what} has no value."), "Give it one, or remove it.")
            }
            (Value::Map(entries), "object") => self.map(node, entries, schema),
            (Value::List(items), "array") => {
                let what = format!("An item of {what}");
                items.iter().for_each(|item| self.node(&what, item, &schema["items"]));
            }
            (_, "array") => {
                self.say(node, format!("{what} must be a list."), "Write it as `[one, two]`.")
            }
            (_, "object") => {
                self.say(node, format!("{what} must be a map."), "Write it as `key: value` pairs.")
            }
            (Value::Scalar(text), _) => self.scalar(what, node, text, kind, schema),
            _ => self.say(
                node,
                format!("{what} must be one value."),
                "Put quotes around it if it is text.",
            ),
        }
    }

    fn map(&mut self, node: &Node, entries: &[(String, Node)], schema: &Json) {
        let known =
            || schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let mut meant = Vec::new();
        for (key, value) in entries {
            match schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]) {
                Json::Bool(false) => {
                    meant.extend(crate::nearest(key, known()));
                    self.say(
                        value,
                        format!("`{key}` is no key here."),
                        unknown_key_mend(key, value, known()),
                    );
                }
                inner => self.node(&format!("`{key}`"), value, inner),
            }
        }
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
        for key in required.filter(|key| node.child(key).is_none() && !meant.contains(key)) {
            self.say(node, format!("`{key}` is missing."), "Add it.");
        }
    }

    fn scalar(&mut self, what: &str, node: &Node, text: &str, kind: &str, schema: &Json) {
        let variants = schema["oneOf"].as_array().into_iter().flatten().chain([schema]);
        let choices =
            variants.flat_map(|v| v["enum"].as_array().into_iter().flatten().chain(v.get("const")));
        let choices: Vec<_> = choices.filter_map(Json::as_str).collect();
        let fix = match kind {
            "boolean" if text.parse::<bool>().is_err() => "Write `true` or `false`.".to_owned(),
            "integer" if text.parse::<u32>().is_err() => "Write a whole number.".to_owned(),
            "number" if text.parse::<f64>().is_err() => {
                "Write a number, such as 1500.25.".to_owned()
            }
            _ if !choices.is_empty() && !choices.contains(&text) => suggest(text, choices),
            _ => return,
        };
        self.say(node, format!("{what} can't be `{text}`."), fix);
    }
}

fn unknown_key_mend<'a>(key: &str, value: &Node, known: impl Iterator<Item = &'a str>) -> String {
    if matches!(value.value, Value::Null) && key.contains([' ', ')', '.']) {
        return "Inside `{ }`, put quotes around text that holds a comma.".to_owned();
    }
    suggest(key, known)
}
