//! From text to a tree.

use plumbline_sql_lexer::{Token, TokenKind, is_keyword, tokens_with_operators, unquote};

use crate::{Expr, precedence};

/// These bound the depth of the tree, which is walked by recursion.
const MAX_DEPTH: usize = 60;
const MAX_OPERATORS: usize = 300;

/// Each way to write an operator that follows a value, longest first.
const OPERATORS: [(&[&str], &str); 28] = [
    (&["IS", "NOT", "NULL"], "IS NOT NULL"),
    (&["IS", "NULL"], "IS NULL"),
    (&["NOT", "IN"], "NOT IN"),
    (&["NOT", "LIKE"], "NOT LIKE"),
    (&["NOT", "ILIKE"], "NOT ILIKE"),
    (&["NOT", "BETWEEN"], "NOT BETWEEN"),
    (&["BETWEEN"], "BETWEEN"),
    (&["IN"], "IN"),
    (&["LIKE"], "LIKE"),
    (&["ILIKE"], "ILIKE"),
    (&["OR"], "OR"),
    (&["AND"], "AND"),
    (&["="], "="),
    (&["=="], "="),
    (&["!="], "!="),
    (&["<>"], "!="),
    (&["<"], "<"),
    (&["<="], "<="),
    (&[">"], ">"),
    (&[">="], ">="),
    (&["||"], "||"),
    (&["+"], "+"),
    (&["-"], "-"),
    (&["*"], "*"),
    (&["/"], "/"),
    (&["%"], "%"),
    (&["["], "[]"),
    (&["::"], "CAST"),
];

/// `None` unless all of `sql` is one expression of a form that [`Expr`] has.
pub fn parse(sql: &str) -> Option<Expr> {
    let tokens = tokens_with_operators(sql);
    let mut parser = Parser { rest: &tokens, depth: 0, operators: 0 };
    parser.expression(0).filter(|_| parser.rest.is_empty())
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    depth: usize,
    operators: usize,
}

impl<'a> Parser<'a> {
    fn sees(&self, words: &[&str]) -> bool {
        self.rest.len() >= words.len() && self.rest.iter().zip(words).all(|(a, b)| a.is(b))
    }

    fn takes(&mut self, words: &[&str]) -> bool {
        let found = self.sees(words);
        self.rest = &self.rest[if found { words.len() } else { 0 }..];
        found
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.takes(&[word]).then_some(())
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(*first)
    }

