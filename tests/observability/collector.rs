//! A receiver of OTLP over HTTP.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::HeaderMap;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use prost::Message;
use tokio::sync::watch;

use crate::harness::eventually;

#[derive(Clone, Debug)]
pub struct Span {
    pub trace: String,
    pub id: String,
    pub parent: String,
    /// `SERVICE: NAME`
    pub title: String,
    /// Its own and its resource's.
    pub attributes: BTreeMap<String, String>,
    /// Each as `TRACE-SPAN`.
    pub links: Vec<String>,
    pub has_failed: bool,
}

#[derive(Clone)]
pub struct Collector {
    pub url: String,
    /// While true, it takes requests and answers none.
    pub is_stuck: watch::Sender<bool>,
    pub requests: Arc<Mutex<Vec<(HeaderMap, Bytes)>>>,
}

impl Collector {
    /// On a thread of its own, so that it outlives the test that started it.
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let collector = Self { url, is_stuck: watch::Sender::new(false), requests: Arc::default() };
        let receive = async |State(it): State<Self>, headers: HeaderMap, body: Bytes| {
            it.is_stuck.subscribe().wait_for(|is_stuck| !is_stuck).await.unwrap();
            it.requests.lock().unwrap().push((headers, body));
        };
        let app = Router::new().route("/v1/traces", axum::routing::post(receive));
        let app = app.with_state(collector.clone());
        let serving =
            async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).await };
        std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serving));
        collector
    }

    pub fn spans(&self, trace: &str) -> Vec<Span> {
        let requests = self.requests.lock().unwrap().clone();
        requests
            .into_iter()
            .flat_map(|(_, body)| decode(body))
            .filter(|it| it.trace == trace)
            .collect()
    }

    /// The trace, once it has spans of these titles, as often as each is named, and every parent.
    pub async fn trace(&self, trace: &str, titles: &[&str]) -> Vec<Span> {
        eventually(&format!("{trace} had {titles:?}"), || async {
            let spans = self.spans(trace);
            let has = |title: &&str| {
                let wanted = titles.iter().filter(|it| *it == title).count();
                spans.iter().filter(|it| it.title == *title).count() >= wanted
            };
            let has_parent =
                |span: &Span| span.parent.is_empty() || spans.iter().any(|it| it.id == span.parent);
            (titles.iter().all(has) && spans.iter().all(has_parent)).then_some(spans)
        })
        .await
    }
}

fn decode(body: Bytes) -> Vec<Span> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let mut spans = Vec::new();
    for group in ExportTraceServiceRequest::decode(body).unwrap().resource_spans {
        let resource = group.resource.unwrap().attributes;
        for span in group.scope_spans.into_iter().flat_map(|scope| scope.spans) {
            let pairs = resource.iter().chain(&span.attributes).cloned();
            let attributes: BTreeMap<_, _> = pairs
                .map(|it| match it.value.unwrap().value.unwrap() {
                    Value::StringValue(text) => (it.key, text),
                    Value::IntValue(number) => (it.key, number.to_string()),
                    other => panic!("{other:?}"),
                })
                .collect();
            let links = span.links.iter();
            spans.push(Span {
                trace: hex(&span.trace_id),
                id: hex(&span.span_id),
                parent: hex(&span.parent_span_id),
                title: format!("{}: {}", attributes["service.name"], span.name),
                attributes,
                links: links
                    .map(|it| format!("{}-{}", hex(&it.trace_id), hex(&it.span_id)))
                    .collect(),
                has_failed: span.status.is_some_and(|it| it.code() == StatusCode::Error),
            });
        }
    }
    spans
}
