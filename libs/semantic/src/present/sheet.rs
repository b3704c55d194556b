//! A compiled result as an answer shows it, with all of its rows and what its query says of them.
//! Charts and the page's long tables are made from this, so they can't disagree with the text.

use jiff::civil::DateTime;
use jiff::{Timestamp, ZonedDateTime};
use plumbline_context::{Context, Style, Unit};
use plumbline_proto::{Receipt, cell};

use super::{Cells, Presented, request_of, topic};
use crate::resolve::{Measure, Request, Role, Share, Shown};

/// The most buckets of a timeline, those with no rows included.
const MOST_BUCKETS: usize = 1_500;

pub struct Sheet<'a> {
    pub receipt: &'a Receipt,
    request: Request,
}

/// Every bucket from a result's first to its last, and which of them each row is in.
pub struct Timeline {
    pub column: usize,
    pub buckets: Vec<Bucket>,
    pub place_of_row: Vec<usize>,
}

pub struct Bucket {
    pub name: String,
    pub is_partial: bool,
}

/// What a column's figures are measured in.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Percent,
    /// With the unit, if it has one.
    Plain(Option<String>),
}

impl<'a> Sheet<'a> {
    /// None unless the compiler wrote the receipt's query.
    pub fn of(context: &Context, receipt: &'a Receipt) -> Option<Self> {
        Some(Self { receipt, request: request_of(context, receipt)? })
    }

