//! What an operator and an asker see of the models' settings.

use plumbline_proto::{AskRequest, Verdict};
use serde_json::json;

use crate::harness::expect;
use crate::harness::model::{call, query, say};
use crate::harness::shop::shop;

#[tokio::test]
async fn the_doctor_calls_each_model_once_and_an_answer_says_that_results_were_left_out() {
    let shop = shop().await;
    let variables = [
        ("LLM_MODEL_SURGEON", "off"),
        ("LLM_EXTRA_MODELS", "specialist|10000,anthropic:absent"),
        ("ANTHROPIC_API_BASE", &shop.model.base),
        ("ANTHROPIC_API_PROTOCOL", "messages"),
    ];
    let stack = shop.own_stack(&variables).await;

    let doctor = stack.run(&["doctor"]).await;
    let models = doctor.out.lines().map(|line| Vec::from_iter(line.split_whitespace().take(3)));
    let mut models: Vec<_> = models.filter(|words| words.get(1) == Some(&"model")).collect();
    models.sort();
    let expected = [
        ["DOWN", "model", "anthropic:absent"],
        ["up", "model", "critic"],
        ["up", "model", "router"],
        ["up", "model", "specialist"],
    ];
    assert_eq!(models, expected, "{doctor:?}");
    assert!(!doctor.ok && doctor.out.contains("HTTP 404"), "{doctor:?}");

    let question = "Read everything, then muse";
    let reading = vec![call("load_skill", json!({ "name": "troubleshooting" })); 8];
    let ending = [query("SELECT count() FROM shop.orders"), say("There are 4 orders.")];
    shop.model.script("specialist", question, reading.into_iter().chain(ending));
    let to_sales = AskRequest { domain: "sales".into(), ..Default::default() };
    let answer = stack.ask_with(question, to_sales).await;
    expect(&answer, Verdict::Traced);
    assert!(answer.text.contains("outgrew the model's context length"), "{}", answer.text);
    assert!(shop.model.told(question, 9).contains("This result was removed"));
    stack.stop().await;
}
