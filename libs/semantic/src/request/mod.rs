//! A `MetricQuery` checked against the context.

mod calendar;
mod call;
mod fair;
mod formula;
mod names;
mod outputs;
mod ranking;
mod span;
mod storage;
mod values;
mod words;

pub use calendar::Extent;
pub use call::{Call, Kind};
pub use formula::{Formula, Leaf, Measure, Piece, Rows};
use jiff::Timestamp;
pub use names::{Zone, dimension, readable, zone};
pub use outputs::{Output, Role, Share, Sort};
use plumbline_context::{Dimension, Segment, Table, WeekStart};
use plumbline_proto::{Comparison, Compiled, Error, Grain, MetricQuery, Threshold};
pub use ranking::Among;
pub use span::{Span, moment};
pub use values::{Selection, is_declared};
pub use words::{grain_name, label};

use crate::facts::Facts;
use crate::sql::Source;
use crate::{Setting, invalid};

const MOST_NAMES: usize = 50;
const MOST_VALUE_BYTES: usize = 50_000;

#[derive(Clone, Debug)]
pub struct Request {
    /// With full names, and the implied grouping.
    pub query: MetricQuery,
    pub source: Source,
    pub zone: Zone,
    pub week_start: WeekStart,
    /// The month in which the year starts.
    pub year_start: i8,
    pub now: Option<Timestamp>,
    pub lists_rows: bool,
    pub measures: Vec<Measure>,
    pub groups: Vec<Dimension>,
    /// The dimensions across which some metric means nothing.
    pub per: Vec<String>,
    pub selections: Vec<Selection>,
    pub segments: Vec<Segment>,
    pub period: Span,
    pub previous: Option<Span>,
    pub grain: Option<Grain>,
    pub thresholds: Vec<(Measure, Threshold)>,
    pub share: Option<Share>,
    pub outputs: Vec<Output>,
    pub sort: Option<Sort>,
    /// Groups and buckets with no rows are given too, as zero.
    pub fills: bool,
    pub among: Among,
    /// Looked up only for a series that has buckets with no rows of their own.
    pub extent: Option<Extent>,
    pub notes: Vec<String>,
}

impl Request {
    pub fn new(
        setting: &Setting,
        query: &MetricQuery,
        facts: &Facts,
        now: Option<Timestamp>,
    ) -> Result<Self, Error> {
        check_size(query)?;
        check_shape(query)?;
        let table = match query.rows_of.as_str() {
            "" => names::table_of(setting, &query.metrics)?,
            name => readable(setting, name)?,
        };
        names::refuse_deprecated(table)?;
        let (source, zone) = (Source::new(setting.context, table, facts), zone(setting)?);
        let table = &source.table.clone();
        let metrics = distinct(query.metrics.iter().map(|name| names::local(table, name)));
        let previous =
            query.compare_to.as_ref().map(|period| Span::parse(Some(period), &zone.rules));
        let period = Span::parse(query.period.as_ref(), &zone.rules)?;
        let mut request = Self {
            query: query.clone(),
            source,
            zone,
            year_start: setting.context.settings.fiscal_year_start,
            now,
            week_start: setting.context.settings.week_start,
            lists_rows: !query.rows_of.is_empty(),
            measures: each(&metrics, |name| Measure::new(table, name))?,
            groups: Vec::new(),
            per: Vec::new(),
            selections: each(&query.filters, |filter| Selection::new(table, filter))?,
            segments: each(&query.segments, |name| names::segment(table, name).cloned())?,
            period,
            previous: previous.transpose()?,
            grain: Some(query.grain()).filter(|grain| *grain != Grain::Unspecified),
            thresholds: each(&query.thresholds, |threshold| check_threshold(table, threshold))?,
            share: None,
            outputs: Vec::new(),
            sort: None,
            fills: false,
            among: Among::All,
            extent: None,
            notes: Vec::new(),
        };
        request.group(table)?;
        request.check_time()?;
        request.lay_out()?;
        request.fit_storage()?;
        request.fills = request.must_fill();
        let full = |measure: &Measure| format!("{}.{}", table.table, measure.metric.name);
        request.query.metrics = request.measures.iter().map(full).collect();
        Ok(request)
    }

    pub fn table(&self) -> &Table {
        &self.source.table
    }

    pub fn is_grouped(&self) -> bool {
        self.grain.is_some() || !self.groups.is_empty()
    }

    /// Those shown, then those that thresholds test.
    pub fn all_measures(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().chain(self.thresholds.iter().map(|(measure, _)| measure))
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.all_measures().flat_map(|measure| measure.formula.leaves())
    }

    pub fn compiled(&self) -> Compiled {
        Compiled {
            query: Some(self.query.clone()),
            reading: self.reading(),
            caveats: self.caveats(),
            draft: self.all_measures().flat_map(|measure| &measure.parts).any(|part| part.draft),
            no_data: false,
            timezone: self.zone.name.clone(),
            as_of: self.now.map(|now| now.to_string()).unwrap_or_default(),
            notes: self.all_notes(),
        }
    }

