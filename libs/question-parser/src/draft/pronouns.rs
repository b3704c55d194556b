//! Tells a pronoun that refers to the previous answer from one that the question explains itself.

use std::ops::Range;

use super::gather::Walk;
use super::{Axis, Checked};
use crate::lattice::Meaning;
use crate::words::{self, Role};

#[derive(Clone, Debug)]
pub struct Pronoun {
    pub at: Range<usize>,
    pub plural: bool,
    /// It asks for a part of what it refers to, as "of them" does.
    pub partitive: bool,
    /// It can stand before a noun, as in "that country".
    demonstrative: bool,
    /// The noun after it.
    pub axis: Option<Axis>,
}

impl Pronoun {
    pub fn points_to(&self, noun: &Range<usize>) -> bool {
        self.demonstrative && self.at.end == noun.start
    }
}

impl Walk<'_> {
    /// "That", "it", "of them" and the like.
    pub fn pronoun(&mut self) -> Checked {
        let at = self.at();
        let next = self.after(|_| false).map(|item| &item.meaning);
        let is_relative = self.tokens[at.clone()].iter().all(|token| token.word == "that")
            && self.before(|_| false).is_some_and(|item| item.role().is_none())
            && !matches!(next, None | Some(Meaning::Role(Role::TimeUnit(_)) | Meaning::Period(_)));
        let word = self.tokens[at.start].word.as_str();
        // In "orders, excluding cancelled ones", they are orders.
        let is_noun = word == "ones"
            && !self.draft.mentions.is_empty()
            && self.before(|_| false).is_some_and(|item| {
                matches!(item.meaning, Meaning::Value(_) | Meaning::Segment(_))
            });
        self.check(word != "then" || next.is_none())?;
        if !is_relative && !is_noun {
            self.refer();
            self.draft.marks.push((Role::That, at));
        }
        Ok(())
    }

    /// Notes the pronoun in hand, unless its antecedent is in the question.
    pub fn refer(&mut self) {
        let at = self.at();
        let (first, last) = (&self.tokens[at.start].word, &self.tokens[at.end - 1].word);
        let is_possessive = words::has("possessives", first);
        let partitive = first == "of" || at.start > 0 && self.tokens[at.start - 1].word == "among";
        if !partitive && self.has_antecedent(is_possessive) {
            return;
        }
        self.draft.continues = true;
        self.draft.pronouns.push(Pronoun {
            plural: [first, last].iter().any(|word| words::has("plural pronouns", word)),
            partitive,
            demonstrative: matches!(last.as_str(), "that" | "this" | "those" | "these"),
            axis: None,
            at,
        });
    }

    /// "Countries and their revenue", "rank countries by their revenue", or "which had the most
    /// orders, and what was it?" In "which channel had its most orders", "its" is something else.
    fn has_antecedent(&self, is_possessive: bool) -> bool {
        let draft = &self.draft;
        let link = self.before(|role| role.is_padding() || role == Role::Which);
        let Some((role, link)) = link.and_then(|item| Some((item.role()?, item.at.start))) else {
            return false;
        };
        if !is_possessive {
            let has_metric = draft.mentions.iter().any(|mention| !mention.words.is_empty());
            return role.is_connector() && draft.rank.is_some() && has_metric;
        }
        // "By channel, what is its revenue" breaks something else down.
        let is_each =
            |start: usize| start > 0 && matches!(&*self.tokens[start - 1].word, "each" | "every");
        let mut subjects =
            draft.groups.iter().filter(|it| it.via.is_none() || is_each(it.at.start));
        let has_subject = subjects.any(|group| group.at.end <= link);
        match role {
            Role::By | Role::Sort | Role::With | Role::Comma => has_subject,
            // "Revenue and its growth", but not "revenue and its orders".
            Role::And => {
                let is_owned = self.tokens[self.at().start].word == "their"
                    || self.after(|_| false).is_some_and(|next| {
                        matches!(
                            next.role(),
                            Some(
                                Role::Growth
                                    | Role::Change
                                    | Role::Share
                                    | Role::Trend
                                    | Role::Breakdown
                            )
                        )
                    });
                has_subject
                    || is_owned && draft.mentions.iter().any(|mention| !mention.words.is_empty())
            }
            _ => false,
        }
    }
}
