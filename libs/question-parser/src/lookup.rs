//! Which phrases to look for in the data, and where those found stand in the question.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use plumbline_proto::ValueLookup;

use crate::lattice::{Item, Lattice, Meaning, Value};
use crate::reader::Reader;
use crate::text::{Token, key, spelling, tokenize};
use crate::values::{Origin, Placed};
use crate::vocabulary::{DimensionWords, Sense, TableWords};
use crate::words::{self, Aggregate, Role};
use crate::{Lookup, padding};

/// The most words in a value that is looked for without quotation marks.
pub const LONGEST_VALUE: usize = 6;
const MOST_PHRASES: usize = 200;
const MOST_TABLES: usize = 8;
/// With more unknown words than this, no value is going to save the question.
const MOST_UNKNOWN: usize = 8;

/// The lookups not yet made, for the tables that come nearest to covering the question.
pub fn wanted(reader: &Reader) -> Vec<Lookup> {
    // What was found has no say in this, so that a second call asks for nothing new.
    let fresh = Reader { found: &[], ..reader.over(reader.tokens.clone()) };
    let near = |table| Some((unknown_words(&fresh, table)?, table));
    let mut tables: Vec<_> = reader.tables().into_iter().filter_map(near).collect();
    let rank = reader.table_ranks();
    tables.sort_by_cached_key(|(unknown, table)| (*unknown, rank(table)));
    let wanted = tables.into_iter().take(MOST_TABLES).filter_map(|(_, table)| {
        Some(Lookup { domain: reader.domain_of(table)?.clone(), lookup: of_table(reader, table)? })
    });
    let is_made = |wanted: &Lookup| reader.found.iter().any(|found| found.lookup == wanted.lookup);
    wanted.filter(|wanted| !is_made(wanted)).collect()
}

/// How many words a table doesn't know, if values could make the question one about it.
fn unknown_words(reader: &Reader, table: &TableWords) -> Option<usize> {
    let lattice = Lattice::new(reader, table);
    let (path, unknown) = lattice.nearest();
    let names = || table.metrics.iter().flat_map(|metric| &metric.names);
    let is_named = |root| table.heads.contains(root) || names().any(|it| it.words.contains(root));
    let names_metric = path.iter().any(|item| match &item.meaning {
        Meaning::Word(root) => is_named(root),
        // "Signups" may be a metric as well as a word of the grammar.
        _ => item.role() == Some(Role::Begun) && is_named(&reader.tokens[item.at.start].root),
    });
    let is_earlier = reader.earlier_tables().any(|earlier| earlier.name == table.name);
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
fn of_table(reader: &Reader, table: &TableWords) -> Option<ValueLookup> {
    let tokens = &reader.tokens;
    let is_dimension = |at: usize| {
        let senses = tokens.get(at).and_then(|token| table.phrases.get(&token.stem));
        senses.into_iter().flatten().any(|(sense, _)| matches!(sense, Sense::Dimension(_)))
    };
    let may_bound = |at: usize| {
        let (token, general) = (&tokens[at], &reader.general[at]);
        let labelled =
            is_dimension(at + 1) || (1..=2).any(|back| at >= back && is_dimension(at - back));
        let is_grammar = general.iter().any(|item| item.role().is_some());
        let is_adverb = general.iter().any(|item| matches!(item.role(), Some(Role::Every(_))));
        let is_word = token.word.starts_with(char::is_alphanumeric) || token.quoted;
        let is_name = reader.is_capitalised(at)
            || words::has("values too", &token.word)
            || general.iter().any(padding::is_passed) && padding::may_be_value(reader, at);
        is_word && (!is_grammar || is_name || labelled && (token.word.len() == 1 || is_adverb))
    };
    let mut phrases = BTreeSet::new();
    for start in (0..tokens.len()).filter(|at| may_bound(*at)) {
        for last in (start..tokens.len().min(start + LONGEST_VALUE)).filter(|at| may_bound(*at)) {
            let spellings = spellings(reader.typed(start..last + 1), &tokens[start..=last]);
            phrases.extend(spellings.into_iter().map(|phrase| (last - start, phrase)));
        }
    }
    if table.dimensions.iter().any(|dimension| flag_at(reader, dimension).is_some()) {
        phrases.extend(words::usual("true").iter().map(|spelling| (0, (*spelling).to_owned())));
    }
    let has_key = (0..tokens.len()).any(|at| {
        let in_period =
            |item: &Item| matches!(item.meaning, Meaning::Period(_)) && item.at.contains(&at);
        let is_long = tokens[at].has_digit() && reader.typed(at..at + 1).len() > 3;
        (is_long || tokens[at].quoted) && !reader.general.iter().flatten().any(in_period)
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
            spellings.extend([" ", "_", "-"].map(|joint| form.replace([' ', '_', '-'], joint)));
        }
    }
    spellings
}

/// Where the question says that a flag is true.
fn flag_at(reader: &Reader, dimension: &DimensionWords) -> Option<Range<usize>> {
    let flag = Some(&dimension.flag).filter(|flag| !flag.is_empty())?;
    let start = reader.tokens.windows(flag.len()).position(|words| key(words) == key(flag))?;
    Some(start..start + flag.len())
}

/// Where the values that lookups found stand in the question.
pub fn found_in(reader: &Reader, table: &TableWords) -> Vec<Placed<Origin>> {
    // By place and dimension, then by whether the spelling differs.
    let mut places = BTreeMap::<_, BTreeMap<bool, BTreeSet<String>>>::new();
    let found = reader.found.iter().filter(|found| found.lookup.table == table.name);
    for hit in found.flat_map(|found| &found.matches).filter(|hit| !hit.near) {
        let Some(dimension) = table.dimensions.iter().position(|d| d.name == hit.dimension) else {
            continue;
        };
        if let Some(at) = flag_at(reader, &table.dimensions[dimension])
            .filter(|_| words::has("true", &hit.phrase))
        {
            let spellings = places.entry((at.start, at.end, dimension)).or_default();
            spellings.entry(false).or_default().insert(hit.value.clone());
        }
        let phrase = tokenize(&hit.phrase);
        let wanted = key(&phrase);
        for start in 0..reader.tokens.len() {
            for end in [start + 1, start + phrase.len().max(1)] {
                if let Some(typed) =
                    reader.tokens.get(start..end).filter(|typed| key(typed) == wanted)
                {
                    let spellings = places.entry((start, end, dimension)).or_default();
                    spellings
                        .entry(spelling(typed) != spelling(&phrase))
                        .or_default()
                        .insert(hit.value.clone());
                }
            }
        }
    }
    let placed = places.into_iter().filter_map(|((start, end, dimension), spellings)| {
        let values = spellings.into_values().next()?.into_iter().collect();
        Some((Value { dimension, values, ..Value::default() }, start..end, Origin::Found))
    });
    placed.collect()
}
