//! Whether a cell is in the column that the figure's words name.

use super::Claim;
use super::cells::Cell;
use crate::answer::quantity;
use crate::evidence::measure::{Measure, Ratio};
use crate::evidence::sheet::Sheet;
use crate::excerpt;
use crate::rounding::Span;
use crate::text::Token;
use crate::text::measures::Measured;
use crate::text::numbers::{Bound, Number, Unit};
use crate::text::words::{Class, Classes, seconds, stem};

/// The words that say what a figure measures.
pub struct Naming<'a> {
    claim: Claim<'a>,
    words: Vec<&'a Token>,
    stems: Vec<String>,
    /// The figure is said to be a change or a gap, not a level.
    moves: bool,
}

fn is(word: &str, class: Class) -> bool {
    Classes::of(word).has(class)
}

impl<'a> Naming<'a> {
    pub fn new(claim: Claim<'a>) -> Self {
        let words = quantity::words(claim.answer, claim.number);
        // A column may be named for a label or a month, as `web_orders` and `march` are.
        let stems = words.iter().copied().chain(claim.answer.mentioned_with(claim.number));
        let stems = stems.map(|word| stem(&word.text)).collect();
        let moving =
            |word: &Token| [Class::Up, Class::Down, Class::Gap].iter().any(|c| word.has(*c));
        let moves = !claim.is_level() && (claim.says(moving) || claim.number.negative.is_some());
        Self { claim, words, stems, moves }
    }

    /// How many words of a column's name are used.
    pub fn score(&self, measure: &Measure) -> usize {
        measure.stems.iter().filter(|word| self.stems.contains(word)).count()
    }

    pub fn names(&self, measure: &Measure) -> bool {
        !measure.stems.is_empty() && self.score(measure) == measure.stems.len()
    }

    /// Whether the words can mean nothing but this cell's column: not a change, share or average of it.
    pub fn is_sure_of(&self, cell: Cell) -> bool {
        let (measure, unit) = (cell.measure, self.claim.number.amount.unit);
        let alters = |word: &Token| {
            (word.has(Class::Modifier)
                || word.has(Class::Total) && cell.sheet.receipt.rows.len() > 1)
                && !measure.stems.contains(&stem(&word.text))
        };
        let noun = &self.claim.text().tokens[quantity::noun(self.claim.answer, self.claim.number)];
        let counts_others =
            |word: &Token| word.is_plural() && !measure.stems.contains(&stem(&word.text));
        !noun.iter().any(counts_others)
            && (self.names(measure) || cell.sheet.measures.len() == 1)
            && cell.sheet.wrong.is_none()
            && self.moves == measure.signed
            && !measure.shifts(unit).is_empty()
            && !self.claim.says(alters)
            && super::period::check(self.claim, cell).is_ok()
            && super::subset::check(self.claim, cell).is_ok()
    }

    /// Whether the figure counts things whose amount has a column of its own in the answer's table,
    /// as "Payments" does beside "Total amount".
    fn counts_beside(&self, rival: &Measure, cell: Cell) -> bool {
        let (text, number, own) = (self.claim.text(), self.claim.number, cell.measure);
        let is_count =
            own.whole && !own.classes.has(Class::Money) && number.amount.unit == Unit::Plain;
        let shows_rival = |other: &Number| {
            let [header, _] = text.headers(other.at).unwrap_or_default();
            let is_amount = header
                .iter()
                .any(|it| it.has(Class::Money) || it.has(Class::Currency) || it.is("value"));
            let names_own = header.iter().any(|it| it.has(Class::Count) || it.is("number"))
                || (!own.stems.is_empty()
                    && own
                        .stems
                        .iter()
                        .all(|word| header.iter().any(|it| stem(&it.text) == *word))
                    && self.score(own) == 0);
            let span = Span::of(&other.amount, other.bound);
            let shown =
                rival.between(span.floats, 0).iter().any(|value| value.row == cell.value.row);
            other.at != number.at && is_amount && !names_own && shown
        };
        is_count
            && !rival.counts
            && text.header(number.at).is_some()
            && self.claim.answer.numbers_in(&text.in_line(number.at)).iter().any(shows_rival)
    }

