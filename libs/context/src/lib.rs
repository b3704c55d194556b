//! Internal: loads and validates a context repo. It knows nothing of git, the bus or a database.

mod access;
mod check;
mod confirmed;
mod domain;
mod folder;
mod grain;
mod limits;
mod load;
mod metric;
mod nearest;
mod outline;
mod problem;
mod report;
mod schema;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod unit;
mod write;

use std::collections::BTreeMap;

pub use access::Closed;
pub use check::Sql;
pub use confirmed::{Confirmed, ConfirmedFile};
pub use domain::*;
pub use folder::{is_kept, read_folder};
pub use grain::TermGrain;
pub use metric::*;
pub use nearest::{nearest, suggest};
pub use plumbline_proto::BUILT_IN_DOMAINS;
pub use problem::{Problem, Problems};
pub use schema::schemas;
pub use settings::*;
pub use table::*;
pub use unit::Unit;
pub use write::{pruned, to_yaml};

/// A repo's text files, by their `/`-separated path from its root.
pub type Files = BTreeMap<String, String>;

/// A context repo that has passed validation.
#[derive(Clone, Debug)]
pub struct Context {
    pub settings: Settings,
    pub glossary: Glossary,
    pub domains: BTreeMap<String, Domain>,
    pub files: Files,
    /// Mistakes that don't stop the repo from being used.
    pub warnings: Vec<Problem>,
}

impl Context {
    /// Every table, with the domain that owns it.
    pub fn tables(&self) -> impl Iterator<Item = (&Domain, &Table)> {
        self.domains.values().flat_map(|domain| domain.tables.iter().map(move |t| (domain, t)))
    }

    /// The table named `db.table`, with the domain that owns it.
    pub fn table(&self, name: &str) -> Option<(&Domain, &Table)> {
        self.tables().find(|(_, table)| table.table == name)
    }

    /// The tables that a domain may read: its own, then those that it lists under `uses`.
    pub fn tables_of<'a>(&'a self, domain: &'a Domain) -> impl Iterator<Item = &'a Table> {
        let used = domain.spec.uses.iter().filter_map(|name| self.table(name));
        domain.tables.iter().chain(used.map(|(_, table)| table))
    }
}
