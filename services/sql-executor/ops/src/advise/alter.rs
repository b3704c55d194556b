//! Parses an ALTER TABLE, and classifies each of its commands.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use plumbline_context::suggest;
use plumbline_sql_lexer::{Token, tokens};

use super::conversion::{Conversion, classify};
use super::dependents::{Dependent, DropEffect};
use super::note::Note;
use super::shape::{Column, Shape};
use super::syntax::{self, after, at, text};
use crate::diagnose::size;

const VERBS: &str = "ADD DROP CLEAR COMMENT MODIFY ALTER RENAME MATERIALIZE APPLY DELETE UPDATE \
                     REPLACE DETACH ATTACH MOVE FETCH FREEZE UNFREEZE RESET REMOVE (";
/// What can follow a column's type, or stand in its place.
const PROPERTIES: &str = "DEFAULT MATERIALIZED ALIAS EPHEMERAL CODEC TTL COMMENT REMOVE MODIFY RESET FIRST AFTER SETTINGS STATISTICS ADD";
const LISTED: usize = 8;

static COMMANDS: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("commands.yaml")).expect("commands.yaml is valid")
});

pub struct Alter<'s> {
    pub table: String,
    pub commands: Vec<Vec<Token<'s>>>,
}

pub fn parse(sql: &str) -> Option<Alter<'_>> {
    let all = tokens(sql);
    let (name, rest) = syntax::dotted(after(&all, "ALTER TABLE")?);
    let rest = after(rest, "ON CLUSTER").map_or(Some(rest), |rest| rest.get(1..))?;
    let mut commands: Vec<Vec<Token>> = Vec::new();
    for item in syntax::items(syntax::until(rest, ";")) {
        match commands.last_mut() {
            Some(last) if !at(item, 0, VERBS) || at(item, 1, "=") => {
                last.extend(tokens(",").iter().chain(item));
            }
            _ => commands
                .push(after(item, "(").map_or(item, |inner| syntax::until(inner, ")")).to_vec()),
        }
    }
    let complete = !name.is_empty() && commands.iter().all(|command| !command.is_empty());
    complete.then(|| Alter { table: name.join("."), commands })
}

/// A command such as `DROP COLUMN IF EXISTS name`, and what follows the name.
pub struct OnColumn<'a, 's> {
    pub verb: String,
    pub name: String,
    conditional: bool,
    pub rest: &'a [Token<'s>],
}

impl OnColumn<'_, '_> {
    /// Empty if the command leaves the type as it is.
    pub fn new_type(&self) -> String {
        text(syntax::until(after(self.rest, "TYPE").unwrap_or(self.rest), PROPERTIES))
    }
}

pub fn on_column<'a, 's>(command: &'a [Token<'s>]) -> Option<OnColumn<'a, 's>> {
    let (verb, rest) = command.split_first()?;
    let rest = after(rest, "COLUMN")?;
    let condition = after(rest, "IF EXISTS").or(after(rest, "IF NOT EXISTS"));
    let (name, rest) = syntax::dotted(condition.unwrap_or(rest));
    let (verb, name) = (verb.text.to_uppercase(), name.join("."));
    Some(OnColumn { verb, name, conditional: condition.is_some(), rest })
}

/// The notes on one command. `dependents` are those of the column that it names.
pub fn assess(shape: &Shape, command: &[Token], dependents: &[Dependent]) -> Vec<Note> {
    let note = |key| {
        let note = Note::new(key, text(command)).with("table", shape.name());
        note.with("rows", shape.rows).with("size", size(shape.bytes))
    };
    let Some(change) = on_column(command) else {
        return vec![table_command(shape, command, note)];
    };
    let note = |key| note(key).with("column", &change.name);
    let only = match (change.verb.as_str(), shape.column(&change.name), change.conditional) {
        ("ADD", None, _) => note("add_column"),
        ("ADD", Some(_), false) => note("column_exists"),
        ("ADD", Some(_), true) | (_, None, true) => note("no_effect"),
        (_, None, false) => {
            let names = shape.columns.iter().map(|column| column.name.as_str());
            note("no_column").with("suggestion", suggest(&change.name, names))
        }
        ("COMMENT", ..) => note("metadata"),
        ("MATERIALIZE", ..) => note("materialize"),
        (_, Some(column), _) => return column_command(shape, column, &change, dependents, note),
    };
    vec![only]
}

