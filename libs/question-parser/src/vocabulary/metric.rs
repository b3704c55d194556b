//! What is known of a metric, for telling which words are true of it.

use std::collections::HashSet;

use plumbline_context::{Better, Glossary, Metric, Style, Table};
use plumbline_language::stem;
use plumbline_proto::Grain;

use super::name::Name;
use super::shape::{Kind, Shape};
use super::text::{
    first_sentence, is_aggregate, name_words, plain_start, roots, sql_words, time_words, verbs_of,
};
use crate::words::{self, Aggregate, List, Role, Token, tokenize};

#[derive(Clone, Debug, Default)]
pub struct MetricWords {
    /// `db.table.name`, or the expression of a figure that the context doesn't declare.
    pub id: String,
    /// As declared: label, name, synonyms, glossary terms.
    pub spellings: Vec<String>,
    pub names: Vec<Name>,
    /// Roots that may be said with a name and add nothing to it.
    pub implied: HashSet<String>,
    /// The roots in the name of its time column.
    pub time_words: Vec<String>,
    pub kind: Kind,
    /// The unit's usual spelling.
    pub unit: Option<String>,
    pub money: bool,
    /// A sum that "how many" can ask for.
    pub quantity: bool,
    /// A ratio that "average" can ask for.
    pub mean: bool,
    /// A fraction shown as a percentage.
    pub percent: bool,
    /// As declared, or as its name makes plain.
    pub better: Option<Better>,
    /// The roots in its own name.
    pub own_words: Vec<String>,
    /// If it counts rows in some states, and has no time of its own, the roots of those states.
    pub states: Vec<String>,
    /// The number of the table's rows.
    pub counts_rows: bool,
    pub timed: bool,
    pub draft: bool,
    /// Its own condition and, for a ratio, those of its parts.
    pub filter: String,
    pub per: Vec<String>,
    /// If it is the fraction of the rows that are something, the roots for that.
    pub rate_of: Vec<String>,
    /// It is a state at a moment, which doesn't add up over time.
    pub is_level: bool,
    /// It is an expression that can't go inside a window or another aggregate.
    pub is_formula: bool,
    /// The other tables that its parts are over.
    pub others: Vec<String>,
    /// For a figure that the context doesn't declare, the table's metric that it is made from.
    pub base: Option<usize>,
    /// It is an aggregate of the values in each day or other unit of time.
    pub over_unit: Option<Grain>,
}

/// What a metric's names draw on.
pub struct Surroundings<'a> {
    pub table: &'a Table,
    pub glossary: &'a Glossary,
    /// What exactly one row is called.
    pub row_nouns: &'a [Vec<Token>],
    /// The roots of the last words of all that the table's rows are called.
    pub heads: &'a HashSet<String>,
    /// The roots of the nouns that have a table of their own.
    pub entities: &'a HashSet<String>,
}

impl MetricWords {
    /// It has no names until `add_names` is called.
    pub fn new(metric: &Metric, around: &Surroundings) -> Self {
        let table = around.table;
        let Shape { kind, column } = Shape::of(metric);
        let own = name_words(&metric.name);
        let sql = sql_words(metric.expr.as_deref().unwrap_or_default());
        let unit = metric.unit.as_deref().map(unit_key);
        let money = !kind.counts() && is_money(&own, &sql, unit.as_deref());
        let countable = any_in(List::QuantityWords, &sql) || own.iter().any(Token::is_plural);
        let is_all = |column: &str| column.is_empty() || table.grain == [column];
        let time = metric.time.as_ref().or(table.time.as_ref());
        Self {
            id: format!("{}.{}", table.table, metric.name),
            time_words: time.map(|sql| time_words(sql)).unwrap_or_default(),
            kind,
            unit,
            money,
            quantity: kind == Kind::Sum && !money && countable,
            mean: kind == Kind::Ratio && is_mean(metric, table),
            percent: metric.format.as_ref().is_some_and(|format| format.style == Style::Percent),
            better: metric.better.or(is_favourable(&own, kind, around).then_some(Better::Higher)),
            own_words: roots(&own),
            states: if kind.counts() && metric.time.is_none() {
                states(metric)
            } else {
                Vec::new()
            },
            counts_rows: kind.counts() && column.as_deref().is_some_and(is_all),
            timed: time.is_some(),
            draft: metric.draft,
            filter: filters(metric, table),
            per: metric.per.clone(),
            rate_of: rate_of(metric, around),
            is_level: table.snapshot.is_some() || metric.semi_additive.is_some(),
            is_formula: metric.formula.is_some(),
            others: other_tables(metric, table),
            ..Self::default()
        }
    }

