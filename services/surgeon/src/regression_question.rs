//! Finds the regression question: the question that a patch adds to its domain's bank, so that the mistake
//! can't return unnoticed.

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use plumbline_context::{BankQuestion, Context, Expectation, Files};
use plumbline_eval::{Outcome, results, rows_of};
use plumbline_proto::{
    Answer, Drift, Example, Expected, Lesson, Proposal, QuestionToConfirm, Receipt, Verdict,
    owner_edit,
};
use serde_json::{Value, json};

use crate::fix::bank_path;
use crate::gate::{Run, questions};
use crate::services::{self, Revision, Services};
use crate::{case, changes, yaml};

/// The most questions to try when searching for one that a drift's patch fixes.
const MAX_TRIES: usize = 12;

pub struct RegressionQuestion {
    pub domain: String,
    pub question: BankQuestion,
    pub expected: Expected,
}

/// The reason why a patch has no regression question.
pub enum NoQuestion {
    /// No question can test this patch.
    Untestable(String),
    /// A question should have been able to test it, so the patch fails.
    Fault(String),
}

impl NoQuestion {
    pub const PROSE: &str = "Only a model reads what this changes, and no model answered.";
}

type Found = Result<Result<RegressionQuestion, NoQuestion>>;

impl RegressionQuestion {
    /// The question that a proposal's commit adds.
    pub fn of(proposal: &Proposal, candidate: &Context) -> Option<Self> {
        let questions = &candidate.domains.get(&proposal.domain)?.questions;
        let question = questions.iter().find(|it| it.id == id_for(proposal))?;
        Some(Self::new(proposal, question.clone(), proposal.gate.as_ref()?.expected()))
    }

    fn new(proposal: &Proposal, question: BankQuestion, expected: Expected) -> Self {
        let question = BankQuestion { id: id_for(proposal), ..question };
        Self { domain: proposal.domain.clone(), question, expected }
    }

    pub fn added_to(&self, files: &Files) -> Result<Files> {
        let mut item = json!(self.question);
        if let Value::Object(keys) = &mut item {
            let defaults = [json!(null), json!(false), json!([]), json!(Expectation::Rows)];
            let is_text = |key: &str| ["question", "rows"].contains(&key);
            keys.retain(|key, it| !it.is_null() && (is_text(key) || !defaults.contains(it)));
        }
        let (mut files, comment) = (files.clone(), origin(self.expected));
        let bank = files.entry(bank_path(&self.domain)).or_default();
        *bank = yaml::append(bank, "", "questions", &item, comment)?;
        Ok(files)
    }
}

pub fn origin(expected: Expected) -> &'static str {
    match expected {
        Expected::FromPerson => "The expected result is the one that a person gave or confirmed.",
        Expected::LastGoodResult => {
            "The expected result is the last good one, from before the drift."
        }
        Expected::Unconfirmed => "Unconfirmed: the expected result is what the patch itself gave.",
        Expected::Unspecified => "",
    }
}

fn id_for(proposal: &Proposal) -> String {
    format!("pin-{:.12}", proposal.id)
}

pub async fn find(
    services: &Services,
    before: &Revision,
    run: &Run,
    patched: &Revision,
    proposal: &Proposal,
) -> Found {
    let search = Search { services, before, patched, proposal };
    match (case::lesson(proposal), case::drift(proposal)) {
        (Some(lesson), _) => search.for_lesson(lesson).await,
        (_, Some(drift)) => search.for_drift(drift, run).await,
        _ if let Some(it) = crate::suggestion::of(proposal) => {
            let texts = crate::suggestion::questions(&patched.context, it).into_iter();
            let questions =
                texts.map(|question| asked(&Example { question, ..Default::default() }));
            search.first_that_needs_it(questions.collect()).await
        }
        _ if let Some(edit) = case::edit(proposal) => match &edit.kind {
            Some(owner_edit::Kind::Question(it)) => search.for_confirmed(it).await,
            _ => Ok(Err(NoQuestion::Untestable(
                "An owner's decision on a draft adds no question.".to_owned(),
            ))),
        },
        _ => Ok(Err(NoQuestion::Fault("The case is empty.".to_owned()))),
    }
}

