//! A real disk that fills: NATS's folder is a small tmpfs, in a mount namespace of the stack's own.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use plumbline_proto::{AskRequest, Verdict};

use super::shop_settings;
use crate::harness::shop::shop;
use crate::harness::{Stack, eventually, expect, repository, scratch};

#[tokio::test]
async fn a_full_disk_is_reported_and_the_stack_recovers_with_unshare() {
    let (folder, program) = (scratch(), env!("CARGO_BIN_EXE_plumbline"));
    let mount = "mount -t tmpfs -o size=48m tmpfs .plumbline/nats";
    let script = format!(
        "#!/bin/sh\nmkdir -p .plumbline/nats\n\
         exec unshare --map-root-user --mount sh -c '{mount} && exec \"$0\" \"$@\"' '{program}' \"$@\"\n"
    );
    let wrapper = folder.join("on-a-small-disk");
    fs::write(&wrapper, script).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let (host, context) = (shop().await.clickhouse.url(), repository("tests/shop/context"));
    let variables = [shop_settings(), vec![("CLICKHOUSE_HOST", &host)]].concat();
    let arguments = ["--context", context.to_str().unwrap()];
    let stack = Stack::start_build(wrapper, folder, &arguments, &variables).await.unwrap();
    let (before, client) = (stack.ask("revenue").await, stack.client());

    let filler = format!("/proc/{}/cwd/.plumbline/nats/filler", stack.pid("gateway"));
    assert!(fs::write(&filler, vec![1; 48 << 20]).is_err());
    // The first few may still fit in the last page of the stream's file.
    let mut requests = Vec::new();
    loop {
        let (message, request_id) = ("revenue".into(), requests.len().to_string());
        requests.push(AskRequest { message, request_id, ..Default::default() });
        if client.start(&requests[requests.len() - 1]).await.is_err() {
            break;
        }
    }
    let health = async || reqwest::get(format!("{}/healthz", stack.url)).await.unwrap().status();
    eventually("the gateway said so", || async { (health().await == 503).then_some(()) }).await;
    assert!(stack.log().contains("is full"), "{}", stack.log());

    fs::remove_file(filler).unwrap();
    for request in &requests {
        let answered = || async { client.ask(request).await.ok() };
        expect(&eventually("it was answered", answered).await, Verdict::Governed);
    }
    assert!(stack.log().contains("no space left on device"), "{}", stack.log());
    assert!(before == client.get(&format!("/api/v1/answers/{}", before.id)).await.unwrap());
    eventually("the gateway was well", || async { (health().await == 200).then_some(()) }).await;
    stack.stop().await;
}
