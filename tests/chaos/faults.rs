//! The faults, a seeded plan of them, and the questions that are asked around each.

use std::time::Duration;

use futures::future::join_all;
use jiff::Timestamp;
use nix::sys::signal::Signal;
use plumbline_bus::Identity;
use plumbline_client::Client;
use plumbline_proto::{Answer, event};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::deployment::{Deployment, Part, all_roles};
use super::dice::Dice;
use super::model::Trouble;
use super::questions::{DOMAINS, Question, Way};

/// There is one round of every fault for each so many questions.
const QUESTIONS_A_ROUND: u32 = 250;
/// Well past the deadline, by which any question has an answer.
const CLIENT_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Kill(Identity),
    KillAllNodes,
    /// The ledger's leader, which stays down until a question has been answered without it.
    KillLeader,
    /// Any node, which keeps its connections open and says nothing, as when its machine is lost.
    FreezeNode,
    KillClickHouse,
    StopClickHouse,
    Model(Trouble),
}

/// Faults of one lane follow each other. The lanes run at once, so that faults overlap.
pub fn lanes() -> [Vec<Fault>; 2] {
    let model = [Trouble::Stall, Trouble::Cut, Trouble::TooMany].map(Fault::Model);
    let others = [Fault::KillClickHouse, Fault::StopClickHouse].into_iter().chain(model);
    [
        vec![Fault::KillAllNodes, Fault::KillLeader, Fault::FreezeNode],
        all_roles().into_iter().map(Fault::Kill).chain(others).collect(),
    ]
}

pub struct Strike {
    fault: Fault,
    /// With the wait before each. The fault comes `after` the first is accepted.
    pub questions: Vec<(Question, Duration)>,
    after: Duration,
    lasts: Duration,
    node: usize,
}

pub fn plan(seed: u64, questions: u32) -> [Vec<Strike>; 2] {
    let (mut dice, rounds) = (Dice::new(seed, "plan"), questions.div_ceil(QUESTIONS_A_ROUND));
    let mut plan = lanes().map(|lane| {
        let faults: Vec<_> = (0..rounds).flat_map(|_| dice.shuffled(lane.clone())).collect();
        let strike = |fault| Strike {
            lasts: dice.millis(if matches!(fault, Fault::Model(_)) { 2500..3500 } else { 0..1500 }),
            after: dice.millis(0..300),
            node: dice.below(3) as usize,
            questions: Vec::new(),
            fault,
        };
        Vec::from_iter(faults.into_iter().map(strike))
    });
    let mut strikes: Vec<&mut Strike> = plan.iter_mut().flatten().collect();
    let count = strikes.len();
    assert!(questions as usize >= count, "QUESTIONS must be at least {count}");
    for n in 0..questions {
        use Way::{Consulted, Governed, Revised, Written};
        let strike = &mut strikes[n as usize % count];
        let way =
            [Governed, Governed, Written, Written, Revised, Consulted][dice.below(6) as usize];
        let (way, wait) =
            if strike.questions.is_empty() { (Revised, 400..900) } else { (way, 0..1500) };
        let (domain, names_domain) = (DOMAINS[dice.below(2) as usize], dice.below(2) == 0);
        strike.questions.push((Question { n, domain, way, names_domain }, dice.millis(wait)));
    }
    plan
}

/// What a client has heard of its question.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Heard {
    Nothing,
    Accepted,
    Answered,
}

/// Sends the same request until it has an answer. Some clients stream, and some wait for JSON.
async fn ask(client: Client, question: &Question, heard: Option<watch::Sender<Heard>>) -> Answer {
    let request = question.request();
    let tell = |news| heard.as_ref().map(|heard| heard.send_replace(news));
    let attempt = || async {
        if heard.is_none() && question.n.is_multiple_of(2) {
            return client.ask(&request).await;
        }
        let mut asking = client.start(&request).await?;
        tell(Heard::Accepted);
        loop {
            if let event::Kind::Answer(answer) = asking.next().await? {
                tell(Heard::Answered);
                return Ok(answer);
            }
        }
    };
    loop {
        match attempt().await {
            Ok(answer) => return answer,
            Err(_) => sleep(Duration::from_millis(250)).await,
        }
    }
}

/// A question, and the answer that its client got.
pub type Asking = JoinHandle<(Question, Option<Answer>)>;

impl Strike {
    /// Returns once the fault is over, which its questions need not be.
    pub async fn run(self, on: &Deployment) -> ((Fault, Timestamp), Vec<Asking>) {
        let leader = match self.fault {
            Fault::KillLeader => on.stream("LEDGER").await.cluster.unwrap().leader,
            _ => None,
        };
        let node = Part::Node(leader.map_or(self.node, |name| name[1..].parse().unwrap()));
        let (first, mut heard) = watch::channel(Heard::Nothing);
        let mut first = Some(first);
        let start = |(question, wait): (Question, Duration)| {
            let (client, heard) = (on.client(), first.take());
            tokio::spawn(async move {
                sleep(wait).await;
                let answer = timeout(CLIENT_PATIENCE, ask(client, &question, heard)).await.ok();
                (question, answer)
            })
        };
        let askings = self.questions.into_iter().map(start).collect();
        // A client that gives up is reported with the tallies.
        let mut until = async |news| drop(heard.wait_for(|heard| *heard >= news).await);
        until(Heard::Accepted).await;
        sleep(self.after).await;

        let at = Timestamp::now();
        let restart = async |parts: &[Part]| {
            join_all(parts.iter().map(|part| on.kill(part))).await;
            sleep(self.lasts).await;
            join_all(parts.iter().map(|part| on.run(part.clone()))).await;
        };
        match &self.fault {
            Fault::Kill(role) => restart(&[Part::Service(role.clone())]).await,
            Fault::KillAllNodes => restart(&[0, 1, 2].map(Part::Node)).await,
            Fault::KillLeader => {
                on.kill(&node).await;
                until(Heard::Answered).await;
                on.run(node).await;
            }
            Fault::FreezeNode => {
                on.signal(&node, Signal::SIGSTOP);
                until(Heard::Answered).await;
                on.signal(&node, Signal::SIGCONT);
            }
            Fault::KillClickHouse => restart(&[Part::ClickHouse]).await,
            Fault::StopClickHouse => {
                on.stop(&Part::ClickHouse).await;
                on.run(Part::ClickHouse).await;
            }
            Fault::Model(trouble) => {
                let before = on.model.script().log.len();
                on.model.script().trouble = Some(*trouble);
                while on.model.script().log.len() == before && heard.has_changed().is_ok() {
                    sleep(Duration::from_millis(20)).await;
                }
                sleep(self.lasts).await;
                on.model.script().trouble = None;
            }
        }
        if matches!(self.fault, Fault::KillAllNodes | Fault::KillLeader | Fault::FreezeNode) {
            on.stream("LEDGER").await;
        }
        ((self.fault, at), askings)
    }
}
