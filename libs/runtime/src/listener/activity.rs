//! What a connection is doing, from which its time-outs follow.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

pub(crate) struct Activity(Mutex<State>);

struct State {
    /// The last time that a request arrived, or that a response moved on.
    since: Instant,
    has_had_request: bool,
    /// The trusted requests under way.
    trusted: usize,
    /// Those of them for which the client waits on the server.
    busy: usize,
}

impl Activity {
    pub fn new() -> Self {
        Self(Mutex::new(State {
            since: Instant::now(),
            has_had_request: false,
            trusted: 0,
            busy: 0,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_had_request(&self) -> bool {
        self.state().has_had_request
    }

    /// `None` while a trusted request is under way.
    pub fn unused_since(&self) -> Option<Instant> {
        let state = self.state();
        (state.trusted == 0).then_some(state.since)
    }

    /// Ends once the connection has been idle for this long.
    pub async fn idle_for(&self, time: Duration) {
        loop {
            let end = match &*self.state() {
                State { busy: 0, since, .. } => *since + time,
                _ => Instant::now() + time,
            };
            if end <= Instant::now() {
                return;
            }
            sleep_until(end).await;
        }
    }
}

/// One request and its response, which count towards their connection's activity until dropped.
pub(crate) struct Exchange {
    activity: Arc<Activity>,
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, Default)]
struct Stage {
    is_trusted: bool,
    /// A part of the response is ready, and the client has yet to read it.
    is_unread: bool,
}

impl Exchange {
    pub fn begin(activity: Arc<Activity>) -> Arc<Self> {
        activity.state().has_had_request = true;
        activity.state().since = Instant::now();
        Arc::new(Self { activity, stage: Mutex::default() })
    }

    pub fn trust(&self) {
        self.change(|stage| stage.is_trusted = true);
    }

    pub fn set_unread(&self, is_unread: bool) {
        self.change(|stage| stage.is_unread = is_unread);
    }

    fn change(&self, change: impl FnOnce(&mut Stage)) {
        let mut stage = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        let before = *stage;
        change(&mut stage);
        // Being asked again for a frame that isn't ready is no progress.
        if !before.is_trusted && !stage.is_trusted && !stage.is_unread {
            return;
        }
        let busy = |stage: Stage| usize::from(stage.is_trusted && !stage.is_unread);
        let mut state = self.activity.state();
        state.trusted =
            state.trusted + usize::from(stage.is_trusted) - usize::from(before.is_trusted);
        state.busy = state.busy + busy(*stage) - busy(before);
        state.since = Instant::now();
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.change(|stage| stage.is_trusted = false);
    }
}
