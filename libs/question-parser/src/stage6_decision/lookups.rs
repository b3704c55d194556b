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
/// Once there are this many, no more related tables are searched.
const MOST_LOOKUPS: usize = 16;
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
    let mut wanted: Vec<Lookup> = Vec::new();
    for (_, table) in tables.into_iter().take(MOST_TABLES) {
        let Some(domain) = input.domain_of(table) else { continue };
        for lookup in of_table(input, table) {
            let is_read =
                input.vocabulary.table(&lookup.table).is_some_and(|it| input.reads_both(table, it));
            if let Some(known) = wanted.iter_mut().find(|known| known.lookup.table == lookup.table)
            {
                add_new(&mut known.lookup.dimensions, lookup.dimensions);
                add_new(&mut known.lookup.phrases, lookup.phrases);
                known.lookup.phrases.truncate(MOST_PHRASES);
            } else if is_read && (lookup.table == table.name || wanted.len() < MOST_LOOKUPS) {
                wanted.push(Lookup { domain: domain.clone(), lookup });
            }
        }
    }
    let is_made = |wanted: &Lookup| input.found.iter().any(|found| found.lookup == wanted.lookup);
    wanted.into_iter().filter(|wanted| !is_made(wanted)).collect()
}

fn add_new(known: &mut Vec<String>, more: Vec<String>) {
    known.extend(Vec::from_iter(more.into_iter().filter(|it| !known.contains(it))));
}

/// How many words a table doesn't know, if values could make the question one about it.
fn unknown_words(input: &Input, table: &TableWords) -> Option<usize> {
    let meanings = Meanings::new(input, table);
    let (path, unknown) = meanings.nearest();
    let names = || table.metrics.iter().flat_map(|metric| &metric.names);
    let is_named = |root| table.heads.contains(root) || names().any(|it| it.words.contains(root));
    let names_metric = path.iter().any(|item| match &item.meaning {
        Meaning::Word(root) => is_named(root) || table.amounts.iter().any(|it| it.has_word(root)),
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

/// The lookups that a question about a table needs: of that table, and of each related one.
fn of_table(input: &Input, table: &TableWords) -> Vec<ValueLookup> {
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
    let phrases: Vec<_> =
        phrases.into_iter().take(MOST_PHRASES).map(|(_, phrase)| phrase).collect();
    let dimensions =
        table.dimensions.iter().filter(|it| (has_key || !it.identifier) && !it.of_time);
    let mut lookups: Vec<ValueLookup> = Vec::new();
    for (source, name) in dimensions.filter(|_| !phrases.is_empty()).map(|it| table.declared(it)) {
        let dimensions = vec![name.to_owned()];
        match lookups.iter_mut().find(|known| known.table == source) {
            Some(known) => add_new(&mut known.dimensions, dimensions),
            None => lookups.push(ValueLookup {
                table: source.to_owned(),
                dimensions,
                phrases: phrases.clone(),
            }),
        }
    }
    lookups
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
