//! Runs a table's metrics and declared checks, for `plumbline context check --live`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use plumbline_proto::{Code, Column, Error, Receipt, ReceiptKind, TableFacts, cell, row};
use plumbline_semantic::{About, CheckKind, Database, FactSource, Facts, Severity};

use crate::Executor;
use crate::grant::Grant;

impl Executor {
    /// A row for each check: `check`, `ok` (1 or 0) and `detail`. One that passes may still have
    /// something to say, and then its `remark` is `warning` or `note`.
    pub async fn check_table(&self, grant: &Grant, name: &str) -> Result<Receipt, Error> {
        let tables = vec![name.to_owned()];
        let grant = &grant.narrowed_to(&tables)?;
        self.forget_shapes();
        let mut rows = Vec::new();
        let mut add = |check: &str, ok: bool, detail: &str, remark: &str| {
            rows.push(row([check, if ok { "1" } else { "0" }, detail, remark].map(Some)));
        };
        let facts = self.facts(grant, name, Some(Duration::ZERO)).await?;
        for detail in self.warehouse.missing_hidden_columns(&grant.job, name).await? {
            add("each hidden column exists", false, &detail, "");
        }
        let facts = self.facts_to_check(grant, name, facts).await?;
        let checks = plumbline_semantic::check_sql(&grant.setting(), name, &facts)?;
        let table = grant.context.table(name).filter(|_| !checks.is_empty());
        let mut causes = Vec::new();
        for found in table
            .iter()
            .flat_map(|(_, it)| plumbline_semantic::findings(&grant.context, it, &facts))
        {
            match found.severity {
                Severity::Error => add(&found.check, false, &found.detail, ""),
                Severity::Warning => add(&found.check, true, &found.detail, "warning"),
                Severity::Note => add(&found.check, true, &found.detail, "note"),
            }
            causes.push(found.detail);
        }
        let mut broken = Vec::new();
        for check in checks {
            // A metric that fails alone would fail again over time and with each dimension.
            if matches!(check.about, About::Metric(_)) && broken.contains(&check.about) {
                continue;
            }
            match self.check(grant, check.kind).await {
                Ok((ok, detail)) => add(&check.description, ok, &detail, ""),
                Err(error) if error.code == Code::SourceUnavailable => return Err(error),
                // One cause can stop every metric, and is reported once.
                Err(error) if causes.contains(&error.message) => {}
                Err(error) => {
                    add(&check.description, false, &error.message, "");
                    causes.push(error.message);
                    broken.push(check.about);
                }
            }
        }
        let column = |name: &str| Column { name: name.to_owned(), r#type: "String".to_owned() };
        let columns = ["check", "ok", "detail", "remark"].map(column).into();
        Ok(Receipt {
            kind: ReceiptKind::Schema.into(),
            columns,
            rows,
            tables,
            ..Default::default()
        })
    }

    /// A table's facts, with those of the tables that it joins, or that its checks' metrics read.
    pub async fn facts_to_check(
        &self,
        grant: &Grant,
        name: &str,
        own: Arc<TableFacts>,
    ) -> Result<Facts, Error> {
        let (reader, context) = (self.reader(grant), &grant.context);
        let Some((_, table)) = context.table(name) else { return Ok(Facts::default()) };
        let mut facts = plumbline_semantic::facts_around(&reader, context, table, own).await?;
        let own =
            table.checks.iter().filter_map(|it| Some(format!("{name}.{}", it.metric.as_ref()?)));
        let checked = own.chain(table.checks.iter().filter_map(|it| it.reconciles_with.clone()));
        let mut others = BTreeSet::new();
        for metric in checked {
            others.extend(metric.rsplit_once('.').map(|(table, _)| table.to_owned()));
            others
                .extend(context.bases().get(&metric).into_iter().flat_map(|it| it.tables.clone()));
        }
        for other in others.iter().filter(|other| *other != name) {
            if let Ok(found) = reader.facts(other).await {
                facts = facts.with(other, found);
            }
        }
        Ok(facts)
    }

    pub async fn check(&self, grant: &Grant, kind: CheckKind) -> Result<(bool, String), Error> {
        let reader = self.reader(grant);
        match kind {
            CheckKind::Metric(query) => {
                let plan = self.compile(grant, &query).await?;
                reader.select(plan.sql).await.map(|_| (true, String::new()))
            }
            CheckKind::Sql(sql) => {
                let row = reader.select(sql?).await?.rows.pop().unwrap_or_default();
                Ok((
                    matches!(cell(&row, 0), Some("1" | "true")),
                    cell(&row, 1).unwrap_or_default().to_owned(),
                ))
            }
        }
    }

    /// For when a table may have been altered a moment ago.
    pub fn forget_shapes(&self) {
        self.types.clear();
        self.shapes.clear();
    }
}
