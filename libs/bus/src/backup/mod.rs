//! Backups of the streams, as JetStream's own snapshots, so that sequences and the queues'
//! positions survive. All of it needs the admin identity.

mod folder;
mod restore;
mod resume;
mod snapshot;

use anyhow::{Context, Result};
pub use folder::{Backup, Draft, Manifest, StreamCopy};
use jiff::Timestamp;
use plumbline_proto::FORMAT;

use crate::Bus;

/// Snapshots are taken one after another, so each stream comes before those that it refers to: a
/// record may hold a sequence of the ledger, and an entry the commit of a bundle.
pub(crate) const STREAMS: [&str; 3] = ["RECORDS", "LEDGER", "CONTEXT"];

/// The description of a stream until all of its backup is restored.
pub(crate) const UNFINISHED: &str = "Plumbline is restoring this stream";

impl Bus {
    /// Writes each stream into the backup. The services may be running.
    pub async fn back_up(&self, draft: &mut Draft) -> Result<Manifest> {
        self.check_streams().await?;
        let (created_at, mut streams) = (format!("{:.0}", Timestamp::now()), Vec::new());
        for name in STREAMS {
            let copy = self.snapshot(name, draft.file(&folder::snapshot_of(name))?).await;
            streams.push(copy.with_context(|| format!("can't back up the stream {name}"))?);
        }
        Ok(Manifest { format: FORMAT, created_at, streams })
    }
}
