//! The grammar of a calculation.

use bigdecimal::BigDecimal;
use plumbline_proto::{Code, Error};

use crate::values::{decimal, excerpt};

const MAX_BYTES: usize = 1_000;
const MAX_DEPTH: usize = 32;
const MAX_PLACES: u32 = 30;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Function {
    Sum,
    Avg,
    Min,
    Max,
    Count,
}

/// `r1.revenue[2]`. A receipt with one column or one row needs no name for it.
#[derive(PartialEq, Debug)]
pub struct Reference {
    pub receipt: String,
    pub column: Option<String>,
    /// From 1.
    pub row: Option<usize>,
}

#[derive(PartialEq, Debug)]
pub enum Expression {
    Literal(BigDecimal),
    Cell(Reference),
    Aggregate(Function, Reference),
    Negated(Box<Self>),
    Abs(Box<Self>),
    Round(Box<Self>, u32),
    Binary(Box<Self>, Operator, Box<Self>),
}

impl Expression {
    /// Itself and everything inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            match part {
                Self::Negated(inner) | Self::Abs(inner) | Self::Round(inner, _) => {
                    parts.push(inner)
                }
                Self::Binary(left, _, right) => parts.extend([&**left, &**right]),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Cell(reference) | Self::Aggregate(_, reference) => Some(reference),
            _ => None,
        })
    }

    pub fn uses(&self, operator: Operator) -> bool {
        self.parts()
            .iter()
            .any(|part| matches!(part, Self::Binary(_, used, _) if *used == operator))
    }
}

pub fn parse(source: &str) -> Result<Expression, Error> {
    if source.len() > MAX_BYTES {
        return Err(invalid(format!("The expression is over {MAX_BYTES} bytes. Do this in SQL.")));
    }
    let mut parser = Parser { rest: source, depth: 0 };
    let expression = parser.sum()?;
    match parser.rest.trim().is_empty() {
        true => Ok(expression),
        false => Err(parser.expected("one of + - * /")),
    }
}

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidExpression, message)
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

type Parsed = Result<Expression, Error>;

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> Error {
        let place = match self.rest.trim() {
            "" => "the end".to_owned(),
            rest => format!("`{}`", excerpt(rest)),
        };
        invalid(format!(
            "Expected {what} at {place}. Write, for example, `r1.name[2] / sum(r1.name) * 100`."
        ))
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self, mark: char) -> Result<(), Error> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn take(&mut self, keeps: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let taken;
        (taken, self.rest) = rest.split_at(rest.find(|ch| !keeps(ch)).unwrap_or(rest.len()));
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take(|ch| ch.is_alphanumeric() || ch == '_')
    }

    fn sum(&mut self) -> Parsed {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::operand)
    }

    fn chain(&mut self, operators: [(char, Operator); 2], next: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = next(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(mark, _)| self.eat(*mark)) {
            left = Expression::Binary(left.into(), operator, next(self)?.into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(invalid(format!("The expression nests over {MAX_DEPTH} deep. Split it.")));
        }
        let operand = if self.eat('-') {
            Expression::Negated(self.operand()?.into())
        } else if self.eat('(') {
            let inner = self.sum()?;
            self.close(')')?;
            inner
        } else if self.rest.trim_start().starts_with(|ch: char| ch.is_ascii_digit()) {
            let number = decimal(self.take(|ch| ch.is_ascii_digit() || ".eE".contains(ch)));
            Expression::Literal(number.ok_or_else(|| self.expected("a number"))?)
        } else {
            let name = self.word();
            if self.eat('(') { self.call(name)? } else { Expression::Cell(self.reference(name)?) }
        };
        self.depth -= 1;
        Ok(operand)
    }

    fn call(&mut self, name: &str) -> Parsed {
        let call = match name.to_lowercase().as_str() {
            "sum" => self.aggregate(Function::Sum)?,
            "avg" => self.aggregate(Function::Avg)?,
            "min" => self.aggregate(Function::Min)?,
            "max" => self.aggregate(Function::Max)?,
            "count" => self.aggregate(Function::Count)?,
            "abs" => Expression::Abs(self.sum()?.into()),
            "round" => Expression::Round(self.sum()?.into(), self.places()?),
            _ => {
                let known = "sum, avg, min, max, count, abs or round";
                return Err(invalid(format!("`{}` is no function. Use {known}.", excerpt(name))));
            }
        };
        self.close(')')?;
        Ok(call)
    }

    fn places(&mut self) -> Result<u32, Error> {
        if !self.eat(',') {
            return Ok(0);
        }
        let places = self.word().parse().ok().filter(|places| *places <= MAX_PLACES);
        places.ok_or_else(|| self.expected(&format!("0 to {MAX_PLACES} decimal places")))
    }

    fn aggregate(&mut self, function: Function) -> Parsed {
        let receipt = self.word();
        match self.reference(receipt)? {
            reference if reference.row.is_none() => Ok(Expression::Aggregate(function, reference)),
            _ => Err(invalid("An aggregate takes one whole column, as in `sum(r1.name)`.")),
        }
    }

    fn reference(&mut self, receipt: &str) -> Result<Reference, Error> {
        if receipt.is_empty() {
            return Err(self.expected("a cell"));
        }
        let column = if self.eat('.') { Some(self.column()?.to_owned()) } else { None };
        let mut row = None;
        if self.eat('[') {
            row = Some(self.word().parse().map_err(|_| self.expected("a row number, from 1"))?);
            self.close(']')?;
        }
        Ok(Reference { receipt: receipt.to_owned(), column, row })
    }

    fn column(&mut self) -> Result<&'a str, Error> {
        let Some(quote) = ['"', '`'].into_iter().find(|quote| self.eat(*quote)) else {
            return Ok(self.word());
        };
        let name = self.take(|ch| ch != quote);
        self.close(quote).map(|()| name)
    }
}
