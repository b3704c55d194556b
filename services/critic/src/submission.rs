//! The kinds of draft, and the checks that each gets.

use plumbline_proto::{Answer, ChartRequest, draft};

use crate::charts::add_new;
use crate::governed::Presentation;
use crate::judge::{Case, Judged};

/// What a draft comes to before any review.
pub enum Submission {
    Prose(String),
    /// Results that a model chose for code to present.
    Choice(Presentation),
    /// The model reached a bound and wrote nothing.
    Unfinished(Answer),
    /// There is nothing that a model could revise.
    Settled(Answer),
}

impl Submission {
    pub fn judge(case: &Case, kind: draft::Kind, is_by_model: bool, bound: &str) -> (Self, Judged) {
        let submission = match kind {
            draft::Kind::Text(text) if !text.trim().is_empty() => Self::Prose(text),
            draft::Kind::Text(_) => Self::Unfinished(case.word(kind, bound)),
            draft::Kind::Governed(chosen) if is_by_model => {
                case.present(&chosen.receipt_ids).map_or_else(|it| Self::Settled(*it), Self::Choice)
            }
            kind => Self::Settled(case.word(kind, bound)),
        };
        let judged = match &submission {
            Self::Prose(text) => case.judge(text),
            Self::Choice(presentation) => case.judge_choice(presentation),
            _ => Judged::default(),
        };
        (submission, judged)
    }

    pub fn to_review(&self) -> Option<&str> {
        match self {
            Self::Prose(text) => Some(text),
            Self::Choice(presentation) => Some(&presentation.answer.text),
            _ => None,
        }
    }

    pub fn conclude(
        self,
        case: &Case,
        judged: Judged,
        bound: &str,
        charts: Vec<ChartRequest>,
    ) -> Answer {
        let answer = match self {
            Self::Prose(text) => case.conclude(&text, &judged, bound),
            Self::Unfinished(answer) => answer,
            // A chart's title is a model's words.
            Self::Choice(presentation) => return case.publish(presentation, judged, bound),
            Self::Settled(answer) => return answer,
        };
        // The charts that the text places come first, then those of tools, then those of queries.
        let mut all = case.placed.charts.clone();
        add_new(&mut all, case.charts(charts));
        add_new(&mut all, answer.charts);
        Answer { charts: all, ..answer }
    }
}
