//! Aggregates that a query makes itself: of a table's rows, or of a metric's values in finer groups.

use bigdecimal::BigDecimal;
use plumbline_context::{Table, Unit};
use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::formula::{Aggregate, Formula, Leaf, Nested, Piece};
use super::functions::{Binding, Phrase};
use super::join_paths::is_named;
use super::metrics::{PERCENT, Resolved};
use super::names::{self, row_name};
use super::resolver::{Resolver, Scope};
use super::value::{Op, Value, fold_alike};
use crate::lists::list;
use crate::sql::{self, Kind};
use crate::syntax::{Call, Expr};
use crate::{invalid, no_figure};

/// Each aggregate's name, its function in ClickHouse, and the words that go before its argument.
const AGGREGATES: [(&str, &str, &str); 11] = [
    ("count", "count", "count of"),
    ("count_distinct", "uniqExact", "count of distinct"),
    ("sum", "sum", "total"),
    ("avg", "avg", "average"),
    ("min", "min", "lowest"),
    ("max", "max", "highest"),
    ("median", "quantileExactInclusive", "median"),
    ("percentile", "quantileExactInclusive", "percentile"),
    ("stddev", "stddevSamp", "standard deviation of"),
    ("earliest", "argMin", "earliest known"),
    ("latest", "argMax", "latest known"),
];

pub fn is_aggregate(name: &str) -> bool {
    names().contains(&name)
}

pub fn names() -> [&'static str; 11] {
    AGGREGATES.map(|(name, ..)| name)
}

/// An aggregate function, with its arguments after the first dealt with.
struct Chosen<'e> {
    call: sql::Call,
    words: String,
    /// What `earliest` and `latest` go by.
    order: Option<&'e Expr>,
}

impl<'e> Chosen<'e> {
    fn new(call: &'e Call) -> Result<Self, Error> {
        let (name, rest) = (call.name.as_str(), call.arguments.get(1..).unwrap_or_default());
        let (_, function, words) =
            AGGREGATES.into_iter().find(|it| it.0 == name).unwrap_or(AGGREGATES[0]);
        let chosen = |parameters: &str, words: &str| Self {
            call: sql::Call::of(function, parameters),
            words: words.into(),
            order: None,
        };
        match (name, rest) {
            ("median", []) => Ok(chosen("(0.5)", words)),
            ("percentile", [Expr::Number(digits)])
                if let Ok(percent) = digits.parse::<BigDecimal>()
                    && (BigDecimal::from(1)..BigDecimal::from(100)).contains(&percent) =>
            {
                let level = (percent / BigDecimal::from(100)).to_plain_string();
                Ok(chosen(&format!("({level})"), &format!("percentile {digits} of")))
            }
            ("percentile", _) => {
                Err(invalid("`percentile` takes a value and a number from 1 to under 100."))
            }
            ("earliest" | "latest", [order]) => {
                Ok(Self { order: Some(order), ..chosen("", words) })
            }
            (_, []) => Ok(chosen("", words)),
            _ => Err(invalid(format!("`{name}` takes one value."))),
        }
    }

    fn needs_float(&self) -> bool {
        ["quantileExactInclusive", "stddevSamp"].contains(&self.call.function.as_str())
    }

    fn keeps_unit(&self) -> bool {
        !["count", "uniqExact"].contains(&self.call.function.as_str())
    }

    fn is_ordered(&self) -> bool {
        self.call.function.starts_with("arg")
    }
}

impl<'a> Resolver<'a> {
    pub fn aggregate(&mut self, call: &Call, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let chosen = Chosen::new(call)?;
        if !call.by.is_empty() {
            return self.nested(call, chosen, scope);
        }
        if call.having.is_some() {
            return Err(invalid(
                "`having` tests the groups of `by`. For single rows, write `where`.",
            ));
        }
        let Some(argument) = call.arguments.first() else {
            let table = scope.home.filter(|_| call.name == "count");
            return self.row_count(
                table.ok_or_else(|| invalid("Say what to count, as in `count(orders)`."))?,
                scope,
            );
        };
        if let Some([value, condition]) = argument.arguments_of("where") {
            let arguments = [std::slice::from_ref(value), &call.arguments[1..]].concat();
            let plain = Expr::Call(Call { arguments, ..call.clone() });
            return self.metric(&Expr::call("where", vec![plain, condition.clone()]), scope);
        }
        self.used.has_own_aggregate |= !scope.is_declared;
        if let Some([metric]) = argument.arguments_of("each") {
            return self.of_amounts(chosen, metric, scope);
        }
        if let (Expr::Name(parts), "count") = (argument, call.name.as_str()) {
            let named =
                self.inputs.setting.tables().filter(|table| is_named(table, &parts.join(".")));
            if let Ok(Some(table)) = names::best(&self.inputs.setting, named.collect()) {
                return self.row_count(table, scope);
            }
        }
        let all: Vec<_> = [argument].into_iter().chain(chosen.order).collect();
        let table = self.table_of(&all, scope.home)?;
        self.of_column(table, chosen, argument, scope)
    }

