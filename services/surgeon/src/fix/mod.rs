//! Decides how a case should be fixed, and writes the patches that need no model.

pub mod authority;
pub mod definition;
mod formulas;
pub mod owner_edit;
mod rename;
pub mod words;

use anyhow::Result;
use plumbline_context::{Context, Domain, Files};
use plumbline_proto::{Cause, Code, DriftKind, Example, Lesson, Proposal};
pub use rename::Rename;

use crate::report::{self, Advice};
use crate::services::{self, Revision, Services};
use crate::{case, patch_rules};

/// The context's files with a fix applied, but without its regression question yet.
pub struct Patch {
    pub title: String,
    pub files: Files,
    /// Only a rename may touch gold SQL, or other domains' files.
    pub rename: Option<Rename>,
    /// Empty when code wrote it.
    pub model: String,
    /// An owner decided on it, so it may change confirmed questions, and drop a draft with its comments.
    pub is_by_owner: bool,
}

impl Patch {
    pub fn new(title: &str, files: Files) -> Self {
        Self {
            title: report::title(title),
            files,
            rename: None,
            model: String::new(),
            is_by_owner: false,
        }
    }
}

pub enum Fix {
    Patch(Patch),
    Advice(Advice),
    /// Code can't fix it, so it needs a model or a person.
    Unknown,
}

pub fn bank_path(domain: &str) -> String {
    format!("domains/{domain}/questions.yaml")
}

/// Returns advice for a case that a patch would only hide, or that would need a change which no patch may make.
pub fn beyond_the_context(proposal: &Proposal) -> Option<Advice> {
    use DriftKind as Kind;
    let cause = case::lesson(proposal).map(|lesson| lesson.cause());
    Some(Advice(match (cause, case::drift(proposal).map(|drift| drift.kind())) {
        (Some(Cause::DataModel), _) => "data_model",
        (Some(Cause::MissingTool), _) => "missing_tool",
        (_, Some(Kind::CheckFailed | Kind::Stale | Kind::GrainNotUnique | Kind::MoreNulls)) => {
            "data_fault"
        }
        (_, Some(Kind::TableDropped)) => "table_dropped",
        (_, Some(Kind::EngineChanged)) => "engine_changed",
        (_, Some(Kind::AnswerChanged)) => "answer_changed",
        (_, Some(Kind::RollupDiffers)) => "rollup_differs",
        (_, Some(Kind::UndescribedTable)) => "undescribed_table",
        (_, Some(Kind::SourceChanged)) => "source_changed",
        _ => return None,
    }))
}

/// Tries to fix the case without a model. If a file's layout can't be edited, the case is left to a model or a
/// person.
pub async fn by_code(
    services: &Services,
    base: &Revision,
    proposal: &Proposal,
    has_model: bool,
) -> Result<Fix> {
    let context = &base.context;
    let Some(domain) = context.domains.get(&proposal.domain) else {
        return Ok(Fix::Advice(Advice("no_domain")));
    };
    if let Some(suggestion) = crate::suggestion::of(proposal) {
        return Ok(crate::suggestion::fix(context, suggestion));
    }
    if let Some(edit) = case::edit(proposal) {
        return Ok(owner_edit::patch(context, edit).map_or(Fix::Advice(Advice("edit")), Fix::Patch));
    }
    let Some(lesson) = case::lesson(proposal) else {
        let rename = case::drift(proposal).and_then(Rename::of);
        return Ok(found(context, rename.map(|rename| rename.patch(context))));
    };
    for example in &lesson.examples {
        match structured(services, base, domain, example).await? {
            Fix::Unknown => {}
            fix => return Ok(fix),
        }
    }
    Ok(from_words(context, domain, lesson, has_model))
}

fn found(context: &Context, patch: Option<Result<Patch>>) -> Fix {
    match patch {
        Some(Ok(patch)) if patch.files != context.files => Fix::Patch(patch),
        Some(Err(error)) => {
            tracing::warn!(error = format!("{error:#}"), "a file could not be edited");
            Fix::Unknown
        }
        _ => Fix::Unknown,
    }
}

/// A correction that names the right table, or gives the right SQL.
async fn structured(
    services: &Services,
    base: &Revision,
    domain: &Domain,
    example: &Example,
) -> Result<Fix> {
    let (context, said) = (&base.context, example.feedback.clone().unwrap_or_default());
    let mut named = said.table.clone();
    if named.is_empty() && !said.sql.is_empty() {
        match services.call(base, &domain.name, services::guard(&said.sql)).await? {
            Ok(mut checked) => {
                checked.tables.retain(|table| !patch_rules::is_dictionary_in(&said.sql, table));
                named =
                    checked.tables.pop().filter(|_| checked.tables.is_empty()).unwrap_or_default();
            }
            Err(error) if error.code == Code::TableNotAllowed => {
                return Ok(Fix::Advice(Advice("unlisted_table")));
            }
            _ => {}
        }
    }
    if named.is_empty() {
        return Ok(Fix::Unknown);
    }
    let own = |name: &str| domain.tables.iter().find(|table| table.table == name);
    let Some(right) = own(&named) else { return Ok(Fix::Advice(Advice("unlisted_table"))) };
    let used: Vec<_> = example.metrics.iter().filter_map(|name| name.rsplit_once('.')).collect();
    let own_metric = used.iter().find(|(table, _)| *table == named);
    // A table that the metrics read already, by a join or for a part, is no rival of theirs.
    if own_metric.is_none() && !used.is_empty() && example.tables.contains(&named) {
        return Ok(Fix::Unknown);
    }
    let read = own_metric.or(used.first()).map(|(table, _)| *table);
    let read = read.or(example.tables.first().map(String::as_str));
    let Some(wrong) = read.and_then(own) else { return Ok(Fix::Unknown) };
    let metrics: Vec<_> = used.iter().filter(|it| it.0 == wrong.table).map(|it| it.1).collect();

    let defined = match metrics[..] {
        [metric] => definition::from_sql(wrong, metric, &said.sql, &example.sql.concat()),
        _ => None,
    };
    if right.table == wrong.table {
        return Ok(found(context, defined.map(|it| it.patch(context.files.clone(), &right.file))));
    }
    let columns = services.columns(base, &domain.name, &right.table).await?;
    let moved = authority::patch(context, wrong, right, &metrics, &columns);
    let patch = moved.and_then(|moved| match defined {
        Some(it) => Ok(Patch { title: moved.title, ..it.patch(moved.files, &right.file)? }),
        None => Ok(moved),
    });
    Ok(found(context, Some(patch)))
}

fn from_words(context: &Context, domain: &Domain, lesson: &Lesson, has_model: bool) -> Fix {
    let texts = lesson.examples.iter().filter_map(|it| Some((it, &it.feedback.as_ref()?.text)));
    let mut texts = texts.filter(|(_, text)| !text.trim().is_empty());
    let synonym =
        texts.clone().find_map(|(it, text)| words::synonym(context, domain, &it.question, text));
    // With a model, let it write a better note than a quotation of the user.
    let quotes = lesson.cause() == Cause::UnwrittenKnowledge && !has_model;
    let note = || {
        texts
            .next()
            .filter(|_| quotes)
            .map(|(it, text)| Ok(words::note(context, domain, &it.question, text)))
    };
    found(context, synonym.or_else(note))
}
