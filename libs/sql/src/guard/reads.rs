//! Finds everything that a syntax tree reads.

use plumbline_proto::Code;

use std::collections::BTreeSet;

use super::columns::Names;
use super::tree::{Node, Tree};
use super::{Planning, Probe, Read};
use crate::lists::{GENERATORS, HARMLESS, INDIRECT, OPEN_TABLES, OUTSIDE};
use crate::tables::{not_allowed, resolve_all};
use crate::{Allowed, ColumnUse, Refusal, TableName, resolve};

const SELECTS: &[&str] = &["SelectWithUnionQuery", "SelectIntersectExceptQuery", "SelectQuery"];
/// The most places in one statement that read a table with hidden columns. Each takes a walk.
const MOST_HIDING_SOURCES: usize = 200;

/// What the walk has found so far.
struct Walk<'a> {
    tree: &'a Tree<'a>,
    probe: &'a Probe,
    allowed: &'a Allowed,
    read: Read,
    aliases: BTreeSet<String>,
    /// Names by which a column can be qualified: tables', and their aliases.
    qualifiers: BTreeSet<String>,
    /// The tables that are selected from, each with its node.
    sources: Vec<(&'a Node<'a>, TableName)>,
    /// The tables that a function or an IN reads.
    tables: Vec<TableName>,
    ctes: BTreeSet<TableName>,
    /// A function that reads tables which can't be named.
    unnamed: Option<&'a str>,
}

pub(super) fn judge(tree: &Tree, probe: &Probe, allowed: &Allowed) -> Result<Read, Refusal> {
    statement(tree)?;
    let names = |nodes: &mut dyn Iterator<Item = &str>| nodes.map(|n| probe.name(n).name).collect();
    let sources = tree.nodes.iter().filter(|node| in_from(tree, node));
    let mut walk = Walk {
        tree,
        probe,
        allowed,
        read: probe.read.clone(),
        aliases: names(&mut tree.nodes.iter().filter_map(|node| node.alias)),
        qualifiers: names(&mut sources.map(|node| node.alias.unwrap_or(node.name))),
        sources: Vec::new(),
        tables: Vec::new(),
        ctes: BTreeSet::new(),
        unnamed: None,
    };
    for node in &tree.nodes {
        walk.visit(node)?;
    }
    walk.finish()
}

/// Refuses a root that is no read.
fn statement(tree: &Tree) -> Result<(), Refusal> {
    let mut node = &tree.nodes[0];
    while node.kind == "Explain" {
        let explained = tree.children(node).into_iter().find(|child| child.kind != "Set");
        node = explained.ok_or_else(|| Refusal::not_a_read("This kind of EXPLAIN"))?;
    }
    if SELECTS.contains(&node.kind) || node.kind == "DescribeQuery" {
        return Ok(());
    }
    Err(Refusal::not_a_read(&node.kind.trim_end_matches("Query").to_uppercase()))
}

pub(super) fn in_from(tree: &Tree, node: &Node) -> bool {
    tree.parent(node).is_some_and(|parent| parent.kind == "TableExpression")
}

