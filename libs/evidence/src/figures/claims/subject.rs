//! Which of the rows that an answer names a figure is stated for.

use std::ops::Range;

use super::claim::Claim;
use super::mentions::Mention;
use crate::figures::text::{Class, Number, Token};

/// The figure is stated for one of these. With none, the answer doesn't say.
#[derive(Default)]
pub struct Subject<'a> {
    pub mentions: Vec<&'a Mention>,
    /// They are in the figure's own clause or table row, not carried over from another.
    pub direct: bool,
}

/// Looks among the `relevant` labels, such as those of one column.
pub fn label(claim: Claim<'_>, relevant: impl Fn(usize) -> bool) -> Subject<'_> {
    find(claim, false, &|mention| mention.label().is_some_and(&relevant))
}

/// Looks among the `relevant` dates and times.
pub fn time(claim: Claim<'_>, relevant: impl Fn(&Mention) -> bool) -> Subject<'_> {
    find(claim, true, &|mention| mention.label().is_none() && relevant(mention))
}

/// Looks further and further from the figure, until a row is named.
fn find<'a>(claim: Claim<'a>, is_time: bool, relevant: &dyn Fn(&Mention) -> bool) -> Subject<'a> {
    let sentence = claim.sentence();
    let figures = claim.answer.numbers_in(sentence.clone());
    let search = Search { claim, is_time, relevant, figures, sentence };
    let direct = [Search::in_order, Search::own_clause, Search::before_bracket, Search::table_row];
    let carried = [Search::earlier_clause, Search::later_clause, Search::earlier_text];
    let places = direct.map(|it| (it, true)).into_iter().chain(carried.map(|it| (it, false)));
    let mut found = places.map(|(look, direct)| Subject { mentions: look(&search), direct });
    found.find(|it| !it.mentions.is_empty()).unwrap_or_default()
}

struct Search<'a, 'f> {
    claim: Claim<'a>,
    relevant: &'f dyn Fn(&Mention) -> bool,
    /// It looks for a time, not a label.
    is_time: bool,
    sentence: Range<usize>,
    /// Those of the sentence.
    figures: &'a [Number],
}

