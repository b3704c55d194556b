//! The gateway's settings.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use plumbline_runtime::env;
use reqwest::Url;

use crate::auth::Auth;
use crate::backlog::Backlog;
use crate::history::Store;
use crate::limits::Limits;
use crate::oidc::{Oidc, SignIn};
use crate::space::Space;
use crate::{saved, slack};

pub const DEFAULT_PORT: u16 = 7480;

pub struct Config {
    pub(crate) listen: SocketAddr,
    pub(crate) connections: plumbline_runtime::listener::Limits,
    /// The address that browsers use, where that is not the one listened on.
    pub(crate) public_url: Option<Url>,
    pub(crate) auth: Auth,
    pub(crate) oidc: Option<Oidc>,
    pub(crate) limits: Limits,
    pub(crate) backlog: Arc<Backlog>,
    pub(crate) space: Arc<Space>,
    /// With none, the browser keeps the history.
    pub(crate) history: Option<Store>,
    pub(crate) slack: slack::Channels,
    pub(crate) saved: saved::Settings,
    /// How long a question may take.
    pub(crate) deadline: Duration,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let listen =
            env::parsed("PLUMBLINE_LISTEN", SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)))?;
        let public_url = public_url()?;
        let (auth, oidc) = (Auth::from_env()?, Oidc::from_env(public_url.as_ref())?);
        let is_open = auth.is_open() && oidc.is_none();
        check_access(listen, is_open)?;
        // With no authentication, everyone would have the same history.
        let history = Store::from_env()?.filter(|_| !is_open);
        let deadline = env::seconds("PLUMBLINE_DEADLINE_SECONDS", 180.0)?;
        ensure!(
            deadline.as_secs() <= 86_400,
            "PLUMBLINE_DEADLINE_SECONDS is over a day. Give 86400 or less."
        );
        let limits = Limits::from_env()?;
        let backlog = Backlog::new(
            env::positive("PLUMBLINE_MAX_WAITING_QUESTIONS", 2000)?,
            env::positive("PLUMBLINE_MAX_WAITING_QUERIES", 1000)?,
        );
        let (slack, saved) = (slack::Channels::from_env()?, saved::Settings::from_env()?);
        Ok(Self {
            listen,
            connections: connection_limits()?,
            public_url,
            auth,
            oidc,
            limits,
            backlog: Arc::new(backlog),
            space: Arc::new(Space::from_env()?),
            history,
            slack,
            saved,
            deadline,
        })
    }

    /// Whether every caller is an admin.
    pub(crate) fn is_open(&self) -> bool {
        self.auth.is_open() && self.oidc.is_none()
    }

    pub(crate) fn sign_in(&self) -> Option<(&Oidc, &SignIn)> {
        self.oidc.as_ref().and_then(|oidc| Some((oidc, oidc.sign_in.as_ref()?)))
    }

    /// Whether browsers reach the gateway over TLS.
    pub(crate) fn has_tls(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    pub(crate) fn summary(&self) -> String {
        match &self.oidc {
            Some(oidc) if self.auth.is_open() => format!("OIDC: {}", oidc.issuer()),
            Some(oidc) => format!("{}, OIDC: {}", self.auth.summary(), oidc.issuer()),
            None => self.auth.summary(),
        }
    }
}

fn connection_limits() -> Result<plumbline_runtime::listener::Limits> {
    let usual = plumbline_runtime::listener::Limits::default();
    let idle = env::seconds("PLUMBLINE_IDLE_SECONDS", usual.idle.as_secs_f64())?;
    ensure!(idle.as_secs() <= 86_400, "PLUMBLINE_IDLE_SECONDS is over a day. Give 86400 or less.");
    let connections = env::positive("PLUMBLINE_MAX_CONNECTIONS", usual.connections)?;
    Ok(plumbline_runtime::listener::Limits { connections, idle, request: usual.request.min(idle) })
}

fn public_url() -> Result<Option<Url>> {
    let Some(text) = env::text("PLUMBLINE_PUBLIC_URL") else { return Ok(None) };
    let is_site = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
    let url = Url::parse(&text).ok().filter(is_site).map(Some);
    url.context(
        "PLUMBLINE_PUBLIC_URL must be an address with no path, such as https://ask.example.com",
    )
}

fn check_access(listen: SocketAddr, is_open: bool) -> Result<()> {
    const MEND: &str = "Set AGENT_API_TOKEN, PLUMBLINE_API_KEYS or PLUMBLINE_OIDC_ISSUER";
    match env::text("CHM_FEATURE_AGENT_ACCESS").as_deref() {
        None | Some("public") => {}
        Some("authenticated") => ensure!(
            !is_open,
            "CHM_FEATURE_AGENT_ACCESS is authenticated, but nobody could authenticate. {MEND}."
        ),
        Some(other) => {
            bail!("CHM_FEATURE_AGENT_ACCESS is {other:?}. Give public or authenticated.")
        }
    }
    let allowed = env::parsed("PLUMBLINE_ALLOW_UNAUTHENTICATED", false)?;
    ensure!(
        listen.ip().is_loopback() || !is_open || allowed,
        "PLUMBLINE_LISTEN is {listen}, beyond loopback, and anyone who reaches it would be an admin. \
         {MEND}, or else PLUMBLINE_ALLOW_UNAUTHENTICATED=true."
    );
    Ok(())
}
