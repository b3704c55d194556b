//! A table that is checked for drift, with the domain and context that it belongs to.

use plumbline_catalog::{BUILT_IN_DOMAINS, Catalog};
use plumbline_context::{Domain, Status, Table};
use plumbline_proto::{Drift, DriftKind};

use crate::mentions;

#[derive(Clone, Copy)]
pub struct WatchedTable<'a> {
    pub context: &'a Catalog,
    pub domain: &'a Domain,
    pub table: &'a Table,
}

impl<'a> WatchedTable<'a> {
    /// Skips deprecated tables, which are expected to go stale, and Plumbline's built-in tables.
    pub fn all(context: &'a Catalog) -> impl Iterator<Item = Self> {
        let watched_tables =
            context.tables().map(move |(domain, table)| Self { context, domain, table });
        watched_tables.filter(|watched| {
            watched.table.status != Status::Deprecated
                && !BUILT_IN_DOMAINS.contains(&watched.domain.name.as_str())
        })
    }

    pub fn find(context: &'a Catalog, name: &str) -> Option<Self> {
        Self::all(context).find(|watched| watched.name() == name)
    }

    pub fn name(&self) -> &'a str {
        &self.table.table
    }

    /// The table, and those that it joins.
    pub fn reads(&self) -> Vec<String> {
        let joined = self.table.joins.iter().map(|join| &join.table);
        joined.chain([&self.table.table]).cloned().collect()
    }

    /// The same, and the tables that one of its metrics rests on.
    pub fn reads_for(&self, metric: &str) -> Vec<String> {
        let basis = self.context.bases().get(&format!("{}.{metric}", self.name()));
        self.reads().into_iter().chain(basis.into_iter().flat_map(|it| it.tables.clone())).collect()
    }

    /// Builds a drift for one column, or for the whole table if `column` is empty.
    pub fn drift(&self, kind: DriftKind, column: &str, detail: String) -> Drift {
        let metrics = mentions::metrics(self.context, self.table, column);
        let bank = self.domain.questions.iter();
        let questions = bank.filter(|it| mentions::concerns(it, self.table, column, &metrics));
        Drift {
            table: self.name().to_owned(),
            column: column.to_owned(),
            questions: questions.map(|question| question.id.clone()).collect(),
            metrics,
            file: self.table.file.clone(),
            ..in_domain(Some(self.domain), kind, detail)
        }
    }

    /// Limits the drift to one metric.
    pub fn narrowed(&self, drift: Drift, metric: &str) -> Drift {
        Drift { metrics: vec![format!("{}.{metric}", self.name())], ..drift }
    }
}

pub fn in_domain(domain: Option<&Domain>, kind: DriftKind, detail: String) -> Drift {
    let (domain, owner) =
        domain.map(|it| (it.name.clone(), it.spec.owner.clone())).unwrap_or_default();
    Drift { kind: kind.into(), domain, owner, detail, ..Default::default() }
}
