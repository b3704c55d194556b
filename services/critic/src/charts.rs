//! Draws an answer's charts from the ledger's receipts.

use plumbline_proto::{Answer, Chart, ChartRequest, Receipt, Verdict};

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
            plumbline_charts::requested(&request, receipt).ok()
        };
        let mut charts: Vec<Chart> = requests.into_iter().filter_map(draw).collect();
        charts.split_off(charts.len().saturating_sub(MOST_CHARTS))
    }

    /// The charts of the compiled results that an answer rests on. A title repeats its query's
    /// words, so an answer in which a check found a fault gets none.
    pub fn charts_of_queries(&self, answer: &Answer, relied_on: &[&Receipt]) -> Vec<Chart> {
        let sound = relied_on.iter().filter(|_| answer.verdict() != Verdict::Unverified);
        // An explanation's own row is only the comparison that it starts from.
        let sound =
            sound.map(|it| it.parts.iter().find(|part| part.compiled.is_some()).unwrap_or(it));
        let charts = sound.filter_map(|receipt| plumbline_charts::of_query(&self.context, receipt));
        charts.take(MOST_CHARTS).collect()
    }
}

/// Adds the charts of those results that have none yet.
pub fn add_new(charts: &mut Vec<Chart>, mut others: Vec<Chart>) {
    others.retain(|other| charts.iter().all(|chart| chart.receipt_id != other.receipt_id));
    charts.extend(others);
}
