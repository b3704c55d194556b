//! An owner's confirmation of an answer that needed a model.

use jiff::Timestamp;
use plumbline_catalog::confirmed::{Asked, make};
use plumbline_context::{Confirmed, to_yaml};
use plumbline_proto::owner_edit::Kind;
use plumbline_proto::{Answer, QuestionToConfirm, Receipt, ReceiptKind, Verdict};

use crate::Gateway;
use crate::error::ApiError;
use crate::proposals::Owner;

impl Gateway {
    /// The answer is the owner's own, or one that its asker has shared.
    pub async fn confirm_question(
        &self,
        owner: Owner,
        id: &str,
        dry_run: bool,
    ) -> Result<QuestionToConfirm, ApiError> {
        let question = self.readable(&owner.0, id).await?;
        let (answer, accepted) = (self.answer(&question).await?, &question.accepted);
        if !accepted.history.is_empty() {
            return Err(refusal(
                "It is a follow-up. Ask the whole question in a new conversation.",
            ));
        }
        let (receipt, context) =
            (only_query(&answer).map_err(refusal)?, self.contexts.published().await?);
        let has_files = self.bus.pointers().await?.domains.contains_key(&receipt.domain);
        let domain = context
            .domains
            .get(&receipt.domain)
            .filter(|it| has_files && context.is_owned_by(&it.name, &owner.0));
        let domain = domain
            .ok_or_else(|| refusal("Its query ran in a domain whose files you don't own."))?;

        let asked = Asked { question: &accepted.request.message, now: &accepted.now, receipt };
        let made = make(&context, &asked).map_err(refusal)?;
        if let Some(same) =
            domain.confirmed.iter().find(|it| it.question.eq_ignore_ascii_case(&made.question))
        {
            return Err(refusal(format!("The question is confirmed already, as {}.", same.name)));
        }
        let names =
            (1..).map(|n| if n == 1 { made.name.clone() } else { format!("{}_{n}", made.name) });
        let is_free =
            |name: &String| !name.is_empty() && domain.confirmed.iter().all(|it| it.name != *name);
        let confirmed = Confirmed {
            name: names.take(domain.confirmed.len() + 2).find(is_free).unwrap_or_default(),
            confirmed_by: owner.0.user.clone(),
            confirmed_on: Timestamp::now().strftime("%F").to_string(),
            ..made
        };
        let mut result = QuestionToConfirm {
            entry: to_yaml(&confirmed)?,
            name: confirmed.name,
            pattern: confirmed.question,
            question: accepted.request.message.clone(),
            as_of: accepted.request.as_of.clone(),
            timezone: accepted.request.timezone.clone(),
            sql: receipt.sql.clone(),
            commit: String::new(),
        };
        if !dry_run {
            result.commit = self
                .apply(owner, &domain.name, Kind::Question(result.clone()))
                .await?
                .merged_commit;
        }
        Ok(result)
    }
}

fn refusal(why: impl AsRef<str>) -> ApiError {
    ApiError::invalid(format!("This answer can't be confirmed. {}", why.as_ref()))
}

/// The one query whose result the answer gives.
fn only_query(answer: &Answer) -> Result<&Receipt, &'static str> {
    if answer.usage.as_ref().is_none_or(|usage| usage.rounds == 0) {
        return Err("It needed no model.");
    }
    if !matches!(answer.verdict(), Verdict::Governed | Verdict::Traced)
        || answer.superseded.is_some()
    {
        return Err("Only a traced or governed answer that has not been superseded can be.");
    }
    let is_cited = |it: &&Receipt| answer.figures.iter().any(|figure| figure.receipt_id == it.id);
    let mut results: Vec<_> =
        answer.results().filter(|it| it.kind() != ReceiptKind::Schema).collect();
    if results.iter().any(is_cited) {
        results.retain(is_cited);
    }
    match results[..] {
        [only]
            if only.kind() == ReceiptKind::Sql
                && only.tool().is_none()
                && only.host_id == 0
                && !only.truncated =>
        {
            Ok(only)
        }
        _ => Err(
            "It doesn't rest on the whole result of one ClickHouse query. Ask for it in a single query.",
        ),
    }
}
