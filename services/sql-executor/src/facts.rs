//! Gathers each table's facts once for each set of rights, and keeps them fresh.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use anyhow::Result;
use plumbline_context::Table;
use plumbline_proto::{Error, TableFacts};
use plumbline_runtime::CancellationToken;
use plumbline_semantic::FactSource;
use plumbline_warehouse::Job;
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, timeout_at};

use crate::Executor;
use crate::fact_source::Reader;
use crate::grant::Grant;

/// Facts that are in use are gathered again after this long, or this many times as long as it took.
const REFRESH_AFTER: Duration = Duration::from_secs(60);
const REFRESH_FACTOR: u32 = 200;
/// The same for facts that may be about to change, such as those of an empty table.
const RETRY_AFTER: Duration = Duration::from_secs(1);
const RETRY_FACTOR: u32 = 20;
const FORGET_AFTER: Duration = Duration::from_secs(48 * 3600);
const MOST_WAITING: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    host_id: u32,
    /// Row policies make the facts depend on these.
    roles: BTreeSet<String>,
    table: String,
    /// Of the table's shape, and of all in the context that the facts depend on.
    digest: u64,
}

struct Gathered {
    facts: Arc<TableFacts>,
    at: Instant,
    took: Duration,
}

impl Gathered {
    fn is_older(&self, least: Duration, factor: u32) -> bool {
        self.at.elapsed() > least.max(self.took * factor)
    }
}

#[derive(Default)]
struct Slot {
    gathered: std::sync::Mutex<Option<Arc<Gathered>>>,
    /// Held while gathering, so that those who want the same facts wait for one search.
    turn: Mutex<()>,
}

impl Slot {
    fn get(&self) -> Option<Arc<Gathered>> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub struct Store {
    slots: std::sync::Mutex<HashMap<Key, Arc<Slot>>>,
    budget: Duration,
    stale: mpsc::Sender<(Grant, String)>,
    to_refresh: Mutex<mpsc::Receiver<(Grant, String)>>,
}

impl Store {
    pub fn new(budget: Duration) -> Self {
        let (stale, to_refresh) = mpsc::channel(MOST_WAITING);
        Self { slots: Default::default(), budget, stale, to_refresh: Mutex::new(to_refresh) }
    }

    fn slot(&self, key: Key) -> Arc<Slot> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        if !slots.contains_key(&key) {
            let is_kept = |other: &Key, it: &Gathered| {
                let is_replaced = other.table == key.table && other.digest != key.digest;
                it.at.elapsed() < if is_replaced { 10 * REFRESH_AFTER } else { FORGET_AFTER }
            };
            slots.retain(|other, slot| {
                slot.get().map_or(Arc::strong_count(slot) > 1, |it| is_kept(other, &it))
            });
        }
        slots.entry(key).or_default().clone()
    }
}

impl Executor {
    /// The table's facts. With `max_age`, older ones are gathered again first.
    pub async fn facts(
        &self,
        grant: &Grant,
        name: &str,
        max_age: Option<Duration>,
    ) -> Result<Arc<TableFacts>, Error> {
        let undescribed = Table { table: name.to_owned(), ..Table::default() };
        let table = grant.context.table(name).map_or(&undescribed, |(_, table)| table);
        // Others may be waiting for the same facts, so the search doesn't end with this question.
        let job = || Job {
            deadline: Instant::now() + self.known_facts.budget,
            cancel: CancellationToken::new(),
            ..grant.job.clone()
        };
        let shape = self.reader(grant).shape(name).await?;
        let slot = self.known_facts.slot(self.key(grant, table, &shape));
        let is_usable = |it: &Arc<Gathered>| match max_age {
            Some(max_age) => it.at.elapsed() <= max_age,
            None => {
                !(plumbline_semantic::is_provisional(&it.facts)
                    && it.is_older(RETRY_AFTER, RETRY_FACTOR))
            }
        };
        if let Some(gathered) = slot.get().filter(is_usable) {
            if max_age.is_none() && gathered.is_older(REFRESH_AFTER, REFRESH_FACTOR) {
                self.known_facts.stale.try_send((grant.clone(), name.to_owned())).ok();
            }
            return Ok(gathered.facts.clone());
        }
        let asked = Instant::now();
        let _turn = slot.turn.lock().await;
        if let Some(gathered) =
            slot.get().filter(|it| it.at >= asked && max_age != Some(Duration::ZERO))
        {
            return Ok(gathered.facts.clone());
        }
        let (reader, started) =
            (Reader { executor: self, grant, job: job(), is_survey: true }, Instant::now());
        let facts = Arc::new(plumbline_semantic::gather(&reader, &grant.context, table).await?);
        let gathered =
            Gathered { facts: facts.clone(), at: Instant::now(), took: started.elapsed() };
        *slot.gathered.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(gathered));
        Ok(facts)
    }

    /// The table's facts, if they can be had in time. If not, they are gathered in the background.
    pub async fn facts_by(
        &self,
        grant: &Grant,
        name: &str,
        deadline: Instant,
    ) -> Option<Arc<TableFacts>> {
        let facts = timeout_at(deadline, Box::pin(self.facts(grant, name, None))).await;
        if facts.is_err() {
            self.known_facts.stale.try_send((grant.clone(), name.to_owned())).ok();
        }
        facts.ok()?.ok()
    }

    fn key(&self, grant: &Grant, table: &Table, shape: &TableFacts) -> Key {
        let (job, mut digest) = (&grant.job, DefaultHasher::new());
        let joined = table.joins.iter().filter(|join| job.tables.contains(&join.table));
        let joined = joined.filter_map(|join| Some(grant.context.table(&join.table)?.1));
        for table in joined.chain([table]) {
            grant.context.files.get(&table.file).hash(&mut digest);
        }
        let storage = shape
            .storage
            .as_ref()
            .map(|it| (&it.holder, &it.engine, &it.sorting_key, it.scattered));
        (storage, &job.hidden, &grant.context.settings.timezone).hash(&mut digest);
        shape.columns.iter().for_each(|column| (&column.name, &column.r#type).hash(&mut digest));
        let mut roles = self.warehouse.group_roles(&job.groups);
        roles.extend(job.domain_role.clone());
        Key { host_id: job.host_id, roles, table: table.table.clone(), digest: digest.finish() }
    }

    /// Gathers the facts that questions have found to be old, one table at a time.
    pub async fn refresh_facts(&self) -> Result<()> {
        let mut to_refresh = self.known_facts.to_refresh.lock().await;
        while let Some((mut grant, table)) = to_refresh.recv().await {
            grant.job.deadline = Instant::now() + self.known_facts.budget;
            grant.job.cancel = CancellationToken::new();
            if let Err(error) = self.facts(&grant, &table, Some(REFRESH_AFTER)).await {
                tracing::debug!(table, %error, "a table's facts could not be refreshed");
            }
        }
        Ok(())
    }
}
