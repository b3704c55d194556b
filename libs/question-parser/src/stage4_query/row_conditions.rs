//! The conditions on rows that go into `where`.

use std::ops::Range;

use plumbline_proto::{Comparison, Grain};

use super::builder::Builder;
use crate::period::Length;
use crate::stage1_input::{Condition, Input};
use crate::stage3_clauses::{Checked, Clauses, require};
use crate::vocabulary::{Kind, TableWords, written};
use crate::words::Role;

pub const WEEKDAY: &str = "weekday(time)";
const UNCLEAR: &str = "I can't tell whether that is about single rows or about a total.";

/// The conditions of a `where` that must all hold.
pub fn conjuncts(condition: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for part in condition.split(" and ").filter(|part| !part.is_empty()) {
        match all.last_mut().filter(|last| last.matches('(').count() > last.matches(')').count()) {
            Some(open) => *open = format!("{open} and {part}"),
            None => all.push(part.to_owned()),
        }
    }
    all
}

/// Whether a conjunct is one that the parser could have written for this table.
pub fn is_known(conjunct: &str, table: &TableWords) -> bool {
    let amounts = table.amounts.iter().map(|amount| amount.sql.as_str());
    let mut subjects =
        amounts.chain(table.optionals.iter().map(|it| it.sql.as_str())).chain([WEEKDAY]);
    let is_test = |test: &str| {
        let is_plain = |word: &str| {
            ["is", "not", "null", "in"].contains(&word) || !word.contains(char::is_alphabetic)
        };
        test.starts_with(' ') && test.split(' ').all(is_plain)
    };
    subjects.any(|subject| conjunct.strip_prefix(subject).is_some_and(is_test))
        || table
            .referrers
            .iter()
            .any(|it| conjunct.strip_prefix(&it.sql(None)).is_some_and(is_test))
}

/// The period that belongs to a condition such as "with no orders", and not to the table's own rows.
/// In "members who joined in May and never ordered", none does.
pub fn period_of_referred(table: &TableWords, clauses: &Clauses) -> Option<usize> {
    let mut referred =
        clauses.row_conditions.iter().filter(|(it, _)| matches!(it, Condition::Referred { .. }));
    let (_, condition) = referred.next()?;
    let begins_later = clauses.starts(Role::Begun).any(|at| at >= condition.end);
    let first = clauses.mentions.first()?.at.start;
    clauses.periods.iter().position(|(_, at)| {
        !table.timed
            || at.start >= condition.end && !begins_later
            || at.end <= first && !clauses.has(Role::Begun)
    })
}

