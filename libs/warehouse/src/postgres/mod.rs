//! The application database. Each statement gets a connection and a read-only transaction.

mod connection;
mod tls;

pub(crate) use connection::{Postgres, classify};
use plumbline_proto::Error;
use plumbline_sql::postgres::{self, Read};
use plumbline_sql::{Allowed, TableName, resolve};

use crate::rows::{Cap, Reply};
use crate::{Job, Result, Rows, Warehouse, catalogue, code, refused};

impl Warehouse {
    /// The guard alone, which needs no server. It gives the tables read, as `schema.table`.
    pub async fn check_postgres(&self, job: &Job, sql: &str) -> Result<Vec<String>> {
        self.postgres()?;
        Ok(guard(job, sql)?.tables)
    }

    pub async fn run_postgres(&self, job: &Job, sql: &str) -> Result<Rows> {
        let (postgres, read) = (self.postgres()?, guard(job, sql)?);
        let reply = postgres.read(job, Some(self.config.limits.time), read.schema.as_deref(), sql);
        Ok(Rows { tables: read.tables, ..reply.await?.collect(self.cap()).await? })
    }

    /// The `name`, `type` and `comment` of every column of an allowed table.
    pub async fn describe_postgres(&self, job: &Job, table: &str) -> Result<Rows> {
        let postgres = self.postgres()?;
        let table = resolve(&TableName::parse(table), &allowed(job)).map_err(refused)?;
        let sql = format!(include_str!("describe.sql"), table = quote(&table.to_string(), '\''));
        let reply = postgres.read(job, Some(self.config.limits.time), None, &sql).await?;
        catalogue::found(reply.collect(Cap::METADATA).await?, &table)
    }

    pub(crate) async fn stream_postgres(&self, job: &Job, sql: &str) -> Result<Reply> {
        self.postgres()?.read(job, None, guard(job, sql)?.schema.as_deref(), sql).await
    }

    fn postgres(&self) -> Result<&Postgres> {
        let message =
            "There is no application database. Use the warehouse, or set PLUMBLINE_POSTGRES_URL.";
        self.postgres.as_ref().ok_or_else(|| Error::new(code::UNKNOWN_HOST, message))
    }
}

fn allowed(job: &Job) -> Allowed {
    Allowed::new(&job.tables, Some("public"))
}

fn guard(job: &Job, sql: &str) -> Result<Read> {
    postgres::check(sql, &allowed(job)).map_err(refused)
}

/// A string or a name in quotes, where `standard_conforming_strings` is on.
fn quote(text: &str, mark: char) -> String {
    format!("{mark}{}{mark}", text.replace(mark, &format!("{mark}{mark}")))
}
