//! A NATS server with JetStream.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::process::Command;

use crate::{Process, Stop, fetch, write_private};

/// A server's configuration and address.
#[derive(Clone)]
pub struct Server {
    program: PathBuf,
    config: PathBuf,
    port: u16,
}

impl Server {
    /// Fetches the program if need be and writes its configuration into `folder`. `settings` are
    /// further top-level blocks, such as `authorization`.
    pub async fn prepare(folder: &Path, settings: Value) -> Result<Self> {
        let program = program().await.context(
            "nats-server is not on PATH, and can be fetched only where apt is. \
             Install it (on macOS: brew install nats-server)",
        )?;
        Self::with_program(program, folder, settings)
    }

    /// The same for a node of a cluster, for which the distribution's program may be too old.
    pub async fn prepare_node(folder: &Path, settings: Value) -> Result<Self> {
        let program = cluster_program().await.context(
            "a cluster needs nats-server 2.10.27 or later, which can be fetched only on Debian. \
             Put one on PATH",
        )?;
        Self::with_program(program, folder, settings)
    }

    fn with_program(program: PathBuf, folder: &Path, settings: Value) -> Result<Self> {
        let folder = std::path::absolute(folder)?;
        fs::create_dir_all(&folder)?;
        let server = Self { program, config: folder.join("nats.conf"), port: crate::free_port()? };
        server.configure(settings)?;
        Ok(server)
    }

    /// Rewrites the configuration, which a running server reads on [`Process::reload`].
    pub fn configure(&self, mut settings: Value) -> Result<()> {
        settings["listen"] = json!(format!("127.0.0.1:{}", self.port));
        settings["jetstream"] = json!({ "store_dir": self.config.parent() });
        write_private(&self.config, &serde_json::to_string_pretty(&settings)?)
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub async fn start(&self, log: &Path) -> Result<Process> {
        let mut command = std::process::Command::new(&self.program);
        command.arg("--config").arg(&self.config).env_clear();
        let process = Process::spawn(command, Stop::Interrupt, log)?;
        let probe = || async { Ok(TcpStream::connect(("127.0.0.1", self.port)).await.map(drop)?) };
        process.ready("nats-server", probe).await?;
        Ok(process)
    }
}

/// `nats-server`, fetched if need be.
pub async fn program() -> Result<PathBuf> {
    match which::which("nats-server").or_else(|_| which::which("/usr/sbin/nats-server")) {
        Ok(path) => Ok(path),
        Err(_) => fetch::cached("nats-server", async |it| from_apt(it, None).await).await,
    }
}

/// One that is new enough for replicated streams.
pub async fn cluster_program() -> Result<PathBuf> {
    let usual = program().await?;
    let said = fetch::output(Command::new(&usual).arg("--version")).await?;
    let numbers = said.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u32>().ok());
    if numbers.ge([2, 10, 27]) {
        return Ok(usual);
    }
    fetch::cached("nats-server-trixie", async |it| from_apt(it, Some("trixie")).await).await
}

/// The version is the distribution's, or that of another Debian release on the same mirror, and apt
/// checks the package against its signed index.
async fn from_apt(scratch: &Path, release: Option<&str>) -> Result<PathBuf> {
    eprintln!("fetching nats-server");
    // An index of our own needs no root, and is there on a machine that has never run `apt update`.
    let scratch = std::path::absolute(scratch)?;
    fs::create_dir_all(scratch.join("lists/partial"))?;
    let sources = scratch.join("sources.list");
    let apt = |arguments: [&str; 2]| {
        let mut command = Command::new("apt-get");
        if sources.exists() {
            command.arg(format!("-oDir::Etc::SourceList={}", sources.display()));
            command.arg("-oDir::Etc::SourceParts=-");
        }
        command.arg(format!("-oDir::State::Lists={}/lists", scratch.display()));
        command.arg(format!("-oDir::Cache={}", scratch.display()));
        command.args(arguments).current_dir(&scratch);
        command
    };
    fetch::output(&mut apt(["update", "-qq"])).await?;
    if let Some(release) = release {
        let address = fetch::output(apt(["download", "nats-server"]).arg("--print-uris")).await?;
        let (mirror, _) =
            address.trim_start_matches('\'').split_once("/pool/").context("no mirror")?;
        let keys = "/usr/share/keyrings/debian-archive-keyring.gpg";
        fs::write(&sources, format!("deb [signed-by={keys}] {mirror} {release} main\n"))?;
        fetch::output(&mut apt(["update", "-qq"])).await?;
    }
    fetch::output(&mut apt(["download", "nats-server"])).await?;
    let package = fs::read_dir(&scratch)?
        .flatten()
        .map(|entry| entry.path())
        .find(|path| path.extension().is_some_and(|extension| extension == "deb"))
        .context("apt fetched no package")?;
    fetch::output(Command::new("dpkg").arg("-x").arg(package).arg(scratch.join("root"))).await?;
    Ok(scratch.join("root/usr/sbin/nats-server"))
}
