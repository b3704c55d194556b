//! One question's tokens, and every reading of them that holds.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use plumbline_proto::MetricQuery;

use crate::draft::{self, Refusal};
use crate::lattice::{self, Item, Lattice};
use crate::period::Clock;
use crate::query::{self, Built};
use crate::text::{Token, tokenize};
use crate::vocabulary::{TableWords, Vocabulary};
use crate::words::{self, Role};
use crate::{Found, Part, Question, padding};

pub const MOST_BYTES: usize = 1_000;
/// Few enough for a `u64` to have a bit for each.
pub const MOST_WORDS: usize = 60;

/// The readings that are tried for one question, over all tables and rephrasings.
const MOST_READINGS: usize = 60_000;
/// What it costs to read from a table that isn't the authority.
const SUPPORTING: u32 = 8;

pub struct Reader<'a> {
    pub vocabulary: &'a Vocabulary,
    pub question: &'a Question<'a>,
    pub found: &'a [Found],
    pub clock: Clock<'a>,
    pub tokens: Vec<Token>,
    /// The meanings at each token that no table changes.
    pub general: Vec<Vec<Item>>,
    /// The readings tried so far, by this reader and those made from it.
    pub tried: Rc<Cell<usize>>,
    /// The lookups have left words unknown, so those plainly meant as values are taken as typed.
    pub takes_typed: bool,
}

/// A reading that holds.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub table: &'a TableWords,
    pub built: Built,
    pub path: Vec<Item>,
    /// The tokens that the path is over: all of the question's, or one part's.
    pub tokens: Vec<Token>,
    /// It is a follow-up that stays with the earlier table.
    pub goes_on: bool,
}

/// All that came of reading some tokens.
#[derive(Default)]
pub struct Search<'a> {
    /// Cheapest first, each query once.
    pub candidates: Vec<Candidate<'a>>,
    /// For each table in which every word had a meaning, why the likeliest reading was given up.
    pub refusals: Vec<(&'a TableWords, Refusal)>,
}

/// `None` if the text is too long to be a plain question.
pub fn tokens_of(text: &str) -> Option<Vec<Token>> {
    (text.len() <= MOST_BYTES).then(|| tokenize(text)).filter(|tokens| tokens.len() <= MOST_WORDS)
}

