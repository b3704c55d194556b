//! Keeps hidden values out of what the system tables show: the text of queries, errors and logs,
//! and the names of partitions. A text column counts as revealing unless it is listed as harmless.
//!
//! A caller's or a model's SQL may not use such a column. Plumbline's own SQL reads it masked.

use std::sync::LazyLock;

use plumbline_proto::cell;
use plumbline_sql::{HiddenColumns, quote_name, quote_text};
use regex::Regex;
use uuid::Uuid;

use super::derived::mentions;
use crate::Result;
use crate::clickhouse::Session;

/// The warning on a result that was read from masked system tables.
pub const MASKED: &str = "The context hides some columns, so values in queries, error and \
    log messages, and the names of partitions that could show those columns are masked.";

/// The parts of an error message that the diagnoses need, and that quote no value.
const SAFE_PHRASES: &str = r"Too many parts \([\d. A-Za-z]*\) in table '[^ ']+|(?:\(total\) )?[mM]emory limit (?:\(total\) )?exceeded";
const ERROR_NAME: &str = r"( \([A-Z][A-Z0-9_]+\))(?: \(version |$)";
/// A statement that failed with UNKNOWN_IDENTIFIER or SYNTAX_ERROR may have values outside quotes.
const MISREAD: &str = "exception_code IN (47, 62)";

static SOURCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(FROM|JOIN)\s+system\.(\w+)").expect("valid"));
static WILDCARD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:SELECT|[,.])\s*\*|COLUMNS\(").expect("valid"));

/// What a column of a system table can show.
#[derive(Clone, Copy, PartialEq)]
enum Shows {
    Nothing,
    Statements,
    Partitions,
    /// A partition, if the value has a part's name in it.
    TaskNames,
    /// When a part's rows expire, which follows from their values.
    Expiry,
    Anything,
}

struct Column {
    name: String,
    r#type: String,
    shows: Shows,
}

/// Whether `name` is under the heading `list` in `system.txt`.
fn is_listed(list: &str, name: &str) -> bool {
    let mut lists = include_str!("system.txt").split("\n[").skip(1);
    let lines = lists.find_map(|it| it.strip_prefix(list)?.strip_prefix(']')).unwrap_or_default();
    let mut names = lines.lines().filter(|it| !it.starts_with('#')).flat_map(str::split_whitespace);
    names.any(|it| it.strip_suffix('*').map_or(it == name, |start| name.starts_with(start)))
}

fn classify(table: &str, column: &str, r#type: &str) -> Shows {
    let is_in = |list| is_listed(list, column) || is_listed(list, &format!("{table}.{column}"));
    if is_in("harmless columns") {
        Shows::Nothing
    } else if is_in("statements") {
        Shows::Statements
    } else if is_in("partitions") {
        Shows::Partitions
    } else if is_in("task names") {
        Shows::TaskNames
    } else if is_in("expiry") {
        Shows::Expiry
    } else if r#type.contains("String") || column.contains("ttl_info") {
        Shows::Anything
    } else {
        Shows::Nothing
    }
}

