//! The gate tests a patch. It runs the live checks and every question bank before and after the patch, on the
//! real services.

use std::collections::BTreeMap;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use plumbline_context::{BankQuestion, Context, QuestionBank};
use plumbline_eval::{Outcome, Scored};
use plumbline_proto::{Expected, Gate, GateOutcome, GateQuestion, Proposal};

use crate::fix::bank_path;
use crate::regression_question::{NoQuestion, RegressionQuestion};
use crate::services::{self, Revision, Services};
use crate::{case, changes};

/// Kept low, because users' questions run on the same services.
const AT_ONCE: usize = 4;

/// Every bank question's result on one revision.
pub struct Run(pub Vec<Scored>);

impl Run {
    pub async fn of(services: &Services, at: &Revision) -> Result<Self> {
        let questions = questions(&at.context);
        let mut scores = Vec::new();
        for (domain, question) in &questions {
            scores.push(score(services, at, domain, question));
        }
        Ok(Self(stream::iter(scores).buffered(AT_ONCE).try_collect().await?))
    }

    pub fn find(&self, domain: &str, id: &str) -> Option<&Scored> {
        self.0.iter().find(|it| it.domain == domain && it.id == id)
    }
}

/// Each question with its domain, and with its bank's "now" if it has none of its own.
pub fn questions(context: &Context) -> Vec<(String, BankQuestion)> {
    let mut all = Vec::new();
    for (name, domain) in &context.domains {
        let text = context.files.get(&bank_path(name)).map(|it| it.trim_start_matches('\u{feff}'));
        let bank = text.and_then(|text| serde_saphyr::from_str::<QuestionBank>(text).ok());
        let as_of = bank.and_then(|bank| bank.as_of);
        for question in &domain.questions {
            let as_of = question.as_of.clone().or(as_of.clone());
            all.push((name.clone(), BankQuestion { as_of, ..question.clone() }));
        }
    }
    all
}

/// Scores one question. A failure may be temporary, so it is retried once. A wrong answer is not.
async fn score(
    services: &Services,
    at: &Revision,
    domain: &str,
    it: &BankQuestion,
) -> Result<Scored> {
    match services.score(at, domain, it).await? {
        first if first.outcome == Outcome::Failed => services.score(at, domain, it).await,
        first => Ok(first),
    }
}

/// The error of each live check that fails, by file and check.
type Failures = BTreeMap<(String, String), String>;

/// The live checks of the tables in `files`.
async fn live(services: &Services, at: &Revision, files: &[String]) -> Result<Failures> {
    let mut failures = Failures::new();
    for domain in at.context.domains.values() {
        for table in &domain.tables {
            if files.contains(&table.file) {
                let failed = services.failed_checks(&at.commit, domain, table);
                for (check, detail) in failed.await? {
                    failures.insert((table.file.clone(), check), detail);
                }
            }
        }
    }
    Ok(failures)
}

/// The results of the checks and questions, before and after a patch.
pub struct Evidence<'a> {
    pub checks: [Failures; 2],
    pub runs: [&'a Run; 2],
}

impl Evidence<'_> {
    /// Describes each result that got worse. Figures are shown only for the questions of `domain`.
    pub fn regressions(&self, domain: &str) -> Vec<String> {
        let ([checks_before, checks_after], [before, after]) = (&self.checks, self.runs);
        let broken = checks_after.iter().filter(|(key, _)| !checks_before.contains_key(key));
        let broken = broken.map(|((file, check), detail)| {
            format!("In {file}, this now fails on the warehouse: {check}. {detail}")
        });
        let worse = after.0.iter().filter_map(|now| {
            let was = before.find(&now.domain, &now.id)?.outcome;
            let is_worse =
                now.outcome != was && (was == Outcome::Right || now.outcome == Outcome::Wrong);
            let (name, why) = (name_of(now), if now.domain == domain { &now.reason } else { "" });
            // If the question could not run before, its expected rows may have been out of date already.
            (is_worse && was != Outcome::Failed)
                .then(|| format!("{name} was {was} and is now {}. {why}", now.outcome))
        });
        broken.chain(worse).map(|note| note.trim().to_owned()).collect()
    }

    fn differences(&self) -> Vec<GateQuestion> {
        let [before, after] = self.runs;
        let pairs =
            after.0.iter().filter_map(|now| Some((before.find(&now.domain, &now.id)?, now)));
        pairs.filter(|(was, now)| was.outcome != now.outcome).map(row).collect()
    }
}

fn name_of(scored: &Scored) -> String {
    format!("{}/{}", scored.domain, scored.id)
}

fn row((was, now): (&Scored, &Scored)) -> GateQuestion {
    GateQuestion {
        id: now.id.clone(),
        domain: now.domain.clone(),
        question: now.question.clone(),
        before: was.outcome.to_string(),
        after: now.outcome.to_string(),
        added: false,
    }
}

