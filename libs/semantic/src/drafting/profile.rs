//! What kind of values each column holds, and each key of a Map or JSON column.

use plumbline_context::Context;
use plumbline_proto::{ColumnFacts, Error, Receipt, cell, cells};

use super::{counted, read, source, table};
use crate::database::{Database, FactSource, attempt};
use crate::sql::{Select, Type, aliased, name, nested};
use crate::table::Source;

const SAMPLE_ROWS: u32 = 100_000;
/// Taking documents apart costs more than reading columns.
const SAMPLE_DOCUMENTS: u32 = 20_000;
const MOST_KEYS: u32 = 40;
const COLUMNS_AT_ONCE: usize = 40;
/// Each measure's name, and its aggregate over a value as text.
const MEASURES: [(&str, &str); 8] = [
    ("filled", "countIf({} != '')"),
    ("distinct", "uniqExactIf({}, {} != '')"),
    ("bytes", "sum(length({}))"),
    ("spaced", "countIf(position({}, ' ') > 0)"),
    ("numbers", "countIf(isNotNull(toFloat64OrNull({})))"),
    ("emails", r"countIf(match({}, '^[^@ ]+@[^@ ]+[.][A-Za-z]+$'))"),
    ("documents", "countIf(startsWith({}, '{\"'))"),
    ("flags", "countIf({} IN ('0', '1', 'true', 'false'))"),
];
/// The pairs of key and value in `_text`, to a depth of two. A tab separates the levels of a key.
const PAIRS: &str = "arrayJoin(arrayFlatten(arrayMap(_outer -> if(startsWith(_outer.2, '{'), \
    arrayMap(_inner -> (concat(_outer.1, '\\t', _inner.1), _inner.2), JSONExtractKeysAndValuesRaw(_outer.2)), \
    [(_outer.1, _outer.2)]), JSONExtractKeysAndValuesRaw(_text))))";

type Cells = Vec<Option<String>>;

/// A row for each column, and then for the most frequent keys of each column that holds documents.
pub async fn profile(
    database: &impl FactSource,
    context: &Context,
    table_name: &str,
) -> Result<Receipt, Error> {
    let source = source(database, context, table_name).await?;
    let columns = Vec::from_iter(source.facts.columns.iter().filter(|it| as_text(it).is_some()));
    let mut rows = Vec::<Cells>::new();
    for batch in columns.chunks(COLUMNS_AT_ONCE) {
        rows.extend(of_columns(database, &source, batch).await?);
    }
    let names = ["column", "key", "sampled"].into_iter().chain(MEASURES.map(|(name, _)| name));
    let names: Vec<_> = names.collect();
    let documents = names.iter().position(|name| *name == "documents").unwrap_or_default();
    for column in &source.facts.columns {
        let own = rows.iter().find(|row| row[0].as_ref() == Some(&column.name));
        let text = match Type::parse(&column.r#type) {
            found if found.is_any(&["Map", "JSON"]) => {
                format!("toJSONString({})", name(&column.name))
            }
            found
                if found.is_text()
                    && own.is_some_and(|it| it[documents].as_deref() != Some("0")) =>
            {
                format!("ifNull(toString({}), '')", name(&column.name))
            }
            _ => continue,
        };
        rows.extend(attempt(of_keys(database, &source, column, &text).await)?.unwrap_or_default());
    }
    Ok(table(&names, rows))
}

/// An array is judged by its first element.
fn as_text(column: &ColumnFacts) -> Option<String> {
    let (found, sql) = (Type::parse(&column.r#type), name(&column.name));
    let is_plain = found.is_text() || found.is_number() || found.is_any(&["UUID", "Bool", "IPv"]);
    let value = match found.is_any(&["Array"]) {
        true if column.r#type.contains("String") || column.r#type.contains("Enum") => {
            format!("arrayElement({sql}, 1)")
        }
        false if is_plain => sql,
        _ => return None,
    };
    Some(format!("ifNull(toString({value}), '')"))
}

fn measures(input: &str) -> impl Iterator<Item = String> {
    MEASURES.iter().map(move |(_, sql)| sql.replace("{}", input))
}

async fn of_columns(
    database: &impl Database,
    source: &Source,
    columns: &[&ColumnFacts],
) -> Result<Vec<Cells>, Error> {
    let names: Vec<_> = (0..columns.len()).map(|at| format!("_input{at}")).collect();
    let inputs = Select::of(
        columns.iter().zip(&names).filter_map(|(it, name)| Some(aliased(&as_text(it)?, name))),
    );
    let counts: Vec<_> = names.iter().flat_map(|name| measures(name)).collect();
    let counts: Vec<_> = ["count()"].into_iter().chain(counts.iter().map(String::as_str)).collect();
    let sample = read(source, Select { limit: SAMPLE_ROWS, ..inputs })?;
    let found = counted(database, &counts, sample).await?.rows.pop().unwrap_or_default();
    let count = |at: usize| cell(&found, at).map(str::to_owned);
    let row = |(at, column): (usize, &&ColumnFacts)| {
        let own = (1..=MEASURES.len()).map(|measure| count(at * MEASURES.len() + measure));
        [Some(column.name.clone()), None, count(0)].into_iter().chain(own).collect()
    };
    Ok(columns.iter().enumerate().map(row).collect())
}

async fn of_keys(
    database: &impl Database,
    source: &Source,
    column: &ColumnFacts,
    text: &str,
) -> Result<Vec<Cells>, Error> {
    let documents = Select { limit: SAMPLE_DOCUMENTS, ..Select::of([aliased(text, "_text")]) };
    let pairs = Select {
        from: nested(read(source, documents)?),
        ..Select::of([
            aliased(PAIRS, "_pair"),
            "_pair.1 AS _key".to_owned(),
            "multiIf(startsWith(_pair.2, '\"'), JSONExtractString(_pair.2), _pair.2 = 'null' \
             OR match(_pair.2, '^[[{]'), '', _pair.2) AS _value"
                .to_owned(),
        ])
    };
    let keys = Select {
        from: nested(pairs),
        // Any other key is more likely a value, such as an id, than the name of a field.
        conditions: vec!["match(_key, '^[$_]?[A-Za-z][A-Za-z_. \\t-]{0,60}[0-9]?$')".to_owned()],
        group_by: vec!["_key".to_owned()],
        having: vec!["count() > 1".to_owned()],
        order_by: vec!["count() DESC".to_owned(), "_key".to_owned()],
        limit: MOST_KEYS,
        ..Select::of(
            ["_key".to_owned(), "count()".to_owned()].into_iter().chain(measures("_value")),
        )
    };
    let found = database.select(keys.to_string()).await?;
    let row = |row| {
        let own = cells(row).map(|cell| cell.map(str::to_owned));
        [Some(column.name.clone())].into_iter().chain(own).collect()
    };
    Ok(found.rows.iter().map(row).collect())
}
