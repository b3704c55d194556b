//! Direct requests to a running service, such as diagnostics and exports. They need a reply at once, so they
//! don't use the ledger.

use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::{Request, Subject};
use bytes::Bytes;
use futures::{Stream, StreamExt};
use plumbline_proto::{Fence, FenceReport, ModelCheck, ServiceStatus};
use plumbline_runtime::CancellationToken;

use crate::{Body, Bus, Identity};

/// A call that waits for its reply.
pub struct Call {
    bus: Bus,
    reply: Option<Subject>,
    payload: Bytes,
}

impl Call {
    pub fn decode<T: Body>(&self) -> Result<T> {
        Ok(T::decode(self.payload.clone())?)
    }

    pub async fn reply(self, body: &impl Body) -> Result<()> {
        let subject = self.reply.context("the call wants no reply")?;
        Ok(self.bus.client.publish(subject, body.encode_to_vec().into()).await?)
    }
}

/// What a service tells `plumbline doctor` and `plumbline fences`.
pub trait Diagnose: Sync {
    /// Returns the service's status. The caller fills in its name, build and identity. An error means that the
    /// service is not ready.
    fn status(&self, with_sources: bool) -> impl Future<Output = Result<ServiceStatus>> + Send;

    /// Attempts the actions that the service's credentials must not allow. The actions on NATS are attempted
    /// separately.
    fn fences(&self) -> impl Future<Output = Vec<Fence>> + Send {
        std::future::ready(Vec::new())
    }

    /// Names the models that the service uses, and calls those that `asked` names.
    fn check_models(&self, _asked: ModelCheck) -> impl Future<Output = ModelCheck> + Send {
        std::future::ready(ModelCheck::default())
    }
}

impl Bus {
    /// Subscribes to the calls of this name for this identity. Each call goes to one replica.
    pub async fn calls(&self, name: &str) -> Result<impl Stream<Item = Call> + Unpin + use<>> {
        let (bus, user) = (self.clone(), self.identity().user());
        let messages = self.client.queue_subscribe(format!("call.{user}.{name}"), user).await?;
        Ok(messages.map(move |call| Call {
            bus: bus.clone(),
            reply: call.reply,
            payload: call.payload,
        }))
    }

    pub async fn ask<T: Body>(
        &self,
        to: &Identity,
        name: &str,
        body: &impl Body,
        time_limit: Duration,
    ) -> Result<T> {
        let request = Request::new().payload(body.encode_to_vec().into()).timeout(Some(time_limit));
        let reply = self.client.send_request(format!("call.{}.{name}", to.user()), request).await;
        Ok(T::decode(reply.with_context(|| format!("the {} does not answer", to.user()))?.payload)?)
    }

    /// A service's status. Asking about its sources makes it contact each of them.
    pub async fn status_of(&self, service: &Identity, with_sources: bool) -> ServiceStatus {
        let time_limit = Duration::from_secs(if with_sources { 30 } else { 3 });
        let status = self.ask(service, "status", &with_sources, time_limit).await;
        let absent = |error: anyhow::Error| ServiceStatus {
            detail: error.to_string(),
            ..Default::default()
        };
        ServiceStatus { name: service.user(), ..status.unwrap_or_else(absent) }
    }

    /// Answers the diagnostic calls until `shutdown`.
    pub async fn serve_diagnostics(
        &self,
        service: &impl Diagnose,
        shutdown: &CancellationToken,
    ) -> Result<()> {
        let statuses = self.calls("status").await?.for_each_concurrent(8, |call| async move {
            let status = service.status(call.decode().unwrap_or_default()).await;
            let unready =
                |error| ServiceStatus { detail: format!("{error:#}"), ..Default::default() };
            let status = ServiceStatus {
                build_commit: plumbline_runtime::BUILD_COMMIT
                    .get()
                    .copied()
                    .unwrap_or_default()
                    .to_owned(),
                identity: self
                    .config
                    .password
                    .as_ref()
                    .map_or("anonymous".to_owned(), |_| self.identity().user()),
                ..status.map_or_else(unready, |status| ServiceStatus { ready: true, ..status })
            };
            call.reply(&status).await.ok();
        });
        let fences = self.calls("fences").await?.for_each(|call| async move {
            let fences = [self.try_forbidden_acts().await, service.fences().await].concat();
            call.reply(&FenceReport { fences }).await.ok();
        });
        let models = self.calls("check_models").await?.for_each_concurrent(8, |call| async move {
            let checked = service.check_models(call.decode().unwrap_or_default()).await;
            call.reply(&checked).await.ok();
        });
        shutdown.run_until_cancelled(futures::future::join3(statuses, fences, models)).await;
        Ok(())
    }
}
