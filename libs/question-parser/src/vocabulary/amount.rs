//! What a single row has: the amounts that can be compared or ranked, and the columns that may be NULL.

use plumbline_context::{Metric, Table};

use super::dimension::Sense;
use super::metric::{MetricWords, Surroundings};
use super::shape::{Kind, Shape, amount_of};
use super::table::TableWords;
use super::text::{
    column_words, columns_in, first_sentence, is_aggregate, name_words, plain_start, roots,
    sql_words,
};
use crate::words::{self, List, Token, key, spelling, tokenize};

/// A number that each row has, such as an order's value.
#[derive(Debug)]
pub struct Amount {
    /// As a query gives it: `each(db.table.metric)` or `db.table.column`.
    pub sql: String,
    /// What the table's file makes it from. Metrics with different filters may share that.
    pub source: String,
    /// The metric that it comes from, or one made up for the column.
    pub metric: MetricWords,
    pub names: Vec<AmountName>,
    /// The words for it in a question, with no noun for the row.
    pub spoken: String,
    /// It is what a row is worth, and what makes one the largest.
    pub is_value: bool,
    /// It is a column that can be summed, and that no metric sums.
    pub wants_sum: bool,
}

#[derive(Debug, PartialEq)]
pub struct AmountName {
    /// Roots, less those for the row itself.
    pub words: Vec<String>,
    /// It is plainly said of one row, as "fare" is and "revenue" is not.
    pub is_of_one: bool,
}

/// A column that is NULL where the row has no such thing.
#[derive(Debug)]
pub struct Optional {
    /// As a query gives it.
    pub sql: String,
    pub spoken: String,
    /// The keys of its names.
    pub names: Vec<String>,
}

impl Amount {
    pub fn is_duration(&self) -> bool {
        self.metric.unit.as_ref().is_some_and(|unit| words::has(List::UnitsOfDuration, unit))
    }

    /// Whether it is how long the row itself lasted.
    pub fn is_length(&self) -> bool {
        let mut roots = self.names.iter().flat_map(|name| &name.words);
        self.is_duration() && roots.all(|root| words::has_root(List::Lengths, root))
    }

    /// Its unit, or else the currency that its column is named for.
    pub fn currency(&self) -> Option<&str> {
        self.metric.unit.as_deref().or_else(|| {
            let words = sql_words(&self.source);
            words.iter().find_map(|word| words::respell(List::Currencies, &word.word))
        })
    }

    /// Whether a number with this currency's sign is in the amount's own unit.
    pub fn is_in(&self, currency: &str) -> bool {
        self.metric.money && self.currency().is_none_or(|own| own == currency)
    }

    pub fn has_word(&self, root: &String) -> bool {
        self.names.iter().any(|name| name.words.contains(root))
    }

    pub fn is_same_in_a_row(&self, other: &Self) -> bool {
        (&self.source, &self.metric.unit) == (&other.source, &other.metric.unit)
    }

    fn add_name(&mut self, tokens: &[Token], is_of_one: bool, around: &Surroundings) {
        let says_which = |token: &&Token| {
            let one = std::slice::from_ref(*token);
            !(around.heads.contains(&token.root)
                || token.is_participle()
                || is_aggregate(token)
                || words::is_grammar(one)
                || words::unit(one).is_some())
        };
        let kept: Vec<_> = tokens.iter().filter(says_which).cloned().collect();
        let is_other_thing = |token: &Token| {
            let is_row = |noun: &Vec<Token>| noun.last().is_some_and(|it| it.root == token.root);
            around.heads.contains(&token.root) && !around.row_nouns.iter().any(is_row)
        };
        let Some(last) = kept.last().filter(|_| !tokens.iter().any(is_other_thing)) else { return };
        let is_single = words::is_in(List::SingleAmounts, last)
            && !words::has(List::Totals, &last.word)
            && !words::has(List::Amounts, &last.word);
        let name = AmountName { words: roots(&kept), is_of_one: is_of_one || is_single };
        if self.spoken.is_empty() {
            self.spoken = spelling(&kept);
        }
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }
}

