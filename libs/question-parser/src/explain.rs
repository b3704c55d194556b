//! Shows an owner what each word of a question was taken for.

use std::collections::HashSet;

use serde::Serialize;

use crate::decide::readings;
use crate::lattice::{Item, Lattice, Meaning};
use crate::reader::Reader;
use crate::vocabulary::TableWords;
use crate::{Found, Question, Reading, Vocabulary, decline, reply};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Explanation {
    /// In the order of the question. Words with several meanings have an entry for each.
    pub matched: Vec<Matched>,
    pub leftover: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Matched {
    /// As typed.
    pub words: String,
    /// `metric`, `dimension`, `value`, `segment`, `record`, `period`, `number` or `grammar`.
    pub kind: &'static str,
    pub meaning: String,
}

/// The words of the best readings or, where there is none, of the nearest miss.
pub fn explain(vocabulary: &Vocabulary, question: &Question, found: &[Found]) -> Explanation {
    let question = reply::settle(question);
    let Some(reader) = Reader::new(vocabulary, &question, found) else {
        return Explanation::default();
    };
    let (mut rivals, search) = readings(&reader);
    if rivals.is_empty() {
        rivals = readings(&reader.taking_typed()).0;
    }
    let mut matched: Vec<(usize, Matched)> = Vec::new();
    for candidate in rivals.iter().flatten() {
        let own = reader.over(candidate.tokens.clone());
        for item in &candidate.path {
            let named = candidate.built.named.iter().find(|(at, _)| at.contains(&item.at.start));
            let entry =
                describe(&own, Some(candidate.table), item, named.map(|(_, id)| id.as_str()));
            matched.push((own.tokens[item.at.start].start, entry));
        }
    }
    let mut leftover = Vec::new();
    if rivals.is_empty() {
        let nearest = decline::nearest(&reader);
        for item in &nearest.path {
            let entries = meanings(&reader, nearest.table, item).into_iter();
            matched.extend(entries.map(|entry| (item.at.start, entry)));
        }
        if let Reading::Unread { leftover: words, .. } = decline::decline(&reader, &search) {
            leftover = words;
        }
    }
    matched.sort_by_key(|(start, _)| *start);
    let mut seen = HashSet::new();
    matched.retain(|(start, entry)| {
        entry.meaning != "comma" && seen.insert((*start, entry.words.len(), entry.meaning.clone()))
    });
    Explanation { matched: matched.into_iter().map(|(_, entry)| entry).collect(), leftover }
}

/// With no reading to choose between them, all that an item's words could mean.
fn meanings(reader: &Reader, table: Option<&TableWords>, item: &Item) -> Vec<Matched> {
    let mut all = Vec::new();
    if let Meaning::Word(word) = &item.meaning {
        let metrics = reader.tables().into_iter().flat_map(|table| &table.metrics);
        let named =
            metrics.filter(|metric| metric.names.iter().any(|name| name.words == [&**word]));
        all.extend(named.map(|metric| describe(reader, table, item, Some(&metric.id))));
    }
    if all.is_empty() {
        all.push(describe(reader, table, item, None));
    }
    if let Some(table) = table.filter(|_| item.role().is_none()) {
        let lattice = Lattice::new(reader, table);
        let others = lattice.alternatives(item).filter(|other| other.role().is_none());
        all.extend(others.map(|other| describe(reader, Some(table), other, None)));
    }
    all
}

fn describe(
    reader: &Reader,
    table: Option<&TableWords>,
    item: &Item,
    metric: Option<&str>,
) -> Matched {
    let dimension = |at: usize| table.map_or("", |table| &table.dimensions[at].name);
    let (kind, meaning) = match &item.meaning {
        Meaning::Word(_) => {
            let of_table = || format!("a word for {}", table.map_or("", |table| &table.name));
            ("metric", metric.map_or_else(of_table, str::to_owned))
        }
        Meaning::Dimension(at) => ("dimension", dimension(*at).to_owned()),
        Meaning::Value(value) => {
            ("value", format!("{} = {}", dimension(value.dimension), value.values.join(", ")))
        }
        Meaning::Typed(text) => ("value", format!("{text}, in the dimension that holds it")),
        Meaning::Segment(name) => ("segment", name.clone()),
        Meaning::Record(key) => ("record", key.clone()),
        Meaning::Number(number) => ("number", number.value.clone()),
        Meaning::Period(when) => (
            "period",
            match when.span().map(|span| reader.clock.period(span)) {
                Some(Some(period)) => format!("[{}, {})", period.start, period.end),
                Some(None) => "all time".to_owned(),
                None => "before the other period".to_owned(),
            },
        ),
        Meaning::Role(role) => {
            let name = format!("{role:?}").to_lowercase();
            ("grammar", name.split([' ', '(']).next().unwrap_or_default().to_owned())
        }
    };
    Matched { words: reader.typed(item.at.clone()).to_owned(), kind, meaning }
}
