//! The tables that each role can see. They cross the bus only when they have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plumbline_bus::digest_of;
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{ColumnShape, Error, Reason, Receipt, Row, SchemaWatch, TableShape, cell};

use crate::Detector;
use crate::place::Place;

/// By `db.table`.
pub type Catalogue = BTreeMap<String, TableShape>;

/// The last one read under each role, with its digest.
pub type Catalogues = BTreeMap<Option<String>, (String, Arc<Catalogue>)>;

impl Detector {
    /// The databases of these tables, whose domains have one role.
    pub async fn catalogue(
        &self,
        places: &[Place<'_>],
        last: &mut (String, Arc<Catalogue>),
    ) -> Result<Arc<Catalogue>, Error> {
        let databases: BTreeSet<&str> = places.iter().map(|it| database(it.name())).collect();
        let databases = databases.into_iter().map(str::to_owned).collect();
        let domain = places.first().map_or("", |place| &place.domain.name);
        let watch = SchemaWatch { databases, known: last.0.clone() };
        let receipt = self.watch(domain, Watch::Schema(watch)).await?;
        if !receipt.columns.is_empty() {
            *last = (digest_of(&receipt.rows), Arc::new(read(&receipt)));
        }
        Ok(last.1.clone())
    }

    /// A catalogue of one PostgreSQL table, or of none if it is gone.
    pub async fn described(&self, place: Place<'_>) -> Result<Catalogue, Error> {
        let name = place.name().to_owned();
        let rows = match self.watch(&place.domain.name, Watch::Describe(name.clone())).await {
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
    let places = ["database", "table", "engine", "sorting_key", "column", "type", "comment"]
        .map(|name| receipt.columns.iter().position(|column| column.name == name));
    let mut catalogue = Catalogue::new();
    for row in &receipt.rows {
        let [database, table, engine, sorting_key, name, r#type, comment] =
            places.map(|place| text(row, place));
        let empty = TableShape { engine, sorting_key, ..Default::default() };
        let shape = catalogue.entry(format!("{database}.{table}")).or_insert(empty);
        shape.columns.push(ColumnShape { name, r#type, comment });
    }
    catalogue
}

fn text(row: &Row, place: Option<usize>) -> String {
    place.and_then(|place| cell(row, place)).unwrap_or_default().to_owned()
}
