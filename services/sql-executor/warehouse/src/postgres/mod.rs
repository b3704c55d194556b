//! The application database. Each statement gets a connection and a read-only transaction.

mod connection;
mod derived;
mod tls;

pub(crate) use connection::{Postgres, classify};
use plumbline_proto::{Code, Error, cell};
use plumbline_sql::postgres::{self, Read};
use plumbline_sql::{Allowed, HiddenColumns, TableName, resolve};

use crate::rows::{Cap, Reply};
use crate::{Job, Result, Rows, Warehouse, catalogue, refused};

impl Warehouse {
    /// The guard alone, which needs no server. It gives the tables read, as `schema.table`.
    pub async fn check_postgres(&self, job: &Job, sql: &str) -> Result<Vec<String>> {
        self.postgres()?;
        Ok(guard(job, sql)?.tables)
    }

    pub async fn run_postgres(&self, job: &Job, sql: &str) -> Result<Rows> {
        let (postgres, read) = (self.postgres()?, self.guard_postgres(job, sql).await?);
        let reply = postgres.read(job, Some(self.config.limits.time), read.schema.as_deref(), sql);
        Ok(Rows { tables: read.tables, ..reply.await?.collect(self.cap()).await? })
    }

    /// The `name`, `type` and `comment` of every column of an allowed table.
    pub async fn describe_postgres(&self, job: &Job, table: &str) -> Result<Rows> {
        let postgres = self.postgres()?;
        let table = resolve(&TableName::parse(table), &allowed(job)).map_err(refused)?;
        let sql = format!(include_str!("describe.sql"), table = quote(&table.to_string(), '\''));
        let (hidden, _) = self.hidden_in_postgres(job, &table.to_string()).await?;
        let reply = postgres.read(job, Some(self.config.limits.time), None, &sql).await?;
        catalogue::found(reply.collect(Cap::METADATA).await?, &table, &hidden)
    }

    pub(crate) async fn stream_postgres(&self, job: &Job, sql: &str) -> Result<Reply> {
        let (postgres, read) = (self.postgres()?, self.guard_postgres(job, sql).await?);
        postgres.read(job, None, read.schema.as_deref(), sql).await
    }

    /// The guard, and what it takes the server to know of hidden columns.
    pub(crate) async fn guard_postgres(&self, job: &Job, sql: &str) -> Result<Read> {
        let read = guard(job, sql)?;
        for (found, fields) in &read.uses {
            let (hidden, columns) = self.hidden_in_postgres(job, &found.table).await?;
            found.check(&hidden).map_err(refused)?;
            if let Some(name) = fields.iter().find(|name| !columns.contains(name)) {
                let message = format!("{} has no column {name}. Check its name.", found.table);
                return Err(Error::new(Code::SqlError, message));
            }
        }
        self.check_derived_in_postgres(job, &read.tables).await?;
        Ok(read)
    }

    /// A table's hidden columns with those generated from them, and then all of its columns.
    /// For a table that hides none, both are empty.
    pub(crate) async fn hidden_in_postgres(
        &self,
        job: &Job,
        table: &str,
    ) -> Result<(HiddenColumns, Vec<String>)> {
        let Some(declared) = job.hidden.get(table) else { return Ok(Default::default()) };
        let sql = format!(include_str!("computed.sql"), table = quote(table, '\''));
        let reply = self.postgres()?.read(job, Some(self.config.limits.time), None, &sql).await?;
        let found = reply.collect(Cap::METADATA).await?;
        let text = |row, index| cell(row, index).unwrap_or_default();
        let columns: Vec<_> = found.rows.iter().map(|row| (text(row, 0), text(row, 1))).collect();
        Ok((declared.with_computed(&columns), found.firsts().map(str::to_owned).collect()))
    }

    pub(crate) fn postgres(&self) -> Result<&Postgres> {
        let message =
            "There is no application database. Use the warehouse, or set PLUMBLINE_POSTGRES_URL.";
        self.postgres.as_ref().ok_or_else(|| Error::new(Code::UnknownHost, message))
    }
}

fn allowed(job: &Job) -> Allowed {
    Allowed::new(&job.tables, Some("public")).hiding(&job.hidden)
}

fn guard(job: &Job, sql: &str) -> Result<Read> {
    postgres::check(sql, &allowed(job)).map_err(refused)
}

/// A string or a name in quotes, where `standard_conforming_strings` is on.
pub(crate) fn quote(text: &str, mark: char) -> String {
    format!("{mark}{}{mark}", text.replace(mark, &format!("{mark}{mark}")))
}
