//! Decides which rollups a caller's statements may read, reconciles them, and recommends a new one.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::BoxFuture;
use plumbline_proto::{
    Answer, Code, Compiled, Error, Receipt, Reconciled, RollupAdvice, RollupState, RollupWatch,
    Row, row,
};
use plumbline_semantic::rollup::{self, Agreement, Rollup};
use plumbline_semantic::{Setting, compile};
use plumbline_warehouse::Job;
use prost::Message;

use crate::Executor;
use crate::fact_source::Reader;
use crate::grant::Grant;

const MOST_ENTRIES: u32 = 5_000;
/// How many of the costliest queries a recommendation is made from.
const MOST_QUERIES: usize = 100;

/// A rollup that shows a caller the same rows as its table does, with the row policies of both.
pub type Permitted = Option<(Rollup, String)>;

type Agreed = (Rollup, RollupState);

impl Reader<'_> {
    /// Those that agreed with the table when they were last compared, each with its state then.
    pub fn reconciled_rollups<'a>(&'a self, table: &'a str) -> BoxFuture<'a, Vec<Agreed>> {
        Box::pin(self.find_reconciled(table))
    }

    async fn find_reconciled(&self, table: &str) -> Vec<Agreed> {
        let (executor, mut agreed) = (self.executor, Vec::new());
        let listed = self.grant.published.table(table).map_or(&[][..], |(_, it)| &it.rollups);
        // The drift-detector reconciles them on the first host.
        for name in listed.iter().filter(|_| self.job.host_id == 0) {
            let reconciled = executor.bus.reconciled(table, name).await.unwrap_or_default();
            let Some(state) = reconciled.state else { continue };
            let key = self.key(&format!("{table} {name} {}", reconciled.view));
            let permitted = executor.rollups.get(&self.job, &key, self.permitted(table, name));
            agreed.extend(permitted.await.ok().flatten().and_then(|(rollup, policies)| {
                let covers = reconciled.policies.is_empty() || reconciled.policies == policies;
                (covers && reconciled.view == rollup.view).then_some((rollup, state))
            }));
        }
        agreed
    }

    async fn permitted(&self, table: &str, name: &str) -> Result<Permitted, Error> {
        let warehouse = &self.executor.warehouse;
        let Ok(rollup) = rollup::describe(self, table, name).await? else { return Ok(None) };
        let of_table = warehouse.row_policies(&self.job, table).await?;
        let are_same = of_table == warehouse.row_policies(&self.job, name).await?;
        // The same words must also test the same values.
        let shape = plumbline_semantic::shape(self, table).await?;
        let is_tested = |column: &&String| {
            let mut words = of_table.iter().flatten().flat_map(|it| it.split(is_between_words));
            words.any(|word| word == *column)
        };
        let mut tested = shape.columns.iter().map(|it| &it.name).filter(is_tested);
        let is_open = warehouse.hidden_in(&self.job, name).await.is_ok();
        let is_permitted = are_same && is_open && tested.all(|column| rollup.keeps(column));
        let policies = of_table.filter(|_| is_permitted).map(|it| Vec::from_iter(it).join("\n"));
        Ok(policies.map(|policies| (rollup, policies)))
    }

    /// The reconciled rollups that the statement names.
    pub async fn rollups_in(&self, sql: &str) -> Vec<Agreed> {
        let is_named = |name: &String| name.split('.').all(|part| sql.contains(part));
        let mut named = Vec::new();
        for (_, table) in self.grant.published.tables() {
            if table.rollups.iter().any(is_named) && self.job.tables.contains(&table.table) {
                named.extend(self.reconciled_rollups(&table.table).await);
            }
        }
        named.retain(|(rollup, _)| is_named(&rollup.table));
        named
    }

    /// The job, which may also read these rollups.
    pub fn job_with(&self, rollups: &[Agreed]) -> Job {
        let mut job = self.job.clone();
        job.tables.extend(rollups.iter().map(|(it, _)| it.table.clone()));
        job
    }

    /// Those that are unchanged at this moment.
    pub async fn unchanged(&self, rollups: &[Agreed]) -> Vec<Agreed> {
        let mut unchanged = Vec::new();
        for (rollup, state) in rollups {
            if Box::pin(rollup.state(self)).await.is_ok_and(|now| now.as_ref() == Some(state)) {
                unchanged.push((rollup.clone(), state.clone()));
            }
        }
        unchanged
    }

    /// The job, which may also read the unchanged rollups that the statement names.
    pub async fn job_for(&self, sql: &str) -> Job {
        self.job_with(&self.unchanged(&self.rollups_in(sql).await).await)
    }
}

