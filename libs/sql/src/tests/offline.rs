//! The part of the guard that needs no server. The cases are model-written.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Allowed;
use crate::guard::check_offline;

fn verdict(sql: &str) -> &'static str {
    let allowed = Allowed::new(&["shop.orders", "shop.rates"], None);
    check_offline(sql, &["buyer"], &allowed).map_or_else(|refusal| refusal.code.as_str(), |()| "")
}

#[test]
fn a_table_or_source_that_the_tokens_give_away_is_refused() {
    for sql in [
        "id IN (SELECT id FROM hr.staff)",
        "id IN (SELECT id FROM `hr`.\"staff\")",
        "total > (SELECT max(pay) FROM staff)",
        "id IN (SELECT id FROM shop.orders AS o, hr.staff)",
        "id IN (SELECT id FROM shop.orders LEFT JOIN hr.staff USING (id))",
        "id IN (SELECT `from` FROM (SELECT * FROM system.users))",
        "id GLOBAL NOT IN hr.staff",
        "dictGetOrNull('hr.names', 'name', id)",
        "joinGet('hr.pay', 'pay', id) > 0",
        "id IN (SELECT id FROM merge('hr', '.*'))",
    ] {
        assert_eq!(verdict(sql), "TABLE_NOT_ALLOWED", "{sql}");
    }
    for sql in ["file('a') != ''", "id IN (SELECT 1 FROM url('a'))", "id IN `remote`('a', b.c)"] {
        assert_eq!(verdict(sql), "OUTSIDE_SOURCE", "{sql}");
    }
    assert_eq!(verdict("(SELECT 1 SETTINGS readonly = 0)"), "SETTINGS_NOT_ALLOWED");
}

#[test]
fn what_only_looks_like_a_table_passes() {
    for sql in [
        "id IN (SELECT id FROM shop.orders WHERE total > 1 GROUP BY id, total)",
        "extract(YEAR FROM day) = 2026 AND trim(BOTH ' ' FROM name) != 'FROM hr.staff'",
        "(SELECT extract(DAY FROM day), a IS DISTINCT FROM b FROM orders)",
        "(SELECT from AS sender, to FROM orders WHERE from IN (a, b))",
        "(WITH recent AS (SELECT 1) SELECT count() FROM recent, numbers(2), system.one)",
        "(SELECT 1 FROM orders ARRAY JOIN tags, items.name ORDER BY day WITH FILL FROM first)",
        "'a' IN buyer.tags OR 'a' IN tags",
        "SELECT 'a' IN o.tags FROM shop.orders AS o",
        "dictGet('shop.rates', 'rate', currency) * url",
    ] {
        assert_eq!(verdict(sql), "", "{sql}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_run_of_words_panics(sql in "((SELECT|FROM|JOIN|IN|merge|dictGet|a|'a'|[(),.]) ){0,12}") {
        verdict(&sql);
    }
}
