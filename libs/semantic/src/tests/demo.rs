//! The demo's context, on a few days of the demo's data.

use std::fs;
use std::path::Path;

use plumbline_context::read_folder;

use super::*;

fn load_demo(folder: &Path) {
    let mut scripts = vec![folder.join("schema.sql")];
    for part in ["static", "rows"] {
        let mut files: Vec<_> =
            fs::read_dir(folder.join(part)).unwrap().map(|e| e.unwrap().path()).collect();
        files.sort();
        scripts.extend(files);
    }
    let parameters =
        [("param_seed", "1"), ("param_from", "2026-03-01"), ("param_to", "2026-03-10")];
    let server = &SERVER.server;
    for script in scripts {
        RUNTIME
            .block_on(server.admin_script(&fs::read_to_string(script).unwrap(), &parameters))
            .unwrap();
    }
}

#[test]
fn every_metric_of_the_demo_runs_and_every_check_holds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    load_demo(&root.join("deploy/demo"));
    let context = Context::load(read_folder(&root.join("context-repo")).unwrap()).unwrap();
    let tables = context.tables().filter(|(_, table)| table.table.starts_with("demo."));
    for (domain, table) in tables {
        let setting = Setting { context: &context, domain: &domain.name, timezone: "" };
        for (check, outcome) in checked(&setting, &table.table) {
            assert!(
                outcome == "runs" || outcome.starts_with("1,"),
                "{}: {check}: {outcome}",
                table.table
            );
        }
        if let Some(span) = coverage(&setting, &table.table) {
            assert!(span.starts_with("2026-0"), "{}", table.table);
        }
    }
}
