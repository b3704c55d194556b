//! Whether a cell is in the column that the figure's words name.

use crate::figures::claims::{Claim, quantity};
use crate::figures::matching::Cell;
use crate::figures::sources::{Measure, Ratio, ResultSet};
use crate::figures::text::{Bound, Class, PhysicalUnit, Token, Unit, seconds, stem};
use crate::values::excerpt;

/// The words that say what a figure measures.
pub struct StatedColumn<'a> {
    claim: Claim<'a>,
    words: Vec<&'a Token>,
    stems: Vec<&'a String>,
    is_change: bool,
}

fn is(stem: &str, class: Class) -> bool {
    Class::of_stem(stem).has(class)
}

impl<'a> StatedColumn<'a> {
    pub fn new(claim: Claim<'a>) -> Self {
        let words = quantity::words(claim);
        // A column may be named for a label or a month, as `web_orders` and `march` are.
        let stems =
            words.iter().copied().chain(claim.mentioned_words()).map(|word| &word.stem).collect();
        Self { claim, words, stems, is_change: claim.is_change() }
    }

    /// How many words of a column's name are used.
    pub fn score(&self, measure: &Measure) -> usize {
        measure.stems.iter().filter(|word| self.stems.contains(word)).count()
    }

    pub fn names(&self, measure: &Measure) -> bool {
        !measure.stems.is_empty() && self.score(measure) == measure.stems.len()
    }

    fn says(&self, class: Class) -> bool {
        self.words.iter().any(|word| word.has(class))
    }

    pub fn check(&self, cell: Cell) -> Result<(), String> {
        if cell.result.is_calculation() {
            return Ok(());
        }
        if cell.value.magnitude.fract() != 0.0 && self.score(cell.measure) == 0 && self.is_a_count()
        {
            return Err(format!(
                "reads as a count, but only rounds {}. Query the count.",
                cell.described()
            ));
        }
        let is_better = |(result, rival): &(&ResultSet, &Measure)| {
            let fits_better = match std::ptr::eq(*result, cell.result) {
                true => {
                    self.prefers_beside(rival, cell.measure) && !self.is_shown_beside(rival, cell)
                }
                false => self.prefers_elsewhere(rival, cell),
            };
            fits_better && !result.names_rows(rival.column) && self.has_unit_of(rival)
        };
        let Some((result, rival)) = self.claim.sources.measures().find(is_better) else {
            return Ok(());
        };
        let (id, name, found) = (&result.receipt.id, excerpt(&rival.name), cell.reference());
        Err(format!(
            "reads as {id}.{name}, but is {found}. Use the right column's cell, or say what this \
             one measures."
        ))
    }

    /// "4 swaps" is a count, which no cell of 3.75 rounds to.
    fn is_a_count(&self) -> bool {
        let is_unit = |word: &Token| {
            seconds(&word.text).is_some() || PhysicalUnit::named(&word.text).is_some()
        };
        self.claim.number.bound == Bound::None
            && self.claim.number.amount.count().is_some_and(|count| count < 100)
            && quantity::noun(self.claim).iter().any(|word| word.is_plural() && !is_unit(word))
            && !self.says(Class::MODIFIER)
    }

    fn has_unit_of(&self, rival: &Measure) -> bool {
        let unit = self.claim.number.amount.unit;
        let suits = match unit {
            Unit::Plain => true,
            Unit::Money => {
                rival.classes.has(Class::MONEY) || !rival.whole || !rival.name.ends_with('s')
            }
            _ => rival.classes.has(Class::RATE | Class::PERCENT),
        };
        suits && !rival.shifts(unit).is_empty()
    }

    /// Whether the words fit another column of the same result better.
    fn prefers_beside(&self, rival: &Measure, own: &Measure) -> bool {
        let (ours, theirs) = (self.score(own), self.score(rival));
        if self.is_change && own.classes.has(Class::CHANGE) {
            return rival.classes.has(Class::CHANGE) && theirs > ours;
        }
        // "Fell by 5" and "up 5".
        let verb = self.claim.before(1 + isize::from(self.claim.before(1).is("by")));
        let is_step = verb.has(Class::UP | Class::DOWN) && !verb.has(Class::OUTCOME);
        if (is_step && rival.classes.has(Class::CHANGE) && !own.signed)
            || self.prefers_period(rival, own)
        {
            return theirs >= ours;
        }
        // A percentage comes from a rate, if the result has one and no other column is named.
        let is_rate = own.ratio != Ratio::Either || own.classes.has(Class::RATE | Class::PERCENT);
        if self.claim.number.amount.unit == Unit::Percent && !is_rate && ours == 0 {
            return true;
        }
        // Of `avg_price` and `median_price`, "the median" is enough.
        let mut differences = rival
            .stems
            .iter()
            .filter(|it| !own.stems.contains(it) && !is(it, Class::UNIT))
            .peekable();
        let is_picked =
            differences.peek().is_some() && differences.all(|it| self.stems.contains(&it));
        match ours {
            _ if theirs == ours => self.breaks_tie(rival, own),
            0 => is_picked && self.means_only(rival),
            _ => theirs > ours && (is_picked || !self.names(own)),
        }
    }

