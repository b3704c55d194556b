use plumbline_proto::{Code, FenceOutcome};
use plumbline_runtime::Secret;

use super::{READERS, ask, config, job, login, reader, server, shown};
use crate::{Guarded, Identity, Job, Warehouse};

async fn by_group(user: &str) -> Warehouse {
    let mut config = config(user).await;
    config.group_roles = "desk=clerk, board=manager, guests=outsider".parse().unwrap();
    Warehouse::new(config)
}

fn member(group: &str) -> Job {
    Job { groups: vec![group.into()], domain_role: Some("manager".into()), ..job() }
}

#[tokio::test]
async fn grants_and_row_policies_hold_for_each_group() {
    let (warehouse, sql) = (by_group("by_role").await, "SELECT count() FROM shop.orders");
    assert_eq!(shown(&ask(&warehouse, &member("desk"), sql).await.unwrap()), "2");
    assert_eq!(shown(&ask(&warehouse, &member("board"), sql).await.unwrap()), "50000");
    for group in ["guests", "unmapped"] {
        assert_eq!(
            ask(&warehouse, &member(group), sql).await.unwrap_err().code,
            Code::AccessDenied
        );
    }
}

#[tokio::test]
async fn a_domain_runs_under_its_role() {
    let (warehouse, job) =
        (reader("by_role").await, Job { domain_role: Some("outsider".into()), ..job() });
    assert_eq!(shown(&ask(&warehouse, &job, "SELECT count() FROM items").await.unwrap()), "1");
    let error = ask(&warehouse, &job, "SELECT count() FROM orders").await.unwrap_err();
    assert_eq!(error.code, Code::AccessDenied);
}

#[tokio::test]
async fn a_reader_whose_own_grants_defeat_roles_is_refused() {
    for user in ["granted", "full"] {
        let warehouse = by_group(user).await;
        let error =
            ask(&warehouse, &member("desk"), "SELECT count() FROM orders").await.unwrap_err();
        assert!(error.code == Code::AccessDenied && error.message.contains("directly"), "{error}");
        assert!(warehouse.sources().await[0].warnings.contains(&error.message));
    }
}

#[tokio::test]
async fn the_query_log_names_the_question_domain_and_caller() {
    for user in READERS {
        let job = job();
        let rows =
            ask(&reader(user).await, &job, "SELECT uniqExact(id) FROM orders").await.unwrap();
        assert!(rows.query_id.starts_with(&format!("{}:sales:ada:", job.question_id)));
        let sql = format!(
            "SELECT query, JSONExtractString(log_comment, 'user') FROM system.query_log WHERE query_id = '{}' LIMIT 1",
            rows.query_id
        );
        server().await.sql("SYSTEM FLUSH LOGS").await;
        let caller = if user == "strict" { "" } else { "ada" };
        assert_eq!(server().await.sql(&sql).await, format!("{}\t{caller}\n", rows.sql));
    }
}

#[tokio::test]
async fn a_rotated_password_is_used_and_never_shown() {
    let (file, mut config) = (tempfile::NamedTempFile::new().unwrap(), config("strict").await);
    config.reader.password = Some(Secret::File(file.path().into()));
    let warehouse = Warehouse::new(config);
    std::fs::write(&file, "expired\n").unwrap();
    let error = ask(&warehouse, &job(), "SELECT 1").await.unwrap_err();
    assert!(
        error.code == Code::SourceUnavailable
            && !error.message.contains("expired")
            && !crate::is_outage(&error),
        "{error}"
    );
    assert!(!warehouse.sources().await[0].reachable);
    std::fs::write(&file, "sesame\n").unwrap();
    assert_eq!(shown(&ask(&warehouse, &job(), "SELECT 1").await.unwrap()), "1");
}

#[tokio::test]
async fn each_host_is_reached_by_its_number() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut config = config("strict").await;
    config.hosts.insert(0, format!("http://{}", listener.local_addr().unwrap()));
    let _hang_up = tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let warehouse = Warehouse::new(config);
    let on = async |host_id| ask(&warehouse, &Job { host_id, ..job() }, "SELECT 1").await;
    assert!(crate::is_outage(&on(0).await.unwrap_err()));
    assert_eq!(shown(&on(1).await.unwrap()), "1");
    assert_eq!(on(2).await.unwrap_err().code, Code::UnknownHost);
}

#[tokio::test]
async fn only_a_badly_set_up_reader_is_warned_of() {
    let cases = [
        ("full", "over-privileged"),
        ("bare", "can't stop"),
        ("strict", ""),
        ("granted", ""),
        ("settable", ""),
    ];
    for (user, expected) in cases {
        let status = reader(user).await.sources().await.remove(0);
        let warnings = status.warnings.concat();
        assert!(status.reachable && warnings.contains(expected), "{status:?}");
        assert_eq!(warnings.is_empty(), expected.is_empty(), "{status:?}");
    }
}

#[tokio::test]
async fn fences_hold_for_a_reader_and_fall_harmlessly_for_an_over_privileged_one() {
    use FenceOutcome::{Denied, NotConfigured, Succeeded};
    for user in READERS {
        let fences = reader(user).await.fences().await;
        let server = if user == "full" { Succeeded } else { Denied };
        let outcomes: Vec<_> = fences.iter().map(|fence| fence.outcome()).collect();
        assert_eq!(
            outcomes,
            [server, server, server, server, Denied, server, NotConfigured],
            "{fences:#?}"
        );
    }
    let left = "SELECT countIf(name LIKE '%fence%'), (SELECT count() FROM private.hidden) FROM system.tables";
    assert_eq!(server().await.sql(left).await, "0\t1\n");
}

#[tokio::test]
async fn the_writer_writes_only_where_it_is_configured() {
    let create = Guarded::fixed("CREATE TABLE private.notes ENGINE = Memory AS SELECT 1");
    let mut config = config("strict").await;
    config.writer = Some(login("full"));
    let warehouse = Warehouse::new(config);
    let error = warehouse.execute(Identity::Control, &job(), &create).await.unwrap_err();
    assert!(error.message.contains("PLUMBLINE_CONTROL_USER"));
    warehouse.execute(Identity::Writer, &job(), &create).await.unwrap();
    assert_eq!(server().await.sql("SELECT * FROM private.notes").await, "1\n");
    // The reader has no way to write, even with full rights and a statement of Plumbline's own.
    let drop = Guarded::fixed("DROP TABLE private.notes");
    assert_eq!(reader("full").await.run(&job(), &drop).await.unwrap_err().code, Code::AccessDenied);
}
