//! The words of a name, and what they hint at.

use std::sync::LazyLock;

use plumbline_language::{name_words, stem};
use serde::Deserialize;

pub static HINTS: LazyLock<Hints> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("hints.yaml")).expect("hints.yaml is valid")
});

/// hints.yaml explains each list.
#[derive(Deserialize)]
pub struct Hints {
    pub copy: Vec<String>,
    pub filler: Vec<String>,
    pub identifier: Vec<String>,
    pub event_time: Vec<String>,
    pub other_time: Vec<String>,
    pub flag: Vec<String>,
    pub label: Vec<String>,
    pub no_quantity: Vec<String>,
    pub additive: Vec<String>,
    pub states: Vec<String>,
    pub currency: Vec<String>,
    pub money: Vec<String>,
    pub no_money: Vec<String>,
    pub not_additive: Vec<String>,
    pub unreadable_engines: Vec<String>,
}

/// A name's words in lower case: `orderID` and `Order Id` both give `order` and `id`.
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        Self(name_words(name))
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

    /// Without the listed words, unless that leaves none.
    pub fn without(self, list: &[String]) -> Self {
        let kept: Vec<_> = self.0.iter().filter(|word| !list.contains(word)).cloned().collect();
        if kept.is_empty() { self } else { Self(kept) }
    }

    /// As a name in the context, which begins with a letter.
    pub fn slug(&self) -> String {
        let slug = self.0.join("_");
        if slug.starts_with(char::is_alphabetic) { slug } else { format!("n{slug}") }
    }
}

/// The name, with a number after it if it is taken.
pub fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
