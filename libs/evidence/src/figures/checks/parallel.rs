//! A table's column, or the same place in a list's items, holds one quantity whatever it is called.

use std::collections::HashMap;

use crate::figures::claims::Answer;
use crate::figures::matching::Cell;
use crate::figures::text::{Block, Kind, Number};

#[derive(PartialEq, Eq, Hash)]
enum Slot<'a> {
    /// The header's line and the column.
    Table(usize, usize),
    /// The lead-in, the words that the items share, and the figure's place among the item's.
    List(Option<usize>, Vec<&'a str>, usize),
}

fn slot<'a>(answer: &'a Answer, number: &Number) -> Option<Slot<'a>> {
    let (text, line) = (&answer.text, answer.text.line(number.at));
    let earlier = |start| answer.numbers_in(start..number.at).len();
    match line.block {
        Block::TableRow(header) if earlier(text.sentence(number.at).start) == 0 => {
            Some(Slot::Table(header, text.tokens[number.at].cell))
        }
        Block::Item if line.tokens.len() <= 60 => {
            let words =
                line.tokens.clone().filter(|at| !answer.is_mention[*at]).map(|at| &text.tokens[at]);
            let words = words
                .filter(|word| word.kind == Kind::Word && !word.attached)
                .map(|word| word.text.as_str());
            Some(Slot::List(line.parent, words.collect(), earlier(line.tokens.start)))
        }
        _ => None,
    }
}

/// Takes the cells that each figure may be. Gives, for each figure that strays from the column of
/// all its neighbours, its place in `cells` and what to fix.
pub fn strays(answer: &Answer, cells: &[Vec<Cell>]) -> HashMap<usize, String> {
    let mut slots: HashMap<Slot, Vec<usize>> = HashMap::new();
    for (at, number) in answer.numbers.iter().enumerate().filter(|(at, _)| !cells[*at].is_empty()) {
        if let Some(slot) = slot(answer, number) {
            slots.entry(slot).or_default().push(at);
        }
    }
    let stray = |figures: &Vec<usize>| {
        let usual = figures.iter().take(2).filter_map(|at| cells[*at].first());
        usual.into_iter().find_map(|usual| {
            let same = |cell: &Cell| std::ptr::eq(cell.measure, usual.measure);
            let odd: Vec<_> = figures.iter().filter(|at| !cells[**at].iter().any(same)).collect();
            let [&at] = odd[..] else { return None };
            let is_beside =
                |it: &Cell| std::ptr::eq(it.result, usual.result) && it.measure.varies();
            let (found, usual) = (cells[at][0].reference(), usual.reference());
            let message = format!(
                "is {found}, but the figures in line with it come from the column of {usual}. \
                 Use that column."
            );
            (figures.len() > 2 && cells[at].iter().all(is_beside)).then_some((at, message))
        })
    };
    slots.values().filter_map(stray).collect()
}
