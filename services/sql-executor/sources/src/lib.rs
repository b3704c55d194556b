//! Internal: searches and reads the documents and source code that a context lists, and nothing else.

mod code;
mod config;
mod documents;
#[cfg(test)]
mod tests;
mod text;

pub use config::{Config, GithubApp, Settings};
use plumbline_context::Context;
use plumbline_proto::{Code, Error, Fence, Passage, SourceStatus};

use crate::code::Repositories;
use crate::documents::Documents;

/// The text that a search or a read opened. A search that finds nothing has no passages.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opened {
    pub passages: Vec<Passage>,
    /// There is more than is here, or a part of the sources couldn't be searched.
    pub truncated: bool,
}

/// The documents and code, with their clones and cached pages. Make one for a process.
pub struct Sources {
    documents: Documents,
    code: Repositories,
}

impl Sources {
    /// Checks the configuration. It connects to nothing and writes nothing.
    pub fn new(config: Config) -> anyhow::Result<Self> {
        Ok(Self { documents: Documents::new(config.page_cache)?, code: Repositories::new(config)? })
    }

    /// The few sections that match the query's words best, best first.
    pub async fn search_documents(&self, context: &Context, query: &str) -> Result<Opened, Error> {
        self.documents.search(context, text::bounded("query", query)?).await
    }

    /// A page, or one heading of it with its subsections.
    pub async fn read_document(
        &self,
        context: &Context,
        page: &str,
        heading: Option<&str>,
    ) -> Result<Opened, Error> {
        self.documents
            .read(context, text::bounded("page", page)?, text::optional("heading", heading)?)
            .await
    }

    /// The lines that match a regular expression, in any letter case, with a few around each.
    pub async fn search_code(
        &self,
        context: &Context,
        pattern: &str,
        repository: Option<&str>,
        path_glob: Option<&str>,
    ) -> Result<Opened, Error> {
        let (pattern, path_glob) =
            (text::bounded("pattern", pattern)?, text::optional("path", path_glob)?);
        let repository = text::optional("repository", repository)?;
        self.code.search(&context.settings.code, pattern, repository, path_glob).await
    }

    /// Lines of a file, counted from 1. A `last_line` of 0 reads a default span.
    pub async fn read_code(
        &self,
        context: &Context,
        repository: &str,
        path: &str,
        first_line: u32,
        last_line: u32,
    ) -> Result<Opened, Error> {
        let (repository, path) =
            (text::bounded("repository", repository)?, text::bounded("path", path)?);
        self.code.read(&context.settings.code, repository, path, first_line, last_line).await
    }

    /// Clones or fetches each repository that is due. It is cheap when none is, so call it often.
    pub async fn refresh(&self, context: &Context) {
        self.code.refresh(&context.settings.code).await;
    }

    /// Tries each source: the documents, then the code.
    pub async fn status(&self, context: &Context) -> Vec<SourceStatus> {
        let (documents, code) =
            tokio::join!(self.documents.status(context), self.code.status(&context.settings.code));
        [documents, code].concat()
    }

    /// Tries to read outside a scratch repository's clone, in each way that a path could.
    /// The caller fills in each fence's `service`.
    pub async fn fences(&self) -> Vec<Fence> {
        code::fences(self.code.config()).await
    }
}

fn source_status(name: &str, outcome: Result<String, String>) -> SourceStatus {
    SourceStatus {
        name: name.to_owned(),
        reachable: outcome.is_ok(),
        detail: outcome.unwrap_or_else(|why| why),
        warnings: Vec::new(),
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidArgument, message)
}

fn not_found(message: impl Into<String>) -> Error {
    Error::new(Code::NotFound, message)
}

fn unavailable(source: &str, why: impl std::fmt::Display) -> Error {
    Error::new(
        Code::SourceUnavailable,
        format!("{source} can't be read now: {why:#}. Say that it wasn't checked."),
    )
}
