//! Draws the charts that a draft asks for, from the ledger's receipts.

use plumbline_proto::{Chart, ChartRequest};

use crate::judge::Case;

const MOST_CHARTS: usize = 4;

impl Case {
    /// The last few that can be drawn, since a model tries again until it is content.
    pub fn charts(&self, requests: Vec<ChartRequest>) -> Vec<Chart> {
        let draw = |mut request: ChartRequest| {
            let mut sound = self.evidence.iter().filter(|it| !it.is_wrong).map(|it| &it.receipt);
            let receipt = sound.find(|receipt| receipt.id == request.receipt_id)?;
            if !self.trace(&request.title).faults.is_empty() {
                request.title.clear();
            }
            plumbline_toolbox::chart::build(&request, receipt).ok()
        };
        let mut charts: Vec<Chart> = requests.into_iter().filter_map(draw).collect();
        charts.split_off(charts.len().saturating_sub(MOST_CHARTS))
    }
}
