//! Every route, as each kind of caller.

use serde_json::{Value, json};

use super::{NO_MODEL, json_of, send, send_as};
use crate::harness::demo;
use crate::harness::shop::shop;

const ROUTES: &str = include_str!("routes.txt");
const KEYS: &str = "[{key: ann, user: ann}, {key: bo, user: bo}, {key: sam, user: sam, groups: [sales-data], role: owner}, {key: clerk, user: clerk, groups: [people]}]";

fn routes() -> impl Iterator<Item = (String, Vec<&'static str>)> {
    let lines = ROUTES
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines.map(|words| (words[..2].join(" "), words[2..].to_vec()))
}

#[test]
fn the_table_has_every_route_of_the_gateway() {
    let fits = |pattern: &str, path: &str| {
        let (pattern, path) = (pattern.split('/'), path.split('?').next().unwrap().split('/'));
        pattern.clone().count() == path.clone().count()
            && pattern.zip(path).all(|(a, b)| a == b || a.starts_with('{'))
    };
    // A test of the gateway holds this list to its router.
    let listed = include_str!("../../services/gateway/openapi/routes.yaml")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let offered: Vec<&str> = listed.map(|line| line.split_once(": ").unwrap().0).collect();
    assert!(offered.len() > 30);
    for pattern in offered {
        assert!(routes().any(|(route, _)| fits(pattern, &route)), "routes.txt lacks {pattern}");
    }
}

#[tokio::test]
async fn each_route_gives_nobody_an_asker_an_owner_and_an_admin_their_due() {
    let variables = [
        ("AGENT_API_TOKEN", "admin"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("AGENT_CONVERSATION_PERSISTENCE", "true"),
        ("PLUMBLINE_WRITER_USER", "writer"),
        ("PLUMBLINE_WRITER_PASSWORD", "writer-secret"),
    ];
    let stack = shop().await.own_stack(&[&variables[..], &NO_MODEL].concat()).await;
    let ask = async |key, message| {
        json_of(send_as(&stack, key, "POST /api/v1/agent", &json!({ "message": message })).await)
            .await
    };
    let answer = ask("ann", "revenue").await;
    let [id, conversation] = ["id", "conversationId"].map(|name| answer[name].as_str().unwrap());
    // Each route takes its own fields from it.
    let body = json!({
        "message": "returns", "sql": "SELECT 1", "answerId": id, "rating": "RATING_UP", "title": "Mine",
        "jsonrpc": "2.0", "id": "1", "method": "ping", "metric": "revenue", "reason": "Counted twice",
        "metrics": ["returns"],
    });
    let mut faults = Vec::new();
    for (route, expected) in routes() {
        let route = route.replace("{id}", id).replace("{conversation}", conversation);
        let mut statuses = vec![send(&stack, &route, &[], &body).await.status()];
        for key in ["ann", "bo", "sam", "admin"] {
            statuses.push(send_as(&stack, key, &route, &body).await.status());
        }
        if statuses.iter().map(|it| it.as_str()).ne(expected) {
            faults.push(format!("{route}: {statuses:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");

    // Sharing gives nobody a domain that they may not ask.
    let wages =
        format!("/api/v1/answers/{}", ask("clerk", "wage bill").await["id"].as_str().unwrap());
    json_of(send_as(&stack, "clerk", &format!("POST {wages}/share"), &Value::Null).await).await;
    for (key, end, status) in [
        ("bo", "", 403),
        ("bo", "/receipts/r1/export", 403),
        ("bo", "/share", 403),
        ("admin", "", 200),
    ] {
        assert_eq!(
            send_as(&stack, key, &format!("GET {wages}{end}"), &Value::Null).await.status(),
            status,
            "{key} {end}"
        );
    }
    stack.stop().await;
}

#[tokio::test]
async fn another_sites_page_cannot_drive_a_gateway_on_loopback() {
    let (stack, body) = (demo().await, json!({ "sql": "SELECT 1" }));
    for (header, status) in [
        (("origin", stack.url.as_str()), 200),
        (("origin", "http://localhost:2"), 403),
        (("sec-fetch-site", "cross-site"), 403),
        (("host", "rebound.invalid"), 403),
    ] {
        assert_eq!(
            send(stack, "POST /api/v1/query", &[header], &body).await.status(),
            status,
            "{header:?}"
        );
    }
}

#[tokio::test]
async fn grpcurl_meets_the_same_rights_on_each_method() {
    let variables = [("AGENT_API_TOKEN", "admin"), ("PLUMBLINE_API_KEYS", KEYS)];
    let stack = shop().await.own_stack(&[&variables[..], &NO_MODEL].concat()).await;
    let question = json!({ "message": "revenue" });
    let id =
        json_of(send_as(&stack, "ann", "POST /api/v1/agent", &question).await).await["id"].clone();
    let (open, private) = (["OK"; 4], ["OK", "NotFound", "NotFound", "NotFound"]);
    let denied = "PermissionDenied";
    for (method, body, expected) in [
        ("Ask", question.clone(), open),
        ("AskStream", question, open),
        ("Query", json!({ "sql": "SELECT 1" }), open),
        ("QueryMetric", json!({ "metrics": ["revenue"] }), open),
        ("GetAnswer", json!({ "id": id }), private),
        ("WatchAnswer", json!({ "id": id }), private),
        ("Cancel", json!({ "id": id }), private),
        ("Replay", json!({ "id": id }), private),
        ("GiveFeedback", json!({ "answerId": id, "rating": "RATING_UP" }), private),
        ("ListDeadLetters", json!({}), [denied, denied, denied, "OK"]),
        ("RetryDeadLetter", json!({ "id": "1" }), [denied, denied, denied, "NotFound"]),
        (
            "Confirm",
            json!({ "answerId": id, "actionId": "r1" }),
            ["PermissionDenied", "PermissionDenied", "PermissionDenied", "NotFound"],
        ),
    ] {
        let callers = ["nobody", "ann", "bo", "sam", "admin"];
        for (key, code) in callers.into_iter().zip(["Unauthenticated"].into_iter().chain(expected))
        {
            let mut grpcurl = tokio::process::Command::new("grpcurl");
            grpcurl.args([
                "-plaintext",
                "-H",
                &format!("authorization: Bearer {key}"),
                "-d",
                &body.to_string(),
            ]);
            grpcurl.args([
                stack.url.replace("http://", ""),
                format!("plumbline.v1.AgentService/{method}"),
            ]);
            let output = grpcurl.output().await.unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let holds = if code == "OK" {
                output.status.success()
            } else {
                said.contains(&format!("Code: {code}"))
            };
            assert!(holds, "{method} as {key}: {said}");
        }
    }
    stack.stop().await;
}
