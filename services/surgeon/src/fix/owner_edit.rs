//! The patches that an owner has decided on: confirming, changing or dropping a draft, and confirming a
//! question.

use anyhow::{Context as _, Result};
use plumbline_context::{Confirmed, Context, Files};
use plumbline_proto::owner_edit::Kind;
use plumbline_proto::{DraftDecision, DraftKind, OwnerEdit};
use serde_json::Value;

use super::Patch;
use crate::yaml;

pub fn title(edit: &OwnerEdit) -> String {
    let act = match &edit.kind {
        Some(Kind::Draft(it)) => {
            format!("{} {}", if it.drop { "Drop" } else { "Confirm" }, it.name)
        }
        Some(Kind::Question(it)) => format!("Confirm the question {}", it.name),
        None => "Change the context".to_owned(),
    };
    format!("{act}, by {}", edit.user)
}

pub fn patch(context: &Context, edit: &OwnerEdit) -> Result<Patch> {
    let mut files = context.files.clone();
    match edit.kind.as_ref().context("this surgeon doesn't know the edit")? {
        Kind::Draft(decision) => decide(context, decision, &mut files)?,
        Kind::Question(question) => {
            let entry: Value = serde_saphyr::from_str(&question.entry)?;
            let text = files.entry(Confirmed::path(&edit.domain)).or_default();
            *text = yaml::append(text, "", "questions", &entry, "")?;
        }
    }
    Ok(Patch { is_by_owner: true, ..Patch::new(&title(edit), files) })
}

fn decide(context: &Context, decision: &DraftDecision, files: &mut Files) -> Result<()> {
    let (table, name) = decision.name.rsplit_once('.').unwrap_or_default();
    let (_, table) = context.table(table).context("the table has no file")?;
    let (list, place) = match decision.kind() {
        DraftKind::Relationship => {
            ("joins", table.joins.iter().position(|it| it.draft && it.name == name))
        }
        _ => ("metrics", table.metrics.iter().position(|it| it.draft && it.name == name)),
    };
    let place = place.context("it is no longer a draft")?;
    let text = files.get_mut(&table.file).context("the table's file is missing")?;
    if decision.drop {
        *text = yaml::remove_item(text, list, place)?;
        return Ok(());
    }
    let DraftDecision { expr, filter, description, unit, new_name, .. } = decision;
    // The table's SQL calls a join by its name, so only what queries call it changes.
    let called = if list == "joins" { "role" } else { "name" };
    let path = format!("{list}/{place}");
    let changes = [
        ("expr", expr),
        ("filter", filter),
        ("description", description),
        ("unit", unit),
        (called, new_name),
    ];
    for (key, value) in changes {
        *text = match value.as_deref().map(str::trim) {
            None => continue,
            Some("") => yaml::remove(text, &path, key)?,
            Some(value) => yaml::set(text, &path, key, value)?,
        };
    }
    *text = yaml::remove(text, &path, "draft")?;
    Ok(())
}
