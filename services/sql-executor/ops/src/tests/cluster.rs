//! Two real servers, as two configured hosts and as two replicas behind one address.

use jiff::civil::DateTime;
use plumbline_proto::{Code, Receipt, cell};
use plumbline_sql::HiddenColumns;
use plumbline_testkit::ClickHouse;
use plumbline_toolbox::tools::{OPS, Toolbox};
use plumbline_warehouse::Job;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};

use super::{Bench, Runaway, found, login, text, until};

/// The servers share the test machine's disk, so this finding may be true of both.
const FULL_DISK: &str = "Disk nearly full";

async fn pair() -> [ClickHouse; 2] {
    let servers = ClickHouse::pair(include_str!("users.xml")).await;
    for server in &servers {
        server.sql("CREATE DATABASE shop").await;
    }
    servers
}

/// The address of a load balancer that gives each connection to the next server.
async fn balance(servers: &[ClickHouse]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let addresses = Vec::from_iter(servers.iter().map(|it| it.url().replace("http://", "")));
    tokio::spawn(async move {
        for address in addresses.into_iter().cycle() {
            let (mut client, _) = listener.accept().await.unwrap();
            let mut server = TcpStream::connect(address).await.unwrap();
            for socket in [&client, &server] {
                socket.set_nodelay(true).unwrap();
            }
            tokio::spawn(
                async move { tokio::io::copy_bidirectional(&mut client, &mut server).await },
            );
        }
    });
    url
}

fn behind(url: &str, user: &str, cluster: Option<&str>) -> Bench {
    Bench::with(&[], |config| {
        (config.hosts, config.reader) = (vec![url.to_owned()], login(user));
        config.cluster = cluster.map(str::to_owned);
    })
}

async fn replica_name(server: &ClickHouse) -> String {
    format!("127.0.0.1:{}", server.sql("SELECT tcpPort()").await.trim())
}

/// The host, name and evidence of each ranked cause.
fn causes(report: &Receipt) -> Vec<[&str; 3]> {
    let ranked = report.rows.iter().filter(|row| cell(row, 1).is_some());
    let causes = ranked.map(|row| [0, 3, 4].map(|index| cell(row, index).unwrap()));
    causes.filter(|[_, name, _]| *name != FULL_DISK).collect()
}

