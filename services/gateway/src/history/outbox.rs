//! Questions wait in JetStream for a hosted store, so that neither its delay nor its outage reaches an
//! asker, and it misses none.

use std::time::Duration;

use plumbline_bus::question_id;
use plumbline_proto::HistoryItem;
use plumbline_runtime::telemetry::metrics::chore;

use super::Store;
use crate::Gateway;
use crate::error::ApiError;

const SEND_EVERY: Duration = Duration::from_secs(2);
const AFTER_FAILURE: Duration = Duration::from_secs(5);
/// One question that the store refuses must not hold up the others, nor an outage cost a call for each.
const MAX_FAILURES: usize = 3;

pub fn address(turn: &HistoryItem) -> String {
    format!("outbox.{}.{}", question_id(&[&turn.user]), turn.answer_id)
}

impl Gateway {
    /// It never returns.
    pub async fn send_history(&self) {
        loop {
            let outcome = self.send_waiting(None).await;
            if let Err(failure) = &outcome {
                tracing::warn!(error = %failure.error, "questions wait for the history's store");
            }
            tokio::time::sleep(if outcome.is_ok() { SEND_EVERY } else { AFTER_FAILURE }).await;
        }
    }

    /// Sends the questions that wait, of one user or of all, the oldest first.
    pub(super) async fn send_waiting(&self, user: Option<&str>) -> Result<(), ApiError> {
        let Some(Store::Hosted(store)) = &self.config.history else { return Ok(()) };
        let whose = format!("outbox.{}.*", user.map_or("*".to_owned(), |it| question_id(&[it])));
        let (mut waiting, mut failures) = (self.bus.kept_history(&whose).await?, Vec::new());
        waiting.sort_by_key(|turn| turn.at_ms);
        for turn in waiting {
            let (_turn, address) = (store.sending.lock().await, address(&turn));
            let is_held_up = failures.iter().any(|(user, _)| *user == turn.user);
            if is_held_up
                || failures.len() >= MAX_FAILURES
                || self.bus.kept_history(&address).await?.is_empty()
            {
                continue;
            }
            let outcome = self.write_turn(turn.clone()).await;
            chore("history", outcome.is_ok());
            match outcome {
                Ok(()) => self.bus.erase_history(&address).await?,
                Err(failure) => failures.push((turn.user, failure)),
            }
        }
        failures.pop().map_or(Ok(()), |(_, failure)| Err(failure))
    }
}
