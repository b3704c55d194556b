//! The context's git remote. Each task uses its own temporary bare clone, so a crash leaves nothing behind, and
//! no file of the repository is ever checked out or run.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use plumbline_context::Files;
use plumbline_proto::{Bundle, Code, Error, Proposal};
use plumbline_runtime::{Secret, git};
use reqwest::Url;
use tempfile::TempDir;
use tokio::process::Command;

const TIMEOUT: Duration = Duration::from_secs(120);
const NAME: &str = "Plumbline surgeon";
const EMAIL: &str = "surgeon@plumbline.invalid";
/// Lets a local repository that has the branch checked out take a push, if its files are unchanged.
const LOCAL_RECEIVER: &str =
    "--receive-pack=git -c receive.denyCurrentBranch=updateInstead receive-pack";

#[derive(Clone)]
pub struct Remote {
    pub url: String,
    pub token: Option<Secret>,
    /// `None` means the remote's default branch.
    branch: Option<String>,
}

impl Remote {
    pub fn new(settings: &crate::Settings) -> Result<Option<Self>> {
        let Some(url) = settings.git_url.clone() else { return Ok(None) };
        let has_login = |it: Url| {
            it.password().is_some()
                || (it.scheme().starts_with("http") && !it.username().is_empty())
        };
        ensure!(
            !url.starts_with('-') && !Url::parse(&url).is_ok_and(has_login),
            "PLUMBLINE_CONTEXT_GIT_URL must be an address or a path, with no login. Put a token in \
             PLUMBLINE_CONTEXT_GIT_TOKEN."
        );
        let token = settings.git_token.clone();
        Ok(Some(Self { url, token, branch: settings.git_branch.clone() }))
    }

    /// The branch that proposals are merged into.
    pub async fn branch(&self) -> Result<String> {
        let name = self.branch.as_ref().map_or("HEAD".to_owned(), |it| format!("refs/heads/{it}"));
        let listing = run(self.git()?.args(["ls-remote", "--symref", &self.url, &name])).await?;
        let default = listing.strip_prefix("ref: refs/heads/").and_then(|it| it.split('\t').next());
        let found = self.branch.as_deref().filter(|_| !listing.is_empty()).or(default);
        let fix = "the repository has no such branch. Name one in PLUMBLINE_CONTEXT_GIT_BRANCH";
        found.map(str::to_owned).context(fix)
    }

    pub async fn fetch(&self) -> Result<Repository> {
        let (folder, branch) = (tempfile::tempdir()?, self.branch().await?);
        let mut clone = Repository { remote: self.clone(), folder, branch, head: String::new() };
        clone.run(&["init", "--quiet", "--bare", "--template="]).await?;
        clone.head = clone.fetch(&clone.branch).await?;
        Ok(clone)
    }

    /// git, with none of this process's other secrets and no way to prompt.
    fn git(&self) -> Result<Command> {
        let mut git = git::isolated();
        git::inherit(&mut git, &["HOME", "SSH_AUTH_SOCK", "GIT_SSH_COMMAND"]);
        git.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file").args(["-c", "gc.auto=0"]);
        if let Some(token) = &self.token {
            git::send_token(&mut git, None, token.reveal()?.trim());
        }
        Ok(git)
    }

    fn is_local(&self) -> bool {
        self.url.starts_with("file://") || !self.url.contains(':') || self.url.starts_with('/')
    }
}

/// A clone of the context's branch.
pub struct Repository {
    remote: Remote,
    folder: TempDir,
    pub branch: String,
    /// The branch's commit when it was fetched.
    pub head: String,
}

impl Repository {
    pub async fn bundle(&self, commit: &str) -> Result<Bundle> {
        let (folder, commit) = (self.folder.path().to_owned(), commit.to_owned());
        tokio::task::spawn_blocking(move || plumbline_client::bundle::bundle_at(&folder, &commit))
            .await?
    }

