//! The output of `EXPLAIN AST`: one node a line, indented by its depth.

use crate::Refusal;

/// Nodes in the order printed, so that no walk needs recursion. The first is the root.
pub(super) struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
}

pub(super) struct Node<'a> {
    /// Such as `Function` or `TableIdentifier`.
    pub kind: &'a str,
    /// A function's or table's name, or a literal as the server prints it.
    pub name: &'a str,
    pub alias: Option<&'a str>,
    /// Its place among the tree's nodes.
    pub index: usize,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> Node<'a> {
    /// The inside of a string literal, with its escapes as printed.
    pub fn text(&self) -> Option<&'a str> {
        self.name.strip_prefix('\'')?.strip_suffix('\'').filter(|_| self.kind == "Literal")
    }
}

impl<'a> Tree<'a> {
    pub fn parse(lines: &'a [String]) -> Result<Self, Refusal> {
        let unreadable =
            || Refusal::syntax("This can't be checked. Write one plain SELECT, with no FORMAT.");
        let (mut nodes, mut path) = (Vec::<Node>::new(), Vec::new());
        for line in lines {
            let label = line.trim_start_matches(' ');
            let depth = line.len() - label.len();
            if depth > path.len() || (depth == 0) != nodes.is_empty() {
                return Err(unreadable());
            }
            path.truncate(depth);
            let (index, parent) = (nodes.len(), path.last().copied());
            if let Some(parent) = parent.and_then(|parent: usize| nodes.get_mut(parent)) {
                parent.children.push(index);
            }
            let (label, _) = note(label, " (children ");
            let (label, alias) = note(label, " (alias ");
            let (kind, name) = label.split_once(' ').unwrap_or((label, ""));
            nodes.push(Node { kind, name, alias, index, parent, children: Vec::new() });
            path.push(index);
        }
        if nodes.is_empty() { Err(unreadable()) } else { Ok(Self { nodes }) }
    }

    pub fn children(&self, node: &Node) -> Vec<&Node<'a>> {
        node.children.iter().map(|&index| &self.nodes[index]).collect()
    }

    pub fn parent(&self, node: &Node) -> Option<&Node<'a>> {
        node.parent.map(|index| &self.nodes[index])
    }

    /// From the node's parent up to the root.
    pub fn ancestors(&self, node: &Node) -> impl Iterator<Item = &Node<'a>> + use<'_, 'a> {
        std::iter::successors(self.parent(node), |node| self.parent(node))
    }

    /// A function's arguments.
    pub fn arguments(&self, function: &Node) -> Vec<&Node<'a>> {
        self.children(function).first().map(|list| self.children(list)).unwrap_or_default()
    }
}

/// Splits a trailing note, such as ` (alias x)`, from a label.
fn note<'a>(label: &'a str, opening: &str) -> (&'a str, Option<&'a str>) {
    match label.strip_suffix(')').and_then(|label| label.rsplit_once(opening)) {
        Some((label, value)) if !value.contains(['\'', ' ']) => (label, Some(value)),
        _ => (label, None),
    }
}
