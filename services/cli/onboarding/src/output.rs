//! How a command reports.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

/// Prints a report as JSON, or as text with nothing in it that a terminal would act on.
pub fn show(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    let text = match json {
        true => serde_json::to_string_pretty(report)?,
        false => report.to_string().replace(|c: char| c.is_control() && c != '\n', " "),
    };
    match writeln!(stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn exit_code(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A context file's text, without the keys that are empty or false.
pub fn to_yaml(file: &impl Serialize) -> Result<String> {
    let mut value = serde_json::to_value(file)?;
    prune(&mut value);
    Ok(serde_saphyr::to_string(&value)?)
}

fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => fields.retain(|key, field| {
            prune(field);
            match field {
                Value::Null | Value::Bool(false) => false,
                Value::String(text) => !text.is_empty(),
                // To expect no rows is not the same as to have none stored.
                Value::Array(items) => !items.is_empty() || key == "rows",
                Value::Object(fields) => !fields.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}
