//! `plumbline context init`: drafts a repo from a live ClickHouse.

mod authority;
mod catalogue;
mod dbt;
mod dimensions;
mod guess;
mod keys;
mod layout;
mod links;
mod metrics;
mod model;
mod names;
mod private;
mod profile;
mod report;
mod spelling;
mod study;
mod survey;
#[cfg(test)]
mod tests;
mod times;
mod units;
mod usage;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use plumbline_client::bundle::files_in;
use plumbline_client::inspect::Inspector;
use plumbline_client::output::{count, show};
use plumbline_context::{Context, Files, Status};
use plumbline_llm::{Client, Role};
use plumbline_proto::CatalogueCall;
use plumbline_proto::source_call::Kind;

use self::catalogue::Found;
use self::dbt::Manifest;
use self::layout::{Draft, domain_of};
use self::names::HINTS;
use self::report::Drafted;
use self::survey::Surveyor;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder to write. In a context repo, only tables that it lacks are added
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Draft only these databases [default: all that the reader can see]
    #[arg(long = "database", value_name = "NAME", value_delimiter = ',')]
    databases: Vec<String>,
    /// Put every table in this domain [default: a domain for each database]
    #[arg(long, value_parser = domain_name)]
    domain: Option<String>,
    /// Take descriptions, keys and relationships from a dbt project's manifest.json
    #[arg(long, value_name = "FILE")]
    dbt: Option<PathBuf>,
    /// The most keys and relationships to test on the rows
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_tests: usize,
    /// Don't ask a model for descriptions, synonyms and domains, even if one is configured
    #[arg(long)]
    no_model: bool,
    /// The ClickHouse host to read
    #[arg(long, value_name = "N", default_value_t = 0)]
    host_id: u32,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let manifest = args.dbt.as_deref().map(Manifest::read).transpose()?;
    let model = if args.no_model { None } else { Client::from_env(Role::Surgeon, None)? };
    let (existing, domain) = (existing(&args.path)?, args.domain.as_deref());
    let inspector = Inspector::new(args.host_id)?;
    let mut notes = Vec::new();
    let mut found = find_tables(&inspector, &args.databases, &mut notes).await?;
    if let Some(manifest) = manifest {
        let known = manifest.describe(&mut found);
        notes.push(format!("The dbt manifest knows {known} of {}.", count(found.len(), "table")));
    }
    let surveyor = Surveyor::new(&inspector, args.max_tests);
    study(&mut found, &surveyor, domain, existing.as_ref()).await?;
    for table in found.extract_if(.., |it| it.columns.iter().all(|column| column.is_hidden)) {
        notes.push(format!("{} was left out: all its columns look private.", table.full_name()));
    }

    let mut draft = Draft::new(&found, domain, existing.as_ref());
    if let Some(model) = model.filter(|_| !draft.tables.is_empty()) {
        notes
            .push(model::improve(&mut draft, &model, domain.is_none() && existing.is_none()).await);
    }
    let files = draft.files()?;
    let mut whole = existing.as_ref().map(|context| context.files.clone()).unwrap_or_default();
    whole.extend(files.clone());
    Context::load(whole).context("nothing was written, because the draft would have mistakes")?;
    write(&args.path, &files)?;
    show(&Drafted::new(args.path, files, &draft, notes), args.json)?;
    Ok(ExitCode::SUCCESS)
}

/// A table that has a file already is studied only if a new one could be joined to it.
async fn study(
    all: &mut [Found],
    surveyor: &Surveyor<'_>,
    domain: Option<&str>,
    existing: Option<&Context>,
) -> Result<()> {
    let file_of = |found: &Found| existing.and_then(|context| context.table(&found.full_name()));
    for found in all.iter_mut() {
        let Some((_, file)) = file_of(found) else { continue };
        found.is_described = true;
        found.columns.retain(|column| !file.hides(&column.name));
    }
    if all.iter().all(|found| found.is_described) {
        return Ok(());
    }
    let is_wanted = |found: &Found| {
        file_of(found)
            .is_none_or(|(_, file)| !file.grain.is_empty() && file.status != Status::Deprecated)
    };
    study::sample(all, surveyor, is_wanted).await?;
    study::read(all);
    // The `uses` of a domain that exists can't be added to.
    let may_join = |own: &Found, other: &Found| {
        let name = domain_of(own, domain);
        existing.zip(existing.and_then(|it| it.domains.get(&name))).is_none_or(|(context, home)| {
            context.tables_of(home).any(|table| table.table == other.full_name())
                || !other.is_described && domain_of(other, domain) == name
        })
    };
    study::test(all, surveyor, may_join).await
}

pub(crate) fn domain_name(name: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_plain);
    is_name.then(|| name.to_owned()).ok_or("give a letter from a to z, then those, digits, _ or -")
}

pub(crate) fn existing(path: &Path) -> Result<Option<Context>> {
    if !path.join("context.yaml").exists() {
        return Ok(None);
    }
    let context = Context::load(files_in(path)?);
    context
        .map(Some)
        .with_context(|| format!("fix the context in {} before adding to it", path.display()))
}

async fn find_tables(
    inspector: &Inspector,
    databases: &[String],
    notes: &mut Vec<String>,
) -> Result<Vec<Found>> {
    let catalogue = inspector
        .call("", Kind::Catalogue(CatalogueCall { databases: databases.to_vec() }))
        .await?;
    ensure!(
        !catalogue.truncated,
        "the warehouse has too many columns to list at once. Draft it in parts, with --database."
    );
    let mut found = catalogue::tables(&catalogue);
    for database in databases {
        ensure!(
            found.iter().any(|table| table.database == *database),
            "the reader sees no table in the database {database:?}. Check its name, and the reader's grants."
        );
    }
    // A materialized view's own storage is read through the view.
    found.retain(|table| !table.name.starts_with(".inner"));
    found.retain(|table| {
        let obstacle = obstacle(table);
        notes.extend(
            obstacle.iter().map(|why| format!("{} was left out: {why}.", table.full_name())),
        );
        obstacle.is_none()
    });
    ensure!(
        !found.is_empty(),
        "the reader sees no table. Grant it SELECT on the tables to describe."
    );
    Ok(found)
}

fn obstacle(table: &Found) -> Option<String> {
    if HINTS.unreadable_engines.contains(&table.engine) {
        return Some(format!("its engine is {}", table.engine));
    }
    let is_odd = [&table.database, &table.name].iter().any(|name| name.contains(['.', '`', '"']));
    is_odd.then(|| "its name has a dot or a quote, so describe a view of it".to_owned())
}

fn write(root: &Path, files: &Files) -> Result<()> {
    if let Some(name) = files.keys().find(|name| root.join(name).exists()) {
        anyhow::bail!(
            "{} is in the way. Move it, or name another folder.",
            root.join(name).display()
        );
    }
    for (name, text) in files {
        let path = root.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(root))
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()));
        written.with_context(|| format!("can't write {}", path.display()))?;
    }
    Ok(())
}
