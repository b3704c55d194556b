//! Numbers as an answer shows them.

use bigdecimal::{BigDecimal, RoundingMode, Signed, Zero};
use plumbline_context::{Metric, Style};

const CURRENCIES: [(&str, &str); 4] = [("USD", "$"), ("EUR", "€"), ("GBP", "£"), ("$", "$")];
const SCALES: [(i64, &str); 4] = [(12, "T"), (9, "B"), (6, "M"), (3, "K")];

#[derive(Clone, Copy, Default)]
pub struct Display<'a> {
    pub style: Style,
    pub decimals: Option<u8>,
    pub unit: Option<&'a str>,
    /// A difference: it has a sign, and one between percentages is in points.
    pub is_change: bool,
    pub is_signed: bool,
}

/// A figure, and the words that follow it.
pub struct Shown {
    pub figure: String,
    pub unit: String,
}

impl<'a> Display<'a> {
    pub fn of(metric: &'a Metric) -> Self {
        let format = metric.format.clone().unwrap_or_default();
        Self {
            style: format.style,
            decimals: format.decimals,
            unit: metric.unit.as_deref(),
            ..Self::default()
        }
    }

    pub fn percent() -> Self {
        Self { style: Style::Percent, decimals: Some(1), ..Self::default() }
    }

    /// None if the cell is no finite number.
    pub fn show(&self, cell: &str) -> Option<Shown> {
        let value =
            cell.parse::<BigDecimal>().ok().filter(|v| v.fractional_digit_count().abs() < 400)?;
        let currency = CURRENCIES.iter().find(|(code, _)| Some(*code) == self.unit);
        let currency = currency.filter(|_| self.style != Style::Percent).map(|(_, sign)| *sign);
        let shift = |power: i64| value.abs() * BigDecimal::new(1.into(), power);
        let scale = SCALES.iter().find(|(power, _)| shift(*power) >= 1);
        let (size, suffix) = match (self.style, scale) {
            (Style::Percent, _) => (shift(-2), if self.is_change { "" } else { "%" }),
            (Style::Compact, Some((power, suffix))) => (shift(*power), *suffix),
            _ => (value.abs(), ""),
        };
        let sign = match () {
            _ if value.is_negative() => "-",
            _ if value.is_positive() && (self.is_change || self.is_signed) => "+",
            _ => "",
        };
        let unit = match (self.style, self.unit) {
            (Style::Percent, _) if self.is_change => " percentage points".to_owned(),
            (Style::Number | Style::Compact, Some(unit)) if currency.is_none() => {
                format!(" {unit}")
            }
            _ => String::new(),
        };
        let digits = grouped(&self.rounded(&size, currency.is_some()));
        Some(Shown { figure: format!("{sign}{}{digits}{suffix}", currency.unwrap_or("")), unit })
    }

    /// What isn't zero never shows as zero.
    fn rounded(&self, size: &BigDecimal, is_money: bool) -> String {
        let to = |decimals: i64| size.with_scale_round(decimals, RoundingMode::HalfUp);
        let significant = |digits: i64| to(digits - 1 - size.order_of_magnitude()).normalized();
        let fixed = match self.decimals {
            Some(decimals) => Some(i64::from(decimals)),
            None => (is_money && (*size >= 1 || to(2) == *size)).then_some(2),
        };
        let rounded = match fixed {
            Some(decimals) if size.is_zero() => return format!("{:.*}", decimals as usize, 0.0),
            Some(decimals) if to(decimals).is_zero() => significant(2),
            Some(decimals) => to(decimals),
            None if size.is_zero() => return "0".to_owned(),
            None if *size >= 10 => to(2).normalized(),
            None => significant(4),
        };
        rounded.to_plain_string()
    }
}

fn grouped(number: &str) -> String {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + fraction
}
