//! The groups and buckets that have no rows.

use jiff::SignedDuration;
use plumbline_context::Unit;
use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::grouped::{Cell, Grouped, Input};
use super::values::Binder;
use super::{Use, Writer};
use crate::lists::{distinct, each};
use crate::plan::{Grid, Groups, KnownGroups, Spine, Times};
use crate::resolve::{Op, Value};
use crate::sql::{Select, Statement, aliased, nested};
use crate::table::{Reading, Resolution, Source};
use crate::time::Span;

/// A large table is searched for its groups only as far back as `LOOK_BACK`, or the period's length.
const LOOK_BACK: SignedDuration = SignedDuration::from_hours(35 * 24);

impl Writer<'_> {
    /// A row for each combination of these values of time, under these names.
    pub(super) fn spine(
        &self,
        spine: &Spine,
        values: &[Value],
        names: &[String],
    ) -> Result<Statement, Error> {
        let source = match &spine.times {
            Times::OfTable(table) => self.inputs.source(table)?,
            Times::Generated(buckets) => {
                let select =
                    Select::of([format!("arrayJoin({}) AS _time", self.calendar.array(buckets)?)]);
                let found = if buckets.unit < Unit::Day { "DateTime" } else { "Date" };
                Source::generated(self.inputs.setting.context, select, "_time", found)
            }
        };
        let mut binder = Binder::new(self, source, spine.span);
        let mut select = Select { group_by: names.to_vec(), ..Select::default() };
        if matches!(spine.times, Times::OfTable(_)) {
            select.conditions = binder.clock(&Value::of(Op::Time))?.within(spine.span)?;
        }
        select.conditions.extend(each(&spine.conditions, |it| binder.condition(it))?);
        select.columns = each(values.iter().zip(names), |(value, name)| {
            binder.key(value).map(|sql| aliased(&sql, name))
        })?;
        binder.source.read(select, Reading::Exact)
    }

    pub(super) fn grid(&self, grid: &Grid) -> Result<Grouped, Error> {
        let times: Vec<_> = grid.keys.iter().filter(|key| key.is_of_time()).cloned().collect();
        let (of_times, of_groups) =
            (self.names("time", times.len()), self.names("key", grid.keys.len() - times.len()));
        let (mut inputs, mut blank, mut conditions) = (Vec::new(), "1".to_owned(), Vec::new());
        match &grid.groups {
            Some(Groups::Of(node)) => {
                inputs.push(self.node(node, Use::Shown)?.read_keys(&of_groups, Select::default())?);
                blank = "2".to_owned();
            }
            Some(Groups::Known(known)) => {
                let is_recent = self.name("is_recent");
                let (rows, kept) = self.known_groups(known, &of_groups, &is_recent)?;
                inputs.push(rows);
                (blank, conditions) = (format!("2 - max({is_recent})"), kept);
            }
            None => {}
        }
        inputs.extend(
            grid.spine.as_ref().map(|spine| self.spine(spine, &times, &of_times)).transpose()?,
        );
        let mut tables: Vec<_> = inputs.iter().flat_map(|it| it.tables.clone()).collect();
        if let Some(node) = &grid.except {
            let taken = self
                .node(node, Use::Shown)?
                .read_keys(&self.names("time", times.len()), Select::default())?;
            conditions.push(format!("({}) NOT IN {}", of_times.join(", "), nested(&taken.text)));
            tables.extend(taken.tables);
        }
        let from = inputs.iter().map(|it| format!("{} AS {}", nested(&it.text), self.name("list")));
        let from = Statement {
            text: from.collect::<Vec<_>>().join("\nCROSS JOIN "),
            tables: distinct(tables),
        };
        let (mut of_times, mut of_groups) =
            (of_times.into_iter(), of_groups.into_iter().filter(|_| grid.groups.is_some()));
        let keys = grid
            .keys
            .iter()
            .map(|key| if key.is_of_time() { of_times.next() } else { of_groups.next() });
        let keys = keys.map(|name| name.unwrap_or_else(|| "NULL".to_owned())).collect();
        let present =
            Cell { value: "NULL".to_owned(), has_rows: "1".to_owned(), ..Cell::default() };
        Ok(Grouped {
            cells: grid.present.iter().map(|slot| (*slot, present.clone())).collect(),
            blank: grid.present.is_empty().then_some(blank),
            conditions,
            ..Grouped::from(Input::Text(from), keys)
        })
    }

    /// The groups that the table has had, and the conditions for those that the question is about.
    ///
    /// A filter may say what a group is (cities in Germany) or which of its rows count (countries, by
    /// their refunded orders). It is the first kind if most groups that pass it do so with all their rows.
    fn known_groups(
        &self,
        known: &KnownGroups,
        names: &[String],
        is_recent_name: &str,
    ) -> Result<(Statement, Vec<String>), Error> {
        let (rows, period) = (&known.rows, known.period);
        let mut binder = self.binder(rows, Span::default())?;
        let keys = each(&rows.keys, |key| binder.key(key))?;
        let mut select = Select {
            group_by: names.to_vec(),
            ..Select::of(keys.iter().zip(names).map(|(sql, name)| aliased(sql, name)))
        };
        let of_groups: Vec<_> = keys.iter().flat_map(|sql| columns(sql)).collect();
        let is_on_groups =
            |sql: &String| columns(sql).iter().all(|column| of_groups.contains(column));
        let mut narrowing = each(rows.asked(), |it| binder.condition(it))?;
        // What a metric's own filter rules out for a whole group is not at zero: it is something else.
        let mut own = each(&known.own, |all| each(all, |it| binder.condition(it)))?;
        own.iter_mut().for_each(|all| all.retain(is_on_groups));
        if let [same] = &distinct(own)[..] {
            select.conditions.extend(same.clone());
        }
        select.conditions.extend(narrowing.extract_if(.., |sql| is_on_groups(sql)));

        let mut is_recent = "true".to_owned();
        binder.source.time = binder.source.table.time.clone().or(rows.time.clone());
        if !period.is_all_time() {
            let clock = binder.clock(&Value::of(Op::Time))?;
            select.conditions.extend(clock.within(searched(&binder.source, period))?);
            is_recent = clock.within(period)?.join(" AND ");
            if !known.is_asked && rows.keys.iter().any(|key| may_be_fleeting(&binder.source, key)) {
                narrowing.push(is_recent.clone());
            }
        }
        let flag =
            |function: &str, sql: &String| format!("{function}(toUInt8(ifNull({sql}, 0) != 0))");
        select.columns.push(aliased(&flag("max", &is_recent), is_recent_name));
        let kept = self.names("fits", narrowing.len());
        for (condition, name) in narrowing.iter().zip(&kept) {
            let (any, all) = (flag("max", condition), flag("min", condition));
            let picks_rows =
                format!("sum({any} > {all}) OVER () * 2 >= greatest(sum({any}) OVER (), 1)");
            select.columns.push(aliased(&format!("{any} OR {picks_rows}"), name));
        }
        binder
            .source
            .open_markers(&[keys, narrowing, select.conditions.clone()].concat().join(" "));
        Ok((binder.source.read(select, Reading::Exact)?, kept))
    }
}