    /// Call it after `add_names`, since a name may supply the unit.
    pub(super) fn add_implied(&mut self, metric: &Metric) {
        let sentence = first_sentence(&metric.description);
        let says_more = |token: &&Token| {
            !words::is_grammar(std::slice::from_ref(*token)) && !words::changes_meaning(&token.word)
        };
        self.implied.extend(
            plain_start(&sentence).iter().filter(says_more).map(|token| token.root.clone()),
        );
        self.implied.extend(self.time_words.iter().cloned());
        if self.time_words.iter().any(|word| words::has_root(List::Sendings, word)) {
            self.implied.extend(words::usual(List::Sendings).iter().map(|word| stem::verb(word)));
        }
        let is_duration =
            self.unit.as_ref().is_some_and(|unit| words::has(List::UnitsOfDuration, unit));
        let lists = [(List::Durations, is_duration), (List::Paying, self.money)];
        for (list, _) in lists.into_iter().filter(|(_, applies)| *applies) {
            self.implied.extend(words::usual(list).iter().map(|word| stem::verb(word)));
        }
    }

    /// Whether its name says that it counts things as they begin, as `new_members` does.
    pub fn named_new(&self) -> bool {
        self.own_words.iter().any(|word| words::has_root(List::Joinings, word))
    }

    /// Whether it is a sum or a count of one table's rows, from which other figures can be made.
    pub fn is_plain_total(&self) -> bool {
        self.kind.adds_up()
            && !self.is_formula
            && !self.is_level
            && self.others.is_empty()
            && self.per.is_empty()
    }

    /// Whether a word such as "total" is true of this metric.
    pub fn accepts(&self, word: Aggregate) -> bool {
        match word {
            Aggregate::Total => self.kind.adds_up(),
            Aggregate::Count => self.kind.counts() || self.quantity,
            Aggregate::Amount => !self.kind.counts(),
            Aggregate::Distinct => self.kind == Kind::Distinct,
            Aggregate::Average => self.kind == Kind::Average || self.mean,
            Aggregate::Median => self.kind == Kind::Median,
            Aggregate::Maximum => self.kind == Kind::Maximum,
            Aggregate::Minimum => self.kind == Kind::Minimum,
            Aggregate::Percentile(_) => false,
        }
    }
}

fn other_tables(metric: &Metric, table: &Table) -> Vec<String> {
    let operands = metric.operands();
    let tables = operands.iter().filter_map(|name| Some(name.rsplit_once('.')?.0));
    tables.filter(|other| *other != table.table).map(str::to_owned).collect()
}

fn filters(metric: &Metric, table: &Table) -> String {
    let is_part = |part: &&Metric| {
        metric
            .ratio
            .iter()
            .any(|ratio| [&ratio.numerator, &ratio.denominator].contains(&&part.name))
    };
    let all = table.metrics.iter().filter(is_part).chain([metric]);
    all.filter_map(|metric| metric.filter.as_deref()).collect::<Vec<_>>().join(" AND ")
}

