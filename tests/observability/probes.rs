//! Liveness, readiness and queue lag, while things go wrong.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_client::Method;
use plumbline_devstack::{Port, Process, Stop};
use plumbline_proto::{AskRequest, Verdict};

use super::collector::Collector;
use super::{get, metric, to};
use crate::harness::model::Turn;
use crate::harness::shop::shop;
use crate::harness::{code, eventually, expect, program, scratch};

/// One of the stack's processes, stopped until this is dropped.
struct Frozen(Pid);

impl Frozen {
    fn new(pid: i32) -> Self {
        kill(Pid::from_raw(pid), Signal::SIGSTOP).unwrap();
        Self(Pid::from_raw(pid))
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        kill(self.0, Signal::SIGCONT).ok();
    }
}

/// Waits until `/readyz` says this, and checks that the service is live meanwhile.
async fn becomes(address: &str, status: u16, reason: &str) {
    eventually(&format!("{address} said {reason}"), || async {
        get(address, "/readyz").await.filter(|it| it.0 == status && it.1.contains(reason))
    })
    .await;
    assert_eq!(get(address, "/livez").await.unwrap().0, 200);
}

#[tokio::test]
async fn a_service_is_live_but_not_ready_before_it_has_connected() {
    let (folder, nats, own) = (scratch(), Port::reserve().unwrap(), Port::reserve().unwrap());
    let (mut command, address) = (program(&folder), own.address.to_string());
    command.args(["serve", "critic"]).env("PLUMBLINE_METRICS_LISTEN", &address);
    command.env("PLUMBLINE_NATS_URL", nats.address.to_string());
    let _critic = Process::spawn(command, Stop::Terminate, &folder.join("critic.log")).unwrap();
    becomes(&address, 503, "not connected").await;
    assert_eq!(metric(&address, "ready", &[r#"role="critic""#]).await, Some(0.0));
}

#[test]
fn a_bad_address_stops_a_service_and_names_its_variable() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (name, value) in [
        ("PLUMBLINE_METRICS_LISTEN", "9464"),
        ("PLUMBLINE_METRICS_LISTEN", &taken.local_addr().unwrap().to_string()),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "localhost:4318"),
    ] {
        let output =
            program(&scratch()).args(["serve", "critic"]).env(name, value).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(name), "{said}");
    }
}

#[tokio::test]
async fn probes_and_lag_tell_of_each_outage_and_a_drain_ends_with_its_spans_sent() {
    let (shop, collector) = (shop().await, Collector::start());
    collector.is_stuck.send_replace(true);
    let variables =
        [("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.url), ("PLUMBLINE_DRAIN_SECONDS", "120")];
    let stack = shop.own_stack(&variables).await;
    let (at, client) = (stack.metrics_addresses(), stack.client());
    let failures = metric(&at["critic"], "answer_seconds_count", &[r#"outcome="error""#]).await;
    assert_eq!(failures, Some(0.0), "a series that alerts use is there from the start");

    // A collector that never answers holds up no question.
    let answer = stack.ask("revenue in March 2026").await;
    expect(&answer, Verdict::Governed);
    assert!(collector.spans(&answer.id).is_empty());
    collector.is_stuck.send_replace(false);

    // The critic's timers are no lag.
    let gauge = async |name, labels: &[&str]| metric(&at["gateway"], name, labels).await;
    let timers = r#"queue="critic-accepted""#;
    let held = async || gauge("queue_entries", &[timers, "held"]).await.filter(|it| *it == 1.0);
    eventually("the timer was held", held).await;
    assert_eq!(gauge("queue_lag_seconds", &[timers]).await, Some(0.0));

    // A frozen specialist's last pull may still take some entries, so questions keep coming.
    let (frozen, stock) = (Frozen::new(stack.pid("stock")), r#"queue="specialist-stock-task""#);
    eventually("the gateway saw the lag", || async {
        client
            .start(&AskRequest { no_model: true, ..to("stock", "Is anyone at home?") })
            .await
            .unwrap();
        gauge("queue_lag_seconds", &[stock]).await.filter(|lag| *lag > 0.0)
    })
    .await;
    assert!(gauge("queue_entries", &[stock, "waiting"]).await.unwrap() >= 1.0);
    drop(frozen);
    let caught_up = async || gauge("queue_lag_seconds", &[stock]).await.filter(|lag| *lag == 0.0);
    eventually("the specialist caught up", caught_up).await;

    let frozen = Frozen::new(stack.pid("nats"));
    futures::future::join_all(at.values().map(|it| becomes(it, 503, "NATS is away"))).await;
    assert_eq!(code(client.ask(&to("sales", "revenue")).await), "UNAVAILABLE");
    let failures = [r#"operation="ask""#, r#"outcome="error""#];
    let counted =
        async || gauge("operation_seconds_count", &failures).await.filter(|it| *it == 1.0);
    eventually("the gateway counted its failure", counted).await;
    drop(frozen);
    futures::future::join_all(at.values().map(|it| becomes(it, 200, "ok"))).await;

    let question = "Hang through a drain";
    shop.model.script("specialist", question, [Turn::Hang]);
    let id = client.start(&to("sales", question)).await.unwrap().id;
    let is_asked = async || shop.model.requests("specialist", question).pop();
    eventually("the model was asked", is_asked).await;
    kill(Pid::from_raw(stack.pid("sales")), Signal::SIGTERM).unwrap();
    becomes(&at["sales"], 503, "draining").await;
    // Its last span ends as the process does.
    client
        .send(client.request(Method::POST, &format!("/api/v1/answers/{id}/cancel")))
        .await
        .unwrap();
    collector.trace(&id, &["specialist-sales: process task"]).await;
    becomes(&at["sales"], 200, "ok").await;
    stack.stop().await;
}
