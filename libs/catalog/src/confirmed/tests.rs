use jiff::ZonedDateTime;
use plumbline_context::{Confirmed, to_yaml};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Compiled, Receipt};
use plumbline_question_parser::{Found, Match};
use serde_json::json;

use super::{Asked, Recognised, fill, make};
use crate::Catalog;

const MARCH: &str = "at >= '2026-03-01' AND at < toDateTime('2026-04-01 00:00:00', 'UTC')";

fn now() -> ZonedDateTime {
    "2026-06-15T12:00:00+00:00[UTC]".parse().unwrap()
}

fn catalog(confirmed: &[Confirmed]) -> Catalog {
    let table = "{table: shop.orders, time: at, dimensions: [{name: country, values: {'NO': [Norway]}}, {name: channel}]}";
    let files = [
        ("context.yaml", "format: 1"),
        ("domains/sales/domain.yaml", "description: Sales"),
        ("domains/sales/tables/orders.yaml", table),
        ("domains/sales/confirmed.yaml", &to_yaml(&json!({"questions": confirmed})).unwrap()),
    ];
    Catalog::new(crate::check(files.map(|(a, b)| (a.to_owned(), b.to_owned())).into()).unwrap())
}

fn made(question: &str, receipt: Receipt) -> Result<Confirmed, String> {
    let receipt = Receipt { tables: vec!["shop.orders".into()], ..receipt };
    let made = make(&catalog(&[]), &Asked { question, now: &now(), receipt: &receipt })?;
    Ok(Confirmed { confirmed_by: "ann".into(), confirmed_on: "2026-06-15".into(), ..made })
}

fn of_sql(question: &str, conditions: &str) -> Result<Confirmed, String> {
    let sql = format!("SELECT count() AS norway_march_buyers FROM shop.orders WHERE {conditions}");
    made(question, Receipt { sql, ..Default::default() })
}

/// The call for a question, where the data has the country `Chile` and the channel `it's`.
fn run(confirmed: &Confirmed, question: &str) -> Option<Call> {
    let (catalog, mut found) = (catalog(std::slice::from_ref(confirmed)), Vec::new());
    for _ in 0..2 {
        match catalog.recognise(&[&catalog.domains["sales"]], question, &now(), &found) {
            Recognised::Call(_, call) => return Some(fill(confirmed, &call).unwrap()),
            Recognised::No => return None,
            Recognised::NeedsValues(wanted) => found.extend(wanted.into_iter().map(|it| {
                let stored = ["Chile", "it's"]
                    .into_iter()
                    .filter(|value| it.lookup.phrases.contains(&value.to_lowercase()));
                let of = |value: &str| Match {
                    dimension: "".into(),
                    phrase: "".into(),
                    value: value.into(),
                    near: false,
                };
                Found { matches: stored.map(of).collect(), lookup: it.lookup }
            })),
        }
    }
    panic!("it still wants values")
}

fn sql(confirmed: &Confirmed, question: &str) -> Option<String> {
    run(confirmed, question).map(|call| if let Call::Sql(it) = call { it.sql } else { panic!() })
}

#[test]
fn sql_takes_other_periods_and_values_and_no_other_change_of_wording() {
    let it =
        of_sql("Who came back in Norway in March 2026?", &format!("country = 'NO' AND {MARCH}"))
            .unwrap();
    assert_eq!(it.question, "Who came back in {country} in {period}?");
    assert_eq!(
        sql(&it, "please tell me who came back in chile last quarter").unwrap(),
        "SELECT count() AS country_period_buyers FROM shop.orders WHERE country = 'Chile' \
         AND at >= '2026-01-01' AND at < toDateTime('2026-04-01', 'UTC')"
    );
    for other in [
        "Who never came back in Chile in May 2026?",
        "Who came back in Chile in May 2026 by channel?",
        "Who came back in Chile or Norway in May 2026?",
        "Who came back in Narnia in May 2026?",
        "Who came back in Chile?",
        "Who came back in Chile before May 2026?",
        "Who came back in Chile in the last 3 hours?",
    ] {
        assert_eq!(sql(&it, other), None, "{other}");
    }
    let quoted = of_sql("Regulars of web", "channel IN ('web')").unwrap();
    assert!(sql(&quoted, "regulars of it's").unwrap().ends_with(r"channel IN ('it\'s')"));
}

#[test]
fn sql_that_assumes_the_length_of_its_period_takes_only_such_periods() {
    for conditions in [
        "toYYYYMM(at) = 202603",
        "toStartOfMonth(at) = '2026-03-01'",
        "at >= toDate('2026-03-01') - INTERVAL 1 MONTH AND at < '2026-04-01'",
    ] {
        let it = of_sql("Regulars in March 2026", conditions).unwrap();
        assert!(sql(&it, "Regulars last month").unwrap().contains("'2026-05-01'"));
        assert_eq!(sql(&it, "Regulars in 2025"), None, "{conditions}");
    }
}

#[test]
fn a_query_whose_dates_are_not_its_period_is_fixed_or_refused() {
    let may = "at >= '2026-05-01' AND at < '2026-06-01'";
    for (question, conditions) in [
        ("Regulars last month", "at >= today() - 30"),
        ("Regulars last month", &format!("{may} AND joined < '2026-02-01'")),
        ("Regulars last month", &format!("{may} AND visits / 31 > 1")),
        ("Regulars last month", "toYear(at) = 2026 AND toMonth(at) = 5"),
        ("Regulars last month", "1"),
        ("Recent regulars", may),
    ] {
        assert!(of_sql(question, conditions).is_err(), "{conditions}");
    }
    let fixed =
        of_sql("Regulars in May 2026", &format!("{may} AND joined < '2026-02-01'")).unwrap();
    assert!(
        sql(&fixed, "regulars in may 2026").is_some()
            && sql(&fixed, "regulars in April 2026").is_none()
    );
}

#[test]
fn a_metric_query_has_its_period_and_filter_replaced() {
    let query = |country: &str, start: &str, end: &str| {
        let filters = json!([{"dimension": "country", "values": [country]}]);
        let query = json!({"metrics": ["count(shop.orders)"], "filters": filters, "period": {"start": start, "end": end}});
        serde_json::from_value(query).unwrap()
    };
    let subsets = vec!["shop.orders.country".into()];
    let compiled = Compiled {
        query: Some(query("NO", "2026-05-01", "2026-06-01")),
        subsets,
        ..Default::default()
    };
    let it = made(
        "How busy was Norway last month?",
        Receipt { compiled: Some(compiled), ..Default::default() },
    )
    .unwrap();
    assert_eq!(
        run(&it, "How busy was Chile in 2025"),
        Some(Call::Metric(query("Chile", "2025-01-01", "2026-01-01")))
    );

    let catalog = catalog(&[it]);
    let nearest = |text, is_scored| {
        Catalog::nearest_confirmed(&catalog.domains["sales"], text, is_scored).len()
    };
    assert_eq!(
        [
            nearest("How busy was Narnia in May?", false),
            nearest("How busy was Narnia in May?", true)
        ],
        [1, 0]
    );
    assert_eq!([nearest("Which days are busy?", true), nearest("Refunds", false)], [1, 0]);
}
