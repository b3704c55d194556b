//! Who may read an answer: its asker while they keep their rights, and others once it is shared.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Entry, Identity, Key, Kind};
use plumbline_catalog::sources_of;
use plumbline_proto::{Answer, Caller, Code, DatabaseRoles, Share, Verdict};

use crate::Gateway;
use crate::answers::{Question, no_such_question};
use crate::error::ApiError;

const ROLES_PATIENCE: Duration = Duration::from_secs(5);

impl Gateway {
    pub async fn share(&self, caller: &Caller, id: &str) -> Result<Share, ApiError> {
        let question = self.question(caller, id).await?;
        self.answer(&question).await?;
        self.bus.on_behalf_of(&caller.user).write(&Key::share(id), &true).await?;
        Ok(describe(&question, true))
    }

    /// It needs neither free space nor the rights to read the answer.
    pub async fn unshare(&self, caller: &Caller, id: &str) -> Result<Share, ApiError> {
        let question = self.find(caller, id).await?.ok_or_else(no_such_question)?;
        self.bus.delete(&Key::share(id)).await?;
        Ok(describe(&question, false))
    }

    pub async fn sharing(&self, question: &Question) -> Result<Share> {
        let share = self.bus.read_from_leader(&Key::share(&question.id)).await?;
        Ok(describe(question, share.is_some()))
    }

    /// Whether the asker may still ask every domain that the answer draws on, and still has the
    /// groups for its sources and the database roles under which it was read.
    pub async fn has_rights(&self, caller: &Caller, question: &Question) -> Result<bool> {
        let (then, context) = (&question.accepted.caller, self.contexts.published().await?);
        let has_lost_nothing =
            caller.role >= then.role && then.groups.iter().all(|it| caller.groups.contains(it));
        let is_open = |name: &String| {
            context.domains.get(name).map_or(has_lost_nothing, |it| caller.may_ask(&it.spec.groups))
        };
        if !self.domains_in(question).await?.iter().all(is_open) {
            return Ok(false);
        }
        if has_lost_nothing {
            return Ok(true);
        }
        let answer = self.stored_answer(question).await?.unwrap_or_default();
        let sources = self.sources_in(question, &answer).await?;
        if !context.may_read(caller, sources.iter().map(String::as_str)) {
            return Ok(false);
        }
        let (then, now) = tokio::try_join!(self.roles_of(then), self.roles_of(caller))?;
        Ok(then.roles.iter().all(|role| now.roles.contains(role)))
    }

    pub async fn check_rights(&self, caller: &Caller, question: &Question) -> Result<(), ApiError> {
        let message = "You no longer have the rights with which this answer was read.";
        match self.has_rights(caller, question).await? {
            true => Ok(()),
            false => Err(ApiError::new(Code::Forbidden, message)),
        }
    }

    /// The caller's own question, or a shared one that holds nothing beyond the caller's rights.
    pub async fn readable(&self, caller: &Caller, id: &str) -> Result<Question, ApiError> {
        let question = self.anyones(id).await?.ok_or_else(no_such_question)?;
        let asker = &question.accepted.caller;
        if asker.user == caller.user {
            return self.check_rights(caller, &question).await.map(|()| question);
        }
        if !self.sharing(&question).await?.shared {
            return Err(no_such_question());
        }
        let context = self.contexts.published().await?;
        let is_open = |name: &String| context.domain_of(caller, name).is_some();
        let is_published = question.accepted.request.context_commit.is_empty();
        let has_domains = is_published && self.domains_in(&question).await?.iter().all(is_open);
        let sources = self.sources_in(&question, &self.answer(&question).await?).await?;
        let message = if !has_domains && !caller.is_admin() {
            "This answer draws on a domain that you may not ask."
        } else if !context.may_read(caller, sources.iter().map(String::as_str)) {
            "This answer draws on a table, a document or code that you may not read."
        } else if self.roles_of(caller).await? != self.roles_of(asker).await? {
            // More roles are not enough: a restrictive row policy comes with a role too.
            "This answer was read under other database roles than yours. Ask the question yourself."
        } else {
            return Ok(question);
        };
        Err(ApiError::new(Code::Forbidden, message))
    }

    async fn steps_of(&self, question: &Question) -> Result<Vec<Entry>> {
        if let Some(answer) = &question.kept {
            return Ok(answer.steps.clone());
        }
        let mut steps = self.bus.history(&question.id, None, 1, u64::MAX).await?;
        // It may have been answered since it was read, and its work removed.
        let answer = self.bus.read_from_leader(&Key::answer(&question.id)).await?;
        steps.extend(answer.into_iter().flat_map(|it| it.steps));
        Ok(steps)
    }

    /// Every domain that worked on the question, or on an earlier one that a model could quote.
    pub async fn domains_in(&self, question: &Question) -> Result<BTreeSet<String>> {
        let earlier = question.accepted.history.iter().flat_map(|exchange| &exchange.domains);
        let mut domains: BTreeSet<String> = earlier.cloned().collect();
        let steps = self.steps_of(question).await?;
        domains.extend(steps.iter().filter_map(Entry::given_to));
        Ok(domains)
    }

    /// Every source that the question opened, or an earlier one that a model could quote.
    pub async fn sources_in(
        &self,
        question: &Question,
        answer: &Answer,
    ) -> Result<BTreeSet<String>> {
        let earlier = question.accepted.history.iter().flat_map(|exchange| &exchange.sources);
        let mut sources: BTreeSet<String> = earlier.cloned().collect();
        sources.extend(answer.receipts.iter().flat_map(sources_of));
        // A model's words may come from receipts that the answer doesn't carry, such as the values in
        // its prompt. A decline or a question back carries none at all.
        let had_model = answer.usage.as_ref().is_some_and(|usage| usage.rounds > 0);
        if answer.receipts.is_empty() || (had_model && answer.verdict() != Verdict::Governed) {
            let steps = self.steps_of(question).await?;
            for entry in steps.iter().filter(|it| it.key.kind == Kind::Receipt) {
                sources.extend(sources_of(&entry.decode()?));
            }
        }
        Ok(sources)
    }

    /// Only the sql-executor knows how groups map to roles.
    pub async fn roles_of(&self, caller: &Caller) -> Result<DatabaseRoles> {
        self.bus.ask(&Identity::Executor, "roles", caller, ROLES_PATIENCE).await
    }
}

fn describe(Question { id, accepted, .. }: &Question, shared: bool) -> Share {
    let (question, user) = (accepted.request.message.clone(), accepted.caller.user.clone());
    Share { answer_id: id.clone(), shared, question, user }
}
