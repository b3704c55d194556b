//! Bounds on the text that comes in and goes out.

use plumbline_proto::Error;

use crate::invalid;

/// The most text that one search or read returns.
pub const MAX_OPENED_BYTES: usize = 16_000;
const MAX_ARGUMENT_BYTES: usize = 1_000;
const MAX_LISTED: usize = 100;

pub fn bounded<'a>(name: &str, argument: &'a str) -> Result<&'a str, Error> {
    if argument.len() > MAX_ARGUMENT_BYTES {
        return Err(invalid(format!(
            "The {name} is over {MAX_ARGUMENT_BYTES} bytes. Give a shorter one."
        )));
    }
    Ok(argument)
}

/// Models often send an empty string for an argument that they mean to leave out.
pub fn optional<'a>(name: &str, argument: Option<&'a str>) -> Result<Option<&'a str>, Error> {
    argument
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .map(|text| bounded(name, text))
        .transpose()
}

/// The names to choose from, for an error's message.
pub fn listing(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let shown: Vec<_> =
        names.iter().take(MAX_LISTED).map(|name| head(name.as_ref(), 300)).collect();
    match names.len() {
        0 => "none".to_owned(),
        1..=MAX_LISTED => shown.join("; "),
        all => format!("{}; and {} more", shown.join("; "), all - MAX_LISTED),
    }
}

/// At most `bytes` from the start. The cut avoids a number, since half of one would be quoted as
/// a figure that the source doesn't hold.
pub fn head(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let cut = &text[..text.floor_char_boundary(bytes)];
    Some(cut.trim_end_matches(is_in_number)).filter(|kept| !kept.is_empty()).unwrap_or(cut)
}

/// At most `bytes` of a line, from a little before the byte `at`, with `…` where it was cut.
pub fn around(line: &str, at: usize, bytes: usize) -> String {
    let (before, rest) = line.split_at(line.floor_char_boundary(at.saturating_sub(bytes / 4)));
    let (opening, rest) =
        if before.is_empty() { ("", rest) } else { ("…", rest.trim_start_matches(is_in_number)) };
    let kept = head(rest, bytes);
    format!("{opening}{kept}{}", if kept.len() < rest.len() { "…" } else { "" })
}

fn is_in_number(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | ',' | '_' | '-')
}

/// The number, from 1, of the line at this index.
pub fn line_number(index: usize) -> u32 {
    u32::try_from(index + 1).unwrap_or(u32::MAX)
}
