use plumbline_proto::{Code, ReceiptKind};
use serde_json::json;

use super::{Bench, found, shared, start, text};

#[tokio::test]
async fn context_and_resources_name_what_they_could_not_see() {
    let server = shared().await;
    let bench = Bench::new(&[server]);
    let context = bench.run("get_context", json!({})).await;
    assert_eq!(context.kind(), ReceiptKind::Report);
    assert_eq!(found(&context, "version", "value"), server.sql("SELECT version()").await.trim());
    assert_eq!(found(&context, "user", "value"), "reader");
    assert_eq!(found(&context, "Keeper", "item"), "unavailable");
    assert_eq!(found(&context, "max_threads", "value"), "3");
    assert_eq!(found(&context, "findings", "value"), "on");
    assert!(context.parts.iter().any(|part| part.sql.contains("version()")));

    let resources = bench.run("get_system_resources", json!({})).await;
    assert!(found(&resources, "used_bytes", "value").parse::<u64>().unwrap() > 0);
    assert_eq!(found(&resources, "CPU and memory of the machine", "item"), "unavailable");
    let disks = bench.run("get_disk_usage", json!({})).await;
    let size = server.sql("SELECT total_space FROM system.disks").await;
    assert_eq!(found(&disks, "default", "total_bytes"), size.trim());
    let metrics = bench.run("get_metrics", json!({"name": "attached"})).await;
    assert!(found(&metrics, "AttachedDatabase", "value").parse::<u32>().unwrap() >= 2);
    assert_eq!(found(&metrics, "system.asynchronous_metrics", "value"), "unavailable");
}

#[tokio::test]
async fn settings_are_the_servers_and_not_plumblines_own() {
    let bench = Bench::new(&[shared().await]);
    let changed = bench.run("get_settings", json!({})).await;
    assert!(text(&changed).contains("profile reading | max_threads | 3"), "{}", text(&changed));
    let local =
        ["allow_introspection", "implicit_select", "output_format_arrow", "storage_file_read"];
    for line in text(&changed).lines().filter_map(|line| line.strip_prefix("reader | ")) {
        let of_profile = ["max_threads", "insert_deduplication_token"];
        assert!(local.iter().chain(&of_profile).any(|name| line.starts_with(name)), "{line}");
    }
    assert_eq!(found(&changed, "insert_deduplication_token", "setting_value"), "[HIDDEN]");
    let own = bench.run("get_settings", json!({"name": "max_rows_to_read"})).await;
    assert_eq!(found(&own, "max_rows_to_read", "scope"), "Plumbline's own query");
    let tree = bench.run("get_mergetree_settings", json!({"name": "index_granularity"})).await;
    assert!(text(&tree).starts_with("index_granularity | 8192"));
}

#[tokio::test]
async fn logins_users_and_roles_are_audited_without_passwords() {
    let server = shared().await;
    let intruder = Bench::with(&[server], |config| config.reader = super::login("intruder"));
    intruder.try_run("get_disk_usage", json!({})).await.unwrap_err();
    server.sql("SYSTEM FLUSH LOGS session_log").await;
    let bench = Bench::new(&[server]);
    let logins = bench.run("get_login_attempts", json!({"outcome": "failed"})).await;
    assert_eq!(found(&logins, "intruder", "address"), "127.0.0.1");
    assert!(!text(&logins).contains("succeeded"));
    let users = bench.run("get_users_and_roles", json!({})).await;
    assert_eq!(found(&users, "reader", "roles"), "ops, shopping");
    assert_eq!(found(&users, "writer", "privilege_count"), "5");
    assert!(text(&users).contains("role | shopping |  |  |  | 1 | SELECT ON shop.*"));
    assert!(!text(&users).contains(server.server.admin_password()));
}

