//! Confirmed questions: making one from an answer, recognising one, and filling in its query.

mod aliases;
mod making;
mod matching;
mod period;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use making::{Asked, make};
pub use matching::Recognised;
use plumbline_context::Confirmed;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{ConfirmedCall, MetricQuery, SqlCall};
use plumbline_sql_lexer::{quote_text, tokens};
use serde_json::Value;

use self::period::Days;

/// The query or the SQL, with a call's period and values. The error says what is missing.
pub fn fill(confirmed: &Confirmed, call: &ConfirmedCall) -> Result<Call, String> {
    let mut given: BTreeMap<&str, String> =
        call.values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    let mut plain = given.clone();
    if let Some(period) = &call.period {
        let days = Days::of(period).into_iter().flat_map(|days| days.bounds());
        given.extend(Confirmed::BOUNDS.into_iter().zip(days.map(|day| day.to_string())));
        plain.extend([("start", period.start.clone()), ("end", period.end.clone())]);
    }
    let Some(query) = &confirmed.query else {
        let sql = filled(confirmed.sql.as_deref().unwrap_or_default(), &given)?;
        return Ok(Call::Sql(SqlCall { sql, ..Default::default() }));
    };
    let (mut query, mut missing) = (Value::Object(query.clone()), None);
    each_text(&mut query, "", &mut |_, text| {
        let alone = text.strip_prefix('{').and_then(|rest| plain.get(rest.strip_suffix('}')?));
        match alone.cloned().map_or_else(|| filled(text, &given), Ok) {
            Ok(new) => *text = new,
            Err(why) => missing = Some(why),
        }
    });
    let query: MetricQuery = serde_json::from_value(query).map_err(|it| it.to_string())?;
    missing.map_or(Ok(Call::Metric(query)), Err)
}

/// A call with made-up arguments, with which a question's query can be checked.
pub fn any_call(confirmed: &Confirmed) -> ConfirmedCall {
    let (start, end) = ("2024-01-01".to_owned(), "2024-02-01".to_owned());
    ConfirmedCall {
        name: confirmed.name.clone(),
        period: Some(plumbline_proto::Period { start, end }),
        values: confirmed.values.keys().map(|name| (name.clone(), "1".to_owned())).collect(),
    }
}

/// The question with a call's period and values.
pub fn reading(confirmed: &Confirmed, call: &ConfirmedCall) -> String {
    let period = call.period.as_ref().map(|period| match Days::of(period).map(|it| it.bounds()) {
        Some([first, _, last]) if first == last => first.to_string(),
        Some([first, _, last]) => format!("{first} to {last}"),
        None if period.end.is_empty() => format!("the time since {}", period.start),
        None => format!("{} until {}", period.start, period.end),
    });
    let mut pieces = confirmed.question.split('{');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        text + call.values.get(name).or(period.as_ref()).map_or("", String::as_str) + rest
    })
}

/// Puts a quoted text in place of each name in braces.
fn filled(sql: &str, given: &BTreeMap<&str, String>) -> Result<String, String> {
    let mut text = sql.to_owned();
    for three in tokens(sql).windows(3).rev() {
        let Some(name) = three[1].name().filter(|_| three[0].is("{") && three[2].is("}")) else {
            continue;
        };
        let value = given.get(name).ok_or_else(|| format!("Nothing is given for `{{{name}}}`."))?;
        text.replace_range(three[0].start_in(sql)..=three[2].start_in(sql), &quote_text(value));
    }
    Ok(text)
}

/// Visits each text of a query, with the key under which it stands.
fn each_text(value: &mut Value, key: &str, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().for_each(|it| each_text(it, key, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| each_text(it, key, visit)),
        _ => {}
    }
}
