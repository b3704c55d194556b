//! ClickHouse as the planner sees it, with each table's facts and each type asked for only once.

use std::collections::HashMap;
use std::sync::Arc;

use plumbline_context::Context;
use plumbline_proto::{Code, Column, Error, Receipt, TableFacts, cell, row};
use plumbline_semantic::{Database, FactSource};
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::rig::Rig;

pub struct Remembered<'a> {
    rig: &'a Rig,
    context: &'a Context,
    facts: Mutex<HashMap<(String, bool), Arc<TableFacts>>>,
    types: Mutex<HashMap<String, Vec<Column>>>,
}

#[derive(Deserialize)]
struct Reply {
    meta: Vec<Column>,
    data: Vec<Vec<String>>,
}

fn failed(error: impl ToString) -> Error {
    Error::new(Code::SqlError, error.to_string())
}

impl<'a> Remembered<'a> {
    pub fn new(rig: &'a Rig, context: &'a Context) -> Self {
        Self { rig, context, facts: Mutex::default(), types: Mutex::default() }
    }

    async fn run(&self, sql: String, mut settings: Vec<(&str, &str)>) -> Result<Receipt, Error> {
        settings.push(("default_format", "JSONCompactStrings"));
        let reply = self.rig.clickhouse.admin(sql, &settings).await.map_err(failed)?;
        let Reply { meta, data } = serde_json::from_str(&reply).map_err(failed)?;
        let cells =
            |cells: Vec<String>| row(cells.into_iter().map(|it| (it != "ᴺᵁᴸᴸ").then_some(it)));
        Ok(Receipt {
            columns: meta,
            rows: data.into_iter().map(cells).collect(),
            ..Default::default()
        })
    }

    async fn remembered(&self, name: &str, is_whole: bool) -> Result<Arc<TableFacts>, Error> {
        let key = (name.to_owned(), is_whole);
        if let Some(facts) = self.facts.lock().await.get(&key) {
            return Ok(facts.clone());
        }
        let facts = Arc::new(match self.context.table(name).filter(|_| is_whole) {
            Some((_, table)) => self.gather(table).await?,
            None => plumbline_semantic::shape(self, name).await?,
        });
        self.facts.lock().await.insert(key, facts.clone());
        Ok(facts)
    }

    fn gather<'b>(
        &'b self,
        table: &'b plumbline_context::Table,
    ) -> futures::future::BoxFuture<'b, Result<TableFacts, Error>> {
        Box::pin(plumbline_semantic::gather(self, self.context, table))
    }
}

impl Database for Remembered<'_> {
    async fn select(&self, sql: String) -> Result<Receipt, Error> {
        self.run(sql, Vec::new()).await
    }

    async fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> Result<Receipt, Error> {
        let named: Vec<_> =
            values.iter().map(|(name, value)| (format!("param_{name}"), *value)).collect();
        self.run(
            sql.to_owned(),
            named.iter().map(|(name, value)| (name.as_str(), *value)).collect(),
        )
        .await
    }
}

impl FactSource for Remembered<'_> {
    async fn describe(&self, sql: &str) -> Result<Vec<Column>, Error> {
        let mut types = self.types.lock().await;
        if !types.contains_key(sql) {
            let text = |row, at| cell(row, at).unwrap_or_default().to_owned();
            let found = self.select(format!("DESCRIBE ({sql})")).await?;
            let columns =
                found.rows.iter().map(|row| Column { name: text(row, 0), r#type: text(row, 1) });
            types.insert(sql.to_owned(), columns.collect());
        }
        Ok(types[sql].clone())
    }

    async fn shape(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        self.remembered(table, false).await
    }

    async fn facts(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        self.remembered(table, true).await
    }
}
