//! Engines that merge rows, delete markers, and views.

use serde_json::json;

use super::case::case;
use crate::Severity;

const TOTAL: &str = "metrics: [{name: total, expr: sum(amount)}, {name: things, expr: count()}]";

fn file(table: &str, keys: &str) -> String {
    format!("table: db.{table}, dimensions: [{{name: id, identifier: true}}], {TOTAL}, {keys}")
}

#[test]
fn a_row_that_the_engine_marks_deleted_is_gone_whatever_the_file_says() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, amount UInt32, ver UInt8, gone UInt8) ENGINE = ReplacingMergeTree(ver, gone) ORDER BY id;
        INSERT INTO db.t VALUES (1, 9, 1, 0), (2, 20, 1, 0);
        INSERT INTO db.t VALUES (1, 10, 2, 0), (2, 20, 2, 1)",
    );
    for keys in [
        "",
        "final: true",
        "grain: [id], dedupe_latest: ver",
        "grain: [id], dedupe_latest: ver, final: true",
    ] {
        assert_eq!(case.described(&file("t", keys)).value("total"), "10", "{keys}");
    }
    assert!(
        case.described(&file("t", ""))
            .findings(Severity::Note)
            .contains("`gone` marks deleted rows")
    );
}

#[test]
fn rows_that_a_cdc_tool_has_deleted_neither_count_nor_show() {
    for (columns, engine, live, deleted) in [
        (
            "_peerdb_is_deleted Int8, _peerdb_version Int64",
            "ReplacingMergeTree(_peerdb_version)",
            "0",
            "1",
        ),
        ("_peerdb_is_deleted Bool, _peerdb_version Int64", "MergeTree", "false", "true"),
        ("__deleted String, __lsn UInt64", "ReplacingMergeTree(__lsn)", "'false'", "'true'"),
        ("__op LowCardinality(String), __source_ts_ms UInt64", "MergeTree", "'u'", "'d'"),
        (
            "_ab_cdc_deleted_at Nullable(String), _ab_cdc_lsn Float64",
            "MergeTree",
            "NULL",
            "'2026-01-01'",
        ),
        (
            "_ab_cdc_deleted_at Nullable(DateTime64(3)), v UInt8",
            "ReplacingMergeTree(v)",
            "NULL",
            "'2026-01-01'",
        ),
        (
            "_fivetran_deleted Bool, _fivetran_synced DateTime",
            "ReplacingMergeTree(_fivetran_synced)",
            "false",
            "true",
        ),
        ("Op String, v UInt8", "ReplacingMergeTree(v)", "'U'", "'D'"),
        ("`_meta/op` String, flow_published_at UInt8", "MergeTree", "'u'", "'d'"),
        (
            "_change_type String, _commit_version UInt8",
            "MergeTree",
            "'update_postimage'",
            "'delete'",
        ),
        ("_sign Int8, _version UInt64", "ReplacingMergeTree(_version)", "1", "-1"),
    ] {
        let case = case(&format!(
            "CREATE TABLE db.t (id UInt8, amount UInt32, {columns}) ENGINE = {engine} ORDER BY id;
            INSERT INTO db.t VALUES (1, 9, {live}, 1), (2, 20, {live}, 1);
            INSERT INTO db.t VALUES (1, 10, {live}, 2), (2, 20, {deleted}, 2)"
        ));
        let case =
            case.described(&file("t", "record: {names: [thing], key: id, show: [id, amount]}"));
        assert_eq!(case.rows(json!({"metrics": ["total", "things"]})), "10,1", "{columns}");
        let look_up = |id| {
            case.rows(json!({"rowsOf": "db.t", "filters": [{"dimension": "id", "values": [id]}]}))
        };
        assert_eq!([look_up("1"), look_up("2")], ["1,10", ""], "{columns}");
    }
}

#[test]
fn a_log_of_changes_with_no_key_is_declined() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, amount UInt32, __op String, __lsn UInt64) ENGINE = MergeTree ORDER BY __lsn;
        INSERT INTO db.t VALUES (1, 9, 'c', 1), (1, 10, 'u', 2), (2, 20, 'c', 3), (2, 0, 'd', 4)",
    );
    case.described(&file("t", "")).declines(json!({"metrics": ["total"]}), "must add `grain`");
    assert!(case.described(&file("t", "")).findings(Severity::Error).contains("`grain`"));
    assert_eq!(case.described(&file("t", "grain: [id]")).value("total"), "10");
}

