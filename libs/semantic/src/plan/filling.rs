//! Plans the groups and buckets that have no rows.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::moves::common_step;
use super::{Grid, Groups, Item, KnownGroups, Node, Planner, Scan, Side, Spine};
use crate::no_figure;
use crate::resolve::{Condition, Field, Leaf, Op, Origin, Request, Rows, Value};
use crate::sql::tidy;
use crate::time::Span;

impl Planner<'_> {
    /// None if no key is of time.
    fn spine_of(
        &self,
        keys: &[Value],
        conditions: Vec<Value>,
        span: Span,
        until_now: bool,
    ) -> Result<Option<Spine>, Error> {
        let times: Vec<_> = keys.iter().filter(|key| key.is_of_time()).cloned().collect();
        let step = common_step(times.iter().flat_map(Value::time_units));
        (!times.is_empty())
            .then(|| self.spine(step, span, &times, conditions, until_now))
            .transpose()
    }

    /// For a query that fills, or whose ranking or threshold an empty group could change.
    pub(super) fn empty_groups(&self, request: &Request) -> Result<Node, Error> {
        let (rows, leaves) = (&request.rows, request.leaves().collect::<Vec<_>>());
        let spine =
            self.spine_of(&rows.keys, shared_times(&leaves), request.period, request.query.fill)?;
        let mut own = without_times(rows);
        own.conditions.retain(|it| matches!(it.origin, Origin::Query | Origin::Per));
        let groups = match self.related_groups(&own, request.period)? {
            _ if own.keys.is_empty() => None,
            Some(listed) => Some(Groups::Of(listed)),
            None => {
                let of_metric = |leaf: &&Leaf| {
                    let own = leaf.rows.conditions.iter().filter(|it| it.origin == Origin::Metric);
                    own.filter(|_| leaf.rows.table == rows.table)
                        .map(|it| it.value.clone())
                        .collect()
                };
                let (period, is_asked) = (request.period, request.query.fill);
                let known = KnownGroups {
                    rows: own,
                    own: leaves.iter().map(of_metric).collect(),
                    period,
                    is_asked,
                };
                Some(Groups::Known(Box::new(known)))
            }
        };
        Ok(grid(Grid { keys: rows.keys.clone(), spine, groups, present: Vec::new(), except: None }))
    }

    /// Where every key is a related table's, that table lists the groups: a customer who has never
    /// ordered is in no order.
    fn related_groups(&self, rows: &Rows, period: Span) -> Result<Option<Node>, Error> {
        let rows = &Rows { keys: self.keys_as_joined(&rows.keys), ..rows.clone() };
        let fields = rows.keys.iter().flat_map(Value::all).filter_map(Value::field);
        let Some(nearest) =
            fields.min_by_key(|field| field.path.len()).filter(|it| !it.path.is_empty())
        else {
            return Ok(None);
        };
        let is_there = |value: &Value| {
            value.all().iter().all(|it| match &it.op {
                Op::Field(field) => {
                    field.path.starts_with(&nearest.path) && !self.has_versions(rows, &field.path)
                }
                Op::Time | Op::Sql { .. } | Op::Followed(_) => false,
                _ => true,
            })
        };
        let from_there = |value: &Value| {
            let field = value.field()?;
            let path = field.path[nearest.path.len()..].to_vec();
            Some(Value::of(Op::Field(Box::new(Field { path, ..field.clone() }))))
        };
        let (setting, mut filter) = (self.inputs.setting, None);
        let mut table = setting.table(&rows.table)?;
        for name in &nearest.path {
            let Some(join) = table.joins.iter().find(|join| join.name == *name) else {
                return Ok(None);
            };
            (table, filter) = (setting.table(&join.table)?, join.filter.as_deref());
        }
        if table.snapshot.is_some() || !rows.keys.iter().all(is_there) {
            return Ok(None);
        }
        let tests = rows.asked().filter(|it| is_there(it)).map(|it| it.changed(&from_there));
        let tests = tests
            .chain(filter.map(Value::sql))
            .map(|value| Condition { value, origin: Origin::Metric });
        let listed = Rows {
            table: table.table.clone(),
            time: table.time.clone(),
            has_own_time: false,
            grain: None,
            keys: rows.keys.iter().map(|key| key.changed(&from_there)).collect(),
            conditions: tests.collect(),
        };
        // One that began after the period was not at zero in it.
        let end = period
            .end
            .filter(|_| table.time.is_some())
            .map(|end| self.calendar.ceiling(end, Unit::Day));
        Ok(Some(Node::Scan(presence(listed, Span::between(None, end)))))
    }

    /// Whether what the path leads to depends on the time of the row that it starts from.
    fn has_versions(&self, rows: &Rows, path: &[String]) -> bool {
        let setting = self.inputs.setting;
        let mut tables = path.iter().scan(setting.table(&rows.table).ok(), |table, name| {
            let join = (*table)?.joins.iter().find(|join| join.name == *name)?;
            *table = setting.table(&join.table).ok();
            *table
        });
        tables.any(|table| table.validity.is_some())
    }

    /// Beside a key of the table that it leads to, a join's key stands for that table's column.
    fn keys_as_joined(&self, keys: &[Value]) -> Vec<Value> {
        let joined = |key: &Value| {
            let own = key.field()?;
            let table = self.inputs.setting.table(&own.table).ok()?;
            keys.iter().filter_map(Value::field).find_map(|other| {
                let (name, _) =
                    other.path.split_last().filter(|(_, before)| *before == own.path)?;
                let join = table.joins.iter().find(|it| it.name == *name && it.on.len() == 1)?;
                let (_, column) = join.on.iter().find(|(sql, _)| tidy(sql) == own.sql)?;
                let (path, table) = (other.path.clone(), other.table.clone());
                let field = Field { path, table, sql: tidy(column), ..own.clone() };
                Some(Value::of(Op::Field(Box::new(field))))
            })
        };
        keys.iter().map(|key| joined(key).unwrap_or_else(|| key.clone())).collect()
    }

    /// For an aggregate over buckets, in each group that has rows. `keys` is how many the buckets have.
    pub(super) fn empty_buckets(
        &self,
        leaves: &[&Leaf],
        keys: usize,
        span: Span,
    ) -> Result<Node, Error> {
        let rows = Rows { keys: leaves[0].rows.keys[..keys].to_vec(), ..leaves[0].rows.clone() };
        if let Some(unclear) = rows
            .keys
            .iter()
            .chain(rows.asked())
            .find(|it| !it.is_of_time() && rows.depends_on_time(it))
        {
            return Err(no_figure(format!(
                "“{}” depends on the time, so it is not clear which empty buckets count. Write it with \
                 `time`, as in `weekday(time) >= 6`.",
                unclear.words().text
            )));
        }
        let spine = self.spine_of(&rows.keys, shared_times(leaves), span, false)?;
        let own = without_times(&rows);
        let groups = (!own.keys.is_empty()).then(|| Groups::Of(Node::Scan(presence(own, span))));
        Ok(grid(Grid { keys: rows.keys, spine, groups, present: Vec::new(), except: None }))
    }

    /// For a metric with `fill`: a row for each bucket that has none, with no value for the other keys.
    pub(super) fn every_bucket(&self, item: &Item) -> Result<Node, Error> {
        let rows = &item.leaf.rows;
        let is_key = |part: &Value| !part.is_of_time() && rows.keys.contains(part);
        let on_keys = rows
            .asked()
            .map(|it| it.changed(&|part| is_key(part).then(|| Value::call("null", Vec::new()))));
        let on_keys =
            on_keys.filter(|it| it.all().iter().all(|part| !part.reads_row()) && !it.is_of_time());
        let on_times =
            rows.conditions.iter().filter(|it| it.origin != Origin::Moved && it.value.is_of_time());
        let conditions = on_times.map(|it| it.value.clone()).chain(on_keys).collect();
        let spine = self.spine_of(&rows.keys, conditions, item.span, false)?;
        let times: Vec<_> = rows.keys.iter().filter(|key| key.is_of_time()).cloned().collect();
        let mut except = None;
        if times.len() < rows.keys.len() {
            let (rows, moves) = (Rows { keys: times, ..rows.clone() }, item.leaf.moves.clone());
            let leaf = Leaf { moves, name: item.leaf.name.clone(), ..Leaf::presence(0, rows) };
            let taken = Item::new(&leaf, Side::Current, item.span);
            except = Some(match leaf.moves.is_empty() {
                true => Node::Scan(Scan::of(taken)),
                false => Node::Shift(Box::new(self.shift(taken, None)?)),
            });
        }
        Ok(grid(Grid {
            keys: rows.keys.clone(),
            spine,
            groups: None,
            present: vec![item.slot],
            except,
        }))
    }

    /// For a list of values: each of them at each of the time spine's times.
    pub(super) fn crossed(&self, request: &Request, values: Option<Node>) -> Result<Node, Error> {
        let rows = &request.rows;
        let conditions = rows.asked().filter(|it| it.is_of_time()).cloned().collect();
        let spine = self.spine_of(&rows.keys, conditions, request.period, false)?;
        Ok(grid(Grid {
            keys: rows.keys.clone(),
            spine,
            groups: values.map(Groups::Of),
            present: Vec::new(),
            except: None,
        }))
    }
}

fn grid(grid: Grid) -> Node {
    Node::Grid(Box::new(grid))
}

fn presence(rows: Rows, span: Span) -> Scan {
    Scan::of(Item::new(&Leaf::presence(0, rows), Side::Current, span))
}

fn without_times(rows: &Rows) -> Rows {
    Rows {
        keys: rows.keys.iter().filter(|key| !key.is_of_time()).cloned().collect(),
        ..rows.clone()
    }
}

/// The conditions on time alone that every aggregate has. A bucket that fails them is not at zero.
fn shared_times(leaves: &[&Leaf]) -> Vec<Value> {
    let own = leaves.first().into_iter().flat_map(|leaf| &leaf.rows.conditions);
    let own = own.filter(|it| it.origin != Origin::Moved && it.value.is_of_time());
    own.filter(|it| leaves.iter().all(|leaf| leaf.rows.conditions.contains(it)))
        .map(|it| it.value.clone())
        .collect()
}
