//! An HTML page as Markdown, without its scripts, menus and link targets.

use anyhow::{Result, ensure};
use htmd::element_handler::Handlers;
use htmd::{Element, HtmlToMarkdown};

/// The converter recurses, so a deeper page could overflow the stack.
const MAX_DEPTH: usize = 100;
/// The parser's time grows with the square of the tags left open.
const MAX_TAGS: usize = 100_000;

pub fn to_markdown(html: &str) -> Result<String> {
    ensure!(html.matches('<').count() <= MAX_TAGS, "it has over {MAX_TAGS} tags");
    let inside = |handlers: &dyn Handlers, element: &Element| {
        handlers.walk_children_content(element.node, element.context)
    };
    let converter = HtmlToMarkdown::builder()
        .skip_tags(vec![
            "head", "script", "style", "noscript", "template", "svg", "img", "nav", "button",
        ])
        .add_handler(vec!["a"], move |handlers: &dyn Handlers, a: &Element| {
            Some(inside(handlers, a).into())
        })
        // Without their marks, 10<sup>2</sup> would read as 102 and a struck-out price as current.
        .add_handler(vec!["sup"], move |handlers: &dyn Handlers, sup: &Element| {
            Some(format!("^{}", inside(handlers, sup)).into())
        })
        .add_handler(
            vec!["s", "del", "strike"],
            move |handlers: &dyn Handlers, struck: &Element| {
                Some(format!("~~{}~~", inside(handlers, struck)).into())
            },
        )
        .build();
    let tree = converter.html_to_tree(html)?;
    let mut nodes = vec![(tree.root(), 0)];
    while let Some((node, depth)) = nodes.pop() {
        ensure!(depth <= MAX_DEPTH, "its elements nest over {MAX_DEPTH} deep");
        nodes.extend(node.next_sibling().map(|next| (next, depth)));
        nodes.extend(node.first_child().map(|child| (child, depth + 1)));
    }
    // htmd 0.6 escapes these two everywhere, and a quoted price would carry the backslash.
    Ok(converter.convert(&tree)?.replace("\\&", "&").replace("\\$", "$"))
}