#[tokio::test]
async fn a_dashboards_chart_gives_its_points() {
    let server = shared().await;
    let plant = "INSERT INTO system.metric_log (event_date, event_time, CurrentMetric_Merge)
        SELECT toDate(t), now() - INTERVAL 5 HOUR AS t, 77";
    server.sql(plant).await;
    let bench = Bench::new(&[server]);
    let pages = bench.run("get_dashboard_pages", json!({})).await;
    assert!(found(&pages, "Overview", "titles").contains("Merges Running"));
    let chart =
        bench.run("get_chart_data", json!({"title": "merges running", "lastHours": 6})).await;
    assert!(text(&chart).lines().next().unwrap().ends_with(" | 77"), "{}", text(&chart));
    // Ten queries a second, sampled every 5 seconds and later every 20.
    let samples = "INSERT INTO system.metric_log (event_date, event_time, ProfileEvent_Query)
        SELECT toDate(t), now() - 3600 * hours + seconds * number AS t, 10 * seconds
        FROM numbers(9) AS samples, values('hours UInt8, seconds UInt8', (9, 5), (8, 20)) AS intervals";
    server.sql(samples).await;
    let rates =
        bench.run("get_chart_data", json!({"title": "Queries/second", "lastHours": 10})).await;
    let rates =
        Vec::from_iter(rates.rows.iter().take(6).filter_map(|row| plumbline_proto::cell(row, 1)));
    assert!(rates.iter().all(|it| ["0", "10"].contains(it)), "{rates:?}");
    assert!(rates.iter().filter(|it| **it == "10").count() >= 2, "{rates:?}");
    assert!(!text(&pages).contains("Load Average"));
    let error =
        bench.try_run("get_chart_data", json!({"title": "Merge Runing"})).await.unwrap_err();
    assert!(error.message.contains("`Merges Running`"), "{error}");
    let absent =
        bench.try_run("get_chart_data", json!({"title": "Load Average (15 minutes)"})).await;
    assert_eq!(absent.unwrap_err().code, Code::Unavailable);
}

#[tokio::test]
async fn periods_are_compared_only_where_the_log_covers_both() {
    let server = shared().await;
    let plant = "INSERT INTO system.query_log
            (type, event_date, event_time, query_duration_ms, is_initial_query, query_kind, user)
        SELECT 'QueryFinish', toDate(t), now() - toIntervalMinute(minutes) AS t, ms, 1, 'Backup', 'old'
        FROM values('minutes UInt32, ms UInt32',
            (6030, 300), (6031, 300), (6032, 300), (6090, 100), (6091, 200), (6300, 1))";
    server.sql(plant).await;
    let bench = Bench::new(&[server]);
    let compared = bench.run("compare_time_periods", json!({"endedHoursAgo": 100})).await;
    assert!(text(&compared).contains("queries | 2 | 3 | 50.0"), "{}", text(&compared));
    assert!(text(&compared).contains("max_duration_ms | 200 | 300 | 50.0"));
    let partial = json!({"endedHoursAgo": 100, "lastHours": 4});
    let partial = bench.run("compare_time_periods", partial).await;
    assert!(text(&partial).contains("queries | 1 | 5 | \n") && partial.warnings.len() == 1);
    let insights = bench.run("get_query_insights", json!({"lastHours": 200})).await;
    assert_eq!(found(&insights, "Backup", "value"), "6");
}

#[tokio::test]
async fn two_hosts_are_told_apart_and_compared() {
    let (first, second) = (shared().await, start().await);
    second
        .sql("CREATE TABLE shop.far ENGINE = MergeTree ORDER BY () AS FROM numbers(4242) SELECT *")
        .await;
    let bench = Bench::new(&[first, &second]);
    let sizes =
        bench.run("get_top_tables_by_size", json!({"hostId": "1", "database": "shop"})).await;
    assert_eq!((found(&sizes, "shop.far", "stored_rows"), sizes.host_id), ("4242", 1));

    let compared = bench.run("compare_hosts", json!({"hostId1": 0, "hostId2": 1})).await;
    assert_eq!(found(&compared, "stored_rows", "host_1"), "4242");
    assert_ne!(found(&compared, "stored_rows", "host_0"), "4242");
    assert!([0, 1].iter().all(|id| compared.parts.iter().any(|part| part.host_id == *id)));
    let error = bench.try_run("compare_hosts", json!({"hostId1": 0, "hostId2": 2})).await;
    assert_eq!(error.unwrap_err().code, "UNKNOWN_HOST");
}
