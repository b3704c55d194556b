//! The arithmetic inside an aggregate, in types that are wide enough. As written, ClickHouse lets
//! integers and large decimals wrap around, and cuts a decimal quotient to the dividend's scale.

use std::cell::RefCell;

use plumbline_sql_lexer::{Token, TokenKind, is_keyword, tokens};

use super::text::{closing, literal, spell, split};
use super::{Call, Known, Type};

/// The digits after the point that a quotient of decimals keeps.
const QUOTIENT_SCALE: u32 = 20;
/// A sum is given room for this many digits more than its terms have.
const SUM_DIGITS: u32 = 8;
/// The digits of `Decimal128` and `Decimal256`. Wide integers won't do: they can't meet a float.
const WIDE: u32 = 38;
const WIDEST: u32 = 76;
/// Functions that take any kind of number, so that their arguments can be widened too.
const PASS_THROUGH: [&str; 16] = [
    "if",
    "multiIf",
    "coalesce",
    "ifNull",
    "nullIf",
    "assumeNotNull",
    "abs",
    "negate",
    "round",
    "floor",
    "ceil",
    "trunc",
    "greatest",
    "least",
    "toFloat64",
    "toFloat32",
];
/// The aggregates that take decimals of any size.
const EXACT: [&str; 8] = ["sum", "sumDistinct", "avg", "min", "max", "any", "argMin", "argMax"];

/// The expressions whose types [`widen`] needs for this argument.
pub fn operands(argument: &str) -> Vec<String> {
    let asked = RefCell::new(Vec::new());
    let note = |sql: &str| {
        asked.borrow_mut().push(sql.to_owned());
        Type::default()
    };
    Rewriter { type_of: &note }.whole(argument);
    asked.into_inner()
}

/// The call with nothing in it that can wrap around or be cut short. `result` is its type as written.
pub fn widen(call: &Call, result: &Type, known: &Known) -> Call {
    let mut call = call.clone();
    let Some(argument) = call.arguments.first_mut() else { return call };
    if call.function == "sumMerge" && result.bits() == Some(64) {
        *argument = format!("toDecimal128(finalizeAggregation({argument}), 0)");
        call.function = "sum".to_owned();
        return call;
    }
    let number = Rewriter { type_of: &|sql| known.of(sql) }.whole(argument);
    *argument = match (call.function.as_str(), number.size) {
        ("sum" | "sumDistinct" | "avg", Size::Exact(it)) if it.sum_may_wrap() => {
            it.cast(&number.sql, it.digits + SUM_DIGITS).0
        }
        (function, _) if !number.is_changed || EXACT.contains(&function) => number.sql,
        _ => format!("toFloat64({})", number.sql),
    };
    call
}

/// The numbers that an expression adds, subtracts, multiplies or divides. Empty if it does more.
pub fn terms(sql: &str, known: &Known) -> Vec<String> {
    let tokens = tokens(sql);
    let Some(run) = Run::at(&tokens, 0).filter(|run| run.end == tokens.len()) else {
        return Vec::new();
    };
    let each = run.operands.iter().map(|operand| match bracketed(operand) {
        Some(inner) => terms(&spell(inner), known),
        None => Vec::from_iter(Some(spell(operand)).filter(|sql| known.of(sql).is_number())),
    });
    let each: Vec<_> = each.collect();
    if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
}

#[derive(Clone, Copy)]
enum Size {
    /// No number, or not known.
    Other,
    Float,
    Exact(Exact),
}

#[derive(Clone, Copy)]
struct Exact {
    /// The most digits that its value can have, and that its type holds.
    digits: u32,
    holds: u32,
    scale: u32,
    /// As it was written, it is an integer.
    is_whole: bool,
    is_decimal: bool,
}

