//! The real server behind a proxy that passes on only some URL parameters, as chproxy does.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Uri, header};
use plumbline_proto::{Code, FenceOutcome};
use tokio_util::task::AbortOnDropHandle;

use super::{ask, config, job, server, shown};
use crate::{Config, Job, Scope, Warehouse};

const COUNT: &str = "SELECT count() FROM shop.orders";

struct Proxy {
    url: String,
    /// A parameter is dropped if its name starts with one of these.
    dropped: Arc<Mutex<Vec<&'static str>>>,
    _task: AbortOnDropHandle<()>,
}

impl Proxy {
    async fn start() -> Self {
        let (target, dropped) = (server().await.url(), Arc::new(Mutex::new(Vec::new())));
        let client =
            plumbline_runtime::http_client().no_proxy().tls_certs_only([]).build().unwrap();
        let list = dropped.clone();
        let forward = async move |uri: Uri, mut headers: HeaderMap, body: Bytes| {
            let list = list.lock().unwrap().clone();
            let is_kept = |pair: &&str| !list.iter().any(|name| pair.starts_with(name));
            let kept: Vec<_> = uri.query().unwrap_or_default().split('&').filter(is_kept).collect();
            headers.remove(header::TRANSFER_ENCODING);
            let request = client.post(format!("{target}/?{}", kept.join("&"))).headers(headers);
            let reply = request.body(body).send().await.unwrap();
            let mut headers = reply.headers().clone();
            headers.remove(header::TRANSFER_ENCODING);
            (reply.status(), headers, reply.bytes().await.unwrap())
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let routes = axum::Router::new().fallback(forward);
        let task = tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
        Self { url, dropped, _task: AbortOnDropHandle::new(task) }
    }

    fn drop_only(&self, names: &[&'static str]) {
        *self.dropped.lock().unwrap() = names.to_vec();
    }

    async fn config(&self, user: &str) -> Config {
        Config { hosts: vec![self.url.clone()], ..config(user).await }
    }
}

/// What `doctor` warns of, and what `fences` finds.
async fn audit(warehouse: &Warehouse) -> (bool, FenceOutcome) {
    let scope = Scope::default();
    let warnings = warehouse.sources_within(&scope).await.remove(0).warnings.concat();
    let fences = warehouse.fences_within(&scope).await;
    let fence = fences.iter().find(|fence| fence.act.contains("roles or limits")).unwrap();
    (warnings.contains("proxy"), fence.outcome())
}

#[tokio::test]
async fn a_query_is_refused_as_soon_as_a_proxy_drops_its_role() {
    let proxy = Proxy::start().await;
    let group_roles = "desk=clerk".parse().unwrap();
    let by_group = Warehouse::new(Config { group_roles, ..proxy.config("by_role").await });
    let by_domain = Warehouse::new(proxy.config("by_role").await);
    let clerk = Job { groups: vec!["desk".into()], domain_role: Some("clerk".into()), ..job() };
    for warehouse in [&by_group, &by_domain] {
        proxy.drop_only(&[]);
        assert_eq!(shown(&ask(warehouse, &clerk, COUNT).await.unwrap()), "2");
        assert_eq!(audit(warehouse).await, (false, FenceOutcome::Denied));
        proxy.drop_only(&["role="]);
        let error = ask(warehouse, &clerk, COUNT).await.unwrap_err();
        assert!(error.code == Code::AccessDenied && error.message.contains("(role)"), "{error}");
    }
    assert_eq!(audit(&by_group).await, (true, FenceOutcome::Succeeded));
}

#[tokio::test]
async fn a_dropped_limit_is_refused_unless_the_readers_profile_needs_none_sent() {
    let proxy = Proxy::start().await;
    let sql = "SELECT count() FROM items LEFT JOIN orders USING (id)";
    let all = ["readonly", "max_execution_time", "max_rows_to_read", "join_use_nulls", "database"];
    for name in all {
        proxy.drop_only(&[name]);
        let warehouse = Warehouse::new(proxy.config("granted").await);
        let error = ask(&warehouse, &job(), sql).await.unwrap_err();
        assert!(error.message.contains(&format!("({name})")), "{error}");
    }
    proxy.drop_only(&all[..4]);
    let granted = Warehouse::new(proxy.config("granted").await);
    assert_eq!(audit(&granted).await, (true, FenceOutcome::Succeeded));
    let strict = Warehouse::new(proxy.config("strict").await);
    assert_eq!(shown(&ask(&strict, &job(), COUNT).await.unwrap()), "50000");
    assert_eq!(audit(&strict).await, (false, FenceOutcome::Denied));
}
