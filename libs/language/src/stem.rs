//! The forms under which two lower-case words count as the same. A stem need not be a word.
//!
//! | Function | Treats as one word |
//! |---|---|
//! | [`noun`] | singular and plural, and the usual abbreviations |
//! | [`verb`] | those, and a verb's tenses |
//! | [`search`] | those, and words derived from each other |
//!
//! Only [`search`] uses Snowball. Snowball gives one stem to "customer" and "custom", and to
//! "active", "activity" and "activation". That suits ranking, but a parser that must account for
//! every word would answer with the wrong metric. The other two therefore remove only inflections.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// Each entry is a word's usual spelling, followed by the others.
const SPELLINGS: &str = "average|avg quantity|qty percent|pct maximum|max minimum|min amount|amt \
    person|people child|children index|indices|indexes destination|dest|dst source|src \
    cancelled|canceled center|centre|centers|centres color|colour|colors|colours \
    license|licence|licenses|licences organization|organisation|organizations|organisations \
    utilization|utilisation cancellation|cancelation|cancelations revenue|rev transaction|txn|txns";

const IRREGULAR_VERBS: &str = "sell|sold pay|paid buy|bought spend|spent send|sent lose|lost \
    win|won hold|held lend|lent withdraw|withdrawn|withdrew burn|burnt build|built \
    write|written|wrote give|given|gave take|taken|took drive|driven fly|flown|flew \
    ride|ridden|rode show|shown leave|left";

type Respellings = LazyLock<HashMap<&'static str, &'static str>>;
static USUAL_SPELLING: Respellings = LazyLock::new(|| respellings(SPELLINGS));
static INFINITIVE: Respellings = LazyLock::new(|| respellings(IRREGULAR_VERBS));

fn respellings(entries: &'static str) -> HashMap<&'static str, &'static str> {
    let entries = entries.split_whitespace().filter_map(|entry| entry.split_once('|'));
    entries.flat_map(|(usual, others)| others.split('|').map(move |it| (it, usual))).collect()
}

/// The stem shared by "city" and "cities", or by "qty" and "quantity".
pub fn noun(word: &str) -> String {
    let word = USUAL_SPELLING.get(word).copied().unwrap_or(word);
    if let Some(start) = word.strip_suffix("people") {
        return format!("{start}person");
    }
    if !word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.') {
        return word.to_owned();
    }
    let word = without_s(word);
    if let Some(rest) = word.strip_suffix("ie").filter(|rest| rest.len() > 1) {
        return format!("{rest}y");
    }
    let takes_es = |rest: &&str| ["s", "x", "z", "ch", "sh"].iter().any(|end| rest.ends_with(end));
    let rest = word.strip_suffix('e').filter(|rest| rest.len() > 2).filter(takes_es);
    rest.map_or(word, without_s).to_owned()
}

/// Of the words of three letters, only abbreviations such as "ids" lose their s.
fn without_s(word: &str) -> &str {
    let is_abbreviation =
        || word.len() == 3 && !word.ends_with("us") && !word[1..].contains(['a', 'e', 'i', 'o']);
    let rest = word.strip_suffix('s').filter(|rest| !rest.ends_with('s'));
    rest.filter(|_| word.len() > 3 || is_abbreviation()).unwrap_or(word)
}

/// The stem shared by "ships", "shipped" and "shipping", or by "sell" and "sold".
pub fn verb(word: &str) -> String {
    let word = word.strip_suffix('s').filter(|singular| singular.ends_with("ing")).unwrap_or(word);
    let word = INFINITIVE.get(word).copied().unwrap_or(word);
    // "Closed" has lost the e of "close", which `noun` treats like that of "buses".
    let base = |rest: &str| match rest.ends_with('s') {
        true => noun(&format!("{rest}e")),
        false => rest.to_owned(),
    };
    let mut stem = match (word.strip_suffix("ied"), word.strip_suffix("ing")) {
        (Some(rest), _) if rest.len() > 1 => format!("{rest}y"),
        (_, Some(rest)) if rest.len() > 2 => base(rest),
        _ if is_participle(word) => base(word.strip_suffix("ed").unwrap_or(word)),
        _ => noun(word),
    };
    let mut ending = stem.chars().rev();
    let (last, before) = (ending.next(), ending.next());
    if stem.len() > 3 && (last == Some('e') || last == before) {
        stem.pop();
    }
    stem
}

/// The Snowball stem, shared by "convert", "converted" and "convertible".
pub fn search(word: &str) -> String {
    let word = USUAL_SPELLING.get(word).or_else(|| INFINITIVE.get(word)).copied().unwrap_or(word);
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Whether a word looks like "orders" or "skus", and not like "status", "address" or "analysis".
pub fn is_plural(word: &str) -> bool {
    let is_latin = word.ends_with("sis") || (word.ends_with("us") && word.len() > 4);
    (word.ends_with('s') && !word.ends_with("ss") && !is_latin) || word.ends_with("people")
}

/// Whether a word looks like "shipped" or "sold".
pub fn is_participle(word: &str) -> bool {
    INFINITIVE.contains_key(word)
        || (word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed"))
}
