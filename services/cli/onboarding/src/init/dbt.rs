//! Descriptions from a dbt project's `manifest.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::catalogue::Found;

#[derive(Default, Deserialize)]
pub struct Manifest {
    nodes: BTreeMap<String, Node>,
    #[serde(default)]
    sources: BTreeMap<String, Node>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    resource_type: String,
    /// ClickHouse's database.
    schema: Option<String>,
    name: String,
    /// A model's name in the warehouse.
    alias: Option<String>,
    /// A source's name in the warehouse.
    identifier: Option<String>,
    description: Option<String>,
    columns: BTreeMap<String, Described>,
}

#[derive(Deserialize)]
struct Described {
    description: Option<String>,
}

impl Manifest {
    pub fn read(file: &Path) -> Result<Self> {
        let read = || {
            anyhow::Ok(serde_json::from_str(
                fs::read_to_string(file)?.trim_start_matches('\u{feff}'),
            )?)
        };
        read().with_context(|| {
            format!(
                "{} isn't a dbt manifest. `dbt parse` writes target/manifest.json",
                file.display()
            )
        })
    }

    /// Puts dbt's descriptions in place of the warehouse's comments. Returns how many tables it knew.
    pub fn describe(&self, tables: &mut [Found]) -> usize {
        let nodes: Vec<_> = tables.iter().map(|table| self.node_of(table, tables)).collect();
        let known = tables.iter_mut().zip(nodes).filter_map(|(table, node)| Some((table, node?)));
        let mut count = 0;
        for (table, node) in known {
            replace(&mut table.comment, node.description.as_deref());
            for column in &mut table.columns {
                let described =
                    node.columns.iter().find(|(name, _)| name.eq_ignore_ascii_case(&column.name));
                replace(
                    &mut column.comment,
                    described.and_then(|(_, it)| it.description.as_deref()),
                );
            }
            count += 1;
        }
        count
    }

    /// A manifest built for another target has other schemas, so a name will do if it is unique.
    fn node_of(&self, table: &Found, tables: &[Found]) -> Option<&Node> {
        let is_table =
            |node: &&Node| ["model", "seed", "snapshot", "source"].contains(&&*node.resource_type);
        let is_named = |node: &&Node| {
            *node.alias.as_ref().or(node.identifier.as_ref()).unwrap_or(&node.name) == table.name
        };
        let named: Vec<_> = self
            .nodes
            .values()
            .chain(self.sources.values())
            .filter(is_table)
            .filter(is_named)
            .collect();
        let is_unique =
            named.len() == 1 && tables.iter().filter(|other| other.name == table.name).count() == 1;
        named.into_iter().find(|node| is_unique || node.schema.as_ref() == Some(&table.database))
    }
}

fn replace(comment: &mut String, description: Option<&str>) {
    if let Some(description) = description.map(str::trim).filter(|text| !text.is_empty()) {
        description.clone_into(comment);
    }
}
