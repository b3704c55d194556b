//! Holds what the ledger says against the questions' right results, the clients and the model's log.

use std::collections::BTreeMap;
use std::ops::Range;

use plumbline_bus::{Bus, Kind};
use plumbline_proto::{Acceptance, Answer, Code, Review, Turn, Verdict};

use super::model::Asked;
use super::questions::Question;

/// What the ledger holds of one question.
#[derive(Clone, Default)]
pub struct Record {
    pub acceptances: Vec<Acceptance>,
    pub answers: Vec<Answer>,
    /// The numbers, in the model's log, of the replies that were saved.
    pub saved: Vec<u32>,
}

/// Reads every answer with its steps, so a second one for a question would be seen. The key is the request's id.
pub async fn read_ledger(admin: &Bus) -> BTreeMap<String, Record> {
    let mut records = BTreeMap::<String, Record>::new();
    let answers = admin.history("*", Some(Kind::Answer), 1, u64::MAX).await.unwrap();
    for entry in answers.iter().flat_map(|answer| answer.steps.iter().chain([answer])) {
        let record = records.entry(entry.key.question.clone()).or_default();
        record.saved.extend(entry.routing().map(|(_, usage)| usage.completion_tokens));
        match entry.key.kind {
            Kind::Accepted => record.acceptances.push(entry.decode().unwrap()),
            Kind::Answer => record.answers.push(entry.decode().unwrap()),
            Kind::Turn => record.saved.push(entry.decode::<Turn>().unwrap().completion_tokens),
            Kind::Review => record.saved.push(entry.decode::<Review>().unwrap().completion_tokens),
            _ => {}
        }
        record.saved.retain(|number| *number > 0);
    }
    let named = |it: Record| Some((it.acceptances.first()?.request.clone()?.request_id, it));
    records.into_values().filter_map(named).collect()
}

impl Record {
    /// From its acceptance to its answer, in Unix milliseconds.
    pub fn flight(&self) -> Range<i64> {
        let start = self.acceptances[0].accepted_at_ms;
        let took = self.answers.first().and_then(|it| it.usage).unwrap_or_default().latency_ms;
        start..start + i64::from(took)
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub accepted: usize,
    pub answers: usize,
    pub right: usize,
    /// By their codes.
    pub failures: BTreeMap<String, usize>,
    pub saved: usize,
    pub asked_again: usize,
    /// Each is a broken promise.
    pub breaches: Vec<String>,
}

pub fn audit(
    asked: &[(Question, Option<Answer>)],
    ledger: &BTreeMap<String, Record>,
    log: &[Asked],
) -> Tally {
    let mut tally = Tally::default();
    let last_asked: BTreeMap<&str, u32> = log.iter().map(|it| &*it.step).zip(1..).collect();
    for (question, heard) in asked {
        let record = ledger.get(&question.id()).cloned().unwrap_or_default();
        let mut breach = |what: String| tally.breaches.push(format!("{}: {what}", question.text()));
        tally.accepted += record.acceptances.len();
        tally.answers += record.answers.len();
        tally.saved += record.saved.len();
        for number in record.saved {
            let step = &*log[number as usize - 1].step;
            tally.asked_again += usize::from(last_asked[step] != number);
        }
        let ([_], [answer]) = (&record.acceptances[..], &record.answers[..]) else {
            let (acceptances, answers) = (record.acceptances.len(), record.answers.len());
            breach(format!("{acceptances} acceptances and {answers} answers"));
            continue;
        };
        if heard.as_ref() != Some(answer) {
            breach(format!("its client did not get the answer {}", answer.id));
        }
        match &answer.error {
            _ if question.is_right(answer) => tally.right += 1,
            Some(error) if answer.verdict() == Verdict::Failed && !error.code.is_empty() => {
                println!("{} failed, as {}: {error}", question.text(), answer.id);
                *tally.failures.entry(error.code.clone()).or_default() += 1;
            }
            _ => breach(format!("not {}, and no named failure: {answer:?}", question.result())),
        }
    }
    // While NATS is away a worker can't say that it is alive, so its replica may be given the same
    // step, and call the model before the first reply is saved.
    if tally.asked_again * 100 > tally.saved * 3 {
        tally.breaches.push(format!("{} saved replies were asked for again", tally.asked_again));
    }
    if tally.right * 100 < asked.len() * 99 {
        tally.breaches.push(format!("only {} of {} were right", tally.right, asked.len()));
    }
    tally
}

#[test]
fn the_audit_finds_each_broken_promise() {
    use plumbline_proto::{Error, Figure, Receipt, row};

    let question = Question::to("sales", super::questions::Way::Written, 1);
    let giving = |result: u32| Answer {
        verdict: Verdict::Traced.into(),
        receipts: vec![Receipt {
            rows: vec![row([Some(result.to_string())])],
            ..Default::default()
        }],
        figures: vec![Figure { text: result.to_string(), ..Default::default() }],
        ..Default::default()
    };
    let (right, wrong) = (giving(question.result()), giving(question.result() + 100));
    let unnamed = Answer { verdict: Verdict::Failed.into(), ..Default::default() };
    let named = Answer { error: Some(Error::new(Code::Timeout, "Late.")), ..unnamed.clone() };
    let log = vec![Asked { step: "specialist 1 0".into(), trouble: None }; 2];
    let breaches = |answers: &[&Answer], heard: &Answer, saved| {
        let answers = answers.iter().copied().cloned().collect();
        let record =
            Record { acceptances: vec![Acceptance::default()], answers, saved: vec![saved] };
        let asked = [(question.clone(), Some(heard.clone()))];
        audit(&asked, &[(question.id(), record)].into(), &log).breaches.join("\n")
    };
    assert_eq!(breaches(&[&right], &right, 2), "");
    assert!(breaches(&[&right], &right, 1).contains("asked for again"));
    assert!(breaches(&[&right, &right], &right, 2).contains("2 answers"));
    assert!(breaches(&[], &right, 2).contains("0 answers"));
    assert!(breaches(&[&right], &wrong, 2).contains("did not get"));
    assert!(breaches(&[&wrong], &wrong, 2).contains("no named failure"));
    assert!(breaches(&[&unnamed], &unnamed, 2).contains("no named failure"));
    assert_eq!(breaches(&[&named], &named, 2), "only 0 of 1 were right");
}
