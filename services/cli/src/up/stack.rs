//! Brings the servers and services up in order, and keeps a specialist running for each domain.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::{join_all, try_join_all};
use plumbline_bus::{Bus, Identity, Retention, authorization};
use plumbline_catalog::Contexts;
use plumbline_devstack::{Port, nats, password};
use plumbline_proto::{Bundle, PublishRequest, ServiceStatus};
use plumbline_runtime::{Secret, env};
use serde_json::json;

use super::children::{Children, Program};
use super::demo::Demo;
use super::environment::{self, Variables};
use super::storage::Storage;

const POLL_EVERY: Duration = Duration::from_millis(300);

pub struct Stack<'a> {
    folder: &'a Path,
    children: &'a mut Children,
    nats: nats::Server,
    passwords: BTreeMap<Identity, String>,
    /// Connected as the admin.
    bus: Bus,
    demo: Option<Demo>,
    variables: Variables,
}

impl<'a> Stack<'a> {
    /// Starts the servers.
    pub async fn start(
        folder: &'a Path,
        port: u16,
        with_demo: bool,
        children: &'a mut Children,
    ) -> Result<Self> {
        let mut variables =
            Variables::from([("PLUMBLINE_LISTEN".into(), format!("127.0.0.1:{port}").into())]);
        for (name, value) in [
            ("PLUMBLINE_DRAIN_SECONDS", "1".into()),
            ("PLUMBLINE_CODE_DIR", folder.join("clones")),
            ("PLUMBLINE_HISTORY_DIR", folder.join("history")),
        ] {
            variables.extend(env::text(name).is_none().then(|| (name.into(), value.into())));
        }
        variables.insert("PLUMBLINE_URL".into(), format!("http://127.0.0.1:{port}").into());
        if env::text("PLUMBLINE_SURGEON_TOKEN").is_none() {
            variables.insert("PLUMBLINE_SURGEON_TOKEN".into(), password()?.into());
        }
        if plumbline_slack::is_wanted() && env::text("PLUMBLINE_SLACK_TOKEN").is_none() {
            variables.insert("PLUMBLINE_SLACK_TOKEN".into(), password()?.into());
        }
        let demo = match with_demo {
            true => Some(Demo::start(folder, children, &mut variables).await?),
            false => None,
        };
        let passwords = BTreeMap::from([(Identity::Admin, password()?)]);
        let nats = nats::Server::prepare(&folder.join("nats"), settings(&passwords)).await?;
        children.start(Program::Nats(nats.clone())).await?;
        let bus = Bus::connect(plumbline_bus::Config {
            writer_database: plumbline_bus::Config::writer_database()?,
            url: nats.url(),
            identity: Identity::Admin,
            password: passwords.get(&Identity::Admin).cloned().map(Secret::Value),
            ca_file: None,
            drain: Duration::ZERO,
        })
        .await?;
        if bus.needs_migration().await? {
            eprintln!("{}", crate::setup::MIGRATING);
        }
        bus.set_up(&Retention::from_env()?).await?;
        Ok(Self { folder, children, nats, passwords, bus, demo, variables })
    }

    /// Has the surgeon propose its changes to this repository, unless another is named.
    pub fn propose_to(&mut self, repository: &Path) -> Result<()> {
        const URL: &str = "PLUMBLINE_CONTEXT_GIT_URL";
        if env::text(URL).is_none() {
            self.variables.insert(URL.into(), std::path::absolute(repository)?.into());
        }
        Ok(())
    }

    /// Publishes the bundle, unless the last start did: a restart must not undo a later `context publish`.
    pub async fn publish(&self, bundle: Option<Bundle>) -> Result<()> {
        let Some(Bundle { commit, files }) = bundle else { return Ok(()) };
        let note = self.folder.join("published");
        if self.has_no_context().await? || fs::read_to_string(&note).ok().as_ref() != Some(&commit)
        {
            Contexts::new(&self.bus)
                .publish(PublishRequest { commit: commit.clone(), files, ..Default::default() })
                .await?;
            fs::write(note, commit)?;
        }
        Ok(())
    }

    pub async fn has_no_context(&self) -> Result<bool> {
        Ok(self.bus.pointers().await?.base.is_empty())
    }

    /// Waits until every service is ready, and returns what each says of itself and its sources.
    pub async fn start_services(&mut self) -> Result<Vec<ServiceStatus>> {
        self.start_missing(self.bus.pointers().await?.domains.into_keys().collect()).await?;
        let bus = &self.bus;
        try_join_all(self.children.services().map(async |(identity, process)| {
            let probe = || async {
                let status = bus.status_of(identity, false).await;
                ensure!(status.ready, "{}", status.detail);
                Ok(())
            };
            process.ready(&identity.user(), probe).await
        }))
        .await?;
        Ok(join_all(self.children.services().map(|(identity, _)| bus.status_of(identity, true)))
            .await)
    }

    pub async fn supervise(&mut self) -> Result<()> {
        let mut storage = Storage::new();
        loop {
            tokio::time::sleep(POLL_EVERY).await;
            storage.look(&self.nats, self.children).await;
            if let Err(error) = self.look().await {
                super::tell(&format!("warning: {error:#}"));
            }
        }
    }

    async fn look(&mut self) -> Result<()> {
        self.children.restart_the_dead().await?;
        if let Some(demo) = &self.demo {
            demo.fill().await?;
        }
        // A question may also be for a domain that only an unpublished bundle has.
        let running: Vec<_> = self.children.services().map(|(it, _)| it.clone()).collect();
        let domains =
            async { tokio::try_join!(self.bus.pointers(), self.bus.domains_with_work(&running)) };
        // While NATS is down, don't wait for it here, because that would delay restarting a child that has
        // died.
        let Ok(Ok((pointers, busy))) = tokio::time::timeout(POLL_EVERY * 3, domains).await else {
            return Ok(());
        };
        self.start_missing(pointers.domains.into_keys().chain(busy).collect()).await
    }

    async fn start_missing(&mut self, domains: std::collections::BTreeSet<String>) -> Result<()> {
        let mut missing = Identity::services(&domains);
        missing.extend(plumbline_slack::is_wanted().then_some(Identity::Slack));
        missing
            .retain(|identity| !self.children.services().any(|(running, _)| running == identity));
        if missing.is_empty() {
            return Ok(());
        }
        for identity in &missing {
            self.passwords.insert(identity.clone(), password()?);
        }
        self.nats.configure(settings(&self.passwords))?;
        self.children.reload_nats();
        for identity in missing {
            let mut variables = environment::of(&identity, &self.variables);
            variables.insert("PLUMBLINE_NATS_URL".into(), self.nats.url().into());
            variables.insert("PLUMBLINE_NATS_PASSWORD".into(), (&self.passwords[&identity]).into());
            self.children.start(Program::Service(identity, variables, Port::reserve()?)).await?;
        }
        Ok(())
    }
}

fn settings(passwords: &BTreeMap<Identity, String>) -> serde_json::Value {
    json!({ "authorization": authorization(passwords) })
}
