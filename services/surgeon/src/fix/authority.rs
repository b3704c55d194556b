//! Makes another table the authority for the metrics that an answer used.

use anyhow::Result;
use plumbline_context::{Context, Status, Table};
use plumbline_semantic::Basis;
use serde_json::Value;

use super::Patch;
use crate::{changes, yaml};

/// Copies the metrics, with what they need, from the table `wrong` to the table `right`. `columns` are those of
/// `right`.
pub fn patch(
    context: &Context,
    wrong: &Table,
    right: &Table,
    metrics: &[&str],
    columns: &[String],
) -> Result<Patch> {
    let files = &context.files;
    let (mut old, mut new) = (files[&wrong.file].clone(), files[&right.file].clone());
    let source: Value = serde_saphyr::from_str(old.trim_start_matches('\u{feff}'))?;
    let fits =
        |sql: &String| plumbline_sql_lexer::columns(sql).iter().all(|name| columns.contains(name));

    if right.status != Status::Authoritative {
        new = yaml::set(&yaml::remove(&new, "", "use_instead")?, "", "status", "authoritative")?;
    }
    if wrong.status == Status::Authoritative {
        old = yaml::set(&old, "", "status", "supporting")?;
    }

    let parts: Vec<_> =
        metrics.iter().flat_map(|name| changes::basis(context, wrong, name).metrics).collect();
    let used = Basis::within(&wrong.table, &parts).filter_map(|name| wrong.metric(name));
    let lacking: Vec<_> = used.map(|it| &it.name).filter(|it| right.metric(it).is_none()).collect();
    if !lacking.is_empty() {
        if let Some(time) = wrong.time.as_ref().filter(|time| right.time.is_none() && fits(time)) {
            new = yaml::set(&new, "", "time", time)?;
        }
        let dimensions = wrong.dimensions.iter().filter(|it| {
            right.dimension(&it.name).is_none() && fits(it.expr.as_ref().unwrap_or(&it.name))
        });
        let segments = wrong.segments.iter().filter(|it| {
            right.segments.iter().all(|other| other.name != it.name) && fits(&it.filter)
        });
        new = copy(new, &source, "dimensions", &Vec::from_iter(dimensions.map(|it| &it.name)))?;
        new = copy(new, &source, "segments", &Vec::from_iter(segments.map(|it| &it.name)))?;
        new = copy(new, &source, "metrics", &lacking)?;
    }

    let mut files = files.clone();
    files.extend([(wrong.file.clone(), old), (right.file.clone(), new)]);
    Ok(Patch::new(
        &format!("Make {} the authority, in place of {}", right.table, wrong.table),
        files,
    ))
}

fn copy(mut text: String, source: &Value, list: &str, names: &[&String]) -> Result<String> {
    for item in source[list].as_array().into_iter().flatten() {
        if names.iter().any(|name| item["name"] == **name) {
            text = yaml::append(&text, "", list, item, "")?;
        }
    }
    Ok(text)
}
