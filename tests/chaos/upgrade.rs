//! A migration from format 1 that is killed, while the services run and clients ask.

use std::time::Duration;

use futures::StreamExt;
use futures::future::try_join_all;
use jiff::Timestamp;
use plumbline_proto::{Answer, Bundle, Pointers};
use tokio::time::timeout;

use super::deployment::{COMMIT, Deployment, Part, context};
use super::faults::{Asking, start_asking};
use super::questions::{DOMAINS, Question, Way};
use crate::harness::eventually;
use crate::stored::format_1::OldStreams;

/// The questions that are open in format 1, and as many that are asked during the migration.
pub const ASKED: u32 = 10;

/// Leaves the streams as the old release would. Returns its answers.
pub async fn stage(on: &Deployment, answered: u32, first: u32) -> Vec<Answer> {
    let old = OldStreams(on.jetstream().await.unwrap());
    old.create(on.nodes.len()).await;
    let domains = DOMAINS.map(|domain| (domain.to_owned(), COMMIT.to_owned())).into();
    let pointers = Pointers { base: COMMIT.into(), domains };
    let bundle = Bundle { commit: COMMIT.into(), files: context() };
    old.put(&format!("context.bundle.{COMMIT}"), &bundle).await;
    old.put("context.pointers", &pointers).await;
    let answers = old.answer_many("asker", answered).await;
    for question in questions(first).take(ASKED as usize / 2) {
        old.accept("asker", question.request(), &pointers, Timestamp::now()).await;
    }
    answers
}

fn questions(first: u32) -> impl Iterator<Item = Question> {
    (first..first + ASKED).map(|n| Question::to(DOMAINS[n as usize % 2], Way::Written, n))
}

/// Kills `plumbline setup streams` partway, with the leader of the stream that it writes, and runs
/// it again.
pub async fn migrate(on: &Deployment, answered: u32, first: u32) -> Vec<Asking> {
    let ask = |question| start_asking(on, question, Default::default(), None);
    let askings = questions(first).map(ask).collect();
    let jetstream = on.jetstream().await.unwrap();
    let mut copies = jetstream.client().subscribe("live.*.answer.>").await.unwrap();
    on.run(Part::Setup).await;
    let partway = copies.by_ref().take(answered as usize / 10).count();
    timeout(Duration::from_secs(120), partway).await.expect("see setup.log");
    on.kill(&Part::Setup).await;
    assert!(jetstream.get_stream("LEDGER").await.is_ok(), "the migration was over too soon");
    let leader = on.stream("ANSWERS").await.cluster.unwrap().leader.unwrap();
    let node = Part::Node(leader[1..].parse().unwrap());
    on.kill(&node).await;
    on.run(node).await;
    on.set_up(None).await;
    askings
}

pub async fn check_answers(on: &Deployment, answers: &[Answer]) {
    let client = on.client();
    for some in answers.chunks(32) {
        let read =
            async |it: &Answer| client.get::<Answer>(&format!("/api/v1/answers/{}", it.id)).await;
        let served = || async { try_join_all(some.iter().map(read)).await.ok() };
        assert_eq!(eventually("the old answers were served", served).await, some);
    }
}
