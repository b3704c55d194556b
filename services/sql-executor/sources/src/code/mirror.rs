//! One bare clone, kept fresh while it is being read.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use plumbline_runtime::git::{run, send_token};
use tokio::sync::{Mutex, watch};
use tokio::time::timeout;

use super::git;
use super::remote::Remote;
use super::snapshot::Snapshot;
use super::token::Tokens;
use crate::text::head;

const FOLLOWED: &str = "refs/heads/followed";
const FETCH_LIMIT: Duration = Duration::from_secs(600);

pub struct Mirror {
    folder: PathBuf,
    remote: Remote,
    tokens: Arc<Tokens>,
    current: watch::Sender<Option<Arc<Snapshot>>>,
    /// When the last fetch ended, and how. It is held during a fetch.
    last: Mutex<Option<(Instant, Result<(), String>)>>,
}

impl Mirror {
    pub fn new(folder: PathBuf, remote: Remote, tokens: Arc<Tokens>) -> Self {
        Self { folder, remote, tokens, current: watch::Sender::new(None), last: Mutex::default() }
    }

    /// The last good commit. It stays readable after a newer one has replaced it.
    pub fn snapshot(&self) -> Option<Arc<Snapshot>> {
        self.current.borrow().clone()
    }

    /// Fetches, unless a fetch ended that recently. Callers that arrive during one share it.
    pub async fn update(self: Arc<Self>, unless_within: Duration) -> Result<(), String> {
        let asked = Instant::now();
        // A task of its own, or a clone that outlasts each question would never finish.
        let task = tokio::spawn(async move {
            let mut last = self.last.lock().await;
            if let Some((ended, outcome)) = &*last
                && (*ended > asked || asked - *ended < unless_within)
            {
                return outcome.clone();
            }
            let outcome = timeout(FETCH_LIMIT, self.renew()).await;
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("the fetch took over {FETCH_LIMIT:?}")));
            let outcome = outcome.map_err(|error| head(&format!("{error:#}"), 400).to_owned());
            *last = Some((Instant::now(), outcome.clone()));
            outcome
        });
        task.await.map_err(|error| error.to_string())?
    }

    async fn renew(&self) -> Result<()> {
        let folder = self.folder.clone();
        let lock = tokio::task::spawn_blocking(move || claim(&folder)).await?;
        let _lock = lock.context("can't write to PLUMBLINE_CODE_DIR")?;
        run(git(&self.folder).args(["init", "--quiet", "--bare", "--template="])).await?;
        let fetched = self.fetch().await;
        // Loaded even after a failure, since an earlier process may have left a good commit.
        let loaded = self.load().await;
        fetched.and(loaded)
    }

    async fn fetch(&self) -> Result<()> {
        let Remote { url, reference, gets_token } = &self.remote;
        let mut command = git(&self.folder);
        command.args([
            "fetch",
            "--quiet",
            "--depth=1",
            "--no-tags",
            "--no-recurse-submodules",
            "--",
        ]);
        command.args([url.as_str(), &format!("+{reference}:{FOLLOWED}")]);
        let token = if *gets_token { self.tokens.current().await? } else { None };
        let Some(token) = token else {
            let hint = "a private repository needs a token, and PLUMBLINE_CODE_TOKEN_HOST must be its host";
            return run(&mut command)
                .await
                .map(drop)
                .map_err(|error| explained(error.to_string(), hint));
        };
        let basic = send_token(&mut command, Some(&url.origin().ascii_serialization()), &token);
        let Err(error) = run(&mut command).await else { return Ok(()) };
        self.tokens.forget().await;
        let complaint = error.to_string().replace(&basic, "[token]").replace(&token, "[token]");
        Err(explained(complaint, "the host refused the token"))
    }

    async fn load(&self) -> Result<()> {
        let commit = run(git(&self.folder).args(["rev-parse", "--verify", FOLLOWED])).await?;
        let commit = String::from_utf8(commit)?.trim().to_owned();
        if self.snapshot().is_none_or(|current| current.commit != commit) {
            self.current.send_replace(Some(Arc::new(Snapshot::load(&self.folder, commit).await?)));
        }
        Ok(())
    }
}

/// git reports HTTP 401 as a prompt that it couldn't show.
fn explained(complaint: String, unauthorised: &'static str) -> anyhow::Error {
    if complaint.contains("could not read Username") {
        anyhow!(unauthorised)
    } else {
        anyhow!(complaint)
    }
}

/// Keeps other processes out of the clone, then clears the locks that a killed git leaves.
fn claim(folder: &Path) -> std::io::Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let lock = File::create(folder.join("claim"))?;
    lock.lock()?;
    for name in ["shallow", "config", "HEAD", "packed-refs", FOLLOWED] {
        drop(fs::remove_file(folder.join(format!("{name}.lock"))));
    }
    Ok(lock)
}
