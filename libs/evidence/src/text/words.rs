//! The word lists of `words.txt`, and the spellings that count as one word.

use std::collections::HashMap;
use std::sync::LazyLock;

macro_rules! classes {
    ($($name:ident)*) => {
        /// A list in `words.txt`, which says what each is for.
        #[derive(Clone, Copy)]
        pub enum Class { $($name),* }
        const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}
classes!(
    Stop Hedge Over Under Nearly More Less Up Down Gap Splitter Compare Elsewhere Place
    Period Rank Naming Discourse Amount YearLead Currency Total Partial Attributes Threshold
    Generic Link Modifier Signed Percent Rate Money Count Key Target Queried Elsewhen Highest Lowest Premise Change Unit Result
    Advice Partly Distinct Statement Operator
);

/// The lists that a word is in.
#[derive(Clone, Copy, Default, Debug)]
pub struct Classes(u64);

static LISTS: LazyLock<HashMap<&str, u64>> = LazyLock::new(|| {
    let mut lists = HashMap::new();
    let mut bit = 0;
    for line in include_str!("words.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            bit = NAMES.iter().position(|known| *known == name).map_or(0, |index| 1 << index);
            continue;
        }
        for word in line.split_whitespace() {
            *lists.entry(word).or_default() |= bit;
        }
    }
    lists
});

impl Classes {
    pub const NONE: Self = Self(0);

    pub fn of(word: &str) -> Self {
        Self(LISTS.get(word).copied().unwrap_or_default())
    }

    pub fn of_any(words: &[String]) -> Self {
        Self(words.iter().fold(0, |all, word| all | Self::of(word).0))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, class: Class) -> bool {
        self.0 & (1 << class as u64) != 0
    }
}

/// The form in which a column's word and an answer's word are compared.
pub fn stem(word: &str) -> String {
    let short = match word {
        "average" | "averaged" | "averaging" | "averages" | "mean" => "avg",
        "maximum" => "max",
        "minimum" => "min",
        "tx" | "txs" | "txn" | "txns" => "transaction",
        "qty" => "quantity",
        "vol" => "volume",
        "prev" | "prior" => "previous",
        "bought" => "buy",
        "sold" => "sell",
        "spent" => "spend",
        "paid" => "pay",
        "sent" => "send",
        "withdrew" | "withdrawn" | "withdrawal" | "withdrawals" => "withdraw",
        "p50" => "median",
        _ => word,
    };
    if let Some(month) = super::dates::month_number(short) {
        return format!("month {month}");
    }
    let endings = [
        ("ies", "y"),
        ("rsion", "rt"),
        ("rsions", "rt"),
        ("ation", "at"),
        ("ations", "at"),
        ("us", "us"),
        ("pment", "p"),
        ("pments", "p"),
        ("pped", "p"),
        ("pping", "p"),
    ];
    if let Some(root) = endings
        .iter()
        .find_map(|(ending, kept)| Some(short.strip_suffix(ending)?.to_owned() + kept))
    {
        return root;
    }
    let root = ["ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| short.strip_suffix(ending).filter(|root| root.len() >= 3));
    match root {
        Some(root) if !short.ends_with("ss") && short != "fees" => root.to_owned(),
        _ if short == "fees" => "fee".to_owned(),
        _ => short.to_owned(),
    }
}

/// The lower-case words of an identifier in snake case or camel case.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for ch in name.chars() {
        if ch == '%' || (after_lower && ch.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.push(if ch.is_alphanumeric() || ch == '%' { ch } else { ' ' });
        after_lower = ch.is_lowercase();
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// The power of ten that a word or suffix stands for.
pub fn scale(word: &str) -> Option<i64> {
    Some(match word.strip_suffix('s').filter(|root| root.len() > 3).unwrap_or(word) {
        "k" | "thousand" => 3,
        "lakh" => 5,
        "m" | "mm" | "mn" | "mil" | "mln" | "million" => 6,
        "crore" => 7,
        "b" | "bn" | "bln" | "billion" => 9,
        "t" | "tn" | "trn" | "trillion" => 12,
        "quadrillion" => 15,
        "quintillion" => 18,
        "sextillion" => 21,
        _ => return None,
    })
}

/// The seconds in a unit of time, with a month of 30 days.
pub fn seconds(word: &str) -> Option<f64> {
    const DAY: f64 = 86_400.0;
    Some(match word.strip_suffix('s').filter(|root| root.len() > 1).unwrap_or(word) {
        "second" | "sec" => 1.0,
        "minute" | "min" => 60.0,
        "hour" | "hr" | "h" => 3_600.0,
        "day" | "d" => DAY,
        "week" | "wk" | "w" => 7.0 * DAY,
        "fortnight" => 14.0 * DAY,
        "month" | "mo" => 30.0 * DAY,
        "quarter" => 90.0 * DAY,
        "year" | "yr" | "y" => 365.0 * DAY,
        _ => return None,
    })
}
