//! Looks at the warehouse through the gateway, since a client holds no database secret.

use anyhow::Result;
use plumbline_context::{Domain, Source, Table};
use plumbline_proto::source_call::Kind;
use plumbline_proto::{
    Bundle, Error, InspectRequest, PublishRequest, Receipt, Row, SourceCall, cell,
};
use serde::Serialize;

use crate::Client;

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

#[derive(Serialize)]
pub struct LiveCheck {
    pub table: String,
    pub check: String,
    pub ok: bool,
    pub detail: String,
    /// `warning` or `note`, for a check that passes and still has something to say.
    #[serde(skip)]
    pub remark: String,
}

/// Runs a table's metrics and declared checks on the warehouse.
pub async fn check_table(
    inspector: &Inspector,
    domain: &Domain,
    table: &Table,
) -> Result<Vec<LiveCheck>> {
    let live = |check: &str, ok, detail: &str| LiveCheck {
        table: table.table.clone(),
        check: check.to_owned(),
        ok,
        detail: detail.to_owned(),
        remark: String::new(),
    };
    // Describing comes first, so that a missing table is one mistake and not one for each metric.
    if let Err(error) = inspector.call(&domain.name, Kind::Describe(table.table.clone())).await {
        return Ok(vec![live("the table can be read", false, &about_table(error)?)]);
    }
    let mut checks = vec![live("the table can be read", true, "")];
    if table.source == Source::Clickhouse {
        match inspector.call(&domain.name, Kind::CheckTable(table.table.clone())).await {
            Ok(receipt) => {
                let rows = fields(&receipt, ["check", "ok", "detail", "remark"]);
                checks.extend(rows.map(|[check, ok, detail, remark]| LiveCheck {
                    remark: remark.to_owned(),
                    ..live(check, ok == "1", detail)
                }));
            }
            Err(error) => checks.push(live("its checks run", false, &about_table(error)?)),
        }
    }
    Ok(checks)
}

/// A refusal's message. A gateway that can't be reached is no mistake of the table's.
fn about_table(error: anyhow::Error) -> Result<String> {
    Ok(error.downcast::<Error>()?.message)
}