impl<'a> Reader<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        question: &'a Question<'a>,
        found: &'a [Found],
    ) -> Option<Self> {
        let clock = Clock::new(&question.now, &vocabulary.settings);
        let empty = Self {
            vocabulary,
            question,
            found,
            clock,
            tokens: Vec::new(),
            general: Vec::new(),
            tried: Rc::default(),
            takes_typed: false,
        };
        Some(empty.over(tokens_of(question.text)?))
    }

    /// A reader of some of the same text's tokens.
    pub fn over(&self, tokens: Vec<Token>) -> Self {
        let general =
            (0..tokens.len()).map(|at| lattice::general(&tokens, at, self.clock)).collect();
        Self { tokens, general, tried: self.tried.clone(), ..*self }
    }

    pub fn taking_typed(&self) -> Self {
        Self { takes_typed: true, ..self.over(self.tokens.clone()) }
    }

    /// Some tokens as the asker typed them.
    pub fn typed(&self, at: Range<usize>) -> &'a str {
        match self.tokens.get(at).and_then(|tokens| tokens.first().zip(tokens.last())) {
            Some((first, last)) => &self.question.text[first.start..last.end],
            None => "",
        }
    }

    /// Whether a word has a capital that the start of a sentence doesn't explain.
    pub fn is_capitalised(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let before = self.question.text[..token.start].trim_end();
        let starts = before.is_empty() || before.ends_with(['.', '?', '!']);
        token.capitals && token.word != "i" && (token.word.len() > 1 || !starts)
            || !starts
                && token.word != "i"
                && self.typed(at..at + 1).starts_with(char::is_uppercase)
    }

    /// Whether a word is written as a name. The "Is" of a question in title case is not.
    pub fn is_name(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let is_shouted = !self.question.text.contains(char::is_lowercase);
        self.is_capitalised(at)
            && (token.capitals
                || !is_shouted && token.word != "us" && !words::has("function words", &token.word))
    }

    /// The domain that would run a table's queries, if the caller may ask any.
    pub fn domain_of(&self, table: &'a TableWords) -> Option<&'a String> {
        let mut allowed =
            table.domains.iter().filter(|domain| self.question.domains.contains(domain));
        let preferred =
            allowed.clone().find(|domain| Some(domain.as_str()) == self.question.prefer);
        preferred.or_else(|| allowed.next())
    }

    pub fn part(&self, candidate: &Candidate<'a>) -> Part {
        let domain = self.domain_of(candidate.table).cloned().unwrap_or_default();
        Part { domain, query: candidate.built.query.clone() }
    }

    /// The queries of the previous answer.
    pub fn earlier(&self) -> &'a [Part] {
        self.question.previous.map_or(&[], |previous| &previous.parts)
    }

    pub fn earlier_tables(&self) -> impl Iterator<Item = &'a TableWords> {
        let vocabulary = self.vocabulary;
        self.earlier().iter().filter_map(|part| vocabulary.table_of(&part.query))
    }

    /// Gives a table's place in the lexical ranking for the question.
    pub fn table_ranks(&self) -> impl Fn(&TableWords) -> usize {
        let ranked = self.vocabulary.rank_tables(self.question.text);
        move |table| ranked.iter().position(|(name, _)| *name == table.name).unwrap_or(usize::MAX)
    }

    /// The tables that the question could be about, and that the caller may ask.
    pub fn tables(&self) -> Vec<&'a TableWords> {
        let mut tables: Vec<&TableWords> = Vec::new();
        for table in self.earlier_tables().chain(self.vocabulary.tables_about(&self.tokens)) {
            if self.domain_of(table).is_some()
                && !tables.iter().any(|known| std::ptr::eq(*known, table))
            {
                tables.push(table);
            }
        }
        tables
    }

    /// Reads the tokens as a whole question or, given a `base`, as a change to it.
    pub fn search(&self, base: Option<&MetricQuery>) -> Search<'a> {
        let mut search = Search::default();
        let own = base.and_then(|base| self.vocabulary.table_of(base));
        for table in self.tables() {
            let is_own = own.is_some_and(|own| std::ptr::eq(own, table));
            // A search cut short might have missed a rival, so it finds nothing.
            if self.tried.get() > MOST_READINGS {
                return Search::default();
            }
            self.search_table(table, base, is_own, &mut search);
        }
        search
            .candidates
            .sort_by_key(|candidate| (candidate.built.cost, candidate.built.tentative));
        let mut seen = Vec::new();
        search.candidates.retain(|candidate| {
            let query = &candidate.built.query;
            !seen.contains(query) && {
                seen.push(query.clone());
                true
            }
        });
        search
    }

    fn search_table(
        &self,
        table: &'a TableWords,
        base: Option<&MetricQuery>,
        is_own: bool,
        search: &mut Search<'a>,
    ) {
        let lattice = Lattice::new(self, table);
        let mut first_refusal: Option<(bool, Refusal)> = None;
        let paths = lattice.paths();
        self.tried.set(self.tried.get() + paths.len() + self.tokens.len() / 4);
        for (cost, path) in paths {
            let outcomes = match draft::gather(&self.tokens, &path) {
                Err(refusal) => {
                    first_refusal.get_or_insert((false, refusal));
                    continue;
                }
                Ok(draft) if base.is_some() && !is_follow_up(&draft, is_own) => continue,
                Ok(draft) => query::build(self, table, &draft, base),
            };
            for outcome in outcomes {
                match outcome {
                    Ok(mut built) => {
                        built.cost +=
                            cost + SUPPORTING * u32::from(table.supporting) + u32::from(!is_own);
                        built.loose |= path.iter().any(|item| padding::needs_lookup(self, item));
                        let path = path.iter().map(|item| (*item).clone()).collect();
                        search.candidates.push(Candidate {
                            table,
                            built,
                            path,
                            tokens: self.tokens.clone(),
                            goes_on: is_own,
                        });
                    }
                    // A draft that got as far as a query says more about what went wrong.
                    Err(refusal) if first_refusal.as_ref().is_none_or(|(far, _)| !far) => {
                        first_refusal = Some((true, refusal))
                    }
                    Err(_) => {}
                }
            }
        }
        search.refusals.extend(first_refusal.map(|(_, refusal)| (table, refusal)));
    }
}

/// A follow-up names no metric and stays with its table, or says that it goes on from the last.
fn is_follow_up(draft: &draft::Draft, is_own: bool) -> bool {
    let says_something =
        !(draft.mentions.is_empty() && draft.groups.is_empty() && draft.periods.is_empty())
            || draft.conditions().next().is_some()
            || draft.rank.is_some()
            || draft.record.is_some()
            || draft.sort.is_some()
            || draft.marks.iter().any(|(role, _)| {
                matches!(
                    role,
                    Role::Share
                        | Role::Rows
                        | Role::Behind
                        | Role::List
                        | Role::Trend
                        | Role::Over(_)
                        | Role::Direction { .. }
                )
            });
    let qualifies = |at: usize| {
        draft.mentions[at].orders || draft.bounds.iter().any(|bound| bound.mention == at)
    };
    let names_metric = (0..draft.mentions.len()).any(|at| {
        !(draft.mentions[at].words.is_empty() || draft.groups.is_empty() && qualifies(at))
    });
    let goes_on = draft.continues || draft.has(Role::Also);
    says_something
        && if names_metric { goes_on } else { is_own && (goes_on || draft.record.is_none()) }
}
