//! The context's tables and metrics as text for the model, always within a stated size.

use std::collections::BTreeSet;

use plumbline_context::{Source, Status, Table};
use plumbline_language::stem;

use crate::attempt::Scope;
use crate::overview::Overview;
use crate::schema;

const MOST_RESULT_BYTES: usize = 6_000;
const MOST_DESCRIPTION_BYTES: usize = 300;
/// For each table that a search finds.
const FOUND_BYTES: usize = 1_500;
const MOST_TABLES_FOUND: usize = 5;
const MOST_JOINED: usize = 3;
const MOST_TABLES_NEEDED: usize = 8;

pub fn clip(text: &str, most_bytes: usize) -> String {
    match text.len() <= most_bytes {
        true => text.to_owned(),
        false => format!("{}…", &text[..text.floor_char_boundary(most_bytes)]),
    }
}

/// The first lines that fit together.
pub fn fitting(lines: impl IntoIterator<Item = String>, most_bytes: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.len() + 1;
        used <= most_bytes
    };
    lines.into_iter().take_while(fits).collect()
}

/// The first lines that fit, and a line that says how many didn't.
pub fn listing(lines: impl IntoIterator<Item = String>, most_bytes: usize) -> String {
    let lines = Vec::from_iter(lines);
    let total = lines.len();
    let mut shown = fitting(lines, most_bytes);
    shown.extend((shown.len() < total).then(|| format!("({} more)", total - shown.len())));
    shown.join("\n")
}

pub fn brief(description: &str) -> String {
    clip(&description.split_whitespace().collect::<Vec<_>>().join(" "), MOST_DESCRIPTION_BYTES)
}

/// The domain's tables, the most trusted first.
pub fn by_authority(scope: Scope<'_>) -> Vec<&Table> {
    let mut tables: Vec<&Table> = scope.context.tables_of(scope.domain).collect();
    tables.sort_by_key(|table| table.status);
    tables
}

/// Adds the database to a bare table name, where only one table has that name.
pub fn full_name(scope: Scope, table: String, database: Option<String>) -> String {
    if table.contains('.') {
        return table;
    }
    let suffix = format!(".{table}");
    let named: Vec<_> =
        by_authority(scope).into_iter().filter(|it| it.table.ends_with(&suffix)).collect();
    match (database.filter(|name| !name.is_empty()), &named[..]) {
        (Some(database), _) => database + &suffix,
        (None, [only]) => only.table.clone(),
        (None, _) => table,
    }
}

/// One line: the table, how far to trust it, and how it must be read.
pub fn heading(table: &Table) -> String {
    let status = match (table.status, &table.use_instead) {
        (Status::Authoritative, _) => "authoritative".to_owned(),
        (Status::Supporting, _) => "supporting".to_owned(),
        (Status::Deprecated, None) => "DEPRECATED".to_owned(),
        (Status::Deprecated, Some(other)) => format!("DEPRECATED, use {other}"),
    };
    let facts = [
        Some(status),
        (table.source == Source::Postgres).then(|| "postgres".to_owned()),
        (!table.grain.is_empty()).then(|| format!("a row per {}", table.grain.join(", "))),
        table.time.as_ref().map(|time| format!("time {time}")),
        table.use_final.then(|| "read with FINAL".to_owned()),
        table.dedupe_latest.as_ref().map(|by| format!("has duplicates: keep the greatest {by}")),
        table
            .filter
            .as_ref()
            .map(|filter| format!("always filter by {}", clip(filter.trim(), 600))),
        table.snapshot.as_ref().map(|_| "snapshots: never sum over time".to_owned()),
        table.validity.as_ref().map(|it| format!("versions, valid {} until {}", it.from, it.until)),
        table.calendar.as_ref().map(|it| {
            format!(
                "group any time by, or use in offset, growth and to_date: {}",
                it.periods.join(", ")
            )
        }),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("{} ({}): {}", table.table, facts.join("; "), brief(&table.description))
}

/// All that the context says of a table, with its relationships in both directions.
pub fn explore(scope: Scope, table: &Table) -> String {
    let mut lines = vec![heading(table)];
    for other in by_authority(scope) {
        let joins = scope.context.joins_of(scope.domain, other).map(|(join, _)| join);
        let joins = joins.filter(|join| other.table == table.table || join.table == table.table);
        lines.extend(joins.map(|join| {
            let (to, name, on) = (&join.table, &join.name, schema::condition(join));
            format!("many to one: {} LEFT JOIN {to} AS {name} ON {on}", other.table)
        }));
    }
    lines.extend(
        table
            .amounts
            .iter()
            .map(|it| format!("amount {} = {} / 10^{}", it.name, it.raw, it.decimals)),
    );
    lines.extend(table.dimensions.iter().map(|it| {
        let sql = it.expr.as_ref().unwrap_or(&it.name);
        format!("dimension {} = {sql}{}", it.name, schema::about(it, None))
    }));
    lines.extend(table.segments.iter().map(|it| format!("segment {} = {}", it.name, it.filter)));
    lines.extend(table.metrics.iter().map(|it| {
        format!("metric {} = {}. {}", it.name, schema::definition(it), brief(&it.description))
    }));
    lines.extend(table.caveats.iter().map(|it| format!("caveat: {}", brief(&it.text))));
    page(lines, 0, |_| "More is declared: find it with discover_data_sources.".to_owned())
}

pub fn databases(scope: Scope) -> String {
    let names = by_authority(scope)
        .into_iter()
        .filter_map(|it| Some(it.table.split_once('.')?.0.to_owned()));
    page(names.collect::<BTreeSet<_>>().into_iter().collect(), 0, |_| "There are more.".to_owned())
}

pub fn tables(scope: Scope, database: Option<String>, offset: usize) -> String {
    let prefix = database.filter(|name| !name.is_empty()).map_or(String::new(), |name| name + ".");
    let tables = by_authority(scope).into_iter().filter(|table| table.table.starts_with(&prefix));
    let more = |next| format!("There are more. Use discover_data_sources, or `offset` {next}.");
    page(tables.map(heading).collect(), offset, more)
}

pub fn guide(scope: Scope, offset: usize) -> String {
    let rest: String = scope.domain.guide.chars().skip(offset).collect();
    let shown: String = rest.chars().take(MOST_RESULT_BYTES).collect();
    match shown.len() < rest.len() {
        true => format!("{shown}\nThere is more, from `offset` {}.", offset + MOST_RESULT_BYTES),
        false => shown,
    }
}

fn page(lines: Vec<String>, offset: usize, more: impl Fn(usize) -> String) -> String {
    let total = lines.len();
    let mut shown = fitting(lines.into_iter().skip(offset), MOST_RESULT_BYTES);
    let next = offset.saturating_add(shown.len());
    shown.extend((next < total).then(|| more(next)));
    if shown.is_empty() { "None.".to_owned() } else { shown.join("\n") }
}

/// The domain's tables that match the words, best first.
pub fn matching<'a>(scope: Scope<'a>, words: &str) -> Vec<&'a Table> {
    let (own, ranked) = (by_authority(scope), scope.context.rank_tables(scope.domain, words));
    let mut tables: Vec<&Table> = ranked
        .into_iter()
        .filter_map(|(name, _)| own.iter().copied().find(|table| table.table == name))
        .take(MOST_TABLES_FOUND)
        .collect();
    tables.sort_by_key(|table| table.status == Status::Deprecated);
    tables
}

