//! A conversation's memory. Each acceptance carries the exchanges before it, so the latest is enough.

use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Accepted, Key, Kind, Step, conversation_id};
use plumbline_proto::{Answer, Caller, ConversationEnd, Exchange, MetricPart, Thread, Verdict};

use crate::answers::Question;
use crate::{Gateway, recall};

const MOST_EXCHANGES: usize = 6;
/// Characters kept of each earlier question, answer and statement.
const MOST_CHARACTERS: usize = 2000;
const MOST_STATEMENTS: usize = 3;
const CANCEL_PATIENCE: Duration = Duration::from_secs(3);

impl Gateway {
    /// What a follow-up of this question remembers.
    pub async fn history(&self, question: Question) -> Result<Vec<Exchange>> {
        let domains = self.domains_in(&question).await?.into_iter().collect();
        let answer = match self.stored_answer(&question).await? {
            Some(it) => Some(recall::marked(&self.bus, question.accepted.accepted_at, it).await?),
            None => None,
        };

        let came_to_nothing = answer
            .as_ref()
            .is_some_and(|it| matches!(it.verdict(), Verdict::Declined | Verdict::Failed));
        let answer = answer.filter(|it| it.verdict() != Verdict::Failed).unwrap_or_default();
        let sources = self.sources_in(&question, &answer).await?.into_iter().collect();
        let mut history = question.accepted.history;
        let mut latest = exchange(&question.accepted.request.message, answer, domains, sources);
        // A mistyped follow-up doesn't end the subject: the next one builds on the answer before it.
        if let Some(before) = history.last().filter(|_| came_to_nothing)
            && !(before.parts.is_empty() && before.choices.is_empty())
        {
            let Exchange { parts, choices, domain, .. } = before.clone();
            latest = Exchange { parts, choices, domain, ..latest };
        }
        history.push(latest);
        Ok(history.split_off(history.len().saturating_sub(MOST_EXCHANGES)))
    }

    pub async fn latest(&self, caller: &Caller, conversation: &str) -> Result<Option<Question>> {
        let thread: Option<Thread> = self.bus.get(&key(Kind::Thread, caller, conversation)).await?;
        // A conversation that the client didn't name has the id of its first question.
        let latest = thread.map_or(conversation.to_owned(), |thread| thread.question_id);
        self.find(caller, &latest).await
    }

    /// Erases the conversation's questions so far, with their shares, and says whether it had any.
    pub async fn end_conversation(&self, caller: &Caller, conversation: &str) -> Result<bool> {
        let latest = self.latest(caller, conversation).await?;
        let latest = latest.filter(|it| it.accepted.request.conversation_id == conversation);
        if let Some(open) = latest.as_ref().filter(|it| it.kept.is_none()) {
            // With an answer, it is erased now and not by the next sweep.
            tokio::time::timeout(CANCEL_PATIENCE, self.cancel(open)).await.ok();
        }
        let latest = latest.map(|it| it.accepted.accepted_at);
        let had_questions = self.bus.end_conversation(&caller.user, conversation, latest).await?;
        self.recount().await;
        Ok(had_questions)
    }

    pub async fn is_deleted(&self, question: &Question) -> Result<bool> {
        let Accepted { caller, request, accepted_at, .. } = &question.accepted;
        let end: Option<ConversationEnd> =
            self.bus.get(&key(Kind::Ended, caller, &request.conversation_id)).await?;
        Ok(end.is_some_and(|end| accepted_at.as_millisecond() <= end.at_ms))
    }

    pub async fn note_latest(&self, question: &Question) -> Result<()> {
        let Accepted { caller, request, .. } = &question.accepted;
        let key = key(Kind::Thread, caller, &request.conversation_id);
        let thread = Thread { question_id: question.id.clone() };
        self.bus.on_behalf_of(&caller.user).replace(&key, &thread).await
    }
}

fn key(kind: Kind, caller: &Caller, conversation: &str) -> Key {
    Key::new(
        &conversation_id(&caller.user, conversation),
        kind,
        Key::GATEWAY,
        Step::first_attempt(),
    )
}

fn exchange(
    question: &str,
    answer: Answer,
    domains: Vec<String>,
    sources: Vec<String>,
) -> Exchange {
    let clip = |text: &str| text.chars().take(MOST_CHARACTERS).collect::<String>();
    let statements = answer.results().filter(|receipt| !receipt.sql.is_empty());
    let parts = statements.clone().map(|receipt| {
        // A follow-up would repeat the query's texts, which only a governed answer has had checked.
        let is_checked = answer.verdict() == Verdict::Governed;
        let compiled = receipt.compiled.as_ref().filter(|it| is_checked || it.texts.is_empty())?;
        Some(MetricPart { domain: receipt.domain.clone(), query: compiled.query.clone() })
    });
    Exchange {
        question: clip(question),
        answer: clip(&answer.text),
        // A follow-up can build on the answer only if the compiler wrote all of it.
        parts: parts.collect::<Option<_>>().unwrap_or_default(),
        sql: statements.take(MOST_STATEMENTS).map(|receipt| clip(&receipt.sql)).collect(),
        domain: answer.domain,
        choices: answer.choices,
        answer_id: answer.id,
        domains,
        sources,
    }
}
