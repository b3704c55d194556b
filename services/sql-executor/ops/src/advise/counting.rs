//! Counts the rows of a table that meet some conditions. Only the counts leave the server.

use std::collections::BTreeMap;

use plumbline_proto::{Code, cell};
use plumbline_warehouse::Result;

use super::effects::Effect;
use super::note::Note;
use super::shape::Shape;
use crate::explain::without_values;
use crate::probe::Probe;

const NOT_CALLERS: &str = "A count by a condition of yours could show the table's values, and none \
    of your domains has the table.";

/// Which tables' rows the caller may read outside the ops domain.
#[derive(Clone, Debug, Default)]
pub struct DataAccess {
    pub is_admin: bool,
    /// The tables of the caller's domains, each with its domain's ClickHouse role.
    pub roles: BTreeMap<String, Option<String>>,
}

impl Probe<'_> {
    /// The probe under which the caller may look at a table's rows, if there is one.
    pub fn as_reader_of(&self, table: &str) -> Option<Self> {
        let mut probe = self.clone();
        probe.job.domain_role = match self.access.roles.get(table) {
            Some(role) => role.clone(),
            None if self.access.is_admin => None,
            None => return None,
        };
        Some(probe)
    }
}

/// The first row of a statement that gives only counts, or else why it can't be had.
pub async fn counts(
    probe: &Probe<'_>,
    shape: &Shape,
    sql: &str,
) -> Result<Result<Vec<f64>, String>> {
    let probe = probe.as_reader_of(&shape.name()).unwrap_or_else(|| probe.clone());
    match probe.sample(&shape.name(), sql).await {
        Ok(rows) => {
            let count = |index| cell(rows.rows.first()?, index)?.parse().ok();
            let counts: Option<_> = (0..rows.columns.len()).map(count).collect();
            Ok(counts.ok_or_else(|| "The server gave no count.".to_owned()))
        }
        Err(error) if [Code::Cancelled, Code::SourceUnavailable].contains(&error.code()) => {
            Err(error)
        }
        Err(error) if error.code == Code::SqlError => Ok(Err(without_values(&error).message)),
        Err(error) => Ok(Err(error.message)),
    }
}

/// What an effect comes to on the table as it is now.
pub async fn measure(
    probe: &Probe<'_>,
    shape: &Shape,
    subject: &str,
    effect: &Effect,
) -> Result<Note> {
    let sql = format!("SELECT count() FROM {} WHERE {}", shape.quoted(), effect.condition);
    let counted = match effect.is_callers && probe.as_reader_of(&shape.name()).is_none() {
        true => Err(NOT_CALLERS.to_owned()),
        false => counts(probe, shape, &sql).await?,
    };
    let note =
        |key| Note::new(key, subject).with("column", &effect.column).with("rows", shape.rows);
    let note = match counted.map(|counts| counts.iter().sum::<f64>()) {
        Ok(count) if count > 0.0 => {
            let percent = format!("{:.1}", 100.0 * count / shape.rows.max(count));
            note(effect.key).with("count", count).with("percent", percent)
        }
        Ok(_) => note("none_affected"),
        Err(reason) => note("uncounted").with("reason", reason),
    };
    Ok(note.with("host", probe.warehouse.host_label(probe.job.host_id)).with_statement(sql))
}
