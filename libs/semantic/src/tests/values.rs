//! Values that a person typed, and those that are nearly right.

use serde_json::{Value, json};

use super::case::{Case, case};

/// `account` has too many values to list.
fn accounts() -> Case<'static> {
    let case = case(
        "CREATE TABLE db.t ENGINE = MergeTree ORDER BY account AS
        SELECT concat('Acc-', toString(number)) AS account, ['Germany', 'France'][number % 2 + 1] AS country,
            if(number = 0, 'France', 'other') AS team FROM numbers(12000)",
    );
    case.described("table: db.t, dimensions: [{name: account}, {name: country}, {name: team}], metrics: [{name: n, expr: count()}]")
}

fn filtered(dimension: &str, values: &[&str], typed: bool) -> Value {
    json!({"metrics": ["n"], "filters": [{"dimension": dimension, "values": values, "typed": typed}]})
}

#[test]
fn a_typed_value_is_found_among_many_or_after_the_facts_were_gathered() {
    let case = accounts();
    for dimension in ["account", ""] {
        assert_eq!(case.rows(filtered(dimension, &["Acc-11999", "acc-7"], true)), "2");
        case.declines(filtered(dimension, &["Acc-12000"], true), "No row of");
    }
    case.change("INSERT INTO db.t VALUES ('new', 'Peru', 'other')");
    for dimension in ["country", ""] {
        assert_eq!(case.rows(filtered(dimension, &["peru"], true)), "1");
    }
    case.declines(filtered("", &["france"], true), "country and of team");
}

#[test]
fn a_near_miss_is_never_taken_for_no_rows() {
    let case = accounts();
    for typed in [true, false] {
        case.declines(filtered("country", &["France", "Germny"], typed), "Did you mean “Germany”?");
    }
    case.declines(filtered("country", &["germany"], false), "Did you mean “Germany”?");
    assert!(case.ask(filtered("country", &["Japan"], false)).compiled.unwrap().no_data);
}