/// "Net revenue" is plainly better when higher. "Abandoned orders" and "days to sale" are not.
fn is_favourable(name: &[Token], kind: Kind, around: &Surroundings) -> bool {
    let is_neutral = |word: &Token| {
        [List::Favourable, List::Neutral, List::Currencies]
            .into_iter()
            .any(|list| words::is_in(list, word))
    };
    let of_adverse =
        kind.adds_up() && around.heads.iter().any(|head| words::has_root(List::Adverse, head));
    any_in(List::Favourable, name) && name.iter().all(is_neutral) && !of_adverse
}

fn states(metric: &Metric) -> Vec<String> {
    let conditions = metric.filter.iter().chain(&metric.expr);
    let conditions = conditions.filter(|sql| any_in(List::States, &sql_words(sql)));
    let literals = conditions.flat_map(|sql| sql.split('\'').skip(1).step_by(2));
    literals.flat_map(|literal| roots(&tokenize(literal))).collect()
}

fn any_in(list: List, tokens: &[Token]) -> bool {
    tokens.iter().any(|token| words::is_in(list, token))
}

/// By its unit or, with none, by the words of its SQL and then of its name.
fn is_money(name: &[Token], sql: &[Token], unit: Option<&str>) -> bool {
    if let Some(unit) = unit {
        return words::has(List::Currencies, unit);
    }
    let priced =
        |tokens: &[Token]| any_in(List::MoneyWords, tokens) || any_in(List::Currencies, tokens);
    let totals = sql.iter().any(|token| token.word == "total");
    priced(sql) || !any_in(List::QuantityWords, sql) && (totals || priced(name))
}

fn unit_key(unit: &str) -> String {
    let tokens = tokenize(unit);
    let usual = words::unit(&tokens).filter(|(length, _)| *length == tokens.len());
    usual.map_or_else(|| roots(&tokens).join(" "), |(_, usual)| usual.to_owned())
}

/// Whether a ratio is a sum over a count, or is called an average.
fn is_mean(metric: &Metric, table: &Table) -> bool {
    let kind =
        |name: &str| table.metrics.iter().find(|m| m.name == name).map(|m| Shape::of(m).kind);
    let by_parts = metric.ratio.as_ref().is_some_and(|ratio| {
        kind(&ratio.numerator) == Some(Kind::Sum)
            && kind(&ratio.denominator).is_some_and(Kind::counts)
    });
    let texts = [&metric.name, &metric.description].into_iter().chain(&metric.synonyms);
    let is_average = |text: &String| {
        words::roles(&name_words(text)).any(|(_, role)| role == Role::Aggregate(Aggregate::Average))
    };
    by_parts || texts.into_iter().any(is_average)
}

/// What a row is, if it counts towards a metric that is a fraction of all rows: "late", "return".
fn rate_of(metric: &Metric, around: &Surroundings) -> Vec<String> {
    let shape =
        |name: &str| around.table.metrics.iter().find(|part| part.name == name).map(Shape::of);
    let of_rows = match (&metric.ratio, &metric.expr) {
        (Some(ratio), _) => {
            shape(&ratio.denominator).is_some_and(|whole| whole.column.as_deref() == Some(""))
                && shape(&ratio.numerator).is_some_and(|part| part.kind == Kind::Count)
        }
        (_, Some(sql)) => {
            Shape::of(metric).kind == Kind::Average && sql.contains(['=', '<', '>'])
                || sql.starts_with("avg(is_")
                || sql.starts_with("countIf(") && sql.replace(' ', "").ends_with("/count()")
        }
        _ => false,
    };
    let mut own = name_words(&metric.name);
    if !own.pop().is_some_and(|last| words::is_in(List::Rates, &last)) {
        own.clear();
    }
    let part = metric.ratio.iter().map(|ratio| name_words(&ratio.numerator));
    let mut states = Vec::new();
    for mut name in part.chain([own]).filter(|_| of_rows && metric.filter.is_none()) {
        name.retain(|token| !around.heads.contains(&token.root) && !is_aggregate(token));
        if let [state] = &name[..] {
            states.extend(verbs_of(&state.root).chain([state.root.clone()]));
        }
    }
    states
}
