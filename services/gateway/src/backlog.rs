//! The work that this replica has put on the ledger and that has not ended, whether or not its client
//! still waits. New work is refused when there is too much. There is no I/O here.

mod watch;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plumbline_bus::Fill;
use tokio::time::Instant;

use crate::error::{ApiError, Class};

const RETRY_SECONDS: u32 = 5;

/// Each has a limit of its own, so that one that is stuck leaves the others theirs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Room {
    /// Questions that the router has not yet given to a domain.
    Unrouted,
    Domain(String),
    /// The gateway's own requests to the sql-executor.
    Queries,
}

#[derive(Clone)]
struct Work {
    room: Room,
    /// When the ledger is next asked about it.
    look_at: Instant,
    /// When it stops counting, even with no end.
    until: Instant,
    /// Its first entry's, once that is known.
    sequence: Option<u64>,
    /// The first measure of the ledger after it began.
    fill: Option<Fill>,
}

#[derive(Default)]
struct State {
    work: HashMap<String, Work>,
    counts: HashMap<Room, usize>,
    /// Whether the oldest work is halfway to being pushed off the ledger.
    is_ledger_short: bool,
}

pub struct Backlog {
    most_questions: usize,
    most_queries: usize,
    state: Mutex<State>,
}

/// A place in a room. It is given up when it is dropped, unless it is kept.
pub struct Place<'a>(Option<(&'a Backlog, &'a str)>);

impl Place<'_> {
    /// Call it before the write, which may be carried out even if its caller is gone.
    pub fn keep(mut self) -> bool {
        self.0.take().is_some()
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        if let Some((backlog, id)) = self.0 {
            backlog.end(id);
        }
    }
}

impl State {
    fn add(&mut self, id: &str, work: Work) {
        *self.counts.entry(work.room.clone()).or_default() += 1;
        self.work.insert(id.to_owned(), work);
    }

    fn remove(&mut self, id: &str) -> Option<Work> {
        let work = self.work.remove(id)?;
        self.counts.entry(work.room.clone()).and_modify(|count| *count -= 1);
        Some(work)
    }
}

impl Backlog {
    pub fn new(most_questions: usize, most_queries: usize) -> Self {
        Self { most_questions, most_queries, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check(&self, state: &State, room: &Room) -> Result<(), ApiError> {
        let (most, waiting) = match room {
            Room::Unrouted => (self.most_questions, "questions are waiting for the router"),
            Room::Domain(_) => (self.most_questions, "questions are waiting for that domain"),
            Room::Queries => (self.most_queries, "queries are waiting"),
        };
        match state.counts.get(room).is_some_and(|count| *count >= most) {
            true => Err(overloaded(&format!("Too many {waiting}."))),
            false => Ok(()),
        }
    }

    /// Work that is counted already needs no second place, and is never refused.
    pub fn enter<'a>(
        &'a self,
        id: &'a str,
        room: Room,
        until: Instant,
    ) -> Result<Place<'a>, ApiError> {
        let mut state = self.state();
        if state.work.contains_key(id) {
            return Ok(Place(None));
        }
        if state.is_ledger_short {
            return Err(overloaded("More work would push what is in hand off the ledger."));
        }
        self.check(&state, &room)?;
        let look_at = Instant::now() + watch::LOOK_EVERY;
        state.add(id, Work { room, look_at, until, sequence: None, fill: None });
        Ok(Place(Some((self, id))))
    }

    pub fn written(&self, id: &str, sequence: u64) {
        if let Some(work) = self.state().work.get_mut(id) {
            work.sequence = Some(sequence);
        }
    }

    pub fn end(&self, id: &str) {
        self.state().remove(id);
    }

    /// Moves a question to the domain that it was given to. If that is full, it no longer counts, and
    /// must be ended with the refusal.
    fn route(&self, id: &str, domain: &str) -> Result<(), ApiError> {
        let (mut state, room) = (self.state(), Room::Domain(domain.to_owned()));
        if state.work.get(id).is_some_and(|work| work.room != room)
            && let Some(work) = state.remove(id)
        {
            self.check(&state, &room)?;
            state.add(id, Work { room, ..work });
        }
        Ok(())
    }

    /// Takes in a measure of the ledger, and returns the ids of the work that has been pushed off it.
    fn measure(&self, now: Fill) -> Vec<String> {
        let mut state = self.state();
        let is_lost = |work: &Work| work.sequence.is_some_and(|sequence| sequence < now.first);
        let lost = state.work.iter().filter(|(_, work)| is_lost(work));
        let lost: Vec<String> = lost.map(|(id, _)| id.clone()).collect();
        lost.iter().for_each(|id| drop(state.remove(id)));
        let since = |work: &mut Work| now.bytes_since(work.fill.get_or_insert(now));
        let written = state.work.values_mut().map(since).max();
        state.is_ledger_short = written.is_some_and(|bytes| bytes >= now.most_bytes / 2);
        lost
    }
}

fn overloaded(why: &str) -> ApiError {
    let message = format!("{why} Try again in {RETRY_SECONDS} seconds.");
    ApiError::new(Class::Limited(RETRY_SECONDS), "OVERLOADED", message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enters(backlog: &Backlog, id: &str, room: Room) -> bool {
        backlog.enter(id, room, Instant::now()).map(Place::keep).is_ok()
    }

    #[test]
    fn a_full_room_refuses_only_new_work_of_its_own() {
        let (backlog, sales) = (Backlog::new(1, 1), || Room::Domain("sales".into()));
        drop(backlog.enter("gave up", sales(), Instant::now()));
        assert!(enters(&backlog, "a", sales()) && enters(&backlog, "a", sales()));
        assert!(!enters(&backlog, "b", sales()));
        assert!(enters(&backlog, "c", Room::Unrouted) && enters(&backlog, "d", Room::Queries));
        assert!(backlog.route("a", "sales").is_ok() && backlog.route("c", "sales").is_err());
        assert!(enters(&backlog, "e", Room::Unrouted) && backlog.route("e", "stock").is_ok());
        backlog.end("a");
        assert!(enters(&backlog, "b", sales()));
    }

    #[test]
    fn work_is_refused_before_the_oldest_is_pushed_off_and_a_loss_is_reported() {
        let backlog = Backlog::new(9, 9);
        let fill = |first, last| Fill { first, last, bytes: 1000, most_bytes: 1000 };
        assert!(enters(&backlog, "old", Room::Unrouted));
        backlog.written("old", 100);
        for (first, has_room) in [(1, true), (40, true), (60, false)] {
            assert!(backlog.measure(fill(first, first + 99)).is_empty());
            assert_eq!(backlog.enter("new", Room::Queries, Instant::now()).is_ok(), has_room);
        }
        assert_eq!(backlog.measure(fill(101, 200)), ["old"]);
        assert!(enters(&backlog, "new", Room::Queries));
    }
}
