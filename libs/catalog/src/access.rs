//! A context as one caller may see it. Whatever works for a caller uses this view, so a table or a
//! source that is closed to them is neither opened nor named.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use plumbline_context::{Closed, Context};
use plumbline_proto::{Caller, Receipt, ReceiptKind};

use crate::Catalog;

/// Callers to whom the same things are closed share a view.
const CACHED_VIEWS: usize = 16;

/// The latest used first.
pub(crate) type Views = Mutex<VecDeque<(Closed, Arc<Catalog>)>>;

impl Catalog {
    pub fn seen_by(self: &Arc<Self>, caller: &Caller) -> Arc<Self> {
        let closed = self.closed_to(|groups| caller.may_ask(groups));
        if closed == Closed::default() {
            return self.clone();
        }
        let mut views = self.views.lock().unwrap_or_else(PoisonError::into_inner);
        let place = views.iter().position(|(key, _)| *key == closed);
        let view = match place.and_then(|place| views.remove(place)) {
            Some((_, view)) => view,
            None => Arc::new(Self::new(self.open_part(&closed))),
        };
        views.truncate(CACHED_VIEWS - 1);
        views.push_front((closed, view.clone()));
        view
    }

    /// A metric with a part in a closed table goes too. Otherwise its definition would name that
    /// part, and the name could be taken for another table's metric.
    fn open_part(&self, closed: &Closed) -> Context {
        let mut context = self.without(closed);
        if closed.tables.is_empty() {
            return context;
        }
        for domain in context.domains.values_mut() {
            domain
                .confirmed
                .retain(|it| !closed.tables.iter().any(|name| it.tables.contains(name)));
        }
        for table in context.domains.values_mut().flat_map(|domain| &mut domain.tables) {
            table.metrics.retain(|metric| {
                let basis = self.bases().get(&format!("{}.{}", table.table, metric.name));
                basis.is_none_or(|basis| !closed.tables.iter().any(|it| basis.has_table(it)))
            });
        }
        context
    }

    /// Whether the caller may read each of these sources, which [`sources_of`] has named.
    pub fn may_read<'a>(
        &self,
        caller: &Caller,
        mut sources: impl Iterator<Item = &'a str>,
    ) -> bool {
        let closed = self.closed_to(|groups| caller.may_ask(groups));
        // A page or repository that is no longer listed has no groups.
        let asks_all = self.restricted_domains().all(|domain| caller.may_ask(&domain.spec.groups));
        sources.all(|source| match source.split_once(':') {
            Some(("table", name)) => self.table(name).is_none_or(|(owner, _)| {
                caller.may_ask(&owner.spec.groups) || owner.spec.shares.iter().any(|it| it == name)
            }),
            Some(("page", name)) => {
                let mut pages = self.settings.documents.iter().flat_map(|it| it.pages(&self.files));
                !closed.pages.contains(name) && (asks_all || pages.any(|(page, _)| page == name))
            }
            Some(("code", name)) => {
                let is_listed = self.settings.code.iter().any(|it| it.name == name);
                !closed.code.contains(name) && (asks_all || is_listed)
            }
            _ => false,
        })
    }
}

/// What a receipt was read from, as `table:NAME`, `page:NAME` or `code:NAME`.
pub fn sources_of(receipt: &Receipt) -> impl Iterator<Item = String> {
    let passages = receipt.passages.iter().map(|passage| match receipt.kind() {
        ReceiptKind::Code => format!("code:{}", passage.source),
        _ => format!("page:{}", passage.path),
    });
    receipt.tables.iter().map(|table| format!("table:{table}")).chain(passages)
}
