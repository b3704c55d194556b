//! The Slack service, against a stand-in for Slack.

pub mod office;
pub mod people;
pub mod stand_in;

use office::{CHANNELS, office};
use people::{answer_id, words};
use plumbline_bus::{Identity, Recalled, RecordKind};
use plumbline_proto::{Answer, Lesson, LessonList, Proposal, ProposalStatus, Superseded};
use serde_json::{Value, json};
use stand_in::StandIn;

use crate::harness::model::{Turn, query, say};
use crate::harness::{Stack, code, eventually, scratch, shop};

async fn lesson_of(message: &Value) -> Lesson {
    let (client, id) = (office().await.stack.client(), answer_id(message).unwrap().to_owned());
    eventually("the lesson was learnt", || async {
        let lessons = client.get::<LessonList>("/api/v1/feedback").await.unwrap().lessons;
        lessons.into_iter().find(|it| it.answer_ids.contains(&id))
    })
    .await
}

#[track_caller]
fn shows(message: &Value, parts: &[&str]) {
    let words = words(message);
    assert!(parts.iter().all(|part| words.contains(part)), "{parts:?} in {words}");
}

#[tokio::test]
async fn a_question_a_follow_up_and_a_correction_share_a_thread() {
    let slack = &office().await.slack;
    let first = slack.ask("CSALES", None, "<@UBOT> revenue in March 2026").await;
    shows(&first, &["$281.35", "Sources: shop.orders", "Not checked:", "GOVERNED"]);
    let second = slack.ask("CSALES", Some(&first), "and by country?").await;
    shows(&second, &["```", "Norway", "204.25", "Chile", "77.10"]);
    slack.ask("CSALES", Some(&first), "no, use the clicks table").await;

    let example = lesson_of(&second).await.examples.remove(0);
    assert_eq!(example.feedback.unwrap().table, "shop.clicks");
    assert_eq!(
        (&*example.user, example.after),
        ("_slack:CSALES", vec!["revenue in March 2026".into()])
    );
}

#[tokio::test]
async fn a_thread_is_told_when_its_answer_is_superseded() {
    let office = office().await;
    let answer = office.slack.ask("CSALES", None, "<@UBOT> revenue in February 2026").await;
    // What the surgeon writes at a merge. A real merge would change the other tests' figures.
    let bus = office.stack.bus(Identity::Surgeon).await;
    let merged = Proposal {
        id: "a".repeat(32),
        status: ProposalStatus::Merged.into(),
        ..Default::default()
    };
    let since = jiff::Timestamp::now().to_string();
    let recall = Superseded { proposal_id: merged.id.clone(), since, ..Default::default() };
    bus.recall(&Recalled::Answer(answer_id(&answer).unwrap().to_owned()), &recall).await.unwrap();
    bus.change_record(RecordKind::PROPOSALS, &merged.id, |_| Some(merged.clone())).await.unwrap();
    office.slack.reply_to(&answer, "superseded").await;
}

#[tokio::test]
async fn an_answer_that_is_deleted_from_the_thread_is_forgotten() {
    let slack = &office().await.slack;
    let first = slack.ask("CSALES", None, "<@UBOT> revenue in March 2026").await;
    let second = slack.ask("CSALES", Some(&first), "<@UBOT> what about April?").await;
    shows(&second, &["318.00"]);
    slack.workspace().messages.retain(|it| it["ts"] != second["ts"]);
    shows(&slack.ask("CSALES", Some(&first), "<@UBOT> and by country?").await, &["Chile", "77.10"]);
}

