//! Which models a request may name, and their context lengths.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::providers::{DEFAULT_MODEL, split, target};
use crate::settings::{Choice, Vars};
use crate::{Protocol, Role, context_length};

const DEFAULT_LABEL: &str = "A free model that OpenRouter picks";

/// A model that a request may name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub context_length: u32,
    pub label: String,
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
    let extras = extras(vars).map(|extra| extra.map(|(model, _)| model));
    let is_default = matches!(vars.choice(Role::Specialist, None)?, Choice::Default);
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

/// The context length that `LLM_EXTRA_MODELS` gives to a model.
pub(crate) fn stated_context_length(vars: &Vars, id: &str) -> Option<u32> {
    extras(vars).flatten().find(|(model, _)| model.id == id).and_then(|(_, stated)| stated)
}

fn plain(id: &str, label: &str) -> Listed {
    let protocol = split(id).0.map_or(Protocol::Chat, |provider| provider.protocol);
    let context_length = context_length::assumed(protocol);
    Listed { id: id.to_owned(), context_length, label: label.to_owned() }
}

/// Each model of `LLM_EXTRA_MODELS`, with its context length if one is stated.
fn extras(vars: &Vars) -> impl Iterator<Item = Result<(Listed, Option<u32>)>> {
    let entries = vars.get("LLM_EXTRA_MODELS").unwrap_or_default().split(',');
    entries.filter(|entry| !entry.trim().is_empty()).map(extra)
}

fn extra(entry: &str) -> Result<(Listed, Option<u32>)> {
    let advice = || {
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
    ensure!(!split(id).1.is_empty(), advice());
    let mut model = plain(id, if label.is_empty() { id } else { label });
    if !length.is_empty() {
        model.context_length =
            length.parse().ok().filter(|length| *length > 0).with_context(advice)?;
    }
    let stated = (!length.is_empty()).then_some(model.context_length);
    Ok((model, stated))
}
