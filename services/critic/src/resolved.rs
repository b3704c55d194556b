//! Answers a question that the router resolved. It has no draft: its receipts say all there is to say.

use anyhow::Result;
use plumbline_bus::{Key, Kind, Step};
use plumbline_catalog::direct;
use plumbline_proto::{Answer, Draft, Drift, Task, draft};

use crate::judge::Case;
use crate::record::Record;
use crate::{Critic, drift, off_thread};

impl Critic {
    /// `None` while a receipt is missing, and when the question goes to a specialist's model.
    pub async fn word_resolved(
        &self,
        record: &Record,
        drifts: Vec<Drift>,
    ) -> Result<Option<Answer>> {
        let Some((domain, mut receipts)) = record.resolved()? else { return Ok(None) };
        let kind = match direct::conclude(&receipts) {
            Ok(kind) => kind,
            Err(error) => {
                let failure =
                    Draft { kind: Some(draft::Kind::Failure(error)), ..Default::default() };
                let task = Task {
                    acceptance: Some(record.acceptance()?),
                    without_model: Some(failure),
                    ..Default::default()
                };
                let key =
                    Key::new(&record.id, Kind::Task, &domain, Step::first_attempt().version(0));
                return self.bus.write(&key, &task).await.map(|_| None);
            }
        };
        receipts.retain(|receipt| receipt.error.is_none());
        let (context, accepted) =
            (self.contexts.get(&record.accepted.pointers).await?, record.accepted.clone());
        let failed_metrics = record.failed_metrics();
        off_thread(move || {
            let mut case = Case::new(context, accepted, receipts, "");
            case.drifts = drifts;
            let answer = case.word(kind, "");
            Some(Answer { domain, ..drift::explain(answer, &case.drifts, &failed_metrics) })
        })
        .await
    }
}
