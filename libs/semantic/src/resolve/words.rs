//! A request in English.

use plumbline_context::Unit;
use plumbline_proto::Comparison;

use super::{Measure, Op, Request, Role, Shape, Share, Shown};
use crate::lists::{distinct, list};
use crate::time::moment;

impl Request {
    /// All that was asked, in one sentence.
    pub(super) fn reading(&self) -> String {
        let mut clauses = vec![format!("{}{}", self.subject(), self.restriction()), self.when()];
        let reads_times = self.rows.keys.iter().chain(self.rows.asked()).any(|value| {
            value.all().iter().any(|it| match &it.op {
                Op::Text(text) => super::is_time_text(text),
                op => matches!(op, Op::Time | Op::Bucket(_)),
            })
        });
        if (reads_times || !self.period.is_all_time()) && !self.is_of_days {
            clauses.push(format!("in {} time", self.calendar.zone.name));
        }
        if self.keys.iter().any(|key| key.shown == Shown::Bucket(Unit::Week)) {
            clauses.push(format!("with weeks from {:?}", self.calendar.week_start));
        }
        clauses.extend(self.state_words.clone());
        clauses.extend(self.share.map(|share| match share {
            Share::Groups => format!("with each group's share of the total{}", self.within_words()),
            Share::Unfiltered => "with its share of the unfiltered total".to_owned(),
            Share::Buckets => "with each one's share of the whole period".to_owned(),
        }));
        if self.measures.iter().any(|measure| measure.formula.ranks()) && !self.within.is_empty() {
            clauses.push(format!("ranked{}", self.within_words()));
        }
        clauses.extend(self.ranking());
        let tables: Vec<_> = self.tables.iter().map(|table| table.table.as_str()).collect();
        format!("{} ({})", clauses.join(", "), tables.join(", "))
    }

    /// The metrics and their grouping, such as `revenue by month and country`.
    pub fn subject(&self) -> String {
        let metrics = list(&self.measures.iter().map(Measure::label).collect::<Vec<_>>(), "and");
        let asked = self.keys.iter().filter(|key| key.goes_with.is_none());
        let groups = list(&asked.map(|key| key.label.clone()).collect::<Vec<_>>(), "and");
        // A comma keeps the query's own words apart from those of a metric that it has put together.
        let comma = if self.measures.iter().any(|it| it.is_phrase) { "," } else { "" };
        match &self.shape {
            Shape::Rows(_) if metrics.is_empty() => "rows".to_owned(),
            Shape::Rows(_) => format!("rows behind {metrics}"),
            Shape::Values(..) => format!("values of {groups}"),
            Shape::Metrics if groups.is_empty() => metrics,
            Shape::Metrics => format!("{metrics}{comma} by {groups}"),
        }
    }

    /// Such as ` where country is France`, or empty.
    pub fn restriction(&self) -> String {
        let tests = self.tests.iter().map(|test| {
            let Some((comparison, number)) = &test.bound else {
                return format!("({})", test.measure.label());
            };
            let comparison = match comparison {
                Comparison::Greater => "over",
                Comparison::AtLeast => "at least",
                Comparison::Less => "under",
                Comparison::AtMost => "at most",
                Comparison::Equal | Comparison::Unspecified => "exactly",
            };
            format!("{} is {comparison} {number}", test.measure.label())
        });
        let all: Vec<_> =
            self.rows.asked().map(|it| it.test_words().conjunct()).chain(tests).collect();
        let lead =
            if self.measures.iter().any(|it| it.is_phrase) { ", all where" } else { " where" };
        if all.is_empty() { String::new() } else { format!("{lead} {}", all.join(" and ")) }
    }

    /// Such as `in May 2026, against the figures in April 2026`.
    pub fn when(&self) -> String {
        let against = self
            .previous
            .map(|span| format!(", against the figures {}", self.calendar.words(span)));
        self.calendar.words(self.period) + &against.unwrap_or_default()
    }

