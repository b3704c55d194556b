//! The drafts that wait for an owner, and the owner's decisions on them.

use std::collections::BTreeMap;

use plumbline_context::{Context, Join, Metric, Table};
use plumbline_proto::owner_edit::Kind;
use plumbline_proto::{
    Answer, DeclinedWord, DraftDecision, DraftDefinition, DraftKind, MetricQuery, OwnerReview,
    Proposal,
};
use plumbline_semantic::Basis;

use crate::Gateway;
use crate::error::ApiError;
use crate::proposals::Owner;

/// How far back answers are counted, in messages of their stream.
const RECENT: u64 = 3_000;
const MAX_WORDS: usize = 50;
const MAX_EDIT_BYTES: usize = 4_000;

impl Gateway {
    pub async fn review(&self, owner: &Owner) -> Result<OwnerReview, ApiError> {
        let (owns, mut drafts) = (self.ownership(owner).await?, self.drafts(owner).await?);
        let (mut words, mut answers) = (BTreeMap::<_, u32>::new(), 0);
        let count = |entry: plumbline_bus::Entry| {
            let (answer, request): (Answer, _) = (entry.decode()?, entry.accepted()?.request);
            if request.evaluation || !owns(&answer.domain) {
                return Ok(());
            }
            answers += 1;
            for word in answer.unknown_words(&request.message) {
                *words.entry((answer.domain.clone(), word)).or_default() += 1;
            }
            for draft in &mut drafts {
                let mut compiled = answer.receipts.iter().flat_map(|it| &it.compiled);
                let is_metric = draft.kind() == DraftKind::Metric;
                let is_used = compiled.any(|it| {
                    if is_metric { &it.metrics } else { &it.subsets }.contains(&draft.name)
                });
                draft.asked += u32::from(is_used);
            }
            Ok(())
        };
        self.bus.each_recent_answer(RECENT, count).await?;
        drafts.sort_by_key(|it| std::cmp::Reverse(it.asked));
        let words = words.into_iter().map(|((domain, word), questions)| DeclinedWord {
            word,
            domain,
            questions,
        });
        let mut declined_words: Vec<_> = words.collect();
        declined_words.sort_by_key(|it| std::cmp::Reverse(it.questions));
        declined_words.truncate(MAX_WORDS);
        Ok(OwnerReview { drafts, declined_words, answers })
    }

    pub async fn decide_on_draft(
        &self,
        owner: Owner,
        decision: DraftDecision,
    ) -> Result<Proposal, ApiError> {
        let mut drafts = self.drafts(&owner).await?;
        drafts.retain(|it| {
            (it.name == decision.name || it.name.rsplit('.').next() == Some(&decision.name))
                && (decision.kind() == DraftKind::Unspecified || it.kind == decision.kind)
        });
        let draft = match &drafts[..] {
            [] => return Err(ApiError::not_found("No domain of yours has a draft of that name.")),
            [only] => only,
            all => {
                let names = Vec::from_iter(all.iter().map(|it| it.name.as_str())).join(", ");
                return Err(ApiError::invalid(format!(
                    "Several drafts fit: {names}. Give the full name, and the kind."
                )));
            }
        };
        let DraftDecision { expr, filter, description, unit, new_name, .. } = &decision;
        if [expr, filter, description, unit, new_name]
            .into_iter()
            .flatten()
            .any(|it| it.len() > MAX_EDIT_BYTES)
        {
            return Err(ApiError::invalid(format!(
                "Each change may be at most {MAX_EDIT_BYTES} bytes."
            )));
        }
        let decision = DraftDecision { name: draft.name.clone(), kind: draft.kind, ..decision };
        self.apply(owner, &draft.domain, Kind::Draft(decision)).await
    }

    async fn drafts(&self, owner: &Owner) -> Result<Vec<DraftDefinition>, ApiError> {
        let (owns, context) = (self.ownership(owner).await?, self.contexts.published().await?);
        let mut drafts = Vec::new();
        for (domain, table) in context.tables().filter(|(domain, _)| owns(&domain.name)) {
            let metrics =
                table.metrics.iter().filter(|it| it.draft).map(|it| metric(&context, table, it));
            let joins = table.joins.iter().filter(|it| it.draft).map(|it| relationship(table, it));
            drafts.extend(metrics.chain(joins).map(|mut draft| {
                draft.query.get_or_insert_default().domain.clone_from(&domain.name);
                DraftDefinition {
                    name: format!("{}.{}", table.table, draft.name),
                    domain: domain.name.clone(),
                    ..draft
                }
            }));
        }
        Ok(drafts)
    }
}

fn metric(context: &Context, table: &Table, metric: &Metric) -> DraftDefinition {
    DraftDefinition {
        kind: DraftKind::Metric.into(),
        name: metric.name.clone(),
        description: metric.description.clone(),
        definition: metric.definition(),
        filter: metric.filter.clone().unwrap_or_default(),
        query: Basis::of(context, table, metric).ok().map(|it| it.query),
        is_sql: metric.expr.is_some() && metric.semi_additive.is_none(),
        ..Default::default()
    }
}

fn relationship(table: &Table, join: &Join) -> DraftDefinition {
    let keys = join.on.iter().map(|(own, theirs)| format!("{own} = {}.{theirs}", join.table));
    let (rows, key) =
        (format!("count({})", table.table), join.on.values().next().map_or("", String::as_str));
    let [role, key] = [join.role(), key].map(plumbline_semantic::quoted_name);
    let metrics = vec![
        format!("{rows} as all_rows"),
        format!("({rows} where {role}.{key} is not null) as matched_rows"),
    ];
    DraftDefinition {
        kind: DraftKind::Relationship.into(),
        name: join.name.clone(),
        description: format!("Each row of {} has at most one {}.", table.table, join.role()),
        definition: Vec::from_iter(keys).join(" AND "),
        filter: join.filter.clone().unwrap_or_default(),
        query: Some(MetricQuery { metrics, ..Default::default() }),
        ..Default::default()
    }
}
