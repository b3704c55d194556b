//! What the published context lets its domains read, for `doctor` and `fences`.

use plumbline_context::Source;
use plumbline_proto::USAGE;
use plumbline_sql::hidden_columns;
use plumbline_warehouse::Scope;

use crate::Executor;

impl Executor {
    pub async fn scope(&self) -> Scope {
        let Ok(context) = self.contexts.published().await else { return Scope::default() };
        let mut scope = Scope {
            hidden: hidden_columns(&[&**context], Source::Clickhouse),
            hidden_in_postgres: hidden_columns(&[&**context], Source::Postgres),
            ..Scope::default()
        };
        // The writer reads the usage domain's tables.
        for domain in context.domains.values().filter(|domain| domain.name != USAGE) {
            for table in context.tables_of(domain).filter(|it| it.source == Source::Clickhouse) {
                let tables = scope.tables.entry(domain.spec.role.clone()).or_default();
                tables.insert(table.table.clone());
            }
        }
        scope
    }
}
