//! A NATS server with JetStream.

mod install;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use tokio::net::TcpStream;

pub use self::install::program;
use crate::{Process, Stop, free_port, write_private};

/// NATS would otherwise take its limit from the disk's free space at each start, and on a disk that
/// is nearly full refuse to open the streams that it has. Each stream has a limit of its own.
const MOST_STORED_BYTES: u64 = 1 << 50;

/// A server's configuration and address.
#[derive(Clone)]
pub struct Server {
    program: PathBuf,
    folder: PathBuf,
    port: u16,
    /// The port of its monitoring routes, on loopback.
    pub monitor: u16,
}

impl Server {
    /// Fetches the program if need be and writes its configuration into `folder`. `settings` are
    /// further top-level blocks, such as `authorization`.
    pub async fn prepare(folder: &Path, settings: Value) -> Result<Self> {
        crate::exit_if_in_quick_tests();
        let (program, folder) = (program().await?, std::path::absolute(folder)?);
        fs::create_dir_all(&folder)?;
        let server = Self { program, folder, port: free_port()?, monitor: free_port()? };
        server.configure(settings)?;
        Ok(server)
    }

    /// Rewrites the configuration, which a running server reads on [`Process::reload`].
    pub fn configure(&self, mut settings: Value) -> Result<()> {
        settings["listen"] = json!(format!("127.0.0.1:{}", self.port));
        settings["http"] = json!(format!("127.0.0.1:{}", self.monitor));
        // A server that is alone has no replica to fall back on after a power cut.
        let sync = if settings["cluster"].is_null() { "always" } else { "1s" };
        settings["jetstream"] = json!({
            "store_dir": self.folder,
            "sync_interval": sync,
            "max_file_store": MOST_STORED_BYTES,
        });
        write_private(&self.config(), &serde_json::to_string_pretty(&settings)?)
    }

    fn config(&self) -> PathBuf {
        self.folder.join("nats.conf")
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// On the disk of its store.
    #[allow(clippy::useless_conversion, reason = "the numbers are narrower on macOS")]
    pub fn free_bytes(&self) -> Result<u64> {
        let disk = nix::sys::statvfs::statvfs(&self.folder)?;
        Ok(u64::from(disk.blocks_available()) * u64::from(disk.fragment_size()))
    }

    /// What the server says is wrong with JetStream. `None` too if it says nothing.
    pub async fn trouble(&self) -> Option<String> {
        let client = plumbline_runtime::http_client().no_proxy().tls_certs_only([]).build().ok()?;
        let request = client.get(format!("http://127.0.0.1:{}/healthz", self.monitor));
        let reply = request.timeout(Duration::from_secs(1)).send().await.ok()?;
        reply.json::<Value>().await.ok()?["error"].as_str().map(str::to_owned)
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub async fn start(&self, log: &Path) -> Result<Process> {
        let mut command = std::process::Command::new(&self.program);
        command.arg("--config").arg(self.config()).env_clear();
        let process = Process::spawn(command, Stop::Interrupt, log)?;
        let probe = || async { Ok(TcpStream::connect(("127.0.0.1", self.port)).await.map(drop)?) };
        process.ready("nats-server", probe).await?;
        Ok(process)
    }
}
