//! What a plan says without a database: its errors, reading, caveats and SQL.

use serde_json::{Value, json};

use super::*;

fn planned(json: Value) -> Plan<'static> {
    plan(&shop("Europe/Paris"), &query(json)).unwrap()
}

#[test]
fn an_error_says_what_to_write_instead() {
    let things = |key: &str, value: Value| json!({"metrics": ["things"], key: value});
    let over =
        |value| json!([{"metric": "things", "comparison": "COMPARISON_GREATER", "value": value}]);
    for (json, fix) in [
        (json!({}), "Name at least one metric"),
        (json!({"metrics": ["thinsg"]}), "Did you mean `things`?"),
        (json!({"metrics": ["turnover"]}), "Did you mean `revenue`?"),
        (json!({"metrics": ["revenue"]}), "Write `shop.levels.revenue` or"),
        (
            json!({"metrics": ["shop.plain.sales"], "groupBy": ["medium"]}),
            "Did you mean `channel`?",
        ),
        (json!({"metrics": ["stores"], "grain": "GRAIN_DAY"}), "has no time"),
        (json!({"metrics": ["guess"], "groupBy": ["kind"], "share": true}), "no sum or count"),
        (json!({"metrics": ["price_each"], "share": true}), "no total across `kind`"),
        (json!({"metrics": vec!["things"; 51]}), "Split it"),
        (json!({"rowsOf": "shop.old"}), "Use shop.plain"),
        (json!({"rowsOf": "shop.odd", "groupBy": ["kind"]}), "takes only"),
        (things("groupBy", json!(["colour"])), "Use one of `id`, `big`"),
        (things("segments", json!(["taged"])), "Did you mean `tagged`?"),
        (things("filters", json!([{"dimension": "kind"}])), "at least one value"),
        (
            things("filters", json!([{"dimension": "kind", "values": ["x".repeat(60_000)]}])),
            "fewer values",
        ),
        (things("period", json!({"start": "2026-02-30"})), "Write YYYY-MM-DD"),
        (things("period", json!({"start": "2026-02-01T00:00+01"})), "no offset"),
        (things("period", json!({"start": "0001-01-01"})), "Leave that end empty"),
        (things("period", json!({"start": "2026-02-01", "end": "2026-02-01"})), "ends on the next"),
        (things("compareTo", json!({"start": "2026-02-01"})), "needs dates in both"),
        (things("drivers", json!(true)), "needs `period`, `compare_to`"),
        (things("share", json!(true)), "a part and a whole"),
        (things("order", json!({"by": "kind"})), "Use one of `things`"),
        (things("thresholds", over("1")), "Add `group_by`"),
        (things("thresholds", over("1 OR 1")), "no plain number"),
    ] {
        let error = plan(&shop("UTC"), &query(json)).unwrap_err();
        assert!(error.message.contains(fix), "{error} lacks {fix}");
    }
}

#[test]
fn another_domain_and_an_unknown_zone_are_refused() {
    let other = Setting { domain: "other", ..shop("UTC") };
    assert_eq!(
        plan(&other, &query(json!({"rowsOf": "shop.odd"}))).unwrap_err().code,
        "TABLE_NOT_ALLOWED"
    );
    let things = query(json!({"metrics": ["shop.odd.things"]}));
    assert!(plan(&other, &things).is_err());
    assert!(plan(&shop("UTC') --"), &things).unwrap_err().message.contains("no time zone"));
}

#[test]
fn caveats_follow_the_period_and_the_parts_of_a_metric() {
    let caveats = |metric, start, end| {
        planned(json!({"metrics": [metric], "period": {"start": start, "end": end}}))
            .compiled
            .caveats
    };
    assert_eq!(caveats("things", "2026-02-20", ""), ["Late."]);
    assert_eq!(caveats("things", "", "2026-02-10"), [""; 0]);
    assert_eq!(caveats("doubled", "2026-02-21", ""), ["Rough."]);
    assert!(planned(json!({"metrics": ["doubled"]})).compiled.draft);
}

#[test]
fn a_simple_query_is_plain_sql_and_is_read_back_in_full() {
    let plan = planned(json!({
        "metrics": ["shop.plain.buyers"], "groupBy": ["store"], "limit": 3,
        "filters": [{"dimension": "channel", "values": ["remote"]}],
        "period": {"start": "2026-01-01", "end": "2026-04-01"},
    }));
    assert_eq!(plan.tables, ["shop.plain"]);
    assert_eq!(
        plan.compiled.reading,
        "buyers by store where channel is Online or phone, in Q1 2026, in Europe/Paris time, \
         highest buyers first, limited to 3 (shop.plain)"
    );
    assert_eq!(
        plan.sql,
        "SELECT store, uniqExact(lower(buyer)) AS buyers
FROM shop.plain
WHERE at >= toDateTime('2026-01-01 00:00:00', 'Europe/Paris')
    AND at < toDateTime('2026-04-01 00:00:00', 'Europe/Paris')
    AND channel IN ('web', 'phone')
    AND status = 'paid'
GROUP BY store
ORDER BY buyers DESC, store
LIMIT 3"
    );
}

#[test]
fn a_midnight_that_the_clocks_skip_is_given_in_utc() {
    let day = query(json!({"metrics": ["shop.plain.sales"], "period": {"start": "2026-09-06"}}));
    let sql = plan(&shop("America/Santiago"), &day).unwrap().sql;
    assert!(sql.contains("at >= toDateTime('2026-09-06 04:00:00', 'UTC')"), "{sql}");
}
