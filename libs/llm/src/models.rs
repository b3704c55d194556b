//! Which models may be named, and the address and key that each one's requests use.

use anyhow::{Context, Result, bail, ensure};
use plumbline_runtime::Secret;
use reqwest::Url;
use serde::Serialize;

use crate::Role;
use crate::settings::{Choice, Vars};

const DEFAULT_MODEL: &str = "openrouter:openrouter/free";
const DEFAULT_BASE: &str = "https://openrouter.ai/api/v1";
const DEFAULT_CONTEXT_LENGTH: u32 = 128_000;
const DEFAULT_LABEL: &str = "A free model that OpenRouter picks";

const PROVIDERS: [(&str, &str); 5] = [
    ("openrouter", DEFAULT_BASE),
    ("nvidia", "https://integrate.api.nvidia.com/v1"),
    ("anyrouter", "https://anyrouter.dev/api/v1"),
    ("openai", "https://api.openai.com/v1"),
    ("ollama", "http://127.0.0.1:11434/v1"),
];

/// A model that a request may name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub context_length: u32,
    pub label: String,
}

/// A model, and where its requests go.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub id: String,
    /// The id without its provider.
    pub name: String,
    pub url: Url,
    pub key: Option<Secret>,
    /// OpenRouter is told to use no provider that may store prompts or train on them.
    pub denies_data_collection: bool,
}

/// Whether a request may name this model. It needs no key.
pub fn is_listed(id: &str) -> Result<bool> {
    Ok(listed(&Vars::from_env())?.iter().any(|model| model.id == id))
}

/// The models for a picker: those that this process could call, or all when it could call none.
pub fn offered() -> Result<Vec<Listed>> {
    offered_by(&Vars::from_env())
}

pub(crate) fn offered_by(vars: &Vars) -> Result<Vec<Listed>> {
    let (callable, rest): (Vec<_>, _) =
        listed(vars)?.into_iter().partition(|model| matches!(target(vars, &model.id), Ok(Some(_))));
    Ok(if callable.is_empty() { rest } else { callable })
}

/// The default model if it is the one that answers, the extras, then those configured. The first of
/// an id wins.
pub(crate) fn listed(vars: &Vars) -> Result<Vec<Listed>> {
    let extras = vars.get("LLM_EXTRA_MODELS").unwrap_or_default().split(',');
    let extras = extras.filter(|entry| !entry.trim().is_empty()).map(extra);
    let is_default = matches!(vars.choice(Role::Specialist, None), Choice::Default);
    let default = is_default.then(|| Ok(plain(DEFAULT_MODEL, DEFAULT_LABEL))).into_iter();
    let mut models = Vec::<Listed>::new();
    for model in default.chain(extras).chain(vars.configured().map(|id| Ok(plain(id, id)))) {
        let model = model?;
        if models.iter().all(|earlier| earlier.id != model.id) {
            models.push(model);
        }
    }
    Ok(models)
}

fn plain(id: &str, label: &str) -> Listed {
    Listed { id: id.to_owned(), context_length: DEFAULT_CONTEXT_LENGTH, label: label.to_owned() }
}

fn extra(entry: &str) -> Result<Listed> {
    let mend = || {
        format!(
            "LLM_EXTRA_MODELS has {entry:?}. Write provider:modelId[|contextLength][|description]"
        )
    };
    let (id, rest) = entry.split_once('|').unwrap_or((entry, ""));
    let (length, label) = match rest.split_once('|') {
        Some(both) => both,
        None if rest.trim().parse::<f64>().is_ok() => (rest, ""),
        None => ("", rest),
    };
    let (id, length, label) = (id.trim(), length.trim(), label.trim());
    ensure!(!split(id).1.is_empty(), mend());
    let mut model = plain(id, if label.is_empty() { id } else { label });
    if !length.is_empty() {
        model.context_length =
            length.parse().ok().filter(|length| *length > 0).with_context(mend)?;
    }
    Ok(model)
}

pub(crate) fn provider_of(id: &str) -> Option<&'static str> {
    split(id).0.map(|(provider, _)| provider)
}

/// An id's provider with its usual base, and the provider's name for the model.
fn split(id: &str) -> (Option<(&'static str, &'static str)>, &str) {
    let (prefix, name) = id.split_once(':').unwrap_or(("", id));
    match PROVIDERS.into_iter().find(|(provider, _)| *provider == prefix) {
        Some(provider) => (Some(provider), name),
        None => (None, id),
    }
}

/// The model used when none is named. A provider's key that merely sits in the environment neither
/// turns it on nor draws it away from `LLM_API_BASE`.
pub(crate) fn default_target(vars: &Vars) -> Result<Option<Target>> {
    if !is_set(vars, "LLM") {
        return Ok(None);
    }
    endpoint(vars, "LLM", DEFAULT_BASE, DEFAULT_MODEL).map(Some)
}

/// Where a named model's requests go, or `None` when no key or base is set that could serve it.
pub(crate) fn target(vars: &Vars, id: &str) -> Result<Option<Target>> {
    let (provider, name) = split(id);
    ensure!(!name.is_empty(), "the model id {id:?} names no model. Write provider:modelId");
    if let Some((provider, base)) = provider {
        let (own, has_base) = (provider.to_uppercase(), vars.get("LLM_API_BASE").is_some());
        if is_set(vars, &own) || (provider == "ollama" && !has_base) {
            return endpoint(vars, &own, base, id).map(Some);
        }
        if is_set(vars, "LLM") && !has_base && base != DEFAULT_BASE {
            bail!(
                "the model {id} needs {own}_API_KEY, since LLM_API_KEY goes only to LLM_API_BASE"
            );
        }
    }
    is_set(vars, "LLM").then(|| endpoint(vars, "LLM", DEFAULT_BASE, id)).transpose()
}

fn is_set(vars: &Vars, prefix: &str) -> bool {
    vars.secret(&format!("{prefix}_API_KEY")).is_some()
        || vars.get(&format!("{prefix}_API_BASE")).is_some()
}

/// The base and the key share one prefix, so a key can't reach another's base.
fn endpoint(vars: &Vars, prefix: &str, usual_base: &str, id: &str) -> Result<Target> {
    let base = vars.get(&format!("{prefix}_API_BASE")).unwrap_or(usual_base);
    let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.with_context(|| {
        format!("{prefix}_API_BASE isn't an http or https address. Give one such as {usual_base}")
    })?;
    let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    url.set_path(&format!("{path}/chat/completions"));
    let key = vars.secret(&format!("{prefix}_API_KEY"));
    if let Some(key) = &key {
        key.reveal().with_context(|| format!("{prefix}_API_KEY_FILE must name a readable file"))?;
    }
    // The id tells of OpenRouter behind a proxy, and the host of an id with no provider.
    let is_openrouter = provider_of(id) == Some("openrouter")
        || url.domain().is_some_and(|host| format!(".{host}").ends_with(".openrouter.ai"));
    let denies_data_collection = !allows_data_collection(vars)? && is_openrouter;
    Ok(Target { id: id.to_owned(), name: split(id).1.to_owned(), url, key, denies_data_collection })
}

fn allows_data_collection(vars: &Vars) -> Result<bool> {
    match vars.get("OPENROUTER_DATA_COLLECTION") {
        None | Some("deny") => Ok(false),
        Some("allow") => Ok(true),
        Some(other) => bail!("OPENROUTER_DATA_COLLECTION is {other:?}. Give deny or allow"),
    }
}
