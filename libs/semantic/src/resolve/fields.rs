//! Names in an expression over rows: dimensions, columns, segments and the metric's time.

use plumbline_context::{Dimension, Table, Unit};
use plumbline_proto::{Error, Filter};

use super::functions::DATE_PARTS;
use super::join_paths::{Found, Path, is_named};
use super::names::{self, label};
use super::resolver::{Place, Resolver};
use super::selection::Selection;
use super::value::{Field, Op, Value};
use crate::invalid;
use crate::sql::{Type, dimension_sql, name, tidy};
use crate::syntax::{Expr, METRIC_TIME};

/// With more tables than this in a domain, a column must be given with its table.
const MOST_TABLES_SEARCHED: usize = 50;

impl<'a> Resolver<'a> {
    pub fn named(&mut self, place: &Place<'a>, parts: &[String]) -> Result<Value, Error> {
        let unknown = match self.inputs.find(place.table, parts, true) {
            Ok(found) => {
                let grain = found.dimension.grain;
                let field = self.field(found, place.is_declared)?;
                return grain.map_or(Ok(field.clone()), |unit| self.bucket(place, unit, field));
            }
            Err(unknown) => unknown,
        };
        let [word] = parts else { return self.segment(place, &parts.join(".")).or(Err(unknown)) };
        let time = Value::of(Op::Time);
        match self.split(word) {
            _ if word == "time" => Ok(time),
            _ if word == METRIC_TIME => {
                let own = place.grain().unwrap_or(self.default_grain);
                self.bucket(place, own.max(self.default_grain), time)
            }
            _ if self.is_time_function(word) => self.of_time(place, word, time),
            Some((parts, None)) => self.named(place, &parts),
            Some((parts, Some(function))) if parts == [METRIC_TIME] => {
                self.of_time(place, &function, time)
            }
            Some((parts, Some(function))) => {
                let time = self.named(place, &parts)?;
                self.of_time(place, &function, time)
            }
            None => self.segment(place, word).or(Err(unknown)),
        }
    }

    /// MetricFlow's `listing__created_at__month` as a path, and the function of time that ends it.
    pub fn split(&self, word: &str) -> Option<(Vec<String>, Option<String>)> {
        let mut parts: Vec<_> = word.split("__").map(str::to_owned).collect();
        let last =
            parts.last().filter(|_| parts.len() > 1 && parts.iter().all(|it| !it.is_empty()))?;
        let part =
            DATE_PARTS.iter().find(|it| last.strip_prefix("extract_") == Some(it.short_name));
        let function = part.map_or(last.clone(), |part| part.name.to_owned());
        // `listing__year` is a dimension of listings, since an entity alone is no time.
        let follows_time = parts.len() > 2 || parts[0] == METRIC_TIME;
        let function = Some(function).filter(|it| follows_time && self.is_time_function(it));
        parts.truncate(parts.len() - usize::from(function.is_some()));
        Some((parts, function))
    }

