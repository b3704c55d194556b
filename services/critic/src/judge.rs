//! The checks in code on a model's answer, and its verdict. There is no I/O here.

use std::collections::HashMap;
use std::sync::Arc;

use plumbline_bus::Accepted;
use plumbline_catalog::Catalog;
use plumbline_evidence::{Evidence, Lint, Setting, Trace, citations};
use plumbline_proto::{Answer, Drift, Receipt, ReceiptKind, Review, SqlCheck, Verdict};

use crate::placing::Placed;
use crate::probing::{self, Checks};
use crate::{footer, wording};

/// A model can act on no more at once, and a long list would use up its tokens.
const MOST_FIGURES_OBJECTED_TO: usize = 20;

/// All that a draft is held against.
pub struct Case {
    pub context: Arc<Catalog>,
    pub accepted: Accepted,
    pub evidence: Vec<Evidence>,
    /// By receipt.
    lints: HashMap<String, Vec<Lint>>,
    checks: Checks,
    pub had_model: bool,
    /// Whether results were left out of the prompt from which the model wrote its last turn.
    pub results_were_omitted: bool,
    /// The skills, workflows and guides that the model read.
    pub guidance: Vec<String>,
    /// The open ones.
    pub drifts: Vec<Drift>,
    /// What the draft's references came to.
    pub placed: Placed,
}

/// What is wrong with a draft.
#[derive(Default)]
pub struct Judged {
    trace: Trace,
    /// What it says that the ledger doesn't bear out, other than its figures.
    pub unsupported: Vec<String>,
    /// Faults in the queries that the answer rests on, which make a result wrong.
    lints: Vec<String>,
    /// What the critic's model holds against it.
    doubts: Vec<String>,
    not_reviewed: Option<String>,
    /// How it falls short of a report's form, which makes no figure wrong.
    form: Vec<String>,
}

impl Judged {
    pub fn objections(&self) -> Vec<String> {
        let faults = &self.trace.faults;
        let untraced = faults.iter().take(MOST_FIGURES_OBJECTED_TO).map(|fault| &fault.message);
        let more = faults.len().saturating_sub(MOST_FIGURES_OBJECTED_TO);
        let rest = (more > 0).then(|| format!("{more} more figures have such faults."));
        let all = self.lints.iter().chain(untraced).chain(&rest);
        all.chain(&self.unsupported).chain(&self.doubts).chain(&self.form).cloned().collect()
    }

    /// A review only adds objections, so it can lower a verdict and never raise one.
    pub fn heed(&mut self, review: Option<&Review>) {
        let unavailable = review.map_or("the critic has none", |review| &review.unavailable);
        self.doubts = review.map(|review| review.objections.clone()).unwrap_or_default();
        self.not_reviewed = (!unavailable.is_empty())
            .then(|| format!("No second model reviewed this answer: {unavailable}."));
    }
}

impl Case {
    /// `text` is a model's answer, or empty.
    pub fn new(
        context: Arc<Catalog>,
        accepted: Accepted,
        receipts: Vec<Receipt>,
        text: &str,
    ) -> Self {
        Self::checked(context, accepted, receipts, text, Checks::new())
    }

