//! Slack's Web API.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plumbline_proto::SlackEvent;
use plumbline_runtime::Secret;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{StatusCode, Url, redirect};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::Settings;
use crate::blocks::Message;

const TIMEOUT: Duration = Duration::from_secs(20);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_WAITS: usize = 5;
const LONGEST_WAIT_SECONDS: u64 = 60;
/// Temporary errors that Slack returns with status 200.
const TRANSIENT_ERRORS: [&str; 5] =
    ["ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"];

/// Whether either of Slack's tokens is set.
pub fn is_wanted() -> bool {
    Settings::from_env().is_ok_and(|it| it.app_token.or(it.bot_token).is_some())
}

/// An error from Slack that a retry would not fix.
#[derive(Debug, thiserror::Error)]
#[error("Slack refused {method}: {code}.")]
pub struct Refusal {
    method: &'static str,
    pub code: String,
}

pub struct Workspace {
    pub(crate) http: reqwest::Client,
    base: Url,
    app_token: Secret,
    bot_token: Secret,
    bot: OnceCell<String>,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Workspace {
    pub fn new(settings: &Settings) -> Result<Self> {
        let tokens = [
            ("SLACK_APP_TOKEN", "xapp-", settings.app_token.clone()),
            ("SLACK_BOT_TOKEN", "xoxb-", settings.bot_token.clone()),
        ];
        let [app_token, bot_token] = tokens.map(|(name, prefix, token)| {
            let token =
                token.with_context(|| format!("{name} is not set. Slack needs both tokens"))?;
            ensure!(
                token.reveal()?.starts_with(prefix),
                "{name} must be the token that begins {prefix}"
            );
            Ok(token)
        });
        let base = Url::parse(&format!("{}/", settings.api.as_str().trim_end_matches('/')))?;
        // A WebSocket is an upgrade of HTTP/1.1.
        let mut http =
            plumbline_runtime::http_client().http1_only().redirect(redirect::Policy::none());
        if base.host_str().is_some_and(plumbline_runtime::is_loopback) {
            http = http.no_proxy();
        }
        let (app_token, bot_token) = (app_token?, bot_token?);
        Ok(Self { http: http.build()?, base, app_token, bot_token, bot: OnceCell::new() })
    }

    /// Sends the arguments as a form, because some methods don't accept JSON. After a rate limit, it waits and
    /// tries again.
    async fn call_with(
        &self,
        token: &Secret,
        method: &'static str,
        arguments: Value,
    ) -> Result<Value> {
        let given = arguments.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
        let pairs = given
            .map(|(name, it)| (name, it.as_str().map_or_else(|| it.to_string(), String::from)));
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let mut waits = 0..MAX_WAITS;
        let response = loop {
            let request = self.http.post(self.base.join(method)?).timeout(TIMEOUT);
            let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
            let response = request.bearer_auth(token.reveal()?).body(form.clone()).send().await?;
            if response.status() != StatusCode::TOO_MANY_REQUESTS || waits.next().is_none() {
                break response;
            }
            let wait =
                response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
            tokio::time::sleep(Duration::from_secs(wait.unwrap_or(1).min(LONGEST_WAIT_SECONDS)))
                .await;
        };
        let reply: Value = response.error_for_status()?.json().await?;
        let code = text(&reply["error"]).to_owned();
        ensure!(!TRANSIENT_ERRORS.contains(&code.as_str()), "Slack's {method} failed: {code}");
        if reply["ok"] == true { Ok(reply) } else { Err(Refusal { method, code }.into()) }
    }

    pub(crate) async fn call(&self, method: &'static str, arguments: Value) -> Result<Value> {
        self.call_with(&self.bot_token, method, arguments).await
    }

    /// Parses an address that Slack returned. If the API uses TLS, the address must too.
    fn given(&self, address: &Value) -> Result<Url> {
        let address = text(address);
        let address =
            address.strip_prefix("ws").map_or(address.to_owned(), |it| format!("http{it}"));
        let url = Url::parse(&address).ok();
        url.filter(|url| ["https", self.base.scheme()].contains(&url.scheme()))
            .context("Slack gave an address that has no TLS")
    }

    /// The address of a new socket, which can be used once.
    pub(crate) async fn socket_url(&self) -> Result<Url> {
        self.given(
            &self.call_with(&self.app_token, "apps.connections.open", json!({})).await?["url"],
        )
    }

    /// The app's own member id.
    pub(crate) async fn bot(&self) -> Result<&str> {
        let find = async || {
            anyhow::Ok(text(&self.call("auth.test", json!({})).await?["user_id"]).to_owned())
        };
        Ok(self.bot.get_or_try_init(find).await?)
    }

    /// Returns the new message's timestamp.
    pub(crate) async fn post(
        &self,
        channel: &str,
        thread: Option<&str>,
        message: Message,
    ) -> Result<String> {
        let place = json!({
            "channel": channel, "thread_ts": thread,
            "mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
        });
        Ok(text(&self.call("chat.postMessage", message.arguments(place)).await?["ts"]).to_owned())
    }

    pub(crate) async fn update(&self, channel: &str, ts: &str, message: Message) -> Result<()> {
        let place = json!({ "channel": channel, "ts": ts });
        self.call("chat.update", message.arguments(place)).await.map(drop)
    }

    /// Sends a message that only the person who caused the event can see.
    pub(crate) async fn post_ephemeral(&self, event: &SlackEvent, words: &str) -> Result<()> {
        // Slack shows it in a thread only if that thread has replies.
        let thread = Some(&event.thread).filter(|thread| **thread != event.ts);
        let place = json!({ "channel": event.channel, "user": event.user, "thread_ts": thread });
        self.call("chat.postEphemeral", Message::saying(words).arguments(place)).await.map(drop)
    }

    /// Shares a file in the event's thread.
    pub(crate) async fn upload(
        &self,
        event: &SlackEvent,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<()> {
        let wanted = json!({ "filename": name, "length": bytes.len() });
        let slot = self.call("files.getUploadURLExternal", wanted).await?;
        let sending = self.http.post(self.given(&slot["upload_url"])?).timeout(UPLOAD_TIMEOUT);
        let sent = sending.body(bytes).send().await.and_then(|it| it.error_for_status());
        sent.map_err(reqwest::Error::without_url)?;
        let files = json!([{ "id": slot["file_id"], "title": name }]);
        let place =
            json!({ "files": files, "channel_id": event.channel, "thread_ts": event.thread });
        self.call("files.completeUploadExternal", place).await.map(drop)
    }
}