fn planning(tree: &Tree, node: &Node) -> Planning {
    let name = node.name.to_ascii_lowercase();
    let parent = tree.parent(node);
    let is_table = parent.is_some_and(|p| ["TableExpression", "WithElement"].contains(&p.kind));
    let tests_it = |call: &Node| {
        let name = call.name.to_ascii_lowercase();
        (is_in(&name) || name == "exists")
            && tree.arguments(call).last().is_some_and(|last| std::ptr::eq(*last, node))
    };
    let is_set = parent.and_then(|list| tree.parent(list)).is_some_and(tests_it);
    match node.kind {
        "Function" if names_a_table(&name) && !in_from(tree, node) => Planning::ShowsValues,
        "Subquery" if !is_table && !is_set => Planning::ShowsValues,
        "Subquery" | "Identifier" | "Function" if is_set && name != "tuple" => {
            Planning::RunsSubqueries
        }
        _ => Planning::ReadsNothing,
    }
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a Node<'a>) -> Result<(), Refusal> {
        let parent = self.tree.parent(node).map_or("", |parent| parent.kind);
        self.read.planning = self.read.planning.max(planning(self.tree, node));
        match node.kind {
            "Set" if parent != "Explain" => return Err(Refusal::settings()),
            "TableIdentifier" => self.source(node),
            "Function" if in_from(self.tree, node) => self.table_function(node)?,
            "Function" => self.function(node)?,
            _ => {}
        }
        Ok(())
    }

    fn source(&mut self, node: &'a Node<'a>) {
        let table = self.table(node.name);
        self.sources.extend(table.map(|table| (node, table)));
    }

    /// The table of this name, if it has to be among the allowed ones.
    fn table(&mut self, printed: &str) -> Option<TableName> {
        let name = self.probe.name(printed);
        if self.probe.is_cte(printed) {
            self.ctes.insert(name);
            return None;
        }
        Some(name).filter(|name| name.database.is_none() || !OPEN_TABLES.has(&name.to_string()))
    }

    fn table_function(&mut self, node: &'a Node<'a>) -> Result<(), Refusal> {
        let arguments = self.tree.arguments(node);
        let binds = |argument: &&Node| argument.kind == "Function" && argument.name == "equals";
        let known = GENERATORS.has(node.name) || INDIRECT.has(node.name);
        if known || node.name.eq_ignore_ascii_case("dictionary") {
            self.read.generates = true;
            self.function(node)
        } else if node.name.contains('.') || (!arguments.is_empty() && arguments.iter().all(binds))
        {
            // A parameterised view.
            self.source(node);
            Ok(())
        } else {
            Err(Refusal::outside(&self.probe.name(node.name).name))
        }
    }

    /// Any call. A table function can stand after IN as well as in FROM.
    fn function(&mut self, node: &'a Node<'a>) -> Result<(), Refusal> {
        let name = node.name.to_ascii_lowercase();
        let arguments = self.tree.arguments(node);
        if HARMLESS.has(&name) {
            return Ok(());
        }
        if OUTSIDE.has(&name) {
            return Err(Refusal::outside(node.name));
        }
        match (name.as_str(), arguments.as_slice()) {
            ("divide" | "divideornull", _) => self.read.divides = true,
            ("hascolumnintable", [database, table, _]) => match (database.text(), table.text()) {
                (Some(database), Some(table)) => {
                    self.tables.push(TableName::from_parts(vec![database.into(), table.into()]));
                }
                _ => self.unnamed = Some(node.name),
            },
            ("hascolumnintable", _) => return Err(Refusal::outside(node.name)),
            ("format", [_, structure, _]) if self.is_source(node) => plain(structure, node)?,
            ("null" | "generaterandom", [structure, ..]) => plain(structure, node)?,
            ("values", [structure, _, ..]) if structure.text().is_some() => plain(structure, node)?,
            (_, [_, set]) if is_in(&name) && set.kind == "Identifier" => self.set(set.name),
            (_, [first, ..]) if names_a_table(&name) => self.named_by(first, node),
            _ if INDIRECT.has(&name) => self.indirect(&name, &arguments, node),
            // Newer servers take a function's bare name in place of a lambda.
            (_, [first, _, ..]) if first.kind == "Identifier" && takes_lambda(&name) => {
                let passed = first.name.to_ascii_lowercase();
                let reads = names_a_table(&passed) || passed == "hascolumnintable";
                if OUTSIDE.has(&passed) || reads {
                    return Err(Refusal::outside(first.name));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether a call stands in FROM or in an IN. `format` is also a function of strings.
    fn is_source(&self, node: &Node) -> bool {
        let caller = self.tree.parent(node).and_then(|list| self.tree.parent(list));
        in_from(self.tree, node) || caller.is_some_and(|f| is_in(&f.name.to_ascii_lowercase()))
    }

    /// A name after IN, which the server reads as a column or alias if it can, else as a table.
    fn set(&mut self, printed: &str) {
        let name = self.probe.name(printed);
        let is_value = match &name.database {
            Some(qualifier) => self.qualifiers.contains(qualifier),
            None if self.aliases.contains(&name.name) => true,
            None => !self.qualifiers.is_empty() && !self.probe.bare_sets.contains(&name.name),
        };
        let is_listed = !self.allowed.databases(&name, &name.name).is_empty();
        if is_value && !is_listed && !self.probe.is_cte(printed) {
            self.read.presumed.push(name);
        } else {
            let table = self.table(printed);
            self.tables.extend(table);
        }
    }

    /// A table function over other tables. Those that could read beneath a row policy are refused.
    fn indirect(&mut self, name: &str, arguments: &[&Node], function: &'a Node<'a>) {
        let after_table = match name {
            "prometheusquery" => 2,
            "timeseriesselector" => 3,
            "prometheusqueryrange" => 4,
            _ if name == "merge" || name.starts_with("timeseries") => 0,
            _ => usize::MAX,
        };
        let naming = &arguments[..arguments.len().saturating_sub(after_table)];
        let texts: Vec<_> = naming.iter().map(|argument| argument.text()).collect();
        match (name, texts.as_slice()) {
            // The pattern could match any table, so the whole database must be allowed.
            ("merge", [Some(database), _]) => {
                self.tables.push(TableName::from_parts(vec![(*database).into(), "*".into()]));
            }
            ("merge", _) => self.unnamed = Some(function.name),
            (_, [Some(database), Some(table)]) => {
                self.tables.push(TableName::from_parts(vec![(*database).into(), (*table).into()]));
            }
            (_, [_]) => self.named_by(naming[0], function),
            _ => self.unnamed = Some(function.name),
        }
    }

    /// The table or dictionary that is a function's first argument.
    fn named_by(&mut self, argument: &Node, function: &'a Node<'a>) {
        let name = self.probe.name(argument.name);
        // An alias could stand for any string.
        let shadowed = self.aliases.contains(&name.name)
            || name.database.as_ref().is_some_and(|database| self.qualifiers.contains(database));
        match argument.text() {
            Some(text) => self.tables.push(TableName::parse(text)),
            None if argument.kind == "Identifier" && !shadowed => self.tables.push(name),
            None => self.unnamed = Some(function.name),
        }
    }

    fn finish(mut self) -> Result<Read, Refusal> {
        if let Some(function) = self.unnamed {
            let reason = format!(
                "The tables that {function}() reads can't be checked. Name each one directly."
            );
            return Err(not_allowed(&reason, &TableName::parse(""), self.allowed));
        }
        let selected = self.sources.iter().map(|(_, table)| table);
        let all: Vec<TableName> = selected.chain(&self.tables).cloned().collect();
        (self.read.tables, self.read.database) = resolve_all(&all, self.allowed)?;
        self.column_uses()?;
        self.allowed.check_columns(&self.read.uses)?;
        // A CTE is out of sight inside view(), and while the server is resolving that same CTE.
        let in_view = self.tree.nodes.iter().any(|node| {
            node.kind == "Function" && node.name.to_ascii_lowercase().starts_with("view")
        });
        if in_view || self.probe.recursive || self.read.database.is_some() {
            self.read.presumed.extend(self.ctes);
        }
        Ok(self.read)
    }

    fn column_uses(&mut self) -> Result<(), Refusal> {
        for name in &self.tables {
            let table = resolve(name, self.allowed)?;
            let hiding = self.allowed.with_hidden_columns(&table);
            self.read.uses.extend(hiding.map(|it| ColumnUse::through(it, "a function or an IN")));
        }
        let mut names = None;
        for (node, name) in &self.sources {
            let table = resolve(name, self.allowed)?;
            if self.allowed.with_hidden_columns(&table).next().is_none() {
                continue;
            }
            if self.read.uses.len() >= MOST_HIDING_SOURCES {
                let limit = format!("{MOST_HIDING_SOURCES} reads of tables with hidden columns");
                return Err(Refusal::too_large(&limit));
            }
            let above: Vec<_> = self.tree.ancestors(node).map(|above| above.kind).collect();
            self.read.lists_columns = above == ["TableExpression", "DescribeQuery"];
            self.read.uses.push(match self.read.lists_columns {
                true => ColumnUse::of(&table.to_string()),
                false => names
                    .get_or_insert_with(|| Names::new(self.tree, self.probe))
                    .use_of(node, &table),
            });
        }
        Ok(())
    }
}

/// `in`, and its variants from `notIn` to `globalNotNullInIgnoreSet`.
pub(super) fn is_in(name: &str) -> bool {
    let name = name.strip_suffix("ignoreset").unwrap_or(name);
    let prefixes = ["global", "not", "null"];
    prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name)) == "in"
}

pub(super) fn names_a_table(name: &str) -> bool {
    ["dictget", "joinget", "naivebayesclassifier"].iter().any(|start| name.starts_with(start))
        || matches!(name, "dicthas" | "dictisin" | "dictionary")
}

fn takes_lambda(name: &str) -> bool {
    (name.starts_with("array") || name.starts_with("map"))
        && !matches!(name, "array" | "map" | "arrayelement" | "arraystringconcat" | "arrayconcat")
}

/// Refuses a list of columns that might hold expressions, which the server would run unseen.
fn plain(structure: &Node, function: &Node) -> Result<(), Refusal> {
    let computes = |text: &str| {
        // The server prints a line break as `\n`, which would join the next word.
        let text = text.to_ascii_lowercase();
        let mut words = text.split(|c| !is_word(c));
        let keywords = ["default", "materialized", "alias", "ephemeral"];
        words.any(|word| keywords.iter().any(|keyword| word.ends_with(keyword)))
            && text.contains(['(', '.'])
    };
    match structure.text() {
        Some(text) if !computes(text) => Ok(()),
        None if structure.name == "generateRandomStructure" => Ok(()),
        _ => Err(Refusal::new(
            Code::OutsideSource,
            format!(
                "Give {}() its columns as one string of names and types, with no DEFAULT or ALIAS.",
                function.name
            ),
        )),
    }
}

/// Whether the syntax tree prints this character of a name so that it can be read back.
pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
