//! Retry delays.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

/// Endless delays that double from about `first` up to about `longest`, with jitter.
pub fn delays(first: Duration, longest: Duration) -> impl Iterator<Item = Duration> + Send {
    // The jitter adds up to 100%, so two thirds of a delay gives that delay on average.
    ExponentialBuilder::new()
        .with_min_delay(first / 3 * 2)
        .with_max_delay(longest / 3 * 2)
        .with_jitter()
        .without_max_times()
        .build()
}

/// Calls `attempt` until it succeeds, or returns its last error once `patience` has run out.
pub async fn for_up_to<T, E, F>(patience: Duration, mut attempt: impl FnMut() -> F) -> Result<T, E>
where
    F: Future<Output = Result<T, E>>,
{
    let give_up = tokio::time::Instant::now() + patience;
    let mut delays = delays(Duration::from_millis(10), Duration::from_millis(250));
    loop {
        match (attempt().await, delays.next()) {
            (Err(_), Some(delay)) if tokio::time::Instant::now() < give_up => {
                tokio::time::sleep(delay).await;
            }
            (outcome, _) => return outcome,
        }
    }
}
