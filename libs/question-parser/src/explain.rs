//! Shows an owner what each word of a question was taken for.

use std::collections::HashSet;

use serde::Serialize;

use crate::api::{Found, Question, Reading};
use crate::stage1_input::{Condition, Input, Item, Meaning, resolve_reply};
use crate::stage2_meanings::Meanings;
use crate::stage5_candidates::readings;
use crate::stage6_decision::{decline, nearest};
use crate::vocabulary::{TableWords, Vocabulary};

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
    /// `metric`, `dimension`, `value`, `segment`, `condition`, `record`, `period`, `number` or `grammar`.
    pub kind: &'static str,
    pub meaning: String,
}

/// The words of the best readings or, where there is none, of the nearest miss.
pub fn explain(vocabulary: &Vocabulary, question: &Question, found: &[Found]) -> Explanation {
    let previous = crate::by_table(vocabulary, question);
    let question = resolve_reply(&Question { previous: previous.as_ref(), ..question.clone() });
    let Some(input) = Input::new(vocabulary, &question, found) else {
        return Explanation::default();
    };
    let (mut shortlist, search) = readings(&input);
    if shortlist.is_empty() {
        shortlist = readings(&input.taking_typed()).0;
    }
    let mut matched: Vec<(usize, Matched)> = Vec::new();
    for candidate in shortlist.iter().flatten() {
        let own = input.over(candidate.tokens.clone());
        for item in &candidate.path {
            let named = candidate.proposal.named.iter().find(|(at, _)| at.contains(&item.at.start));
            let entry =
                describe(&own, Some(candidate.table), item, named.map(|(_, id)| id.as_str()));
            matched.push((own.tokens[item.at.start].start, entry));
        }
    }
    let mut leftover = Vec::new();
    if shortlist.is_empty() {
        let nearest = nearest(&input);
        for item in &nearest.path {
            let entries = meanings(&input, nearest.table, item).into_iter();
            matched.extend(entries.map(|entry| (item.at.start, entry)));
        }
        if let Reading::Unread { leftover: words, .. } = decline(&input, &search) {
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
fn meanings(input: &Input, table: Option<&TableWords>, item: &Item) -> Vec<Matched> {
    let mut all = Vec::new();
    if let Meaning::Word(word) = &item.meaning {
        let metrics = input.tables().into_iter().flat_map(|table| &table.metrics);
        let named =
            metrics.filter(|metric| metric.names.iter().any(|name| name.words == [&**word]));
        all.extend(named.map(|metric| describe(input, table, item, Some(&metric.id))));
    }
    if all.is_empty() {
        all.push(describe(input, table, item, None));
    }
    if let Some(table) = table.filter(|_| item.role().is_none()) {
        let meanings = Meanings::new(input, table);
        let others = meanings.alternatives(item).filter(|other| other.role().is_none());
        all.extend(others.map(|other| describe(input, Some(table), other, None)));
    }
    all
}

fn describe(
    input: &Input,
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
        Meaning::Owner => ("grammar", "whose value it is".to_owned()),
        Meaning::Condition(condition) => ("condition", subject(condition, table)),
        Meaning::Divisor(divisor) => ("metric", format!("divided by {}", divisor.metric)),
        Meaning::Record(key) => ("record", key.clone()),
        Meaning::Number(number) => ("number", number.value.clone()),
        Meaning::Period(when) => (
            "period",
            match when.span().map(|span| input.clock.period(span)) {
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
    Matched { words: input.typed(item.at.clone()).to_owned(), kind, meaning }
}

/// What a condition tests.
fn subject(condition: &Condition, table: Option<&TableWords>) -> String {
    match (condition, table) {
        (Condition::Amount { amount, .. }, Some(table)) => table.amounts[*amount].sql.clone(),
        (Condition::Presence { optional, .. }, Some(table)) => {
            table.optionals[*optional].sql.clone()
        }
        (Condition::Referred { referrer, .. }, Some(table)) => table.referrers[*referrer].sql(None),
        _ => "the day of the week".to_owned(),
    }
}