impl Size {
    fn of(found: &Type) -> Self {
        let exact = |digits, holds, is_whole: bool| {
            Self::Exact(Exact {
                digits,
                holds,
                scale: found.scale,
                is_whole,
                is_decimal: !is_whole,
            })
        };
        match found.bits() {
            Some(bits) => {
                let digits = (bits * 302).div_ceil(1000);
                exact(digits, digits.max(20), true)
            }
            None if found.is_any(&["Decimal"]) => {
                let holds = [9, 18, WIDE].into_iter().find(|size| found.precision <= *size);
                exact(found.precision, holds.unwrap_or(WIDEST), false)
            }
            None if found.is_any(&["Float"]) => Self::Float,
            None => Self::Other,
        }
    }
}

impl Exact {
    /// The server sums integers in 64 bits or their own size, and decimals in at least `Decimal128`.
    fn sum_may_wrap(self) -> bool {
        let room = if self.is_decimal { self.holds.max(WIDE) } else { self.holds };
        self.digits + SUM_DIGITS > room && self.holds < WIDEST
    }

    fn cast(self, sql: &str, digits: u32) -> (String, Self) {
        let (function, holds) = if digits <= WIDE { (128, WIDE) } else { (256, WIDEST) };
        (
            format!("toDecimal{function}({sql}, {})", self.scale),
            Self { holds, is_decimal: true, ..self },
        )
    }
}

struct Number {
    sql: String,
    size: Size,
    is_changed: bool,
}

impl Number {
    /// The server turns `sum(a / 2)` into `sum(a) / 2`, so an integer whose sum could wrap is converted too.
    fn as_float(&self) -> String {
        match self.size {
            Size::Exact(it) if it.is_decimal || it.sum_may_wrap() => {
                format!("toFloat64({})", self.sql)
            }
            _ => self.sql.clone(),
        }
    }

    fn apply(self, operator: &str, right: Self) -> Self {
        let (mut left_sql, mut right_sql) = (self.sql.clone(), right.sql.clone());
        let size = match (self.size, right.size) {
            (Size::Exact(a), Size::Exact(b)) if operator == "/" => {
                let scale = a.scale.max(QUOTIENT_SCALE);
                if a.is_whole && b.is_whole || a.digits - a.scale + scale + b.scale > WIDEST {
                    (left_sql, right_sql) = (self.as_float(), right.as_float());
                    Size::Float
                } else {
                    let exact;
                    (left_sql, exact) = Exact { scale, ..a }.cast(&self.sql, WIDEST);
                    Size::Exact(Exact {
                        digits: a.digits - a.scale + scale,
                        is_whole: false,
                        ..exact
                    })
                }
            }
            (Size::Exact(a), Size::Exact(_)) if operator == "%" => Size::Exact(a),
            (Size::Exact(mut a), Size::Exact(b)) => {
                let multiplies = operator == "*";
                let digits =
                    if multiplies { a.digits + b.digits } else { a.digits.max(b.digits) + 1 };
                let holds = a.holds.max(b.holds);
                // The server itself reports an overflow in adding decimals.
                let may_wrap = digits > holds && (multiplies || a.is_whole && b.is_whole);
                if may_wrap && holds < WIDEST {
                    (left_sql, a) = a.cast(&self.sql, digits + SUM_DIGITS);
                    // The server takes a constant out of a sum, and would add up the rest as it is.
                    if b.sum_may_wrap() {
                        right_sql = b.cast(&right.sql, digits + SUM_DIGITS).0;
                    }
                } else if may_wrap && multiplies && !a.is_decimal && !b.is_decimal {
                    let size = format!("abs(toFloat64({left_sql}) * toFloat64({right_sql}))");
                    left_sql = format!("({left_sql} + {})", too_large(&size));
                }
                Size::Exact(Exact {
                    digits,
                    holds: holds.max(a.holds),
                    scale: if multiplies { a.scale + b.scale } else { a.scale.max(b.scale) },
                    is_whole: a.is_whole && b.is_whole,
                    is_decimal: a.is_decimal || b.is_decimal,
                })
            }
            (Size::Other, _) | (_, Size::Other) => Size::Other,
            _ => {
                (left_sql, right_sql) = (self.as_float(), right.as_float());
                Size::Float
            }
        };
        let is_changed =
            self.is_changed || right.is_changed || left_sql != self.sql || right_sql != right.sql;
        Self { sql: format!("{left_sql} {operator} {right_sql}"), size, is_changed }
    }
}

