//! Tells what a statement's writer put in a result from what the data did.

use plumbline_proto::Column;

use crate::lists::{ADDITIVE, OBSERVING};
use crate::outline::expr::{self, Item, Reference, Tokens, branches, inside, split};
use crate::outline::{Outline, QueryId, Relation, Select};
use crate::tokens::{self, Kind, Token, before, top_level};

/// Past this much work on a column, or this depth, it is not shown to be data.
const MAX_STEPS: usize = 200_000;
const MAX_DEPTH: usize = 150;
const COUNTERS: &[&str] = &["count", "countif", "row_number", "rank", "dense_rank"];

/// Where a value comes from, least telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// NULL, 0 or words, as fill a union's gaps.
    Filler,
    /// The number 1, whose sum is a count of rows.
    One,
    Constant,
    /// A constant that the data picked, as in `if(x > 1, 5, 7)`.
    Chosen,
    Data,
}

/// The numbers and strings written in the statement, in order and without quotes.
pub fn literals(sql: &str) -> Vec<String> {
    let literal = |token: &Token| match token.kind {
        Kind::Number => Some(token.text.replace('_', "")),
        Kind::Text => Some(token.value().into_owned()),
        _ => None,
    };
    tokens::scan(sql).unwrap_or_default().iter().filter_map(literal).collect()
}

/// The indexes of the result's columns whose values the statement itself supplied.
pub fn constant_columns(sql: &str, columns: &[Column]) -> Vec<usize> {
    let tokens = tokens::paired(sql).unwrap_or_default();
    let outline = Outline::new(&tokens);
    let is_constant = |&index: &usize| {
        let mut tracer = Tracer { outline: &outline, open: Vec::new(), steps: 0, depth: 0 };
        let of_branch = |select| tracer.column(select, columns, index);
        match union(outline.root().iter().map(of_branch).collect()) {
            None | Some(Origin::Data) => false,
            // Text that the data picked is a label of its row.
            Some(Origin::Chosen) => {
                !["String", "text"].iter().any(|t| columns[index].r#type.contains(t))
            }
            Some(_) => true,
        }
    };
    (0..columns.len()).filter(is_constant).collect()
}

/// One made-up branch spoils a union's column, as its rows can't be told from the others.
fn union(branches: Vec<Origin>) -> Option<Origin> {
    let first = *branches.first()?;
    Some(branches.into_iter().filter(|origin| *origin != Origin::Filler).min().unwrap_or(first))
}

struct Tracer<'a> {
    outline: &'a Outline<'a>,
    /// The aliased expressions being traced, by where they start. In `sum(x) AS x`, x is a column.
    open: Vec<usize>,
    steps: usize,
    depth: usize,
}

impl<'a> Tracer<'a> {
    fn column(&mut self, select: &'a Select<'a>, columns: &[Column], index: usize) -> Origin {
        let (items, from_end) = (&select.items, columns.len() - 1 - index);
        let by_start = items.iter().take_while(|item| !item.is_star()).nth(index);
        let by_end = || items.iter().rev().take_while(|item| !item.is_star()).nth(from_end);
        match by_start.or_else(by_end) {
            Some(item) => self.item(select, item),
            None => {
                self.name(select, &Reference { qualifier: None, name: columns[index].name.clone() })
            }
        }
    }

    fn item(&mut self, select: &'a Select<'a>, item: &Item<'a>) -> Origin {
        self.open.push(item.expr.first().map_or(0, |token| token.start));
        let origin =
            if item.is_star() { self.unlisted(select) } else { self.expr(select, item.expr) };
        self.open.pop();
        origin
    }

