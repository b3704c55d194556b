//! Expressions over metrics, and the definitions of those that the context declares.

use plumbline_context::{Format, Metric, Pick as Which, Style, Table, WhenEmpty};
use plumbline_proto::Error;

use super::formula::{Aggregate, Formula, Leaf, Pick, Piece, Term};
use super::functions::{Binding, Function, Part, Phrase};
use super::resolver::{PickBy, Resolver, Scope, Test, Time};
use super::value::{Op, Value};
use super::{aggregates, events, moves, names, owners_sql};
use crate::invalid;
use crate::lists::each;
use crate::sql::{Kind, literal};
use crate::syntax::{Call, Expr, parse};

/// A metric, declared or not.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub formula: Formula,
    pub words: Phrase,
    pub unit: Option<String>,
    pub format: Option<Format>,
}

pub const PERCENT: Option<Format> = Some(Format { style: Style::Percent, decimals: Some(1) });

impl Resolved {
    pub fn plain(formula: Formula, words: Phrase) -> Self {
        Self { formula, words, unit: None, format: None }
    }

    pub fn first_leaf(&self) -> Result<&Leaf, Error> {
        let refusal = || invalid(format!("`{}` has no metric in it.", self.words.text));
        self.formula.leaves().first().copied().ok_or_else(refusal)
    }

    /// The one aggregate whose rows `function` needs.
    pub fn only_leaf(self, function: &str) -> Result<Leaf, Error> {
        match self.formula.terms()[..] {
            [Term::Leaf(leaf)]
                if leaf.pick.is_none() && leaf.credit.is_none() && !self.formula.has_test() =>
            {
                Ok(leaf.clone())
            }
            _ => Err(invalid(format!(
                "`{function}` takes a metric that is one aggregate over rows, which {} is not.",
                self.words.text
            ))),
        }
    }

    fn is_constant(&self) -> bool {
        self.formula.terms().is_empty()
    }

    /// One of the language's own functions, applied to metrics.
    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::apply(Function::find(name).expect("a built-in function"), arguments)
    }

    fn apply(function: &Function, arguments: Vec<Self>) -> Self {
        let pieces = function.parts(arguments.len()).into_iter().map(|part| match part {
            Part::Text(sql) => Piece::Sql(sql.to_owned()),
            Part::Argument(at) => Piece::Part(arguments[at].formula.clone()),
        });
        // The argument whose unit the result has, and whether the result is linear in it.
        let (like, is_linear) = match (function.name, &arguments[..]) {
            ("+" | "-", [a, b]) => {
                (Some(a).filter(|_| a.unit == b.unit), !a.is_constant() && !b.is_constant())
            }
            ("*" | "/", [a, b]) if b.is_constant() => (Some(a), true),
            ("*", [a, b]) if a.is_constant() => (Some(b), true),
            ("/", [a, b]) if b.unit.is_none() && a.unit.is_some() => (Some(a), false),
            ("negate" | "float", [a]) => (Some(a), true),
            ("abs" | "round" | "coalesce" | "nullif", [a, ..]) => (Some(a), false),
            _ => (None, false),
        };
        let scales = ["*", "/"].contains(&function.name);
        Self {
            formula: Formula {
                pieces: pieces.collect(),
                is_linear,
                is_test: function.is_test(),
                ..Formula::default()
            },
            words: function.words(&arguments.iter().map(|it| it.words.clone()).collect::<Vec<_>>()),
            unit: like.and_then(|it| it.unit.clone()),
            format: like.filter(|_| !scales).and_then(|it| it.format.clone()),
        }
    }

    pub fn number(digits: &str) -> Self {
        Self::plain(Formula::of(Piece::Sql(digits.to_owned())), Phrase::whole(digits))
    }
}

