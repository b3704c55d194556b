//! Stores conversations in JetStream, under `history.USER.CONVERSATION.ANSWER`. An address consists of those
//! three tokens. To read or erase several items, use `*` for a token.

use anyhow::Result;
use plumbline_proto::HistoryItem;
use prost::Message;

use crate::Bus;
use crate::removal::Removal;

impl Bus {
    pub async fn keep_history(&self, address: &str, item: &HistoryItem) -> Result<()> {
        let subject = self.history_subject(address).await?;
        self.on_behalf_of(&item.user).put_over(&subject, item.encode_to_vec().into()).await
    }

    pub async fn kept_history(&self, address: &str) -> Result<Vec<HistoryItem>> {
        let values = self.latest_values(&self.history_subject(address).await?).await?;
        Ok(values.into_values().map(HistoryItem::decode).collect::<Result<_, _>>()?)
    }

    pub async fn erase_history(&self, address: &str) -> Result<()> {
        let items = self.matching(&self.history_subject(address).await?).await?;
        self.refund(&self.remove_all(items, Removal::Overwrite).await?).await;
        Ok(())
    }

    /// It fails during a migration, when the history may be only partly there.
    async fn history_subject(&self, address: &str) -> Result<String> {
        self.layout().await.map(|_| format!("history.{address}"))
    }
}
