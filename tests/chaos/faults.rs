//! The faults, a seeded plan of them, and the questions that are asked around each.

use std::future::ready;
use std::time::{Duration, Instant};

use futures::future::join_all;
use jiff::Timestamp;
use nix::sys::signal::Signal;
use plumbline_bus::Identity;
use plumbline_client::Client;
use plumbline_proto::{Answer, AskRequest, QueryRequest, event};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::deployment::{Deployment, Part, all_roles};
use super::dice::Dice;
use super::model::Trouble;
use super::questions::{DOMAINS, Question, Way};

/// There is one round of every fault for each so many questions, up to a number of rounds.
const QUESTIONS_A_ROUND: u32 = 250;
const MOST_ROUNDS: u32 = 4;
/// The most questions that are timed to meet one fault. The rest are asked in a steady flow.
const MOST_QUESTIONS_A_STRIKE: usize = 12;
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

pub struct Plan {
    lanes: [Vec<Strike>; 2],
    /// The questions that are asked as fast as they are answered, while the faults come.
    flow: Vec<Question>,
}

pub fn plan(seed: u64, questions: u32) -> Plan {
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
    let timed = (questions as usize / 2).clamp(count, count * MOST_QUESTIONS_A_STRIKE);
    let mut flow = Vec::new();
    for n in 0..questions {
        use Way::{Consulted, Governed, Revised, Written};
        let strike = &mut strikes[n as usize % count];
        let way =
            [Governed, Governed, Written, Written, Revised, Consulted][dice.below(6) as usize];
        let (way, wait) =
            if strike.questions.is_empty() { (Revised, 400..900) } else { (way, 0..1500) };
        let (domain, names_domain) = (DOMAINS[dice.below(2) as usize], dice.below(2) == 0);
        let question = Question { n, domain, way, names_domain };
        match (n as usize) < timed {
            true => strike.questions.push((question, dice.millis(wait))),
            false => flow.push(question),
        }
    }
    Plan { lanes: plan, flow }
}

impl Plan {
    /// Returns each fault with its time, and every question. Each lane's faults come at even
    /// distances in the flow of questions, which waits if a lane falls behind.
    pub async fn run(self, on: &Deployment) -> (Vec<(Fault, Timestamp)>, Vec<Asking>) {
        let [(to_first, first), (to_second, second)] = [(); 2].map(|()| mpsc::channel(2));
        let lane = async |mut due: mpsc::Receiver<Strike>| {
            let mut done = Vec::new();
            while let Some(strike) = due.recv().await {
                done.push(strike.run(on).await);
            }
            done
        };
        let flow = async move {
            let (total, started, mut due) = (self.flow.len(), Instant::now(), Vec::new());
            for (strikes, lane) in self.lanes.into_iter().zip([&to_first, &to_second]) {
                let count = strikes.len();
                let place = |(n, strike)| (total * (2 * n + 1) / (2 * count), lane, strike);
                due.extend(strikes.into_iter().enumerate().map(place));
            }
            due.sort_by_key(|(place, ..)| *place);
            let (mut questions, mut askings) = (self.flow.into_iter(), Vec::new());
            let ends = due.into_iter().map(|(place, lane, strike)| (place, Some((lane, strike))));
            for (place, strike) in ends.chain([(total, None)]) {
                for question in questions.by_ref().take(place - askings.len()) {
                    let turn = on.in_flight.clone().acquire_owned().await;
                    askings.push(spawn_asking(on, question, ready(turn), None));
                    if askings.len().is_multiple_of(1000) {
                        println!("{} of {total} asked in {:.0?}", askings.len(), started.elapsed());
                    }
                }
                if let Some((lane, strike)) = strike {
                    assert!(lane.send(strike).await.is_ok());
                }
            }
            askings
        };
        let (first, second, flow) = tokio::join!(lane(first), lane(second), flow);
        let (struck, timed): (Vec<_>, Vec<_>) = first.into_iter().chain(second).unzip();
        (struck, timed.into_iter().flatten().chain(flow).collect())
    }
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
    let in_flight = heard.is_none().then(|| on.in_flight.clone());
    let turn = async move {
        sleep(wait).await;
        in_flight?.acquire_owned().await.ok()
    };
    spawn_asking(on, question, turn, heard)
}

/// Asks once `turn` is ready, and holds what that gave until the answer.
fn spawn_asking(
    on: &Deployment,
    question: Question,
    turn: impl Future<Output: Send> + Send + 'static,
    heard: Option<watch::Sender<Heard>>,
) -> Asking {
    let clients = on.askers.get_or_init(|| on.clients()).clone();
    tokio::spawn(async move {
        let _turn = turn.await;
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
    async fn run(self, on: &Deployment) -> ((Fault, Timestamp), Vec<Asking>) {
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
        ((self.fault, at), askings)
    }
}