fn table_command(shape: &Shape, command: &[Token], note: impl Fn(&'static str) -> Note) -> Note {
    if let Some(assignments) = after(command, "UPDATE") {
        for assignment in syntax::items(syntax::until(assignments, "WHERE")) {
            let column = syntax::dotted(assignment).0.join(".");
            if let Some((key, _)) = shape.keys_with(&column).first() {
                return note("key_column").with("column", column).with("key", key);
            }
        }
    }
    if after(command, "MODIFY ORDER BY").is_some_and(|key| reorders(shape, key)) {
        let key = if shape.folds_rows() { "reorders_identity" } else { "reorders" };
        return note(key).with("key", &shape.sorting_key).with("engine", &shape.engine);
    }
    if after(command, "MODIFY ORDER BY").is_some() && shape.folds_rows() {
        return note("changes_identity").with("engine", &shape.engine);
    }
    let allows_projections = ["'drop'", "'rebuild'", "'ignore'"].iter().any(|mode| {
        shape.engine_full.contains(&format!("deduplicate_merge_projection_mode = {mode}"))
    });
    if after(command, "ADD PROJECTION").is_some() && shape.folds_rows() && !allows_projections {
        return note("no_projections").with("engine", &shape.engine);
    }
    let starts = |phrases: &[String]| phrases.iter().any(|phrase| after(command, phrase).is_some());
    note(COMMANDS.iter().find(|(_, phrases)| starts(phrases)).map_or("unclassed", |(key, _)| key))
}

fn reorders(shape: &Shape, key: &[Token]) -> bool {
    let old = tokens(&shape.sorting_key);
    let (old, new) = (syntax::items(&old), syntax::items(after(key, "(").unwrap_or(key)));
    let spelling = |item: &[Token]| text(item).replace([' ', '`'], "");
    let kept = old.iter().zip(&new).take_while(|(old, new)| spelling(old) == spelling(new)).count();
    new[kept..]
        .iter()
        .any(|item| shape.columns.iter().any(|column| syntax::names(item, &column.name)))
}

fn column_command(
    shape: &Shape,
    column: &Column,
    change: &OnColumn,
    dependents: &[Dependent],
    note: impl Fn(&'static str) -> Note,
) -> Vec<Note> {
    let new = change.new_type();
    let key = match change.verb.as_str() {
        "DROP" => "drop_column",
        "CLEAR" => "clear_column",
        "RENAME" => "rename_column",
        _ => modification(&column.kind, &new, change.rest),
    };
    if key == "column_property" {
        return vec![note(key)];
    }
    if let Some((key, _)) = shape.keys_with(&column.name).first() {
        return vec![note("key_column").with("key", key)];
    }
    let column_size = match column.bytes {
        0.0 => format!("at most {}", size(shape.bytes)),
        bytes => size(bytes),
    };
    let main =
        note(key).with("old", &column.kind).with("new", new).with("column_size", column_size);
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for dependent in dependents {
        let outcome = match (key, dependent.effect, dependent.kind) {
            ("drop_column", DropEffect::Blocks, _) => "blocked",
            // The server renames the column in the table's own definition.
            ("rename_column", _, "skip index" | "TTL" | "computed column" | "constraint") => {
                continue;
            }
            ("drop_column" | "rename_column", ..) => "breaks",
            _ => "affects",
        };
        groups.entry(outcome).or_default().push(format!("{} {}", dependent.kind, dependent.name));
    }
    let uses = groups.into_iter().map(|(key, names)| note(key).with("dependents", list(names)));
    [main].into_iter().chain(uses).collect()
}

fn modification(old: &str, new: &str, rest: &[Token]) -> &'static str {
    if syntax::has(rest, "TTL") && !at(rest, 0, "REMOVE") {
        return "ttl";
    }
    match classify(old, if new.is_empty() { old } else { new }) {
        Conversion::Metadata => "column_property",
        Conversion::Lossless => "type_lossless",
        Conversion::DropsNull => "type_drops_null",
        Conversion::Parses => "type_parses",
        Conversion::Lossy => "type_lossy",
    }
}

fn list(mut names: Vec<String>) -> String {
    names.dedup();
    if names.len() > LISTED {
        let more = names.split_off(LISTED).len();
        names.push(format!("and {more} more"));
    }
    names.join(", ")
}

/// Whether the note is about a mutation that writes data again.
pub fn rewrites(note: &Note) -> bool {
    note.key.starts_with("type_")
        || ["materialize", "delete_rows", "update_rows", "ttl"].contains(&note.key)
}
