//! The streams, and which of them holds each entry. Work is spread over partitions by question id.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use plumbline_proto::{Code, Error, StorageLayout};
use prost::Message;

use crate::{Bus, Key};

pub(crate) const ANSWERS: &str = "ANSWERS";
pub(crate) const RECORDS: &str = "RECORDS";
pub(crate) const CONTEXT: &str = "CONTEXT";
/// The one stream of entries of format 1.
pub(crate) const OLD_LEDGER: &str = "LEDGER";
pub(crate) const LAYOUT: &str = "context.layout";

/// How often a service reads the layout again.
pub(crate) const REFRESH_EVERY: Duration = Duration::from_secs(2);
/// How long after a change of layout a question may still be in progress in its old partition. No deadline is
/// longer than a day.
const OVERLAP_MS: i64 = 25 * 60 * 60 * 1000;

pub(crate) fn work_stream(partition: u32) -> String {
    format!("WORK_{partition}")
}

pub(crate) fn partition_of(subject: &str) -> Option<u32> {
    subject.strip_prefix("work.")?.split('.').next()?.parse().ok()
}

pub(crate) fn stream_of(subject: &str) -> String {
    let name = match subject.split('.').next() {
        Some("context") => CONTEXT,
        Some("records") => RECORDS,
        Some("ledger") => OLD_LEDGER,
        _ => ANSWERS,
    };
    partition_of(subject).map_or(name.to_owned(), work_stream)
}

/// The start of a stream's subjects, such as `work.2`.
pub(crate) fn prefix_of(stream: &str) -> String {
    stream.to_lowercase().replace('_', ".")
}

#[derive(Clone, Debug)]
pub(crate) struct Layout(pub Arc<StorageLayout>);

impl Layout {
    pub fn partitions(&self) -> u32 {
        self.0.partitionings.last().map_or(1, |it| it.count)
    }

    pub fn work_streams(&self) -> Vec<String> {
        (0..self.partitions()).map(work_stream).collect()
    }

    /// The streams that have queues.
    pub fn ledger_streams(&self) -> Vec<String> {
        [self.work_streams(), vec![ANSWERS.to_owned()]].concat()
    }

    /// Returns the partition for the question if it starts at `now_ms`, and the other partitions in which it
    /// may be in progress.
    fn places(&self, question: &str, now_ms: i64) -> (u32, Vec<u32>) {
        let all = &self.0.partitionings;
        let current = all.iter().rfind(|it| it.from_ms <= now_ms).or(all.first());
        let home = place(question, current.map_or(1, |it| it.count));
        let is_in_use =
            |n: &usize| all.get(n + 1).is_none_or(|next| now_ms < next.from_ms + OVERLAP_MS);
        let others = (0..all.len()).filter(is_in_use).map(|n| place(question, all[n].count));
        (home, others.filter(|other| *other != home).collect())
    }

    fn ever_placed(&self, question: &str, partition: u32) -> bool {
        self.0.partitionings.iter().any(|it| place(question, it.count) == partition)
    }
}

fn place(question: &str, partitions: u32) -> u32 {
    let number = question.get(..8).and_then(|digits| u32::from_str_radix(digits, 16).ok());
    number.unwrap_or_default() % partitions.max(1)
}

/// One connection's cache of the layout, and of the partitions of the questions that it is handling.
#[derive(Default)]
pub(crate) struct Directory {
    layout: Option<Layout>,
    /// For each question that is being handled: its partition, and the number of its entries in progress.
    in_flight: HashMap<String, (u32, usize)>,
}

/// Keeps a question's partition in the cache until it is dropped.
pub(crate) struct KnownHome(Arc<Mutex<Directory>>, String);

impl Drop for KnownHome {
    fn drop(&mut self) {
        let in_flight = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).in_flight;
        match in_flight.get_mut(&self.1) {
            Some((_, count)) if *count > 1 => *count -= 1,
            _ => drop(in_flight.remove(&self.1)),
        }
    }
}

