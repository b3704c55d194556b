use plumbline_context::Files;
use plumbline_proto::Period;

use super::warehouse::{DEMO, TRADES, TWINS, WORDING, Warehouse, notation};
use crate::{Previous, Question, Reading, explain};

#[test]
fn never_answers_what_a_bank_wants_declined_or_asked_back() {
    use plumbline_context::Expectation;
    for question in DEMO.context.domains.values().flat_map(|domain| &domain.questions) {
        let messages = question.after.iter().chain([&question.question]).map(String::as_str);
        let reading = DEMO.converse(messages);
        let holds = match question.expect {
            Expectation::Decline => matches!(reading, Reading::Unread { .. }),
            Expectation::QuestionBack => matches!(reading, Reading::Ambiguous { .. }),
            Expectation::Rows => !matches!(reading, Reading::Ambiguous { .. }),
        };
        assert!(holds, "{}: {reading:?}", question.question);
    }
}

#[test]
fn a_decline_names_the_word_and_a_question_that_runs() {
    let Reading::Unread { domain, leftover, reason, suggestion, .. } =
        TRADES.ask("organic revenue by country in May")
    else {
        panic!("not declined");
    };
    assert_eq!((domain.as_deref(), leftover), (Some("shop"), vec!["organic".to_owned()]));
    assert!(reason.contains("organic"));
    assert_eq!(suggestion.as_deref(), Some("Revenue by country in May 2026"));
}

#[test]
fn a_decline_suggests_nothing_about_another_thing() {
    let suggested = |text| match DEMO.ask(text) {
        Reading::Unread { suggestion, .. } => suggestion,
        other => panic!("{text}: {other:?}"),
    };
    for text in [
        "What was the average slippage on Curve last month?",
        "Which firm audited the Ferry contracts?",
        "How many decimals does USDC have on each chain?",
        "What is the average age of our active wallets?",
        "Which account made the most profit last month?",
        "transaction latency by chain",
    ] {
        assert_eq!(suggested(text), None, "{text}");
    }
    assert_eq!(suggested("What will DEX volume be next quarter?").as_deref(), Some("DEX volume"));
}

#[test]
fn a_misspelt_value_is_suggested_and_never_used() {
    let Reading::Unread { reason, suggestion, .. } = WORDING.ask("revenue for Globx in May") else {
        panic!("not declined");
    };
    assert!(reason.ends_with("Did you mean “Globex”?"), "{reason}");
    assert_eq!(suggestion.as_deref(), Some("Revenue for customer \"Globex\" in May 2026"));
}

#[test]
fn a_fiscal_period_needs_the_start_of_the_year() {
    for text in [
        "revenue in fiscal Q3",
        "FY25 revenue",
        "revenue by fiscal quarter",
        "revenue last financial year",
    ] {
        let Reading::Unread { reason, suggestion, .. } = TRADES.ask(text) else { panic!("{text}") };
        assert!(reason.contains("`fiscal_year_start`") && suggestion.is_none(), "{text}: {reason}");
    }
}

#[test]
fn a_follow_up_does_not_inherit_a_cut_period() {
    let follow = |period: [&str; 2], compare_to: [&str; 2], text| {
        let Reading::Resolved(mut parts) = TRADES.ask("revenue") else { panic!("unread") };
        let span = |[start, end]: [&str; 2]| Some(Period { start: start.into(), end: end.into() });
        (parts[0].query.period, parts[0].query.compare_to) = (span(period), span(compare_to));
        let previous = Previous { parts, ..Previous::default() };
        notation(&TRADES.read(&TRADES.question(text, Some(&previous))))
    };
    let (june, may) = (["2026-06-01", "2026-06-16"], ["2026-05-01", "2026-05-15T09:00:00"]);
    let whole = "revenue by:country 2026-06-01..2026-06-16 vs:2026-05-01..2026-06-01";
    assert_eq!(follow(june, may, "by country"), whole);
    assert_eq!(follow(june, ["2026-05-01", "2026-05-16"], "by country"), whole);
    assert_eq!(follow(["2026-06-01", "2026-06-15T09:00:00"], may, "by country"), whole);
    assert_eq!(
        follow(june, may, "vs April"),
        "revenue 2026-06-01..2026-06-16 vs:2026-04-01..2026-05-01"
    );
    assert_eq!(follow(may, june, "vs April"), "no");
    assert_eq!(
        follow(["2026-06-01", "2026-06-11"], ["2026-05-01", "2026-05-10T09:00:00"], "by country"),
        "no"
    );
}

#[test]
fn the_askers_own_domain_settles_which_table() {
    for (domain, expected) in
        [("shop", "order_count by:status"), ("cafe", "orders by:order_status")]
    {
        for text in ["number of orders by status", "number of orders by order status"] {
            let question = Question { prefer: Some(domain), ..TWINS.question(text, None) };
            assert_eq!(notation(&TWINS.read(&question)), expected, "{text}");
        }
    }
}

