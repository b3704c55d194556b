//! The web page: its files, its routes, and the tests of web/tests, which drive it in Chromium.

use plumbline_proto::Receipt;
use serde_json::{Value, json};

use crate::harness::model::{Model, Turn, call, query, say};
use crate::harness::shop::shop;
use crate::harness::{Stack, code, commit_all, repository, rows};
use crate::slack::office::receiver;

const KEYS: &str = "[{key: ann-key, user: ann}, {key: bo-key, user: bo}, {key: owner-key, user: sam, groups: [sales-data], role: owner}]";

#[tokio::test]
async fn the_page_and_its_assets_are_served_to_anyone_under_a_strict_policy() {
    let url = &shop().await.stack.url;
    let page = reqwest::get(format!("{url}/agents?host=0")).await.unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
    let html = page.text().await.unwrap();
    let assets: Vec<&str> = html.split('"').filter(|it| it.starts_with("/agents/")).collect();
    assert_eq!(assets.len(), 3, "{html}");
    let status = async |path| reqwest::get(format!("{url}{path}")).await.unwrap().status();
    for path in assets.into_iter().chain(["/", "/agents/metrics"]) {
        assert_eq!(status(path).await, 200, "{path}");
    }
    assert_eq!(status("/agents/assets/missing.js").await, 404);
}

#[tokio::test]
async fn the_pages_routes_keep_to_the_callers_rights() {
    let stack = &shop().await.stack;
    let dashboards = ["/api/v1/dashboards", "/api/v1/dashboards/chart?title=Queries/second"];
    for route in ["/api/v1/hosts", "/api/v1/catalogue"].iter().chain(&dashboards) {
        assert_eq!(code(stack.client_of("nobody").get::<Value>(route).await), "UNAUTHENTICATED");
    }
    let analyst = stack.client_of("analyst-key");
    for route in dashboards {
        assert_eq!(code(analyst.get::<Value>(route).await), "FORBIDDEN");
    }
    let hosts: Value = analyst.get("/api/v1/hosts").await.unwrap();
    assert_eq!(hosts, json!({ "hosts": [{ "id": 0 }] }));
    for (key, sees) in [("analyst-key", false), ("people-key", true), ("admin-key", true)] {
        let catalogue: Value = stack.client_of(key).get("/api/v1/catalogue").await.unwrap();
        let text = catalogue.to_string();
        assert!(text.contains("sum(total)") && text.contains("revenue by month"), "{text}");
        assert_eq!(text.contains("salaries"), sees, "{key}");
    }

    let sre = stack.client_of("sre-key");
    let pages: Receipt = sre.get(dashboards[0]).await.unwrap();
    assert!(rows(&pages).iter().any(|row| row.starts_with("Overview|")), "{pages:?}");
    assert_eq!(code(sre.get::<Value>("/api/v1/dashboards/chart?title=Nil").await), "NOT_FOUND");
    assert!(sre.get::<Value>("/api/v1/dashboards?hostId=7").await.is_err());
}

#[tokio::test]
async fn the_page_works_in_chromium() {
    let shop = shop().await;
    script(&shop.model);
    let webhooks = format!("[{{name: log, url: '{}/log'}}]", receiver(Default::default()));
    let variables = [
        ("AGENT_API_TOKEN", "admin-key"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("LLM_MODEL_ROUTER", "off"),
        ("LLM_MODEL_SURGEON", "off"),
        ("LLM_EXTRA_MODELS", "second"),
        ("PLUMBLINE_WEBHOOKS", &webhooks),
        ("PLUMBLINE_WRITER_USER", "writer"),
        ("PLUMBLINE_WRITER_PASSWORD", "writer-secret"),
        ("PLUMBLINE_CONTROL_USER", "control"),
        ("PLUMBLINE_CONTROL_PASSWORD", "control-secret"),
        ("AGENT_ENABLE_CONTROL_TOOLS", "true"),
    ];
    // web/tests/browser/provider.ts listens on both.
    let [issuer, public] =
        [(); 2].map(|()| format!("http://127.0.0.1:{}", plumbline_devstack::free_port().unwrap()));
    let addresses = [("PLUMBLINE_OIDC_ISSUER", &*issuer), ("PLUMBLINE_PUBLIC_URL", &*public)];
    let sign_in = [
        ("PLUMBLINE_OIDC_CLIENT_ID", "plumbline"),
        ("PLUMBLINE_OIDC_CLIENT_SECRET", "client secret: 100%"),
        ("PLUMBLINE_OIDC_ALLOWED_DOMAINS", "corp.example"),
        ("PLUMBLINE_SESSION_SECRET", "session-secret-of-thirty-two-bytes"),
    ];
    let stack = shop.own_stack(&[&variables[..], &addresses, &sign_in].concat()).await;
    add_a_draft(&stack).await;
    let keeping = shop
        .own_stack(&[&variables[..], &[("AGENT_CONVERSATION_PERSISTENCE", "true")]].concat())
        .await;
    let mut make = tokio::process::Command::new("make");
    make.arg("test-page").current_dir(repository("")).env("PLUMBLINE_URL", &stack.url);
    let output =
        make.envs(addresses).env("PLUMBLINE_HISTORY_URL", &keeping.url).output().await.unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}

async fn add_a_draft(stack: &Stack) {
    let context = stack.folder.join(".plumbline/context");
    let file = context.join("domains/sales/tables/orders.yaml");
    let draft = "  - {name: ticket_spread, expr: max(total) - min(total), draft: true}\n";
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + draft).unwrap();
    commit_all(&context);
    assert!(stack.run(&["context", "publish", ".plumbline/context"]).await.ok);
}

/// The model's side of the questions in web/tests/browser.
fn script(model: &Model) {
    let script = |question, turns: &[Turn]| model.script("specialist", question, turns.to_vec());
    let steps = json!([
        { "title": "Find the orders", "status": "completed" },
        { "title": "Think it over", "status": "in_progress" },
    ]);
    let plan = call("update_plan", json!({ "steps": steps }));
    script("Ponder the orders", &[plan, query("SELECT count() FROM shop.orders"), Turn::Hang]);

    let choices = json!({ "question": "Which country?", "choices": ["Chile", "Norway"] });
    script("Pick some orders", &[call("ask_user", choices)]);
    script("Norway", &[say("Norway it is.")]);

    let sql = "SELECT concat('<img src=/cell>', country) AS label, \
               toUInt64(9007199254740993) - (country = 'Kenya') + (country = 'Chile') AS n \
               FROM shop.orders GROUP BY country ORDER BY country";
    let text = "Größe ✓ **9007199254740993** <script>document.title = 'ran'</script> \
                ![picture](/picture) [link](javascript:void)";
    let chart = call("query_and_visualize", json!({ "sql": sql, "kind": "bar" }));
    script("Decorate the orders", &[chart, say(text)]);

    script(
        "takings in March 2026",
        &[call("decline", json!({ "reason": "That is no metric here." }))],
    );

    let splendid = query("SELECT count() AS splendid FROM shop.orders WHERE total > 100");
    script("Count the splendid orders", &[splendid, say("{{table r1}}")]);

    let optimize = call("optimize_table", json!({ "table": "shop.salaries" }));
    script("Please optimize the merges and parts on the server", &[optimize, say("Proposed.")]);
}