    fn own_leaf(&mut self, table: &'a Table, name: &str, scope: &Scope<'a>) -> Result<Leaf, Error> {
        if table.validity.is_some() && !scope.is_declared {
            return Err(no_figure(format!(
                "{} has a row for each version of an entity, so an aggregate would count each \
                 several times. Its owner must declare the metric.",
                table.table
            )));
        }
        self.used.has_own_aggregate |= !scope.is_declared;
        self.leaf(table, name, scope)
    }

    fn row_count(&mut self, table: &'a Table, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let words = format!("count of rows in {}", table.table);
        let leaf = self.own_leaf(table, &words, scope)?;
        Ok(Resolved::plain(Formula::of(Piece::Leaf(Box::new(leaf))), Phrase::whole(words)))
    }

    fn of_column(
        &mut self,
        table: &'a Table,
        chosen: Chosen,
        argument: &Expr,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let place = self.place(table, scope)?;
        let value = self.value(&place, argument)?;
        let mut words = format!("{} {}", chosen.words, value.words().enclosed());
        let fields: Vec<_> = value.all().into_iter().filter_map(Value::field).collect();
        if let Some(field) =
            fields.first().filter(|_| chosen.call.function == "sum" && !scope.is_declared)
            && fields.iter().all(|it| !it.path.is_empty())
        {
            return Err(no_figure(format!(
                "That would add each {} once for every row of {} that leads to it. Write `sum({}.{})`.",
                field.label, table.table, field.table, field.dimension.name
            )));
        }
        let own =
            value.all().into_iter().filter_map(Value::field).filter(|field| field.path.is_empty());
        let read: Vec<_> = own.flat_map(|field| columns(&field.sql)).collect();
        // What an owner says of a sum of these columns holds for any other amount made of them.
        let alike = table.metrics.iter().filter(|metric| {
            chosen.keeps_unit()
                && metric.expr.iter().flat_map(|sql| columns(sql)).any(|it| read.contains(&it))
        });
        let alike: Vec<_> = alike.collect();
        self.used.per.extend(alike.iter().flat_map(|metric| metric.per.clone()));
        let total = value.field().map(|field| format!("sum({})", field.sql));
        let unit = alike
            .iter()
            .find(|it| it.expr.as_deref().map(sql::tidy) == total)
            .and_then(|it| it.unit.clone());
        let is_share =
            chosen.call.function == "avg" && matches!(value.op, Op::Function(it) if it.is_test());
        let is_share =
            is_share || chosen.call.function == "avg" && matches!(value.op, Op::Among(_));
        if is_share {
            words = format!("share of rows in which {}", value.words().text);
        }
        let mut arguments =
            vec![if chosen.needs_float() { Value::call("float", vec![value]) } else { value }];
        if chosen.is_ordered() {
            let order =
                chosen.order.map_or(Ok(Value::of(Op::Time)), |order| self.value(&place, order))?;
            words +=
                &chosen.order.map(|_| format!(" by {}", order.words().text)).unwrap_or_default();
            arguments.push(order);
        }
        let leaf = Leaf {
            is_zero_without_rows: chosen.call.kind != Kind::Other,
            aggregate: Aggregate::Call(chosen.call, arguments),
            ..self.own_leaf(table, &words, scope)?
        };
        let (formula, format) =
            (Formula::of(Piece::Leaf(Box::new(leaf))), PERCENT.filter(|_| is_share));
        Ok(Resolved { formula, words: Phrase::whole(words), unit, format })
    }

    /// Another aggregate of what a declared metric takes from each of its rows.
    fn of_amounts(
        &mut self,
        chosen: Chosen,
        metric: &Expr,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let resolved = self.metric(metric, scope)?;
        let (amount, table) = resolved.amount()?;
        let mut leaf = resolved.clone().only_leaf("each")?;
        let mut call = chosen.call.clone();
        call.arguments.push(if chosen.needs_float() {
            format!("toFloat64({amount})")
        } else {
            amount
        });
        call.condition = leaf.call().and_then(|own| own.condition.clone());
        leaf.is_zero_without_rows = call.kind != Kind::Other;
        leaf.aggregate = Aggregate::Call(
            call,
            chosen.is_ordered().then(|| Value::of(Op::Time)).into_iter().collect(),
        );
        let row = row_name(self.inputs.setting.table(&table)?);
        let words =
            Phrase::whole(format!("{} {} per {row}", chosen.words, resolved.words.enclosed()));
        let plain = Resolved::plain(Formula::of(Piece::Leaf(Box::new(leaf))), words);
        Ok(if chosen.keeps_unit() { Resolved { unit: resolved.unit, ..plain } } else { plain })
    }