    /// What the planner did that the reading doesn't show.
    pub(super) fn notes(&self) -> Vec<String> {
        let (calendar, mut notes) = (&self.calendar, distinct(self.used.notes.clone()));
        let starts_quarter = |at| at == calendar.floor(at, Unit::Quarter);
        let is_one_month = self
            .period
            .start
            .zip(self.period.last_day())
            .is_some_and(|(start, last)| start.date().last_of_month() == last);
        let follows_year = self
            .keys
            .iter()
            .any(|key| matches!(key.shown, Shown::Bucket(Unit::Quarter | Unit::Year)))
            || self.period.start.is_some_and(starts_quarter) && !is_one_month;
        if calendar.is_fiscal() && follows_year {
            let month = jiff::civil::date(2000, calendar.year_start, 1).strftime("%B");
            notes.push(format!(
                "The fiscal year starts in {month}, and years and quarters follow it."
            ));
        }
        let clipped = self.clipped();
        if let Some(grain) = self.grain().filter(|_| self.drops_clipped() && !clipped.is_empty()) {
            let starts: Vec<_> = clipped.iter().map(|start| moment(start.datetime())).collect();
            notes.push(format!(
                "Only whole {unit}s take part. That leaves out the {unit} from {}.",
                list(&starts, "and the one from"),
                unit = grain.name()
            ));
        }
        if self.groups_overlap() {
            notes.push(
                "A row can be in several of these groups, so they don't add up to the total."
                    .to_owned(),
            );
        }
        notes
    }

    /// Such as ` in each country`, or empty.
    fn within_words(&self) -> String {
        let names: Vec<_> = match &self.shape {
            Shape::Rows(listing) => listing.within.iter().map(|value| value.words().text).collect(),
            _ => self.within.iter().map(|key| self.keys[*key].label.clone()).collect(),
        };
        if names.is_empty() { String::new() } else { format!(" in each {}", list(&names, "and")) }
    }

    /// The order and the limit, where the query gives either.
    pub fn ranking(&self) -> Option<String> {
        // Each order's subject, which is absent for the time, and whether it ascends.
        let orders: Vec<(Option<String>, bool)> = match &self.shape {
            Shape::Rows(listing) => {
                let order = listing.order.iter();
                order
                    .map(|(value, ascends)| {
                        ((value.op != Op::Time).then(|| value.words().text), *ascends)
                    })
                    .collect()
            }
            _ => {
                self.sorts.iter().map(|sort| (self.column_words(sort.by), sort.ascending)).collect()
            }
        };
        let orders = orders.into_iter().map(|order| match order {
            (None, true) => "oldest first".to_owned(),
            (None, false) => "newest first".to_owned(),
            (Some(by), true) => format!("lowest {by} first"),
            (Some(by), false) => format!("highest {by} first"),
        });
        let order = match orders.collect::<Vec<_>>().join(", then ") {
            order if !order.is_empty() => order,
            _ if self.query.drivers => "largest change first".to_owned(),
            _ if self.query.limit == 0 => return None,
            _ if self.lists_rows() && self.rows.time.is_none() => "in no set order".to_owned(),
            _ if self.lists_rows() => "newest first".to_owned(),
            _ if self.ranked_by().is_some() => {
                format!("highest {} first", self.measures.first()?.label())
            }
            _ if self.grain().is_some() => "oldest first".to_owned(),
            _ => "in order".to_owned(),
        };
        Some(match self.query.limit {
            0 => order,
            limit => format!("{order}, limited to {limit}{}", self.within_words()),
        })
    }

    /// None for a bucket of the metrics' time.
    fn column_words(&self, role: Role) -> Option<String> {
        let (index, what) = match role {
            Role::Key(key) => {
                return self.keys[key].grain().is_none().then(|| self.keys[key].label.clone());
            }
            Role::Value(index) => (index, ""),
            Role::Share(index) => (index, " share"),
            Role::Previous(index) => (index, " previous"),
            Role::Change(index) => (index, " change"),
            Role::RelativeChange(index) => (index, " relative change"),
            Role::PartOfChange(index) => (index, " part of change"),
        };
        Some(self.measures[index].label() + what)
    }
}
