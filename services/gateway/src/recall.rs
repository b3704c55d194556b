//! Marks an answer as superseded each time it is read. The ledger's entry never changes.

use anyhow::Result;
use futures::future::try_join_all;
use jiff::Timestamp;
use plumbline_bus::{Bus, Recalled};
use plumbline_proto::{Answer, Compiled, Event, MetricQuery, Superseded, event};

use crate::error::ApiError;

const NOTICE: &str =
    "A definition that this answer used has been corrected since. Ask again for today's figures.";

pub async fn marked(bus: &Bus, asked_at: Timestamp, answer: Answer) -> Result<Answer> {
    let mut grounds: Vec<_> =
        answer.receipts.iter().flat_map(|it| &it.compiled).flat_map(definitions).collect();
    let confirmed = answer.receipts.iter().flat_map(|it| &it.confirmed);
    grounds.extend(confirmed.map(|it| Recalled::Metric(it.name.clone())));
    grounds.push(Recalled::Answer(answer.id.clone()));
    let recalls = try_join_all(grounds.iter().map(|ground| bus.recall_of(ground))).await?;
    let applies = |recall: &Superseded| {
        recall.context_commit != answer.context_commit
            && recall.since.parse().is_ok_and(|since: Timestamp| asked_at < since)
    };
    Ok(match recalls.into_iter().flatten().find(applies) {
        Some(recall) => with_notice(answer, recall),
        None => answer,
    })
}

pub async fn marked_event(bus: Bus, asked_at: Timestamp, event: Event) -> Result<Event, ApiError> {
    let Some(event::Kind::Answer(answer)) = event.kind else { return Ok(event) };
    let answer = marked(&bus, asked_at, answer).await?;
    Ok(Event { id: event.id, kind: Some(event::Kind::Answer(answer)) })
}

fn definitions(compiled: &Compiled) -> Vec<Recalled> {
    if compiled.domain.is_empty() {
        return compiled.query.iter().flat_map(named_in).collect();
    }
    let metrics = compiled.metrics.iter().cloned().map(Recalled::Metric);
    metrics.chain(compiled.subsets.iter().cloned().map(Recalled::Subset)).collect()
}

/// A receipt of format 1 doesn't list its definitions, and its query is over one table.
fn named_in(query: &MetricQuery) -> Vec<Recalled> {
    let home = query.metrics.first().and_then(|name| name.rsplit_once('.'));
    let table = home.map_or(query.rows_of.as_str(), |(table, _)| table);
    let full = |name: &String| format!("{table}.{}", name.rsplit('.').next().unwrap_or(name));
    let metrics = query.metrics.iter().chain(query.thresholds.iter().map(|it| &it.metric));
    let filtered = query.filters.iter().map(|filter| &filter.dimension);
    let subsets = query.group_by.iter().chain(&query.segments).chain(filtered);
    metrics.map(full).map(Recalled::Metric).chain(subsets.map(full).map(Recalled::Subset)).collect()
}

/// The notice is in the text, so that a client that shows nothing else still shows it.
fn with_notice(mut answer: Answer, recall: Superseded) -> Answer {
    let lead = format!("**Superseded.** {NOTICE}\n\n");
    answer.figures.iter_mut().for_each(|figure| figure.offset += lead.len() as u32);
    answer.text.insert_str(0, &lead);
    answer.warnings.insert(0, format!("Superseded. {NOTICE}"));
    Answer { superseded: Some(recall), ..answer }
}
