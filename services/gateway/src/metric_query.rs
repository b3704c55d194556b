//! A metric query that a client sends itself, with no English.

use plumbline_catalog::Catalog;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{AskRequest, BUILT_IN_DOMAINS, Caller, MetricQuery, Receipt, SourceCall};
use plumbline_semantic::{Setting, first_table};

use crate::Gateway;
use crate::error::ApiError;
use crate::sources::succeeded;

impl Gateway {
    pub async fn query_metrics(
        &self,
        caller: Caller,
        mut query: MetricQuery,
    ) -> Result<Receipt, ApiError> {
        self.admit(&caller, None).await?;
        if query.domain.is_empty() {
            query.domain =
                domain_of(&self.contexts.published().await?.seen_by(&caller), &caller, &query)?;
        }
        let [domain, timezone, as_of] =
            [&mut query.domain, &mut query.timezone, &mut query.as_of].map(std::mem::take);
        // With no channel, an admin's request would only be compiled, as it is for onboarding.
        let scope = AskRequest {
            domain,
            timezone,
            as_of,
            channel: "query".to_owned(),
            ..Default::default()
        };
        let call = SourceCall { host_id: None, kind: Some(Kind::Metric(query)) };
        succeeded(self.open(self.source_request(caller, scope, call).await?).await?)
    }
}

/// The caller's domain that the query's names fit. Of several that share its table, the owner is meant.
fn domain_of(context: &Catalog, caller: &Caller, query: &MetricQuery) -> Result<String, ApiError> {
    let open = context.domains.values().filter(|domain| caller.may_ask(&domain.spec.groups));
    let open: Vec<_> = open.map(|domain| domain.name.as_str()).collect();
    let table_in = |domain, takes_columns| {
        first_table(&Setting { context, domain, timezone: "" }, query, takes_columns)
    };
    let own: Vec<_> =
        open.iter().copied().filter(|domain| !BUILT_IN_DOMAINS.contains(domain)).collect();
    for (domains, takes_columns) in [(&own, false), (&open, false), (&own, true)] {
        let mut fitting: Vec<_> = domains
            .iter()
            .filter_map(|it| Some((*it, table_in(it, takes_columns).ok()?)))
            .collect();
        let owns = |(domain, table): &(&str, String)| {
            context.table(table).is_some_and(|(owner, _)| owner.name == *domain)
        };
        if fitting.iter().any(owns) {
            fitting.retain(owns);
        }
        match &fitting[..] {
            [] => {}
            [(domain, _)] => return Ok((*domain).to_owned()),
            [(one, _), (other, _), ..] => {
                return Err(ApiError::invalid(format!(
                    "The query fits both {one} and {other}. Give its `domain`."
                )));
            }
        }
    }
    // The domain that has the first metric can say best what is wrong with the rest.
    let first = MetricQuery {
        metrics: query.metrics.iter().take(1).cloned().collect(),
        rows_of: query.rows_of.clone(),
        ..Default::default()
    };
    let has_first = |domain: &&&str| {
        first_table(&Setting { context, domain, timezone: "" }, &first, false).is_ok()
    };
    let nearest = own.iter().find(has_first).or(own.first().filter(|_| own.len() == 1));
    let refusal =
        || ApiError::invalid("The query fits none of your domains. Give its `domain` to see why.");
    nearest.map(|domain| (*domain).to_owned()).ok_or_else(refusal)
}
