//! An answer, joined to the question that it answers.

use std::collections::BTreeSet;

use anyhow::Result;
use plumbline_bus::{Accepted, Bus, Entry, Key};
use plumbline_proto::{Answer, Compiled, Example, Receipt, ReceiptKind};
use plumbline_runtime::text::clip;

/// A lesson is kept longer than its answers, so it stores only a limited part of each.
const MAX_CHARACTERS: usize = 4000;
const MAX_STATEMENTS: usize = 5;

pub struct Answered {
    pub accepted: Accepted,
    pub answer: Answer,
}

impl Answered {
    /// `None` for evaluation traffic.
    pub fn of(answer: &Entry) -> Result<Option<Self>> {
        let accepted = answer.accepted()?;
        if accepted.request.evaluation {
            return Ok(None);
        }
        Ok(Some(Self { accepted, answer: answer.decode()? }))
    }

    pub async fn find(bus: &Bus, id: &str) -> Result<Option<Self>> {
        match bus.read_confirmed(&Key::answer(id)).await? {
            Some(entry) => Self::of(&entry),
            None => Ok(None),
        }
    }

    /// The receipts that hold the answer's data, without those that only explored the schema or its values.
    pub fn queries(&self) -> impl Iterator<Item = &Receipt> {
        let receipts = self.answer.receipts.iter();
        receipts.filter(|it| !it.sql.is_empty() && it.kind() != ReceiptKind::Schema)
    }

    pub fn terms(&self) -> Vec<String> {
        self.answer.unknown_words(&self.accepted.request.message)
    }

    pub fn example(&self) -> Example {
        let (request, kept) = (&self.accepted.request, |text| clip(text, MAX_CHARACTERS));
        Example {
            answer_id: self.answer.id.clone(),
            user: self.accepted.caller.user.clone(),
            question: kept(&request.message),
            as_of: request.as_of.clone(),
            timezone: request.timezone.clone(),
            context_commit: self.answer.context_commit.clone(),
            tables: distinct(self.queries().flat_map(|it| &it.tables)),
            metrics: distinct(self.queries().flat_map(|it| &it.compiled).flat_map(shown_metrics)),
            sql: self.queries().take(MAX_STATEMENTS).map(|it| kept(&it.sql)).collect(),
            feedback: None,
            after: self.accepted.history.iter().map(|it| it.question.clone()).collect(),
            terms: self.terms(),
            host_id: request.host_id,
        }
    }
}

/// The declared metrics among a query's columns, as `db.table.name`. The others are expressions.
fn shown_metrics(compiled: &Compiled) -> impl Iterator<Item = &String> {
    // A receipt of format 1 lists no `metrics`, and has no expressions.
    let is_declared =
        |name: &&String| compiled.domain.is_empty() || compiled.metrics.contains(name);
    compiled.query.iter().flat_map(|query| &query.metrics).filter(is_declared)
}

/// Removes duplicates, keeping the first occurrence of each text.
pub fn distinct(texts: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.into_iter().map(Into::into).filter(|text| seen.insert(text.clone())).collect()
}
