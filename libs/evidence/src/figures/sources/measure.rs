//! A column of numbers: its cells in order of size, and what kind of quantity it holds.

use bigdecimal::BigDecimal;

use super::statement::{self, Statement};
use crate::figures::text::{Class, PhysicalUnit, Unit, name_words, scale, stems};
use crate::values::decimal;

/// How a column's cells become percentages.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ratio {
    /// They never do.
    Not,
    Fraction,
    Percent,
    BasisPoints,
    /// Nothing tells a fraction from a percentage.
    Either,
}

pub struct Value {
    pub magnitude: f64,
    pub negative: bool,
    pub row: usize,
    pub text: String,
}

impl Value {
    pub fn parse(text: &str, row: usize) -> Option<Self> {
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        Some(Self { magnitude: value.abs(), negative: value < 0.0, row, text: text.to_owned() })
    }

    pub fn exact(&self) -> Option<BigDecimal> {
        decimal(&self.text).map(|value| value.abs())
    }
}

pub struct Measure {
    pub column: usize,
    pub name: String,
    /// The stems of the name's words, without generic ones such as "total".
    pub stems: Vec<String>,
    pub classes: Class,
    /// By magnitude.
    pub values: Vec<Value>,
    pub ratio: Ratio,
    /// The cells are in thousands (3), millions (6) or the like.
    pub scale: Option<i64>,
    pub unit: Option<PhysicalUnit>,
    pub counts: bool,
    /// No cell has decimals.
    pub whole: bool,
    /// A running total.
    pub cumulative: bool,
    /// A positive cell means a rise or a gain.
    pub signed: bool,
    pub constant: bool,
}

impl Measure {
    pub fn new(column: usize, name: &str, mut values: Vec<Value>, sql: &Statement) -> Self {
        values.sort_by(|a, b| a.magnitude.total_cmp(&b.magnitude));
        let (words, classes) = (name_words(name), Class::of_name(name));
        let unnamed = Statement::new(name);
        let expression = sql.expression(name).unwrap_or(&unnamed.parts);
        let counted =
            expression.first().is_some_and(|it| it.starts_with("count") || it.starts_with("uniq"));
        let whole = values.iter().all(|value| !value.text.contains(['.', 'e']));
        // `volume / 1e6 AS volume_m` is in millions, and `volume / 2 AS volume_b` is not in billions.
        let divisor = expression
            .windows(2)
            .filter(|it| it[0] == "/")
            .find_map(|it| statement::number(&it[1]));
        let scale = words.last().filter(|_| words.len() > 1).and_then(|word| scale(word));
        let mut measure = Self {
            column,
            name: name.to_owned(),
            stems: stems(name, Class::GENERIC),
            classes,
            ratio: Ratio::Not,
            unit: PhysicalUnit::of_name(&words)
                .filter(|_| !counted)
                .or_else(|| unit_of(expression)),
            scale: scale.filter(|power| divisor.is_none_or(|it| it >= 10_f64.powi(*power as i32))),
            counts: whole && !divides(expression) && (counted || classes.has(Class::COUNT)),
            signed: !classes.has(Class::DOWN)
                && expression.first().is_none_or(|part| part != "abs")
                && (classes.has(Class::SIGNED) || values.iter().any(|value| value.negative)),
            constant: false,
            whole,
            cumulative: expression.iter().any(|part| part == "over")
                || words.iter().any(|word| word.starts_with("cum") || word == "running"),
            values,
        };
        measure.ratio = measure.ratio_of(&words, expression, sql);
        measure
    }

    fn ratio_of(&self, words: &[String], expression: &[String], sql: &Statement) -> Ratio {
        let small = self.values.last().is_none_or(|largest| largest.magnitude <= 1.0);
        let is_named = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
        let (is_rate, divides) = (self.classes.has(Class::RATE), divides(expression));
        let reads_percent = expression.len() > 1
            && expression.iter().any(|it| Class::of_name(it).has(Class::PERCENT));
        // The SQL outweighs the name: `a / b AS pct` is a fraction.
        let is_quotient = divides && small && !reads_percent && !multiplies(&sql.parts, 100.0);
        if is_named(&["bps", "bp"]) || multiplies(expression, 1e4) {
            Ratio::BasisPoints
        } else if multiplies(expression, 100.0)
            || (self.classes.has(Class::PERCENT) && !is_quotient)
            || (reads_percent && !divides)
        {
            Ratio::Percent
        } else if self.counts || (self.classes.has(Class::MONEY) && !is_rate && !divides) {
            Ratio::Not
        } else if small || divides || is_named(&["ratio", "fraction"]) {
            Ratio::Fraction
        } else if self.whole && !is_rate {
            Ratio::Not
        } else if is_named(&["share"]) {
            Ratio::Percent
        } else {
            Ratio::Either
        }
    }

    /// The powers of ten by which a cell may be multiplied to be shown in `unit`.
    pub fn shifts(&self, unit: Unit) -> Vec<i64> {
        let to_fraction: &[i64] = match self.ratio {
            Ratio::Not => &[],
            Ratio::Fraction => &[0],
            Ratio::Percent => &[-2],
            Ratio::BasisPoints => &[-4],
            Ratio::Either => &[0, -2],
        };
        let shifted = |by: i64| to_fraction.iter().map(|shift| shift + by).collect();
        match unit {
            Unit::Money if self.counts || self.classes.has(Class::PERCENT) => Vec::new(),
            Unit::Money if self.stems.iter().any(|word| word == "cent") => vec![-2],
            Unit::Plain | Unit::Money => [0].into_iter().chain(self.scale).collect(),
            Unit::Times if self.ratio == Ratio::Percent => vec![-2],
            Unit::Times => vec![0],
            Unit::Part => shifted(0),
            Unit::Percent => shifted(2),
            Unit::BasisPoints => shifted(4),
        }
    }

    /// The cells that may lie between two magnitudes once shifted; exact arithmetic decides.
    pub fn between(&self, (low, high): (f64, f64), shift: i64) -> &[Value] {
        let factor = 10_f64.powi(-shift as i32);
        let (low, high) = (low * factor * (1.0 - 1e-12), high * factor * (1.0 + 1e-12));
        let start = self.values.partition_point(|value| value.magnitude < low);
        let end = self.values.partition_point(|value| value.magnitude <= high);
        &self.values[start..end.max(start)]
    }

    pub fn varies(&self) -> bool {
        self.values.first().map(|v| v.magnitude) != self.values.last().map(|v| v.magnitude)
    }
}

/// The unit of `max(duration_ms)`, which arithmetic or counting would change.
fn unit_of(expression: &[String]) -> Option<PhysicalUnit> {
    let changes = |part: &String| {
        ["*", "/", ","].contains(&part.as_str())
            || ["count", "uniq", "multiply", "divide", "intdiv"]
                .iter()
                .any(|it| part.starts_with(it))
    };
    let mut units = expression.iter().filter_map(|part| PhysicalUnit::of_name(&name_words(part)));
    units.next().filter(|_| !expression.iter().any(changes))
}

fn divides(expression: &[String]) -> bool {
    expression.iter().any(|part| part == "/" || part == "divide")
}

fn multiplies(parts: &[String], factor: f64) -> bool {
    let is_factor = |part: &String| statement::number(part) == Some(factor);
    parts.windows(2).any(|w| (w[0] == "*" && is_factor(&w[1])) || (is_factor(&w[0]) && w[1] == "*"))
}
