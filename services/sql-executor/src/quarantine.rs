//! Refuses a metric or a confirmed question that its owner has put in quarantine, and any metric computed
//! from it.

use anyhow::Result;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, Error, Quarantine, SourceCall, SourceRequest};

use crate::Executor;
use crate::grant::Grant;

impl Executor {
    /// Those that may hold for this request.
    pub async fn quarantines_for(&self, request: &SourceRequest) -> Result<Vec<Quarantine>> {
        match request.call {
            Some(SourceCall {
                kind: Some(Call::Metric(_) | Call::Confirmed(_) | Call::CheckSql(_)),
                ..
            }) => self.bus.quarantines().await,
            _ => Ok(Vec::new()),
        }
    }
}

/// An unpublished bundle is exempt, so that an admin or the gate can test the fix.
pub fn check(grant: &Grant, names: &[String]) -> Result<(), Error> {
    let is_exempt = grant.inspecting || !grant.accepted.request.context_commit.is_empty();
    let found = grant.quarantines.iter().find(|it| !is_exempt && names.contains(&it.metric));
    found.map_or(Ok(()), |it| {
        Err(Error::new(
            Code::Quarantined,
            format!("{} is quarantined by {}: {}", it.metric, it.user, it.reason),
        ))
    })
}