    fn field(&mut self, found: Found<'a>, is_in_definition: bool) -> Result<Value, Error> {
        self.used.has_own_column |= !found.is_declared && !is_in_definition;
        let (table, dimension) = (found.path.table, found.dimension);
        let full = format!("{}.{}", table.table, dimension.name);
        if found.is_declared { &mut self.used.subsets } else { &mut self.used.columns }.push(full);
        let (facts, mut sql) = (self.inputs.facts(table)?, dimension_sql(&dimension));
        let mut columns = facts.columns.iter().filter(|column| name(&column.name) == sql);
        if columns.any(|column| Type::parse(&column.r#type).is_any(&["Array"])) {
            sql = format!("arrayJoin({sql})");
        }
        Ok(self.at_end_of(&found.path, dimension, sql))
    }

    /// Some SQL over the table at the end of a path.
    pub fn at_end_of(&mut self, path: &Path, dimension: Dimension, sql: String) -> Value {
        let joins = path.joins.iter().map(|(from, join)| format!("{}.{}", from.table, join.name));
        self.used.subsets.extend(joins);
        self.used.has_draft_join |= path.joins.iter().any(|(_, join)| join.draft);
        let own = label(&dimension.name, &dimension.label);
        let mut words: Vec<_> = path.roles().iter().map(|role| role.replace('_', " ")).collect();
        words.pop_if(|role| own.starts_with(&format!("{role} ")) || own == *role);
        words.push(own);
        Value::of(Op::Field(Box::new(Field {
            path: path.joins.iter().map(|(_, join)| join.name.clone()).collect(),
            table: path.table.table.clone(),
            label: words.join(" "),
            dimension,
            sql,
        })))
    }

    /// A name as a query's field gives it, in which a dimension's own name needs no quotes.
    fn parts_of(table: &Table, name: &str) -> Vec<String> {
        let own = names::local(table, name);
        match table.dimension(own) {
            Some(_) => vec![own.to_owned()],
            None => name.split('.').map(str::to_owned).collect(),
        }
    }

    pub fn filter(&mut self, place: &Place<'a>, filter: &Filter) -> Result<Value, Error> {
        let field = match filter.dimension.as_str() {
            // It is found in the data before the query runs.
            "" if filter.typed => {
                let dimension =
                    Dimension { name: "some dimension".to_owned(), ..Dimension::default() };
                self.at_end_of(&Path::at(place.table), dimension, "''".to_owned())
            }
            name => {
                let found =
                    self.inputs.find(place.table, &Self::parts_of(place.table, name), true)?;
                self.field(found, false)?
            }
        };
        let dimension = field.field().map(|field| field.dimension.clone()).unwrap_or_default();
        if filter.values.is_empty() {
            let name = &dimension.name;
            return Err(invalid(format!("The filter on `{name}` needs at least one value.")));
        }
        self.grow(filter.values.len())?;
        let selection = Selection::new(&dimension, &filter.values, filter.exclude);
        Ok(field.under(Op::Among(Selection { keeps_nulls: true, ..selection })))
    }

    /// A segment of the table, or of one that it is related to.
    pub fn segment(&mut self, place: &Place<'a>, name: &str) -> Result<Value, Error> {
        let own = names::segment(place.table, name).map(|it| (Path::at(place.table), it));
        let (path, segment) = own.or_else(|unknown| {
            let (qualifier, name) = name.rsplit_once('.').unwrap_or(("", name));
            let paths = Path::at(place.table).onward(&self.inputs.setting)?.into_iter();
            let fits = |path: &Path| {
                qualifier.is_empty()
                    || path.roles().join(".") == qualifier
                    || is_named(path.table, qualifier)
            };
            let mut found = paths.filter(fits).filter_map(|path| {
                let segment = path.table.segments.iter().find(|it| it.name == name)?;
                Some((path, segment))
            });
            match (found.next(), found.next()) {
                (Some((one, _)), Some((other, _))) => Err(invalid(format!(
                    "`{name}` can mean `{}.{name}` or `{}.{name}`. Say which one you mean.",
                    one.roles().join("."),
                    other.roles().join(".")
                ))),
                (found, _) => found.ok_or(unknown),
            }
        })?;
        self.used.subsets.push(format!("{}.{}", path.table.table, segment.name));
        let words = label(&segment.name, &None);
        if path.joins.is_empty() {
            return Ok(Value::of(Op::Sql {
                sql: segment.filter.clone(),
                words: format!("the segment is {words}"),
            }));
        }
        let dimension =
            Dimension { label: Some(format!("in the segment {words}")), ..Dimension::default() };
        let sql = crate::sql::per_row(&segment.filter);
        Ok(self.at_end_of(&path, dimension, sql))
    }

    /// What a join from this table to `end` compares with that table's column.
    pub fn link(&mut self, place: &Place<'a>, end: &str, column: &str) -> Result<Value, Error> {
        let mut path = self.inputs.path_to(place.table, end)?;
        let own = path.joins.pop().and_then(|(from, join)| {
            self.used.subsets.push(format!("{}.{}", from.table, join.name));
            self.used.has_draft_join |= join.draft;
            path.table = from;
            let (own, _) = join.on.iter().find(|(_, other)| *other == column)?;
            Some((tidy(own), join.ignore_case.iter().any(|it| it == column)))
        });
        let refusal =
            || invalid(format!("The metrics join {end} by different keys. Say which with `by`."));
        let (sql, ignore_case) = own.ok_or_else(refusal)?;
        let dimension =
            Dimension { name: column.into(), ignore_case, identifier: true, ..Default::default() };
        Ok(self.at_end_of(&path, dimension, sql))
    }

    /// The table over whose rows these expressions are: the one that reaches all of their names with
    /// the fewest joins.
    pub fn table_of(
        &mut self,
        exprs: &[&Expr],
        home: Option<&'a Table>,
    ) -> Result<&'a Table, Error> {
        let (setting, mut all) = (self.inputs.setting, Vec::new());
        exprs.iter().for_each(|expr| self.names_in(expr, &mut all));
        let is_small = setting.tables().count() <= MOST_TABLES_SEARCHED;
        let is_qualifier = |table: &Table| all.iter().flatten().any(|word| is_named(table, word));
        let (mut costs, mut errors) = (Vec::new(), Vec::new());
        for table in setting.tables().filter(|table| setting.table(&table.table).is_ok()) {
            let is_home = home.is_some_and(|home| home.table == table.table);
            let is_likely = is_home || is_qualifier(table);
            let joins = |parts: &Vec<String>| {
                let find = |parts: &[String]| self.inputs.find(table, parts, is_likely || is_small);
                let split = self.split(&parts.join("."));
                let found = find(parts).or_else(|error| split.map_or(Err(error), |it| find(&it.0)));
                let is_segment = names::segment(table, &parts.join(".")).is_ok();
                if is_segment { Ok(0) } else { found.map(|found| found.path.joins.len()) }
            };
            match all.iter().map(joins).sum::<Result<usize, Error>>() {
                // An entity's key is in many tables, and its own table is the one that lists it.
                Ok(joins) => costs.push(((joins, !is_home, !is_likely), table)),
                Err(error) if is_likely => errors.push(error),
                Err(_) => {}
            }
        }
        let least = costs.iter().map(|(cost, _)| *cost).min();
        let nearest =
            costs.iter().filter(|(cost, _)| Some(*cost) == least).map(|(_, table)| *table);
        let quoted: Vec<_> = all.iter().map(|parts| format!("`{}`", parts.join("."))).collect();
        let quoted = crate::lists::list(&crate::lists::distinct(quoted), "and");
        match names::best(&setting, nearest.collect()) {
            Ok(Some(table)) => Ok(table),
            Ok(None) => Err(errors.into_iter().next().unwrap_or_else(|| {
                invalid(format!(
                    "No one table has or leads to {quoted}. Give each name as `table.name`."
                ))
            })),
            Err(_) if all.is_empty() => {
                Err(invalid("Say which table is meant, as in `count(orders)`."))
            }
            Err([one, other]) => Err(invalid(format!(
                "{} and {} both have {quoted}. Give the name as `table.name`.",
                one.table, other.table
            ))),
        }
    }

