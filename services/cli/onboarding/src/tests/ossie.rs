//! `context import ossie` and `context export ossie`.

use std::fs;
use std::path::Path;

use plumbline_context::{Context, read_folder};
use serde_json::{Value, json};

use crate::import::{Imported, import};
use crate::ossie::export::export;

fn imported(text: &str) -> (Imported, Context) {
    let (file, root) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    fs::write(&file, text).unwrap();
    let report =
        import(crate::ossie::import::read(file.path()).unwrap(), root.path(), None).unwrap();
    (report, Context::load(read_folder(root.path()).unwrap()).unwrap())
}

fn context(folder: &str) -> Context {
    Context::load(
        read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(folder)).unwrap(),
    )
    .unwrap()
}

/// All that decides an answer, in an order that doesn't depend on the files.
fn meaning(context: &Context) -> Value {
    let mut tables =
        Vec::from_iter(context.tables().map(|(domain, table)| (&domain.name, table.clone())));
    tables.sort_by_key(|(_, table)| table.table.clone());
    for (_, table) in &mut tables {
        table.metrics.sort_by_key(|it| it.name.clone());
        table.dimensions.sort_by_key(|it| it.name.clone());
        table.joins.sort_by_key(|it| it.name.clone());
    }
    let (settings, specs) = (
        &context.settings,
        Vec::from_iter(context.domains.values().map(|it| (&it.spec, it.guide.trim()))),
    );
    json!([
        tables,
        specs,
        context.glossary,
        settings.timezone,
        settings.fiscal_year_start,
        settings.week_start
    ])
}

#[test]
fn a_document_becomes_table_files_and_the_rest_is_listed_by_name() {
    let (report, context) =
        imported(&format!("\u{feff}{}", include_str!("ossie.yaml").replace('\n', "\r\n")));
    assert_eq!(
        Vec::from_iter(report.left_out.iter().map(|it| &*it.name)),
        ["recent", "sales.odd", "hashed"]
    );
    let (domain, sales) = context.table("shop.sales").unwrap();
    assert_eq!(
        (&*domain.name, &*domain.guide, sales.time.as_deref()),
        ("shop_floor", "Amounts are in euros.", Some("toDate(sold_at)"))
    );
    let definitions =
        ["revenue", "cost", "per_item"].map(|name| sales.metric(name).unwrap().definition());
    let derived = "shop.sales.per_item_part_1 / shop.items.per_item_part_2";
    assert_eq!(
        definitions,
        ["sum(price - coalesce(discount, 0))", "sum(units * items.unit_cost)", derived]
    );
    assert!(
        sales.metric("per_item").unwrap().draft
            && report.notes[0].starts_with("per_item is a draft")
    );
    let brand = context.table("shop.items").unwrap().1.dimension("brand").unwrap();
    assert_eq!(
        (brand.expr.as_deref(), &*brand.synonyms[0]),
        (Some("upperUTF8(brand_name)"), "make")
    );
}

#[test]
fn an_import_into_a_chosen_domain_lists_the_files_of_the_documents_own() {
    let (file, root) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    fs::write(&file, include_str!("ossie.yaml")).unwrap();
    let definitions = crate::ossie::import::read(file.path()).unwrap();
    let report = import(definitions, root.path(), Some("mine".into())).unwrap();
    assert!(report.left_out.iter().any(|it| it.name == "domains/shop_floor/guide.md"));
}

#[test]
fn a_round_trip_keeps_every_definition_and_right() {
    for folder in [
        "context-repo",
        "tests/marketplace/context",
        "tests/subscriptions/context",
        "tests/shop/context",
    ] {
        let before = context(folder);
        let (report, after) = imported(&export(&before).unwrap().0);
        assert!(report.left_out.is_empty(), "{folder}: {:?}", report.left_out);
        assert_eq!(meaning(&after), meaning(&before), "{folder}");
    }
}

#[test]
fn another_tool_gets_a_metric_with_its_filters_and_its_change_to_one_is_imported() {
    let table = "{table: a.b, filter: live = 1, metrics: [{name: paid, expr: sum(total), filter: status = 'paid'}, {name: n, expr: count()}, \
                 {name: mean, ratio: {numerator: paid, denominator: n}}, {name: week, formula: 'avg(n by total)'}]}";
    let files = [
        ("context.yaml", "format: 1"),
        ("domains/d/domain.yaml", "description: D"),
        ("domains/d/tables/b.yaml", table),
    ];
    let (text, left_out) =
        export(&Context::load(files.map(|(a, b)| (a.to_owned(), b.to_owned())).into()).unwrap())
            .unwrap();
    assert!(left_out.iter().any(|it| it.name == "a.b.week"), "{left_out:?}");
    let mut document: Value = serde_saphyr::from_str(&text).unwrap();
    let sql =
        &mut document["semantic_model"][0]["metrics"][0]["expression"]["dialects"][0]["expression"];
    assert_eq!(sql, "SUM(CASE WHEN b.live = 1 AND b.status = 'paid' THEN b.total END)");
    *sql = json!("SUM(b.total)");
    let (_, after) = imported(&document.to_string());
    let paid = after.table("a.b").unwrap().1.metric("paid").unwrap();
    assert_eq!((paid.definition(), paid.conditions()), ("sum(total)".to_owned(), None));
}
