//! Finds the names that could stand for a column of one table in a FROM clause.
//!
//! Asking the server to resolve them would run the statement's scalar subqueries, so this follows
//! each way in which ClickHouse carries a name to a table: the SELECT that reads the table, its
//! correlated subqueries and their CTEs, and the aliases of the SELECTs around it, whose
//! expressions are resolved where they are used.

use std::collections::{BTreeMap, BTreeSet};

use super::Probe;
use super::reads::{in_from, is_in};
use super::tree::{Node, Tree};
use crate::{ColumnUse, TableName};

const UNIONS: &[&str] = &["ExpressionList", "SelectWithUnionQuery", "SelectIntersectExceptQuery"];

/// What is the same for each table of a statement.
pub(super) struct Names<'a> {
    tree: &'a Tree<'a>,
    probe: &'a Probe,
    /// Each expression that has an alias, by the alias's first part.
    aliased: BTreeMap<String, Vec<&'a Node<'a>>>,
    /// Names that can only be those of a table or subquery in FROM.
    sources: BTreeSet<String>,
    /// The nodes under which a CTE is used.
    above_cte_uses: BTreeSet<usize>,
    /// Whether a name follows some IN. It may be a table's alias, and then stands for whole rows.
    has_named_set: bool,
}

impl<'a> Names<'a> {
    pub fn new(tree: &'a Tree<'a>, probe: &'a Probe) -> Self {
        let last = |printed: &str| probe.name(printed).name;
        let (mut aliased, mut sources) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        let (mut above_cte_uses, mut has_named_set) = (BTreeSet::new(), false);
        for node in &tree.nodes {
            if in_from(tree, node) {
                sources.insert(last(node.alias.unwrap_or(node.name)));
            } else if let Some(alias) = node.alias.map(last) {
                let first = alias.split('.').next().unwrap_or_default();
                aliased.entry(first.to_owned()).or_default().push(node);
            }
            if probe.is_cte(node.name) {
                above_cte_uses.extend(tree.ancestors(node).map(|above| above.index));
            }
            has_named_set |= node.kind == "Function"
                && is_in(&node.name.to_ascii_lowercase())
                && tree.arguments(node).last().is_some_and(|set| set.kind == "Identifier");
        }
        // After `customers AS c`, c could stand for that table.
        let renames = |node: &&Node| {
            let name = last(node.name);
            node.kind == "Identifier" && (sources.contains(&name) || aliased.contains_key(&name))
        };
        let unsure: Vec<_> = aliased.iter().filter(|(_, all)| all.iter().any(renames)).collect();
        for (alias, _) in unsure {
            sources.remove(alias);
        }
        Self { tree, probe, aliased, sources, above_cte_uses, has_named_set }
    }

    /// What the statement may read of `table` through `source`, which names it in a FROM.
    pub fn use_of(&self, source: &'a Node<'a>, table: &TableName) -> ColumnUse {
        let (tree, name) = (self.tree, table.to_string());
        let beside = tree.parent(source).map(|parent| tree.children(parent)).unwrap_or_default();
        if beside.iter().any(|node| node.kind == "ExpressionList") {
            return ColumnUse::through(&name, "a list of column aliases");
        }
        let select = tree.ancestors(source).find(|node| node.kind == "SelectQuery");
        let Some(select) = select.filter(|_| in_from(tree, source)) else {
            return ColumnUse::unknown(&name);
        };
        let alias = source.alias.map(|alias| self.probe.name(alias).name);
        let own = [alias, table.database.clone(), Some(table.name.clone())];
        let mut reach = Reach {
            names: self,
            select,
            above: tree.ancestors(source).map(|node| node.index).collect(),
            is_in_cte: tree.ancestors(source).any(|node| node.kind == "WithElement"),
            own_names: own.into_iter().flatten().collect(),
            sees_ctes: false,
            followed: BTreeSet::new(),
            pending: vec![(select, true)],
            found: ColumnUse { unnamed: self.probe.unnamed_columns, ..ColumnUse::of(&name) },
        };
        let mut seen = BTreeSet::new();
        while let Some((node, is_direct)) = reach.pending.pop() {
            if seen.insert((node.index, is_direct)) {
                reach.visit(node, is_direct);
            }
        }
        reach.found
    }
}

/// The walk over everything from which one table's columns can be reached.
struct Reach<'n, 'a> {
    names: &'n Names<'a>,
    select: &'a Node<'a>,
    /// The table's ancestors in the tree.
    above: BTreeSet<usize>,
    is_in_cte: bool,
    /// The table's alias, name and database.
    own_names: Vec<String>,
    sees_ctes: bool,
    followed: BTreeSet<String>,
    /// With each node, whether it is resolved in the table's own SELECT, and not in a subquery.
    pending: Vec<(&'a Node<'a>, bool)>,
    found: ColumnUse,
}

