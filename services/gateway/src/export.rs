//! Streams the whole result of one of an answer's queries, and stops the query if the client leaves.

use std::time::Duration;

use bytes::Bytes;
use futures::stream::{self, BoxStream, StreamExt};
use plumbline_bus::{Bus, Identity};
use plumbline_proto::{Caller, Error, ExportCall, ExportChunk};

use crate::Gateway;
use crate::answers::Question;
use crate::error::ApiError;
use crate::sources::{scope_of, statement_of};

/// The executor replies every few seconds, with an empty chunk if it has no data yet.
const CHUNK_PATIENCE: Duration = Duration::from_secs(60);

impl Gateway {
    pub async fn export(
        &self,
        caller: Caller,
        question: &Question,
        receipt_id: &str,
        format: String,
    ) -> Result<BoxStream<'static, Result<Bytes, Error>>, ApiError> {
        self.admit(&caller, None).await?;
        let answer = self.answer(question).await?;
        let receipt = answer.receipts.iter().find(|receipt| receipt.id == receipt_id);
        let again =
            receipt.and_then(|receipt| Some((scope_of(question, receipt), statement_of(receipt)?)));
        let (scope, call) =
            again.ok_or_else(|| ApiError::not_found("The answer has no query with that id."))?;
        let request = Some(self.source_request(caller, scope, call).await?);
        let call = ExportCall { request, format, question_id: question.id.clone() };
        let opened = self.bus.ask(&Identity::Executor, "export", &call, CHUNK_PATIENCE).await?;
        let mut export = Export { bus: self.bus.clone(), next: String::new() };

        // The first bytes are awaited here, so that a refusal can still be the response's status.
        let first = match export.take(opened)? {
            None => export.read().await?,
            data => data,
        };
        let rest = stream::try_unfold(export, async |mut export| {
            let data = export.read().await.map_err(|error| error.error)?;
            Ok(data.map(|data| (data, export)))
        });
        Ok(stream::iter(first.map(Ok)).chain(rest).boxed())
    }
}

/// An export that the executor has begun. Dropping it before its end stops it.
struct Export {
    bus: Bus,
    /// The call that gives the next chunk. Empty at the end.
    next: String,
}

impl Export {
    async fn read(&mut self) -> Result<Option<Bytes>, ApiError> {
        while !self.next.is_empty() {
            let chunk = self.bus.ask(&Identity::Executor, &self.next, &(), CHUNK_PATIENCE).await?;
            if let Some(data) = self.take(chunk)? {
                return Ok(Some(data));
            }
        }
        Ok(None)
    }

    fn take(&mut self, chunk: ExportChunk) -> Result<Option<Bytes>, Error> {
        self.next = chunk.next;
        chunk.error.map_or(Ok((!chunk.data.is_empty()).then(|| chunk.data.into())), Err)
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        if !self.next.is_empty() {
            let (bus, stop) = (self.bus.clone(), format!("{}-stop", self.next));
            // If this is lost, the executor gives the export up when no more chunks are asked for.
            tokio::spawn(async move {
                bus.ask::<()>(&Identity::Executor, &stop, &(), CHUNK_PATIENCE).await.is_ok()
            });
        }
    }
}
