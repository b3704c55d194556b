//! The repositories that context.yaml names. They are kept as bare clones and read as git objects,
//! so no path that a caller gives ever reaches the file system or a command.

mod fences;
mod mirror;
mod read;
pub(crate) mod remote;
mod search;
mod snapshot;
mod token;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use plumbline_context::CodeSource;
use plumbline_proto::{Error, SourceStatus};
use tokio::sync::Mutex;
use tokio::time::timeout;

pub use self::fences::fences;
use self::mirror::Mirror;
use self::remote::Remote;
use self::search::Search;
use self::snapshot::Snapshot;
use self::token::Tokens;
use crate::text::listing;
use crate::{Config, Opened, not_found, source_status, unavailable};

/// How long a caller waits for a fetch, which goes on without it.
const PATIENCE: Duration = Duration::from_secs(30);
const STILL_FETCHING: &str = "it is still being fetched";

pub struct Repositories {
    config: Config,
    tokens: Arc<Tokens>,
    mirrors: Mutex<HashMap<PathBuf, Arc<Mirror>>>,
}

impl Repositories {
    pub fn new(config: Config) -> anyhow::Result<Self> {
        Ok(Self { tokens: Arc::new(Tokens::new(&config)?), config, mirrors: Mutex::default() })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub async fn search(
        &self,
        sources: &[CodeSource],
        pattern: &str,
        repository: Option<&str>,
        path_glob: Option<&str>,
    ) -> Result<Opened, Error> {
        let mut search = Search::new(pattern, path_glob)?;
        let sources = named(sources, repository)?;
        let snapshots = join_all(sources.iter().map(|source| self.snapshot(source))).await;
        for (source, snapshot) in sources.iter().zip(snapshots) {
            search.scan(&source.name, snapshot).await;
        }
        search.finish()
    }

    pub async fn read(
        &self,
        sources: &[CodeSource],
        repository: &str,
        path: &str,
        first_line: u32,
        last_line: u32,
    ) -> Result<Opened, Error> {
        let [source] = named(sources, Some(repository.trim()).filter(|name| !name.is_empty()))?
        else {
            return Err(unknown(sources, repository));
        };
        read::read(&source.name, &*self.snapshot(source).await?, path, first_line, last_line).await
    }

    pub async fn refresh(&self, sources: &[CodeSource]) {
        let refreshes = sources.iter().map(|source| async move {
            if let Err(error) = self.update(source, self.config.refresh).await {
                tracing::warn!(source = source.name, error, "can't fetch a code source");
            }
        });
        join_all(refreshes).await;
    }

    pub async fn status(&self, sources: &[CodeSource]) -> Vec<SourceStatus> {
        let statuses = sources.iter().map(|source| async move {
            let fetched = timeout(PATIENCE, self.update(source, Duration::ZERO)).await;
            let snapshot = self.mirror(source).await.ok().and_then(|mirror| mirror.snapshot());
            let serving = snapshot
                .map_or("no commit".to_owned(), |snapshot| format!("commit {}", snapshot.commit));
            let outcome = match fetched.unwrap_or(Err(STILL_FETCHING.to_owned())) {
                Ok(()) => Ok(serving),
                Err(why) => Err(format!("{why}; serving {serving}")),
            };
            source_status(&source.name, outcome)
        });
        join_all(statuses).await
    }

    /// The last good commit. Only a source's first use waits for a fetch.
    async fn snapshot(&self, source: &CodeSource) -> Result<Arc<Snapshot>, Error> {
        let mirror = self.mirror(source).await.map_err(|why| unavailable(&source.name, why))?;
        if let Some(snapshot) = mirror.snapshot() {
            return Ok(snapshot);
        }
        let fetched = timeout(PATIENCE, mirror.clone().update(Duration::ZERO)).await;
        let why = fetched.ok().and_then(Result::err).unwrap_or(STILL_FETCHING.to_owned());
        mirror.snapshot().ok_or_else(|| unavailable(&source.name, why))
    }

    async fn update(&self, source: &CodeSource, unless_within: Duration) -> Result<(), String> {
        self.mirror(source).await?.update(unless_within).await
    }

    /// Clones are named by address and branch, so a source that is pointed elsewhere starts afresh.
    async fn mirror(&self, source: &CodeSource) -> Result<Arc<Mirror>, String> {
        let remote = Remote::new(source, &self.config).map_err(|error| error.to_string())?;
        let folder = self.config.code_dir.join(remote.folder_name());
        let mut mirrors = self.mirrors.lock().await;
        let mirror = mirrors.entry(folder.clone());
        Ok(mirror
            .or_insert_with(|| Arc::new(Mirror::new(folder, remote, self.tokens.clone())))
            .clone())
    }
}

/// The repository of that name, or all of them.
fn named<'a>(sources: &'a [CodeSource], name: Option<&str>) -> Result<&'a [CodeSource], Error> {
    if sources.is_empty() {
        return Err(not_found("The context lists no code that you may read. Use another source."));
    }
    let Some(name) = name else { return Ok(sources) };
    let source = sources.iter().find(|source| source.name == name);
    source.map(std::slice::from_ref).ok_or_else(|| unknown(sources, name))
}

fn unknown(sources: &[CodeSource], name: &str) -> Error {
    let names = listing(sources.iter().map(|source| &source.name));
    not_found(format!("No repository is named {name:?}. Give one of: {names}"))
}

/// git, on the repository whose git folder this is. It uses no login that the machine has stored.
fn git(folder: &std::path::Path) -> tokio::process::Command {
    let mut command = plumbline_runtime::git::isolated();
    command.env("GIT_DIR", folder).args(["-c", "credential.helper=", "-c", "core.askPass="]);
    command
}
