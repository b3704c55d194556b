//! What other services keep or look up in the databases about callers: history, usage and roles.

use anyhow::Result;
use futures::StreamExt;
use plumbline_bus::Call;
use plumbline_proto::{Caller, Code, DatabaseRoles, HistoryReply, UsageReply};

use crate::Executor;

const MOST_AT_ONCE: usize = 8;

impl Executor {
    pub async fn serve_callers(&self) -> Result<()> {
        let log = |outcome: Result<()>| {
            if let Err(error) = outcome {
                tracing::warn!(error = format!("{error:#}"), "a call of another service failed");
            }
        };
        let (history, roles) = (self.bus.calls("history").await?, self.bus.calls("roles").await?);
        let usage = self.bus.calls("usage").await?;
        tokio::join!(
            usage.for_each(async |call| log(self.usage(call).await)),
            history.for_each_concurrent(MOST_AT_ONCE, async |call| log(self.history(call).await)),
            roles.for_each(async |call| log(self.roles(call).await)),
        );
        Ok(())
    }

    async fn history(&self, call: Call) -> Result<()> {
        let reply = match self.warehouse.history(call.decode()?, self.bus.writer_database()).await {
            Ok(items) => HistoryReply { items, ..Default::default() },
            Err(error) => HistoryReply {
                items: Vec::new(),
                failure: error.to_string(),
                refusal: Some(error).filter(|it| it.code == Code::NewerFormat),
            },
        };
        call.reply(&reply).await
    }

    async fn usage(&self, call: Call) -> Result<()> {
        let outcome =
            self.warehouse.record_usage(&call.decode()?, self.bus.writer_database()).await;
        call.reply(&UsageReply { error: outcome.err() }).await
    }

    async fn roles(&self, call: Call) -> Result<()> {
        let roles = self.warehouse.group_roles(&call.decode::<Caller>()?.groups);
        call.reply(&DatabaseRoles { roles: roles.into_iter().collect() }).await
    }
}
