//! Limits on the size of values that come from a result or from a model.

use bigdecimal::BigDecimal;

/// Parses a decimal of a size that is safe to compute with. A 256-bit integer has 78 digits.
pub fn decimal(text: &str) -> Option<BigDecimal> {
    let value: BigDecimal = (text.len() <= 400).then(|| text.parse().ok())??;
    (value.fractional_digit_count().unsigned_abs() <= 2_000).then_some(value)
}

/// Cuts a text to fit one line of a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 80;
    let kept = text.chars().take(LENGTH).map(|ch| if ch.is_control() { ' ' } else { ch });
    kept.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}
