//! Compares an answer's exact cells with a threshold.

use bigdecimal::BigDecimal;
use plumbline_proto::{Alert, Answer, Code, Column, Error, Explain, MetricQuery, Receipt, cell};

const MOST_DIGITS: usize = 100;

fn unusable(message: impl Into<String>) -> Error {
    Error::new(Code::ThresholdUnusable, message)
}

/// The bounds `above` and `below`.
pub fn bounds(alert: &Alert) -> Result<[Option<BigDecimal>; 2], Error> {
    let bound = |text: &str| {
        // An exponent could make a comparison take any amount of memory.
        let is_plain = text.len() <= MOST_DIGITS && !text.contains(['e', 'E']);
        let number = is_plain.then(|| text.parse::<BigDecimal>().ok()).flatten();
        match number {
            None if !text.is_empty() => Err(unusable("A bound is a plain number, such as -2.5.")),
            number => Ok(number),
        }
    };
    match [bound(&alert.above)?, bound(&alert.below)?] {
        [None, None] if alert.unusual => Ok([None, None]),
        _ if alert.unusual => Err(unusable("A watch for unusual values takes no bound.")),
        [None, None] => Err(unusable("A threshold needs a bound: above, below or both.")),
        [Some(above), Some(below)] if below > above => {
            Err(unusable("Every value would cross it. Give a below that is less than above."))
        }
        bounds => Ok(bounds),
    }
}

fn holds_numbers(column: &Column) -> bool {
    let kind = column.r#type.trim_start_matches("LowCardinality(").trim_start_matches("Nullable(");
    ["Int", "UInt", "Float", "Decimal"].iter().any(|start| kind.starts_with(start))
        && !kind.starts_with("Interval")
}

/// A result's columns, without those of a compiled one that only say which group a row is.
fn figures(receipt: &Receipt) -> impl Iterator<Item = &Column> {
    let query = receipt.compiled.as_ref().and_then(|compiled| compiled.query.as_ref());
    let keys = query.map_or(0, |query| query.group_by.len() + usize::from(query.grain != 0));
    receipt.columns.iter().skip(keys)
}

/// The column to watch: the one that is named, or else the only one of figures.
pub fn column(alert: &Alert, answer: &Answer) -> Result<String, Error> {
    let columns = answer.results().flat_map(|receipt| &receipt.columns);
    // A report's cells are all text, whatever they hold.
    let is_named = |column: &&Column| column.name == alert.column;
    if let Some(column) = columns.filter(is_named).find(|it| may_compare(it, answer)) {
        return Ok(column.name.clone());
    }
    let numbers = answer.results().flat_map(figures).filter(|it| holds_numbers(it));
    let names: Vec<&str> = numbers.map(|it| &*it.name).collect();
    match names[..] {
        [only] if alert.column.is_empty() => Ok(only.to_owned()),
        [] => Err(unusable("The result has no column of numbers.")),
        _ => Err(unusable(format!("Give the column to watch, one of: {}.", names.join(", ")))),
    }
}

fn may_compare(column: &Column, answer: &Answer) -> bool {
    let mut values = values(&column.name, answer).peekable();
    holds_numbers(column)
        || (values.peek().is_some() && values.all(|it| it.parse::<f64>().is_ok_and(f64::is_finite)))
}

/// The column's cells that are not NULL.
fn values<'a>(column: &'a str, answer: &'a Answer) -> impl Iterator<Item = &'a str> {
    answer.results().flat_map(move |receipt| {
        let place = receipt.columns.iter().position(|it| it.name == column);
        receipt.rows.iter().filter_map(move |row| cell(row, place?))
    })
}

/// The query that watches the answer's metric, under the same conditions.
pub fn watching(answer: &Answer) -> Result<MetricQuery, Error> {
    let queries: Vec<_> =
        answer.results().filter_map(|it| it.compiled.as_ref()?.query.clone()).collect();
    match &queries[..] {
        [query] if query.metrics.len() == 1 && query.group_by.is_empty() => Ok(MetricQuery {
            metrics: query.metrics.clone(),
            filters: query.filters.clone(),
            segments: query.segments.clone(),
            r#where: query.r#where.clone(),
            explain: Explain::Unusual.into(),
            ..MetricQuery::default()
        }),
        _ => {
            Err(unusable("A watch takes one metric with no breakdown, such as revenue in Germany."))
        }
    }
}