    /// Each cell as plain text.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let cells = Cells::new(self.receipt, Some(&self.request));
        let columns = 0..self.receipt.columns.len();
        let row = |row| columns.clone().map(|at| plain(|it| cells.write(it, row, at))).collect();
        (0..self.receipt.rows.len()).map(row).collect()
    }

    pub fn heading(&self, column: usize) -> String {
        plain(|page| Cells::new(self.receipt, Some(&self.request)).heading(page, column))
    }

    pub fn title(&self) -> String {
        plain(|page| page.opening(&topic(&self.request)))
    }

    /// The columns that say which row is which.
    pub fn keys(&self) -> Vec<usize> {
        let outputs = self.request.outputs.iter().enumerate();
        outputs.filter(|(_, output)| output.role.is_key()).map(|(at, _)| at).collect()
    }

    /// How many metrics have columns. A list of rows has none.
    pub fn metrics(&self) -> usize {
        if self.request.lists_rows() { 0 } else { self.request.measures.len() }
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.request.outputs.iter().position(|output| output.role == role)
    }

    pub fn metric_label(&self, metric: usize) -> String {
        plain(|page| page.opening(&self.request.measures[metric].label()))
    }

    pub fn scale(&self, column: usize) -> Scale {
        let (Role::Value(metric) | Role::Previous(metric) | Role::Change(metric)) =
            self.request.outputs[column].role
        else {
            return Scale::Percent;
        };
        let metric = &self.request.measures[metric].metric;
        match metric.format.as_ref().is_some_and(|format| format.style == Style::Percent) {
            true => Scale::Percent,
            false => Scale::Plain(metric.unit.clone()),
        }
    }

    /// The names of the earlier period and the query's own, if it compares two.
    pub fn periods(&self) -> Option<[String; 2]> {
        let Request { calendar, period, previous, .. } = &self.request;
        let name = |span| {
            let words = calendar.words(span);
            let bare = words.strip_prefix("in ").or(words.strip_prefix("on ")).unwrap_or(&words);
            plain(|page| page.opening(bare))
        };
        Some([name((*previous)?), name(*period)])
    }

    /// The figure by which the rows are ordered.
    pub fn ranked_by(&self) -> Option<Role> {
        self.request.ranked_by().map(|(role, _)| role)
    }

    /// Whether rows were picked or ordered by their figures, so that neighbours needn't be
    /// neighbours in time.
    pub fn is_selection(&self) -> bool {
        let request = &self.request;
        let is_by_figure = request.sorts.first().is_some_and(|sort| !sort.by.is_key());
        let limits_groups = request.query.limit > 0 && request.groups().next().is_some();
        self.ranked_by().is_some() || is_by_figure || limits_groups || !request.tests.is_empty()
    }

    pub fn explains_change(&self) -> bool {
        self.request.query.drivers
    }

    /// Whether the shares are parts of one whole, none of which overlap.
    pub fn has_one_whole(&self) -> bool {
        let request = &self.request;
        request.share == Some(Share::Groups)
            && request.share_partition().is_empty()
            && !request.groups_overlap()
    }

    /// The key that counts time since an event, as in a cohort's age.
    pub fn age(&self) -> Option<usize> {
        let is_age = |key: &crate::resolve::Key| {
            key.shown == Shown::Ordinal && key.given.to_lowercase().contains("_between(")
        };
        self.column(Role::Key(self.request.keys.iter().position(is_age)?))
    }

    /// The name of each step, if the metrics are the successive steps of one funnel.
    pub fn funnel_steps(&self) -> Option<Vec<String>> {
        let steps = self.request.measures.iter().map(|it| arguments(it, "funnel"));
        let steps: Vec<_> = steps.collect::<Option<_>>()?;
        let goes_on =
            |pair: &[Vec<String>]| pair[1].len() > pair[0].len() && pair[1].starts_with(&pair[0]);
        let name = |(metric, steps): (usize, &Vec<String>)| {
            let step = steps.last().map_or("", String::as_str);
            match step.contains(['(', ' ']) {
                // The planner's words for an expression are in the metric's label.
                true => self.metric_label(metric).rsplit(", then ").next().map(str::to_owned),
                false => step.rsplit('.').next().map(|name| name.replace('_', " ")),
            }
        };
        let names: Vec<_> = steps.iter().enumerate().filter_map(name).collect();
        (steps.len() > 1 && steps.windows(2).all(goes_on))
            .then(|| names.iter().map(|name| plain(|page| page.opening(name))).collect())
    }

    /// Such as "1 month later", if the metrics are one retention after several lengths of time.
    pub fn retention_lengths(&self) -> Option<Vec<String>> {
        let measures = &self.request.measures;
        let first = arguments(measures.first()?, "ret")?;
        let length = |measure: &Measure| {
            arguments(measure, "ret").filter(|steps| *steps == first)?;
            let before = measure.given.rsplit_once(" by ")?.0;
            Some(format!("{} later", before.rsplit(',').next()?.trim()))
        };
        measures.iter().map(length).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
    }

    /// None if the result has no buckets of time, a row has none, or there are too many.
    pub fn timeline(&self) -> Option<Timeline> {
        let (request, calendar) = (&self.request, &self.request.calendar);
        let units = request.keys.iter().enumerate().filter_map(|(at, key)| match key.shown {
            Shown::Bucket(unit) => Some((!key.is_time, unit, at)),
            _ => None,
        });
        let (is_other_time, unit, key) = units.min()?;
        let column = self.column(Role::Key(key))?;
        let start = |row| {
            let text = cell(row, column)?;
            match Timestamp::strptime("%F %T %z", text) {
                Ok(instant) => Some(instant),
                Err(_) => {
                    let local = text.parse::<DateTime>().ok()?;
                    Some(local.to_zoned_datetime(calendar.zone.rules.clone()).ok()?.timestamp())
                }
            }
        };
        let starts: Vec<Timestamp> = self.receipt.rows.iter().map(start).collect::<Option<_>>()?;
        let (mut at, last) = (calendar.local(*starts.iter().min()?), *starts.iter().max()?);
        let mut all: Vec<ZonedDateTime> = Vec::new();
        while at.timestamp() <= last {
            if all.len() == MOST_BUCKETS {
                return None;
            }
            let next = at.saturating_add(unit.times(1));
            // Where the clocks change at midnight, a day starts at another hour.
            let next =
                if unit < Unit::Day { next } else { calendar.bucket_of(next.timestamp(), unit) };
            all.push(std::mem::replace(&mut at, next));
        }
        let place = |start: &Timestamp| all.binary_search_by_key(start, |it| it.timestamp()).ok();
        let place_of_row = starts.iter().map(place).collect::<Option<_>>()?;
        let repeats = all.windows(2).any(|pair| pair[1].datetime() <= pair[0].datetime());
        let clipped = if is_other_time { Vec::new() } else { request.clipped() };
        let bucket = |start: &ZonedDateTime| Bucket {
            name: match unit {
                _ if unit >= Unit::Day => calendar.bucket_name(start.date(), unit),
                _ if unit < Unit::Minute => start.strftime("%F %T%.f").to_string(),
                _ if repeats => start.strftime("%F %H:%M %z").to_string(),
                _ => start.strftime("%F %H:%M").to_string(),
            },
            is_partial: clipped.iter().any(|it| it.timestamp() == start.timestamp()),
        };
        Some(Timeline { column, buckets: all.iter().map(bucket).collect(), place_of_row })
    }
}

/// The metrics that a measure gives to a function whose name starts so, without its length of time.
fn arguments(measure: &Measure, function: &str) -> Option<Vec<String>> {
    let inner = measure.given.strip_prefix(function)?.split_once('(')?.1.rsplit_once(" by ")?.0;
    let is_metric = |it: &&str| !it.starts_with(|c: char| c.is_ascii_digit());
    Some(inner.split(',').map(str::trim).filter(is_metric).map(str::to_owned).collect())
}

/// What is written to a page, without its Markdown.
fn plain(write: impl FnOnce(&mut Presented)) -> String {
    let mut page = Presented::default();
    write(&mut page);
    let (mut text, mut marked) = (String::new(), page.text.chars());
    while let Some(c) = marked.next() {
        match c {
            '\\' => text.extend(marked.next()),
            '*' => {}
            c => text.push(c),
        }
    }
    text
}
