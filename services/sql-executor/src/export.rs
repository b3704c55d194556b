//! Streams a statement's whole result to the gateway. The gateway asks for each chunk, so a slow
//! client slows the query and fills nobody's memory.
//!
//! The first reply only names the call for the chunks. So the gateway knows how to stop an export
//! before its query starts.

use std::time::Duration;

use anyhow::{Context, Result};
use bytes::{Bytes, BytesMut};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use plumbline_bus::Call;
use plumbline_proto::{
    Code, Error, ExportCall, ExportChunk, SourceCall, SourceRequest, source_call,
};
use plumbline_warehouse::Export;
use tokio::time::{Instant, timeout};
use uuid::Uuid;

use crate::Executor;
use crate::grant::Grant;

/// Half of NATS's default limit on a message.
const CHUNK_BYTES: usize = 512 * 1024;
/// How long the gateway may take to ask for the next chunk.
const CLIENT_PATIENCE: Duration = Duration::from_secs(60);
/// After this long with no data, the reply is an empty chunk. Each side then knows that the other lives.
const HEARTBEAT: Duration = Duration::from_secs(5);

impl Executor {
    /// The warehouse bounds how many run, and one that waits for its turn holds no rows.
    pub async fn serve_exports(&self) -> Result<()> {
        let export = |call| async {
            if let Err(error) = self.export(call).await {
                tracing::warn!(error = format!("{error:#}"), "an export stopped");
            }
        };
        self.bus.calls("export").await?.for_each_concurrent(None, export).await;
        Ok(())
    }

    async fn export(&self, call: Call) -> Result<()> {
        let ExportCall { request, format, question_id } = call.decode()?;
        let request = request.context("the export has no request")?;
        let mut grant = self.gateway_grant(&question_id, &request).await?;
        grant.job.deadline = Instant::now() + self.export_time;
        let file = stream::once(self.start_export(grant, request, format)).try_flatten().boxed();

        let next = format!("export-{}", Uuid::new_v4().simple());
        let calls = self.bus.calls(&next).await?;
        let mut stops = self.bus.calls(&format!("{next}-stop")).await?;
        call.reply(&ExportChunk { next: next.clone(), ..Default::default() }).await?;
        // Dropping the file's stream kills its query.
        tokio::select! {
            sent = send(file, calls, &next) => sent,
            Some(stop) = stops.next() => stop.reply(&()).await,
        }
    }

    async fn start_export(
        &self,
        grant: Grant,
        request: SourceRequest,
        format: String,
    ) -> Result<Export, Error> {
        let Some(SourceCall { kind: Some(source_call::Kind::Sql(call)), .. }) = request.call else {
            return Err(Error::new(Code::InvalidArgument, "The export has no statement."));
        };
        let format = format.parse()?;
        if call.postgres {
            return self.warehouse.export_postgres(&grant.postgres_job(), &call.sql, format).await;
        }
        let job = self.reader(&grant).job_for(&call.sql).await;
        let guarded = self.warehouse.guard(&job, &call.sql).await?;
        self.warehouse.export(&grant.narrowed_to(guarded.tables())?.job, &guarded, format).await
    }
}

/// Answers each call with the file's next bytes, until its end or its error.
async fn send(
    file: impl Stream<Item = Result<Bytes, Error>> + Unpin,
    mut calls: impl Stream<Item = Call> + Unpin,
    next: &str,
) -> Result<()> {
    let (mut file, mut buffer) = (file.fuse(), BytesMut::new());
    loop {
        let call = timeout(CLIENT_PATIENCE, calls.next()).await.ok().flatten();
        let call = call.context("the client has stopped reading")?;
        let fill = async {
            while buffer.len() <= CHUNK_BYTES
                && let Some(piece) = file.try_next().await?
            {
                buffer.extend_from_slice(&piece);
            }
            Ok(())
        };
        if let Ok(Err(error)) = timeout(HEARTBEAT, fill).await {
            return call.reply(&ExportChunk { error: Some(error), ..Default::default() }).await;
        }
        let data = buffer.split_to(buffer.len().min(CHUNK_BYTES)).to_vec();
        if file.is_done() && buffer.is_empty() {
            return call.reply(&ExportChunk { data, ..Default::default() }).await;
        }
        call.reply(&ExportChunk { data, next: next.to_owned(), error: None }).await?;
    }
}
