use crate::diagnose::Record;
use crate::diagnose::baseline::{Change, compare};
use crate::diagnose::growth::fit;
use crate::diagnose::signal::{Finding, SIGNALS, judge, rank};

/// The finding for rows written as `name=value name=value`.
fn finding(check: &str, rows: &[&str]) -> Option<Finding<'static>> {
    let signal = SIGNALS.iter().find(|signal| signal.check == check).unwrap();
    let record = |row: &&str| {
        let cells = row.split(' ').filter_map(|cell| cell.split_once('='));
        cells.fold(Record::default(), |record, (name, value)| record.with(name, value))
    };
    judge(signal, &signal.readings[0], &rows.iter().map(record).collect::<Vec<_>>())
}

#[test]
fn a_row_gets_the_first_level_that_it_reaches() {
    for (check, row, expected) in [
        ("Running queries", "seconds=1.5 projected_seconds=3", None),
        ("Running queries", "seconds=2 projected_seconds=900", Some("warning")),
        ("Running queries", "seconds=4", Some("notice")),
        ("Parts per partition", "parts=20 small_parts=20 share_of_limit=0.02", None),
        ("Parts per partition", "parts=200 small_parts=0 share_of_limit=0.2", None),
        ("Parts per partition", "parts=12 share_of_limit=0.6", Some("warning")),
        ("Mutations", "seconds=1", None),
        ("Mutations", "seconds=700 failing=1", Some("critical")),
        ("Logins", "failures=8 peak=2", None),
        ("Disk space", "percent_used=89.9", None),
        ("Disk space", "percent_used=97", Some("critical")),
        ("Memory of the server", "percent_used=86", Some("warning")),
        ("Replica freshness", "seconds=301", Some("warning")),
        ("Replication tasks", "tries=2", None),
        ("Distributed inserts", "files=0 errors=9", None),
        ("Parts set aside", "parts=1 broken=1", Some("critical")),
    ] {
        assert_eq!(finding(check, &[row]).map(|it| it.severity.word()), expected, "{check}: {row}");
    }
}

#[test]
fn many_rows_make_one_finding_with_the_worst_first() {
    let mut rows = vec!["subject=mild percent_used=91"; 4];
    rows.push("subject={free} percent_used=99 free=0");
    let evidence = finding("Disk space", &rows).unwrap().evidence;
    assert!(
        evidence.starts_with("Disk {free} is 99%") && evidence.ends_with("2 more."),
        "{evidence}"
    );
}

#[test]
fn the_symptom_then_severity_rank_causes_and_an_effect_joins_its_cause() {
    let findings = |inserted_into: &str| {
        [
            ("Parts per partition", "subject=a.t small_parts=60"),
            ("Logins", "peak=9"),
            ("Insert size", &format!("subject={inserted_into} peak=500")),
        ]
        .map(|(check, row)| finding(check, &[row]).unwrap())
    };
    let titles = |table, symptom| -> Vec<_> {
        rank(findings(table).into(), symptom).iter().map(|finding| finding.title).collect()
    };
    assert_eq!(titles("a.t", ""), ["Burst of failed logins", "Too many parts"]);
    assert_eq!(
        titles("a.other", "slow"),
        ["Too many parts", "Many small inserts", "Burst of failed logins"]
    );
}

#[test]
fn a_change_must_be_large_and_outside_the_usual_range() {
    let steady = [100.0, 110.0, 90.0, 105.0];
    for (recent, earlier, expected) in [
        (900.0, &steady[..2], None),
        (150.0, &steady, Some(Change::Usual)),
        (400.0, &steady, Some(Change::High)),
        (0.0, &steady, Some(Change::Low)),
        (400.0, &[10.0, 10.0, 500.0, 10.0], Some(Change::Usual)),
        (400.0, &[390.0, 410.0, 400.0, 400.0, 10.0, 12.0, 9.0], Some(Change::High)),
        (400.0, &[390.0, 410.0, 400.0, 10.0, 12.0, 9.0, 380.0], Some(Change::Usual)),
        (9.0, &[1.0, 1.0, 1.0], Some(Change::Usual)),
    ] {
        assert_eq!(compare(recent, earlier, 50.0), expected, "{recent} against {earlier:?}");
    }
}

#[test]
fn growth_needs_days_and_ignores_a_late_backfill() {
    let mut levels: Vec<_> = (0..20).map(|day| (f64::from(day), f64::from(day) * 5.0)).collect();
    levels[19].1 += 1e6;
    assert_eq!(
        [&levels[..0], &levels[..3], &levels].map(|it| fit(it).rate),
        [None, None, Some(5.0)]
    );
}
