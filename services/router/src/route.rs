//! A new question's way through the router: choose its domain, then resolve it or give it to that
//! domain's specialist.

use anyhow::Result;
use futures::future::try_join_all;
use plumbline_bus::{Accepted, Bus, Entry, Key, Kind, Step, free_slot_if_slow};
use plumbline_catalog::confirmed::Recognised;
use plumbline_catalog::direct::{self, MOST_READINGS, Next};
use plumbline_llm::Client;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{
    Acceptance, Code, Draft, Error, Fault, Receipt, Resolution, SourceCall, SourceRequest, Task,
    Usage, draft,
};
use plumbline_question_parser::{Found, Lookup};
use tokio::time::timeout_at;

use crate::choose::{self, Choice};
use crate::words::Words;
use crate::{Router, model};

/// After this share of the question's time, its domain is chosen without the searches for values.
const CHOOSE_BY: f64 = 0.1;
const MAX_CONFIRMED_LOOKUPS: usize = 16;

struct Route<'a> {
    bus: &'a Bus,
    question: &'a str,
    words: Words<'a>,
    /// How many lookups have been sent.
    lookups: u32,
}

impl Router {
    pub async fn route(&self, entry: &Entry) -> Result<()> {
        let (question, acceptance): (_, Acceptance) = (&entry.key.question, entry.decode()?);
        let accepted = Accepted::new(Some(acceptance.clone()))?;
        if accepted.time_left().is_zero() || (entry.redelivered && self.resume(entry).await?) {
            return Ok(());
        }
        let known = self.contexts.get(&accepted.pointers).await?.seen_by(&accepted.caller);
        let model = self.model.as_ref().filter(|_| !accepted.request.no_model);
        let words = Words::new(&known, &accepted);
        let mut route = Route { bus: &self.bus, question, words, lookups: 0 };
        if let Some((domain, call)) = route.confirmed().await? {
            let resolution = Resolution { domain: domain.clone(), ..Default::default() };
            return self.send(question, resolution, vec![(domain, call)]).await;
        }
        let (domain, routing) = match route.choose(model).await? {
            Ok(chosen) => chosen,
            Err(reason) => return self.decline(question, reason).await,
        };
        // The critic answers a question that is out of time.
        let Ok(resolved) = timeout_at(accepted.deadline_instant(), route.resolve(&domain)).await
        else {
            return Ok(());
        };
        let routing_model = model.map(Client::model).unwrap_or_default().to_owned();
        match resolved? {
            Ok(calls) => {
                let resolution =
                    Resolution { domain, routing, routing_model, other_requests: Vec::new() };
                self.send(question, resolution, calls).await
            }
            Err(without_model) => {
                let task = Task {
                    acceptance: Some(acceptance),
                    routing,
                    routing_model,
                    lookups: route.words.lookups,
                    without_model: Some(Draft { kind: Some(without_model), ..Default::default() }),
                    ..Default::default()
                };
                let key = Key::new(question, Kind::Task, &domain, Step::first_attempt().version(0));
                self.bus.write(&key, &task).await.map(drop)
            }
        }
    }

    /// Finishes what an earlier delivery decided, and says whether there was one. A model that is
    /// asked twice may choose differently, and two domains would then both work.
    async fn resume(&self, entry: &Entry) -> Result<bool> {
        let question = &entry.key.question;
        let first = Key::resolved(question, Kind::Request, 1);
        let (first, tasks) = tokio::try_join!(
            self.bus.get_confirmed::<SourceRequest>(&first),
            self.bus.history(question, Some(Kind::Task), entry.sequence, u64::MAX)
        )?;
        match first {
            Some(first) => self.send_other_requests(question, first).await.map(|()| true),
            None => Ok(!tasks.is_empty()),
        }
    }

    async fn send(
        &self,
        question: &str,
        resolution: Resolution,
        calls: Vec<(String, Call)>,
    ) -> Result<()> {
        let key = Key::resolved(question, Kind::Request, 1);
        let first = self.bus.get_or_write(&key, first_request(resolution, calls)).await?;
        self.send_other_requests(question, first).await
    }

    async fn send_other_requests(&self, question: &str, first: SourceRequest) -> Result<()> {
        let others = first.resolution.unwrap_or_default().other_requests;
        let send = |(request, n)| async move {
            self.bus.write(&Key::resolved(question, Kind::Request, n), &request).await
        };
        try_join_all(others.into_iter().zip(2..).map(send)).await.map(drop)
    }

    async fn decline(&self, question: &str, reason: &str) -> Result<()> {
        let error = Some(Error::new(Code::NoDomain, reason));
        let key = Key::new(question, Kind::Fault, Key::ROUTER, Step::first_attempt());
        self.bus.write(&key, &Fault { error, declined: true, ..Default::default() }).await.map(drop)
    }
}

