//! Descriptions, keys and relationships from a dbt project's `manifest.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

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
    /// The rest are a test's.
    test_metadata: Option<Test>,
    column_name: Option<String>,
    depends_on: Dependencies,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dependencies {
    nodes: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    name: String,
    kwargs: BTreeMap<String, Value>,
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
        let ids: Vec<_> = nodes.iter().map(|node| node.map(|(id, _)| id)).collect();
        self.nodes.values().for_each(|node| _ = self.declare(node, &ids, tables));
        let known = tables.iter_mut().zip(nodes).filter_map(|(table, node)| Some((table, node?.1)));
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

    /// Notes what a `unique` or `relationships` test says of its column. `ids` are the tables' nodes.
    fn declare(&self, node: &Node, ids: &[Option<&String>], tables: &mut [Found]) -> Option<()> {
        let test = node.test_metadata.as_ref()?;
        let argument = |name: &str| test.kwargs.get(name)?.as_str();
        let place = |id: &String| ids.iter().position(|own| *own == Some(id));
        // `to` is `ref('name')` or `source('source', 'name')`.
        let to = argument("to").and_then(|to| to.rsplit(['\'', '"']).nth(1));
        let is_target =
            |id: &&String| self.nodes.get(*id).or(self.sources.get(*id)).map(|it| &*it.name) == to;
        let target = node.depends_on.nodes.iter().find(is_target);
        let own = node.depends_on.nodes.iter().find(|id| Some(*id) != target).or(target)?;
        let other = target.and_then(place).map(|at| tables[at].full_name());
        let name =
            node.column_name.as_deref().or(argument("column_name"))?.trim_matches(['"', '`']);
        let column =
            tables[place(own)?].columns.iter_mut().find(|it| it.name.eq_ignore_ascii_case(name))?;
        match test.name.as_str() {
            "unique" => column.is_declared_unique = true,
            "relationships" => {
                column.refers_to = Some((other?, argument("field").map(str::to_owned)))
            }
            _ => {}
        }
        Some(())
    }

    /// A manifest built for another target has other schemas, so a name will do if it is unique.
    fn node_of(&self, table: &Found, tables: &[Found]) -> Option<(&String, &Node)> {
        let is_named = |(_, node): &(&String, &Node)| {
            ["model", "seed", "snapshot", "source"].contains(&&*node.resource_type)
                && *node.alias.as_ref().or(node.identifier.as_ref()).unwrap_or(&node.name)
                    == table.name
        };
        let named: Vec<_> = self.nodes.iter().chain(&self.sources).filter(is_named).collect();
        let is_unique =
            named.len() == 1 && tables.iter().filter(|other| other.name == table.name).count() == 1;
        named
            .into_iter()
            .find(|(_, node)| is_unique || node.schema.as_ref() == Some(&table.database))
    }
}

fn replace(comment: &mut String, description: Option<&str>) {
    if let Some(description) = description.map(str::trim).filter(|text| !text.is_empty()) {
        description.clone_into(comment);
    }
}
