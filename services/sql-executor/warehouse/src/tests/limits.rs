use std::sync::Mutex;
use std::time::Duration;

use futures::future::join_all;
use plumbline_proto::Code;

use super::{READERS, ask, config, job, login, reader, server, shown, until};
use crate::queue::Queue;
use crate::{Job, Warehouse};

const ENDLESS: &str = "SELECT sum(sleep(0.1)) FROM numbers(900000000)";

async fn is_running(job: &Job) -> bool {
    let sql = format!(
        "SELECT count() FROM system.processes WHERE startsWith(query_id, '{}') AND query LIKE 'SELECT sum%'",
        job.question_id
    );
    server().await.sql(&sql).await.trim() != "0"
}

#[tokio::test]
async fn a_long_result_is_capped_and_marked() {
    for user in READERS {
        let warehouse = reader(user).await;
        for (count, truncated) in [(5_000_000, true), (1001, true), (1000, false)] {
            let rows = ask(&warehouse, &job(), &format!("SELECT number FROM numbers({count})"))
                .await
                .unwrap();
            assert_eq!((rows.rows.len(), rows.truncated), (1000, truncated), "{user}");
        }
    }
}

#[tokio::test]
async fn a_readers_own_limit_fails_a_query_and_never_cuts_it_short() {
    let error = ask(&reader("bounded").await, &job(), "SELECT id FROM orders").await.unwrap_err();
    assert!(error.message.contains("Limit for result exceeded"), "{error}");
}

#[tokio::test]
async fn a_wide_result_is_capped_by_bytes_and_no_cell_is_cut() {
    let warehouse = reader("strict").await;
    let rows = ask(&warehouse, &job(), "SELECT repeat('x', 200000) FROM numbers(9)").await.unwrap();
    assert_eq!((shown(&rows).len(), rows.truncated), (400_001, true));
    let rows = ask(&warehouse, &job(), "SELECT repeat('0123456789', 900000)").await.unwrap();
    assert_eq!((rows.rows.len(), rows.truncated, rows.warnings.len()), (0, true, 1));
}

#[tokio::test]
async fn a_cancelled_query_leaves_the_server() {
    for user in READERS.into_iter().chain(["bare"]) {
        let mut config = config(user).await;
        config.control = (user == "bare").then(|| login("full"));
        let (warehouse, job) = (Warehouse::new(config), job());
        let cancel = async {
            until(async || is_running(&job).await).await;
            job.cancel.cancel();
        };
        let (result, ()) = tokio::join!(ask(&warehouse, &job, ENDLESS), cancel);
        assert_eq!(result.unwrap_err().code, Code::Cancelled);
        until(async || !is_running(&job).await).await;
    }
}

#[tokio::test]
async fn a_query_out_of_time_leaves_the_server() {
    let case = async |user| {
        let mut config = config(user).await;
        config.limits.time = Duration::from_secs(1);
        let (warehouse, job) = (Warehouse::new(config), job());
        assert_eq!(ask(&warehouse, &job, ENDLESS).await.unwrap_err().code, Code::Timeout);
        until(async || !is_running(&job).await).await;
    };
    join_all(READERS.map(case)).await;
}

#[tokio::test]
async fn a_scan_over_budget_is_refused_and_a_narrow_one_runs() {
    for user in READERS.into_iter().chain(["bounded"]) {
        let mut config = config(user).await;
        config.limits.scan_rows = 20_000;
        let warehouse = Warehouse::new(config);
        for sql in [
            "SELECT sum(total) FROM orders",
            "SELECT (SELECT sum(total) FROM orders)",
            "SELECT sum(number) FROM numbers(99999)",
        ] {
            let error = ask(&warehouse, &job(), sql).await.expect_err(&format!("{user}: {sql}"));
            assert_eq!(error.code, Code::ScanBudget, "{user}: {error}");
            assert!(error.message.contains("shorter period"));
        }
        for sql in ["SELECT sum(total) FROM orders WHERE id < 100", "SELECT * FROM orders LIMIT 1"]
        {
            let rows = ask(&warehouse, &job(), sql).await.expect(user);
            assert_eq!(rows.rows.len(), 1);
        }
    }
}

#[tokio::test]
async fn the_guard_costs_one_round_trip_and_fixed_sql_none() {
    let sql = "SELECT sum(total) FROM shop.orders";
    let fixed = crate::Guarded::fixed(sql).reading(["shop.orders"]);
    for user in READERS {
        let warehouse = reader(user).await;
        let sent = async |job: Job| {
            server().await.sql("SYSTEM FLUSH LOGS").await;
            // What is known of the reader and its tables is renewed now and then, in any job.
            let count = format!(
                "SELECT uniqExact(query_id) FROM system.query_log \
                 WHERE query_id LIKE '{}%' AND query LIKE '%sum(total)%'",
                job.question_id
            );
            server().await.sql(&count).await
        };
        let (first, second) = (job(), job());
        ask(&warehouse, &first, sql).await.unwrap();
        warehouse.run(&second, &fixed).await.unwrap();
        assert_eq!([sent(first).await, sent(second).await], ["2\n", "1\n"], "{user}");
    }
}

#[tokio::test]
async fn waiting_users_are_served_in_turn() {
    let (queue, served) = (Queue::new(1), Mutex::new(String::new()));
    let held = queue.enter(&job()).await.unwrap();
    let query = async |user: char| {
        let _slot = queue.enter(&Job { user: user.into(), ..job() }).await.unwrap();
        served.lock().unwrap().push(user);
        tokio::task::yield_now().await;
    };
    let release = async {
        tokio::task::yield_now().await;
        assert_eq!(*served.lock().unwrap(), "");
        drop(held);
    };
    tokio::join!(join_all("aaaabbc".chars().map(query)), release);
    assert_eq!(*served.lock().unwrap(), "abcabaa");
}

#[tokio::test]
async fn the_wait_for_an_idle_service_is_not_a_querys_time() {
    let mut config = super::config("settable").await;
    config.limits.time = std::time::Duration::from_secs(2);
    // Stands in for a service that holds its first connection while it starts.
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = server().await.url().replace("http://", "");
    config.hosts = vec![format!("http://{}", listener.local_addr().unwrap())];
    let starting = config.limits.time * 5 / 4;
    tokio::spawn(async move {
        tokio::time::sleep(starting).await;
        while let Ok((mut client, _)) = listener.accept().await {
            let mut server = tokio::net::TcpStream::connect(&address).await.unwrap();
            tokio::spawn(
                async move { tokio::io::copy_bidirectional(&mut client, &mut server).await },
            );
        }
    });
    let warehouse = crate::Warehouse::new(config);
    *warehouse.hosts[0].awake_until.lock().await = tokio::time::Instant::now();
    assert_eq!(super::shown(&ask(&warehouse, &job(), "SELECT 7").await.unwrap()), "7");
}
