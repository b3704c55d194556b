//! What the names in one SELECT stand for.

use std::collections::{BTreeSet, HashMap};

use super::{Choice, Columns, Origin, Part, Span, Value};
use crate::outline::expr::{self, Call, Item, Reference, Tokens, split};
use crate::tokens::{Kind, at, top_level};

/// Parts of the names of functions that give the same result for more than a day.
const LONG_BUCKETS: &[&str] =
    &["year", "quarter", "month", "week", "monday", "yyyymm", "dayof", "tohour", "formatdate"];
const SHORT_BUCKETS: &[&str] =
    &["todate", "todate32", "date", "tostartofday", "toyyyymmdd", "tostartofhour"];

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Each source's name and columns, from left to right.
    pub sources: Vec<(String, Columns)>,
    pub aliases: HashMap<String, Value>,
    /// The parts as they were joined.
    pub parts: Vec<Part<'a>>,
    /// The columns that the statement qualifies, each with its qualifier.
    pub qualified: BTreeSet<(String, String)>,
}

impl Scope<'_> {
    pub fn value(&self, tokens: Tokens) -> Value {
        let read = expr::references(tokens).into_iter().map(|name| self.resolve(&name));
        let mut value = Value::merged(read);
        let calls = expr::calls(tokens);
        let cast = tokens.last().is_some_and(|last| last.is("date") && tokens.len() > 2);
        let spans = calls.iter().map(span).chain(cast.then_some(Span::Narrow));
        value.span = spans.fold(value.span, Span::max);
        value.is_picked |= expr::aggregates(tokens);
        value.rank = calls.iter().find_map(|call| self.rank(call)).or(value.rank);
        value
    }

    pub fn item(&self, item: &Item) -> Value {
        let aliased = item.alias.as_ref().and_then(|alias| self.aliases.get(alias));
        aliased.cloned().unwrap_or_else(|| self.output(item.expr))
    }

    /// The value of an output, which for `argMax(x, version)` is that of `x`.
    pub fn output(&self, tokens: Tokens) -> Value {
        match expr::calls(tokens).first().filter(|_| top_level(tokens).count() == 2) {
            Some(call) if call.name.starts_with("argm") => {
                let chosen = split(call.arguments, &[","]).first().copied().unwrap_or_default();
                Value { is_picked: true, ..self.value(chosen) }
            }
            _ => self.value(tokens),
        }
    }

    pub fn choice(&self, by: &[Tokens], order: &[Tokens]) -> Choice {
        let descending = order.iter().filter_map(|key| {
            let end = top_level(key).find(|&index| at(key, index, &["DESC", "DESCENDING"]))?;
            Some(self.value(&key[..end]))
        });
        Choice {
            by: by.iter().map(|key| self.value(key)).collect(),
            greatest: Value::merged(descending).origins,
        }
    }

    fn rank(&self, call: &Call) -> Option<Choice> {
        let ranks = matches!(call.name.as_str(), "row_number" | "rank" | "dense_rank");
        let window = call.window.filter(|_| ranks)?;
        let clause = |keyword| {
            let start = top_level(window).find(|&index| window[index].is(keyword))?;
            let rest = window.get(start + 2..)?;
            Some(split(split(rest, &["ORDER", "ROWS", "RANGE"]).first()?, &[","]))
        };
        let [by, order] = ["PARTITION", "ORDER"].map(|it| clause(it).unwrap_or_default());
        // Only columns are read here, so that nested windows cost nothing more.
        let plain = |key: &Tokens| key.iter().all(|token| !token.is("OVER"));
        by.iter().chain(&order).all(plain).then(|| self.choice(&by, &order))
    }

    fn resolve(&self, Reference { qualifier, name }: &Reference) -> Value {
        let Some(qualifier) = qualifier else {
            return self
                .aliases
                .get(name)
                .cloned()
                .unwrap_or_else(|| self.among(&self.sources, name));
        };
        match self.sources.iter().position(|(source, _)| source == qualifier) {
            Some(place) => self.among(&self.sources[place..=place], name),
            // A field of a tuple, or of a nested column.
            None => self.resolve(&Reference { qualifier: None, name: qualifier.clone() }),
        }
    }

    /// As in ClickHouse, the first source that has the column wins.
    pub fn among(&self, sources: &[(String, Columns)], name: &str) -> Value {
        let mut possible = Vec::new();
        for (source, Columns { named, open }) in sources {
            let mut listed = named.iter().filter(|(own, _)| own == name).peekable();
            if listed.peek().is_some() {
                return Value::merged(listed.map(|(_, value)| value.clone()));
            }
            let table = |part: &usize| self.parts[*part].table;
            let has = |part: &&usize| table(part).is_some_and(|it| it.columns.contains(name));
            if let Some(first) = open.iter().find(has) {
                let same =
                    |part: &&usize| *part == first || self.parts[*first].apart.contains(part);
                return Value::merged(open.iter().filter(same).map(|part| Value::of(*part, name)));
            }
            if self.qualified.contains(&(source.clone(), name.to_owned())) {
                possible.clone_from(open);
                break;
            }
            possible
                .extend(open.iter().filter(|part| !table(part).is_some_and(|it| it.is_described)));
        }
        let alone = |part: &usize| {
            possible.iter().all(|other| other == part || self.parts[*part].apart.contains(other))
        };
        let origin =
            |part: &usize| Origin { part: *part, column: name.into(), is_sure: alone(part) };
        Value { origins: possible.iter().map(origin).collect(), ..Value::default() }
    }
}

fn span(call: &Call) -> Span {
    let name = call.name.as_str();
    if name.contains("trunc") || name == "tostartofinterval" {
        let is_long = |text: &str| LONG_BUCKETS.iter().any(|it| text.to_lowercase().contains(it));
        let mut units = call.arguments.iter().filter(|it| it.kind != Kind::Quoted);
        return if units.any(|it| is_long(it.text)) { Span::Open } else { Span::Narrow };
    }
    match SHORT_BUCKETS.contains(&name) {
        true => Span::Narrow,
        false if name.starts_with("add") || name.starts_with("subtract") => Span::Moment,
        false if LONG_BUCKETS.iter().any(|part| name.contains(part)) => Span::Open,
        false => Span::Moment,
    }
}
