//! `plumbline context init`: drafts a repo from a live ClickHouse.

pub(crate) mod catalogue;
pub(crate) mod dbt;
mod guess;
pub(crate) mod layout;
mod names;

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use plumbline_client::bundle::files_in;
use plumbline_client::inspect::{AT_ONCE, Inspector};
use plumbline_client::output::{count, show};
use plumbline_context::{Context, Files};
use plumbline_proto::source_call::Kind;
use plumbline_proto::{CatalogueCall, Error};
use serde::Serialize;

use self::catalogue::Found;
use self::dbt::Manifest;
use self::names::HINTS;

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
    /// Take descriptions from a dbt project's manifest.json
    #[arg(long, value_name = "FILE")]
    dbt: Option<PathBuf>,
    /// The ClickHouse host to read
    #[arg(long, value_name = "N", default_value_t = 0)]
    host_id: u32,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Drafted {
    path: PathBuf,
    written: Vec<String>,
    notes: Vec<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let manifest = args.dbt.as_deref().map(Manifest::read).transpose()?;
    let existing = existing(&args.path)?;
    let inspector = Inspector::new(args.host_id)?;
    let mut notes = Vec::new();
    let mut found = find_tables(&inspector, &args.databases, &mut notes).await?;
    notes.extend(profile(&inspector, &mut found, existing.as_ref()).await?);
    if let Some(manifest) = manifest {
        let known = manifest.describe(&mut found);
        notes.push(format!("The dbt manifest knows {known} of {}.", count(found.len(), "table")));
    }

    let files = layout::draft(&found, args.domain.as_deref(), existing.as_ref())?;
    let mut whole = existing.map(|context| context.files).unwrap_or_default();
    whole.extend(files.clone());
    Context::load(whole).context("nothing was written, because the draft would have mistakes")?;
    write(&args.path, &files)?;
    show(&Drafted { path: args.path, written: files.into_keys().collect(), notes }, args.json)?;
    Ok(ExitCode::SUCCESS)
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
        .with_context(|| format!("mend the context in {} before adding to it", path.display()))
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

/// Gathers each new table's facts, and counts the values of its text columns. Returns a note on each
/// table where it couldn't.
async fn profile(
    inspector: &Inspector,
    found: &mut [Found],
    existing: Option<&Context>,
) -> Result<Vec<String>> {
    let new = found
        .iter_mut()
        .filter(|table| existing.is_none_or(|context| context.table(&table.full_name()).is_none()));
    let sample = async |table: &mut Found| {
        let facts = inspector.call("", Kind::Facts(table.full_name())).await?.facts;
        table.facts = facts.unwrap_or_default();
        table.take_profile(&inspector.call("", Kind::Profile(table.full_name())).await?);
        anyhow::Ok(())
    };
    let profiles = new.map(async |table| match sample(table).await {
        Ok(()) => anyhow::Ok(None),
        Err(error) => {
            let why = error.downcast::<Error>()?.message;
            Ok(Some(format!(
                "{} couldn't be sampled, so it may lack dimensions: {why}",
                table.full_name()
            )))
        }
    });
    let notes: Vec<_> = stream::iter(profiles).buffered(AT_ONCE).try_collect().await?;
    Ok(notes.into_iter().flatten().collect())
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

impl fmt::Display for Drafted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written
            .iter()
            .try_for_each(|name| writeln!(f, "wrote {}", self.path.join(name).display()))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        if self.written.is_empty() {
            return writeln!(f, "The context describes every table already.");
        }
        writeln!(
            f,
            "Each metric is a guess, and its answers are only traced until you remove its `draft: true`."
        )?;
        writeln!(
            f,
            "Next: plumbline context check --live {0} && plumbline context publish {0}",
            self.path.display()
        )
    }
}
