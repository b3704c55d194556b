//! Makes a NATS server ready for the services. It is safe to run before every release.

use std::time::Duration;

use anyhow::{Context, Result};
use plumbline_bus::{Bus, Config, Identity, Retention};
use plumbline_catalog::Contexts;
use plumbline_runtime::retry;
use plumbline_surgeon::Remote;

use crate::terminal;

/// NATS may be starting, or choosing its leaders, at the same moment.
const TIMEOUT: Duration = Duration::from_secs(60);

pub async fn run() -> Result<()> {
    let (config, retention) = (Config::from_env(Identity::Admin)?, Retention::from_env()?);
    let remote = Remote::new(&plumbline_surgeon::Settings::from_env()?)?;
    let bus = retry::for_up_to(TIMEOUT, || Bus::connect(config.clone())).await?;
    if bus.needs_migration().await.unwrap_or_default() {
        terminal::print(super::MIGRATING)?;
    }
    let attempt = || async {
        bus.set_up(&retention).await?;
        bus.pointers().await
    };
    let published = retry::for_up_to(TIMEOUT, attempt).await.context(
        "can't set up the streams, which need JetStream with room for them on \
         PLUMBLINE_NATS_REPLICAS servers, and the users of `plumbline setup users`",
    )?;
    terminal::print("The streams are ready.")?;

    // The remote is left alone once there is a context, so that its outage can't stop a release.
    let outcome = match remote {
        _ if !published.base.is_empty() => format!("The context {} stays.", published.base),
        Some(remote) => publish_first(&bus, &remote).await?,
        None => "No context is published. Run `plumbline context publish`.".to_owned(),
    };
    terminal::print(&outcome)
}

async fn publish_first(bus: &Bus, remote: &Remote) -> Result<String> {
    let clone = remote.fetch().await.context("can't fetch PLUMBLINE_CONTEXT_GIT_URL")?;
    Ok(match Contexts::new(bus).publish_first(clone.bundle(&clone.head).await?).await? {
        true => format!("Published the context {}.", clone.head),
        false => "Another context was published meanwhile, and stays.".to_owned(),
    })
}
