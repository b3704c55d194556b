//! Queries with no figures: lists of a table's rows, and of its dimensions' values.

use plumbline_context::Table;
use plumbline_proto::{Error, MetricQuery, Order};

use super::events::rows_of;
use super::formula::{Condition, Formula, Leaf, Origin, Piece, Rows};
use super::join_paths::Path;
use super::query::Given;
use super::request::{Key, Measure, Shape};
use super::resolver::{Place, Resolver, Scope, Test};
use super::value::{Field, Op, Value};
use crate::invalid;
use crate::lists::{distinct, each};
use crate::syntax::Expr;

#[derive(Clone, Debug)]
pub struct Listing {
    /// A row is listed if it is among any of these.
    pub rows: Vec<Rows>,
    /// Empty means those that the table's file shows.
    pub columns: Vec<(Key, Value)>,
    /// Each with whether it ascends.
    pub order: Vec<(Value, bool)>,
    pub within: Vec<Value>,
}

impl<'a> Resolver<'a> {
    pub fn listing(
        &mut self,
        query: &MetricQuery,
        measures: &[Measure],
        scope: &Scope<'a>,
    ) -> Result<(Shape, Rows), Error> {
        let (setting, table) = (self.inputs.setting, self.inputs.setting.table(&query.rows_of)?);
        let leaves: Vec<_> = measures.iter().flat_map(|measure| measure.formula.leaves()).collect();
        let is_plain = |leaf: &&Leaf| {
            leaf.rows.table == table.table
                && leaf.moves.is_empty()
                && leaf.pick.is_none()
                && leaf.credit.is_none()
        };
        if let Some(leaf) = leaves.iter().find(|leaf| !is_plain(leaf)) {
            return Err(invalid(format!(
                "`{}` is not a plain aggregate of {}, so its rows can't be listed.",
                leaf.name, table.table
            )));
        }
        let mut place = self.place(table, scope)?;
        let rows = match leaves.is_empty() {
            true => vec![self.rows(&place, scope)?],
            false => leaves.iter().map(|leaf| Rows { keys: Vec::new(), ..rows_of(leaf) }).collect(),
        };
        place.time = rows[0].time.clone();
        let mut given = |text: &String| {
            let given = Given::new(&setting, text)?;
            let value = self.value(&place, &given.expr)?;
            Ok::<_, Error>((self.key(&given, &value), value))
        };
        let (columns, within) =
            (each(&query.columns, &mut given)?, each(&query.within, &mut given)?);
        let order = each(query.order.iter().chain(&query.then_by), |order| {
            let shown = columns
                .iter()
                .find(|(key, _)| key.name == order.by)
                .map(|(_, value)| Ok(value.clone()));
            Ok::<_, Error>((
                shown.unwrap_or_else(|| self.row_order(&place, order, measures))?,
                order.ascending,
            ))
        })?;
        let (first, within) =
            (rows[0].clone(), within.into_iter().map(|(_, value)| value).collect());
        Ok((Shape::Rows(Box::new(Listing { rows, columns, order, within })), first))
    }

    /// Rows can be ordered by time, by what one of the query's metrics aggregates, or by any value.
    fn row_order(
        &mut self,
        place: &Place<'a>,
        order: &Order,
        measures: &[Measure],
    ) -> Result<Value, Error> {
        let name = super::names::local(place.table, &order.by);
        let amount = measures.iter().filter(|it| it.metric.name == name).find_map(|measure| {
            let [leaf] = measure.formula.leaves()[..] else { return None };
            let call = leaf
                .call()
                .filter(|it| ["sum", "avg", "min", "max"].contains(&it.function.as_str()))?;
            Some(Op::Sql { sql: call.arguments.first()?.clone(), words: measure.label() })
        });
        match amount {
            _ if name == "time" && place.time.is_some() => Ok(Value::of(Op::Time)),
            Some(amount) => Ok(Value::of(amount)),
            None => self.value(place, &Given::new(&self.inputs.setting, &order.by)?.expr),
        }
    }

