//! Finds the tables that ClickHouse derives from a table with hidden columns, by reading its catalogue.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Code, Error, cell};
use plumbline_sql::guard::{self, Step};
use plumbline_sql::{Allowed, Hidden, HiddenColumns, PARTITION_COLUMNS};

use crate::Result;
use crate::clickhouse::definition::{self, Definition, Target};
use crate::clickhouse::{Session, attempt};

const OWN_DATABASES: &str = "lower(database) NOT IN ('system', 'information_schema', '')";

/// What each table of one server would show of the context's hidden columns.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    /// The context's hidden columns, and those that other tables pass on or compute from them.
    columns: Hidden,
    /// The tables of which any column might show a hidden value, each with the reason.
    closed: BTreeMap<String, String>,
    /// Every table that the reader sees.
    tables: BTreeMap<String, Definition>,
}

/// One pass over the catalogue.
struct Search<'a> {
    session: &'a Session,
    found: Derived,
    /// Each column that has an expression, by table.
    expressions: BTreeMap<String, Vec<(String, String)>>,
    /// The tables whose rows each table serves under the same column names.
    relayed: BTreeMap<String, Vec<String>>,
    /// The tables that have a `hidden_columns` list, and those that store their rows.
    listed: BTreeSet<String>,
    /// For each view, what was known of its sources when its query was last checked.
    checked: BTreeMap<String, Vec<(Option<HiddenColumns>, bool)>>,
}

impl Derived {
    pub async fn load(session: &Session) -> Result<Self> {
        let tables = definition::fetch(session, OWN_DATABASES).await?;
        let sql = format!(
            "SELECT concat(database, '.', table), name, default_expression FROM system.columns \
             WHERE {OWN_DATABASES} AND default_expression != ''"
        );
        let mut expressions = BTreeMap::<_, Vec<_>>::new();
        for row in &session.fetch(&sql).await?.rows {
            let [table, name, sql] =
                [0, 1, 2].map(|index| cell(row, index).unwrap_or_default().to_owned());
            expressions.entry(table).or_default().push((name, sql));
        }
        for it in tables.iter().filter(|it| !it.partition_key.is_empty()) {
            let shown = PARTITION_COLUMNS.map(|name| (name.to_owned(), it.partition_key.clone()));
            expressions.entry(it.table()).or_default().extend(shown);
        }
        let tables: BTreeMap<_, _> = tables.into_iter().map(|it| (it.table(), it)).collect();
        let declared = &session.job.hidden;
        let relayed = tables.iter().filter_map(|(table, it)| {
            let named = |target: &Target| target.among(tables.keys().chain(declared.keys()));
            Some((table.clone(), it.relays()?.1.iter().flat_map(named).collect()))
        });
        let (relayed, (listed, checked)) = (relayed.collect(), Default::default());
        let found = Self { tables, ..Self::default() };
        Search { session, found, expressions, relayed, listed, checked }.run().await
    }

    pub fn knows(&self, table: &str) -> bool {
        self.tables.contains_key(table)
    }

    /// The table's hidden columns, or the refusal of the whole table.
    pub fn hidden_in(&self, table: &str) -> Result<HiddenColumns> {
        let Some(reason) = self.closed.get(table) else {
            return Ok(self.columns.get(table).cloned().unwrap_or_default());
        };
        let message = format!(
            "{table} could show hidden columns, because {reason}. To allow queries on it, list \
             the columns that would show them under `hidden_columns` in its table file."
        );
        Err(Error::new(Code::AccessDenied, message))
    }

    /// The tables that have hidden columns or are refused.
    pub fn affected(&self) -> BTreeSet<&String> {
        self.columns.keys().chain(self.closed.keys()).collect()
    }

    /// The tables whose partitions' names may be made from hidden values.
    pub fn with_hidden_partitions(&self) -> Vec<&str> {
        let is_hidden = |table: &&String| match self.tables.get(*table) {
            Some(it) if it.partition_key.is_empty() => false,
            _ if self.closed.contains_key(*table) => true,
            Some(_) => self.columns[*table].covers(PARTITION_COLUMNS[0]),
            None => false,
        };
        self.affected().into_iter().filter(is_hidden).map(String::as_str).collect()
    }

    /// The materialized views that read hidden columns' tables, and that the reader can't see.
    fn unseen_views(&self) -> BTreeSet<&String> {
        let affected = self.affected().into_iter().filter_map(|table| self.tables.get(table));
        affected.flat_map(|it| &it.dependents).filter(|view| !self.knows(view)).collect()
    }