#[test]
fn a_metric_that_reads_a_marker_decides_only_for_itself() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, _peerdb_is_deleted UInt8, _peerdb_version UInt8) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id;
        INSERT INTO db.t VALUES (1, 0, 1), (2, 0, 1), (3, 0, 1), (3, 1, 2)",
    );
    let metrics = "{name: things, expr: count()}, {name: removed, expr: count(), filter: _peerdb_is_deleted = 1}";
    let case = case.described(&format!("table: db.t, metrics: [{metrics}]"));
    assert_eq!(case.rows(json!({"metrics": ["things", "removed"]})), "2,1");
}

#[test]
fn only_the_current_row_of_a_history_table_counts() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, amount UInt32, _fivetran_start UInt8, _fivetran_active Bool, _fivetran_synced UInt8)
        ENGINE = ReplacingMergeTree(_fivetran_synced) ORDER BY (id, _fivetran_start);
        INSERT INTO db.t VALUES (1, 9, 1, true, 1), (1, 9, 1, false, 2), (1, 10, 2, true, 2)",
    );
    assert_eq!(case.described(&file("t", "grain: [id]")).value("total"), "10");
}

#[test]
fn cancelled_rows_and_unpaired_cancel_rows_do_not_count() {
    for engine in ["CollapsingMergeTree(sign)", "VersionedCollapsingMergeTree(sign, ver)"] {
        let case = case(&format!(
            "CREATE TABLE db.t (id UInt8, amount Int32, sign Int8, ver UInt8) ENGINE = {engine} ORDER BY id;
            INSERT INTO db.t VALUES (1, 9, 1, 1), (2, 20, 1, 1);
            INSERT INTO db.t VALUES (1, 9, -1, 1), (1, 10, 1, 2), (2, 20, -1, 1), (3, 40, -1, 1)"
        ));
        let signed = "table: db.t, metrics: [{name: total, expr: sum(amount * sign)}]";
        assert_eq!(case.described(signed).value("total"), "10", "{engine}");
        assert_eq!(
            case.described(&file("t", "")).rows(json!({"metrics": ["total", "things"]})),
            "10,1"
        );
    }
}

#[test]
fn a_view_is_read_as_the_table_behind_it() {
    let case = case(
        "CREATE TABLE db.raw (id UInt8, amount UInt32, ver UInt8) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE db.target AS db.raw ENGINE = ReplacingMergeTree(ver) ORDER BY id;
        CREATE MATERIALIZED VIEW db.feeding TO db.target AS SELECT * FROM db.raw;
        CREATE MATERIALIZED VIEW db.holding ENGINE = ReplacingMergeTree(ver) ORDER BY id AS SELECT * FROM db.raw;
        CREATE VIEW db.careful AS SELECT * FROM db.target FINAL;
        CREATE VIEW db.careless AS SELECT * FROM db.target;
        INSERT INTO db.raw VALUES (1, 10, 1);
        INSERT INTO db.raw VALUES (1, 12, 2)",
    );
    for view in ["feeding", "holding", "careful"] {
        assert_eq!(case.described(&file(view, "")).value("total"), "12", "{view}");
    }
    case.described(&file("careless", ""))
        .declines(json!({"metrics": ["total"]}), "`dedupe_latest`");
    assert_eq!(
        case.described(&file("careless", "grain: [id], dedupe_latest: ver")).value("total"),
        "12"
    );
}

#[test]
fn a_row_that_moves_to_another_partition_counts_only_there() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, day Date, amount UInt32, ver UInt8) ENGINE = ReplacingMergeTree(ver) PARTITION BY toYYYYMM(day) ORDER BY id;
        INSERT INTO db.t VALUES (1, '2026-03-05', 10, 1), (2, '2026-03-06', 1, 1);
        INSERT INTO db.t VALUES (1, '2026-04-05', 10, 2)",
    );
    let march =
        json!({"metrics": ["total"], "period": {"start": "2026-03-01", "end": "2026-04-01"}});
    assert_eq!(case.described(&file("t", "time: day")).rows(march), "1");
}

