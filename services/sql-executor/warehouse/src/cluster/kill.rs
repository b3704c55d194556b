//! Takes a confirmed KILL to the replica that has its target.

use plumbline_proto::{Code, Error};
use plumbline_sql::quote_name;

use crate::clickhouse::KILL_TRIES;
use crate::{Guarded, Identity, Job, Result, Rows, Warehouse};

pub enum Killed {
    /// The server's list of what it was told to stop.
    Found(Rows),
    /// The statement went to every replica, through the cluster's DDL queue.
    OnCluster(Rows),
    /// No server has the target any more.
    Gone(Rows),
}

impl Warehouse {
    /// It fails if the target may still be running on a replica that could not be reached.
    pub async fn kill(&self, job: &Job, statement: &Guarded) -> Result<Killed> {
        let tries = if self.host(job)?.servers().await.len() > 1 { KILL_TRIES } else { 1 };
        let mut session = self.session_of(Identity::Control, job).await?;
        session.unpool();
        let mut rows = Rows::default();
        for _ in 0..tries {
            rows = session.fetch(statement.sql()).await?;
            if !rows.rows.is_empty() {
                return Ok(Killed::Found(rows));
            }
        }
        drop(session);
        let (verb, condition) = statement.sql().split_once(" WHERE ").unwrap_or_default();
        let table = match verb {
            "KILL QUERY" => "system.processes WHERE",
            _ => "system.mutations WHERE NOT is_done AND",
        };
        let search = statement.with_sql(format!("SELECT 1 FROM {table} {condition}"));
        let nodes = self.nodes(job, Some(job.host_id)).await?;
        for node in &nodes.seen {
            let Some(replica) = &node.replica else { continue };
            if self.run(&node.job(job), &search).await?.rows.is_empty() {
                continue;
            }
            let everywhere =
                format!("{verb} ON CLUSTER {} WHERE {condition}", quote_name(&replica.cluster));
            let sent = self.execute(Identity::Control, job, &statement.with_sql(everywhere)).await;
            return sent.map(Killed::OnCluster).map_err(|error| {
                let message = format!(
                    "It is still running on {}, which the address doesn't lead to, and ON CLUSTER \
                     failed: {} Run the statement on that replica.",
                    node.label, error.message
                );
                Error::new(Code::Unavailable, message)
            });
        }
        let Some(unseen) = nodes.unseen.first() else { return Ok(Killed::Gone(rows)) };
        let message = format!(
            "It was not found, but may be running on {}. {}",
            unseen.label, unseen.reason.message
        );
        Err(Error::new(Code::Unavailable, message))
    }
}
