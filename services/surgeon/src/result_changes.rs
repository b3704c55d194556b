//! The results of a domain's bank that a patch changes. Only an owner can accept one, having seen it
//! before and after.

use anyhow::{Context as _, Result};
use plumbline_context::{Context, Files};
use plumbline_eval::{Outcome, results, rows_of};
use plumbline_proto::{Gate, Proposal, Receipt, ResultChange, Verdict};
use serde_json::json;

use crate::fix::bank_path;
use crate::services::{Revision, Services};
use crate::{changes, gate, yaml};

/// The changes that are accepted already, and then those for which the gate failed.
pub async fn find(
    services: &Services,
    [before, after]: [&Revision; 2],
    proposal: &Proposal,
    gate: &Gate,
) -> Result<Vec<ResultChange>> {
    let outcomes = [Outcome::Right, Outcome::Wrong].map(|it| it.to_string());
    let is_changed = |id: &str| {
        let mut own = gate.questions.iter().filter(|it| it.domain == proposal.domain && !it.added);
        own.any(|it| it.id == id && [&it.before, &it.after] == outcomes.each_ref())
    };
    let mut all = proposal.result_changes.clone();
    all.retain(|it| !it.accepted_by.is_empty() && !is_changed(&it.id));
    for (domain, question) in gate::questions(&before.context) {
        if domain != proposal.domain || !is_changed(&question.id) {
            continue;
        }
        let result = async |at| -> Result<Option<Receipt>> {
            let answer = services.ask(at, &question).await?;
            let is_sound = matches!(answer.verdict(), Verdict::Governed | Verdict::Traced);
            Ok(results(&answer)
                .pop()
                .filter(|it| is_sound && !it.truncated && it.domain == domain)
                .cloned())
        };
        if let (Some(was), Some(now)) = (result(before).await?, result(after).await?) {
            all.push(ResultChange {
                before: changes::first_rows(&was),
                after: changes::first_rows(&now),
                id: question.id,
                question: question.question,
                sql: now.sql,
                rows: now.rows,
                accepted_by: String::new(),
            });
        }
    }
    Ok(all)
}

/// The files, with the bank expecting each accepted result.
pub fn accept(context: &Context, proposal: &Proposal, mut files: Files) -> Result<Files> {
    for change in proposal.result_changes.iter().filter(|it| !it.accepted_by.is_empty()) {
        let bank = context.domains.get(&proposal.domain).into_iter().flat_map(|it| &it.questions);
        let Some((place, old)) = bank.enumerate().find(|(_, it)| it.id == change.id) else {
            continue;
        };
        let text = files.get_mut(&bank_path(&proposal.domain)).context("the bank is missing")?;
        let path = format!("questions/{place}");
        if old.sql.is_some() {
            *text = yaml::put(text, &path, "sql", &json!(format!("{}\n", change.sql)))?;
        }
        if old.rows.is_some() {
            let rows = rows_of(&Receipt { rows: change.rows.clone(), ..Default::default() });
            *text = yaml::put(text, &path, "rows", &json!(rows))?;
        }
    }
    Ok(files)
}
