//! How a suggestion from the query log is shown.

use crate::{Suggestion, SuggestionKind};

impl Suggestion {
    /// Such as "metric revenue of shop.orders".
    pub fn subject(&self) -> String {
        let Self { name, table, .. } = self;
        match self.kind() {
            SuggestionKind::Join => format!("join {name} of {table}"),
            SuggestionKind::Segment => format!("segment {name} of {table}"),
            SuggestionKind::TableFilter => format!("filter on all rows of {table}"),
            _ => format!("metric {name} of {table}"),
        }
    }

    /// What it computes, matches or keeps, on one line.
    pub fn definition(&self) -> String {
        let keys =
            self.on.iter().map(|(own, other)| format!("{own} = {}.{other}", self.other_table));
        match (self.expr.is_empty(), self.filter.is_empty()) {
            (true, true) => Vec::from_iter(keys).join(" AND "),
            (false, false) => format!("{} WHERE {}", self.expr, self.filter),
            _ => format!("{}{}", self.expr, self.filter),
        }
    }

    /// Such as "2 users (finance, looker), 310 queries".
    pub fn usage(&self) -> String {
        if self.id.is_empty() {
            return "the context's definition".to_owned();
        }
        let more = if self.users as usize > self.top_users.len() { ", …" } else { "" };
        let names = match self.top_users.is_empty() {
            true => String::new(),
            false => format!(" ({}{more})", self.top_users.join(", ")),
        };
        let users = if self.users == 1 { "user" } else { "users" };
        format!("{} {users}{names}, {} queries", self.users, self.queries)
    }
}
