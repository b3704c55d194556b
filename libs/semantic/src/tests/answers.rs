//! The words of an answer.

use plumbline_context::{Format, Style};
use plumbline_proto::{Column, Coverage, FigureOrigin, row};
use serde_json::{Value, json};

use super::*;
use crate::{FollowUp, coverage_note, follow_ups, present};

/// A receipt for the query, with made-up rows.
fn receipt(json: Value, rows: &[&[Option<&str>]]) -> Receipt {
    Receipt {
        id: "r1".into(),
        columns: vec![Column { name: "month".into(), r#type: "String".into() }; rows[0].len()],
        rows: rows.iter().map(|cells| row(cells.iter().copied())).collect(),
        compiled: Some(plan(&shop("UTC"), &query(json)).unwrap().compiled),
        ..Receipt::default()
    }
}

fn text(receipt: Receipt) -> String {
    let presented = present(&SHOP, &[receipt]);
    for figure in &presented.figures {
        assert!(presented.text[figure.offset as usize..].starts_with(&figure.text));
    }
    presented.text
}

fn march() -> Value {
    json!({"start": "2026-03-01", "end": "2026-04-01"})
}

#[test]
fn one_value_is_a_sentence() {
    let mut json = json!({"metrics": ["shop.plain.revenue"], "period": march()});
    assert_eq!(
        text(receipt(json.clone(), &[&[Some("1204.5")]])),
        "Revenue in March 2026: **$1,204.50**."
    );
    json["compareTo"] = json!({"start": "2026-02-01", "end": "2026-03-01"});
    assert_eq!(
        text(receipt(json, &[&["90", "120", "-30", "-0.25"].map(Some)])),
        "Revenue in March 2026: **$90.00**, against $120.00 in February 2026, a change of -$30.00 (-25.0%)."
    );
}

#[test]
fn groups_are_a_table_whose_cells_stay_text() {
    let json =
        json!({"metrics": ["shop.plain.sales"], "groupBy": ["channel"], "grain": "GRAIN_MONTH"});
    let channels = [Some("web"), Some("é|\n[x](http://y) <b>"), Some(""), None];
    let rows = channels.map(|channel| [Some("2026-03-01"), channel, Some("9007199254740993")]);
    let receipt = receipt(json, &rows.each_ref().map(|row| &row[..]));
    let figure = present(&SHOP, std::slice::from_ref(&receipt)).figures.remove(1);
    assert_eq!((figure.receipt_id.as_str(), figure.row, figure.column), ("r1", 1, 2));
    assert_eq!(
        text(receipt),
        r"Sales by month and channel:

| Month | Channel | Sales |
| --- | --- | ---: |
| March 2026 | Online | 9,007,199,254,740,993 |
| March 2026 | é\| \[x\](http\://y) \<b\> | 9,007,199,254,740,993 |
| March 2026 | *(empty)* | 9,007,199,254,740,993 |
| March 2026 | *(none)* | 9,007,199,254,740,993 |"
    );
}

#[test]
fn numbers_follow_their_format() {
    for (style, decimals, unit, cell, shown) in [
        (Style::Number, None, None, "1234.5678", "1,234.57"),
        (Style::Number, None, None, "1200", "1,200"),
        (Style::Number, None, None, "1.2345678e-7", "0.0000001235"),
        (Style::Number, None, Some("USD"), "0.05", "$0.05"),
        (Style::Number, None, Some("USD"), "0.5", "$0.50"),
        (Style::Number, Some(2), Some("USD"), "0.00004321", "$0.000043"),
        (Style::Number, Some(2), Some("EUR"), "0", "€0.00"),
        (Style::Number, Some(0), Some("seconds"), "-999.5", "-1,000 seconds"),
        (Style::Percent, Some(1), None, "0.12549", "12.5%"),
        (Style::Compact, Some(2), Some("USD"), "1234567", "$1.23M"),
        (Style::Number, None, None, "nan", "no value"),
    ] {
        let mut context = SHOP.clone();
        let mut tables = context.domains.values_mut().flat_map(|domain| &mut domain.tables);
        let metric = &mut tables.find(|table| table.table == "shop.odd").unwrap().metrics[0];
        (metric.format, metric.unit) = (Some(Format { style, decimals }), unit.map(String::from));
        let receipt = receipt(json!({"metrics": ["things"]}), &[&[Some(cell)]]);
        assert_eq!(present(&context, &[receipt]).text, format!("Things: **{shown}**."));
    }
}

#[test]
fn zero_is_told_from_no_data() {
    let coins =
        |kind| json!({"metrics": ["coins"], "filters": [{"dimension": "kind", "values": [kind]}]});
    assert_eq!(text(run(coins("spam"))), "Coins where kind is spam: **0**.");
    assert!(text(run(coins("gem"))).starts_with("There is no data for coins where kind is gem"));
}

#[test]
fn an_empty_period_in_a_comparison_is_no_fall_to_zero() {
    let (empty, full) = (json!({"start": "2027-01-01"}), march());
    let compared = |period, compare_to| {
        text(run(json!({"metrics": ["things"], "period": period, "compareTo": compare_to})))
    };
    assert!(
        compared(&empty, &full).starts_with("There is no data for things since 1 January 2027:")
    );
    assert!(compared(&full, &empty).starts_with("Things in March 2026: **1**, against 0"));
}

#[test]
fn a_long_or_cut_result_says_so() {
    let json = json!({"metrics": ["things"], "groupBy": ["kind"]});
    let long = receipt(json, &[&[Some("a"), Some("1")][..]; 101]);
    let figure = present(&SHOP, std::slice::from_ref(&long)).figures.pop().unwrap();
    assert_eq!((figure.text.as_str(), figure.origin()), ("101", FigureOrigin::RowCount));
    assert!(text(Receipt { truncated: true, ..long }).contains("cut short"));
}

#[test]
fn a_period_beyond_the_data_is_noted() {
    let note = |first: &str, last: &str| {
        let coverage =
            vec![Coverage { table: "shop.odd".into(), first: first.into(), last: last.into() }];
        let receipt = receipt(json!({"metrics": ["things"], "period": march()}), &[&[Some("1")]]);
        coverage_note(&Receipt { coverage, ..receipt })
    };
    assert_eq!(note("2026-03-01T09:00:00Z", "2026-03-31T00:00:00Z"), None);
    assert_eq!(note("2026-01-01T00:00:00Z", "2026-03-31T23:40:00Z"), None);
    assert_eq!(
        note("2026-01-01T08:00:00Z", "2026-03-31T11:15:20Z").unwrap(),
        "The data in shop.odd runs from 1 January 2026 to 31 March 2026 11:15, so it covers only part of the period."
    );
    assert!(note("2026-03-02T00:00:00Z", "2026-06-01T00:00:00Z").unwrap().contains("only part"));
    assert!(note("2026-04-01T00:00:00Z", "2026-06-01T00:00:00Z").unwrap().contains("none of"));
    assert_eq!(note("", "").unwrap(), "shop.odd has no rows.");
}

#[test]
fn follow_ups_keep_the_period() {
    let receipt = receipt(json!({"metrics": ["things"], "period": march()}), &[&[Some("1")]]);
    let wanted =
        ["things by flag", "things by day", "births"].map(|t| format!("Show {t} in March 2026"));
    assert_eq!(follow_ups(&SHOP, &receipt), wanted.map(FollowUp::Whole));
}
