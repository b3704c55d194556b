//! What skill and workflow files have in common: their limits, names and YAML.

use plumbline_context::Problem;
use serde::de::DeserializeOwned;

use crate::text::one_line;

const MAX_BYTES: usize = 64 * 1024;
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;

/// A file's text, with no byte order mark and with `\n` ending its lines.
pub struct File<'a> {
    pub path: &'a str,
    pub text: String,
}

impl<'a> File<'a> {
    /// `name` is the part of `path` that names the skill or workflow.
    pub fn open(path: &'a str, name: &str, text: &str) -> Result<Self, Problem> {
        let file = Self { path, text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") };
        if file.text.len() > MAX_BYTES {
            let fix = format!("Shorten it to {MAX_BYTES} bytes, or split it.");
            return Err(file.problem(1, "The file is too long for a prompt.", fix));
        }
        if !is_name(name) {
            let fix = format!(
                "Use up to {MAX_NAME} lower-case letters and digits, with hyphens between words."
            );
            return Err(file.problem(1, format!("`{name}` can't be a name."), fix));
        }
        Ok(file)
    }

    /// Parses `yaml`, which begins on the file's first line.
    pub fn parse<T: DeserializeOwned>(&self, yaml: &str, fix: &str) -> Result<T, Problem> {
        serde_saphyr::from_str(yaml).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line().max(1) as usize);
            self.problem(line, format!("{}.", error.without_snippet()), fix)
        })
    }

    /// Checks the `name` key, which may be left out, against the name in the path.
    pub fn check_name(&self, written: Option<&str>, name: &str) -> Result<(), Problem> {
        match written {
            Some(written) if written != name => Err(self.problem(
                self.line_of("name:"),
                format!("The name `{written}` differs from the one in the path."),
                format!("Write `name: {name}`, or move the file."),
            )),
            _ => Ok(()),
        }
    }

    /// Checks the `description` key and puts it on one line.
    pub fn description(&self, written: &str) -> Result<String, Problem> {
        if (1..=MAX_DESCRIPTION).contains(&written.trim().chars().count()) {
            return Ok(one_line(written, MAX_DESCRIPTION));
        }
        Err(self.problem(
            self.line_of("description:"),
            "The description is empty or too long.",
            format!("Say when to use this, in up to {MAX_DESCRIPTION} characters."),
        ))
    }

    /// The first line that starts with `key`, or else line 1.
    pub fn line_of(&self, key: &str) -> usize {
        self.text.lines().position(|line| line.starts_with(key)).map_or(1, |index| index + 1)
    }

    pub fn problem(
        &self,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Problem {
        Problem { file: self.path.to_owned(), line, message: message.into(), fix: fix.into() }
    }
}

fn is_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    name.len() <= MAX_NAME && name.split('-').all(is_word)
}
