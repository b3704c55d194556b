//! Walks one sequence of meanings, and refuses any that stands where the grammar has no use for it.

use std::ops::Range;

use plumbline_proto::Comparison;

use super::{Axis, Bound, Checked, Draft, Group, Mention, Pick, Rank, Typed, Word, require};
use crate::lattice::{Item, Meaning, Value};
use crate::number::Number;
use crate::period::Form;
use crate::text::Token;
use crate::words::{self, Aggregate, Role, Superlative};

pub const MISPLACED: &str = "I don't understand these words where they stand.";

pub struct Walk<'a> {
    pub tokens: &'a [Token],
    pub path: &'a [&'a Item],
    /// The position in the path of the item in hand.
    pub here: usize,
    pub draft: Draft,
    /// The last mention takes more words.
    pub open: bool,
    /// A word such as "by" that waits for its object.
    pub waiting: Option<Role>,
    /// The connector between the last value and the one that comes next.
    pub joint: Option<Role>,
}

pub fn gather(tokens: &[Token], path: &[&Item]) -> Checked<Draft> {
    let mut walk = Walk {
        tokens,
        path,
        here: 0,
        draft: Draft::default(),
        open: false,
        waiting: None,
        joint: None,
    };
    while let Some(item) = path.get(walk.here) {
        walk.take(item)?;
        walk.here += 1;
    }
    walk.check(walk.waiting.is_none())?;
    share_words(&mut walk.draft.mentions);
    Ok(walk.draft)
}

/// "The total and average fare" names the fare twice.
fn share_words(mentions: &mut [Mention]) {
    for next in (1..mentions.len()).rev() {
        let (before, after) = mentions.split_at_mut(next);
        let (own, next) = (&mut before[next - 1], &after[0]);
        let is_measure = |mention: &Mention| {
            mention
                .aggregates
                .iter()
                .any(|word| !matches!(word, Aggregate::Count | Aggregate::Amount))
        };
        if own.words.is_empty()
            && is_measure(own)
            && is_measure(next)
            && next.at.start <= own.at.end + 2
            && !next.orders
        {
            own.words.clone_from(&next.words);
        }
    }
}

impl<'a> Walk<'a> {
    pub fn at(&self) -> Range<usize> {
        self.path.get(self.here).or(self.path.last()).map_or(0..0, |item| item.at.clone())
    }

    pub fn check(&self, holds: bool) -> Checked {
        require(holds, MISPLACED, &self.at())
    }

