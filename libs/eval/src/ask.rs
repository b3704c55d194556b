//! Sends the questions to the gateway, and runs their gold SQL.

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use plumbline_client::Client;
use plumbline_context::{BankQuestion, Expectation};
use plumbline_proto::{
    Answer, AskRequest, Code, Error, InspectRequest, QueryRequest, SourceCall, SqlCall, source_call,
};

use crate::Args;
use crate::banks::{Bank, Suite};
use crate::compare::Rows;
use crate::judge::{Outcome, brief, is_compiled, judge, results, rows_of};
use crate::report::Scored;

/// Errors that would affect every other question too, so they stop the run.
const FATAL: [Code; 6] = [
    Code::Overloaded,
    Code::Unauthenticated,
    Code::Forbidden,
    Code::UnknownModel,
    Code::UnknownDomain,
    Code::UnknownCommit,
];

pub struct Run<'a> {
    pub args: &'a Args,
    pub client: &'a Client,
    pub suite: &'a Suite,
    pub started: Timestamp,
}

impl Run<'_> {
    /// Every question's outcome, in the banks' order.
    pub async fn score_all(&self) -> Result<Vec<Scored>> {
        let banks = self.suite.banks.iter();
        let questions: Vec<_> = banks
            .flat_map(|bank| bank.contents.questions.iter().map(move |question| (bank, question)))
            .collect();
        let progress = indicatif::ProgressBar::new(questions.len() as u64);
        let scores = questions.into_iter().enumerate().map(async |(place, (bank, question))| {
            self.score(bank, question).await.map(|scored| (place, scored))
        });
        let scores = stream::iter(scores).buffer_unordered(self.args.concurrency.into());
        let scores: Result<Vec<_>> = scores.inspect(|_| progress.inc(1)).try_collect().await;
        progress.finish_and_clear();
        let mut scores = scores?;
        scores.sort_by_key(|(place, _)| *place);
        Ok(scores.into_iter().map(|(_, scored)| scored).collect())
    }

    /// The whole result of a gold statement, through the same guard and reader as any other.
    pub async fn gold(&self, sql: &str) -> Result<Rows> {
        let (sql, context_commit) = (sql.to_owned(), self.suite.commit.clone());
        let receipt = if context_commit.is_empty() {
            self.client.query(&QueryRequest { sql, ..Default::default() }).await
        } else {
            let kind = Some(source_call::Kind::Sql(SqlCall { sql, ..Default::default() }));
            let call = Some(SourceCall { host_id: None, kind });
            self.client
                .inspect(&InspectRequest { call, context_commit, ..Default::default() })
                .await
        };
        let receipt = receipt.context("the gold SQL failed")?;
        ensure!(
            !receipt.truncated,
            Error::new(
                Code::Truncated,
                "the gold SQL returns too many rows to compare. Select fewer."
            )
        );
        Ok(rows_of(&receipt))
    }

    async fn score(&self, bank: &Bank, question: &BankQuestion) -> Result<Scored> {
        let (answer, (outcome, reason)) = match self.attempt(bank, question).await {
            Ok((gold, answer)) => {
                let zone =
                    TimeZone::get(question.timezone.as_ref().unwrap_or(&self.suite.timezone));
                let judgement = judge(question, &gold, &answer, &zone.unwrap_or(TimeZone::UTC));
                (answer, judgement)
            }
            Err(error) if concerns_one_question(&error) => {
                (Answer::default(), (Outcome::Failed, brief(&format!("{error:#}"))))
            }
            Err(error) => return Err(error),
        };
        Ok(Scored {
            domain: bank.domain.clone(),
            id: question.id.clone(),
            question: question.question.clone(),
            expect: question.expect,
            outcome,
            reason,
            verdict: answer.verdict(),
            sql: results(&answer)
                .iter()
                .map(|result| result.sql.clone())
                .filter(|sql| !sql.is_empty())
                .collect(),
            compiled: is_compiled(&answer),
            usage: answer.usage.unwrap_or_default(),
            answer_id: answer.id,
            answered_by: answer.domain,
            context_commit: answer.context_commit,
        })
    }

    /// Runs the gold SQL before the question, so that no model is paid for an answer that can't be judged.
    async fn attempt(&self, bank: &Bank, question: &BankQuestion) -> Result<(Rows, Answer)> {
        let gold = match (question.expect, &question.rows, &question.sql) {
            (Expectation::Rows, None, Some(sql)) => self.gold(sql).await?,
            (_, rows, _) => rows.clone().unwrap_or_default(),
        };
        let mut request = self.request(bank, question);
        for earlier in &question.after {
            request.message.clone_from(earlier);
            request.conversation_id = self.client.ask(&request).await?.conversation_id;
        }
        request.message.clone_from(&question.question);
        Ok((gold, self.client.ask(&request).await?))
    }

    fn request(&self, bank: &Bank, question: &BankQuestion) -> AskRequest {
        let as_of = (question.as_of.clone())
            .or(self.args.as_of.map(|as_of| as_of.to_string()))
            .or(bank.contents.as_of.clone());
        AskRequest {
            as_of: as_of.unwrap_or_else(|| self.started.to_string()),
            timezone: question.timezone.clone().unwrap_or_default(),
            // A context's own banks go through the router, whose choice is part of the test.
            domain: self.args.bank.as_ref().and(self.args.domain.clone()).unwrap_or_default(),
            model: self.args.model.clone().unwrap_or_default(),
            context_commit: self.suite.commit.clone(),
            evaluation: true,
            ..Default::default()
        }
    }
}

/// Asks one question of a stored bundle, as a run of its domain's bank would.
pub async fn score_one(
    client: &Client,
    commit: &str,
    timezone: &str,
    domain: &str,
    question: &BankQuestion,
) -> Result<Scored> {
    let suite = Suite { banks: Vec::new(), commit: commit.into(), timezone: timezone.into() };
    let bank = Bank { domain: domain.into(), file: "".into(), contents: Default::default() };
    let run = Run { args: &Args::default(), client, suite: &suite, started: Timestamp::now() };
    run.score(&bank, question).await
}

pub fn concerns_one_question(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Error>().is_some_and(|refusal| !FATAL.contains(&refusal.code()))
}