impl TableWords {
    /// Only where a row is one thing that has a name. The rows of a rollup have no median.
    pub(super) fn add_amounts(&mut self, table: &Table, around: &Surroundings) {
        if around.row_nouns.is_empty() || self.snapshot {
            return;
        }
        self.row_noun = Some(spelling(&around.row_nouns[0]));
        for (at, metric) in table.metrics.iter().enumerate() {
            self.add_amount_of(at, metric, around);
        }
        self.mark_value(table, around);
        let plain = table.dimensions.iter().filter(|it| it.expr.is_none() && it.values.is_empty());
        let mut columns: Vec<_> = table.columns.keys().chain(plain.map(|it| &it.name)).collect();
        columns.sort();
        columns.dedup();
        for column in columns.into_iter().filter(|column| !table.hides(column)) {
            self.add_column(column, table, around);
            self.add_optional(column, table);
        }
        let names = self.amounts.iter().flat_map(|amount| &amount.names);
        let named: Vec<_> = names.flat_map(|name| name.words.clone()).collect();
        let of_columns = self.amounts.iter().filter(|amount| amount.metric.base.is_none());
        self.subjects.extend(of_columns.flat_map(|it| &it.names).flat_map(|it| it.words.clone()));
        self.metric_words.extend(named);
    }

    fn add_amount_of(&mut self, at: usize, metric: &Metric, around: &Surroundings) {
        let words = &self.metrics[at];
        let is_plain = metric.per.is_empty() && !words.is_level && !words.percent;
        let Some(source) = amount_of(metric).filter(|_| is_plain && !words.kind.counts()) else {
            return;
        };
        let is_same = |known: &Amount| {
            known.source == source
                && (&known.metric.filter, &known.metric.time_words, &known.metric.unit)
                    == (&words.filter, &words.time_words, &words.unit)
                && metric.condition.is_none()
        };
        let known = self.amounts.iter().position(is_same).unwrap_or(self.amounts.len());
        if known == self.amounts.len() {
            self.amounts.push(Amount {
                sql: format!("each({})", words.id),
                source: source.to_owned(),
                metric: MetricWords { base: Some(at), names: Vec::new(), ..words.clone() },
                names: Vec::new(),
                spoken: String::new(),
                is_value: false,
                wants_sum: false,
            });
        }
        let (amount, is_of_one) = (&mut self.amounts[known], words.kind != Kind::Sum);
        // An abbreviation such as AOV has its "average" in it.
        for spelling in
            words.spellings.iter().filter(|it| !is_of_one || it.contains(char::is_lowercase))
        {
            amount.add_name(&name_words(spelling), is_of_one, around);
        }
        if let Some(column) = Shape::of(metric).column {
            let name = column_words(&column);
            let is_tally = name.last().is_some_and(|last| words::has(List::Tallies, &last.word));
            amount.add_name(&name, is_of_one || is_tally, around);
        }
        // "Stars given by buyers" says what is counted.
        let sentence = first_sentence(&metric.description);
        let counted = plain_start(&sentence).first().filter(|it| it.is_plural() && !words.money);
        amount.add_name(counted.map_or(&[][..], std::slice::from_ref), false, around);
    }

