//! Writes a proposal as Markdown, for its owner and its pull request. Text from people and models is escaped.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use plumbline_proto::{Drift, Example, Gate, GateOutcome, Lesson, Proposal, ProposalStatus};
use plumbline_runtime::text::{clip, one_line};

use crate::{case, regression_question, suggestion};

const MAX_TITLE_CHARACTERS: usize = 120;

static ADVICE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../prompts/advice.yaml")).expect("the file is a constant")
});

/// A key of `prompts/advice.yaml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice(pub &'static str);

impl Advice {
    pub fn text(self) -> String {
        ADVICE.get(self.0).map_or("", |text| text.trim()).to_owned()
    }
}

pub fn title(text: &str) -> String {
    clip(&one_line(text), MAX_TITLE_CHARACTERS)
}

pub fn escape(text: &str) -> String {
    let escaped = |c: char| "\\`*[]<>|#~&!".contains(c).then_some('\\').into_iter().chain([c]);
    one_line(text).chars().flat_map(escaped).collect()
}

/// Shown as code, in which GitHub also makes no link and mentions nobody.
pub fn code(text: &str) -> String {
    let fence = fence(text, 1);
    format!("{fence} {} {fence}", one_line(text))
}

pub fn block(sql: &str) -> String {
    let fence = fence(sql, 3);
    format!("{fence}sql\n{}\n{fence}", sql.trim())
}

fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.map(|row| row.map(|cell| escape(&cell)).join(" | ")).collect();
    if rows.is_empty() {
        return String::new();
    }
    let lines = [header.join(" | "), ["---"; N].join(" | ")].into_iter().chain(rows);
    lines.map(|line| format!("| {line} |")).collect::<Vec<_>>().join("\n")
}

fn section(heading: &str, parts: impl IntoIterator<Item = String>) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    (!parts.is_empty()).then(|| format!("## {heading}\n\n{}", parts.join("\n\n")))
}

pub fn recommendation(proposal: Proposal, advice: &str) -> Proposal {
    with_body(Proposal { status: ProposalStatus::Recommendation.into(), ..proposal }, advice)
}

/// What a recommendation tells its owner to do.
pub fn advice_in(proposal: &Proposal) -> String {
    let rest = proposal.body.strip_prefix("## What to do\n\n").unwrap_or_default();
    rest.split("\n\n## ").next().unwrap_or_default().to_owned()
}

pub fn with_body(proposal: Proposal, advice: &str) -> Proposal {
    let lesson = case::lesson(&proposal).map(lesson).unwrap_or_default();
    let drift = case::drift(&proposal).map(drift).unwrap_or_default();
    let logged = suggestion::of(&proposal).map(suggestion::evidence).unwrap_or_default();
    let values = proposal.metric_changes.iter().cloned().map(|it| [it.metric, it.before, it.after]);
    let results = proposal.result_changes.iter().cloned();
    let results = results.map(|it| [it.id, it.question, it.before, it.after, it.accepted_by]);
    let gold = proposal.gold_changes.iter().map(|it| {
        format!(
            "{}, before and after:\n\n{}\n\n{}",
            escape(&it.question),
            block(&it.before),
            block(&it.after)
        )
    });
    let by_model = (!proposal.model.is_empty())
        .then(|| format!("The model {} wrote this patch.", code(&proposal.model)));
    let rights = proposal.needs_admin.then(|| Advice("new_table").text());
    let sections = [
        section("What to do", [advice.to_owned()]),
        section("Evidence", lesson.into_iter().chain(drift).chain(logged)),
        section("Before you approve", by_model.into_iter().chain(rights)),
        section("The gate", proposal.gate.iter().flat_map(gate)),
        section(
            "Expected results that change",
            [table(["Id", "Question", "Before", "After", "Accepted by"], results)],
        ),
        section("Metrics, over all time", [table(["Metric", "Before", "After"], values)]),
        section("Gold SQL that changes", gold),
    ];
    Proposal { body: sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n"), ..proposal }
}

fn lesson(lesson: &Lesson) -> Vec<String> {
    let times =
        if lesson.count == 1 { "once".to_owned() } else { format!("{} times", lesson.count) };
    let head = format!("Seen {times}: {}", code(&lesson.summary));
    [head].into_iter().chain(lesson.examples.iter().flat_map(example)).collect()
}

fn example(example: &Example) -> [String; 3] {
    let said = example.feedback.clone().unwrap_or_default();
    let facts = [
        ("Answer", example.answer_id.clone()),
        ("It read", example.tables.join(", ")),
        ("They said", said.text),
        ("The right table", said.table),
        ("The right figure", said.value),
    ];
    [
        format!("{} asked {}", code(&example.user), code(&example.question)),
        list(facts),
        if said.sql.is_empty() {
            String::new()
        } else {
            format!("Their SQL:\n\n{}", block(&said.sql))
        },
    ]
}

fn drift(drift: &Drift) -> Vec<String> {
    let facts = [
        ("Found", drift.opened_at.clone()),
        ("Metrics affected", drift.metrics.join(", ")),
        ("Questions affected", drift.questions.join(", ")),
    ];
    vec![escape(&drift.detail), list(facts)]
}

fn list<const N: usize>(facts: [(&str, String); N]) -> String {
    let given = facts.iter().filter(|(_, value)| !value.trim().is_empty());
    given.map(|(name, value)| format!("- {name}: {}", code(value))).collect::<Vec<_>>().join("\n")
}

fn gate(gate: &Gate) -> Vec<String> {
    let outcome = match gate.outcome() {
        GateOutcome::Passed => {
            "**Passed.** The new question went from failing to passing, and nothing regressed."
        }
        GateOutcome::Untested => {
            "**Untested.** Nothing regressed, but no question exercises the change."
        }
        GateOutcome::Failed | GateOutcome::Unspecified => "**Failed.**",
    };
    let asked =
        if gate.asked == 0 { String::new() } else { format!("Questions asked: {}.", gate.asked) };
    let notes: Vec<_> = gate.notes.iter().map(|note| format!("- {}", escape(note))).collect();
    let rows = gate.questions.iter().cloned().map(|it| {
        let name = format!("{}/{}{}", it.domain, it.id, if it.added { " (new)" } else { "" });
        [name, it.question, it.before, it.after]
    });
    vec![
        format!("{outcome} {asked} {}", regression_question::origin(gate.expected()))
            .trim()
            .to_owned(),
        notes.join("\n"),
        table(["Id", "Question", "Before", "After"], rows),
    ]
}