    fn word(&mut self) -> Option<&'a str> {
        self.token().filter(|it| it.kind == TokenKind::Word).map(|it| it.text)
    }

    /// An expression whose operators all hold more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Option<Expr> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())?;
        let mut left = self.operand()?;
        while let Some((words, operator)) = OPERATORS.iter().find(|(words, _)| self.sees(words))
            && precedence(operator) > floor
        {
            self.operators += 1;
            (self.operators <= MAX_OPERATORS && self.takes(words)).then_some(())?;
            left = self.operation(left, operator)?;
        }
        self.depth -= 1;
        Some(left)
    }

    fn operation(&mut self, left: Expr, operator: &'static str) -> Option<Expr> {
        let level = precedence(operator);
        let more = match operator {
            "IS NULL" | "IS NOT NULL" => Vec::new(),
            "IN" | "NOT IN" => {
                let close =
                    if self.takes(&["["]) { "]" } else { self.expect("(").map(|()| ")")? };
                self.list(close).filter(|list| !list.is_empty())?
            }
            "[]" => self.list("]").filter(|list| list.len() == 1)?,
            "CAST" => vec![self.data_type()?],
            "BETWEEN" | "NOT BETWEEN" => {
                // The subject is copied, so nesting must not let the tree double again and again.
                self.operators += left.parts().len();
                let low = Expr::Operation(">=", vec![left.clone(), self.expression(level)?]);
                self.expect("AND")?;
                let high = Expr::Operation("<=", vec![left, self.expression(level)?]);
                let both = Expr::Operation("AND", vec![low, high]);
                let is_plain = operator == "BETWEEN";
                return Some(if is_plain { both } else { Expr::Operation("NOT", vec![both]) });
            }
            _ => vec![self.expression(level)?],
        };
        let operands = [left].into_iter().chain(more).flat_map(|operand| match operand {
            Expr::Operation(inner @ ("AND" | "OR"), parts) if inner == operator => parts,
            other => vec![other],
        });
        Some(Expr::Operation(operator, operands.collect()))
    }

    fn list(&mut self, close: &str) -> Option<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.takes(&[close]) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.expression(0)?);
        }
        Some(items)
    }

    fn operand(&mut self) -> Option<Expr> {
        let token = self.token()?;
        let before_text = self.rest.first().is_some_and(|it| it.kind == TokenKind::Text);
        Some(match token.kind {
            TokenKind::Number => Expr::Number(token.text.to_owned()),
            TokenKind::Text => Expr::Text(token.text.to_owned()),
            _ if token.is("(") => self.expression(0).filter(|_| self.takes(&[")"]))?,
            _ if token.is("-") => Expr::Operation("NEGATE", vec![self.expression(8)?]),
            _ if token.is("NOT") => Expr::Operation("NOT", vec![self.expression(3)?]),
            _ if token.is("CASE") => self.case()?,
            _ if ["NULL", "TRUE", "FALSE"].iter().any(|word| token.is(word)) => {
                Expr::Keyword(token.text.to_ascii_uppercase())
            }
            _ if token.is("INTERVAL") => {
                let length = self.expression(8)?;
                let unit = Expr::Keyword(self.word()?.to_ascii_uppercase());
                Expr::Operation("INTERVAL", vec![length, unit])
            }
            _ if before_text && (token.is("DATE") || token.is("TIMESTAMP")) => {
                let kind = Expr::Keyword(token.text.to_ascii_uppercase());
                Expr::Operation("CAST", vec![self.operand()?, kind])
            }
            TokenKind::Word if is_keyword(token.text) && !token.is("MOD") => return None,
            TokenKind::Word if self.takes(&["("]) => self.call(token)?,
            TokenKind::Word | TokenKind::Quoted => {
                let mut parts = vec![unquote(token.text).into_owned()];
                while self.takes(&["."]) {
                    let part = self.token().filter(|it| it.name().is_some() || it.is("*"))?;
                    parts.push(unquote(part.text).into_owned());
                }
                Expr::Name(parts)
            }
            _ => return None,
        })
    }

    fn case(&mut self) -> Option<Expr> {
        let subject = if self.sees(&["WHEN"]) { None } else { Some(self.expression(0)?) };
        let mut operands = Vec::new();
        while self.takes(&["WHEN"]) {
            let test = self.expression(0)?;
            self.operators += subject.as_ref().map_or(0, |it| it.parts().len());
            (self.operators <= MAX_OPERATORS).then_some(())?;
            operands.push(match &subject {
                Some(subject) => Expr::Operation("=", vec![subject.clone(), test]),
                None => test,
            });
            self.expect("THEN")?;
            operands.push(self.expression(0)?);
        }
        let has_else = self.takes(&["ELSE"]);
        operands.push(if has_else { self.expression(0)? } else { Expr::keyword("NULL") });
        (operands.len() > 1 && self.takes(&["END"])).then_some(Expr::Operation("CASE", operands))
    }

    /// What follows a function's opening bracket.
    fn call(&mut self, function: Token) -> Option<Expr> {
        if function.is("CAST") {
            let value = self.expression(0)?;
            let kind = self.expect("AS").and_then(|()| self.data_type())?;
            return self.takes(&[")"]).then_some(Expr::Operation("CAST", vec![value, kind]));
        }
        if function.is("EXTRACT") && self.rest.get(1).is_some_and(|it| it.is("FROM")) {
            let unit = Expr::Keyword(self.word()?.to_ascii_uppercase());
            let time = self.expect("FROM").and_then(|()| self.expression(0))?;
            return self.takes(&[")"]).then_some(Expr::Operation("EXTRACT", vec![unit, time]));
        }
        let (mut parameters, mut arguments) = (Vec::new(), self.arguments()?);
        if self.takes(&["("]) || self.takes(&["WITHIN", "GROUP", "(", "ORDER", "BY"]) {
            parameters = std::mem::replace(&mut arguments, self.arguments()?);
        }
        // An aggregate skips NULLs, so this says the same as the clause.
        if self.takes(&["FILTER", "(", "WHERE"]) {
            let condition = self.expression(0).filter(|_| self.takes(&[")"]))?;
            let value = arguments.pop().filter(|it| !it.is("*")).unwrap_or(Expr::number(1));
            let only =
                |value| Expr::Operation("CASE", vec![condition, value, Expr::keyword("NULL")]);
            arguments.push(match value {
                Expr::Operation("DISTINCT", mut inner) => {
                    Expr::Operation("DISTINCT", vec![only(inner.pop()?)])
                }
                value => only(value),
            });
        }
        Some(Expr::Call { name: function.text.to_owned(), parameters, arguments })
    }

    fn arguments(&mut self) -> Option<Vec<Expr>> {
        if self.takes(&["*", ")"]) {
            return Some(vec![Expr::keyword("*")]);
        }
        match self.takes(&["DISTINCT"]) {
            true => {
                let values = self.list(")").filter(|values| !values.is_empty())?;
                Some(vec![Expr::Operation("DISTINCT", values)])
            }
            false => self.list(")"),
        }
    }

    /// A type's name, with any numbers or other type in brackets after it.
    fn data_type(&mut self) -> Option<Expr> {
        let mut text = self.word()?.to_owned();
        self.takes(&["PRECISION"]);
        let mut open = 0;
        while open > 0 || self.sees(&["("]) {
            let token = self.token()?;
            let is_plain = matches!(token.kind, TokenKind::Word | TokenKind::Number);
            (is_plain || ["(", ")", ","].contains(&token.text)).then_some(())?;
            open += i32::from(token.is("(")) - i32::from(token.is(")"));
            text += token.text;
        }
        Some(Expr::Keyword(text))
    }
}
