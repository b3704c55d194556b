//! The guidance that a model was given, from which it may quote a limit or a rule of thumb.

use plumbline_catalog::{Arguments, Catalog};
use plumbline_llm::{Reply, ToolCall};
use plumbline_proto::Turn;

/// The domain's guide, and the skills and workflows that these turns loaded, as the context has them.
pub fn read(context: &Catalog, domain: &str, turns: &[Turn]) -> Vec<String> {
    let replies = turns.iter().filter_map(|turn| serde_json::from_str::<Reply>(&turn.reply).ok());
    let loaded = |call: ToolCall| {
        let name = || Arguments::new(&call.arguments).ok()?.text("name").ok();
        match call.name.as_str() {
            "load_skill" => Some(context.skill_set().skill(&name()?)?.body.clone()),
            "start_workflow" => Some(context.skill_set().workflow(&name()?)?.instructions()),
            _ => None,
        }
    };
    let guide =
        context.domains.get(domain).filter(|_| !turns.is_empty()).map(|it| it.guide.clone());
    let mut texts: Vec<_> =
        replies.flat_map(|it| it.calls).filter_map(loaded).chain(guide).collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}
