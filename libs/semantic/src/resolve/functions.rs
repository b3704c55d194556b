//! The operators and plain functions of the query language, each with its SQL and its English.
//! They apply alike to the values of a row and to metrics.

use std::ops::RangeInclusive;

use plumbline_context::{Unit, suggest};
use plumbline_proto::Error;

use crate::invalid;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Binding {
    /// A phrase such as "revenue where …", which would take in whatever follows it.
    Clause,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Whole,
}

/// In a template, `{0}` is the first argument, `{*}` all of them, and `{+}` all but the first. A
/// template with no braces goes between the arguments.
#[derive(Debug, PartialEq)]
pub struct Function {
    pub name: &'static str,
    arguments: RangeInclusive<usize>,
    pub binding: Binding,
    sql: &'static str,
    words: &'static str,
}

const MANY: usize = 5000;

const fn function(
    name: &'static str,
    arguments: RangeInclusive<usize>,
    binding: Binding,
    sql: &'static str,
    words: &'static str,
) -> Function {
    Function { name, arguments, binding, sql, words }
}

use Binding::{And, Comparison, Not, Or, Product, Sum, Whole};

#[rustfmt::skip]
static FUNCTIONS: [Function; 50] = [
    function("true", 0..=0, Whole, "true", "true"),
    function("false", 0..=0, Whole, "false", "false"),
    function("null", 0..=0, Whole, "NULL", "no value"),
    function("or", 2..=MANY, Or, " OR ", " or "),
    function("and", 2..=MANY, And, " AND ", " and "),
    function("not", 1..=1, Not, "NOT {0}", "it is not so that {0}"),
    function("=", 2..=2, Comparison, "{0} = {1}", "{0} is {1}"),
    function("!=", 2..=2, Comparison, "{0} != {1}", "{0} is not {1}"),
    function(">", 2..=2, Comparison, "{0} > {1}", "{0} is over {1}"),
    function(">=", 2..=2, Comparison, "{0} >= {1}", "{0} is at least {1}"),
    function("<", 2..=2, Comparison, "{0} < {1}", "{0} is under {1}"),
    function("<=", 2..=2, Comparison, "{0} <= {1}", "{0} is at most {1}"),
    function("in", 2..=MANY, Comparison, "{0} IN ({+})", "{0} is one of {+}"),
    function("not in", 2..=MANY, Comparison, "{0} NOT IN ({+})", "{0} is none of {+}"),
    function("between", 3..=3, Comparison, "({0} >= {1} AND {0} <= {2})", "{0} is from {1} to {2}"),
    function("not between", 3..=3, Comparison, "({0} < {1} OR {0} > {2})", "{0} is outside {1} to {2}"),
    function("is null", 1..=1, Comparison, "{0} IS NULL", "{0} has no value"),
    function("is not null", 1..=1, Comparison, "{0} IS NOT NULL", "{0} has a value"),
    function("is true", 1..=1, Comparison, "ifNull({0} != 0, false)", "{0} is true"),
    function("is not true", 1..=1, Comparison, "ifNull({0} = 0, true)", "{0} is false or has no value"),
    function("is false", 1..=1, Comparison, "ifNull({0} = 0, false)", "{0} is false"),
    function("is not false", 1..=1, Comparison, "ifNull({0} != 0, true)", "{0} is true or has no value"),
    function("like", 2..=2, Comparison, "toString({0}) LIKE {1}", "{0} matches {1}"),
    function("not like", 2..=2, Comparison, "toString({0}) NOT LIKE {1}", "{0} doesn't match {1}"),
    function("ilike", 2..=2, Comparison, "toString({0}) ILIKE {1}", "{0} matches {1} in any letter case"),
    function("not ilike", 2..=2, Comparison, "toString({0}) NOT ILIKE {1}", "{0} doesn't match {1} in any letter case"),
    function("contains", 2..=2, Comparison, "positionCaseInsensitiveUTF8(toString({0}), {1}) > 0", "{0} contains {1}"),
    function("starts_with", 2..=2, Comparison, "startsWith(lowerUTF8(toString({0})), lowerUTF8({1}))", "{0} starts with {1}"),
    function("ends_with", 2..=2, Comparison, "endsWith(lowerUTF8(toString({0})), lowerUTF8({1}))", "{0} ends with {1}"),
    function("+", 2..=2, Sum, "{0} + {1}", "{0} plus {1}"),
    function("-", 2..=2, Sum, "{0} - {1}", "{0} minus {1}"),
    function("||", 2..=2, Sum, "concat(toString({0}), toString({1}))", "{0} followed by {1}"),
    function("*", 2..=2, Product, "{0} * {1}", "{0} times {1}"),
    // ClickHouse would cut a quotient of decimals to the dividend's scale.
    function("/", 2..=2, Product, "toFloat64({0}) / nullIf(toFloat64({1}), 0)", "{0} divided by {1}"),
    function("%", 2..=2, Product, "{0} % nullIf({1}, 0)", "{0} modulo {1}"),
    function("negate", 1..=1, Whole, "negate({0})", "minus {0}"),
    function("float", 1..=1, Whole, "toFloat64({0})", "{0}"),
    function("abs", 1..=1, Whole, "abs({0})", "the size of {0}"),
    function("round", 1..=2, Whole, "round({*})", "{0} rounded"),
    function("floor", 1..=1, Whole, "floor({0})", "{0} rounded down"),
    function("ceil", 1..=1, Whole, "ceil({0})", "{0} rounded up"),
    function("sqrt", 1..=1, Whole, "sqrt(toFloat64({0}))", "the square root of {0}"),
    function("power", 2..=2, Whole, "pow(toFloat64({0}), toFloat64({1}))", "{0} to the power of {1}"),
    function("greatest", 2..=50, Whole, "greatest({*})", "the greatest of ({*})"),
    function("least", 2..=50, Whole, "least({*})", "the least of ({*})"),
    function("coalesce", 2..=50, Whole, "coalesce({*})", "({0}, or else {+})"),
    function("nullif", 2..=2, Whole, "nullIf({0}, {1})", "({0}, unless that is {1})"),
    function("if", 3..=3, Whole, "if({0}, {1}, {2})", "({1} if {0}, otherwise {2})"),
    function("lower", 1..=1, Whole, "lowerUTF8(toString({0}))", "{0} in lower case"),
    function("upper", 1..=1, Whole, "upperUTF8(toString({0}))", "{0} in upper case"),
];

