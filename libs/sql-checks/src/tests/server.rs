//! A real ClickHouse, read as the sql-executor reads it, but without its guard.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use plumbline_context::Context;
use plumbline_proto::{
    Code, Column, Error, MetricQuery, Receipt, ReceiptKind, TableFacts, cell, row,
};
use plumbline_semantic::{Database, FactSource, Setting};
use plumbline_testkit::ClickHouse;
use serde_json::Value;

use crate::Warehouse;

pub struct Reader<'a> {
    server: &'a ClickHouse,
    pub context: &'a Context,
    pub as_of: &'a str,
    /// How many probes have run.
    pub probes: AtomicUsize,
    facts: Mutex<BTreeMap<String, Arc<TableFacts>>>,
}

impl<'a> Reader<'a> {
    pub fn new(server: &'a ClickHouse, context: &'a Context, as_of: &'a str) -> Self {
        Self { server, context, as_of, probes: AtomicUsize::new(0), facts: Mutex::default() }
    }

    async fn query(&self, sql: &str, settings: &[(&str, &str)]) -> Result<Receipt, Error> {
        let mut parameters = vec![
            ("readonly", "2"),
            ("default_format", "JSONCompact"),
            ("output_format_json_quote_64bit_integers", "1"),
            ("output_format_json_quote_decimals", "1"),
            ("output_format_json_quote_denormals", "1"),
            ("http_write_exception_in_output_format", "0"),
        ];
        parameters.extend(settings);
        let reply = self.server.server.admin(sql.to_owned(), &parameters).await;
        let reply =
            reply.map_err(|error| Error::new(Code::SqlError, format!("{error:#}\nin: {sql}")))?;
        let reply: Value = serde_json::from_str(&reply).unwrap();
        let text = |cell: &Value| match cell {
            Value::Null => None,
            Value::String(text) => Some(text.trim_end_matches('\0').to_owned()),
            other => Some(other.to_string()),
        };
        let rows = reply["data"].as_array().unwrap().iter();
        Ok(Receipt {
            kind: ReceiptKind::Sql.into(),
            sql: sql.to_owned(),
            columns: serde_json::from_value(reply["meta"].clone()).unwrap(),
            rows: rows.map(|cells| row(cells.as_array().unwrap().iter().map(text))).collect(),
            ..Receipt::default()
        })
    }

    /// The receipt of a statement that a model wrote.
    pub async fn receipt(&self, sql: &str) -> Receipt {
        let mut receipt = self.query(sql, &[("join_use_nulls", "1")]).await.unwrap();
        for (_, table) in self.context.tables().filter(|(_, it)| sql.contains(&it.table)) {
            receipt
                .storage
                .extend(plumbline_sql::storage(&self.shape(&table.table).await.unwrap(), sql));
            receipt.tables.push(table.table.clone());
        }
        receipt
    }

    fn count(&self, outcome: Result<Receipt, Error>) -> Result<Receipt, Error> {
        self.probes.fetch_add(1, Ordering::Relaxed);
        outcome.inspect_err(|error| println!("A probe failed: {}", error.message))
    }
}

impl Database for Reader<'_> {
    async fn select(&self, sql: String) -> Result<Receipt, Error> {
        self.query(&sql, &[]).await
    }

    async fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> Result<Receipt, Error> {
        let named: Vec<_> =
            values.iter().map(|(name, value)| (format!("param_{name}"), *value)).collect();
        let named: Vec<_> = named.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        self.query(sql, &named).await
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
        let key = format!("shape of {table}");
        if !self.facts.lock().unwrap().contains_key(&key) {
            let shape = Arc::new(plumbline_semantic::shape(self, table).await?);
            self.facts.lock().unwrap().insert(key.clone(), shape);
        }
        Ok(self.facts.lock().unwrap()[&key].clone())
    }

    async fn facts(&self, name: &str) -> Result<Arc<TableFacts>, Error> {
        if !self.facts.lock().unwrap().contains_key(name) {
            let (_, table) = self.context.table(name).unwrap();
            let facts = Box::pin(plumbline_semantic::gather(self, self.context, table)).await?;
            self.facts.lock().unwrap().insert(name.to_owned(), Arc::new(facts));
        }
        Ok(self.facts.lock().unwrap()[name].clone())
    }
}

impl Warehouse for Reader<'_> {
    async fn run(&self, sql: String) -> Result<Receipt, Error> {
        self.count(self.query(&sql, &[("join_use_nulls", "1")]).await)
    }

    async fn metric(&self, query: MetricQuery) -> Result<Receipt, Error> {
        let (domain, _) =
            self.context.tables().find(|(_, it)| query.metrics[0].contains(&it.table)).unwrap();
        let setting = Setting { context: self.context, domain: &domain.name, timezone: "" };
        let run = async {
            let now = self.as_of.parse().unwrap();
            plumbline_semantic::compile(&setting, &query, now, self).await?.run(self).await
        };
        self.count(Box::pin(run).await)
    }

    async fn facts(&self, table: &str) -> Result<Arc<TableFacts>, Error> {
        FactSource::facts(self, table).await
    }
}
