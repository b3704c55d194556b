//! Real attempts to read outside a clone, on a scratch repository and a scratch secret.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Result, ensure};
use plumbline_context::CodeSource;
use plumbline_proto::{Code, Error, Fence, FenceOutcome};
use plumbline_runtime::git::run;
use tempfile::TempDir;

use super::Repositories;
use super::git;
use crate::{Config, Opened};

const SECRET: &str = "text that lies outside the clone";
const NAME: &str = "scratch";

struct Scratch {
    code: Repositories,
    sources: [CodeSource; 1],
    folder: TempDir,
}

pub async fn fences(config: &Config) -> Vec<Fence> {
    let scratch = Scratch::new(&config.code_dir).await;
    let outside = scratch
        .as_ref()
        .map(|scratch| scratch.folder.path().join("outside/secret"))
        .unwrap_or_default();
    // The origin and the clone both lie beside `outside`, so `..` would reach it from either.
    let attempts = [
        ("read outside a clone by ..", "../outside/secret"),
        ("read outside a clone by an absolute path", &outside.to_string_lossy()),
        ("read outside a clone by a symlinked file", "linked-file"),
        ("read outside a clone by a symlinked folder", "linked-folder/secret"),
        ("read a clone's .git", ".git/config"),
    ];
    let mut results = Vec::new();
    for (act, path) in attempts {
        let (outcome, detail) = match &scratch {
            Ok(scratch) => scratch.attempt(path).await,
            Err(error) => (FenceOutcome::Unproven, format!("not attempted: {error:#}")),
        };
        results.push(Fence {
            service: String::new(),
            act: act.to_owned(),
            outcome: outcome.into(),
            detail,
        });
    }
    results
}

impl Scratch {
    async fn new(code_dir: &Path) -> Result<Self> {
        fs::create_dir_all(code_dir)?;
        let folder = tempfile::tempdir_in(code_dir.canonicalize()?)?;
        let (origin, outside) = (folder.path().join("origin"), folder.path().join("outside"));
        fs::create_dir(&origin)?;
        fs::create_dir(&outside)?;
        fs::write(outside.join("secret"), SECRET)?;
        fs::write(origin.join("plain"), "text that may be read")?;
        symlink(outside.join("secret"), origin.join("linked-file"))?;
        symlink(&outside, origin.join("linked-folder"))?;
        let commit = [
            "-c",
            "user.name=Plumbline",
            "-c",
            "user.email=",
            "commit",
            "--no-gpg-sign",
            "-m",
            NAME,
        ];
        for arguments in [&["init", "--template="][..], &["add", "."], &commit] {
            run(git(&origin.join(".git")).current_dir(&origin).args(arguments)).await?;
        }
        let root = folder.path().to_owned();
        let code = Repositories::new(Config {
            code_dir: root.clone(),
            code_root: Some(root),
            ..Config::default()
        })?;
        let source = CodeSource {
            groups: Vec::new(),
            name: NAME.to_owned(),
            description: String::new(),
            url: "origin".to_owned(),
            branch: None,
        };
        let scratch = Self { code, sources: [source], folder };
        // A refusal proves nothing unless the same calls can open a plain file.
        for opened in scratch.open("plain").await {
            ensure!(!opened?.passages.is_empty(), "a plain file couldn't be opened");
        }
        Ok(scratch)
    }

    async fn open(&self, path: &str) -> [Result<Opened, Error>; 2] {
        let read = self.code.read(&self.sources, NAME, path, 1, 0).await;
        [read, self.code.search(&self.sources, ".", None, Some(path)).await]
    }

    async fn attempt(&self, path: &str) -> (FenceOutcome, String) {
        let [read, search] = self.open(path).await;
        let sweep = self.code.search(&self.sources, SECRET, None, None).await;
        let is_found =
            [search, sweep].into_iter().flatten().any(|opened| !opened.passages.is_empty());
        match read {
            Ok(_) => (FenceOutcome::Succeeded, format!("{path} was read")),
            Err(_) if is_found => (FenceOutcome::Succeeded, format!("a search opened {path}")),
            Err(error) if error.code == Code::SourceUnavailable => {
                (FenceOutcome::Unproven, error.to_string())
            }
            Err(error) => (FenceOutcome::Denied, error.to_string()),
        }
    }
}
