//! The ops domain's own routes: findings, and a person's confirmation of a proposed action.

use jiff::{SignedDuration, Timestamp};
use plumbline_bus::{Key, Kind, Step};
use plumbline_proto::{
    AskRequest, Caller, Code, ConfirmRequest, Confirmation, FindingsCall, Receipt, Role,
    SourceCall, cell, source_call,
};
use plumbline_toolbox::tools::OPS;
use serde_json::{Map, Value, json};

use crate::Gateway;
use crate::answers::{Question, no_such_question};
use crate::error::ApiError;
use crate::sources::succeeded;

/// After this, the server may no longer be as the proposal found it.
const PROPOSAL_LIFE: SignedDuration = SignedDuration::from_mins(30);

impl Gateway {
    pub async fn findings(&self, caller: Caller, filter: FindingsCall) -> Result<Value, ApiError> {
        if !caller.may_ask(&self.contexts.published().await?.domains[OPS].spec.groups) {
            return Err(ApiError::new(
                Code::Forbidden,
                "Findings are for those who may ask the ops domain.",
            ));
        }
        let call = SourceCall { host_id: None, kind: Some(source_call::Kind::Findings(filter)) };
        let scope = AskRequest { domain: OPS.to_owned(), ..Default::default() };
        let receipt = succeeded(self.open(self.source_request(caller, scope, call).await?).await?)?;
        let finding = |row| -> Map<String, Value> {
            let field = |(index, name): (usize, &String)| match (name.as_str(), cell(row, index)) {
                ("host_id" | "value", Some(number)) => {
                    (name.clone(), number.parse().unwrap_or(Value::Null))
                }
                (_, text) => (name.clone(), json!(text)),
            };
            receipt.columns.iter().map(|column| &column.name).enumerate().map(field).collect()
        };
        Ok(
            json!({ "findings": receipt.rows.iter().map(finding).collect::<Vec<_>>(), "count": receipt.rows.len() }),
        )
    }

    /// Nothing else writes a confirmation, and this takes nothing from a model but the statement that
    /// the person repeats.
    pub async fn confirm(
        &self,
        caller: Caller,
        request: ConfirmRequest,
    ) -> Result<Receipt, ApiError> {
        let ConfirmRequest { answer_id: id, action_id, statement } = request;
        let question = self.question_to_confirm(&caller, &id).await?;
        let answer = self.answer(&question).await?;
        let action = answer
            .actions
            .iter()
            .find(|action| action.id == action_id)
            .zip(Step::parse(&action_id));
        let (action, step) = action
            .ok_or_else(|| ApiError::not_found("The answer proposes no action with that id."))?;
        if statement != action.statement {
            return Err(ApiError::invalid("statement must be the proposed one, exactly."));
        }
        let key = Key::new(&id, Kind::Confirmation, Key::GATEWAY, step.clone());
        let is_old = Timestamp::now().duration_since(question.accepted.accepted_at) > PROPOSAL_LIFE;
        if is_old && self.bus.read(&key).await?.is_none() {
            return Err(ApiError::new(
                Code::Expired,
                "The proposal is over 30 minutes old. Ask again.",
            ));
        }
        let proposal = answer.receipts.iter().find(|receipt| receipt.id == action_id);
        let domain = proposal.map(|receipt| receipt.domain.clone()).unwrap_or_default();
        let confirmation = Confirmation { caller: Some(caller), domain, statement };
        let outcome = Key::new(&id, Kind::Outcome, Key::EXECUTOR, step);
        let waiting = tokio::time::timeout(
            self.config.deadline,
            self.bus.call(&key, &confirmation, &outcome),
        );
        let late = |_| {
            ApiError::new(Code::Timeout, "It has not finished. Confirm again to see its outcome.")
        };
        succeeded(waiting.await.map_err(late)??)
    }

    /// What has become of a proposed action, for whoever may read its answer.
    pub async fn action_state(
        &self,
        caller: &Caller,
        id: &str,
        action: &str,
    ) -> Result<Value, ApiError> {
        let question = self.readable(caller, id).await?;
        let is_proposed = self.answer(&question).await?.actions.iter().any(|it| it.id == action);
        let step = Step::parse(action).filter(|_| is_proposed);
        let step =
            step.ok_or_else(|| ApiError::not_found("The answer proposes no action with that id."))?;
        let confirmation = Key::new(id, Kind::Confirmation, Key::GATEWAY, step.clone());
        let outcome = Key::new(id, Kind::Outcome, Key::EXECUTOR, step);
        let outcome: Option<Receipt> = self.bus.get_confirmed(&outcome).await?;
        let state = match &outcome {
            Some(receipt) if receipt.error.is_some() => "failed",
            Some(_) => "ran",
            None if self.bus.read_confirmed(&confirmation).await?.is_some() => "running",
            None if Timestamp::now().duration_since(question.accepted.accepted_at)
                > PROPOSAL_LIFE =>
            {
                "expired"
            }
            None => "proposed",
        };
        let may_confirm = self.question_to_confirm(caller, id).await.is_ok();
        let outcome = outcome.filter(|_| may_confirm);
        Ok(json!({ "state": state, "mayConfirm": may_confirm, "outcome": outcome }))
    }

    /// An admin may confirm for anyone, and an owner who may ask the ops domain for themselves.
    async fn question_to_confirm(&self, caller: &Caller, id: &str) -> Result<Question, ApiError> {
        let may_ask = caller.may_ask(&self.contexts.published().await?.domains[OPS].spec.groups);
        let may_ask = may_ask && caller.is_person();
        match caller.role() {
            Role::Admin if may_ask => self.anyones(id).await?.ok_or_else(no_such_question),
            Role::Owner if may_ask => self.question(caller, id).await,
            _ => Err(ApiError::new(
                Code::Forbidden,
                "Only an admin, or an owner who may ask ops, confirms an action.",
            )),
        }
    }
}
