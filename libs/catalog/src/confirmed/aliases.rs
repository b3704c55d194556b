//! Takes the first period and values out of a statement's column names, where they would mislabel the
//! results for any other.

use plumbline_language::name_words;
use plumbline_sql_lexer::tokens;

/// `words` pairs each run of words with the one to put in its place.
pub fn neutral(sql: &str, words: &[(Vec<String>, String)]) -> String {
    let (all, mut text) = (tokens(sql), sql.to_owned());
    let is_alias = |name| all.windows(2).any(|it| it[0].is("AS") && it[1].name() == Some(name));
    for token in all.iter().rev() {
        let Some(name) = token.name().filter(|name| is_alias(*name)) else { continue };
        let mut parts = name_words(name);
        for (old, new) in words.iter().filter(|(old, _)| !old.is_empty()) {
            if let Some(at) = parts.windows(old.len()).position(|run| run == old) {
                parts.splice(at..at + old.len(), [new.clone()]);
            }
        }
        if parts != name_words(name) {
            parts.dedup();
            // An alias would hide a column of the same name.
            let is_taken = all.iter().any(|it| it.name() == Some(&parts.join("_")));
            parts.extend(is_taken.then(|| "value".to_owned()));
            let start = token.start_in(sql);
            let new = plumbline_sql_lexer::identifier(&parts.join("_"));
            text.replace_range(start..start + token.text.len(), &new);
        }
    }
    text
}
