//! Other ways to take the same clauses, in which a group is no breakdown but part of one figure.

use super::builder::says_each;
use crate::stage1_input::Input;
use crate::stage3_clauses::{Axis, Clauses, Derivation, Group, Mention};
use crate::vocabulary::{Owner, TableWords};
use crate::words::{self, Aggregate, List, Role, Token};

pub fn alternatives(input: &Input, table: &TableWords, clauses: &Clauses) -> Vec<Clauses> {
    let all = [over_groups(&input.tokens, table, clauses), passing(&input.tokens, table, clauses)];
    all.into_iter().flatten().collect()
}

/// "Average daily revenue", "orders a day on average" or "average revenue per buyer".
fn over_groups(tokens: &[Token], table: &TableWords, clauses: &Clauses) -> Option<Clauses> {
    let mut clauses = clauses.clone();
    // The "on average" of "orders per day, on average".
    if let Some(last) =
        clauses.mentions.pop_if(|it| it.words.is_empty() && it.aggregates == [Aggregate::Average])
    {
        clauses.mentions.last_mut()?.aggregates.extend(last.aggregates);
    }
    let [mention] = &clauses.mentions[..] else { return None };
    let averages = mention.aggregates.contains(&Aggregate::Average);
    let is_adjective = |group: &Group| {
        let noun = mention.words.first().map_or(0, |word| word.at.start);
        matches!(group.via, Some(Role::Every(_))) && (group.at.end <= noun || averages)
    };
    let is_unit = |group: &Group| {
        let mut articles = clauses.keywords.iter().filter(|(role, _)| *role == Role::Indefinite);
        let is_average = tokens[..group.at.start].last().is_some_and(|it| it.word == "average");
        let has_article =
            group.via.is_none() && (is_average || articles.any(|(_, at)| at.end == group.at.start));
        let is_thing = match group.axis {
            Axis::Dimension(at) => table.dimensions[at].entity.is_some(),
            Axis::Time(_) => true,
        };
        // "For each seller, the average revenue" is a list.
        let is_each = says_each(tokens, group)
            && (matches!(group.axis, Axis::Time(_))
                || matches!(&*tokens[group.at.start.saturating_sub(2)].word, "does" | "did"));
        is_thing
            && !group.plural
            && (group.via == Some(Role::Per) || has_article || averages && is_each)
    };
    let adjective = clauses.groups.iter().position(is_adjective);
    let at = adjective.or_else(|| clauses.groups.iter().position(is_unit))?;
    let group = clauses.groups.remove(at);
    let mention = &mut clauses.mentions[0];
    if !mention.aggregates.iter().any(|word| word.is_statistic()) {
        // With no "average", "revenue per customer" may still be one, and is asked back.
        let is_one = words::is_in(List::Individuals, &tokens[group.at.end - 1]);
        (is_one && group.via == Some(Role::Per) && clauses.rank.is_none()).then_some(())?;
    }
    let is_plain = adjective.is_some() && group.at.start > mention.at.start || group.via.is_none();
    let derivation = Derivation::OverGroups { axis: group.axis, is_plain };
    mention.derivation.replace(derivation).is_none().then_some(clauses)
}

/// "How many buyers placed at least 5 orders" or "how many different products were ordered".
fn passing(tokens: &[Token], table: &TableWords, clauses: &Clauses) -> Option<Clauses> {
    let mut clauses = clauses.clone();
    let at = clauses.groups.iter().position(|group| group.via.is_none() && group.plural)?;
    let group = clauses.groups.remove(at);
    let first = clauses.mentions.first_mut()?;
    let is_distinct = first.aggregates.contains(&Aggregate::Distinct);
    let counts =
        first.at.start < group.at.start && first.aggregates.first() == Some(&Aggregate::Count);
    let noun = &tokens[group.at.end - 1];
    if counts {
        first.aggregates.remove(0);
        first.aggregates.retain(|word| *word != Aggregate::Distinct);
    } else {
        // Only buyers have all bought. A share of members is of those who haven't too.
        let is_listed = |owner: &Owner| owner.path.last().is_some_and(|it| *it == noun.stem);
        let are_all_here =
            matches!(&*noun.stem, "buyer" | "seller") && table.owners.iter().any(is_listed);
        let share = clauses
            .keywords
            .iter()
            .position(|(role, at)| *role == Role::Share && at.end <= group.at.start);
        // A condition on their rows would leave some of them out of the whole.
        let is_whole = clauses.conditions().all(|at| at.end <= group.at.start);
        let share = share.filter(|_| are_all_here && is_whole && !clauses.bounds.is_empty())?;
        clauses.keywords.remove(share);
    }
    let is_first =
        clauses.mentions.iter().flat_map(|it| &it.words).all(|word| word.at.start >= group.at.end);
    let is_empty = |mention: &Mention| mention.words.is_empty() && mention.aggregates.is_empty();
    clauses.mentions.retain(|mention| !is_empty(mention));
    let [mention] = &mut clauses.mentions[..] else { return None };
    // "How many products were sold" may ask for units.
    let is_clear = is_distinct
        || words::is_person(noun)
        || !clauses.bounds.is_empty()
        || mention.words.iter().any(|it| !it.verb);
    let bounds = std::mem::take(&mut clauses.bounds);
    let is_unbounded = bounds.is_empty();
    let derivation = Derivation::Passing { axis: group.axis, bounds, as_share: !counts };
    // In "how many orders placed in May had a refund", the period isn't the refunds'.
    let end = mention.words.first().map_or(0, |word| word.at.start);
    let dates_the_noun = clauses.periods.iter().any(|(_, at)| {
        let has_verb = clauses
            .keywords
            .iter()
            .any(|(role, verb)| *role == Role::Verb && verb.start < at.start);
        at.end <= end
            && matches!(group.axis, Axis::Dimension(_))
            && (has_verb || !words::is_person(noun))
    });
    // "How many orders and refunds" are two counts.
    let is_listed = clauses.keywords.iter().any(|(role, at)| {
        role.is_connector()
            && (group.at.end..end).contains(&at.start)
            && (is_unbounded || at.start == group.at.end)
    });
    let holds = !is_listed
        && !dates_the_noun
        && is_first
        && is_clear
        && clauses.rank.is_none()
        && !mention.orders;
    (holds && mention.derivation.replace(derivation).is_none()).then_some(clauses)
}