/// The columns of `system.TABLE`. There are none to consider if the whole table is harmless.
async fn columns(session: &Session, table: &str) -> Result<Vec<Column>> {
    if is_listed("harmless tables", table) {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT name, type FROM system.columns WHERE database = 'system' AND table = {}",
        quote_text(table)
    );
    let has_hidden_partitions =
        session.job.replica.is_some() || !session.derived.with_hidden_partitions().is_empty();
    let column = |row| {
        let [name, r#type] = [0, 1].map(|index| cell(row, index).unwrap_or_default().to_owned());
        let shows = match classify(table, &name, &r#type) {
            Shows::Partitions | Shows::TaskNames if !has_hidden_partitions => Shows::Nothing,
            shows => shows,
        };
        Column { name, r#type, shows }
    };
    Ok(session.fetch(&sql).await?.rows.iter().map(column).collect())
}

/// The columns of `system.TABLE` that could show a hidden value.
pub(super) async fn hidden_in(session: &Session, table: &str) -> Result<HiddenColumns> {
    let columns = columns(session, table).await?.into_iter();
    Ok(HiddenColumns::new(columns.filter(|it| it.shows != Shows::Nothing).map(|it| it.name)))
}

/// One of Plumbline's own statements, in which each system table with revealing columns is replaced
/// by a subquery that masks them. `None` if it uses no such column.
pub(super) async fn masked(session: &Session, sql: &str) -> Result<Option<String>> {
    // Equal names stay equal within the statement, and a guess can't be checked against them.
    let key = quote_text(&Uuid::new_v4().to_string());
    let tables =
        Vec::from_iter(session.derived.with_hidden_partitions().into_iter().map(quote_text));
    let affected = session.job.hidden.keys().chain(session.derived.affected());
    let affected = Vec::from_iter(affected.map(|table| quote_text(table)));
    // Another replica may have derived tables that this server's catalogue lacks.
    let knows_tables = session.job.replica.is_none();
    let (mut masked, mut copied) = (String::new(), 0);
    for source in Vec::from_iter(SOURCE.captures_iter(sql)) {
        let all = columns(session, &source[2]).await?;
        let is_used = |it: &&Column| WILDCARD.is_match(sql) || mentions(sql, &it.name);
        if all.iter().filter(is_used).all(|it| it.shows == Shows::Nothing) {
            continue;
        }
        let has = |name: &str| all.iter().any(|it| it.name == name);
        let select = |column: &Column| {
            let name = quote_name(&column.name);
            let mask = mask(column, &key, has("exception_code"));
            match column.shows {
                Shows::Nothing => name,
                Shows::Expiry if knows_tables && has("database") && has("table") => format!(
                    "if(concat(database, '.', table) IN ({}), NULL, {name}) AS {name}",
                    affected.join(", ")
                ),
                Shows::Expiry => format!("if(1, NULL, {name}) AS {name}"),
                Shows::Partitions if knows_tables && has("database") && has("table") => format!(
                    "if(concat(database, '.', table) IN ({}), {mask}, {name}) AS {name}",
                    tables.join(", ")
                ),
                _ => format!("{mask} AS {name}"),
            }
        };
        let list = Vec::from_iter(all.iter().filter(is_used).map(select)).join(", ");
        let place = source.get_match();
        masked += &sql[copied..place.start()];
        masked += &format!("{} (SELECT {list} FROM system.{})", &source[1], &source[2]);
        copied = place.end();
    }
    Ok((copied > 0).then(|| masked + &sql[copied..]))
}

/// An expression for the column without the values that it could show. Empty text stays empty.
fn mask(column: &Column, key: &str, has_error_code: bool) -> String {
    let name = quote_name(&column.name);
    let is_text = column.r#type.contains("String")
        && !["Array", "Map", "Tuple"].iter().any(|it| column.r#type.contains(it));
    let stand_in = format!("concat('hidden-', lower(hex(sipHash64({key}, {name}))))");
    let text = match column.shows {
        _ if !is_text => return format!("defaultValueOfArgumentType({name})"),
        Shows::Partitions => stand_in,
        Shows::TaskNames => {
            format!("if(match({name}, '::|_[0-9]+_[0-9]+_[0-9]'), {stand_in}, {name})")
        }
        Shows::Statements => {
            let plain = format!("replaceAll(normalizeQuery({name}), '?..', '?')");
            // An INSERT's rows follow its format's name, with no quotes around them.
            let plain =
                format!(r"replaceRegexpOne({plain}, '(?is)(\\bFORMAT\\s+\\w+)\\s.*', '\\1')");
            if has_error_code { format!("if({MISREAD}, '[HIDDEN]', {plain})") } else { plain }
        }
        _ => format!(
            "concat(trimRight(concat('[HIDDEN] ', extract({name}, {}))), extract({name}, {}))",
            quote_text(SAFE_PHRASES),
            quote_text(ERROR_NAME)
        ),
    };
    format!("if({name} = '', '', {text})")
}