    /// A row's value is the amount that a mean such as "average order value" is of, or else the only
    /// sum of money that has a general name.
    fn mark_value(&mut self, table: &Table, around: &Surroundings) {
        let money = || (0..self.amounts.len()).filter(|at| self.amounts[*at].metric.money);
        let means = table.metrics.iter().zip(&self.metrics).filter_map(|(metric, words)| {
            let ratio = metric.ratio.as_ref().filter(|_| words.mean)?;
            let is_per_row = self.metrics[self.metric(&ratio.denominator)?].kind == Kind::Count;
            let summed = self.metric(&ratio.numerator).filter(|_| is_per_row)?;
            Some((
                money().find(|at| self.amounts[*at].metric.base == Some(summed))?,
                &words.spellings,
            ))
        });
        let means: Vec<_> = means.map(|(at, spellings)| (at, spellings.clone())).collect();
        let is_general = |at: &usize| {
            let mut names = self.amounts[*at].names.iter().flat_map(|name| name.words.last());
            names.any(|root| words::has_root(List::RowValues, root))
        };
        let only = |all: Vec<usize>| all.first().copied().filter(|_| all.len() == 1);
        let value = only(means.iter().map(|(at, _)| *at).filter(is_general).collect())
            .or_else(|| only(money().filter(is_general).collect()));
        for (at, spellings) in means {
            for name in
                spellings.iter().map(|it| name_words(it)).filter(|it| it.iter().any(is_aggregate))
            {
                self.amounts[at].add_name(&name, true, around);
            }
        }
        if let Some(amount) = value.map(|at| &mut self.amounts[at]) {
            (amount.is_value, amount.spoken) = (true, "value".to_owned());
            words::usual(List::Amounts)
                .iter()
                .for_each(|it| amount.add_name(&tokenize(it), false, around));
        }
    }

    /// The context doesn't give a column's type, so only its name and its unit can show it to be a number.
    fn add_column(&mut self, column: &str, table: &Table, around: &Surroundings) {
        let mut sql = table.metrics.iter().flat_map(|metric| &metric.expr);
        if sql.any(|sql| columns_in(sql).any(|used| used == column)) {
            return;
        }
        let mut name = column_words(column);
        let note = table.columns.get(column).map(|note| first_sentence(note)).unwrap_or_default();
        let mut noted = (0..note.len()).filter(|at| note[*at].word == "in");
        let unit = name.pop_if(|last| words::unit(std::slice::from_ref(last)).is_some());
        let unit = unit.and_then(|unit| words::unit(&[unit]));
        let unit = unit.or_else(|| noted.find_map(|at| words::unit(&note[at + 1..])));
        let is = |list| name.last().is_some_and(|last| words::has(list, &last.word));
        // Cents may be those of any currency.
        let unit = unit.map(|(_, unit)| unit.to_owned()).filter(|unit| unit != "cents");
        if unit.is_none() && !is(List::Scores) && !is(List::Tallies) {
            return;
        }
        let expr = Some(format!("sum({column})"));
        let metric = Metric { name: column.to_owned(), expr, unit, ..Metric::default() };
        let metric = MetricWords::new(&metric, around);
        let is_charge = metric.money && is(List::MoneyWords) && !is(List::Levels);
        let mut amount = Amount {
            sql: format!("{}.{column}", table.table),
            source: column.to_owned(),
            wants_sum: is_charge || is(List::Tallies),
            metric,
            names: Vec::new(),
            spoken: String::new(),
            is_value: false,
        };
        amount.add_name(&name, true, around);
        if let (true, [.., last]) = (is(List::Levels), &name[..]) {
            amount.add_name(std::slice::from_ref(last), true, around);
        }
        // The shipping fee is also "shipping".
        if is_charge {
            amount.add_name(&name[..name.len() - 1], false, around);
        }
        self.amounts.extend((!amount.names.is_empty()).then_some(amount));
    }

    /// Other tables write "none" as an empty text or a zero, so the column's note has to say NULL.
    fn add_optional(&mut self, column: &str, table: &Table) {
        if !table.columns.get(column).is_some_and(|note| note.contains("NULL")) {
            return;
        }
        let dimension = self.dimensions.iter().position(|it| it.sql == column);
        let is_name = |senses: &Vec<(Sense, u32)>| {
            dimension.is_some_and(|at| senses.contains(&(Sense::Dimension(at), 0)))
        };
        let declared = self.phrases.iter().filter(|(_, senses)| is_name(senses));
        let names = declared.map(|(phrase, _)| phrase.clone()).chain([key(&name_words(column))]);
        self.optionals.push(Optional {
            names: names.collect(),
            spoken: column.replace('_', " "),
            sql: dimension.map_or(column, |at| &self.dimensions[at].name).to_owned(),
        });
    }
}
