//! One piece of advice. Code chooses it and gives its values; its words are in `texts/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::diagnose::Record;
use crate::report::Report;

static TEXTS: LazyLock<BTreeMap<String, Text>> = LazyLock::new(|| {
    let all = concat!(
        include_str!("texts/common.yaml"),
        include_str!("texts/design.yaml"),
        include_str!("texts/optimization.yaml"),
        include_str!("texts/repair.yaml"),
        include_str!("texts/schema_change.yaml"),
    );
    serde_saphyr::from_str(all).expect("the advice texts are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    level: Level,
    finding: String,
    #[serde(default)]
    advice: String,
}

/// In the order in which notes are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Refused,
    Error,
    High,
    Medium,
    Low,
    Repaired,
    Unavailable,
    Info,
}

impl Level {
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Formats the notes as a table, most severe first. `lead` is an optional summary row.
pub fn report(lead: Option<[String; 4]>, mut notes: Vec<Note>) -> Report {
    let columns = ["level", "subject", "finding", "advice", "statement"];
    let has_statements = notes.iter().any(|note| !note.statement.is_empty());
    let mut report = Report::new(&columns[..if has_statements { 5 } else { 4 }]);
    notes.sort_by_key(Note::level);
    lead.into_iter().for_each(|row| report.row(row));
    for note in notes {
        report.row(note.cells().into_iter().chain([note.statement]));
    }
    report
}

#[derive(Clone, Debug)]
pub struct Note {
    pub key: &'static str,
    values: Record,
    /// SQL that carries the advice out, or repeats the check.
    statement: String,
}

impl Note {
    pub fn new(key: &'static str, subject: impl ToString) -> Self {
        Self { key, values: Record::default().with("subject", subject), statement: String::new() }
    }

    pub fn unavailable(subject: &str, reason: &str) -> Self {
        Self::new("unavailable", subject).with("reason", reason)
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        Self { values: self.values.with(name, value), ..self }
    }

    pub fn with_statement(self, statement: String) -> Self {
        Self { statement, ..self }
    }

    pub fn subject(&self) -> &str {
        self.values.text("subject")
    }

    pub fn value(&self, name: &str) -> &str {
        self.values.text(name)
    }

    pub fn level(&self) -> Level {
        TEXTS[self.key].level
    }

    /// The level, subject, finding and advice.
    pub fn cells(&self) -> [String; 4] {
        let text = &TEXTS[self.key];
        let [subject, finding, advice] =
            ["{subject}", &text.finding, &text.advice].map(|text| self.values.fill(text));
        [text.level.word(), subject, finding, advice]
    }
}
