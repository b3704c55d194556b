//! A second model's opinion of an answer.

use plumbline_llm::{Client, Message, Request};
use plumbline_proto::{Receipt, Review, cells};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::judge::Case;

/// The share of the question's time by which a review must be in.
const REVIEW_UNTIL: f64 = 0.96;
const MOST_ROWS: usize = 20;
const MOST_CELL_CHARS: usize = 200;
const MOST_OBJECTIONS: usize = 5;

#[derive(Deserialize)]
struct Opinion {
    objections: Vec<String>,
}

pub async fn ask(model: &Client, case: &Case, answer: &str) -> Review {
    let accepted = &case.accepted;
    let subject = json!({
        "now": accepted.now.to_string(),
        "earlier_questions": accepted.history.iter().map(|it| &it.question).collect::<Vec<_>>(),
        "question": accepted.request.message,
        "answer": answer,
        "context": crate::briefing::of(case),
        "receipts": case.receipts().map(|receipt| summary(case, receipt)).collect::<Vec<_>>(),
    });
    let request = Request {
        messages: &[
            Message::System(include_str!("../prompts/review.md").to_owned()),
            Message::User(subject.to_string()),
        ],
        tools: &[],
        forbid_tools: true,
        max_tokens: None,
        deadline: accepted.instant_at(REVIEW_UNTIL),
    };
    match model.complete(&request).await {
        Ok(reply) => Review {
            prompt_tokens: reply.prompt_tokens,
            cached_tokens: reply.cached_tokens,
            completion_tokens: reply.completion_tokens,
            model: reply.model.clone(),
            ..read(&reply.text)
        },
        Err(error) => Review { unavailable: error.to_string(), ..Default::default() },
    }
}

/// Models put a code fence, or a word or two, around their JSON.
pub fn read(reply: &str) -> Review {
    let json = reply.find('{').map_or("", |start| &reply[start..]);
    match serde_json::Deserializer::from_str(json).into_iter::<Opinion>().next() {
        Some(Ok(opinion)) => {
            let said = opinion.objections.into_iter().filter(|it| !it.trim().is_empty());
            Review { objections: said.take(MOST_OBJECTIONS).collect(), ..Default::default() }
        }
        _ => Review { unavailable: "its reply could not be read".to_owned(), ..Default::default() },
    }
}

fn summary(case: &Case, receipt: &Receipt) -> Value {
    let clip = |cell: Option<&str>| {
        cell.map(|text| text.chars().take(MOST_CELL_CHARS).collect::<String>())
    };
    let rows =
        receipt.rows.iter().take(MOST_ROWS).map(|row| cells(row).map(clip).collect::<Vec<_>>());
    json!({
        "id": receipt.id,
        "tables": receipt.tables,
        "agreed_metric": receipt.compiled.as_ref().map(|compiled| &compiled.reading),
        "sql": receipt.sql,
        "call": receipt.call,
        "columns": receipt.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        "row_count": receipt.rows.len(),
        "first_rows": rows.collect::<Vec<_>>(),
        "truncated": receipt.truncated,
        "warnings": receipt.warnings,
        "checked": plumbline_sql_checks::passed(&receipt.id, case.checks(receipt)),
        "passages": receipt.passages,
    })
}
