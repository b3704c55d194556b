//! Starting, stopping, crashing, cancelling and running out of time.

use nix::sys::signal::kill;
use nix::unistd::Pid;
use plumbline_client::Method;
use plumbline_proto::{Answer, AskRequest, Verdict};

use crate::harness::model::{Turn, query, say};
use crate::harness::shop::shop;
use crate::harness::{Stack, eventually, expect, program, scratch};

fn to_sales(message: &str) -> AskRequest {
    AskRequest { message: message.into(), domain: "sales".into(), ..Default::default() }
}

#[tokio::test]
async fn ctrl_c_leaves_no_process_and_a_second_start_keeps_the_data() {
    let stack = Stack::start(&[], &[]).await;
    let (answer, processes) = (stack.ask("swaps").await, stack.processes());
    for name in ["nats", "clickhouse", "gateway", "trading"] {
        assert!(processes.iter().any(|(it, _)| it == name), "{processes:?}");
    }
    let second = Stack::start_in(
        scratch(),
        &["--dir", stack.folder.join(".plumbline").to_str().unwrap()],
        &[],
    )
    .await;
    assert!(second.err().unwrap().contains("another `plumbline up`"));

    let folder = stack.stop().await;
    assert!(processes.iter().all(|(_, pid)| kill(Pid::from_raw(*pid), None).is_err()));

    let stack = Stack::start_in(folder, &[], &[]).await.unwrap();
    assert_eq!(
        stack.client().get::<Answer>(&format!("/api/v1/answers/{}", answer.id)).await.unwrap(),
        answer
    );
    let closed = stack.ask("DEX volume in May 2026").await;
    assert_eq!(crate::harness::rows(&closed.receipts[0]), ["15043811.75"]);
    let logged =
        async || stack.run(&["sql", "SELECT count() FROM system.query_log"]).await.ok.then_some(());
    eventually("the server logged queries again", logged).await;
    stack.stop().await;
}

#[tokio::test]
async fn a_bad_setting_or_context_stops_the_start_and_names_its_cause() {
    let failure = async |arguments: &[&str], variables: &[(&str, &str)]| {
        Stack::start_in(scratch(), arguments, variables).await.err().unwrap()
    };
    assert!(
        failure(&[], &[("PLUMBLINE_MAX_ROUNDS", "many")]).await.contains("PLUMBLINE_MAX_ROUNDS")
    );
    assert!(failure(&[], &[("PLUMBLINE_LISTEN", "0.0.0.0:1")]).await.contains("AGENT_API_TOKEN"));
    let context = scratch();
    std::fs::write(context.join("context.yaml"), "format: 1\ntimezon: UTC\n").unwrap();
    assert!(
        failure(&["--context", context.to_str().unwrap()], &[]).await.contains("context.yaml:2")
    );
}

#[tokio::test]
async fn a_crashed_specialist_is_restarted_and_resumes_without_paying_again() {
    let (shop, question) = (shop().await, "Survive a crash");
    let stack = shop.own_stack(&[]).await;
    shop.model.script(
        "specialist",
        question,
        [query("SELECT count() FROM shop.orders"), Turn::Hang, say("4 orders.")],
    );
    let crash = async {
        eventually("the model was asked twice", || async {
            shop.model.requests("specialist", question).get(1).map(drop)
        })
        .await;
        stack.crash("sales").await;
    };
    let (answer, ()) = tokio::join!(stack.ask_with(question, to_sales("")), crash);
    expect(&answer, Verdict::Traced);
    assert_eq!((shop.model.requests("specialist", question).len(), answer.receipts.len()), (3, 1));

    for name in ["nats", "sql-executor", "critic", "router"] {
        stack.crash(name).await;
    }
    let request = AskRequest { request_id: "after".into(), ..to_sales("revenue") };
    expect(
        &eventually("an answer came", || async { stack.client().ask(&request).await.ok() }).await,
        Verdict::Governed,
    );
    stack.stop().await;
}

