//! The checks on a real ClickHouse, with no other service.

mod banks;
mod limits;
mod server;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use plumbline_context::{Context, read_folder};
use plumbline_proto::{Receipt, SqlCheck};
use plumbline_testkit::ClickHouse;

use self::server::Reader;
use crate::{Asked, Warehouse};

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")
}

/// Loads a folder of `tests/` that has a schema and a context.
async fn load(server: &ClickHouse, name: &str) -> Context {
    let folder = tests_folder().join(name);
    server.script(&std::fs::read_to_string(folder.join("schema.sql")).unwrap()).await;
    Context::load(read_folder(&folder.join("context")).unwrap()).unwrap()
}

async fn check(
    reader: &Reader<'_>,
    through: &impl Warehouse,
    question: &str,
    receipt: &Receipt,
) -> Vec<SqlCheck> {
    let (context, timezone) = (reader.context, &reader.context.settings.timezone);
    let now = reader.as_of.parse::<Timestamp>().unwrap().in_tz(timezone).unwrap();
    let asked = Asked { context, question, earlier: Vec::new(), now: &now, timezone };
    // The sql-executor runs the checks on any of its threads.
    fn sent<T: Send>(future: T) -> T {
        future
    }
    sent(crate::check(&asked, receipt, through)).await
}
