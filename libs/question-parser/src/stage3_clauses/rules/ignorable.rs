//! Where a word may be ignored. Anywhere else it could change the answer, so it is refused.

use super::pronouns::reference;
use crate::stage1_input::{Item, Meaning};
use crate::stage3_clauses::clauses::Clause;
use crate::stage3_clauses::place::{Place, Rule};
use crate::stage3_clauses::step::Step;
use crate::words::{self, Aggregate, List, Role};

pub const RULES: &[Rule<Role>] = &[meaningful_here, before_object, ends_mention, ignored];

/// Each kind of ignorable word is harmless only in some places.
fn meaningful_here(place: &Place, role: &Role) -> Option<Step> {
    let is_harmless = match role {
        Role::Opening => place.before(|role| role.is_ignorable() || role.is_connector()).is_none(),
        Role::Filler => is_filler(place),
        Role::Show => is_command(place),
        Role::Verb => is_empty_verb(place),
        Role::Article => is_idle_article(place),
        Role::Indefinite => place.next().is_some(),
        _ => true,
    };
    (!is_harmless).then(Step::refuse)
}

/// "By the country" or "by their overall revenue". In "by result", the word is what to group by.
fn before_object(place: &Place, role: &Role) -> Option<Step> {
    (role.is_article() || *role == Role::Overall).then(|| {
        let is_possessive = words::has(List::Possessives, place.first_word());
        let pronoun = is_possessive.then(|| reference(place)).flatten();
        Step::adding(Clause::Keyword(*role)).and(pronoun).keeping_pending()
    })
}

/// In "how many were ordered" and "…, show the total", the next words start another mention.
fn ends_mention(place: &Place, role: &Role) -> Option<Step> {
    let applies = match role {
        Role::Be | Role::Verb => is_counting(place),
        Role::Show => has_noun_phrase(place),
        _ => false,
    };
    applies.then(|| Step::adding(Clause::Keyword(*role)).and(Clause::EndOfMention))
}

/// The word is still recorded, since stage 4 checks that a verb suits the metric.
fn ignored(_: &Place, role: &Role) -> Option<Step> {
    Some(Step::adding(Clause::Keyword(*role)))
}

/// Whether "how many" still waits for its noun.
fn is_counting(place: &Place) -> bool {
    let last = place.clauses.open_mention();
    last.is_some_and(|it| it.words.is_empty() && it.aggregates.contains(&Aggregate::Count))
}

fn has_noun_phrase(place: &Place) -> bool {
    let next = place.next().and_then(Item::role);
    matches!(next, Some(Role::Article | Role::Aggregate(_)))
}

fn is_filler(place: &Place) -> bool {
    let follows_count = place.role_before() == Some(Role::Aggregate(Aggregate::Count));
    let is_noun = place.tokens[place.at().start].is_plural() || place.first_word() == "table";
    // "Tickets for me" are the asker's own, but "get the tickets for me" are all of them.
    let is_personal = place.first_word() == "for" && place.tokens[place.at().end - 1].word == "me";
    // A bare "us" is a verb's object, or else a country.
    if place.first_word() == "us" {
        return place.previous().is_some_and(|verb| {
            matches!(verb.role(), Some(Role::Show | Role::Verb))
                || place.tokens[verb.at.start].is_participle()
        });
    }
    !(follows_count && is_counting(place) && is_noun)
        && (!is_personal || place.clauses.has(Role::Show))
}

/// In "the return value" and "May display revenue", the word is part of a name.
fn is_command(place: &Place) -> bool {
    let next = place.next().and_then(Item::role);
    let is_noun = place.at().len() == 1 && next != Some(Role::In);
    let modifies = place.previous().and_then(Item::role).is_some_and(|role| {
        is_noun && (role.is_article() || matches!(role, Role::Be | Role::Show))
    });
    let starts = place.before(|role| role.is_ignorable() || role == Role::How).is_none_or(|item| {
        item.role().is_some_and(|role| {
            role.is_connector() || matches!(role, Role::Again | Role::Also | Role::Only)
        })
    });
    let is_plain = place.at().len() > 1 || place.first_word() == "show";
    !modifies && (starts || has_noun_phrase(place) || is_plain && place.clauses.mentions.is_empty())
}

