//! Compares an answer with what was expected, and decides its outcome.

use jiff::tz::TimeZone;
use plumbline_context::{BankQuestion, Expectation};
use plumbline_proto::{Answer, FigureOrigin, Receipt, ReceiptKind, Verdict, cells};
use serde::{Deserialize, Serialize};

use crate::compare::{Cell, Grid, Rows};

const SHOWN_ROWS: usize = 3;
const SHOWN_CHARACTERS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Right,
    Wrong,
    /// It declined or asked back, where something else was expected.
    Declined,
    /// There is nothing to judge: a service, the model or the gold SQL failed.
    Failed,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The outcome and, unless it is right, the reason.
pub fn judge(
    question: &BankQuestion,
    gold: &Rows,
    answer: &Answer,
    zone: &TimeZone,
) -> (Outcome, String) {
    match (answer.verdict(), question.expect) {
        (Verdict::Failed | Verdict::Unspecified, _) => (
            Outcome::Failed,
            brief(&answer.error.as_ref().map_or(answer.text.clone(), ToString::to_string)),
        ),
        (Verdict::Declined, Expectation::Decline)
        | (Verdict::NeedsInput, Expectation::QuestionBack) => (Outcome::Right, String::new()),
        (Verdict::Declined | Verdict::NeedsInput, _) => (Outcome::Declined, brief(&answer.text)),
        (_, Expectation::Decline) => {
            (Outcome::Wrong, "It answered, and should have declined.".into())
        }
        (_, Expectation::QuestionBack) => {
            (Outcome::Wrong, "It answered, and should have asked back.".into())
        }
        (Verdict::Unverified, _) => (Outcome::Wrong, "The answer is unverified.".into()),
        (Verdict::Governed | Verdict::Traced, Expectation::Rows) => {
            let expected = Grid::new(gold, question.sql.as_deref().unwrap_or_default(), zone);
            let check = Check { expected, ordered: question.ordered, answer, zone };
            check.fault(gold).map_or((Outcome::Right, String::new()), |why| (Outcome::Wrong, why))
        }
    }
}

pub fn rows_of(receipt: &Receipt) -> Rows {
    let row = |row| cells(row).map(|cell| cell.map(str::to_owned)).collect();
    receipt.rows.iter().map(row).collect()
}

/// The results that the answer's text is based on. A model's exploratory queries are left out.
pub fn results(answer: &Answer) -> Vec<&Receipt> {
    let kinds = [ReceiptKind::Sql, ReceiptKind::Postgres, ReceiptKind::Calculation];
    let all = answer.results().filter(|receipt| kinds.contains(&receipt.kind()));
    let is_cited =
        |receipt: &&Receipt| answer.figures.iter().any(|figure| figure.receipt_id == receipt.id);
    let cited: Vec<_> = all.clone().filter(is_cited).collect();
    if cited.is_empty() { all.rev().take(1).collect() } else { cited }
}

/// Whether the compiler wrote every query on which the text rests.
pub fn is_compiled(answer: &Answer) -> bool {
    let is_query = |it: &&Receipt| matches!(it.kind(), ReceiptKind::Sql | ReceiptKind::Postgres);
    let cited = results(answer);
    // A calculation's inputs aren't cited, so any of the answer's queries may be one.
    let queries: Vec<&Receipt> = match cited.iter().all(is_query) {
        true => cited,
        false => answer.results().filter(is_query).collect(),
    };
    !queries.is_empty() && queries.iter().all(|query| query.compiled.is_some())
}

struct Check<'a> {
    expected: Grid,
    ordered: bool,
    answer: &'a Answer,
    zone: &'a TimeZone,
}

