//! A metric query that a client sends itself, with no English.

use std::sync::Arc;

use plumbline_catalog::Catalog;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{AskRequest, BUILT_IN_DOMAINS, Caller, MetricQuery, Receipt, SourceCall};
use plumbline_runtime::text::{clip, one_line};
use plumbline_semantic::{Setting, first_table};

use crate::Gateway;
use crate::error::ApiError;
use crate::sources::succeeded;

const MOST_TITLE_CHARACTERS: usize = 200;

impl Gateway {
    pub async fn query_metrics(
        &self,
        caller: Caller,
        query: MetricQuery,
    ) -> Result<Receipt, ApiError> {
        self.admit(&caller, None).await?;
        // With no channel, an admin's request would only be compiled, as it is for onboarding.
        let (channel, metric_query) = ("query".to_owned(), Some(query));
        let scope = AskRequest { channel, metric_query, ..Default::default() };
        let mut request = self.source_request(caller, scope, SourceCall::default()).await?;
        let scope = request.acceptance.get_or_insert_default().request.get_or_insert_default();
        request.domain.clone_from(&scope.domain);
        request.call =
            Some(SourceCall { host_id: None, kind: scope.metric_query.take().map(Kind::Metric) });
        succeeded(self.open(request).await?)
    }
}

/// If a request holds a metric query, this gives it the query's domain, time zone and "now", and a title.
pub fn complete(
    context: &Arc<Catalog>,
    caller: &Caller,
    request: &mut AskRequest,
) -> Result<(), ApiError> {
    let Some(query) = &mut request.metric_query else { return Ok(()) };
    for (inner, outer, name) in [
        (&mut query.domain, &mut request.domain, "domain"),
        (&mut query.timezone, &mut request.timezone, "timezone"),
        (&mut query.as_of, &mut request.as_of, "asOf"),
    ] {
        let given = std::mem::take(inner);
        if outer.is_empty() {
            *outer = given;
        } else if !given.is_empty() && given != *outer {
            return Err(ApiError::invalid(format!(
                "metricQuery has another {name}. Give only one."
            )));
        }
    }
    if request.domain.is_empty() {
        request.domain = domain_of(&context.seen_by(caller), caller, query)?;
    }
    if request.message.trim().is_empty() {
        request.message = title(query);
    }
    request.no_model = true;
    Ok(())
}

/// Such as `revenue by country, yesterday`. Each answer has the whole query, read back in English.
fn title(query: &MetricQuery) -> String {
    let parts = [
        ("", query.metrics.join(", ")),
        (" rows of ", query.rows_of.clone()),
        (" by ", query.group_by.join(", ")),
        (" where ", query.r#where.clone()),
        (" having ", query.having.clone()),
        (", ", query.relative_period.clone()),
    ];
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    let text: String = parts.flat_map(|(lead, text)| [*lead, text.as_str()]).collect();
    clip(&one_line(&text), MOST_TITLE_CHARACTERS)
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
