//! Chooses a domain from the question's words alone.

use plumbline_catalog::BUILT_IN_DOMAINS;
use plumbline_proto::USAGE;
use plumbline_question_parser::{Found, Lookup, Reading};

use crate::words::Words;

/// A message of so few words, with no metric in it, is taken to continue the conversation.
const FOLLOW_UP_WORDS: usize = 6;

pub enum Choice {
    /// A model would add nothing.
    Sure(String),
    /// With the domain that some of the words belong to, if any.
    Unsure(Option<String>),
    /// The words left over may be values in the data.
    LookUp(Vec<Lookup>),
    Nobody(&'static str),
}

/// The data is searched at most once for the sake of this choice.
pub fn by_words(words: &mut Words, may_look_up: bool) -> Choice {
    let (known, accepted) = (words.known, words.accepted);
    let domains = known.domain_names_of(&accepted.caller);
    match &domains[..] {
        _ if !accepted.request.domain.is_empty() => {
            return Choice::Sure(accepted.request.domain.clone());
        }
        [] => return Choice::Nobody("No published domain is open to your groups."),
        [only] => return Choice::Sure(only.clone()),
        _ => {}
    }
    let text = accepted.request.message.as_str();
    let (mut hint, mut wanted) = (None, Vec::new());
    let by_tool = domains.iter().find(|name| known.read_tool(name, text, &accepted.now).is_some());
    for group in
        ["", USAGE].into_iter().filter(|it| !known.read_among(&accepted.caller, it).is_empty())
    {
        match words.read(group) {
            Reading::Resolved(mut parts) if !parts.is_empty() && wanted.is_empty() => {
                return Choice::Sure(parts.swap_remove(0).domain);
            }
            Reading::Ambiguous { domain, .. } if wanted.is_empty() => return Choice::Sure(domain),
            Reading::NeedsValues(more) if may_look_up => {
                // A tool's question needs no values, unless it is also whole in the context's words.
                let is_whole = || {
                    let nothing =
                        Vec::from_iter(more.iter().map(|it| Found::nothing(it.lookup.clone())));
                    !matches!(words.read_with(group, &nothing), Reading::Unread { .. })
                };
                if by_tool.is_none() || is_whole() {
                    wanted.extend(more);
                }
            }
            Reading::Unread { domain, .. } => hint = hint.or(domain.filter(|name| name != USAGE)),
            _ => {}
        }
    }
    if !wanted.is_empty() {
        return Choice::LookUp(wanted);
    }
    by_tool.map_or(Choice::Unsure(hint), |domain| Choice::Sure(domain.clone()))
}

/// For a question that the words leave open, and that no model has placed.
pub fn guess(words: &Words, hint: Option<String>) -> String {
    let (known, accepted) = (words.known, words.accepted);
    let domains = known.domain_names_of(&accepted.caller);
    let (text, last) = (accepted.request.message.as_str(), accepted.history.last());
    let is_near = |name: &&String| known.read_tool_loosely(name, text, &accepted.now).is_some();
    if let Some(domain) = domains.iter().find(is_near) {
        return domain.clone();
    }
    let ranked = known.rank_domains(text).into_iter().map(|(name, _)| name);
    let ranked: Vec<String> = ranked.filter(|name| domains.contains(name)).collect();
    let before = last.map(|last| &last.domain).filter(|name| domains.contains(name));
    let own = domains.iter().find(|name| !BUILT_IN_DOMAINS.contains(&name.as_str()));
    hint.as_ref().or(best(text, &ranked, before)).or(own).unwrap_or(&domains[0]).clone()
}

fn best<'a>(text: &str, ranked: &'a [String], before: Option<&'a String>) -> Option<&'a String> {
    let short = text.split_whitespace().count() <= FOLLOW_UP_WORDS;
    before.filter(|before| short || ranked.contains(before)).or(ranked.first()).or(before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conversation_leaves_its_domain_only_for_a_full_question_about_another() {
        let (ranked, before) = (["stock".to_owned()], "sales".to_owned());
        let long = "which of the shelves in the north hall are empty";
        assert_eq!(best("and the shelves?", &ranked, Some(&before)), Some(&before));
        assert_eq!(best(long, &ranked, Some(&before)), Some(&ranked[0]));
        assert_eq!(best(long, &[], Some(&before)), Some(&before));
        assert_eq!(best("shelves?", &ranked, None), Some(&ranked[0]));
    }
}
