//! A provider's tokens on the API, and its sign-in on the page.

use reqwest::Response;
use serde_json::{Value, json};

use super::provider::{Provider, new_key, sign, sign_with_rsa, too_many_groups};
use super::{NO_MODEL, browser, json_of, send, send_as};
use crate::harness::shop::shop;
use crate::harness::{Stack, eventually};

/// The test takes the place of a proxy at this address, and dials the stack instead.
const PUBLIC_URL: &str = "http://localhost:1";

#[tokio::test]
async fn a_providers_tokens_and_sign_in_give_a_user_groups_and_a_role() {
    let provider = Provider::start().await;
    let variables = [
        ("CHM_FEATURE_AGENT_ACCESS", "authenticated"),
        ("PLUMBLINE_OIDC_ISSUER", &provider.issuer),
        ("PLUMBLINE_OIDC_CLIENT_ID", "plumbline"),
        ("PLUMBLINE_OIDC_CLIENT_SECRET", "client-secret"),
        ("PLUMBLINE_OIDC_ALLOWED_TENANTS", "ours"),
        ("PLUMBLINE_OIDC_SCOPES", "openid profile User.Read"),
        ("PLUMBLINE_OIDC_MCP_SCOPES", "openid ask"),
        ("PLUMBLINE_OIDC_ADMIN_GROUPS", "platform"),
        ("PLUMBLINE_OIDC_OWNER_GROUPS", "sales-data"),
        ("PLUMBLINE_SESSION_SECRET", "session-secret-of-thirty-two-bytes"),
        ("PLUMBLINE_PUBLIC_URL", PUBLIC_URL),
    ];
    let stack = shop().await.own_stack(&[&variables[..], &NO_MODEL].concat()).await;
    tokens_are_checked(&stack, &provider).await;
    an_mcp_client_finds_the_provider_and_uses_its_token(&stack, &provider).await;
    a_sign_in_lasts_until_the_sign_out(&stack).await;

    *provider.key.lock().unwrap() = new_key();
    let rotated = provider.token(json!({}));
    let works = async || {
        send_as(&stack, &rotated, "GET /api/v1/hosts", &Value::Null).await.error_for_status().ok()
    };
    eventually("the provider's new key was fetched", works).await;

    let log = std::fs::read_to_string(stack.folder.join(".plumbline/logs/gateway.log")).unwrap()
        + &stack.log();
    assert!(
        ["client-secret", "session-secret", &rotated].iter().all(|secret| !log.contains(secret)),
        "{log}"
    );
    stack.stop().await;
}

