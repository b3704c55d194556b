//! A metric as arithmetic over aggregate calls, with its ratios and derived parts expanded.

use plumbline_context::{Metric, Table};
use plumbline_proto::Error;
use plumbline_sql_lexer::{Token, TokenKind, is_column, tokens};

use super::call::{Call, Kind};
use super::names;
use crate::invalid;
use crate::sql::{closing, spell};

/// How many metrics one may be built from, counting repeats.
const MOST_PARTS: usize = 100;

/// Functions through which a sum stays a sum.
const TRANSPARENT: [&str; 5] = ["toFloat", "toDecimal", "round", "coalesce", "ifNull"];

#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub pieces: Vec<Piece>,
    /// Its own arithmetic has a division.
    pub divides: bool,
    /// Its own arithmetic only adds, subtracts and scales.
    linear: bool,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Sql(String),
    Leaf(Leaf),
    Metric(Formula),
}

/// An aggregate, and the rows that it is over.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub metric: String,
    /// As the owner wrote it.
    pub sql: String,
    /// Absent for an expression that couldn't be taken apart.
    pub call: Option<Call>,
    pub rows: Rows,
}

#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub filters: Vec<String>,
    /// The metric's own time, if not the table's.
    pub time: Option<String>,
}

/// A metric with its formula.
#[derive(Clone, Debug)]
pub struct Measure {
    pub metric: Metric,
    pub formula: Formula,
    /// The metric and all that it is built from.
    pub parts: Vec<Metric>,
}

impl Measure {
    pub fn new(table: &Table, name: &str) -> Result<Self, Error> {
        let mut expansion = Expansion { table, parts: Vec::new() };
        let formula = expansion.metric(name, &Rows::default())?;
        Ok(Self { metric: names::metric(table, name)?.clone(), formula, parts: expansion.parts })
    }
}

impl Formula {
    pub fn leaves(&self) -> Vec<&Leaf> {
        let leaves = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Sql(_) => Vec::new(),
            Piece::Leaf(leaf) => vec![leaf],
            Piece::Metric(formula) => formula.leaves(),
        });
        leaves.collect()
    }

    pub fn leaves_mut(&mut self) -> Vec<&mut Leaf> {
        let leaves = self.pieces.iter_mut().flat_map(|piece| match piece {
            Piece::Sql(_) => Vec::new(),
            Piece::Leaf(leaf) => vec![leaf],
            Piece::Metric(formula) => formula.leaves_mut(),
        });
        leaves.collect()
    }

    /// Whether it only adds and scales aggregates of these kinds.
    pub fn is_made_of(&self, kinds: &[Kind]) -> bool {
        let fits = |piece: &Piece| match piece {
            Piece::Sql(_) => true,
            Piece::Leaf(leaf) => leaf.call.as_ref().is_some_and(|call| kinds.contains(&call.kind)),
            Piece::Metric(formula) => formula.is_made_of(kinds),
        };
        self.linear && self.pieces.iter().all(fits)
    }
}

struct Expansion<'a> {
    table: &'a Table,
    parts: Vec<Metric>,
}

impl Expansion<'_> {
    fn metric(&mut self, name: &str, outer: &Rows) -> Result<Formula, Error> {
        let metric = names::metric(self.table, name)?;
        self.parts.push(metric.clone());
        if self.parts.len() > MOST_PARTS {
            let name = &self.parts[0].name;
            return Err(invalid(format!("`{name}` has over {MOST_PARTS} parts. Simplify it.")));
        }
        let rows = Rows {
            filters: outer.filters.iter().chain(&metric.filter).cloned().collect(),
            time: metric.time.clone().or(outer.time.clone()),
        };
        if let Some(expr) = &metric.expr {
            return Ok(aggregate(&metric.name, expr, &rows));
        }
        let ratio =
            metric.ratio.as_ref().map(|r| format!("`{}` / `{}`", r.numerator, r.denominator));
        let text = ratio.or(metric.derived.clone()).unwrap_or_default();
        let tokens = tokens(&text);
        let mut operands = Vec::new();
        for at in (0..tokens.len()).filter(|at| is_column(&tokens, *at)) {
            let formula = self.metric(tokens[at].name().unwrap_or_default(), &rows)?;
            operands.push(Operand { at, end: at + 1, piece: Piece::Metric(formula) });
        }
        Ok(arithmetic(&tokens, operands))
    }
}