/// "The whole of May" is May, but "full refunds" and those "in full" are not all refunds.
fn is_idle_article(place: &Place) -> bool {
    let next = place.after(|role| role.is_article()).map(|it| &it.meaning);
    let has_article = place.previous().is_none_or(|it| it.role().is_some_and(Role::is_article));
    if words::has(List::Possessives, place.first_word()) {
        return place.next().is_some_and(|it| {
            it.role().is_none_or(|role| !role.is_ignorable() && !role.is_preposition())
        });
    }
    !words::has(List::Wholes, place.first_word())
        || has_article
            && matches!(
                next,
                Some(Meaning::Period(_) | Meaning::Role(Role::Breakdown | Role::List))
            )
}

fn is_empty_verb(place: &Place) -> bool {
    let (verb, next) = (&place.tokens[place.at().start], place.next());
    if is_counting(place)
        && next.is_some_and(|item| {
            item.role().is_none() && !matches!(item.meaning, Meaning::Period(_))
        })
    {
        return false;
    }
    let said = |item: &Item, any: &[&str]| any.contains(&&*place.tokens[item.at.end - 1].word);
    let is_perfect = |item: &Item| said(item, &["have", "has", "had", "did", "do", "does"]);
    let mut earlier = place.earlier();
    let subject =
        earlier.find(|item| !is_perfect(item) && !matches!(item.meaning, Meaning::Period(_)));
    let is_agent = |item: &Item| {
        matches!(
            item.meaning,
            Meaning::Value(_) | Meaning::Dimension(_) | Meaning::Typed(_) | Meaning::Owner
        ) || said(item, &["we", "we've", "they", "it", "customers", "users", "clients"])
    };
    // In "refunds on mobile orders placed in May", the period is the orders'.
    let is_owners = place.earlier().find(|item| {
        !matches!(item.meaning, Meaning::Value(_)) && !item.role().is_some_and(Role::is_preposition)
    });
    let has_period =
        place.after(Role::is_link).is_some_and(|it| matches!(it.meaning, Meaning::Period(_)));
    if verb.is_participle()
        && has_period
        && is_owners.is_some_and(|it| it.meaning == Meaning::Owner)
    {
        return false;
    }
    let has_agent = subject.is_some_and(is_agent);
    let object = |skip: fn(Role) -> bool| place.after(skip).map(|item| &item.meaning);
    if words::has(List::LinkingVerbs, &verb.word) {
        let is_each = place.at().len() > 1 && object(|_| false) == Some(&Meaning::Role(Role::By));
        // "Which method was used the most" is about a dimension's values too.
        let is_passive = place.role_before() == Some(Role::Be)
            && place.clauses.groups.last().is_some_and(|group| group.via.is_none())
            && matches!(
                place.before(Role::is_ignorable).map(|it| &it.meaning),
                Some(Meaning::Dimension(_))
            );
        // "Were used" has no object, whatever follows it.
        let is_active =
            place.at().len() > 1 || subject.is_some_and(|it| it.role() != Some(Role::Be));
        return is_each
            || is_passive
            || is_active
                && matches!(object(Role::is_article), Some(Meaning::Value(_) | Meaning::Typed(_)));
    }
    // "Handled by Billing" has its agent after it.
    let is_by = next.and_then(Item::role) == Some(Role::By)
        && matches!(object(|role| role == Role::By || role.is_article()), Some(Meaning::Value(_)));
    if words::has(List::HandlingVerbs, &verb.word) && !has_agent && !is_by {
        return false;
    }
    // In "submitted orders" the verb picks rows.
    let has_noun = place.clauses.mentions.iter().any(|mention| !mention.words.is_empty());
    let picks = match object(|_| false) {
        Some(Meaning::Word(_)) => true,
        Some(Meaning::Value(_) | Meaning::Segment(_)) => !has_noun,
        _ => false,
    };
    let has_subject = has_agent || subject.is_some_and(|item| item.role().is_none());
    !(verb.is_participle() && picks) || has_subject
}
