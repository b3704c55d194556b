//! Finds what a name means from one table, by following the context's relationships.

use std::collections::VecDeque;

use plumbline_context::{Dimension, Join, Table, Unit};
use plumbline_proto::Error;

use super::functions::DATE_PARTS;
use super::names::instead;
use crate::lists::{distinct, list};
use crate::lookups::{Columns, Inputs};
use crate::syntax::METRIC_TIME;
use crate::{Setting, invalid};

/// A search for a name that gives no path looks at this many.
const MOST_PATHS: usize = 2000;

/// Some joins, and the table at their end.
#[derive(Clone)]
pub struct Path<'a> {
    pub joins: Vec<(&'a Table, &'a Join)>,
    pub table: &'a Table,
}

pub struct Found<'a> {
    pub path: Path<'a>,
    pub dimension: Dimension,
    /// An owner has declared it, and it is not just a column.
    pub is_declared: bool,
}

impl<'a> Path<'a> {
    pub fn at(table: &'a Table) -> Self {
        Self { joins: Vec::new(), table }
    }

    pub fn roles(&self) -> Vec<&'a str> {
        self.joins.iter().map(|(_, join)| join.role()).collect()
    }

    /// One join further, in each way that the domain may read.
    fn steps(&self, setting: &Setting<'a>) -> Vec<Self> {
        let steps = self.table.joins.iter().filter_map(|join| {
            let table = setting.tables().find(|table| table.table == join.table)?;
            Some(Self { joins: [&self.joins[..], &[(self.table, join)]].concat(), table })
        });
        steps.collect()
    }

    /// Every way on from here that visits no table twice.
    pub fn onward(&self, setting: &Setting<'a>) -> Result<Vec<Self>, Error> {
        let (mut all, mut open) = (Vec::new(), VecDeque::from([self.clone()]));
        while let Some(path) = open.pop_front() {
            for step in path.steps(setting) {
                let is_new = step.joins.iter().all(|(from, _)| from.table != step.table.table);
                // Tables that share a role are about one entity, so each is a step from the same place.
                if is_new && !matches!(step.roles()[..], [.., before, last] if before == last) {
                    all.push(step.clone());
                    open.push_back(step);
                }
            }
            if all.len() > MOST_PATHS {
                return Err(invalid(format!(
                    "Too many paths lead on from {}. Name each join, as in `order.customer.country`.",
                    self.table.table
                )));
            }
        }
        Ok(all)
    }

    fn ends_with_join(&self, word: &str) -> bool {
        self.joins.last().is_some_and(|(_, join)| join.name == word || join.role() == word)
    }
}

/// Whether the word is the table's name, with or without its database, or what its rows are called.
pub fn is_named(table: &Table, word: &str) -> bool {
    table.table == word
        || table.table.split_once('.').is_some_and(|(_, short)| short == word)
        || table.record.iter().flat_map(|record| &record.names).any(|name| name == word)
}

/// The joins of other tables that call this one by this word, if none of them has a second role for it.
fn joins_calling<'a>(setting: &Setting<'a>, table: &Table, word: &str) -> Vec<&'a Join> {
    let of_table = |from: &'a Table| {
        let joins: Vec<_> = from.joins.iter().filter(|join| join.table == table.table).collect();
        let is_only_role =
            from.table != table.table && joins.iter().all(|join| join.role() == word);
        if is_only_role { joins } else { Vec::new() }
    };
    setting.tables().flat_map(of_table).collect()
}

fn is_itself(setting: &Setting, table: &Table, word: &str) -> bool {
    is_named(table, word) || !joins_calling(setting, table, word).is_empty()
}

/// Whether a name that is no dimension has a meaning of its own, if it is no column either.
fn is_reserved(table: &Table, name: &str) -> bool {
    ["time", METRIC_TIME].contains(&name)
        || name.contains("__")
        || Unit::named(name).is_some()
        || DATE_PARTS.iter().any(|part| part.name == name)
        || table.segments.iter().any(|segment| segment.name == name)
}

fn key_dimension(name: &str, keys: Vec<&String>) -> Option<Dimension> {
    let [key] = distinct(keys)[..] else { return None };
    Some(Dimension {
        name: name.into(),
        expr: Some(key.clone()),
        identifier: true,
        ..Default::default()
    })
}

/// A join's name stands for its key.
fn join_key(table: &Table, word: &str) -> Option<Dimension> {
    let joins: Vec<_> =
        table.joins.iter().filter(|it| it.name == word || it.role() == word).collect();
    let ignore_case = joins.iter().any(|join| !join.ignore_case.is_empty());
    let key = key_dimension(word, joins.iter().flat_map(|join| join.on.keys()).collect())?;
    Some(Dimension { ignore_case, ..key })
}

/// So does the name of the table itself.
fn own_key(setting: &Setting, table: &Table, word: &str) -> Option<Dimension> {
    let joins = joins_calling(setting, table, word);
    let ignore_case = joins.iter().any(|join| !join.ignore_case.is_empty());
    let key = key_dimension(word, joins.iter().flat_map(|join| join.on.values()).collect());
    key.map(|key| Dimension { ignore_case, ..key }).or_else(|| {
        key_dimension(word, table.grain.iter().filter(|_| is_named(table, word)).collect())
    })
}

