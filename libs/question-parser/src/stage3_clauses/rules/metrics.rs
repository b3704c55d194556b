//! The words that name a metric. Neighbouring ones form one mention.

use crate::stage1_input::{Divisor, Item, Meaning};
use crate::stage3_clauses::clauses::{Clause, Mention, Word};
use crate::stage3_clauses::place::Place;
use crate::stage3_clauses::step::Step;
use crate::words::{Aggregate, Role, Superlative};

/// "Revenue" or "shipped".
pub fn word(place: &Place, root: &str) -> Step {
    let (at, tokens) = (place.at(), place.tokens);
    // In "revenue per order value", the divisor's name goes on.
    if place.previous().is_some_and(|it| matches!(it.meaning, Meaning::Divisor(_))) {
        return Step::refuse();
    }
    let after_subject = at.start > 0 && matches!(&*tokens[at.start - 1].word, "we" | "i" | "you");
    let verb = at.len() == 1 && (tokens[at.start].is_participle() || after_subject);
    let modifiers = place.earlier().map_while(|item| match &item.meaning {
        Meaning::Value(value) => Some(value.dimension),
        _ => None,
    });
    let word = Word { root: root.to_owned(), at, verb };
    in_mention(place, Clause::Word { word, modifiers: modifiers.collect() })
}

/// "Total" or "average", but not the verb of "what does it mean?"
pub fn aggregate(place: &Place, word: Aggregate) -> Step {
    let is_verb = place.first_word() == "mean" && place.next().is_none();
    in_mention(place, Clause::Aggregate(word)).provided(!is_verb)
}

/// "Per session", after the words of the metric that is divided.
pub fn divisor(place: &Place, divisor: &Divisor) -> Step {
    let open = place.clauses.open_mention();
    let holds = open.is_some_and(|it| !it.words.is_empty() && it.derivation.is_none());
    Step::adding(Clause::Divisor(divisor.clone())).provided(holds)
}

/// Adds a clause to the open mention, or to a new one. After "by" or "sorted by" it is a new one.
pub fn in_mention(place: &Place, clause: Clause) -> Step {
    if matches!(place.pending, Some(Role::By | Role::Sort)) {
        return Step::adding(new_mention(place, true)).and(clause).using_pending();
    }
    let new = place.clauses.open_mention().is_none().then(|| new_mention(place, false));
    Step::accept().and(new).and(clause)
}

fn new_mention(place: &Place, orders: bool) -> Clause {
    let is_modifier = |item: &Item| matches!(item.meaning, Meaning::Value(_) | Meaning::Segment(_));
    let lead = place.earlier().find(|item| !is_modifier(item)).and_then(Item::role);
    Clause::Mention(Mention {
        at: place.at(),
        orders,
        article: lead.filter(|role| role.is_article()),
        counted: matches!(lead, Some(Role::Rank { kind: Superlative::Most, .. })),
        ..Mention::default()
    })
}
