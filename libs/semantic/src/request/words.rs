//! A request in words.

use plumbline_context::SnapshotKind;
use plumbline_proto::{Comparison, Grain};

use super::{Measure, Request, Selection, Share, Span, moment};

/// How an answer names a metric or dimension.
pub fn label(name: &str, label: &Option<String>) -> String {
    label.clone().unwrap_or_else(|| name.replace('_', " "))
}

/// Such as `a, b and c`.
pub fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

pub fn grain_name(grain: Grain) -> &'static str {
    match grain {
        Grain::Unspecified => "time",
        Grain::Minute => "minute",
        Grain::Hour => "hour",
        Grain::Day => "day",
        Grain::Week => "week",
        Grain::Month => "month",
        Grain::Quarter => "quarter",
        Grain::Year => "year",
    }
}

impl Measure {
    pub fn label(&self) -> String {
        label(&self.metric.name, &self.metric.label)
    }
}

impl Selection {
    fn words(&self) -> String {
        let shown = |value: &String| match self.dimension.labels.get(value) {
            Some(label) => label.clone(),
            None if value.is_empty() => "empty".to_owned(),
            None => value.clone(),
        };
        let values: Vec<_> = self.values.iter().map(shown).collect();
        let verb = if self.exclude { "is not" } else { "is" };
        let name = label(&self.dimension.name, &self.dimension.label);
        format!("{name} {verb} {}", list(&values, "or"))
    }
}

impl Request {
    /// All that was asked, in one sentence.
    pub(super) fn reading(&self) -> String {
        let table = self.table();
        let mut clauses = vec![format!("{}{}", self.subject(), self.restriction())];
        clauses.push(self.when());
        let timing = self.row_time().and_then(|time| self.source.timing(&time).ok());
        let is_stored_days = timing.is_some_and(|timing| timing.is_date);
        if (self.grain.is_some() || !self.period.is_all_time()) && !is_stored_days {
            clauses.push(format!("in {} time", self.zone.name));
        }
        if self.grain == Some(Grain::Week) {
            clauses.push(format!("with weeks from {:?}", self.week_start));
        }
        if let Some(snapshot) = table.snapshot.as_ref().filter(|_| !self.measures.is_empty()) {
            let within =
                self.grain.map_or("the period".to_owned(), |g| format!("each {}", grain_name(g)));
            clauses.push(match crate::facts::snapshot::kind(&self.source) {
                Ok(Some(SnapshotKind::Changes)) if !snapshot.entity.is_empty() => {
                    format!(
                        "from each {}'s state at the end of {within}",
                        list(&snapshot.entity, "and")
                    )
                }
                _ => format!("from the last snapshot of {within}"),
            });
        }
        clauses.extend(self.share.map(|share| match share {
            Share::Groups => "with each group's share of the total".to_owned(),
            Share::Unfiltered => "with its share of the unfiltered total".to_owned(),
            Share::Buckets => "with each one's share of the whole period".to_owned(),
        }));
        clauses.extend(self.ranking());
        format!("{} ({})", clauses.join(", "), table.table)
    }

    /// The metrics and their grouping, such as `revenue by month and country`.
    pub fn subject(&self) -> String {
        let metrics = list(&self.measures.iter().map(Measure::label).collect::<Vec<_>>(), "and");
        let time = self.grain.map(|grain| grain_name(grain).to_owned());
        let groups = self.groups.iter().map(|group| label(&group.name, &group.label));
        let groups: Vec<_> = time.into_iter().chain(groups).collect();
        match (self.lists_rows, metrics.is_empty(), groups.is_empty()) {
            (true, true, _) => "rows".to_owned(),
            (true, false, _) => format!("rows behind {metrics}"),
            (false, _, true) => metrics,
            (false, _, false) => format!("{metrics} by {}", list(&groups, "and")),
        }
    }

    /// Such as ` where country is France`, or empty.
    pub fn restriction(&self) -> String {
        let segments =
            self.segments.iter().map(|s| format!("the segment is {}", label(&s.name, &None)));
        let thresholds = self.thresholds.iter().map(|(measure, threshold)| {
            let comparison = match threshold.comparison() {
                Comparison::Greater => "over",
                Comparison::AtLeast => "at least",
                Comparison::Less => "under",
                Comparison::AtMost => "at most",
                Comparison::Equal | Comparison::Unspecified => "exactly",
            };
            format!("{} is {comparison} {}", measure.label(), threshold.value)
        });
        let selections = self.selections.iter().map(Selection::words);
        let all: Vec<_> = selections.chain(segments).chain(thresholds).collect();
        if all.is_empty() { String::new() } else { format!(" where {}", all.join(" and ")) }
    }

    /// Such as `in May 2026, against the figures in April 2026`.
    pub fn when(&self) -> String {
        match self.previous {
            Some(previous) => {
                format!(
                    "{}, against the figures {}",
                    self.span_words(self.period),
                    self.span_words(previous)
                )
            }
            None => self.span_words(self.period),
        }
    }

    pub fn span_words(&self, span: Span) -> String {
        span.words(self.is_fiscal())
    }

    /// What the compiler did that the reading doesn't show.
    pub(super) fn all_notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        let starts_quarter =
            |at: jiff::civil::DateTime| at == self.first_day(at.date(), Grain::Quarter).into();
        let is_one_month = self
            .period
            .start
            .zip(self.period.last_day())
            .is_some_and(|(start, last)| start.date().last_of_month() == last);
        let follows_year = matches!(self.grain, Some(Grain::Quarter | Grain::Year))
            || self.period.start.is_some_and(starts_quarter) && !is_one_month;
        if self.is_fiscal() && follows_year {
            let month = jiff::civil::date(2000, self.year_start, 1).strftime("%B");
            notes.push(format!(
                "The fiscal year starts in {month}, and years and quarters follow it."
            ));
        }
        let clipped = self.clipped();
        if let Some(grain) = self.grain.filter(|_| self.drops_clipped() && !clipped.is_empty()) {
            let starts: Vec<_> = clipped.iter().map(|start| moment(start.datetime())).collect();
            notes.push(format!(
                "Only whole {unit}s take part. That leaves out the {unit} from {}.",
                list(&starts, "and the one from"),
                unit = grain_name(grain)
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

    /// The order and the limit, where the query gives either.
    pub fn ranking(&self) -> Option<String> {
        let order = match &self.query.order {
            Some(order) => {
                let name = super::names::local(self.table(), &order.by);
                let by = label(name, &self.table().metric(name).and_then(|m| m.label.clone()));
                let is_time = name == "time" || self.grain.is_some_and(|g| grain_name(g) == name);
                match (is_time, order.ascending) {
                    (true, true) => "oldest first".to_owned(),
                    (true, false) => "newest first".to_owned(),
                    (false, true) => format!("lowest {by} first"),
                    (false, false) => format!("highest {by} first"),
                }
            }
            None if self.query.drivers => "largest change first".to_owned(),
            None if self.query.limit == 0 => return None,
            None if self.lists_rows && self.row_time().is_none() => "in no set order".to_owned(),
            None if self.lists_rows => "newest first".to_owned(),
            None if self.grain.is_some() => "oldest first".to_owned(),
            None => format!("highest {} first", self.measures.first()?.label()),
        };
        Some(match self.query.limit {
            0 => order,
            limit => format!("{order}, limited to {limit}"),
        })
    }
}
