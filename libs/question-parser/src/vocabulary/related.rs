//! The dimensions of related tables, and the words for the things that they describe.

use std::collections::VecDeque;

use plumbline_context::{Context, Dimension, Domain, Join, Source, Status, Table};

use super::dimension::{self, DimensionWords, Sense, Side};
use super::table::{TableWords, nouns};
use super::text::name_words;
use crate::words::{self, List, Token, key, tokenize};

/// What it costs to name a related table's dimension, so that any name of the table's own wins.
const RELATED: u32 = 5;
/// With more paths than this from one table, only its own joins are followed, and only by name.
const MOST_PATHS: usize = 40;

/// Some joins, each with the table that it starts from, and the table at their end.
#[derive(Clone)]
pub struct Path<'a> {
    pub joins: Vec<(&'a Table, &'a Join)>,
    pub table: &'a Table,
}

/// A thing that each row is related to, such as its buyer.
#[derive(Debug)]
pub struct Owner {
    /// The names of the joins that lead to it.
    pub path: Vec<String>,
    pub side: Option<Side>,
}

/// Every path from a table that visits none twice, shortest first. `None` if there are too many.
pub fn paths<'a>(
    context: &'a Context,
    domain: &'a Domain,
    table: &'a Table,
) -> Option<Vec<Path<'a>>> {
    let (mut all, mut open) = (Vec::new(), VecDeque::from([Path { joins: Vec::new(), table }]));
    while let Some(path) = open.pop_front() {
        let steps = path.steps(context, domain);
        all.extend(steps.clone());
        open.extend(steps);
        if all.len() > MOST_PATHS {
            return None;
        }
    }
    Some(all)
}

impl<'a> Path<'a> {
    fn steps(&self, context: &'a Context, domain: &'a Domain) -> Vec<Self> {
        let steps = self.table.joins.iter().filter_map(|join| {
            let table = context.tables_of(domain).find(|table| table.table == join.table)?;
            let joins = [&self.joins[..], &[(self.table, join)]].concat();
            let is_new = joins.iter().all(|(from, _)| from.table != table.table);
            let is_live = table.status != Status::Deprecated && table.source == Source::Clickhouse;
            (is_new && is_live).then_some(Self { joins, table })
        });
        steps.collect()
    }

    fn names(&self) -> Vec<String> {
        self.joins.iter().map(|(_, join)| join.name.clone()).collect()
    }

    fn side(&self) -> Option<Side> {
        self.joins.iter().find_map(|(_, join)| Side::of(&name_words(join.role())))
    }

    /// The key of the thing at its end, as a query names it.
    fn entity(&self) -> Option<String> {
        let (from, join) = self.joins.last()?;
        let is_plain = join.on.len() == 1 && from.dimension(&join.name).is_none();
        is_plain.then(|| self.names().join("."))
    }

    /// What the thing at its end is called, each with how far that is from the join's own name.
    fn nouns(&self) -> Vec<(String, u32)> {
        let Some((from, join)) = self.joins.last() else { return Vec::new() };
        let role = name_words(join.role());
        let side = Side::of(&role);
        let mut all = vec![(key(&role), 0)];
        let standing_for = from.dimensions.iter().filter(|it| stands_for(it, join));
        all.extend(standing_for.flat_map(|it| &it.synonyms).map(|it| (key(&tokenize(it)), 0)));
        let alike = side.filter(|_| role.len() == 1).map_or(&[][..], |it| words::usual(it.nouns()));
        all.extend(alike.iter().map(|noun| (key(&tokenize(noun)), 1)));
        // A seller is a member, but no customer, even if both are kept in one table.
        let fits = |noun: &Vec<Token>| Side::of(noun).zip(side).is_none_or(|(a, b)| a == b);
        all.extend(nouns(self.table).0.into_iter().filter(fits).map(|noun| (key(&noun), 1)));
        all
    }
}

/// Whether a dimension is named for a join, as `buyer_name` is for `buyer`.
fn stands_for(dimension: &Dimension, join: &Join) -> bool {
    names_thing(dimension, &name_words(join.role()))
}

fn names_thing(dimension: &Dimension, noun: &[Token]) -> bool {
    [&dimension.name].into_iter().chain(&dimension.label).any(|name| {
        let mut tokens = name_words(name);
        tokens.pop_if(|last| words::has(List::NameEndings, &last.word));
        key(&tokens) == key(noun)
    })
}

/// Whether a dimension says which row of its table one is.
fn names_row(dimension: &Dimension, table: &Table) -> bool {
    match table.record.as_ref().and_then(|record| record.key.as_ref()) {
        Some(record_key) => *record_key == dimension.name,
        None => {
            dimension.name == "name" || nouns(table).0.iter().any(|it| names_thing(dimension, it))
        }
    }
}

impl TableWords {
    pub(super) fn add_related(&mut self, context: &Context, domain: &Domain, table: &Table) {
        let all = paths(context, domain, table);
        let is_complete = all.is_some();
        let all = all.unwrap_or_else(|| Path { joins: Vec::new(), table }.steps(context, domain));
        for path in &all {
            self.add_owner(path, table);
            let along = all.iter().filter(|other| path.names().starts_with(&other.names()));
            let mut owners: Vec<_> = along.flat_map(Path::nouns).collect();
            let roles = path.joins.iter().map(|(_, join)| key(&name_words(join.role())));
            owners.push((roles.collect::<Vec<_>>().join(" "), 0));
            for dimension in &path.table.dimensions {
                self.add_dimension_at(context, path, dimension, &owners, is_complete);
            }
        }
        for at in 0..self.dimensions.len() {
            self.dimensions[at].spoken = self.plainest_name(at);
        }
    }

