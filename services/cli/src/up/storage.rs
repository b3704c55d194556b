//! Watches NATS's store. After a failed write, as on a full disk, NATS takes no more writes until it
//! is restarted.

use std::time::Duration;

use plumbline_devstack::nats;
use tokio::time::Instant;

use super::children::Children;
use super::tell;

const POLL_EVERY: Duration = Duration::from_secs(2);
/// With less free space than this, a restart would only fail again.
const MIN_FREE_BYTES: u64 = 16 << 20;

pub struct Storage {
    next_look: Instant,
    /// Whether the previous check found the disk full, and NATS failing.
    was_full: bool,
    was_failing: bool,
}

impl Storage {
    pub fn new() -> Self {
        Self { next_look: Instant::now(), was_full: false, was_failing: false }
    }

    pub async fn look(&mut self, server: &nats::Server, children: &mut Children) {
        if Instant::now() < self.next_look {
            return;
        }
        let is_full = server.free_bytes().is_ok_and(|free| free < MIN_FREE_BYTES);
        let folder = server.folder().display();
        match (std::mem::replace(&mut self.was_full, is_full), is_full) {
            (false, true) => tell(&format!(
                "warning: the disk of {folder} is full. Questions fail until you free some space."
            )),
            (true, false) => tell(&format!("The disk of {folder} has free space again.")),
            _ => {}
        }
        let trouble = server.trouble().await;
        // Act only on the second report, because a stream that is being created can cause one.
        let was_failing = std::mem::replace(&mut self.was_failing, trouble.is_some());
        if let Some(trouble) = trouble.filter(|_| was_failing && !is_full) {
            tell(&format!("nats can't store messages: {trouble}"));
            children.stop_nats().await;
            self.was_failing = false;
        }
        self.next_look = Instant::now() + POLL_EVERY;
    }
}
