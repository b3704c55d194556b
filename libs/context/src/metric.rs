//! A metric in a table's file.

use plumbline_sql_lexer::{is_column, tokens};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Unit;

/// A figure with one agreed definition. Give exactly one of `expr`, `ratio`, `derived` and `formula`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Metric {
    pub name: String,
    /// The name as answers show it.
    pub label: Option<String>,
    #[serde(default)]
    pub description: String,
    /// A SQL aggregate, such as `sum(total)` or `uniqExact(customer_id)`.
    pub expr: Option<String>,
    /// One metric divided by another. NULL where the divisor is zero.
    pub ratio: Option<Ratio>,
    /// SQL arithmetic over other metrics, such as `inflow - outflow`.
    pub derived: Option<String>,
    /// An expression as a query would give it, such as `rolling(active_users, 7 days)`.
    pub formula: Option<String>,
    /// The rows that count, as SQL over this table.
    pub filter: Option<String>,
    /// The rows that count, as a query would give them. It may name related tables' dimensions.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// For a level, such as a balance, which adds up across entities but not over time.
    pub semi_additive: Option<SemiAdditive>,
    /// Its value where it has no rows. Absent means 0 for a sum or count, and otherwise no value.
    pub when_empty: Option<WhenEmpty>,
    /// A series of it has every bucket, even those with no rows.
    #[serde(default)]
    pub fill: bool,
    /// The grain of `metric_time` in a query that gives none.
    pub grain: Option<Unit>,
    /// The time column for this metric, if not the table's.
    pub time: Option<String>,
    /// Dimensions across which the metric means nothing, as a token amount across tokens. Each is
    /// grouped by unless the question fixes it to one value.
    #[serde(default)]
    pub per: Vec<String>,
    /// What "best" and "worst" mean.
    pub better: Option<Better>,
    pub unit: Option<String>,
    pub format: Option<Format>,
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// A guess that no owner has confirmed. Its answers are traced, never governed.
    #[serde(default)]
    pub draft: bool,
}

impl Metric {
    /// Its `expr`, `ratio`, `derived` or `formula`, as a catalogue shows it.
    pub fn definition(&self) -> String {
        let ratio = self.ratio.as_ref().map(|it| format!("{} / {}", it.numerator, it.denominator));
        let mut ways = [&self.expr, &ratio, &self.derived, &self.formula].into_iter().flatten();
        let text = ways.next().map_or("", |text| text.trim());
        let Some(rule) = &self.semi_additive else { return text.to_owned() };
        let pick = if rule.pick == Pick::First { "first" } else { "last" };
        let time = rule.time.as_ref().map_or(String::new(), |time| format!(", {time}"));
        let by = if rule.entity.is_empty() { "" } else { " by " };
        format!("{pick}({text}{time}{by}{})", rule.entity.join(", "))
    }

    /// Its `filter` and its `where` as one condition, as a catalogue shows them.
    pub fn conditions(&self) -> Option<String> {
        match (&self.filter, &self.condition) {
            (Some(sql), Some(other)) => Some(format!("({}) and ({})", sql.trim(), other.trim())),
            (sql, other) => sql.clone().or(other.clone()),
        }
    }

    /// The metrics that `ratio` or `derived` names, each as `name` or `db.table.name`.
    pub fn operands(&self) -> Vec<String> {
        let of_ratio =
            self.ratio.iter().flat_map(|it| [it.numerator.clone(), it.denominator.clone()]);
        let tokens = tokens(self.derived.as_deref().unwrap_or_default());
        let starts = (0..tokens.len()).filter(|at| is_column(&tokens, *at));
        of_ratio.chain(starts.map(|at| dotted_name(&tokens[at..]).join("."))).collect()
    }
}

/// The parts of the name that the tokens begin with, such as `shop`, `orders` and `revenue`.
pub fn dotted_name<'a>(tokens: &[plumbline_sql_lexer::Token<'a>]) -> Vec<&'a str> {
    let rest = tokens.get(1..).unwrap_or_default().chunks_exact(2);
    let rest = rest.map_while(|pair| pair[1].name().filter(|_| pair[0].is(".")));
    tokens.first().and_then(|first| first.name()).into_iter().chain(rest).collect()
}

/// Only the first or last of the matching rows count, in the period or in each bucket of it.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SemiAdditive {
    pub pick: Pick,
    /// The dimension or column that orders the rows. Absent means the metric's time.
    pub time: Option<String>,
    /// Each value of these dimensions or columns has its own first or last time.
    #[serde(default)]
    pub entity: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pick {
    First,
    Last,
}

/// A whole number, or `no_value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a whole number or `no_value`")]
pub enum WhenEmpty {
    Number(i64),
    Word(NoValue),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoValue {
    NoValue,
}

/// The direction in which a metric improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Higher,
    Lower,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ratio {
    pub numerator: String,
    pub denominator: String,
}

/// How an answer's text shows a metric. Receipts always keep the exact value.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Format {
    #[serde(default)]
    pub style: Style,
    /// Digits after the point.
    pub decimals: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `1,204.5`
    #[default]
    Number,
    /// A fraction shown times 100: `12.5%`
    Percent,
    /// `1.2M`
    Compact,
}
