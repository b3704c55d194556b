//! Classifies a change of a column's type.

use super::shape::bare_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// The stored bytes stay as they are.
    Metadata,
    Lossless,
    DropsNull,
    Parses,
    Lossy,
}

pub fn classify(old: &str, new: &str) -> Conversion {
    let (old, new) = (old.replace(' ', ""), new.replace(' ', ""));
    let (from, to) = (bare_type(&old), bare_type(&new));
    let same_bytes =
        from == to || extends_enum(from, to) || [from, to].map(family) == ["DateTime"; 2];
    if old.contains("Nullable(") && !new.contains("Nullable(") {
        Conversion::DropsNull
    } else if same_bytes && old.replace(from, "") == new.replace(to, "") {
        Conversion::Metadata
    } else if same_bytes || to == "String" || widens(from, to) {
        Conversion::Lossless
    } else if matches!(family(from), "String" | "FixedString") {
        Conversion::Parses
    } else {
        Conversion::Lossy
    }
}

fn family(kind: &str) -> &str {
    kind.split('(').next().unwrap_or(kind)
}

fn arguments(kind: &str) -> Vec<&str> {
    kind.split_once('(')
        .map_or(Vec::new(), |(_, rest)| rest.trim_end_matches(')').split(',').collect())
}

fn extends_enum(from: &str, to: &str) -> bool {
    from.starts_with("Enum")
        && [family(from), "Enum"].contains(&family(to))
        && arguments(from).iter().all(|value| arguments(to).contains(value))
}

/// Whether an integer type is signed, and the bits that it has for magnitude.
fn integer(kind: &str) -> Option<(bool, u32)> {
    let bits: u32 = kind.trim_start_matches('U').strip_prefix("Int")?.parse().ok()?;
    let signed = kind.starts_with('I');
    Some((signed, bits.saturating_sub(signed.into())))
}

/// The digits of a decimal before and after its point.
fn decimal(kind: &str) -> Option<(u32, u32)> {
    let numbers: Vec<u32> = arguments(kind).iter().filter_map(|n| n.parse().ok()).collect();
    let (precision, scale) = match (family(kind), &numbers[..]) {
        ("Decimal", &[precision, scale]) => (precision, scale),
        ("Decimal32", &[scale]) => (9, scale),
        ("Decimal64", &[scale]) => (18, scale),
        ("Decimal128", &[scale]) => (38, scale),
        ("Decimal256", &[scale]) => (76, scale),
        _ => return None,
    };
    Some((precision.checked_sub(scale)?, scale))
}

fn widens(from: &str, to: &str) -> bool {
    if let (Some(from), Some(to)) = (integer(from), integer(to)) {
        return (to.0 || !from.0) && to.1 >= from.1;
    }
    if let (Some(from), Some(to)) = (decimal(from), decimal(to)) {
        return to.0 >= from.0 && to.1 >= from.1;
    }
    match (family(from), family(to)) {
        ("Float32", "Float64") | ("Date", "Date32") | ("Date" | "DateTime", "DateTime64") => true,
        ("DateTime64", "DateTime64") => arguments(to).first() >= arguments(from).first(),
        (_, "Float64") => integer(from).is_some_and(|(_, bits)| bits <= 32),
        _ => false,
    }
}
