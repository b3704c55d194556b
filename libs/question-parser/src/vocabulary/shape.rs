//! What a metric's SQL says about the words that fit it.

use plumbline_context::Metric;

use crate::words::{self, Aggregate, List};

/// How a metric combines rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Sum,
    Count,
    Distinct,
    Average,
    Median,
    Maximum,
    Minimum,
    Ratio,
    /// Sums and differences of other figures.
    Balance,
    #[default]
    Other,
}

impl Kind {
    pub fn counts(self) -> bool {
        matches!(self, Self::Count | Self::Distinct)
    }

    /// The word without which a column's name doesn't mean this of it.
    pub fn word(self) -> Option<Aggregate> {
        match self {
            Self::Count | Self::Distinct => Some(Aggregate::Count),
            Self::Average => Some(Aggregate::Average),
            Self::Median => Some(Aggregate::Median),
            Self::Maximum => Some(Aggregate::Maximum),
            Self::Minimum => Some(Aggregate::Minimum),
            _ => None,
        }
    }

    /// Whether a total, and a share of it, mean something.
    pub fn adds_up(self) -> bool {
        self.counts() || matches!(self, Self::Sum | Self::Balance)
    }
}

#[derive(Debug, Default)]
pub struct Shape {
    pub kind: Kind,
    /// The column, if the metric is one function of it over all rows. Empty for `count()`.
    pub column: Option<String>,
}

impl Shape {
    pub fn of(metric: &Metric) -> Self {
        let only = |kind| Self { kind, column: None };
        let sql = match (&metric.expr, &metric.derived) {
            (Some(sql), _) => sql.trim(),
            (_, Some(sum)) if !sum.contains(['/', '*']) => return only(Kind::Balance),
            _ if metric.formula.as_deref().is_some_and(counts_entities) => {
                return only(Kind::Distinct);
            }
            _ => return only(Kind::Ratio),
        };
        let calls: Vec<_> = sql.match_indices('(').filter_map(|(at, _)| call(sql, at)).collect();
        let [(kind, name, argument)] = calls[..] else {
            let adds_up = !calls.is_empty() && calls.iter().all(|(kind, ..)| kind.adds_up());
            return only(match (sql.contains('/'), adds_up) {
                (true, _) => Kind::Ratio,
                (_, true) => Kind::Balance,
                _ => Kind::Other,
            });
        };
        let whole = format!("{name}({argument})");
        let is_whole = sql == whole
            || sql
                .strip_prefix("round(")
                .and_then(|rest| rest.strip_prefix(&whole))
                .is_some_and(|rest| rest.starts_with([',', ')']) && rest.ends_with(')'));
        let lower = argument.to_lowercase();
        let distinct = lower.starts_with("distinct ");
        let kind = match kind {
            Kind::Count if distinct => Kind::Distinct,
            Kind::Sum if lower.replace(' ', "").ends_with(",1,0") || lower.contains("then 1 ") => {
                Kind::Count
            }
            _ => kind,
        };
        let column = argument.rsplit(' ').next().unwrap_or_default().trim_matches(['*', '`']);
        let is_name = argument.split_whitespace().count()
            <= 1 + usize::from(kind == Kind::Distinct && distinct)
            && column.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
        let plain = is_name
            && (is_whole
                || kind == Kind::Median
                    && sql.starts_with(name)
                    && sql.ends_with(&format!(")({argument})")))
            && metric.filter.is_none()
            && metric.condition.is_none()
            && !name.ends_with("If");
        Self { kind, column: plain.then(|| column.to_owned()) }
    }
}

/// Whether a formula is one count of the entities that did something.
fn counts_entities(formula: &str) -> bool {
    let function = formula.split_once('(').map_or("", |(function, _)| function.trim());
    ["funnel", "retained"].contains(&function) && !formula.contains('/')
}

/// The aggregate whose bracket opens at a byte: its kind, name and argument.
fn call(sql: &str, open: usize) -> Option<(Kind, &str, &str)> {
    use Kind::*;
    let name = sql[..open].rsplit(|c: char| !c.is_alphanumeric()).next()?;
    let function = name.trim_end_matches("If").trim_end_matches("Merge").to_lowercase();
    let kinds = [Sum, Count, Distinct, Average, Median, Maximum, Minimum, Other];
    let kind = *kinds.get(words::position(List::Functions, &function)?)?;
    let (argument, rest) = sql[open + 1..].split_once(')')?;
    if kind == Other && argument.trim() == "0.5" {
        return Some((Median, name, rest.strip_prefix('(')?.split_once(')')?.0));
    }
    Some((kind, name, argument))
}

/// What a metric takes from each row, if it is one sum, average or extreme, maybe divided by a number.
pub fn amount_of(metric: &Metric) -> Option<&str> {
    let (function, rest) = metric.expr.as_ref()?.trim().split_once('(')?;
    let mut depth = 1;
    let close = rest.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    let (amount, after) = (&rest[..close], rest[close + 1..].trim());
    let is_scaled = after.strip_prefix('/').is_some_and(|by| by.trim().parse::<f64>().is_ok());
    // A condition makes some rows count as zero, or as one, and a sign makes some cancel others.
    let lower = amount.to_lowercase();
    let is_plain = !["if(", "case ", "distinct ", "sign", "is_", "has_", "=", "<", ">"]
        .iter()
        .any(|part| lower.contains(part));
    (["sum", "avg", "min", "max"].contains(&function)
        && (after.is_empty() || is_scaled)
        && is_plain)
        .then_some(amount)
}
