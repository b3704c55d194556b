//! Parses a repo's YAML, and gathers its problems with their lines.

use std::collections::BTreeMap;

use schemars::{JsonSchema, schema_for};
use serde::de::DeserializeOwned;
use serde_saphyr::{Error, NonFiniteFloatPolicy, UserMessageFormatter};

use crate::limits::YAML_DEPTH;
use crate::outline::Node;
use crate::{Files, Problem, schema};

/// A file, and a path in it such as `metrics/2/expr`.
#[derive(Clone)]
pub struct Place {
    pub file: String,
    path: String,
}

impl Place {
    pub fn of(file: &str) -> Self {
        Self { file: file.to_owned(), path: String::new() }
    }

    pub fn key(&self, key: &str) -> Self {
        Self { file: self.file.clone(), path: format!("{}{key}/", self.path) }
    }

    /// The items of the list under `key`, each with its place.
    pub fn each<'a, T>(&self, key: &str, items: &'a [T]) -> Vec<(Self, &'a T)> {
        items
            .iter()
            .enumerate()
            .map(|(index, item)| (self.key(&format!("{key}/{index}")), item))
            .collect()
    }
}

pub struct Report<'a> {
    pub files: &'a Files,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    outlines: BTreeMap<String, Option<Node>>,
}

impl<'a> Report<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, problems: Vec::new(), warnings: Vec::new(), outlines: BTreeMap::new() }
    }

    pub fn error(&mut self, place: &Place, message: impl Into<String>, fix: impl Into<String>) {
        let line = self.line(place);
        self.problems.push(Problem::new(&place.file, line, message, fix));
    }

    pub fn warn(&mut self, place: &Place, message: impl Into<String>, fix: impl Into<String>) {
        let line = self.line(place);
        self.warnings.push(Problem::new(&place.file, line, message, fix));
    }

    fn line(&mut self, place: &Place) -> usize {
        if place.path.is_empty() {
            1
        } else {
            self.outline(&place.file).map_or(1, |node| node.line_of(&place.path))
        }
    }

    pub fn outline(&mut self, file: &str) -> Option<&Node> {
        let build = || yaml(self.files.get(file)?).ok();
        self.outlines.entry(file.to_owned()).or_insert_with(build).as_ref()
    }

    /// None if the file is absent or has problems.
    pub fn parse<T: DeserializeOwned + JsonSchema>(&mut self, file: &str) -> Option<T> {
        let text = self.files.get(file)?;
        let is_blank =
            text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        let text = if is_blank { "{}" } else { text };
        let error = match yaml(text) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        let misfits =
            yaml(text).map(|node| schema::misfits(file, &node, schema_for!(T).as_value()));
        match misfits {
            Ok(misfits) if !misfits.is_empty() => self.problems.extend(misfits),
            Ok(_) => self.problems.push(explain(file, &error)),
            Err(syntax) => self.problems.push(explain(file, &syntax)),
        }
        None
    }
}

fn yaml<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: YAML_DEPTH, enforce_alias_anchor_ratio: false },
        with_snippet: false,
        // A key with nothing after it is then an empty list, map or text.
        null_as_string: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    };
    serde_saphyr::from_str_with_options(text, options)
}

fn explain(file: &str, error: &Error) -> Problem {
    let line = error.location().map_or(1, |at| at.line().max(1) as usize);
    let said = error.original_error().render_with_formatter(&UserMessageFormatter);
    let said = said.split(" at line ").next().unwrap_or_default().trim_end_matches('.');
    let is_over = matches!(
        error.original_error(),
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. }
    );
    // The scanner has a limit of its own, which it tells only in words.
    if is_over || said.contains("recursion limit") {
        let message = format!("The YAML is nested over {YAML_DEPTH} deep, or has too many values.");
        return Problem::new(file, line, message, "Flatten it, or split the file.");
    }
    let fix = match error.original_error() {
        Error::Unexpected { .. } => "Write `[]` for an empty list, or remove the key.",
        Error::DuplicateMappingKey { .. } => "Keep one of the two.",
        Error::MultipleDocuments { .. } => "Remove the `---`, and give each document a file.",
        Error::InvalidScalar { .. } => "Write a value of that kind, without quotes.",
        _ => {
            "Indent with spaces, and put quotes around text that holds `: ` or starts with a symbol."
        }
    };
    Problem::new(file, line, format!("This isn't valid: {said}."), fix)
}
