//! The period, the one that it is compared with, and what drove the change.

use std::ops::Range;

use jiff::civil::Date;
use plumbline_proto::Explain;
use plumbline_proto::{Grain, Period};

use super::builder::Builder;
use crate::period::{Form, Length, Point, Span, When};
use crate::stage3_clauses::{Checked, Refusal, require};
use crate::words::{self, List, Role};

const UNCLEAR: &str = "I can't tell which two periods to compare.";
const CHANGE: [Role; 4] = [Role::Growth, Role::Movement, Role::Why, Role::Change];

impl Builder<'_> {
    pub(super) fn periods(&mut self) -> Checked {
        let clauses = self.clauses;
        let at = clauses.periods.last().map_or_else(|| self.everything(), |(_, at)| at.clone());
        let refusal = |why| Refusal { why, at: at.clone() };
        self.renew_comparison(&at)?;
        let known = self.query.period.as_ref().and_then(|period| self.input.clock.span_of(period));
        let (mut period, mut earlier) = (known, None);
        if clauses.periods.iter().any(|(when, _)| when.unsure) {
            self.doubt("The fiscal year here doesn't start in January, so check the dates.");
        }
        match &clauses.periods[..] {
            [] => {}
            [(when, at)] if self.follows && self.is_compared(0, at) => {
                let own = known.ok_or_else(|| refusal(UNCLEAR))?;
                earlier = Some(
                    self.counterpart(&When::of(own), own, when).ok_or_else(|| refusal(UNCLEAR))?,
                );
            }
            [(when, _)] => {
                period = Some(
                    self.alone(when, known)
                        .ok_or_else(|| refusal("That period needs another beside it."))?,
                );
            }
            [(first, before), (second, after)] => {
                let pair = self.pair(first, second, before.end, after);
                (period, earlier) =
                    pair.map(|(own, other)| (Some(own), other)).ok_or_else(|| refusal(UNCLEAR))?;
            }
            _ => return Err(refusal("I can compare two periods, but no more.")),
        }
        if earlier.is_none() && self.query.compare_to.is_none() && !self.takes_growth(period) {
            (period, earlier) = self.change(period)?;
        }
        self.query.period = period.and_then(|span| self.input.clock.period(span));
        if let Some(earlier) = earlier.filter(|other| !self.takes_year_earlier(period, *other)) {
            let closed = |span: Span| span.start.is_some() && span.end.is_some();
            require(
                closed(earlier) && period.is_some_and(|own| closed(own) && own != earlier),
                UNCLEAR,
                &at,
            )?;
            self.query.compare_to = self.input.clock.period(earlier);
        }
        self.grain(period, &at)?;
        self.check_time(period, &at)?;
        self.drivers()
    }

    /// The compiler cuts a period to match an unfinished one, and the cut holds only for that
    /// answer. So a follow-up gets the whole periods back, or compares anew.
    fn renew_comparison(&mut self, at: &Range<usize>) -> Checked {
        let (clauses, clock) = (self.clauses, self.input.clock);
        let span = |period: &Option<Period>| clock.span_of(period.as_ref()?);
        let Some((own, other)) = span(&self.query.period).zip(span(&self.query.compare_to)) else {
            return Ok(());
        };
        let is_later = own.start > other.start;
        let (late, early) = if is_later { (own, other) } else { (other, own) };
        let whole = clock.uncut(late, early);
        let is_stale = whole.is_none()
            && late.length != early.length
            && matches!(early.length, Length::Minutes(_));
        let over = clauses.keywords.iter().any(|(role, _)| matches!(role, Role::Over(_)));
        let (keeps_own, keeps_other) = match &clauses.periods[..] {
            [] => (true, !over),
            [(_, place)] if self.is_compared(0, place) => (true, false),
            // "What about April?" doesn't say which of the two it replaces.
            [_] => require(over, UNCLEAR, at).map(|()| (false, false))?,
            _ => (false, false),
        };
        // What is left of January could be of the month, the quarter or the year.
        let is_lost = keeps_own && !keeps_other && !is_later && whole.is_some();
        require(
            !(is_lost || is_stale && keeps_own),
            "Those periods have moved on. Ask the question in full.",
            at,
        )?;
        let (late, early) = whole.unwrap_or((late, early));
        let (own, other) = if is_later { (late, early) } else { (early, late) };
        self.query.period = clock.period(own);
        self.query.compare_to = clock.period(other).filter(|_| keeps_other);
        Ok(())
    }

    /// The period so much earlier. For one that is still running it is the whole earlier unit,
    /// which the compiler cuts to match.
    pub(super) fn before(&self, own: Span, by: Length) -> Option<Span> {
        let same_stretch = self.input.clock.back(own, by)?;
        if own.running {
            Span::starting(same_stretch.start?, own.length)
        } else {
            Some(same_stretch)
        }
    }

    /// Whether a word of comparison stands between a token and a period.
    fn is_compared(&self, from: usize, period: &Range<usize>) -> bool {
        let between = |at: &Range<usize>| at.start >= from && at.end <= period.start;
        let mut keywords = self.clauses.keywords.iter();
        keywords.any(|(role, at)| {
            matches!(role, Role::Versus | Role::Than | Role::Compare) && between(at)
        })
    }

    /// A period alone. In a follow-up, "April" and "the month before" go by the earlier period.
    fn alone(&self, when: &When, known: Option<Span>) -> Option<Span> {
        match (known, when.earlier) {
            // With nothing to compare, no compiler cuts "the same period last year" to match.
            (Some(known), Some(earlier))
                if earlier.same_stretch && earlier.by != Length::Unknown =>
            {
                self.input.clock.back(known, earlier.by)
            }
            (Some(known), Some(_)) => self.counterpart(&When::of(known), known, when),
            (Some(known), None) => {
                Some(self.in_year(when.point?, known.start.map(|start| start.date())))
            }
            _ => when.span(),
        }
    }

    /// A month or day with no year of its own takes another period's, unless that is still to come.
    fn in_year(&self, point: Point, of: Option<Date>) -> Span {
        let moved = point.floating().zip(of).and_then(|(yearly, of)| yearly.near(of, 0));
        moved.filter(|span| span.start < self.input.clock.end_of_today()).unwrap_or(point.span)
    }

    /// "March against February 2025" are both in 2025, but "Q1 against Q4 2025" may not be.
    fn beside(&self, point: Point, other: Option<Point>, versus: bool) -> Option<Span> {
        let Some(other) = other else { return Some(point.span) };
        let moved = self.in_year(point, other.anchor());
        let distance = |span: Span| Some(span.start?.duration_since(other.span.start?).abs());
        if moved == other.span {
            return Some(point.span);
        }
        (!versus || distance(moved) <= distance(point.span)).then_some(moved)
    }

    fn pair(
        &self,
        first: &When,
        second: &When,
        from: usize,
        at: &Range<usize>,
    ) -> Option<(Span, Option<Span>)> {
        let clauses = self.clauses;
        let own = self.beside(first.point?, second.point, clauses.has(Role::Versus))?;
        let other = self.counterpart(first, own, second)?;
        let joined = clauses.keywords.iter().any(|(role, connector)| {
            *role == Role::And && connector.start >= from && connector.end <= at.start
        });
        let compares = clauses.has(Role::Compare) || clauses.any(&CHANGE).is_some();
        // In "the last week of May" the two are one period, which the grammar doesn't know.
        let mut links =
            clauses.keywords.iter().filter(|(_, link)| link.start >= from && link.end <= at.start);
        let linked = links.any(|(role, _)| matches!(role, Role::With | Role::To));
        if self.is_compared(from, at) || compares && linked {
            return Some((own, Some(other)));
        }
        let (early, late) = if own.start < other.start { (own, other) } else { (other, own) };
        if compares && joined {
            return Some((late, Some(early)));
        }
        // "By month in March and April" is one stretch.
        let adjoin = joined && early.end == late.start && self.query.grain() != Grain::Unspecified;
        adjoin.then(|| (Span::between(early.start, late.end), None))
    }

    /// The period that `other` stands for beside `own`.
    fn counterpart(&self, first: &When, own: Span, other: &When) -> Option<Span> {
        if let Some(earlier) = other.earlier {
            let by = if earlier.by == Length::Unknown { own.length } else { earlier.by };
            let same_length = match (by, own.length) {
                (Length::Minutes(a), Length::Minutes(b)) => a == b,
                _ => by == own.length,
            };
            return match (earlier.same_stretch, same_length) {
                (true, _) => self.before(own, by),
                (false, true) if matches!(by, Length::Minutes(_)) => self.before(own, by),
                (false, true) => Span::starting(by.add(own.start?, -1)?, by),
                (false, false) => None,
            };
        }
        let point = other.point?;
        if other.is_last_named
            && point.span.start == own.start
            && matches!(point.span.length, Length::Months(_))
        {
            return point.span.back(Length::Months(12));
        }
        let span = self.in_year(
            point,
            first
                .point
                .and_then(Point::anchor)
                .or(own.start.filter(|_| self.follows).map(|start| start.date())),
        );
        // "March against last year" may mean all of it or its March.
        let comparable = point.yearly.is_some() || other.ends.is_some();
        (span.length == own.length || comparable && first.form != Form::ToDate).then_some(span)
    }

    /// The two periods of "change from March to April", "year over year" or "why did it drop".
    fn change(&mut self, period: Option<Span>) -> Checked<(Option<Span>, Option<Span>)> {
        let clauses = self.clauses;
        let over = clauses.keywords.iter().find_map(|(role, at)| match role {
            Role::Over(unit) => Some((Length::of(1, *unit), at)),
            _ => None,
        });
        if let Some((by, at)) = over {
            let earlier = period.and_then(|own| self.before(own, by));
            return require(earlier.is_some(), UNCLEAR, at).map(|()| (period, earlier));
        }
        let Some(at) = clauses.any(&CHANGE) else { return Ok((period, None)) };
        let is_series = self.query.grain() != Grain::Unspecified || clauses.has(Role::Trend);
        if is_series && clauses.any(&CHANGE[..3]).is_none() && clauses.has(Role::How) {
            return Ok((period, None));
        }
        let when = clauses.periods.first().map(|(when, _)| when);
        if let Some((first, last)) = when.and_then(|when| when.ends) {
            return require(first.length == last.length, UNCLEAR, at)
                .map(|()| (Some(last), Some(first)));
        }
        // "Since March" has no period before it.
        let whole = period.filter(|own| {
            own.running
                || own.length == Length::Days(1)
                || own.end != self.input.clock.end_of_today()
        });
        let earlier = whole.and_then(|own| self.before(own, own.length));
        // Growth may as well be on the year before.
        let is_year = |own: Span| own.length == Length::Months(12) && !own.running;
        self.tentative |= !clauses.has(Role::Why) && !period.is_some_and(is_year);
        require(earlier.is_some(), UNCLEAR, at).map(|()| (period, earlier))
    }

    /// Which way the question says that the metric moved.
    fn premise(&self) -> Explain {
        let moves = self.clauses.keywords.iter().filter(|(role, _)| CHANGE[..2].contains(role));
        let said: Vec<_> = moves.flat_map(|(_, at)| &self.input.tokens[at.clone()]).collect();
        let has = |list| said.iter().any(|token| words::has(list, &token.word));
        match (has(List::Rises), has(List::Falls)) {
            (true, false) => Explain::Rise,
            (false, true) => Explain::Fall,
            _ => Explain::Change,
        }
    }

    /// "Than" needs two periods. "Why" is answered for the dimension that is named, or else by a search.
    fn drivers(&mut self) -> Checked {
        let clauses = self.clauses;
        if let Some(at) = clauses.keyword(Role::Than) {
            require(
                self.query.compare_to.is_some()
                    && clauses.groups.iter().all(|group| group.via.is_some()),
                UNCLEAR,
                at,
            )?;
        }
        let query = &self.query;
        let is_one_figure = query.group_by.is_empty()
            && query.metrics.len() == 1
            && query.compare_to.is_some()
            && query.grain() == Grain::Unspecified;
        let says_change = clauses.any(&[Role::Growth, Role::Movement, Role::Change]).is_some()
            || clauses.periods.len() == 2
            || self.follows;
        let asks_why = clauses.has(Role::Why) && says_change || query.explain != 0;
        self.query.set_explain(match is_one_figure && asks_why {
            true => self.premise(),
            false => Explain::Unspecified,
        });
        if let Some(at) = clauses.keyword(Role::Why).filter(|_| self.query.explain == 0) {
            let holds = self.query.group_by.len() == 1
                && self.query.metrics.len() == 1
                && self.query.compare_to.is_some();
            require(holds, "Name one dimension to explain the change by.", at)?;
            require(
                self.measured().all(|metric| metric.kind.adds_up()),
                "Only a total's change can be split into parts.",
                at,
            )?;
            self.query.drivers = true;
            self.query.limit =
                u32::from(clauses.groups.iter().any(|group| group.via.is_none() && !group.plural));
        }
        Ok(())
    }
}
