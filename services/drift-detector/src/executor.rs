//! Sends requests to the sql-executor, and stores the baselines with which their results are compared.

use std::time::Duration;

use plumbline_bus::{Body, Key, Kind, RecordKind, Step, question_id};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{Code, Error, Receipt, SourceCall, SourceRequest, WatchCall, source_call};
use uuid::Uuid;

use crate::Detector;

/// A little longer than the sql-executor's own time limit for a call.
const TIMEOUT: Duration = Duration::from_secs(40);

impl Detector {
    /// Sends a request to the sql-executor, which runs it with the domain's rights.
    pub async fn watch(&self, domain: &str, watch: Watch) -> Result<Receipt, Error> {
        let (id, party) = (Uuid::new_v4().simple().to_string(), self.bus.identity().party());
        let key = |kind| Key::new(&id, kind, &party, Step::first_attempt().call(1));
        let kind = Some(source_call::Kind::Watch(WatchCall { kind: Some(watch) }));
        let call = Some(SourceCall { host_id: None, kind });
        let request = SourceRequest { call, domain: domain.to_owned(), ..Default::default() };
        let (asking, answering) = (key(Kind::Request), key(Kind::Receipt));
        let reply = tokio::time::timeout(TIMEOUT, self.bus.call(&asking, &request, &answering));
        let silent = |_| Error::new(Code::Unavailable, "The sql-executor does not answer.");
        let mut receipt: Receipt = reply.await.map_err(silent)?.map_err(unavailable)?;
        match receipt.error.take() {
            Some(error) => Err(error),
            None if receipt.truncated => {
                Err(Error::new(Code::TooLarge, "The result is too large."))
            }
            None => Ok(receipt),
        }
    }

    pub async fn baseline<T: Body>(&self, check: &str) -> Result<Option<T>, Error> {
        self.bus.record(RecordKind::BASELINES, &question_id(&[check])).await.map_err(unavailable)
    }

    /// Applies `change` to a check's baseline, and stores the result if it differs.
    pub async fn update_baseline<T: Body + Clone + PartialEq>(
        &self,
        check: &str,
        mut change: impl FnMut(Option<&T>) -> Option<T>,
    ) -> Result<(), Error> {
        let change = |old: Option<T>| change(old.as_ref()).filter(|new| old.as_ref() != Some(new));
        let id = question_id(&[check]);
        self.bus
            .change_record(RecordKind::BASELINES, &id, change)
            .await
            .map(drop)
            .map_err(unavailable)
    }
}

fn unavailable(error: anyhow::Error) -> Error {
    Error::new(Code::Unavailable, format!("NATS failed: {error:#}."))
}
