//! New values, written as a person would write them.

use serde_json::{Value, json};

const NOT_TEXT: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// With quotes only where they might be needed.
pub fn scalar(text: &str, in_flow: bool) -> String {
    let marks = if in_flow { " _-./()=*+" } else { " _-./()=*+,?'<>!" };
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        && !NOT_TEXT.contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { json!(text).to_string() }
}

/// On one line.
pub fn flow(value: &Value) -> String {
    let entry = |(key, value): (&String, _)| format!("{}: {}", scalar(key, true), flow(value));
    match value {
        Value::String(text) => scalar(text, true),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(keys) => format!("{{{}}}", Vec::from_iter(keys.iter().map(entry)).join(", ")),
        other => other.to_string(),
    }
}

/// The lines of a list's item, from its dash.
pub fn item(value: &Value, comment: &str) -> Vec<String> {
    let lines = match value {
        Value::Object(keys) => keys.iter().flat_map(|(key, value)| entry(key, value)).collect(),
        other => vec![flow(other)],
    };
    let lines = lines.into_iter().enumerate();
    let lines = lines.map(|(at, line)| format!("{} {line}", if at == 0 { '-' } else { ' ' }));
    (!comment.is_empty()).then(|| format!("# {comment}")).into_iter().chain(lines).collect()
}

pub fn entry(key: &str, value: &Value) -> Vec<String> {
    let is_block = |text: &str| {
        text.strip_suffix('\n').is_some_and(|it| !it.is_empty() && it == it.trim())
            && !text.contains(|c: char| c.is_control() && c != '\n')
    };
    let (head, body) = match value {
        Value::String(text) if is_block(text) => {
            (" |".to_owned(), text.lines().map(String::from).collect())
        }
        Value::String(text) => (format!(" {}", scalar(text, false)), Vec::new()),
        Value::Array(rows) if rows.first().is_some_and(Value::is_array) => {
            (String::new(), rows.iter().map(|row| format!("- {}", flow(row))).collect())
        }
        Value::Object(keys) if keys.len() > 2 => {
            (String::new(), keys.iter().flat_map(|(key, value)| entry(key, value)).collect())
        }
        other => (format!(" {}", flow(other)), Vec::new()),
    };
    [format!("{key}:{head}")]
        .into_iter()
        .chain(body.iter().map(|line| format!("  {line}")))
        .collect()
}
