//! `context suggest`, on a generated log of 100,000 queries.

use plumbline_proto::{ProposalStatus as Status, SuggestionReport};
use plumbline_sql_lexer::quote_text;

use super::{Clinic, expect_status};

const PLANTED: [&str; 10] = [
    "sum(price * units) WHERE status = 'paid'",
    "sum(price * units) WHERE status IN ('paid', 'shipped')",
    "uniqExact(customer_id) WHERE is_test = 0",
    "count() WHERE status = 'refunded'",
    "sum(discount) / sum(price)",
    "avg(minutes) WHERE priority = 'urgent'",
    "count() WHERE closed_on IS NULL",
    "quantile(0.9)(minutes)",
    "sku = mart.products.sku",
    "customer_id = mart.customers.id",
];

/// Adds a line of query_log.txt to the server's own log.
fn insert(line: &str) -> String {
    let [share, users, sql] = line.splitn(3, '|').collect::<Vec<_>>()[..] else { panic!("{line}") };
    let varying = [
        ("@day", "toString(toDate('2026-01-01') + h % 90)"),
        ("@n", "toString(1 + h % 997)"),
        ("@channel", "['web', 'shop', 'app'][1 + h % 3]"),
        ("@region", "concat('r', toString(h % 11))"),
    ];
    let query = varying.iter().fold(quote_text(sql), |sql, (mark, value)| {
        format!("replaceAll({sql}, '{mark}', {value})")
    });
    format!(
        "INSERT INTO system.query_log (event_date, event_time, type, is_initial_query, query_kind, current_database, tables, \
         user, query_id, query, normalized_query_hash) \
         WITH cityHash64(number, {sql}) AS h, splitByChar(' ', '{users}') AS users, users[1 + number % length(users)] AS who, {query} AS text \
         SELECT today() - h % 20, now(), 'QueryFinish', 1, 'Select', 'mart', ['mart.sales'], who, \
         if(who = 'plumbline', 'abc:mart:ann:0123abcd', toString(h)), text, normalizedQueryHash(text) FROM numbers({share} * 100)",
        sql = quote_text(sql)
    )
}

pub(super) async fn used_definitions_are_found_among_noise(clinic: &Clinic) {
    clinic.clickhouse.sql("SYSTEM FLUSH LOGS").await;
    for line in include_str!("query_log.txt").lines().filter(|line| !line.starts_with('#')) {
        clinic.clickhouse.sql(&insert(line)).await;
    }
    let logged = clinic
        .clickhouse
        .sql("SELECT count() FROM system.query_log WHERE current_database = 'mart'")
        .await;
    assert_eq!(logged.trim(), "100000");
    let started = std::time::Instant::now();
    let run = clinic.stack.run(&["context", "suggest", "--dry-run", "--json"]).await;
    println!("suggest took {:?}", started.elapsed());
    let report: SuggestionReport = serde_json::from_value(run.json()).unwrap();
    let found = Vec::from_iter(report.suggestions.iter().map(|it| it.definition()));
    let place = |planted| {
        found
            .iter()
            .position(|it| it == planted)
            .unwrap_or_else(|| panic!("{planted}: {found:#?} {:?}", report.notes))
    };
    let places = PLANTED.map(place);
    println!("places {places:?} among {found:#?}");
    for hidden in
        ["example.com", "maria", "Maria", "probe", "own_query", "2026-", "customer_id = mart.sales"]
    {
        assert!(!format!("{:?}", report.suggestions).contains(hidden), "{hidden}: {}", run.out);
    }
    let revenue = &report.suggestions[places[0]];
    assert_eq!(
        (&*revenue.name, revenue.users, &*revenue.value, &*revenue.rivals[0].value),
        ("revenue", 4, "18000", "27000")
    );

    let ids = [places[5], places[8]].map(|at| report.suggestions[at].id.clone());
    assert!(clinic.stack.run(&["context", "suggest", "--only", &ids.join(",")]).await.ok);
    for id in &ids {
        let proposal = clinic.finished(|it| it.id == *id).await;
        expect_status(&proposal, Status::Open);
        assert!(proposal.body.contains("The query log has"), "{}", proposal.body);
        clinic.decide("sales-key", &proposal, "approve").await.unwrap();
    }
    assert_eq!(clinic.figure("urgent wait").await, "42");
}
