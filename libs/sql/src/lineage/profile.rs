//! What is known of a table: from its file in the context, and from how the database stores it.

use std::collections::BTreeSet;

use plumbline_context::{Context, Snapshot, Table};
use plumbline_proto::{Merging, Storage};

use crate::TableName;
use crate::outline::expr;
use crate::tokens::{self, Kind};

/// A test that every row which exists passes.
pub struct Marker {
    /// The test, as SQL.
    pub live: String,
    pub columns: Vec<String>,
    /// The strings that it compares with.
    pub texts: Vec<String>,
    /// A row's latest version can fail it while older ones pass.
    pub is_deletion: bool,
    /// `FINAL` applies it.
    pub by_engine: bool,
}

pub struct Profile<'a> {
    /// As `db.table`.
    pub name: &'a str,
    pub file: Option<&'a Table>,
    pub storage: Storage,
    /// The sets of columns that all versions of a row share, and no other row.
    pub identities: Vec<Vec<String>>,
    /// The columns on which the context's joins to this table match one row.
    pub join_keys: Vec<Vec<String>>,
    pub version: Option<String>,
    pub time: Vec<String>,
    pub markers: Vec<Marker>,
    /// Columns that it is known to have.
    pub columns: BTreeSet<String>,
    /// The statement names no other column of it.
    pub is_described: bool,
}

fn columns_in(sql: &str) -> Vec<String> {
    let references = expr::references(&tokens::paired(sql).unwrap_or_default());
    references.into_iter().filter(|it| it.qualifier.is_none()).map(|it| it.name).collect()
}

impl<'a> Profile<'a> {
    pub fn new(context: &'a Context, name: &'a str, storage: Option<Storage>) -> Self {
        let is_described = storage.is_some();
        let storage = storage.unwrap_or_default();
        let file = context.table(name).map(|(_, table)| table);
        let merges = !matches!(storage.merging(), Merging::Unspecified | Merging::None);
        let sorted = storage.sorting_key.iter().filter(|_| merges).flat_map(|it| columns_in(it));
        let grain = file.iter().flat_map(|it| &it.grain).flat_map(|it| columns_in(it));
        let mut identities: Vec<Vec<String>> = vec![grain.collect(), sorted.collect()];
        identities.retain(|key| !key.is_empty());
        let joins = context.tables().flat_map(|(_, other)| &other.joins);
        let joins = joins.filter(|join| join.table == name);
        let declared = file.and_then(|it| columns_in(it.dedupe_latest.as_ref()?).pop());
        let mut profile = Self {
            name,
            file,
            identities,
            join_keys: joins.map(|join| join.on.values().cloned().collect()).collect(),
            version: declared.or(Some(storage.version.clone()).filter(|it| !it.is_empty())),
            time: file.iter().flat_map(|it| &it.time).flat_map(|it| columns_in(it)).collect(),
            markers: markers(file, &storage),
            columns: storage.named_columns.iter().cloned().collect(),
            is_described,
            storage,
        };
        if !profile.is_described {
            profile.columns = profile.mentioned_columns();
        }
        profile
    }

    fn mentioned_columns(&self) -> BTreeSet<String> {
        let keys = self.identities.iter().chain(&self.join_keys).flatten();
        let marked = self.markers.iter().flat_map(|marker| &marker.columns);
        let stored = self.storage.combined.keys().chain([&self.storage.sign]);
        let mut columns: BTreeSet<String> = keys
            .chain(marked)
            .chain(stored)
            .chain(&self.version)
            .chain(&self.time)
            .cloned()
            .collect();
        let Some(file) = self.file else { return columns };
        let dimensions = file.dimensions.iter().map(|it| it.expr.as_ref().unwrap_or(&it.name));
        let metrics = file.metrics.iter().flat_map(|it| [&it.expr, &it.filter, &it.time]).flatten();
        let fragments = dimensions
            .chain(metrics)
            .chain(file.segments.iter().map(|it| &it.filter))
            .chain(file.amounts.iter().map(|it| &it.raw))
            .chain(file.joins.iter().flat_map(|it| it.on.keys()))
            .chain(file.snapshot.iter().flat_map(|it| &it.entity));
        columns.extend(fragments.flat_map(|sql| columns_in(sql)));
        columns.extend(file.columns.keys().cloned());
        columns
    }

