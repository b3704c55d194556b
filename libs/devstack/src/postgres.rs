//! A PostgreSQL server on a temporary folder, where PostgreSQL is installed.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use nix::unistd::{Uid, User};
use tempfile::TempDir;

use crate::{Process, Stop, fetch, write_private};

/// A server's folder and address. Its superuser and its database are both `postgres`.
pub struct Server {
    programs: PathBuf,
    folder: TempDir,
    /// PostgreSQL refuses to run as root.
    run_as: Option<User>,
    port: u16,
    admin_password: String,
}

impl Server {
    /// Makes an empty database, or `None` where PostgreSQL isn't installed.
    pub async fn prepare() -> Result<Option<Self>> {
        crate::exit_if_in_quick_tests();
        let Some(programs) = programs() else { return Ok(None) };
        let run_as = match Uid::effective().is_root() {
            true => Some(User::from_name("nobody")?.context("there is no user `nobody`")?),
            false => None,
        };
        let folder = tempfile::Builder::new().prefix("plumbline-postgres").tempdir()?;
        let (port, admin_password) = (crate::free_port()?, crate::password()?);
        let server = Self { programs, folder, run_as, port, admin_password };
        server.give(".")?;
        server.write("password", &server.admin_password)?;
        let mut initdb = server.command("initdb");
        initdb.args(["-D", "data", "-U", "postgres", "--pwfile=password", "--auth=scram-sha-256"]);
        initdb.args(["--no-sync", "--encoding=UTF8", "--locale=C"]);
        fetch::output(&mut initdb.into()).await?;
        Ok(Some(server))
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn admin_password(&self) -> &str {
        &self.admin_password
    }

    /// Writes a file that only the server can read. Its data, and `postgresql.auto.conf`, are in `data/`.
    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        write_private(&self.folder.path().join(path), text)?;
        self.give(path)
    }

    pub async fn start(&self, log: &Path) -> Result<Process> {
        let mut command = self.command("postgres");
        command.args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        command.args(["-c", "fsync=off", "-c", "timezone=UTC"]);
        let process = Process::spawn(command, Stop::Interrupt, log)?;
        process.ready("PostgreSQL", || async { self.admin("SELECT 1").await.map(drop) }).await?;
        Ok(process)
    }

    /// Runs statements as the superuser and returns their rows, with `|` between cells.
    pub async fn admin(&self, sql: &str) -> Result<String> {
        let mut script = tempfile::NamedTempFile::new()?;
        std::io::Write::write_all(&mut script, sql.as_bytes())?;
        let mut psql = tokio::process::Command::new(self.programs.join("psql"));
        psql.args(["-XqAt", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-U", "postgres"]);
        psql.args(["-p", &self.port.to_string(), "-f"]).arg(script.path());
        fetch::output(psql.env_clear().env("PGPASSWORD", &self.admin_password)).await
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path()).env_clear().env("LC_ALL", "C");
        if let Some(user) = &self.run_as {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }

    fn give(&self, path: &str) -> Result<()> {
        let Some(user) = &self.run_as else { return Ok(()) };
        Ok(nix::unistd::chown(&self.folder.path().join(path), Some(user.uid), Some(user.gid))?)
    }
}

/// The folder of the server's programs. Debian keeps them off PATH.
pub fn programs() -> Option<PathBuf> {
    let on_path = which::which("initdb").ok().and_then(|path| path.canonicalize().ok());
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    on_path
        .into_iter()
        .chain(debian.map(|version| version.path().join("bin/initdb")))
        .find(|path| path.exists() && path.with_file_name("postgres").exists())
        .and_then(|path| path.parent().map(Path::to_owned))
}