#[tokio::test]
async fn a_healthy_pair_is_quiet_and_each_fault_of_the_second_node_is_named_with_it() {
    let servers = pair().await;
    let [first, second] = &servers;
    let direct = Bench::with(&[first, second], |it| it.host_names = vec!["a".into(), "b".into()]);
    let balanced = behind(&balance(&servers).await, "roamer", Some("trusted"));
    let healthy = "CREATE TABLE shop.kept (at DateTime, used UInt8, spare UInt8, INDEX by_spare spare TYPE minmax,
            PROJECTION sorted (SELECT * ORDER BY used)) ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 1 DAY;
        CREATE TABLE shop.idle ENGINE = MergeTree ORDER BY () AS SELECT 1 AS n;
        INSERT INTO shop.kept VALUES (now(), 1, 1);\n";
    for server in &servers {
        server.script(healthy).await;
    }
    second.script("SELECT used FROM shop.kept;\nSYSTEM FLUSH LOGS;\n").await;
    let quiet = direct.run("spot_issues", json!({})).await;
    let shown = text(&quiet);
    assert!(
        shown.lines().all(|row| row.contains("| ok | No issue found") || row.contains(FULL_DISK)),
        "{shown}"
    );
    assert_eq!((quiet.rows.len(), quiet.warnings.len()), (2, 0), "{:?}", quiet.warnings);

    // Only the second node's log has a read of the column.
    let usage = direct.run("get_column_usage", json!({"table": "kept", "column": "used"})).await;
    assert!(found(&usage, "query", "detail").contains("on b (host 1)"), "{}", text(&usage));
    let unused = balanced.run("get_unused_objects", json!({})).await;
    let mut unused = Vec::from_iter(unused.rows.iter().filter_map(|row| cell(row, 1)));
    unused.sort_unstable();
    assert_eq!(unused, ["shop.idle", "shop.kept.by_spare", "shop.kept.sorted", "shop.kept.spare"]);

    second.script(include_str!("faults.sql")).await;
    until(second, "SELECT count() FROM system.view_refreshes WHERE exception != ''").await;
    second.sql("SYSTEM FLUSH LOGS").await;
    let faults = [
        ("Query became slower", "takes 1201 ms, against 41 ms"),
        ("Surge of load from one user", "User batch"),
        ("Slow materialized view", "shop.enriched"),
        ("Failing view refresh", "shop.nightly"),
        ("Failing asynchronous inserts", "shop.idle"),
        ("Failing Kafka consumer", "Cannot parse input"),
        ("TTL is not deleting rows", "shop.sessions"),
        ("Oversized system log with no TTL", "system.trace_log_0"),
    ];
    for (bench, node) in
        [(&direct, "b (host 1)".to_owned()), (&balanced, replica_name(second).await)]
    {
        let report = bench.run("investigate_incident", json!({"symptom": "slow"})).await;
        let (causes, shown) = (causes(&report), text(&report));
        assert!(causes.iter().all(|[host, ..]| *host == node), "{shown}");
        assert!(causes[0][1] == faults[0].0 && !shown.contains("unavailable"), "{shown}");
        for (name, evidence) in faults {
            assert!(
                causes.iter().any(|it| it[1] == name && it[2].contains(evidence)),
                "{name}: {shown}"
            );
        }
    }

    let slower = direct.run("get_query_regressions", json!({})).await;
    let began: DateTime = found(&slower, "app", "slow_since").parse().unwrap();
    let now: DateTime = second.sql("SELECT now()").await.trim().parse().unwrap();
    assert!((350..=372).contains(&now.duration_since(began).as_mins()), "{began}");
    let anomalies = text(&direct.run("detect_anomalies", json!({"hostId": 1})).await);
    assert!(anomalies.contains("unusually high | 1201 | 41 | Since "), "{anomalies}");
    let changes = text(&balanced.run("get_recent_changes", json!({"lastHours": 7})).await);
    for change in ["app | max_threads became 1", "CREATE TABLE shop.sessions", "| restart |"] {
        assert!(changes.contains(change), "{change}: {changes}");
    }
    let clients = direct.run("get_load_by_user", json!({"by": "client", "limit": 1})).await;
    assert!(text(&clients).starts_with("b (host 1) | batch | loader") && clients.rows.len() == 1);
}

