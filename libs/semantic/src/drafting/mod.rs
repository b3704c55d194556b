//! The evidence from which `plumbline context init` drafts a table's file. It consists of counts and
//! names, and never of a row's values.

mod profile;

use plumbline_context::{Context, Table};
use plumbline_proto::survey_call::Kind;
use plumbline_proto::{Column, Error, JoinSurvey, Receipt, ReceiptKind, SurveyCall, cell, row};
pub use profile::profile;

use crate::database::{Database, FactSource};
use crate::facts::{MOST_KEYS, hash};
use crate::invalid;
use crate::sql::{Select, aliased, conjunct, nested, tidy};
use crate::table::{Facts, Reading, Source};

/// How many of a table's rows are looked up in the other table of a join.
const JOINED_ROWS: u32 = 1_000_000;
/// What a key column holds, as text, when a row refers to nothing.
const BLANKS: &str = "('', '0', '-1', '00000000-0000-0000-0000-000000000000')";

pub async fn survey(
    database: &impl FactSource,
    context: &Context,
    call: &SurveyCall,
) -> Result<Receipt, Error> {
    let source = source(database, context, &call.table).await?;
    match &call.kind {
        Some(Kind::Key(key)) if !key.columns.is_empty() => {
            let columns: Vec<_> = key.columns.iter().map(|sql| tidy(sql)).collect();
            let groups = Select {
                conditions: part(&columns, call.rows).into_iter().collect(),
                group_by: columns,
                ..Select::of(["count() AS _rows".to_owned()])
            };
            let counts = ["count() AS keys", "countIf(_rows > 1) AS repeated"];
            counted(database, &counts, read(&source, groups)?).await
        }
        Some(Kind::Condition(condition)) => {
            let test = aliased(&format!("ifNull({}, 0)", tidy(condition)), "_holds");
            let counts = ["count() AS rows", "countIf(_holds) AS matching"];
            counted(database, &counts, read(&source, Select::of([test]))?).await
        }
        Some(Kind::Join(join)) if !join.on.is_empty() => {
            let other = self::source(database, context, &join.table).await?;
            matches(database, [&source, &other], join, call.rows).await
        }
        Some(Kind::Definitions(_)) => {
            let (schema, own) = call.table.split_once('.').unwrap_or_default();
            let values = [("database", schema), ("table", own)];
            let mut found = database.inspect(include_str!("definitions.sql"), &values).await?;
            let is_visible = |name: &str| source.facts.columns.iter().any(|it| it.name == name);
            found.rows.retain(|row| cell(row, 0).is_some_and(|it| it.is_empty() || is_visible(it)));
            Ok(found)
        }
        _ => Err(invalid("A survey needs a `key`, a `condition`, a `join` or `definitions`.")),
    }
}

/// The table as it is, whatever its file says.
async fn source(
    database: &impl FactSource,
    context: &Context,
    name: &str,
) -> Result<Source, Error> {
    let facts = Facts::default().with(name, database.shape(name).await?);
    Ok(Source::new(context, &Table { table: name.to_owned(), ..Table::default() }, &facts))
}

/// Reads each row once, or else as it is stored if only the table's file could say how.
fn read(source: &Source, select: Select) -> Result<String, Error> {
    let reading = if source.versions.is_ok() { Reading::Exact } else { Reading::Loose };
    Ok(source.read(select, reading)?.text)
}

/// If there are too many keys to hold in memory, a condition that picks the same ones in any table.
fn part(key: &[String], rows: u64) -> Option<String> {
    let parts = rows.div_ceil(MOST_KEYS);
    (parts > 1).then(|| format!("{} % {parts} = 0", hash(key)))
}

async fn counted(
    database: &impl Database,
    counts: &[&str],
    rows: String,
) -> Result<Receipt, Error> {
    let select = Select::of(counts.iter().map(|sql| (*sql).to_owned()));
    database.select(Select { from: nested(rows), ..select }.to_string()).await
}

/// How many of a table's keys the other table has, and how easily that could happen by chance.
async fn matches(
    database: &impl Database,
    [own, other]: [&Source; 2],
    join: &JoinSurvey,
    other_rows: u64,
) -> Result<Receipt, Error> {
    let names: Vec<_> = (0..join.on.len()).map(|at| format!("_key{at}")).collect();
    let keys = |sql: Vec<&String>, limit| {
        let sql: Vec<_> = sql.into_iter().map(|it| tidy(it)).collect();
        let is_given = sql.iter().map(|it| format!("isNotNull({it})"));
        let mut conditions: Vec<_> = is_given.chain(part(&sql, other_rows)).collect();
        conditions
            .extend((sql.len() == 1).then(|| format!("toString({}) NOT IN {BLANKS}", sql[0])));
        let columns = sql.iter().zip(&names);
        let columns = columns.map(|(sql, name)| aliased(&format!("assumeNotNull({sql})"), name));
        Select {
            conditions: conditions.iter().map(|it| conjunct(it)).collect(),
            limit,
            ..Select::of(columns)
        }
    };
    let theirs = read(other, keys(join.on.values().collect(), 0))?;
    let (list, number) = (names.join(", "), "toFloat64OrNull(toString(_key0))");
    let groups = Select {
        from: nested(read(own, keys(join.on.keys().collect(), JOINED_ROWS))?),
        group_by: names.clone(),
        ..Select::of([
            "count() AS _rows".to_owned(),
            format!("({list}) GLOBAL IN {} AS _found", nested(&theirs)),
            format!("{number} AS _number"),
        ])
    };
    let counts = ["sum(_rows)", "sumIf(_rows, _found)", "count()", "countIf(_found)"];
    let counts = [&counts[..], &["maxIf(_number, _found)"]].concat();
    let found = counted(database, &counts, groups.to_string()).await?;
    let ends = ["count()", &format!("min({number})"), &format!("max({number})")];
    let range = counted(database, &ends, theirs).await?;
    let text = |receipt: &Receipt, at| Some(cell(receipt.rows.first()?, at)?.to_owned());
    let value = |receipt, at| text(receipt, at)?.parse::<f64>().ok();
    let shares = || {
        let (least, parts) = (value(&range, 1)?, other_rows.div_ceil(MOST_KEYS).max(1) as f64);
        let span = value(&range, 2)? - least + 1.0;
        let density = value(&range, 0)? * parts / span;
        Some([density, (value(&found, 4)? - least + 1.0) / span, least / span])
    };
    let shares = (0..3).map(|at| Some(shares()?[at].to_string()));
    let cells = (0..4).map(|at| text(&found, at)).chain(shares).collect();
    let columns = ["rows", "matched_rows", "keys", "matched_keys", "density", "reach", "offset"];
    Ok(Receipt { sql: found.sql.clone(), ..table(&columns, vec![cells]) })
}

fn table(columns: &[&str], rows: Vec<Vec<Option<String>>>) -> Receipt {
    let column = |name: &&str| Column { name: (*name).into(), r#type: "Nullable(String)".into() };
    Receipt {
        kind: ReceiptKind::Schema.into(),
        columns: columns.iter().map(column).collect(),
        rows: rows.iter().map(|cells| row(cells.iter().map(Option::as_deref))).collect(),
        ..Receipt::default()
    }
}
