//! Metrics whose parts are in several tables.

use plumbline_bus::Recalled;
use plumbline_context::{Context, Files};
use plumbline_proto::Proposal;

use crate::changes;
use crate::fix::Rename;

const TABLES: [(&str, &str); 5] = [
    (
        "orders",
        "table: shop.orders
time: day
joins: [{name: buyer, table: shop.buyers, on: {buyer_id: id}}]
metrics:
  - {name: revenue, expr: sum(total)}
  - {name: credit, expr: sum(credit)}
  - {name: gold_revenue, expr: sum(total), where: tier = 'gold'}
  - {name: risk, formula: 'credit where buyer.credit < 5 and credit > 0'}
",
    ),
    (
        "buyers",
        "table: shop.buyers
joins: [{name: plan, table: shop.tiers, on: {id: buyer_id}}]
",
    ),
    (
        "tiers",
        "table: shop.tiers\nvalidity: {from: since, until: until}\ndimensions: [{name: tier}]\n",
    ),
    (
        "spend",
        "table: shop.spend
time: day
metrics:
  - {name: cost, expr: sum(cost)}
  - {name: payback, ratio: {numerator: shop.orders.revenue, denominator: cost}}
",
    ),
    ("goals", "table: shop.goals\nmetrics: [{name: trend, formula: growth(payback)}]\n"),
];

/// The context, with one piece of its tables' files replaced.
fn context(old: &str, new: &str) -> Context {
    let mut files = Files::from([
        ("context.yaml".into(), "format: 1".into()),
        ("domains/sales/domain.yaml".into(), "description: Sales.".into()),
    ]);
    for (name, text) in TABLES {
        files.insert(format!("domains/sales/tables/{name}.yaml"), text.replace(old, new));
    }
    Context::load(files).unwrap()
}

#[test]
fn a_change_reaches_each_metric_that_rests_on_it_and_the_gate_checks_their_tables() {
    let before = context("", "");
    for (old, new, metrics, tables) in [
        ("sum(cost)", "sum(fee)", "cost payback trend", "goals spend"),
        ("since", "signed", "gold_revenue", "buyers orders tiers"),
        ("{name: tier}", "{name: tier, expr: level}", "gold_revenue", "buyers orders tiers"),
        ("{name: tier}", "{name: tier, description: Its plan.}", "", "buyers orders tiers"),
        ("buyers\njoins", "buyers\nfilter: is_real\njoins", "gold_revenue risk", "buyers orders"),
    ] {
        let after = context(old, new);
        assert_eq!(changes::metrics(&before, &after, "sales").join(" "), metrics, "{new}");
        let files = changes::tables_touched(&before, &after).join(" ");
        assert_eq!(
            files.replace("domains/sales/tables/", "").replace(".yaml", ""),
            tables,
            "{new}"
        );
    }
}

#[test]
fn a_change_of_validity_recalls_what_was_grouped_through_it() {
    let recalled =
        changes::recalled(&Proposal::default(), &context("", ""), &context("since", "signed"));
    assert!(recalled.contains(&Recalled::Subset("shop.buyers.plan".into())), "{recalled:?}");
    assert!(!recalled.contains(&Recalled::Metric("shop.orders.revenue".into())), "{recalled:?}");
}

#[test]
fn a_rename_changes_only_the_words_of_a_formula_that_mean_it() {
    let before = context("", "");
    let changed = |rename: Rename| {
        let after = rename.patch(&before).unwrap().files;
        assert!(plumbline_catalog::check(after.clone()).is_ok());
        let lines = before.files.iter().flat_map(|(path, it)| it.lines().zip(after[path].lines()));
        lines.filter(|(old, new)| old != new).map(|(_, new)| new).collect::<Vec<_>>().join("\n")
    };
    let column = |table: &str, from: &str| {
        changed(Rename::Column { table: table.into(), from: from.into(), to: "other".into() })
    };
    assert!(
        column("shop.buyers", "credit").contains("'credit where buyer.other < 5 and credit > 0'")
    );
    assert!(
        column("shop.orders", "credit").contains("'credit where buyer.credit < 5 and other > 0'")
    );
    assert_eq!(column("shop.tiers", "since"), "validity: {from: other, until: until}");
    let table = Rename::Table { from: "shop.orders".into(), to: "shop.sales".into() };
    assert!(changed(table).contains("numerator: shop.sales.revenue"));
}
