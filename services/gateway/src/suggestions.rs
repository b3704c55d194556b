//! Has the sql-executor read the query log, and hands what it suggests to the surgeon.

use plumbline_bus::{Key, Kind, RecordKind, Step};
use plumbline_proto::case::About;
use plumbline_proto::{
    Case, InspectRequest, Proposal, SourceCall, SuggestRequest, SuggestionReport, source_call,
};

use crate::Gateway;
use crate::admin::Admin;
use crate::error::ApiError;

impl Gateway {
    pub async fn suggest(
        &self,
        admin: Admin,
        request: SuggestRequest,
    ) -> Result<SuggestionReport, ApiError> {
        let kind = Some(source_call::Kind::Suggest(request.clone()));
        let call = Some(SourceCall { host_id: None, kind });
        let receipt = self.inspect(admin, InspectRequest { call, ..Default::default() }).await?;
        let mut report = receipt.suggestions.unwrap_or_default();
        if request.only.iter().any(|id| report.suggestions.iter().all(|it| it.id != *id)) {
            return Err(ApiError::invalid(
                "only has an id that is not among the suggestions. Give the days, limit and \
                 domain with which it was listed.",
            ));
        }
        for suggestion in &mut report.suggestions {
            let is_chosen = request.only.is_empty() || request.only.contains(&suggestion.id);
            // One that was rejected is not proposed again.
            let known = self.bus.record::<Proposal>(RecordKind::PROPOSALS, &suggestion.id).await?;
            if let Some(known) = known {
                let status = known.status().as_str_name().trim_start_matches("PROPOSAL_STATUS_");
                suggestion.proposal = status.to_lowercase();
            } else if is_chosen && !request.dry_run {
                let key = Key::new(&suggestion.id, Kind::Case, Key::GATEWAY, Step::first_attempt());
                let case = Case { about: Some(About::Suggestion(suggestion.clone())) };
                self.bus.write(&key, &case).await?;
                suggestion.proposal = "working".to_owned();
            }
        }
        Ok(report)
    }
}
