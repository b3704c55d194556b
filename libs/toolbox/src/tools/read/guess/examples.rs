//! Learns from the questions in `builtin/examples` how people ask for each built-in tool.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use plumbline_language::stem;

use super::classifier::Classifier;
use crate::tools::read::words::{self, Word};
use crate::tools::toolbox::{BUILTIN, files_in};

/// The label of the questions that no tool answers.
pub const NONE: &str = "none";
const PERIOD: &str = "<period>";

pub static EXAMPLES: LazyLock<Examples> = LazyLock::new(Examples::learn);

pub struct Examples {
    labels: Vec<String>,
    classifier: Classifier,
    /// For each stem and key, the label of each example that has it.
    uses: HashMap<String, Vec<usize>>,
}

impl Examples {
    fn learn() -> Self {
        let (mut labels, mut examples) = (Vec::new(), Vec::new());
        let mut uses = HashMap::<_, Vec<_>>::new();
        for (path, text) in files_in("examples") {
            let name = path.trim_start_matches("examples/").trim_end_matches(".txt");
            let phrases = BUILTIN.get(name).into_iter().flat_map(|spec| &spec.phrases);
            let phrases = Vec::from_iter(phrases.flat_map(|phrase| phrase.wordings()));
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            for line in lines.chain(phrases.iter().map(String::as_str)) {
                let words = words::without_courtesies(words::split(line));
                for key in (0..words.len())
                    .map(|at| key(&words, at))
                    .chain(words.iter().map(|it| it.stem.clone()))
                    .collect::<BTreeSet<_>>()
                {
                    uses.entry(key).or_default().push(labels.len());
                }
                examples.push((labels.len(), features(&words, false)));
            }
            labels.push(name.to_owned());
        }
        Self { classifier: Classifier::train(labels.len(), &examples), labels, uses }
    }

    /// Each label with its score, the best first.
    pub fn ranked(&self, words: &[Word], has_period: bool) -> Vec<(&str, f32)> {
        let scores = self.classifier.scores(&features(words, has_period));
        let mut ranked = Vec::from_iter(self.labels.iter().map(String::as_str).zip(scores));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// How many examples have this stem or [`key`], and how many of those are this label's.
    pub fn uses(&self, key: &str, label: &str) -> (usize, usize) {
        let all = self.uses.get(key).map_or(&[][..], Vec::as_slice);
        (all.len(), all.iter().filter(|at| self.labels[**at] == label).count())
    }
}

/// What a negation at `at` denies: the next word that is no filler.
pub fn denied(words: &[Word], at: usize) -> Option<&Word> {
    words[at + 1..].iter().find(|it| !it.is("filler")).filter(|_| words[at].is("negation"))
}

/// A word's stem, or for any negation, what it denies.
pub fn key(words: &[Word], at: usize) -> String {
    denied(words, at).map_or(words[at].stem.clone(), |it| format!("not {}", stem::verb(&it.lower)))
}

/// The first word, each word, and each pair that only fillers separate. A period, a number and a
/// table's name count only as what they are.
fn features(words: &[Word], has_period: bool) -> BTreeSet<String> {
    let mut features = BTreeSet::from_iter(has_period.then(|| PERIOD.to_owned()));
    features.extend(words.first().map(|first| format!("^ {}", first.lower)));
    let mut before: Option<String> = None;
    for (at, word) in words.iter().enumerate() {
        let is_period = word.is_time(at.checked_sub(1).map(|at| &words[at]));
        let own = match &word.lower {
            _ if is_period => PERIOD.to_owned(),
            _ if word.is("rolling") && words[at..].iter().take(3).any(|it| it.unit().is_some()) => {
                continue;
            }
            _ if word.number.is_some() => "<number>".to_owned(),
            name if word.is_table() && name.split('.').count() == 2 => "<table>".to_owned(),
            name if word.is_name => {
                features.extend(name.split(['.', '_']).map(|it| stem::search(&words::root(it))));
                features.insert(name.trim_start_matches("system.").to_owned());
                "<name>".to_owned()
            }
            lower => {
                features.insert(format!("={lower}"));
                stem::search(&word.stem)
            }
        };
        let is_before_unit = words.get(at + 1).is_some_and(|it| it.is_time(Some(word)));
        if word.number.is_some() && is_before_unit {
            continue;
        }
        if !word.is("filler") && !is_period {
            features.extend(before.replace(own.clone()).map(|before| format!("{before} {own}")));
        }
        features.insert(own);
    }
    features
}
