//! `plumbline context publish`: switches the running services to a commit.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use plumbline_client::Client;
use plumbline_client::bundle::{bundle_at, bundle_named, bundle_of, files_in};
use plumbline_client::output::show;
use plumbline_context::Files;
use plumbline_proto::{Bundle, PublishRequest};
use serde::Serialize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The context repo's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A git revision, or the full id of an earlier bundle to go back to [default: HEAD]
    #[arg(long, value_name = "REVISION")]
    commit: Option<String>,
    /// Switch only this domain
    #[arg(long)]
    domain: Option<String>,
    /// Switch nothing: store the bundle, for requests that name it in `contextCommit`
    #[arg(long, conflicts_with = "domain")]
    store_only: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Published {
    commit: String,
    store_only: bool,
    /// The bundle from which everything outside `domains/` came before. Empty if there was none.
    previous: String,
    /// The bundle of each domain.
    domains: BTreeMap<String, String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Bundle { commit, files } = match &args.commit {
        Some(revision) => bundle_named(&args.path, revision)?,
        None => current(&args.path)?,
    };
    if !files.is_empty() {
        plumbline_catalog::check(files.clone())
            .context("nothing was published, because the context has mistakes")?;
    }
    let client = Client::from_env()?;
    let previous = client.context("").await?.commit;
    let (domain, store_only) = (args.domain.unwrap_or_default(), args.store_only);
    let request = PublishRequest { commit: commit.clone(), files, domain, store_only };
    let domains = client.publish(&request).await?.domains;
    show(&Published { commit, store_only, previous, domains }, args.json)?;
    Ok(ExitCode::SUCCESS)
}

/// HEAD, which must be what the folder holds; or the folder itself, if git has no context there.
pub fn current(path: &Path) -> Result<Bundle> {
    let files = files_in(path)?;
    let Ok(head) = bundle_at(path, "HEAD") else {
        eprintln!(
            "note: {} is not committed to git, so its bundle is named by a digest of its files.",
            path.display()
        );
        return Ok(bundle_of(files));
    };
    // A checkout on Windows has other line ends than its commit.
    let same = |name: &String, other: &Files| {
        other.get(name).zip(files.get(name)).is_some_and(|(a, b)| a.lines().eq(b.lines()))
    };
    let changed = files.keys().chain(head.files.keys()).find(|name| !same(name, &head.files));
    ensure!(
        changed.is_none(),
        "{} differs from the last commit. Commit it, or publish that commit with --commit HEAD.",
        changed.map_or("", String::as_str)
    );
    Ok(head)
}

impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.store_only {
            return writeln!(f, "Stored {}. The published context is unchanged.", self.commit);
        }
        writeln!(f, "Published {}.", self.commit)?;
        for (domain, commit) in &self.domains {
            writeln!(f, "  {commit:.12}  {domain}")?;
        }
        if !self.previous.is_empty() && self.previous != self.commit {
            writeln!(f, "To go back: plumbline context publish --commit {}", self.previous)?;
        }
        Ok(())
    }
}