    /// Commits `files` on the proposal's base. The same arguments always give the same commit.
    pub async fn commit(&self, proposal: &Proposal, base: &Files, files: &Files) -> Result<String> {
        self.run(&["read-tree", &proposal.base_commit]).await?;
        for (path, text) in files {
            if base.get(path) != Some(text) {
                let file = self.scratch("blob", text).await?;
                let blob = self.run(&["hash-object", "-w", "--no-filters", &file]).await?;
                self.run(&["update-index", "--add", "--cacheinfo", "100644", &blob, path]).await?;
            }
        }
        let tree = self.run(&["write-tree"]).await?;
        let message = format!("{}\n\nProposal: {}", proposal.title, proposal.id);
        let mut git = self.git()?;
        for who in ["AUTHOR", "COMMITTER"] {
            let facts = [("NAME", NAME), ("EMAIL", EMAIL), ("DATE", &proposal.created_at)];
            git.envs(facts.map(|(fact, value)| (format!("GIT_{who}_{fact}"), value)));
        }
        run(git.args(["commit-tree", &tree, "-p", &proposal.base_commit, "-m", &message])).await
    }

    pub async fn diff(&self, from: &str, to: &str) -> Result<String> {
        let diff = git::run(self.git()?.args(["diff", "--no-ext-diff", from, to])).await?;
        Ok(String::from_utf8_lossy(&diff).into_owned())
    }

    /// Merges two edits of the same text. Returns `None` if they conflict.
    pub async fn merge_text(&self, old: &str, ours: &str, theirs: &str) -> Result<Option<String>> {
        let mut git = self.git()?;
        git.args(["merge-file", "--stdout"]);
        for (name, text) in [("ours", ours), ("old", old), ("theirs", theirs)] {
            git.arg(self.scratch(name, text).await?);
        }
        let merged = git::run(&mut git).await.ok();
        Ok(merged.map(|text| String::from_utf8_lossy(&text).into_owned()))
    }

    /// Whether the commit is in the branch's history.
    pub async fn holds(&self, commit: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", commit, &self.head]).await.is_ok()
    }

    /// Sets a proposal's branch, unless a person has committed to it.
    pub async fn push_branch(&self, branch: &str, commit: &str) -> Result<()> {
        let name = format!("refs/heads/{branch}");
        let listing = self.run(&["ls-remote", &self.remote.url, &name]).await?;
        let tip = listing.split('\t').next().unwrap_or_default();
        if tip == commit {
            return Ok(());
        }
        if !tip.is_empty() {
            let fetched = self.fetch(branch).await?;
            let committer = self.run(&["log", "-1", "--format=%ce", &fetched]).await?;
            let message = format!("{branch} has a person's commits. Merge or delete it with git.");
            ensure!(committer == EMAIL, Error::new(Code::BranchChanged, message));
        }
        self.push(&[&format!("--force-with-lease={name}:{tip}"), &format!("{commit}:{name}")]).await
    }

    /// Fast-forwards the context's branch to this commit.
    pub async fn fast_forward(&self, commit: &str) -> Result<()> {
        let pushed = self.push(&[&format!("{commit}:refs/heads/{}", self.branch)]).await;
        let refused = |error| format!("{} did not take the commit. {error:#}", self.branch);
        Ok(pushed.map_err(|error| Error::new(Code::MergeRefused, refused(error)))?)
    }

    async fn push(&self, arguments: &[&str]) -> Result<()> {
        let mut git = self.git()?;
        git.args(["push", "--quiet"]).args(self.remote.is_local().then_some(LOCAL_RECEIVER));
        run(git.arg(&self.remote.url).args(arguments)).await.map(drop)
    }

    async fn fetch(&self, branch: &str) -> Result<String> {
        let name = format!("refs/heads/{branch}");
        let into = format!("+{name}:{name}");
        self.run(&["fetch", "--quiet", "--no-tags", "--update-shallow", &self.remote.url, &into])
            .await?;
        self.run(&["rev-parse", &name]).await
    }

    async fn scratch(&self, name: &str, text: &str) -> Result<String> {
        let file = self.folder.path().join(format!("{name}.txt"));
        tokio::fs::write(&file, text).await?;
        Ok(file.to_string_lossy().into_owned())
    }

    fn git(&self) -> Result<Command> {
        let mut git = self.remote.git()?;
        git.env("GIT_DIR", self.folder.path());
        Ok(git)
    }

    async fn run(&self, arguments: &[&str]) -> Result<String> {
        run(self.git()?.args(arguments)).await
    }
}

async fn run(git: &mut Command) -> Result<String> {
    let output = tokio::time::timeout(TIMEOUT, git::run(git)).await;
    let output = output.map_err(|_| anyhow!("git took over two minutes"))??;
    Ok(String::from_utf8_lossy(&output).trim().to_owned())
}
