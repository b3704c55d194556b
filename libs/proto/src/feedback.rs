//! What there is to learn from feedback, and from a decline.

use crate::{Answer, FeedbackRequest, Verdict};

const MAX_TERMS: usize = 5;
const LONGEST_TERM: usize = 100;

impl Answer {
    /// The words of the question that a decline or a question back quotes, in lower case.
    pub fn unknown_words(&self, question: &str) -> Vec<String> {
        let (question, mut terms) = (question.to_lowercase(), Vec::new());
        let is_unanswered = matches!(self.verdict(), Verdict::Declined | Verdict::NeedsInput);
        let lead = self.text.lines().next().filter(|_| is_unanswered).unwrap_or_default();
        let lead = lead.replace('\\', "").replace(['“', '”'], "\"").to_lowercase();
        for term in lead.split('"').skip(1).step_by(2).map(|it| it.trim().to_owned()) {
            let is_asked = (1..=LONGEST_TERM).contains(&term.len()) && question.contains(&term);
            if is_asked && terms.len() < MAX_TERMS && !terms.contains(&term) {
                terms.push(term);
            }
        }
        terms
    }
}

impl FeedbackRequest {
    /// Whether it gives the right table, SQL or value.
    pub fn gives_a_fix(&self) -> bool {
        [&self.table, &self.sql, &self.value].iter().any(|field| !field.is_empty())
    }

    /// Whether there is more to it than a rating.
    pub fn says_more(&self) -> bool {
        self.gives_a_fix() || !self.text.is_empty()
    }

    /// Whether `text` can be its `table`.
    pub fn is_table(text: &str) -> bool {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c))
        };
        text.split_once('.').is_some_and(|(database, table)| is_name(database) && is_name(table))
    }
}
