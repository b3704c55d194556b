//! The dates of one kind of period. A period is a run of days that have the same name.

use jiff::ToSpan;
use jiff::civil::Date;
use plumbline_proto::{Error, Receipt, cell};

use crate::no_figure;
use crate::sql::{Select, aliased};
use crate::time::Days;

#[derive(Clone, Debug)]
pub struct Periods {
    /// The first day of each, and the day after the last.
    pub edges: Vec<Date>,
    names: Vec<String>,
}

impl Periods {
    /// Over a calendar's `_day` and `_name`, the one row that [`Periods::read`] takes.
    pub(super) fn select() -> Select {
        let firsts = "arrayCompact(_it -> _it.2, arraySort(groupUniqArray((_day, _name))))";
        let list = |part: &str| format!("arrayStringConcat(arrayMap(_it -> {part}, _firsts), ',')");
        let days = "dateDiff('day', min(_day), max(_day)) + 1";
        let is_whole = format!("uniqExact(_day) = {days} AND uniqExact(_day, _name) = {days}");
        Select {
            with: vec![aliased(firsts, "_firsts")],
            ..Select::of([
                aliased(&list("toString(_it.1)"), "_starts"),
                aliased(&list("hex(_it.2)"), "_names"),
                aliased(&format!("if({is_whole}, toString(max(_day)), '')"), "_last"),
            ])
        }
    }

    pub fn read(receipt: &Receipt) -> Result<Self, Error> {
        let read = || {
            let text = |column: usize| cell(receipt.rows.first()?, column);
            let starts = text(0)?.split(',').map(|day| day.parse().ok());
            let end = text(2)?.parse::<Date>().ok()?.tomorrow().ok();
            let name = |digits| Some(String::from_utf8_lossy(&hex::decode(digits).ok()?).into());
            Some(Self {
                edges: starts.chain([end]).collect::<Option<_>>()?,
                names: text(1)?.split(',').map(name).collect::<Option<_>>()?,
            })
        };
        read().ok_or_else(|| {
            no_figure("The calendar lacks some days, or puts a day in two periods at once.")
        })
    }

    fn index(&self, day: Date) -> Option<usize> {
        let after = self.edges.partition_point(|edge| *edge <= day);
        after.checked_sub(1).filter(|_| after < self.edges.len())
    }

    fn days(&self, index: usize) -> Days {
        self.edges[index]..self.edges[index + 1]
    }

    /// The period that holds the day, unless it is the first: the calendar may begin within that.
    pub fn around(&self, day: Date) -> Option<Days> {
        let index = self.index(day).filter(|index| *index > 0)?;
        Some(self.days(index))
    }

    pub fn usual_days(&self) -> i32 {
        let middle = self.days(self.names.len() / 2);
        (middle.end - middle.start).get_days()
    }

    pub fn name(&self, day: Date) -> Option<&str> {
        Some(&self.names[self.index(day)?])
    }

    /// The period that is this many before the day's, unless the calendar may have cut it.
    pub fn before(&self, day: Date, count: i32) -> Option<Days> {
        self.around(day)?;
        let index = self.index(day)?.checked_add_signed(-isize::try_from(count).ok()?)?;
        (1..self.names.len() - 1).contains(&index).then(|| self.days(index))
    }

    /// The day at the same place in that period, which may be past its end.
    pub fn same_place(&self, day: Date, count: i32) -> Option<Date> {
        let days = (day - self.around(day)?.start).get_days();
        Some(self.before(day, count)?.start.saturating_add(days.days()))
    }

    /// Whole periods give whole periods, and other days give those at the same place.
    pub fn moved(&self, days: &Days, count: i32) -> Option<Days> {
        let last = days.end.yesterday().ok()?;
        let [first_period, last_period] =
            [self.before(days.start, count)?, self.before(last, count)?];
        if self.edges.contains(&days.start) && self.edges.contains(&days.end) {
            return Some(first_period.start..last_period.end);
        }
        let moved =
            self.same_place(days.start, count)?..self.same_place(last, count)?.tomorrow().ok()?;
        let is_alike = moved.end.duration_since(moved.start) == days.end.duration_since(days.start);
        (is_alike && moved.start < first_period.end && moved.end <= last_period.end)
            .then_some(moved)
    }
}
