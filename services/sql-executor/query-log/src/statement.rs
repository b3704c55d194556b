//! What one statement does with the context's tables.

use plumbline_sql::outline::expr::Tokens;
use plumbline_sql::outline::{Outline, Relation, Select};
use plumbline_sql::tokens::paired;
use plumbline_sql_expression::{Expr, parse};

use crate::{Known, Tables, canonical};

const CLOCKS: [&str; 3] = ["now", "today", "yesterday"];

/// One SELECT that reads only described tables.
#[derive(Default)]
pub struct Uses {
    pub tables: Vec<String>,
    /// Each with its table. Those on a time are left out.
    pub conditions: Vec<(String, Expr)>,
    pub aggregates: Vec<Aggregate>,
    pub joins: Vec<Link>,
    /// It has a condition that belongs to no one table, or that could not be read.
    pub is_obscure: bool,
}

pub struct Aggregate {
    pub table: String,
    pub expr: Expr,
    /// The conditions inside it, as in `sumIf`.
    pub conditions: Vec<Expr>,
    pub alias: Option<String>,
}

/// Two tables, in the order of their names, and the pairs of their columns that are equal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub tables: [String; 2],
    pub keys: Vec<[String; 2]>,
}

/// `database` is the one that the session had chosen.
pub fn read(sql: &str, database: &str, tables: &Tables) -> Vec<Uses> {
    let tokens = paired(sql).unwrap_or_default();
    let outline = Outline::new(&tokens);
    let selects = outline.queries.iter().flatten();
    selects.filter_map(|select| Scope::new(sql, select, database, tables)?.uses(select)).collect()
}

struct Scope<'a> {
    sql: &'a str,
    /// Each table, with what the statement calls it.
    sources: Vec<(&'a str, &'a Known<'a>)>,
}

impl<'a> Scope<'a> {
    fn new(sql: &'a str, select: &'a Select, database: &str, tables: &'a Tables) -> Option<Self> {
        let mut sources = Vec::new();
        for source in &select.sources {
            let Relation::Table(name) = &source.relation else { return None };
            let name = format!("{}.{}", name.database.as_deref().unwrap_or(database), name.name);
            sources.push((source.name.as_str(), tables.get(name.as_str())?));
        }
        (!sources.is_empty() && select.array_joins.is_empty()).then_some(Self { sql, sources })
    }

    fn parse(&self, tokens: Tokens) -> Option<Expr> {
        parse(&self.sql[tokens.first()?.start..tokens.last()?.end()])
    }

    fn name(&self, source: usize) -> String {
        self.sources[source].1.file.table.clone()
    }

    /// The one source that has all of the expression's columns, and the expression with bare names. With no
    /// column, that is the first.
    fn place(&self, expr: Expr) -> Option<(usize, Expr)> {
        let mut home = None;
        let bare = expr.try_map(&mut |part| {
            let Expr::Name(parts) = &part else { return Ok(part) };
            let (column, qualifiers) = parts.split_last().ok_or(())?;
            let has_it = |(name, known): &(&str, &Known)| {
                qualifiers.last().is_none_or(|it| it == name) && known.type_of(column).is_some()
            };
            let source = self.sources.iter().position(has_it).ok_or(())?;
            (*home.get_or_insert(source) == source)
                .then(|| Expr::Name(vec![column.clone()]))
                .ok_or(())
        });
        Some((home.unwrap_or(0), bare.ok()?))
    }

    fn is_on_time(&self, source: usize, condition: &Expr) -> bool {
        let known = self.sources[source].1;
        let is_null_test = matches!(condition, Expr::Operation("IS NULL" | "IS NOT NULL", _));
        condition.parts().into_iter().any(|part| match part {
            Expr::Name(name) => {
                !is_null_test && known.type_of(&name.concat()).is_some_and(|it| it.contains("Date"))
            }
            Expr::Call { name, .. } => CLOCKS.contains(&name.to_lowercase().as_str()),
            _ => false,
        })
    }

    fn uses(&self, select: &Select) -> Option<Uses> {
        let limit = select.clauses.iter().find(|clause| clause[0].is("LIMIT"));
        if limit.is_some_and(|clause| matches!(clause, [_, zero] if zero.text == "0")) {
            return None;
        }
        let mut uses = Uses {
            tables: (0..self.sources.len()).map(|at| self.name(at)).collect(),
            ..Uses::default()
        };
        for (at, source) in select.sources.iter().enumerate() {
            for column in &source.using {
                let other = self.sources[..at].iter().position(|it| it.1.type_of(column).is_some());
                self.link(&mut uses, (other?, column.clone()), (at, column.clone()));
            }
        }
        for clause in &select.conditions {
            let parsed = self.parse(clause);
            uses.is_obscure |= parsed.is_none();
            for condition in parsed.into_iter().flat_map(Expr::conjuncts) {
                // BI tools learn a result's columns with `WHERE 1 = 0`, and begin lists with `1 = 1`.
                if condition.names().is_empty() {
                    let is_true =
                        matches!(&condition, Expr::Operation("=", sides) if sides[0] == sides[1]);
                    (is_true || condition.is("TRUE") || condition.is("1")).then_some(())?;
                } else if self.condition(&mut uses, condition).is_none() {
                    uses.is_obscure = true;
                }
            }
        }
        for item in &select.items {
            let placed = self
                .parse(item.expr)
                .filter(Expr::is_over_aggregates)
                .and_then(|it| self.place(it));
            let Some((source, expr)) = placed else { continue };
            let (expr, conditions) = canonical::aggregate(expr);
            if !conditions.iter().any(|it| self.is_on_time(source, it)) {
                uses.aggregates.push(Aggregate {
                    table: self.name(source),
                    expr,
                    conditions,
                    alias: item.alias.clone(),
                });
            }
        }
        Some(uses)
    }

    fn condition(&self, uses: &mut Uses, condition: Expr) -> Option<()> {
        if let Expr::Operation("=", sides) = &condition
            && let [Some((one, Expr::Name(first))), Some((other, Expr::Name(second)))] =
                [0, 1].map(|at| self.place(sides[at].clone()))
            && one != other
        {
            self.link(uses, (one, first.concat()), (other, second.concat()));
            return Some(());
        }
        let (source, condition) = self.place(condition)?;
        let own =
            canonical::conditions(condition).into_iter().filter(|it| !self.is_on_time(source, it));
        uses.conditions.extend(own.map(|it| (self.name(source), it)));
        Some(())
    }

    fn link(&self, uses: &mut Uses, one: (usize, String), other: (usize, String)) {
        let mut ends = [one, other].map(|(source, column)| (self.name(source), column));
        ends.sort();
        let [(first, own), (second, theirs)] = ends;
        let tables = [first, second];
        match uses.joins.iter_mut().find(|it| it.tables == tables) {
            Some(link) => {
                link.keys.push([own, theirs]);
                link.keys.sort();
            }
            None => uses.joins.push(Link { tables, keys: vec![[own, theirs]] }),
        }
    }
}