struct Search<'a> {
    services: &'a Services,
    before: &'a Revision,
    patched: &'a Revision,
    proposal: &'a Proposal,
}

impl Search<'_> {
    async fn for_lesson(&self, lesson: &Lesson) -> Found {
        let says =
            |it: &&Example| it.feedback.as_ref().map(|it| (it.sql.is_empty(), it.value.is_empty()));
        let example = lesson.examples.iter().min_by_key(|it| says(it).unwrap_or((true, true)));
        let Some(example) = example else {
            return Ok(Err(NoQuestion::Untestable("The lesson has no question.".to_owned())));
        };
        let (said, mut question) = (example.feedback.clone().unwrap_or_default(), asked(example));
        let answer = self.ask(&question).await?;
        if !said.sql.is_empty() {
            let gold =
                self.services.call(self.before, &self.proposal.domain, services::run(&said.sql));
            question = match gold.await? {
                Ok(gold) if !gold.truncated => expecting(question, &said.sql, &gold, &answer),
                Ok(_) => return fault("The asker's SQL gives too many rows to compare."),
                Err(error) => return fault(&format!("The asker's SQL fails. {error}")),
            };
        } else if !said.value.is_empty() {
            question.rows = Some(vec![vec![Some(said.value.trim().to_owned())]]);
        } else if rounds(&answer) == 0
            && changes::is_prose(&self.before.context, &self.patched.context)
        {
            return Ok(Err(NoQuestion::Untestable(NoQuestion::PROSE.to_owned())));
        } else {
            let unanswered =
                || NoQuestion::Fault("With the patch, the question has no answer.".to_owned());
            return Ok(self.unconfirmed(question, &answer).ok_or_else(unanswered));
        }
        Ok(Ok(RegressionQuestion::new(self.proposal, question, Expected::FromPerson)))
    }

    /// With its parameters filled in again, the query must give what the confirmed statement gives.
    async fn for_confirmed(&self, it: &QuestionToConfirm) -> Found {
        let QuestionToConfirm { question, as_of, timezone, sql, .. } = it.clone();
        let question = asked(&Example { question, as_of, timezone, ..Default::default() });
        let answer = self.ask(&question).await?;
        if answer.receipts.iter().all(|receipt| receipt.confirmed.is_none()) {
            return fault(
                "With the patch, the question is still not answered by its confirmed query.",
            );
        }
        let question = BankQuestion { sql: Some(format!("{}\n", sql.trim())), ..question };
        Ok(Ok(RegressionQuestion::new(self.proposal, question, Expected::FromPerson)))
    }

    /// Prefers a bank question that the patch fixes, because its rows are the last good result. Otherwise it
    /// asks for a metric.
    async fn for_drift(&self, drift: &Drift, run: &Run) -> Found {
        if self.proposal.needs_admin || self.patched.context.table(&drift.table).is_none() {
            let why = "No question can read the table under its new name until that is published.";
            return Ok(Err(NoQuestion::Untestable(why.to_owned())));
        }
        let mut failing = questions(&self.patched.context);
        failing.retain(|(domain, it)| {
            let fails = run.find(domain, &it.id).is_some_and(|it| it.outcome != Outcome::Right);
            *domain == self.proposal.domain && it.rows.is_some() && fails
        });
        failing.sort_by_key(|(_, it)| !drift.questions.contains(&it.id));
        for (domain, question) in failing.into_iter().take(MAX_TRIES) {
            if self.services.score(self.patched, &domain, &question).await?.outcome
                == Outcome::Right
            {
                return Ok(Ok(RegressionQuestion::new(
                    self.proposal,
                    question,
                    Expected::LastGoodResult,
                )));
            }
        }
        self.first_that_needs_it(self.probes(drift)).await
    }

    /// The first question that has an answer with the patch, and lacks that answer without it.
    async fn first_that_needs_it(&self, questions: Vec<BankQuestion>) -> Found {
        for question in questions {
            let answer = self.ask(&question).await?;
            let Some(regression) = self.unconfirmed(question, &answer) else { continue };
            let was =
                self.services.score(self.before, &regression.domain, &regression.question).await?;
            if was.outcome != Outcome::Right {
                return Ok(Ok(regression));
            }
        }
        Ok(Err(NoQuestion::Untestable("No question was found that fails without it.".to_owned())))
    }

    /// Simple questions about the metrics that the drift affects, over past days.
    fn probes(&self, drift: &Drift) -> Vec<BankQuestion> {
        let Some((_, table)) = self.patched.context.table(&drift.table) else { return Vec::new() };
        let mut metrics: Vec<_> = table.metrics.iter().map(|it| &it.name).collect();
        metrics.sort_by_key(|name| !drift.metrics.contains(&format!("{}.{name}", table.table)));
        let grouped = table
            .dimensions
            .iter()
            .filter(|it| it.expr.as_ref().is_some_and(|it| it.contains(&drift.renamed_to)));
        let grouped = grouped.filter_map(|it| Some(format!("{} by {}", metrics.first()?, it.name)));
        let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
        let period = table.time.as_ref().map(|_| format!(" before {today}")).unwrap_or_default();
        let texts = grouped.chain(metrics.iter().map(|name| (*name).clone())).take(MAX_TRIES);
        let question = |text: String| text.replace('_', " ") + &period;
        texts
            .map(|text| asked(&Example { question: question(text), ..Default::default() }))
            .collect()
    }

    fn unconfirmed(&self, question: BankQuestion, answer: &Answer) -> Option<RegressionQuestion> {
        let is_sound = matches!(answer.verdict(), Verdict::Governed | Verdict::Traced);
        let result = results(answer).pop().filter(|it| is_sound && !it.truncated)?;
        let question = expecting(question, &result.sql, result, answer);
        // Its rows go into the domain's bank, so they must be ones that the domain may read.
        (result.domain == self.proposal.domain)
            .then(|| RegressionQuestion::new(self.proposal, question, Expected::Unconfirmed))
    }

    async fn ask(&self, question: &BankQuestion) -> Result<Answer> {
        self.services.ask(self.patched, question).await
    }
}