impl Route<'_> {
    /// The call, with its domain, if the question is one that an owner has confirmed.
    async fn confirmed(&mut self) -> Result<Option<(String, Call)>> {
        let (known, accepted) = (self.words.known, self.words.accepted);
        let (request, mut domains) = (&accepted.request, known.domains_of(&accepted.caller));
        domains.retain(|it| {
            request.metric_query.is_none()
                && (request.domain.is_empty() || it.name == request.domain)
        });
        let mut recognised = known.recognise(&domains, &request.message, &accepted.now, &[]);
        if let Recognised::NeedsValues(mut wanted) = recognised {
            wanted.truncate(MAX_CONFIRMED_LOOKUPS);
            let receipts = timeout_at(accepted.instant_at(CHOOSE_BY), self.look_up(wanted)).await;
            let receipts = receipts.unwrap_or(Ok(Vec::new()))?;
            let found: Vec<_> = receipts.iter().filter_map(Found::from_receipt).collect();
            recognised = known.recognise(&domains, &request.message, &accepted.now, &found);
        }
        Ok(match recognised {
            Recognised::Call(domain, call) => Some((domain, Call::Confirmed(call))),
            _ => None,
        })
    }

    /// The domain, and what the model spent on choosing it. The inner error is why there is none.
    async fn choose(
        &mut self,
        model: Option<&Client>,
    ) -> Result<Result<(String, Option<Usage>), &'static str>> {
        let (known, accepted) = (self.words.known, self.words.accepted);
        let before = self.lookups;
        loop {
            match (choose::by_words(&mut self.words, self.lookups == before), model) {
                (Choice::LookUp(wanted), _) => {
                    let receipts = timeout_at(accepted.instant_at(CHOOSE_BY), self.look_up(wanted));
                    let receipts = receipts.await.unwrap_or(Ok(Vec::new()))?;
                    self.words.add_lookups(receipts);
                }
                (Choice::Unsure(hint), Some(client)) => {
                    let (named, usage) = model::choose(client, known, accepted).await;
                    let domain = named.unwrap_or_else(|| choose::guess(&self.words, hint));
                    return Ok(Ok((domain, Some(usage))));
                }
                (Choice::Unsure(hint), None) => {
                    return Ok(Ok((choose::guess(&self.words, hint), None)));
                }
                (Choice::Sure(domain), _) => return Ok(Ok((domain, None))),
                (Choice::Nobody(reason), _) => return Ok(Err(reason)),
            }
        }
    }

    /// The calls that answer the question, each with its domain. The inner error is what the asker
    /// gets if no model does better.
    async fn resolve(&mut self, domain: &str) -> Result<Result<Vec<(String, Call)>, draft::Kind>> {
        let (known, accepted) = (self.words.known, self.words.accepted);
        if let Some(query) = &accepted.request.metric_query {
            return Ok(Ok(vec![(domain.to_owned(), Call::Metric(query.clone()))]));
        }
        for _ in 0..MOST_READINGS {
            match known.next_step(
                domain,
                &accepted.request.message,
                &accepted.now,
                self.words.read(domain),
            ) {
                Next::Open(calls) => return Ok(Ok(calls)),
                Next::Stop(draft) => return Ok(Err(draft)),
                Next::LookUp(wanted) => {
                    let receipts = self.look_up(wanted).await?;
                    // The words may not be values at all, so a model can do without the lookup.
                    if let Some(error) = receipts.iter().find_map(|it| it.error.clone()) {
                        return Ok(Err(draft::Kind::Failure(error)));
                    }
                    self.words.add_lookups(receipts);
                }
            }
        }
        Ok(Err(direct::too_many_lookups()))
    }

    async fn look_up(&mut self, wanted: Vec<Lookup>) -> Result<Vec<Receipt>> {
        let (bus, question, first) = (self.bus, self.question, self.lookups + 1);
        self.lookups += wanted.len() as u32;
        let search = |(Lookup { domain, lookup }, n)| async move {
            let key = |kind| Key::new(question, kind, Key::ROUTER, Step::first_attempt().lookup(n));
            let request = request(domain, Call::Lookup(lookup));
            bus.call(&key(Kind::Request), &request, &key(Kind::Receipt)).await
        };
        free_slot_if_slow(try_join_all(wanted.into_iter().zip(first..).map(search))).await
    }
}

fn request(domain: String, call: Call) -> SourceRequest {
    let call = Some(SourceCall { host_id: None, kind: Some(call) });
    SourceRequest { call, domain, ..Default::default() }
}

/// The request `r1`, which lists the others. If no call is in the domain that was chosen, the
/// question becomes the first call's domain's.
fn first_request(mut resolution: Resolution, calls: Vec<(String, Call)>) -> SourceRequest {
    let is_involved = calls.iter().any(|(domain, _)| *domain == resolution.domain);
    let mut requests = calls.into_iter().map(|(domain, call)| request(domain, call));
    let first = requests.next().unwrap_or_default();
    if !is_involved {
        resolution.domain = first.domain.clone();
    }
    resolution.other_requests = requests.collect();
    SourceRequest { resolution: Some(resolution), ..first }
}