impl<'a> Search<'a, '_> {
    fn within(&self, range: Range<usize>) -> Vec<&'a Mention> {
        self.claim.answer.mentions_in(range).iter().filter(|it| (self.relevant)(it)).collect()
    }

    fn earlier(&self) -> Vec<&'a Mention> {
        self.within(self.sentence.start..self.claim.number.at)
    }

    fn token(&self, at: usize) -> &'a Token {
        &self.claim.text().tokens[at]
    }

    fn has(&self, tokens: Range<usize>, class: Class) -> bool {
        tokens.into_iter().any(|at| self.token(at).has(class))
    }

    /// The mentions between a figure and the next, each with whether it is in the next one's clause.
    fn following(&self, figure: &Number) -> impl Iterator<Item = (&'a Mention, bool)> {
        let next = self.figures.iter().find(|next| next.at > figure.at);
        let mentions =
            self.within(figure.tokens.end..next.map_or(self.sentence.end, |next| next.at));
        let clause = next.map(|next| self.token(next.at).clause);
        mentions.into_iter().map(move |it| (it, clause == Some(self.token(it.tokens.start).clause)))
    }

    /// The mentions that follow a figure and belong to it: "5 on A", "5 (A)".
    fn trailing(&self, figure: &'a Number) -> Vec<&'a Mention> {
        let (claim, text) = (Claim { number: figure, ..self.claim }, self.claim.text());
        let belongs = |(mention, is_contested): &(&Mention, bool)| {
            let (start, next) = (mention.tokens.start, text.near(mention.tokens.end - 1, 1));
            let is_placed = [-1, -2].iter().any(|back| text.near(start, *back).has(Class::PLACE))
                && (!next.among(&["'", ":"]) || claim.after(1).is("of"));
            // "5 ETH worth $9", but not "A 5 B 3".
            let is_unit = (figure.tokens.end..start).all(|at| claim.answer.is_mention[at])
                && next.is_content();
            claim.is_followed_by(start)
                && (is_placed || is_unit || !is_contested)
                && !self.has(figure.tokens.end..start, Class::COMPARE)
        };
        self.following(figure).filter(belongs).map(|(mention, _)| mention).collect()
    }

    /// Whether a mention belongs to the figure before it. In "the 3 largest were A, B and C" none does.
    fn is_taken(&self, mention: &Mention) -> bool {
        let figure = self.figures.iter().rfind(|figure| figure.at < mention.tokens.start);
        !self.claim.text().near(mention.tokens.start, -1).among(&["were", "are"])
            && figure
                .is_some_and(|it| self.trailing(it).iter().any(|own| own.tokens == mention.tokens))
    }

    fn is_list_gap(&self, gap: Range<usize>) -> bool {
        let joins = |at| self.token(at).among(&[",", "and", "&", "or", "/", "vs", "versus", "the"]);
        !gap.is_empty() && gap.into_iter().all(joins)
    }

    /// For the C of "A, B and C": A, B and C.
    fn list_up_to(&self, last: &'a Mention) -> Vec<&'a Mention> {
        let (mut earlier, mut list) =
            (self.within(self.sentence.start..last.tokens.start), vec![last]);
        while let Some(item) = earlier.pop_if(|it| {
            self.is_list_gap(it.tokens.end..list[0].tokens.start) && !self.is_taken(it)
        }) {
            list.insert(0, item);
        }
        list
    }

    /// Whether the clause may have left the last row named: "up from 5", "the rest had 5".
    fn moves_on(&self) -> bool {
        let leaves =
            if self.is_time { Class::OTHER_ROW | Class::OTHER_TIME } else { Class::OTHER_ROW };
        // A change leaves the time behind, but not the label.
        (self.is_time && self.claim.before(1).among(&["from", "to"]))
            || self.claim.says(leaves | Class::COMPARE | Class::TURN)
    }

    /// "A and B had 5 and 3", and "5 and 3 for A and B".
    fn in_order(&self) -> Vec<&'a Mention> {
        let is_listed = |a: &Number, b: &Number| {
            let noun = usize::from(a.after(self.claim.text(), 1).is_content());
            a.amount.unit == b.amount.unit && self.is_list_gap(a.tokens.end + noun..b.lead)
        };
        let paired = |run: &[Number]| {
            let place = run.iter().position(|figure| figure.at == self.claim.number.at)?;
            let mut earlier = self.within(self.sentence.start..run[0].at);
            // "A did more than B (5 vs 3)" names them in order too, but in no list.
            let is_bracketed =
                self.token(run[0].at).bracket.is_some() && self.figures[0].at == run[0].at;
            let before = if is_bracketed {
                Some(earlier)
            } else {
                earlier.pop().map(|it| self.list_up_to(it))
            };
            let after = self.within(run.last()?.at..self.sentence.end);
            let after =
                after.chunk_by(|a, b| self.is_list_gap(a.tokens.end..b.tokens.start)).next();
            Some(
                [before.as_deref(), after]
                    .into_iter()
                    .flatten()
                    .find(|it| it.len() == run.len())?[place],
            )
        };
        self.figures.chunk_by(is_listed).filter(|run| run.len() > 1).filter_map(paired).collect()
    }

    fn own_clause(&self) -> Vec<&'a Mention> {
        let claim = self.claim;
        let (mut leading, trailing) = (self.earlier(), self.trailing(claim.number));
        leading.retain(|mention| claim.is_in_clause(mention.tokens.start));
        if !trailing.is_empty() || leading.iter().any(|it| !self.is_taken(it)) {
            leading.retain(|it| !self.is_taken(it));
        }
        // In "A 5 B 3", B takes over from A.
        let previous = claim.earlier_figures().last().map_or(0, |figure| figure.at);
        if leading.iter().any(|it| it.tokens.start >= previous) {
            leading.retain(|it| it.tokens.start >= previous);
        }
        // "A was ahead of B with 5" may speak of either.
        let is_either = claim.before(1).among(&["with", "by"])
            && claim.is_first()
            && claim.says(Class::COMPARE);
        if let Some(first) = leading.first().copied() {
            leading.splice(
                ..if is_either { leading.len() } else { 1 },
                if is_either { self.earlier() } else { self.list_up_to(first) },
            );
        }
        [leading, trailing].concat()
    }

    /// The B of "A (5) beat B (3)". In "A beat B (5)" it may be either.
    fn before_bracket(&self) -> Vec<&'a Mention> {
        let Some(open) = self.claim.token().bracket else { return Vec::new() };
        let is_clear = !self.moves_on()
            && (self.figures[0].at < open || !self.has(self.sentence.start..open, Class::COMPARE));
        let mut earlier = self.earlier();
        earlier.retain(|it| is_clear && it.tokens.end == open && self.list_up_to(it).len() == 1);
        earlier
    }

    fn table_row(&self) -> Vec<&'a Mention> {
        let (text, at) = (self.claim.text(), self.claim.number.at);
        let places = [text.column_header(at), text.table_row(at)].into_iter();
        self.first_named(places.filter(|place| !place.is_empty() && !self.moves_on()))
    }

    /// Once a clause has given a row its figure, the rows before it are done with.
    fn earlier_clause(&self) -> Vec<&'a Mention> {
        let (text, mut earlier) = (self.claim.text(), self.earlier());
        let Some(last) = earlier.last().map(|it| it.tokens.start).filter(|_| !self.moves_on())
        else {
            return Vec::new();
        };
        let clause = self.token(last).clause;
        let is_done = self.figures.iter().any(|figure| self.token(figure.at).clause == clause)
            && !text.clause(last).any(|word| word.has(Class::COMPARE));
        earlier.retain(|it| !is_done || self.token(it.tokens.start).clause == clause);
        earlier
    }

    /// "With 5, A led."
    fn later_clause(&self) -> Vec<&'a Mention> {
        let turns = |at| {
            self.token(at).has(Class::COMPARE | Class::TURN)
                || self.token(at).among(&["and", "but", ";"])
        };
        let later = self
            .following(self.claim.number)
            .filter(|(_, is_contested)| !is_contested && self.earlier().is_empty());
        later
            .map(|(it, _)| it)
            .filter(|it| !(self.claim.number.at..it.tokens.start).any(turns))
            .collect()
    }

    /// The sentence before, or else the heading, lead-in or outer item.
    fn earlier_text(&self) -> Vec<&'a Mention> {
        let (text, start) = (self.claim.text(), self.sentence.start);
        let line = text.line(self.claim.number.at);
        let before = (line.tokens.start < start).then(|| text.sentence(start - 1));
        let parents =
            std::iter::successors(line.parent, |parent| text.lines[*parent].parent).take(4);
        let is_unnamed = self.within(self.sentence.clone()).is_empty()
            && !self.moves_on()
            && !(self.is_time && self.token(start).has(Class::OTHER_TIME));
        self.first_named(
            before.into_iter().chain(parents.map(|it| text.end_of(it))).filter(|_| is_unnamed),
        )
    }

    fn first_named(&self, places: impl Iterator<Item = Range<usize>>) -> Vec<&'a Mention> {
        places.map(|place| self.within(place)).find(|found| !found.is_empty()).unwrap_or_default()
    }
}
