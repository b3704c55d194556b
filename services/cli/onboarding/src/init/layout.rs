//! The files of a draft: a domain for each database, and a file for each table that is new.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use plumbline_context::{Context, Files, Table, to_yaml};
use serde_json::json;

use super::catalogue::Found;
use super::guess;
use super::names::{Words, unused};

const SETTINGS: &str = include_str!("context.yaml");
const MOST_TABLES_NAMED: usize = 30;

/// The files to add to `existing`. None of its own is changed.
pub fn draft(found: &[Found], domain: Option<&str>, existing: Option<&Context>) -> Result<Files> {
    let is_new =
        |found: &&Found| existing.is_none_or(|context| context.table(&found.full_name()).is_none());
    let mut drafts: Vec<_> =
        found.iter().filter(is_new).map(|new| (new, guess::table(new, found))).collect();
    name_metrics_apart(&mut drafts, existing);
    let mut domains = BTreeMap::<_, Vec<_>>::new();
    for (found, table) in drafts {
        domains
            .entry(domain.map_or_else(|| folder_name(&found.database), str::to_owned))
            .or_default()
            .push((found, table));
    }

    let exists = |path: &str| existing.is_some_and(|context| context.files.contains_key(path));
    let mut files = Files::from([("context.yaml".to_owned(), SETTINGS.to_owned())]);
    for (domain, tables) in &domains {
        files.insert(format!("domains/{domain}/domain.yaml"), domain_file(tables)?);
        for (found, table) in tables {
            let path = |name: &str| format!("domains/{domain}/tables/{name}.yaml");
            let name = unused(&Words::of(&found.name).slug(), |name| {
                exists(&path(name)) || files.contains_key(&path(name))
            });
            files.insert(path(&name), table_file(found, table)?);
        }
    }
    files.retain(|path, _| !exists(path));
    Ok(files)
}

/// A metric that several tables would have takes its table's name, so that a question names just one.
fn name_metrics_apart(drafts: &mut [(&Found, Table)], existing: Option<&Context>) {
    let old = existing.into_iter().flat_map(Context::tables).flat_map(|(_, table)| &table.metrics);
    let old = old.flat_map(|metric| metric.synonyms.iter().chain([&metric.name]));
    let mut taken: HashSet<_> = old.map(|name| Words::of(name).slug()).collect();
    let mut uses = HashMap::<_, usize>::new();
    let new = drafts.iter().flat_map(|(_, table)| &table.metrics).map(|metric| &metric.name);
    taken.iter().chain(new).for_each(|name| *uses.entry(name.clone()).or_default() += 1);
    for (found, table) in drafts {
        let noun = guess::noun(found);
        for metric in &mut table.metrics {
            let name = match metric.name.split_once('_') {
                _ if uses[&metric.name] == 1 => metric.name.clone(),
                _ if metric.name == noun => format!("{}_{noun}", Words::of(&found.database).slug()),
                Some(("average", rest)) => format!("average_{noun}_{rest}"),
                _ => format!("{noun}_{}", metric.name),
            };
            let is_dimension =
                |name: &str| table.dimensions.iter().any(|dimension| dimension.name == name);
            metric.name = unused(&name, |name| taken.contains(name) || is_dimension(name));
            taken.insert(metric.name.clone());
        }
    }
}

/// A domain's name is ASCII, since it is a part of NATS subjects and of host names.
fn folder_name(database: &str) -> String {
    let ascii: String = database.chars().filter(char::is_ascii).collect();
    Words::of(&ascii).slug()
}

fn domain_file(tables: &[(&Found, Table)]) -> Result<String> {
    let nouns = tables
        .iter()
        .take(MOST_TABLES_NAMED)
        .map(|(found, _)| guess::noun(found).replace('_', " "));
    let description = format!("Questions about {}.", nouns.collect::<Vec<_>>().join(", "));
    let head =
        "# The router reads the description. Say what people ask here, and add `owner: TEAM`.";
    Ok(format!("{head}\n{}", to_yaml(&json!({ "description": description }))?))
}

fn table_file(found: &Found, table: &Table) -> Result<String> {
    let facts = [
        ("Engine", &found.engine),
        ("Sorted by", &found.sorting_key),
        ("Partitioned by", &found.partition_key),
        ("Rows when drafted", &found.total_rows),
    ];
    let facts = facts.iter().filter(|(_, fact)| !fact.is_empty());
    let head: String = facts
        .map(|(name, fact)| format!("# {name}: {}\n", fact.replace(char::is_control, " ")))
        .collect();
    let mut file = json!(table);
    file["source"].take();
    Ok(head + &to_yaml(&file)?)
}