impl Builder<'_> {
    pub(super) fn row_conditions(&mut self) -> Checked {
        let (mut all, mut subjects) = (conjuncts(&self.query.r#where), Vec::new());
        for (condition, at) in &self.clauses.row_conditions {
            let (subject, tests) = self.checked(condition, at)?;
            require(
                !subjects.contains(&subject),
                "I can't tell how these conditions go together.",
                at,
            )?;
            // "What about over $500?" replaces the earlier bound.
            all.retain(|earlier| !earlier.starts_with(&format!("{subject} ")));
            all.extend(tests.into_iter().map(|test| format!("{subject} {test}")));
            subjects.push(subject);
        }
        self.query.r#where = all.join(" and ");
        Ok(())
    }

    /// What a condition is about, and its tests of that.
    fn checked(&self, condition: &Condition, at: &Range<usize>) -> Checked<(String, Vec<String>)> {
        let table = self.table;
        let test = |comparison: &Comparison, number| format!("{} {number}", written(*comparison).0);
        Ok(match condition {
            Condition::Amount { amount, bounds, is_bare } => {
                let subject = &table.amounts[*amount].sql;
                let is_adjective =
                    matches!(bounds[..], [(Comparison::Equal | Comparison::AtLeast, _)])
                        && self.input.tokens[at.start].has_digit()
                        && self.is_rows_noun(at.end);
                let goes_on =
                    self.clauses.mentions.is_empty() && self.query.r#where.starts_with(subject);
                let is_alone = self.query.group_by.is_empty()
                    && self.query.grain() == Grain::Unspecified
                    && self.measured().all(|metric| metric.base.is_none());
                let holds = self.follows_rows(at) && self.is_attached(at, *is_bare)
                    || goes_on
                    || is_adjective && !is_bare;
                // "Orders of more than 3" are more likely of 3 items than of $3.
                let is_large = bounds
                    .iter()
                    .any(|(_, number)| number.parse::<f64>().is_ok_and(|it| it >= 20.0));
                require(holds && (!is_bare || is_alone && is_large), UNCLEAR, at)?;
                (subject.clone(), bounds.iter().map(|(it, number)| test(it, number)).collect())
            }
            Condition::Presence { optional, is_there } => {
                // "Customers without a coupon" may have to be told apart by all their rows.
                let is_plain = self.clauses.groups.iter().all(|group| group.via.is_some())
                    && self.measured().all(|it| it.kind != Kind::Distinct || it.counts_rows);
                require(is_plain || self.follows_rows(at), UNCLEAR, at)?;
                let test = if *is_there { "is not null" } else { "is null" };
                (table.optionals[*optional].sql.clone(), vec![test.to_owned()])
            }
            Condition::Weekdays(days) => {
                let days: Vec<_> = days.iter().map(i8::to_string).collect();
                (WEEKDAY.to_owned(), vec![format!("in ({})", days.join(", "))])
            }
            Condition::Referred { referrer, comparison, count } => {
                self.check_referred(*comparison, count, at)?;
                let referrer = &table.referrers[*referrer];
                let period = self.referred_period.as_ref().and_then(|(when, _)| when.span());
                require(
                    self.referred_period.is_none() || referrer.timed && period.is_some(),
                    "That table has no time column.",
                    at,
                )?;
                let period = period.and_then(|span| self.input.clock.period(span));
                (referrer.sql(period.as_ref()), vec![test(comparison, count)])
            }
        })
    }

    fn check_referred(&self, comparison: Comparison, count: &str, at: &Range<usize>) -> Checked {
        let clauses = self.clauses;
        let is_referred = |(it, _): &&(Condition, _)| matches!(it, Condition::Referred { .. });
        let is_only = clauses.row_conditions.iter().filter(is_referred).count() == 1;
        // The other table answers for those that have such rows, and can show how many.
        let is_absence = comparison == Comparison::Equal && count == "0";
        let has_none_too = matches!(comparison, Comparison::Less | Comparison::AtMost);
        let is_needed =
            is_absence || clauses.has(Role::Begun) || has_none_too && self.query.rows_of.is_empty();
        // In "members with no orders in Spain", it may be the orders that are in Spain.
        let is_last = clauses.conditions().all(|other| other.start <= at.start);
        let splits_time = self.query.grain() != Grain::Unspecified
            && !clauses.has(Role::Begun)
            && self.table.lasts();
        // In "buyers with 3 orders and no refunds", it is the buyers that have none.
        let is_of_rows = clauses.bounds.is_empty()
            && clauses.groups.iter().all(|group| group.via.is_some())
            && self
                .measured()
                .all(|it| it.counts_rows || it.kind != Kind::Distinct && !it.is_formula);
        let holds =
            is_of_rows && is_only && is_needed && is_last && !splits_time && self.follows_rows(at);
        require(holds, "I can't tell which rows that is about.", at)?;
        let Some((when, at)) = &self.referred_period else { return Ok(()) };
        require(
            is_about_now(self.input, when.span().and_then(|span| span.end), self.table),
            "I can't tell whether to count those that were added after that period.",
            at,
        )?;
        require(
            !self.table.timed || self.table.lasts(),
            "I can't tell which of the two that period dates.",
            at,
        )
    }

    /// Whether a comparison belongs to the noun before it. It doesn't in "with a coupon over $20", nor in
    /// "countries with 10 orders and revenue below $500".
    fn is_attached(&self, at: &Range<usize>, is_bare: bool) -> bool {
        let clauses = self.clauses;
        let nouns =
            clauses.mentions.iter().flat_map(|mention| &mention.words).filter(|it| !it.verb);
        let start = nouns.map(|noun| noun.at.end).filter(|end| *end <= at.start).max().unwrap_or(0);
        let is_between = |other: &Range<usize>| other.start >= start && other.end <= at.start;
        let has_condition = clauses.conditions().any(is_between);
        let is_apart = clauses.keywords.iter().any(|(role, other)| {
            is_between(other)
                && (*role == Role::And && !has_condition
                    || role.is_connector()
                        && clauses.groups.iter().any(|group| group.via.is_none()))
        });
        let mut others = clauses.row_conditions.iter();
        let is_of_column = others
            .any(|(it, other)| matches!(it, Condition::Presence { .. }) && is_between(other))
            && !clauses
                .keywords
                .iter()
                .any(|(role, other)| *role == Role::And && is_between(other));
        !(is_apart || is_of_column || is_bare && has_condition)
    }

    fn is_rows_noun(&self, at: usize) -> bool {
        let token = self.input.tokens.get(at);
        token.is_some_and(|noun| noun.is_plural() && self.table.row_heads.contains(&noun.root))
    }

    /// Whether a condition describes the table's rows, as in "orders over $200". In "sellers with
    /// refunds over $200" and "revenue and orders over $200", it is unclear what it describes.
    fn follows_rows(&self, at: &Range<usize>) -> bool {
        let clauses = self.clauses;
        let words = clauses
            .mentions
            .iter()
            .flat_map(|mention| mention.words.iter().map(move |it| (mention, it)));
        let mut nouns = words.filter(|(_, word)| !word.verb && word.at.end <= at.start);
        let Some((mention, noun)) = nouns.next_back() else { return false };
        let lead = |roles: &[Role], at: usize| {
            clauses.keywords.iter().any(|(role, it)| roles.contains(role) && it.end == at)
        };
        let is_between = clauses.groups.iter().any(|it| {
            it.at.start >= noun.at.end
                && it.at.end <= at.start
                && !matches!(it.via, Some(Role::Every(_)))
        });
        let is_had = lead(&[Role::With, Role::Be], mention.at.start)
            && clauses.groups.iter().any(|group| group.at.end <= mention.at.start);
        let is_shared =
            self.query.metrics.len() < 2 || lead(&[Role::In, Role::From], noun.at.start);
        self.is_rows_noun(noun.at.end - 1) && !is_between && !is_had && is_shared
    }
}

/// The rows that there are now are those that there were at a period's end, if it has only just ended.
fn is_about_now(input: &Input, end: Option<jiff::civil::DateTime>, table: &TableWords) -> bool {
    let today = input.clock.end_of_today().and_then(|end| Length::Days(1).add(end, -1));
    !table.timed || end.is_none() || end >= today
}
