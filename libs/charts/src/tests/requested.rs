use plumbline_proto::{ChartRequest, Column, Receipt, row};
use serde_json::{Value, json};

use crate::requested;

/// Columns are `name:type`. Rows have `|` between cells, and `~` for NULL.
fn receipt(columns: &[&str], rows: &[&str]) -> Receipt {
    let column = |column: &&str| {
        let (name, kind) = column.rsplit_once(':').unwrap();
        Column { name: name.into(), r#type: kind.into() }
    };
    let cells = |line: &&str| row(line.split('|').map(|cell| (cell != "~").then_some(cell)));
    Receipt {
        id: "r1".into(),
        columns: columns.iter().map(column).collect(),
        rows: rows.iter().map(cells).collect(),
        ..Default::default()
    }
}

fn request(fields: Value) -> ChartRequest {
    serde_json::from_value(fields).unwrap()
}

fn spec(fields: Value, receipt: &Receipt) -> Value {
    serde_json::to_value(requested(&request(fields), receipt).unwrap().spec).unwrap()
}

fn sales() -> Receipt {
    receipt(
        &["total:Nullable(Decimal(38, 2))", "shop:LowCardinality(String)", "day:Date"],
        &["9.50|a|2026-03-01", "100|b|2026-03-01", "20|a|2026-03-02", "~|b|2026-03-02"],
    )
}

fn shares() -> Receipt {
    receipt(&["shop:text", "total:numeric"], &["b|9", "a|100"])
}

#[test]
fn empty_fields_are_chosen_from_the_types() {
    let numbers = receipt(&["size:UInt8", "ms:Float64"], &["1|2", "1|3"]);
    for (receipt, expected) in [
        (sales(), json!(["line", "day", "total", "shop"])),
        (shares(), json!(["bar", "shop", "total", null])),
        (numbers, json!(["point", "size", "ms", null])),
    ] {
        let spec = spec(json!({}), &receipt);
        let field = |channel: &str| &spec["encoding"][channel]["field"];
        assert_eq!(json!([spec["mark"]["type"], field("x"), field("y"), field("color")]), expected);
    }
}

#[test]
fn cells_stay_exact() {
    let rows = ["|9007199254740993", "~|0.123456789012345678901", "a|~"];
    let spec = spec(json!({}), &receipt(&["k:Nullable(String)", "v:Decimal(76, 21)"], &rows));
    let values = json!([
        {"k": "", "v": "9007199254740993"},
        {"k": null, "v": "0.123456789012345678901"},
        {"k": "a", "v": null},
    ]);
    assert_eq!(spec["data"], json!({"values": values, "format": {"parse": {"v": "number"}}}));
}

#[test]
fn a_columns_name_is_shown_as_it_is_and_never_read_as_a_path() {
    for name in ["t.total", "m['a']", "arr[1]", "a\"b\\", ""] {
        let receipt = receipt(&["t_total:String", &format!("{name}:Int64")], &["a|1"]);
        let spec = spec(json!({"y": name}), &receipt);
        let key = spec["encoding"]["y"]["field"].as_str().unwrap();
        assert!(key != name && !key.contains(['.', '[', ']', '\'', '"', '\\']), "{key}");
        assert_eq!(spec["data"]["values"][0], json!({"t_total": "a", key: "1"}));
        assert_eq!(spec["encoding"]["y"]["axis"]["title"], name);
    }
}

#[test]
fn words_that_vega_reserves_are_kept_out_of_keys_and_titles() {
    for word in ["if", "constructor", "__proto__"] {
        let receipt = receipt(&["k:String", &format!("{word}:Int64")], &["a|1"]);
        let spec = spec(json!({"title": word}), &receipt).to_string();
        assert!(spec.contains(word) && !spec.contains(&format!("\"{word}\"")), "{spec}");
    }
}

#[test]
fn a_title_or_cell_changes_nothing_but_itself() {
    let text = r#"{"signal": "width"} <b>&</b>"#;
    let draw = |text: &str| {
        spec(json!({"title": text}), &receipt(&["k:String", "v:Int8"], &[&format!("{text}|1")]))
    };
    let mut expected = draw("plain");
    expected["title"]["text"] = text.into();
    expected["data"]["values"][0]["k"] = text.into();
    assert_eq!(draw(text), expected);
}

#[test]
fn a_title_brings_no_figure_of_its_own() {
    let receipt = Receipt { sql: "SELECT … WHERE day >= '2026-03-01'".into(), ..shares() };
    let title = |asked| requested(&request(json!({"title": asked})), &receipt).unwrap().title;
    assert_eq!(title("Sales in March 2026"), "Sales in March 2026");
    assert_eq!(title("Sales up 900%"), "total by shop");
}

#[test]
fn times_are_drawn_as_written_whatever_the_viewers_zone() {
    for (cell, kind) in [
        ("2026-03-01", "temporal"),
        ("2026-03-01 02:30:00.123", "temporal"),
        ("2026-03-01T02:30:00Z", "temporal"),
        ("2026-03-01 02:30:00+05:30", "ordinal"),
    ] {
        let spec = spec(json!({}), &receipt(&["t:DateTime", "v:Int8"], &[&format!("{cell}|1")]));
        let parsed_as_utc = spec["data"]["format"]["parse"]["t"].to_string().contains("utc:");
        assert_eq!(spec["encoding"]["x"]["type"], kind);
        assert_eq!(parsed_as_utc, kind == "temporal");
        assert_eq!(spec["encoding"]["x"]["scale"]["type"] == "utc", kind == "temporal");
    }
}

#[test]
fn series_are_never_added_up() {
    let bars = spec(json!({"kind": "bar"}), &sales());
    assert_eq!(bars["encoding"]["xOffset"]["field"], "shop");
    let areas = spec(json!({"kind": "area"}), &sales());
    assert_eq!(areas["encoding"]["y"].get("stack"), Some(&Value::Null));
}

#[test]
fn an_arc_takes_its_slices_from_x_or_color() {
    for fields in [json!({"kind": "pie"}), json!({"kind": "arc", "color": "shop"})] {
        let encoding = &spec(fields, &shares())["encoding"];
        assert_eq!([&encoding["theta"]["field"], &encoding["color"]["field"]], ["total", "shop"]);
    }
}

#[test]
fn a_result_that_was_cut_short_says_so() {
    let spec = spec(json!({}), &Receipt { truncated: true, ..shares() });
    assert!(spec["title"]["subtitle"].as_str().unwrap().contains("cut short"));
}

#[test]
fn a_refusal_says_what_to_fix() {
    let pairs = |rows: &[&str]| receipt(&["k:String", "v:Int8"], rows);
    for (fields, receipt, says) in [
        (json!({"y": "totl"}), sales(), "Did you mean `total`?"),
        (json!({"kind": "image"}), sales(), "line, bar, area, point or arc"),
        (json!({"x": "total", "y": "shop"}), shares(), "Swap x and y"),
        (json!({"x": "total", "y": "total"}), shares(), "another column"),
        (json!({"kind": "arc"}), sales(), "Group by it"),
        (json!({"kind": "arc"}), Receipt { truncated: true, ..shares() }, "cut short"),
        (json!({"kind": "arc"}), pairs(&["a|-1"]), "negative"),
        (json!({}), pairs(&["a|1", "a|2"]), "the same `k`"),
        (json!({}), pairs(&[]), "no rows"),
        (json!({}), pairs(&["a|1"; 2_001]), "LIMIT"),
        (json!({}), pairs(&[&format!("{}|1", "a".repeat(200_000))]), "too large"),
        (json!({}), receipt(&["v:UInt64"], &["1"]), "two columns"),
        (json!({}), receipt(&["k:String", "v:Array(UInt8)"], &["a|[1]"]), "Select a number"),
    ] {
        let error = requested(&request(fields), &receipt).unwrap_err();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn the_best_days_are_bars_and_a_line_breaks_at_a_missing_bucket() {
    let days = |rows: &[&str]| receipt(&["day:Date", "v:Int8"], rows);
    let best = days(&["2026-03-09|9", "2026-03-01|7", "2026-03-20|3"]);
    let best = Receipt { sql: "SELECT … ORDER BY v DESC LIMIT 3".into(), ..best };
    assert_eq!(spec(json!({"kind": "line"}), &best)["mark"]["type"], "bar");

    let gapped = spec(json!({}), &days(&["2026-03-01|1", "2026-03-02|2", "2026-03-05|3"]));
    let run = |row: usize| gapped["data"]["values"][row][":run"].as_f64();
    assert_eq!([0, 1, 2].map(run), [0.0, 0.0, 1.0].map(Some));
    assert_eq!(gapped["encoding"]["detail"]["field"], ":run");
    let months = spec(json!({}), &days(&["2026-01-01|1", "2026-02-01|2", "2026-03-01|3"]));
    assert!(months["encoding"]["detail"].is_null());
}
