//! The gateway's own requests to the sql-executor to open one source.

use plumbline_bus::{Bus, Key, Kind, Step};
use plumbline_proto::{
    AskRequest, Caller, Cancellation, Code, QueryRequest, Receipt, ReceiptKind, SourceCall,
    SourceRequest, SqlCall, source_call,
};
use prost::Message;

use crate::Gateway;
use crate::accept::new_id;
use crate::answers::Question;
use crate::backlog::Queue;
use crate::error::ApiError;

impl Gateway {
    pub async fn query(&self, caller: Caller, request: QueryRequest) -> Result<Receipt, ApiError> {
        self.admit(&caller, None).await?;
        let QueryRequest { sql, host_id, check_only, postgres } = request;
        let kind = source_call::Kind::Sql(SqlCall { sql, check_only, postgres });
        let call = SourceCall { host_id: Some(host_id), kind: Some(kind) };
        succeeded(self.open(self.source_request(caller, AskRequest::default(), call).await?).await?)
    }

    /// A request under the caller's rights as they are now, in `scope`'s domain and context.
    pub async fn source_request(
        &self,
        caller: Caller,
        scope: AskRequest,
        call: SourceCall,
    ) -> Result<SourceRequest, ApiError> {
        let domain = scope.domain.clone();
        Ok(SourceRequest {
            call: Some(call),
            acceptance: Some(self.acceptance(caller, scope).await?),
            domain,
            resolution: None,
        })
    }

    /// Has the executor open a source. The receipt may carry an error.
    pub async fn open(&self, request: SourceRequest) -> Result<Receipt, ApiError> {
        let id = new_id();
        let receipt_key = receipt_key(&id);
        let request_key = receipt_key.sibling(Kind::Request, receipt_key.step.clone());
        let caller = request.acceptance.as_ref().and_then(|it| it.caller.as_ref());
        let place = self.enter(&id, Queue::Queries, caller.map_or("", |it| &it.user))?;
        self.watch(place, self.config.deadline).await?;
        let mut guard = CancelOnDrop(Some((self.bus.clone(), Key::cancel(&id))));
        let receipt = tokio::time::timeout(
            self.config.deadline,
            self.bus.call(&request_key, &request, &receipt_key),
        );
        let late = |_| ApiError::new(Code::Timeout, "The sql-executor did not answer in time.");
        let receipt: Receipt = receipt.await.map_err(late)??;
        guard.disarm();
        self.end_query(&id, request.encoded_len() + receipt.encoded_len());
        Ok(receipt)
    }
}

pub fn receipt_key(id: &str) -> Key {
    Key::new(id, Kind::Receipt, Key::GATEWAY, Step::first_attempt().call(1))
}

pub fn succeeded(mut receipt: Receipt) -> Result<Receipt, ApiError> {
    receipt.error.take().map_or(Ok(receipt), |error| Err(error.into()))
}

/// The domain and context in which a receipt's source is opened again.
pub fn scope_of(question: &Question, receipt: &Receipt) -> AskRequest {
    let context_commit = question.accepted.request.context_commit.clone();
    AskRequest { domain: receipt.domain.clone(), context_commit, ..Default::default() }
}

/// The call that runs a receipt's statement again, verbatim.
pub fn statement_of(receipt: &Receipt) -> Option<SourceCall> {
    let postgres = receipt.kind() == ReceiptKind::Postgres;
    let call = SqlCall { sql: receipt.sql.clone(), check_only: false, postgres };
    let call =
        SourceCall { host_id: Some(receipt.host_id), kind: Some(source_call::Kind::Sql(call)) };
    (postgres || receipt.kind() == ReceiptKind::Sql).then_some(call)
}

/// Stops the query of a client that has gone: nobody else could ever ask for its result.
pub struct CancelOnDrop(pub Option<(Bus, Key)>);

impl CancelOnDrop {
    pub fn disarm(&mut self) {
        self.0 = None;
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some((bus, key)) = self.0.take() {
            tokio::spawn(async move { bus.write(&key, &Cancellation::default()).await.is_ok() });
        }
    }
}
