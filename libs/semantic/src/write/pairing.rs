//! The SQL that takes days to other days by a calendar's periods.

use jiff::ToSpan;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::Writer;
use crate::calendars::{Division, PeriodKind};
use crate::plan::{Spine, Times};
use crate::sql::{Select, aliased, nested};
use crate::time::{Days, Span, add, date};

impl Spine {
    /// A span that holds all of its times.
    pub(super) fn reach(&self) -> Span {
        match &self.times {
            Times::Generated(all) => all.span(),
            Times::OfTable(_) => self.span,
        }
    }
}

impl Writer<'_> {
    /// A join that gives each `day` in `reach` the days that an offset leads to, and the name of those.
    pub(super) fn paired(
        &self,
        division: Option<&Division>,
        (count, kind): (i32, PeriodKind),
        day: &str,
        reach: Span,
    ) -> (String, String) {
        let length = |days: &Days| (days.end - days.start).get_days();
        let is_daily = division.is_some_and(|it| it.is_daily);
        let mut pairs: Vec<(Days, Days)> = Vec::new();
        let all = division.into_iter().flat_map(|it| {
            it.within(reach).filter_map(|days| Some((days.clone(), it.before(&days, count, kind)?)))
        });
        for (own, earlier) in all {
            match pairs.last_mut() {
                Some(last)
                    if is_daily && (last.0.end, last.1.end) == (own.start, earlier.start) =>
                {
                    (last.0.end, last.1.end) = (own.end, earlier.end)
                }
                _ => pairs.push((own, earlier)),
            }
        }
        let tuples = pairs.iter().map(|(own, earlier)| {
            format!("('{}', {}, '{}', {})", own.start, length(own), earlier.start, length(earlier))
        });
        let tuples = tuples.reduce(|all, next| all + ", " + &next);
        let [pair, index, own, earlier] =
            ["pair", "index", "day", "earlier"].map(|it| self.name(it));
        let nth = |at: usize, index: &str| add(Unit::Day, &format!("toDate32({pair}.{at})"), index);
        let earlier_index =
            if is_daily { index.clone() } else { format!("arrayJoin(range(toUInt32({pair}.4)))") };
        // With no pairs, one of no days stands in, so that the list has a type.
        let tuples = tuples.unwrap_or("('1970-01-01', 0, '1970-01-01', 0)".to_owned());
        let select = Select {
            from: format!(
                "{}\nARRAY JOIN range(toUInt32({pair}.2)) AS {index}",
                nested(Select::of([aliased(&format!("arrayJoin([{tuples}])"), &pair)]))
            ),
            ..Select::of([
                aliased(&nth(1, &index), &own),
                aliased(&nth(3, &earlier_index), &earlier),
            ])
        };
        let join = format!(
            "\nALL INNER JOIN {} AS {} ON toDate32({day}) = {own}",
            nested(select),
            self.name("pairs")
        );
        (join, earlier)
    }

    /// A number that is the same for all the days of one period.
    pub(super) fn period_number(&self, day: &str, kind: PeriodKind) -> Result<String, Error> {
        let edges = self.inputs.periods(self.calendar, kind)?.into_iter().flat_map(|it| &it.edges);
        let numbers: String = edges.map(|day| day.strftime(", %Y%m%d").to_string()).collect();
        Ok(format!("roundDown(toYYYYMMDD({day}), [0{numbers}])"))
    }
}

/// A test that the day is the last of its stretch.
pub(super) fn ends_stretch(division: &Division, day: &str, reach: Span) -> String {
    let ends = division.within(reach).map(|days| date(days.end.saturating_sub(1.day())));
    let ends = ends.reduce(|all, next| all + ", " + &next);
    ends.map_or("false".to_owned(), |ends| format!("{day} IN ({ends})"))
}