/// A piece of a filled template.
pub enum Part<T> {
    Text(&'static str),
    Argument(T),
}

impl Function {
    pub fn find(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    /// `others` are the functions that the caller knows besides these.
    pub fn called(name: &str, arguments: usize, others: &[&str]) -> Result<&'static Self, Error> {
        let Some(function) = Self::find(name) else {
            let words =
                FUNCTIONS.iter().map(|it| it.name).filter(|it| it.starts_with(char::is_alphabetic));
            let advice = suggest(name, others.iter().copied().chain(words));
            return Err(invalid(format!("`{name}` is no function here. {advice}")));
        };
        match function.arguments.contains(&arguments) {
            true => Ok(function),
            false => Err(invalid(format!("`{name}` can't take {arguments} arguments."))),
        }
    }

    pub fn is_test(&self) -> bool {
        self.binding <= Comparison
    }

    /// Whether an argument in this place needs brackets.
    pub fn encloses(&self, place: usize, argument: Binding) -> bool {
        let is_left_operand = place == 0 && [Sum, Product].contains(&self.binding);
        match self.binding {
            Whole => argument == Binding::Clause,
            _ if argument == self.binding => !is_left_operand,
            Or => argument <= And,
            _ => argument < self.binding,
        }
    }

    /// Its SQL, with each argument as its place.
    pub fn parts(&self, arguments: usize) -> Vec<Part<usize>> {
        parts(self.sql, arguments)
    }

