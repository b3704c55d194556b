//! The columns that mark a row as deleted, known by their names.

use plumbline_proto::{ColumnFacts, DeleteMarker, Merging, Storage};

use crate::sql::{Type, name};

const MARKERS: &str = include_str!("markers.txt");

/// Adds the table's markers and, if its engine has no version column, their tool's.
pub fn add(storage: &mut Storage, columns: &[ColumnFacts]) {
    let find = |name: &str| columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    for line in MARKERS.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let Some((column, holds)) = words.next().and_then(find).zip(words.next()) else { continue };
        let is_engines = column.name == storage.sign
            || storage.delete_markers.iter().any(|marker| marker.column == column.name);
        if !column.name.starts_with('_') && storage.merging() != Merging::Replacing {
            continue;
        }
        if storage.version.is_empty() && storage.merging() != Merging::Collapsing {
            storage.version = words.find_map(find).map(|it| it.name.clone()).unwrap_or_default();
        }
        let live = live(column, holds).filter(|_| !is_engines);
        storage.delete_markers.extend(live.map(|live| DeleteMarker {
            column: column.name.clone(),
            live,
            by_engine: false,
            marks_current: holds == "current",
        }));
    }
}

/// The condition for a row that is not deleted. None if the column's type doesn't fit a marker.
fn live(column: &ColumnFacts, holds: &str) -> Option<String> {
    let (found, sql) = (Type::parse(&column.r#type), name(&column.name));
    let or = |sql: &str, blank: &str| match found.nullable {
        true => format!("ifNull({sql}, {blank})"),
        false => sql.to_owned(),
    };
    let is_whole = found.is_any(&["Bool", "Int", "UInt"]);
    let text = format!("lower({})", or(&format!("toString({sql})"), "''"));
    Some(match holds {
        "flag" if is_whole => format!("{} = 0", or(&sql, "0")),
        "flag" if found.is_text() => format!("{text} NOT IN ('true', 't', '1')"),
        "current" if is_whole => format!("{} = 1", or(&sql, "1")),
        "sign" if is_whole => format!("{} >= 0", or(&sql, "0")),
        "operation" if found.is_text() => {
            format!("{text} NOT IN ('d', 'delete', 'update_preimage')")
        }
        "time" if found.is_text() => format!("{} = ''", or(&sql, "''")),
        "time" => format!("{} = 0", or(&format!("toInt64({sql})"), "0")),
        _ => return None,
    })
}