    /// Runs one step of the trace, within the limits.
    fn step(&mut self, cost: usize, trace: impl FnOnce(&mut Self) -> Origin) -> Origin {
        self.steps += cost + 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Origin::Constant;
        }
        self.depth += 1;
        let origin = trace(self);
        self.depth -= 1;
        origin
    }

    fn most(
        &mut self,
        select: &'a Select<'a>,
        parts: impl IntoIterator<Item = Tokens<'a>>,
    ) -> Origin {
        parts.into_iter().map(|part| self.expr(select, part)).max().unwrap_or(Origin::Filler)
    }

    fn expr(&mut self, select: &'a Select<'a>, tokens: Tokens<'a>) -> Origin {
        self.step(tokens.len(), |this| {
            if let Some((conditions, values)) = branches(tokens) {
                return this.choice(select, conditions, values);
            }
            let terms =
                split(tokens, &["+", "-", ","]).into_iter().filter(|term| !times_zero(term));
            let atoms = terms.flat_map(|term| top_level(term).map(move |index| (term, index)));
            atoms
                .map(|(term, index)| this.atom(select, term, index))
                .max()
                .unwrap_or(Origin::Filler)
        })
    }

    fn choice(
        &mut self,
        select: &'a Select<'a>,
        conditions: Vec<Tokens<'a>>,
        values: Vec<Tokens<'a>>,
    ) -> Origin {
        match self.most(select, values) {
            Origin::Data => Origin::Data,
            fixed if self.most(select, conditions) < Origin::Chosen => fixed,
            _ => Origin::Chosen,
        }
    }

    fn atom(&mut self, select: &'a Select<'a>, tokens: Tokens<'a>, index: usize) -> Origin {
        let token = &tokens[index];
        if let Some(&query) = self.outline.subqueries.get(&token.start) {
            let tests_rows = before(tokens, index, &["EXISTS", "IN"]);
            return if tests_rows { self.rows_of(query) } else { self.any_output(query) };
        }
        match token.kind {
            Kind::Number if token.text == "1" => Origin::One,
            Kind::Number | Kind::Text if token.text.contains(|c| matches!(c, '1'..='9')) => {
                Origin::Constant
            }
            Kind::Symbol if index > 1 && tokens[index - 2].is_any(&["AS", "::"]) => Origin::Filler,
            // A window only says which rows its function sees.
            Kind::Symbol if token.span > 0 && !before(tokens, index, &["OVER", "FILTER"]) => {
                let function =
                    index.checked_sub(1).map(|name| &tokens[name]).filter(|name| name.is_name());
                let name =
                    function.map(|name| name.value().to_ascii_lowercase()).unwrap_or_default();
                self.call(select, &name, inside(tokens, index))
            }
            Kind::Word if token.is_any(&["current_date", "current_timestamp"]) => Origin::Data,
            _ => match expr::reference(tokens, index) {
                Some(reference) => self.name(select, &reference),
                None => Origin::Filler,
            },
        }
    }

    fn call(&mut self, select: &'a Select<'a>, name: &str, tokens: Tokens<'a>) -> Origin {
        let mut arguments = split(tokens, &[","]);
        let sums_ones =
            name.starts_with("sum") && self.most(select, arguments.first().copied()) == Origin::One;
        if OBSERVING.has(name) {
            return Origin::Data;
        }
        if COUNTERS.contains(&name) || sums_ones {
            return self.rows(select);
        }
        if matches!(name, "if" | "multiif") {
            let last = Vec::from_iter(arguments.pop());
            let conditions = arguments.iter().step_by(2).copied().collect();
            let values = arguments.into_iter().skip(1).step_by(2).chain(last).collect();
            return self.choice(select, conditions, values);
        }
        let picks_first = ["argm", "maxif", "minif", "anyif", "anylastif", "avgif"];
        if picks_first.iter().any(|start| name.starts_with(start)) {
            arguments.truncate(1);
        }
        // A lambda's parameters take their values from the other arguments.
        let lambda = arguments.first().is_some_and(|first| split(first, &["->"]).len() > 1);
        match self.most(select, arguments.into_iter().skip(usize::from(lambda))) {
            Origin::Chosen if ADDITIVE.has(name) || name.starts_with("uniq") => Origin::Data,
            origin => origin,
        }
    }

    fn name(&mut self, select: &'a Select<'a>, reference: &Reference) -> Origin {
        let aliased = select.items.iter().chain(&select.array_joins).chain(&self.outline.scalars);
        let mut aliased = aliased.filter(|item| item.alias.as_ref() == Some(&reference.name));
        let is_closed =
            |item: &&Item| item.expr.first().is_some_and(|t| !self.open.contains(&t.start));
        match aliased.find(is_closed).filter(|_| reference.qualifier.is_none()) {
            Some(item) => self.item(select, item),
            None => self.in_sources(select, reference).unwrap_or_else(|| self.unlisted(select)),
        }
    }

    /// The origin of a column that a subquery in FROM lists, or that is qualified by a table.
    fn in_sources(&mut self, select: &'a Select<'a>, reference: &Reference) -> Option<Origin> {
        let qualified =
            select.sources.iter().any(|source| reference.qualifier.as_ref() == Some(&source.name));
        let mut sources = select
            .sources
            .iter()
            .filter(|s| !qualified || reference.qualifier.as_ref() == Some(&s.name));
        sources.find_map(|source| match source.relation {
            Relation::Query(query) => self.output(query, &reference.name),
            Relation::Table(_) => qualified.then_some(Origin::Data),
            Relation::Generated(_) => qualified.then_some(Origin::Constant),
        })
    }

    fn output(&mut self, query: QueryId, name: &str) -> Option<Origin> {
        let branches = &self.outline.queries[query];
        let first = branches.first()?;
        self.steps += first.items.len();
        if let Some(place) =
            first.items.iter().position(|item| item.name().as_deref() == Some(name))
        {
            let listed =
                branches.iter().filter_map(|select| Some((select, select.items.get(place)?)));
            return union(listed.map(|(select, item)| self.item(select, item)).collect());
        }
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Some(Origin::Constant);
        }
        first.items.iter().find(|item| item.is_star())?;
        self.depth += 1;
        let origin = self.in_sources(first, &Reference { qualifier: None, name: name.to_owned() });
        self.depth -= 1;
        origin
    }

    /// The origin of a column that nothing lists: a table's, if there is one.
    fn unlisted(&mut self, select: &'a Select<'a>) -> Origin {
        self.of_sources(select, Self::any_output)
    }

    /// What decides how many rows there are.
    fn rows(&mut self, select: &'a Select<'a>) -> Origin {
        let joined = self.most(select, select.array_joins.iter().map(|item| item.expr));
        self.of_sources(select, Self::rows_of).max(joined)
    }

    fn of_sources(
        &mut self,
        select: &'a Select<'a>,
        of_query: fn(&mut Self, QueryId) -> Origin,
    ) -> Origin {
        self.step(select.sources.len(), |this| {
            let origins = select.sources.iter().map(|source| match source.relation {
                Relation::Table(_) => Origin::Data,
                Relation::Query(query) => of_query(this, query),
                Relation::Generated(arguments) => {
                    let subqueries =
                        arguments.iter().filter_map(|t| this.outline.subqueries.get(&t.start));
                    subqueries
                        .map(|&query| this.any_output(query))
                        .fold(Origin::Constant, Origin::max)
                }
            });
            origins.fold(Origin::Constant, Origin::max)
        })
    }

    fn rows_of(&mut self, query: QueryId) -> Origin {
        self.outline.queries[query]
            .iter()
            .map(|select| self.rows(select))
            .fold(Origin::Constant, Origin::max)
    }

    fn any_output(&mut self, query: QueryId) -> Origin {
        let outline = self.outline;
        let of_branch = |select: &'a Select<'a>| {
            select.items.iter().map(|item| self.item(select, item)).max().unwrap_or(Origin::Filler)
        };
        union(outline.queries[query].iter().map(of_branch).collect()).unwrap_or(Origin::Constant)
    }
}

fn times_zero(term: Tokens) -> bool {
    let factors = split(term, &["*"]);
    let is_zero = |factor: &Tokens| matches!(factor, [only] if only.text.parse() == Ok(0.0));
    factors.len() > 1 && factors.iter().any(is_zero)
}
