//! A test's own NATS, reached as one of its users, to see what is stored and to stage damage.

use std::path::Path;

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::{self, stream};
use async_nats::{ConnectOptions, HeaderMap};
use serde_json::Value;

/// No protobuf message is encoded so.
pub const DAMAGED: &[u8] = &[0xff];

pub struct Nats(pub jetstream::Context);

impl Nats {
    /// `folder` is a stack's working folder.
    pub async fn of(folder: &Path, user: &str) -> Self {
        let settings = std::fs::read(folder.join(".plumbline/nats/nats.conf")).unwrap();
        let settings: Value = serde_json::from_slice(&settings).unwrap();
        let mut users = settings["authorization"]["users"].as_array().unwrap().iter();
        let password = users.find(|it| it["user"] == user).unwrap()["password"].as_str().unwrap();
        let options = ConnectOptions::with_user_and_password(user.into(), password.into());
        let options = options.custom_inbox_prefix(format!("_INBOX_{user}"));
        Self(jetstream::new(options.connect(settings["listen"].as_str().unwrap()).await.unwrap()))
    }

    pub async fn put(&self, subject: &str, format: &str, value: &[u8]) {
        let mut headers = HeaderMap::new();
        headers.insert("Plumbline-Format", format);
        headers.insert("Plumbline-Subject", subject);
        let sent = self.0.publish_with_headers(subject.to_owned(), headers, value.to_vec().into());
        sent.await.unwrap().await.unwrap();
    }

    /// Every message that matches, in order.
    pub async fn messages(&self, filter: &str) -> Vec<StreamMessage> {
        let name = match filter.split('.').next().unwrap() {
            "history" => "ANSWERS".to_owned(),
            "work" => "WORK_0".to_owned(),
            name => name.to_uppercase(),
        };
        let stream = self.0.get_stream_no_info(name).await.unwrap();
        let mut all: Vec<StreamMessage> = Vec::new();
        loop {
            let from = all.last().map_or(1, |it| it.sequence + 1);
            match stream.raw_message_builder().next_by_subject(filter).sequence(from).send().await {
                Err(error) if error.kind() == stream::RawMessageErrorKind::NoMessageFound => {
                    return all;
                }
                found => all.push(found.unwrap()),
            }
        }
    }

    pub async fn config(&self, stream: &str) -> stream::Config {
        self.0.get_stream(stream).await.unwrap().cached_info().config.clone()
    }

    pub async fn describe(&self, stream: &str, text: &str) {
        let config = stream::Config { description: Some(text.into()), ..self.config(stream).await };
        self.0.update_stream(config).await.unwrap();
    }
}
