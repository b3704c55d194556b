//! A report for a terminal, and as JUnit XML.

use std::fmt::{self, Display, Formatter};

use comfy_table::{CellAlignment, Table, presets};

use crate::judge::{Outcome, brief};
use crate::report::{Change, Report, Scored, Tally};

const HEADINGS: [&str; 13] = [
    "domain",
    "questions",
    "right",
    "wrong",
    "declined",
    "failed",
    "tokens",
    "rounds",
    "p50 ms",
    "p95 ms",
    "cached",
    "compiled",
    "governed",
];

fn word(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Right) => "right",
        Some(Outcome::Wrong) => "wrong",
        Some(Outcome::Declined) => "declined",
        Some(Outcome::Failed) => "failed",
        None => "not asked",
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for Scored { domain, id, question, outcome, reason, .. } in &self.questions {
            if *outcome != Outcome::Right {
                writeln!(
                    f,
                    "{:9} {domain}/{id}: {}\n{:9} {reason}",
                    word(Some(*outcome)),
                    brief(question),
                    ""
                )?;
            }
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(HEADINGS);
        table.add_rows(self.domains.iter().map(|(name, tally)| row(name, tally)));
        table.add_row(row("total", &self.total));
        table.add_rows(
            self.comparison.iter().map(|comparison| row("total before", &comparison.before)),
        );
        table
            .column_iter_mut()
            .skip(1)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        writeln!(f, "\n{}\n", table.trim_fmt())?;
        if let Some(comparison) = &self.comparison {
            writeln!(f, "Outcomes that changed: {}", comparison.changes.len())?;
            for Change { domain, id, before, after } in &comparison.changes {
                writeln!(f, "  {domain}/{id}: {} -> {}", word(*before), word(*after))?;
            }
        }
        self.written_by.iter().try_for_each(|writer| writeln!(f, "Questions: {writer}."))
    }
}

fn row(name: &str, tally: &Tally) -> Vec<String> {
    let counts = [tally.questions, tally.right, tally.wrong, tally.declined, tally.failed];
    let costs =
        [tally.tokens, tally.rounds, tally.p50_ms.into(), tally.p95_ms.into(), tally.cached_tokens];
    let numbers =
        counts.iter().map(ToString::to_string).chain(costs.iter().map(ToString::to_string));
    // Rounded down, so that 100% means every answer.
    let share = |count: usize| {
        (count * 100).checked_div(tally.answered).map_or("-".to_owned(), |it| format!("{it}%"))
    };
    let shares = [tally.compiled, tally.governed].map(share);
    [name.to_owned()].into_iter().chain(numbers).chain(shares).collect()
}

/// Formats a report as JUnit XML, with a suite for each domain. A wrong answer is a failure, a failed question
/// is an error, and a decline is skipped.
pub struct Junit<'a>(pub &'a Report);

impl Display for Junit<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(f, "<testsuites {}>", attributes("plumbline eval", &self.0.total))?;
        for (domain, tally) in &self.0.domains {
            writeln!(f, "  <testsuite {}>", attributes(domain, tally))?;
            let mut scores = self.0.questions.iter().filter(|scored| scored.domain == *domain);
            scores.try_for_each(|scored| test_case(f, scored))?;
            writeln!(f, "  </testsuite>")?;
        }
        writeln!(f, "</testsuites>")
    }
}

fn attributes(name: &str, Tally { questions, wrong, failed, declined, .. }: &Tally) -> String {
    format!(
        r#"name="{}" tests="{questions}" failures="{wrong}" errors="{failed}" skipped="{declined}""#,
        xml(name)
    )
}

fn test_case(f: &mut Formatter<'_>, scored: &Scored) -> fmt::Result {
    let (domain, id, seconds) =
        (xml(&scored.domain), xml(&scored.id), f64::from(scored.usage.latency_ms) / 1000.0);
    write!(f, r#"    <testcase classname="{domain}" name="{id}" time="{seconds:.3}""#)?;
    let tag = match scored.outcome {
        Outcome::Right => return writeln!(f, "/>"),
        Outcome::Wrong => "failure",
        Outcome::Failed => "error",
        Outcome::Declined => "skipped",
    };
    let detail = xml(&format!("{}\n{}", scored.question, scored.sql.join("\n")));
    writeln!(f, r#"><{tag} message="{}">{detail}</{tag}></testcase>"#, xml(&scored.reason))
}

/// XML 1.0 can't hold most control characters, even escaped.
fn xml(text: &str) -> String {
    let is_forbidden =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