    pub fn is_written_as(&self, written: &TableName) -> bool {
        let own = TableName::parse(self.name);
        own.name == written.name && (written.database.is_none() || written.database == own.database)
    }

    pub fn has_versions(&self) -> bool {
        let storage = &self.storage;
        let merges = match storage.merging() {
            Merging::Unspecified => self.file.is_some_and(|it| it.use_final),
            // With a CDC tool's version column, a plain table is a log of changes.
            Merging::None => {
                !storage.version.is_empty() && storage.engine != "View" && self.snapshot().is_none()
            }
            _ => true,
        };
        merges || !storage.unresolved.is_empty() || self.is_deduplicated()
    }

    pub fn is_deduplicated(&self) -> bool {
        self.file.is_some_and(|it| it.dedupe_latest.is_some())
    }

    /// Whether `FINAL` leaves one version of each row.
    pub fn final_is_enough(&self) -> bool {
        let Storage { scattered, unresolved, .. } = &self.storage;
        // The engine keeps two versions of a row apart if they differ in its sorting key.
        let merges_less = matches!(&self.identities[..], [grain, sorted] if self.is_deduplicated()
            && sorted.iter().any(|column| !grain.contains(column)));
        !scattered
            && !merges_less
            && unresolved.is_empty()
            && self.storage.merging() != Merging::None
    }

    /// Whether rows with the same key add up to the true row, instead of replacing one another.
    pub fn is_rollup(&self) -> bool {
        matches!(self.storage.merging(), Merging::Summing | Merging::Aggregating)
    }

    /// Whether a column may differ between the versions of a row in a way that matters.
    pub fn may_change(&self, column: &str) -> bool {
        let mut lasting = self.identities.iter().flatten().chain(&self.time).chain(&self.version);
        !lasting.any(|own| own == column)
    }

    pub fn snapshot(&self) -> Option<&'a Snapshot> {
        self.file?.snapshot.as_ref().filter(|_| !self.time.is_empty())
    }

    pub fn is_time(&self, column: &str) -> bool {
        self.time.iter().any(|own| own == column)
    }

    /// Whether the context says that many of its rows may belong to one of the other's.
    pub fn refers_to(&self, other: &Self) -> bool {
        self.file.is_some_and(|file| file.joins.iter().any(|join| join.table == other.name))
    }
}

fn markers(file: Option<&Table>, storage: &Storage) -> Vec<Marker> {
    let mut markers: Vec<Marker> = Vec::new();
    for stored in &storage.delete_markers {
        let is_tools = |marker: &Marker| marker.is_deletion && !marker.by_engine;
        let marker = Marker {
            live: stored.live.clone(),
            columns: vec![stored.column.clone()],
            texts: Vec::new(),
            is_deletion: !stored.marks_current,
            by_engine: stored.by_engine,
        };
        // Debezium marks a deletion in both `__deleted` and `__op`, so a test of either is enough.
        match markers.iter_mut().find(|other| is_tools(other) && is_tools(&marker)) {
            Some(other) => other.columns.extend(marker.columns),
            None => markers.push(marker),
        }
    }
    let filter = file.and_then(|it| it.filter.as_deref()).unwrap_or_default();
    let tokens = tokens::paired(filter).unwrap_or_default();
    let mut tests = expr::conjuncts(&tokens);
    // The AND of a BETWEEN divides no tests.
    if tokens.iter().any(|token| token.is("BETWEEN")) {
        tests = vec![&tokens];
    }
    for test in tests {
        let live = &filter[test[0].start..test[test.len() - 1].end()];
        let columns = columns_in(live);
        let is_stored =
            |it: &Marker| it.is_deletion && columns.iter().all(|name| it.columns.contains(name));
        if columns.is_empty() || markers.iter().any(is_stored) {
            continue;
        }
        let texts = test.iter().filter(|token| token.kind == Kind::Text);
        markers.push(Marker {
            live: live.to_owned(),
            is_deletion: columns.iter().any(|name| name.to_lowercase().contains("delet")),
            columns,
            texts: texts.map(|token| token.value().into_owned()).collect(),
            by_engine: false,
        });
    }
    markers
}
