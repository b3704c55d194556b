//! The gateway's calls on the warehouse for onboarding. The command line holds no database secret.

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{Bundle, InspectRequest, PublishRequest, Receipt, Row, SourceCall, cell};

/// How many calls run at once. People's questions share the same connections.
pub const AT_ONCE: usize = 4;

pub struct Inspector {
    client: Client,
    host_id: u32,
    /// The stored bundle that calls are read against. Empty means the published context.
    commit: String,
}

impl Inspector {
    pub fn new(host_id: u32) -> Result<Self> {
        Ok(Self { client: Client::from_env()?, host_id, commit: String::new() })
    }

    /// For a bundle that the gateway has stored.
    pub fn of_stored(client: &Client, commit: &str) -> Self {
        Self { client: client.clone(), host_id: 0, commit: commit.to_owned() }
    }

    /// Has the gateway store a bundle for later calls. Nothing is published.
    pub async fn with_bundle(self, Bundle { commit, files }: Bundle) -> Result<Self> {
        let request = PublishRequest { commit, files, store_only: true, ..Default::default() };
        self.client.publish(&request).await?;
        Ok(Self { commit: request.commit, ..self })
    }

    pub async fn call(&self, domain: &str, kind: Kind) -> Result<Receipt> {
        let call = Some(SourceCall { host_id: Some(self.host_id), kind: Some(kind) });
        let (context_commit, domain) = (self.commit.clone(), domain.to_owned());
        self.client.inspect(&InspectRequest { call, context_commit, domain }).await
    }
}

/// The named cells of each row. NULL, or a column that this server lacks, reads as empty.
pub fn fields<'a, const N: usize>(
    receipt: &'a Receipt,
    names: [&str; N],
) -> impl Iterator<Item = [&'a str; N]> + use<'a, N> {
    let places = names.map(|name| receipt.columns.iter().position(|column| column.name == name));
    let read = move |row: &'a Row| {
        places.map(|place| place.and_then(|place| cell(row, place)).unwrap_or_default())
    };
    receipt.rows.iter().map(read)
}
