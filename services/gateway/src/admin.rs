//! The operator's calls: health, fences, publishing a context and onboarding.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::join_all;
use plumbline_bus::Identity;
use plumbline_catalog::compose;
use plumbline_proto::{
    AskRequest, Bundle, Caller, DoctorReport, Fence, FenceOutcome, FenceReport, InspectRequest,
    ModelCheck, Pointers, PublishRequest, Receipt, SourceStatus,
};

use crate::Gateway;
use crate::error::ApiError;
use crate::sources::succeeded;

const MODEL_NAMES_PATIENCE: Duration = Duration::from_secs(3);
const MODEL_CALLS_PATIENCE: Duration = Duration::from_secs(30);
const FENCES_PATIENCE: Duration = Duration::from_secs(120);

/// Proof that the caller is an admin.
pub struct Admin(pub(crate) Caller);

impl TryFrom<Caller> for Admin {
    type Error = ApiError;

    fn try_from(caller: Caller) -> Result<Self, ApiError> {
        if caller.is_admin() { Ok(Self(caller)) } else { Err(ApiError::admins_only("This call")) }
    }
}

impl Gateway {
    async fn services(&self) -> Result<Vec<Identity>, ApiError> {
        let mut services = Identity::services(self.bus.pointers().await?.domains.keys());
        services.extend(self.config.slack.is_set_up().then_some(Identity::Slack));
        Ok(services)
    }

    pub async fn doctor(&self, _: Admin) -> Result<DoctorReport, ApiError> {
        let services = self.services().await?;
        let statuses = join_all(services.iter().map(|it| self.bus.status_of(it, true)));
        let (mut statuses, models) = tokio::join!(statuses, self.check_models(&services));
        for (service, results) in models {
            if let Some(status) = statuses.iter_mut().find(|it| it.name == service.user()) {
                status.sources.extend(results);
            }
        }
        Ok(DoctorReport { services: statuses })
    }

    /// Has each model called once, by the first service that uses it. The specialists come first,
    /// since they need the most of a model.
    async fn check_models(&self, services: &[Identity]) -> Vec<(Identity, Vec<SourceStatus>)> {
        let specialists = services.iter().filter(|it| matches!(it, Identity::Specialist(_)));
        let others = [Identity::Surgeon, Identity::Critic, Identity::Router];
        let users: Vec<Identity> = specialists.cloned().chain(others).collect();
        let names = join_all(users.iter().map(|it| self.ask_of_models(it, Vec::new()))).await;
        let (mut taken, mut checks) = (HashSet::new(), Vec::new());
        for (service, names) in users.into_iter().zip(names) {
            // A service that doesn't answer is reported as down by its status.
            let mut models = names.unwrap_or_default().models;
            models.retain(|name| taken.insert(name.clone()));
            if !models.is_empty() {
                checks.push(self.call_models(service, models));
            }
        }
        join_all(checks).await
    }

    async fn call_models(
        &self,
        by: Identity,
        models: Vec<String>,
    ) -> (Identity, Vec<SourceStatus>) {
        let results = match self.ask_of_models(&by, models).await {
            Ok(check) => check.results,
            Err(error) => {
                let (name, detail) = ("models".to_owned(), error.to_string());
                vec![SourceStatus { name, detail, ..Default::default() }]
            }
        };
        (by, results)
    }

    async fn ask_of_models(
        &self,
        service: &Identity,
        models: Vec<String>,
    ) -> anyhow::Result<ModelCheck> {
        let patience = if models.is_empty() { MODEL_NAMES_PATIENCE } else { MODEL_CALLS_PATIENCE };
        let asked = ModelCheck { models, ..Default::default() };
        self.bus.ask(service, "check_models", &asked, patience).await
    }

    pub async fn fences(&self, _: Admin) -> Result<FenceReport, ApiError> {
        let services = self.services().await?;
        let reports = join_all(services.iter().map(|service| self.fences_of(service))).await;
        Ok(FenceReport { fences: reports.concat() })
    }

    async fn fences_of(&self, service: &Identity) -> Vec<Fence> {
        match self.bus.ask::<FenceReport>(service, "fences", &(), FENCES_PATIENCE).await {
            Ok(report) => report.fences,
            Err(error) => vec![Fence {
                service: service.user(),
                act: "any".to_owned(),
                outcome: FenceOutcome::Unproven.into(),
                detail: error.to_string(),
            }],
        }
    }

    pub async fn publish(
        &self,
        Admin(caller): Admin,
        request: PublishRequest,
    ) -> Result<Pointers, ApiError> {
        let (commit, domain, store_only) =
            (request.commit.clone(), request.domain.clone(), request.store_only);
        let pointers = self.contexts.publish(request).await?;
        tracing::info!(user = caller.user, commit, domain, store_only, "a context was published");
        Ok(pointers)
    }

    /// The files of a stored bundle, or of the published context.
    pub async fn context_files(&self, _: Admin, commit: &str) -> Result<Bundle, ApiError> {
        if !commit.is_empty() {
            let bundle = self.bus.bundle(commit).await?;
            return bundle
                .ok_or_else(|| ApiError::not_found("No bundle is stored for that commit."));
        }
        let pointers = self.bus.pointers().await?;
        Ok(Bundle { files: compose(&self.bus, &pointers).await?, commit: pointers.base })
    }

    pub async fn inspect(
        &self,
        Admin(caller): Admin,
        request: InspectRequest,
    ) -> Result<Receipt, ApiError> {
        let InspectRequest { call, context_commit, domain } = request;
        let call = call
            .filter(|call| call.kind.is_some())
            .ok_or_else(|| ApiError::invalid("call is missing."))?;
        let scope = AskRequest { context_commit, domain, ..Default::default() };
        succeeded(self.open(self.source_request(caller, scope, call).await?).await?)
    }
}
