//! Reads an expression. The grammar is SQL's, with `where`, `by` and `having` inside a call.

use plumbline_context::{Unit, dotted_name};
use plumbline_proto::Error;
use plumbline_sql_lexer::{Token, TokenKind, is_keyword, tokens};

use super::{Call, Expr};
use crate::invalid;

const MOST_BYTES: usize = 50_000;
/// Brackets, calls and the operators of one chain each count as a level.
const MOST_DEPTH: usize = 40;
const MOST_UNITS: i32 = 10_000;
/// ClickHouse's dates end in 1900 and 2299.
const MOST_YEARS: i32 = 100;
/// The longer spellings come first.
const COMPARISONS: [(&str, &str); 8] = [
    (">=", ">="),
    ("<=", "<="),
    ("<>", "!="),
    ("!=", "!="),
    ("==", "="),
    ("=", "="),
    (">", ">"),
    ("<", "<"),
];

pub fn parse(text: &str) -> Result<Expr, Error> {
    match parse_named(text)? {
        (expr, None) => Ok(expr),
        _ => Err(invalid("`as` can name only a metric, a grouping or a column of the result.")),
    }
}

/// An expression, and the name that `as` gives it.
pub fn parse_named(text: &str) -> Result<(Expr, Option<String>), Error> {
    if text.len() > MOST_BYTES {
        return Err(invalid(format!("An expression may have {MOST_BYTES} bytes. Shorten it.")));
    }
    let mut parser = Parser { tokens: tokens(text), at: 0, depth: 0 };
    let read = parser.whole();
    read.map_err(|expected| {
        let found =
            parser.tokens.get(parser.at).map(|token| format!("`{}`", shortened(token.text)));
        let found = found.unwrap_or_else(|| "the end".to_owned());
        invalid(format!("In `{}`, expected {expected}, but found {found}.", shortened(text)))
    })
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The error says what was expected.
pub(super) type Read<T> = Result<T, String>;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Takes a word, or a symbol of one or more characters, if it comes next.
    pub(super) fn takes(&mut self, text: &str) -> bool {
        let (rest, mut spelt) = (&self.tokens[self.at..], String::new());
        for (count, token) in rest.iter().enumerate().take(2) {
            if count > 0 && (token.spaced || token.kind != TokenKind::Symbol) {
                break;
            }
            spelt += token.text;
            if spelt.eq_ignore_ascii_case(text) {
                self.at += count + 1;
                return true;
            }
        }
        false
    }

    pub(super) fn expect(&mut self, text: &str) -> Read<()> {
        if self.takes(text) { Ok(()) } else { Err(format!("`{text}`")) }
    }

    fn take_if<T>(&mut self, read: impl Fn(&Token<'a>) -> Option<T>) -> Option<T> {
        let found = read(self.tokens.get(self.at)?)?;
        self.at += 1;
        Some(found)
    }

    pub(super) fn word(&mut self) -> Read<String> {
        self.take_if(|token| token.name().map(str::to_owned)).ok_or_else(|| "a name".to_owned())
    }

    pub(super) fn text(&mut self) -> Read<String> {
        let text =
            self.take_if(|token| (token.kind == TokenKind::Text).then(|| unquoted(token.text)));
        text.ok_or_else(|| "a text in single quotes".to_owned())
    }

    fn deeper(&mut self) -> Read<()> {
        self.depth += 1;
        if self.depth > MOST_DEPTH { Err(format!("at most {MOST_DEPTH} levels")) } else { Ok(()) }
    }

    fn whole(&mut self) -> Read<(Expr, Option<String>)> {
        let expr = self.filtered()?;
        let name = self.takes("AS").then(|| self.word()).transpose()?;
        if self.at < self.tokens.len() { Err("the end".to_owned()) } else { Ok((expr, name)) }
    }

    fn filtered(&mut self) -> Read<Expr> {
        let expr = self.expression()?;
        Ok(if self.takes("WHERE") {
            Expr::call("where", vec![expr, self.expression()?])
        } else {
            expr
        })
    }

    fn expression(&mut self) -> Read<Expr> {
        let depth = self.depth;
        self.deeper()?;
        let expr = self.joined("or", |parser| parser.joined("and", Self::negation))?;
        self.depth = depth;
        Ok(expr)
    }

    pub(super) fn separated<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn joined(&mut self, operator: &str, item: fn(&mut Self) -> Read<Expr>) -> Read<Expr> {
        let mut items = self.separated(operator, item)?;
        Ok(if items.len() == 1 { items.remove(0) } else { Expr::call(operator, items) })
    }

    fn negation(&mut self) -> Read<Expr> {
        if !self.takes("NOT") {
            return self.comparison();
        }
        self.deeper()?;
        let negated = Expr::call("not", vec![self.negation()?]);
        self.depth -= 1;
        Ok(negated)
    }

    fn comparison(&mut self) -> Read<Expr> {
        let left = self.sum()?;
        if let Some((_, name)) = COMPARISONS.iter().find(|(spelling, _)| self.takes(spelling)) {
            return Ok(Expr::call(name, vec![left, self.sum()?]));
        }
        if self.takes("IS") {
            let not = if self.takes("NOT") { "not " } else { "" };
            let what = ["null", "true", "false"].into_iter().find(|word| self.takes(word));
            let what = what.ok_or("NULL, TRUE or FALSE")?;
            return Ok(Expr::call(&format!("is {not}{what}"), vec![left]));
        }
        let not = if self.takes("NOT") { "not " } else { "" };
        let mut arguments = vec![left];
        let name = ["in", "between", "like", "ilike"].into_iter().find(|word| self.takes(word));
        match name {
            Some("in") => {
                self.expect("(")?;
                arguments.extend(self.separated(",", Self::expression)?);
                self.expect(")")?;
            }
            Some("between") => {
                arguments.push(self.sum()?);
                self.expect("AND")?;
                arguments.push(self.sum()?);
            }
            Some(_) => arguments.push(self.sum()?),
            None if not.is_empty() => return Ok(arguments.remove(0)),
            None => return Err("IN, BETWEEN or LIKE".to_owned()),
        }
        Ok(Expr::call(&format!("{not}{}", name.unwrap_or_default()), arguments))
    }

    fn sum(&mut self) -> Read<Expr> {
        self.chain(&["+", "-", "||"], |parser| parser.chain(&["*", "/", "%"], Self::signed))
    }

    fn chain(&mut self, operators: &[&str], item: fn(&mut Self) -> Read<Expr>) -> Read<Expr> {
        let (depth, mut left) = (self.depth, item(self)?);
        while let Some(operator) = operators.iter().find(|operator| self.takes(operator)) {
            self.deeper()?;
            left = Expr::call(operator, vec![left, item(self)?]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn signed(&mut self) -> Read<Expr> {
        if !self.takes("-") {
            return self.operand();
        }
        Ok(match self.operand()? {
            Expr::Number(digits) if !digits.starts_with('-') => Expr::Number(format!("-{digits}")),
            Expr::Length(count, unit) => Expr::Length(-count, unit),
            Expr::Periods(count, name) => Expr::Periods(-count, name),
            other => Expr::call("negate", vec![other]),
        })
    }

    fn operand(&mut self) -> Read<Expr> {
        let Some(token) = self.tokens.get(self.at).copied() else {
            return Err("a value".to_owned());
        };
        let next = self.tokens.get(self.at + 1).copied();
        if self.takes("(") {
            let inner = self.filtered()?;
            return self.expect(")").map(|()| inner);
        }
        if self.takes("{{") {
            return self.reference();
        }
        if let Some(constant) = ["true", "false", "null"].into_iter().find(|it| self.takes(it)) {
            return Ok(Expr::call(constant, Vec::new()));
        }
        match token.kind {
            TokenKind::Text => self.text().map(Expr::Text),
            TokenKind::Number => self.number(),
            _ if self.takes("INTERVAL") => self.number(),
            _ if self.takes("CASE") => self.case(),
            TokenKind::Word if is_keyword(token.text) => Err("a value".to_owned()),
            // The type before a date, as in DATE '2026-01-01', adds nothing.
            _ if next.is_some_and(|it| it.kind == TokenKind::Text)
                && (self.takes("DATE") || self.takes("TIMESTAMP")) =>
            {
                self.text().map(Expr::Text)
            }
            TokenKind::Word if next.is_some_and(|next| next.is("(")) => self.call(),
            TokenKind::Word | TokenKind::Quoted => {
                let parts = dotted_name(&self.tokens[self.at..]);
                self.at += parts.len() * 2 - 1;
                Ok(Expr::Name(parts.into_iter().map(str::to_owned).collect()))
            }
            _ => Err("a value".to_owned()),
        }
    }

    fn number(&mut self) -> Read<Expr> {
        let is_digits =
            |part: &str| (1..=40).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
        let digits = self.take_if(|it| it.text.splitn(2, '.').all(is_digits).then_some(it.text));
        let digits = digits.ok_or("a plain number, such as 1500.25")?;
        let unit = self.take_if(|token| {
            let word = token.text.to_lowercase();
            Unit::named(word.strip_suffix('s').unwrap_or(&word))
        });
        let Some(unit) = unit else { return Ok(self.periods_or_number(digits)) };
        let most = match unit {
            Unit::Year => MOST_YEARS,
            Unit::Quarter => MOST_YEARS * 4,
            Unit::Month => MOST_YEARS * 12,
            Unit::Week => MOST_YEARS * 52,
            _ => MOST_UNITS,
        };
        let count = digits.parse().ok().filter(|count| (0..=most).contains(count));
        let count =
            count.ok_or_else(|| format!("a whole number of {}s, up to {most}", unit.name()))?;
        Ok(Expr::Length(count, unit))
    }

    /// A calendar's periods are counted only as the last argument of a call.
    fn periods_or_number(&mut self, digits: &str) -> Expr {
        let is_last = self.tokens.get(self.at + 1).is_some_and(|token| token.is(")"));
        let count = digits.parse().ok().filter(|count| is_last && *count <= MOST_UNITS);
        let periods = self.take_if(|token| {
            let name = token.name().filter(|_| !is_keyword(token.text))?;
            Some(Expr::Periods(count?, name.to_owned()))
        });
        periods.unwrap_or_else(|| Expr::Number(digits.to_owned()))
    }

    /// What follows CASE, as calls of `if`.
    fn case(&mut self) -> Read<Expr> {
        let depth = self.depth;
        let is_searched = self.tokens.get(self.at).is_some_and(|token| token.is("WHEN"));
        let subject = (!is_searched).then(|| self.expression()).transpose()?;
        let mut branches = Vec::new();
        while self.takes("WHEN") {
            self.deeper()?;
            let mut test = self.expression()?;
            if let Some(subject) = &subject {
                // A larger subject, copied into each branch of nested cases, would grow without bound.
                let is_small = matches!(subject, Expr::Name(_));
                test = is_small
                    .then(|| Expr::call("=", vec![subject.clone(), test]))
                    .ok_or("a name or WHEN after CASE")?;
            }
            self.expect("THEN")?;
            branches.push((test, self.expression()?));
        }
        let rest = if self.takes("ELSE") { self.expression()? } else { Expr::call("null", vec![]) };
        self.expect("END")?;
        self.depth = depth;
        let branches = branches.into_iter().rev();
        Ok(branches.fold(rest, |rest, (test, value)| Expr::call("if", vec![test, value, rest])))
    }

    fn call(&mut self) -> Read<Expr> {
        let mut call = Call { name: self.word()?.to_lowercase(), ..Call::default() };
        self.expect("(")?;
        if call.name == "cast" {
            return self.cast();
        }
        if self.takes("DISTINCT") {
            call.name += "_distinct";
        }
        let is_empty = self.tokens.get(self.at).is_some_and(|token| token.is(")"));
        if !is_empty && !self.takes("*") {
            call.arguments = self.separated(",", Self::filtered)?;
        }
        if self.takes("BY") {
            call.by = self.separated(",", Self::expression)?;
        }
        if self.takes("HAVING") {
            call.having = Some(Box::new(self.expression()?));
        }
        self.expect(")").map(|()| Expr::Call(call))
    }

    /// SQL written for other databases casts to a float before it divides, and a text to a date.
    fn cast(&mut self) -> Read<Expr> {
        let value = self.expression()?;
        self.expect("AS")?;
        let floats = ["DOUBLE", "FLOAT", "FLOAT64", "REAL"];
        let cast = if floats.iter().any(|name| self.takes(name)) {
            self.takes("PRECISION");
            Expr::call("float", vec![value])
        } else if matches!(value, Expr::Text(_)) && (self.takes("DATE") || self.takes("TIMESTAMP"))
        {
            value
        } else {
            return Err("DOUBLE, or DATE for a text".to_owned());
        };
        self.expect(")").map(|()| cast)
    }
}

/// A backslash escapes only a quote or a backslash, so that `\%` stays as it is in a pattern.
fn unquoted(literal: &str) -> String {
    let (mut text, mut chars) = (String::new(), literal[1..literal.len() - 1].chars().peekable());
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\'' || c == '\\' && ['\'', '\\'].contains(next));
        text.push(escaped.unwrap_or(c));
    }
    text
}
