//! The tables of the usage domain, which the writer makes and fills on host 0.

use std::collections::BTreeSet;
use std::time::Duration;

use plumbline_proto::{AnswerRecord, FeedbackRecord, UsageBatch};
use plumbline_sql::quote_text;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::clickhouse::Session;
use crate::{Result, Warehouse};

const BATCH_TIME: Duration = Duration::from_secs(25);

/// A table's name, and its columns for a record's id and time.
struct Table(&'static str, &'static str, &'static str);

const ANSWERS: Table = Table("answers", "answer_id", "asked_at");
const TERMS: Table = Table("answer_terms", "answer_id", "asked_at");
const SOURCES: Table = Table("answer_sources", "answer_id", "asked_at");
const FEEDBACK: Table = Table("answer_feedback", "feedback_id", "given_at");

struct Row<'a> {
    id: &'a str,
    at_ms: i64,
    others: Value,
}

impl Warehouse {
    /// Adds what the tables don't hold yet, so a batch may be sent again. An empty one makes them.
    pub async fn record_usage(&self, batch: &UsageBatch, database: &str) -> Result<()> {
        self.check_formats(database, &[ANSWERS, TERMS, SOURCES, FEEDBACK].map(|it| it.0)).await?;
        let mut session = self.writing("usage", database)?;
        session.job.deadline = Instant::now() + BATCH_TIME;
        if batch.answers.is_empty() && batch.feedback.is_empty() {
            return create(&session).await;
        }
        let answers = batch.answers.iter();
        let terms = answers.clone().flat_map(|it| parts(it, "term", &it.terms));
        let sources = answers.clone().flat_map(|it| parts(it, "source", &it.sources));
        add(&session, TERMS, terms.collect()).await?;
        add(&session, SOURCES, sources.collect()).await?;
        add(&session, ANSWERS, answers.map(answer).collect()).await?;
        add(&session, FEEDBACK, batch.feedback.iter().map(feedback).collect()).await
    }
}

async fn create(session: &Session) -> Result<()> {
    // A writer that was given its database needs no right to make one.
    if session.fetch("EXISTS DATABASE {store:Identifier}").await?.firsts().next() != Some("1") {
        session.fetch("CREATE DATABASE IF NOT EXISTS {store:Identifier}").await?;
    }
    for statement in include_str!("create.sql").split(';') {
        session.fetch(statement).await?;
    }
    Ok(())
}

/// The engine removes what two replicas add at once. This keeps a retry from showing before it has.
async fn add(session: &Session, Table(name, id, time): Table, rows: Vec<Row<'_>>) -> Result<()> {
    let Some(since) = rows.iter().map(|row| row.at_ms).min() else { return Ok(()) };
    let ids: BTreeSet<String> = rows.iter().map(|row| quote_text(row.id)).collect();
    let held = format!(
        "SELECT DISTINCT {id} FROM {{store:Identifier}}.{name} \
         WHERE {time} >= fromUnixTimestamp64Milli({since}) AND {id} IN ({})",
        Vec::from_iter(ids).join(", ")
    );
    let held = session.fetch(&held).await?;
    let held: BTreeSet<&str> = held.firsts().collect();
    let line = |mut row: Row| {
        row.others[id] = row.id.into();
        row.others[time] = format!("{}.{:03}", row.at_ms / 1000, row.at_ms % 1000).into();
        format!("{}\n", row.others)
    };
    let lines: String = rows.into_iter().filter(|row| !held.contains(row.id)).map(line).collect();
    if lines.is_empty() {
        return Ok(());
    }
    session
        .send(&format!("INSERT INTO {{store:Identifier}}.{name} FORMAT JSONEachRow\n{lines}"))
        .await
}

fn answer(it: &AnswerRecord) -> Row<'_> {
    let others = json!({
        "user": it.user, "channel": it.channel, "domain": it.domain, "question": it.question,
        "verdict": it.verdict, "error": it.error, "context_commit": it.context_commit,
        "tools": it.tools, "sql": it.sql, "sources": it.sources, "terms": it.terms,
        "rounds": it.rounds, "prompt_tokens": it.prompt_tokens,
        "completion_tokens": it.completion_tokens, "cost": it.cost, "latency_ms": it.latency_ms,
    });
    Row { id: &it.answer_id, at_ms: it.asked_at_ms, others }
}

fn parts<'a>(
    it: &'a AnswerRecord,
    column: &'a str,
    values: &'a [String],
) -> impl Iterator<Item = Row<'a>> {
    values.iter().map(move |value| {
        let others = json!({ "domain": it.domain, column: value });
        Row { id: &it.answer_id, at_ms: it.asked_at_ms, others }
    })
}

fn feedback(it: &FeedbackRecord) -> Row<'_> {
    let others = json!({
        "answer_id": it.answer_id, "user": it.user, "domain": it.domain, "rating": it.rating,
        "is_correction": it.is_correction, "text": it.text, "right_table": it.right_table,
        "right_sql": it.right_sql, "right_value": it.right_value,
    });
    Row { id: &it.feedback_id, at_ms: it.given_at_ms, others }
}
