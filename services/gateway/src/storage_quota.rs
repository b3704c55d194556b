//! Whether the streams have room for a caller's new work. There is no I/O here.

mod upkeep;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use plumbline_bus::{Entry, StorageUsage, StreamUsage, storage_full};
use plumbline_proto::{Code, SourceStatus, SpaceTally};

use crate::backlog::overloaded;
use crate::error::ApiError;

/// From this fraction of a limit on, `plumbline doctor` warns. The alert has the same number.
const WARN_AT: f64 = 0.7;
/// From this fraction of a partition on, each question's work is removed as soon as it ends.
const CROWDED_AT: f64 = 0.5;
/// The rest of a partition is for the work that was accepted.
const REFUSE_WORK_AT: f64 = 0.75;
/// Space comes back slowly, as answers expire.
const RETRY_SECONDS: u32 = 3600;

pub struct Space {
    /// With none, a caller may hold as much as is still free, so that nobody can take the last of it.
    caller_bytes: Option<u64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Nothing is refused before the first measure.
    fills: Option<StorageUsage>,
    tally: SpaceTally,
    /// By sequence, the owner and size of this replica's answers that are not yet in the tally.
    recent: BTreeMap<u64, (String, u64)>,
    /// NATS did not answer the last trial write.
    is_unwritable: bool,
}

impl State {
    fn held_by(&self, user: &str) -> u64 {
        let recent = self.recent.range(self.tally.next..).filter(|(_, (owner, _))| owner == user);
        self.tally.bytes.get(user).unwrap_or(&0) + recent.map(|(_, it)| it.1).sum::<u64>()
    }

    /// In the stream of answers.
    fn free(&self) -> u64 {
        let Some(StorageUsage { answers, .. }) = &self.fills else { return u64::MAX };
        let unmeasured: u64 = self.recent.range(answers.last + 1..).map(|(_, it)| it.1).sum();
        answers.limit.saturating_sub(answers.bytes + unmeasured)
    }

    fn fullest_partition(&self) -> f64 {
        self.fills.iter().flat_map(|it| &it.work).map(StreamUsage::fraction).fold(0.0, f64::max)
    }
}

