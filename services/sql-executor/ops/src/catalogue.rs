//! Which tables and columns a server has, as far as a job's rights let it see.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use plumbline_proto::{Code, cell};
use plumbline_warehouse::{Guarded, Job, Replica, Result, Warehouse};
use tokio::sync::Mutex;
use tokio::time::Instant;

/// How long results are cached, and so how soon an upgrade or a change of grants is noticed.
const TTL: Duration = Duration::from_secs(60);
const COLUMNS: &str = "SELECT arrayStringConcat(groupArray(name), '\\n') FROM system.columns \
    WHERE database = {database:String} AND table = {table:String}";
const SEES_ALL: &str = "CHECK GRANT SHOW TABLES ON *.*";
const SEES_ANY: &str = "SELECT count() FROM system.tables \
    WHERE lower(database) NOT IN ('system', 'information_schema')";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    All,
    Some,
    OnlySystem,
}

type Lines = Arc<BTreeSet<String>>;

/// Everything that decides what a statement may see, and the subject that it asks about.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    host_id: u32,
    replica: Option<Replica>,
    role: Option<String>,
    groups: Vec<String>,
    subject: String,
}

#[derive(Default)]
pub(crate) struct Catalogue(Mutex<HashMap<Key, (Instant, Lines)>>);

impl Catalogue {
    /// The columns of `db.table`, which are none if it is missing or hidden.
    pub async fn columns(&self, warehouse: &Warehouse, job: &Job, table: &str) -> Result<Lines> {
        let (database, name) = table.split_once('.').unwrap_or_default();
        let statement =
            Guarded::fixed(COLUMNS).with_params([("database", database), ("table", name)]);
        self.lines(warehouse, job, table, &statement).await
    }

    /// Finds out whether the job can see all tables. If the server is too old to say, we assume that it can.
    pub async fn visibility(&self, warehouse: &Warehouse, job: &Job) -> Result<Visibility> {
        let ask = async |sql: &'static str| {
            let statement = Guarded::fixed(sql);
            self.lines(warehouse, job, sql, &statement).await.map(|answer| !answer.contains("0"))
        };
        match ask(SEES_ALL).await {
            Ok(true) => Ok(Visibility::All),
            Ok(false) if ask(SEES_ANY).await? => Ok(Visibility::Some),
            Ok(false) => Ok(Visibility::OnlySystem),
            Err(error) if error.code == Code::SyntaxError => Ok(Visibility::All),
            Err(error) => Err(error),
        }
    }

    /// The lines of the statement's one cell. An empty result isn't kept, because a log table
    /// appears with its first entry.
    async fn lines(
        &self,
        warehouse: &Warehouse,
        job: &Job,
        subject: &str,
        statement: &Guarded,
    ) -> Result<Lines> {
        let key = Key {
            host_id: job.host_id,
            replica: job.replica.clone(),
            role: job.domain_role.clone(),
            groups: job.groups.clone(),
            subject: subject.to_owned(),
        };
        if let Some((read_at, lines)) = self.0.lock().await.get(&key)
            && read_at.elapsed() < TTL
        {
            return Ok(lines.clone());
        }
        let result = warehouse.run(job, statement).await?;
        let text = result.rows.first().and_then(|row| cell(row, 0)).unwrap_or_default();
        let lines: Lines = Arc::new(text.lines().map(str::to_owned).collect());
        if !lines.is_empty() {
            let mut kept = self.0.lock().await;
            kept.retain(|_, (read_at, _)| read_at.elapsed() < TTL);
            kept.insert(key, (Instant::now(), lines.clone()));
        }
        Ok(lines)
    }
}
