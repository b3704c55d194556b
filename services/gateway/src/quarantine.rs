//! An owner's quarantine of a metric or a confirmed question. The sql-executor enforces it.

use jiff::Timestamp;
use plumbline_context::Table;
use plumbline_proto::{Quarantine, QuarantineList};

use crate::Gateway;
use crate::error::ApiError;
use crate::proposals::{Owner, one_line};

impl Gateway {
    pub async fn quarantines(&self, owner: &Owner) -> Result<QuarantineList, ApiError> {
        let owns = self.ownership(owner).await?;
        let mut quarantines = self.bus.quarantines().await?;
        quarantines.retain(|it| owns(&it.domain));
        Ok(QuarantineList { quarantines })
    }

    pub async fn quarantine(
        &self,
        owner: &Owner,
        request: Quarantine,
    ) -> Result<Quarantine, ApiError> {
        let reason = one_line(&request.reason)?;
        if reason.is_empty() {
            return Err(ApiError::invalid("reason is empty. Say why: askers are shown it."));
        }
        let (owns, context) = (self.ownership(owner).await?, self.contexts.published().await?);
        let metrics = context.domains.values().filter(|it| owns(&it.name)).flat_map(|domain| {
            let of_table = |it: &Table| {
                Vec::from_iter(
                    it.metrics.iter().map(|metric| format!("{}.{}", it.table, metric.name)),
                )
            };
            let confirmed = domain.confirmed.iter().map(|it| it.full_name(&domain.name));
            let names = domain.tables.iter().flat_map(of_table).chain(confirmed);
            names.map(|metric| Quarantine {
                metric,
                domain: domain.name.clone(),
                ..Default::default()
            })
        });
        let found = the_one(metrics.collect(), &request.metric, "No domain of yours has")?;
        let (user, since) = (owner.0.user.clone(), format!("{:.0}", Timestamp::now()));
        let quarantine = Quarantine { reason, user, since, ..found };
        self.bus.set_quarantine(&quarantine.metric, Some(quarantine.clone())).await?;
        tracing::info!(user = owner.0.user, metric = quarantine.metric, "a metric was quarantined");
        Ok(quarantine)
    }

    pub async fn release(&self, owner: &Owner, metric: &str) -> Result<Quarantine, ApiError> {
        let all = self.quarantines(owner).await?.quarantines;
        let released = the_one(all, metric, "No quarantine of yours holds")?;
        self.bus.set_quarantine(&released.metric, None).await?;
        tracing::info!(user = owner.0.user, metric = released.metric, "a metric was released");
        Ok(released)
    }
}

fn the_one(mut all: Vec<Quarantine>, name: &str, lacking: &str) -> Result<Quarantine, ApiError> {
    all.retain(|it| it.metric == name || it.metric.rsplit('.').next() == Some(name));
    if all.len() > 1 {
        let names: Vec<_> = all.iter().map(|it| it.metric.as_str()).collect();
        let message = format!("Several metrics have that name. Give one of: {}.", names.join(", "));
        return Err(ApiError::invalid(message));
    }
    all.pop().ok_or_else(|| ApiError::not_found(format!("{lacking} a metric of that name.")))
}
