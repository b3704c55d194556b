//! How a result's keys of time and a calendar's periods divide the days into stretches.
//!
//! An offset pairs each stretch with the one at the same place in an earlier period: the third week
//! of a retail year with the third week of the year before.

use jiff::ToSpan;
use jiff::civil::Date;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::{PeriodKind, Periods};
use crate::lists::each;
use crate::lookups::Inputs;
use crate::resolve::{Move, Value, Window};
use crate::time::{Calendar, Days, Span};
use crate::{invalid, no_figure};

pub struct Division<'a> {
    calendar: &'a Calendar,
    /// The first day of each stretch, and the day after the last.
    edges: Vec<Date>,
    /// Each stretch is one day.
    pub is_daily: bool,
    /// The keys that tell the stretches apart, with their places among all the keys.
    pub keys: Vec<(usize, Divider<'a>)>,
    kinds: Vec<(PeriodKind, &'a Periods)>,
}

#[derive(Clone, Copy)]
pub enum Divider<'a> {
    Bucket(Unit),
    Periods(&'a Periods),
}

impl<'a> Division<'a> {
    /// None if no calendar takes part, or until the warehouse has been asked.
    pub fn of(
        inputs: &'a Inputs,
        calendar: &'a Calendar,
        keys: &[Value],
        moves: &[Move],
    ) -> Result<Option<Self>, Error> {
        let setting = inputs.setting;
        let mut times: Vec<_> = keys.iter().enumerate().filter(|it| it.1.is_of_time()).collect();
        let is_unsuited = |step: &Move| match step {
            Move::Back(_, unit) | Move::Window(Window::Rolling(_, unit) | Window::ToDate(unit)) => {
                *unit < Unit::Day
            }
            other => matches!(other, Move::ToStartOf(_)),
        };
        if times.iter().flat_map(|it| it.1.time_units()).any(|unit| unit < Unit::Day)
            || moves.iter().any(is_unsuited)
        {
            return Err(invalid(
                "A calendar's periods can't be combined with times of day, or with `at_start_of`.",
            ));
        }
        if let Some(day) = times.iter().find(|it| it.1.time_bucket() == Some(Unit::Day)) {
            times = vec![*day];
        }
        let of_keys = times.iter().filter_map(|it| setting.period_kind_of(it.1));
        let wanted = moves.iter().filter_map(|it| it.period_kind()).chain(of_keys);
        let kinds = each(wanted, |kind| Ok(inputs.periods(calendar, kind)?.map(|it| (kind, it))))?;
        let Some(kinds) = kinds.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let first = kinds.iter().filter_map(|it| it.1.edges.first()).max();
        let end = kinds.iter().filter_map(|it| it.1.edges.last()).min();
        let Some((&first, &end)) = first.zip(end) else { return Ok(None) };

        let mut division =
            Self { calendar, edges: Vec::new(), is_daily: false, keys: Vec::new(), kinds };
        let divider = |key: &Value| match key.time_bucket() {
            Some(unit) => Some(Divider::Bucket(unit)),
            None => Some(Divider::Periods(division.periods(setting.period_kind_of(key)?)?)),
        };
        division.keys = times.iter().filter_map(|(at, key)| Some((*at, divider(key)?))).collect();
        let inner_edges = |divider: Divider| -> Vec<Date> {
            let days = first.series(1.day()).skip(1).take_while(|day| *day < end);
            days.filter(|day| divider.starts_on(*day, calendar)).collect()
        };
        let of_kinds = division.kinds.iter().map(|it| Divider::Periods(it.1));
        let all: Vec<_> =
            division.keys.iter().map(|it| it.1).chain(of_kinds).map(inner_edges).collect();
        let mut finest = all.iter().max_by_key(|edges| edges.len()).cloned().unwrap_or_default();
        let lines_up = division.keys.len() == times.len()
            && all.iter().flatten().all(|edge| finest.binary_search(edge).is_ok());
        let moves_periods = moves.iter().any(|it| matches!(it, Move::BackIn(..)));
        let splits_periods = finest.len() > all[division.keys.len()].len();
        division.is_daily = matches!(division.keys[..], [(_, Divider::Bucket(Unit::Day))]);
        if moves.len() > 1 && !division.is_daily {
            return Err(invalid(
                "By a calendar's periods, only one offset or window can be taken. Group by day to combine them.",
            ));
        }
        // MetricFlow pairs the days, whatever they are grouped by.
        if setting.time_spines().next().is_some() && moves_periods && (splits_periods || !lines_up)
        {
            (finest, division.is_daily) = (inner_edges(Divider::Bucket(Unit::Day)), true);
        } else if !lines_up {
            return Err(no_figure(format!(
                "These groups don't line up with the calendar's periods. Group by day, or by {}.",
                setting.period_name(division.kinds[0].0)
            )));
        }
        division.edges = [vec![first], finest, vec![end]].concat();
        Ok(Some(division))
    }

    pub fn periods(&self, kind: PeriodKind) -> Option<&'a Periods> {
        self.kinds.iter().find(|it| it.0 == kind).map(|it| it.1)
    }

    /// The stretches that have a day in the period.
    pub fn within(&self, period: Span) -> impl Iterator<Item = Days> {
        self.edges.windows(2).map(|pair| pair[0]..pair[1]).filter(move |days| period.touches(days))
    }

    /// Whether the calendar begins or ends with the stretch, and so may have cut it.
    pub fn is_outermost(&self, days: &Days) -> bool {
        self.edges.first() == Some(&days.start) || self.edges.last() == Some(&days.end)
    }

    /// The stretch at the same place, this many periods before.
    pub fn before(&self, days: &Days, count: i32, kind: PeriodKind) -> Option<Days> {
        let periods = self.periods(kind)?;
        let (own, earlier) = (periods.around(days.start)?, periods.before(days.start, count)?);
        let index = |day: Date| self.edges.binary_search(&day).ok();
        let at = index(earlier.start)? + index(days.start)? - index(own.start)?;
        Some(*self.edges.get(at)?..*self.edges.get(at + 1)?).filter(|it| it.end <= earlier.end)
    }

    /// What its keys are in the stretch, as text.
    pub fn names(&self, days: &Days) -> Vec<String> {
        let name = |(_, divider): &(usize, Divider)| match divider {
            Divider::Bucket(unit) => self.calendar.first_day(days.start, *unit).to_string(),
            Divider::Periods(periods) => periods.name(days.start).unwrap_or_default().to_owned(),
        };
        self.keys.iter().map(name).collect()
    }
}

impl Divider<'_> {
    fn starts_on(self, day: Date, calendar: &Calendar) -> bool {
        match self {
            Self::Bucket(unit) => calendar.first_day(day, unit) == day,
            Self::Periods(periods) => periods.edges.binary_search(&day).is_ok(),
        }
    }
}
