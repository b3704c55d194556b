//! From a model's id to the address, key and protocol that its requests use.

use anyhow::{Context, Result, bail, ensure};
use plumbline_runtime::Secret;
use reqwest::Url;

use crate::Protocol::{self, Chat, Messages, Ollama, Responses};
use crate::models::stated_context_length;
use crate::settings::Vars;

pub(crate) const DEFAULT_MODEL: &str = "openrouter:openrouter/free";
const DEFAULT_BASE: &str = "https://openrouter.ai/api/v1";
const OLLAMA_PORT: u16 = 11434;

pub(crate) struct Provider {
    /// The prefix of its models' ids and, in capitals, of its variables.
    name: &'static str,
    /// `None` when each customer has an address of their own.
    base: Option<&'static str>,
    pub protocol: Protocol,
    /// The domains by which a base is known to be this provider's.
    domains: &'static [&'static str],
}

static PROVIDERS: [Provider; 7] = [
    provider("openrouter", Some(DEFAULT_BASE), Chat, &["openrouter.ai"]),
    provider("nvidia", Some("https://integrate.api.nvidia.com/v1"), Chat, &[]),
    provider("anyrouter", Some("https://anyrouter.dev/api/v1"), Chat, &[]),
    provider("openai", Some("https://api.openai.com/v1"), Responses, &["api.openai.com"]),
    provider("azure", None, Responses, &["openai.azure.com"]),
    provider("anthropic", Some("https://api.anthropic.com/v1"), Messages, &["api.anthropic.com"]),
    provider("ollama", Some("http://127.0.0.1:11434/v1"), Ollama, &[]),
];

const fn provider(
    name: &'static str,
    base: Option<&'static str>,
    protocol: Protocol,
    domains: &'static [&'static str],
) -> Provider {
    Provider { name, base, protocol, domains }
}

/// A model, and where its requests go.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub id: String,
    /// The id without its provider.
    pub name: String,
    /// The address without a protocol's path.
    pub base: Url,
    pub key: Option<Secret>,
    pub protocol: Protocol,
    /// The operator chose the protocol, so no other is tried.
    pub protocol_is_fixed: bool,
    /// The context length, if the operator stated it.
    pub context_length: Option<u32>,
    /// At OpenAI or on Azure.
    pub is_openai: bool,
    pub is_openrouter: bool,
    /// OpenRouter is told to use no provider that may store prompts or train on them.
    pub denies_data_collection: bool,
}

pub(crate) fn provider_of(id: &str) -> Option<&'static str> {
    split(id).0.map(|provider| provider.name)
}

/// An id's provider, and the provider's name for the model.
pub(crate) fn split(id: &str) -> (Option<&'static Provider>, &str) {
    let (prefix, name) = id.split_once(':').unwrap_or(("", id));
    match PROVIDERS.iter().find(|provider| provider.name == prefix) {
        Some(provider) => (Some(provider), name),
        None => (None, id),
    }
}

/// The model used when none is named. A provider's key that merely sits in the environment neither
/// turns it on nor draws it away from `LLM_API_BASE`.
pub(crate) fn default_target(vars: &Vars) -> Result<Option<Target>> {
    is_set(vars, "LLM").then(|| endpoint(vars, None, DEFAULT_MODEL)).transpose()
}

/// Where a named model's requests go, or `None` when no key or base is set that could serve it.
pub(crate) fn target(vars: &Vars, id: &str) -> Result<Option<Target>> {
    let (provider, name) = split(id);
    ensure!(!name.is_empty(), "the model id {id:?} names no model. Write provider:modelId");
    if let Some(provider) = provider {
        let (own, has_base) = (provider.name.to_uppercase(), vars.get("LLM_API_BASE").is_some());
        if is_set(vars, &own) || (provider.name == "ollama" && !has_base) {
            return endpoint(vars, Some(provider), id).map(Some);
        }
        if is_set(vars, "LLM") && !has_base && provider.base != Some(DEFAULT_BASE) {
            bail!(
                "the model {id} needs {own}_API_KEY, since LLM_API_KEY goes only to LLM_API_BASE"
            );
        }
    }
    is_set(vars, "LLM").then(|| endpoint(vars, None, id)).transpose()
}

fn is_set(vars: &Vars, prefix: &str) -> bool {
    vars.secret(&format!("{prefix}_API_KEY")).is_some()
        || vars.get(&format!("{prefix}_API_BASE")).is_some()
}

/// Reads a provider's own variables, or with no provider those that begin with `LLM_`. The base and
/// the key share one prefix, so a key can't reach another's base.
fn endpoint(vars: &Vars, own: Option<&'static Provider>, id: &str) -> Result<Target> {
    let prefix = own.map_or("LLM".to_owned(), |provider| provider.name.to_uppercase());
    let usual_base = own.map_or(Some(DEFAULT_BASE), |provider| provider.base);
    let base = vars.get(&format!("{prefix}_API_BASE")).or(usual_base);
    let base = base.and_then(|base| Url::parse(base).ok());
    let mut base =
        base.filter(|url| matches!(url.scheme(), "http" | "https")).with_context(|| {
            let example = usual_base.unwrap_or("https://RESOURCE.openai.azure.com");
            format!("{prefix}_API_BASE isn't an http or https address. Give one such as {example}")
        })?;
    let key = vars.secret(&format!("{prefix}_API_KEY"));
    if let Some(key) = &key {
        key.reveal().with_context(|| format!("{prefix}_API_KEY_FILE must name a readable file"))?;
    }
    let host = host_of(&base);
    let is = |name: &str| [own, host].into_iter().flatten().any(|provider| provider.name == name);
    let in_path = take_protocol(&mut base);
    if is("azure") && in_path.is_none() && matches!(base.path(), "/" | "/openai") {
        base.set_path("/openai/v1");
    }
    let chosen = vars.protocol(&prefix)?.or(in_path);
    // The id tells of OpenRouter behind a proxy.
    let is_openrouter = is("openrouter") || provider_of(id) == Some("openrouter");
    Ok(Target {
        id: id.to_owned(),
        name: split(id).1.to_owned(),
        base,
        key,
        protocol: chosen.unwrap_or(host.or(own).map_or(Chat, |provider| provider.protocol)),
        protocol_is_fixed: chosen.is_some(),
        context_length: stated_context_length(vars, id),
        is_openai: is("openai") || is("azure"),
        is_openrouter,
        denies_data_collection: !allows_data_collection(vars)? && is_openrouter,
    })
}

/// The provider that an address belongs to.
fn host_of(base: &Url) -> Option<&'static Provider> {
    let host = format!(".{}", base.domain().unwrap_or_default());
    PROVIDERS.iter().find(|provider| {
        provider.domains.iter().any(|domain| host.ends_with(&format!(".{domain}")))
            || (provider.protocol == Ollama && base.port() == Some(OLLAMA_PORT))
    })
}

/// A base may end in a protocol's path. This removes that path, and returns its protocol.
fn take_protocol(base: &mut Url) -> Option<Protocol> {
    let path = base.path().trim_end_matches('/').to_owned();
    let protocol = Protocol::ALL.into_iter().find(|protocol| path.ends_with(protocol.path()));
    base.set_path(path.trim_end_matches(protocol.map_or("/", Protocol::path)));
    protocol
}

fn allows_data_collection(vars: &Vars) -> Result<bool> {
    match vars.get("OPENROUTER_DATA_COLLECTION") {
        None | Some("deny") => Ok(false),
        Some("allow") => Ok(true),
        Some(other) => bail!("OPENROUTER_DATA_COLLECTION is {other:?}. Give deny or allow"),
    }
}