#[tokio::test]
async fn a_bare_mention_takes_up_what_a_colleague_asked_and_their_talk_is_left_alone() {
    let slack = &office().await.slack;
    let question = slack.say("UBO", "CSALES", None, "revenue in April 2026?").await;
    let answer = slack.ask("CSALES", Some(&question), "<@UBOT>").await;
    shows(&answer, &["318.00"]);
    slack.say("UBO", "CSALES", Some(&question), "revenue in March 2026").await;
    shows(
        &slack.ask("CSALES", Some(&question), "<@UBOT> what about February?").await,
        &["1,000.25"],
    );
    assert_eq!(slack.replies(&question).len(), 2);
    slack.reply_to(&slack.say("UBO", "CSALES", None, "<@UBOT>").await, "revenue by month").await;
}

#[tokio::test]
async fn buttons_show_the_queries_replay_export_and_rate() {
    let (office, slack) = (office().await, &office().await.slack);
    let answer = slack.ask("CSALES", None, "<@UBOT> shipped weight by depot").await;
    let press = slack.press("UBO", &answer, "Show queries").await;
    slack.deliver("interactive", &press, None).await;
    shows(&slack.reply_to(&answer, "The queries").await, &["sum(kg)", "FROM shop.parcels"]);

    slack.press("UBO", &answer, "Export CSV").await;
    let thread = answer["thread_ts"].as_str().unwrap();
    let shared = slack.called("files.completeUploadExternal", "thread_ts", thread).await;
    let file = slack.workspace().files[shared["files"][0]["id"].as_str().unwrap()].clone();
    let csv = String::from_utf8_lossy(&file).replace('"', "");
    assert!(csv.contains("North,12") && csv.contains("South,31"), "{csv}");

    slack.press("UBO", &answer, "Replay").await;
    slack.reply_to(&answer, "nothing has changed").await;
    office.clickhouse.sql("INSERT INTO shop.parcels VALUES (3, '2026-03-05', 'North', 5)").await;
    slack.press("UBO", &answer, "Replay").await;
    shows(&slack.reply_to(&answer, "1 of 1 results changed").await, &[r#"Now: "North", "17""#]);

    for (user, label) in [("UGLAD", "Right"), ("USAD", "Wrong")] {
        slack.press(user, &answer, label).await;
        assert!(slack.whispered(user).await.starts_with("Noted."));
    }
    // The channel's third piece of feedback shows that both ratings were taken.
    let feedback = json!({ "answerId": answer_id(&answer), "text": "use the clicks table" });
    let channel = office.stack.client_of("_slack:CSALES:service-secret");
    assert_eq!(channel.post::<Value>("/api/v1/feedback", &feedback).await.unwrap()["number"], 3);
    assert_eq!(slack.replies(&answer).len(), 3);
}

#[tokio::test]
async fn a_retried_event_and_a_rate_limit_give_one_answer_in_one_message() {
    let slack = &office().await.slack;
    slack.workspace().limited.insert("CBUSY".into());
    let question = slack.write("UANN", "CBUSY", None, "<@UBOT> revenue in April 2026");
    tokio::join!(slack.announce(&question, None), slack.announce(&question, None));
    let answer = slack.reply_to(&question, "318.00").await;
    slack.announce(&question, None).await;
    slack.ask("CBUSY", None, "<@UBOT> revenue in March 2026").await;

    assert_eq!(slack.replies(&question), std::slice::from_ref(&answer));
    let updates = slack.workspace().calls.clone().into_iter().filter(|it| it["ts"] == answer["ts"]);
    assert_eq!(updates.filter(|it| answer_id(it).is_some()).count(), 1);
}

#[tokio::test]
async fn an_answer_has_the_rights_of_those_who_can_read_it() {
    let (office, slack) = (office().await, &office().await.slack);
    let open = slack.ask("CPEOPLE", None, "<@UBOT> wage bill").await;
    shows(&open, &["11,300"]);
    shows(&slack.ask("DANN", None, "wage bill").await, &["11,300"]);
    // Ann's own rights don't come with her into a channel, and a copied button opens nothing there.
    let closed = slack.ask("CSALES", None, "<@UBOT> wage bill").await;
    assert!(!words(&closed).contains("11,300"), "{closed}");
    let mut copy = open.clone();
    copy["channel"] = "CSALES".into();
    slack.press("UCOPY", &copy, "Show queries").await;
    assert!(slack.whispered("UCOPY").await.contains("no question with that id"));

    for (user, channel, id) in
        [("UOUT", "CRANDOM", "CRANDOM"), ("USTRANGER", "DOTHER", "USTRANGER")]
    {
        slack.say(user, channel, None, "<@UBOT> revenue").await;
        assert!(slack.whispered(user).await.contains(&format!("not open to {id}")));
        let calls = slack.workspace().calls.clone();
        assert_eq!(calls.iter().filter(|it| it["channel"] == channel).count(), 1);
    }
    let service = office.stack.client_of("service-secret");
    assert_eq!(code(service.get::<Value>("/api/v1/catalogue").await), "UNAUTHENTICATED");
}

#[tokio::test]
async fn a_cell_and_a_models_words_stay_text() {
    let (office, slack) = (office().await, &office().await.slack);
    let odd = "<!channel> <@UANN> & ``` <http://127.0.0.1/x|here> @here";
    let row =
        format!("INSERT INTO shop.orders VALUES (9, '2025-01-05 12:00:00', '{odd}', 5, NULL)");
    office.clickhouse.sql(&row).await;
    let question = "who ordered first, and loudly";
    let sql = format!("SELECT country FROM shop.orders WHERE country = '{odd}'");
    let text =
        "It was <!everyone> [them](http://127.0.0.1/leak) ![x](http://127.0.0.1/leak.png)\n\n";
    let long = text.to_owned() + &"And so on & on. ".repeat(1000);
    office.model.script("specialist", question, [query(&sql), say(&long)]);

    let cell = slack.ask("CSALES", None, "<@UBOT> revenue by country in 2025").await;
    shows(&cell, &["&lt;!channel&gt; &lt;@UANN&gt; &amp;"]);
    let model = slack.ask("CSALES", None, &format!("<@UBOT> {question}")).await;
    shows(&model, &["&lt;!everyone&gt;", "Cut here to fit Slack.", "Not checked:"]);
    slack.press("UANN", &model, "Show queries").await;
    for message in [slack.reply_to(&model, "The queries").await, cell, model] {
        assert!(!message.to_string().contains(['<', '>']), "{message}");
        let switches = ["parse", "mrkdwn", "unfurl_links", "unfurl_media"].map(|it| &message[it]);
        assert_eq!(switches, ["none", "false", "false", "false"]);
        let texts = message["blocks"].as_array().unwrap().iter().map(|block| &block["text"]);
        for text in texts.filter(|text| text["type"] == "mrkdwn") {
            assert_eq!(text["verbatim"], true);
            assert_eq!(text["text"].as_str().unwrap().matches("```").count(), 2, "{text}");
        }
    }
}

#[tokio::test]
async fn the_service_is_fenced_and_alone_has_slacks_tokens() {
    let stack = &office().await.stack;
    let fences = stack.run(&["fences", "--json"]).await.json();
    let own: Vec<_> =
        fences["fences"].as_array().unwrap().iter().filter(|it| it["service"] == "slack").collect();
    assert!(own.iter().any(|it| it["act"] == "search the ledger"), "{own:?}");
    assert!(own.iter().all(|it| it["outcome"] == "FENCE_OUTCOME_DENIED"), "{own:?}");
    if cfg!(target_os = "linux") {
        let holders = |secret: &str| -> Vec<String> {
            let environment = |pid| std::fs::read(format!("/proc/{pid}/environ")).unwrap();
            let holds = |pid| String::from_utf8_lossy(&environment(pid)).contains(secret);
            stack.processes().into_iter().filter(|it| holds(it.1)).map(|it| it.0).collect()
        };
        assert_eq!(
            [holders(stand_in::APP_TOKEN), holders(stand_in::BOT_TOKEN)],
            [["slack"], ["slack"]]
        );
        assert_eq!(holders("hook-secret"), ["gateway"]);
        assert!(!holders("model-secret").contains(&"slack".into()));
    }
}

#[tokio::test]
async fn it_outlasts_a_refresh_a_cut_and_a_crash_and_is_no_admin_of_an_open_gateway() {
    let (office, slack) = (office().await, &StandIn::start());
    let own = [("PLUMBLINE_SLACK_CHANNELS", CHANNELS), ("PLUMBLINE_SLACK_TOKEN", "service-secret")];
    let variables = [&slack.variables()[..], &own].concat();
    let stack = shop::start(&office.clickhouse, &office.model, &variables).await;
    let sockets = |n| {
        eventually("a socket was opened", move || async move {
            (slack.workspace().sockets.len() == n).then_some(())
        })
    };

    // The old socket still works once the new one is open.
    let warning = json!({ "type": "disconnect", "reason": "warning" });
    slack.workspace().sockets[0].as_ref().unwrap().send(warning).unwrap();
    sockets(2).await;
    let question = slack.write("UANN", "CSALES", None, "<@UBOT> wage bill");
    slack.announce(&question, Some(0)).await;
    assert!(!words(&slack.reply_to(&question, "Right").await).contains("11,300"));
    slack.workspace().sockets.fill(None);
    sockets(3).await;
    slack.say("UOUT", "CRANDOM", None, "<@UBOT> revenue").await;
    assert!(slack.whispered("UOUT").await.contains("not open"));

    let slow = "why are the orders so slow";
    office.model.script("specialist", slow, [query("SELECT count() FROM shop.orders"), Turn::Hang]);
    let question = slack.say("UANN", "CSALES", None, &format!("<@UBOT> {slow}")).await;
    let progress = slack.reply_to(&question, "1 row in").await;
    stack.crash("slack").await;
    let id = progress["blocks"][0]["block_id"].as_str().unwrap().split(':').nth(2).unwrap();
    let channel = stack.client_of("_slack:CSALES:service-secret");
    channel.post::<Answer>(&format!("/api/v1/answers/{id}/cancel"), &()).await.unwrap();
    assert_eq!(slack.reply_to(&question, "was cancelled").await["ts"], progress["ts"]);
    assert_eq!(slack.replies(&question).len(), 1);
}

#[tokio::test]
async fn a_missing_swapped_or_refused_token_stops_the_start() {
    let (office, slack) = (office().await, StandIn::start());
    let host = office.clickhouse.url();
    for (bot, said) in
        [("", "is not set"), (stand_in::APP_TOKEN, "begins xoxb-"), ("xoxb-old", "invalid_auth")]
    {
        let more = [("SLACK_BOT_TOKEN", bot), ("CLICKHOUSE_HOST", &host)];
        let variables = [&slack.variables()[..], &more].concat();
        let log = Stack::start_in(scratch(), &[], &variables).await.err().unwrap();
        assert!(log.contains("SLACK_BOT_TOKEN") && log.contains(said), "{log}");
    }
}

#[tokio::test]
async fn a_channel_is_held_to_the_rate_limit() {
    let (office, slack) = (office().await, &StandIn::start());
    let variables = [
        &slack.variables()[..],
        &office.gateway_variables(),
        &[("PLUMBLINE_RATE_PER_MINUTE", "1")],
    ]
    .concat();
    let stack = shop::start(&office.clickhouse, &office.model, &variables).await;
    let channel = stack.client_of("_slack:CSALES:service-secret");
    let sql = json!({ "sql": "SELECT 1" });
    // The requests may fall on both sides of a minute's end.
    let replies =
        futures::future::join_all((0..3).map(|_| channel.post::<Value>("/api/v1/query", &sql)))
            .await;
    let (passed, mut refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(Result::is_ok);
    assert!(!passed.is_empty());
    assert_eq!(crate::harness::code(refused.remove(0)), "RATE_LIMIT");
    stack.stop().await;
}
