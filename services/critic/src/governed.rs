//! Governed answers, whose text code writes from receipts. No other answer can be governed.

use plumbline_proto::{Answer, Code, Error, Receipt, ReceiptKind, Verdict, cells};

use crate::footer;
use crate::judge::{Case, Judged};
use crate::{tool_result, wording};

/// A draft's chosen receipts, as the ledger has them, and their text.
pub struct Presentation {
    receipts: Vec<Receipt>,
    pub answer: Answer,
}

impl Case {
    /// The error is the answer to a draft that chose what code didn't compute, or what is wrong.
    pub fn present(&self, ids: &[String]) -> Result<Presentation, Box<Answer>> {
        let is_by_code =
            |it: &&Receipt| it.compiled.is_some() || it.confirmed.is_some() || it.tool().is_some();
        let written =
            |id: &String| self.receipts().filter(is_by_code).find(|it| it.id == *id).cloned();
        let receipts: Option<Vec<Receipt>> = ids.iter().map(written).collect();
        let Some(receipts) = receipts.filter(|receipts| !receipts.is_empty()) else {
            let message = "The draft rests on a metric or tool that never ran.";
            return Err(Box::new(wording::failed(Error::new(Code::NoReceipt, message))));
        };
        // A table can change in a way that makes confirmed SQL wrong.
        let confirmed = receipts.iter().filter(|it| it.confirmed.is_some());
        let mut lints = confirmed.flat_map(|it| self.lints(it));
        if let Some(lint) = lints.find(|lint| lint.kind.makes_result_wrong()) {
            let reason = format!(
                "The query that was confirmed for this question would now give a wrong figure, so \
                 its owner must correct it. {}",
                lint.message
            );
            return Err(Box::new(wording::declined(reason, Vec::new())));
        }
        let (mut presented, mut charts) =
            (plumbline_semantic::present(&self.context, &receipts), Vec::new());
        if let [only] = &receipts[..]
            && let Some(spec) = only
                .tool()
                .and_then(|call| self.context.toolbox().get(&call.name))
                .filter(|it| it.only_reads())
        {
            presented = tool_result::with_lead(spec, only, presented);
            charts.extend(tool_result::chart(spec, only));
        }
        let is_agreed = |receipt: &Receipt| {
            receipt.confirmed.is_some()
                || receipt.compiled.as_ref().is_some_and(|it| !it.draft && !it.ad_hoc)
        };
        let verdict =
            if receipts.iter().all(is_agreed) { Verdict::Governed } else { Verdict::Traced };
        let answer = Answer {
            text: presented.text,
            figures: presented.figures,
            verdict: verdict.into(),
            charts,
            ..Default::default()
        };
        Ok(Presentation { receipts, answer })
    }

    /// A model's words can get in by two ways: the text repeats the values in a query's conditions,
    /// and a result's columns and its chart have the query's aliases.
    pub fn judge_choice(&self, presentation: &Presentation) -> Judged {
        let mut judged = Judged::default();
        for receipt in &presentation.receipts {
            let Some(compiled) = &receipt.compiled else { continue };
            if compiled.query.clone().map(plumbline_semantic::without_aliases) != compiled.query {
                judged.unsupported.push(format!("{} names a column with `as`.", receipt.id));
            }
            for text in compiled.texts.iter().filter(|it| !self.is_value(receipt, it)) {
                judged.unsupported.push(format!(
                    "{} compares with a text of {} words that is not known to be a value. Only a \
                     result that is grouped by its dimension shows it to be.",
                    receipt.id,
                    text.split_whitespace().count()
                ));
            }
            for filter in compiled.query.iter().flat_map(|query| &query.filters) {
                let has_matched = !filter.exclude && filter.values.len() == 1 && !compiled.no_data;
                if !has_matched && filter.values.iter().any(|it| !self.is_value(receipt, it)) {
                    judged.unsupported.push(format!(
                        "{} filters {} on words that are not known to be one of its values. Only \
                         a result that is grouped by it shows them to be.",
                        receipt.id, filter.dimension
                    ));
                }
            }
        }
        judged
    }

    /// One word can't make a claim. More must be the asker's, the context's or the data's.
    fn is_value(&self, receipt: &Receipt, value: &str) -> bool {
        let tables = receipt.tables.iter().filter_map(|name| self.context.table(name));
        let mut dimensions = tables.flat_map(|(_, table)| &table.dimensions);
        // A model's own SQL, or a label in its query, could put any words in a cell.
        let is_agreed = |it: &Receipt| it.compiled.as_ref().is_some_and(|it| !it.ad_hoc);
        let witnesses = self.receipts().filter(|it| is_agreed(it) || !is_agreed(receipt));
        let mut shown = witnesses.flat_map(|it| &it.rows).flat_map(cells).flatten();
        let lower = value.to_lowercase();
        !value.trim().contains(char::is_whitespace)
            || self.questions().iter().any(|question| question.to_lowercase().contains(&lower))
            || dimensions.any(|it| {
                it.values.contains_key(value)
                    || it.labels.contains_key(value)
                    || it.groups.contains_key(value)
            })
            || shown.any(|cell| cell.to_lowercase() == lower)
    }

    /// Completes the answer. What a model looked at on the way is no part of it.
    pub fn publish(
        &self,
        Presentation { receipts, mut answer }: Presentation,
        judged: Judged,
        bound: &str,
    ) -> Answer {
        if !judged.objections().is_empty() {
            answer.set_verdict(Verdict::Unverified);
        }
        (answer.warnings, answer.not_checked) = self.reservations(&judged);
        answer.warnings.extend(wording::stopped_at(bound));
        let is_kept = |receipt: &&Receipt| {
            matches!(receipt.kind(), ReceiptKind::Proposal | ReceiptKind::Write)
                || receipts.iter().any(|it| it.id == receipt.id || it.has_part(receipt))
        };
        answer.receipts = self.receipts().filter(is_kept).cloned().collect();
        footer::finish(self, &Vec::from_iter(&receipts), answer)
    }
}