    pub fn check(&self, cell: Cell) -> Result<(), String> {
        if cell.value.magnitude.fract() != 0.0
            && !cell.sheet.is_calculation()
            && self.counts_things(cell.measure)
        {
            return Err(format!(
                "reads as a count, but only rounds {}. Query the count.",
                cell.described()
            ));
        }
        let sheets = self.claim.index.sheets.iter().filter(|_| !cell.sheet.is_calculation());
        let mut rivals =
            sheets.flat_map(|sheet| sheet.measures.iter().map(move |rival| (sheet, rival)));
        let preferred = rivals.find(|(sheet, rival)| {
            let prefers = match std::ptr::eq(&sheet.receipt.id, &cell.sheet.receipt.id) {
                true => {
                    self.prefers_beside(rival, cell.measure) && !self.counts_beside(rival, cell)
                }
                false => self.prefers_elsewhere(rival, cell),
            };
            prefers && self.could_be(sheet, rival)
        });
        let Some((sheet, rival)) = preferred else { return Ok(()) };
        let (id, name, found) = (&sheet.receipt.id, excerpt(&rival.name), cell.reference());
        Err(format!(
            "reads as {id}.{name}, but is {found}. Use the right column's cell, or say what this \
             one measures."
        ))
    }

    fn could_be(&self, sheet: &Sheet, rival: &Measure) -> bool {
        let unit = self.claim.number.amount.unit;
        let rate = rival.classes.has(Class::Rate) || rival.classes.has(Class::Percent);
        let suits = match unit {
            Unit::Plain => true,
            Unit::Money => {
                rival.classes.has(Class::Money) || !rival.whole || !rival.name.ends_with('s')
            }
            Unit::Percent | Unit::BasisPoints | Unit::Part | Unit::Times => rate,
        };
        suits
            && !rival.constant
            && !rival.shifts(unit).is_empty()
            && !sheet.names_rows(rival.column)
    }

    /// Whether the words fit another column of the same result better.
    fn prefers_beside(&self, rival: &Measure, own: &Measure) -> bool {
        let (ours, theirs) = (self.score(own), self.score(rival));
        let is_change =
            |measure: &Measure| measure.stems.iter().any(|word| is(word, Class::Change));
        if self.moves && is_change(own) {
            return is_change(rival) && theirs > ours;
        }
        if (is_change(rival) && !own.signed && self.is_step()) || self.prefers_period(rival, own) {
            return theirs >= ours;
        }
        let is_rate = own.classes.has(Class::Rate) || own.classes.has(Class::Percent);
        if self.claim.number.amount.unit == Unit::Percent
            && own.ratio == Ratio::Either
            && !is_rate
            && ours == 0
        {
            return true;
        }
        if theirs == ours {
            return self.qualifies(rival, own)
                || self.prefers_variant(rival, own)
                || (self.names(rival) && self.leaves_unsaid(own));
        }
        // Of `avg_price` and `median_price`, "the median" is enough.
        let telling = |word: &&String| !own.stems.contains(word) && !is(word, Class::Unit);
        let mut telling = rival.stems.iter().filter(telling).peekable();
        let picked = telling.peek().is_some() && telling.all(|word| self.stems.contains(word));
        theirs > ours
            && if ours > 0 {
                picked || !self.names(own)
            } else {
                picked && self.overrules(rival, own)
            }
    }

    fn prefers_elsewhere(&self, rival: &Measure, cell: Cell) -> bool {
        let (own, ours) = (cell.measure, self.score(cell.measure));
        // `FROM orders` makes "orders" a fair word for any of that query's columns.
        let queried = rival.stems.iter().all(|word| cell.sheet.sql_stems.contains(word));
        let distinct = !queried || (rival.counts && !own.whole);
        let better = ours > 0 || (distinct && self.overrules(rival, own));
        self.names(rival) && self.score(rival) > ours && better && !(self.moves && own.signed)
    }

    /// Whether naming `rival` rules out a column that no word names.
    fn overrules(&self, rival: &Measure, own: &Measure) -> bool {
        // "Revenue per user" doesn't name `revenue`.
        let alters = |word: &&Token| {
            // "The largest trade" is not `trades`, but "the largest budget" is `budget`.
            let ranks = (word.has(Class::Highest) || word.has(Class::Lowest))
                && !rival.counts
                && !rival.name.ends_with('s');
            word.has(Class::Modifier) && !ranks && !rival.stems.contains(&stem(&word.text))
        };
        let only_a_period =
            !own.stems.is_empty() && own.stems.iter().all(|word| is(word, Class::Period));
        !self.words.iter().any(alters) && !only_a_period
    }

    /// "5 late orders" is `late`, not `orders`.
    fn qualifies(&self, rival: &Measure, own: &Measure) -> bool {
        let noun = &self.claim.text().tokens[quantity::noun(self.claim.answer, self.claim.number)];
        let [kind, things] = noun else { return false };
        things.is_plural()
            && own.whole
            && rival.whole
            && rival.stems == [stem(&kind.text)]
            && own.stems == [stem(&things.text)]
    }

