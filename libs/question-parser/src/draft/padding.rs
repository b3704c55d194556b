//! Where a word may be passed over. Anywhere else it could change the answer, so it is refused.

use super::Checked;
use super::gather::Walk;
use crate::lattice::{Item, Meaning};
use crate::words::{self, Aggregate, Role};

impl Walk<'_> {
    pub fn padding(&mut self, role: Role) -> Checked {
        // In "by result", the word is what to group by.
        self.check(role.is_article() || self.waiting.is_none() || role == Role::Overall)?;
        let holds = match role {
            Role::Opening => self.before(|role| role.is_padding() || role.is_connector()).is_none(),
            Role::Filler => self.is_filler(),
            Role::Show => self.is_command(),
            Role::Verb => self.is_empty_verb(),
            Role::Article => self.is_article(),
            Role::Indefinite => self.after(|_| false).is_some(),
            _ => true,
        };
        self.check(holds)?;
        match role {
            // In "how many laptops were ordered", orders are not what is counted.
            Role::Be | Role::Verb if self.is_counting() => self.open = false,
            Role::Show if self.has_noun_phrase() => self.open = false,
            Role::Article if words::has("possessives", self.first_word()) => self.refer(),
            _ => {}
        }
        self.draft.marks.push((role, self.at()));
        Ok(())
    }

    fn first_word(&self) -> &str {
        &self.tokens[self.at().start].word
    }

    /// Whether "how many" still waits for its noun.
    fn is_counting(&self) -> bool {
        let last = self.draft.mentions.last().filter(|_| self.open);
        last.is_some_and(|it| it.words.is_empty() && it.aggregates.contains(&Aggregate::Count))
    }

    fn has_noun_phrase(&self) -> bool {
        let next = self.after(|_| false).and_then(Item::role);
        matches!(next, Some(Role::Article | Role::Aggregate(_)))
    }

    fn is_filler(&self) -> bool {
        let follows_count = self.role_before() == Some(Role::Aggregate(Aggregate::Count));
        let is_noun = self.tokens[self.at().start].is_plural() || self.first_word() == "table";
        // "Tickets for me" are the asker's own, but "get the tickets for me" are all of them.
        let is_personal = self.first_word() == "for" && self.tokens[self.at().end - 1].word == "me";
        // A bare "us" is a verb's object, or else a country.
        if self.first_word() == "us" {
            return self.before(|_| false).is_some_and(|verb| {
                matches!(verb.role(), Some(Role::Show | Role::Verb))
                    || self.tokens[verb.at.start].is_participle()
            });
        }
        !(follows_count && self.is_counting() && is_noun)
            && (!is_personal || self.draft.has(Role::Show))
    }

    /// In "the return value" and "May display revenue", the word is part of a name.
    fn is_command(&self) -> bool {
        let next = self.after(|_| false).and_then(Item::role);
        let is_noun = self.at().len() == 1 && next != Some(Role::In);
        let modifies = self.before(|_| false).and_then(Item::role).is_some_and(|role| {
            is_noun && (role.is_article() || matches!(role, Role::Be | Role::Show))
        });
        let starts =
            self.before(|role| role.is_padding() || role == Role::How).is_none_or(|item| {
                item.role().is_some_and(|role| {
                    role.is_connector() || matches!(role, Role::Again | Role::Also | Role::Only)
                })
            });
        let is_plain = self.at().len() > 1 || self.first_word() == "show";
        !modifies
            && (starts || self.has_noun_phrase() || is_plain && self.draft.mentions.is_empty())
    }

    /// "The whole of May" is May, but "full refunds" and those "in full" are not all refunds.
    fn is_article(&self) -> bool {
        let next = self.after(|role| role.is_article()).map(|it| &it.meaning);
        let has_article =
            self.before(|_| false).is_none_or(|it| it.role().is_some_and(Role::is_article));
        if words::has("possessives", self.first_word()) {
            return self.after(|_| false).is_some_and(|it| {
                it.role().is_none_or(|role| !role.is_padding() && !role.is_preposition())
            });
        }
        !words::has("wholes", self.first_word())
            || has_article
                && matches!(
                    next,
                    Some(Meaning::Period(_) | Meaning::Role(Role::Breakdown | Role::List))
                )
    }

    fn is_empty_verb(&self) -> bool {
        let (verb, next) = (&self.tokens[self.at().start], self.after(|_| false));
        if self.is_counting()
            && next.is_some_and(|item| {
                item.role().is_none() && !matches!(item.meaning, Meaning::Period(_))
            })
        {
            return false;
        }
        let said = |item: &Item, any: &[&str]| any.contains(&&*self.tokens[item.at.end - 1].word);
        let is_perfect = |item: &Item| said(item, &["have", "has", "had", "did", "do", "does"]);
        let mut earlier = self.path[..self.here].iter().rev();
        let subject =
            earlier.find(|item| !is_perfect(item) && !matches!(item.meaning, Meaning::Period(_)));
        let is_agent = |item: &&&Item| {
            matches!(item.meaning, Meaning::Value(_) | Meaning::Dimension(_) | Meaning::Typed(_))
                || said(item, &["we", "we've", "they", "it", "customers", "users", "clients"])
        };
        let has_agent = subject.as_ref().is_some_and(is_agent);
        let object = |skip: fn(Role) -> bool| self.after(skip).map(|item| &item.meaning);
        if words::has("linking verbs", &verb.word) {
            let is_each =
                self.at().len() > 1 && object(|_| false) == Some(&Meaning::Role(Role::By));
            // "Which method was used the most" is about a dimension's values too.
            let is_passive = self.role_before() == Some(Role::Be)
                && self.draft.groups.last().is_some_and(|group| group.via.is_none())
                && matches!(
                    self.before(Role::is_padding).map(|it| &it.meaning),
                    Some(Meaning::Dimension(_))
                );
            // "Were used" has no object, whatever follows it.
            let is_active =
                self.at().len() > 1 || subject.is_some_and(|it| it.role() != Some(Role::Be));
            return is_each
                || is_passive
                || is_active
                    && matches!(
                        object(Role::is_article),
                        Some(Meaning::Value(_) | Meaning::Typed(_))
                    );
        }
        // "Handled by Billing" has its agent after it.
        let is_by = next.and_then(Item::role) == Some(Role::By)
            && matches!(
                object(|role| role == Role::By || role.is_article()),
                Some(Meaning::Value(_))
            );
        if words::has("handling verbs", &verb.word) && !has_agent && !is_by {
            return false;
        }
        // In "submitted orders" the verb picks rows.
        let has_noun = self.draft.mentions.iter().any(|mention| !mention.words.is_empty());
        let picks = match object(|_| false) {
            Some(Meaning::Word(_)) => true,
            Some(Meaning::Value(_) | Meaning::Segment(_)) => !has_noun,
            _ => false,
        };
        let has_subject = has_agent || subject.is_some_and(|item| item.role().is_none());
        !(verb.is_participle() && picks) || has_subject
    }
}
