//! The only kind of statement that can be run, and the guard that makes one.

use std::sync::LazyLock;

use plumbline_proto::{Code, Error};
use plumbline_sql::Allowed;
use plumbline_sql::guard::{self, Read, Step};
use regex::Regex;

use crate::{Job, Result, Warehouse, refused};

/// Every statement that a control tool can propose, and no other.
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    let (text, name) = (r"'(?:[^'\\]|\\.)*'", r"`(?:[^`\\]|\\.)*`");
    let shapes = [
        format!(r"OPTIMIZE TABLE {name}\.{name}(?: PARTITION ID {text})?(?: FINAL)?"),
        format!("KILL QUERY WHERE query_id = {text} AND user = {text}"),
        format!(
            "KILL MUTATION WHERE database = {text} AND table = {text} AND mutation_id = {text}"
        ),
    ];
    Regex::new(&format!("(?s)^(?:{})$", shapes.join("|"))).expect("valid")
});

/// A ClickHouse statement that may run. Text that arrives at run time becomes one only by passing
/// the guard, or by having the exact form of a control statement.
#[derive(Clone, Debug)]
pub struct Guarded {
    pub(crate) read: Read,
    pub(crate) params: Vec<(String, String)>,
    /// Its text is part of the program, so it can be trusted to use a masked system table as given.
    pub(crate) is_built_in: bool,
}

impl Guarded {
    fn own(read: Read) -> Self {
        Self { read, params: Vec::new(), is_built_in: true }
    }

    /// For SQL that is part of the program. Values go in through [`Self::with_params`].
    pub fn fixed(sql: &'static str) -> Self {
        Self::fixed_lines(&[sql])
    }

    /// The same for a template, of which only these lines are wanted.
    pub fn fixed_lines(lines: &[&'static str]) -> Self {
        let sql = lines.join("\n");
        let read = Read { sql, is_select: true, generates: true, ..Read::default() };
        Self::own(read)
    }

    /// Names the tables that a fixed statement reads.
    pub fn reading(mut self, tables: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.read.tables.extend(tables.into_iter().map(Into::into));
        self
    }

    /// For a confirmed `OPTIMIZE` or `KILL`, in which only the names and strings can vary.
    pub fn control(statement: &str) -> Option<Self> {
        let read = || Read { sql: statement.to_owned(), ..Read::default() };
        CONTROL.is_match(statement).then(|| Self { is_built_in: false, ..Self::own(read()) })
    }

    /// For a statement that is made from the parts of a control statement.
    pub(crate) fn with_sql(&self, sql: String) -> Self {
        Self { read: Read { sql, ..self.read.clone() }, ..self.clone() }
    }

    /// The same verdict for a statement that differs only in its dates, if this one does.
    pub fn with_other_dates(&self, sql: &str) -> Option<Self> {
        let is_same = self.sql() == sql || without_dates(self.sql()) == without_dates(sql);
        is_same.then(|| self.with_sql(sql.to_owned()))
    }

    /// For a fixed statement about the catalogue, which reads no table's rows.
    pub fn about_catalogue(sql: &'static str) -> Self {
        let read = Read { sql: sql.to_owned(), generates: true, ..Read::default() };
        Self::own(read)
    }

    /// For the SQL of a built-in tool, which passes the guard like any other tool's.
    pub fn built_in(self) -> Self {
        Self { is_built_in: true, ..self }
    }

    /// For compiled SQL, whose outer joins and divisions need no setting and no warning.
    pub fn without_pitfalls(mut self) -> Self {
        (self.read.outer_join, self.read.divides) = (false, false);
        self
    }

    /// Gives each `{name:Type}` in the statement a scalar value, as plain text.
    pub fn with_params(
        mut self,
        params: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.params.extend(params.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn sql(&self) -> &str {
        &self.read.sql
    }

    pub fn planning(&self) -> guard::Planning {
        self.read.planning
    }

    pub fn is_select(&self) -> bool {
        self.read.is_select
    }

    /// The tables read, as `db.table`.
    pub fn tables(&self) -> &[String] {
        &self.read.tables
    }
}

/// The statement with a `0` for each digit of its constant dates and times, such as that in
/// `toDate('2026-05-01')`. No verdict depends on those digits.
pub fn without_dates(sql: &str) -> String {
    let mut masked = sql.to_owned();
    for call in plumbline_sql_lexer::tokens(sql).windows(3) {
        let (text, start) = (call[2].text, call[2].text.as_ptr().addr() - sql.as_ptr().addr());
        let is_date = text.starts_with('\'') && text.chars().all(|c| "0123456789-: '".contains(c));
        if is_date && call[0].text.starts_with("toDate") && call[1].is("(") {
            let zeros = text.replace(|c: char| c.is_ascii_digit(), "0");
            masked.replace_range(start..start + text.len(), &zeros);
        }
    }
    masked
}

impl Warehouse {
    /// Decides whether `sql` may run. It runs nothing, and needs no table to exist.
    pub async fn guard(&self, job: &Job, sql: &str) -> Result<Guarded> {
        self.guard_with(job, sql, []).await
    }

    /// The same for a statement with `{name:Type}` in it, which is judged with these values.
    pub async fn guard_with(
        &self,
        job: &Job,
        sql: &str,
        params: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Guarded> {
        let params = Vec::from_iter(params);
        let (host, allowed) = (self.host(job)?, self.allowed(job));
        let probe = match guard::begin(sql, &allowed).map_err(refused)? {
            Step::Done(read) => return Ok(Guarded { read, params, is_built_in: false }),
            Step::Ask(probe) => probe,
        };
        let mut session = host.session(job, Some(self.config.limits.time)).await?;
        session.bind(&params);
        let tree = session.fetch(probe.statement()).await.map_err(|error| {
            // Nothing but parsing took place, so whatever the server minds is the text's fault.
            let code = if error.code == Code::SqlError { Code::SyntaxError } else { error.code() };
            Error::new(code, probe.restore(&error.message)).due_to(error.why())
        })?;
        if tree.truncated {
            return Err(Error::new(
                Code::SqlTooLarge,
                "The statement is too large. Write a simpler one.",
            ));
        }
        let lines: Vec<String> = tree.firsts().map(str::to_owned).collect();
        let mut read = probe.judge(&lines, &allowed).map_err(refused)?;
        if !job.hidden.is_empty() {
            // Any table may turn out to be derived from one with hidden columns, so the use of
            // each one's columns is recorded, and checked when the statement runs.
            let mut hidden = job.hidden.clone();
            for table in &read.tables {
                hidden.entry(table.clone()).or_default();
            }
            read = probe.judge(&lines, &allowed.hiding(&hidden)).map_err(refused)?;
        }
        Ok(Guarded { read, params, is_built_in: false })
    }

    pub(crate) fn allowed(&self, job: &Job) -> Allowed {
        Allowed::new(&job.tables, self.config.database.as_deref()).hiding(&job.hidden)
    }
}
