//! Each caller's requests in a minute and tokens in a day, counted in one record that replicas share.

use anyhow::Result;
use futures::future::try_join_all;
use jiff::Timestamp;
use plumbline_bus::{Key, RecordKind, question_id};
use plumbline_proto::{Allowance, Answer, Caller, Code};
use tokio::sync::Mutex;

use crate::Gateway;
use crate::error::ApiError;

const MINUTE: i64 = 60;
const DAY: i64 = 86_400;
/// How many uncounted questions each new one looks at.
const MOST_LOOKS: usize = 16;
const MOST_UNCOUNTED: usize = 4096;

/// A limit of 0 is none.
#[derive(Default)]
pub struct Limits {
    per_minute: u32,
    daily_tokens: u64,
    /// A caller's requests take turns here, so that only replicas contend for the record.
    turns: [Mutex<()>; 16],
}

/// A question, and its tokens if it has been answered.
type Look = (String, Option<u64>);

impl Limits {
    pub fn from_settings(settings: &crate::Settings) -> Self {
        Self {
            per_minute: settings.rate_per_minute.0,
            daily_tokens: settings.daily_tokens.0,
            turns: Default::default(),
        }
    }

    /// Counts a request at the Unix time `now`, or refuses it.
    fn admit(
        &self,
        used: &mut Allowance,
        question: Option<&str>,
        now: i64,
    ) -> Result<(), ApiError> {
        let refusal = |code, message: String, period| {
            Err(ApiError::limited(code, (period - now % period) as u32, message))
        };
        let question = question.filter(|_| self.daily_tokens > 0);
        if question.is_some() && used.tokens >= self.daily_tokens {
            let most = self.daily_tokens;
            let message =
                format!("You have used today's {most} tokens. Ask again after 00:00 UTC.");
            return refusal(Code::TokenLimit, message, DAY);
        }
        let is_busy = question.is_some() && used.uncounted.len() >= MOST_UNCOUNTED;
        if is_busy || (self.per_minute > 0 && used.requests >= self.per_minute) {
            let message = "You have sent too many requests. Wait a minute.".to_owned();
            return refusal(Code::RateLimit, message, MINUTE);
        }
        used.requests += 1;
        used.uncounted.extend(question.map(str::to_owned));
        Ok(())
    }
}

/// The record at `now`, with the tokens that were found added. A rival may have added them first.
fn brought_up_to(now: i64, mut used: Allowance, looks: &[Look]) -> Allowance {
    if used.day < now / DAY {
        used = Allowance { day: now / DAY, ..Default::default() };
    }
    if used.minute < now / MINUTE {
        (used.minute, used.requests) = (now / MINUTE, 0);
    }
    for (id, tokens) in looks {
        let Some(place) = used.uncounted.iter().position(|it| it == id) else { continue };
        let id = used.uncounted.remove(place);
        match tokens {
            Some(tokens) => used.tokens += tokens,
            None => used.uncounted.push(id),
        }
    }
    used
}

impl Gateway {
    /// Counts a request, which may be for a question with this id, or refuses it.
    pub async fn admit(&self, caller: &Caller, question: Option<&str>) -> Result<(), ApiError> {
        let limits = &self.config.limits;
        let is_free = limits.per_minute == 0 && (limits.daily_tokens == 0 || question.is_none());
        // The surgeon's gate asks whole banks.
        if is_free || caller.user == Caller::SURGEON {
            return Ok(());
        }
        let id = question_id(&["allowance", &caller.user]);
        let _turn =
            limits.turns[usize::from_str_radix(&id[..1], 16).unwrap_or_default()].lock().await;
        // A request that is sent again costs nothing.
        if let Some(question) = question
            && self.bus.read(&Key::accepted(question)).await?.is_some()
        {
            return Ok(());
        }
        let (looks, mut outcome) = (self.look_at_uncounted(&id).await?, Ok(()));
        let change = |before: Option<Allowance>| {
            let now = Timestamp::now().as_second();
            let mut used = brought_up_to(now, before.clone().unwrap_or_default(), &looks);
            outcome = limits.admit(&mut used, question, now);
            Some(used).filter(|used| before.as_ref() != Some(used))
        };
        self.bus.change_record(RecordKind::ALLOWANCES, &id, change).await?;
        outcome
    }

    /// Tokens are counted at the caller's next request, so hanging up on an answer saves none.
    async fn look_at_uncounted(&self, id: &str) -> Result<Vec<Look>> {
        let used: Allowance =
            self.bus.record(RecordKind::ALLOWANCES, id).await?.unwrap_or_default();
        let look = async |id: String| {
            let answer: Option<Answer> = self.bus.get(&Key::answer(&id)).await?;
            let usage = answer.map(|answer| answer.usage.unwrap_or_default());
            Ok((id, usage.map(|it| u64::from(it.prompt_tokens) + u64::from(it.completion_tokens))))
        };
        try_join_all(used.uncounted.into_iter().take(MOST_LOOKS).map(look)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_refused_until_the_minute_is_over() {
        let limits = Limits { per_minute: 2, ..Default::default() };
        let mut used = Allowance::default();
        let outcomes = [60, 70, 100, 120].map(|now| {
            used = brought_up_to(now, used.clone(), &[]);
            limits.admit(&mut used, Some("q"), now).err().map(|it| it.retry_after == Some(20))
        });
        assert_eq!(outcomes, [None, None, Some(true), None]);
    }

    #[test]
    fn tokens_count_once_and_stop_only_that_days_questions() {
        let limits = Limits { daily_tokens: 100, ..Default::default() };
        let used =
            Allowance { uncounted: vec!["slow".into(), "done".into()], ..Default::default() };
        let looks = [("slow".into(), None), ("done".into(), Some(100))];
        let mut used = brought_up_to(1, brought_up_to(0, used, &looks), &looks);
        assert_eq!((used.tokens, &used.uncounted[..]), (100, &["slow".to_owned()][..]));
        assert!(limits.admit(&mut used, Some("q"), DAY - 5).unwrap_err().retry_after == Some(5));
        assert!(limits.admit(&mut used, None, 1).is_ok());
        assert!(limits.admit(&mut brought_up_to(DAY, used, &[]), Some("q"), DAY).is_ok());
    }
}
