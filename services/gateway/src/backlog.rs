//! The work that this replica has put on the ledger and that has not ended, whether or not its client
//! still waits. New work is refused when there is too much. There is no I/O here.

mod watch;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plumbline_proto::Code;
use tokio::time::Instant;

use crate::error::ApiError;

const RETRY_SECONDS: u32 = 5;
/// A full queue still accepts a caller who has less than this fraction of it, up to twice its limit.
const SMALL_PART: usize = 10;

/// Each queue has its own limit, so that a stuck one does not block the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    /// Questions that the router has not yet given to a domain.
    Unrouted,
    Domain(String),
    /// The gateway's own requests to the sql-executor.
    Queries,
}

#[derive(Clone)]
struct Work {
    queue: Queue,
    user: String,
    since: Instant,
}

#[derive(Default)]
struct State {
    work: HashMap<String, Work>,
    counts: HashMap<Queue, usize>,
}

pub struct Backlog {
    most_questions: usize,
    most_queries: usize,
    state: Mutex<State>,
}

/// A place in a queue. It is given up when it is dropped, unless it is kept.
pub struct Place<'a>(Option<(&'a Backlog, &'a str)>);

impl Place<'_> {
    fn keep(mut self) {
        self.0 = None;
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
        *self.counts.entry(work.queue.clone()).or_default() += 1;
        self.work.insert(id.to_owned(), work);
    }

    fn remove(&mut self, id: &str) -> Option<Work> {
        let work = self.work.remove(id)?;
        self.counts.entry(work.queue.clone()).and_modify(|count| *count -= 1);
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

    fn check(&self, state: &State, queue: &Queue, user: &str) -> Result<(), ApiError> {
        let (most, waiting) = match queue {
            Queue::Unrouted => (self.most_questions, "questions are waiting for the router"),
            Queue::Domain(_) => (self.most_questions, "questions are waiting for that domain"),
            Queue::Queries => (self.most_queries, "queries are waiting"),
        };
        let count = state.counts.get(queue).copied().unwrap_or_default();
        let own = || state.work.values().filter(|it| it.queue == *queue && it.user == user).count();
        match count < most || (count / 2 < most && own() * SMALL_PART < most) {
            true => Ok(()),
            false => Err(overloaded(&format!("Too many {waiting}."))),
        }
    }

    /// Work that is counted already needs no second place, and is never refused.
    pub fn enter<'a>(
        &'a self,
        id: &'a str,
        queue: Queue,
        user: &str,
    ) -> Result<Place<'a>, ApiError> {
        let mut state = self.state();
        if state.work.contains_key(id) {
            return Ok(Place(None));
        }
        self.check(&state, &queue, user)?;
        state.add(id, Work { queue, user: user.to_owned(), since: Instant::now() });
        Ok(Place(Some((self, id))))
    }

    pub fn end(&self, id: &str) {
        self.state().remove(id);
    }

    pub fn has_work_older_than(&self, age: Duration) -> bool {
        self.state().work.values().any(|work| work.since.elapsed() > age)
    }

    fn work(&self, id: &str) -> Option<Work> {
        self.state().work.get(id).cloned()
    }

    /// Moves a question to the domain that it was given to. If that is full, it no longer counts, and
    /// must be ended with the refusal.
    fn route(&self, id: &str, domain: &str) -> Result<(), ApiError> {
        let (mut state, queue) = (self.state(), Queue::Domain(domain.to_owned()));
        if state.work.get(id).is_some_and(|work| work.queue != queue)
            && let Some(work) = state.remove(id)
        {
            self.check(&state, &queue, &work.user)?;
            state.add(id, Work { queue, ..work });
        }
        Ok(())
    }

    /// Takes out all of a caller's questions, which must then be ended, and returns their ids.
    fn evict(&self, user: &str) -> Vec<String> {
        let mut state = self.state();
        let own = state.work.iter().filter(|(_, it)| it.user == user && it.queue != Queue::Queries);
        let ids: Vec<String> = own.map(|(id, _)| id.clone()).collect();
        ids.iter().for_each(|id| drop(state.remove(id)));
        ids
    }
}

pub fn overloaded(why: &str) -> ApiError {
    let message = format!("{why} Try again in {RETRY_SECONDS} seconds.");
    ApiError::limited(Code::Overloaded, RETRY_SECONDS, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enters(backlog: &Backlog, id: &str, queue: Queue) -> bool {
        backlog.enter(id, queue, "ann").map(Place::keep).is_ok()
    }

    #[test]
    fn a_full_room_refuses_only_new_work_of_its_own() {
        let (backlog, sales) = (Backlog::new(1, 1), || Queue::Domain("sales".into()));
        drop(backlog.enter("gave up", sales(), "ann"));
        assert!(enters(&backlog, "a", sales()) && enters(&backlog, "a", sales()));
        assert!(!enters(&backlog, "b", sales()));
        assert!(enters(&backlog, "c", Queue::Unrouted) && enters(&backlog, "d", Queue::Queries));
        assert!(backlog.route("a", "sales").is_ok() && backlog.route("c", "sales").is_err());
        assert!(enters(&backlog, "e", Queue::Unrouted) && backlog.route("e", "stock").is_ok());
        backlog.end("a");
        assert!(enters(&backlog, "b", sales()));
    }

    #[test]
    fn a_caller_who_fills_a_room_does_not_shut_the_others_out() {
        let backlog = Backlog::new(20, 1);
        let taken = |user: &str| {
            let enters = |n: &u32| {
                backlog.enter(&format!("{user}{n}"), Queue::Unrouted, user).map(Place::keep).is_ok()
            };
            (0..30).filter(enters).count()
        };
        assert_eq!([taken("ann"), taken("bo")], [20, 2]);
        let others: usize = (0..30).map(|n| taken(&format!("user {n}:"))).sum();
        assert_eq!((others, backlog.evict("bo").len()), (18, 2));
    }
}