    /// The items before this one, nearest first, less the roles that are skipped.
    pub fn before(&self, skip: impl Fn(Role) -> bool) -> Option<&'a Item> {
        self.path[..self.here].iter().rev().copied().find(|item| !item.role().is_some_and(&skip))
    }

    pub fn after(&self, skip: impl Fn(Role) -> bool) -> Option<&'a Item> {
        self.path[self.here + 1..].iter().copied().find(|item| !item.role().is_some_and(&skip))
    }

    pub fn role_before(&self) -> Option<Role> {
        self.before(|role| role == Role::Article).and_then(Item::role)
    }

    fn take(&mut self, item: &Item) -> Checked {
        let at = item.at.clone();
        match &item.meaning {
            Meaning::Role(role) => return self.role(*role),
            Meaning::Word(root) => return self.word(root),
            Meaning::Dimension(dimension) => return self.axis(Axis::Dimension(*dimension)),
            Meaning::Value(value) => return self.value(value),
            Meaning::Number(number) => return self.number(number),
            Meaning::Segment(name) => self.draft.segments.push((name.clone(), at)),
            Meaning::Period(when) => {
                // "Each of the last 3 months" is a grain too.
                let each_of = self.waiting == Some(Role::By)
                    && when.form == Form::Rolling
                    && self
                        .before(|role| role == Role::Article)
                        .is_some_and(|by| self.tokens[by.at.end - 1].word == "of");
                if let Some(unit) =
                    words::position("time units", &self.tokens[at.end - 1].word).filter(|_| each_of)
                {
                    self.axis(Axis::Time(words::GRAINS[unit]))?;
                }
                self.draft.periods.push((*when, at));
            }
            Meaning::Typed(text) => {
                self.check(self.draft.typed.is_none())?;
                let exclude = self.waiting.take_if(|role| *role == Role::Exclude).is_some();
                let via = self.role_before();
                self.draft.typed = Some(Typed { text: text.clone(), at, exclude, via });
            }
            Meaning::Record(key) => {
                self.check(self.draft.record.is_none())?;
                self.draft.record = Some((key.clone(), at));
            }
        }
        // "By March" is a deadline, and "excluding March" can't be expressed.
        let modifies =
            matches!(item.meaning, Meaning::Segment(_)) && self.waiting == Some(Role::By);
        self.check(self.waiting.is_none() || modifies && self.modifies_next())
    }

    /// Whether a value or segment stands before a noun, as in "by European region".
    fn modifies_next(&self) -> bool {
        let next = self.after(|_| false).map(|item| &item.meaning);
        matches!(next, Some(Meaning::Word(_) | Meaning::Dimension(_)))
    }

    /// The mention that takes the word in hand.
    fn mention(&mut self) -> Checked<&mut Mention> {
        let orders = matches!(self.waiting, Some(Role::By | Role::Sort));
        self.check(orders || self.waiting.is_none())?;
        self.waiting = None;
        let at = self.at();
        if orders || !self.open {
            let is_modifier =
                |item: &&&Item| matches!(item.meaning, Meaning::Value(_) | Meaning::Segment(_));
            let lead = self.path[..self.here].iter().rev().find(|item| !is_modifier(item));
            let article = lead
                .and_then(|item| item.role())
                .filter(|role| matches!(role, Role::Article | Role::Indefinite));
            self.draft.mentions.push(Mention {
                at: at.clone(),
                orders,
                article,
                counted: matches!(
                    lead.and_then(|item| item.role()),
                    Some(Role::Rank { kind: Superlative::Most, .. })
                ),
                ..Mention::default()
            });
            self.open = true;
        }
        let last = self.draft.mentions.len() - 1;
        self.draft.mentions[last].at.end = at.end;
        Ok(&mut self.draft.mentions[last])
    }

    fn word(&mut self, root: &str) -> Checked {
        let at = self.at();
        let after_subject =
            at.start > 0 && matches!(self.tokens[at.start - 1].word.as_str(), "we" | "i" | "you");
        let verb = at.len() == 1 && (self.tokens[at.start].is_participle() || after_subject);
        let before = self.path[..self.here].iter().rev().map_while(|item| match &item.meaning {
            Meaning::Value(value) => Some(value.dimension),
            _ => None,
        });
        let mention = self.mention()?;
        mention.modifiers.extend(before);
        mention.words.push(Word { root: root.to_owned(), at, verb });
        Ok(())
    }

    fn axis(&mut self, axis: Axis) -> Checked {
        let at = self.at();
        let plural = self.tokens[at.clone()].iter().any(Token::is_plural);
        match self.waiting.take() {
            Some(Role::Sort) => self.draft.sort = Some((axis, at)),
            // "That country" is the one that was asked about.
            None if self.draft.pronouns.last().is_some_and(|last| last.points_to(&at)) => {
                if let Some(last) = self.draft.pronouns.last_mut() {
                    last.axis = Some(axis);
                }
            }
            None if self.is_excepted_from(axis) => {}
            // "Across all countries" asks for no breakdown.
            None if self.role_before() == Some(Role::Whole) => self.check(plural)?,
            via => {
                self.check(via != Some(Role::Exclude))?;
                match self.draft.groups.iter_mut().find(|group| group.axis == axis) {
                    Some(known) => known.via = known.via.or(via),
                    None => self.draft.groups.push(Group { axis, at, via, plural }),
                }
            }
        }
        Ok(())
    }

    /// "In countries other than Spain" asks for no breakdown.
    fn is_excepted_from(&self, axis: Axis) -> bool {
        let lead = self.before(Role::is_article).map(|item| &*self.tokens[item.at.start].word);
        match self.path[self.here + 1..] {
            [except, Item { meaning: Meaning::Value(value), .. }, ..] => {
                matches!(lead, Some("in" | "from"))
                    && except.role() == Some(Role::Exclude)
                    && axis == Axis::Dimension(value.dimension)
            }
            _ => false,
        }
    }

    fn value(&mut self, value: &Value) -> Checked {
        let at = self.at();
        if let Some((joint, pick)) = self.joint.take().zip(self.draft.picks.last_mut()) {
            pick.value.values.extend(value.values.iter().cloned());
            pick.value.typed |= value.typed;
            pick.joints.push(joint);
            pick.at.end = at.end;
            return Ok(());
        }
        let exclude = self.waiting == Some(Role::Exclude);
        match self.waiting {
            None | Some(Role::Exclude) => self.waiting = None,
            Some(Role::By) if self.follows_verb() && !self.modifies_next() => self.waiting = None,
            Some(Role::By) if self.modifies_next() => {}
            // "For each stablecoin" lists the members of the group.
            Some(Role::By | Role::Per) if value.group => {
                self.axis(Axis::Dimension(value.dimension))?
            }
            _ => self.check(false)?,
        }
        let via =
            self.before(Role::is_padding).and_then(|item| Some((item.role()?, item.at.start)));
        let via = via.filter(|(role, _)| role.is_preposition());
        self.draft.picks.push(Pick { value: value.clone(), at, exclude, via, joints: Vec::new() });
        Ok(())
    }

    /// In "placed by Acme", "by" names who did it.
    fn follows_verb(&self) -> bool {
        let by = self.before(|role| role == Role::Article).map_or(0..0, |by| by.at.clone());
        by.start > 0 && by.len() == 1 && self.tokens[by.start].word == "by" && {
            let verb = &self.tokens[by.start - 1..by.start];
            verb[0].is_participle() || words::roles(verb).any(|(_, role)| role == Role::Verb)
        }
    }

    fn number(&mut self, number: &Number) -> Checked {
        let next = self.after(|_| false);
        match (self.waiting, next.and_then(Item::role)) {
            (Some(Role::Bound(comparison)), _) => {
                self.waiting = None;
                self.bound(comparison, number)
            }
            (None, Some(Role::BoundAfter(comparison))) => {
                self.here += 1;
                self.bound(comparison, number)
            }
            _ => {
                let counts =
                    |role| matches!(role, Some(Role::Rank { .. } | Role::Latest | Role::Which));
                let before_axis = matches!(
                    next.map(|item| &item.meaning),
                    Some(Meaning::Dimension(_) | Meaning::Role(Role::TimeUnit(_)))
                );
                let placed =
                    counts(self.role_before()) || counts(next.and_then(Item::role)) || before_axis;
                self.check(placed && self.waiting.is_none() && self.draft.count.is_none())?;
                self.draft.count = number.count().map(|count| (count, self.at()));
                self.check(self.draft.count.is_some())
            }
        }
    }

    fn bound(&mut self, comparison: Comparison, number: &Number) -> Checked {
        self.mention()?;
        let mention = self.draft.mentions.len() - 1;
        self.draft.bounds.push(Bound {
            comparison,
            number: number.clone(),
            mention,
            at: self.at(),
        });
        Ok(())
    }

    fn role(&mut self, role: Role) -> Checked {
        let at = self.at();
        match role {
            _ if role.is_padding() => return self.padding(role),
            _ if role.is_connector() => return self.connector(role),
            _ if role.is_preposition() => return self.preposition(role),
            Role::TimeUnit(grain) => return self.axis(Axis::Time(grain)),
            // "What does it mean?"
            Role::Aggregate(_)
                if self.tokens[at.start].word == "mean" && self.after(|_| false).is_none() =>
            {
                self.check(false)?
            }
            Role::Aggregate(word) => {
                return self.mention().map(|mention| mention.aggregates.push(word));
            }
            Role::OfTotal if !self.draft.has(Role::Share) => {
                return self.role(Role::Aggregate(Aggregate::Total));
            }
            Role::By if self.waiting == Some(Role::By) => return Ok(()),
            Role::Begun if self.waiting == Some(Role::By) => {}
            _ => self.check(self.waiting.is_none())?,
        }
        match role {
            Role::By | Role::Per | Role::Sort | Role::Exclude | Role::Bound(_) => {
                self.waiting = Some(role)
            }
            Role::Every(grain) => {
                // "Average daily sales" is one figure, not one a day.
                let inside = self
                    .draft
                    .mentions
                    .last()
                    .filter(|mention| self.open && mention.words.is_empty());
                self.check(inside.is_none_or(|mention| {
                    mention
                        .aggregates
                        .iter()
                        .all(|word| matches!(word, Aggregate::Total | Aggregate::Count))
                }))?;
                self.waiting = Some(role);
                self.axis(Axis::Time(grain))?;
            }
            Role::Rank { kind, ascending } => {
                // "The top 5 with the highest…" is one ranking.
                let repeats = |first: &Rank| {
                    first.kind == Superlative::Top
                        && kind != first.kind
                        && self
                            .draft
                            .mentions
                            .iter()
                            .all(|mention| mention.at.start < first.at.start)
                        && (first.ascending == ascending || ascending)
                };
                self.check(self.draft.rank.as_ref().is_none_or(repeats))?;
                self.draft.rank = Some(Rank { kind, ascending, at: at.clone() });
            }
            Role::Which => {
                let next = self.after(|_| false).map(|item| &item.meaning);
                let asks_for_rows =
                    matches!(next, Some(Meaning::Word(_))) && self.tokens[at.end].is_plural();
                let is_what = self.tokens[at.start].word == "what" && !asks_for_rows;
                let is_relative = self
                    .before(|_| false)
                    .is_some_and(|item| matches!(item.meaning, Meaning::Dimension(_)));
                if is_what || is_relative {
                    return Ok(());
                }
            }
            Role::That => return self.pronoun(),
            Role::Begun => self.draft.loose = true,
            // "And MRR now?" is about the present, and "now by month" is not.
            Role::Again
                if self.tokens[at.start].word == "now"
                    && self.before(|role| role.is_padding() || role.is_connector()).is_some() =>
            {
                self.check(false)?
            }
            // "Share events" may be a kind of event.
            Role::Share
                if self.tokens[at.start].word.starts_with("share")
                    && self.draft.mentions.is_empty() =>
            {
                self.check(!matches!(
                    self.after(|_| false).map(|it| &it.meaning),
                    Some(Meaning::Word(_))
                ))?
            }
            Role::About | Role::Again => self.draft.continues = true,
            Role::BoundAfter(_) => self.check(false)?,
            _ => {}
        }
        self.draft.marks.push((role, at));
        Ok(())
    }
}
