//! Kills an abandoned query. Closing its connection ends it only for a user who may ask for that.

use std::time::Duration;

use plumbline_sql::quote_text;
use tokio::time::sleep;

use super::{KILL_TRIES, Link};
use crate::queue::Slot;
use crate::{Login, Result};

/// A query may not have reached `system.processes` at the first try.
const SECOND_TRY_AFTER: Duration = Duration::from_millis(500);

pub(super) struct Stop {
    pub link: Link,
    pub login: Login,
    pub query_id: String,
}

impl Stop {
    pub async fn run(self, slot: Option<Slot>) {
        if let Err(error) = self.pursue(slot).await {
            tracing::debug!(query_id = self.query_id, %error, "could not kill a query");
        }
    }

    async fn pursue(&self, slot: Option<Slot>) -> Result<()> {
        let first = self.kill(&self.link).await;
        drop(slot);
        if first? {
            return Ok(());
        }
        sleep(SECOND_TRY_AFTER).await;
        let tries = if self.link.servers().await.len() > 1 { KILL_TRIES } else { 1 };
        let link = self.link.unpooled();
        for _ in 0..tries {
            if self.kill(&link).await? {
                break;
            }
        }
        Ok(())
    }

    /// Whether the server that was reached had the query.
    async fn kill(&self, link: &Link) -> Result<bool> {
        let sql = format!("KILL QUERY WHERE query_id = {} ASYNC", quote_text(&self.query_id));
        let mut killed = link.ask(&self.login, &sql).await;
        if let (Err(_), Some(control)) = (&killed, &link.control) {
            killed = link.ask(control, &sql).await;
        }
        Ok(!killed?.is_empty())
    }
}
