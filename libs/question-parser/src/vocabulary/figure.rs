//! Figures that no metric declares, but that a query can make from one.

use plumbline_proto::{Comparison, Grain};

use super::Vocabulary;
use super::dimension::Axis;
use super::metric::MetricWords;
use super::shape::Kind;
use super::table::TableWords;
use crate::words::{self, Aggregate, unit_name};

/// The numbers are positions among one table's metrics and amounts.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// "Median order value".
    OfRows { statistic: Aggregate, amount: usize },
    /// "Average daily revenue".
    OfGroups { statistic: Aggregate, metric: usize, axis: Axis },
    /// "How many buyers placed at least 5 orders", or what share of them did.
    Passing { metric: usize, axis: Axis, tests: Vec<(Comparison, String)>, as_share: bool },
    /// "Revenue per session". The divisor is `db.table.name`.
    Quotient { metric: usize, divisor: String, as_percentage: bool },
}

/// Each comparison as a query writes it, and as a question does.
pub const COMPARISONS: [(Comparison, &str, &str); 5] = [
    (Comparison::Greater, ">", "more than"),
    (Comparison::AtLeast, ">=", "at least"),
    (Comparison::Less, "<", "less than"),
    (Comparison::AtMost, "<=", "at most"),
    (Comparison::Equal, "=", "exactly"),
];

/// A comparison's sign and its words.
pub fn written(comparison: Comparison) -> (&'static str, &'static str) {
    let (_, sign, words) =
        COMPARISONS.into_iter().find(|it| it.0 == comparison).unwrap_or(COMPARISONS[4]);
    (sign, words)
}

/// Each statistic's function, kind and word.
const STATISTICS: [(Aggregate, &str, Kind, &str); 5] = [
    (Aggregate::Total, "sum", Kind::Sum, "total"),
    (Aggregate::Average, "avg", Kind::Average, "average"),
    (Aggregate::Median, "median", Kind::Median, "median"),
    (Aggregate::Maximum, "max", Kind::Maximum, "maximum"),
    (Aggregate::Minimum, "min", Kind::Minimum, "minimum"),
];

/// The call of a statistic, its kind and its word. `by` ends the call.
fn call(statistic: Aggregate, of: &str, by: &str) -> Option<(String, Kind, String)> {
    if let Aggregate::Percentile(level) = statistic {
        return Some((
            format!("percentile({of}, {level}{by})"),
            Kind::Other,
            format!("p{level:02}"),
        ));
    }
    let (_, function, kind, word) = STATISTICS.into_iter().find(|it| it.0 == statistic)?;
    Some((format!("{function}({of}{by})"), kind, word.to_owned()))
}

impl Figure {
    /// The figure as if it were a metric. Its `id` is its expression.
    pub fn words(&self, table: &TableWords, vocabulary: &Vocabulary) -> Option<MetricWords> {
        match self {
            Self::OfRows { statistic, amount } => {
                let amount = &table.amounts[*amount];
                let (id, kind, word) = call(*statistic, &amount.sql, "")?;
                let (name, row) = (&amount.spoken, table.row_noun.as_ref()?);
                let spellings =
                    vec![format!("{word} {row} {name}"), format!("{word} {name} per {row}")];
                Some(made_from(&amount.metric, amount.metric.base, id, kind, spellings))
            }
            Self::OfGroups { statistic, metric, axis } => {
                let (base, group) = (&table.metrics[*metric], Grouping::of(*axis, table));
                let (id, kind, word) = call(*statistic, &base.id, &format!(" by {}", group.key))?;
                let spell = |name| match axis {
                    Axis::Time(Grain::Day) => format!("{word} daily {name}"),
                    Axis::Time(unit) if *unit != Grain::Minute => {
                        format!("{word} {}ly {name}", group.noun)
                    }
                    _ => format!("{word} {name} per {}", group.noun),
                };
                let spellings = base.spellings.iter().map(spell).collect();
                let figure = made_from(base, Some(*metric), id + &group.condition, kind, spellings);
                Some(MetricWords { over_unit: group.unit, quantity: base.kind.counts(), ..figure })
            }
            Self::Passing { metric, axis, tests, as_share } => {
                Some(passing(*metric, Grouping::of(*axis, table), tests, *as_share, table))
            }
            Self::Quotient { metric, divisor, as_percentage } => {
                let (base, (other, below)) = (&table.metrics[*metric], vocabulary.metric(divisor)?);
                let (scale, link) = if *as_percentage {
                    ("100 * ", "as a percentage of")
                } else {
                    ("", "divided by")
                };
                let spell = |name| format!("{name} {link} {}", below.spellings[0]);
                let (id, spellings) =
                    (format!("{scale}{} / {divisor}", base.id), base.spellings.iter().map(spell));
                let figure = made_from(base, Some(*metric), id, Kind::Ratio, spellings.collect());
                Some(MetricWords {
                    others: Vec::from_iter((other.name != table.name).then(|| other.name.clone())),
                    money: base.money && !below.money,
                    timed: base.timed && below.timed,
                    better: None,
                    ..figure
                })
            }
        }
    }

