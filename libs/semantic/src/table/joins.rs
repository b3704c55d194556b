//! The clause of one join. Every join keeps each row of the table exactly once.
//!
//! `ANY` and `ASOF` keep a row from fanning out, `toNullable` gives a row with no match NULLs
//! whatever `join_use_nulls` is, and `GLOBAL` lets both tables be Distributed.

use plumbline_context::{Join, Validity};
use plumbline_proto::Error;

use super::needs::{bind, joined_name};
use super::source::{Reading, Source};
use crate::invalid;
use crate::sql::{Select, Statement, aliased, conjunct, literal, name, nested, operand, tidy};

/// The column of the other side by which the nearest row in time is found. It holds an [`instant`].
pub const AT: &str = "_at";
/// Later than any instant.
pub const NEVER: &str = "9000000000000000000";
const DAY_IN_MICROSECONDS: &str = "86400000000";

/// The other side of a join.
#[derive(Clone, Debug)]
pub(super) enum Side {
    Table {
        source: Box<Source>,
        computed: Vec<Computed>,
    },
    /// Has at most one row for each key, unless the nearest is taken.
    Rows {
        rows: Statement,
        nearest: Option<Nearest>,
    },
}

/// An expression over the other table that the join gives as a column.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Computed {
    pub column: String,
    pub sql: String,
    pub is_array: bool,
}

/// Which of the other side's rows is taken, by its time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nearest {
    NotLater,
    NotEarlier,
}

pub(super) struct Clause {
    pub sql: String,
    /// An expression that fails for a row which matches several that differ.
    pub guard: Option<String>,
    /// The other side.
    pub rows: Statement,
}

/// A time as microseconds since 1970, which is how an `ASOF` join compares two of any types. NULL
/// is later than any.
pub fn instant(time: &str, zone: &str) -> String {
    format!("ifNull(toUnixTimestamp64Micro(toDateTime64({time}, 6, {})), {NEVER})", literal(zone))
}

pub(super) fn clause(
    source: &Source,
    join: &Join,
    wanted: &[&String],
    reading: Reading,
) -> Result<Clause, Error> {
    let writer = JoinWriter { source, join, wanted, reading };
    let pairs = join.on.iter().zip(key_names(join));
    let mut on = Vec::new();
    let mut nearest = None;
    for ((own, column), key) in pairs {
        match column == AT {
            true => nearest = Some((own.clone(), key)),
            false => on.push(format!("{} = {key}", folded(join, column, own))),
        }
    }
    let (rows, is_checked, rule) = match side(source, join)? {
        Side::Rows { rows, nearest } => (writer.of_rows(rows), false, *nearest),
        Side::Table { source: other, computed } => match &other.table.validity {
            Some(validity) => {
                nearest = Some((instant(&source.moment(join)?, &source.zone), writer.own("at")));
                (writer.of_versions(other, computed, validity)?, true, Some(Nearest::NotLater))
            }
            None => {
                let is_checked = writer.may_repeat(other);
                (writer.of_table(other, computed, is_checked)?, is_checked, None)
            }
        },
    };
    on.extend(nearest.zip(rule).map(|((own, key), rule)| match rule {
        Nearest::NotLater => format!("{own} >= {key}"),
        Nearest::NotEarlier => format!("{own} <= {key}"),
    }));
    let guard = stop_if(&format!("ifNull({}, 0)", writer.own("repeats")), join);
    Ok(Clause {
        sql: format!(
            "\nGLOBAL {} LEFT JOIN {} AS {} ON {}",
            if rule.is_some() { "ASOF" } else { "ANY" },
            nested(&rows.text),
            name(&format!("_{}", join.name)),
            bind(&source.table, &on.join(" AND "))
        ),
        guard: (is_checked && reading.is_exact()).then_some(guard),
        rows,
    })
}

