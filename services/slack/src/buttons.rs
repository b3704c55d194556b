//! What an answer's buttons do. Each acts with the rights of the channel in which it is pressed.

use anyhow::{Result, bail};
use plumbline_client::{Client, Method};
use plumbline_proto::{Answer, Code, Error, FeedbackReply, FeedbackRequest, Rating, SlackEvent};

use crate::blocks::{Message, ReplyMarker};
use crate::workspace::Refusal;
use crate::{Slack, messages};

const MAX_EXPORT_MIB: usize = 20;
const MAX_FILES: usize = 5;

impl Slack {
    pub async fn press(&self, gateway: &Client, event: &SlackEvent) -> Result<()> {
        let path = format!("/api/v1/answers/{}", event.answer_id);
        let done = match event.button.as_str() {
            "up" => self.rate(gateway, event, Rating::Up).await,
            "down" => self.rate(gateway, event, Rating::Down).await,
            "export" => self.export(gateway, event, &path).await,
            "queries" => {
                self.show(event, async { Ok(messages::queries(&gateway.get(&path).await?)) }).await
            }
            "replay" => {
                let path = format!("{path}/replay");
                self.show(event, async { Ok(messages::replay(&gateway.post(&path, &()).await?)) })
                    .await
            }
            _ => Ok(()),
        };
        // A failure is not retried, because the user can press the button again.
        let Err(error) = done else { return Ok(()) };
        let why = error.downcast_ref().map_or_else(|| messages::reason(&error), Refusal::to_string);
        self.config.workspace.post_ephemeral(event, &format!("That did not work. {why}")).await
    }

    /// Posts in the thread, unless an earlier attempt at this press has.
    async fn show(
        &self,
        event: &SlackEvent,
        message: impl Future<Output = Result<Message>>,
    ) -> Result<()> {
        let workspace = &self.config.workspace;
        if workspace.thread(event).await?.reply_to(&event.ts).is_none() {
            let message = message
                .await?
                .marked(&ReplyMarker { cause: event.ts.clone(), answer_id: String::new() });
            workspace.post(&event.channel, Some(&event.thread), message).await?;
        }
        Ok(())
    }

    async fn rate(&self, gateway: &Client, event: &SlackEvent, rating: Rating) -> Result<()> {
        let answer_id = event.answer_id.clone();
        let request = FeedbackRequest { answer_id, rating: rating.into(), ..Default::default() };
        gateway.post::<FeedbackReply>("/api/v1/feedback", &request).await?;
        let thanks = match rating {
            Rating::Down => {
                "Noted. To say what was wrong, mention me in this thread: \"no, use the … table\"."
            }
            _ => "Noted. Thank you.",
        };
        self.config.workspace.post_ephemeral(event, thanks).await
    }

    /// Uploads the whole result of each query as CSV. It never uploads a partial result.
    async fn export(&self, gateway: &Client, event: &SlackEvent, path: &str) -> Result<()> {
        let (answer, workspace): (Answer, _) = (gateway.get(path).await?, &self.config.workspace);
        let receipts: Vec<_> = answer.receipts.iter().filter(|it| messages::is_query(it)).collect();
        let left_out = receipts.len().saturating_sub(MAX_FILES);
        for receipt in &receipts[left_out..] {
            let request =
                gateway.request(Method::GET, &format!("{path}/receipts/{}/export", receipt.id));
            let (mut response, mut bytes) = (gateway.send(request).await?, Vec::new());
            while let Some(chunk) = response.chunk().await? {
                bytes.extend(chunk);
                if bytes.len() > MAX_EXPORT_MIB << 20 {
                    let message =
                        format!("{} is over {MAX_EXPORT_MIB} MiB. Ask for less.", receipt.id);
                    bail!(Error::new(Code::TooLarge, message));
                }
            }
            workspace.upload(event, &format!("{}-{}.csv", answer.id, receipt.id), bytes).await?;
        }
        if left_out > 0 {
            workspace
                .post_ephemeral(event, &format!("Only the last {MAX_FILES} queries were exported."))
                .await?;
        }
        Ok(())
    }
}
