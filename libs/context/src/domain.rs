//! A domain's folder: `domain.yaml`, its tables, guide and question bank.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Confirmed, Table};

/// Whether a folder under `domains/` may have this name.
pub fn is_domain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'))
}

/// Everything under `domains/NAME/`.
#[derive(Clone, Debug)]
pub struct Domain {
    /// The folder's name: a lower-case letter, then lower-case letters, digits, `_` or `-`.
    pub name: String,
    pub spec: DomainSpec,
    pub tables: Vec<Table>,
    /// `guide.md`, or empty.
    pub guide: String,
    pub questions: Vec<BankQuestion>,
    pub confirmed: Vec<Confirmed>,
}

/// `domain.yaml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DomainSpec {
    /// What the domain answers. The router reads this.
    pub description: String,
    /// Who answers for the domain's data: a team or a user.
    #[serde(default)]
    pub owner: String,
    /// The model tier. Tier `deep` uses `LLM_MODEL_DEEP` where that is set.
    pub model: Option<String>,
    /// The tools that the domain's model may call. Absent means all of them.
    pub tools: Option<Vec<String>>,
    /// The ClickHouse role under which the domain's queries run.
    pub role: Option<String>,
    /// The groups that may ask this domain. Empty means everyone. Admins always may.
    #[serde(default)]
    pub groups: Vec<String>,
    /// Tables of other domains that this one may also read, as `db.table`. The owning domain's
    /// `groups` still apply, unless it lists the table under `shares`.
    #[serde(default)]
    pub uses: Vec<String>,
    /// Tables of this domain that anyone may read through a domain that `uses` them.
    #[serde(default)]
    pub shares: Vec<String>,
}

/// `questions.yaml`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QuestionBank {
    /// Who wrote the questions, such as `model-written`.
    pub written_by: Option<String>,
    /// "Now" for every question that names no time of its own, in RFC 3339.
    pub as_of: Option<String>,
    #[serde(default)]
    pub questions: Vec<BankQuestion>,
}

/// One question with a known right outcome.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BankQuestion {
    /// Unique in its domain.
    pub id: String,
    pub question: String,
    /// Questions asked first, in the same conversation.
    #[serde(default)]
    pub after: Vec<String>,
    /// "Now" for relative periods, in RFC 3339.
    pub as_of: Option<String>,
    /// The asker's time zone, if not the repo's.
    pub timezone: Option<String>,
    #[serde(default)]
    pub expect: Expectation,
    /// SQL that gives the right result, written apart from the metrics.
    pub sql: Option<String>,
    /// The rows of `sql`. `plumbline eval --fill` writes them.
    pub rows: Option<Vec<Vec<Option<String>>>>,
    /// Whether the order of the rows is part of the answer.
    #[serde(default)]
    pub ordered: bool,
}

/// The right outcome of a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    /// An answer with the expected rows.
    #[default]
    Rows,
    /// A decline: the data can't answer it.
    Decline,
    /// A question back: it has several meanings.
    QuestionBack,
}
