//! Records which definitions have been corrected, and which metrics are quarantined.

use anyhow::Result;
use plumbline_proto::{Quarantine, QuarantineList, Superseded};

use crate::{Bus, RecordKind, question_id};

/// Something that earlier answers depended on, and that a merged proposal has corrected.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recalled {
    /// A metric, as `db.table.name`.
    Metric(String),
    /// A dimension or a segment, as `db.table.name`.
    Subset(String),
    /// One answer, by its id.
    Answer(String),
}

impl Recalled {
    fn id(&self) -> String {
        match self {
            Self::Metric(name) => question_id(&["metric", name]),
            Self::Subset(name) => question_id(&["subset", name]),
            Self::Answer(id) => question_id(&["answer", id]),
        }
    }
}

impl Bus {
    pub async fn recall_of(&self, what: &Recalled) -> Result<Option<Superseded>> {
        self.record(RecordKind::RECALLS, &what.id()).await
    }

    /// Records a correction. Repeating it for the same proposal keeps the original time.
    pub async fn recall(&self, what: &Recalled, by: &Superseded) -> Result<()> {
        let change = |last: Option<Superseded>| {
            last.is_none_or(|last| last.proposal_id != by.proposal_id).then(|| by.clone())
        };
        self.change_record(RecordKind::RECALLS, &what.id(), change).await.map(drop)
    }

    /// Lists the quarantines. They share one record, so that checking a metric costs one read.
    pub async fn quarantines(&self) -> Result<Vec<Quarantine>> {
        let list: Option<QuarantineList> = self.record(RecordKind::QUARANTINES, &list_id()).await?;
        Ok(list.unwrap_or_default().quarantines)
    }

    /// Puts a metric in quarantine or, given `None`, releases it.
    pub async fn set_quarantine(&self, metric: &str, next: Option<Quarantine>) -> Result<()> {
        let change = |list: Option<QuarantineList>| {
            let mut list = list.unwrap_or_default();
            list.quarantines.retain(|it| it.metric != metric);
            list.quarantines.extend(next.clone());
            Some(list)
        };
        self.change_record(RecordKind::QUARANTINES, &list_id(), change).await.map(drop)
    }
}

fn list_id() -> String {
    question_id(&["quarantines"])
}
