//! Finds the columns that hold secrets or contact details.

use plumbline_semantic::Type;

use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words};

pub fn hide(found: &mut Found) {
    let mut documents = Vec::new();
    for column in found.columns.iter_mut().filter(|column| is_private(column)) {
        column.is_hidden = true;
        if let Some(document) = &column.document {
            documents.push(document.clone());
            found.doubts.push(format!(
                "`{}` looks private, so all of `{document}` is hidden. To use its other keys, describe a view of them.",
                column.name
            ));
        }
    }
    for column in &mut found.columns {
        column.is_hidden |= documents.contains(column.document.as_ref().unwrap_or(&column.name));
    }
}

fn is_private(column: &Column) -> bool {
    let counts = &column.counts;
    let is_flag = counts.is_all(counts.flags) || column.words.first_in(&HINTS.flag);
    if is_flag || matches!(column.family(), Family::Choice | Family::Fraction) {
        return false;
    }
    // `address2` and `phone_1` are named as `address` and `phone` are.
    let words =
        column.words.0.iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let words = Words(words.filter(|word| !word.is_empty()).map(str::to_owned).collect());
    let mut bare = words.clone();
    bare.0.pop_if(|last| HINTS.private_endings.contains(last));
    let is_named = |name: &String| [&words, &bare].iter().any(|it| it.ends_with(&Words::of(name)));
    // A number of emails is no email, and neither is the time of the last one.
    let is_other_kind = match column.family() {
        Family::Integer => counts.filled > 0 && counts.length() < 7.0 && !words.has("pin"),
        Family::Time => !["birth", "birthdate", "birthday", "dob"].iter().any(|it| words.has(it)),
        _ => false,
    };
    // An account on a blockchain is an address too, and has no spaces.
    let is_postal = (words.last() == "address"
        || words.0.first().is_some_and(|it| it == "address"))
        && !["city", "state", "country", "region", "type"].contains(&words.last())
        && column.family() == Family::Text
        && (counts.is_most(counts.spaced)
            || counts.filled == 0 && !column.r#type.contains("Fixed"));
    HINTS.private.iter().any(is_named) && !is_other_kind
        || is_postal
        || counts.is_most(counts.emails)
        || Type::parse(&column.r#type).is_any(&["IPv"])
}
