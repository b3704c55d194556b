//! The words of a name, and what they hint at.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use plumbline_language::{name_words, stem};
use serde::Deserialize;

pub static HINTS: LazyLock<Hints> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("hints.yaml")).expect("hints.yaml is valid")
});

/// hints.yaml explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hints {
    pub abbreviations: BTreeMap<String, String>,
    pub endings: Vec<String>,
    pub sure_endings: Vec<String>,
    pub copy: Vec<String>,
    pub filler: Vec<String>,
    pub cadence: Vec<String>,
    pub states: Vec<String>,
    pub unreadable_engines: Vec<String>,
    pub identifier: Vec<String>,
    pub code: Vec<String>,
    pub display: Vec<String>,
    pub foreign: Vec<String>,
    pub roles: Vec<Roles>,
    pub counterparts: Vec<[String; 2]>,
    pub accounts: Vec<String>,
    pub validity: Vec<[String; 2]>,
    pub event_time: Vec<String>,
    pub beginning: Vec<String>,
    pub load_time: Vec<String>,
    pub other_time: Vec<String>,
    pub flag: Vec<String>,
    pub label: Vec<String>,
    pub free_text: Vec<String>,
    pub doubtful_rows: Vec<String>,
    pub no_quantity: Vec<String>,
    pub additive: Vec<String>,
    pub not_additive: Vec<String>,
    pub levels: Vec<String>,
    pub generic: Vec<String>,
    pub money: Vec<String>,
    pub no_money: Vec<String>,
    pub currencies: Vec<String>,
    pub units: BTreeMap<String, String>,
    pub minor_units: BTreeMap<String, u8>,
    pub odd_currencies: Vec<String>,
    pub private: Vec<String>,
    pub private_endings: Vec<String>,
}

#[derive(Deserialize)]
pub struct Roles {
    pub columns: Vec<String>,
    pub tables: Vec<String>,
    #[serde(default)]
    pub sure: bool,
}

/// A name's words in lower case: `orderID` and `Order Id` both give `order` and `id`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        Self(name_words(name))
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn any_in(&self, list: &[String]) -> bool {
        self.0.iter().any(|word| list.contains(word))
    }

    pub fn first_in(&self, list: &[String]) -> bool {
        self.0.first().is_some_and(|word| list.contains(word))
    }

    pub fn last_in(&self, list: &[String]) -> bool {
        self.0.last().is_some_and(|word| list.contains(word))
    }

    pub fn has_plural(&self) -> bool {
        self.0.iter().any(|word| word.len() > 3 && stem::is_plural(word))
    }

    /// Whether its last words are these, with or without the spaces between them.
    pub fn ends_with(&self, other: &Self) -> bool {
        let end = other.0.concat();
        (0..self.0.len()).any(|from| self.0[from..].concat() == end)
    }

    /// Without the listed words, unless that leaves none.
    pub fn without(&self, list: &[String]) -> Self {
        let kept: Vec<_> = self.0.iter().filter(|word| !list.contains(word)).cloned().collect();
        if kept.is_empty() { self.clone() } else { Self(kept) }
    }

    pub fn then(&self, more: &Self) -> Self {
        Self([&self.0[..], &more.0].concat())
    }

    /// Whether it is the name of a key, such as `customer_id`, `id_customer` or `country_code`.
    pub fn is_key(&self) -> bool {
        self.subject() != *self
    }

    /// What a key is the key of: `customer` for `customer_id`, and nothing for `id`.
    pub fn subject(&self) -> Self {
        let mut words = self.clone();
        if self.0.len() > 1 && matches!(&*self.0[0], "id" | "fk") {
            words.0.remove(0);
        }
        words.0.pop_if(|last| HINTS.identifier.contains(last) || HINTS.code.contains(last));
        words
    }

    pub fn singular(&self) -> Self {
        self.with_last(|word| {
            let takes_es = ["sses", "xes", "ches", "shes", "tuses", "buses", "puses"];
            match word {
                _ if let Some(rest) = word.strip_suffix("people") => format!("{rest}person"),
                _ if !stem::is_plural(word) || ["series", "news"].contains(&word) => word.into(),
                _ if takes_es.iter().any(|end| word.ends_with(end)) => {
                    word[..word.len() - 2].into()
                }
                "analyses" | "diagnoses" => format!("{}is", &word[..word.len() - 2]),
                "movies" | "cookies" => word[..word.len() - 1].into(),
                _ if let Some(rest) = word.strip_suffix("ies") => format!("{rest}y"),
                _ => word.strip_suffix('s').filter(|it| it.len() > 1).unwrap_or(word).into(),
            }
        })
    }

    pub fn plural(&self) -> Self {
        self.singular().with_last(|word| match word {
            _ if let Some(rest) = word.strip_suffix("person") => format!("{rest}people"),
            _ if let Some(rest) = word.strip_suffix("sis") => format!("{rest}ses"),
            "staff" | "series" | "news" | "by" | "to" => word.into(),
            _ if !word.ends_with(|c: char| c.is_ascii_alphabetic()) => word.into(),
            _ if ["s", "x", "ch", "sh"].iter().any(|end| word.ends_with(end)) => {
                format!("{word}es")
            }
            _ => {
                match word.strip_suffix('y').filter(|rest| !rest.ends_with(['a', 'e', 'o', 'u'])) {
                    Some(rest) => format!("{rest}ies"),
                    None => format!("{word}s"),
                }
            }
        })
    }

    fn with_last(&self, change: impl Fn(&str) -> String) -> Self {
        let mut words = self.clone();
        words.0.last_mut().into_iter().for_each(|last| *last = change(last));
        words
    }

    /// Whether this could be short for `other`, as `cust`, `cstmr` and `po` are for `customer` and
    /// `purchase order`.
    pub fn abbreviates(&self, other: &Self) -> bool {
        let (short, long) = (self.0.concat(), other.0.concat());
        let initials: String = other.0.iter().filter_map(|word| word.chars().next()).collect();
        let mut letters = long.chars();
        let is_skeleton = short.chars().next() == long.chars().next()
            && !short.chars().skip(1).any(|c| "aeiou".contains(c))
            && short.chars().all(|c| letters.any(|own| own == c));
        let is_short = (3..=5).contains(&short.len()) && short.len() + 2 <= long.len();
        // `ins plan` for `insurance plan`.
        let starts_each = self.0.len() > 1
            && self.0.len() == other.0.len()
            && short != long
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(start, word)| start.len() > 2 && word.starts_with(start.as_str()));
        starts_each
            || is_short && (long.starts_with(&short) || is_skeleton)
            || short.len() > 1 && short == initials
    }

    /// As a name in the context, which begins with a letter.
    pub fn slug(&self) -> String {
        let slug = self.0.join("_");
        if slug.starts_with(char::is_alphabetic) { slug } else { format!("n{slug}") }
    }

    pub fn spoken(&self) -> String {
        self.0.join(" ")
    }
}

/// The name, with a number after it if it is taken.
pub fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
