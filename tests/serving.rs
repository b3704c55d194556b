//! One service on its own, as a deployment runs it.

use std::time::Duration;

use plumbline_bus::{Bus, Config, Identity, Retention};
use plumbline_catalog::Contexts;
use plumbline_devstack::{Process, Stop, nats};
use plumbline_proto::PublishRequest;
use serde_json::json;

use crate::harness::{eventually, program, repository, scratch};

#[tokio::test]
async fn a_specialist_reaches_nats_over_tls_and_is_ready_only_with_a_context() {
    let folder = scratch();
    let write = |name: &str, text: String| {
        std::fs::write(folder.join(name), text).unwrap();
        folder.join(name).to_str().unwrap().to_owned()
    };
    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let (trusted, key) =
        (write("own.pem", own.cert.pem()), write("key.pem", own.signing_key.serialize_pem()));
    let settings = json!({ "tls": { "cert_file": trusted, "key_file": key } });
    let server = nats::Server::prepare(&folder.join("nats"), settings).await.unwrap();
    let _nats = server.start(&folder.join("nats.log")).await.unwrap();
    let trusting = |ca_file: &str| Config {
        url: server.url(),
        identity: Identity::Admin,
        password: None,
        ca_file: Some(ca_file.to_owned()),
        drain: Duration::ZERO,
        writer_database: "plumbline".into(),
    };
    assert!(Bus::connect(trusting(&write("other.pem", other.cert.pem()))).await.is_err());
    let bus = Bus::connect(trusting(&trusted)).await.unwrap();
    bus.set_up(&Retention::from_env().unwrap()).await.unwrap();

    let mut command = program(&folder);
    command.args(["serve", "specialist", "--domain", "sales"]);
    command.env("PLUMBLINE_NATS_URL", server.url()).env("PLUMBLINE_NATS_CA_FILE", &trusted);
    let _specialist = Process::spawn(command, Stop::Interrupt, &folder.join("sales.log")).unwrap();
    let status = async || bus.status_of(&Identity::Specialist("sales".into()), false).await;
    let answered = async || Some(status().await).filter(|it| !it.build_commit.is_empty());
    let before = eventually("the specialist answered", answered).await;
    assert!(!before.ready && before.detail.contains("no domain sales"), "{before:?}");

    let files = plumbline_client::bundle::files_in(&repository("tests/shop/context")).unwrap();
    Contexts::new(&bus)
        .publish(PublishRequest { commit: "ab".repeat(20), files, ..Default::default() })
        .await
        .unwrap();
    assert!(status().await.ready);
}