#[test]
fn a_grain_that_repeats_is_declined_unless_repeats_do_no_harm() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, status String, amount UInt32, ver UInt8) ENGINE = ReplacingMergeTree(ver) ORDER BY (status, id);
        INSERT INTO db.t VALUES (1, 'open', 10, 1), (1, 'paid', 10, 2)",
    );
    case.described(&file("t", "grain: [id]"))
        .declines(json!({"metrics": ["total"]}), "`dedupe_latest`");
    assert_eq!(case.described(&file("t", "grain: [id], dedupe_latest: ver")).value("total"), "10");
    let distinct = "table: db.t, grain: [id], metrics: [{name: ids, expr: uniqExact(id)}]";
    assert_eq!(case.described(distinct).value("ids"), "1");
}

#[test]
fn a_rollup_is_merged_before_anything_but_its_own_totals() {
    for partition in ["tuple()", "batch"] {
        let case = case(&format!(
            "CREATE TABLE db.t (id UInt8, amount UInt8, batch UInt8) ENGINE = SummingMergeTree(amount) PARTITION BY {partition} ORDER BY id;
            INSERT INTO db.t VALUES (1, 3, 1), (2, 5, 1);
            INSERT INTO db.t VALUES (1, 4, 2)"
        ));
        let more =
            "{name: most, expr: max(amount)}, {name: big, expr: sum(amount), filter: amount > 5}";
        let case =
            case.described(&file("t", "").replace("metrics: [", &format!("metrics: [{more}, ")));
        assert_eq!(
            ["total", "things", "most", "big"].map(|it| case.value(it)),
            ["12", "2", "7", "7"]
        );
        assert!(!case.ask(json!({"metrics": ["total"]})).sql.contains("FINAL"));
    }
}

#[test]
fn a_count_of_rows_never_answers_for_a_rollups_quantity() {
    let case = case(
        "CREATE TABLE db.t (id UInt8, calls SimpleAggregateFunction(sum, UInt64), users AggregateFunction(uniq, UInt8))
        ENGINE = AggregatingMergeTree ORDER BY id;
        INSERT INTO db.t SELECT 1, 50, uniqState(toUInt8(number)) FROM numbers(3);
        INSERT INTO db.t SELECT 1, 20, uniqState(toUInt8(number)) FROM numbers(4)",
    );
    let described =
        |metric: &str| case.described(&format!("table: db.t, metrics: [{{name: {metric}}}]"));
    described("t_count, expr: count(), draft: true")
        .declines(json!({"metrics": ["t_count"]}), "`calls`");
    described("calls, expr: count()").declines(json!({"metrics": ["calls"]}), "`calls`");
    assert_eq!(described("t_rows, expr: count()").value("t_rows"), "1");
    assert_eq!(described("calls, expr: sum(calls)").value("calls"), "70");
    assert_eq!(described("users, expr: uniqMerge(users)").value("users"), "4");
    assert_eq!(
        described("users, expr: uniqMerge(users)").rows(json!({"rowsOf": "db.t"})),
        "1,70,4"
    );
}

#[test]
fn a_tables_filter_and_markers_hold_in_its_metrics_rows_and_joins() {
    let case = case(
        "CREATE TABLE db.people (id UInt8, tier String, is_test Bool, _peerdb_is_deleted UInt8, _peerdb_version UInt8)
        ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id;
        INSERT INTO db.people VALUES (1, 'old', false, 0, 1), (2, 'gold', true, 0, 1), (3, 'gold', false, 0, 1);
        INSERT INTO db.people VALUES (1, 'gold', false, 0, 2), (3, 'gold', false, 1, 2);
        CREATE TABLE db.t (id UInt8, person UInt8, amount UInt32, status String) ENGINE = MergeTree ORDER BY id;
        INSERT INTO db.t VALUES (1, 1, 1, 'paid'), (2, 2, 2, 'paid'), (3, 3, 4, 'paid'), (4, 1, 8, 'void')",
    );
    let case = case.described(&format!(
        "table: db.t, filter: status != 'void', joins: [{{name: buyer, table: db.people, on: {{person: id}}}}], {TOTAL},
         dimensions: [{{name: tier, expr: buyer.tier}}, {{name: status, expr: upper(status)}}], record: {{names: [sale], show: [id]}}
         --- table: db.people, filter: NOT is_test"
    ));
    assert_eq!(case.rows(json!({"metrics": ["total"], "groupBy": ["tier"]})), "NULL,6;gold,1");
    assert_eq!(case.rows(json!({"metrics": ["total"], "groupBy": ["status"]})), "PAID,7");
    assert_eq!(case.rows(json!({"rowsOf": "db.t"})), "1;2;3");
}

