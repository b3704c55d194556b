//! Chooses the layer at which a case is mended, and makes the mends that need no judgement.

pub mod authority;
pub mod definition;
mod rename;
pub mod words;

use anyhow::Result;
use plumbline_context::{Context, Domain, Files};
use plumbline_proto::{Cause, Code, DriftKind, Example, Lesson, Proposal};
pub use rename::Rename;

use crate::case;
use crate::report::{self, Advice};
use crate::services::{self, Revision, Services};

/// The context's files with a mend, but not yet the question that pins it.
pub struct Patch {
    pub title: String,
    pub files: Files,
    /// Only a rename may touch gold SQL, or other domains' files.
    pub rename: Option<Rename>,
    /// Empty when code wrote it.
    pub model: String,
}

impl Patch {
    pub fn new(title: &str, files: Files) -> Self {
        Self { title: report::title(title), files, rename: None, model: String::new() }
    }
}

pub enum Mend {
    Patch(Patch),
    Advice(Advice),
    /// It takes a model, or a person.
    Unknown,
}

pub fn bank_path(domain: &str) -> String {
    format!("domains/{domain}/questions.yaml")
}

/// The advice for a case that a change to the context would only hide, or that no patch may make.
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
        (_, Some(Kind::UndescribedTable)) => "undescribed_table",
        (_, Some(Kind::SourceChanged)) => "source_changed",
        _ => return None,
    }))
}

/// A file whose layout defeats an edit is left to a model or a person, like any other hard case.
pub async fn by_code(
    services: &Services,
    base: &Revision,
    proposal: &Proposal,
    has_model: bool,
) -> Result<Mend> {
    let context = &base.context;
    let Some(domain) = context.domains.get(&proposal.domain) else {
        return Ok(Mend::Advice(Advice("no_domain")));
    };
    let Some(lesson) = case::lesson(proposal) else {
        let rename = case::drift(proposal).and_then(Rename::of);
        return Ok(found(context, rename.map(|rename| rename.patch(context))));
    };
    for example in &lesson.examples {
        match structured(services, base, domain, example).await? {
            Mend::Unknown => {}
            mend => return Ok(mend),
        }
    }
    Ok(from_words(context, domain, lesson, has_model))
}

fn found(context: &Context, patch: Option<Result<Patch>>) -> Mend {
    match patch {
        Some(Ok(patch)) if patch.files != context.files => Mend::Patch(patch),
        Some(Err(error)) => {
            tracing::warn!(error = format!("{error:#}"), "a file could not be edited");
            Mend::Unknown
        }
        _ => Mend::Unknown,
    }
}

/// A correction that names the right table, or gives the right SQL.
async fn structured(
    services: &Services,
    base: &Revision,
    domain: &Domain,
    example: &Example,
) -> Result<Mend> {
    let (context, said) = (&base.context, example.feedback.clone().unwrap_or_default());
    let mut named = said.table.clone();
    if named.is_empty() && !said.sql.is_empty() {
        match services.call(base, &domain.name, services::guard(&said.sql)).await? {
            Ok(checked) if checked.tables.len() == 1 => named = checked.tables.concat(),
            Err(error) if error.code == Code::TableNotAllowed => {
                return Ok(Mend::Advice(Advice("unlisted_table")));
            }
            _ => {}
        }
    }
    if named.is_empty() {
        return Ok(Mend::Unknown);
    }
    let own = |name: &str| domain.tables.iter().find(|table| table.table == name);
    let Some(right) = own(&named) else { return Ok(Mend::Advice(Advice("unlisted_table"))) };
    let used: Vec<_> = example.metrics.iter().filter_map(|name| name.rsplit_once('.')).collect();
    let read = used.first().map(|(table, _)| *table).or(example.tables.first().map(String::as_str));
    let Some(wrong) = read.and_then(own) else { return Ok(Mend::Unknown) };
    let metrics: Vec<_> = used.iter().filter(|it| it.0 == wrong.table).map(|it| it.1).collect();

    let defined = match metrics[..] {
        [metric] => definition::from_sql(wrong, metric, &said.sql, &example.sql.concat()),
        _ => None,
    };
    if right.table == wrong.table {
        return Ok(found(context, defined.map(|it| it.patch(context.files.clone(), &right.file))));
    }
    let columns = services.columns(base, &domain.name, &right.table).await?;
    let moved = authority::patch(&context.files, wrong, right, &metrics, &columns);
    let patch = moved.and_then(|moved| match defined {
        Some(it) => Ok(Patch { title: moved.title, ..it.patch(moved.files, &right.file)? }),
        None => Ok(moved),
    });
    Ok(found(context, Some(patch)))
}

fn from_words(context: &Context, domain: &Domain, lesson: &Lesson, has_model: bool) -> Mend {
    let texts = lesson.examples.iter().filter_map(|it| Some((it, &it.feedback.as_ref()?.text)));
    let mut texts = texts.filter(|(_, text)| !text.trim().is_empty());
    let synonym =
        texts.clone().find_map(|(it, text)| words::synonym(context, domain, &it.question, text));
    // A model can do better than to quote the asker.
    let quotes = lesson.cause() == Cause::UnwrittenKnowledge && !has_model;
    let note = || {
        texts
            .next()
            .filter(|_| quotes)
            .map(|(it, text)| Ok(words::note(context, domain, &it.question, text)))
    };
    found(context, synonym.or_else(note))
}
