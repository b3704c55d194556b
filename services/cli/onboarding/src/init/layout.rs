//! The files of a draft: a domain for each database, and a file for each table that is new.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;
use plumbline_context::{Context, Files, Status, Table, to_yaml};
use serde_json::json;

use super::catalogue::Found;
use super::guess;
use super::names::{Words, unused};

const SETTINGS: &str = include_str!("context.yaml");
const MOST_TABLES_NAMED: usize = 30;

/// The files to add to a context, before they are written.
pub struct Draft<'a> {
    pub tables: Vec<DraftTable<'a>>,
    /// The descriptions that a model has proposed, by domain.
    pub domains: BTreeMap<String, String>,
    pub existing: Option<&'a Context>,
}

pub struct DraftTable<'a> {
    pub found: &'a Found,
    pub domain: String,
    pub table: Table,
    pub doubts: Vec<String>,
    /// The parts that a model wrote.
    pub proposed: Vec<String>,
}

/// A domain's name is ASCII, since it is a part of NATS subjects and of host names.
pub fn domain_of(found: &Found, given: Option<&str>) -> String {
    let ascii: String = found.database.chars().filter(char::is_ascii).collect();
    given.map_or_else(|| Words::of(&ascii).slug(), str::to_owned)
}

impl<'a> Draft<'a> {
    pub fn new(all: &'a [Found], domain: Option<&str>, existing: Option<&'a Context>) -> Self {
        let table = |found| {
            let (mut table, doubts) = guess::table(found, all);
            table.rollups.clone_from(&found.facts.rollups);
            DraftTable {
                found,
                domain: domain_of(found, domain),
                table,
                doubts,
                proposed: Vec::new(),
            }
        };
        let tables = all.iter().filter(|found| !found.is_described).map(table).collect();
        let mut draft = Self { tables, domains: BTreeMap::new(), existing };
        draft.name_metrics_apart();
        draft
    }

    /// The names and synonyms of the metrics that the context has already.
    pub fn old_phrases(&self) -> impl Iterator<Item = String> {
        let old = self
            .existing
            .into_iter()
            .flat_map(Context::tables)
            .flat_map(|(_, table)| &table.metrics);
        old.flat_map(|metric| metric.synonyms.iter().chain([&metric.name]))
            .map(|name| Words::of(name).slug())
    }

    /// A metric that several tables would have takes its table's name, so that a question names just one.
    fn name_metrics_apart(&mut self) {
        let mut taken: HashSet<_> = self.old_phrases().collect();
        let authorities = self.tables.iter().filter(|it| it.table.status == Status::Authoritative);
        let claimed =
            authorities.flat_map(|it| &it.table.metrics).map(|metric| metric.name.clone());
        let claimed: HashSet<_> = claimed.chain(taken.clone()).collect();
        for draft in self.tables.iter_mut().filter(|it| it.table.status != Status::Authoritative) {
            draft.table.metrics.retain(|metric| !claimed.contains(&metric.name));
        }
        let mut uses = HashMap::<_, usize>::new();
        let new = self.tables.iter().flat_map(|it| &it.table.metrics).map(|metric| &metric.name);
        taken.iter().chain(new).for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        let nouns: Vec<_> = self.tables.iter().map(|it| it.found.noun()).collect();
        for DraftTable { found, table, .. } in &mut self.tables {
            let noun = found.noun().slug();
            let has_namesake = nouns.iter().filter(|it| **it == found.noun()).count() > 1
                || self.existing.is_some();
            for metric in &mut table.metrics {
                let name = match metric.name.split_once('_') {
                    _ if uses[&metric.name] == 1 => metric.name.clone(),
                    _ if Words::of(&metric.name).singular() == found.noun() => {
                        format!("{}_{}", Words::of(&found.database).slug(), metric.name)
                    }
                    Some(("average", rest)) => {
                        format!("average_{}", of_table(found, rest, has_namesake))
                    }
                    Some(("unique", rest)) => format!("unique_{noun}_{rest}"),
                    _ => of_table(found, &metric.name, has_namesake),
                };
                metric.name = unused(&name, |name| taken.contains(name));
                taken.insert(metric.name.clone());
            }
        }
        let metrics = self.tables.iter().flat_map(|it| &it.table.metrics);
        let synonyms: Vec<_> = metrics.flat_map(|metric| metric.synonyms.clone()).collect();
        for metric in self.tables.iter_mut().flat_map(|it| &mut it.table.metrics) {
            let is_own = |it: &String| synonyms.iter().filter(|other| *other == it).count() == 1;
            metric.synonyms.retain(|it| is_own(it) && !taken.contains(&Words::of(it).slug()));
        }
    }