#[test]
fn aggregate_states_are_merged_for_each_period_and_group() {
    let case = case(
        "CREATE TABLE db.t ENGINE = AggregatingMergeTree ORDER BY (day, id) AS
        SELECT toDate('2026-03-01') + number % 2 AS day, number % 3 AS id, avgState(number) AS mean, uniqExactState(number) AS ids,
            sumState(number) AS total, quantileExactState(0.5)(number) AS middle FROM numbers(12) GROUP BY day, id",
    );
    let case = case.described(
        "table: db.t, time: day, dimensions: [{name: id}], metrics: [{name: mean, expr: avgMerge(mean)}, {name: ids, expr: uniqExactMerge(ids)},
         {name: total, expr: sumMerge(total)}, {name: middle, expr: quantileExactMerge(0.5)(middle)}]",
    );
    let days = |metric: &str| {
        case.rows(json!({"metrics": [metric], "period": {"start": "2026-03-02"}, "compareTo": {"end": "2026-03-02"}}))
    };
    for (metric, figures) in
        [("mean", "6,5,1"), ("ids", "6,6,0"), ("total", "36,30,6"), ("middle", "7,6,1")]
    {
        assert!(days(metric).starts_with(figures), "{metric}");
    }
    assert_eq!(case.rows(json!({"metrics": ["mean"], "period": {"start": "2027-01-01"}})), "NULL");
    let shares = case
        .rows(json!({"metrics": ["ids", "total"], "groupBy": ["id"], "share": true, "limit": 1}));
    assert_eq!(shares, format!("0,4,{},18,{}", 4.0 / 12.0, 18.0 / 66.0));
}

#[test]
fn a_materialized_view_that_adds_up_every_version_of_a_row_is_declined() {
    let fed = |rows: &str| {
        case(&format!(
            "CREATE TABLE db.raw (id UInt8, amount UInt32, ver UInt8) ENGINE = ReplacingMergeTree(ver) ORDER BY id;
            CREATE TABLE db.sums (id UInt8, amount UInt64) ENGINE = SummingMergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW db.summing TO db.sums AS SELECT id, sum(amount) AS amount FROM db.raw GROUP BY id;
            CREATE MATERIALIZED VIEW db.copying ENGINE = MergeTree ORDER BY id AS SELECT * FROM db.raw;
            INSERT INTO db.raw VALUES (1, 10, 1);
            INSERT INTO db.raw VALUES {rows}"
        ))
    };
    let (replaced, added) = (fed("(1, 12, 2)"), fed("(2, 12, 1)"));
    for table in ["sums", "summing", "copying"] {
        replaced
            .described(&file(table, ""))
            .declines(json!({"metrics": ["total"]}), "replaced or deleted rows");
        assert_eq!(added.described(&file(table, "")).value("total"), "22");
    }
    replaced.change("SYSTEM START MERGES db.raw;\nOPTIMIZE TABLE db.raw FINAL");
    for table in ["sums", "summing", "copying"] {
        let described = replaced.described(&file(table, "description: Merged"));
        described.declines(json!({"metrics": ["total"]}), "replaced or deleted rows");
    }
    assert_eq!(
        replaced.described(&file("copying", "grain: [id], dedupe_latest: ver")).value("total"),
        "12"
    );
}