    pub fn values(
        &mut self,
        query: &MetricQuery,
        keys: &[Given],
        scope: &Scope<'a>,
    ) -> Result<(Shape, Rows), Error> {
        let filters = query.filters.iter().map(|filter| &filter.dimension).chain(&query.segments);
        let filters = each(filters.filter(|name| !name.is_empty()), |name| {
            Given::new(&self.inputs.setting, name)
        })?;
        let asked = scope.conditions.iter().filter_map(|(test, _)| match test {
            Test::Asked(expr) => Some(expr),
            _ => None,
        });
        let all: Vec<&Expr> = keys.iter().chain(&filters).map(|it| &it.expr).chain(asked).collect();
        let spine =
            self.inputs.setting.time_spines().min_by_key(|(_, grain)| *grain).map(|it| it.0);
        let is_time_alone = all.iter().all(|expr| !self.has_names(expr));
        let table = match spine {
            Some(spine) if is_time_alone => spine,
            _ => self.table_of(&all, None)?,
        };
        // Beside a time spine, the table's own time is a dimension like any other.
        let mut place = self.place(table, scope)?;
        place.time.take_if(|_| spine.is_some());
        let rows = self.rows(&place, scope)?;
        let has_spine = spine.is_some() && rows.has_time_key();
        let mut own = Rows { time: table.time.clone(), has_own_time: false, ..rows.clone() };
        if has_spine {
            own.keys.retain(|key| !key.is_of_time());
            own.conditions.retain(|condition| !condition.value.is_of_time());
        }
        let mut all = Vec::from_iter((!own.keys.is_empty()).then(|| own.clone()));
        if query.fill && !has_spine {
            let firsts =
                own.keys.iter().flat_map(Value::all).filter_map(|it| it.field()?.path.first());
            for join in distinct(firsts) {
                all.extend(self.unmatched(table, join, &own));
            }
        }
        let formulas = all.into_iter().map(|rows| self.presence(rows)).collect();
        Ok((
            Shape::Values(formulas, has_spine),
            Rows { time: table.time.clone(), has_own_time: false, ..rows },
        ))
    }

    fn presence(&mut self, rows: Rows) -> Formula {
        Formula::of(Piece::Leaf(Box::new(Leaf::presence(self.new_id(), rows))))
    }

    /// The rows of a joined table that none of this table's leads to. They have only their own values.
    fn unmatched(&mut self, table: &'a Table, join: &String, rows: &Rows) -> Option<Rows> {
        let join = table.joins.iter().find(|it| it.name == *join)?;
        let other = self.inputs.setting.table(&join.table).ok()?;
        let from_there = |value: &Value| match &value.op {
            Op::Field(field) if field.path.first() == Some(&join.name) => {
                Some(Value::of(Op::Field(Box::new(Field {
                    path: field.path[1..].to_vec(),
                    ..*field.clone()
                }))))
            }
            Op::Field(_) | Op::Time | Op::Sql { .. } | Op::Related { .. } => {
                Some(Value::call("null", Vec::new()))
            }
            _ => None,
        };
        let keys = join.on.keys().map(|sql| Value::sql(sql)).collect();
        let formula =
            Box::new(self.presence(Rows { keys, conditions: Vec::new(), ..rows.clone() }));
        let arguments = join
            .on
            .values()
            .map(|sql| self.at_end_of(&Path::at(other), Default::default(), sql.clone()));
        let matches = Value {
            op: Op::Related { formula, words: String::new() },
            arguments: arguments.collect(),
        };
        let values = rows.conditions.iter().map(|it| it.value.changed(&from_there));
        let values = values
            .chain(join.filter.as_deref().map(Value::sql))
            .chain([Value::call("is null", vec![matches])]);
        Some(Rows {
            table: other.table.clone(),
            time: other.time.clone(),
            has_own_time: false,
            grain: None,
            keys: rows.keys.iter().map(|key| key.changed(&from_there)).collect(),
            conditions: values.map(|value| Condition { value, origin: Origin::Metric }).collect(),
        })
    }
}
