//! Serves HTTP/1 and HTTP/2 on a port, with time-outs and a cap on connections.
//!
//! A connection is busy only while the server works on a request that the application has passed to
//! [`trust`]. All other time counts as idle: between requests, while a request is half sent or its
//! response is not read, and during any request of an unknown caller.

mod activity;
mod body;
mod connection;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Extensions;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::listener::activity::{Activity, Exchange};

/// A connection keeps its place for this long, so that a new one can send its request.
const LEAST_STAY: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// At this many, a new connection takes the place of the one that has been idle longest. If
    /// all are in use, it waits.
    pub connections: usize,
    /// The time to send the first request's head, and the longest pause in a request's body.
    pub request: Duration,
    /// After this much idle time a connection takes no more requests, and after twice as much it is cut.
    pub idle: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { connections: 4096, request: Duration::from_secs(10), idle: Duration::from_secs(30) }
    }
}

/// Lets the request with these extensions take as long as the application needs.
pub fn trust(extensions: &Extensions) {
    if let Some(exchange) = extensions.get::<Arc<Exchange>>() {
        exchange.trust();
    }
}

/// Serves until `shutdown`, and then until the requests under way have ended. Dropping the future
/// closes every connection.
pub async fn serve(
    listener: TcpListener,
    app: Router,
    limits: Limits,
    shutdown: CancellationToken,
) {
    let mut connections = Connections::default();
    let accepting = async {
        loop {
            let socket = tokio::select! {
                socket = accept(&listener) => socket,
                Some(ended) = connections.tasks.join_next_with_id() => {
                    connections.forget(ended);
                    continue;
                }
            };
            connections.make_room(limits.connections).await;
            let activity = Arc::new(Activity::new());
            let serving =
                connection::serve(socket, app.clone(), activity.clone(), limits, shutdown.clone());
            let task = connections.tasks.spawn(serving);
            connections.open.insert(task.id(), (activity, task));
        }
    };
    shutdown.run_until_cancelled(accepting).await;
    drop(listener);
    while connections.tasks.join_next().await.is_some() {}
}

async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((socket, _)) => {
                socket.set_nodelay(true).ok();
                return socket;
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "can't accept a connection");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

#[derive(Default)]
struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, (Arc<Activity>, AbortHandle)>,
}

impl Connections {
    fn forget(&mut self, ended: Result<(Id, ()), JoinError>) {
        self.open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }

    async fn make_room(&mut self, most: usize) {
        while self.open.len() >= most {
            let unused =
                self.open.values().filter_map(|(it, task)| Some((it.unused_since()?, task)));
            let oldest = unused.min_by_key(|(since, _)| *since);
            if let Some((_, task)) = oldest.filter(|(since, _)| since.elapsed() >= LEAST_STAY) {
                task.abort();
            }
            if let Ok(Some(ended)) = timeout(RETRY_PAUSE, self.tasks.join_next_with_id()).await {
                self.forget(ended);
            }
        }
    }
}
