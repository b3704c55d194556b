//! The two kinds of snapshot.

use serde_json::{Value, json};

use super::case::{Case, case};
use crate::Severity;

fn seats(rows: &str) -> Case<'static> {
    case(&format!(
        "CREATE TABLE db.t (seat String, at DateTime('UTC'), plan String, price UInt32) ENGINE = MergeTree ORDER BY (seat, at);
        INSERT INTO db.t VALUES {rows}"
    ))
}

fn file(kind: &str) -> String {
    format!(
        "table: db.t, time: at, snapshot: {{entity: [seat], {kind}}}, dimensions: [{{name: plan}}, {{name: seat}}],
         metrics: [{{name: mrr, expr: sum(price)}}]"
    )
}

fn between(start: &str, end: &str, grain: &str) -> Value {
    json!({"metrics": ["mrr"], "period": {"start": start, "end": end}, "grain": grain})
}

#[test]
fn an_entity_with_no_row_in_the_latest_periodic_snapshot_has_ended() {
    let case = seats(
        "('a', '2026-03-01', 'x', 10), ('b', '2026-03-01', 'y', 5), ('b', '2026-03-02', 'y', 5)",
    );
    for kind in ["", "kind: periodic"] {
        let case = case.described(&file(kind));
        assert_eq!(case.value("mrr"), "5");
        assert_eq!(case.rows(between("2026-03-01", "2026-03-02", "GRAIN_UNSPECIFIED")), "15");
        assert_eq!(
            case.rows(between("2026-03-01", "2026-04-01", "GRAIN_DAY")),
            "2026-03-01,15;2026-03-02,5"
        );
        assert_eq!(case.rows(between("2026-03-01", "2026-04-01", "GRAIN_MONTH")), "2026-03-01,5");
        let ended =
            json!({"metrics": ["mrr"], "filters": [{"dimension": "seat", "values": ["a"]}]});
        assert!(case.ask(ended).compiled.unwrap().no_data);
    }
    assert!(
        case.described(&file("")).findings(Severity::Warning).contains("snapshot.kind: periodic")
    );
}

#[test]
fn the_rows_of_one_snapshot_may_be_written_over_some_minutes() {
    let case = seats(
        "('a', '2026-03-01 02:00:01', 'x', 10), ('b', '2026-03-01 02:03:00', 'y', 5), ('c', '2026-03-01 02:04:00', 'y', 1),
         ('b', '2026-03-02 02:00:00', 'y', 5), ('c', '2026-03-02 02:07:00', 'y', 1)",
    );
    assert_eq!(case.described(&file("")).value("mrr"), "6");
}

#[test]
fn a_state_that_is_written_only_on_a_change_lasts_until_the_next() {
    let case = seats(
        "('a', '2026-01-10', 'x', 10), ('b', '2026-01-20', 'x', 5), ('c', '2026-01-25', 'x', 1),
         ('a', '2026-03-05', 'y', 20), ('a', '2026-03-05 10:00:00', 'y', 30), ('b', '2026-05-01', 'x', 0)",
    );
    for kind in ["", "kind: changes"] {
        let case = case.described(&file(kind));
        assert_eq!(case.value("mrr"), "31");
        assert_eq!(case.rows(between("2026-02-01", "2026-03-01", "GRAIN_UNSPECIFIED")), "16");
        assert_eq!(
            case.rows(between("2026-02-01", "2026-07-01", "GRAIN_MONTH")),
            "2026-02-01,16;2026-03-01,36;2026-04-01,36;2026-05-01,31;2026-06-01,31"
        );
        let mut by_plan = between("2026-04-01", "2026-05-01", "GRAIN_UNSPECIFIED");
        by_plan["groupBy"] = json!(["plan"]);
        by_plan["compareTo"] = json!({"start": "2026-02-01", "end": "2026-03-01"});
        assert_eq!(case.rows(by_plan), "y,30,0,30,NULL;x,6,16,-10,-0.625");
    }
}

#[test]
fn where_the_kind_is_in_doubt_only_a_figure_that_depends_on_it_is_declined() {
    let case = seats(
        "('a', '2026-03-01', 'x', 10), ('b', '2026-03-01', 'y', 5), ('b', '2026-03-02', 'y', 6)",
    );
    let case = case.described(&file(""));
    case.declines(json!({"metrics": ["mrr"]}), "`snapshot.kind: periodic`");
    case.declines(between("2026-03-01", "2026-03-03", "GRAIN_DAY"), "`snapshot.kind: periodic`");
    assert_eq!(case.rows(between("2026-03-01", "2026-03-02", "GRAIN_DAY")), "2026-03-01,15");
    assert_eq!(
        case.rows(json!({"metrics": ["mrr"], "filters": [{"dimension": "plan", "values": ["y"]}]})),
        "6"
    );
}

#[test]
fn a_deletion_in_a_log_of_changes_ends_its_entity() {
    let case = case(
        "CREATE TABLE db.t (seat String, at DateTime, plan String, price UInt32, __deleted String) ENGINE = MergeTree ORDER BY seat;
        INSERT INTO db.t VALUES ('a', '2026-01-10', 'x', 10, 'false'), ('b', '2026-01-20', 'x', 5, 'false'), ('a', '2026-02-10', 'x', 10, 'true')",
    );
    assert_eq!(case.described(&file("kind: changes")).value("mrr"), "5");
}
