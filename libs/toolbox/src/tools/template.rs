//! SQL with `{name:Type}` parameters, and with lines that are left out on a condition.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use plumbline_proto::{Code, Error};
use plumbline_sql_lexer::{Token, TokenKind, quote_text, tokens};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::tools::Arguments;

/// The parameter that holds a LIKE pattern for the ids of the queries with which Plumbline looks at a server.
pub const OWN_QUERIES: &str = "ownQueries";

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s*-- if (?:given|(has|lacks) ([\w.]+))\s*$").expect("valid"));

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Template {
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub text: String,
    pub keep: Keep,
}

/// When a line is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Always,
    /// Each of its parameters has a value.
    IfGiven,
    IfHas(String),
    IfLacks(String),
}

/// A template made ready for one server and one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// What is sent, with `parameters` beside it.
    pub sql: String,
    pub parameters: BTreeMap<String, String>,
    /// The same statement with its values written in, to show and to replay.
    pub written: String,
    /// The number and length of each of the template's lines that `sql` is made of.
    kept: Vec<(usize, usize)>,
}

impl From<String> for Template {
    fn from(sql: String) -> Self {
        Self::new(&sql)
    }
}

impl Template {
    pub fn new(sql: &str) -> Self {
        let first_table = tables(sql).next().unwrap_or_default();
        let line = |text: &str| {
            let Some(marker) = MARKER.captures(text) else {
                return Line { text: text.to_owned(), keep: Keep::Always };
            };
            let source = match marker.get(2).map_or("", |name| name.as_str()) {
                name if name.contains('.') => name.to_owned(),
                column => format!("{first_table}.{column}"),
            };
            let keep = match marker.get(1).map(|verb| verb.as_str()) {
                Some("has") => Keep::IfHas(source),
                Some(_) => Keep::IfLacks(source),
                None => Keep::IfGiven,
            };
            Line { text: text[..text.len() - marker[0].len()].to_owned(), keep }
        };
        Self { lines: sql.trim().lines().map(line).collect() }
    }

    /// The SQL with every optional line in it.
    pub fn whole(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn reads_only_system(&self) -> bool {
        let sql = self.whole();
        tables(&sql).next().is_some() && tables(&sql).all(|table| table.starts_with("system."))
    }

    /// Each `db.table` or `db.table.column` that decides whether a line is kept.
    pub fn conditions(&self) -> BTreeSet<&str> {
        let sources = self.lines.iter().filter_map(|line| match &line.keep {
            Keep::IfHas(source) | Keep::IfLacks(source) => Some(source.as_str()),
            Keep::Always | Keep::IfGiven => None,
        });
        sources.collect()
    }

    /// `present` holds those of the [`Self::conditions`] that the server has.
    pub fn fill(
        &self,
        present: &BTreeSet<&str>,
        arguments: &Arguments,
    ) -> Result<Statement, Error> {
        let kept = self.lines.iter().enumerate().filter(|(_, line)| match &line.keep {
            Keep::Always => true,
            Keep::IfGiven => {
                placeholders(&line.text).all(|(name, _)| arguments.get(name).is_some())
            }
            Keep::IfHas(source) => present.contains(source.as_str()),
            Keep::IfLacks(source) => !present.contains(source.as_str()),
        });
        let (kept, lines): (Vec<_>, Vec<_>) =
            kept.map(|(number, line)| ((number, line.text.len()), line.text.as_str())).unzip();
        let sql = lines.join("\n");
        let mut parameters = BTreeMap::new();
        for (name, _) in placeholders(&sql) {
            let missing = || Error::new(Code::BadArguments, format!("Give `{name}` a value."));
            parameters.insert(name.to_owned(), plain(arguments.get(name).ok_or_else(missing)?));
        }
        let mut written = sql.clone();
        for (place, name, kind) in find_placeholders(&sql).into_iter().rev() {
            written.replace_range(place, &literal(&parameters[name], kind));
        }
        Ok(Statement { written, sql, parameters, kept })
    }
}

impl Statement {
    /// The lines of `sql`, as parts of the text that the template was made from.
    pub fn lines_in<'a>(&self, template: &'a str) -> Vec<&'a str> {
        let lines: Vec<&str> = template.trim().lines().collect();
        self.kept.iter().filter_map(|&(number, length)| lines.get(number)?.get(..length)).collect()
    }

    /// Each `db.table` that follows FROM or JOIN.
    pub fn tables(&self) -> BTreeSet<&str> {
        tables(&self.sql).collect()
    }
}

fn tables(sql: &str) -> impl Iterator<Item = &str> {
    let table = |tokens: &[Token]| {
        let [lead, database, dot, name] = tokens else { return None };
        let is_bare = [database, name].iter().all(|it| it.kind == TokenKind::Word);
        ((lead.is("FROM") || lead.is("JOIN")) && dot.is(".") && is_bare)
            .then(|| &sql[database.start_in(sql)..name.start_in(sql) + name.text.len()])
    };
    Vec::from_iter(tokens(sql).windows(4).filter_map(table)).into_iter()
}

/// The name and type of each `{name:Type}`.
pub(crate) fn placeholders(sql: &str) -> impl Iterator<Item = (&str, &str)> {
    find_placeholders(sql).into_iter().map(|(_, name, kind)| (name, kind))
}

/// The bytes, name and type of each. A map such as `{'a': 1}` is not one.
fn find_placeholders(sql: &str) -> Vec<(Range<usize>, &str, &str)> {
    let tokens = tokens(sql);
    let placeholder = |at: usize| {
        let [open, name, colon, rest @ ..] = &tokens[at..] else { return None };
        (open.is("{") && name.kind == TokenKind::Word && colon.is(":")).then_some(())?;
        let close = rest.iter().find(|it| it.is("{") || it.is("}")).filter(|it| it.is("}"))?;
        let end = close.start_in(sql);
        Some((open.start_in(sql)..end + 1, name.text, sql[colon.start_in(sql) + 1..end].trim()))
    };
    (0..tokens.len()).filter_map(placeholder).collect()
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn literal(value: &str, kind: &str) -> String {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let is_number = match value.split_once('.') {
        Some((whole, fraction)) => kind == "Float64" && is_digits(whole) && is_digits(fraction),
        None => (kind == "Float64" || kind.contains("Int")) && is_digits(value) && value.len() < 19,
    };
    match kind {
        "String" => quote_text(value),
        _ if is_number => value.to_owned(),
        _ => format!("CAST({} AS {kind})", quote_text(value)),
    }
}
