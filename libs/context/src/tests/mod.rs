//! The cases here are model-written.

mod access;
mod folders;
mod mistakes;

use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Context, Files, Table, read_folder, schemas};

const TABLE: &str = "domains/shop/tables/orders.yaml";

/// A valid repo, with some files added or replaced.
fn repo(changes: &[(&str, &str)]) -> Files {
    let base = [
        ("context.yaml", "format: 1\n"),
        ("domains/shop/domain.yaml", "description: Sales.\n"),
        (TABLE, "table: shop.orders\n"),
    ];
    base.iter().chain(changes).map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn demo() -> Files {
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../context-repo")).unwrap()
}

fn table(text: &str) -> Table {
    Context::load(repo(&[(TABLE, text)])).unwrap().domains["shop"].tables[0].clone()
}

#[test]
fn the_demo_loads_without_a_warning() {
    let context = Context::load(demo()).unwrap();
    assert_eq!(context.warnings, []);
    assert!(context.domains.len() >= 6);
}

#[test]
fn the_example_in_the_manual_loads() {
    let manual = include_str!("../../../../docs/reference/context-repo.md");
    let blocks = manual.split("```yaml\n# ").skip(1).filter_map(|block| block.split("```").next());
    let files = blocks.filter_map(|block| block.split_once('\n'));
    let context =
        Context::load(files.map(|(path, text)| (path.into(), text.into())).collect()).unwrap();
    assert_eq!(context.warnings, []);
    assert!(context.table("shop.orders").is_some());
}

#[test]
fn a_repo_needs_no_domain_and_a_list_no_items() {
    let files = [("context.yaml", "format: 1"), ("glossary.yaml", "# None yet.\n")];
    assert!(
        Context::load(files.map(|(p, t)| (p.into(), t.into())).into()).unwrap().domains.is_empty()
    );
    assert!(table("table: shop.orders\nmetrics:\ncolumns:\ntime:\n").metrics.is_empty());
}

#[test]
fn values_that_look_like_numbers_or_booleans_stay_as_written() {
    let values = "{NO: [norway], 007: [], 0xAb: [], 1.50: [yes]}";
    let table =
        table(&format!("table: shop.orders\ndimensions: [{{name: code, values: {values}}}]"));
    assert_eq!(Vec::from_iter(table.dimensions[0].values.keys()), ["007", "0xAb", "1.50", "NO"]);
    assert_eq!(table.dimensions[0].values["1.50"], ["yes"]);
}

#[test]
fn a_dimension_inherits_from_the_shared_one_of_its_name() {
    let shared = "format: 1\ndimensions:\n  - {name: country, label: Country, synonyms: [market], \
        ignore_case: true, values: {FR: [france]}, groups: {eu: [FR], near: [FR]}}";
    let own = "table: shop.orders\ndimensions:\n  - {name: country, label: Destination, \
        synonyms: [nation], values: {FR: [french]}, groups: {eu: [FR, DE]}}";
    let context = Context::load(repo(&[("context.yaml", shared), (TABLE, own)])).unwrap();
    let country = &context.domains["shop"].tables[0].dimensions[0];
    assert_eq!((country.label.as_deref(), country.ignore_case), (Some("Destination"), true));
    assert_eq!(country.synonyms, ["nation", "market"]);
    assert_eq!(country.values["FR"], ["french", "france"]);
    assert_eq!(Vec::from_iter(country.groups.values().map(Vec::len)), [2, 1]);
}

#[test]
fn a_question_takes_its_banks_time_unless_it_has_its_own() {
    let bank = "as_of: 2026-01-01T00:00:00Z\nquestions:\n  - {id: a, question: x, sql: y}\n  \
        - {id: b, question: x, sql: y, as_of: 2025-01-01T00:00:00Z}";
    let context = Context::load(repo(&[("domains/shop/questions.yaml", bank)])).unwrap();
    let years = context.domains["shop"].questions.iter().map(|q| &q.as_of.as_ref().unwrap()[..4]);
    assert_eq!(Vec::from_iter(years), ["2026", "2025"]);
}

#[test]
fn freshness_is_a_duration() {
    for (text, minutes) in
        [("90m", 90), ("26h", 26 * 60), ("2d", 48 * 60), ("1 day 1 hour", 25 * 60)]
    {
        let table = table(&format!("table: shop.orders\ntime: at\nfreshness: {text}"));
        assert_eq!(table.freshness_limit(), Some(Duration::from_secs(minutes * 60)));
    }
}

#[test]
fn schemas_name_keys_as_files_do() {
    let (_, table) = schemas().into_iter().find(|(kind, _)| *kind == "table").unwrap();
    assert!(table["properties"]["final"]["description"].is_string());
    assert!(table["properties"]["file"].is_null());
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_loads_or_has_a_problem_on_one_of_its_lines(
        at in any::<prop::sample::Index>(),
        cut in 0..12usize,
        noise in "[\\[\\]{}:,'\"`&*#\n\t é-]{0,3}",
    ) {
        let text = include_str!("../../../../context-repo/domains/crosschain/tables/bridge_legs.yaml");
        let mut chars: Vec<_> = text.chars().collect();
        let at = at.index(chars.len() - cut);
        chars.splice(at..at + cut, noise.chars());
        let text = String::from_iter(chars);
        for problem in Context::load(repo(&[(TABLE, &text)])).err().into_iter().flat_map(|all| all.0) {
            prop_assert!((1..=text.lines().count() + 1).contains(&problem.line), "{problem}");
            prop_assert!(problem.file == TABLE && !problem.fix.is_empty(), "{problem}");
        }
    }
}