/// The keys of the other table whose row passes a test of the `wanted` columns. The statement fails if
/// a key has rows that disagree about it.
pub(super) fn passing_keys(
    source: &Source,
    join: &Join,
    wanted: &[&String],
    test: &str,
    reading: Reading,
) -> Result<Statement, Error> {
    let Side::Table { source: other, computed } = side(source, join)? else {
        return Err(invalid(format!("The join `{}` leads to no table.", join.name)));
    };
    let (writer, keys) = (JoinWriter { source, join, wanted, reading }, key_names(join));
    let conditions = keys.iter().map(|key| format!("{key} IS NOT NULL")).collect();
    let mut select = Select { conditions, ..Select::of(keys.clone()) };
    if writer.may_repeat(other) {
        let [least, most] = ["min", "max"].map(|end| format!("{end}(ifNull({test}, 0))"));
        let guard = stop_if(&format!("{least} != {most}"), join);
        (select.group_by, select.having) = (keys, vec![format!("if({guard}, 0, {most})")]);
    } else {
        select.conditions.push(test.to_owned());
    }
    Ok(writer.of_table(other, computed, false)?.under(select))
}

fn stop_if(repeats: &str, join: &Join) -> String {
    let message = literal(&format!(
        "The join `{}` finds several different rows of {} for one key, so no figure can be \
         given. Its owner must complete the join's `on` or `filter`, or de-duplicate that table.",
        join.name, join.table
    ));
    format!("throwIf({repeats}, {message})")
}

struct JoinWriter<'a> {
    source: &'a Source,
    join: &'a Join,
    wanted: &'a [&'a String],
    reading: Reading,
}

/// A column that the join gives.
struct Given {
    sql: String,
    alias: String,
    /// Its type has no nullable form, or must be seen as it is.
    keeps_type: bool,
}

impl Given {
    fn nullable(&self, sql: &str) -> String {
        if self.keeps_type { sql.to_owned() } else { format!("toNullable({sql})") }
    }
}

impl JoinWriter<'_> {
    /// The name of a column that only this join uses.
    fn own(&self, column: &str) -> String {
        name(&format!("_{}_{column}", self.join.name))
    }

    fn other_reading(&self) -> Reading {
        if self.reading.is_exact() { Reading::Exact } else { self.reading }
    }

    fn given(&self, other: &Source, computed: &[Computed]) -> Vec<Given> {
        let given = |column: &&String| {
            let computed = computed.iter().find(|it| it.column == **column);
            let sql = computed.map_or_else(|| name(column), |it| it.sql.clone());
            let found = other.column_type(&sql).unwrap_or_default();
            let keeps_type = self.reading == Reading::Types
                || computed.is_some_and(|it| it.is_array)
                || found.is_any(&["Array", "Map", "Tuple", "JSON", "Variant", "Dynamic"]);
            Given { sql, alias: joined_name(&self.join.name, column), keeps_type }
        };
        self.wanted.iter().map(given).collect()
    }

    fn of_rows(&self, rows: &Statement) -> Statement {
        let keys = self.join.on.values().zip(key_names(self.join));
        let keys = keys.map(|(column, key)| format!("{} AS {key}", name(column)));
        let values = self.wanted.iter().map(|column| {
            aliased(&format!("toNullable({})", name(column)), &joined_name(&self.join.name, column))
        });
        rows.under(Select::of(keys.chain(values)))
    }

    /// The other table's keys and values under names that its own joins can't have, and `more`.
    /// Gives the SELECT to put over that, and renames the values.
    fn renamed(&self, given: &mut [Given], mut more: Select) -> Result<(Statement, Select), Error> {
        let keys: Vec<_> = (1..=self.join.on.len()).map(|number| format!("_key{number}")).collect();
        for (value, number) in given.iter_mut().zip(1..) {
            let alias = format!("_column{number}");
            more.columns.push(aliased(&value.sql, &alias));
            value.sql = alias;
        }
        let inner = other_rows(self.source, self.join, &keys, more, self.other_reading())?;
        let keys = keys.iter().zip(key_names(self.join));
        Ok((inner, Select::of(keys.map(|(key, alias)| format!("{key} AS {alias}")))))
    }

    fn may_repeat(&self, other: &Source) -> bool {
        let keys: Vec<_> = self.join.on.values().map(|column| tidy(column)).collect();
        self.reading.is_exact() && !(self.join.ignore_case.is_empty() && other.is_unique_by(&keys))
    }

    /// If `is_checked`, there is one row for each key, with a flag for a key whose rows differ.
    fn of_table(
        &self,
        other: &Source,
        computed: &[Computed],
        is_checked: bool,
    ) -> Result<Statement, Error> {
        let join = self.join;
        let mut given = self.given(other, computed);
        let (inner, mut select) = match computed.is_empty() {
            true => (None, Select::default()),
            false => self.renamed(&mut given, Select::default()).map(|it| (Some(it.0), it.1))?,
        };
        for value in &given {
            let sql = if is_checked { format!("any({})", value.sql) } else { value.sql.clone() };
            select.columns.push(aliased(&value.nullable(&sql), &value.alias));
        }
        if is_checked {
            let values: Vec<_> = given.iter().map(|value| value.sql.as_str()).collect();
            let repeats = format!("uniqUpTo(1)(tuple({})) > 1", values.join(", "));
            select.columns.push(format!("{repeats} AS {}", self.own("repeats")));
            select.group_by = key_names(join);
        }
        match inner {
            Some(inner) => Ok(inner.under(select)),
            None => join_rows(self.source, join, select, self.other_reading()),
        }
    }

    /// A row for each time at which a version starts or ends. One that starts none has NULLs.
    fn of_versions(
        &self,
        other: &Source,
        computed: &[Computed],
        validity: &Validity,
    ) -> Result<Statement, Error> {
        let [from, until] =
            [&validity.from, &validity.until].map(|time| instant(&tidy(time), &self.source.zone));
        let until = format!("if(abs({until}) <= {DAY_IN_MICROSECONDS}, {NEVER}, {until})");
        let edges = Select {
            conditions: vec![format!("{from} < {until}")],
            ..Select::of([format!(
                "arrayJoin([(toInt64({from}), 1), (toInt64({until}), -1)]) AS _edge"
            )])
        };
        let mut given = self.given(other, computed);
        let (inner, mut select) = self.renamed(&mut given, edges)?;
        let (keys, at) = (key_names(self.join), self.own("at"));
        select.columns.push(format!("tupleElement(_edge, 1) AS {at}"));
        let starts = "tupleElement(_edge, 2) = 1";
        for value in &given {
            let sql = format!("anyIf({}, {starts})", value.nullable(&value.sql));
            select.columns.push(aliased(&sql, &value.alias));
        }
        let open = format!(
            "sum(sum(tupleElement(_edge, 2))) OVER (PARTITION BY {} ORDER BY {at})",
            keys.join(", ")
        );
        let repeats = format!("{open} != least(countIf({starts}), 1)");
        select.columns.push(format!("{repeats} AS {}", self.own("repeats")));
        select.group_by = keys.into_iter().chain([at]).collect();
        Ok(inner.under(select))
    }
}

