//! A statement's span, by the database semantic conventions, and its metrics. Neither holds the
//! statement, whose literals are the asker's, nor its id, which names the asker.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use plumbline_runtime::telemetry::{Meter, Span, SpanKind};

use crate::Result;
use crate::rows::Reply;

const OPERATIONS: [&str; 8] =
    ["SELECT", "EXPLAIN", "DESCRIBE", "SHOW", "INSERT", "CREATE", "KILL", "EXISTS"];

/// A database server, as a trace names it.
#[derive(Clone)]
pub(crate) struct Server {
    system: &'static str,
    address: Option<(std::sync::Arc<str>, u16)>,
    meter: Meter,
}

impl Server {
    pub fn clickhouse(url: &str) -> Self {
        let url = reqwest::Url::parse(url).ok();
        let address = url.as_ref().and_then(|url| url.host_str().zip(url.port_or_known_default()));
        Self::new("clickhouse", address)
    }

    pub fn postgres(config: &tokio_postgres::Config) -> Self {
        let port = config.get_ports().first().copied().unwrap_or(5432);
        let address = match config.get_hosts().first() {
            Some(tokio_postgres::config::Host::Tcp(host)) => Some((host.as_str(), port)),
            _ => None,
        };
        Self::new("postgresql", address)
    }

    fn new(system: &'static str, address: Option<(&str, u16)>) -> Self {
        let address = address.map(|(host, port)| (host.into(), port));
        Self { system, address, meter: Meter::database(system) }
    }

    pub fn span(&self, namespace: Option<&str>, sql: &str) -> Span {
        let operation = operation(sql);
        let span = Span::child(SpanKind::Client, operation.unwrap_or(self.system));
        span.measure(&self.meter, Duration::ZERO);
        span.text("db.system.name", self.system);
        for (key, value) in [("db.operation.name", operation), ("db.namespace", namespace)] {
            value.inspect(|value| span.text(key, value));
        }
        if let Some((host, port)) = &self.address {
            span.text("server.address", host);
            span.number("server.port", *port);
        }
        span
    }
}

/// Keeps the span open until the reply's rows are dropped.
pub(crate) fn reading(span: Span, reply: Result<Reply>) -> Result<Reply> {
    let reply = reply.inspect_err(|error| span.fail_or_refuse(error))?;
    let rows = reply.rows.inspect_err(move |error| span.fail_or_refuse(error));
    Ok(Reply { rows: rows.boxed(), ..reply })
}

fn operation(sql: &str) -> Option<&'static str> {
    let mut words = sql.trim_start().split(|c: char| !c.is_ascii_alphabetic());
    let word = words.next()?;
    let word = if word.eq_ignore_ascii_case("WITH") { "SELECT" } else { word };
    OPERATIONS.into_iter().find(|known| known.eq_ignore_ascii_case(word))
}
