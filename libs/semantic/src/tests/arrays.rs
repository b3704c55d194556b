//! Dimensions of which a row has several values.

use serde_json::{Value, json};

use super::case::{Case, case};

fn tagged(dimension: &str) -> Case<'static> {
    let case = case(
        "CREATE TABLE db.t (tags Array(String), weight UInt8, day Date) ENGINE = MergeTree ORDER BY day;
        INSERT INTO db.t VALUES (['red', 'blue', 'red'], 1, '2026-03-01'), (['red'], 2, '2026-03-01'), ([], 4, '2026-03-01'), (['blue'], 8, '2026-02-01')",
    );
    case.described(&format!(
        "table: db.t, time: day, dimensions: [{dimension}], segments: [{{name: coloured, filter: \"arrayJoin(tags) != ''\"}}],
         metrics: [{{name: weight, expr: sum(weight)}}, {{name: labels, expr: uniqExact(arrayJoin(tags))}}]"
    ))
}

fn in_march(more: Value) -> Value {
    let mut query =
        json!({"metrics": ["weight"], "period": {"start": "2026-03-01", "end": "2026-04-01"}});
    query.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    query
}

#[test]
fn a_row_counts_once_however_many_of_its_values_match() {
    for dimension in [
        "{name: tags}",
        "{name: tags, expr: arrayJoin(tags)}",
        "{name: tags, expr: arrayJoin(tags), ignore_case: true}",
    ] {
        let case = tagged(dimension);
        let rows = |more| case.rows(in_march(more));
        let filter = |values: &[&str], exclude| json!([{"dimension": "tags", "values": values, "exclude": exclude}]);
        assert_eq!(rows(json!({"filters": filter(&["red", "blue"], false)})), "3");
        assert_eq!(rows(json!({"filters": filter(&["blue"], true)})), "6");
        assert_eq!(rows(json!({"segments": ["coloured"]})), "3");
        assert_eq!(
            rows(json!({"filters": filter(&["red", "blue"], false), "share": true})),
            format!("3,{}", 3.0 / 7.0)
        );
        assert_eq!(
            rows(json!({"groupBy": ["tags"], "filters": filter(&["blue"], false)})),
            "blue,1"
        );
        assert_eq!(
            rows(json!({"groupBy": ["tags"], "share": true})),
            format!("red,3,{};blue,1,{}", 3.0 / 7.0, 1.0 / 7.0)
        );
        let february = json!({"start": "2026-02-01", "end": "2026-03-01"});
        assert_eq!(
            rows(json!({"groupBy": ["tags"], "compareTo": february, "drivers": true, "limit": 1})),
            "blue,1,8,-7,-0.875,7"
        );
        assert!(case.text(in_march(json!({"groupBy": ["tags"]}))).contains("don't add up"));
    }
}

#[test]
fn a_metric_over_elements_is_not_mixed_with_one_over_rows() {
    let case = tagged("{name: tags}");
    assert_eq!(case.value("labels"), "2");
    assert_eq!(
        case.rows(json!({"metrics": ["weight", "labels"]})),
        format!("{},2", case.value("weight"))
    );
}

#[test]
fn the_elements_of_two_arrays_are_never_paired_in_every_way() {
    let case = case(
        "CREATE TABLE db.t ENGINE = Memory AS SELECT ['pen', 'ink'] AS skus, [1, 5] AS counts",
    );
    let file = |sku: &str, count: &str| {
        case.described(&format!("table: db.t, dimensions: [{{name: sku, expr: \"{sku}\"}}], metrics: [{{name: units, expr: \"sum({count})\"}}]"))
    };
    let by_sku = || json!({"metrics": ["units"], "groupBy": ["sku"]});
    file("arrayJoin(skus)", "arrayJoin(counts)").declines(by_sku(), "arrayZip");
    let pairs = "arrayJoin(arrayZip(skus, counts))";
    assert_eq!(file(&format!("{pairs}.1"), &format!("{pairs}.2")).rows(by_sku()), "ink,5;pen,1");
}
