//! Listed rows show their times as they are stored, which needn't be in the asker's zone.

use plumbline_proto::{Receipt, cell};

use crate::database::Database;
use crate::lists::{distinct, list};

/// Says which zone the times of a list of rows are in, if it has any.
pub async fn note(rows: &Receipt, source: &impl Database) -> Option<String> {
    let times = rows.columns.iter().filter(|column| column.r#type.contains("DateTime"));
    let times: Vec<_> = times.map(|it| (it.name.as_str(), it.r#type.split('\'').nth(1))).collect();
    if times.is_empty() || rows.rows.is_empty() {
        return None;
    }
    let mut of_server = "the server's".to_owned();
    if times.iter().any(|(_, zone)| zone.is_none())
        && let Ok(found) = source.inspect("SELECT timezone()", &[]).await
        && let Some(zone) = found.rows.first().and_then(|row| cell(row, 0))
    {
        zone.clone_into(&mut of_server);
    }
    let zones = distinct(times.iter().map(|(_, zone)| zone.unwrap_or(&of_server)));
    if let [only] = zones[..] {
        return Some(format!("The rows' times are in {only} time."));
    }
    let each =
        times.iter().map(|(name, zone)| format!("{} for {name}", zone.unwrap_or(&of_server)));
    Some(format!("The rows' time zones are {}.", list(&each.collect::<Vec<_>>(), "and")))
}
