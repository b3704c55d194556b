//! The bus alone, on one NATS server.

use async_nats::jetstream::stream::Config;
use futures::StreamExt;
use plumbline_bus::{Bus, Identity, Key, Kind, RecordKind, Retention, Step, question_id};
use plumbline_devstack::Process;
use plumbline_devstack::nats::Server;
use plumbline_proto::Turn;

use super::outages::count;
use crate::harness::scratch;

async fn start_nats() -> (Server, Process) {
    let folder = scratch();
    let server = Server::prepare(&folder, serde_json::json!({})).await.unwrap();
    let process = server.start(&folder.join("log")).await.unwrap();
    (server, process)
}

async fn connect(server: &Server, identity: Identity) -> Bus {
    connect_to(server.url(), identity).await
}

async fn connect_to(url: String, identity: Identity) -> Bus {
    let (drain, writer_database) = (Default::default(), "plumbline".into());
    let config = plumbline_bus::Config {
        url,
        identity,
        password: None,
        ca_file: None,
        drain,
        writer_database,
    };
    Bus::connect(config).await.unwrap()
}

/// No real replica can be held behind at will, so one read is answered as by such a replica.
#[tokio::test]
async fn a_replica_that_is_behind_hides_no_saved_turn() {
    let (server, _process) = start_nats().await;
    let admin = connect(&server, Identity::Admin).await;
    admin.set_up(&Retention::from_env().unwrap()).await.unwrap();
    let key =
        |n| Key::new(&question_id(&["a"]), Kind::Turn, "sales", Step::first_attempt().version(n));
    let turn = Turn { reply: "saved".into(), ..Default::default() };
    admin.write(&key(0), &turn).await.unwrap();

    let client = async_nats::connect(server.url()).await.unwrap();
    let jetstream = async_nats::jetstream::new(client.clone());
    let config = jetstream.get_stream("WORK_0").await.unwrap().cached_info().config.clone();
    for bus in [admin.clone(), connect(&server, Identity::Specialist("sales".into())).await] {
        // It reads the layout first.
        bus.read(&key(1)).await.unwrap();
        let mut reads = client.subscribe("$JS.API.DIRECT.GET.WORK_0.>").await.unwrap();
        jetstream.update_stream(Config { allow_direct: false, ..config.clone() }).await.unwrap();
        let behind = async {
            let reply = reads.next().await.unwrap().reply.unwrap();
            jetstream.update_stream(&config).await.unwrap();
            // The client library can't send a status.
            let status = "NATS/1.0 404 Message Not Found\r\n\r\n";
            let lines = format!(
                "CONNECT {{\"headers\":true}}\r\nHPUB {reply} {0} {0}\r\n{status}\r\n",
                status.len()
            );
            let mut socket =
                std::net::TcpStream::connect(&server.url()["nats://".len()..]).unwrap();
            std::io::Write::write_all(&mut socket, lines.as_bytes()).unwrap();
            socket
        };
        let saved = key(0);
        let (found, _socket) = tokio::join!(bus.get_confirmed::<Turn>(&saved), behind);
        assert_eq!(found.unwrap().as_ref(), Some(&turn));
        assert_eq!(bus.get_confirmed::<Turn>(&key(1)).await.unwrap(), None);
    }
    assert_eq!(count(&admin, Kind::Turn).await, 1);
}

#[tokio::test]
async fn full_records_refuse_more_and_a_lower_limit_deletes_none() {
    let (server, _process) = start_nats().await;
    let admin = connect(&server, Identity::Admin).await;
    let set_up = async |bytes| {
        let mut retention = Retention::from_env().unwrap();
        retention.kept_bytes = bytes;
        admin.set_up(&retention).await
    };
    let keep = async |name| {
        let id = question_id(&[name]);
        admin.change_record(RecordKind::LESSONS, &id, |_| Some("x".repeat(40_000))).await
    };
    set_up(100_000).await.unwrap();
    let kept = [keep("a").await, keep("b").await, keep("c").await];
    assert_eq!(kept.map(|it| it.is_ok()), [true, true, false]);
    assert!(set_up(50_000).await.unwrap_err().to_string().contains("PLUMBLINE_RECORDS_BYTES"));
    set_up(200_000).await.unwrap();
    keep("c").await.unwrap();
    assert_eq!(admin.records::<String>(RecordKind::LESSONS).await.unwrap().len(), 3);
}

/// The library reads only the version in a server's greeting, so a greeting stands in for an old server.
#[tokio::test]
async fn a_server_that_is_too_old_is_refused_with_the_version_to_get() {
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (reader, mut writer) = listener.accept().await.unwrap().0.into_split();
        let greeting = r#"INFO {"version":"2.9.10","headers":true,"max_payload":1048576}"#;
        writer.write_all(format!("{greeting}\r\n").as_bytes()).await.unwrap();
        let mut lines = BufReader::new(reader).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            if line == "PING" {
                writer.write_all(b"PONG\r\n").await.unwrap();
            }
        }
    });
    let admin = connect_to(url, Identity::Admin).await;
    let refusal = admin.set_up(&Retention::from_env().unwrap()).await.unwrap_err();
    assert_eq!(refusal.to_string(), "NATS is version 2.9.10. Upgrade it to 2.10.27 or later.");
}
