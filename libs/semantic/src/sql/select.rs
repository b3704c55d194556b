//! One SELECT, laid out for a person to read.

use std::fmt;

use super::text::name;
use crate::lists::distinct;

#[derive(Clone, Debug, Default)]
pub struct Select {
    pub with: Vec<String>,
    pub columns: Vec<String>,
    pub from: String,
    pub conditions: Vec<String>,
    pub group_by: Vec<String>,
    pub having: Vec<String>,
    pub order_by: Vec<String>,
    /// Keep the first row for each value of these, or the first `limit_each` if that is not 0.
    pub first_by: Vec<String>,
    pub limit_each: u32,
    /// 0 means all.
    pub limit: u32,
}

impl Select {
    pub fn of(columns: impl IntoIterator<Item = String>) -> Self {
        Self { columns: columns.into_iter().collect(), ..Self::default() }
    }

    /// Every expression outside `from`.
    pub fn fragments(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { with, columns, conditions, group_by, having, order_by, first_by, .. } = self;
        [with, columns, conditions, group_by, having, order_by, first_by].into_iter().flatten()
    }
}

impl fmt::Display for Select {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = match self.columns.join(", ") {
            line if line.len() <= 80 => format!(" {line}"),
            _ => format!("\n    {}", self.columns.join(",\n    ")),
        };
        let limit = if self.limit > 0 { self.limit.to_string() } else { String::new() };
        let clauses: [(&str, String); 9] = [
            ("WITH ", self.with.join(",\n    ")),
            ("SELECT", columns),
            ("FROM ", self.from.clone()),
            ("WHERE ", self.conditions.join("\n    AND ")),
            ("GROUP BY ", self.group_by.join(", ")),
            ("HAVING ", self.having.join(" AND ")),
            ("ORDER BY ", self.order_by.join(", ")),
            (&format!("LIMIT {} BY ", self.limit_each.max(1)), self.first_by.join(", ")),
            ("LIMIT ", limit),
        ];
        let present = clauses.iter().filter(|(_, body)| !body.is_empty());
        let lines: Vec<_> = present.map(|(keyword, body)| format!("{keyword}{body}")).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// A whole statement, and the tables that it reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    pub text: String,
    pub tables: Vec<String>,
}

impl Statement {
    /// A SELECT over this statement's rows.
    pub fn under(&self, select: Select) -> Self {
        let text = Select { from: nested(&self.text), ..select }.to_string();
        Self { text, tables: self.tables.clone() }
    }

    pub fn union(all: Vec<Self>) -> Self {
        let tables = distinct(all.iter().flat_map(|it| it.tables.clone()));
        let texts: Vec<_> = all.into_iter().map(|it| it.text).collect();
        Self { text: texts.join("\nUNION ALL\n"), tables }
    }
}

pub fn direction(sql: &str, ascending: bool) -> String {
    if ascending { sql.to_owned() } else { format!("{sql} DESC") }
}

/// A statement in brackets.
pub fn nested(statement: impl ToString) -> String {
    format!("(\n    {}\n)", statement.to_string().replace('\n', "\n    "))
}

pub fn aliased(sql: &str, alias: &str) -> String {
    let alias = name(alias);
    if sql == alias { alias } else { format!("{sql} AS {alias}") }
}
