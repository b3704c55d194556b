use super::toolbox;

#[test]
fn arguments_are_read_leniently_and_defaults_are_filled_in() {
    let toolbox = toolbox(&[]);
    let spec = toolbox.get("get_expensive_queries").unwrap();
    let given = r#"{"limit": "5.0", "last_hours": 0.5, "by": "Bytes", "user": null, "table": "",
        "hostId": "1"}"#;
    let arguments = spec.arguments(given).unwrap();
    assert_eq!(arguments.json(), r#"{"by":"bytes","lastHours":0.5,"limit":5,"hostId":1}"#);
    assert_eq!(spec.arguments(&arguments.json()).unwrap(), arguments);
    for nothing in ["", "null", "{}"] {
        let summary = spec.arguments(nothing).unwrap().summary();
        assert_eq!(summary, r#"by = "memory", lastHours = 24, limit = 10"#);
    }
}

#[test]
fn a_wrong_argument_is_refused_with_what_to_give() {
    let toolbox = toolbox(&[]);
    for (tool, json, message) in [
        ("get_slow_queries", r#"{"limt": 1}"#, "Did you mean `limit`?"),
        ("get_slow_queries", r#"{"limit": 0}"#, "a whole number from 1 to 500"),
        ("get_slow_queries", r#"{"limit": 1.5}"#, "a whole number"),
        ("get_slow_queries", r#"{"lastHours": "NaN"}"#, "a number from"),
        ("get_slow_queries", r#"{"lastHours": 1, "last_hours": 2}"#, "once"),
        ("get_slow_queries", r#"{"hostId": -1}"#, "a host's number"),
        ("get_slow_queries", r#"{"user": ["a"]}"#, "must be text"),
        ("get_slow_queries", "[1]", "one JSON object"),
        ("get_expensive_queries", r#"{"by": "luck"}"#, "one of memory, bytes, duration"),
        ("kill_query", "{}", "needs `queryId`"),
    ] {
        let error = toolbox.get(tool).unwrap().arguments(json).unwrap_err();
        assert!(error.message.contains(message), "{json}: {error}");
    }
}

#[test]
fn a_list_that_fills_its_default_limit_says_so() {
    let toolbox = toolbox(&[]);
    let spec = toolbox.get("get_running_queries").unwrap();
    let caveat = |json, rows| spec.caveat(&spec.arguments(json).unwrap(), rows).is_some();
    assert_eq!(
        [caveat("", 50), caveat("", 49), caveat(r#"{"limit": 3}"#, 3)],
        [true, false, false]
    );
}