    /// "4 swaps" is a count, which no cell of 3.75 rounds to.
    fn counts_things(&self, own: &Measure) -> bool {
        let number = self.claim.number;
        let noun = &self.claim.text().tokens[quantity::noun(self.claim.answer, number)];
        let things = noun.iter().any(|word| {
            word.is_plural()
                && seconds(&word.text).is_none()
                && Measured::named(&word.text).is_none()
                && !word.has(Class::Currency)
        });
        let bare =
            number.bound == Bound::None && number.amount.count().is_some_and(|count| count < 100);
        things
            && bare
            && self.score(own) == 0
            && !self.words.iter().any(|word| word.has(Class::Modifier) || stem(&word.text) == "avg")
    }

    /// "Net inflow" is `net_flow`, not `inflow`; "peaked at" is `max_price`, not `avg_price`.
    fn prefers_variant(&self, rival: &Measure, own: &Measure) -> bool {
        let variant = |measure: &Measure| {
            measure.stems.iter().find(|word| is(word, Class::Modifier)).cloned()
        };
        let says = |class| self.words.iter().any(|word| word.has(class));
        match (variant(rival), variant(own)) {
            (Some(theirs), None) => self.stems.contains(&theirs) && self.score(own) < 2,
            (Some(theirs), Some(ours)) if theirs != ours && !self.stems.contains(&ours) => {
                let (high, low) = (says(Class::Highest), says(Class::Lowest));
                high != low && theirs == if high { "max" } else { "min" }
            }
            _ => false,
        }
    }

    /// Plain "price" is `price`, not `max_price`; plain "orders" are not `failed_orders`.
    fn leaves_unsaid(&self, own: &Measure) -> bool {
        let hint = |word: &Token| {
            [Class::Modifier, Class::Elsewhere, Class::Elsewhen].iter().any(|c| word.has(*c))
        };
        let hinted =
            self.moves || self.claim.says(hint) || self.words.iter().any(|word| hint(word));
        let mut unsaid =
            own.stems.iter().filter(|word| !self.stems.contains(word) && !is(word, Class::Unit));
        !hinted && unsaid.any(|word| is(word, Class::Modifier) || self.rules_out(word, own))
    }

    /// Whether the sentence is so plain that no word of it can stand for `missing`.
    fn rules_out(&self, missing: &str, own: &Measure) -> bool {
        let (text, at) = (self.claim.text(), self.claim.number.at);
        let plain = |word: &Token| {
            let filler =
                [Class::Link, Class::Amount, Class::Total].iter().any(|class| word.has(*class));
            !word.is_content()
                || filler
                || (own.stems.contains(&stem(&word.text)) && stem(&word.text) != missing)
        };
        let stands_alone = text.line(at).parent.is_none()
            && text.header(at).is_none()
            && !self.claim.follows_a_figure();
        stands_alone && missing != "previous" && text.tokens[text.sentence(at)].iter().all(plain)
    }

    /// "Fell by 5" and "up 5".
    fn is_step(&self) -> bool {
        let before = |steps| self.claim.number.before(self.claim.text(), steps);
        let verb = before(1 + isize::from(before(1).is("by")));
        (verb.has(Class::Up) || verb.has(Class::Down)) && !verb.has(Class::Result)
    }

    /// Chooses between `x` and `x_previous`.
    fn prefers_period(&self, rival: &Measure, own: &Measure) -> bool {
        let earlier = |past: &Measure, present: &Measure| {
            let rest = past.stems.iter().filter(|word| *word != "previous");
            past.stems.len() > present.stems.len() && rest.eq(&present.stems)
        };
        let (claim, text) = (self.claim, self.claim.text());
        let (before, verb) = (claim.number.before(text, 1), claim.number.before(text, 2));
        if earlier(rival, own) {
            return before.is("from")
                && (verb.has(Class::Up) || verb.has(Class::Down) || verb.is("%"));
        }
        let past = |word: &Token| {
            [Class::Elsewhere, Class::Elsewhen, Class::Compare, Class::Period]
                .iter()
                .any(|c| word.has(*c))
        };
        let dated = claim
            .answer
            .mentions_in(&text.sentence(claim.number.at))
            .iter()
            .any(|m| m.label().is_none());
        let hinted = dated
            || claim.says(|word| past(word) || word.is("from"))
            || self.words.iter().any(|word| past(word));
        let present = before.is("to")
            || self.words.iter().any(|word| word.among(&["this", "current", "now"]));
        earlier(own, rival)
            && (present || (!hinted && self.names(rival) && !claim.follows_a_figure()))
    }
}