async fn checks(services: &Services, before: &Revision, after: &Revision) -> Result<[Failures; 2]> {
    let files = changes::tables_touched(&before.context, &after.context);
    Ok([live(services, before, &files).await?, live(services, after, &files).await?])
}

/// Describes each result that got worse, for a revision that adds no regression question.
pub async fn regressions(
    services: &Services,
    before: &Revision,
    after: &Revision,
) -> Result<Vec<String>> {
    let checks = checks(services, before, after).await?;
    let (was, now) = (Run::of(services, before).await?, Run::of(services, after).await?);
    Ok(Evidence { checks, runs: [&was, &now] }.regressions(""))
}

pub async fn judge(
    services: &Services,
    (before, was): (&Revision, &Run),
    after: &Revision,
    proposal: &Proposal,
    regression: Result<RegressionQuestion, NoQuestion>,
) -> Result<Gate> {
    let checks = checks(services, before, after).await?;
    let now = Run::of(services, after).await?;
    let evidence = Evidence { checks, runs: [was, &now] };
    let (mut faults, mut questions) =
        (evidence.regressions(&proposal.domain), evidence.differences());
    faults.extend(broken_gold(services, before, after, proposal).await?);

    let mut doubts = Vec::new();
    match &regression {
        Ok(regression) => {
            let was = score(services, before, &regression.domain, &regression.question).await?;
            let now = now.find(&regression.domain, &regression.question.id).unwrap_or(&was).clone();
            questions.insert(0, GateQuestion { added: true, ..row((&was, &now)) });
            if case::edit(proposal).is_some() {
                // A model may answer a confirmed question rightly too.
                faults
                    .extend(regression_fault(&Scored { outcome: Outcome::Declined, ..was }, &now));
            } else if now.usage.rounds == 0 && changes::is_prose(&before.context, &after.context) {
                doubts.push(NoQuestion::PROSE.to_owned());
            } else {
                faults.extend(regression_fault(&was, &now));
            }
        }
        Err(NoQuestion::Fault(why)) => faults.push(why.clone()),
        Err(NoQuestion::Untestable(why)) => doubts.push(why.clone()),
    }
    let [failing, still] = &evidence.checks;
    if regression.is_err()
        && case::drift(proposal).is_some()
        && !failing.is_empty()
        && failing.keys().eq(still.keys())
    {
        faults.push("It fixes none of the checks that fail on the warehouse.".to_owned());
    }

    let outcome = match (faults.is_empty(), doubts.is_empty()) {
        (false, _) => GateOutcome::Failed,
        (true, false) => GateOutcome::Untested,
        (true, true) => GateOutcome::Passed,
    };
    let expected = regression.map_or(Expected::Unspecified, |regression| regression.expected);
    let notes = [faults, doubts, existing_problems(&evidence)].concat();
    let asked = u32::try_from(now.0.len())?;
    Ok(Gate { outcome: outcome.into(), notes, questions, asked, expected: expected.into() })
}

fn regression_fault(was: &Scored, now: &Scored) -> Option<String> {
    match (was.outcome, now.outcome) {
        (Outcome::Right, Outcome::Right) => {
            Some("The new question passes without the patch.".into())
        }
        (_, Outcome::Right) => None,
        (_, outcome) => {
            Some(format!("With the patch, the new question is {outcome}. {}", now.reason))
        }
    }
}

/// Describes the problems that exist both with and without the patch.
fn existing_problems(evidence: &Evidence) -> Vec<String> {
    let ([failing, still], [before, after]) = (&evidence.checks, evidence.runs);
    let checks = still.keys().filter(|key| failing.contains_key(key));
    let checks =
        checks.map(|(file, check)| format!("In {file}, this fails with or without it: {check}."));
    let was_failed = |it: &Scored| {
        before.find(&it.domain, &it.id).is_some_and(|it| it.outcome == Outcome::Failed)
    };
    let wrong = after.0.iter().filter(|it| it.outcome == Outcome::Wrong && was_failed(it));
    checks.chain(wrong.map(|it| format!("{} runs again, but is wrong.", name_of(it)))).collect()
}

/// Finds gold SQL that the patch breaks. Scoring would miss it, because a question with stored rows never runs
/// its SQL.
async fn broken_gold(
    services: &Services,
    before: &Revision,
    after: &Revision,
    proposal: &Proposal,
) -> Result<Vec<String>> {
    let mut broken = Vec::new();
    for change in &proposal.gold_changes {
        if services.call(before, "", services::run(&change.before)).await?.is_ok()
            && services.call(after, "", services::run(&change.after)).await?.is_err()
        {
            broken.push(format!("The gold SQL of {} no longer runs.", change.question));
        }
    }
    Ok(broken)
}
