//! What `context init` prints.

use std::fmt;
use std::path::PathBuf;

use plumbline_context::Files;
use serde::Serialize;

use super::layout::Draft;

#[derive(Serialize)]
pub struct Drafted {
    path: PathBuf,
    written: Vec<String>,
    relationships: Vec<Relationship>,
    hidden: Vec<String>,
    unsure: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Relationship {
    from: String,
    columns: Vec<String>,
    to: String,
    /// The share of the rows with a key that find a match.
    matched: f64,
}

impl Drafted {
    pub fn new(path: PathBuf, files: Files, draft: &Draft, notes: Vec<String>) -> Self {
        let (mut relationships, mut hidden, mut unsure) = (Vec::new(), Vec::new(), Vec::new());
        for drafted in &draft.tables {
            let name = &drafted.table.table;
            relationships.extend(drafted.found.links.iter().map(|link| Relationship {
                from: name.clone(),
                columns: link.columns.clone(),
                to: link.table.clone(),
                matched: link.matched,
            }));
            hidden.extend(drafted.table.hidden_columns.iter().map(|it| format!("{name}.{it}")));
            unsure.extend(drafted.doubts.iter().map(|doubt| format!("{name}: {doubt}")));
        }
        Self { path, written: files.into_keys().collect(), relationships, hidden, unsure, notes }
    }
}

impl fmt::Display for Drafted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written
            .iter()
            .try_for_each(|name| writeln!(f, "wrote {}", self.path.join(name).display()))?;
        for Relationship { from, columns, to, matched } in &self.relationships {
            let (columns, percent) = (columns.join(", "), (matched * 100.0).floor());
            writeln!(f, "joined {from} ({columns}) to {to}: {percent}% of its rows match")?;
        }
        self.hidden.iter().try_for_each(|column| writeln!(f, "hid {column}"))?;
        self.unsure.iter().try_for_each(|doubt| writeln!(f, "unsure: {doubt}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        if self.written.is_empty() {
            return writeln!(f, "The context describes every table already.");
        }
        writeln!(
            f,
            "Each metric is a guess, and its answers are only traced until you remove its `draft: true`."
        )?;
        writeln!(
            f,
            "Next: plumbline context check --live {0} && plumbline context publish {0}",
            self.path.display()
        )
    }
}
