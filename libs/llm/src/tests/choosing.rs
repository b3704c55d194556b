//! From variables to a model, an address and a key. Nothing here connects.

use crate::models::{listed, offered_by};
use crate::settings::Vars;
use crate::{Client, Error, Protocol, Role};

fn pairs(vars: &str) -> Vec<(&str, &str)> {
    vars.split_whitespace().filter_map(|pair| pair.split_once('=')).collect()
}

fn chosen(tier: Option<&str>, vars: &str) -> String {
    match Client::from_vars(Role::Specialist, tier, &pairs(vars)) {
        Ok(None) => "none".to_owned(),
        Ok(Some(Client { target, .. })) => {
            let key = target.key.map_or("-".to_owned(), |key| key.reveal().unwrap());
            format!(
                "{} {} {key}",
                target.name,
                Protocol::Chat.url(&target.base).as_str().replace("/chat/completions", "")
            )
        }
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn a_key_goes_only_to_its_own_base() {
    for (vars, expected) in [
        ("", "none"),
        ("LLM_API_KEY= LLM_API_BASE= LLM_MODEL=openai:m", "none"),
        ("OPENAI_API_KEY=o OPENROUTER_API_KEY=r", "none"),
        ("LLM_API_KEY=k", "openrouter/free https://openrouter.ai/api/v1 k"),
        ("LLM_API_KEY=k LLM_MODEL=openrouter:a/b:free", "a/b:free https://openrouter.ai/api/v1 k"),
        (
            "LLM_API_BASE=http://localhost/v1/ OPENROUTER_API_KEY=r",
            "openrouter/free http://localhost/v1 -",
        ),
        (
            "LLM_API_BASE=http://localhost LLM_API_KEY=k LLM_MODEL=small:1b",
            "small:1b http://localhost k",
        ),
        ("LLM_API_BASE=http://localhost LLM_API_KEY=k LLM_MODEL=openai:m", "m http://localhost k"),
        (
            "LLM_API_BASE=http://localhost/chat/completions?v=1 LLM_MODEL=m",
            "m http://localhost?v=1 -",
        ),
        ("LLM_API_KEY=k OPENAI_API_KEY=o LLM_MODEL=openai:m", "m https://api.openai.com/v1 o"),
        (
            "LLM_API_KEY=k NVIDIA_API_BASE=http://localhost LLM_MODEL=nvidia:m",
            "m http://localhost -",
        ),
        ("LLM_API_KEY=k LLM_MODEL=ollama:m:1b", "m:1b http://127.0.0.1:11434/v1 -"),
    ] {
        assert_eq!(chosen(None, vars), expected, "{vars}");
    }
}

#[test]
fn the_protocol_follows_the_provider_unless_one_is_set() {
    for (vars, expected) in [
        ("LLM_MODEL=openai:m OPENAI_API_KEY=k", "https://api.openai.com/v1/responses"),
        ("LLM_MODEL=anthropic:m ANTHROPIC_API_KEY=k", "https://api.anthropic.com/v1/messages"),
        ("LLM_MODEL=anthropic:m ANTHROPIC_API_BASE=http://a/claude", "http://a/claude/v1/messages"),
        ("LLM_MODEL=azure:m AZURE_API_BASE=https://a/", "https://a/openai/v1/responses"),
        ("LLM_MODEL=azure:m AZURE_API_BASE=https://a/openai/v1/", "https://a/openai/v1/responses"),
        (
            "LLM_MODEL=azure:m AZURE_API_BASE=https://a/openai/responses?v=1",
            "https://a/openai/responses?v=1",
        ),
        ("LLM_MODEL=ollama:m", "http://127.0.0.1:11434/api/chat"),
        ("LLM_API_BASE=http://a:11434/v1", "http://a:11434/api/chat"),
        ("LLM_API_BASE=https://api.openai.com/v1", "https://api.openai.com/v1/responses"),
        (
            "LLM_API_BASE=https://a.openai.azure.com",
            "https://a.openai.azure.com/openai/v1/responses",
        ),
        ("LLM_API_BASE=http://a/v1 LLM_MODEL=openai:m", "http://a/v1/chat/completions"),
        ("LLM_API_BASE=http://a/v1 LLM_API_PROTOCOL=Messages", "http://a/v1/messages"),
        (
            "LLM_MODEL=openai:m OPENAI_API_BASE=http://a/v1/chat/completions",
            "http://a/v1/chat/completions",
        ),
        (
            "LLM_MODEL=openai:m OPENAI_API_BASE=http://a OPENAI_API_PROTOCOL=chat",
            "http://a/chat/completions",
        ),
    ] {
        let target = Client::from_vars(Role::Critic, None, &pairs(vars)).unwrap().unwrap().target;
        assert_eq!(target.protocol.url(&target.base).as_str(), expected, "{vars}");
    }
}

#[test]
fn the_tier_comes_before_the_role_and_the_role_before_the_rest() {
    for (tier, vars, expected) in [
        (Some("very-deep"), "LLM_MODEL_VERY_DEEP=t LLM_MODEL_SPECIALIST=r LLM_MODEL=m", "t"),
        (Some("deep"), "LLM_MODEL_SPECIALIST=r LLM_MODEL=m", "r"),
        (None, "LLM_MODEL_DEEP=t LLM_MODEL_CRITIC=off LLM_MODEL=m", "m"),
        (None, "LLM_MODEL_SPECIALIST=r LLM_MODEL=off", "r"),
        (Some("deep"), "LLM_MODEL_DEEP=t LLM_MODEL_SPECIALIST=OFF", "none"),
    ] {
        let chosen = chosen(tier, &format!("LLM_API_BASE=http://localhost {vars}"));
        assert_eq!(chosen.split(' ').next(), Some(expected), "{vars}");
    }
}

#[test]
fn a_bad_setting_is_named() {
    for (vars, named) in [
        ("LLM_API_BASE=localhost:8080", "LLM_API_BASE"),
        ("LLM_MODEL=openai:m", "OPENAI_API_KEY"),
        ("LLM_MODEL=openai:", "provider:modelId"),
        ("LLM_FALLBACK_MODEL=nvidia:m", "LLM_FALLBACK_MODEL"),
        ("LLM_API_KEY_FILE=no-such-file", "LLM_API_KEY_FILE"),
        ("LLM_EXTRA_MODELS=openai:m|big|Label", "LLM_EXTRA_MODELS"),
        ("OPENROUTER_DATA_COLLECTION=yes", "OPENROUTER_DATA_COLLECTION"),
        ("LLM_EFFORT=hard", "LLM_EFFORT is"),
        ("LLM_EFFORT_SPECIALIST=11", "LLM_EFFORT_SPECIALIST"),
        ("LLM_API_PROTOCOL=grpc", "LLM_API_PROTOCOL"),
        ("LLM_MODEL=azure:m AZURE_API_KEY=a", "AZURE_API_BASE"),
        ("PLUMBLINE_LLM_SECONDS=0", "PLUMBLINE_LLM_SECONDS"),
        ("PLUMBLINE_LLM_STALL_SECONDS=inf", "PLUMBLINE_LLM_STALL_SECONDS"),
        ("PLUMBLINE_LLM_RETRIES=-1", "PLUMBLINE_LLM_RETRIES"),
    ] {
        let said = chosen(None, &format!("LLM_API_KEY=k {vars}"));
        assert!(said.contains(named), "{said}");
    }
}

#[test]
fn extras_follow_the_built_in_list_and_lose_a_tie() {
    let extras =
        "openrouter:openrouter/free|5|Mine, ollama:a:1b|8192|Small | fast,openai:b,,openai:c|Large";
    let vars = [("LLM_EXTRA_MODELS", extras), ("LLM_MODEL_DEEP", "d"), ("LLM_MODEL_CRITIC", "off")];
    let models = listed(&Vars::new(vars)).unwrap();
    let models: Vec<_> = models.iter().map(|m| (&*m.id, m.context_length, &*m.label)).collect();
    let expected = [
        ("openrouter:openrouter/free", 128_000, "A free model that OpenRouter picks"),
        ("ollama:a:1b", 8192, "Small | fast"),
        ("openai:b", 128_000, "openai:b"),
        ("openai:c", 128_000, "Large"),
        ("d", 128_000, "d"),
    ];
    assert_eq!(models, expected);
}

#[test]
fn a_picker_shows_the_models_with_a_key_or_else_all() {
    for (key, expected) in [("", 3), ("OPENAI_API_KEY=o", 1)] {
        let vars = format!("LLM_EXTRA_MODELS=openai:a,nvidia:b {key}");
        assert_eq!(offered_by(&Vars::new(pairs(&vars))).unwrap().len(), expected);
    }
}

#[test]
fn a_request_may_name_only_a_listed_model() {
    let vars = pairs("LLM_API_KEY=k LLM_MODEL_DEEP=d LLM_EXTRA_MODELS=openai:a");
    let client = Client::from_vars(Role::Router, None, &vars).unwrap().unwrap();
    assert_eq!(client.with_model("d").unwrap().model(), "d");
    assert!(matches!(client.with_model("costly"), Err(Error::NotListed { .. })));
    assert!(matches!(client.with_model("openai:a"), Err(Error::Configuration(_))));
}

#[test]
fn the_free_model_is_not_listed_once_the_operator_names_another() {
    for (vars, expected) in [
        ("LLM_MODEL=a", &["a"][..]),
        ("LLM_MODEL_SPECIALIST=a LLM_EXTRA_MODELS=b", &["b", "a"]),
        ("LLM_MODEL=off", &[]),
    ] {
        let models = listed(&Vars::new(pairs(vars))).unwrap();
        assert_eq!(Vec::from_iter(models.iter().map(|it| &*it.id)), expected, "{vars}");
    }
}

#[test]
fn only_openrouter_is_told_to_deny_data_collection() {
    for (vars, denies) in [
        ("", true),
        ("LLM_MODEL=a/b", true),
        ("LLM_MODEL=a/b LLM_API_BASE=https://eu.openrouter.ai/api/v1", true),
        ("LLM_MODEL=openrouter:a/b OPENROUTER_API_BASE=http://localhost", true),
        ("OPENROUTER_DATA_COLLECTION=allow", false),
        ("LLM_MODEL=openai:m OPENAI_API_KEY=o", false),
        ("LLM_MODEL=m LLM_API_BASE=http://localhost", false),
    ] {
        let vars = format!("LLM_API_KEY=k {vars}");
        let client = Client::from_vars(Role::Critic, None, &pairs(&vars)).unwrap().unwrap();
        assert_eq!(client.target.denies_data_collection, denies, "{vars}");
    }
}
