//! The folder of a `plumbline up`: its NATS, which is started if need be, and its own files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plumbline_bus::{Backup, Bus, Config, Draft, Identity, Manifest, authorization};
use plumbline_devstack::{Process, nats, password};
use plumbline_runtime::Secret;
use serde_json::{Value, json};

use crate::up::claim;

const ARCHIVE: &str = "folder.tar";
/// The files to back up besides the streams. The copies of the context repo hold merged proposals. `published`
/// stops `up` from publishing over the restored context. `history` is the `local` history store.
const KEPT: [&str; 4] = ["context", "demo-context", "published", "history"];

pub struct Local {
    folder: PathBuf,
    bus: Bus,
    /// The server that we started and the folder's lock. `None` if a running `plumbline up` has them.
    own: Option<(Process, File)>,
}

impl Local {
    pub async fn to_back_up(folder: &Path) -> Result<Self> {
        let settings = fs::read(folder.join("nats/nats.conf")).with_context(|| {
            format!(
                "{} is not a data folder of `plumbline up`. Give one with --dir, or set PLUMBLINE_NATS_URL",
                folder.display()
            )
        })?;
        if let Ok(lock) = claim(folder) {
            return Self::start(folder, lock).await;
        }
        let settings: Value = serde_json::from_slice(&settings)?;
        let mut users = settings["authorization"]["users"].as_array().into_iter().flatten();
        let admin = users.find(|it| it["user"] == Identity::Admin.user());
        let login = settings["listen"].as_str().zip(admin.and_then(|it| it["password"].as_str()));
        let (url, password) = login.context("nats.conf has no address, or no admin")?;
        Ok(Self { folder: folder.to_owned(), bus: connect(url, password).await?, own: None })
    }

    pub async fn to_restore(folder: &Path) -> Result<Self> {
        Self::start(folder, claim(folder)?).await
    }

    async fn start(folder: &Path, lock: File) -> Result<Self> {
        let password = password()?;
        let settings = json!({ "authorization": authorization([(&Identity::Admin, &password)]) });
        let server = nats::Server::prepare(&folder.join("nats"), settings).await?;
        let process = server.start(&folder.join("logs/nats.log")).await?;
        let bus = connect(&server.url(), &password).await?;
        Ok(Self { folder: folder.to_owned(), bus, own: Some((process, lock)) })
    }

    pub async fn back_up(&self, draft: &mut Draft) -> Result<Manifest> {
        let manifest = self.bus.back_up(draft).await?;
        let mut archive = tar::Builder::new(draft.file(ARCHIVE)?);
        archive.follow_symlinks(false);
        for name in KEPT {
            let path = self.folder.join(name);
            let added = match path.is_dir() {
                true => archive.append_dir_all(name, &path),
                false if path.exists() => archive.append_path_with_name(&path, name),
                false => Ok(()),
            };
            added.with_context(|| format!("can't back up {}", path.display()))?;
        }
        archive.finish()?;
        Ok(manifest)
    }

    /// The files are unpacked aside, and moved into place once the streams are whole.
    pub async fn restore(&self, backup: &Backup) -> Result<usize> {
        let aside = tempfile::tempdir_in(&self.folder)?;
        if let Some(file) = backup.file(ARCHIVE)? {
            let unpacked = tar::Archive::new(file).unpack(aside.path());
            unpacked.with_context(|| format!("can't unpack {ARCHIVE}"))?;
        }
        let names: Vec<_> = KEPT.into_iter().filter(|it| aside.path().join(it).exists()).collect();
        for path in names.iter().map(|name| self.folder.join(name)) {
            let fix = "and a restore never overwrites data. Give a new --dir";
            ensure!(!path.exists(), "{} exists, {fix}", path.display());
        }
        let held = self.bus.restore(backup).await?;
        for name in names {
            fs::rename(aside.path().join(name), self.folder.join(name))?;
        }
        Ok(held)
    }

    pub async fn close(self) {
        self.bus.close().await;
        if let Some((mut process, _lock)) = self.own {
            process.stop().await;
        }
    }
}

async fn connect(url: &str, password: &str) -> Result<Bus> {
    Bus::connect(Config {
        url: url.to_owned(),
        identity: Identity::Admin,
        password: Some(Secret::Value(password.to_owned())),
        ca_file: None,
        drain: Duration::ZERO,
        writer_database: Config::writer_database()?,
    })
    .await
}
