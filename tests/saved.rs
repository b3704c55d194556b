//! Saved questions, posted to webhooks and to a stand-in for Slack.

use std::collections::BTreeSet;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_client::{Client, Method};
use plumbline_proto::{
    Alert, AskRequest, RunOutcome, SavedQuestion, SavedQuestionList, SavedRun, Verdict,
};
use plumbline_testkit::ClickHouse;
use serde_json::json;

use crate::harness::model::say;
use crate::harness::{code, eventually, expect, rows, shop};
use crate::slack::office::{Delivery, office};
use crate::slack::people::words;
use crate::slack::stand_in::StandIn;

const ROUTE: &str = "/api/v1/saved";
/// A schedule that no test lives to see.
const FAR: &str = "0 0 9 1 1 * 2999";

fn hooked(name: &str, question: &str, webhook: &str) -> SavedQuestion {
    let (name, question, webhook) = (name.into(), question.into(), webhook.into());
    SavedQuestion { name, question, webhook, schedule: FAR.into(), ..Default::default() }
}

fn in_slack(name: &str, question: &str, channel: &str) -> SavedQuestion {
    SavedQuestion { slack: channel.into(), ..hooked(name, question, "") }
}

async fn save(client: &Client, saved: SavedQuestion) -> anyhow::Result<SavedQuestion> {
    client.post(ROUTE, &saved).await
}

async fn run(client: &Client, name: &str) -> SavedRun {
    client.post(&format!("{ROUTE}/{name}/run"), &()).await.unwrap()
}

fn run_of(delivery: &Delivery) -> SavedRun {
    delivery.2.saved.clone().unwrap().last_run.unwrap()
}

#[tokio::test]
async fn two_replicas_make_each_run_once_and_one_finishes_what_the_other_began() {
    let office = office().await;
    let stack = shop::start(&office.clickhouse, &office.model, &office.gateway_variables()).await;
    let listen = format!("127.0.0.1:{}", plumbline_devstack::free_port().unwrap());
    let variables = [&office.gateway_variables()[..], &[("PLUMBLINE_LISTEN", &listen)]].concat();
    let schedule = "*/2 * * * * *".to_owned();
    let often = SavedQuestion {
        schedule: schedule.clone(),
        ..hooked("often", "revenue in March 2026", "log")
    };
    save(&stack.client(), often).await.unwrap();
    let replica = stack.replica("gateway", &variables);
    let other = Client::new(&format!("http://{listen}"), Some("admin-key".into())).unwrap();
    eventually("the replica served", || async { other.get::<SavedQuestionList>(ROUTE).await.ok() })
        .await;
    let wanted = office.deliveries("often").len() + 4;
    eventually("it ran", || async { (office.deliveries("often").len() >= wanted).then_some(()) })
        .await;
    let deliveries = office.deliveries("often");
    let times: BTreeSet<_> = deliveries.iter().map(|it| run_of(it).due_at).collect();
    assert_eq!(times.len(), deliveries.len());
    for delivery @ (_, headers, post) in &deliveries {
        assert_eq!(rows(&post.answer.as_ref().unwrap().receipts[0]), ["281.35"]);
        assert_eq!(headers["idempotency-key"], run_of(delivery).id);
        assert_eq!(headers["authorization"], "Bearer hook-secret");
    }
    office.clickhouse.sql("SYSTEM FLUSH LOGS").await;
    for run in deliveries.iter().map(run_of) {
        let sql = format!(
            "SELECT count() FROM system.query_log WHERE type = 'QueryFinish' AND query LIKE 'SELECT sum(total)%' AND log_comment LIKE '%{}%'",
            run.answer_id
        );
        assert_eq!(office.clickhouse.sql(&sql).await.trim(), "1");
    }

    // With the first gateway frozen, the replica makes the next run. It dies while it is posting.
    let signal = |pid, signal| kill(Pid::from_raw(pid), signal).unwrap();
    signal(stack.pid("gateway"), Signal::SIGSTOP);
    save(&other, SavedQuestion { schedule, ..hooked("stalled", "revenue", "stalls") })
        .await
        .unwrap();
    let attempt = |n: usize| {
        eventually("it was posted", move || async move {
            office.deliveries("stalled").get(n).map(run_of)
        })
    };
    let first = attempt(0).await;
    signal(replica.pid() as i32, Signal::SIGKILL);
    stack.crash("gateway").await;
    assert_eq!(attempt(1).await, first);
}

