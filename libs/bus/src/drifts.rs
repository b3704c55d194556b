//! The one record that holds every open drift. Only the drift-detector changes it.

use anyhow::Result;
use plumbline_proto::{DriftBoard, DriftReport, Reconciled, Row, cells};

use crate::{Bus, RecordKind, question_id};

fn board_id() -> String {
    question_id(&["drift board"])
}

/// The name of the check that compares a rollup with its table.
pub fn rollup_check(table: &str, rollup: &str) -> String {
    format!("{table}: its rollup {rollup}")
}

impl Bus {
    pub async fn drift_board(&self) -> Result<DriftBoard> {
        Ok(self.record(RecordKind::BASELINES, &board_id()).await?.unwrap_or_default())
    }

    /// What a rollup was when it last agreed with its table.
    pub async fn reconciled(&self, table: &str, rollup: &str) -> Result<Reconciled> {
        let id = question_id(&[&rollup_check(table, rollup)]);
        Ok(self.record(RecordKind::BASELINES, &id).await?.unwrap_or_default())
    }

    /// Like [`Self::change_record`], but returns whether the stored board is the one that `change` made.
    pub async fn change_drift_board(
        &self,
        mut change: impl FnMut(DriftBoard) -> Option<DriftBoard>,
    ) -> Result<bool> {
        let mut changed = false;
        let noting = |board: Option<DriftBoard>| {
            let next = change(board.unwrap_or_default());
            changed = next.is_some();
            next
        };
        self.change_record(RecordKind::BASELINES, &board_id(), noting).await?;
        Ok(changed)
    }

    /// Builds the report with a single read.
    pub async fn drift_report(&self) -> Result<DriftReport> {
        let board = self.drift_board().await?;
        let mut not_checked = [board.not_checked_in_full, board.not_checked_since].concat();
        not_checked.sort();
        not_checked.dedup();
        let drifts = board.open.into_iter().filter_map(|open| open.drift).collect();
        Ok(DriftReport { drifts, not_checked, closed: board.closed, scanned_at: board.scanned_at })
    }
}

/// A digest of the rows, so that two services can compare results without sending them.
pub fn digest_of(rows: &[Row]) -> String {
    question_id(&rows.iter().flat_map(cells).map(Option::unwrap_or_default).collect::<Vec<_>>())
}
