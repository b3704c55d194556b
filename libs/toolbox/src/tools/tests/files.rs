use serde_json::json;

use super::{files, toolbox};
use crate::tools::toolbox::files_in;
use crate::tools::{OPS, check, problems};

#[test]
fn every_builtin_file_is_valid() {
    let files = files_in("tools");
    let problems: Vec<_> = check::load_all(&files, None).filter_map(Result::err).collect();
    assert!(problems.is_empty(), "{problems:#?}");
    assert_eq!(toolbox(&[]).of_domain(OPS).count(), files.len());
}

#[test]
fn the_core_tools_fit_in_a_first_prompt() {
    let toolbox = toolbox(&[]);
    let core = toolbox.of_domain(OPS).filter(|spec| spec.core).map(|spec| {
        json!({"name": spec.name, "description": spec.description, "parameters": spec.schema()})
    });
    // About 900 tokens, at a cautious three bytes each.
    let bytes: usize = core.map(|tool| tool.to_string().len()).sum();
    assert!(bytes < 2700, "{bytes}");
}

#[test]
fn a_context_adds_replaces_and_limits_tools() {
    let toolbox = toolbox(&[
        ("tools/stock.yaml", "description: Stock.\ndomains: [shop]\nsql: SELECT 1"),
        ("tools/get_disk_usage.yaml", "description: Ours.\ngroup: health\nsql: SELECT 2"),
        ("tools/broken.yaml", "description: ["),
        ("domains/ops/domain.yaml", "description: a\ntools: [get_disk_usage, kill_query]"),
    ]);
    assert_eq!(toolbox.groups("shop"), [("custom".to_owned(), "stock".to_owned())]);
    assert_eq!(toolbox.find(OPS, "get_disk_usage").unwrap().description, "Ours.");
    assert!(toolbox.find(OPS, "get_errors").is_err() && toolbox.get("broken").is_none());
    assert_eq!(toolbox.groups(OPS).len(), 2);
}

#[test]
fn a_mistake_is_reported_at_its_line_with_a_fix() {
    let bounded = "parameters:\n  n: {type: integer, default: 9, max: 5}\nsql: SELECT {n:UInt8}";
    for (name, rest, line, fix) in [
        ("a", "sql: SELECT 1\nphrase: []", 3, "docs/reference/tools.md"),
        ("a b", "sql: SELECT 1", 1, "letters, digits"),
        ("a", "group: x", 1, "Add `sql`"),
        ("a", "sql: DROP TABLE t", 2, "DROP"),
        ("a", "sql: SELECT 1; SELECT 2", 2, "one"),
        ("a", "sql: |\n  SELECT 1\n  LIMIT {n:UInt8}", 4, "Declare `n`"),
        ("a", "parameters: {n: {type: string}}\nsql: SELECT {n:String}", 3, "-- if given"),
        ("a", "parameters: {n: {type: string, default: t}}\nsql: FROM {n:Identifier}", 3, "scalar"),
        ("a", "parameters: {n: {type: string}}\nsql: SELECT '{n:String}'", 2, "remove the"),
        ("a", bounded, 3, "at most 5"),
        ("a", "sql: SELECT 1\ndomains: [shops]", 3, "Did you mean `shop`?"),
        ("a", "sql: SELECT 1\nneeds: [parts]", 3, "db.table"),
        ("a", "sql: SELECT 1\nphrases:\n  - big things => by=size", 4, "Declare `by`"),
        ("a", "sql: SELECT 1\nphrases:\n  - things [very big]", 4, "Write words"),
        ("a", "sql: SELECT 1\ncontrol: true", 3, "only reads"),
        ("kill_query", "sql: SELECT 1", 1, "rename it"),
        ("explain_query", "group: queries", 1, "Keep the built-in"),
    ] {
        let path = format!("tools/{name}.yaml");
        let found = problems(&files(&[(&path, &format!("description: x\n{rest}"))]));
        let [problem] = &found[..] else { panic!("{rest}: {found:#?}") };
        assert_eq!((&problem.file, problem.line), (&path, line), "{problem}");
        assert!(problem.fix.contains(fix), "{problem}");
    }
}
