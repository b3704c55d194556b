use plumbline_bus::Accepted;
use plumbline_context::{Context, Files};
use plumbline_proto::{
    Acceptance, Answer, AskRequest, Caller, Cause, Example, FeedbackRequest, Figure, Lesson,
    Rating, Receipt, Verdict,
};

use crate::answered::Answered;
use crate::complaint::Complaint;
use crate::lessons::with_example;

fn context() -> Context {
    let files = [
        ("context.yaml", "format: 1"),
        ("domains/sales/domain.yaml", "description: Orders, and the takings from them."),
        ("domains/sales/tables/orders.yaml", "table: shop.orders"),
        ("domains/sales/tables/settled.yaml", "table: shop.settled"),
    ];
    Context::load(Files::from(files.map(|(path, text)| (path.into(), text.into())))).unwrap()
}

pub fn answered(question: &str, answer: Answer) -> Answered {
    let request = AskRequest {
        message: question.into(),
        as_of: "2026-05-01T00:00:00Z".into(),
        timezone: "UTC".into(),
        ..Default::default()
    };
    let acceptance = Acceptance {
        request: Some(request),
        caller: Some(Caller::default()),
        ..Default::default()
    };
    let accepted = Accepted::new(Some(acceptance)).unwrap();
    Answered { accepted, answer: Answer { domain: "sales".into(), ..answer } }
}

fn complaint(feedback: FeedbackRequest) -> Option<Complaint> {
    let receipt = Receipt {
        sql: "SELECT 1".into(),
        tables: vec!["shop.orders".into()],
        ..Default::default()
    };
    let figure = Figure { text: "$1,204.50".into(), ..Default::default() };
    let answer = Answer { receipts: vec![receipt], figures: vec![figure], ..Default::default() };
    Complaint::new(&context(), &answered("revenue in March", answer), Some(feedback))
}

fn decline(question: &str, text: &str) -> Complaint {
    let answer =
        Answer { text: text.into(), verdict: Verdict::Declined.into(), ..Default::default() };
    Complaint::new(&context(), &answered(question, answer), None).unwrap()
}

fn text(text: &str) -> FeedbackRequest {
    FeedbackRequest { text: text.into(), ..Default::default() }
}

#[test]
fn feedback_is_classed_by_its_mend_and_then_by_its_words() {
    let table = |name: &str| FeedbackRequest { table: name.into(), ..text("") };
    let value = |figure: &str| FeedbackRequest { value: figure.into(), ..text("") };
    let up = |said| FeedbackRequest { rating: Rating::Up.into(), ..text(said) };
    for (feedback, cause) in [
        (table("shop.settled"), Cause::UnclearDescription),
        (table("shop.ledger"), Cause::UnwrittenKnowledge),
        (table("shop.orders"), Cause::NotAFault),
        (value("1204.5"), Cause::NotAFault),
        (value("1204.4"), Cause::Unspecified),
        (FeedbackRequest { sql: "SELECT 2".into(), ..text("") }, Cause::UnwrittenKnowledge),
        (text("this one is stale, use the settled table"), Cause::UnclearDescription),
        (text("March was loaded twice"), Cause::DataModel),
        (text("We need a tool that reads the billing system"), Cause::MissingTool),
        (text("I meant net revenue"), Cause::UnclearDescription),
        (text("Test orders must be left out"), Cause::UnwrittenKnowledge),
        (text("never mind, my mistake"), Cause::NotAFault),
        (text("seems low"), Cause::Unspecified),
        (up("just the thing"), Cause::NotAFault),
        (up("good, but it should exclude tax"), Cause::UnwrittenKnowledge),
    ] {
        assert_eq!(complaint(feedback.clone()).unwrap().cause, cause, "{feedback:?}");
    }
    assert!(complaint(up("")).is_none());
}

#[test]
fn a_decline_is_classed_by_its_reason_and_whether_its_terms_are_written_anywhere() {
    for (question, reason, cause) in [
        ("Takings in May", "I stopped at “Takings”.", Cause::UnclearDescription),
        ("churn in May", "I stopped at “churn”.", Cause::UnwrittenKnowledge),
        ("revenue next year", "I report what happened, and don't forecast.", Cause::MissingTool),
        ("revenue by colour", "Colours are not recorded.", Cause::DataModel),
        ("hello", "The question names no “metric” that I know.", Cause::Unspecified),
    ] {
        assert_eq!(decline(question, reason).cause, cause, "{question}");
    }
}

#[test]
fn only_complaints_that_say_the_same_are_grouped() {
    let same = |a, b| {
        let (a, b) = (complaint(text(a)).unwrap(), complaint(text(b)).unwrap());
        a.topic() == b.topic() && a.repeats(&b.example)
    };
    assert!(same("no, use the settled table", "it should be from shop.settled"));
    assert!(same("You should exclude test orders", "exclude the test order, please"));
    assert!(!same("You should exclude test orders", "You should exclude refunded orders"));
    let churn = |question| decline(question, "I stopped at “churn”.").topic();
    assert_eq!(churn("churn in May"), churn("Churn by country"));
    assert_ne!(churn("churn in May"), decline("LTV in May", "I stopped at “LTV”.").topic());
}

#[test]
fn a_bare_rejection_waits_for_repeats_and_a_reason_does_not() {
    for (said, waits) in [("", true), ("No.", true), ("that's wrong", true), ("too low", false)] {
        assert_eq!(complaint(text(said)).unwrap().needs_repeats(), waits, "{said}");
    }
}

#[test]
fn a_lesson_counts_each_answer_once_and_stays_small() {
    let example = |n: u32| Example { answer_id: n.to_string(), ..Default::default() };
    let examples: Vec<Example> = (0..150).chain([0, 149]).map(example).collect();
    let lesson = examples.iter().fold(Lesson::default(), with_example);
    assert_eq!((lesson.count, lesson.examples.len(), lesson.answer_ids.len()), (150, 5, 100));
}
