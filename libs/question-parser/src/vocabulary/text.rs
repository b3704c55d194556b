//! The words in a context's names, descriptions and SQL.

use plumbline_language::stem;

use crate::words::{self, List, Role, Token, tokenize};

/// The words of a name from the context, which may be in `snake_case` or `camelCase`. Unlike a
/// column's name it may be a brand, so "iOS" and "SaaS" stay whole.
pub fn name_words(name: &str) -> Vec<Token> {
    let mut spaced = String::new();
    let letters: Vec<char> = name.chars().collect();
    for (at, letter) in letters.iter().enumerate() {
        let lower = |at: usize| letters.get(at).is_some_and(|c| c.is_lowercase());
        if at > 0 && letter.is_uppercase() && lower(at - 1) && lower(at + 1) {
            spaced.push(' ');
        }
        spaced.push(*letter);
    }
    tokenize(&spaced)
}

/// The meaningful words of a table's or a column's name.
pub fn column_words(name: &str) -> Vec<Token> {
    let mut tokens = name_words(name.rsplit('.').next().unwrap_or(name));
    tokens.retain(|token| !words::has(List::NameNoise, &token.word));
    tokens
}

/// The names in some SQL, less those of functions and what is quoted.
pub fn columns_in(sql: &str) -> impl Iterator<Item = &str> {
    let code = sql.split('\'').step_by(2);
    let words = code.flat_map(|code| {
        code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
    });
    let names = words.filter(|word| word.starts_with(char::is_alphabetic) && !word.ends_with('('));
    names.map(|name| name.trim_end_matches(|c: char| !c.is_alphanumeric()))
}

/// The roots in the name of the column that a time is, or is first made from.
pub fn time_words(sql: &str) -> Vec<String> {
    columns_in(sql).next().map(|column| roots(&column_words(column))).unwrap_or_default()
}

pub fn first_sentence(description: &str) -> Vec<Token> {
    tokenize(description.split(". ").next().unwrap_or_default())
}

/// The start of a description, as far as it says what a thing is rather than what it isn't.
pub fn plain_start(sentence: &[Token]) -> &[Token] {
    // In "card and cash payments", neither kind alone is what the thing is.
    if sentence.iter().any(|token| words::has(List::DescriptionAlternatives, &token.word)) {
        return &[];
    }
    let ends = |token: &Token| token.word == "," || words::has(List::DescriptionEnds, &token.word);
    sentence.split(ends).next().unwrap_or_default()
}

/// The words and literals of some SQL.
pub fn sql_words(sql: &str) -> Vec<Token> {
    name_words(&sql.replace(|c: char| !c.is_alphanumeric(), " "))
}

pub fn roots(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.root.clone()).collect()
}

/// The roots of the verbs that a noun may come from: "pay" for "payment".
pub fn verbs_of(noun: &str) -> impl Iterator<Item = String> {
    let verbs =
        words::usual(List::NounEndings).iter().filter_map(|ending| noun.strip_suffix(ending));
    verbs.filter(|verb| verb.len() > 2).chain(words::respell(List::NounVerbs, noun)).map(stem::verb)
}

pub fn is_aggregate(token: &Token) -> bool {
    let mut roles = words::roles(std::slice::from_ref(token));
    token.word == "number" || roles.any(|(_, role)| matches!(role, Role::Aggregate(_)))
}