    /// The figure that has this expression, if it is one that the parser would write.
    pub fn read(text: &str, table: &TableWords, vocabulary: &Vocabulary) -> Option<MetricWords> {
        let words: Vec<_> = text.split(['(', ')', ',', ' ']).filter(|it| !it.is_empty()).collect();
        let after = |mark: &str| words.iter().skip_while(|word| **word != mark).nth(1).copied();
        let statistic = match STATISTICS.iter().find(|it| words.first() == Some(&it.1)) {
            Some(known) => Some(known.0),
            None => words.iter().find_map(|word| word.parse().ok()).map(Aggregate::Percentile),
        };
        let metric =
            words.iter().find_map(|word| table.metrics.iter().position(|it| it.id == *word));
        let axis = after("by").and_then(|key| {
            let is_key = |at: &usize| Grouping::of(Axis::Dimension(*at), table).key == key;
            let dimension = (0..table.dimensions.len()).find(is_key).map(Axis::Dimension);
            words::grain(key).map(Axis::Time).or(dimension)
        });
        let tests = words.windows(2).filter_map(|pair| {
            Some((COMPARISONS.iter().find(|it| it.1 == pair[0])?.0, pair[1].to_owned()))
        });
        let amount =
            table.amounts.iter().position(|amount| text.contains(&format!("({}", amount.sql)));
        let (tests, as_share) = (tests.collect(), text.starts_with("avg"));
        let guesses = [
            statistic.zip(amount).map(|(statistic, amount)| Self::OfRows { statistic, amount }),
            statistic.zip(metric).zip(axis).map(|((statistic, metric), axis)| Self::OfGroups {
                statistic,
                metric,
                axis,
            }),
            metric.zip(axis).map(|(metric, axis)| Self::Passing { metric, axis, tests, as_share }),
            metric.zip(after("/")).map(|(metric, divisor)| Self::Quotient {
                metric,
                divisor: divisor.to_owned(),
                as_percentage: text.starts_with("100"),
            }),
        ];
        let mut figures = guesses.iter().flatten().filter_map(|it| it.words(table, vocabulary));
        figures.find(|figure| figure.id == text)
    }
}

/// The finer groups that a figure is an aggregate over.
struct Grouping {
    key: String,
    noun: String,
    /// Rows with no buyer are not those of one more buyer.
    condition: String,
    unit: Option<Grain>,
}

impl Grouping {
    fn of(axis: Axis, table: &TableWords) -> Self {
        match axis {
            Axis::Time(unit) => {
                let key = unit_name(unit);
                Self { noun: key.clone(), key, condition: String::new(), unit: Some(unit) }
            }
            Axis::Dimension(at) => {
                let dimension = &table.dimensions[at];
                let key = dimension.entity.as_ref().unwrap_or(&dimension.name).clone();
                let condition = format!(" where {key} is not null");
                let noun = dimension.spoken.trim_end_matches(" name").to_owned();
                Self { key, noun, condition, unit: None }
            }
        }
    }
}

fn passing(
    metric: usize,
    group: Grouping,
    tests: &[(Comparison, String)],
    as_share: bool,
    table: &TableWords,
) -> MetricWords {
    let (base, Grouping { key, noun, condition, unit }) = (&table.metrics[metric], group);
    let all = |write: &dyn Fn((&str, &str), &str) -> String| {
        let tests = tests.iter().map(|(comparison, number)| write(written(*comparison), number));
        tests.collect::<Vec<_>>().join(" and ")
    };
    let test = all(&|(sign, _), number| format!("{} {sign} {number}", base.id));
    let (id, kind, lead) = match as_share {
        true => (format!("avg({test} by {key}){condition}"), Kind::Ratio, "share"),
        false => (
            format!("count({} by {key} having {test}){condition}", base.id),
            Kind::Distinct,
            "number",
        ),
    };
    let bounds = all(&|(_, words), number| format!("{words} {number}"));
    let spell = |name| format!("{lead} of {noun}s with {bounds} {name}");
    let figure =
        made_from(base, Some(metric), id, kind, base.spellings.iter().map(spell).collect());
    MetricWords {
        unit: None,
        money: false,
        percent: as_share,
        better: None,
        over_unit: unit,
        ..figure
    }
}

/// A figure has the rows, the time and the unit of its metric, but none of its names.
fn made_from(
    metric: &MetricWords,
    base: Option<usize>,
    id: String,
    kind: Kind,
    spellings: Vec<String>,
) -> MetricWords {
    MetricWords {
        is_formula: id.contains(" by "),
        id,
        kind,
        spellings,
        base,
        names: Vec::new(),
        rate_of: Vec::new(),
        counts_rows: false,
        quantity: false,
        mean: false,
        ..metric.clone()
    }
}
