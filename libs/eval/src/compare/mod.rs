//! Whether a result holds the expected rows, whatever its names, formats and extra columns.

mod cell;
mod number;

use std::collections::VecDeque;

use jiff::tz::TimeZone;

pub use self::cell::Cell;
use self::number::Shaping;

/// Rows of exact text, where `None` is NULL.
pub type Rows = Vec<Vec<Option<String>>>;

/// A result, column by column.
#[derive(Clone, Debug)]
pub struct Grid {
    pub columns: Vec<Vec<Cell>>,
    pub height: usize,
    has_percentages: bool,
}

/// An expected column and the matching column of the result, converted to the same scale.
#[derive(Clone, PartialEq)]
struct Pair {
    expected: Vec<Cell>,
    given: Vec<Cell>,
}

impl Grid {
    /// `sql` is the statement that gave the rows, if known. It tells how they were rounded.
    pub fn new(rows: &[Vec<Option<String>>], sql: &str, zone: &TimeZone) -> Self {
        let shaping = Shaping::of(sql);
        let column = |index: usize| {
            let cells = rows.iter().map(|row| row.get(index).and_then(Option::as_deref));
            cells.map(|text| Cell::read(text, &shaping, zone)).collect()
        };
        Self {
            columns: (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect(),
            height: rows.len(),
            has_percentages: shaping.has_percentages,
        }
    }

    pub fn only(&self, columns: impl IntoIterator<Item = usize>) -> Self {
        let columns = columns.into_iter().map(|index| self.columns[index].clone()).collect();
        Self { columns, ..*self }
    }

    /// If `given` has the same rows, returns the index of its column that matches each column of this grid.
    pub fn find_in(&self, given: &Self, ordered: bool) -> Option<Vec<usize>> {
        if self.height != given.height {
            return None;
        }
        let ranks = self.ranking_columns();
        let choices = (0..self.columns.len()).map(|column| {
            let keeps_order = ordered && (ranks.is_empty() || ranks.contains(&column));
            let places = 0..given.columns.len();
            places
                .filter_map(|place| Some((place, self.pair(column, given, place, keeps_order)?)))
                .collect()
        });
        let choices: Vec<Vec<_>> = choices.collect();
        let mut chosen = Vec::new();
        (!choices.iter().any(Vec::is_empty) && assign(&choices, &mut chosen))
            .then(|| chosen.iter().map(|(place, _)| *place).collect())
    }

    /// Whether no two rows are the same.
    pub fn has_unique_rows(&self) -> bool {
        let differ = |a: usize, b: usize| self.columns.iter().any(|column| column[a] != column[b]);
        (0..self.height).all(|row| (0..row).all(|earlier| differ(row, earlier)))
    }

    /// The numeric columns by which the rows are sorted. Rows that tie in them may be in any order.
    fn ranking_columns(&self) -> Vec<usize> {
        let is_ranking = |column: &[Cell]| {
            let numbers = column.iter().map(|cell| Some(cell.number()?.roughly));
            numbers.collect::<Option<Vec<_>>>().is_some_and(|numbers| {
                // A column that is sorted both ways is constant, so it doesn't determine the order.
                numbers.is_sorted() != numbers.iter().rev().is_sorted()
            })
        };
        (0..self.columns.len()).filter(|index| is_ranking(&self.columns[*index])).collect()
    }

    fn pair(&self, column: usize, other: &Self, place: usize, keeps_order: bool) -> Option<Pair> {
        let (expected, given) = (&self.columns[column], &other.columns[place]);
        let plain = Pair { expected: expected.clone(), given: given.clone() };
        let scaled = [
            self.as_fractions(expected).map(|expected| Pair { expected, given: given.clone() }),
            other.as_fractions(given).map(|given| Pair { expected: expected.clone(), given }),
        ];
        // If both multiply by 100, a factor of 100 between them is a mistake.
        let scaled = scaled
            .into_iter()
            .flatten()
            .filter(|_| !(self.has_percentages && other.has_percentages));
        [plain].into_iter().chain(scaled).find(|pair| match keeps_order {
            true => (0..self.height).all(|row| pair.expected[row].accepts(&pair.given[row])),
            false => have_same_rows(&[pair]),
        })
    }

    /// The column as fractions, if there is a sign that it holds percentages.
    fn as_fractions(&self, column: &[Cell]) -> Option<Vec<Cell>> {
        let has_sign = column.iter().filter_map(Cell::number).any(|number| number.has_percent_sign);
        (self.has_percentages || has_sign).then(|| column.iter().map(Cell::hundredth).collect())
    }
}

/// Assigns a different result column to each expected column, so that whole rows match.
fn assign<'a>(choices: &'a [Vec<(usize, Pair)>], chosen: &mut Vec<&'a (usize, Pair)>) -> bool {
    let Some(options) = choices.get(chosen.len()) else { return true };
    let mut tried = Vec::new();
    for option @ (place, pair) in options {
        // Skip a copy of a column that was already tried, because it would fail in the same way.
        if chosen.iter().any(|(taken, _)| taken == place) || tried.contains(&pair) {
            continue;
        }
        tried.push(pair);
        chosen.push(option);
        let pairs: Vec<_> = chosen.iter().map(|(_, pair)| pair).collect();
        if have_same_rows(&pairs) && assign(choices, chosen) {
            return true;
        }
        chosen.pop();
    }
    false
}

/// Whether each expected row matches a different result row, in any order.
fn have_same_rows(pairs: &[&Pair]) -> bool {
    let height = pairs.first().map_or(0, |pair| pair.expected.len());
    let mut unused: VecDeque<_> = (0..height).collect();
    (0..height).all(|row| {
        let is_same = |other: &usize| {
            pairs.iter().all(|pair| pair.expected[row].accepts(&pair.given[*other]))
        };
        unused.iter().position(is_same).and_then(|found| unused.remove(found)).is_some()
    })
}
