//! Internal: the Slack service. It puts each event from Slack on the ledger, once, and works from
//! there, so that a retried event is answered once and a crash loses none. It asks the gateway as
//! the channel, and has no rights of its own.

mod answering;
mod blocks;
mod buttons;
mod events;
mod markdown;
mod messages;
mod socket;
#[cfg(test)]
mod tests;
mod thread;
mod workspace;

use std::sync::Arc;

use anyhow::{Context, Result};
use plumbline_bus::{Bus, Diagnose, Entry, Key, Kind, Outcome, Service, Step};
use plumbline_client::Client;
use plumbline_proto::{
    Caller, Code, Error, SavedPost, ServiceStatus, SlackEvent, SlackOutcome, SourceStatus,
};
use plumbline_runtime::telemetry::Span;
use plumbline_runtime::{CancellationToken, Secret, settings};
use tokio::sync::watch;
use workspace::Refusal;
pub use workspace::{Workspace, is_wanted};

settings! {
    /// The Slack service's variables.
    pub struct Settings {
        /// The [Slack app's](../how-to/slack.md) token, which begins `xapp-`. If either token is
        /// set, `plumbline up` starts this service.
        app_token: Option<Secret> = "SLACK_APP_TOKEN",
        /// The bot's token, which begins `xoxb-`.
        bot_token: Option<Secret> = "SLACK_BOT_TOKEN",
        /// The address of Slack's API.
        api: reqwest::Url = "SLACK_API_BASE" or "https://slack.com/api",
        /// The gateway's address.
        gateway: Option<String> = "PLUMBLINE_URL",
        /// A random string with which it authenticates to the gateway. `plumbline up` generates
        /// one.
        token: Option<Secret> = "PLUMBLINE_SLACK_TOKEN",
    }
}

pub struct Config {
    workspace: Workspace,
    gateway: Client,
    token: Secret,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let settings = Settings::from_env()?;
        let workspace = Workspace::new(&settings)?;
        let url =
            settings.gateway.context("PLUMBLINE_URL is not set. Give the gateway's address")?;
        let token = settings.token.context(
            "PLUMBLINE_SLACK_TOKEN is not set. Give this service and the gateway one random string",
        )?;
        Ok(Self { workspace, gateway: Client::new(&url, None)?, token })
    }
}

struct Slack {
    bus: Bus,
    config: Config,
    /// The reason why the socket is not connected, if it isn't.
    outage: watch::Sender<Option<String>>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let outage = watch::Sender::new(Some("not connected yet".to_owned()));
    let slack = Arc::new(Slack { bus: bus.clone(), config, outage });
    let first = slack.connect_first().await?;
    let listening = async {
        shutdown.run_until_cancelled(slack.listen(first)).await;
        Ok(())
    };
    tokio::try_join!(bus.serve(slack.clone(), &shutdown), listening).map(drop)
}

impl Service for Slack {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        if entry.key.kind == Kind::Post {
            self.post_saved(&entry).await?;
        } else if let Err(error) = self.take(&entry.decode()?).await {
            // Slack would refuse it again.
            let refusal: Refusal = error.downcast()?;
            Span::with_current(|span| span.fail("SLACK_REFUSED"));
            tracing::warn!(%refusal, "an event was not answered");
        }
        Ok(Outcome::Done)
    }
}

impl Slack {
    async fn take(&self, event: &SlackEvent) -> Result<()> {
        let key =
            format!("{}{}:{}", Caller::SLACK, events::audience(event), self.config.token.reveal()?);
        let gateway = self.config.gateway.with_token(key);
        // Nothing is read from a channel until the gateway has said that it is listed.
        match answering::with_retries(|| gateway.get("/api/v1/catalogue")).await {
            Ok(_) if !event.button.is_empty() => self.press(&gateway, event).await,
            Ok(catalogue) => self.answer(&gateway, event, &catalogue).await,
            Err(_) if event.text.is_none() && event.button.is_empty() => Ok(()),
            Err(error) => {
                self.config.workspace.post_ephemeral(event, &messages::reason(&error)).await
            }
        }
    }

    async fn post(&self, post: &SavedPost) -> Result<String> {
        let workspace = &self.config.workspace;
        let Some((channel, ts)) =
            post.superseded_message.as_ref().and_then(|it| it.split_once(':'))
        else {
            let channel = post.saved.as_ref().map_or("", |saved| &saved.slack);
            return workspace.post(channel, None, messages::saved(post)).await;
        };
        // A reply names the first message of its thread.
        let event = SlackEvent { channel: channel.into(), thread: ts.into(), ..Default::default() };
        let found = workspace.thread(&event).await?.messages;
        let first = found.first().and_then(|message| message["thread_ts"].as_str());
        workspace.post(channel, Some(first.unwrap_or(ts)), messages::superseded()).await
    }

    async fn post_saved(&self, entry: &Entry) -> Result<()> {
        let party = self.bus.identity().party();
        let done = Key::new(&entry.key.question, Kind::Outcome, &party, Step::first_attempt());
        if self.bus.read(&done).await?.is_some() {
            return Ok(());
        }
        let post: SavedPost = entry.decode()?;
        let error = match self.post(&post).await {
            Ok(_) => None,
            Err(error) => {
                Some(Error::new(Code::PostFailed, error.downcast::<Refusal>()?.to_string()))
            }
        };
        if let Some(error) = &error {
            Span::with_current(|span| span.fail(&error.code));
        }
        self.bus.write(&done, &SlackOutcome { error }).await.map(drop)
    }
}

impl Diagnose for Slack {
    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        let outage = self.outage.borrow().clone();
        let source = SourceStatus {
            name: "Slack".to_owned(),
            reachable: outage.is_none(),
            detail: outage.unwrap_or_else(|| "Socket Mode".to_owned()),
            warnings: Vec::new(),
        };
        Ok(ServiceStatus { sources: vec![source], ..Default::default() })
    }
}
