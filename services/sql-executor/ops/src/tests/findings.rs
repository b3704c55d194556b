use jiff::{SignedDuration, Timestamp};
use plumbline_proto::Code;
use serde_json::json;

use super::{Bench, found, login, shared, text};
use crate::Filter;

#[tokio::test]
async fn findings_are_recorded_once_and_listed_by_filter() {
    let server = shared().await;
    let bench = Bench::new(&[server, server]);
    let list = async |filter| bench.ops.findings(&bench.warehouse, &bench.job, filter).await;
    let before = list(Filter::default()).await.unwrap();
    assert!(before.rows.is_empty());

    let disk =
        json!({"severity": "critical", "title": "Disk's \\ full", "value": 97.5, "hostId": 1});
    for finding in [&disk, &disk, &json!({"severity": "info", "title": "Quiet"})] {
        assert_eq!(text(&bench.run("record_finding", finding.clone()).await), "yes | ");
    }
    let all = bench.run("list_recent_findings", json!({})).await;
    assert_eq!((all.rows.len(), found(&all, "Disk's \\ full", "value")), (2, "97.5"));
    assert_eq!(found(&all, "Quiet", "value"), "");
    found(&all, "Quiet", "event_time").parse::<Timestamp>().unwrap();
    assert!(all.columns.iter().map(|c| &c.name).eq(before.columns.iter().map(|c| &c.name)));
    assert!(server.sql("SHOW CREATE plumbline.monitoring_findings").await.contains("Day(30)"));

    let any = Filter::default;
    for (filter, count) in [
        (Filter { host: Some(1), ..any() }, 1),
        (Filter { severity: Some("info".into()), ..any() }, 1),
        (Filter { limit: Some(1), ..any() }, 1),
        (Filter { since: Some(Timestamp::now() + SignedDuration::from_hours(1)), ..any() }, 0),
    ] {
        assert_eq!(list(filter.clone()).await.unwrap().rows.len(), count, "{filter:?}");
    }
    let wrong = list(Filter { severity: Some("dire".into()), ..any() }).await;
    assert_eq!(wrong.unwrap_err().code, Code::BadArguments);
}

#[tokio::test]
async fn without_a_way_to_write_recording_says_so_and_listing_fails() {
    let server = shared().await;
    for writer in [None, Some(login("strict"))] {
        let bench = Bench::with(&[server], |config| config.writer = writer);
        let receipt = bench.run("record_finding", json!({"severity": "info", "title": "a"})).await;
        assert_ne!(found(&receipt, "no", "reason"), "");
    }
    let bench = Bench::with(&[server], |config| config.writer = None);
    let error = bench.try_run("list_recent_findings", json!({})).await.unwrap_err();
    assert_eq!(error.code, Code::Unavailable, "{error}");
}

#[tokio::test]
async fn an_outage_is_an_error_and_not_an_empty_list() {
    let server = super::start().await;
    let bench = Bench::new(&[&server]);
    drop(server);
    let listed = bench.ops.findings(&bench.warehouse, &bench.job, Filter::default()).await;
    assert_eq!(listed.unwrap_err().code, "SOURCE_UNAVAILABLE");
    assert_eq!(
        bench.try_run("get_context", json!({})).await.unwrap_err().code,
        "SOURCE_UNAVAILABLE"
    );
}
