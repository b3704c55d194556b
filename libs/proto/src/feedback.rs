//! What a piece of feedback holds.

use crate::FeedbackRequest;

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