#[tokio::test]
async fn every_replica_is_read_within_the_access_rules_and_a_kill_reaches_the_right_one() {
    let servers = pair().await;
    let ([first, second], url) = (&servers, balance(&servers).await);
    let (direct, name) = (Bench::new(&[first, second]), replica_name(second).await);
    let mut balanced = behind(&url, "roamer", Some("trusted"));
    let toolbox = Toolbox::new(&balanced.context);
    let is_simple = |name: &str| {
        !["spot_issues", "investigate_incident", "generate_health_report"].contains(&name)
    };
    for spec in toolbox.of_domain(OPS).filter(|it| it.reads_each_host() && !it.control) {
        if is_simple(&spec.name) && spec.parameters.values().all(|it| !it.required) {
            let receipt = balanced.run(&spec.name, json!({})).await;
            assert!(!receipt.warnings.concat().contains("Not seen"), "{:?}", receipt.warnings);
        }
    }

    for (bench, node, id) in [(&direct, "host 1", "by-address"), (&balanced, &*name, "by-replica")]
    {
        let _runaway = Runaway::start(second, id).await;
        assert_eq!(found(&bench.run("get_running_queries", json!({})).await, id, "host"), node);
        let proposal = bench.propose("kill_query", json!({"queryId": id})).await.unwrap();
        let job = Job { host_id: proposal.host_id, ..bench.job.clone() };
        let perform = async || bench.ops.perform(&bench.warehouse, &job, &proposal.statement).await;
        assert!(text(&perform().await.unwrap()).ends_with("told to stop"));
        until(second, &format!("SELECT count() = 0 FROM system.processes WHERE query_id = '{id}'"))
            .await;
        assert!(text(&perform().await.unwrap()).ends_with("already ended"));
    }

    let runaway = Runaway::start(second, "out-of-reach").await;
    assert_eq!(
        text(&direct.run("get_running_queries", json!({"hostId": 0, "user": "admin"})).await),
        ""
    );
    // An address that leads only to the first node, on servers with no DDL queue.
    let stuck = behind(&first.url(), "roamer", None);
    let kill = stuck.propose("kill_query", json!({"queryId": "out-of-reach"})).await.unwrap();
    let error = stuck.ops.perform(&stuck.warehouse, &stuck.job, &kill.statement).await.unwrap_err();
    assert!(error.message.contains(&format!("still running on {name}")), "{error}");
    let warnings =
        behind(&url, "reader", None).run("get_running_queries", json!({})).await.warnings.concat();
    assert!(
        warnings.contains(&name) && warnings.contains("GRANT REMOTE ON *.* TO reader"),
        "{warnings}"
    );
    // The cluster `pair` signs in as admin, who sees more than this reader.
    let narrow = behind(&first.url(), "narrow_roamer", Some("pair"));
    let narrow = narrow.run("get_running_queries", json!({})).await;
    assert!(
        !text(&narrow).contains("out-of-reach") && narrow.warnings.concat().contains("<secret>")
    );

    let ask = async |bench: &Bench, sql: &str| {
        bench.try_run("query_all_hosts", json!({"sql": sql})).await
    };
    let ports =
        ask(&balanced, "SELECT tcpPort() AS port, count() FROM `system`.one").await.unwrap();
    assert_eq!(found(&ports, &name, "port"), name.rsplit(':').next().unwrap());
    balanced.job.hidden.insert("shop.people".into(), HiddenColumns::new(["email"]));
    for (sql, code) in [
        ("SELECT 1 FROM shop.people", Code::TableNotAllowed),
        ("SELECT 1 FROM clusterAllReplicas(trusted, system.one)", Code::OutsideSource),
        ("SELECT user FROM processes", Code::BadArguments),
        ("SELECT query FROM system.processes", Code::AccessDenied),
        ("SELECT name FROM system.parts", Code::AccessDenied),
        ("SYSTEM FLUSH LOGS", Code::NotARead),
    ] {
        assert_eq!(ask(&balanced, sql).await.unwrap_err().code, code, "{sql}");
    }
    let masked = balanced.run("get_running_queries", json!({})).await;
    assert!(found(&masked, "out-of-reach", "query_text").starts_with("SELECT sum(sleep(?))"));

    // This reader can't have the server cancel a query when its connection closes.
    let strict = behind(&url, "strict", None);
    let sql = "SELECT sum(sleep(0.1)) FROM system.numbers";
    let endless = strict.warehouse.guard(&strict.job, sql).await.unwrap();
    for _ in 0..2 {
        let job = Job { cancel: Default::default(), ..strict.job.clone() };
        let running = "SELECT count() FROM clusterAllReplicas(pair, system.processes) \
            WHERE user = 'strict' AND startsWith(query, 'SELECT sum')";
        let cancel = async {
            until(first, running).await;
            job.cancel.cancel();
        };
        let (result, ()) = tokio::join!(strict.warehouse.run(&job, &endless), cancel);
        assert_eq!(result.unwrap_err().code, Code::Cancelled);
        until(first, &running.replace("count()", "count() = 0")).await;
    }

    let survivor = behind(&first.url(), "roamer", Some("trusted"));
    drop(runaway);
    let [_first, mut second] = servers;
    second.process.stop().await;
    for (bench, node) in [(&direct, "host 1"), (&survivor, &*name)] {
        let disks = bench.run("get_disk_usage", json!({})).await;
        assert_eq!(disks.rows.len(), 1);
        assert!(
            disks.warnings[0].starts_with(&format!("Not seen: {node}.")),
            "{:?}",
            disks.warnings
        );
    }
    assert_eq!(
        found(&direct.run("spot_issues", json!({})).await, "host 1", "severity"),
        "unavailable"
    );
    assert_eq!(
        direct.try_run("get_unused_objects", json!({})).await.unwrap_err().code,
        Code::Unavailable
    );
}
