//! The work on an answer, counted in looks at its tokens so that no clock is needed.

use super::{result, trace};
use crate::figures::text::LOOKS;

/// What comes first, and what is repeated. `#` is a number that differs each time.
const SHAPES: &[(&str, &str)] = &[
    ("", "# "),
    ("", "#, 5, "),
    ("", "North had 5 in March. It was #. "),
    ("", "\"#\" -7 "),
    ("Orders:\n", "- North: 5, #\n"),
    ("| Region | Orders |\n|---|---|\n", "| North | 5 | # |\n"),
    ("| Region | Orders |\n|---|---|\n| North ", "| 5 | 7 | # "),
    ("```sql\nSELECT ", "#, "),
];

#[test]
fn work_grows_no_faster_than_the_answer() {
    let sql = "SELECT * FROM t WHERE day >= '2026-03-01' AND day < '2026-04-01'";
    let evidence = [result("r1", sql, "region | orders | change\nnorth | 5 | -7\nsouth | 9 | 2")];
    let looks = |answer: &str| {
        LOOKS.set(0);
        trace(answer, &[], &evidence);
        LOOKS.get()
    };
    let repeated = |piece: &str, times| -> String {
        (0..times).map(|n| piece.replace('#', &(10_000 + n).to_string())).collect()
    };
    let flat = |bytes: usize| {
        SHAPES
            .iter()
            .map(move |(start, piece)| format!("{start}{}", repeated(piece, bytes / piece.len())))
    };
    // One long line over many items.
    let led = |times| format!("{}:\n{}", repeated("word ", times), repeated("- 7 #\n", times));
    for (short, long) in flat(700).chain([led(300)]).zip(flat(2_100).chain([led(900)])) {
        let (few, many) = (looks(&short), looks(&long));
        assert!(many < few * 4, "{few} looks became {many} for {short:.60}");
    }
}
