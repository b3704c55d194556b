//! Refuses a view, materialized view or partition that would show another table's hidden columns.

use plumbline_proto::{Code, Error, cell};

use super::{guard, quote};
use crate::rows::Cap;
use crate::{Job, Result, Warehouse};

impl Warehouse {
    /// A table that has its own `hidden_columns` is taken to hide what it must.
    pub(super) async fn check_derived_in_postgres(
        &self,
        job: &Job,
        tables: &[String],
    ) -> Result<()> {
        let unlisted = Vec::from_iter(tables.iter().filter(|it| !job.hidden.contains_key(*it)));
        if job.hidden.is_empty() || unlisted.is_empty() {
            return Ok(());
        }
        let list =
            |names: &[&String]| Vec::from_iter(names.iter().map(|it| quote(it, '\''))).join(", ");
        let hidden = list(&Vec::from_iter(job.hidden.keys()));
        let sql = format!(include_str!("sources.sql"), tables = list(&unlisted), hidden = hidden);
        let reply = self.postgres()?.read(job, Some(self.config.limits.time), None, &sql).await?;
        let found = reply.collect(Cap::METADATA).await?;
        let rows =
            found.rows.iter().map(|row| [0, 1, 2, 3].map(|at| cell(row, at).unwrap_or_default()));
        let rows = Vec::from_iter(rows);
        for table in unlisted {
            let reached = Vec::from_iter(rows.iter().filter(|[root, ..]| root == table));
            let (listed, others): (Vec<&[&str; 4]>, Vec<_>) =
                reached.iter().partition(|[_, name, ..]| job.hidden.contains_key(*name));
            let Some([_, source, ..]) = listed.first() else { continue };
            let tables = reached.iter().map(|[_, name, ..]| (*name).to_owned()).collect();
            let job = Job { tables, ..job.clone() };
            let mut is_clear = listed.iter().all(|[_, _, inherits, _]| *inherits == "false");
            for [.., select] in others.into_iter().filter(|[.., select]| !select.is_empty()) {
                is_clear = is_clear && self.keeps_clear(&job, select).await?;
            }
            if !is_clear {
                let message = format!(
                    "{table} could show hidden columns, because it is made from {source}. To allow \
                     queries on it, list the columns that would show them under `hidden_columns` \
                     in its table file."
                );
                return Err(Error::new(Code::AccessDenied, message));
            }
        }
        Ok(())
    }

    /// Whether a view's query would pass the guard's check of hidden columns.
    async fn keeps_clear(&self, job: &Job, select: &str) -> Result<bool> {
        let Ok(read) = guard(job, select) else { return Ok(false) };
        for (found, _) in &read.uses {
            if found.check(&self.hidden_in_postgres(job, &found.table).await?.0).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