    pub fn sql(&self, arguments: &[Phrase]) -> Phrase {
        self.filled(self.sql, arguments, false)
    }

    pub fn words(&self, arguments: &[Phrase]) -> Phrase {
        self.filled(self.words, arguments, true)
    }

    fn filled(&self, template: &'static str, arguments: &[Phrase], is_english: bool) -> Phrase {
        let text = parts(template, arguments.len()).into_iter().map(|part| match part {
            Part::Text(text) => text.to_owned(),
            // English has no brackets of its own after "the size of".
            Part::Argument(at)
                if is_english && self.binding == Whole && !template.contains('(') =>
            {
                arguments[at].enclosed()
            }
            Part::Argument(at) if self.encloses(at, arguments[at].binding) => {
                arguments[at].enclosed()
            }
            Part::Argument(at) => arguments[at].text.clone(),
        });
        Phrase { text: text.collect(), binding: self.binding }
    }
}

fn parts(template: &'static str, arguments: usize) -> Vec<Part<usize>> {
    let listed = |from: usize, between: &'static str| {
        (from..arguments).flat_map(move |at| [Part::Text(between), Part::Argument(at)]).skip(1)
    };
    if arguments > 0 && !template.contains('{') {
        return listed(0, template).collect();
    }
    let mut parts = Vec::new();
    for (index, piece) in template.split(['{', '}']).enumerate() {
        match piece {
            _ if index % 2 == 0 => parts.push(Part::Text(piece)),
            "*" => parts.extend(listed(0, ", ")),
            "+" => parts.extend(listed(1, ", ")),
            place => parts.extend(place.parse().ok().map(Part::Argument)),
        }
    }
    parts
}

/// SQL or English, and how tightly it holds together.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub binding: Binding,
}

impl Phrase {
    pub fn whole(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: Whole }
    }

    pub fn clause(text: String) -> Self {
        Self { text, binding: Binding::Clause }
    }

    /// In brackets, unless it can't be taken apart.
    pub fn enclosed(&self) -> String {
        if self.binding == Whole { self.text.clone() } else { format!("({})", self.text) }
    }

    /// As it can stand beside "and".
    pub fn conjunct(&self) -> String {
        if self.binding < And { self.enclosed() } else { self.text.clone() }
    }
}

/// A number that is taken from a time, and repeats.
#[derive(Debug, PartialEq)]
pub struct DatePart {
    pub name: &'static str,
    /// What follows `extract_` in MetricFlow's name for it.
    pub short_name: &'static str,
    /// The bucket that it is taken from.
    pub unit: Unit,
    pub function: &'static str,
    /// What an answer shows for 1, 2 and so on.
    pub labels: &'static [&'static str],
}

const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
];

#[rustfmt::skip]
pub static DATE_PARTS: [DatePart; 7] = [
    DatePart { name: "hour_of_day", short_name: "hour", unit: Unit::Hour, function: "toHour", labels: &[] },
    DatePart { name: "weekday", short_name: "dow", unit: Unit::Day, function: "toDayOfWeek", labels: &WEEKDAYS },
    DatePart { name: "day_of_month", short_name: "day", unit: Unit::Day, function: "toDayOfMonth", labels: &[] },
    DatePart { name: "day_of_year", short_name: "doy", unit: Unit::Day, function: "toDayOfYear", labels: &[] },
    DatePart { name: "month_of_year", short_name: "month", unit: Unit::Month, function: "toMonth", labels: &MONTHS },
    DatePart { name: "calendar_quarter", short_name: "quarter", unit: Unit::Month, function: "toQuarter", labels: &[] },
    DatePart { name: "calendar_year", short_name: "year", unit: Unit::Month, function: "toYear", labels: &[] },
];

/// Such as `1 month` or `7 days`.
pub fn length_words(count: i32, unit: Unit) -> String {
    format!("{count} {}{}", unit.name(), if count == 1 { "" } else { "s" })
}
