//! The files that are generated from the settings structs. `make generate` rewrites them.

use std::fmt::Write;
use std::fs;

use plumbline_runtime::settings::variables;

use super::up::{RULES, roles};
use crate::harness::repository;

const START: &str = "<!-- `make generate` writes these tables from the settings structs. -->\n";
const END: &str = "<!-- End of the generated tables. -->\n";

fn check(path: &str, current: &str) {
    if std::env::var_os("GENERATE").is_some() {
        fs::write(repository(path), current).unwrap();
    }
    let stored = fs::read_to_string(repository(path)).unwrap();
    assert!(stored == current, "{path} is out of date. Run `make generate`.");
}

#[test]
fn the_reference_lists_each_setting() {
    let shared =
        [variables::<plumbline_bus::Settings>(), variables::<plumbline_runtime::Settings>()];
    let first = [
        ("Commands that call the gateway".to_owned(), variables::<plumbline_client::Settings>()),
        ("Every service".to_owned(), shared.concat()),
        ("Services that call a model".to_owned(), variables::<plumbline_llm::Settings>()),
    ];
    let last = [
        ("Streams".to_owned(), variables::<plumbline_bus::StreamSettings>()),
        ("Local servers".to_owned(), variables::<plumbline_devstack::Settings>()),
    ];
    let own = roles().map(|(role, variables)| (format!("The {role} service"), variables));
    let mut tables = String::new();
    for (title, variables) in first.into_iter().chain(own).chain(last) {
        write!(tables, "\n## {title}\n\n| Variable | Default | Meaning |\n|---|---|---|\n")
            .unwrap();
        for it in variables {
            assert!(!it.meaning.is_empty(), "{} has no comment", it.name);
            let secret = if it.is_secret { " (secret)" } else { "" };
            let default =
                if it.default.is_empty() { String::new() } else { format!(" `{}`", it.default) };
            writeln!(tables, "| `{}`{secret} |{default} |{} |", it.name, it.meaning).unwrap();
        }
    }
    let path = "docs/reference/configuration.md";
    let page = fs::read_to_string(repository(path)).unwrap();
    let (before, after) = (page.split_once(START).unwrap().0, page.split_once(END).unwrap().1);
    check(path, &format!("{before}{START}{tables}\n{END}{after}"));
}

#[test]
fn the_chart_has_the_rules_for_variables_that_up_has() {
    let mut file = "# `make generate` writes this from services/cli/src/up/environment.rs and the settings structs.\n\
                    # A variable goes to the roles of the first rule that matches it, or else to all.\n\
                    variables:\n"
        .to_owned();
    for (pattern, roles) in RULES.iter() {
        writeln!(file, "  - {{match: '{pattern}', roles: [{}]}}", roles.join(", ")).unwrap();
    }
    check("helm/plumbline/files/variables.yaml", &file);
}
