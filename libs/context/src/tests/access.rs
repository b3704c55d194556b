//! What `groups`, `uses` and `shares` leave open to a caller.

use super::repo;
use crate::Context;

const SOURCES: &str = "format: 1
documents:
  - {name: everything, path: ., groups: ['*']}
  - {name: hiring, path: docs/hiring/, groups: [people]}
  - {name: vacancies, path: ./docs/hiring/open.md, groups: ['*']}
  - {name: wiki, urls: [https://wiki.example/pay]}
code:
  - {name: jobs, url: jobs}
  - {name: site, url: site, groups: [web]}
";

fn context(payroll: &str) -> Result<Context, crate::Problems> {
    Context::load(repo(&[
        ("context.yaml", SOURCES),
        ("docs/returns.md", "Text"),
        ("docs/hiring/bands.md", "Text"),
        ("docs/hiring/open.md", "Text"),
        ("domains/ops/domain.yaml", "description: Servers.\ngroups: [ops]"),
        ("domains/shop/domain.yaml", "description: Sales.\nuses: [hr.pay, hr.offices]"),
        ("domains/payroll/domain.yaml", &format!("description: Pay.\n{payroll}")),
        ("domains/payroll/guide.md", "Text"),
        ("domains/payroll/tables/pay.yaml", "table: hr.pay"),
        ("domains/payroll/tables/offices.yaml", "table: hr.offices"),
    ]))
}

/// The tables that the shop domain uses, the pages and the repositories, for a member of `group`.
fn open_to(context: &Context, group: &str) -> String {
    let is_among = |groups: &[String]| groups.is_empty() || groups.iter().any(|it| it == group);
    let view = context.without(&context.closed_to(is_among));
    let pages = view.settings.documents.iter().flat_map(|it| it.pages(&view.files));
    let pages: std::collections::BTreeSet<_> = pages.map(|(name, _)| name).collect();
    let tables = view.domains["shop"].spec.uses.iter().map(String::as_str);
    let code = view.settings.code.iter().map(|it| it.name.as_str());
    tables.chain(pages).chain(code).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_caller_outside_a_domains_groups_gets_only_what_is_shared_or_open_to_them() {
    let context = context("groups: [people]\nshares: [hr.offices]").unwrap();
    assert_eq!(open_to(&context, "web"), "hr.offices docs/hiring/open.md docs/returns.md site");
    assert_eq!(
        open_to(&context, "people"),
        "hr.pay hr.offices docs/hiring/bands.md docs/hiring/open.md docs/returns.md \
         domains/payroll/guide.md https://wiki.example/pay jobs"
    );
    let warned: Vec<_> = context.warnings.iter().map(|it| (&*it.file, it.line)).collect();
    assert_eq!(warned, [("context.yaml", 6), ("context.yaml", 8), ("domains/shop/domain.yaml", 2)]);
    assert!(context.warnings[0].message.contains("`wiki` has no `groups`"));
    assert!(context.warnings[2].message.contains("hr.pay"));
}

#[test]
fn with_no_restricted_domain_a_source_without_groups_is_open_to_everyone() {
    let context = context("").unwrap();
    assert_eq!(context.warnings, []);
    assert_eq!(
        open_to(&context, ""),
        "hr.pay hr.offices docs/hiring/open.md docs/returns.md domains/payroll/guide.md \
         https://wiki.example/pay jobs"
    );
}

#[test]
fn a_domain_can_share_only_its_own_tables() {
    let refusal = context("shares: [shop.orders]").unwrap_err().to_string();
    assert!(refusal.contains("no table of this domain named `shop.orders`"), "{refusal}");
}

#[test]
fn a_dimension_that_reads_a_closed_table_through_a_join_is_not_offered() {
    let orders = "table: shop.orders
joins:
  - {name: seller, table: hr.pay, on: {seller_id: id}}
  - {name: office, table: shop.offices, on: {seller.office_id: id}}
  - {name: depot, table: shop.offices, on: {depot_id: id}}
dimensions:
  - {name: country}
  - {name: pay_band, expr: lower(seller.band)}
  - {name: seller_city, expr: office.city}
  - {name: depot_city, expr: depot.city}
";
    let context = Context::load(repo(&[
        (super::TABLE, orders),
        ("domains/shop/tables/offices.yaml", "table: shop.offices"),
        ("domains/shop/domain.yaml", "description: Sales.\nuses: [hr.pay]"),
        ("domains/payroll/domain.yaml", "description: Pay.\ngroups: [people]"),
        ("domains/payroll/tables/pay.yaml", "table: hr.pay"),
    ]))
    .unwrap();
    let view = context.without(&context.closed_to(<[String]>::is_empty));
    let dimensions = view.table("shop.orders").unwrap().1.dimensions.iter();
    assert_eq!(Vec::from_iter(dimensions.map(|it| &*it.name)), ["country", "depot_city"]);
}