impl<'a> Reach<'_, 'a> {
    fn visit(&mut self, node: &'a Node<'a>, is_direct: bool) {
        let (tree, probe) = (self.names.tree, self.names.probe);
        // A CTE or subquery in the same FROM can't see its neighbours.
        let is_neighbour = is_direct && in_from(tree, node);
        if probe.is_cte(node.name) && !is_neighbour && !self.sees_ctes {
            self.sees_ctes = true;
            let ctes = tree.nodes.iter().filter(|node| node.kind == "WithElement");
            self.pending.extend(ctes.map(|cte| (cte, false)));
        }
        let mut children = tree.children(node);
        match node.kind {
            "Subquery" if is_neighbour => return,
            "WithElement" if is_direct => return,
            "ColumnsExceptTransformer" => return,
            "Identifier" => self.identifier(node),
            // A lambda is called by its alias.
            "Function" => {
                probe.parts(node.name).join(".").split('.').for_each(|it| self.follow(it))
            }
            "ColumnsListMatcher" | "QualifiedColumnsListMatcher" => {}
            kind if kind.contains("Asterisk") || kind.contains("Matcher") => {
                let mut is_over_table = is_direct && !self.counts_rows(node);
                if kind.starts_with("Qualified") && !children.is_empty() {
                    let parts = probe.parts(children[0].name);
                    is_over_table = !matches!(&parts[..], [source] if self.is_other(source));
                    if parts.last().is_some_and(|last| self.is_own(last)) {
                        children.remove(0);
                    }
                }
                if is_over_table {
                    self.found.wildcards.push(self.left_out(node));
                }
            }
            _ => {}
        }
        let is_direct =
            is_direct && (node.kind != "SelectQuery" || node.index == self.select.index);
        self.pending.extend(children.into_iter().map(|child| (child, is_direct)));
    }

    fn identifier(&mut self, node: &Node) {
        let mut parts = self.names.probe.parts(node.name);
        if self.names.has_named_set && parts.last().is_some_and(|last| self.is_own(last)) {
            self.found.unnamed = Some("its name in an IN");
        }
        if parts.first().is_some_and(|first| self.is_other(first)) {
            parts.truncate(1);
        }
        for name in parts.iter().flat_map(|part| part.split('.')) {
            self.found.names.insert(name.to_owned());
            self.follow(name);
        }
    }

    /// Takes in the expressions that have this alias.
    fn follow(&mut self, alias: &str) {
        if self.followed.insert(alias.to_owned()) {
            let defined = self.names.aliased.get(alias).into_iter().flatten();
            let visible: Vec<_> = defined.filter(|node| self.sees_alias(node)).collect();
            self.pending.extend(visible.into_iter().map(|node| (*node, true)));
        }
    }

    fn is_own(&self, name: &str) -> bool {
        self.own_names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    fn is_other(&self, name: &str) -> bool {
        self.names.sources.contains(name) && !self.is_own(name)
    }

    /// Whether the table's SELECT is within the one that defines this alias, in a union with it,
    /// or in a CTE that it may use.
    fn sees_alias(&self, aliased: &Node) -> bool {
        let mut outward =
            self.names.tree.ancestors(aliased).skip_while(|n| n.kind != "SelectQuery");
        let select = outward.next();
        let union = outward.take_while(|node| UNIONS.contains(&node.kind)).last();
        union.or(select).is_none_or(|scope| {
            self.above.contains(&scope.index)
                || (self.is_in_cte && self.names.above_cte_uses.contains(&scope.index))
        })
    }

    /// Whether a `*` is that of `count(*)`.
    fn counts_rows(&self, matcher: &Node) -> bool {
        let tree = self.names.tree;
        let is_count = |call: &Node| {
            call.kind == "Function"
                && call.name.eq_ignore_ascii_case("count")
                && matches!(tree.arguments(call)[..], [only] if only.index == matcher.index)
        };
        matcher.kind == "Asterisk"
            && tree.children(matcher).is_empty()
            && tree.ancestors(matcher).nth(1).is_some_and(is_count)
    }

    /// The names in an `EXCEPT` that comes straight after a matcher.
    fn left_out(&self, matcher: &Node) -> BTreeSet<String> {
        let (tree, probe) = (self.names.tree, self.names.probe);
        let list = tree.children(matcher).into_iter().find(|n| n.kind == "ColumnsTransformerList");
        let first = list.and_then(|list| tree.children(list).first().copied());
        let except = first.filter(|node| node.kind == "ColumnsExceptTransformer");
        let names = except.map(|node| tree.children(node)).unwrap_or_default();
        names.iter().map(|node| probe.parts(node.name).join(".")).collect()
    }
}