#[tokio::test]
async fn the_command_adds_lists_runs_and_removes_an_ops_question() {
    let office = office().await;
    let saved = async |arguments: &str| {
        office
            .stack
            .run(&["saved"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
            .await
    };
    let add =
        "add disks disk usage --schedule @yearly --timezone asia/tokyo --webhook flaky --above -1";
    let unclear = saved(add).await;
    assert!(!unclear.ok && unclear.err.contains("one of: used_percent"), "{unclear:?}");
    let added = saved(&format!("{add} --column used_percent")).await;
    assert!(added.ok && added.out.contains("-12-31T15:00:00Z"), "{added:?}");
    assert!(office.deliveries("disks").is_empty());

    assert_eq!(saved("run disks").await.out.trim(), "Beyond its threshold. Posted.");
    // The webhook failed once, and was sent the same run again.
    let runs: Vec<_> = office.deliveries("disks").iter().map(run_of).collect();
    assert_eq!(runs, [runs[0].clone(), runs[0].clone()]);
    let listed = saved("list").await.out;
    assert!(listed.contains("in Asia/Tokyo, to flaky, when used_percent is above -1"), "{listed}");
    assert!(saved("remove disks").await.ok);
    assert!(!saved("list").await.out.contains("disks") && !saved("run disks").await.ok);
}

#[tokio::test]
async fn a_threshold_is_posted_when_it_is_crossed_and_a_decline_or_failure_says_so() {
    let (office, client) = (office().await, office().await.stack.client());
    let alert = Some(Alert { above: "1".into(), ..Default::default() });
    save(&client, SavedQuestion { alert, ..hooked("backlog", "returns", "log") }).await.unwrap();
    let insert = "INSERT INTO shop.returns VALUES (1)";
    for (change, outcome, posted) in [
        (insert, RunOutcome::Within, false),
        (insert, RunOutcome::Crossed, true),
        (insert, RunOutcome::Crossed, false),
        ("TRUNCATE TABLE shop.returns", RunOutcome::Within, true),
        ("RENAME TABLE shop.returns TO shop.gone", RunOutcome::Failed, true),
    ] {
        office.clickhouse.sql(change).await;
        let run = run(&client, "backlog").await;
        assert_eq!((run.outcome(), run.posted), (outcome, posted), "{run:?}");
    }
    office.clickhouse.sql("RENAME TABLE shop.gone TO shop.returns").await;
    let quarantine = json!({ "metric": "returns", "reason": "Counted twice" });
    client.post::<serde_json::Value>("/api/v1/quarantines", &quarantine).await.unwrap();
    let declined = office.stack.run(&["saved", "run", "backlog"]).await;
    assert!(!declined.ok && declined.out.contains("Counted twice"), "{declined:?}");

    let posted: Vec<_> = office.deliveries("backlog").iter().map(run_of).collect();
    let outcomes: Vec<_> = posted.iter().map(SavedRun::outcome).collect();
    assert_eq!(
        outcomes,
        [RunOutcome::Crossed, RunOutcome::Within, RunOutcome::Failed, RunOutcome::Failed]
    );
    assert_eq!(posted[3].error.as_ref().unwrap().code, "DECLINED");
}

#[tokio::test]
async fn a_question_that_needs_a_model_is_not_saved_and_calls_none() {
    let (office, question) = (office().await, "which orders look suspicious");
    for role in ["router", "specialist", "critic"] {
        office.model.script(role, question, [say("None of them.")]);
    }
    let calls =
        || ["router", "specialist", "critic"].map(|it| office.model.requests(it, question).len());
    assert_eq!(
        code(save(&office.stack.client(), hooked("odd", question, "log")).await),
        "DECLINED"
    );
    let no_model = AskRequest { no_model: true, ..Default::default() };
    expect(&office.stack.ask_with(question, no_model).await, Verdict::Declined);
    assert_eq!(calls(), [0; 3]);
    office.stack.ask(question).await;
    assert!(calls()[0] > 0 && calls()[1] > 0, "{:?}", calls());
}

#[tokio::test]
async fn only_a_listed_place_is_posted_to_and_no_redirect_is_followed() {
    let office = office().await;
    let (analyst, clerk) =
        (office.stack.client_of("analyst-key"), office.stack.client_of("people-key"));
    let good = hooked("mine", "revenue", "moved");
    for (saved, refusal) in [
        (hooked("mine", "revenue", &office.stack.url), "WEBHOOK_NOT_LISTED"),
        (hooked("mine", "revenue", "hr"), "WEBHOOK_NOT_LISTED"),
        (in_slack("mine", "revenue", "CRANDOM"), "CHANNEL_NOT_LISTED"),
        (hooked("mine", "wage bill", "log"), "DECLINED"),
        (hooked("mine", "revenue", ""), "INVALID_REQUEST"),
        (hooked("a/b", "revenue", "log"), "INVALID_REQUEST"),
        (SavedQuestion { timezone: "Mars".into(), ..good.clone() }, "INVALID_REQUEST"),
        (SavedQuestion { schedule: "* * * * * *".into(), ..good.clone() }, "INVALID_SCHEDULE"),
    ] {
        assert_eq!(code(save(&analyst, saved.clone()).await), refusal, "{saved:?}");
    }
    let id = save(&analyst, good).await.unwrap().id;
    let run = run(&analyst, "mine").await;
    assert!(!run.posted && run.post_error.as_ref().unwrap().message.contains("307"), "{run:?}");
    assert_eq!(office.deliveries("mine").iter().map(|it| &it.0).collect::<Vec<_>>(), ["moved"]);

    let list = async |client: &Client| client.get::<SavedQuestionList>(ROUTE).await.unwrap().saved;
    assert_eq!(list(&analyst).await[0].last_run, Some(run));
    assert!(list(&clerk).await.iter().all(|it| it.id != id));
    let path = format!("{ROUTE}/{id}");
    let remove = async |client: &Client| client.send(client.request(Method::DELETE, &path)).await;
    assert_eq!(code(remove(&clerk).await), "NOT_FOUND");
    assert_eq!(code(clerk.post::<SavedRun>(&format!("{path}/run"), &()).await), "NOT_FOUND");
    remove(&office.stack.client()).await.unwrap();
    assert_eq!(list(&analyst).await, []);
}

#[tokio::test]
async fn a_post_in_slack_needs_the_rights_of_both_saver_and_channel_and_can_be_followed_up() {
    let (office, slack) = (office().await, &office().await.slack);
    let (analyst, clerk) =
        (office.stack.client_of("analyst-key"), office.stack.client_of("people-key"));
    for (saver, channel) in
        [(&office.stack.client(), "CSALES"), (&clerk, "CSALES"), (&analyst, "CPEOPLE")]
    {
        assert_eq!(code(save(saver, in_slack("wages", "wage bill", channel)).await), "DECLINED");
    }
    let mut posts = Vec::new();
    for (name, question) in [("wages", "wage bill"), ("march", "revenue in March 2026")] {
        save(&clerk, in_slack(name, question, "CPEOPLE")).await.unwrap();
        assert!(run(&clerk, name).await.posted);
        let messages = slack.workspace().messages.clone();
        posts.extend(
            messages
                .into_iter()
                .filter(|it| it["text"].as_str().unwrap().starts_with(&format!("{name}\n"))),
        );
    }
    assert!(words(&posts[0]).contains("11,300") && posts.len() == 2, "{posts:?}");
    let follow_up = slack.ask("CPEOPLE", Some(&posts[1]), "<@UBOT> and by country?").await;
    assert!(words(&follow_up).contains("77.10"), "{follow_up}");

    save(&clerk, in_slack("lost", "revenue", "CARCHIVED")).await.unwrap();
    assert!(run(&clerk, "lost").await.post_error.unwrap().message.contains("is_archived"));
}

#[tokio::test]
async fn a_channels_row_policy_holds_and_a_saver_with_other_roles_may_not_post_there() {
    let (slack, clickhouse) =
        (StandIn::start(), ClickHouse::start(include_str!("slack/roles.xml")).await);
    clickhouse.script(include_str!("shop/schema.sql")).await;
    let variables = [
        ("PLUMBLINE_GROUP_ROLES", "chile=chile,world=world"),
        (
            "PLUMBLINE_API_KEYS",
            "[{key: c, user: c, groups: [chile]}, {key: w, user: w, groups: [world]}]",
        ),
        (
            "PLUMBLINE_SLACK_CHANNELS",
            "[{id: CCHILE, groups: [chile]}, {id: CWORLD, groups: [world]}]",
        ),
    ];
    let variables = [&variables[..], &slack.variables()].concat();
    let stack = shop::start(&clickhouse, &office().await.model, &variables).await;
    let revenue = |channel| in_slack("revenue", "revenue in March 2026", channel);
    for (key, channel) in [("w", "CCHILE"), ("c", "CWORLD")] {
        assert_eq!(code(save(&stack.client_of(key), revenue(channel)).await), "FORBIDDEN");
    }
    for (key, channel, figure) in [("c", "CCHILE", "$77.10"), ("w", "CWORLD", "$281.35")] {
        save(&stack.client_of(key), revenue(channel)).await.unwrap();
        run(&stack.client_of(key), "revenue").await;
        let post = slack.called("chat.postMessage", "channel", channel).await;
        assert!(words(&post).contains(figure), "{post}");
    }
    assert!(words(&slack.ask("CCHILE", None, "<@UBOT> revenue").await).contains("$77.10"));
}

#[tokio::test]
async fn a_lower_bound_fires_for_a_group_that_has_dropped_to_no_rows() {
    let client = office().await.stack.client();
    let alert = Some(Alert { below: "0.01".into(), ..Default::default() });
    let saved =
        SavedQuestion { alert, ..hooked("silent", "revenue by country in April 2026", "log") };
    save(&client, saved).await.unwrap();
    assert_eq!(run(&client, "silent").await.outcome(), RunOutcome::Crossed);
}

#[tokio::test]
async fn a_metric_query_is_saved_with_a_period_that_each_run_reads_again() {
    let office = office().await;
    let add = async |more: &[&str]| {
        let usual = ["saved", "add", "weekdays", "--schedule", FAR, "--webhook", "log", "--json"];
        office.stack.run(&[&usual, more].concat()).await
    };
    assert!(!add(&[]).await.ok && !add(&["revenue", "--where", "total > 5"]).await.ok);
    let misspelt = add(&["--metrics", "revenue", "--period", "yesteryear"]).await;
    assert!(!misspelt.ok && misspelt.err.contains("relative_period"), "{misspelt:?}");

    let flags = ["--metrics", "max(orders.total)", "--group-by", "weekday", "--above", "1"];
    let saved = add(&[&flags[..], &["--period", "last 3000 days"]].concat()).await.json();
    assert_eq!(saved["question"], "max(orders.total) by weekday, last 3000 days");
    // The weekday is a number too, but no figure.
    assert_eq!(saved["alert"]["column"], "highest_total");
    assert_eq!(saved["metricQuery"]["relativePeriod"], "last 3000 days");
    assert!(saved["metricQuery"]["period"].is_null());
    assert_eq!(run(&office.stack.client(), "weekdays").await.outcome(), RunOutcome::Crossed);
    let answer = office.deliveries("weekdays").remove(0).2.answer.unwrap();
    expect(&answer, Verdict::Traced);
    assert!(answer.receipts[0].compiled.clone().unwrap().query.unwrap().period.is_some());
}