    fn group(&mut self, table: &Table) -> Result<(), Error> {
        if self.lists_rows {
            return Ok(());
        }
        let parts = self.all_measures().flat_map(|measure| &measure.parts);
        self.per = distinct(parts.flat_map(|part| part.per.clone()));
        let implied = self.per.iter().filter(|name| !self.selections.iter().any(|s| s.fixes(name)));
        let all = self.query.group_by.iter().chain(implied);
        let all = distinct(all.map(|name| names::local(table, name).to_owned()));
        self.groups = each(&all, |name| dimension(table, name).cloned())?;
        self.query.group_by = all;
        if !self.thresholds.is_empty() && !self.is_grouped() {
            return Err(invalid(
                "Thresholds keep groups, not single rows. Add `group_by` or a `grain`, or use a segment.",
            ));
        }
        Ok(())
    }

    fn check_time(&self) -> Result<(), Error> {
        let is_needed = self.grain.is_some() || !self.period.is_all_time();
        let has_own = !self.measures.is_empty() && self.leaves().all(|l| l.rows.time.is_some());
        if is_needed && self.table().time.is_none() && !has_own {
            let table = &self.table().table;
            return Err(invalid(format!("{table} has no time. Leave out `period` and `grain`.")));
        }
        if self.previous.is_some_and(|span| span.is_all_time() || self.period.is_all_time()) {
            return Err(invalid("A comparison needs dates in both `period` and `compare_to`."));
        }
        Ok(())
    }

    fn caveats(&self) -> Vec<String> {
        let uses =
            |name: &String| self.all_measures().flat_map(|m| &m.parts).any(|p| p.name == *name);
        let day = |text: &Option<String>| text.as_ref().and_then(|text| text.parse().ok());
        let applying = self.table().caveats.iter().filter(|caveat| {
            let mut spans = [self.period].into_iter().chain(self.previous);
            spans.any(|span| span.overlaps(day(&caveat.from), day(&caveat.to)))
                && (caveat.metrics.is_empty() || caveat.metrics.iter().any(uses))
        });
        applying.map(|caveat| caveat.text.clone()).collect()
    }
}

fn check_size(query: &MetricQuery) -> Result<(), Error> {
    let lists = [&query.metrics, &query.group_by, &query.segments].map(Vec::len);
    if lists.iter().sum::<usize>() + query.filters.len() + query.thresholds.len() > MOST_NAMES {
        return Err(invalid(format!(
            "A query may hold {MOST_NAMES} metrics, dimensions and conditions. Split it."
        )));
    }
    let values = query.filters.iter().flat_map(|filter| &filter.values);
    if values.map(|value| value.len() + 10).sum::<usize>() > MOST_VALUE_BYTES {
        return Err(invalid(format!(
            "Filters may hold {MOST_VALUE_BYTES} bytes. Use fewer values."
        )));
    }
    Ok(())
}

fn check_shape(query: &MetricQuery) -> Result<(), Error> {
    let (has_grain, compares) = (query.grain != 0, query.compare_to.is_some());
    let groups = !query.group_by.is_empty() || has_grain || !query.thresholds.is_empty();
    let mistake = if query.metrics.is_empty() && query.rows_of.is_empty() {
        "Name at least one metric in `metrics`, or a table in `rows_of`."
    } else if !query.rows_of.is_empty() && (groups || compares || query.share) {
        "`rows_of` takes only `metrics`, `filters`, `segments`, `period`, `order` and `limit`."
    } else if Grain::try_from(query.grain).is_err() {
        "`grain` is minute, hour, day, week, month, quarter or year."
    } else if compares && has_grain {
        "Leave out `grain` to compare two periods, or give one `period` that spans both."
    } else if query.drivers && !compares {
        "`drivers` needs `period`, `compare_to` and one dimension in `group_by`."
    } else {
        return Ok(());
    };
    Err(invalid(mistake))
}

fn check_threshold(table: &Table, threshold: &Threshold) -> Result<(Measure, Threshold), Error> {
    let value = &threshold.value;
    let digits = value.strip_prefix('-').unwrap_or(value);
    let is_digits =
        |part: &str| (1..=40).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    if !digits.splitn(2, '.').all(is_digits) {
        return Err(invalid(format!("`{value}` is no plain number. Write one such as 1500.25.")));
    }
    if threshold.comparison() == Comparison::Unspecified {
        return Err(invalid("A threshold needs a `comparison`, such as COMPARISON_GREATER."));
    }
    Ok((Measure::new(table, &threshold.metric)?, threshold.clone()))
}

fn each<T, U>(items: &[T], check: impl Fn(&T) -> Result<U, Error>) -> Result<Vec<U>, Error> {
    items.iter().map(check).collect()
}

/// The items in order, without repeats.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