impl<'a> Inputs<'a> {
    /// With `takes_columns`, a name may also be a column that is no dimension.
    pub fn find(
        &self,
        start: &'a Table,
        parts: &[String],
        takes_columns: bool,
    ) -> Result<Found<'a>, Error> {
        let Some((name, qualifiers)) = parts.split_last() else {
            return Err(invalid("A name is empty."));
        };
        let paths = self.paths(start, qualifiers)?;
        let with = |paths: &[Path<'a>], is_declared, find: &dyn Fn(&Path) -> Option<Dimension>| {
            let found = paths.iter().filter_map(|path| {
                Some(Found { dimension: find(path)?, path: path.clone(), is_declared })
            });
            found.collect::<Vec<_>>()
        };
        let column = || Dimension { name: name.clone(), ..Dimension::default() };
        let mut found = with(&paths, true, &|path| path.table.dimension(name).cloned());
        if found.is_empty() && takes_columns {
            for path in &paths {
                if self.has_column(path.table, name)? {
                    found.push(Found {
                        path: path.clone(),
                        dimension: column(),
                        is_declared: false,
                    });
                }
            }
        }
        if found.is_empty() {
            let key = |table: &Table| {
                join_key(table, name).or_else(|| own_key(&self.setting, table, name))
            };
            found = with(&paths, true, &|path| key(path.table));
        }
        // A table's own dimension is meant before that of another table about the same entity.
        if found.iter().any(|it| it.path.joins.is_empty()) {
            found.retain(|it| it.path.joins.is_empty());
        }
        if found.is_empty() && qualifiers.is_empty() {
            // The key at the end of a join is the one at its start.
            found = with(&Path::at(start).onward(&self.setting)?, true, &|path| {
                let own =
                    path.table.dimension(name).cloned().or_else(|| join_key(path.table, name));
                own.filter(|_| !path.roles().contains(&name.as_str()))
            });
        }
        if found.is_empty()
            && takes_columns
            && matches!(self.lookups.columns, Columns::Any)
            && !is_reserved(start, name)
        {
            found = with(&paths[..1], false, &|path| (!path.table.hides(name)).then(column));
        }
        match found.len() {
            0 => Err(self.not_found(&paths[0], name)),
            1 => Ok(found.remove(0)),
            _ => Err(ambiguous(&parts.join("."), found.iter().map(|it| &it.path), name)),
        }
    }

    /// Where the words before a name can lead. Each is a join, or a table that is further on.
    fn paths(&self, start: &'a Table, qualifiers: &[String]) -> Result<Vec<Path<'a>>, Error> {
        let (setting, mut words) = (&self.setting, qualifiers.to_vec());
        if let Some(full) = qualifiers.get(..2).map(|parts| parts.join("."))
            && setting.tables().any(|table| table.table == full)
        {
            words.splice(..2, [full]);
        }
        let mut paths = vec![Path::at(start)];
        for (at, word) in words.iter().enumerate() {
            let steps = paths.iter().flat_map(|path| path.steps(setting));
            let mut next: Vec<_> = steps.filter(|step| step.ends_with_join(word)).collect();
            if at == 0
                && is_itself(setting, start, word)
                && next.iter().all(|it| it.table.table != start.table)
            {
                next.insert(0, Path::at(start));
            }
            if next.is_empty() {
                for path in &paths {
                    next.extend(path.onward(setting)?);
                }
                next.retain(|path| path.ends_with_join(word) || is_named(path.table, word));
            }
            if next.is_empty() || next.len() > MOST_PATHS {
                let joins = paths[0].table.joins.iter().map(Join::role);
                let advice = plumbline_context::suggest(word, joins);
                return Err(invalid(format!(
                    "No join leads from {} to `{word}`, so each of its rows has no single value \
                     there. {advice}",
                    paths[0].table.table
                )));
            }
            paths = next;
        }
        Ok(paths)
    }

    /// The one way from a table to another.
    pub fn path_to(&self, start: &'a Table, end: &str) -> Result<Path<'a>, Error> {
        let mut paths = Path::at(start).onward(&self.setting)?;
        paths.retain(|path| path.table.table == end);
        match paths.len() {
            0 => Err(invalid(format!("No join leads from {} to {end}.", start.table))),
            1 => Ok(paths.remove(0)),
            _ => {
                let ways: Vec<_> =
                    paths.iter().map(|it| format!("`{}`", it.roles().join("."))).collect();
                let ways = list(&ways, "or");
                Err(invalid(format!(
                    "{} reaches {end} as {ways}. Say which one you mean.",
                    start.table
                )))
            }
        }
    }

    fn not_found(&self, path: &Path, name: &str) -> Error {
        let table = path.table;
        let known = table.dimensions.iter().map(|it| (&it.name, &it.synonyms)).collect();
        invalid(format!("{} has no dimension `{name}`. {}", table.table, instead(name, known)))
    }
}

fn ambiguous<'a, 'b: 'a>(
    given: &str,
    paths: impl Iterator<Item = &'a Path<'b>>,
    name: &str,
) -> Error {
    let full = |path: &Path| {
        let joins = path.joins.iter().map(|(_, join)| join.name.as_str());
        format!("`{}`", joins.chain([name]).collect::<Vec<_>>().join("."))
    };
    let choices: Vec<_> = paths.take(6).map(full).collect();
    invalid(format!("`{given}` can mean {}. Say which one you mean.", list(&choices, "or")))
}
