//! The decisions on the way to an answer with no model. The router makes them for a new question,
//! and a specialist for one that another domain passes to it. There is no I/O here.

use jiff::ZonedDateTime;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, Decline, Error, Governed, QuestionBack, Receipt, draft};
use plumbline_question_parser::{Lookup, Reading};

use crate::Catalog;

/// How often a question may be read, with lookups of values in between.
pub const MOST_READINGS: usize = 4;

/// What to do about a question that has been read.
pub enum Next {
    /// Make these calls, each in its domain, and [`conclude`] from their receipts.
    Open(Vec<(String, Call)>),
    /// Make these lookups, and read the question again.
    LookUp(Vec<Lookup>),
    /// A question back, or a decline that stands unless a model can do better.
    Stop(draft::Kind),
}

impl Catalog {
    /// The next step for `question` in `domain`, given what the parser made of it.
    pub fn next_step(
        &self,
        domain: &str,
        question: &str,
        now: &ZonedDateTime,
        reading: Reading,
    ) -> Next {
        let has_tables = self.domains.get(domain).is_some_and(|it| !it.tables.is_empty());
        // A complete reading in the context's own words comes before any tool.
        if (matches!(reading, Reading::Unread { .. }) || !has_tables)
            && let Some(call) = self.read_tool(domain, question, now)
        {
            return Next::Open(vec![(domain.to_owned(), Call::Tool(call))]);
        }
        let decline = match reading {
            Reading::Resolved(parts) => {
                let calls = parts.into_iter().map(|it| (it.domain, Call::Metric(it.query)));
                return Next::Open(calls.collect());
            }
            Reading::Ambiguous { question, choices, .. } => {
                return Next::Stop(draft::Kind::QuestionBack(QuestionBack { question, choices }));
            }
            Reading::NeedsValues(lookups) if has_tables => return Next::LookUp(lookups),
            // Words such as a table's name are not looked for among another domain's values.
            Reading::NeedsValues(_) => Decline {
                reason: "Some words match no metric, dimension, value or period.".to_owned(),
                suggestions: Vec::new(),
            },
            Reading::Unread { reason, suggestion, others, .. } => {
                Decline { reason, suggestions: suggestion.into_iter().chain(others).collect() }
            }
        };
        let of_tools = if has_tables { None } else { self.decline_of_tools(domain) };
        Next::Stop(draft::Kind::Decline(of_tools.unwrap_or(decline)))
    }

    /// For a domain that has only tools, where no rephrasing as a metric would help.
    fn decline_of_tools(&self, domain: &str) -> Option<Decline> {
        let runs = |question: &&str| self.toolbox().read(domain, question).is_some();
        let examples = include_str!("../data/tool-questions.txt").lines().filter(runs);
        let suggestions: Vec<String> = examples.map(str::to_owned).collect();
        let mut reason =
            "With no model, I answer only what plainly asks for one tool's output.".to_owned();
        if !self.describes_data() {
            reason += " To ask about your data, draft a context with `plumbline context init`.";
        }
        (!suggestions.is_empty()).then_some(Decline { reason, suggestions })
    }
}

/// The decline of a question that still wants lookups after [`MOST_READINGS`].
pub fn too_many_lookups() -> draft::Kind {
    decline("The question names more things than can be looked up.".to_owned())
}

fn decline(reason: String) -> draft::Kind {
    draft::Kind::Decline(Decline { reason, suggestions: Vec::new() })
}

/// The draft that follows from the receipts of [`Next::Open`]. The error is a failure that a model
/// might get round.
pub fn conclude(receipts: &[Receipt]) -> Result<draft::Kind, Error> {
    let Some(error) = receipts.iter().find_map(|receipt| receipt.error.clone()) else {
        let receipt_ids = receipts.iter().map(|receipt| receipt.id.clone()).collect();
        return Ok(draft::Kind::Governed(Governed { receipt_ids }));
    };
    match error.code() {
        Code::InvalidMetricQuery | Code::SqlError | Code::ScanBudget => Err(error),
        Code::Quarantined | Code::NoReliableFigure => Ok(decline(error.message)),
        _ => Ok(draft::Kind::Failure(error)),
    }
}
