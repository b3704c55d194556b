use super::{BANK, ORDERS, context, edited};
use crate::fix::Patch;
use crate::patch_rules::{in_files, may_edit};

#[test]
fn a_patch_may_not_widen_rights_or_weaken_its_tests() {
    let (domain, patch) = ("domains/sales/domain.yaml", Patch::new("", Default::default()));
    for (path, old, new, breach) in [
        (domain, "sales-data", "me", "who may ask"),
        (domain, "owner:", "role: wide\nowner:", "who may ask"),
        ("domains/sales/tables/pay.yaml", "", "table: shop.pay", "may read"),
        ("domains/hr/domain.yaml", "", "description: Pay.", "may not change"),
        ("domains/sales/confirmed.yaml", "", "questions: []", "may not change"),
        ("context.yaml", "1", "1\ntimezone: Asia/Tokyo", "may not change"),
        (BANK, "\"5\"", "\"6\"", "drops a question"),
        (BANK, "  - {id: other", "#", "drops a question"),
        (ORDERS, "min: 0", "min: -9", "declared check"),
        (ORDERS, "# The total is in dollars.\n", "", "drops a comment"),
        (ORDERS, "", "", "changes nothing"),
    ] {
        let violations = in_files(&context(), &edited(path, old, new), "sales", &patch).join(" ");
        assert!(violations.contains(breach), "{new}: {violations}");
    }
    let reworded = edited(domain, "Sales.", "Orders and sales.");
    assert_eq!(in_files(&context(), &reworded, "sales", &patch), [""; 0]);
}

#[test]
fn only_the_domains_own_definitions_and_the_glossary_may_be_edited() {
    assert!(may_edit("sales", ORDERS) && may_edit("sales", "glossary.yaml"));
    for path in [
        BANK,
        "domains/sales/tables/../../hr/domain.yaml",
        "domains/sales2/guide.md",
        "tools/x.yaml",
        ".git/config",
    ] {
        assert!(!may_edit("sales", path), "{path}");
    }
}
