//! `context import dbt`, on a model-written manifest.

use std::fs;
use std::path::Path;

use plumbline_context::{Context, read_folder};

use crate::import::{Imported, dbt, import};

const MANIFEST: &str = include_str!("manifest.json");
const ORDERS: &str = "domains/metrics/tables/shop.orders.yaml";

fn run(root: &Path, manifest: impl AsRef<[u8]>) -> Imported {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, manifest).unwrap();
    import(dbt::read(file.path()).unwrap(), root, None).unwrap()
}

fn load(root: &Path) -> Context {
    Context::load(read_folder(root).unwrap()).unwrap()
}

#[test]
fn a_manifest_becomes_readable_files_and_the_rest_is_listed_by_name() {
    let root = tempfile::tempdir().unwrap();
    let report = run(root.path(), format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n")));
    let left_out: Vec<_> = report.left_out.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(left_out, ["odd", "odder"]);
    assert!(report.left_out[0].reason.contains("`sinh` is no function"));
    let context = load(root.path());
    let (_, orders) = context.table("shop.orders").unwrap();
    let metric = |name| orders.metric(name).unwrap();
    assert_eq!(metric("orders").expr.as_deref(), Some("count()"));
    assert_eq!(metric("french_revenue").condition.as_deref(), Some("customer__country = 'FR'"));
    assert_eq!(
        metric("weekly_revenue").formula.as_deref(),
        Some("rolling(order_total, 7 days, first)")
    );
    assert_eq!(metric("rise").formula.as_deref(), Some("revenue - offset(revenue, 1 month)"));
    assert_eq!(
        (orders.joins[0].name.as_str(), orders.joins[0].on["customer_id"].as_str()),
        ("customer", "id")
    );
    assert!(context.table("shop.days").unwrap().1.calendar.as_ref().unwrap().time_spine);
}

#[test]
fn a_second_import_keeps_what_people_added() {
    let root = tempfile::tempdir().unwrap();
    run(root.path(), MANIFEST);
    let file = root.path().join(ORDERS);
    let text = fs::read_to_string(&file).unwrap();
    let indent = text
        .lines()
        .find(|line| line.ends_with("- name: revenue"))
        .unwrap()
        .split('-')
        .next()
        .unwrap();
    let added = format!(
        "- {{name: biggest, expr: max(total)}}\n{indent}# Agreed with finance.\n{indent}- name: revenue\n{indent}  synonyms: [sales] # As the board says.\n"
    );
    let edited =
        text.replace("- name: revenue\n", &added).replace("Order value.", "'Our #1 figure.'");
    fs::write(&file, &edited).unwrap();
    assert_eq!(run(root.path(), MANIFEST).written, [""; 0]);

    let changed = MANIFEST
        .replace(r#""expr": "total""#, r#""expr": "total - tax""#)
        .replace("Order value.", "Net value.")
        .replace("\"rise\"", "\"increase\"");
    assert_eq!(run(root.path(), changed).kept, [format!("{ORDERS} metrics revenue description")]);
    let context = load(root.path());
    let (_, orders) = context.table("shop.orders").unwrap();
    let revenue = orders.metric("revenue").unwrap();
    assert_eq!(
        (revenue.expr.as_deref(), revenue.description.as_str()),
        (Some("sum(total - tax)"), "Our #1 figure.")
    );
    assert_eq!(revenue.synonyms, ["sales"]);
    assert_eq!(
        ["biggest", "increase", "rise"].map(|name| orders.metric(name).is_some()),
        [true, true, false]
    );
    let comments =
        format!("# Agreed with finance.\n{indent}# As the board says.\n{indent}- name: revenue\n");
    assert!(fs::read_to_string(&file).unwrap().contains(&comments));
}
