//! Which of the rows that an answer names a figure is stated for.

use std::ops::Range;

use super::Answer;
use super::mentions::Mention;
use crate::text::Token;
use crate::text::numbers::Number;
use crate::text::words::Class;

/// The figure is stated for one of these. With none, the answer doesn't say.
#[derive(Default)]
pub struct Subject<'a> {
    pub mentions: Vec<&'a Mention>,
    /// They are in the figure's own clause or table row, not carried over from another.
    pub direct: bool,
}

/// Looks among the `relevant` labels, such as those of one column.
pub fn label<'a>(
    answer: &'a Answer,
    number: &'a Number,
    relevant: impl Fn(usize) -> bool,
) -> Subject<'a> {
    find(answer, number, false, &|mention| mention.label().is_some_and(&relevant))
}

/// Looks among the `relevant` dates and times.
pub fn time<'a>(
    answer: &'a Answer,
    number: &'a Number,
    relevant: impl Fn(&Mention) -> bool,
) -> Subject<'a> {
    find(answer, number, true, &|mention| mention.label().is_none() && relevant(mention))
}

fn find<'a>(
    answer: &'a Answer,
    number: &'a Number,
    timed: bool,
    relevant: &dyn Fn(&Mention) -> bool,
) -> Subject<'a> {
    if answer.mentions.is_empty() {
        return Subject::default();
    }
    let sentence = answer.text.sentence(number.at);
    let search =
        Search { answer, number, timed, relevant, figures: answer.numbers_in(&sentence), sentence };
    let direct = [Search::own_clause, Search::table_row].into_iter().map(|find| (find, true));
    let carried = [Search::earlier_clause, Search::later_clause, Search::earlier_text];
    direct
        .chain(carried.into_iter().map(|find| (find, false)))
        .map(|(find, direct)| Subject { mentions: find(&search), direct })
        .find(|subject| !subject.mentions.is_empty())
        .unwrap_or_default()
}

struct Search<'a, 'f> {
    answer: &'a Answer,
    number: &'a Number,
    relevant: &'f dyn Fn(&Mention) -> bool,
    /// It looks for a time, not a label.
    timed: bool,
    sentence: Range<usize>,
    /// Those of the sentence.
    figures: &'a [Number],
}