    /// The affected tables that a definition may read. It errs towards more.
    fn named_in(&self, sql: &str) -> Vec<String> {
        let has_pattern = sql.to_lowercase().contains("merge(") && mentions(sql, "merge");
        let is_named = |table: &&String| {
            has_pattern || table.split_once('.').is_some_and(|(_, name)| mentions(sql, name))
        };
        self.affected().into_iter().filter(is_named).cloned().collect()
    }

    /// Whether text that can't be parsed, and that names `source`, may read a hidden column of it.
    fn may_read(&self, text: &str, source: &str) -> bool {
        let names = self.columns.get(source).into_iter().flat_map(HiddenColumns::names);
        let mut roots = names.filter_map(|name| name.split('.').next());
        self.closed.contains_key(source) || roots.any(|root| mentions(text, root))
    }
}

impl Search<'_> {
    async fn run(mut self) -> Result<Derived> {
        // A list on a Distributed table, say, also holds for the local table that has its rows.
        for (table, hidden) in &self.session.job.hidden {
            for table in self.with_storage(table) {
                self.hide(&table, hidden);
                self.listed.insert(table);
            }
        }
        let tables = Vec::from_iter(self.found.tables.values().cloned());
        loop {
            let before = (self.found.columns.clone(), self.found.closed.len());
            for definition in &tables {
                self.follow_columns(&definition.table());
                self.follow_relay(&definition.table());
                self.follow_source(definition);
                self.follow_query(definition).await?;
            }
            self.follow_unseen_views();
            if (&before.0, before.1) == (&self.found.columns, self.found.closed.len()) {
                return Ok(self.found);
            }
        }
    }

    /// Any table could be the target of a materialized view that the reader can't see.
    fn follow_unseen_views(&mut self) {
        let Some(view) = self.found.unseen_views().first().copied().cloned() else { return };
        let reason = format!(
            "the materialized view {view} reads them, and the reader can't see where it writes (grant \
             it SHOW TABLES on that view)"
        );
        let stores = self.found.tables.values().filter(|it| it.engine != "View");
        for table in Vec::from_iter(stores.map(Definition::table)) {
            self.close(&table, &reason);
        }
    }

    /// The table, and all those in which its rows are stored.
    fn with_storage(&self, table: &str) -> BTreeSet<String> {
        let (mut all, mut pending) = (BTreeSet::new(), vec![table]);
        while let Some(table) = pending.pop() {
            if all.insert(table.to_owned()) {
                pending.extend(self.relayed.get(table).into_iter().flatten().map(String::as_str));
            }
        }
        all
    }

    fn hide(&mut self, table: &str, hidden: &HiddenColumns) {
        if !hidden.is_empty() {
            self.found.columns.entry(table.to_owned()).or_default().extend(hidden.names());
        }
    }

    /// A table's own list is taken to say which of its columns show hidden values.
    fn close(&mut self, table: &str, reason: &str) {
        if !self.listed.contains(table) {
            self.found.closed.entry(table.to_owned()).or_insert_with(|| reason.to_owned());
        }
    }

    /// Columns that are computed from hidden ones, in this table or through `dictGet` or `joinGet`.
    fn follow_columns(&mut self, table: &str) {
        let Some(expressions) = self.expressions.get(table) else { return };
        let mut hidden = self.found.columns.get(table).cloned().unwrap_or_default();
        for (name, sql) in expressions.iter().filter(|(_, sql)| sql.contains("Get")) {
            if self.found.named_in(sql).iter().any(|source| self.found.may_read(sql, source)) {
                hidden.extend([name]);
            }
        }
        if !hidden.is_empty() {
            let columns = Vec::from_iter(expressions.iter().map(|(name, sql)| (&**name, &**sql)));
            self.hide(table, &hidden.with_computed(&columns));
        }
    }

    fn follow_relay(&mut self, table: &str) {
        for source in self.relayed.get(table).cloned().unwrap_or_default() {
            self.inherit(table, &source);
            if let Some(reason) = self.found.closed.get(&source).cloned() {
                self.close(table, &reason);
            }
        }
    }

    /// Hides the columns that have the names of the source's hidden ones.
    fn inherit(&mut self, table: &str, source: &str) {
        self.hide(table, &self.found.columns.get(source).cloned().unwrap_or_default());
    }

    /// Dictionaries, and the other tables whose definitions name a table in some way of their own.
    fn follow_source(&mut self, definition: &Definition) {
        const READERS: [&str; 6] =
            ["CLICKHOUSE(", "Dictionary(", "Executable", "Loop(", "Remote", "TimeSeries"];
        let (table, source) = (definition.table(), definition.source());
        let is_function = source.starts_with(char::is_lowercase);
        let is_followed = !definition.select.is_empty()
            || self.relayed.get(&table).is_some_and(|it| !it.is_empty());
        if is_followed || !(is_function || READERS.iter().any(|it| source.starts_with(it))) {
            return;
        }
        let has_query = mentions(source, "SELECT");
        for named in self.found.named_in(source).into_iter().filter(|it| *it != table) {
            let takes_all = has_query && (source.contains('*') || mentions(source, "COLUMNS"));
            if takes_all || self.found.may_read(&definition.create, &named) {
                self.inherit(&table, &named);
                self.close(&table, &format!("{table} is made from {named}"));
            }
        }
    }

    /// A view's query passes the guard's check of hidden columns, or what it gives is closed.
    async fn follow_query(&mut self, definition: &Definition) -> Result<()> {
        let (view, select) = (definition.table(), &definition.select);
        if select.is_empty() {
            return Ok(());
        }
        let sources = self.found.named_in(select);
        let state = |source: &String| {
            (self.found.columns.get(source).cloned(), self.found.closed.contains_key(source))
        };
        let state = Vec::from_iter(sources.iter().map(state));
        if self.checked.insert(view.clone(), state.clone()) == Some(state) {
            return Ok(());
        }
        let reason = match self.unseen_in(select) {
            Some(unseen) => format!(
                "{view} reads {unseen}, which the reader can't see (grant it SHOW TABLES there)"
            ),
            None if sources.is_empty() || self.keeps_clear(select).await? => return Ok(()),
            None => format!("{view} may read them from {}", sources.join(", ")),
        };
        // A materialized view writes what it reads to its target.
        for table in self.with_storage(&view) {
            sources.iter().for_each(|source| self.inherit(&table, source));
            self.close(&table, &reason);
        }
        Ok(())
    }

    /// A table that the query reads and of which nothing is known. It could be derived too.
    fn unseen_in(&self, select: &str) -> Option<String> {
        let named = guard::tables_named(select).into_iter().filter(|it| {
            let database = it.database.as_deref().unwrap_or_default().to_lowercase();
            it.name != "*" && !["system", "information_schema", ""].contains(&&*database)
        });
        named.map(|it| it.to_string()).find(|it| !self.found.knows(it) && !self.listed.contains(it))
    }

    async fn keeps_clear(&self, select: &str) -> Result<bool> {
        let Derived { columns, closed, tables } = &self.found;
        let known = tables.keys().chain(columns.keys()).filter_map(|it| it.split_once('.'));
        let databases: BTreeSet<_> =
            known.map(|(database, _)| database).chain(["system"]).collect();
        let everything = Vec::from_iter(databases.into_iter().map(|it| format!("{it}.*")));
        let allowed = Allowed::new(&everything, None).hiding(columns);
        let Ok(Step::Ask(probe)) = guard::begin(select, &allowed) else { return Ok(false) };
        let Ok(tree) = attempt(self.session.fetch(probe.statement()).await)? else {
            return Ok(false);
        };
        let lines: Vec<String> = tree.firsts().map(str::to_owned).collect();
        let Ok(read) = probe.judge(&lines, &allowed) else { return Ok(false) };
        let reads_closed = |table: &String| !Target::named(table).among(closed.keys()).is_empty();
        let may_be_table = |name: &plumbline_sql::TableName| {
            let is_it = |it: &&String| it.split_once('.').is_some_and(|it| it.1 == name.name);
            self.found.affected().iter().any(is_it)
        };
        Ok(!tree.truncated
            && !read.tables.iter().any(reads_closed)
            && !read.presumed.iter().any(may_be_table))
    }
}

/// Whether `name` stands in the text as a whole word, in any letter case.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    let (text, name) = (text.to_lowercase(), name.to_lowercase());
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(&name).any(|(at, _)| {
        // A definition prints a line break in a string as `\n`.
        let before = ["\\n", "\\t"]
            .iter()
            .fold(&text[..at], |it, end| if it.ends_with(end) { "" } else { it });
        !before.ends_with(in_word) && !text[at + name.len()..].starts_with(in_word)
    })
}