impl<'a> Resolver<'a> {
    pub fn metric(&mut self, expr: &Expr, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let resolved = self.descend(|resolver| match expr {
            Expr::Name(parts) => {
                let (table, metric) =
                    names::metric(&resolver.inputs.setting, scope.home, &parts.join("."))?;
                resolver.declared(table, metric, scope)
            }
            Expr::Number(digits) => Ok(Resolved::number(digits)),
            Expr::Text(text) => {
                resolver.used.has_own_label |= !scope.is_declared;
                resolver.used.texts.extend((!scope.is_declared).then(|| text.clone()));
                Ok(Resolved::plain(
                    Formula::of(Piece::Sql(literal(text))),
                    Phrase::whole(format!("“{text}”")),
                ))
            }
            Expr::Length(..) | Expr::Periods(..) => {
                Err(invalid("A length of time is no metric. Use it in `offset` or `rolling`."))
            }
            Expr::Call(call) => resolver.metric_call(call, scope),
        })?;
        self.grow(resolved.formula.size())?;
        Ok(resolved)
    }

    fn metric_call(&mut self, call: &Call, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let name = call.name.as_str();
        match (name, &call.arguments[..]) {
            _ if aggregates::is_aggregate(name) => self.aggregate(call, scope),
            _ if call.having.is_some() => Err(invalid(format!("`{name}` takes no `having`."))),
            _ if events::FUNCTIONS.contains(&name) => self.events(call, scope),
            ("first" | "last", [metric, time @ ..]) if time.len() <= 1 => {
                self.picked(call, metric, scope)
            }
            _ if !call.by.is_empty() => Err(invalid(format!("`{name}` takes no `by`."))),
            _ if moves::FUNCTIONS.contains(&name) => self.moved(call, scope),
            ("where", [metric, condition]) => {
                let resolved = self.metric(metric, &scope.clone().filtered(condition))?;
                let test = self.words_over(&resolved, scope, condition)?.test_words().text;
                Ok(Resolved {
                    words: Phrase::clause(format!("{} where {test}", resolved.words.enclosed())),
                    ..resolved
                })
            }
            ("dated_by", [metric, time]) => {
                let resolved = self.metric(
                    metric,
                    &Scope { time: Some(Time::Named(time.clone())), ..scope.clone() },
                )?;
                let time = self.words_over(&resolved, scope, time)?.words().text;
                Ok(Resolved {
                    words: Phrase::clause(format!("{} dated by {time}", resolved.words.enclosed())),
                    ..resolved
                })
            }
            ("rank" | "dense_rank", [metric]) => {
                let Resolved { formula, words, .. } = self.metric(metric, scope)?;
                let function = if name == "rank" { "rank" } else { "dense_rank" };
                let formula = Formula::of(Piece::Rank(function, formula));
                Ok(Resolved::plain(formula, Phrase::whole(format!("rank by {}", words.enclosed()))))
            }
            _ => {
                let own = ["first", "last", "rank", "dense_rank", "dated_by"];
                let others =
                    [&own[..], &aggregates::names(), &events::FUNCTIONS, &moves::FUNCTIONS]
                        .concat();
                let function = Function::called(name, call.arguments.len(), &others)?;
                Ok(Resolved::apply(function, each(&call.arguments, |it| self.metric(it, scope))?))
            }
        }
    }

    /// An expression over the rows of a metric's first table, in order to put it into words.
    pub fn words_over(
        &mut self,
        metric: &Resolved,
        scope: &Scope<'a>,
        expr: &Expr,
    ) -> Result<Value, Error> {
        let table = self.inputs.setting.table(&metric.first_leaf()?.rows.table)?;
        let place = self.place(table, &scope.apart([]))?;
        self.value(&place, expr)
    }

    fn picked(&mut self, call: &Call, metric: &Expr, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let (is_last, time, entity) =
            (call.name == "last", call.arguments.get(1).cloned(), call.by.clone());
        let resolved = self.metric(
            metric,
            &Scope { pick: Some(PickBy { is_last, time, entity }), ..scope.clone() },
        )?;
        let pick = resolved.first_leaf()?.pick.as_ref();
        let entity: Vec<_> =
            pick.iter().flat_map(|it| &it.entity).map(|it| it.words().text).collect();
        let whose = match entity.is_empty() {
            true => "the".to_owned(),
            false => format!("each {}'s", crate::lists::list(&entity, "and")),
        };
        let by = pick
            .filter(|it| it.time.op != Op::Time)
            .map(|it| format!(" by {}", it.time.words().text));
        let words = format!(
            "{} in {whose} {} matching rows{}",
            resolved.words.enclosed(),
            call.name,
            by.unwrap_or_default()
        );
        Ok(Resolved { words: Phrase::clause(words), ..resolved })
    }

