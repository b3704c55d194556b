//! The clauses of a question, gathered from one choice of meanings for its words.

use std::ops::Range;

use plumbline_proto::Comparison;

use crate::period::When;
use crate::stage1_input::{Condition, Divisor, Value};
pub(crate) use crate::vocabulary::Axis;
use crate::words::number::Number;
use crate::words::{Aggregate, Role, Superlative};

/// Why a reading was given up, and at which tokens.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub why: &'static str,
    pub at: Range<usize>,
}

pub type Checked<T = ()> = Result<T, Refusal>;

/// Refuses unless something holds.
pub fn require(holds: bool, why: &'static str, at: &Range<usize>) -> Checked {
    if holds { Ok(()) } else { Err(Refusal { why, at: at.clone() }) }
}

/// Every `at` is a place among the question's tokens.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub mentions: Vec<Mention>,
    pub groups: Vec<Group>,
    pub selections: Vec<Selection>,
    pub segments: Vec<(String, Range<usize>)>,
    pub row_conditions: Vec<(Condition, Range<usize>)>,
    /// A value with no dimension.
    pub typed: Option<Typed>,
    /// The words that refer to the previous answer.
    pub pronouns: Vec<Pronoun>,
    pub periods: Vec<(When, Range<usize>)>,
    pub rank: Option<Rank>,
    /// How many to keep.
    pub count: Option<(u32, Range<usize>)>,
    pub bounds: Vec<Bound>,
    pub sort: Option<(Axis, Range<usize>)>,
    /// The key of the record asked for.
    pub record: Option<(String, Range<usize>)>,
    /// Words that bear on the whole question, such as "share" or "why".
    pub keywords: Vec<(Role, Range<usize>)>,
    /// It opens like a follow-up.
    pub continues: bool,
}

/// One addition to [`Clauses`].
pub enum Clause {
    /// Opens a mention. `Word`, `Aggregate`, `Bound` and `Divisor` add to it until `EndOfMention`.
    Mention(Mention),
    Word {
        word: Word,
        modifiers: Vec<usize>,
    },
    Aggregate(Aggregate),
    Bound {
        comparison: Comparison,
        number: Number,
    },
    Divisor(Divisor),
    EndOfMention,
    Group(Group),
    Selection(Selection),
    /// Another value for the last selection.
    FurtherValue {
        value: Value,
        connector: Role,
    },
    Segment(String),
    Condition(Condition),
    Typed(Typed),
    Record(String),
    Period(When),
    Rank(Rank),
    Count(u32),
    Sort(Axis),
    Pronoun(Pronoun),
    /// The noun after the last pronoun.
    NounOfPronoun(Axis),
    Keyword(Role),
    FollowUp,
}

impl Clauses {
    /// Adds a clause that the tokens `at` gave.
    pub(super) fn add(&mut self, clause: Clause, at: Range<usize>) {
        match clause {
            Clause::Mention(mention) => self.mentions.push(mention),
            Clause::Word { word, modifiers } => self.extend_mention(at.end, |mention| {
                mention.words.push(word);
                mention.modifiers.extend(modifiers);
            }),
            Clause::Aggregate(word) => self.extend_mention(at.end, |it| it.aggregates.push(word)),
            Clause::Bound { comparison, number } => {
                // In "ordered more than twice", the verb says what is counted.
                self.extend_mention(at.end, |mention| {
                    mention.words.iter_mut().for_each(|word| word.verb &= !number.times);
                });
                self.bounds.push(Bound {
                    comparison,
                    number,
                    mention: self.mentions.len() - 1,
                    at,
                });
            }
            Clause::Divisor(divisor) => self.extend_mention(at.end, |mention| {
                mention.derivation = Some(Derivation::Divided(divisor, at));
            }),
            Clause::EndOfMention => self.mentions.iter_mut().for_each(|it| it.ended = true),
            Clause::Group(group) => match self.groups.iter_mut().find(|it| it.axis == group.axis) {
                Some(known) => known.via = known.via.or(group.via),
                None => self.groups.push(group),
            },
            Clause::Selection(selection) => self.selections.push(selection),
            Clause::FurtherValue { value, connector } => {
                if let Some(last) = self.selections.last_mut() {
                    last.value.values.extend(value.values);
                    last.value.typed |= value.typed;
                    last.connectors.push(connector);
                    last.at.end = at.end;
                }
            }
            Clause::Segment(name) => self.segments.push((name, at)),
            Clause::Condition(condition) => self.row_conditions.push((condition, at)),
            Clause::Typed(typed) => self.typed = Some(typed),
            Clause::Record(key) => self.record = Some((key, at)),
            Clause::Period(when) => self.periods.push((when, at)),
            Clause::Rank(rank) => self.rank = Some(rank),
            Clause::Count(count) => self.count = Some((count, at)),
            Clause::Sort(axis) => self.sort = Some((axis, at)),
            Clause::Pronoun(pronoun) => {
                self.pronouns.push(pronoun);
                self.continues = true;
            }
            Clause::NounOfPronoun(axis) => {
                if let Some(last) = self.pronouns.last_mut() {
                    last.axis = Some(axis);
                }
            }
            Clause::Keyword(role) => self.keywords.push((role, at)),
            Clause::FollowUp => self.continues = true,
        }
    }