    /// An aggregate by time is computed in the earlier period, whose days may be more or fewer.
    fn nested_earlier(
        &mut self,
        call: &Call,
        chosen: Chosen,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let (period, offsets) = self.moved_back(scope)?;
        let own = std::mem::replace(&mut self.period, period);
        let resolved = self.nested(call, chosen, &Scope { moves: Vec::new(), ..scope.clone() });
        self.period = own;
        let mut resolved = resolved?;
        if let [Piece::Nested(nested)] = &mut resolved.formula.pieces[..] {
            nested.offsets = offsets;
        }
        Ok(resolved)
    }

    fn nested(
        &mut self,
        call: &Call,
        chosen: Chosen,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let Some(argument) = call.arguments.first().filter(|_| !chosen.is_ordered()) else {
            return Err(invalid(
                "With `by`, write a sum, count, average, percentile, min or max of a metric.",
            ));
        };
        // In `by day`, the unit is meant even where a column has that name.
        let by = call
            .by
            .iter()
            .map(|by| by.word().and_then(Unit::named).map_or(by.clone(), Expr::bucket));
        let inner = Scope {
            keys: scope.keys.iter().cloned().chain(by.map(|by| scope.key(&by))).collect(),
            ..scope.clone()
        };
        let mut value = self.metric(argument, &inner)?;
        let mut test = call.having.as_ref().map(|test| self.metric(test, &inner)).transpose()?;
        let all = [&mut value].into_iter().chain(&mut test);
        fold_alike(inner.keys.len(), all.flat_map(|it| it.formula.keys_mut()).collect());
        let (function, is_test) = (chosen.call.function.as_str(), value.formula.is_test);
        // To count a comparison is to count the groups for which it holds.
        if function == "count" && is_test {
            test =
                Some(test.map_or(value.clone(), |test| {
                    Resolved::call("and", vec![value.clone(), test])
                }));
        }
        let outer = &value.first_leaf()?.rows.keys[..scope.keys.len()];
        let keys = &value.first_leaf()?.rows.keys[scope.keys.len()..inner.keys.len()];
        if !scope.moves.is_empty() && keys.iter().any(Value::reads_time) {
            return self.nested_earlier(call, chosen, scope);
        }
        let finest = keys.iter().filter_map(Value::time_bucket).min();
        let is_total = function == "sum" && test.is_none() && !value.formula.has_test();
        if let Some((inner, outer)) = finest.zip(outer.iter().filter_map(Value::time_bucket).min())
            && !inner.fits_in(outer)
            && !is_total
        {
            return Err(no_figure(format!(
                "A {} can lie in more than one {}, so parts of it would count as whole ones. Use a grain that holds whole {0}s.",
                inner.name(),
                outer.name()
            )));
        }
        let is_series = keys.iter().all(|key| key.time_bucket().is_some());
        let has_zeros = test.is_some()
            || value.words.binding <= Binding::Comparison
            || value.formula.is_zero_without_rows();
        // A day with no snapshot is not a day at zero.
        let fills = is_series
            && has_zeros
            && !self.is_of_states(&value)
            && (chosen.keeps_unit() && function != "sum" || test.is_some());
        let needs_whole_buckets = fills && function != "max";
        let groups = list(&keys.iter().map(|key| key.words().text).collect::<Vec<_>>(), "and");
        let is_share = function == "avg" && is_test;
        let among = if fills { "" } else { " with rows" };
        let mut words = match function {
            "count" if test.is_some() => format!("count of each {groups}{among}"),
            "count" => format!("count of each {groups} with {}", value.words.enclosed()),
            _ if is_share => {
                format!("share of each {groups}{among} for which {}", value.words.text)
            }
            _ => format!("{} {} per {groups}{among}", chosen.words, value.words.enclosed()),
        };
        words += &test
            .as_ref()
            .map(|test| format!(" for which {}", test.words.text))
            .unwrap_or_default();
        if needs_whole_buckets {
            self.note(format!(
                "Between the table's first row and its last, each {groups} with no rows counts as zero. \
                 One that is not whole is left out."
            ));
        }
        let (unit, format) =
            (value.unit.clone().filter(|_| chosen.keeps_unit()), PERCENT.filter(|_| is_share));
        let value = if chosen.needs_float() { Resolved::call("float", vec![value]) } else { value };
        let nested = Nested {
            id: self.new_id(),
            call: chosen.call,
            value: value.formula,
            test: test.map(|test| test.formula),
            kept: scope.keys.len(),
            keys: inner.keys.len(),
            fills,
            needs_whole_buckets,
            needs_keys: !is_total,
            offsets: Vec::new(),
        };
        let binding =
            if nested.test.is_some() || is_share { Binding::Clause } else { Binding::Whole };
        Ok(Resolved {
            formula: Formula::of(Piece::Nested(Box::new(nested))),
            words: Phrase { text: words, binding },
            unit,
            format,
        })
    }
}