    fn declared(
        &mut self,
        table: &'a Table,
        metric: &'a Metric,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        self.used.metrics.push((table.table.clone(), metric.clone()));
        self.used.per.extend(metric.per.iter().cloned());
        let scope = inside(table, metric, scope.clone())?;
        let when_empty = metric.when_empty.or(table.when_empty);
        let mut like = None;
        let mut formula = match (&metric.expr, &metric.formula) {
            (Some(expr), _) => {
                let leaf = Leaf {
                    metric: Some(metric.name.clone()),
                    fills: metric.fill,
                    ..self.leaf(table, &metric.name, &scope)?
                };
                owners_sql::aggregates(expr, &mut |aggregate| {
                    let is_count =
                        matches!(&aggregate, Aggregate::Call(call, _) if call.kind != Kind::Other);
                    let is_zero_without_rows = is_count && when_empty.is_none();
                    Leaf { id: self.new_id(), aggregate, is_zero_without_rows, ..leaf.clone() }
                })
            }
            (_, Some(text)) => like.insert(self.metric(&parse(text)?, &scope)?).formula.clone(),
            _ => owners_sql::over_metrics(metric, &mut |name| {
                Ok(self.metric(&Expr::Name(vec![name.to_owned()]), &scope)?.formula)
            })?,
        };
        formula.needs_rows |= when_empty.is_some() && metric.expr.is_none();
        if let Some(WhenEmpty::Number(number)) = when_empty {
            let is_linear = number == 0;
            let pieces = vec![
                Piece::Sql("ifNull(".into()),
                Piece::Part(formula),
                Piece::Sql(format!(", {number})")),
            ];
            formula = Formula { pieces, is_linear, ..Formula::default() };
        }
        let (unit, format) = like.map(|it| (it.unit, it.format)).unwrap_or_default();
        Ok(Resolved {
            formula,
            words: Phrase {
                text: names::label(&metric.name, &metric.label),
                binding: Binding::Whole,
            },
            unit: metric.unit.clone().or(unit),
            format: metric.format.clone().or(format),
        })
    }

    /// A count of the scope's rows of this table, for the caller to change.
    pub fn leaf(&mut self, table: &'a Table, name: &str, scope: &Scope<'a>) -> Result<Leaf, Error> {
        let place = self.place(table, scope)?;
        let pick = scope.pick.as_ref().map(|pick| {
            let time = pick
                .time
                .as_ref()
                .map_or(Ok(Value::of(Op::Time)), |time| self.value(&place, time))?;
            let entity = each(&pick.entity, |expr| self.value(&place, expr))?;
            Ok::<_, Error>(Pick { is_last: pick.is_last, time: self.as_time(&place, time), entity })
        });
        Ok(Leaf {
            pick: pick.transpose()?,
            id: self.new_id(),
            metric: None,
            name: name.to_owned(),
            aggregate: Aggregate::Call(crate::sql::Call::of("count", ""), Vec::new()),
            rows: self.rows(&place, scope)?,
            moves: scope.moves.clone(),
            credit: None,
            is_zero_without_rows: true,
            fills: false,
        })
    }
}

/// The scope of a declared metric's own definition.
fn inside<'a>(table: &'a Table, metric: &'a Metric, scope: Scope<'a>) -> Result<Scope<'a>, Error> {
    let mut scope = Scope { home: Some(table), is_declared: true, ..scope };
    if let Some(sql) = &metric.filter {
        scope = scope.narrowed(Test::Sql(table, sql));
    }
    if let Some(condition) = &metric.condition {
        scope = scope.filtered(&parse(condition)?);
    }
    if !matches!(scope.time, Some(Time::Named(_))) {
        scope.time = metric.time.as_ref().map(|sql| Time::Sql(table, sql)).or(scope.time);
    }
    if let Some(rule) = &metric.semi_additive {
        let time = rule.time.as_deref().map(parse).transpose()?;
        let entity = each(&rule.entity, |name| parse(name))?;
        scope.pick = Some(PickBy { is_last: rule.pick == Which::Last, time, entity });
    }
    Ok(scope)
}
