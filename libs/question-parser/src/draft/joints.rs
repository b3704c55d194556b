//! Connectors and prepositions, whose meaning depends on what stands on either side.

use super::gather::Walk;
use super::{Axis, Checked};
use crate::lattice::{Item, Meaning};
use crate::words::{self, Role};

fn is_glue(role: Role) -> bool {
    role.is_padding() || role.is_preposition() || role.is_connector()
}

fn axis(item: &Item) -> Option<Axis> {
    match item.meaning {
        Meaning::Dimension(dimension) => Some(Axis::Dimension(dimension)),
        Meaning::Role(Role::TimeUnit(grain)) => Some(Axis::Time(grain)),
        _ => None,
    }
}

impl Walk<'_> {
    pub fn connector(&mut self, role: Role) -> Checked {
        let (before, after) = (self.before(is_glue), self.after(is_glue));
        let Some(after) = after else { return self.check(role == Role::Comma) };
        let Some(before) = before else {
            self.draft.continues |= role != Role::Comma;
            self.draft.marks.push((role, self.at()));
            return self.check(role != Role::Or);
        };
        if self.joins_values(before, after) {
            self.joint = Some(role);
            return Ok(());
        }
        if let Some(group) =
            self.draft.groups.last().filter(|group| axis(before) == Some(group.axis))
        {
            // "By country and month" goes on grouping, but "for each country, which month" doesn't.
            let starts_clause = self
                .after(Role::is_connector)
                .and_then(Item::role)
                .is_some_and(|r| r != Role::Article && axis(after).is_some() && r.is_padding());
            // In "revenue by country and customers by channel", customers are a metric.
            let is_alike = group.plural || !self.tokens[after.at.end - 1].is_plural();
            if axis(after).is_some() && group.via.is_some() && is_alike && !starts_clause {
                self.waiting = Some(Role::By);
                return self.check(matches!(role, Role::And | Role::Comma));
            }
        }
        self.check(self.waiting.is_none())?;
        let starts_clause = match &after.meaning {
            Meaning::Period(_) => {
                role == Role::Versus || matches!(before.meaning, Meaning::Period(_))
            }
            Meaning::Value(value) => {
                value.labelled
                    && role == Role::And
                    && matches!(before.meaning, Meaning::Value(_) | Meaning::Period(_))
            }
            Meaning::Segment(_) | Meaning::Record(_) | Meaning::Number(_) | Meaning::Typed(_) => {
                false
            }
            Meaning::Word(_) | Meaning::Role(Role::Aggregate(_)) => true,
            _ => role == Role::And,
        };
        self.check(role == Role::Comma || starts_clause && role != Role::Or)?;
        self.draft.marks.push((role, self.at()));
        let has_words = self.draft.mentions.last().is_some_and(|mention| !mention.words.is_empty());
        // "Revenue in May, in dollars" names one metric.
        let is_aside = role == Role::Comma
            && self.after(|_| false).and_then(Item::role) == Some(Role::In)
            && words::unit(&self.tokens[after.at.clone()]).is_some();
        let continues = is_aside || matches!(after.meaning, Meaning::Period(_) | Meaning::Value(_));
        self.open &= continues || role == Role::Comma && !has_words;
        Ok(())
    }

    fn joins_values(&self, before: &Item, after: &Item) -> bool {
        match (&before.meaning, &after.meaning) {
            (Meaning::Value(first), Meaning::Value(second)) => first.dimension == second.dimension,
            _ => false,
        }
    }

    /// What follows a preposition is never passed over: in "revenue in at last month", "at" is a
    /// country. "That were placed" and "which country did they come from in May" need no object.
    fn has_object(&self, role: Role) -> bool {
        let next = self.after(Role::is_article).and_then(Item::role);
        let is_relative =
            role == Role::With && !self.tokens[self.at().start].word.starts_with("wit");
        let is_stranded = self.draft.has(Role::Which)
            && self.before(|_| false).is_some_and(|verb| {
                matches!(verb.role(), Some(Role::Verb | Role::Be))
                    || self.tokens[verb.at.start].is_participle()
            });
        let is_passed =
            |next: Role| next.is_padding() && next != Role::Overall || next.is_preposition();
        is_relative || is_stranded || !next.is_some_and(is_passed)
    }

    pub fn preposition(&mut self, role: Role) -> Checked {
        self.check(self.has_object(role))?;
        let after = self.after(Role::is_padding);
        let Some(after) = after.filter(|item| item.role() != Some(Role::Comma)) else {
            // "Which country did most orders come from?"
            let is_last =
                self.after(|_| false).is_none_or(|next| next.role() != Some(Role::Indefinite));
            return self.check(
                is_last && self.draft.has(Role::Which)
                    || role == Role::With && self.draft.rank.is_some(),
            );
        };
        self.check(self.waiting.is_none() || self.waiting == Some(Role::Exclude))?;
        let comparing = self.draft.has(Role::Compare) && matches!(role, Role::With | Role::To);
        let before = self.before(is_glue);
        if comparing && before.is_some_and(|before| self.joins_values(before, after)) {
            self.joint = Some(Role::Versus);
            return Ok(());
        }
        match (role, &after.meaning) {
            (_, Meaning::Period(_)) if comparing && !self.draft.periods.is_empty() => {}
            (Role::To, Meaning::Period(_)) => self.check(false)?,
            // "Through May" may be all that came up to its end.
            (_, Meaning::Period(_)) if self.tokens[self.at().start].word == "through" => {
                self.check(false)?
            }
            (_, Meaning::Word(_) | Meaning::Role(Role::Aggregate(_))) if comparing => {
                self.open = false
            }
            // "From how many orders?" leaves out what came from them.
            (_, Meaning::Role(Role::Aggregate(_)))
                if before.is_none() && self.tokens[after.at.start].word == "how" =>
            {
                self.check(false)?
            }
            // "Refunds to sales" is a ratio.
            (Role::To, Meaning::Word(_)) => self.check(false)?,
            // "Countries with…" goes on to another metric.
            (Role::With, _) if before.is_some_and(|before| axis(before).is_some()) => {
                self.open = false
            }
            _ => {}
        }
        self.draft.marks.push((role, self.at()));
        Ok(())
    }
}