#[test]
fn a_view_must_pick_the_versions_of_each_table_that_it_reads() {
    let case = case(
        "CREATE TABLE db.a (id UInt8, amount UInt32, ver UInt8) ENGINE = ReplacingMergeTree(ver) ORDER BY id;
        INSERT INTO db.a VALUES (1, 10, 1);
        INSERT INTO db.a VALUES (1, 12, 2);
        CREATE TABLE db.b (id UInt8, amount UInt32, _peerdb_is_deleted UInt8, _peerdb_version UInt8) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id;
        INSERT INTO db.b VALUES (1, 12, 0, 1), (2, 20, 0, 1), (2, 20, 1, 2);
        CREATE TABLE db.c (id UInt8, amount UInt32) ENGINE = SummingMergeTree ORDER BY id;
        INSERT INTO db.c VALUES (1, 5), (1, 7)",
    );
    let latest = "SELECT id, argMax(amount, _peerdb_version) AS amount FROM db.b";
    for (number, (is_right, select)) in [
        (true, "SELECT x.id AS id, amount FROM db.a AS x FINAL"),
        (true, "SELECT id, argMax(amount, ver) AS amount FROM db.a GROUP BY id"),
        (true, "SELECT * FROM db.a ORDER BY ver DESC LIMIT 1 BY id"),
        (true, "SELECT * FROM db.a WHERE (id, ver) IN (SELECT id, max(ver) FROM db.a GROUP BY id)"),
        (true, "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ver DESC) AS n FROM db.a) WHERE n = 1"),
        (true, &format!("{latest} GROUP BY id HAVING argMax(_peerdb_is_deleted, _peerdb_version) = 0")),
        (true, "SELECT id, sum(amount) AS amount FROM db.c GROUP BY id"),
        (false, &format!("{latest} WHERE _peerdb_is_deleted = 0 GROUP BY id")),
        (false, "SELECT x.id AS id, x.amount AS amount FROM db.a AS x FINAL LEFT JOIN db.a AS y ON x.id = y.id"),
        (false, "SELECT id, amount FROM db.a FINAL UNION ALL SELECT id, amount FROM db.b WHERE _peerdb_is_deleted = 0"),
        (false, "SELECT id, amount, row_number() OVER (ORDER BY id) AS n FROM db.a"),
        (false, "SELECT argMax(id, ver) AS id, sum(amount) AS amount FROM db.a"),
        (false, "SELECT * FROM db.a WHERE id IN (SELECT id FROM db.a FINAL)"),
        (false, "SELECT * FROM merge('db', '^a$')"),
        (false, "SELECT * FROM db.c"),
    ].into_iter().enumerate() {
        case.change(&format!("CREATE VIEW db.v{number} AS {select}"));
        let outcome = case.described(&file(&format!("v{number}"), "")).try_ask(json!({"metrics": ["total"]}));
        let outcome = outcome.map(|it| super::brief(&super::cells_of(&it))).map_err(|error| error.code());
        let wanted = if is_right { Ok("12".to_owned()) } else { Err(crate::NO_RELIABLE_FIGURE) };
        assert_eq!(outcome, wanted, "{select}");
    }
}

#[test]
fn a_materialized_view_over_versions_that_cannot_be_compared_with_its_source_is_declined() {
    for (ttl, condition) in [("TTL day + INTERVAL 50 YEAR", ""), ("", "WHERE id = 1")] {
        let case = case(&format!(
            "CREATE TABLE db.raw (id UInt8, day Date, amount UInt32, ver UInt8) ENGINE = ReplacingMergeTree(ver) ORDER BY id {ttl};
            CREATE MATERIALIZED VIEW db.t ENGINE = SummingMergeTree ORDER BY id AS SELECT id, sum(amount) AS amount FROM db.raw {condition} GROUP BY id;
            INSERT INTO db.raw VALUES (1, '2026-03-01', 10, 1), (2, '2026-03-01', 500, 1);
            INSERT INTO db.raw VALUES (1, '2026-03-01', 12, 2);
            SYSTEM START MERGES db.raw;
            OPTIMIZE TABLE db.raw FINAL"
        ));
        case.described(&file("t", ""))
            .declines(json!({"metrics": ["total"]}), "replaced or deleted rows");
    }
}
