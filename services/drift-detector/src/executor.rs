//! Calls on the sql-executor, and the baselines that their results are held against.

use std::time::Duration;

use plumbline_bus::{Body, Key, Kind, Shelf, Step, question_id};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{Code, Error, Receipt, SourceCall, SourceRequest, WatchCall, source_call};
use uuid::Uuid;

use crate::Detector;

/// A little more than the executor gives a call.
const PATIENCE: Duration = Duration::from_secs(40);

impl Detector {
    /// Makes a call under a domain's rights.
    pub async fn watch(&self, domain: &str, watch: Watch) -> Result<Receipt, Error> {
        let (id, party) = (Uuid::new_v4().simple().to_string(), self.bus.identity().party());
        let key = |kind| Key::new(&id, kind, &party, Step::first_leg().call(1));
        let kind = Some(source_call::Kind::Watch(WatchCall { kind: Some(watch) }));
        let call = Some(SourceCall { host_id: None, kind });
        let request = SourceRequest { call, domain: domain.to_owned(), ..Default::default() };
        let (asking, answering) = (key(Kind::Request), key(Kind::Receipt));
        let reply = tokio::time::timeout(PATIENCE, self.bus.call(&asking, &request, &answering));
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

    pub async fn baseline<T: Body>(&self, look: &str) -> Result<Option<T>, Error> {
        self.bus.record(Shelf::BASELINES, &question_id(&[look])).await.map_err(unavailable)
    }

    /// Stores what `change` makes of a look's baseline, if that is another.
    pub async fn rebase<T: Body + Clone + PartialEq>(
        &self,
        look: &str,
        mut change: impl FnMut(Option<&T>) -> Option<T>,
    ) -> Result<(), Error> {
        let change = |old: Option<T>| change(old.as_ref()).filter(|new| old.as_ref() != Some(new));
        let id = question_id(&[look]);
        self.bus.change_record(Shelf::BASELINES, &id, change).await.map(drop).map_err(unavailable)
    }
}

fn unavailable(error: anyhow::Error) -> Error {
    Error::new(Code::Unavailable, format!("NATS failed: {error:#}."))
}