    fn extend_mention(&mut self, end: usize, change: impl FnOnce(&mut Mention)) {
        if let Some(last) = self.mentions.last_mut() {
            last.at.end = end;
            change(last);
        }
    }

    /// The mention that the next word of a metric would belong to.
    pub fn open_mention(&self) -> Option<&Mention> {
        self.mentions.last().filter(|mention| !mention.ended)
    }

    pub fn keyword(&self, role: Role) -> Option<&Range<usize>> {
        self.keywords.iter().find(|(own, _)| *own == role).map(|(_, at)| at)
    }

    pub fn has(&self, role: Role) -> bool {
        self.keyword(role).is_some()
    }

    pub fn any(&self, roles: &[Role]) -> Option<&Range<usize>> {
        roles.iter().find_map(|role| self.keyword(*role))
    }

    /// Where the words of a role start.
    pub fn starts(&self, role: Role) -> impl Iterator<Item = usize> {
        self.keywords.iter().filter(move |(own, _)| *own == role).map(|(_, at)| at.start)
    }

    /// Where the values, segments and other conditions on rows stand.
    pub fn conditions(&self) -> impl Iterator<Item = &Range<usize>> {
        let values = self
            .selections
            .iter()
            .map(|selection| &selection.at)
            .chain(self.typed.iter().map(|it| &it.at));
        let others = self.row_conditions.iter().map(|(_, at)| at);
        values.chain(self.segments.iter().map(|(_, at)| at)).chain(others)
    }
}

/// The words that name one metric.
#[derive(Clone, Debug, Default)]
pub struct Mention {
    pub words: Vec<Word>,
    pub aggregates: Vec<Aggregate>,
    /// The dimensions of the values that stand right before its words.
    pub modifiers: Vec<usize>,
    pub at: Range<usize>,
    /// It follows "by" or "sorted by".
    pub orders: bool,
    /// It follows "most" or "fewest".
    pub counted: bool,
    /// The article before it.
    pub article: Option<Role>,
    /// It takes no more words.
    pub ended: bool,
    pub derivation: Option<Derivation>,
}

/// How a figure is made from the metric that a mention names.
#[derive(Clone, Debug)]
pub enum Derivation {
    /// "Revenue per session".
    Divided(Divisor, Range<usize>),
    /// "Average daily revenue". It is plain unless the words could also ask for a breakdown.
    OverGroups { axis: Axis, is_plain: bool },
    /// "How many buyers placed at least 5 orders", or what share of them did.
    Passing { axis: Axis, bounds: Vec<Bound>, as_share: bool },
}

#[derive(Clone, Debug)]
pub struct Word {
    pub root: String,
    pub at: Range<usize>,
    /// A participle, or a word after "did we" or the like.
    pub verb: bool,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub axis: Axis,
    pub at: Range<usize>,
    /// "By", "per" or "daily". With none it is what the question asks for: "which country".
    pub via: Option<Role>,
    pub plural: bool,
}

/// One or more values of a dimension.
#[derive(Clone, Debug)]
pub struct Selection {
    pub value: Value,
    pub at: Range<usize>,
    pub exclude: bool,
    /// The preposition before it.
    pub via: Option<(Role, usize)>,
    /// What joins its values.
    pub connectors: Vec<Role>,
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub text: String,
    pub at: Range<usize>,
    pub exclude: bool,
    /// The role of the word before it.
    pub via: Option<Role>,
}

#[derive(Clone, Debug)]
pub struct Rank {
    pub kind: Superlative,
    pub ascending: bool,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub comparison: Comparison,
    pub number: Number,
    pub mention: usize,
    pub at: Range<usize>,
}

/// A word that refers to the previous answer.
#[derive(Clone, Debug)]
pub struct Pronoun {
    pub at: Range<usize>,
    pub plural: bool,
    /// It asks for a part of what it refers to, as "of them" does.
    pub partitive: bool,
    /// It can stand before a noun, as in "that country".
    pub demonstrative: bool,
    /// The noun after it.
    pub axis: Option<Axis>,
}

impl Pronoun {
    pub fn points_to(&self, noun: &Range<usize>) -> bool {
        self.demonstrative && self.at.end == noun.start
    }
}
