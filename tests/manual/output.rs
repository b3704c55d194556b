//! Compares what a command printed with what a page shows.

use regex::Regex;

/// The id of an answer or a commit, which differs on each run.
const ID: &str = "[0-9a-f]{32,40}";

/// Returns each id of the page with the id that was printed in its place, or `None` if the output
/// differs. `…` stands for any text within a line, or for any number of lines if it is alone on one.
pub fn compare(shown: &str, printed: &str) -> Option<Vec<(String, String)>> {
    let (id, shown) = (Regex::new(ID).unwrap(), without_padding(shown));
    let line_pattern = |line: &str| match line {
        "…" => "(?:.*\n)*?".to_owned(),
        _ => id.replace_all(&regex::escape(line), format!("({ID})")).replace('…', ".*") + "\n",
    };
    let pattern = format!("^{}$", shown.lines().map(line_pattern).collect::<String>());
    let printed = without_padding(printed);
    let found = Regex::new(&pattern).unwrap().captures(&printed)?;
    let pairs = id.find_iter(&shown).zip(found.iter().skip(1).flatten());
    Some(pairs.map(|(shown, printed)| (shown.as_str().into(), printed.as_str().into())).collect())
}

/// Drops empty lines and the padding of tables, whose width depends on cells that a page may leave out.
fn without_padding(text: &str) -> String {
    let line = |line: &str| {
        let mut letters: Vec<char> = line.trim().chars().collect();
        letters.dedup_by(|next, previous| next == previous && " ─═".contains(*next));
        String::from_iter(letters) + "\n"
    };
    text.lines().filter(|it| !it.trim().is_empty()).map(line).collect()
}

#[test]
fn only_what_a_page_leaves_out_may_differ() {
    for (shown, printed, same) in [
        ("a  (1)\n\nb", "a (1)\nb\n", true),
        ("…\ntook … ms\n…", "x\ny\ntook 5 ms", true),
        ("", "", true),
        ("", "warning", false),
        ("$1.50", "$1250", false),
        ("a\nb", "a\nx\nb", false),
        ("a…b", "a\nb", false),
        ("…\nb\na", "a\nb", false),
    ] {
        assert_eq!(compare(shown, printed).is_some(), same, "{shown:?} against {printed:?}");
    }
    let (old, new) = ("a".repeat(32), "b".repeat(32));
    assert_eq!(
        compare(&format!("Answer {old}."), &format!("Answer {new}.")),
        Some(vec![(old, new)])
    );
}