/// Zero, or a failure if this float is beyond what 256 bits hold.
pub fn too_large(size: &str) -> String {
    let message =
        literal("A sum or product needs more than 256 bits, so no exact figure can be given.");
    format!("throwIf(ifNull({size} >= 5e76, 0), {message})")
}

/// Operands with arithmetic operators between them.
struct Run<'a> {
    operands: Vec<&'a [Token<'a>]>,
    operators: Vec<&'a str>,
    end: usize,
}

impl<'a> Run<'a> {
    fn at(tokens: &'a [Token<'a>], start: usize) -> Option<Self> {
        let mut end = operand_end(tokens, start)?;
        let mut run = Self { operands: vec![&tokens[start..end]], operators: Vec::new(), end };
        while let Some(operator) = tokens.get(end).filter(|it| "+-*/%".contains(it.text))
            && let Some(next) = operand_end(tokens, end + 1)
        {
            run.operators.push(operator.text);
            run.operands.push(&tokens[end + 1..next]);
            end = next;
        }
        Some(Self { end, ..run })
    }
}

/// The end of the name, number, call, bracket or CASE that starts at `at`, with what is attached to it.
fn operand_end(tokens: &[Token], mut at: usize) -> Option<usize> {
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let matching = |at: usize, open: &str, close: &str| {
        let mut depth = 0;
        (at..tokens.len()).find(|at| {
            depth += i32::from(is(*at, open)) - i32::from(is(*at, close));
            depth == 0
        })
    };
    at += usize::from(is(at, "-"));
    let first = tokens.get(at)?;
    at = 1 + match first.kind {
        _ if first.is("CASE") => matching(at, "CASE", "END")?,
        TokenKind::Word if is_keyword(first.text) => return None,
        TokenKind::Symbol => closing(tokens, at)?,
        _ => at,
    };
    loop {
        at = 1 + match () {
            _ if is(at, "(") => closing(tokens, at)?,
            _ if is(at, "[") => matching(at, "[", "]")?,
            _ if is(at, ":") && is(at + 1, ":") && at + 2 < tokens.len() => at + 2,
            _ if is(at, ".") && is(at + 1, ":") && at + 2 < tokens.len() => at + 2,
            _ if is(at, ".") && at + 1 < tokens.len() => at + 1,
            _ => return Some(at),
        };
    }
}

fn bracketed<'a>(operand: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    closing(operand, 0).filter(|close| close + 1 == operand.len()).map(|close| &operand[1..close])
}

struct Rewriter<'a> {
    type_of: &'a dyn Fn(&str) -> Type,
}

