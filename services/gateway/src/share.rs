//! An answer that its asker has shared, and who may then read it.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Identity, Key, Kind, Step};
use plumbline_knowledge::sources_of;
use plumbline_proto::{Answer, Caller, DatabaseRoles, Share};

use crate::Gateway;
use crate::answers::{Question, no_such_question};
use crate::error::{ApiError, Class};

const ROLES_PATIENCE: Duration = Duration::from_secs(5);

impl Gateway {
    pub async fn share(&self, question: &Question, shared: bool) -> Result<Share, ApiError> {
        if shared {
            self.answer(question).await?;
        }
        self.bus.replace(&key(question), &shared).await?;
        Ok(describe(question, shared))
    }

    pub async fn sharing(&self, question: &Question) -> Result<Share> {
        Ok(describe(question, self.bus.get(&key(question)).await?.unwrap_or_default()))
    }

    /// The caller's own question, or a shared one that holds nothing beyond the caller's rights.
    pub async fn readable(&self, caller: &Caller, id: &str) -> Result<Question, ApiError> {
        let question = self.anyones(id).await?.ok_or_else(no_such_question)?;
        let asker = &question.accepted.caller;
        if asker.user == caller.user {
            return Ok(question);
        }
        if !self.sharing(&question).await?.shared {
            return Err(no_such_question());
        }
        let context = self.contexts.published().await?;
        let is_open = |name: &String| {
            context.domains.get(name).is_some_and(|it| caller.may_ask(&it.spec.groups))
        };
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
        Err(ApiError::new(Class::Forbidden, "FORBIDDEN", message))
    }

    /// Every domain that worked on the question, or on an earlier one that a model could quote.
    pub async fn domains_in(&self, question: &Question) -> Result<BTreeSet<String>> {
        let earlier = question.accepted.history.iter().flat_map(|exchange| &exchange.domains);
        let mut domains: BTreeSet<String> = earlier.cloned().collect();
        let end = self.bus.read(&Key::answer(&question.id)).await?;
        let end = end.map_or(u64::MAX, |answer| answer.sequence);
        for kind in [Kind::Task, Kind::Consult] {
            let work = self.bus.history(&question.id, Some(kind), question.sequence, end).await?;
            domains.extend(work.into_iter().map(|entry| entry.key.party));
        }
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
        // A decline or a question back carries no receipts, yet its words may come from one.
        if answer.receipts.is_empty() {
            let kind = Some(Kind::Receipt);
            for entry in self.bus.history(&question.id, kind, question.sequence, u64::MAX).await? {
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

fn key(question: &Question) -> Key {
    Key::new(&question.id, Kind::Share, Key::GATEWAY, Step::first_leg())
}

fn describe(Question { id, accepted, .. }: &Question, shared: bool) -> Share {
    let (question, user) = (accepted.request.message.clone(), accepted.caller.user.clone());
    Share { answer_id: id.clone(), shared, question, user }
}