/// The time in which groups are looked for: up to the period's end.
fn searched(source: &Source, period: Span) -> Span {
    let start = period.start.filter(|_| !crate::facts::is_small(&source.facts)).map(|start| {
        let length = period.end.map_or(LOOK_BACK, |end| end.duration_since(start).max(LOOK_BACK));
        start.saturating_sub(length).date()
    });
    let resolution = source.time.as_ref().and_then(|time| source.timing(time).ok()?.resolution);
    let start = start.filter(|_| resolution.is_none_or(|it| it == Resolution::Hour));
    Span { start: start.map(Into::into), end: period.end, offsets: [None, period.offsets[1]] }
}

/// Whether each of the key's values may belong to one moment, as an order's number or its month
/// does. Such a value is not at zero at other times.
fn may_be_fleeting(source: &Source, key: &Value) -> bool {
    let Some(field) = key.field() else { return !matches!(key.op, Op::Band(_)) };
    let is_time =
        |column: &String| source.column_type(column).is_some_and(|it| it.is_any(&["Date"]));
    let is_listed =
        source.facts.values.get(&field.dimension.name).is_some_and(|it| it.values.len() <= 300);
    let names_id =
        |column: &String| crate::facts::words(column).last().is_some_and(|it| it == "id");
    let is_of_moment = |column: &String| {
        source.table.grain.contains(column) || is_time(column) || names_id(column)
    };
    field.path.is_empty()
        && (field.dimension.identifier
            || !is_listed
            || columns(&field.sql).iter().any(is_of_moment))
}
