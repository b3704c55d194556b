//! A proposal's pull request, over GitHub's REST API.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use plumbline_proto::{Code, Error, Proposal};
use plumbline_runtime::Secret;
use reqwest::{Method, StatusCode, redirect};
use serde_json::{Value, json};

use crate::git::Remote;

const TIMEOUT: Duration = Duration::from_secs(30);
/// GitHub refuses a body of over 65,536 characters.
const MAX_BODY_CHARACTERS: usize = 60_000;
/// A repository may allow only some of these.
const MERGE_METHODS: [&str; 3] = ["merge", "squash", "rebase"];

pub struct GitHub {
    http: reqwest::Client,
    /// The address of the repository's pull requests.
    pulls: String,
    owner: String,
    token: Secret,
}

pub enum PullRequestState {
    Open,
    Closed,
    /// Holds the user who merged it.
    Merged(String),
}

impl GitHub {
    /// `None` unless there is a token, and the remote is on github.com or a repository is named.
    pub fn new(settings: &crate::Settings, remote: Option<&Remote>) -> Result<Option<Self>> {
        const REPOSITORY: &str = "PLUMBLINE_CONTEXT_GITHUB_REPOSITORY";
        let named = settings.github_repository.clone();
        let Some((remote, token)) = remote.and_then(|it| Some((it, it.token.clone()?))) else {
            ensure!(
                named.is_none(),
                "{REPOSITORY} needs PLUMBLINE_CONTEXT_GIT_URL and _TOKEN too."
            );
            return Ok(None);
        };
        let Some(repository) = named.or_else(|| repository_of(&remote.url)) else {
            return Ok(None);
        };
        let is_name = |it: &str| {
            !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let parts =
            repository.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name));
        let (owner, _) = parts.with_context(|| format!("{REPOSITORY} must be OWNER/NAME."))?;
        let api = settings.github_api.as_str().trim_end_matches('/');
        let http = plumbline_runtime::http_client().redirect(redirect::Policy::none());
        Ok(Some(Self {
            http: http.timeout(TIMEOUT).build()?,
            pulls: format!("{api}/repos/{repository}/pulls"),
            owner: owner.to_owned(),
            token,
        }))
    }

    /// Opens the branch's pull request, or brings the open one up to date. Returns its address.
    pub async fn open(&self, proposal: &Proposal, base: &str) -> Result<String> {
        let query = format!("?state=open&head={}:{}", self.owner, proposal.branch);
        let open = self.expect(Method::GET, &query, None).await?;
        let body: String = proposal.body.chars().take(MAX_BODY_CHARACTERS).collect();
        let mut pull = json!({ "title": proposal.title, "body": body, "base": base });
        let pull = match open[0]["number"].as_u64() {
            Some(number) => self.expect(Method::PATCH, &format!("/{number}"), Some(pull)).await?,
            None => {
                pull["head"] = json!(proposal.branch);
                self.expect(Method::POST, "", Some(pull)).await?
            }
        };
        Ok(pull["html_url"].as_str().context("GitHub gave the pull request no address")?.to_owned())
    }

    pub async fn state(&self, proposal: &Proposal) -> Result<PullRequestState> {
        let Some(path) = path_of(proposal) else { return Ok(PullRequestState::Open) };
        let pull = self.expect(Method::GET, &path, None).await?;
        Ok(match (pull["merged"].as_bool(), pull["state"].as_str()) {
            (Some(true), _) => {
                let login = pull["merged_by"]["login"].as_str().unwrap_or("someone");
                PullRequestState::Merged(format!("{login} on GitHub"))
            }
            (_, Some("closed")) => PullRequestState::Closed,
            _ => PullRequestState::Open,
        })
    }

    /// Merges through the API, so that the branch's protection rules apply.
    pub async fn merge(&self, proposal: &Proposal) -> Result<()> {
        let path = path_of(proposal).context("the proposal has no pull request")? + "/merge";
        let mut refusal = None;
        for method in MERGE_METHODS {
            let request = json!({ "sha": proposal.commit, "merge_method": method });
            let (status, reply) = self.send(Method::PUT, &path, Some(request)).await?;
            if status.is_success() {
                return Ok(());
            }
            refusal.get_or_insert(complaint(status, &reply));
            if status != StatusCode::METHOD_NOT_ALLOWED {
                break;
            }
        }
        bail!(Error::new(Code::MergeRefused, refusal.unwrap_or_default()))
    }

    pub async fn close(&self, proposal: &Proposal) -> Result<()> {
        let Some(path) = path_of(proposal) else { return Ok(()) };
        let closed = self.expect(Method::PATCH, &path, Some(json!({ "state": "closed" }))).await;
        closed.map(drop).context("it is rejected, but its pull request is still open")
    }

    async fn expect(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let (status, reply) = self.send(method, path, body).await?;
        ensure!(status.is_success(), complaint(status, &reply));
        Ok(reply)
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<(StatusCode, Value)> {
        let mut request = (self.http.request(method, format!("{}{path}", self.pulls)))
            .bearer_auth(self.token.reveal()?.trim())
            .header("Accept", "application/vnd.github+json");
        if let Some(body) = body {
            request = request.json(&body);
        }
        let response = request.send().await.context("can't reach GitHub")?;
        Ok((response.status(), response.json().await.unwrap_or_default()))
    }
}

pub fn repository_of(url: &str) -> Option<String> {
    let hosts = ["https://github.com/", "git@github.com:", "ssh://git@github.com/"];
    let path = hosts.iter().find_map(|host| url.strip_prefix(host))?;
    Some(path.trim_end_matches('/').trim_end_matches(".git").to_owned())
}

fn path_of(proposal: &Proposal) -> Option<String> {
    let number: u64 = proposal.pull_request_url.rsplit('/').next()?.parse().ok()?;
    Some(format!("/{number}"))
}

fn complaint(status: StatusCode, reply: &Value) -> String {
    format!("GitHub answered {status}: {}", reply["message"].as_str().unwrap_or("no reason given"))
}
