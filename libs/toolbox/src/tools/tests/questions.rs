use serde_json::{Map, Value};

use super::toolbox;
use crate::tools::OPS;

#[test]
fn a_question_matches_only_the_call_that_it_plainly_asks_for() {
    let toolbox = toolbox(&[]);
    let (mut expected, mut wrong) = (None, Vec::new());
    for line in include_str!("questions.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(call) = line.strip_prefix("= ") {
            let (name, pairs) = call.split_once(' ').unwrap_or((call, ""));
            let pairs = pairs.split(' ').filter_map(|pair| pair.split_once('='));
            let given: Map<_, _> =
                pairs.map(|(k, v)| (k.into(), v.replace('~', " ").into())).collect();
            expected = (name != "none").then(|| {
                let json = Value::Object(given).to_string();
                (name.to_owned(), toolbox.get(name).unwrap().arguments(&json).unwrap().json())
            });
            continue;
        }
        let read = toolbox.read(OPS, line).map(|call| (call.name, call.arguments));
        if read != expected {
            wrong.push(format!("{line}: {read:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_phrase_in_its_plainest_form_reaches_its_own_tool() {
    let toolbox = toolbox(&[]);
    let mut lost = Vec::new();
    for spec in toolbox.of_domain(OPS).filter(|spec| spec.parameters.values().all(|p| !p.required))
    {
        for phrase in spec.phrases.iter().filter(|phrase| !phrase.text.contains('<')) {
            let words = phrase.text.split("=>").next().unwrap().split_whitespace();
            let words = words.filter(|w| !w.starts_with('[')).filter_map(|w| w.split('|').next());
            let question = words.collect::<Vec<_>>().join(" ");
            if toolbox.read(OPS, &question).is_none_or(|call| call.name != spec.name) {
                lost.push(format!("{}: {question}", spec.name));
            }
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn a_question_is_read_only_with_its_domains_tools_and_two_candidates_give_none() {
    let tool = "description: a\ndomains: [shop, ops]\nsql: SELECT 1\nphrases: [disk usage]";
    let toolbox = toolbox(&[("tools/mine.yaml", tool)]);
    assert_eq!(toolbox.read("shop", "disk usage").unwrap().name, "mine");
    assert_eq!(toolbox.read("shop", "running queries"), None);
    assert_eq!(toolbox.read(OPS, "disk usage"), None);
    assert_eq!(toolbox.read(OPS, &("please ".repeat(100) + "running queries")), None);
}

#[test]
fn the_manuals_example_is_valid_and_answers_its_question() {
    let manual = include_str!("../../../../../docs/reference/tools.md");
    let file = manual.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap();
    let question = manual.split('"').nth(1).unwrap();
    let call = toolbox(&[("tools/small_inserts.yaml", file)]).read(OPS, question).unwrap();
    assert_eq!(call.arguments, r#"{"lastHours":2,"limit":5,"table":"shop.orders"}"#);
}