    /// None of the existing context's own files is changed.
    pub fn files(&self) -> Result<Files> {
        let mut domains = BTreeMap::<_, Vec<_>>::new();
        self.tables.iter().for_each(|table| domains.entry(&table.domain).or_default().push(table));
        let exists =
            |path: &str| self.existing.is_some_and(|context| context.files.contains_key(path));
        let mut files = Files::from([("context.yaml".to_owned(), SETTINGS.to_owned())]);
        for (domain, tables) in &domains {
            files
                .insert(format!("domains/{domain}/domain.yaml"), self.domain_file(domain, tables)?);
            for table in tables {
                let path = |name: &str| format!("domains/{domain}/tables/{name}.yaml");
                let name = unused(&Words::of(&table.found.name).slug(), |name| {
                    exists(&path(name)) || files.contains_key(&path(name))
                });
                files.insert(path(&name), table_file(table)?);
            }
        }
        files.retain(|path, _| !exists(path));
        Ok(files)
    }

    fn domain_file(&self, name: &str, tables: &[&DraftTable]) -> Result<String> {
        let named = tables
            .iter()
            .filter(|it| it.table.status == Status::Authoritative || tables.len() == 1);
        let nouns: Vec<_> =
            named.take(MOST_TABLES_NAMED).map(|it| it.found.words.spoken()).collect();
        let (head, description) = match self.domains.get(name) {
            Some(proposed) => {
                ("# Draft: a model proposed this domain and its description.\n", proposed.clone())
            }
            None if nouns.is_empty() => ("", format!("Questions about {name}.")),
            None => ("", format!("Questions about {}.", nouns.join(", "))),
        };
        let advice =
            "# The router reads the description. Say what people ask here, and add `owner: TEAM`.";
        let file = json!({ "description": description, "uses": self.used_by(tables) });
        Ok(format!("{head}{advice}\n{}", to_yaml(&file)?))
    }

    /// The other tables that these tables' joins lead to, in any number of hops.
    fn used_by(&self, tables: &[&DraftTable]) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        let mut open: Vec<_> = tables.iter().map(|it| &it.table).collect();
        while let Some(table) = open.pop() {
            for join in table.joins.iter().filter(|join| reached.insert(join.table.clone())) {
                open.extend(
                    self.tables.iter().map(|it| &it.table).find(|it| it.table == join.table),
                );
            }
        }
        reached.retain(|name| tables.iter().all(|own| own.table.table != *name));
        reached
    }
}

/// A metric's name after its table's, with no word said twice.
fn of_table(found: &Found, name: &str, has_namesake: bool) -> String {
    let own = Words::of(name);
    let table = found.noun().0.into_iter().filter(|word| !own.has(word)).collect::<Vec<_>>();
    let table =
        if table.is_empty() && has_namesake { Words::of(&found.database) } else { Words(table) };
    table.then(&own).slug()
}

fn table_file(draft: &DraftTable) -> Result<String> {
    let found = draft.found;
    let proposed = draft.proposed.join(", ");
    let facts = [
        ("Engine", &found.engine),
        ("Sorted by", &found.sorting_key),
        ("Partitioned by", &found.partition_key),
        ("Rows when drafted", &found.total_rows),
        ("Draft, proposed by a model", &proposed),
    ];
    let facts = facts.into_iter().chain(draft.doubts.iter().map(|doubt| ("Unsure", doubt)));
    let head: String = facts
        .filter(|(_, fact)| !fact.is_empty())
        .map(|(name, fact)| format!("# {name}: {}\n", fact.replace(char::is_control, " ")))
        .collect();
    let mut file = json!(draft.table);
    file["source"].take();
    Ok(head + &to_yaml(&file)?)
}
