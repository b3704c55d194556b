//! Socket Mode: keeps a WebSocket to Slack open, and acknowledges each envelope once it is stored.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::stream::FuturesUnordered;
use futures::{SinkExt, StreamExt};
use plumbline_bus::{Key, Kind, Step, question_id};
use plumbline_runtime::{CancellationToken, retry};
use reqwest::header::{self, HeaderValue};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;

use crate::workspace::Refusal;
use crate::{Slack, events};

/// After this much silence we send a ping. After the same time again, we close the socket.
const SILENCE: Duration = Duration::from_secs(20);
const OPEN_TIMEOUT: Duration = Duration::from_secs(10);
/// A socket that lasted this long is replaced with no delay.
const STEADY: Duration = Duration::from_secs(60);

pub type Socket = WebSocketStream<reqwest::Upgraded>;

impl Slack {
    /// A token that Slack refuses stops the start. A Slack that can't be reached does not.
    pub async fn connect_first(&self) -> Result<Option<Socket>> {
        let (bot, socket) =
            tokio::join!(timeout(OPEN_TIMEOUT, self.config.workspace.bot()), self.open());
        let fix =
            |name| format!("Slack does not take {name}. Copy it again from the app's settings");
        match (bot, socket) {
            (Ok(Err(error)), _) if error.is::<Refusal>() => {
                Err(error.context(fix("SLACK_BOT_TOKEN")))
            }
            (_, Err(error)) if error.is::<Refusal>() => Err(error.context(fix("SLACK_APP_TOKEN"))),
            (_, socket) => Ok(socket.ok()),
        }
    }

    /// Never returns. An old socket is read until Slack closes it, while its successor is opened.
    pub async fn listen(&self, mut first: Option<Socket>) {
        let fresh_delays = || retry::delays(Duration::from_millis(100), Duration::from_secs(30));
        let (mut sockets, mut delays) = (FuturesUnordered::new(), fresh_delays());
        let (mut spent, mut opened_at) = (CancellationToken::new(), Instant::now());
        spent.cancel();
        loop {
            let replacing = async {
                spent.cancelled().await;
                if opened_at.elapsed() > STEADY {
                    delays = fresh_delays();
                }
                while first.is_none() {
                    sleep(delays.next().unwrap_or(STEADY)).await;
                    first = self.open().await.ok();
                }
                first.take()
            };
            let reading = async {
                while sockets.next().await.is_some() {}
                std::future::pending().await
            };
            let socket = tokio::select! { socket = replacing => socket, never = reading => never };
            (spent, opened_at) = (CancellationToken::new(), Instant::now());
            sockets.extend(socket.map(|socket| self.read(socket, spent.clone())));
        }
    }

    async fn open(&self) -> Result<Socket> {
        let opened =
            timeout(OPEN_TIMEOUT, self.upgrade()).await.context("Slack did not answer").flatten();
        let outage = opened.as_ref().err().map(|error| format!("{error:#}"));
        if let Some(error) = &outage {
            tracing::warn!(error, "can't open a socket to Slack");
        }
        plumbline_runtime::telemetry::metrics::chore("slack_socket", outage.is_none());
        self.outage.send_replace(outage);
        opened
    }

    /// Connects through the HTTP client, so that the socket uses the same proxy and certificate authorities as
    /// the API.
    async fn upgrade(&self) -> Result<Socket> {
        let (workspace, key) = (&self.config.workspace, generate_key());
        let request = (workspace.http.get(workspace.socket_url().await?))
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, &key);
        // The address contains a secret ticket, which must not be logged.
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let expected = HeaderValue::try_from(derive_accept_key(key.as_bytes()))?;
        let is_accepted = response.headers().get(header::SEC_WEBSOCKET_ACCEPT) == Some(&expected);
        ensure!(is_accepted, "the socket's address answered {}", response.status());
        Ok(WebSocketStream::from_raw_socket(response.upgrade().await?, Role::Client, None).await)
    }

    /// Cancels `spent` when the socket has ended, or is about to.
    async fn read(&self, mut socket: Socket, spent: CancellationToken) {
        let _spent_at_the_end = spent.clone().drop_guard();
        if let Err(error) = self.converse(&mut socket, &spent).await {
            tracing::info!(error = format!("{error:#}"), "a socket to Slack was lost");
        }
    }

    async fn converse(&self, socket: &mut Socket, spent: &CancellationToken) -> Result<()> {
        loop {
            let frame = match timeout(SILENCE, socket.next()).await {
                Ok(frame) => frame,
                Err(_) => {
                    socket.send(Message::Ping(Default::default())).await?;
                    timeout(SILENCE, socket.next()).await.context("Slack answered no ping")?
                }
            };
            let envelope: Value = match frame.transpose()? {
                Some(Message::Text(text)) => serde_json::from_str(&text).unwrap_or_default(),
                Some(_) => continue,
                None => return Ok(()),
            };
            if envelope["type"] == "disconnect" {
                spent.cancel();
            }
            let Some(id) = envelope["envelope_id"].as_str() else { continue };
            match self.store(&envelope).await {
                Ok(()) => {
                    socket.send(Message::text(json!({ "envelope_id": id }).to_string())).await?
                }
                // With no acknowledgement, Slack sends it again.
                Err(error) => tracing::warn!(error = format!("{error:#}"), "can't store an event"),
            }
        }
    }

    /// Stores the event under a key derived from its message, so that a retry or a second event for that
    /// message is not stored twice.
    async fn store(&self, envelope: &Value) -> Result<()> {
        let Some(event) = events::of(envelope) else { return Ok(()) };
        let id = question_id(&["slack", &event.channel, &event.ts, &event.user, &event.button]);
        let key = Key::new(&id, Kind::Chat, &self.bus.identity().party(), Step::first_attempt());
        self.bus.write(&key, &event).await.map(drop)
    }
}