    /// The same, with what probes have found of some of the receipts.
    pub fn checked(
        context: Arc<Catalog>,
        accepted: Accepted,
        receipts: Vec<Receipt>,
        text: &str,
        checks: Checks,
    ) -> Self {
        let checks = probing::weigh(checks, &context, &receipts, text);
        let wording = format!("{}\n{text}", accepted.request.message);
        let linted = |it: &Receipt| {
            let lints = plumbline_evidence::lint(&context, it, &wording);
            let checks = checks.get(&it.id).map_or(&[][..], Vec::as_slice);
            (it.id.clone(), plumbline_evidence::with_checks(lints, checks))
        };
        let lints: HashMap<_, _> = receipts.iter().map(linted).collect();
        let with_parts = receipts.iter().flat_map(|it| [it].into_iter().chain(it.listed_parts()));
        let weighed = |receipt: &Receipt| {
            let wrong = lints.get(&receipt.id).into_iter().flatten();
            let wrong: Vec<_> = wrong.filter(|lint| lint.kind.makes_result_wrong()).collect();
            let mut receipt = receipt.clone();
            // Whoever opens the receipt must see that too.
            receipt.warnings.extend(wrong.iter().map(|lint| lint.message.clone()));
            Evidence {
                is_wrong: !wrong.is_empty(),
                terms: if text.is_empty() {
                    Default::default()
                } else {
                    plumbline_evidence::terms(&context, &receipt)
                },
                ..Evidence::new(receipt)
            }
        };
        let evidence = with_parts.map(weighed).collect();
        let (guidance, drifts) = Default::default();
        Self {
            context,
            accepted,
            evidence,
            lints,
            checks,
            had_model: false,
            results_were_omitted: false,
            guidance,
            drifts,
            placed: Placed::default(),
        }
    }

    pub fn receipts(&self) -> impl Iterator<Item = &Receipt> + Clone {
        self.evidence.iter().map(|evidence| &evidence.receipt)
    }

    pub fn questions(&self) -> Vec<&str> {
        let earlier = self.accepted.history.iter().map(|exchange| exchange.question.as_str());
        earlier.chain([self.accepted.request.message.as_str()]).collect()
    }

    pub fn trace(&self, text: &str) -> Trace {
        let setting = Setting {
            questions: &self.questions(),
            guidance: &self.guidance,
            today: &self.accepted.now.date().to_string(),
            is_fiscal: self.context.settings.fiscal_year_start != 1,
        };
        plumbline_evidence::trace(text, &setting, &self.evidence)
    }

    pub fn judge(&self, text: &str) -> Judged {
        let trace = self.trace(text);
        let lints = self.relied_on(&trace).into_iter().flat_map(|receipt| {
            let lints = self.lints(receipt).iter().filter(|lint| lint.kind.makes_result_wrong());
            lints.map(move |lint| format!("In {}: {}", receipt.id, lint.message))
        });
        let (lints, mut unsupported) =
            (lints.collect(), citations::unknown_receipts(text, &self.evidence));
        unsupported.extend(trace.contradiction.clone());
        unsupported.extend(self.placed.faults.clone());
        Judged { trace, unsupported, lints, form: self.placed.form.clone(), ..Judged::default() }
    }

    pub fn lints(&self, receipt: &Receipt) -> &[Lint] {
        self.lints.get(&receipt.id).map_or(&[], Vec::as_slice)
    }

    pub fn checks(&self, receipt: &Receipt) -> &[SqlCheck] {
        self.checks.get(&receipt.id).map_or(&[], Vec::as_slice)
    }

    /// The model's own queries that the answer rests on and that have not been probed, latest first.
    pub fn to_check(&self, judged: &Judged) -> Vec<&Receipt> {
        let is_described = |name: &String| self.context.table(name).is_some();
        let is_open = |receipt: &&Receipt| {
            plumbline_evidence::is_models_query(receipt)
                && receipt.tables.iter().any(is_described)
                && !self.checks.contains_key(&receipt.id)
                && !self.receipts().any(|it| it.has_part(receipt))
        };
        self.relied_on(&judged.trace).into_iter().rev().filter(is_open).collect()
    }

