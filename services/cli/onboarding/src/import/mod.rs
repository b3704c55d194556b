//! `plumbline context import`: makes or updates a context repo from another tool's definitions.

pub(crate) mod dbt;
mod merge;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fmt, fs};

use anyhow::{Context as _, Result, bail, ensure};
use plumbline_client::output::{count, show};
use plumbline_context::{Context, Files, Problem, Table, to_yaml};
use serde::Serialize;
use serde_json::{Value, json};

use crate::init::{domain_name, existing};

const DEFAULT_DOMAIN: &str = "metrics";

#[derive(Debug, clap::Subcommand)]
pub enum Source {
    /// From a dbt project's semantic_manifest.json, or a manifest.json that has semantic models
    Dbt(Args),
    /// From an Apache Ossie document, in YAML or JSON
    Ossie(Args),
}

#[derive(Debug, clap::Args)]
pub struct Args {
    file: PathBuf,
    /// The context repo. What people have added to it is kept
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The domain for tables that the repo lacks [default: an Ossie model's name, that of the last import, or "metrics"]
    #[arg(long, value_parser = domain_name)]
    domain: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// Tables with their metrics, and what could not be expressed.
#[derive(Default)]
pub struct Definitions {
    /// The other tool's name.
    pub source: &'static str,
    pub tables: Vec<Table>,
    /// The domain of each table for which the source names one.
    pub homes: BTreeMap<String, String>,
    /// The files that the source gives besides those of tables.
    pub other_files: Files,
    pub left_out: Vec<LeftOut>,
    /// Where a meaning had to be chosen.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    path: PathBuf,
    metrics: usize,
    pub written: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// What both people and the source have changed since the last import. People's version stands.
    pub kept: Vec<String>,
    pub notes: Vec<String>,
}

pub fn run(source: Source) -> Result<ExitCode> {
    let (definitions, args) = match source {
        Source::Dbt(args) => (dbt::read(&args.file)?, args),
        Source::Ossie(args) => (crate::ossie::import::read(&args.file)?, args),
    };
    show(&import(definitions, &args.path, args.domain)?, args.json)?;
    Ok(ExitCode::SUCCESS)
}

pub fn import(
    mut definitions: Definitions,
    root: &Path,
    domain: Option<String>,
) -> Result<Imported> {
    // It holds the files as the last import wrote them, so that the next can tell what people changed.
    let record = root.join(format!(".imported-from-{}.json", definitions.source.to_lowercase()));
    let context = existing(root)?;
    if domain.is_some() {
        definitions.homes.clear();
        let of_domains =
            definitions.other_files.extract_if(.., |path, _| path.starts_with("domains/"));
        for (path, _) in Vec::from_iter(of_domains) {
            definitions
                .leave_out(&path, "With --domain, that domain's own rights and files apply.");
        }
    }
    let last: Files = match record.exists() {
        true => serde_json::from_str(&fs::read_to_string(&record)?)
            .with_context(|| format!("can't read {}", record.display()))?,
        false => Files::new(),
    };
    let last_domain =
        last.keys().find_map(|path| path.strip_prefix("domains/")?.strip_suffix("/domain.yaml"));
    let domain = domain.as_deref().or(last_domain).unwrap_or(DEFAULT_DOMAIN);
    definitions.drop_mistakes(domain)?;
    ensure!(!definitions.tables.is_empty(), "the file has no semantic model that can be imported");

    let new = definitions.files(domain, context.as_ref())?;
    let current = context.map(|context| context.files).unwrap_or_default();
    let (mut whole, mut kept) = (current.clone(), Vec::new());
    for path in new.keys().chain(last.keys().filter(|path| !new.contains_key(*path))) {
        let [last, current, new] =
            [&last, &current, &new].map(|files| files.get(path).map(String::as_str));
        match merge::files(path, last, current, new, &mut kept)? {
            Some(text) => whole.insert(path.clone(), text),
            None => whole.remove(path),
        };
    }
    plumbline_catalog::check(whole.clone())
        .context("nothing was written, because the repo would have mistakes")?;
    let written: Vec<_> =
        whole.keys().filter(|path| current.get(*path) != whole.get(*path)).cloned().collect();
    if let Some(path) =
        written.iter().find(|path| !current.contains_key(*path) && root.join(path).exists())
    {
        bail!("{} is in the way. Move it, or name another folder.", root.join(path).display());
    }
    for path in written.iter().map(|path| (root.join(path), &whole[path])) {
        let done = fs::create_dir_all(path.0.parent().unwrap_or(root))
            .and_then(|()| fs::write(&path.0, path.1));
        done.with_context(|| format!("can't write {}", path.0.display()))?;
    }
    for path in current.keys().filter(|path| !whole.contains_key(*path)) {
        fs::remove_file(root.join(path))?;
    }
    fs::write(&record, serde_json::to_string_pretty(&new)?)?;
    let metrics = definitions.tables.iter().map(|table| table.metrics.len()).sum();
    let Definitions { left_out, notes, .. } = definitions;
    Ok(Imported { path: root.to_owned(), metrics, written, left_out, kept, notes })
}

impl Definitions {
    pub fn leave_out(&mut self, name: &str, reason: impl ToString) {
        self.left_out.push(LeftOut { name: name.to_owned(), reason: reason.to_string() });
    }

    fn home<'a>(&'a self, default: &'a str, table: &Table) -> &'a str {
        self.homes.get(&table.table).map_or(default, String::as_str)
    }

    fn file_of(&self, domain: &str, table: &Table) -> String {
        let name = table.table.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        format!("domains/{}/tables/{}.yaml", self.home(domain, table), name.trim_start_matches('.'))
    }

    /// A table that the repo has already stays in its own file.
    fn files(&self, default: &str, context: Option<&Context>) -> Result<Files> {
        let mut files = Files::from([("context.yaml".to_owned(), "format: 1\n".to_owned())]);
        let (mut domains, mut uses) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for table in &self.tables {
            let (domain, known) =
                (self.home(default, table), context.and_then(|it| it.table(&table.table)));
            uses.entry(domain)
                .or_default()
                .extend(known.filter(|(owner, _)| owner.name != domain).map(|_| &table.table));
            domains
                .entry(domain)
                .or_default()
                .extend((!table.metrics.is_empty()).then_some(table.table.as_str()));
            let mut file = json!(table);
            for (key, usual) in [("source", "clickhouse"), ("status", "authoritative")] {
                if file[key] == usual {
                    file[key].take();
                }
            }
            files.insert(
                known.map_or_else(|| self.file_of(default, table), |(_, it)| it.file.clone()),
                to_yaml(&file)?,
            );
        }
        files.extend(self.other_files.clone());
        for (domain, mut subjects) in domains {
            subjects.truncate(30);
            let path = format!("domains/{domain}/domain.yaml");
            let description =
                format!("Metrics imported from {}, over {}.", self.source, subjects.join(", "));
            let mut spec: Value = files
                .get(&path)
                .map_or(Ok(json!({"description": description})), |it| serde_saphyr::from_str(it))?;
            if let Some(keys) = spec.as_object_mut().filter(|_| !uses[domain].is_empty()) {
                keys.entry("uses").or_insert(json!(uses[domain]));
            }
            files.insert(path, to_yaml(&spec)?);
        }
        Ok(files)
    }

    /// Takes out each item that the context's own checks refuse, and then those that needed it.
    fn drop_mistakes(&mut self, domain: &str) -> Result<()> {
        loop {
            let files = self.files(domain, None)?;
            let Err(problems) = plumbline_catalog::check(files.clone()) else { return Ok(()) };
            let refused: BTreeMap<_, _> =
                problems.0.iter().map(|it| ((&it.file, item_at(&files, it)), it)).collect();
            let before = self.left_out.len();
            for ((file, item), problem) in refused {
                let Some(at) =
                    self.tables.iter().position(|table| self.file_of(domain, table) == *file)
                else {
                    continue;
                };
                let table = &mut self.tables[at];
                let name = match item {
                    Some((list, name)) if drop_item(table, &list, &name) => name,
                    _ => self.tables.remove(at).table,
                };
                self.left_out
                    .push(LeftOut { name, reason: format!("{} {}", problem.message, problem.fix) });
            }
            ensure!(
                self.left_out.len() > before,
                "the definitions make no valid context: {problems}"
            );
        }
    }
}

/// The list, and the name of the item in it, that a problem is in.
fn item_at(files: &Files, problem: &Problem) -> Option<(String, String)> {
    let lines: Vec<_> = files.get(&problem.file)?.lines().take(problem.line).collect();
    let list = lines.iter().rposition(|line| line.starts_with(char::is_alphabetic))?;
    let name =
        lines[list..].iter().rev().find_map(|line| line.trim_start().strip_prefix("- name: "))?;
    Some((lines[list].trim_end_matches(':').to_owned(), serde_saphyr::from_str(name).ok()?))
}

fn drop_item(table: &mut Table, list: &str, name: &str) -> bool {
    match list {
        "metrics" => table.metrics.extract_if(.., |it| it.name == name).count() > 0,
        "dimensions" => table.dimensions.extract_if(.., |it| it.name == name).count() > 0,
        "joins" => table.joins.extract_if(.., |it| it.name == name).count() > 0,
        _ => false,
    }
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written
            .iter()
            .try_for_each(|name| writeln!(f, "wrote {}", self.path.join(name).display()))?;
        self.left_out
            .iter()
            .try_for_each(|it| writeln!(f, "left out {}: {}", it.name, it.reason))?;
        self.kept.iter().try_for_each(|place| {
            writeln!(f, "kept your version of {place}, which the source has changed too")
        })?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        writeln!(f, "Imported {}.", count(self.metrics, "metric"))?;
        writeln!(
            f,
            "Next: plumbline context check --live {0} && plumbline context publish {0}",
            self.path.display()
        )
    }
}
