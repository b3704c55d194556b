//! The files of one commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use plumbline_runtime::git::run;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};

use super::git;

pub const MAX_FILE_BYTES: usize = 1 << 20;

pub struct Snapshot {
    folder: PathBuf,
    pub commit: String,
    /// By path from the repository's root. Nothing else can be read.
    pub entries: BTreeMap<String, Entry>,
}

pub enum Entry {
    File(Blob),
    TooLarge,
    /// A symbolic link or a submodule. Neither is followed.
    Link,
}

pub struct Blob {
    id: String,
    size: usize,
}

/// A running `git cat-file`, which reads one file after another.
pub struct Reader {
    _child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Snapshot {
    pub async fn load(folder: &Path, commit: String) -> Result<Self> {
        let listing = run(git(folder).args(["ls-tree", "-r", "-z", "--long", &commit])).await?;
        let entries = String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect();
        Ok(Self { folder: folder.to_owned(), commit, entries })
    }

    /// The names directly inside a folder, with `/` after those of folders. The root is `""`.
    pub fn children(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside =
            self.entries.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        inside.filter_map(|rest| rest.split_inclusive('/').next()).collect()
    }

    pub fn reader(&self) -> Result<Reader> {
        let mut command = git(&self.folder);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().context("can't run git")?;
        let (requests, replies) =
            child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
        Ok(Reader { _child: child, requests, replies: BufReader::new(replies) })
    }
}

fn entry(line: &str) -> Option<(String, Entry)> {
    let (facts, path) = line.split_once('\t')?;
    let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let entry = match size.parse() {
        _ if !mode.starts_with("100") => Entry::Link,
        Ok(size) if size <= MAX_FILE_BYTES => Entry::File(Blob { id: id.to_owned(), size }),
        _ => Entry::TooLarge,
    };
    Some((path.to_owned(), entry))
}

impl Reader {
    /// The file's text, or `None` when it is binary.
    pub async fn text(&mut self, blob: &Blob) -> Result<Option<String>> {
        self.requests.write_all(format!("{}\n", blob.id).as_bytes()).await?;
        let mut header = String::new();
        self.replies.read_line(&mut header).await?;
        ensure!(header == format!("{} blob {}\n", blob.id, blob.size), "its clone has lost a file");
        let mut bytes = vec![0; blob.size + 1];
        self.replies.read_exact(&mut bytes).await?;
        bytes.pop();
        Ok((!bytes.contains(&0))
            .then(|| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()))
    }
}
