//! One environment variable. A service's own are declared with [`crate::settings!`].

/// The variable's value, trimmed. An empty variable counts as unset, as Helm and compose set them.
pub fn text(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