/// The tables that the question needs: the best matches, each followed by those that it joins to.
pub fn needed(scope: Scope<'_>) -> Vec<&Table> {
    // A follow-up, such as "and by month?", names no table itself.
    let earlier = scope.history.last().map(|it| matching(scope, &it.question));
    let found = matching(scope, scope.question).into_iter().chain(earlier.into_iter().flatten());
    let with_joined = |table| {
        let joined = scope.context.joins_of(scope.domain, table).map(|(_, other)| other);
        [table].into_iter().chain(joined.take(MOST_JOINED))
    };
    let mut seen = BTreeSet::new();
    let tables = found.flat_map(with_joined).filter(|table| seen.insert(&table.table));
    tables.take(MOST_TABLES_NEEDED).collect()
}

/// The glossary's terms that occur in the text.
pub fn terms(scope: Scope, text: &str) -> Vec<String> {
    let stems = |text: &str| {
        Vec::from_iter(plumbline_language::words(text).map(|word| stem::noun(&word))).join(" ")
    };
    let text = format!(" {} ", stems(text));
    let occurs = |term: &String| text.contains(&format!(" {} ", stems(term)));
    let terms = scope.context.glossary.terms.iter();
    let terms = terms.filter(|it| occurs(&it.term) || it.synonyms.iter().any(occurs));
    terms.map(|it| format!("Term \"{}\": {}", it.term, clip(it.definition.trim(), 400))).collect()
}

pub fn discover(scope: Scope, words: &str) -> String {
    let found = if words.trim().is_empty() { Vec::new() } else { matching(scope, words) };
    let entry = |table| schema::within(scope, &Overview::default(), table, words, FOUND_BYTES);
    let mut lines: Vec<String> = found.into_iter().map(entry).collect();
    if lines.is_empty() {
        lines.push("No table of this domain matches those words. It has:".to_owned());
        lines.extend(by_authority(scope).into_iter().take(MOST_TABLES_FOUND * 2).map(heading));
    }
    let ranked = scope.context.rank_domains(words).into_iter();
    let others =
        ranked.filter_map(|(name, _)| scope.context.domain_of(&scope.accepted.caller, &name));
    let others = others.filter(|other| scope.may_refer && other.name != scope.domain.name).take(2);
    let others = others
        .map(|it| format!("The domain {} may know: {}", it.name, brief(&it.spec.description)));
    let rest = listing(others.chain(terms(scope, words)), MOST_RESULT_BYTES / 4);
    format!("{}\n{rest}", listing(lines, MOST_RESULT_BYTES))
}
