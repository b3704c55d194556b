//! Internal: fetches and runs local ClickHouse, NATS and PostgreSQL servers, all on loopback.

pub mod clickhouse;
mod fetch;
pub mod nats;
pub mod postgres;
mod process;

use std::fs::OpenOptions;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::net::Ipv4Addr;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
pub use process::{Process, Stop};
use ring::rand::{SecureRandom, SystemRandom};

/// Every server calls this before it is fetched or started. `tests/quick.sh` sets the variable, and
/// takes exit status 77 to mean that the test needs a server and is left out.
fn exit_if_in_quick_tests() {
    if std::env::var_os("TEST_WITHOUT_SERVERS").is_some() {
        std::process::exit(77);
    }
}

plumbline_runtime::settings! {
    /// Where the local servers' programs come from.
    pub struct Settings {
        /// Where fetched programs are kept. The default is `plumbline` in the user's cache folder.
        cache: Option<std::path::PathBuf> = "PLUMBLINE_CACHE_DIR",
        /// A mirror of NATS's releases on GitHub, from which to [fetch
        /// NATS](../design/faults.md#nats).
        nats_releases: Option<String> = "PLUMBLINE_NATS_RELEASES_URL",
        /// A copy of libchdb to use instead of fetching one.
        libchdb: Option<std::path::PathBuf> = "PLUMBLINE_LIBCHDB",
    }
}

/// A loopback port that nothing is listening on, reserved for as long as this process runs.
pub fn free_port() -> Result<u16> {
    Ok(ManuallyDrop::new(Port::reserve()?).address.port())
}

/// A free loopback port, kept for a child through its restarts.
pub struct Port {
    pub address: std::net::SocketAddr,
    _holder: Option<tokio::net::TcpSocket>,
}

impl Port {
    /// Any port that is free.
    pub fn reserve() -> Result<Self> {
        Self::reserve_at(0)
    }

    /// Linux gives nobody else a port that is bound, yet lets a child listen on it while we don't.
    pub fn reserve_at(number: u16) -> Result<Self> {
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.set_reuseaddr(true)?;
        socket.bind((Ipv4Addr::LOCALHOST, number).into())?;
        let address = socket.local_addr()?;
        Ok(Self { address, _holder: cfg!(target_os = "linux").then_some(socket) })
    }
}

/// A new random password. It starts with a letter, so no config format reads it as a number.
pub fn password() -> Result<String> {
    let mut bytes = [0; 20];
    SystemRandom::new().fill(&mut bytes).map_err(|_| anyhow!("the system gave no randomness"))?;
    Ok(format!("p{}", hex::encode(bytes)))
}

/// Writes a file that only its owner can read.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    let file = OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("can't write {}", path.display()))
}
