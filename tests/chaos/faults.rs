//! The faults, a seeded plan of them, and the questions that are asked around each.

use std::time::Duration;

use futures::future::join_all;
use jiff::Timestamp;
use nix::sys::signal::Signal;
use plumbline_bus::Identity;
use plumbline_client::Client;
use plumbline_proto::{Answer, AskRequest, QueryRequest, event};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::deployment::{Deployment, Part, all_roles};
use super::dice::Dice;
use super::model::Trouble;
use super::questions::{DOMAINS, Question, Way};

/// There is one round of every fault for each so many questions, up to a number of rounds.
const QUESTIONS_A_ROUND: u32 = 250;
const MOST_ROUNDS: u32 = 4;
/// Longer than an election, and than a worker may be silent.
const PARTITION_LASTS: Duration = Duration::from_secs(8);
/// Well past the deadline, by which any question has an answer.
const CLIENT_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// One of its two replicas, or both.
    Kill(Identity),
    KillAllNodes,
    /// The leader of the answers, which stays down until a question has been answered without it.
    KillLeader,
    /// Any node, which keeps its connections open and says nothing, as when its machine is lost.
    FreezeNode,
    /// Any node loses the other two, and keeps its clients.
    CutNetwork,
    /// `plumbline setup streams` raises the partitions from three to four.
    AddPartition,
    /// Another caller sends large queries and questions as fast as they are answered.
    Flood,
    KillClickHouse,
    StopClickHouse,
    Model(Trouble),
}

/// Faults of one lane follow each other. The lanes run at once, so that faults overlap.
pub fn lanes() -> [Vec<Fault>; 2] {
    let model = [Trouble::Stall, Trouble::Cut, Trouble::TooMany].map(Fault::Model);
    let others =
        [Fault::KillClickHouse, Fault::StopClickHouse, Fault::Flood].into_iter().chain(model);
    [
        vec![
            Fault::KillAllNodes,
            Fault::KillLeader,
            Fault::FreezeNode,
            Fault::CutNetwork,
            Fault::AddPartition,
        ],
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
    let (mut dice, rounds) =
        (Dice::new(seed, "plan"), questions.div_ceil(QUESTIONS_A_ROUND).min(MOST_ROUNDS));
    let mut plan = lanes().map(|lane| {
        let faults: Vec<_> = (0..rounds).flat_map(|_| dice.shuffled(lane.clone())).collect();
        let strike = |fault| Strike {
            lasts: dice.millis(if matches!(fault, Fault::Model(_) | Fault::Flood) {
                2500..3500
            } else {
                0..1500
            }),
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
pub enum Heard {
    Nothing,
    Accepted,
    Answered,
}

/// Sends the same request until it has an answer. Some clients stream, and some wait for JSON. After
/// a failure they turn to the other gateway.
async fn ask(
    clients: [Client; 2],
    question: &Question,
    heard: Option<watch::Sender<Heard>>,
) -> Answer {
    let request = question.request();
    let tell = |news| heard.as_ref().map(|heard| heard.send_replace(news));
    let attempt = async |client: &Client| {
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
    let mut turn = question.n as usize / 2;
    loop {
        turn += 1;
        match attempt(&clients[turn % 2]).await {
            Ok(answer) => return answer,
            Err(_) => sleep(Duration::from_millis(250)).await,
        }
    }
}

/// A question, and the answer that its client got.
pub type Asking = JoinHandle<(Question, Option<Answer>)>;

/// A question whose client tells what it has `heard` waits for no turn.
pub fn start_asking(
    on: &Deployment,
    question: Question,
    wait: Duration,
    heard: Option<watch::Sender<Heard>>,
) -> Asking {
    let (clients, in_flight) = (on.clients(), on.in_flight.clone());
    tokio::spawn(async move {
        sleep(wait).await;
        let _turn = if heard.is_none() { in_flight.acquire_owned().await.ok() } else { None };
        let answer = timeout(CLIENT_PATIENCE, ask(clients, &question, heard)).await.ok();
        (question, answer)
    })
}

/// Never ends. A refusal is what a flood deserves, and is ignored.
async fn flood(client: Client, seed: usize) {
    let (client, mut dice) =
        (client.with_token("flood-key".into()), Dice::new(seed as u64, "flood"));
    let sql = "SELECT repeat('x', 500000) FROM shop.orders LIMIT 1".to_owned();
    let query = QueryRequest { sql, ..Default::default() };
    loop {
        let message = (0..30_000).map(|_| char::from(b'a' + dice.below(26) as u8)).collect();
        let question = AskRequest { message, no_model: true, ..Default::default() };
        if tokio::try_join!(client.query(&query), client.ask(&question)).is_err() {
            sleep(Duration::from_millis(50)).await;
        }
    }
}

impl Strike {
    /// Returns once the fault is over, which its questions need not be.
    pub async fn run(self, on: &Deployment) -> ((Fault, Timestamp), Vec<Asking>) {
        let leader = match self.fault {
            Fault::KillLeader => on.stream("ANSWERS").await.cluster.unwrap().leader,
            _ => None,
        };
        let node = Part::Node(leader.map_or(self.node, |name| name[1..].parse().unwrap()));
        let (first, mut heard) = watch::channel(Heard::Nothing);
        let mut first = Some(first);
        let start = |(question, wait)| start_asking(on, question, wait, first.take());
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
            Fault::Kill(role) => {
                let both = [Part::Service(role.clone()), Part::Replica(role.clone())];
                restart(both.get(self.node..=self.node).unwrap_or(&both)).await
            }
            Fault::CutNetwork => {
                on.network.cut_off(Some(self.node));
                sleep(PARTITION_LASTS).await;
                on.network.cut_off(None);
            }
            Fault::AddPartition => on.set_up(Some(4)).await,
            Fault::Flood => {
                let clients = [on.clients(), on.clients()].concat().into_iter().enumerate();
                timeout(self.lasts, join_all(clients.map(|(n, it)| flood(it, n)))).await.ok();
            }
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
        if lanes()[0].contains(&self.fault) {
            on.stream("ANSWERS").await;
        }
        // The next fault waits until this one's questions are under way.
        drop(on.in_flight.acquire().await);
        ((self.fault, at), askings)
    }
}
