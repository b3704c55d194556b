//! A dimension's values as a condition, in the type in which they are stored.

use plumbline_context::Dimension;

use crate::lists::distinct;
use crate::resolve::Selection;
use crate::sql::{Type, dimension_sql, literal, operand};

const TEXT: [&str; 2] = ["String", "FixedString"];

/// For a dimension of the table that is read, which is no array.
pub fn among(dimension: &Dimension, selection: &Selection, found: &Type) -> String {
    test(&folded(dimension, &dimension_sql(dimension), found), dimension, selection, found)
}

/// A number that is a whole one stays exact, however long it is.
pub fn number(digits: &str) -> String {
    integer(digits).unwrap_or_else(|| digits.to_owned())
}

pub fn folded(dimension: &Dimension, sql: &str, found: &Type) -> String {
    match (dimension.ignore_case && found.may_be(&TEXT), dimension.identifier) {
        (false, _) => sql.to_owned(),
        (true, true) => format!("lower({sql})"),
        (true, false) if found.is_any(&["String"]) => format!("lowerUTF8({sql})"),
        (true, false) => format!("lowerUTF8(toString({sql}))"),
    }
}

pub fn test(key: &str, dimension: &Dimension, selection: &Selection, found: &Type) -> String {
    let Selection { values, exclude, keeps_nulls, .. } = selection;
    let mut key = operand(key);
    let folds = dimension.ignore_case;
    if found.is_any(&["Enum"]) || found.is_any(&["FixedString"]) && values.len() > 1 {
        // An unknown name or a long text matches nothing, where the type itself might raise an error.
        key =
            if folds { format!("lowerUTF8(toString({key}))") } else { format!("toString({key})") };
    }
    let constant = |value: &String| match () {
        _ if found.is_any(&["Int", "UInt"]) => integer(value),
        _ if found.is_any(&["Bool"]) => integer(value).filter(|n| n == "0" || n == "1"),
        _ if folds && dimension.identifier => Some(literal(&value.to_ascii_lowercase())),
        _ if folds => Some(literal(&value.to_lowercase())),
        _ => Some(literal(value)),
    };
    let constants = distinct(values.iter().filter_map(constant));
    let test = match (&constants[..], exclude) {
        ([], _) => return exclude.to_string(),
        ([one], false) => format!("{key} = {one}"),
        ([one], true) => format!("{key} != {one}"),
        (all, false) => format!("{key} IN ({})", all.join(", ")),
        (all, true) => format!("{key} NOT IN ({})", all.join(", ")),
    };
    if *exclude && *keeps_nulls && found.nullable {
        format!("({test} OR {key} IS NULL)")
    } else {
        test
    }
}

/// None for a value that no integer equals. Past 64 bits a bare number would be read as a float.
fn integer(value: &str) -> Option<String> {
    let value = value.trim().to_lowercase();
    let digits = value.strip_prefix('-').unwrap_or(&value);
    match value.as_str() {
        "true" => Some("1".to_owned()),
        "false" => Some("0".to_owned()),
        _ if !(1..=78).contains(&digits.len()) || !digits.bytes().all(|b| b.is_ascii_digit()) => {
            None
        }
        _ if digits.len() <= 18 => value.parse::<i64>().ok().map(|number| number.to_string()),
        _ if value.starts_with('-') => Some(format!("toInt256('{value}')")),
        _ => Some(format!("toUInt256('{value}')")),
    }
}