    fn add_owner(&mut self, path: &Path, table: &Table) {
        for (noun, _) in path.nouns() {
            self.add(noun, Sense::Owner(self.owners.len()), 0);
        }
        self.owners.push(Owner { path: path.names(), side: path.side() });
        let [(_, join)] = path.joins[..] else { return };
        for (declared, words) in table.dimensions.iter().zip(&mut self.dimensions) {
            let is_over_join =
                words.sql.strip_prefix(&join.name).is_some_and(|it| it.starts_with('.'));
            if is_over_join || stands_for(declared, join) {
                (words.path, words.side) = (path.names(), path.side());
            }
            if stands_for(declared, join) {
                words.entity = path.entity().or(Some(words.name.clone()));
            }
        }
    }

    fn add_dimension_at(
        &mut self,
        context: &Context,
        path: &Path,
        own: &Dimension,
        owners: &[(String, u32)],
        is_complete: bool,
    ) {
        let declared = dimension::declarations(context, own);
        let is_entity = names_row(own, path.table);
        let mut words = DimensionWords::new(&declared).at_end_of(path.names(), &path.table.table);
        words.side = path.side();
        if is_entity {
            words.entity = path.entity().or(Some(words.name.clone()));
        }
        // The path's last table but one may declare the same thing as a dimension of its own.
        let (from, join) = path.joins[path.joins.len() - 1];
        let through = format!("{}.{}", join.name, own.expr.as_ref().unwrap_or(&own.name));
        let nearer = from.dimensions.iter().find(|it| it.expr.as_ref() == Some(&through));
        let nearer = nearer.and_then(|nearer| {
            let name =
                [&words.path[..words.path.len() - 1], std::slice::from_ref(&nearer.name)].concat();
            self.dimensions.iter().position(|it| it.name == name.join("."))
        });
        let at = nearer.unwrap_or(self.dimensions.len());
        match self.dimensions.get_mut(at) {
            Some(nearer) => (nearer.path, nearer.side) = (words.path, words.side),
            None => self.dimensions.push(words),
        }

        let things = if is_entity { path.nouns() } else { Vec::new() };
        let mut names = dimension::names(&declared, &nouns(path.table).0);
        for (name, cost) in [names.clone(), things.clone()].concat() {
            for (owner, far) in owners {
                let phrases = [
                    format!("{owner} {name}"),
                    format!("{name} of {owner}"),
                    format!("{name} of the {owner}"),
                ];
                for phrase in phrases {
                    self.add(phrase, Sense::Dimension(at), cost + far + 2);
                }
            }
        }
        // The "name" of a buyer is no name of an order, and "customer" says which side is meant.
        names.retain(|(name, _)| is_complete && !words::has(List::NameEndings, name));
        names.retain(|(name, _)| !words::is_grammar(&tokenize(name)));
        names.retain(|(name, _)| {
            Side::of(&tokenize(name)).zip(path.side()).is_none_or(|(said, own)| said == own)
        });
        names.extend(things);
        for (name, cost) in names {
            self.add(name, Sense::Dimension(at), RELATED + cost);
        }
        for (phrase, sense) in dimension::values(&declared, at).into_iter().filter(|_| is_complete)
        {
            if nearer.is_none() || matches!(sense, Sense::Value { group: false, .. }) {
                self.add(phrase, sense, 0);
            }
        }
    }

    /// The shortest words that mean a dimension and no other: "region", or else "buyer region".
    fn plainest_name(&self, at: usize) -> String {
        let dimension = &self.dimensions[at];
        let Some((_, own)) = &dimension.source else { return dimension.spoken.clone() };
        let means_it = |phrase: &String| {
            let senses = self.phrases.get(&key(&tokenize(phrase))).into_iter().flatten();
            let named = senses.filter(|(sense, _)| matches!(sense, Sense::Dimension(_)));
            let least = named.clone().map(|(_, cost)| *cost).min();
            let best = named.filter(|(_, cost)| Some(*cost) == least).map(|(sense, _)| sense);
            best.eq([&Sense::Dimension(at)])
        };
        let qualified = dimension.path.iter().map(|role| format!("{role} {own}"));
        let mut all = [own.clone()].into_iter().chain(qualified).map(|it| it.replace('_', " "));
        all.find(means_it).unwrap_or_else(|| dimension.name.replace(['_', '.'], " "))
    }

    /// The name under which a query over this table and another can use one of its dimensions.
    pub fn name_beside<'a>(&'a self, name: &'a str, other: &'a Self) -> Option<&'a str> {
        let own = self.dimension(name)?;
        let is_through = |long: &DimensionWords, from: &Self, short: &str, to: &Self| {
            long.name.split_once('.').is_some_and(|(join, rest)| {
                rest == short && from.joins.iter().any(|it| it.0 == join && it.1 == to.name)
            })
        };
        let is_same = |theirs: &DimensionWords| {
            theirs.name == name && theirs.source == own.source
                || is_through(own, self, &theirs.name, other)
        };
        let longer =
            || other.dimensions.iter().find(|theirs| is_through(theirs, other, name, self));
        other.dimensions.iter().any(is_same).then_some(name).or_else(|| Some(&longer()?.name))
    }

    /// A dimension's name here, if a query over several tables gave it by way of another.
    pub fn own_name<'a>(&self, name: &'a str) -> &'a str {
        let is_own = |(noun, rest): &(&str, &str)| {
            self.dimension(name).is_none()
                && self.dimension(rest).is_some()
                && self.nouns.iter().any(|own| key(own) == key(&name_words(noun)))
        };
        name.split_once('.').filter(is_own).map_or(name, |(_, rest)| rest)
    }
}
