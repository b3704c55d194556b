//! Makes a model's or an author's text fit on a line.

/// `text` with single spaces and no control characters, cut to `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if line.chars().nth(limit).is_none() {
        return line;
    }
    line.chars().take(limit - 1).chain(['…']).collect()
}