    /// The receipts that the figures come from. Names may come from any, so an answer with no figure
    /// rests on them all, and so does one with a calculation. A wrong result counts if the answer
    /// takes something from it, or if no query came after it that could have corrected it. A result
    /// that is placed by reference always counts.
    fn relied_on(&self, trace: &Trace) -> Vec<&Receipt> {
        let data: Vec<_> =
            self.evidence.iter().filter(|it| it.receipt.kind() != ReceiptKind::Schema).collect();
        let is_cited = |it: &Evidence| {
            trace.wrong_receipts.contains(&it.receipt.id)
                || trace.figures.iter().any(|figure| figure.receipt_id == it.receipt.id)
        };
        let cited: Vec<_> = data.iter().filter(|it| is_cited(it)).collect();
        let calculates = cited.iter().any(|it| it.receipt.kind() == ReceiptKind::Calculation);
        let last_sound = data.iter().rposition(|it| !it.is_wrong && !it.receipt.tables.is_empty());
        let counts = |(place, it): &(usize, &&Evidence)| match it.is_wrong {
            _ if is_cited(it) || self.placed.receipts.contains(&it.receipt.id) => true,
            true => cited.is_empty() && last_sound.is_none_or(|sound| sound < *place),
            false => cited.is_empty() || calculates,
        };
        data.iter().enumerate().filter(counts).map(|(_, it)| &it.receipt).collect()
    }

    /// The warnings and the things not checked that a draft's faults and its review come to.
    pub fn reservations(&self, judged: &Judged) -> (Vec<String>, Vec<String>) {
        let withheld = match (judged.trace.faults.is_empty(), judged.lints.is_empty()) {
            (true, true) => None,
            (true, false) => Some("This answer rests on a query that is wrong."),
            (false, true) => {
                Some("What is marked as withheld matched no receipt, and was taken out.")
            }
            (false, false) => Some(
                "This answer rests on a query that is wrong. Its figures were taken out, as was any \
                 that matched no receipt.",
            ),
        };
        // The reviewer is a model too, so its figures are held to the same rule.
        let doubts = judged.doubts.iter().map(|doubt| {
            let (checked, _) = plumbline_evidence::withhold(doubt, &self.trace(doubt));
            format!("A reviewing model objects: {checked}")
        });
        let warnings = withheld.map(str::to_owned).into_iter().chain(judged.unsupported.clone());
        (warnings.chain(doubts).collect(), Vec::from_iter(judged.not_reviewed.clone()))
    }

    /// A model's answer as it stands, with whatever is still wrong withheld or marked.
    pub fn conclude(&self, text: &str, judged: &Judged, bound: &str) -> Answer {
        let unsourced = !self.receipts().any(is_a_source);
        let is_sound = !unsourced && judged.objections().len() == judged.form.len();
        let (mut warnings, not_reviewed) = self.reservations(judged);
        warnings.extend((!judged.form.is_empty()).then(|| crate::report::NOT_IN_FORM.to_owned()));
        warnings.extend(wording::stopped_at(bound));
        warnings.extend(self.results_were_omitted.then(|| wording::RESULTS_OMITTED.to_owned()));
        let (text, figures) = plumbline_evidence::withhold(text, &judged.trace);
        let mut answer = Answer {
            not_checked: citations::sql_not_run(&text, &self.evidence)
                .into_iter()
                .chain(not_reviewed)
                .collect(),
            text,
            figures,
            warnings,
            verdict: if is_sound { Verdict::Traced } else { Verdict::Unverified }.into(),
            receipts: self.receipts().cloned().collect(),
            ..Default::default()
        };
        if unsourced {
            wording::prefix(
                &mut answer,
                "**General knowledge, not verified.** No source was opened.\n\n",
            );
        }
        footer::finish(self, &self.relied_on(&judged.trace), answer)
    }
}

/// A query on no table, such as `SELECT 5`, opens nothing.
fn is_a_source(receipt: &Receipt) -> bool {
    match receipt.kind() {
        ReceiptKind::Document | ReceiptKind::Code => !receipt.passages.is_empty(),
        ReceiptKind::Calculation => false,
        _ if receipt.tool().is_some() => true,
        _ => {
            !receipt.tables.is_empty()
                || plumbline_sql::constant_columns(&receipt.sql, &receipt.columns).len()
                    < receipt.columns.len()
        }
    }
}
