//! Finds dimension values for the page to offer. They come from the table facts, under the caller's rights.

use futures::future::join_all;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{AskRequest, BUILT_IN_DOMAINS, Caller, Receipt, SourceCall, ValueSearch};
use serde::Deserialize;

use crate::Gateway;
use crate::error::ApiError;
use crate::sources::succeeded;

/// A search that names no table covers this many of the caller's domains, and of each one's tables.
const MOST_DOMAINS: usize = 8;
const MOST_TABLES: usize = 20;
const MOST_TEXT_BYTES: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    table: String,
    dimension: String,
    text: String,
}

impl Gateway {
    /// The rows have a table, a dimension and a value.
    pub async fn values(&self, caller: Caller, wanted: Wanted) -> Result<Receipt, ApiError> {
        if wanted.text.len().max(wanted.dimension.len()) > MOST_TEXT_BYTES {
            return Err(ApiError::invalid("text and dimension may be at most 200 bytes."));
        }
        let context = self.contexts.published().await?.seen_by(&caller);
        let domains = context.domains_of(&caller).into_iter();
        let searches = domains.filter_map(|domain| {
            let is_wanted = |name: &String| match wanted.table.as_str() {
                "" => !BUILT_IN_DOMAINS.contains(&domain.name.as_str()),
                table => table == name,
            };
            let tables = context.tables_of(domain).filter(|it| !it.dimensions.is_empty());
            let tables = tables.map(|it| it.table.clone()).filter(is_wanted).take(MOST_TABLES);
            let (dimension, text) = (wanted.dimension.clone(), wanted.text.clone());
            let search = ValueSearch { tables: tables.collect(), dimension, text };
            (!search.tables.is_empty()).then(|| (domain.name.clone(), search))
        });
        let search = async |(domain, search): (String, ValueSearch)| {
            let scope = AskRequest { domain, channel: "web".to_owned(), ..Default::default() };
            let call = SourceCall { host_id: None, kind: Some(Kind::SearchValues(search)) };
            succeeded(self.open(self.source_request(caller.clone(), scope, call).await?).await?)
        };
        let mut all = Receipt::default();
        let searches: Vec<_> = searches.take(MOST_DOMAINS).collect();
        for found in join_all(searches.into_iter().map(search)).await {
            let found = found?;
            (all.columns, all.truncated) = (found.columns, all.truncated || found.truncated);
            all.rows.extend(found.rows);
        }
        Ok(all)
    }
}
