//! Finds the table that a correction tells us to use. If that is unclear, it finds none.

use plumbline_proto::FeedbackRequest;

use crate::answered::distinct;
use crate::words::Words;

/// The most words of a name such as "settled orders" that are looked at.
const LONGEST_NAME: usize = 4;

/// `known` are the tables that the asker may read, and `used` those that the answer did.
pub fn find(text: &str, known: &[&str], used: &[String]) -> Option<String> {
    let text = text.replace(". ", ",").replace(" - ", ",").replace(" but ", ",");
    let clauses = text.split([',', ';', ':', '!', '?', '(', ')', '—', '\n']);
    let named = clauses.flat_map(|clause| in_clause(clause, known, used));
    let mut named = distinct(named.filter(|table| !used.contains(table)));
    named.pop().filter(|_| named.is_empty())
}

fn in_clause(clause: &str, known: &[&str], used: &[String]) -> Vec<String> {
    let bare = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = clause.split_whitespace().map(bare).collect();
    let turns = |at: &usize| Words::of(&words[*at..].join(" ")).start_with("turns");
    let words = &words[..(0..words.len()).find(turns).unwrap_or(words.len())];
    let pointers = (0..words.len()).filter(|at| Words::of(words[*at]).are("pointers"));
    pointers.filter_map(|at| at_start(&words[at + 1..], known, used)).collect()
}

/// The table that the first of these words name.
fn at_start(words: &[&str], known: &[&str], used: &[String]) -> Option<String> {
    let words = words.iter().copied().skip_while(|word| Words::of(word).are("articles"));
    let words: Vec<&str> = words.take(LONGEST_NAME + 1).collect();
    let first = *words.first()?;
    if let Some((database, _)) = first.split_once('.') {
        // Otherwise "example.com", "1.5" or "orders.total" would pass for a table.
        let is_database = known.iter().any(|name| name.split('.').next() == Some(database));
        return (is_database && FeedbackRequest::is_table(first)).then(|| first.to_owned());
    }
    let name = match words.iter().position(|word| Words::of(word).are("table nouns")) {
        Some(0) => Words::of(words.get(1)?),
        Some(noun) => Words::of(&words[..noun].join(" ")),
        None if first.contains('_') => Words::of(first),
        None => return None,
    };
    let parts = |table: &str| Words::of(table.rsplit('.').next().unwrap_or_default());
    let exact: Vec<&&str> = known.iter().filter(|table| parts(table) == name).collect();
    let partly = known.iter().filter(|table| {
        !used.iter().any(|it| it == **table) && name.0.iter().all(|it| parts(table).0.contains(it))
    });
    match if exact.is_empty() { partly.collect() } else { exact }[..] {
        [only] if !name.0.is_empty() => Some((*only).to_owned()),
        _ => None,
    }
}