/// Whether any row is beyond a bound, or a watch has fired. It is an error when that can't be known.
pub fn is_crossed(alert: &Alert, answer: &Answer) -> Result<bool, Error> {
    if alert.unusual {
        let found = answer.results().find_map(|receipt| receipt.explanation.as_ref());
        return found
            .map(|it| it.unusual)
            .ok_or_else(|| unusable("The answer has no explanation."));
    }
    let ([above, below], name) = (bounds(alert)?, &alert.column);
    let mut receipts = answer.results();
    if !receipts.any(|receipt| receipt.columns.iter().any(|it| it.name == *name)) {
        return Err(unusable(format!("The result no longer has the column {name}.")));
    }
    let numbers: Vec<Option<BigDecimal>> = values(name, answer).map(|it| it.parse().ok()).collect();
    let is_beyond = |number: &BigDecimal| {
        above.as_ref().is_some_and(|it| number > it) || below.as_ref().is_some_and(|it| number < it)
    };
    if numbers.iter().flatten().any(is_beyond) {
        Ok(true)
    } else if numbers.contains(&None) {
        Err(unusable(format!("A value of {name} is not a finite number.")))
    } else if answer.results().any(|receipt| receipt.truncated) {
        Err(unusable("The result has too many rows to compare them all."))
    } else if numbers.is_empty() && below.is_some() {
        Err(unusable(format!("The result has no value of {name} to compare.")))
    } else {
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use plumbline_proto::row;

    use super::*;

    fn answer(cells: &[Option<&str>], truncated: bool) -> Answer {
        let column = |name: &str, kind: &str| Column { name: name.into(), r#type: kind.into() };
        let receipt = Receipt {
            columns: vec![column("depot", "String"), column("kg", "Nullable(Float64)")],
            rows: cells.iter().map(|cell| row([Some("North"), *cell])).collect(),
            truncated,
            ..Default::default()
        };
        Answer { receipts: vec![receipt], ..Default::default() }
    }

    fn alert(column: &str, above: &str, below: &str) -> Alert {
        Alert { column: column.into(), above: above.into(), below: below.into(), unusual: false }
    }

    #[test]
    fn any_row_crosses_exactly_and_what_is_unknown_is_an_error() {
        for (above, below, cells, truncated, expected) in [
            ("10", "", &[Some("10.00"), None][..], false, Some(false)),
            ("9007199254740992", "", &[Some("1"), Some("9007199254740993")], false, Some(true)),
            ("10", "-1", &[Some("-1.5e0")], false, Some(true)),
            ("10", "", &[], false, Some(false)),
            ("", "10", &[None], false, None),
            ("10", "", &[Some("nan")], false, None),
            ("10", "", &[Some("3")], true, None),
            ("10", "", &[Some("30")], true, Some(true)),
        ] {
            let crossed = is_crossed(&alert("kg", above, below), &answer(cells, truncated));
            assert_eq!(crossed.ok(), expected, "{above} {below} {cells:?}");
        }
        assert!(is_crossed(&alert("gone", "1", ""), &answer(&[], false)).is_err());
    }

    #[test]
    fn the_column_holds_numbers_and_the_bounds_make_sense() {
        let chosen = |name| column(&alert(name, "1", ""), &answer(&[Some("1")], false)).ok();
        assert_eq!(
            ["", "kg", "depot", "x"].map(chosen),
            [Some("kg".into()), Some("kg".into()), None, None]
        );
        for (above, below) in [("", ""), ("ten", ""), ("1e999999999", ""), ("1", "2")] {
            assert!(bounds(&alert("", above, below)).is_err(), "{above} {below}");
        }
    }
}
