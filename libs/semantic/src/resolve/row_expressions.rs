//! Expressions over one row: conditions, groupings, and what an aggregate takes.

use bigdecimal::BigDecimal;
use jiff::fmt::temporal::Pieces;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::functions::Function;
use super::related;
use super::resolver::{Place, Resolver};
use super::selection::Selection;
use super::value::{Op, Value, is_time_text};
use crate::invalid;
use crate::lists::each;
use crate::syntax::{Call, Expr};

const OWN_FUNCTIONS: [&str; 8] = [
    "band",
    "days_between",
    "related",
    "first_time",
    "new_or_returning",
    "each",
    "month",
    "weekday",
];

impl<'a> Resolver<'a> {
    pub fn value(&mut self, place: &Place<'a>, expr: &Expr) -> Result<Value, Error> {
        self.descend(|resolver| match expr {
            Expr::Name(parts) => resolver.named(place, parts),
            Expr::Number(digits) => Ok(Value::of(Op::Number(digits.clone()))),
            Expr::Text(text) => {
                resolver.used.has_own_label |=
                    !place.is_declared && !text.is_empty() && !is_time_text(text);
                resolver.text(place, text)
            }
            Expr::Periods(count, name) => Err(invalid(format!(
                "`{count} {name}` is no value. Only `offset`, `change` and `growth` count a calendar's periods."
            ))),
            Expr::Length(..) => {
                Err(invalid("A length of time can only be added to a time, or taken from one."))
            }
            Expr::Call(call) if related::FUNCTIONS.contains(&call.name.as_str()) => {
                resolver.of_metric(place, call)
            }
            Expr::Call(call) => resolver.row_call(place, call),
        })
    }

    fn text(&mut self, place: &Place, text: &str) -> Result<Value, Error> {
        if has_offset(text) {
            return Err(invalid(format!(
                "`{text}` is no local time. Leave out its offset: times are in the asker's zone."
            )));
        }
        self.used
            .texts
            .extend((!place.is_declared && !is_time_text(text)).then(|| text.to_owned()));
        Ok(Value::of(Op::Text(text.to_owned())))
    }

    fn row_call(&mut self, place: &Place<'a>, call: &Call) -> Result<Value, Error> {
        let name = call.name.as_str();
        if super::aggregates::is_aggregate(name)
            || name == "where"
            || !call.by.is_empty()
            || call.having.is_some()
        {
            return Err(invalid(format!(
                "`{name}` is for metrics, and this is an expression over single rows. Test groups \
                 with `having`, or use a metric here as `related(metric by key)`."
            )));
        }
        let elapsed = name.strip_suffix("s_between").and_then(Unit::named);
        match (name, &call.arguments[..]) {
            ("+" | "-", [time, Expr::Length(count, unit)]) => {
                let count = if name == "-" { -count } else { *count };
                Ok(self.time(place, time)?.under(Op::Later(count, *unit)))
            }
            ("date_trunc", [Expr::Text(unit), time]) => {
                let time = self.value(place, time)?;
                self.of_time(place, &unit.to_lowercase(), time)
            }
            (_, [time]) if self.is_time_function(name) => {
                let time = self.value(place, time)?;
                self.of_time(place, name, time)
            }
            (_, [from, to]) if let Some(unit) = elapsed => {
                let arguments = each([from, to], |time| {
                    let time = self.time(place, time)?;
                    if unit >= Unit::Day { self.bucket(place, unit, time) } else { Ok(time) }
                })?;
                Ok(Value { op: Op::Elapsed(unit), arguments })
            }
            // Each end may be another kind of time, and is then compared in its own way.
            ("between" | "not between", [subject, low, high])
                if [low, high].iter().any(|end| matches!(end, Expr::Name(_) | Expr::Call(_))) =>
            {
                let ends = [(">=", low), ("<=", high)]
                    .map(|(test, end)| Expr::call(test, vec![subject.clone(), end.clone()]));
                let both = Expr::call("and", ends.into());
                self.value(
                    place,
                    &if name == "between" { both } else { Expr::call("not", vec![both]) },
                )
            }
            ("band", [subject, edges @ ..]) => {
                Ok(self.value(place, subject)?.under(Op::Band(band_edges(edges)?)))
            }
            _ => {
                let function = Function::called(name, call.arguments.len(), &OWN_FUNCTIONS)?;
                let arguments = each(&call.arguments, |argument| match argument {
                    Expr::Text(text) if function.is_test() => self.text(place, text),
                    _ => self.value(place, argument),
                })?;
                Ok(if function.is_test() {
                    self.test(place, function, arguments)
                } else {
                    Value { op: Op::Function(function), arguments }
                })
            }
        }
    }

    fn time(&mut self, place: &Place<'a>, expr: &Expr) -> Result<Value, Error> {
        self.value(place, expr).map(|value| self.as_time(place, value))
    }

    /// A comparison, with its constants as the subject stores them.
    fn test(
        &mut self,
        place: &Place,
        function: &'static Function,
        mut arguments: Vec<Value>,
    ) -> Value {
        let text = |value: &Value| match &value.op {
            Op::Text(text) => Some(text.clone()),
            _ => None,
        };
        let texts: Option<Vec<String>> = arguments[1..].iter().map(text).collect();
        let texts = texts.unwrap_or_default();
        if texts.iter().any(|text| is_time_text(text)) {
            arguments[0] = self.as_time(place, arguments[0].clone());
        } else if let Op::Part(part) = arguments[0].op {
            for (argument, text) in arguments[1..].iter_mut().zip(&texts) {
                if let Some(at) = part.labels.iter().position(|it| it.eq_ignore_ascii_case(text)) {
                    argument.op = Op::Number((at + 1).to_string());
                }
            }
        } else if let Some(field) = arguments[0].field().filter(|_| !texts.is_empty())
            && ["=", "!=", "in", "not in"].contains(&function.name)
        {
            let selection =
                Selection::new(&field.dimension, &texts, function.name.starts_with(['!', 'n']));
            self.used.compared.extend((!place.is_declared).then(|| (field.clone(), texts)));
            return arguments.remove(0).under(Op::Among(selection));
        }
        Value { op: Op::Function(function), arguments }
    }
}

fn band_edges(edges: &[Expr]) -> Result<Vec<String>, Error> {
    let digits = edges.iter().map(|edge| match edge {
        Expr::Number(digits) => Some((digits.parse::<BigDecimal>().ok()?, digits.clone())),
        _ => None,
    });
    let edges: Option<Vec<_>> = digits.collect();
    let edges =
        edges.filter(|all| (1..=100).contains(&all.len()) && all.is_sorted_by(|a, b| a.0 < b.0));
    let refusal = || {
        invalid("`band` takes a value and up to 100 rising numbers, as in `band(total, 50, 200)`.")
    };
    Ok(edges.ok_or_else(refusal)?.into_iter().map(|(_, digits)| digits).collect())
}

fn has_offset(text: &str) -> bool {
    text.get(4..5) == Some("-") && Pieces::parse(text).is_ok_and(|it| it.offset().is_some())
}
