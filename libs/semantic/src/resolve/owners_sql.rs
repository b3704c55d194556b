//! Takes apart the SQL in a metric's `expr`, `ratio` or `derived`.

use plumbline_context::{Metric, dotted_name};
use plumbline_proto::Error;
use plumbline_sql_lexer::{Token, TokenKind, is_column, tokens};

use super::formula::{Aggregate, Formula, Leaf, Piece};
use crate::sql::{Call, closing, spell};

/// Functions through which a sum stays a sum.
const TRANSPARENT: [&str; 5] = ["toFloat", "toDecimal", "round", "coalesce", "ifNull"];

/// A piece, and the tokens that it stands for.
struct Operand {
    at: usize,
    end: usize,
    piece: Piece,
}

/// An `expr` as arithmetic over the leaves that `leaf` makes.
pub fn aggregates(expr: &str, leaf: &mut dyn FnMut(Aggregate) -> Leaf) -> Formula {
    let (tokens, mut piece) = (tokens(expr), |aggregate| Piece::Leaf(Box::new(leaf(aggregate))));
    let (mut operands, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        if let Some((call, length)) = Call::parse(&tokens[at..]) {
            operands.push(Operand {
                at,
                end: at + length,
                piece: piece(Aggregate::Call(call, Vec::new())),
            });
            at += length;
        } else if is_column(&tokens, at) || tokens[at].is("SELECT") || tokens[at].is("OVER") {
            // A column outside every known aggregate is inside an unknown one.
            operands.clear();
            break;
        } else {
            at += 1;
        }
    }
    if operands.is_empty() {
        return Formula {
            is_linear: false,
            ..Formula::of(piece(Aggregate::Opaque(spell(&tokens))))
        };
    }
    arithmetic(&tokens, operands)
}

/// A `ratio` or `derived` as arithmetic over the formulas that `part` gives for its names.
pub fn over_metrics(
    metric: &Metric,
    part: &mut dyn FnMut(&str) -> Result<Formula, Error>,
) -> Result<Formula, Error> {
    let ratio = metric.ratio.as_ref().map(|r| format!("`{}` / `{}`", r.numerator, r.denominator));
    let text = ratio.or(metric.derived.clone()).unwrap_or_default();
    let (tokens, mut operands) = (tokens(&text), Vec::new());
    for at in (0..tokens.len()).filter(|at| is_column(&tokens, *at)) {
        let name = dotted_name(&tokens[at..]);
        operands.push(Operand {
            at,
            end: at + name.len() * 2 - 1,
            piece: Piece::Part(part(&name.join("."))?),
        });
    }
    Ok(arithmetic(&tokens, operands))
}

/// The tokens around the operands, with each divisor made NULL where it is zero.
fn arithmetic(tokens: &[Token], operands: Vec<Operand>) -> Formula {
    let mut formula = Formula { is_linear: true, ..Formula::default() };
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
            formula.is_linear &= is_linear(tokens, at);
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
