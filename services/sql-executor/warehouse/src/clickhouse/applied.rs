//! Checks that a session's roles and limits reach the server. They travel as URL parameters, and
//! a proxy such as chproxy silently drops those that it doesn't know.

use plumbline_proto::{Code, Error, Reason, cell};
use plumbline_sql::quote_text;

use super::{Reader, Session};
use crate::Result;

/// A proxy may set these itself, so any lower value will do.
const LIMITS: [&str; 3] = ["max_execution_time", "max_rows_to_read", "readonly"];

impl Reader {
    /// Roles are checked each time. The rest is checked once for as long as this reader is kept.
    pub async fn require_applied(&self, session: &Session) -> Result<()> {
        let mut sent = Vec::new();
        if !session.roles.is_empty() {
            let roles: Vec<_> = session.roles.iter().map(|role| quote_text(role)).collect();
            let roles = roles.join(", ");
            let same = format!("arraySort(currentRoles()) = arraySort(arrayDistinct([{roles}]))");
            sent.push(("role", same, "1"));
        }
        if let Some(database) = &session.database {
            sent.push(("database", "currentDatabase()".to_owned(), database));
        }
        for (name, value) in session.settings.iter().filter(|(name, _)| matters(name)) {
            sent.push((name, format!("getSetting({})", quote_text(name)), value));
        }
        let names: Vec<String> = sent.iter().map(|(name, ..)| (*name).to_owned()).collect();
        let is_known = session.roles.is_empty() && self.applied.lock().await.contains(&names);
        if sent.is_empty() || is_known {
            return Ok(());
        }
        let asked: Vec<&str> = sent.iter().map(|(_, sql, _)| sql.as_str()).collect();
        let found = session.fetch(&format!("SELECT {}", asked.join(", "))).await?;
        let lost = sent.iter().enumerate().filter(|(index, (name, _, wanted))| {
            let actual = found.rows.first().and_then(|row| cell(row, *index));
            !actual.is_some_and(|actual| took_effect(name, wanted, actual))
        });
        let lost: Vec<&str> = lost.map(|(_, (name, ..))| *name).collect();
        if !lost.is_empty() {
            return Err(dropped(&lost));
        }
        self.applied.lock().await.insert(names);
        Ok(())
    }
}

/// Whether a query that ran without this setting could be unbounded, or give another result.
fn matters(name: &str) -> bool {
    let is_overflow = name.contains("overflow_mode") && !name.starts_with("param_");
    LIMITS.contains(&name) || is_overflow || ["join_use_nulls", "extremes"].contains(&name)
}

fn took_effect(name: &str, wanted: &str, actual: &str) -> bool {
    match (wanted.parse::<f64>(), actual.parse::<f64>()) {
        (Ok(wanted), Ok(actual)) if LIMITS.contains(&name) => actual > 0.0 && actual <= wanted,
        _ => wanted == actual || matches!((wanted, actual), ("1", "true") | ("0", "false")),
    }
}

fn dropped(names: &[&str]) -> Error {
    let other_way = match names.iter().any(|name| ["role", "database"].contains(name)) {
        true => "",
        false => ", or give the reader a profile with readonly = 1 and its own limits",
    };
    let message = format!(
        "ClickHouse did not apply what was sent with the query ({}), so nothing was run. A proxy \
         in front of it may be dropping URL parameters. Have the proxy pass them on, or point \
         CLICKHOUSE_HOST at ClickHouse itself{other_way}.",
        names.join(", ")
    );
    Error::new(Code::AccessDenied, message).due_to(Reason::SettingsDropped)
}
