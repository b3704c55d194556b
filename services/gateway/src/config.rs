//! What the gateway makes of its settings, before it connects.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use reqwest::Url;

use crate::auth::Auth;
use crate::backlog::Backlog;
use crate::history::Store;
use crate::limits::Limits;
use crate::oidc::{Oidc, SignIn};
use crate::storage_quota::Space;
use crate::{Settings, saved, slack};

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
    pub(crate) investigation_time: Duration,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let settings = &Settings::from_env()?;
        let (listen, deadline, public_url) =
            (settings.listen, settings.deadline, settings.public_url.clone());
        ensure!(
            public_url.as_ref().is_none_or(|url| url.path() == "/"),
            "PLUMBLINE_PUBLIC_URL must be an address with no path, such as https://ask.example.com"
        );
        let (auth, oidc) =
            (Auth::from_settings(settings)?, Oidc::new(&settings.oidc, public_url.as_ref())?);
        let is_open = auth.is_open() && oidc.is_none();
        check_access(settings, is_open)?;
        // With no authentication, everyone would have the same history.
        let history = Store::from_settings(settings)?.filter(|_| !is_open);
        ensure!(
            deadline.as_secs() <= 86_400,
            "PLUMBLINE_DEADLINE_SECONDS is over a day. Give 86400 or less."
        );
        ensure!(
            settings.investigation_time.as_secs() <= 86_400,
            "PLUMBLINE_INVESTIGATION_SECONDS is over a day. Give 86400 or less."
        );
        let backlog = Backlog::new(settings.max_waiting_questions, settings.max_waiting_queries);
        Ok(Self {
            listen,
            connections: connection_limits(settings)?,
            public_url,
            auth,
            oidc,
            limits: Limits::from_settings(settings),
            backlog: Arc::new(backlog),
            space: Arc::new(Space::from_settings(settings)),
            history,
            slack: slack::Channels::from_settings(settings)?,
            saved: saved::Settings::from_settings(settings)?,
            deadline,
            investigation_time: settings.investigation_time.max(deadline),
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

fn connection_limits(settings: &Settings) -> Result<plumbline_runtime::listener::Limits> {
    let usual = plumbline_runtime::listener::Limits::default();
    let (idle, connections) = (settings.idle, settings.max_connections);
    ensure!(idle.as_secs() <= 86_400, "PLUMBLINE_IDLE_SECONDS is over a day. Give 86400 or less.");
    Ok(plumbline_runtime::listener::Limits { connections, idle, request: usual.request.min(idle) })
}

fn check_access(settings: &Settings, is_open: bool) -> Result<()> {
    const MEND: &str = "Set AGENT_API_TOKEN, PLUMBLINE_API_KEYS or PLUMBLINE_OIDC_ISSUER";
    match settings.access.as_str() {
        "public" => {}
        "authenticated" => ensure!(
            !is_open,
            "CHM_FEATURE_AGENT_ACCESS is authenticated, but nobody could authenticate. {MEND}."
        ),
        other => {
            bail!("CHM_FEATURE_AGENT_ACCESS is {other:?}. Give public or authenticated.")
        }
    }
    let (listen, allowed) = (settings.listen, settings.allow_unauthenticated);
    ensure!(
        listen.ip().is_loopback() || !is_open || allowed,
        "PLUMBLINE_LISTEN is {listen}, beyond loopback, and anyone who reaches it would be an admin. \
         {MEND}, or else PLUMBLINE_ALLOW_UNAUTHENTICATED=true."
    );
    Ok(())
}