/// A piece, and the tokens that it stands for.
struct Operand {
    at: usize,
    end: usize,
    piece: Piece,
}

fn aggregate(metric: &str, expr: &str, rows: &Rows) -> Formula {
    let tokens = tokens(expr);
    let leaf = |tokens: &[Token], call| {
        Piece::Leaf(Leaf {
            metric: metric.to_owned(),
            sql: spell(tokens),
            call,
            rows: rows.clone(),
        })
    };
    let (mut operands, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        if let Some((call, length)) = Call::parse(&tokens[at..]) {
            let end = at + length;
            operands.push(Operand { at, end, piece: leaf(&tokens[at..end], Some(call)) });
            at = end;
        } else if is_column(&tokens, at) || tokens[at].is("SELECT") || tokens[at].is("OVER") {
            // A column outside every known aggregate is inside an unknown one.
            operands.clear();
            break;
        } else {
            at += 1;
        }
    }
    if operands.is_empty() {
        return Formula { pieces: vec![leaf(&tokens, None)], ..Formula::default() };
    }
    arithmetic(&tokens, operands)
}

/// The tokens around the operands, with each divisor made NULL where it is zero.
fn arithmetic(tokens: &[Token], operands: Vec<Operand>) -> Formula {
    let mut formula = Formula { linear: true, ..Formula::default() };
    let mut operands = operands.into_iter().peekable();
    let (mut at, mut divisor_ends) = (0, Vec::new());
    let write = |formula: &mut Formula, text: &str| match formula.pieces.last_mut() {
        Some(Piece::Sql(sql)) => sql.push_str(text),
        _ => formula.pieces.push(Piece::Sql(text.to_owned())),
    };
    while let Some(token) = tokens.get(at) {
        if token.spaced && at > 0 {
            write(&mut formula, " ");
        }
        let operand = operands.next_if(|operand| operand.at == at);
        if at > 0 && tokens[at - 1].is("/") && !token.is("nullIf") {
            let group = closing(tokens, at).or(closing(tokens, at + 1)).map(|close| close + 1);
            if let Some(end) = operand.as_ref().map(|operand| operand.end).or(group) {
                write(&mut formula, "nullIf(");
                divisor_ends.push(end);
            }
        }
        if let Some(operand) = operand {
            formula.pieces.push(operand.piece);
            at = operand.end;
        } else {
            formula.divides |= token.is("/");
            formula.linear &= is_linear(tokens, at);
            write(&mut formula, token.text);
            at += 1;
        }
        while divisor_ends.pop_if(|end| *end <= at).is_some() {
            write(&mut formula, ", 0)");
        }
    }
    formula
}

fn is_linear(tokens: &[Token], at: usize) -> bool {
    let is_number = |at: usize| tokens.get(at).is_some_and(|t| t.kind == TokenKind::Number);
    let beside = |symbols: [&str; 2]| {
        let near = [at.wrapping_sub(1), at + 1].map(|at| tokens.get(at));
        near.iter().flatten().any(|token| symbols.contains(&token.text))
    };
    match tokens[at].text {
        "/" => is_number(at + 1),
        "*" => is_number(at + 1) || is_number(at.wrapping_sub(1)),
        "+" | "-" | "(" | ")" | "," => true,
        _ if is_number(at) => beside(["*", "/"]) || beside([",", ","]),
        word => TRANSPARENT.iter().any(|function| word.starts_with(function)),
    }
}
