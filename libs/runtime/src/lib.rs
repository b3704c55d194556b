//! Internal: what every service needs before it does its own work.

pub mod env;
pub mod git;
pub mod listener;
pub mod resources;
pub mod retry;
mod secret;
pub mod settings;
pub mod telemetry;
pub mod text;

use std::net::SocketAddr;
use std::sync::{Once, OnceLock};
use std::time::Duration;

use reqwest::Url;
pub use secret::Secret;
use tokio::signal::unix::{SignalKind, signal};
pub use tokio_util::sync::CancellationToken;

settings! {
    /// What every service reads.
    pub struct Settings {
        /// How many cores the service may use. If it keeps one busy, raise this or add replicas.
        pub threads: usize = "PLUMBLINE_THREADS" or "1",
        /// The level of the JSON logs, such as `debug`.
        pub log: String = "PLUMBLINE_LOG" or "info,async_nats=warn",
        /// The address of [`/metrics`, `/livez` and `/readyz`](slos.md). They need no key, so keep
        /// the port private.
        pub metrics_listen: Option<SocketAddr> = "PLUMBLINE_METRICS_LISTEN",
        /// The OTLP/HTTP address to which [traces](slos.md#traces) are sent, such as
        /// `http://collector:4318`.
        pub collector: Option<Url> = "OTEL_EXPORTER_OTLP_ENDPOINT",
    }
}

/// The commit that the program was built from. Its `main` sets this.
pub static BUILD_COMMIT: OnceLock<&str> = OnceLock::new();

/// A token that is cancelled on SIGINT, SIGTERM or SIGHUP.
pub fn shutdown_on_signal() -> std::io::Result<CancellationToken> {
    let token = CancellationToken::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let (mut signals, token) = (signal(kind)?, token.clone());
        tokio::spawn(async move {
            signals.recv().await;
            token.cancel();
        });
    }
    Ok(token)
}

/// Chooses the process's TLS cryptography. Call it before building any TLS client.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
pub fn init_tls() {
    static ONCE: Once = Once::new();
    // This fails only when a provider is installed already, which serves as well.
    ONCE.call_once(|| drop(rustls::crypto::ring::default_provider().install_default()));
}

/// The start of every HTTP client.
pub fn http_client() -> reqwest::ClientBuilder {
    init_tls();
    reqwest::Client::builder()
        .user_agent(concat!("plumbline/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
}

/// Whether a URL's host is this machine.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback())
}