#[tokio::test]
async fn a_cancel_is_the_answer_and_ends_the_query_on_the_server() {
    let (shop, question) = (shop().await, "Count for ever");
    shop.model.script(
        "specialist",
        question,
        [query("SELECT sum(sleepEachRow(0.00004)) AS endless FROM shop.clicks")],
    );
    let client = shop.stack.client();
    let mut stream = client
        .send(client.request(Method::POST, "/api/v1/agent").json(&to_sales(question)))
        .await
        .unwrap();
    let start = String::from_utf8(stream.chunk().await.unwrap().unwrap().into()).unwrap();
    let id = &start.split("\"messageId\":\"").nth(1).unwrap()[..32];
    let running = async |count: &str| {
        let sql = format!(
            "SELECT count() FROM system.processes WHERE Settings['log_comment'] LIKE '%{id}%' AND query LIKE 'SELECT sum(%'"
        );
        (shop.clickhouse.sql(&sql).await.trim() == count).then_some(())
    };
    eventually("the query ran", || running("1")).await;

    let answer: Answer = client.post(&format!("/api/v1/answers/{id}/cancel"), &()).await.unwrap();
    expect(&answer, Verdict::Failed);
    assert_eq!(answer.error.unwrap().code, "CANCELLED");
    eventually("the query ended", || running("0")).await;
    shop.clickhouse.sql("SYSTEM FLUSH LOGS").await;
    let finished = format!(
        "SELECT count() FROM system.query_log WHERE log_comment LIKE '%{id}%' AND query LIKE 'SELECT sum(%' AND type = 'QueryFinish'"
    );
    assert_eq!(shop.clickhouse.sql(&finished).await.trim(), "0");
    assert_eq!(shop.model.requests("specialist", question).len(), 1);
}

#[tokio::test]
async fn a_question_that_nobody_takes_is_answered_at_its_deadline() {
    let stack = shop().await.own_stack(&[("PLUMBLINE_DEADLINE_SECONDS", "3")]).await;
    let specialist = Pid::from_raw(stack.pid("sales"));
    kill(specialist, nix::sys::signal::Signal::SIGSTOP).unwrap();
    let answer = stack.ask_with("Is anyone at home?", to_sales("")).await;
    kill(specialist, nix::sys::signal::Signal::SIGCONT).unwrap();
    expect(&answer, Verdict::Failed);
    assert!(
        answer.text.contains("deadline passed while the question was with the sales"),
        "{}",
        answer.text
    );
    stack.stop().await;
}

#[test]
fn a_port_that_is_taken_stops_up_and_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let output = program(&scratch()).args(["up", "--port", &port]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success(), "{said}");
    assert!(said.contains(&format!("can't listen on port {port}. Choose another")), "{said}");
}

#[tokio::test]
async fn a_change_to_the_contexts_folder_keeps_what_was_approved_in_its_copy() {
    let (folder, source) = (scratch(), scratch());
    let (settings, glossary) = ("context.yaml", "glossary.yaml");
    let start = async || {
        let (arguments, host) =
            (["--context", source.to_str().unwrap()], [("CLICKHOUSE_HOST", "http://127.0.0.1:1")]);
        Stack::start_in(folder.clone(), &arguments, &host).await
    };
    let copy = folder.join(".plumbline/context");
    std::fs::write(source.join(settings), "format: 1\n").unwrap();
    start().await.unwrap().stop().await;
    std::fs::write(copy.join(settings), "format: 1\nnotice: Approved\n").unwrap();
    crate::harness::commit_all(&copy);

    std::fs::write(source.join(glossary), "terms: []\n").unwrap();
    start().await.unwrap().stop().await;
    std::fs::write(source.join(settings), "format: 1\nnotice: Other\n").unwrap();
    assert!(start().await.err().unwrap().contains("differ in the same lines"));
    assert!(copy.join(glossary).exists());
    assert!(std::fs::read_to_string(copy.join(settings)).unwrap().ends_with("Approved\n"));
}
