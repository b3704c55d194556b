//! Follow-ups to queries that the parser didn't write, as the model's or a program's are.

use serde_json::{Value, json};

use super::warehouse::{MARKET, notation};
use crate::{Part, Previous, Reading};

fn follow(mut query: Value, text: &str) -> Reading {
    if query.get("metrics").is_none() {
        query["metrics"] = json!(["market.orders.revenue"]);
    }
    let part = Part { domain: "marketplace".into(), query: serde_json::from_value(query).unwrap() };
    let previous = Previous { parts: vec![part], ..Previous::default() };
    MARKET.read(&MARKET.question(text, Some(&previous)))
}

#[test]
fn a_part_that_the_parser_cannot_read_stops_every_follow_up() {
    let queries = [
        json!({"where": "ordered_at >= '2026-01-01'"}),
        json!({"where": "each(market.orders.revenue) > 200 or channel = 'email'"}),
        json!({"groupBy": ["channel"], "having": "orders > 10"}),
        json!({"groupBy": ["channel"], "thenBy": [{"by": "channel"}]}),
        json!({"timeRange": {"first": "2026-01-01"}}),
        json!({"metrics": ["offset(market.orders.revenue, 2 months)"]}),
        json!({"metrics": ["market.orders.revenue", "market.orders.revenue * 2"]}),
        json!({"metrics": [], "rowsOf": "market.orders", "columns": ["total"]}),
        json!({"groupBy": ["band(total, 50, 200)"]}),
    ];
    for query in queries {
        for text in ["what about April?", "only mobile", "and in 2025"] {
            let reading = follow(query.clone(), text);
            assert!(!matches!(reading, Reading::Resolved(_)), "{query} >> {text}: {reading:?}");
        }
    }
}

#[test]
fn a_condition_that_the_parser_can_read_is_kept() {
    let query = json!({"where": "each(market.orders.revenue) > 200"});
    assert_eq!(
        notation(&follow(query, "what about April?")),
        "revenue where:[each(revenue) > 200] 2026-04-01..2026-05-01"
    );
}