impl Bus {
    fn directory(&self) -> MutexGuard<'_, Directory> {
        self.directory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The layout as it was last read. There is none until the streams are set up and migrated.
    pub(crate) async fn layout(&self) -> Result<Layout> {
        let known = self.directory().layout.clone();
        match known {
            Some(layout) => Ok(layout),
            None => self.with_retries(|| self.refresh_layout()).await,
        }
    }

    pub(crate) async fn refresh_layout(&self) -> Result<Layout> {
        let stored = match self.try_last(LAYOUT).await? {
            Some(last) if last.authentic => {
                Some(StorageLayout::decode(self.value_of(last).await?)?)
            }
            Some(_) => self.latest(LAYOUT).await?.0,
            None => None,
        };
        let message = "The streams are not set up, or are still being migrated.";
        Ok(self.use_layout(stored.ok_or_else(|| Error::new(Code::Unavailable, message))?))
    }

    pub(crate) fn use_layout(&self, layout: StorageLayout) -> Layout {
        self.directory().layout.insert(Layout(Arc::new(layout))).clone()
    }

    /// Notes the partition from which a question's entry was delivered. A specialist has no other
    /// way to find a question that an earlier layout placed.
    pub(crate) fn note_home(&self, subject: &str) -> Option<KnownHome> {
        let (partition, question) = (partition_of(subject)?, Key::parse(subject)?.question);
        let mut directory = self.directory();
        directory.layout.as_ref().filter(|it| it.ever_placed(&question, partition))?;
        directory.in_flight.entry(question.clone()).or_insert((partition, 0)).1 += 1;
        Some(KnownHome(self.directory.clone(), question))
    }

    /// The start of the subjects of a question's work. Only in the day after a change of the
    /// partitions may it cost a round trip.
    pub(crate) async fn work_prefix(&self, question: &str) -> Result<String> {
        let layout = self.layout().await?;
        if let Some((partition, _)) = self.directory().in_flight.get(question) {
            return Ok(format!("work.{partition}"));
        }
        let (home, others) = layout.places(question, Timestamp::now().as_millisecond());
        for other in others.into_iter().filter(|_| self.identity().is_trusted()) {
            // Check only the entries that start a question, because a specialist could write to any partition.
            for beginning in ["accepted.*.*", "request._gateway.*", "request._drift-detector.*"] {
                let filter = format!("work.{other}.{question}.{beginning}");
                if self.next(&filter, 1).await?.is_some() {
                    return Ok(format!("work.{other}"));
                }
            }
        }
        Ok(format!("work.{home}"))
    }

    /// The subject of an entry. An answer's ends in a wildcard, for its conversation.
    pub(crate) async fn address(&self, key: &Key) -> Result<String> {
        let prefix = match key.kind.is_work() {
            true => self.work_prefix(&key.question).await?,
            false => self.layout().await.map(|_| prefix_of(ANSWERS))?,
        };
        Ok(key.filter(&prefix))
    }
}

#[cfg(test)]
mod tests {
    use plumbline_proto::Partitioning;

    use super::*;

    #[test]
    fn a_question_is_looked_for_in_both_partitions_until_the_earlier_has_drained() {
        let partitionings =
            vec![Partitioning { count: 2, from_ms: 0 }, Partitioning { count: 5, from_ms: 1000 }];
        let layout = Layout(Arc::new(StorageLayout { partitionings, ..Default::default() }));
        assert_eq!(layout.places("00000003", 999), (1, vec![3]));
        assert_eq!(layout.places("00000003", 1000), (3, vec![1]));
        assert_eq!(layout.places("00000003", 1000 + OVERLAP_MS), (3, vec![]));
        assert_eq!(layout.places("0000000a", 1000), (0, vec![]));
        assert!(layout.ever_placed("00000003", 1) && !layout.ever_placed("00000003", 2));
    }
}
