//! The drifts that are open, and a scan on request.

use std::time::Duration;

use plumbline_bus::Identity;
use plumbline_proto::{Caller, Code, Drift, DriftReport, Error, Role};

use crate::Gateway;
use crate::admin::Admin;
use crate::error::ApiError;

/// A scan may wait for one that is under way, and is made again if the context changes under it.
const SCAN_PATIENCE: Duration = Duration::from_secs(540);

impl Gateway {
    pub async fn drifts(&self, caller: &Caller) -> Result<DriftReport, ApiError> {
        if !matches!(caller.role(), Role::Admin | Role::Owner) {
            let message = "Drifts are for admins, and for the owners of their domains.";
            return Err(ApiError::new(Code::Forbidden, message));
        }
        let mut report = self.bus.drift_report().await?;
        if !caller.is_admin() {
            let context = self.contexts.published().await?;
            let is_own = |drift: &Drift| context.is_owned_by(&drift.domain, caller);
            report.drifts.retain(is_own);
            report.closed.retain(is_own);
            // These lines name other domains' tables.
            report.not_checked.clear();
        }
        Ok(report)
    }

    pub async fn scan(&self, _: Admin) -> Result<DriftReport, ApiError> {
        let reply = self.bus.ask(&Identity::DriftDetector, "scan", &(), SCAN_PATIENCE).await;
        let absent = |_| Error::new(Code::Unavailable, "The drift-detector does not answer.");
        let failure: Error = reply.map_err(absent)?;
        if !failure.code.is_empty() {
            return Err(failure.into());
        }
        Ok(self.bus.drift_report().await?)
    }
}
