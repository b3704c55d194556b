//! Terms that are counted over a unit of time, as DAU is over a day.

use plumbline_proto::{Grain, Period};

use super::builder::Builder;
use crate::period::Length;
use crate::stage3_clauses::{Axis, Checked, require};
use crate::words::Role;

const ONE_EACH: &str = "That term has one figure for each of its own units of time, such as a day \
                        for DAU. Ask for one of those, or for a period of several.";

impl Builder<'_> {
    pub(super) fn term_grain(&mut self) -> Checked {
        let named = self.clauses.mentions.iter().zip(self.fits);
        let named: Vec<_> =
            named.filter_map(|(mention, fit)| Some((&mention.at, (*fit)?.grain))).collect();
        let at = named
            .iter()
            .find(|(_, grain)| grain.is_some())
            .map_or(self.everything(), |(at, _)| (*at).clone());
        let Some(grain) =
            named.iter().find_map(|(_, grain)| *grain).or_else(|| self.earlier_grain())
        else {
            return Ok(());
        };
        let (clauses, query) = (self.clauses, &self.query);
        if query.grain() == grain || !query.rows_of.is_empty() {
            return require(
                named.iter().all(|(_, own)| own.is_none_or(|own| own == grain)),
                ONE_EACH,
                &at,
            );
        }
        let is_alone = named.iter().all(|(_, own)| *own == Some(grain));
        // "Trend" chose a unit by the period's length, which the term overrules.
        let has_grain = query.grain() != Grain::Unspecified;
        let is_trend = clauses.has(Role::Trend)
            && clauses.groups.iter().all(|it| !matches!(it.axis, Axis::Time(_)));
        require(is_alone && (!has_grain || is_trend), ONE_EACH, &at)?;
        if !has_grain && self.is_one(query.period.as_ref(), grain) {
            let other = query.compare_to.as_ref();
            return require(other.is_none() || self.is_one(other, grain), ONE_EACH, &at);
        }
        let span = query.period.as_ref().and_then(|period| self.input.clock.span_of(period));
        let first_end = span.and_then(|span| Length::of(1, grain).add(span.start?, 1));
        let has_several = first_end.is_some() && first_end < span.and_then(|span| span.end);
        let is_plain = query.compare_to.is_none()
            && query.limit == 0
            && clauses.rank.is_none()
            && clauses.bounds.is_empty()
            && !clauses.has(Role::Share);
        require((has_several || is_trend) && is_plain, ONE_EACH, &at)?;
        self.query.set_grain(grain);
        Ok(())
    }

    /// After "DAU yesterday", the query no longer says whether "last week" is one figure or seven.
    fn earlier_grain(&mut self) -> Option<Grain> {
        let base = self.base.filter(|_| self.fits.iter().all(Option::is_none))?;
        let (period, query) = (self.query.period.as_ref(), &self.query);
        let grain = self.measured().flat_map(|metric| &metric.names).find_map(|name| {
            name.grain.filter(|grain| {
                self.is_one(base.period.as_ref(), *grain) && !self.is_one(period, *grain)
            })
        });
        let grain = grain.filter(|_| query.grain() == Grain::Unspecified)?;
        self.fork("That could be one figure for the whole period, or a series.").then_some(grain)
    }

    /// Whether a period is one unit long. Thirty days pass for a month.
    fn is_one(&self, period: Option<&Period>, grain: Grain) -> bool {
        let clock = self.input.clock;
        let Some(span) = period.and_then(|period| clock.span_of(period)) else { return false };
        let is_current =
            clock.this(grain).is_some_and(|it| (it.start, it.end) == (span.start, span.end));
        is_current
            || span.length == Length::of(1, grain)
            || matches!(
                (grain, span.length),
                (Grain::Day, Length::Minutes(1440)) | (Grain::Month, Length::Days(28..=31))
            )
    }
}
