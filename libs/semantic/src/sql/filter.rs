//! Dimensions as keys to group by, and as conditions.

use plumbline_context::Dimension;

use super::text::{conjunct, dimension_sql, literal, operand};
use super::{Known, per_row};
use crate::request::{Request, Selection, distinct};

const TEXT: [&str; 2] = ["String", "FixedString"];

/// A row is in the group of each of its array's values once.
pub fn group_key(request: &Request, dimension: &Dimension, known: &Known) -> String {
    let key = folded(dimension, known);
    request.unnested(&key).map_or(key, |unnested| unnested.each_once())
}

/// An owner's condition.
pub fn declared(request: &Request, sql: &str) -> String {
    if request.unnested(sql).is_some() { per_row(sql) } else { conjunct(sql) }
}

/// On an array that is grouped by, a filter picks groups. On any other, it picks whole rows.
pub fn condition(request: &Request, selection: &Selection, known: &Known) -> String {
    let dimension = &selection.dimension;
    let key = folded(dimension, known);
    let is_grouped_by = request.groups.iter().any(|group| group.name == dimension.name);
    if is_grouped_by || request.unnested(&key).is_none() {
        return test(&group_key(request, dimension, known), selection, known);
    }
    let has_any = per_row(&test(&key, &Selection { exclude: false, ..selection.clone() }, known));
    if selection.exclude { format!("NOT {has_any}") } else { has_any }
}

fn folded(dimension: &Dimension, known: &Known) -> String {
    let sql = dimension_sql(dimension);
    let found = known.of(&sql);
    match (dimension.ignore_case && found.may_be(&TEXT), dimension.identifier) {
        (false, _) => sql,
        (true, true) => format!("lower({sql})"),
        (true, false) if found.is_any(&["String"]) => format!("lowerUTF8({sql})"),
        (true, false) => format!("lowerUTF8(toString({sql}))"),
    }
}

fn test(key: &str, selection: &Selection, known: &Known) -> String {
    let Selection { dimension, values, exclude } = selection;
    let found = known.of(&dimension_sql(dimension));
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
    if *exclude && found.nullable { format!("({test} OR {key} IS NULL)") } else { test }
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