#[test]
fn explains_every_meaning_of_a_word() {
    let meanings = |warehouse: &Warehouse, text, word: &str| {
        let all = explain(&warehouse.vocabulary, &warehouse.question(text, None), &[]).matched;
        let mut own: Vec<_> =
            all.into_iter().filter(|it| it.words == word).map(|it| it.meaning).collect();
        own.sort();
        own
    };
    for text in ["takings last month", "takings by moon phase"] {
        assert_eq!(
            meanings(&TRADES, text, "takings"),
            ["shop.orders.revenue", "taxi.fct_trips.total_fare"]
        );
    }
    assert_eq!(meanings(&TRADES, "revenue on 03/04", "03/04").len(), 2);
    assert_eq!(meanings(&TWINS, "count of orders by status", "status"), ["order_status", "status"]);
}

#[test]
fn keeps_to_the_domains_that_the_caller_may_ask() {
    let domains = ["taxi".to_owned()];
    let ask = |text| TRADES.read(&Question { domains: &domains, ..TRADES.question(text, None) });
    let Reading::Unread { domain, suggestion, .. } = ask("revenue in Germany") else {
        panic!("read")
    };
    assert_eq!((domain, suggestion), (None, None));
    assert_eq!(notation(&ask("takings")), "ask: Total fare");
}

#[test]
fn the_askers_own_domain_settles_a_shared_term() {
    let question = Question { prefer: Some("perps"), ..DEMO.question("volume", None) };
    assert_eq!(notation(&DEMO.read(&question)), "perp_volume");
}

#[test]
fn refuses_a_text_past_the_limit() {
    let Reading::Unread { reason, .. } = TRADES.ask(&"revenue and ".repeat(10_000)) else {
        panic!("read")
    };
    assert!(reason.contains("60 words"));
}

#[test]
fn explains_each_word() {
    let explained = |text| explain(&TRADES.vocabulary, &TRADES.question(text, None), &[]);
    let whole = explained("Online sales by market in May");
    let meanings: Vec<_> = whole
        .matched
        .iter()
        .filter(|it| it.kind != "grammar")
        .map(|it| (&*it.words, &*it.meaning))
        .collect();
    let expected = [
        ("Online", "channel = web"),
        ("sales", "shop.orders.revenue"),
        ("market", "country"),
        ("May", "[2026-05-01, 2026-06-01)"),
    ];
    assert_eq!(meanings, expected);
    let json = serde_json::to_value(explained("sales by moon phase")).unwrap();
    assert_eq!(json["leftover"], serde_json::json!(["moon phase"]));
}

#[test]
fn ranks_by_shared_words_and_authority() {
    let vocabulary = &DEMO.vocabulary;
    let first = |ranked: Vec<(String, f64)>| ranked[0].0.clone();
    let domains = crate::Ranking::of_domains(&DEMO.context);
    assert_eq!(first(domains.rank("Why was SOL funding negative?")), "perps");
    assert_eq!(first(vocabulary.rank_tables("dex trades")), "demo.dex_swaps");
    assert_eq!(
        first(vocabulary.rank_metrics("gas spent by wallets")),
        "demo.transactions.gas_fees"
    );
    assert_eq!(vocabulary.rank_tables("what is the zebra"), []);
}

#[test]
fn finds_one_table_among_four_hundred() {
    let mut files = Files::from([
        ("context.yaml".to_owned(), "format: 1".to_owned()),
        ("domains/all/domain.yaml".to_owned(), "description: All.".to_owned()),
    ]);
    for n in 0..400 {
        let table = format!(
            "{{table: db.site{n}_visits, description: Visits., time: at, dimensions: [{{name: country}}], metrics: [{}]}}",
            ["revenue", "cost", "clicks", "hits", "points"]
                .map(|name| format!("{{name: {name}, expr: sum({name})}}"))
                .join(", "),
        );
        files.insert(format!("domains/all/tables/{n}.yaml"), table);
    }
    let warehouse = Warehouse::new(files, "country: Spain");
    let Reading::Resolved(parts) =
        warehouse.ask("What was the total site217 revenue in Spain last month?")
    else {
        panic!("unread")
    };
    assert_eq!(parts[0].query.metrics, ["db.site217_visits.revenue"]);
    assert_eq!(warehouse.vocabulary.rank_tables("site217 revenue")[0].0, "db.site217_visits");
    for text in ["What was the total revenue by country last month?", "revenue in Spain"] {
        assert!(matches!(warehouse.ask(text), Reading::Ambiguous { .. }), "{text}");
    }
}
