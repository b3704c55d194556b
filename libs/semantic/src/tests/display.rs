//! Groupings by a record that has a display name.

use serde_json::json;

use super::case::case;

#[test]
fn a_key_brings_its_name_and_namesakes_stay_apart() {
    let shop = case(
        "CREATE TABLE db.staff (id UInt32, name String) ENGINE = MergeTree ORDER BY id;
         INSERT INTO db.staff VALUES (1, 'Kim'), (2, 'Kim'), (3, 'Lou'), (4, 'Max');
         CREATE TABLE db.sales (rep_id UInt32, shop String, units UInt32) ENGINE = Log;
         INSERT INTO db.sales VALUES (1, 'a', 5), (2, 'a', 4), (3, 'a', 7), (1, 'b', 1), (9, 'b', 8);\n",
    )
    .described(
        "table: db.sales, joins: [{name: rep, table: db.staff, on: {rep_id: id}}],
         dimensions: [{name: rep_id}, {name: shop}], metrics: [{name: units, expr: sum(units)}]
         ---
         table: db.staff, record: {names: [rep], key: id, display: name},
         dimensions: [{name: id}, {name: name}], metrics: [{name: heads, expr: count()}]",
    );
    let top = |key: &str| shop.rows(json!({"metrics": ["units"], "groupBy": [key], "limit": 3}));
    assert_eq!(top("rep_id"), "9,NULL,8;3,Lou,7;1,Kim,6");
    assert_eq!(top("rep"), top("rep_id"));
    assert_eq!(top("rep.name"), "Lou,3,7;Kim,1,6;Kim,2,4");
    let heads = json!({"metrics": ["heads"], "groupBy": ["name"]});
    assert_eq!(shop.rows(heads), "Kim,1,1;Kim,2,1;Lou,3,1;Max,4,1");

    let lowest = json!({"by": "units", "ascending": true});
    let fewest = json!({"metrics": ["units"], "groupBy": ["rep_id"], "order": lowest, "limit": 1});
    assert_eq!(shop.rows(fewest.clone()), "4,Max,0");
    assert!(shop.reading(fewest).starts_with("units by rep id, "));
    let best_shops = json!({"metrics": ["units"], "groupBy": ["rep.name", "shop"], "within": ["rep.name"],
        "limit": 1, "where": "rep_id < 3"});
    assert_eq!(shop.rows(best_shops), "Kim,a,1,5;Kim,a,2,4");
}