async fn an_mcp_client_finds_the_provider_and_uses_its_token(stack: &Stack, provider: &Provider) {
    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    let refused = send(stack, "POST /mcp", &[], &list).await;
    assert_eq!(refused.status(), 401);
    let challenge = refused.headers()["www-authenticate"].to_str().unwrap();
    let path = challenge.strip_prefix(&format!(r#"Bearer resource_metadata="{PUBLIC_URL}"#));
    let route = format!("GET {}", path.unwrap().trim_end_matches('"'));
    let metadata = json_of(send(stack, &route, &[], &Value::Null).await).await;
    assert_eq!(metadata["resource"], format!("{PUBLIC_URL}/mcp"));
    assert_eq!(metadata["authorization_servers"], json!([provider.issuer]));
    assert_eq!(metadata["scopes_supported"], json!(["openid", "ask"]));

    for (audience, status) in
        [(&metadata["resource"], 200), (&json!("http://localhost:2/mcp"), 401)]
    {
        let token = provider.token(json!({ "aud": audience }));
        assert_eq!(send_as(stack, &token, "POST /mcp", &list).await.status(), status);
    }
}

async fn tokens_are_checked(stack: &Stack, provider: &Provider) {
    for (groups, role, wages) in [
        (json!(["people"]), "ROLE_ASKER", "VERDICT_GOVERNED"),
        (Value::from_iter((0..500).map(|n| format!("{n:036}"))), "ROLE_ASKER", "VERDICT_DECLINED"),
        (json!("sales-data"), "ROLE_OWNER", "VERDICT_DECLINED"),
        (json!(["sales-data", "platform"]), "ROLE_ADMIN", "VERDICT_GOVERNED"),
    ] {
        let token = provider.token(json!({ "groups": groups }));
        let session =
            json_of(send_as(stack, &token, "GET /api/v1/session", &Value::Null).await).await;
        assert_eq!(
            [&session["user"], &session["name"], &session["role"]],
            ["oidc:u1", "Una", role]
        );
        let answer =
            send_as(stack, &token, "POST /api/v1/agent", &json!({ "message": "wage bill" })).await;
        assert_eq!(json_of(answer).await["verdict"], wages);
    }
    let claims = provider.claims(json!({}));
    assert_eq!(
        send_as(stack, &sign_with_rsa(&claims), "GET /api/v1/hosts", &Value::Null).await.status(),
        200
    );
    let of_other_tenant = provider.token(json!({ "tid": "theirs", "groups": ["platform"] }));
    let refused = send_as(stack, &of_other_tenant, "GET /api/v1/hosts", &Value::Null).await;
    assert_eq!(refused.status(), 403);
    assert!(refused.text().await.unwrap().contains("NOT_ADMITTED"));
    let under = |algorithm| sign(&provider.key.lock().unwrap(), algorithm, &claims);
    for (token, reason) in [
        (provider.token(json!({ "exp": 1000 })), "has expired"),
        (provider.token(json!({ "exp": null })), "nor a JWT"),
        (provider.token(too_many_groups()), "too many"),
        (provider.token(json!({ "tid": "theirs", "iss": claims["iss"] })), "another issuer"),
        (provider.token(json!({ "nbf": 99_999_999_999_u64 })), "not valid yet"),
        (provider.token(json!({ "aud": ["other"] })), "another audience"),
        (provider.token(json!({ "iss": "http://localhost:2" })), "another issuer"),
        (provider.token(json!({ "sub": "" })), "names no user"),
        (sign(&new_key(), "ES256", &claims), "not signed by the provider"),
        (under("RS256"), "not signed by the provider"),
        (under("none"), "not allowed"),
        (under("HS256"), "not allowed"),
        ("a.b.c".to_owned(), "nor a JWT"),
    ] {
        let refused = send_as(stack, &token, "GET /api/v1/hosts", &Value::Null).await;
        assert_eq!(refused.status(), 401, "{reason}");
        assert!(refused.text().await.unwrap().contains(reason), "{reason}");
    }
}

async fn a_sign_in_lasts_until_the_sign_out(stack: &Stack) {
    let header = |response: &Response, name| response.headers()[name].to_str().unwrap().to_owned();
    let cookie =
        |response: &Response| header(response, "set-cookie").split(';').next().unwrap().to_owned();
    let with = async |cookie: &str, route: &str| {
        send(stack, route, &[("cookie", cookie)], &json!({ "message": "wage bill" })).await
    };

    let (login, other) =
        (with("", "GET /auth/login?next=/agents/metrics").await, with("", "GET /auth/login").await);
    assert!(header(&login, "location").contains("prompt=login"));
    let back = browser().get(header(&login, "location")).send().await.unwrap();
    let callback = header(&back, "location").replace(PUBLIC_URL, "GET ");
    assert_eq!(with(&cookie(&other), &callback).await.status(), 401);
    let done = with(&cookie(&login), &callback).await;
    assert_eq!(header(&done, "location"), "/agents/metrics");
    assert!(header(&done, "set-cookie").contains("HttpOnly; SameSite=Lax"));
    assert_eq!(with(&cookie(&login), &callback).await.status(), 401);

    let session = cookie(&done);
    assert!(session.len() < 1000, "{session}");
    assert_eq!(
        json_of(with(&session, "POST /api/v1/agent").await).await["verdict"],
        "VERDICT_GOVERNED"
    );
    assert_eq!(with(&session.replacen('=', "=W", 1), "POST /api/v1/agent").await.status(), 401);
    let foreign = [("cookie", &*session), ("origin", "http://localhost:2")];
    assert_eq!(send(stack, "POST /auth/logout", &foreign, &Value::Null).await.status(), 403);
    assert_eq!(with(&session, "POST /auth/logout").await.status(), 303);
    assert_eq!(with(&session, "POST /api/v1/agent").await.status(), 401);
}
