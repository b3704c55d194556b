//! A real ClickHouse as the compiler's catalogue.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use plumbline_context::Context;
use plumbline_proto::{Code, Column, Error, Reason, Receipt, TableFacts, cell, row};
use plumbline_testkit::ClickHouse;
use serde_json::Value;

use crate::{Database, FactSource};

/// A table, and the text of its file.
type Key = (String, Option<String>);

/// No test changes a table once it has asked about it, unless it
/// means to show what happens between scans.
static FACTS: Mutex<BTreeMap<Key, Arc<TableFacts>>> = Mutex::new(BTreeMap::new());

static ROLLUPS: Mutex<BTreeMap<String, crate::rollup::Rollup>> = Mutex::new(BTreeMap::new());

pub struct Reader<'a> {
    pub server: &'a ClickHouse,
    pub context: &'a Context,
    pub settings: &'a [(&'a str, &'a str)],
}

pub async fn select(
    server: &ClickHouse,
    sql: &str,
    settings: &[(&str, &str)],
) -> Result<Receipt, Error> {
    let mut parameters = vec![
        ("readonly", "2"),
        ("default_format", "JSONCompact"),
        ("output_format_json_quote_64bit_integers", "1"),
        ("output_format_json_quote_decimals", "1"),
        ("output_format_json_quote_denormals", "1"),
        ("http_write_exception_in_output_format", "0"),
    ];
    parameters.extend(settings);
    let reply = server.server.admin(sql.to_owned(), &parameters).await.map_err(|error| {
        let said = error.to_string().replace("ClickHouse said: ", "");
        let number =
            said.split_once("Code: ").and_then(|(_, it)| it.split('.').next()?.parse().ok());
        let error = Error::new(Code::SqlError, format!("{said}\nin:\n{sql}"));
        crate::as_refusal(error.due_to(number.and_then(Reason::of_clickhouse)))
    })?;
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let text = |cell: &Value| match cell {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let rows = reply["data"].as_array().unwrap().iter();
    Ok(Receipt {
        id: "r1".to_owned(),
        sql: sql.to_owned(),
        columns: serde_json::from_value(reply["meta"].clone()).unwrap(),
        rows: rows.map(|cells| row(cells.as_array().unwrap().iter().map(text))).collect(),
        ..Receipt::default()
    })
}

impl Database for Reader<'_> {
    async fn select(&self, sql: String) -> Result<Receipt, Error> {
        select(self.server, &sql, self.settings).await
    }

    async fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> Result<Receipt, Error> {
        let named: Vec<_> =
            values.iter().map(|(name, value)| (format!("param_{name}"), *value)).collect();
        let named: Vec<_> = named.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        select(self.server, sql, &named).await
    }
}

impl Reader<'_> {
    /// Makes the planner take a table for one of this many rows.
    pub async fn enlarge(&self, name: &str, rows: u64) {
        self.facts(name).await.unwrap();
        for (_, facts) in FACTS.lock().unwrap().iter_mut().filter(|(key, _)| key.0 == name) {
            Arc::make_mut(facts).rows = Some(rows);
        }
    }

    async fn remembered(
        &self,
        key: Key,
        load: impl Future<Output = Result<TableFacts, Error>>,
    ) -> Result<Arc<TableFacts>, Error> {
        if let Some(facts) = FACTS.lock().unwrap().get(&key) {
            return Ok(facts.clone());
        }
        let facts = Arc::new(load.await?);
        FACTS.lock().unwrap().insert(key, facts.clone());
        Ok(facts)
    }
}

impl FactSource for Reader<'_> {
    async fn describe(&self, sql: &str) -> Result<Vec<Column>, Error> {
        let found = self.select(format!("DESCRIBE ({sql})")).await?;
        let text = |row, at| cell(row, at).unwrap().to_owned();
        Ok(found
            .rows
            .iter()
            .map(|row| Column { name: text(row, 0), r#type: text(row, 1) })
            .collect())
    }

    async fn shape(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        self.remembered((table.to_owned(), None), crate::shape(self, table)).await
    }

    /// The tests reconcile them themselves.
    async fn rollups(&self, table: &str) -> Vec<crate::rollup::Rollup> {
        let mut found = Vec::new();
        for name in &self.context.table(table).unwrap().1.rollups {
            let known = ROLLUPS.lock().unwrap().get(name).cloned();
            let rollup = match known {
                Some(rollup) => rollup,
                None => crate::rollup::describe(self, table, name).await.unwrap().unwrap(),
            };
            ROLLUPS.lock().unwrap().insert(name.clone(), rollup.clone());
            found.push(rollup);
        }
        found
    }

    async fn facts(&self, name: &str) -> Result<Arc<TableFacts>, Error> {
        let (_, table) = self.context.table(name).unwrap();
        let key = (name.to_owned(), self.context.files.get(&table.file).cloned());
        self.remembered(key, Box::pin(crate::gather(self, self.context, table))).await
    }
}
