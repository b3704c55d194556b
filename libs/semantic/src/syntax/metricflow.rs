//! MetricFlow's references, such as `{{ Dimension('listing__country') }}`.

use plumbline_proto::Error;

use super::parser::{Parser, Read};
use super::{Call, Expr, parse};
use crate::sql::name;

/// The same condition on one line, with a plain name or call in place of each reference.
pub fn without_references(condition: &str) -> Result<String, Error> {
    let (whole, mut plain) = (crate::sql::tidy(condition), String::new());
    let mut rest = whole.as_str();
    while let Some((start, end)) =
        rest.find("{{").and_then(|at| Some((at, at + rest[at..].find("}}")? + 2)))
    {
        plain += &rest[..start];
        plain += &written(&parse(&rest[start..end])?);
        rest = &rest[end..];
    }
    Ok(plain + rest)
}

/// What a reference was read as.
fn written(expr: &Expr) -> String {
    let all = |exprs: &[Expr], between| exprs.iter().map(written).collect::<Vec<_>>().join(between);
    match expr {
        Expr::Call(call) if call.name == "=" && call.arguments[0] == call.arguments[1] => {
            written(&call.arguments[0])
        }
        Expr::Call(call) if call.name == "=" => all(&call.arguments, " = "),
        Expr::Call(call) => {
            format!("{}({} by {})", call.name, all(&call.arguments, ", "), all(&call.by, ", "))
        }
        other => name(other.word().unwrap_or_default()),
    }
}

/// The arguments of a reference. Each is a list, even if it was given as one text.
#[derive(Default)]
struct Arguments {
    given: Vec<(String, Vec<String>)>,
}

impl Arguments {
    /// The one with this keyword, or else the one in this place.
    fn get(&self, keyword: &str, place: usize) -> &[String] {
        let named = self.given.iter().find(|(name, _)| name == keyword);
        let found = named.or(self.given.get(place).filter(|(name, _)| name.is_empty()));
        found.map_or(&[], |(_, values)| values)
    }
}

impl Parser<'_> {
    /// What follows `{{`.
    pub(super) fn reference(&mut self) -> Read<Expr> {
        let (kind, arguments) = (self.word()?, self.arguments()?);
        let keyword = match kind.as_str() {
            "Dimension" => "name",
            "TimeDimension" => "time_dimension_name",
            "Entity" => "entity_name",
            "Metric" => "metric_name",
            _ => return Err("Dimension, TimeDimension, Entity or Metric".to_owned()),
        };
        let subject = arguments.get(keyword, 0).first().ok_or("a name in quotes")?;
        if kind == "Metric" {
            // The metric is grouped by the whole path, and matched on the entity at its end.
            let by = arguments.get("group_by", 1).iter().map(|path| {
                let entity = path.rsplit("__").next().unwrap_or(path);
                Expr::call("=", vec![Expr::name(path), Expr::name(entity)])
            });
            let (name, by) = ("related".to_owned(), by.collect());
            let call = Call { name, arguments: vec![Expr::name(subject)], by, having: None };
            return self.expect("}}").map(|()| Expr::Call(call));
        }
        let is_time = kind == "TimeDimension";
        let mut parts = arguments.get("entity_path", if is_time { 2 } else { 1 }).to_vec();
        parts.push(subject.clone());
        let mut grain =
            arguments.get("time_granularity_name", 1).first().filter(|_| is_time).cloned();
        let mut part = arguments.get("date_part_name", 4).first().cloned();
        while self.takes(".") {
            let (method, arguments) = (self.word()?, self.arguments()?);
            let value = arguments.given.first().and_then(|(_, values)| values.first()).cloned();
            match method.as_str() {
                "grain" => grain = value,
                "date_part" => part = value,
                _ => return Err("`grain` or `date_part`".to_owned()),
            }
        }
        let suffix =
            part.map(|part| format!("extract_{part}")).or(grain).map(|it| it.to_lowercase());
        parts.extend(suffix.filter(|suffix| !subject.ends_with(&format!("__{suffix}"))));
        self.expect("}}").map(|()| Expr::name(&parts.join("__")))
    }

    fn arguments(&mut self) -> Read<Arguments> {
        self.expect("(")?;
        let given = self.separated(",", |parser| {
            let quoted = |parser: &mut Self| parser.text().or_else(|_| parser.word());
            let mut keyword = String::new();
            if !parser.takes("[") {
                let first = quoted(parser)?;
                if !parser.takes("=") {
                    return Ok((keyword, vec![first]));
                }
                keyword = first;
                if !parser.takes("[") {
                    return Ok((keyword, vec![quoted(parser)?]));
                }
            }
            let values = parser.separated(",", quoted)?;
            parser.expect("]").map(|()| (keyword, values))
        })?;
        self.expect(")").map(|()| Arguments { given })
    }
}
