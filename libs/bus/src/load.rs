//! What the gateway watches, to know how much work is in hand and how much room the ledger has for it.

use anyhow::Result;
use futures::{Stream, StreamExt};

use crate::store::Stored;
use crate::{Bus, Key, Kind};

/// What the ledger holds at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fill {
    /// The sequences of its oldest and newest messages.
    pub first: u64,
    pub last: u64,
    pub bytes: u64,
    /// Beyond this, the oldest are dropped.
    pub most_bytes: u64,
}

impl Fill {
    /// About how many bytes were written since `earlier`, whose messages are taken to be of one size.
    pub fn bytes_since(&self, earlier: &Self) -> u64 {
        let count = |first| (earlier.last + 1).saturating_sub(first) as f64;
        let kept = (count(self.first) / count(earlier.first).max(1.0)).min(1.0);
        self.bytes.saturating_sub((earlier.bytes as f64 * kept) as u64)
    }
}

impl Bus {
    pub async fn fill(&self) -> Result<Fill> {
        let stream = self.jetstream.get_stream("LEDGER").await?;
        let (state, config) = (&stream.cached_info().state, &stream.cached_info().config);
        Ok(Fill {
            first: state.first_sequence,
            last: state.last_sequence,
            bytes: state.bytes,
            most_bytes: config.max_bytes.try_into().unwrap_or(u64::MAX),
        })
    }

    /// The keys of all questions' entries of this kind, as they are written. Some are missed when a
    /// connection or a leader is lost.
    pub async fn sightings(&self, kind: Kind) -> Result<impl Stream<Item = Key> + Unpin + use<>> {
        let messages = self.client.subscribe(format!("live.*.{kind}.*.*")).await?;
        Ok(messages.filter_map(|message| {
            let subject = message.subject.replacen("live.", "ledger.", 1);
            let is_authentic = Stored::relayed(&subject, message).authentic;
            std::future::ready(Key::parse(&subject).filter(|_| is_authentic))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_written_is_known_also_once_the_oldest_is_being_dropped() {
        let fill = |first, last, bytes| Fill { first, last, bytes, most_bytes: 1000 };
        assert_eq!(fill(1, 20, 700).bytes_since(&fill(1, 10, 100)), 600);
        assert_eq!(fill(61, 102, 1000).bytes_since(&fill(1, 100, 1000)), 600);
        assert_eq!(fill(150, 160, 1000).bytes_since(&fill(1, 100, 1000)), 1000);
        assert_eq!(fill(1, 5, 50).bytes_since(&fill(0, 0, 0)), 50);
    }
}