    fn prefers_elsewhere(&self, rival: &Measure, cell: Cell) -> bool {
        let (own, ours) = (cell.measure, self.score(cell.measure));
        // `FROM orders` makes "orders" a fair word for any of that query's columns.
        let is_fair = rival.stems.iter().all(|word| cell.result.vocabulary.queried.contains(word))
            && (own.whole || !rival.counts);
        self.names(rival)
            && self.score(rival) > ours
            && (ours > 0 || (!is_fair && self.means_only(rival)))
            && !(self.is_change && own.signed)
    }

    /// "Revenue per user" is not `revenue`. "The largest trade" is not `trades`, but "the largest
    /// budget" is `budget`.
    fn means_only(&self, rival: &Measure) -> bool {
        let ranks_rows = |word: &Token| {
            word.has(Class::HIGHEST | Class::LOWEST) && !rival.counts && !rival.name.ends_with('s')
        };
        !self
            .words
            .iter()
            .any(|it| it.has(Class::MODIFIER) && !ranks_rows(it) && !rival.stems.contains(&it.stem))
    }

    /// Chooses between columns of whose names equally many words are used.
    fn breaks_tie(&self, rival: &Measure, own: &Measure) -> bool {
        // "5 late orders" is `late`, not `orders`.
        if let [kind, things] = quantity::noun(self.claim)
            && things.is_plural()
            && own.whole
            && rival.whole
            && rival.stems == [kind.stem.as_str()]
            && own.stems == [things.stem.as_str()]
        {
            return true;
        }
        // "Net inflow" is `net_flow`, not `inflow`; "peaked at" is `max_price`, not `avg_price`.
        let (high, low) = (self.says(Class::HIGHEST), self.says(Class::LOWEST));
        let extreme = (high != low).then(|| stem(if high { "max" } else { "min" }));
        let variant =
            |it: &Measure| it.stems.iter().find(|word| is(word, Class::MODIFIER)).cloned();
        let is_variant_named = match (variant(rival), variant(own)) {
            (Some(theirs), None) => self.stems.contains(&&theirs) && self.score(own) < 2,
            (theirs @ Some(_), Some(ours)) => {
                theirs == extreme && theirs.as_ref() != Some(&ours) && !self.stems.contains(&&ours)
            }
            (None, _) => false,
        };
        // Plain "price" is `price`, not `max_price`, and plain "orders" are not `failed_orders`.
        let mut unsaid = own
            .stems
            .iter()
            .filter(|it| !self.stems.contains(it) && !is(it, Class::UNIT | Class::OTHER_TIME));
        is_variant_named
            || (self.names(rival)
                && !self.is_change
                && !self.hints(Class::MODIFIER)
                && unsaid.any(|word| is(word, Class::MODIFIER) || self.says_nothing_but(rival)))
    }

    /// Whether a word could stand for a part of a column's name that is not said.
    fn hints(&self, also: Class) -> bool {
        let class = Class::OTHER_ROW | Class::OTHER_TIME | also;
        self.claim.says(class) || self.says(class)
    }

    fn says_nothing_but(&self, rival: &Measure) -> bool {
        let (claim, fillers) = (self.claim, Class::LINK | Class::AMOUNT | Class::TOTAL);
        let mut words = claim.text().tokens[claim.sentence()].iter().filter(|it| it.is_content());
        claim.is_first()
            && !claim.in_table()
            && claim.text().lead(claim.number.at).is_empty()
            && words.all(|word| word.has(fillers) || rival.stems.contains(&word.stem))
    }

    /// Chooses between `x` and `x_previous`.
    fn prefers_period(&self, rival: &Measure, own: &Measure) -> bool {
        let is_past_of = |past: &Measure, present: &Measure| {
            past.stems.len() > present.stems.len()
                && past.stems.iter().filter(|it| **it != stem("previous")).eq(&present.stems)
        };
        let (claim, before) = (self.claim, self.claim.before(1));
        if is_past_of(rival, own) {
            return before.is("from")
                && (claim.before(2).has(Class::UP | Class::DOWN) || claim.before(2).is("%"));
        }
        let may_be_past = || {
            self.hints(Class::COMPARE | Class::PERIOD)
                || claim.clause().any(|word| word.is("from"))
                || claim.answer.mentions_in(claim.sentence()).iter().any(|it| it.label().is_none())
        };
        is_past_of(own, rival)
            && (before.is("to")
                || self.words.iter().any(|word| word.among(&["this", "current", "now"]))
                || (self.names(rival) && claim.is_first() && !may_be_past()))
    }

    /// Whether the figure counts things whose amount has a column of its own in the answer's table,
    /// as "Payments" does beside "Total amount".
    fn is_shown_beside(&self, rival: &Measure, cell: Cell) -> bool {
        let (claim, text) = (self.claim, self.claim.text());
        let shows_rival = |other: Claim| {
            text.headers(other.number.at)
                .any(|word| word.has(Class::MONEY | Class::CURRENCY) || word.is("value"))
                && rival
                    .between(other.interval().floats, 0)
                    .iter()
                    .any(|it| it.row == cell.value.row)
        };
        let mut others = claim.answer.numbers_in(text.table_row(claim.number.at)).iter();
        cell.measure.counts
            && !rival.counts
            && others.any(|number| {
                number.at != claim.number.at && shows_rival(Claim { number, ..claim })
            })
    }
}
