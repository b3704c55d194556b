//! What an operator sees: traces, logs, probes, and Prometheus with the shipped rules and dashboard.

mod collector;
mod probes;
mod prometheus;
mod traces;

use collector::Collector;
use plumbline_proto::{Answer, AskRequest};
use tokio::sync::OnceCell;

use crate::harness::Stack;
use crate::harness::model::Turn;
use crate::harness::shop::shop;
use crate::slack::stand_in::StandIn;

/// The shop with every role, prices and a collector.
struct Watched {
    stack: Stack,
    collector: Collector,
    slack: StandIn,
}

async fn watched() -> &'static Watched {
    static WATCHED: OnceCell<Watched> = OnceCell::const_new();
    WATCHED
        .get_or_init(async || {
            let (shop, collector, slack) = (shop().await, Collector::start(), StandIn::start());
            let app = shop.postgres.as_ref().map(|it| it.url("reader")).unwrap_or_default();
            let variables = [
                ("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url.as_str()),
                ("OTEL_EXPORTER_OTLP_HEADERS", "x-tenant=shop"),
                ("OTEL_RESOURCE_ATTRIBUTES", "deployment.environment.name=test"),
                ("PLUMBLINE_MODEL_PRICES", "specialist=3/15"),
                ("PLUMBLINE_POSTGRES_URL", &app),
                ("PLUMBLINE_POSTGRES_PASSWORD", "app-secret"),
                ("PLUMBLINE_SLACK_CHANNELS", "[{id: CSALES}]"),
                ("AGENT_API_TOKEN", "admin-key"),
                ("PLUMBLINE_API_KEYS", "[{key: marked-key, user: marked-user}]"),
            ];
            let stack = shop.own_stack(&[&variables[..], &slack.variables()].concat()).await;
            Watched { stack, collector, slack }
        })
        .await
}

fn to(domain: &str, message: &str) -> AskRequest {
    AskRequest { message: message.into(), domain: domain.into(), ..Default::default() }
}

impl Watched {
    /// Asks a domain whose model takes these turns.
    async fn play(&self, domain: &str, question: &str, turns: Vec<Turn>) -> Answer {
        shop().await.model.script("specialist", question, turns);
        self.stack.client_of("marked-key").ask(&to(domain, question)).await.unwrap()
    }
}

/// The status and body, or `None` if nothing answers.
async fn get(address: &str, path: &str) -> Option<(u16, String)> {
    static HTTP: std::sync::LazyLock<reqwest::Client> = std::sync::LazyLock::new(|| {
        // A pooled connection would end with the runtime of the test that opened it.
        plumbline_runtime::http_client().no_proxy().pool_max_idle_per_host(0).build().unwrap()
    });
    let response = HTTP.get(format!("http://{address}{path}")).send().await.ok()?;
    Some((response.status().as_u16(), response.text().await.ok()?))
}

/// The value of the series of this name that has all these labels.
pub async fn metric(address: &str, name: &str, labels: &[&str]) -> Option<f64> {
    let (_, text) = get(address, "/metrics").await?;
    let mut named = text.lines().filter(|line| line.starts_with(&format!("plumbline_{name}{{")));
    let line = named.find(|line| labels.iter().all(|label| line.contains(label)))?;
    line.rsplit(' ').next()?.parse().ok()
}
