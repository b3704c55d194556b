//! The form of an investigation's report: cited findings, and suppositions that are kept apart.

use plumbline_evidence::Evidence;
use plumbline_proto::ChartRequest;

use crate::placing::Placed;

pub const NOT_IN_FORM: &str = "This report doesn't cite a result for every finding, or doesn't \
    keep its suppositions apart from its findings.";
const NOTICE: &str = "*These are the model's suppositions. The data doesn't establish them.*";

const FINDINGS: &str = "What the data shows";
const SUPPOSITIONS: &str = "What may explain it";
const GAPS: &str = "Not examined";
/// "Likely" is left out, since "twice as likely" states a fact.
const HEDGES: [&str; 10] = [
    "probably",
    "perhaps",
    "presumably",
    "possibly",
    "might",
    "maybe",
    "may have",
    "may be",
    "could be",
    "suggests",
];
const MAX_FAULTS: usize = 6;
const MAX_DEFAULT_CHARTS: usize = 3;
const QUOTED_CHARS: usize = 60;

/// Notes what the draft cites and how it falls short. If it places no chart, its findings get some.
pub fn check(draft: &str, evidence: &[Evidence], placed: &mut Placed) {
    for title in [FINDINGS, SUPPOSITIONS] {
        if !draft.lines().any(|line| section_of(line) == Some(title)) {
            placed.form.push(format!("A report needs the heading \"## {title}\"."));
        }
    }
    for (section, item) in items(draft) {
        let words = || item.split(|c: char| !c.is_alphanumeric() && c != '_');
        let ids = evidence.iter().map(|it| &it.receipt.id);
        let cited: Vec<String> = ids.filter(|id| words().any(|it| it == *id)).cloned().collect();
        let start: String = item.chars().take(QUOTED_CHARS).collect();
        if section == Some(FINDINGS) && cited.is_empty() && !item.ends_with(':') {
            placed.form.push(format!("The finding \"{start}\" cites no result. Add one, as [r1]."));
        }
        let spaced = format!(" {} ", words().collect::<Vec<_>>().join(" ").to_lowercase());
        let hedge = HEDGES.iter().find(|hedge| spaced.contains(&format!(" {hedge} ")));
        if let (None | Some(FINDINGS), Some(hedge)) = (section, hedge) {
            placed.form.push(format!(
                "\"{start}\" supposes, with \"{hedge}\". Move that under \"{SUPPOSITIONS}\"."
            ));
        }
        placed.receipts.extend(cited);
    }
    placed.form.truncate(MAX_FAULTS);
    if placed.charts.is_empty() {
        let cited = evidence.iter().filter(|it| placed.receipts.contains(&it.receipt.id));
        let series = cited.filter(|it| !it.is_wrong && it.receipt.rows.len() > 1);
        let draw =
            |it: &Evidence| plumbline_charts::requested(&ChartRequest::default(), &it.receipt).ok();
        placed.charts = series.filter_map(draw).take(MAX_DEFAULT_CHARTS).collect();
    }
}

/// The report, with code's own words under the heading of its suppositions.
pub fn with_notice(text: &str) -> String {
    let line = |line: &str| match section_of(line) {
        Some(SUPPOSITIONS) => format!("{line}\n\n{NOTICE}\n\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

/// The section that a line opens. Models also write headings in bold, or with a colon.
fn section_of(line: &str) -> Option<&'static str> {
    let title = line.trim_matches(['#', '*', ':', ' ']);
    [FINDINGS, SUPPOSITIONS, GAPS].into_iter().find(|it| it.eq_ignore_ascii_case(title))
}

/// The paragraphs and list items, each with its section. The summary has none.
fn items(draft: &str) -> Vec<(Option<&'static str>, String)> {
    let (mut items, mut section, mut is_open) = (Vec::<(_, String)>::new(), None, false);
    for line in draft.lines() {
        let opened = section_of(line);
        section = opened.or(section);
        let text = line.trim();
        if opened.is_some() || text.is_empty() || text.starts_with(['#', '|']) {
            is_open = false;
            continue;
        }
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let starts_item = ["- ", "* ", ". "].iter().any(|mark| unnumbered.starts_with(mark));
        match items.last_mut().filter(|_| is_open && !starts_item) {
            Some((_, item)) => item.extend([" ", text]),
            None => items.push((section, text.to_owned())),
        }
        is_open = true;
    }
    items
}
