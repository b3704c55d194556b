//! The shop with Slack and webhooks, on a ClickHouse of its own that the tests add rows to.

use std::sync::{Arc, Mutex};

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use plumbline_proto::SavedPost;
use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;

use super::stand_in::StandIn;
use crate::harness::model::Model;
use crate::harness::{Stack, shop};

pub const CHANNELS: &str = "[{id: CSALES}, {id: CBUSY}, {id: CARCHIVED}, {id: CPEOPLE, groups: [people]}, {id: UANN, groups: [people]}]";
const KEYS: &str =
    "[{key: analyst-key, user: analyst}, {key: people-key, user: clerk, groups: [people]}]";

/// What a webhook was sent: its path, headers and body.
pub type Delivery = (String, HeaderMap, SavedPost);
pub type Deliveries = Arc<Mutex<Vec<Delivery>>>;

pub struct Office {
    pub stack: Stack,
    pub slack: StandIn,
    pub model: Model,
    pub clickhouse: ClickHouse,
    webhooks: String,
    deliveries: Deliveries,
}

pub async fn office() -> &'static Office {
    static OFFICE: OnceCell<Office> = OnceCell::const_new();
    OFFICE
        .get_or_init(async || {
            let clickhouse = ClickHouse::start(include_str!("../shop/users.xml")).await;
            clickhouse.script(include_str!("../shop/schema.sql")).await;
            let (slack, model, deliveries) = (StandIn::start(), Model::start(), Deliveries::default());
            let base = receiver(deliveries.clone());
            let webhooks = format!(
                "[{{name: log, url: '{base}/log', token: hook-secret}}, {{name: flaky, url: '{base}/flaky'}}, \
                 {{name: moved, url: '{base}/moved'}}, {{name: hr, url: '{base}/log', groups: [people]}}, \
                 {{name: stalls, url: '{base}/stalls'}}]"
            );
            let variables = [&gateway(&webhooks)[..], &slack.variables()].concat();
            let stack = shop::start(&clickhouse, &model, &variables).await;
            Office { stack, slack, model, clickhouse, webhooks, deliveries }
        })
        .await
}

fn gateway(webhooks: &str) -> [(&str, &str); 6] {
    [
        ("AGENT_API_TOKEN", "admin-key"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("PLUMBLINE_SLACK_CHANNELS", CHANNELS),
        ("PLUMBLINE_SLACK_TOKEN", "service-secret"),
        ("PLUMBLINE_WEBHOOKS", webhooks),
        ("PLUMBLINE_SAVED_MIN_SECONDS", "2"),
    ]
}

impl Office {
    pub fn gateway_variables(&self) -> [(&str, &str); 6] {
        gateway(&self.webhooks)
    }

    /// What the webhooks were sent of the saved question of this name.
    pub fn deliveries(&self, name: &str) -> Vec<Delivery> {
        let all = self.deliveries.lock().unwrap();
        all.iter().filter(|it| it.2.saved.as_ref().unwrap().name == name).cloned().collect()
    }
}

pub fn receiver(deliveries: Deliveries) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let app = Router::new().route("/{path}", axum::routing::post(receive)).with_state(deliveries);
    let serving =
        async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).await };
    std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serving));
    base
}

async fn receive(
    State(deliveries): State<Deliveries>,
    Path(path): Path<String>,
    headers: HeaderMap,
    Json(post): Json<SavedPost>,
) -> Response {
    let is_first = {
        let mut all = deliveries.lock().unwrap();
        all.push((path.clone(), headers, post));
        all.iter().filter(|it| it.0 == path).count() == 1
    };
    match path.as_str() {
        "moved" => Redirect::temporary("/log").into_response(),
        "flaky" if is_first => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        "stalls" if is_first => std::future::pending().await,
        _ => StatusCode::NO_CONTENT.into_response(),
    }
}