impl Space {
    pub fn from_settings(settings: &crate::Settings) -> Self {
        Self { caller_bytes: settings.caller_bytes, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn share(&self, state: &State) -> u64 {
        self.caller_bytes.unwrap_or_else(|| state.free())
    }

    /// Refuses a caller who may store nothing more.
    pub fn check_share(&self, user: &str) -> Result<(), ApiError> {
        let state = self.state();
        let (held, share) = (state.held_by(user), self.share(&state));
        if held > 0 && held >= share {
            let message = format!(
                "Your stored answers take {}, and your share of the space is {}. Delete \
                 conversations that you no longer need, or ask the operator for more space.",
                size(held),
                size(share)
            );
            return Err(ApiError::limited(Code::StorageLimit, RETRY_SECONDS, message));
        }
        if state.free() == 0 { Err(storage_full("ANSWERS").into()) } else { Ok(()) }
    }

    /// Whether even the caller's questions that were accepted must stop. Many at once, each with a
    /// large result, could otherwise take everyone's space.
    pub fn is_far_over(&self, user: &str) -> bool {
        let state = self.state();
        state.held_by(user) / 2 > self.share(&state).min(state.free())
    }

    pub fn check_work(&self) -> Result<(), ApiError> {
        match self.state().fullest_partition() >= REFUSE_WORK_AT {
            true => Err(overloaded("The space for work under way is nearly full.")),
            false => Ok(()),
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.state().fullest_partition() >= CROWDED_AT
    }

    pub fn note_answer(&self, user: &str, answer: &Entry) {
        self.state().recent.insert(answer.sequence, (user.to_owned(), answer.stored_bytes));
    }

    pub fn is_unwritable(&self) -> bool {
        self.state().is_unwritable
    }

    fn set_tally(&self, tally: SpaceTally) {
        let mut state = self.state();
        let measured = state.fills.as_ref().map_or(0, |it| it.answers.last + 1);
        state.recent = state.recent.split_off(&tally.next.min(measured));
        state.tally = tally;
    }

    /// The caller who holds most, with their bytes and their share.
    fn largest(&self) -> (String, u64, u64) {
        let state = self.state();
        let largest = state.tally.bytes.iter().max_by_key(|(_, bytes)| **bytes);
        let (user, bytes) = largest.map(|(user, bytes)| (user.clone(), *bytes)).unwrap_or_default();
        (user, bytes, self.share(&state))
    }

    /// For `plumbline doctor`, which fails once a stream is full.
    fn status(&self, fills: &StorageUsage) -> SourceStatus {
        let percent = |fraction: f64| format!("{:.0}%", fraction * 100.0);
        let warning = |fill: &StreamUsage| {
            let (stream, full, variable) =
                (&fill.stream, percent(fill.fraction()), fill.variable());
            format!("The stream {stream} is {full} full. Raise {variable}.")
        };
        let mut warnings: Vec<_> =
            fills.all().filter(|it| it.fraction() >= WARN_AT).map(warning).collect();
        let (user, held, share) = self.largest();
        if held > 0 && held as f64 >= share as f64 * WARN_AT {
            let variable = match self.caller_bytes {
                Some(_) => "PLUMBLINE_CALLER_BYTES",
                None => fills.answers.variable(),
            };
            let (held, share) = (size(held), size(share));
            warnings.push(format!("{user} holds {held}, of a share of {share}. Raise {variable}."));
        }
        let used = |it: &StreamUsage| format!("{} {}", it.stream, percent(it.fraction()));
        let mut detail = format!("in use: {}", Vec::from_iter(fills.all().map(used)).join(", "));
        if self.is_unwritable() {
            detail = UNWRITABLE.to_owned();
        }
        // A stream refuses the record that would pass its limit, so it stops just short of it.
        let reachable = !self.is_unwritable() && fills.all().all(|it| it.fraction() < 0.98);
        SourceStatus { name: "storage".to_owned(), reachable, detail, warnings }
    }
}

pub const UNWRITABLE: &str =
    "NATS does not answer writes. If its disk was full, free some space and restart it.";

fn size(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A stream of 1,000 bytes, of which these callers hold so many.
    fn space(caller_bytes: Option<u64>, held: &[(&str, u64)]) -> (Space, StorageUsage) {
        let bytes = held.iter().map(|it| it.1).sum();
        let answers = StreamUsage { stream: "ANSWERS".into(), bytes, limit: 1000, last: 9 };
        let fills = StorageUsage { answers, ..Default::default() };
        let bytes = held.iter().map(|(user, bytes)| ((*user).to_owned(), *bytes)).collect();
        let tally = SpaceTally { next: 10, bytes, ..Default::default() };
        let state = State { fills: Some(fills.clone()), tally, ..Default::default() };
        (Space { caller_bytes, state: Mutex::new(state) }, fills)
    }

    fn refusal(space: &Space, user: &str) -> String {
        space.check_share(user).err().map(|it| it.error.code).unwrap_or_default()
    }

    #[test]
    fn a_caller_may_hold_as_much_as_is_free() {
        let (space, _) = space(None, &[("ann", 400), ("bo", 100)]);
        assert_eq!(refusal(&space, "ann"), "");
        space.state().recent.insert(10, ("ann".into(), 50));
        assert_eq!([refusal(&space, "ann"), refusal(&space, "bo")], ["STORAGE_LIMIT", ""]);
        assert!(!space.is_far_over("ann"));
        space.state().recent.insert(11, ("ann".into(), 200));
        assert!(space.is_far_over("ann") && !space.is_far_over("bo"));
    }

    #[test]
    fn a_fixed_share_holds_until_the_stream_is_full() {
        let (roomy, _) = space(Some(900), &[("ann", 800)]);
        let (full, _) = space(Some(900), &[("ann", 900), ("bo", 100)]);
        assert_eq!(refusal(&roomy, "ann"), "");
        assert_eq!(
            [refusal(&full, "ann"), refusal(&full, "bo")],
            ["STORAGE_LIMIT", "STORAGE_FULL"]
        );
    }

    #[test]
    fn warnings_come_before_refusals() {
        let status = |held: &[(&str, u64)]| {
            let (space, fills) = space(None, held);
            let status = space.status(&fills);
            (status.warnings.len(), status.reachable)
        };
        assert_eq!(status(&[("ann", 300)]), (0, true));
        assert_eq!(status(&[("ann", 450)]), (1, true));
        assert_eq!(status(&[("ann", 500), ("bo", 250)]), (2, true));
        assert_eq!(status(&[("ann", 500), ("bo", 500)]), (2, false));
    }
}
