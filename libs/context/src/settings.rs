//! `context.yaml` and `glossary.yaml`: what holds for the whole repo.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dimension, Files, TermGrain};

/// `context.yaml`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The version of the file formats. Always 1.
    pub format: u32,
    /// The IANA time zone in which periods are read when the asker names none.
    #[serde(default = "utc")]
    pub timezone: String,
    /// The day on which a week begins.
    #[serde(default)]
    pub week_start: WeekStart,
    /// The month in which the year starts, from 1 to 12. Quarters and "this year" follow it.
    #[serde(default = "january")]
    pub fiscal_year_start: i8,
    /// Whether the file has `fiscal_year_start`. Without it, nothing says what "fiscal" means.
    #[serde(skip)]
    pub fiscal_year_declared: bool,
    /// A line shown with every answer, such as "Synthetic data".
    pub notice: Option<String>,
    /// Shared dimensions. A table's dimension of the same name inherits what is declared here.
    #[serde(default)]
    pub dimensions: Vec<Dimension>,
    /// Official documents that the agent may search, read and cite.
    #[serde(default)]
    pub documents: Vec<DocumentSource>,
    /// Source repositories that the agent may search, read and cite.
    #[serde(default)]
    pub code: Vec<CodeSource>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: 1,
            timezone: utc(),
            week_start: WeekStart::default(),
            fiscal_year_start: january(),
            fiscal_year_declared: false,
            notice: None,
            dimensions: Vec::new(),
            documents: Vec::new(),
            code: Vec::new(),
        }
    }
}

fn january() -> i8 {
    1
}

fn utc() -> String {
    "UTC".to_owned()
}

/// The first day of a week.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WeekStart {
    #[default]
    Monday,
    Sunday,
}

/// A set of official documents. Give `path` or `urls`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentSource {
    pub name: String,
    /// What the documents cover.
    #[serde(default)]
    pub description: String,
    /// A Markdown file, or a folder of them, inside the context repo.
    pub path: Option<String>,
    /// Pages on the web. Only these exact addresses are ever fetched.
    #[serde(default)]
    pub urls: Vec<String>,
    /// The groups that may search and read it, or `["*"]` for everyone. With none, it is open only
    /// to callers who may ask every domain.
    #[serde(default)]
    pub groups: Vec<String>,
    /// The pages under `path` that are kept from one caller. See [`crate::Context::without`].
    #[serde(skip)]
    pub closed_pages: BTreeSet<String>,
}

impl DocumentSource {
    /// Each page's path or address, with its text if it is a file of the repo.
    pub fn pages<'a>(
        &'a self,
        files: &'a Files,
    ) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let root = self.root();
        let is_listed = move |name: &str| match root {
            None => false,
            Some("") => true,
            Some(root) => {
                name.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
        };
        let files = files.iter().filter(move |(name, _)| name.ends_with(".md") && is_listed(name));
        let files = files.map(|(name, text)| (name.as_str(), Some(text.as_str())));
        let pages = files.chain(self.urls.iter().map(|url| (url.as_str(), None)));
        pages.filter(|(name, _)| !self.closed_pages.contains(*name))
    }

    /// `path` as the repo's files are named. The whole repo is the empty path.
    pub(crate) fn root(&self) -> Option<&str> {
        let path = self.path.as_deref()?.trim_start_matches("./").trim_end_matches('/');
        Some(if path == "." { "" } else { path })
    }
}

/// A git repository of source code.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CodeSource {
    pub name: String,
    /// What the code computes.
    #[serde(default)]
    pub description: String,
    /// What `git clone` is given. A relative path is looked for under `PLUMBLINE_CODE_ROOT`.
    pub url: String,
    /// The branch to follow, if not the remote's default.
    pub branch: Option<String>,
    /// The groups that may search and read it, or `["*"]` for everyone. With none, it is open only
    /// to callers who may ask every domain.
    #[serde(default)]
    pub groups: Vec<String>,
}

/// `glossary.yaml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Glossary {
    #[serde(default)]
    pub terms: Vec<Term>,
}

/// A word that people use, and what it means here.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub term: String,
    #[serde(default)]
    pub definition: String,
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// The metrics that the term stands for, as `name` or `db.table.name`. With several, the asker
    /// is asked which one is meant.
    #[serde(default)]
    pub means: Vec<String>,
    /// The unit of time that the term is counted over, such as `day` for DAU. A question about a
    /// longer period then gets one figure for each unit.
    pub grain: Option<TermGrain>,
}