fn fault(why: &str) -> Found {
    Ok(Err(NoQuestion::Fault(why.to_owned())))
}

fn rounds(answer: &Answer) -> u32 {
    answer.usage.as_ref().map_or(0, |usage| usage.rounds)
}

fn asked(example: &Example) -> BankQuestion {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    BankQuestion {
        id: String::new(),
        question: example.question.clone(),
        after: example.after.clone(),
        as_of: given(&example.as_of),
        timezone: given(&example.timezone),
        expect: Expectation::Rows,
        sql: None,
        rows: None,
        ordered: false,
    }
}

/// Gives the question its gold SQL. Rows are stored only for a period that is over, because any others would be
/// out of date tomorrow.
fn expecting(question: BankQuestion, sql: &str, gold: &Receipt, answer: &Answer) -> BankQuestion {
    let period =
        results(answer).pop().and_then(|it| it.compiled.as_ref()?.query.as_ref()?.period.as_ref());
    let now = Timestamp::now().to_string();
    let is_over = period.is_some_and(|period| !period.end.is_empty() && period.end <= now);
    let sql = Some(sql.trim()).filter(|sql| !sql.is_empty()).map(|sql| format!("{sql}\n"));
    BankQuestion { rows: (is_over || sql.is_none()).then(|| rows_of(gold)), sql, ..question }
}
