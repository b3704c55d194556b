//! Tells a Slack thread when its answer has been superseded. Other clients see that when they read the
//! answer.

use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Entry, Key, Kind, RecordKind, Step, question_id};
use plumbline_proto::{Answer, Caller, Proposal, ProposalStatus, SavedPost};

use crate::{Gateway, recall};

const LOOK_EVERY: Duration = Duration::from_secs(5);
/// How far back askers are told, in messages of the stream of answers.
const RECENT: u64 = 50_000;
const MAX_AGE: jiff::SignedDuration = jiff::SignedDuration::from_hours(30 * 24);

impl Gateway {
    /// It never returns. Every step is safe to repeat, also on two replicas at once.
    pub async fn send_notices(&self) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if self.config.slack.is_set_up()
                && let Err(error) = self.announce_merges().await
            {
                tracing::warn!(
                    error = format!("{error:#}"),
                    "can't tell askers of superseded answers"
                );
            }
        }
    }

    async fn announce_merges(&self) -> Result<()> {
        let done = self.bus.records::<bool>(RecordKind::NOTICES).await?;
        let mut merged = self.bus.records::<Proposal>(RecordKind::PROPOSALS).await?;
        merged.retain(|id, it| it.status() == ProposalStatus::Merged && !done.contains_key(id));
        if merged.is_empty() {
            return Ok(());
        }
        let (now, mut asked) = (jiff::Timestamp::now(), Vec::new());
        let keep = |entry: Entry| {
            let accepted = entry.accepted()?;
            // Any client can name its channel, but only the Slack service calls as one.
            if accepted.caller.user.starts_with(Caller::SLACK)
                && now.duration_since(accepted.accepted_at) < MAX_AGE
            {
                let mut answer = Answer { text: String::new(), ..entry.decode()? };
                answer.receipts.iter_mut().for_each(|receipt| receipt.rows = Vec::new());
                asked.push((accepted.accepted_at, accepted.request.request_id, answer));
            }
            Ok(())
        };
        self.bus.each_recent_answer(RECENT, keep).await?;
        for (asked_at, message, answer) in asked {
            let answer = recall::marked(&self.bus, asked_at, answer).await?;
            if answer.superseded.is_some_and(|it| merged.contains_key(&it.proposal_id)) {
                let key = Key::new(
                    &question_id(&["superseded", &answer.id]),
                    Kind::Post,
                    Key::GATEWAY,
                    Step::first_attempt(),
                );
                self.bus
                    .write(
                        &key,
                        &SavedPost { superseded_message: Some(message), ..Default::default() },
                    )
                    .await?;
            }
        }
        for id in merged.keys() {
            self.bus.change_record(RecordKind::NOTICES, id, |_| Some(true)).await?;
        }
        Ok(())
    }
}