fn is_between_words(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

impl Executor {
    pub async fn reconcile(&self, grant: &Grant, watch: &RollupWatch) -> Result<Row, Error> {
        let RollupWatch { table, rollup: name, unless_as } = watch;
        grant.check_table(table)?;
        if grant.published.table(table).is_none_or(|(_, it)| !it.rollups.contains(name)) {
            return Err(Error::new(Code::InvalidArgument, "The context has no such rollup."));
        }
        let rollup = match rollup::describe(&self.reader(grant), table, name).await? {
            Ok(rollup) => rollup,
            Err(reason) => return Ok(row([Some(reason)])),
        };
        let grant = grant.also_reading([name]);
        let reader = self.reader(&grant);
        let Some((_, policies)) = reader.permitted(table, name).await? else {
            return Ok(row([Some(format!(
                "It must have the same row policies as {table}, on the same columns, read no hidden \
                 column, and be granted to the reader."
            ))]));
        };
        let now =
            Reconciled { view: rollup.view.clone(), policies, state: rollup.state(&reader).await? };
        let layout = |it: &Reconciled| it.state.as_ref().map(|state| state.layout.clone());
        let is_unchanged =
            |before: &&Reconciled| now.state.is_none() || layout(before) == layout(&now);
        let (difference, Reconciled { view, policies, state }) =
            match unless_as.as_ref().filter(is_unchanged) {
                Some(before) => (None, before.clone()),
                None => match rollup::reconcile(&reader, table, &rollup).await? {
                    Agreement::Same => (None, now),
                    Agreement::Unsure => (None, Reconciled { state: None, ..now }),
                    Agreement::Differs(how) => (Some(how), now),
                },
            };
        let (layout, rows) = state.map(|it| (it.layout, it.rows)).unzip();
        Ok(row([difference, Some(view), Some(policies), layout, rows]))
    }

    pub async fn advise_rollup(&self, grant: &Grant, entries: u32) -> Result<Receipt, Error> {
        let mut usage = BTreeMap::<Vec<u8>, (Compiled, u32, u32)>::new();
        let count = |entry: plumbline_bus::Entry| {
            for receipt in entry.decode::<Answer>()?.receipts {
                let Some(compiled) = receipt.compiled.filter(|it| it.rollups.is_empty()) else {
                    continue;
                };
                let query = compiled.query.clone().unwrap_or_default().encode_to_vec();
                let key = [query, compiled.timezone.clone().into_bytes()].concat();
                let (_, runs, ms) = usage.entry(key).or_insert((compiled, 0, 0));
                (*runs, *ms) = (*runs + 1, ms.saturating_add(receipt.elapsed_ms));
            }
            Ok(())
        };
        let read = self.bus.each_recent_answer(entries.min(MOST_ENTRIES).into(), count).await;
        read.map_err(|error| Error::new(Code::Unavailable, format!("NATS failed: {error:#}.")))?;
        let mut usage: Vec<_> = usage.into_values().collect();
        usage.sort_by_key(|(_, _, ms)| std::cmp::Reverse(*ms));
        usage.truncate(MOST_QUERIES);

        let (mut most, mut best) = (0.0, RollupAdvice::default());
        let mut failures = Vec::new();
        for domain in BTreeSet::from_iter(usage.iter().map(|(it, ..)| &it.domain)) {
            let grant = grant.in_domain(domain);
            let (reader, mut plans) = (self.surveyor(&grant), Vec::new());
            for (compiled, runs, ms) in usage.iter().filter(|(it, ..)| it.domain == *domain) {
                let setting = Setting { timezone: &compiled.timezone, ..grant.setting() };
                let (query, now) = (compiled.query.clone(), compiled.as_of.parse());
                let query = query.unwrap_or_default();
                match compile(&setting, &query, now.unwrap_or_default(), &reader).await {
                    Ok(plan) => plans.push((plan, *runs, *ms)),
                    Err(error) => failures.push(error),
                }
            }
            for table in BTreeSet::from_iter(plans.iter().flat_map(|it| it.0.tables.clone())) {
                let found = rollup::advise(&reader, &table, &plans).await?;
                if let Some(found) = found.filter(|(saved, _)| *saved > most) {
                    (most, best) = found;
                }
            }
        }
        // An old query may no longer compile. When none does, the caller needs to know why.
        if failures.len() == usage.len()
            && let Some(failure) = failures.pop()
        {
            return Err(failure);
        }
        Ok(Receipt { rollup_advice: Some(best), ..Default::default() })
    }
}
