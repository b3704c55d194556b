//! Runs tools. One that would change the server is only proposed, and runs after a confirmation.

use std::time::Duration;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, civil};
use plumbline_bus::{Entry, Key, Kind, Written};
use plumbline_ops::Filter;
use plumbline_proto::{
    Code, Column, Confirmation, Error, FindingsCall, Receipt, ReceiptKind, ToolCall, row,
};
use plumbline_runtime::CancellationToken;
use plumbline_warehouse::Job;
use tokio::time::Instant;

use crate::Executor;
use crate::grant::Grant;
use crate::open::given;

const ACTION_TIME: Duration = Duration::from_secs(3600);

impl Executor {
    pub async fn tool(&self, grant: &Grant, call: &ToolCall) -> Result<Receipt, Error> {
        let (context, toolbox) = (&grant.context, grant.context.toolbox());
        if !toolbox.get(&call.name).is_some_and(|spec| spec.control) {
            let access = grant.data_access();
            let mut receipt =
                self.ops.run(&self.warehouse, &grant.job, context, toolbox, call, &access).await?;
            if call.name == "record_finding" {
                receipt.set_kind(ReceiptKind::Write);
            }
            return Ok(receipt);
        }
        let proposal =
            self.ops.propose(&self.warehouse, &grant.job, context, toolbox, call).await?;
        Ok(Receipt {
            kind: ReceiptKind::Proposal.into(),
            sql: proposal.statement,
            columns: vec![Column { name: "effect".to_owned(), r#type: "String".to_owned() }],
            rows: vec![row([Some(proposal.effect)])],
            host_id: proposal.host_id,
            ..Default::default()
        })
    }

    pub async fn findings(&self, grant: &Grant, call: &FindingsCall) -> Result<Receipt, Error> {
        let filter = Filter {
            host: call.host,
            severity: given(&call.severity).map(str::to_owned),
            since: given(&call.since).map(since).transpose()?,
            limit: Some(call.limit).filter(|limit| *limit > 0),
        };
        self.ops.findings(&self.warehouse, &grant.job, filter).await
    }

    /// Runs a confirmed proposal, at most once, and records its outcome.
    pub async fn perform(&self, entry: &Entry) -> Result<()> {
        let (Key { question, step, .. }, confirmation): (_, Confirmation) =
            (&entry.key, entry.decode()?);
        let proposal: Option<Receipt> = self
            .bus
            .get_confirmed(&Key::new(question, Kind::Receipt, &confirmation.domain, step.clone()))
            .await?;
        let proposal = proposal
            .filter(|it| it.kind() == ReceiptKind::Proposal && it.sql == confirmation.statement);
        let proposal = proposal.context("what was confirmed was never proposed")?;
        let caller = confirmation.caller.unwrap_or_default();
        let context = self.contexts.published().await?;
        let domain = context.domains.get(&confirmation.domain);
        let domain_role = domain.and_then(|it| it.spec.role.clone()).or(self.ops_role.clone());
        let job = Job {
            host_id: proposal.host_id,
            replica: None,
            is_probe: false,
            question_id: question.clone(),
            domain: confirmation.domain,
            user: caller.user,
            groups: caller.groups,
            domain_role,
            tables: Vec::new(),
            hidden: Default::default(),
            deadline: Instant::now() + ACTION_TIME,
            cancel: CancellationToken::new(),
        };
        let key = |kind| Key::new(question, kind, Key::EXECUTOR, step.clone());
        let outcome = match self.bus.write(&key(Kind::Claim), &()).await? {
            Written::New(_) => self.ops.perform(&self.warehouse, &job, &proposal.sql).await,
            Written::Existing(_) => Err(Error::new(
                Code::Interrupted,
                "It was started, and may or may not have finished. It won't be run again.",
            )),
        };
        tracing::info!(
            user = job.user,
            statement = proposal.sql,
            ran = outcome.is_ok(),
            "an action was confirmed"
        );
        let receipt = Receipt {
            id: proposal.id,
            kind: ReceiptKind::Write.into(),
            sql: proposal.sql,
            ..outcome.unwrap_or_else(|error| Receipt { error: Some(error), ..Default::default() })
        };
        self.bus.write(&key(Kind::Outcome), &receipt).await.map(drop)
    }
}

/// A moment, a day or time in UTC, or a span back from now.
fn since(text: &str) -> Result<Timestamp, Error> {
    let local = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>()?);
    let back = || {
        Ok(Timestamp::now()
            .in_tz("UTC")?
            .checked_sub(text.to_lowercase().parse::<Span>()?)?
            .timestamp())
    };
    text.parse().or_else(|_| local()).or_else(|_| back()).map_err(|_: jiff::Error| {
        Error::new(
            Code::InvalidArgument,
            "since must be RFC 3339, a date, or a span such as 24h or 7d.",
        )
    })
}