impl Rewriter<'_> {
    fn as_written(&self, sql: String) -> Number {
        Number { size: Size::of(&(self.type_of)(&sql)), sql, is_changed: false }
    }

    fn whole(&self, sql: &str) -> Number {
        let tokens = tokens(sql);
        match Run::at(&tokens, 0).filter(|run| run.end == tokens.len()) {
            Some(run) => self.run(&run, spell(&tokens)),
            None => self.as_written(spell(&tokens)),
        }
    }

    /// Products and quotients first, then sums.
    fn run(&self, run: &Run, written: String) -> Number {
        let operands: Vec<_> = run.operands.iter().map(|operand| self.operand(operand)).collect();
        if operands.len() > 1 && operands.iter().any(|it| matches!(it.size, Size::Other)) {
            return Number { sql: written, size: Size::Other, is_changed: false };
        }
        let mut terms: Vec<(&str, Number)> = Vec::new();
        for (operator, operand) in ["+"].iter().chain(&run.operators).zip(operands) {
            let last = terms.pop_if(|_| !"+-".contains(operator));
            terms.push(match last {
                Some((sign, left)) => (sign, left.apply(operator, operand)),
                None => (operator, operand),
            });
        }
        let sum = terms.into_iter().reduce(|(sign, a), (operator, b)| (sign, a.apply(operator, b)));
        match sum {
            Some((_, sum)) if sum.is_changed => sum,
            other => Number {
                sql: written,
                size: other.map_or(Size::Other, |(_, sum)| sum.size),
                is_changed: false,
            },
        }
    }

    fn operand(&self, tokens: &[Token]) -> Number {
        if let Some(inner) = bracketed(tokens)
            .filter(|inner| Run::at(inner, 0).is_some_and(|run| run.end == inner.len()))
        {
            let inner = self.whole(&spell(inner));
            return Number { sql: format!("({})", inner.sql), ..inner };
        }
        let written = self.as_written(spell(tokens));
        if let (Size::Exact(sum), [function, rest @ ..]) = (written.size, tokens)
            && let Some([array]) = bracketed(rest).map(split).as_deref()
            && function.is("arraySum")
            && sum.is_whole
            && sum.sum_may_wrap()
        {
            let (term, size) = sum.cast("_term", sum.digits + SUM_DIGITS);
            let sql = format!("arraySum(_term -> {term}, {array})");
            return Number { sql, size: Size::Exact(size), is_changed: true };
        }
        let (before, parts, after) = match tokens {
            [first, rest @ ..] if PASS_THROUGH.iter().any(|function| first.is(function)) => {
                let Some(inner) = bracketed(rest) else { return written };
                let parts = split(inner).into_iter().enumerate();
                let parts = parts.map(|(at, sql)| (if at > 0 { ", " } else { "" }.to_owned(), sql));
                (format!("{}(", first.text), parts.collect(), ")")
            }
            [first, inner @ .., last] if first.is("CASE") && last.is("END") => {
                ("CASE".to_owned(), branches(inner), " END")
            }
            _ => return written,
        };
        let parts: Vec<_> = parts.into_iter().map(|(lead, sql)| (lead, self.part(&sql))).collect();
        let changed = parts.iter().map(|(_, part)| part).filter(|part| part.is_changed);
        let changed = changed.filter_map(|part| match part.size {
            Size::Exact(exact) => Some(exact),
            _ => None,
        });
        let size = match (written.size, changed.max_by_key(|it| (it.scale, it.digits))) {
            (Size::Exact(own), Some(widest)) => {
                Size::Exact(Exact { is_whole: own.is_whole, ..widest })
            }
            (Size::Float, _) => Size::Float,
            _ => return written,
        };
        // A widened integer can't stand beside a float, so where one is wanted it is made one.
        let text = |(lead, part): &(String, Number)| match size {
            Size::Float if part.is_changed => format!("{lead}{}", part.as_float()),
            _ => format!("{lead}{}", part.sql),
        };
        match parts.iter().any(|(_, part)| part.is_changed) {
            true => {
                let sql = before + &parts.iter().map(text).collect::<String>() + after;
                Number { sql, size, is_changed: true }
            }
            false => written,
        }
    }

    /// An argument or a branch. Its type is asked for only if it has arithmetic, as it may be no value.
    fn part(&self, sql: &str) -> Number {
        let tokens = tokens(sql);
        let is_run = Run::at(&tokens, 0).is_some_and(|run| run.end == tokens.len());
        match is_run && tokens.iter().any(|token| "+-*/".contains(token.text)) {
            true => self.whole(sql),
            false => Number { sql: sql.to_owned(), size: Size::Other, is_changed: false },
        }
    }
}

/// The inside of a CASE: each expression, with the keyword before it.
fn branches(tokens: &[Token]) -> Vec<(String, String)> {
    let (mut branches, mut depth) = (Vec::new(), 0);
    let (mut lead, mut start) = (" ".to_owned(), 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(") || token.is("CASE"));
        depth -= i32::from(token.is(")") || token.is("END"));
        if depth == 0 && ["WHEN", "THEN", "ELSE"].iter().any(|word| token.is(word)) {
            branches.extend((at > 0).then(|| (lead.clone(), spell(&tokens[start..at]))));
            (lead, start) = (format!(" {} ", token.text), at + 1);
        }
    }
    branches.push((lead, spell(&tokens[start..])));
    branches
}
