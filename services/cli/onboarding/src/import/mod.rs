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
use serde_json::json;

use crate::init::{domain_name, existing};

/// Holds the files as the last import wrote them, so that the next can tell what people changed.
const RECORD: &str = ".imported-from-dbt.json";
const DEFAULT_DOMAIN: &str = "metrics";

#[derive(Debug, clap::Subcommand)]
pub enum Source {
    /// From a dbt project's semantic_manifest.json, or a manifest.json that has semantic models
    Dbt(Args),
}

#[derive(Debug, clap::Args)]
pub struct Args {
    file: PathBuf,
    /// The context repo. What people have added to it is kept
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The domain for tables that the repo lacks [default: that of the last import, or "metrics"]
    #[arg(long, value_parser = domain_name)]
    domain: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// Tables with their metrics, and what could not be expressed.
#[derive(Default)]
pub struct Definitions {
    pub tables: Vec<Table>,
    pub left_out: Vec<LeftOut>,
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
}

pub fn run(Source::Dbt(args): Source) -> Result<ExitCode> {
    let definitions = dbt::read(&args.file)?;
    show(&import(definitions, &args.path, args.domain)?, args.json)?;
    Ok(ExitCode::SUCCESS)
}

pub fn import(
    mut definitions: Definitions,
    root: &Path,
    domain: Option<String>,
) -> Result<Imported> {
    let (context, record) = (existing(root)?, root.join(RECORD));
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
    Ok(Imported { path: root.to_owned(), metrics, written, left_out: definitions.left_out, kept })
}

impl Definitions {
    /// A table that the repo has already stays in its own file.
    fn files(&self, domain: &str, context: Option<&Context>) -> Result<Files> {
        let (mut files, mut uses) =
            (Files::from([("context.yaml".to_owned(), "format: 1\n".to_owned())]), Vec::new());
        for table in &self.tables {
            let known = context.and_then(|context| context.table(&table.table));
            uses.extend(known.filter(|(owner, _)| owner.name != domain).map(|_| &table.table));
            let mut file = json!(table);
            for default in ["source", "status"] {
                file[default].take();
            }
            files.insert(
                known.map_or_else(|| file_of(domain, table), |(_, it)| it.file.clone()),
                to_yaml(&file)?,
            );
        }
        let described = self.tables.iter().filter(|table| !table.metrics.is_empty()).take(30);
        let subjects: Vec<_> = described.map(|table| table.table.as_str()).collect();
        let description = format!("Metrics imported from dbt, over {}.", subjects.join(", "));
        files.insert(
            format!("domains/{domain}/domain.yaml"),
            to_yaml(&json!({"description": description, "uses": uses}))?,
        );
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
                let Some(at) = self.tables.iter().position(|table| file_of(domain, table) == *file)
                else {
                    continue;
                };
                let table = &mut self.tables[at];
                let name = match item {
                    Some((list, name)) if drop_item(table, &list, &name) => name,
                    _ => self.tables.remove(at).table,
                };
                self.left_out.push(LeftOut {
                    name,
                    reason: format!("{} {}", problem.message, problem.mend),
                });
            }
            ensure!(
                self.left_out.len() > before,
                "the definitions make no valid context: {problems}"
            );
        }
    }
}

fn file_of(domain: &str, table: &Table) -> String {
    let name = table.table.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
    format!("domains/{domain}/tables/{}.yaml", name.trim_start_matches('.'))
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
            writeln!(f, "kept your version of {place}, which dbt has changed too")
        })?;
        writeln!(f, "Imported {}.", count(self.metrics, "metric"))?;
        writeln!(
            f,
            "Next: plumbline context check --live {0} && plumbline context publish {0}",
            self.path.display()
        )
    }
}
