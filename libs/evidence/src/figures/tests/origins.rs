use plumbline_proto::{Code, Error, FigureOrigin, Passage, Receipt, ReceiptKind};

use super::{result, trace};
use crate::{Evidence, calculate, withhold};

fn sales() -> Evidence {
    result("r1", "", "country | revenue | orders\nFrance | 1204.50 | 31\nSpain | 880.25 | 17")
}

#[test]
fn each_figure_has_its_origin_and_place() {
    let sum = Receipt { id: "r2".into(), ..calculate("sum(r1.orders)", &[sales()]).unwrap() };
    let passages = ["Hello.", "Refunds take 14 days."]
        .map(|text| Passage { text: text.into(), ..Passage::default() });
    let page = Receipt { id: "r3".into(), passages: passages.into(), ..Receipt::default() };
    let [sum, page] = [sum, page].map(|receipt| Evidence { receipt, ..Evidence::default() });
    let answer = "Olé: Spain made €880.25. The 2 countries had 48 orders, short of your 60. \
                  The policy says \"refunds take 14 days\". That leaves 99.";
    let trace = trace(answer, &["Did we get 60 orders?"], &[sales(), sum, page]);
    let found: Vec<_> = trace
        .figures
        .iter()
        .map(|f| (&*f.text, f.origin(), &*f.receipt_id, f.row, f.column))
        .collect();
    assert_eq!(
        found,
        [
            ("€880.25", FigureOrigin::Cell, "r1", 1, 1),
            ("2", FigureOrigin::RowCount, "r1", 0, 0),
            ("48", FigureOrigin::Calculation, "r2", 0, 0),
            ("60", FigureOrigin::Question, "", 0, 0),
            ("14", FigureOrigin::Quotation, "r3", 1, 0),
            ("99", FigureOrigin::Untraced, "", 0, 0),
        ]
    );
    assert_eq!(trace.faults.iter().map(|fault| fault.figure).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_fault_names_the_cell_to_use() {
    for (answer, advice) in [
        ("Spain had 31 orders.", "Use r1.orders[2] = 17"),
        ("Spain had 18 orders.", "the result has r1.orders[2] = 17"),
        ("Spain's revenue was 17.", "reads as r1.revenue"),
        ("Spain's revenue was -880.25.", "r1.revenue[2] = 880.25 is positive"),
    ] {
        let message = &trace(answer, &[], &[sales()]).faults[0].message;
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn a_fault_suggests_no_cell_that_the_words_leave_in_doubt() {
    let evidence = [sales(), result("r2", "", "month | visits\n2026-09-01 | 70\n2026-10-01 | 80")];
    for answer in [
        "There were 48 orders.",
        "Spain had 14 fewer orders.",
        "Spain had 35% of orders.",
        "Spain's revenue per order was 51.78.",
        "Spain and France had 48 orders.",
        "Visits were up 12 on October.",
        "Visits were up 70 on October.",
    ] {
        let message = &trace(answer, &[], &evidence).faults[0].message;
        assert!(!message.contains(" = "), "{answer} {message}");
    }
}

#[test]
fn nothing_comes_from_a_wrong_result_unless_a_sound_one_has_it_too() {
    let wrong = Evidence { is_wrong: true, ..sales() };
    let sum = Receipt { id: "r2".into(), ..calculate("sum(r1.orders)", &[sales()]).unwrap() };
    let sound = result("r3", "", "country | orders\nSpain | 17");
    let evidence = [wrong, Evidence { receipt: sum, ..Evidence::default() }, sound];
    for (answer, faults, is_relied_on) in [
        ("Spain had 17 orders.", 0, false),
        ("Spain made 880.25.", 1, true),
        ("There were 48 orders in all.", 1, true),
        ("There are 2 countries.", 1, true),
        ("France leads.", 0, true),
    ] {
        let trace = trace(answer, &[], &evidence);
        assert_eq!(
            (trace.faults.len(), trace.wrong_receipts.contains("r1")),
            (faults, is_relied_on),
            "{answer}"
        );
    }
}

#[test]
fn a_failed_query_or_a_lookup_is_no_evidence() {
    let failed = Receipt { error: Some(Error::new(Code::Timeout, "")), ..sales().receipt };
    let lookup = Receipt { kind: ReceiptKind::Lookup.into(), ..sales().receipt };
    for receipt in [failed, lookup] {
        let evidence = [Evidence { receipt, ..Evidence::default() }];
        assert_eq!(trace("Spain had 17 orders.", &[], &evidence).faults.len(), 1);
    }
}

#[test]
fn markup_and_other_scripts_hide_no_figure() {
    for figure in ["3**1**7", "31\u{200b}7", "３１７", "٣١٧", "&#51;17", "`317`", "31<b>7</b>"]
    {
        let answer = format!("France had {figure} orders.");
        assert_eq!(trace(&answer, &[], &[sales()]).faults.len(), 1, "{figure}");
    }
}

#[test]
fn withholding_keeps_the_rest_and_moves_its_offsets() {
    let answer = "France made **$9,999** from 31 orders.";
    let (text, figures) = withhold(answer, &trace(answer, &[], &[sales()]));
    assert_eq!(text, "France made **(figure withheld)** from 31 orders.");
    let places: Vec<_> = figures.iter().map(|figure| (&*figure.text, figure.offset)).collect();
    assert_eq!(places, [("(figure withheld)", 14), ("31", 39)]);
}

#[test]
fn text_past_the_limit_is_withheld() {
    let answer = "é".repeat(50_000) + " France had 31 orders.";
    let (text, _) = withhold(&answer, &trace(&answer, &[], &[sales()]));
    assert!(text.ends_with("é(figure withheld)"));
}

#[test]
fn each_row_of_a_long_table_traces_to_its_own_cell() {
    let line = |row: u32| {
        format!(
            "\n{}-{:02}-{:02} | shop {row} | {}",
            2000 + row / 336,
            row / 28 % 12 + 1,
            row % 28 + 1,
            row % 7
        )
    };
    let table = |rows| "day | shop | orders".to_owned() + &(0..rows).map(line).collect::<String>();
    let answer = table(500).replacen('\n', "\n--- | --- | ---\n", 1);
    let trace = trace(&answer, &[], &[result("r1", "", &table(2_000))]);
    assert!(trace.faults.is_empty(), "{:?}", trace.faults[0]);
    assert!(trace.figures.iter().map(|figure| figure.row).eq(0..500));
}

#[test]
fn a_mixed_fraction_is_as_precise_as_its_part() {
    let evidence = [result("r1", "", "hours | paid\n5.62 | 7250000")];
    for (answer, faults) in [
        ("It took a little over five and a half hours.", 0),
        ("It took five and three quarters hours.", 1),
        ("It took six and a half hours.", 1),
        ("We paid seven and a quarter million.", 0),
        ("We paid seven and three quarters million.", 1),
    ] {
        assert_eq!(trace(answer, &[], &evidence).faults.len(), faults, "{answer}");
    }
}
