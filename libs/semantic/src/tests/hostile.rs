//! Expressions that are random, huge or meant to escape their quotes. Each is planned or refused.

use fastrand::Rng;
use serde_json::json;

use super::market::MARKET;

const WORDS: &str = "( ) ( ) , , + - * / % || = != < >= . ' \" ` \\ {{ }} [ ] -- /* ; é \u{0} and or not in is null \
    between like case when then else end cast as interval distinct where by having day month 1 0.5 1e9 'a' \
    Dimension Metric revenue orders total customer time";
const METRICS: &str = "revenue|orders|buyers|visits|units|cost|repeat_rate|last_total|2|'a'|null|M / M|M + M|M > M|\
    M between M and M|-(M)|if(M, M, M)|(M where R)|offset(M, L)|growth(M)|change(M, L)|rolling(M, L)|\
    rolling(M, L, last)|cumulative(M)|running_total(M)|to_date(M, year)|at_start_of(M, week)|\
    moving_average(M, L)|rank(M)|avg(M by R)|count(M by R having M)|sum(R)|latest(R, R)|median(each(M))|\
    first(M by R)|last(M, R)|dated_by(M, R)|funnel(M, M, M, L by R)|conversion_rate(M, M, L by R = R)|\
    retention(M, M, L by R)";
const ROWS: &str = "customer|country|tier|channel|total|time|day|week|season|metric_time|3|'2026-01-01'|R = R|\
    R in (R, R)|R between R and R|not R|(R + L)|month(R)|weekday(R)|days_between(R, R)|band(R, 1, 2)|\
    related(M)|related(M by R)|first_time(M by R)|new_or_returning(M by R)|each(M)";
const LENGTHS: &str =
    "0 days|1 millisecond|5 hours|7 days|-1 month|10000 days|100 years|-400 quarters";

/// Replaces `M`, `R` and `L` with a metric, a value of a row and a length.
fn expanded(rng: &mut Rng, template: &str, depth: u8) -> String {
    let mut expand = |choices: &str| {
        let fits = |it: &&str| depth > 0 || !it.contains(['M', 'R']);
        let choice = rng.choice(choices.split('|').filter(fits).collect::<Vec<_>>()).unwrap();
        let depth = rng.u8(..depth.max(1));
        expanded(rng, choice, depth)
    };
    let parts = template.chars().map(|c| match c {
        'M' => expand(METRICS),
        'R' => expand(ROWS),
        'L' => expand(LENGTHS),
        _ => c.to_string(),
    });
    parts.collect()
}

#[test]
fn random_words_never_panic() {
    let (mut rng, words) = (Rng::with_seed(1), WORDS.split(' ').collect::<Vec<_>>());
    let refused = (0..3000).filter(|_| {
        let words =
            (0..rng.u8(1..9)).map(|_| [words[rng.usize(..words.len())], [" ", ""][rng.usize(..2)]]);
        let text: String = words.flatten().collect();
        let _ = crate::without_references(&text);
        MARKET
            .plan(json!({"metrics": [text]}))
            .and(MARKET.plan(json!({"metrics": ["orders"], "where": text})))
            .is_err()
    });
    assert!(refused.count() > 2000);
}

#[test]
fn random_expressions_never_panic() {
    let mut rng = Rng::with_seed(2);
    let accepted = (0..1500).filter(|_| {
        let mut query = json!({"metrics": [expanded(&mut rng, "M", 4)]});
        let fields = [
            ("groupBy", json!([expanded(&mut rng, "R", 1)])),
            ("where", json!(expanded(&mut rng, "R", 2))),
            ("having", json!(expanded(&mut rng, "M", 2))),
            ("grain", json!(rng.u8(1..8))),
            (
                "period",
                json!({"start": rng.choice(["1900-01-01", "2026-01-31"]), "end": "2298-12-31"}),
            ),
            ("share", json!(true)),
            ("fill", json!(true)),
        ];
        for (field, value) in fields.into_iter().filter(|_| rng.u8(..4) == 0) {
            query[field] = value;
        }
        MARKET.plan(query).is_ok()
    });
    assert!(accepted.count() > 50);
}

#[test]
fn what_doubles_at_each_level_is_refused() {
    let nest = |template: &str, core: &str, levels| {
        (0..levels).fold(core.to_owned(), |inner, _| template.replace('_', &inner))
    };
    let edges: String = (1..=100).map(|edge| format!(", {edge}")).collect();
    for metric in [
        nest("(_ between 1 and 2)", "revenue", 35),
        format!("revenue + {}", nest("(_ between 1 and 2)", "1", 35)),
        nest("growth(_, 1 month)", "revenue", 35),
        nest("rank(_)", "revenue", 35),
        nest("(_)", "revenue", 20_000),
        format!("coalesce({})", vec![nest("growth(_)", "revenue", 4); 50].join(", ")),
    ] {
        assert!(
            MARKET.plan(json!({"metrics": [metric], "grain": "GRAIN_MONTH"})).is_err(),
            "{metric}"
        );
    }
    for condition in [
        nest("(_ between 1 and 2)", "total", 35),
        nest("(_ between total and total)", "total", 35),
        nest("(_ > '2026-01-01')", "total", 35),
        nest(&format!("band(_{edges})"), "total", 30),
        nest("related(first(orders by _) by customer)", "total", 18),
        nest("not _", "total", 10_000),
        "time + 101 years > time".to_owned(),
    ] {
        assert!(
            MARKET.plan(json!({"metrics": ["orders"], "where": condition})).is_err(),
            "{condition}"
        );
    }
}

#[test]
fn a_metric_that_is_built_from_itself_is_refused() {
    let case = MARKET.described("table: db.orders, time: at, dimensions: [{name: channel}], metrics: [{name: a, formula: b + b}, {name: b, formula: 'avg(a by channel)'}, {name: c, expr: count(), where: 'related(c by channel) > 1'}]");
    for metric in ["a", "c"] {
        assert!(case.refusal(json!({"metrics": [metric]})).contains("built from itself"));
    }
}

#[test]
fn quoted_text_stays_text() {
    let pieces = [
        "'",
        "\\",
        "`",
        "\"",
        "\n",
        "\0",
        "--",
        "/*",
        ")",
        " OR 1",
        "{x:String}",
        "{0}",
        "{}",
        "é",
        "arrayJoin(id)",
        "(SELECT 1)",
        "customer.email",
        " / ",
    ];
    let mut rng = Rng::with_seed(3);
    for _ in 0..8 {
        let text: String = (0..8).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let quoted = format!("'{}'", text.replace('\\', "\\\\").replace('\'', "''"));
        let query = json!({
            "metrics": [format!("if(orders > 0, {quoted}, '')"), format!("cumulative(orders where not contains(customer.name, {quoted}))")],
            "groupBy": [format!("lower('') || {quoted}")],
            "where": format!("related(visits where source || '' != {quoted} by customer) > 0"),
        });
        assert_eq!(MARKET.rows(query), format!("{text},{text},6"));
    }
}
