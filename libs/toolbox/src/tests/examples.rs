//! Runs the built-in guides' SQL on real ClickHouse.

use std::fs;

use plumbline_devstack::clickhouse::Server;
// Linking it lets this test program become the server.
use plumbline_testkit as _;

use crate::skills::BUILT_IN;

/// The embedded server has no Keeper and can't store users, so it only parses these.
const PARSED_ONLY: [&str; 6] = [
    "SYSTEM RESTART REPLICA",
    "SYSTEM RESTORE REPLICA",
    "CREATE ROLE",
    "GRANT SELECT",
    "CREATE USER",
    "CREATE ROW POLICY",
];
const USERS: &str = "<users><admin><access_management>1</access_management></admin></users>";

/// What each analysis skill's statements must give on analysis.sql, in the order of their names.
const ANALYSED: [&str; 10] = [
    "2026-03-01 2; 2026-03-02 0; 2026-03-03 3; 2026-03-04 0",
    "2 2 1",
    "6 2 1 1 1",
    "1 1",
    "1040 1000 1 0.3758",
    "0.1 0.13 0.0023 0.0577 0.0337 0.1 0.76",
    "80 -120",
    "DE -8.33 -5; FR -6.67 5; IT -15 0",
    "5 2 1",
    "2026-03-01 0 3 1; 2026-03-01 1 2 0.6667; 2026-04-01 0 2 1",
];

fn statements(markdown: &str) -> impl Iterator<Item = &str> {
    let blocks = markdown.split("```").skip(1).step_by(2);
    let scripts = blocks.map(|block| block.strip_prefix("sql\n").expect("every block is SQL"));
    scripts.flat_map(|script| script.split(";\n")).map(str::trim)
}

#[tokio::test]
async fn every_sql_example_runs() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::prepare(folder.path(), USERS).await.unwrap();
    let config = include_str!("server.xml")
        .replace("{folder}", folder.path().to_str().unwrap())
        .replace("{port}", server.url().rsplit(':').next().unwrap());
    fs::create_dir_all(folder.path().join("config.d")).unwrap();
    fs::write(folder.path().join("config.d/examples.xml"), config).unwrap();
    let _process = server.start(&folder.path().join("log")).await.unwrap();

    let (mut failures, mut parsed) = (Vec::new(), 0);
    for skill in BUILT_IN.skills().iter().filter(|skill| !skill.is_analysis()) {
        server.admin_script(include_str!("staged.sql"), &[]).await.unwrap();
        assert!(statements(&skill.body).next().is_some(), "{} has no example", skill.name);
        for sql in statements(&skill.body) {
            let parse_only = PARSED_ONLY.iter().any(|start| sql.starts_with(start));
            parsed += usize::from(parse_only);
            let sent = if parse_only { format!("EXPLAIN AST {sql}") } else { sql.to_owned() };
            if let Err(error) = server.admin(sent, &[("mutations_sync", "1")]).await {
                failures.push(format!("{}: {sql}\n{error:#}", skill.name));
            }
        }
    }
    server
        .admin_script(
            &format!("DROP DATABASE IF EXISTS shop;\n{}", include_str!("analysis.sql")),
            &[],
        )
        .await
        .unwrap();
    let mut results = Vec::new();
    for sql in
        BUILT_IN.skills().iter().filter(|it| it.is_analysis()).flat_map(|it| statements(&it.body))
    {
        let rows = server.admin(sql.to_owned(), &[("join_use_nulls", "1")]).await.unwrap();
        results.push(rows.trim().replace('\t', " ").replace('\n', "; "));
    }
    assert_eq!(results, ANALYSED);
    // The guides that change a table are followed again on engines that merge rows.
    let changing = ["migration-patterns", "query-optimization", "storage-optimization"];
    for engine in ["Replacing", "Summing", "Coalescing"] {
        let staged = include_str!("staged.sql")
            .replace("MergeTree PARTITION", &format!("{engine}MergeTree PARTITION"))
            .replace("SYSTEM FLUSH LOGS;", "");
        for skill in BUILT_IN.skills().iter().filter(|skill| changing.contains(&&*skill.name)) {
            server.admin_script(&staged, &[]).await.unwrap();
            for sql in statements(&skill.body) {
                // The guides say that these are for a plain MergeTree.
                let is_refused = sql.contains("ADD PROJECTION") || sql.contains("throwIf");
                let ran = server.admin(sql.to_owned(), &[("mutations_sync", "1")]).await;
                if ran.is_err() != is_refused {
                    failures.push(format!("{} on {engine}: {sql}\n{ran:?}", skill.name));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert_eq!(parsed, PARSED_ONLY.len(), "docs/design/testing.md lists these");
}
