//! The questions that an answer offers next.

use plumbline_proto::Receipt;
use plumbline_question_parser::{Part, Previous, Question, standing_alone};
use plumbline_semantic::FollowUp;

use crate::judge::Case;

pub fn of(case: &Case, receipt: &Receipt) -> Vec<String> {
    if receipt.compiled.is_none() {
        return agreed_metrics(case, receipt);
    }
    // One whose conditions can't be put into words is not offered.
    let worded = |follow_up| match follow_up {
        FollowUp::Whole(question) => Some(question),
        FollowUp::Filtered { after, words } => {
            let parts = vec![Part { domain: receipt.domain.clone(), query: *after }];
            let question = Question {
                text: &words,
                now: case.accepted.now.clone(),
                domains: &case.context.read_among(&case.accepted.caller, &receipt.domain),
                prefer: None,
                previous: Some(&Previous { parts, ..Previous::default() }),
            };
            standing_alone(case.context.vocabulary(), &question)
        }
    };
    plumbline_semantic::follow_ups(&case.context, receipt).into_iter().filter_map(worded).collect()
}

/// For a model's own SQL, the agreed metrics of the tables that it read.
fn agreed_metrics(case: &Case, receipt: &Receipt) -> Vec<String> {
    let tables = receipt.tables.iter().filter_map(|name| Some(case.context.table(name)?.1));
    let questions = tables.flat_map(|table| {
        let over_time = if table.time.is_some() { " by month" } else { "" };
        table
            .metrics
            .iter()
            .map(move |metric| format!("{}{over_time}", metric.name.replace('_', " ")))
    });
    questions.collect()
}
