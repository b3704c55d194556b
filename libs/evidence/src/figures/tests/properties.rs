use plumbline_proto::cell;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{result, trace};
use crate::{Evidence, calculate, withhold};

/// `A` and `B` are the figures of the rows north and south.
const WORDINGS: &[&str] = &[
    "North had revenue of A, and South B.",
    "Revenue was A in the north and B in the south.",
    "North and South made A and B, respectively.",
    "North (A) is compared with South (B).",
    "- **North**: A\n- **South**: B",
    "| Region | Revenue |\n|---|---|\n| South | B |\n| North | A |",
    "## North\nRevenue: A\n## South\nRevenue: B",
];
const PIECES: &str = "north south revenue total 5 12 2026 1,204.50 0.5 - – + $ % M x e 10 ^ one two hundred \
    thousand million half third of and from to in vs than up down about over ( ) | --- , . : ; \" ` ``` ** # \
    > 1. March Q1 2026-03-01 14:00 last days top 0x1f … ½ ² é &#53; <b> r1 r1.revenue [1] sum( / * \n \n";

fn regions(north: u64, south: u64) -> [Evidence; 1] {
    let (north, south) = (written(north, 2), written(south, 2));
    [result("r1", "", &format!("region | revenue\nnorth | {north}\nsouth | {south}"))]
}

fn written(units: u64, places: u32) -> String {
    let scale = 10_u64.pow(places);
    format!("{}.{:02$}", units / scale, units % scale, places as usize)
}

/// An amount in cents as a style's last digit shows it, moved by `error` of those digits.
fn shown(cents: u64, (step, places, suffix): (u64, u32, &str), error: u64) -> String {
    format!("${}{suffix}", written((cents + step / 2) / step + error, places))
}

fn style() -> impl Strategy<Value = (u64, u32, &'static str)> {
    select(&[(1, 2, ""), (10_000, 1, "K"), (1_000_000, 2, "M"), (10_000_000, 1, " million")][..])
}

fn soup() -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split(' ').collect::<Vec<_>>()), select(&["", " ", " "][..]));
    let pieces = prop::collection::vec(piece, 0..40);
    pieces.prop_map(|pieces| pieces.iter().flat_map(|(piece, gap)| [*piece, *gap]).collect())
}

fn faulty(wording: &str, north: &str, south: &str, evidence: &[Evidence]) -> Vec<String> {
    let trace = trace(&wording.replace('A', north).replace('B', south), &[], evidence);
    trace.faults.iter().map(|fault| trace.figures[fault.figure].text.clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn honest_rounding_passes_and_each_corruption_is_caught(
        north in 100_000_000..400_000_000_u64,
        south in 500_000_000..900_000_000_u64,
        wording in select(WORDINGS),
        style in style(),
        error in 2..9_u64,
    ) {
        let (evidence, other) = (regions(north, south), shown(south, style, 0));
        let right = shown(north, style, 0);
        prop_assert_eq!(faulty(wording, &right, &other, &evidence), [""; 0]);
        let (digit, scale) = (shown(north, style, error), shown(north * 10, style, 0));
        for wrong in [digit, scale, format!("-{right}"), other.clone()] {
            prop_assert_eq!(faulty(wording, &wrong, &other, &evidence), [wrong]);
        }
    }

    #[test]
    fn any_text_gives_figures_at_their_offsets(answer in soup(), question in soup(), label in soup()) {
        let table = format!("region | revenue | day\nnorth | 5 | 2026-03-01\n{label} | -0.5 | 2026-03-02");
        let trace = trace(&answer, &[&question], &[result("r1", &question, &table)]);
        let (text, moved) = withhold(&answer, &trace);
        prop_assert_eq!(moved.len(), trace.figures.len());
        for (text, figures) in [(&answer, &trace.figures), (&text, &moved)] {
            prop_assert!(figures.iter().all(|f| text[f.offset as usize..].starts_with(&f.text)));
        }
    }

    #[test]
    fn any_expression_gives_a_cell_or_a_refusal(expression in soup()) {
        match calculate(&expression, &regions(1, 2)) {
            Ok(receipt) => prop_assert!(cell(&receipt.rows[0], 0).is_some()),
            Err(error) => prop_assert!(!error.message.is_empty()),
        }
    }

    #[test]
    fn a_sum_keeps_every_digit(north in 0..u64::MAX / 2, south in 0..u64::MAX / 2) {
        let receipt = calculate("sum(r1.revenue) * 100", &regions(north, south)).unwrap();
        prop_assert_eq!(cell(&receipt.rows[0], 0).unwrap(), (north + south).to_string());
    }
}
