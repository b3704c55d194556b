//! Finds performance problems in a SELECT, from its text, its tables' keys and its plan.

use plumbline_sql_lexer::{Token, TokenKind};
use serde_json::Value;

use super::note::Note;
use super::shape::Shape;
use super::syntax::{self, at, before, has};

/// A table of fewer rows is one granule, which no index can narrow.
const GRANULE: f64 = 8192.0;

/// What the plan says of one read of a table.
#[derive(Debug, Default, PartialEq)]
pub struct Scan {
    pub table: String,
    pub initial: u64,
    pub selected: u64,
    /// Whether the filter gave the primary key any condition.
    pub keyed: bool,
    pub narrowed_by: Vec<String>,
}

/// The reads in the output of `EXPLAIN json = 1, indexes = 1`.
pub fn scans(plan: &Value) -> Vec<Scan> {
    match plan {
        Value::Object(node) if node.contains_key("Indexes") => vec![scan(plan)],
        Value::Object(node) => node.values().flat_map(scans).collect(),
        Value::Array(nodes) => nodes.iter().flat_map(scans).collect(),
        _ => Vec::new(),
    }
}

fn scan(node: &Value) -> Scan {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut scan = Scan { table: text(&node["Description"]), ..Scan::default() };
    for index in node["Indexes"].as_array().into_iter().flatten() {
        let count = |name: &str| index[name].as_u64().unwrap_or(0);
        scan.initial = scan.initial.max(count("Initial Granules"));
        scan.selected = count("Selected Granules");
        scan.keyed |= index["Type"] == "PrimaryKey" && index["Condition"] != "true";
        if scan.selected < count("Initial Granules") {
            scan.narrowed_by.push(text(index.get("Name").unwrap_or(&index["Type"])));
        }
    }
    scan
}

/// How the query uses one table's keys. With no plan, the filter's text decides.
pub fn keys(query: &[Token], shape: &Shape, scan: Option<&Scan>) -> Vec<Note> {
    let note = |key| Note::new(key, shape.name()).with("rows", shape.rows);
    let mut notes = Vec::from_iter(scan.map(|scan| {
        let indexes =
            if scan.narrowed_by.is_empty() { "none".into() } else { scan.narrowed_by.join(", ") };
        note("granules")
            .with("selected", scan.selected)
            .with("initial", scan.initial)
            .with("indexes", indexes)
    }));
    if !shape.is_merge_tree() || shape.rows <= GRANULE {
        return notes;
    }
    let filter = syntax::filters(query);
    let names = shape.columns.iter().map(|column| column.name.as_str());
    let filtered: Vec<_> = names.filter(|name| syntax::names(&filter, name)).collect();
    if filtered.is_empty() {
        notes.extend((scan.is_some() && !has(query, "LIMIT")).then(|| note("no_filter")));
        return notes;
    }
    let first = shape.first_key_column().unwrap_or_default();
    let missed = match scan {
        Some(scan) => {
            scan.selected * 5 >= scan.initial * 4 && !(scan.keyed && filtered.contains(&first))
        }
        None => !filtered.contains(&first),
    };
    if missed {
        let key = match (shape.folds_rows(), first.is_empty()) {
            (true, _) => "identity_missed",
            (false, true) => "no_key",
            (false, false) => "key_missed",
        };
        let note = note(key).with("first", first).with("engine", &shape.engine);
        notes.push(note.with("key", &shape.primary_key).with("filtered", filtered.join(", ")));
        let pruned = filtered.iter().any(|name| syntax::mentions(&shape.partition_key, name));
        if !shape.partition_key.is_empty() && !pruned {
            notes.push(note_on_partitions(shape));
        }
    }
    notes
}

fn note_on_partitions(shape: &Shape) -> Note {
    Note::new("partitions_missed", shape.name()).with("key", &shape.partition_key)
}

/// Tables that are joined to a much smaller one.
pub fn joins(query: &[Token], shapes: &[Shape]) -> Vec<Note> {
    let named_after = |keyword| {
        let names = syntax::names_after(query, keyword);
        shapes.iter().filter(move |s| names.contains(&s.name()) || names.contains(&s.table))
    };
    let Some(left) = named_after("FROM").map(|shape| shape.rows).reduce(f64::max) else {
        return Vec::new();
    };
    let large =
        named_after("JOIN").filter(|right| left > 0.0 && right.rows > (2.0 * left).max(GRANULE));
    let note = |right: &Shape| Note::new("large_right_side", right.name()).with("rows", right.rows);
    large.map(|right| note(right).with("left_rows", left)).collect()
}

/// Finds expensive patterns that are visible in the query's text.
pub fn expensive_patterns(query: &[Token]) -> Vec<Note> {
    let outer: Vec<Token> =
        syntax::top_level(query).into_iter().map(|index| query[index]).collect();
    let any = |test: &dyn Fn(usize) -> bool| (0..query.len()).any(test);
    let wildcard = |i| before(query, i, "LIKE ILIKE") && query[i].text.starts_with("'%");
    let far = |i: usize| query[i].kind == TokenKind::Number && query[i].text.len() > 4;
    let unbounded = has(&outer, "ORDER BY") && !has(&outer, "LIMIT") && !has(&outer, "GROUP BY");
    let expensive_patterns = [
        ("select_all", "SELECT *", syntax::selects_all(&outer)),
        (
            "final",
            "FINAL",
            any(&|i| at(query, i, "FINAL") && !before(query, i, "SELECT , . AS FROM")),
        ),
        ("leading_wildcard", "LIKE", any(&wildcard)),
        ("unbounded_sort", "ORDER BY", unbounded),
        ("random_sort", "ORDER BY", has(query, "ORDER BY rand (")),
        ("exact_distinct", "DISTINCT", has(query, "count ( DISTINCT") || has(query, "uniqExact (")),
        ("cross_join", "CROSS JOIN", has(query, "CROSS JOIN")),
        ("offset", "OFFSET", any(&|i| before(query, i, "OFFSET") && far(i))),
    ];
    expensive_patterns
        .into_iter()
        .filter(|habit| habit.2)
        .map(|(key, subject, _)| Note::new(key, subject))
        .collect()
}
