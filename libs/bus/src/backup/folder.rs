//! A backup on disk: a manifest, a snapshot of each stream, and their checksums.

use std::fs::{self, DirBuilder, File};
use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plumbline_proto::check_format;
use ring::digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::layout::{ANSWERS, CONTEXT, OLD_LEDGER, RECORDS, work_stream};

const MANIFEST: &str = "backup.json";
/// The checksums, in the format of `sha256sum`. This file is written last, so a backup without it is
/// incomplete.
const SUMS: &str = "SHA256SUMS";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub format: u32,
    pub created_at: String,
    pub streams: Vec<StreamCopy>,
}

/// A stream's configuration and state when its snapshot began.
#[derive(Serialize, Deserialize)]
pub struct StreamCopy {
    pub config: Value,
    pub state: Value,
}

impl StreamCopy {
    pub fn name(&self) -> &str {
        self.config["name"].as_str().unwrap_or_default()
    }

    /// Reads a number from the stream's state, such as `messages`.
    pub fn count(&self, name: &str) -> u64 {
        self.state[name].as_u64().unwrap_or_default()
    }
}

/// Whether these are all the streams of a format, in the order of a backup.
pub(super) fn is_whole(format: u32, streams: &[String]) -> bool {
    let partitions = streams.len().saturating_sub(3).max(1) as u32;
    let ledger = match format {
        1 => vec![OLD_LEDGER.to_owned()],
        _ => (0..partitions).map(work_stream).chain([ANSWERS.to_owned()]).collect(),
    };
    streams == [vec![RECORDS.to_owned()], ledger, vec![CONTEXT.to_owned()]].concat()
}

pub(super) fn snapshot_of(stream: &str) -> String {
    format!("{stream}.tar.s2")
}

/// A backup that is being written. It is removed if it is dropped unfinished.
pub struct Draft {
    folder: PathBuf,
    files: Vec<String>,
    is_finished: bool,
}

impl Draft {
    /// Only its owner can read it, since it holds everyone's questions and results.
    pub fn new(folder: &Path) -> Result<Self> {
        DirBuilder::new().mode(0o700).create(folder).with_context(|| {
            format!("can't make {}. Name a new folder, in one that exists", folder.display())
        })?;
        Ok(Self { folder: folder.to_owned(), files: Vec::new(), is_finished: false })
    }

    pub fn file(&mut self, name: &str) -> Result<File> {
        self.files.push(name.to_owned());
        let path = self.folder.join(name);
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path);
        file.with_context(|| format!("can't write {}", path.display()))
    }

    pub fn finish(mut self, manifest: &Manifest) -> Result<()> {
        writeln!(self.file(MANIFEST)?, "{}", serde_json::to_string_pretty(manifest)?)?;
        let mut sums = String::new();
        for name in &self.files {
            let path = self.folder.join(name);
            File::open(&path)?.sync_all()?;
            sums += &format!("{}  {name}\n", checksum(&path)?);
        }
        let mut file = self.file(SUMS)?;
        file.write_all(sums.as_bytes())?;
        file.sync_all()?;
        File::open(&self.folder)?.sync_all()?;
        self.is_finished = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_finished {
            fs::remove_dir_all(&self.folder).ok();
        }
    }
}

/// A complete backup, in a format that this release can read.
pub struct Backup {
    pub manifest: Manifest,
    folder: PathBuf,
    files: Vec<String>,
}

impl Backup {
    pub fn open(folder: &Path) -> Result<Self> {
        let refusal = || format!("can't use the backup {}", folder.display());
        Self::checked(folder).with_context(refusal)
    }

    fn checked(folder: &Path) -> Result<Self> {
        let sums = fs::read_to_string(folder.join(SUMS)).with_context(|| {
            format!("it is incomplete, or is not a backup: {SUMS} can't be read")
        })?;
        let mut files = Vec::new();
        for line in sums.lines() {
            let parts = line.split_once("  ").filter(|(_, name)| !name.contains('/'));
            let (sum, name) = parts.with_context(|| format!("{SUMS} is cut short or damaged"))?;
            let found = checksum(&folder.join(name));
            let found = found.with_context(|| format!("{name}, in {SUMS}, can't be read"))?;
            ensure!(found == sum, "{name} is cut short or damaged: it doesn't match {SUMS}");
            files.push(name.to_owned());
        }
        // The manifest's line is the last.
        let lists = |name: &str| {
            ensure!(files.iter().any(|it| it == name), "{SUMS} is cut short: it lacks {name}");
            Ok(())
        };
        lists(MANIFEST)?;
        let damaged = || format!("{MANIFEST} is damaged");
        let manifest: Value =
            serde_json::from_slice(&fs::read(folder.join(MANIFEST))?).with_context(damaged)?;
        check_format(MANIFEST, manifest.get("format").map(Value::to_string).as_deref())?;
        let manifest: Manifest = serde_json::from_value(manifest).with_context(damaged)?;
        let streams: Vec<_> = manifest.streams.iter().map(|it| it.name().to_owned()).collect();
        ensure!(is_whole(manifest.format, &streams), damaged());
        streams.iter().try_for_each(|stream| lists(&snapshot_of(stream)))?;
        Ok(Self { manifest, folder: folder.to_owned(), files })
    }

    /// `None` if the backup has no such file.
    pub fn file(&self, name: &str) -> Result<Option<File>> {
        let is_listed = self.files.iter().any(|it| it == name);
        Ok(is_listed.then(|| File::open(self.folder.join(name))).transpose()?)
    }
}

fn checksum(path: &Path) -> Result<String> {
    let (mut file, mut hash) = (File::open(path)?, digest::Context::new(&digest::SHA256));
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hash.finish())),
            count => hash.update(&buffer[..count]),
        }
    }
}
