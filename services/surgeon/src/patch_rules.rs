//! The rules for every patch, whoever wrote it. A patch may not widen rights, or weaken the tests that it must
//! pass.

use std::collections::BTreeSet;

use anyhow::Result;
use plumbline_context::{Confirmed, Context, Domain, Files};
use plumbline_sql_lexer::{Token, unquote};
use serde_json::{Value, json};

use crate::fix::{Patch, Rename, bank_path};
use crate::services::{self, Revision, Services};

/// Describes each rule that the patch breaks. Such a patch is never stored or run.
pub async fn violations(
    services: &Services,
    before: &Revision,
    domain: &str,
    patch: &Patch,
) -> Result<Vec<String>> {
    let after = match plumbline_catalog::check(patch.files.clone()) {
        Ok(after) => after,
        Err(problems) => return Ok(problems.0.iter().map(ToString::to_string).collect()),
    };
    let mut violations = in_files(&before.context, &after, domain, patch);
    // The check above runs only the part of the guard that needs no server.
    if patch.rename.is_none() {
        let known = fragments(&before.context, domain);
        for sql in fragments(&after, domain).difference(&known) {
            match services.call(before, domain, services::guard(&format!("SELECT {sql}\n"))).await?
            {
                Ok(checked) if checked.tables.iter().all(|it| is_dictionary_in(sql, it)) => {}
                Ok(_) => violations.push(format!("{sql} reads a table by itself. Declare a join.")),
                Err(error) => {
                    violations.push(format!("The guard refuses {sql}. {}", error.message))
                }
            }
        }
    }
    Ok(violations)
}

/// Whether the SQL reads the table with `dictGet` or the like, and has no query over it.
pub fn is_dictionary_in(sql: &str, table: &str) -> bool {
    let tokens = plumbline_sql_lexer::tokens(sql);
    let is_call = |run: &[Token]| run[0].text.starts_with("dict") && unquote(run[2].text) == table;
    let is_named = |run: &[Token]| {
        table.split_once('.').is_some_and(|(_, name)| run[1].is(".") && run[2].name() == Some(name))
    };
    tokens.windows(3).any(is_call) && !tokens.windows(3).any(is_named)
}

/// Whether a patch for `domain`, other than a rename, may change this file.
pub fn may_edit(domain: &str, path: &str) -> bool {
    let is_plain = |name: &str| !name.starts_with('.') && !name.contains(['/', '\\', '\0']);
    let own = path.strip_prefix(&format!("domains/{domain}/"));
    let table = own.and_then(|own| own.strip_prefix("tables/")?.strip_suffix(".yaml"));
    path == "glossary.yaml"
        || matches!(own, Some("guide.md" | "domain.yaml"))
        || table.is_some_and(is_plain)
}

pub fn in_files(before: &Context, after: &Context, domain: &str, patch: &Patch) -> Vec<String> {
    let (rename, mut violations) = (patch.rename.as_ref(), Vec::new());
    if before.files == after.files {
        violations.push("It changes nothing.".to_owned());
    }
    for path in changed(&before.files, &after.files) {
        let is_confirmed = patch.is_by_owner && *path == Confirmed::path(domain);
        if rename.is_none() && !may_edit(domain, path) && !is_confirmed {
            violations.push(format!("A patch for {domain} may not change {path}."));
        }
        if !patch.is_by_owner
            && !comments(&before.files, path).is_subset(&comments(&after.files, path))
        {
            violations.push(format!("It drops a comment from {path}."));
        }
    }
    for (name, old) in &before.domains {
        let new = after.domains.get(name);
        if new.is_none_or(|new| rights(old, rename) != rights(new, None)) {
            violations
                .push(format!("It changes who may ask {name}, or what {name} may read or do."));
        }
        if new.is_none_or(|new| !keeps_questions(old, new, rename)) {
            violations.push(format!("It changes or drops a question of {}.", bank_path(name)));
        }
    }
    for (_, old) in before.tables().filter(|_| rename.is_none()) {
        let kept = after
            .table(&old.table)
            .map(|(_, new)| Vec::from_iter(new.checks.iter().map(|it| json!(it))));
        if kept.is_some_and(|kept| old.checks.iter().any(|check| !kept.contains(&json!(check)))) {
            violations.push(format!("It changes or drops a declared check of {}.", old.table));
        }
    }
    violations
}

fn changed<'a>(before: &'a Files, after: &'a Files) -> BTreeSet<&'a String> {
    before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).collect()
}

fn comments<'a>(files: &'a Files, path: &str) -> BTreeSet<&'a str> {
    let lines =
        files.get(path).filter(|_| path.ends_with(".yaml")).into_iter().flat_map(|it| it.lines());
    lines.map(str::trim).filter(|line| line.starts_with('#')).collect()
}

/// All of `domain.yaml` but its description, and the tables that the domain lists.
fn rights(domain: &Domain, rename: Option<&Rename>) -> Value {
    let follow = |table: &String| rename.map_or(table.clone(), |rename| rename.table_name(table));
    let tables = domain
        .tables
        .iter()
        .map(|it| json!([follow(&it.table), it.source, it.hidden_columns]).to_string());
    let mut spec = domain.spec.clone();
    (spec.description, spec.uses) = (String::new(), spec.uses.iter().map(follow).collect());
    spec.shares = spec.shares.iter().map(follow).collect();
    json!([spec, tables.collect::<BTreeSet<_>>()])
}

fn keeps_questions(old: &Domain, new: &Domain, rename: Option<&Rename>) -> bool {
    let mut expected = old.questions.clone();
    for sql in expected.iter_mut().filter_map(|question| question.sql.as_mut()) {
        *sql = rename.map_or(sql.clone(), |rename| rename.statement(sql));
    }
    json!(expected) == json!(new.questions)
}

/// Every piece of SQL in a domain's table files.
fn fragments(context: &Context, domain: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for table in context.domains.get(domain).into_iter().flat_map(|domain| &domain.tables) {
        let metrics =
            table.metrics.iter().flat_map(|it| [&it.expr, &it.derived, &it.filter, &it.time]);
        let optional = metrics
            .chain([&table.time, &table.dedupe_latest, &table.filter])
            .chain(table.dimensions.iter().map(|it| &it.expr))
            .chain(table.joins.iter().map(|it| &it.filter))
            .chain(table.checks.iter().flat_map(|it| [&it.column, &it.not_null]));
        let given = (optional.flatten().chain(&table.grain))
            .chain(table.record.iter().flat_map(|it| &it.show))
            .chain(table.snapshot.iter().flat_map(|it| &it.entity))
            .chain(table.joins.iter().flat_map(|it| it.on.keys().chain(it.on.values())))
            .chain(table.validity.iter().flat_map(|it| [&it.from, &it.until]))
            .chain(table.amounts.iter().flat_map(|it| [&it.raw, &it.decimals]))
            .chain(table.segments.iter().map(|it| &it.filter));
        all.extend(given.cloned());
    }
    all
}
