//! Lists the tables that each ClickHouse role can see. The list is sent over the bus only when it has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plumbline_bus::digest_of;
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{ColumnShape, Error, Reason, Receipt, Row, SchemaWatch, TableShape, cell};

use crate::Detector;
use crate::watched_table::WatchedTable;

/// Each table's engine and columns, by `db.table`.
pub type Catalogue = BTreeMap<String, TableShape>;

/// The last catalogue that was read under each role, with its digest.
pub type Catalogues = BTreeMap<Option<String>, (String, Arc<Catalogue>)>;

impl Detector {
    /// Reads the catalogue of the databases that hold these tables. Their domains must all have the same role.
    pub async fn catalogue(
        &self,
        watched_tables: &[WatchedTable<'_>],
        last: &mut (String, Arc<Catalogue>),
    ) -> Result<Arc<Catalogue>, Error> {
        let databases: BTreeSet<&str> =
            watched_tables.iter().map(|it| database(it.name())).collect();
        let databases = databases.into_iter().map(str::to_owned).collect();
        let domain = watched_tables.first().map_or("", |watched| &watched.domain.name);
        let watch = SchemaWatch { databases, known: last.0.clone() };
        let receipt = self.watch(domain, Watch::Schema(watch)).await?;
        if !receipt.columns.is_empty() {
            *last = (digest_of(&receipt.rows), Arc::new(read(&receipt)));
        }
        Ok(last.1.clone())
    }

    /// Returns a catalogue with this one PostgreSQL table, or an empty one if the table is gone.
    pub async fn described(&self, watched: WatchedTable<'_>) -> Result<Catalogue, Error> {
        let name = watched.name().to_owned();
        let rows = match self.watch(&watched.domain.name, Watch::Describe(name.clone())).await {
            Err(error) if error.why() == Some(Reason::NoVisibleColumns) => {
                return Ok(Catalogue::new());
            }
            outcome => outcome?.rows,
        };
        let column = |row| ColumnShape {
            name: text(row, Some(0)),
            r#type: text(row, Some(1)),
            comment: text(row, Some(2)),
        };
        let shape = TableShape { columns: rows.iter().map(column).collect(), ..Default::default() };
        Ok(Catalogue::from([(name, shape)]))
    }
}

pub fn database(table: &str) -> &str {
    table.split('.').next().unwrap_or_default()
}

fn read(receipt: &Receipt) -> Catalogue {
    let indexes = ["database", "table", "engine", "sorting_key", "column", "type", "comment"]
        .map(|name| receipt.columns.iter().position(|column| column.name == name));
    let mut catalogue = Catalogue::new();
    for row in &receipt.rows {
        let [database, table, engine, sorting_key, name, r#type, comment] =
            indexes.map(|index| text(row, index));
        let empty = TableShape { engine, sorting_key, ..Default::default() };
        let shape = catalogue.entry(format!("{database}.{table}")).or_insert(empty);
        shape.columns.push(ColumnShape { name, r#type, comment });
    }
    catalogue
}

fn text(row: &Row, index: Option<usize>) -> String {
    index.and_then(|index| cell(row, index)).unwrap_or_default().to_owned()
}
