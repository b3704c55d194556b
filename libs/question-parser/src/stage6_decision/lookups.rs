//! Which phrases to look for in the data, and in which tables.

use std::collections::BTreeSet;

use plumbline_proto::ValueLookup;

use crate::api::Lookup;
use crate::stage1_input::{Input, Item, Meaning};
use crate::stage2_meanings::{LONGEST_VALUE, Meanings, flag_at, ignorable};
use crate::vocabulary::{Sense, TableWords};
use crate::words::{self, Aggregate, List, Role, Token, key, tokenize};

const MOST_PHRASES: usize = 200;
const MOST_TABLES: usize = 8;
/// With more unknown words than this, no value is going to save the question.
const MOST_UNKNOWN: usize = 8;

/// The lookups not yet made, for the tables that come nearest to covering the question.
pub fn wanted(input: &Input) -> Vec<Lookup> {
    // What was found has no say in this, so that a second call asks for nothing new.
    let fresh = Input { found: &[], ..input.over(input.tokens.clone()) };
    let near = |table| Some((unknown_words(&fresh, table)?, table));
    let mut tables: Vec<_> = input.tables().into_iter().filter_map(near).collect();
    let rank = input.table_ranks();
    tables.sort_by_cached_key(|(unknown, table)| (*unknown, rank(table)));
    let wanted = tables.into_iter().take(MOST_TABLES).filter_map(|(_, table)| {
        Some(Lookup { domain: input.domain_of(table)?.clone(), lookup: of_table(input, table)? })
    });
    let is_made = |wanted: &Lookup| input.found.iter().any(|found| found.lookup == wanted.lookup);
    wanted.filter(|wanted| !is_made(wanted)).collect()
}

/// How many words a table doesn't know, if values could make the question one about it.
fn unknown_words(input: &Input, table: &TableWords) -> Option<usize> {
    let meanings = Meanings::new(input, table);
    let (path, unknown) = meanings.nearest();
    let names = || table.metrics.iter().flat_map(|metric| &metric.names);
    let is_named = |root| table.heads.contains(root) || names().any(|it| it.words.contains(root));
    let names_metric = path.iter().any(|item| match &item.meaning {
        Meaning::Word(root) => is_named(root),
        // "Signups" may be a metric as well as a word of the grammar.
        _ => item.role() == Some(Role::Begun) && is_named(&input.tokens[item.at.start].root),
    });
    let is_earlier = input.earlier_tables().any(|earlier| earlier.name == table.name);
    let mut counts =
        path.iter().filter(|item| item.role() == Some(Role::Aggregate(Aggregate::Count)));
    let is_one_phrase = unknown.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let counts_kind = table.has_kinds()
        && is_one_phrase
        && counts.any(|count| unknown.first() == Some(&count.at.end));
    let is_about = names_metric || counts_kind || is_earlier;
    (is_about && unknown.len() <= MOST_UNKNOWN).then_some(unknown.len())
}

/// The one lookup that a question needs of a table.
fn of_table(input: &Input, table: &TableWords) -> Option<ValueLookup> {
    let tokens = &input.tokens;
    let is_dimension = |at: usize| {
        let senses = tokens.get(at).and_then(|token| table.phrases.get(&token.stem));
        senses.into_iter().flatten().any(|(sense, _)| matches!(sense, Sense::Dimension(_)))
    };
    let may_bound = |at: usize| {
        let (token, general) = (&tokens[at], &input.general[at]);
        let labelled =
            is_dimension(at + 1) || (1..=2).any(|back| at >= back && is_dimension(at - back));
        let is_grammar = general.iter().any(|item| item.role().is_some());
        let is_adverb = general.iter().any(|item| matches!(item.role(), Some(Role::Every(_))));
        let is_word = token.word.starts_with(char::is_alphanumeric) || token.quoted;
        let is_name = input.is_capitalised(at)
            || words::has(List::ValuesToo, &token.word)
            || general.iter().any(ignorable::is_skipped) && ignorable::may_be_value(input, at);
        is_word && (!is_grammar || is_name || labelled && (token.word.len() == 1 || is_adverb))
    };
    let mut phrases = BTreeSet::new();
    for start in (0..tokens.len()).filter(|at| may_bound(*at)) {
        for last in (start..tokens.len().min(start + LONGEST_VALUE)).filter(|at| may_bound(*at)) {
            let spellings = spellings(input.typed(start..last + 1), &tokens[start..=last]);
            phrases.extend(spellings.into_iter().map(|phrase| (last - start, phrase)));
        }
    }
    if table.dimensions.iter().any(|dimension| flag_at(input, dimension).is_some()) {
        phrases.extend(words::usual(List::True).iter().map(|spelling| (0, (*spelling).to_owned())));
    }
    let has_key = (0..tokens.len()).any(|at| {
        let in_period =
            |item: &Item| matches!(item.meaning, Meaning::Period(_)) && item.at.contains(&at);
        let is_long = tokens[at].has_digit() && input.typed(at..at + 1).len() > 3;
        (is_long || tokens[at].quoted) && !input.general.iter().flatten().any(in_period)
    });
    let dimensions = table.dimensions.iter().filter(|dimension| has_key || !dimension.identifier);
    let lookup = ValueLookup {
        table: table.name.clone(),
        dimensions: dimensions.map(|dimension| dimension.name.clone()).collect(),
        phrases: phrases.into_iter().take(MOST_PHRASES).map(|(_, phrase)| phrase).collect(),
    };
    (!lookup.dimensions.is_empty() && !lookup.phrases.is_empty()).then_some(lookup)
}

/// As typed, and as data may hold it: singular or plural, with underscores or hyphens.
fn spellings(typed: &str, tokens: &[Token]) -> BTreeSet<String> {
    let mut spellings = BTreeSet::from([typed.to_owned()]);
    if tokens.len() <= 3 && typed.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-' | '_'))
    {
        let mut forms = vec![typed.to_owned()];
        // "Williams" is no plural.
        if !typed.starts_with(char::is_uppercase) {
            let endings = [("s", ""), ("es", ""), ("ies", "y"), ("", "s")];
            let others = endings
                .iter()
                .filter_map(|(old, new)| Some(format!("{}{new}", typed.strip_suffix(old)?)));
            forms.extend(others.filter(|form| key(&tokenize(form)) == key(tokens)));
        }
        for form in forms {
            spellings
                .extend([" ", "_", "-"].map(|connector| form.replace([' ', '_', '-'], connector)));
        }
    }
    spellings
}