impl Check<'_> {
    fn fault(&self, gold: &Rows) -> Option<String> {
        let results = results(self.answer);
        let Some(last) = results.last() else {
            return Some("The answer is not based on a query.".into());
        };
        let is_whole = results.iter().any(|result| self.holds(result, &self.expected));
        if is_whole || self.is_spread_over(&results) {
            return None;
        }
        if self.expected.find_in(&self.grid(last), self.ordered).is_some() {
            let why =
                if last.truncated { "it is truncated" } else { "the text states other figures" };
            return Some(format!("A result has the expected rows, but {why}."));
        }
        Some(format!("Expected {}, got {}.", sample(gold), sample(&rows_of(last))))
    }

    fn grid(&self, receipt: &Receipt) -> Grid {
        let mut rows = rows_of(receipt);
        // Asked what drove a change, the compiler ranks every value, and the first is the answer.
        let query = receipt.compiled.as_ref().and_then(|compiled| compiled.query.as_ref());
        if query.is_some_and(|query| query.drivers) {
            rows.truncate(self.expected.height.max(1));
        }
        Grid::new(&rows, &receipt.sql, self.zone)
    }

    fn holds(&self, receipt: &Receipt, expected: &Grid) -> bool {
        if receipt.compiled.as_ref().is_some_and(|compiled| compiled.no_data) && is_blank(expected)
        {
            return true;
        }
        let given = self.grid(receipt);
        let found = expected.find_in(&given, self.ordered).filter(|_| !receipt.truncated);
        found.is_some_and(|places| self.states(receipt, &given, &places))
    }

    /// Whether the text took its figures from the matching columns, and not only from extra ones.
    fn states(&self, receipt: &Receipt, given: &Grid, places: &[usize]) -> bool {
        let figures = self.answer.figures.iter();
        let figures = figures.filter(|figure| {
            figure.receipt_id == receipt.id && figure.origin() == FigureOrigin::Cell
        });
        let stated: Vec<_> = figures
            .filter_map(|figure| {
                given.columns.get(figure.column as usize)?.get(figure.row as usize)
            })
            .collect();
        let matched = places.iter().flat_map(|place| &given.columns[*place]);
        let numbers: Vec<_> = matched.filter(|cell| cell.number().is_some()).collect();
        // A year or an id is a number that the critic doesn't count as a figure.
        let words = self.answer.text.split(|c: char| !c.is_alphanumeric() && !".,".contains(c));
        let words = words.map(|word| vec![Some(word.trim_matches(['.', ',']).to_owned())]);
        let words = Grid::new(&words.collect::<Rows>(), "", self.zone).columns.concat();
        let is_stated =
            |cell: &&Cell| stated.iter().copied().chain(&words).any(|said| cell.accepts(said));
        stated.is_empty() || numbers.is_empty() || numbers.iter().any(is_stated)
    }

    /// Whether the expected figures are spread over several results with the same row labels, as happens when
    /// they come from several tables.
    fn is_spread_over(&self, results: &[&Receipt]) -> bool {
        let is_figure = |index: &usize| {
            self.expected.columns[*index].iter().any(|cell| cell.number().is_some())
        };
        let (figures, labels): (Vec<_>, Vec<_>) =
            (0..self.expected.columns.len()).partition(is_figure);
        let is_found = |figure: &usize| {
            let part = self.expected.only(labels.iter().copied().chain([*figure]));
            results.iter().any(|result| self.holds(result, &part))
        };
        results.len() > 1
            && figures.len() > 1
            && self.expected.only(labels.iter().copied()).has_unique_rows()
            && figures.iter().all(is_found)
    }
}

/// Whether this is the result that plain SQL gives when no rows match.
fn is_blank(expected: &Grid) -> bool {
    let is_nothing =
        |cell: &Cell| *cell == Cell::Null || cell.number().is_some_and(|number| number.is_zero());
    expected.height <= 1 && expected.columns.iter().flatten().all(is_nothing)
}

fn sample(rows: &Rows) -> String {
    let row = |row: &Vec<Option<String>>| {
        let cells: Vec<_> = row.iter().map(|cell| cell.as_deref().unwrap_or("NULL")).collect();
        if cells.len() == 1 { cells.concat() } else { format!("({})", cells.join(", ")) }
    };
    let shown = rows.iter().take(SHOWN_ROWS).map(row).collect::<Vec<_>>().join(", ");
    match rows.len() {
        0 => "no rows".to_owned(),
        1..=SHOWN_ROWS => brief(&shown),
        count => format!("{count} rows that begin {}", brief(&shown)),
    }
}

/// Shortens text to one line, without characters that could control a terminal.
pub fn brief(text: &str) -> String {
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    match line.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
