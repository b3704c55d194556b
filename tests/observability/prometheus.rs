//! The shipped rules and dashboard, on real Prometheus.

use std::collections::BTreeSet;
use std::process::Command;

use plumbline_devstack::{Port, Process, Stop};
use plumbline_proto::Verdict;
use serde_json::{Value, json};

use super::{get, watched};
use crate::harness::model::{Turn, call, query, say};
use crate::harness::{eventually, expect, repository, scratch};

fn shipped(name: &str) -> String {
    std::fs::read_to_string(repository("deploy/observability").join(name)).unwrap()
}

struct Prometheus {
    port: Port,
    _process: Process,
}

impl Prometheus {
    fn start(targets: &[String]) -> Self {
        let (folder, port) = (scratch(), Port::reserve().unwrap());
        let settings = json!({
            "global": { "scrape_interval": "1s", "evaluation_interval": "1s" },
            "rule_files": [repository("deploy/observability/alerts.yaml")],
            "scrape_configs": [{ "job_name": "plumbline", "static_configs": [{ "targets": targets }] }],
        });
        std::fs::write(folder.join("prometheus.yml"), settings.to_string()).unwrap();
        let mut command = Command::new("prometheus");
        command
            .current_dir(&folder)
            .args(["--config.file=prometheus.yml", "--storage.tsdb.path=data"]);
        command.arg(format!("--web.listen-address={}", port.address));
        Self {
            port,
            _process: Process::spawn(command, Stop::Terminate, &folder.join("log")).unwrap(),
        }
    }

    async fn api(&self, path: &str) -> Option<Value> {
        let (status, body) =
            get(&self.port.address.to_string(), &format!("/api/v1/{path}")).await?;
        assert_ne!(status / 100, 4, "{body}");
        Some(serde_json::from_str::<Value>(&body).ok()?["data"].take())
    }

    /// Waits until the query gives a number.
    async fn gives(&self, query: &str) {
        let query_text: String = form_urlencoded::byte_serialize(query.as_bytes()).collect();
        eventually(&format!("there was data for {query}"), || async {
            let data = self.api(&format!("query?query={query_text}")).await?;
            let mut values = data["result"].as_array()?.iter().map(|it| it["value"][1].as_str());
            values.any(|it| it.unwrap().parse::<f64>().unwrap().is_finite()).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn prometheus_gets_data_for_every_panel_and_every_slo() {
    let it = watched().await;
    let targets: Vec<String> = it.stack.metrics_addresses().into_values().collect();
    let prometheus = Prometheus::start(&targets);
    prometheus.gives(&format!("sum(plumbline_ready) == {}", targets.len())).await;

    // No other test asks this domain, so its figures are known.
    let play = async |question, turns| it.play("stock", question, turns).await;
    let count = vec![query("SELECT count() FROM shop.parcels"), say("2 parcels.")];
    expect(&play("Chart the parcels", count).await, Verdict::Traced);
    let decline = call("decline", json!({ "reason": "Nothing holds that." }));
    expect(&play("Chart the weather", vec![decline]).await, Verdict::Declined);
    expect(&play("Chart a failure", vec![Turn::Fail]).await, Verdict::Failed);
    it.slack.ask("CSALES", None, "<@UBOT> revenue in March 2026").await;

    let dashboard: Value = serde_json::from_str(&shipped("dashboard.json")).unwrap();
    for panel in dashboard["panels"].as_array().unwrap().iter().filter(|it| it["type"] != "row") {
        for target in panel["targets"].as_array().unwrap() {
            let query = target["expr"].as_str().unwrap();
            let query = query.replace("$__rate_interval", "5m").replace("$__range", "6h");
            prometheus.gives(&query.replace("$namespace", ".*").replace("$role", ".*")).await;
        }
    }

    for fact in [
        // Nine roles and the answers. Each threshold is a bucket that the role has.
        "count(count by (slo) (plumbline:slo_bad:rate5m and on (slo) plumbline:slo_objective)) == 10",
        // One of three failed, against a budget of 1%. The decline is no error.
        r#"abs(plumbline:slo_burn{slo="specialist", domain="stock", window="5m"} - 100 / 3) < 3"#,
        r#"plumbline:slo_burn{slo="answers", window="3d"} > 0"#,
        r#"plumbline:slo_burn{slo="slack", window="5m"} == 0"#,
        r#"plumbline_answers_total{verdict="declined"} == 1 and on () plumbline_answer_seconds_count{outcome="refused"} == 1"#,
        // Three replies of 100 and 10 tokens, at $3 and $15 a million.
        r#"abs(sum(plumbline_model_tokens_total{domain="stock"} * on (model, type) plumbline_model_token_price_dollars) - 0.00135) < 1e-9"#,
        r#"count(plumbline_chore_ok{chore!~"trim|history"} == 1) == 8"#,
    ] {
        prometheus.gives(fact).await;
    }

    let rules = shipped("alerts.yaml");
    let words = rules.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    for name in words.filter(|word| word.starts_with("plumbline_")).collect::<BTreeSet<_>>() {
        prometheus.gives(name).await;
    }
    let groups = prometheus.api("rules").await.unwrap();
    for group in groups["groups"].as_array().unwrap() {
        for rule in group["rules"].as_array().unwrap() {
            assert_eq!(rule["health"], "ok", "{rule}");
        }
    }
}

#[test]
fn promtool_passes_the_tests_of_the_rules() {
    let tests = repository("deploy/observability/alerts.test.yaml");
    let output = Command::new("promtool").args(["test", "rules"]).arg(tests).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_alert_has_a_test_and_a_section_of_the_runbook() {
    let (rules, tests) = (shipped("alerts.yaml"), shipped("alerts.test.yaml"));
    let page = std::fs::read_to_string(repository("docs/reference/slos.md")).unwrap();
    let headings = page.lines().filter_map(|line| line.strip_prefix("### "));
    let anchors: Vec<_> = headings.map(|it| it.to_lowercase().replace(' ', "-")).collect();
    for alert in rules.split("- alert: ").skip(1) {
        let name = alert.lines().next().unwrap();
        let anchor = alert.split_once("docs/reference/slos.md#").unwrap().1.lines().next().unwrap();
        assert!(anchors.iter().any(|it| it == anchor) && page.contains(name), "{name}");
        assert!(tests.contains(&format!("- alertname: {name}\n")), "{name}");
    }
}