fn side<'a>(source: &'a Source, join: &Join) -> Result<&'a Side, Error> {
    source.joined.get(&join.name).ok_or_else(|| {
        invalid(format!(
            "The `filter` of {} leads back to itself through the join `{}`. Its owner must change it.",
            source.table.table, join.name
        ))
    })
}

/// Completes a SELECT over the table that a join leads to, and puts the keys before its columns.
pub fn join_rows(
    source: &Source,
    join: &Join,
    select: Select,
    reading: Reading,
) -> Result<Statement, Error> {
    other_rows(source, join, &key_names(join), select, reading)
}

fn other_rows(
    source: &Source,
    join: &Join,
    key_names: &[String],
    mut select: Select,
    reading: Reading,
) -> Result<Statement, Error> {
    let Side::Table { source: other, .. } = side(source, join)? else {
        return Err(invalid(format!("The join `{}` leads to no table.", join.name)));
    };
    let keys = join.on.values().zip(key_names);
    let keys = keys.map(|(column, key)| format!("{} AS {key}", folded(join, column, column)));
    select.columns.splice(0..0, keys);
    select.conditions.extend(join.filter.as_deref().map(conjunct));
    let mut other = other.clone();
    other.open_markers(join.filter.as_deref().unwrap_or_default());
    other.read(select, reading)
}

pub fn key_names(join: &Join) -> Vec<String> {
    (1..=join.on.len()).map(|number| name(&format!("_{}_key{number}", join.name))).collect()
}

fn folded(join: &Join, column: &String, sql: &str) -> String {
    if join.ignore_case.contains(column) { format!("lower({})", tidy(sql)) } else { operand(sql) }
}
