//! A way of asking for a tool: a set of words in any order.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::words::{Word, root};
use crate::tools::Spec;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrase {
    pub text: String,
    /// The question must have one word from each slot.
    slots: Vec<Vec<String>>,
    /// Words that may be there too.
    optional: Vec<String>,
    /// A parameter that the question must fill.
    pub(super) capture: Option<String>,
    /// The arguments that the phrase implies.
    pub(super) sets: Map<String, Value>,
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        let (words, sets) = text.split_once("=>").unwrap_or((&text, ""));
        let (mut slots, mut optional, mut capture) = (Vec::new(), Vec::new(), None);
        let choices = |part: &str| part.split('|').map(|w| root(&w.to_lowercase())).collect();
        let inside = |part: &str, open, close| {
            Some(part.strip_prefix(open)?.strip_suffix(close)?.to_owned())
        };
        for part in words.split_whitespace() {
            match (inside(part, '[', ']'), inside(part, '<', '>')) {
                (Some(words), _) => optional.extend::<Vec<_>>(choices(&words)),
                (_, Some(name)) => capture = Some(name),
                _ => slots.push(choices(part)),
            }
        }
        let set = |pair: &str| {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            (name.to_owned(), Value::from(value))
        };
        let sets = sets.split_whitespace().map(set).collect();
        Self { text, slots, optional, capture, sets }
    }
}

impl Phrase {
    pub(super) fn knows(&self, stem: &str) -> bool {
        self.words().any(|word| word == stem)
    }

    /// Its shortest questions, which between them have each word of each slot.
    pub(super) fn wordings(&self) -> impl Iterator<Item = String> {
        let words = self.text.split("=>").next().unwrap_or_default().split_whitespace();
        let slots = words.filter(|it| !it.starts_with(['[', '<']));
        let count = self.slots.iter().map(Vec::len).max().unwrap_or_default();
        (0..count).map(move |at| {
            let words = slots.clone().filter_map(|slot| slot.split('|').cycle().nth(at));
            Vec::from_iter(words).join(" ")
        })
    }

    /// A quick filter. If it returns false, [`Self::is_met_by`] would too.
    pub(super) fn may_be_among(&self, words: &[Word]) -> bool {
        self.slots.iter().all(|slot| words.iter().any(|word| slot.contains(&word.stem)))
    }

    /// Whether each slot is matched by a different word. A single word must match exactly, because "merge" may
    /// be a command while "merges" is not.
    pub(super) fn is_met_by(&self, words: &[&Word]) -> bool {
        let mut left: Vec<_> = words.iter().filter(|word| self.knows(&word.stem)).collect();
        if let [word] = left[..]
            && !plumbline_language::words(&self.text).any(|own| own == word.lower)
            && word.stem == plumbline_language::stem::noun(&word.lower)
        {
            return false;
        }
        self.slots.iter().all(|slot| {
            let found = left.iter().position(|word| slot.contains(&word.stem));
            found.map(|index| left.swap_remove(index)).is_some()
        })
    }

    /// If the phrase is invalid, says how to fix it.
    pub fn fault(&self, spec: &Spec) -> Option<String> {
        let is_word = |word: &String| !word.is_empty() && word.chars().all(char::is_alphanumeric);
        if self.slots.is_empty() || !self.words().all(is_word) {
            return Some("Write words, such as `slow|slowest queries [top]`.".to_owned());
        }
        let mut named = self.capture.iter().chain(self.sets.keys());
        if let Some(name) = named.find(|name| !spec.parameters.contains_key(*name)) {
            return Some(format!("Declare `{name}` under `parameters`."));
        }
        self.sets.iter().find_map(|(name, value)| {
            let must = spec.parameters[name].accept(value).err()?;
            Some(format!("Make `{name}` {must}."))
        })
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        self.slots.iter().flatten().chain(&self.optional)
    }
}
