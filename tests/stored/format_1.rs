//! Writes streams of format 1, as the release before format 2 did, for a migration to find.

use std::path::Path;

use async_nats::jetstream::stream::{Config, Republish};
use async_nats::{HeaderMap, jetstream};
use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
use plumbline_bus::{Key, question_id};
use plumbline_proto::{Acceptance, Answer, AskRequest, Caller, Pointers, Role, Verdict};
use prost::Message;
use serde_json::Value;

use crate::harness::eventually;

/// As the NATS user `admin`, with the right to write anywhere.
pub struct OldStreams(pub jetstream::Context);

impl OldStreams {
    pub async fn create(&self, replicas: usize) {
        for name in ["RECORDS", "LEDGER", "CONTEXT"] {
            let subjects = format!("{}.>", name.to_lowercase());
            let (source, destination) = (subjects.clone(), "live.>".to_owned());
            let live = Republish { source, destination, headers_only: false };
            let config = Config {
                name: name.into(),
                description: Some("Plumbline format 1".into()),
                subjects: vec![subjects],
                max_bytes: 1 << 30,
                num_replicas: replicas,
                allow_direct: true,
                deny_delete: true,
                deny_purge: true,
                republish: (name == "LEDGER").then_some(live),
                ..Default::default()
            };
            eventually("it was made", || async { self.0.create_stream(&config).await.ok() }).await;
        }
    }

    /// Restores a backup's snapshots as they are, with no migration.
    pub async fn unpack(&self, backup: &Path) {
        let manifest = std::fs::read(backup.join("backup.json")).unwrap();
        let manifest: Value = serde_json::from_slice(&manifest).unwrap();
        for stream in manifest["streams"].as_array().unwrap() {
            let name = stream["config"]["name"].as_str().unwrap();
            let begun: Value =
                self.0.request(format!("STREAM.RESTORE.{name}"), stream).await.unwrap();
            let subject = begun["deliver_subject"].as_str().unwrap().to_owned();
            let snapshot = std::fs::read(backup.join(format!("{name}.tar.s2"))).unwrap();
            for chunk in snapshot.chunks(128 * 1024).chain([&[][..]]) {
                self.0.client().request(subject.clone(), chunk.to_vec().into()).await.unwrap();
            }
        }
    }

    pub async fn put(&self, subject: &str, body: &impl Message) {
        let mut headers = HeaderMap::new();
        headers.insert("Plumbline-Format", "1");
        headers.insert("Plumbline-Subject", subject);
        let value = body.encode_to_vec().into();
        let sent = self.0.publish_with_headers(subject.to_owned(), headers, value);
        sent.await.unwrap().await.unwrap();
    }

    /// Returns the question's id.
    pub async fn accept(
        &self,
        user: &str,
        request: AskRequest,
        context: &Pointers,
        at: Timestamp,
    ) -> String {
        let id = question_id(&["question", user, &request.request_id]);
        let (as_of, timezone, conversation_id) = (at.to_string(), "UTC".into(), id.clone());
        let acceptance = Acceptance {
            request: Some(AskRequest { as_of, timezone, conversation_id, ..request }),
            caller: Some(Caller { user: user.into(), groups: vec![], role: Role::Asker.into() }),
            accepted_at_ms: at.as_millisecond(),
            deadline_ms: (at + SignedDuration::from_mins(5)).as_millisecond(),
            context: Some(context.clone()),
            ..Default::default()
        };
        self.put(&Key::accepted(&id).subject(), &acceptance).await;
        id
    }

    pub async fn answer_many(&self, user: &str, count: u32) -> Vec<Answer> {
        let answer = async |n: &u32| {
            let (message, request_id) = (format!("Question {n}"), format!("old {n}"));
            let request = AskRequest { message, request_id, ..Default::default() };
            let id = self.accept(user, request, &Pointers::default(), Timestamp::now()).await;
            let (text, verdict) = (format!("Answer {n}"), Verdict::Unverified.into());
            let answer = Answer { id, text, verdict, ..Default::default() };
            self.put(&Key::answer(&answer.id).subject(), &answer).await;
            answer
        };
        let mut answers = Vec::new();
        for some in Vec::from_iter(0..count).chunks(32) {
            answers.extend(join_all(some.iter().map(answer)).await);
        }
        answers
    }
}
