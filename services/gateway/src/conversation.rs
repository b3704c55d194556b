//! A conversation's memory. Each acceptance carries the exchanges before it, so the latest is enough.

use anyhow::Result;
use plumbline_bus::{Accepted, Key, Kind, Step, question_id};
use plumbline_proto::{Answer, Caller, Exchange, MetricPart, Thread, Verdict};

use crate::answers::Question;
use crate::{Gateway, recall};

const MOST_EXCHANGES: usize = 6;
/// Characters kept of each earlier question, answer and statement.
const MOST_CHARACTERS: usize = 2000;
const MOST_STATEMENTS: usize = 3;

impl Gateway {
    /// What a follow-up of this question remembers.
    pub async fn history(&self, question: Question) -> Result<Vec<Exchange>> {
        let domains = self.domains_in(&question).await?.into_iter().collect();
        let answer = match self.bus.get(&Key::answer(&question.id)).await? {
            Some(it) => Some(recall::marked(&self.bus, question.accepted.accepted_at, it).await?),
            None => None,
        };

        let answer = answer.filter(|it| it.verdict() != Verdict::Failed).unwrap_or_default();
        let sources = self.sources_in(&question, &answer).await?.into_iter().collect();
        let mut history = question.accepted.history;
        history.push(exchange(&question.accepted.request.message, answer, domains, sources));
        Ok(history.split_off(history.len().saturating_sub(MOST_EXCHANGES)))
    }

    pub async fn latest(&self, caller: &Caller, conversation: &str) -> Result<Option<Question>> {
        let thread: Option<Thread> = self.bus.get(&key(Kind::Thread, caller, conversation)).await?;
        // A conversation that the client didn't name has the id of its first question.
        let latest = thread.map_or(conversation.to_owned(), |thread| thread.question_id);
        self.find(caller, &latest).await
    }

    /// Puts every question of the conversation so far out of reach, and says whether it had any.
    pub async fn end_conversation(&self, caller: &Caller, conversation: &str) -> Result<bool> {
        let latest = self.latest(caller, conversation).await?;
        let exists = latest.is_some_and(|it| it.accepted.request.conversation_id == conversation);
        if exists {
            self.bus.replace(&key(Kind::Ended, caller, conversation), &()).await?;
        }
        Ok(exists)
    }

    /// The ledger drops its oldest entries first, so the mark outlasts all that it covers.
    pub async fn is_deleted(&self, question: &Question) -> Result<bool> {
        let Accepted { caller, request, .. } = &question.accepted;
        let mark = self.bus.read(&key(Kind::Ended, caller, &request.conversation_id)).await?;
        Ok(mark.is_some_and(|mark| mark.sequence > question.sequence))
    }

    pub async fn note_latest(&self, question: &Question) -> Result<()> {
        let key = key(
            Kind::Thread,
            &question.accepted.caller,
            &question.accepted.request.conversation_id,
        );
        self.bus.replace(&key, &Thread { question_id: question.id.clone() }).await
    }
}

fn key(kind: Kind, caller: &Caller, conversation: &str) -> Key {
    let id = question_id(&["conversation", &caller.user, conversation]);
    Key::new(&id, kind, Key::GATEWAY, Step::first_leg())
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
        Some(MetricPart {
            domain: receipt.domain.clone(),
            query: receipt.compiled.as_ref()?.query.clone(),
        })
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
