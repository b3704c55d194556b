//! Whose rights a run has. They are worked out again for every run.

use jiff::{SignedDuration, Timestamp};
use plumbline_proto::{Caller, Code, Error, SavedQuestion, SavedRecord};

use crate::Gateway;
use crate::error::ApiError;

/// An identity provider can't be asked about someone who is away, so its word lasts this long.
const VOUCHED_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);

impl Gateway {
    fn keyed(&self, user: &str) -> Vec<Caller> {
        self.config.auth.callers_named(user, self.config.is_open())
    }

    /// `None` for a caller whose rights can be looked up.
    pub(super) fn vouched_until(&self, caller: &Caller) -> Option<i64> {
        let has_key = self.keyed(&caller.user).contains(caller);
        (!has_key).then(|| (Timestamp::now() + VOUCHED_FOR).as_millisecond())
    }

    pub(super) fn saver(&self, record: &SavedRecord) -> Result<Caller, Error> {
        let then = record.saver.clone().unwrap_or_default();
        let keyed = self.keyed(&then.user);
        saver_now(then, record.vouched_until_ms, keyed, Timestamp::now().as_millisecond())
    }

    /// Refuses a place that is not listed, or not for this saver.
    pub(super) fn check_target(
        &self,
        saver: &Caller,
        saved: &SavedQuestion,
    ) -> Result<(), ApiError> {
        if saved.slack.is_empty() {
            return self.config.saved.webhooks.check(saver, &saved.webhook);
        }
        if !self.config.slack.is_set_up() {
            return Err(ApiError::invalid("Slack is not set up on this Plumbline."));
        }
        self.config.slack.rights_of(&saved.slack).map(drop)
    }

    /// The caller of a run. For Slack it is the channel, so that the channel can follow the answer up,
    /// with only those of its groups that the saver has too.
    pub(super) async fn runner(
        &self,
        saver: &Caller,
        saved: &SavedQuestion,
    ) -> Result<Caller, ApiError> {
        if saved.slack.is_empty() {
            return Ok(saver.clone());
        }
        let channel = self.config.slack.rights_of(&saved.slack)?;
        let mut runner = channel.clone();
        runner.groups.retain(|group| saver.is_admin() || saver.groups.contains(group));
        // Fewer roles may show more rows, since a restrictive row policy comes with a role.
        let roles = self.roles_of(&runner).await?;
        if roles != self.roles_of(&channel).await? || roles != self.roles_of(saver).await? {
            let message = "The channel reads under other database roles than the saver does.";
            return Err(ApiError::new(Code::Forbidden, message));
        }
        Ok(runner)
    }
}

/// The saver as they are now, given the callers of their keys.
fn saver_now(
    then: Caller,
    vouched_until: Option<i64>,
    mut keyed: Vec<Caller>,
    now: i64,
) -> Result<Caller, Error> {
    let message = match vouched_until {
        Some(until) if now < until => return Ok(then),
        Some(_) => "The saver's sign-in is over 90 days old. They can save it again.",
        None if keyed.contains(&then) => return Ok(then),
        None if keyed.len() == 1 => return Ok(keyed.remove(0)),
        None => "The key with which it was saved is gone.",
    };
    Err(Error::new(Code::SaverUnknown, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keys_rights_are_todays_and_a_sign_ins_lapse() {
        let of = |group: &str| Caller { groups: vec![group.into()], ..Default::default() };
        let now = |until, keys: &[&str]| {
            saver_now(of("old"), until, keys.iter().map(|it| of(it)).collect(), 100).ok()
        };
        assert_eq!(now(None, &["new"]), Some(of("new")));
        assert_eq!(now(None, &["other", "old"]), Some(of("old")));
        assert_eq!([now(None, &[]), now(None, &["a", "b"])], [None, None]);
        assert_eq!([now(Some(101), &["new"]), now(Some(100), &["new"])], [Some(of("old")), None]);
    }
}
