//! Backups of the streams, as JetStream's own snapshots, so that sequences and the queues'
//! positions survive. All of it needs the admin identity.

mod folder;
mod restore;
mod resume;
mod snapshot;

use anyhow::{Context, Result, ensure};
pub use folder::{Backup, Draft, Manifest, StreamCopy};
use jiff::Timestamp;
use plumbline_proto::FORMAT;

use crate::Bus;
use crate::layout::OLD_LEDGER;

/// The description of a stream until all of its backup is restored.
pub(crate) const UNFINISHED: &str = "Plumbline is restoring this stream";

impl Bus {
    /// Writes each stream into the backup. The services may be running. Streams that are not
    /// migrated yet give a backup of format 1.
    pub async fn back_up(&self, draft: &mut Draft) -> Result<Manifest> {
        self.check_streams().await?;
        let names: Vec<_> = self.streams().await?.into_iter().map(|it| it.config.name).collect();
        let format = if names.iter().any(|name| name == OLD_LEDGER) { 1 } else { FORMAT };
        ensure!(
            folder::is_whole(format, &names),
            "the streams are not set up, or their migration did not finish. \
             Run `plumbline setup streams`, or `plumbline up`"
        );
        let (created_at, mut streams) = (format!("{:.0}", Timestamp::now()), Vec::new());
        for name in &names {
            let copy = self.snapshot(name, draft.file(&folder::snapshot_of(name))?).await;
            streams.push(copy.with_context(|| format!("can't back up the stream {name}"))?);
        }
        Ok(Manifest { format, created_at, streams })
    }
}
