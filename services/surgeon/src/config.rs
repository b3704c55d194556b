//! The surgeon's settings.

use std::time::Duration;

use anyhow::{Context, Result};
use plumbline_client::Client;
use plumbline_llm::Role;
use plumbline_runtime::{Secret, settings};
use reqwest::Url;

use crate::git::Remote;
use crate::github::GitHub;
use crate::services::Services;

settings! {
    /// The surgeon's variables, apart from those of its model.
    pub struct Settings {
        /// The gateway's address.
        pub(crate) gateway: String = "PLUMBLINE_URL" or "http://127.0.0.1:7480",
        /// Its key for the gateway. With it the surgeon can test and publish, but not approve.
        /// `plumbline up` generates one.
        pub(crate) token: Option<Secret> = "PLUMBLINE_SURGEON_TOKEN",
        /// The context's git remote, or a path. Without it, the surgeon only makes recommendations.
        /// `plumbline setup streams` publishes the first context from it.
        pub(crate) git_url: Option<String> = "PLUMBLINE_CONTEXT_GIT_URL",
        /// The branch that [proposals](../how-to/proposals.md#merging) are merged into. The default
        /// is the remote's default branch.
        pub(crate) git_branch: Option<String> = "PLUMBLINE_CONTEXT_GIT_BRANCH",
        /// A token for HTTPS. If the remote is on github.com, each proposal also becomes a pull
        /// request.
        pub(crate) git_token: Option<Secret> = "PLUMBLINE_CONTEXT_GIT_TOKEN",
        /// For GitHub Enterprise, the repository as `OWNER/NAME`.
        pub(crate) github_repository: Option<String> = "PLUMBLINE_CONTEXT_GITHUB_REPOSITORY",
        /// For GitHub Enterprise, the address of the API.
        pub(crate) github_api: Url = "PLUMBLINE_CONTEXT_GITHUB_API" or "https://api.github.com",
        /// How often it checks the remote for proposals that were merged or closed there.
        pub(crate) poll: Duration = "PLUMBLINE_SURGEON_POLL_SECONDS" or "60",
    }
}

pub struct Config {
    pub(crate) services: Services,
    /// Without a remote, every case ends as a recommendation.
    pub(crate) remote: Option<Remote>,
    pub(crate) github: Option<GitHub>,
    pub(crate) model: Option<plumbline_llm::Client>,
    /// How often to check the remote for proposals that were merged or closed there.
    pub(crate) poll: Duration,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let settings = Settings::from_env()?;
        let remote = Remote::new(&settings)?;
        Ok(Self {
            services: Services(Client::new(&settings.gateway, Secret::read(&settings.token)?)?),
            github: GitHub::new(&settings, remote.as_ref())?,
            remote,
            model: plumbline_llm::Client::from_env(Role::Surgeon, None)?,
            poll: settings.poll,
        })
    }

    pub(crate) fn remote(&self) -> Result<&Remote> {
        self.remote.as_ref().context("the surgeon has no PLUMBLINE_CONTEXT_GIT_URL")
    }
}
