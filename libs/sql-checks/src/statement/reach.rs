//! All that a SELECT reads through its FROM clause, and the conditions on the way.

use plumbline_sql::outline::expr::Tokens;
use plumbline_sql::outline::{Relation, Select};

use super::syntax::{self, Argument};
use super::{Expression, Statement};

/// A CTE is followed each time that it is read.
const MAX_VISITS: usize = 200;

/// One test of a WHERE, an ON, a HAVING or an aggregate.
#[derive(Clone)]
pub struct Condition<'a> {
    pub tokens: Tokens<'a>,
    /// `None` if it can't be followed down to columns.
    pub expression: Option<Expression>,
    /// If it holds only for one aggregate, the byte at which that aggregate's condition starts.
    pub aggregate: Option<usize>,
    pub is_having: bool,
}

#[derive(Default)]
pub struct Reach<'s, 'a> {
    /// The SELECT itself comes first.
    pub selects: Vec<&'s Select<'a>>,
    /// The name of the table, for each read of one.
    pub tables: Vec<&'a str>,
    pub conditions: Vec<Condition<'a>>,
    /// It reads a union or generated rows, or more than was followed.
    pub is_partial: bool,
}

impl<'a> Statement<'a> {
    pub fn reach<'s>(&'s self, select: &'s Select<'a>) -> Reach<'s, 'a> {
        let mut reach = Reach::default();
        self.visit(select, &[], &mut reach);
        reach
    }

    /// The tests of a condition of a SELECT.
    pub fn conditions(&self, select: &Select<'a>, condition: Tokens<'a>) -> Vec<Condition<'a>> {
        let test = |tokens| Condition {
            tokens,
            expression: self.expand(select, tokens),
            aggregate: None,
            is_having: false,
        };
        syntax::conjuncts(condition).into_iter().map(test).collect()
    }

    fn visit<'s>(&'s self, select: &'s Select<'a>, path: &[usize], reach: &mut Reach<'s, 'a>) {
        if reach.selects.len() >= MAX_VISITS {
            reach.is_partial = true;
            return;
        }
        reach.selects.push(select);
        let mut add = |tokens: Tokens<'a>, aggregate, is_having| {
            reach.conditions.extend(self.conditions(select, tokens).into_iter().map(|it| {
                let expression = it.expression.map(|expression| expression.under(path));
                Condition { tokens: it.tokens, expression, aggregate, is_having }
            }));
        };
        select.conditions.iter().for_each(|it| add(it, None, false));
        select.having.iter().for_each(|it| add(it, None, true));
        let figures =
            select.items.iter().map(|item| item.expr).chain(select.having.iter().copied());
        for call in figures.flat_map(syntax::aggregate_calls) {
            let Argument { filter, tests, .. } = Argument::of(&call);
            filter.into_iter().chain(tests).for_each(|it| add(it, Some(it[0].start), false));
        }
        for source in &select.sources {
            match (&source.relation, self.table_of(source)) {
                (_, Some(known)) => reach.tables.push(&known.file.table),
                (Relation::Query(query), _) => {
                    let branches = &self.outline.queries[*query];
                    reach.is_partial |= branches.len() > 1;
                    for branch in branches {
                        self.visit(branch, &[path, &[source.tokens[0].start]].concat(), reach);
                    }
                }
                _ => reach.is_partial = true,
            }
        }
    }
}
