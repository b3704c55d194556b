//! The word lists of `words.txt`, and the spellings that count as one word.

use std::collections::HashMap;
use std::ops::BitOr;
use std::sync::LazyLock;

use plumbline_language::{date, number};

/// A set of the lists in `words.txt`, which says what each is for.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Class(u64);

macro_rules! classes {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        impl Class { $(pub const $name: Self = Self(1 << Bit::$name as u64);)* }
        const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}
classes!(
    STOP ABOUT OVER UNDER NEARLY UP DOWN GAP SPLITTER COMPARE OTHER_ROW OTHER_TIME HIGHEST LOWEST
    TURN RANGE DEADLINE ONLY EXCEPT PLACE PERIOD RANK NAMING SELF_COUNT AMOUNT FINDING YEAR_LEAD
    CURRENCY TOTAL PARTIAL ATTRIBUTES QUERIED THRESHOLD GENERIC LINK MODIFIER SIGNED PERCENT RATE
    MONEY COUNT KEY TARGET CHANGE UNIT OUTCOME PREMISE ADVICE PARTLY DISTINCT STATEMENT OPERATOR
);

static BY_WORD: LazyLock<HashMap<String, Class>> = LazyLock::new(|| read_lists(str::to_owned));
static BY_STEM: LazyLock<HashMap<String, Class>> = LazyLock::new(|| read_lists(stem));

fn read_lists(key: fn(&str) -> String) -> HashMap<String, Class> {
    let (mut lists, mut bit) = (HashMap::<String, Class>::new(), 0);
    for line in include_str!("words.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(name) => {
                bit = NAMES.iter().position(|it| *it == name).expect("each list is declared")
            }
            None => line
                .split_whitespace()
                .for_each(|it| lists.entry(key(it)).or_default().0 |= 1 << bit),
        }
    }
    lists
}

impl Class {
    pub const NONE: Self = Self(0);

    pub fn of(word: &str) -> Self {
        BY_WORD.get(word).copied().unwrap_or_default()
    }

    pub fn of_stem(stem: &str) -> Self {
        BY_STEM.get(stem).copied().unwrap_or_default()
    }

    /// The lists of all the words in a column's name.
    pub fn of_name(name: &str) -> Self {
        name_words(name).iter().fold(Self::NONE, |all, word| all | Self::of(word))
    }

    /// Whether the two share a list.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Class {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The form in which a column's word and an answer's word are compared.
pub fn stem(word: &str) -> String {
    if let Some(month) = date::month(word) {
        return format!("month {month}");
    }
    let word = match word {
        "mean" => "average",
        "p50" => "median",
        "prev" | "prior" => "previous",
        "tx" | "txs" => "transaction",
        "vol" => "volume",
        _ => word,
    };
    // A column such as `conversions` is often put into words with its verb.
    let endings = [("rsion", "rt"), ("ation", "ate"), ("pment", "p"), ("awal", "aw")];
    let singular = word.trim_end_matches('s');
    let verb = endings
        .iter()
        .find_map(|(noun, verb)| Some(singular.strip_suffix(noun)?.to_owned() + verb));
    plumbline_language::stem::verb(verb.as_deref().unwrap_or(word))
}

pub fn name_words(name: &str) -> Vec<String> {
    plumbline_language::name_words(&name.replace('%', " pct "))
}

/// The stems of a name's words, but for those in the `skipped` lists.
pub fn stems(name: &str, skipped: Class) -> Vec<String> {
    name_words(name)
        .iter()
        .filter(|word| !Class::of(word).has(skipped))
        .map(|word| stem(word))
        .collect()
}

/// The power of ten that "k", "million" or "millions" stands for.
pub fn scale(word: &str) -> Option<i64> {
    let singular = word.strip_suffix('s').filter(|root| root.len() > 3);
    number::scale(if word == "t" { "trillion" } else { singular.unwrap_or(word) })
}

/// The seconds in a unit of time.
pub fn seconds(word: &str) -> Option<f64> {
    date::Unit::named(word).map(|unit| unit.seconds().into())
}