    pub fn has_names(&self, expr: &Expr) -> bool {
        let mut all = Vec::new();
        self.names_in(expr, &mut all);
        !all.is_empty()
    }

    /// The names that say which table an expression is over.
    fn names_in(&self, expr: &Expr, all: &mut Vec<Vec<String>>) {
        match expr {
            Expr::Name(parts) => {
                let word = parts.join(".");
                let is_time =
                    word == "time" || word.starts_with(METRIC_TIME) || self.is_time_function(&word);
                let is_declared =
                    || self.inputs.setting.tables().any(|it| it.dimension(&word).is_some());
                all.extend((!is_time || is_declared()).then(|| parts.clone()));
            }
            Expr::Call(call) if super::related::FUNCTIONS.contains(&call.name.as_str()) => {
                let outer =
                    call.by.iter().map(|by| by.arguments_of("=").map_or(by, |pair| &pair[1]));
                outer.for_each(|by| self.names_in(by, all));
            }
            Expr::Call(call) => call.arguments.iter().for_each(|it| self.names_in(it, all)),
            _ => {}
        }
    }

    pub fn is_time_function(&self, name: &str) -> bool {
        Unit::named(name).is_some()
            || DATE_PARTS.iter().any(|part| part.name == name)
            || self.inputs.setting.period_kind(name).is_some()
    }

    /// A bucket, a part or a calendar's period of a time.
    pub fn of_time(
        &mut self,
        place: &Place<'a>,
        function: &str,
        time: Value,
    ) -> Result<Value, Error> {
        if let Some(unit) = Unit::named(function) {
            return self.bucket(place, unit, time);
        }
        if let Some(part) = DATE_PARTS.iter().find(|part| part.name == function) {
            return Ok(self.bucket(place, part.unit, time)?.under(Op::Part(part)));
        }
        let setting = self.inputs.setting;
        let (table, grain, dimension) = setting.declaration(self.period_kind(function)?);
        let period =
            Op::Period { table: table.table.clone(), dimension: Box::new(dimension.clone()) };
        Ok(self.bucket(place, grain, time)?.under(period))
    }

    pub fn bucket(
        &mut self,
        place: &Place<'a>,
        unit: Unit,
        mut time: Value,
    ) -> Result<Value, Error> {
        let mut finest = None;
        if let Op::Bucket(inner) = time.op {
            (finest, time) = (Some(inner), time.arguments.remove(0));
        }
        let time = self.as_time(place, time);
        if time.op == Op::Time {
            finest = place.grain();
        }
        match finest {
            Some(finest) if !finest.fits_in(unit) => Err(invalid(format!(
                "In {}, {} is known only to the {}, so it has no {}.",
                place.table.table,
                time.words().text,
                finest.name(),
                unit.name()
            ))),
            _ => Ok(time.under(Op::Bucket(unit))),
        }
    }

    /// The metric's time, if the value is the column that holds it.
    pub fn as_time(&self, place: &Place, value: Value) -> Value {
        let is_it = |field: &Field| {
            field.path.is_empty() && Some(&field.sql) == place.time.as_deref().map(tidy).as_ref()
        };
        if value.field().is_some_and(is_it) { Value::of(Op::Time) } else { value }
    }
}
