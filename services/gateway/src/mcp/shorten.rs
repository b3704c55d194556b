//! Keeps a tool's result small enough for a client to show to its model.

use serde_json::{Value, json};

/// Claude Code takes 25,000 tokens. A result is sent twice, as text and as structure, and digits
/// take about a token for every two bytes.
const MOST_BYTES: usize = 24_000;

/// The parts of an answer that only a page can use.
const FOR_DISPLAY: [&str; 3] = ["figures", "charts", "plan"];

const NOTE: &str = "This result was shortened. Where `rowsLeftOut` is given, only the first rows are \
                    here, so don't count or add them up. Aggregate or filter to get fewer rows.";

pub fn fits(value: &Value) -> bool {
    value.to_string().len() <= MOST_BYTES
}

/// Leaves out as few rows as it can, and says so. It never cuts a cell or an answer's text.
pub fn to_fit(mut whole: Value) -> Value {
    if fits(&whole) {
        return whole;
    }
    for key in FOR_DISPLAY {
        if let Some(items) = whole.get_mut(key).and_then(Value::as_array_mut) {
            items.clear();
        }
    }
    let with_rows = |most: usize| {
        let mut value = whole.clone();
        if keep_rows(&mut value, most) {
            value["note"] = json!(NOTE);
        }
        value
    };
    // A row takes four bytes or more.
    let counts: Vec<usize> = (1..=MOST_BYTES / 4).collect();
    with_rows(counts.partition_point(|most| fits(&with_rows(*most))))
}

/// Cuts the rows of a receipt, or of an answer's receipts, and returns whether any were cut.
fn keep_rows(value: &mut Value, most: usize) -> bool {
    let rows = value.get_mut("rows").and_then(Value::as_array_mut);
    let left_out = rows.map_or(0, |rows| rows.split_off(most.min(rows.len())).len());
    if left_out > 0 {
        value["truncated"] = json!(true);
        value["rowsLeftOut"] = json!(left_out);
    }
    let mut was_cut = left_out > 0;
    for key in ["receipts", "parts"] {
        for receipt in value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
            was_cut |= keep_rows(receipt, most);
        }
    }
    was_cut
}

#[cfg(test)]
mod tests {
    use super::*;

    fn receipt(rows: usize, cell: &str) -> Value {
        json!({ "truncated": false, "rows": vec![[cell]; rows] })
    }

    #[test]
    fn a_long_result_loses_its_last_rows_and_a_short_one_beside_it_stays_whole() {
        let (long, short) = (receipt(1000, &"9".repeat(95)), receipt(3, "1"));
        let answer = to_fit(json!({ "text": "Kept.", "receipts": [long, short], "figures": [1] }));
        let cut = &answer["receipts"][0];
        let kept = cut["rows"].as_array().unwrap().len();
        assert!(fits(&answer) && kept > 230, "{kept}");
        assert_eq!([&cut["truncated"], &cut["rowsLeftOut"]], [&json!(true), &json!(1000 - kept)]);
        assert_eq!([&answer["text"], &answer["note"]], ["Kept.", NOTE]);
        assert_eq!(answer["receipts"][1], short);
        assert_eq!(to_fit(short.clone()), short);
    }

    #[test]
    fn a_cell_that_is_too_long_is_left_out_whole() {
        let cut = to_fit(receipt(1, &"é".repeat(MOST_BYTES)));
        assert_eq!([&cut["rows"], &cut["rowsLeftOut"]], [&json!([]), &json!(1)]);
    }
}
