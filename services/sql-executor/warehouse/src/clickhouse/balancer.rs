//! Finds out whether an address is a load balancer's, by asking who answers on new connections.
//! That needs no grant.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::{Link, errors};
use crate::{Job, Login, Result, job};

/// How often a KILL is sent through a load balancer. A random choice among four replicas misses
/// one of them this many times in a row once in a thousand.
pub(crate) const KILL_TRIES: usize = 24;
const SAMPLES: usize = 8;
const KEPT_FOR: Duration = Duration::from_secs(600);
const ASK_TIME: Duration = Duration::from_secs(2);
const NAME: &str = "SELECT concat(hostName(), ':', toString(tcpPort()))";

#[derive(Default)]
pub(super) struct Servers(Mutex<Option<(Instant, Vec<String>)>>);

impl Link {
    pub fn unpooled(&self) -> Self {
        Self { client: self.unpooled.clone(), ..self.clone() }
    }

    /// The names of the servers that answered. There are none while the address is down.
    pub async fn servers(&self) -> Vec<String> {
        if let Some((asked_at, names)) = &*self.servers.0.lock().await
            && asked_at.elapsed() < KEPT_FOR
        {
            return names.clone();
        }
        let (link, mut names) = (self.unpooled(), BTreeSet::new());
        for _ in 0..SAMPLES {
            let Ok(name) = link.ask(&self.reader, NAME).await else { return Vec::from_iter(names) };
            names.insert(name);
        }
        let names = Vec::from_iter(names);
        *self.servers.0.lock().await = Some((Instant::now(), names.clone()));
        names
    }

    /// The output of a short statement, which is not itself killed if it hangs.
    pub async fn ask(&self, login: &Login, sql: &str) -> Result<String> {
        let id = Job::own("plumbline").query_id();
        let query = self.query(login, None, sql)?.with_setting("query_id", id);
        let output = async { query.fetch_bytes("TabSeparated")?.collect().await };
        let output = timeout(ASK_TIME, output).await.map_err(|_| job::timeout())?;
        Ok(String::from_utf8_lossy(&output.map_err(errors::classify)?).trim().to_owned())
    }
}
