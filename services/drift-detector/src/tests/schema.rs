use plumbline_proto::{ColumnShape, Drift, TableShape};

use super::{context, context_with, orders};
use crate::catalogue::Catalogue;
use crate::schema::compare;
use crate::watched_table::WatchedTable;

const USUAL: &str = "at Date, shop_id UInt8, country String, total Int64, tax Int64";

/// Columns as `name type [comment]`.
fn shape(columns: &str) -> TableShape {
    let column = |text: &str| {
        let mut words = text.split_whitespace().map(str::to_owned);
        let mut next = || words.next().unwrap_or_default();
        ColumnShape { name: next(), r#type: next(), comment: next() }
    };
    TableShape { columns: columns.split(',').map(column).collect(), ..Default::default() }
}

fn catalogue(tables: &[(&str, &str)]) -> Catalogue {
    tables.iter().map(|(name, columns)| ((*name).to_owned(), shape(columns))).collect()
}

fn summary(drifts: &[Drift]) -> String {
    let line = |it: &Drift| format!("{:?} {}>{}", it.kind(), it.column, it.renamed_to);
    drifts.iter().map(line).collect::<Vec<_>>().join(", ")
}

/// What a change of the columns gives. The next scan must say the same.
fn found(before: Option<&str>, now: &str) -> String {
    let (context, now) = (context(), catalogue(&[("s.orders", now)]));
    let (drifts, next) = compare(orders(&context), before.map(shape).as_ref(), &now, |_| false);
    assert_eq!(compare(orders(&context), next.as_ref(), &now, |_| false).0, drifts);
    summary(&drifts)
}

#[test]
fn a_rename_keeps_position_type_and_comment() {
    for (from, to, expected) in [
        ("tax Int64", "tax Int64, extra Int64", ""),
        ("total Int64", "paid Int64", "ColumnRenamed total>paid"),
        ("total Int64", "paid Float64", "ColumnDropped total>"),
        ("total Int64", "paid Int64 other", "ColumnDropped total>"),
        ("total Int64", "a Int64, b Int64", "ColumnDropped total>"),
        ("total Int64, tax Int64", "tax Int64, paid Int64", "ColumnDropped total>"),
        (
            "total Int64, tax Int64",
            "a Int64, b Int64",
            "ColumnRenamed tax>b, ColumnRenamed total>a",
        ),
        ("total Int64, tax Int64", "a Int64", "ColumnDropped tax>, ColumnDropped total>"),
        ("total Int64", "total String", "ColumnRetyped total>"),
    ] {
        assert_eq!(found(Some(USUAL), &USUAL.replace(from, to)), expected, "{to}");
    }
}

#[test]
fn a_comment_follows_a_column_that_has_moved() {
    let before = USUAL.replace("total Int64", "total Int64 cents");
    let now = USUAL.replace("total Int64, ", "") + ", paid Int64 cents";
    assert_eq!(found(Some(&before), &now), "ColumnRenamed total>paid");
}

#[test]
fn with_no_baseline_only_a_clear_candidate_is_named() {
    for (from, to, expected) in [
        ("tax", "tax", ""),
        ("total Int64", "paid Int64, note String", "ColumnRenamed total>paid"),
        ("total Int64", "total_cents Int64, items Int64", "ColumnRenamed total>total_cents"),
        ("total Int64", "paid Int64, items Int64", "ColumnDropped total>"),
        ("total Int64", "note String", "ColumnDropped total>"),
        ("country String", "ship_country String", "ColumnRenamed country>ship_country"),
        ("country String", "note String", "ColumnDropped country>"),
        ("total Int64, tax Int64", "a Int64", "ColumnDropped tax>, ColumnDropped total>"),
    ] {
        assert_eq!(found(None, &USUAL.replace(from, to)), expected, "{to}");
    }
}

#[test]
fn a_column_that_the_context_never_names_may_change() {
    assert_eq!(found(Some(&format!("{USUAL}, a Int8, b Int8")), &format!("{USUAL}, b String")), "");
}

#[test]
fn a_copy_that_was_there_before_is_not_the_table_renamed() {
    let context = context();
    let check = |before, tables| compare(orders(&context), before, &catalogue(tables), |_| false);
    let (_, before) = check(None, &[("s.orders", USUAL), ("s.copy", USUAL)]);
    assert_eq!(summary(&check(before.as_ref(), &[("s.copy", USUAL)]).0), "TableDropped >");
    let renamed = check(before.as_ref(), &[("s.copy", USUAL), ("s.sales", USUAL)]).0;
    assert_eq!(summary(&renamed), "TableRenamed >s.sales");
    assert_eq!(check(None, &[("s.sales", USUAL), ("s.other", "at Date")]).0, renamed);
}

#[test]
fn a_drift_names_the_metrics_that_reach_it_by_a_formula_or_a_join() {
    let context = context();
    let metrics = |table, columns| {
        let watched = WatchedTable::find(&context, table).unwrap();
        compare(watched, None, &catalogue(&[(table, columns)]), |_| false).0.remove(0).metrics
    };
    let untaxed = "at Date, shop_id UInt8, country String, total Int64";
    assert_eq!(metrics("s.orders", untaxed), ["s.orders.taxes", "s.orders.net"]);
    assert_eq!(metrics("s.shops", "id UInt8"), ["s.orders.cities"]);
}

#[test]
fn a_column_that_only_another_tables_formula_names_is_watched() {
    let more = "  - {name: large, expr: count(), where: shop.area > 5}\n  - {name: rise, formula: growth(large)}\n";
    let context = context_with(&(include_str!("orders.yaml").to_owned() + more));
    let (watched, before) =
        (WatchedTable::find(&context, "s.shops").unwrap(), "id UInt8, city String, area Int8");
    let now = catalogue(&[("s.shops", &before.replace("area", "size"))]);
    let drifts = compare(watched, Some(&shape(before)), &now, |_| false).0;
    assert_eq!(summary(&drifts), "ColumnRenamed area>size");
    assert_eq!(drifts[0].metrics, ["s.orders.large", "s.orders.rise"]);
}