impl<'a> Search<'a, '_> {
    fn within(&self, range: Range<usize>) -> Vec<&'a Mention> {
        self.answer.mentions_in(&range).iter().filter(|mention| (self.relevant)(mention)).collect()
    }

    fn token(&self, at: usize) -> &'a Token {
        &self.answer.text.tokens[at]
    }

    fn clause(&self, mention: &Mention) -> usize {
        self.token(mention.tokens.start).clause
    }

    fn earlier(&self) -> Vec<&'a Mention> {
        self.within(self.sentence.start..self.number.at)
    }

    fn own_clause(&self) -> Vec<&'a Mention> {
        if let Some(paired) = self.in_order() {
            return vec![paired];
        }
        let clause = self.token(self.number.at).clause;
        let mut leading = self.earlier();
        leading.retain(|mention| self.clause(mention) == clause);
        let trailing = self.trailing(self.number);
        if !trailing.is_empty() || leading.iter().any(|mention| !self.is_claimed(mention)) {
            leading.retain(|mention| !self.is_claimed(mention));
        }
        // In "A 5 B 3", B takes over from A.
        let previous = self.figures.iter().rfind(|figure| figure.at < self.number.at);
        let fresh =
            |mention: &&Mention| previous.is_none_or(|figure| figure.at < mention.tokens.start);
        if leading.iter().any(fresh) {
            leading.retain(fresh);
        }
        if let Some(first) = leading.first() {
            // "A was ahead of B with 5" may speak of either.
            let either = self.number.before(&self.answer.text, 1).among(&["with", "by"])
                && self
                    .answer
                    .clause_head(self.number.at)
                    .is_some_and(|head| head.has(Class::Compare))
                && !self.figures.iter().any(|figure| figure.at < self.number.at);
            let others = if either { self.earlier() } else { self.listed_before(first) };
            leading.splice(0..0, others);
        }
        leading.extend(trailing);
        if leading.is_empty() { self.before_bracket() } else { leading }
    }

    /// The B of "A (5) beat B (3)". In "A beat B (5)" it may be either.
    fn before_bracket(&self) -> Vec<&'a Mention> {
        let Some(open) = self.token(self.number.at).aside.filter(|_| !self.looks_elsewhere())
        else {
            return Vec::new();
        };
        let compared = self.answer.text.tokens[self.sentence.start.min(open)..open]
            .iter()
            .any(|word| word.has(Class::Compare));
        let settled = !compared || self.figures.iter().any(|figure| figure.at < open);
        let mut earlier = self.earlier();
        earlier.retain(|mention| {
            settled && mention.tokens.end == open && self.listed_before(mention).is_empty()
        });
        earlier
    }

    /// The mentions that follow a figure and belong to it: "5 on A", "5 (A)".
    fn trailing(&self, figure: &Number) -> Vec<&'a Mention> {
        let text = &self.answer.text;
        let next = self.figures.iter().find(|next| next.at > figure.at);
        let clause = self.token(figure.at).clause;
        let mut mentions =
            self.within(figure.tokens.end..next.map_or(self.sentence.end, |next| next.at));
        mentions.retain(|mention| {
            let (start, last) = (mention.tokens.start, mention.tokens.end - 1);
            let mut between = text.tokens[figure.tokens.end..start].iter();
            let opened = self.token(start).aside.filter(|open| *open > figure.at);
            let inside = self.clause(mention) == clause
                || opened.is_some_and(|open| self.token(open - 1).clause == clause);
            let contested =
                next.is_some_and(|next| self.token(next.at).clause == self.clause(mention));
            let placed = [-1, -2].iter().any(|back| text.near(start, *back).has(Class::Place))
                && (!text.near(last, 1).among(&["'", ":"]) || figure.after(text, 1).is("of"));
            // "5 ETH worth $9", but not "A 5 B 3".
            let adjacent = (figure.tokens.end..start).all(|at| self.answer.is_mentioned(at))
                && text.near(last, 1).is_content();
            inside
                && (placed || adjacent || !contested)
                && !between.any(|word| word.has(Class::Compare))
        });
        mentions
    }

    fn is_claimed(&self, mention: &Mention) -> bool {
        let figure = self.figures.iter().rfind(|figure| figure.at < mention.tokens.start);
        // "The 3 largest were A, B and C" says nothing of A.
        let figure = figure
            .filter(|_| !self.answer.text.near(mention.tokens.start, -1).among(&["were", "are"]));
        figure.is_some_and(|figure| {
            self.trailing(figure).iter().any(|own| own.tokens == mention.tokens)
        })
    }

    fn joins(&self, gap: Range<usize>) -> bool {
        let joint = |at| self.token(at).among(&[",", "and", "&", "or", "/", "vs", "versus", "the"]);
        !gap.is_empty() && gap.into_iter().all(joint)
    }

    /// For the C of "A, B and C": A and B.
    fn listed_before(&self, last: &Mention) -> Vec<&'a Mention> {
        let mut earlier = self.within(self.sentence.start..last.tokens.start);
        let (mut list, mut start) = (Vec::new(), last.tokens.start);
        while let Some(item) =
            earlier.pop_if(|m| self.joins(m.tokens.end..start) && !self.is_claimed(m))
        {
            start = item.tokens.start;
            list.insert(0, item);
        }
        list
    }

    /// "A and B had 5 and 3", and "5 and 3 for A and B".
    fn in_order(&self) -> Option<&'a Mention> {
        let text = &self.answer.text;
        let listed = |a: &Number, b: &Number| {
            let noun = usize::from(a.after(text, 1).is_content());
            a.amount.unit == b.amount.unit && self.joins(a.tokens.end + noun..b.lead)
        };
        let mut runs = self.figures.chunk_by(listed);
        let run = runs.find(|run| run.iter().any(|figure| figure.at == self.number.at))?;
        let place = run.iter().position(|figure| figure.at == self.number.at)?;
        let list_to = |last: &'a Mention| [self.listed_before(last), vec![last]].concat();
        let mut earlier = self.within(self.sentence.start..run[0].at);
        // "A did more than B (5 vs 3)" names them in order too, but in no list.
        let bracketed = self.token(run[0].at).aside.is_some() && self.figures[0].at == run[0].at;
        let before = if bracketed { Some(earlier) } else { earlier.pop().map(list_to) };
        let after = self.within(run.last()?.at..self.sentence.end);
        let after = after.chunk_by(|a, b| self.joins(a.tokens.end..b.tokens.start)).next();
        let fits = |list: &Vec<&Mention>| list.len() == run.len() && run.len() > 1;
        before.filter(fits).or(after.map(<[_]>::to_vec).filter(fits)).map(|list| list[place])
    }

    fn table_row(&self) -> Vec<&'a Mention> {
        let (text, token) = (&self.answer.text, self.token(self.number.at));
        let Some(header) = text.header(self.number.at).filter(|_| !self.looks_elsewhere()) else {
            return Vec::new();
        };
        let above = self.within(text.cell(header, token.cell));
        if above.is_empty() { self.within(text.in_line(self.number.at)) } else { above }
    }

    /// Whether the clause may have left the last row named: "up from 5", "the rest had 5".
    fn looks_elsewhere(&self) -> bool {
        let (text, at) = (&self.answer.text, self.number.at);
        // A move leaves the time behind, but not the label.
        let moved = self.timed && self.number.before(text, 1).among(&["from", "to"]);
        let turns = |word: &Token| {
            word.has(Class::Compare) || word.among(&["then", "followed", "while", "whereas"])
        };
        let follows =
            !self.earlier().is_empty() || self.figures.first().is_some_and(|first| first.at < at);
        moved || text.clause(at).any(|word| turns(word) || (follows && self.moves_on(word)))
    }

    fn moves_on(&self, word: &Token) -> bool {
        word.has(Class::Elsewhere) || (self.timed && word.has(Class::Elsewhen))
    }

    fn earlier_clause(&self) -> Vec<&'a Mention> {
        let mut earlier = self.earlier();
        let Some(last) = earlier.last().filter(|_| !self.looks_elsewhere()) else {
            return Vec::new();
        };
        // What came before the last clause that has both a figure and a row is done with.
        let clause = self.clause(last);
        let stated = self.figures.iter().any(|figure| self.token(figure.at).clause == clause);
        let compared =
            self.answer.text.clause(last.tokens.start).any(|word| word.has(Class::Compare));
        let bracketed = self
            .token(self.number.at)
            .aside
            .is_some_and(|open| self.token(open - 1).clause == clause);
        if bracketed || (stated && !compared) {
            earlier.retain(|mention| self.clause(mention) == clause);
        }
        earlier
    }

    /// "With 5, A led."
    fn later_clause(&self) -> Vec<&'a Mention> {
        let next = self.figures.iter().find(|next| next.at > self.number.at);
        let mut later = self.within(self.number.at..next.map_or(self.sentence.end, |next| next.at));
        later.retain(|mention| {
            let mut between = self.answer.text.tokens[self.number.at..mention.tokens.start].iter();
            next.is_none_or(|next| self.token(next.at).clause != self.clause(mention))
                && !between.any(|word| {
                    word.has(Class::Compare)
                        || word.among(&["and", "but", "followed", "while", ";"])
                })
        });
        if self.earlier().is_empty() { later } else { Vec::new() }
    }

    /// The sentence before, or else the heading, lead-in or outer item.
    fn earlier_text(&self) -> Vec<&'a Mention> {
        let (text, at) = (&self.answer.text, self.number.at);
        let moves_on = text.clause(at).any(|word| self.moves_on(word));
        if moves_on || self.looks_elsewhere() || !self.within(self.sentence.clone()).is_empty() {
            return Vec::new();
        }
        let line = text.line(at);
        let before = (line.tokens.start < self.sentence.start)
            .then(|| text.sentence(self.sentence.start - 1));
        let parents =
            std::iter::successors(line.parent, |parent| text.lines[*parent].parent).take(4);
        let places = before.into_iter().chain(parents.map(|parent| text.end_of(parent)));
        places.map(|place| self.within(place)).find(|found| !found.is_empty()).unwrap_or_default()
    }
}
