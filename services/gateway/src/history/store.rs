//! The places where history can be kept.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use plumbline_bus::{Bus, Identity, question_id};
use plumbline_proto::{
    FORMAT, HistoryAction, HistoryCall, HistoryItem, HistoryReply, check_format,
};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::hosted::{Hosted, Service};
use super::local;

/// The most conversations listed, and items of one read. So many fit in one message of NATS.
pub const MOST_ITEMS: u32 = 300;
const DATABASE_PATIENCE: Duration = Duration::from_secs(10);

/// Where an item lies in a store without columns: its user, conversation and answer, as plain
/// tokens. `*` stands for any.
pub type Address = [String; 3];

pub enum Store {
    JetStream,
    /// Through the sql-executor.
    Database {
        postgres: bool,
    },
    Memory(Mutex<BTreeMap<Address, HistoryItem>>),
    Local(PathBuf),
    Hosted(Box<Hosted>),
}

impl Store {
    /// `None` when the browser keeps the history.
    pub fn from_settings(settings: &crate::Settings) -> Result<Option<Self>> {
        let name = &settings.history_store;
        let hosted = |service| Hosted::new(service, settings).map(|it| Self::Hosted(Box::new(it)));
        let store = match name.as_str() {
            "auto" => Self::JetStream,
            "clickhouse" => Self::Database { postgres: false },
            "postgres" => Self::Database { postgres: true },
            "memory" => Self::Memory(Mutex::default()),
            "local" => Self::Local(settings.history_dir.clone()),
            "d1" => hosted(Service::D1)?,
            "durable-object" => hosted(Service::DurableObject)?,
            "agentstate" => hosted(Service::AgentState)?,
            _ => bail!(
                "AGENT_CONVERSATION_STORE is {name:?}. Give auto, clickhouse, postgres, d1, durable-object, \
                 agentstate, memory or local."
            ),
        };
        Ok(settings.keeps_history.then_some(store))
    }

    /// Gives the items that were asked for, from the latest back.
    pub async fn act(
        &self,
        bus: &Bus,
        action: HistoryAction,
        item: HistoryItem,
    ) -> Result<Vec<HistoryItem>> {
        let address = address(action, &item);
        let mut items = match self {
            Self::JetStream => in_jetstream(bus, action, &address.join("."), item).await?,
            Self::Database { postgres } => {
                let (action, postgres) = (action.into(), *postgres);
                let call = HistoryCall { action, item: Some(item), postgres, limit: MOST_ITEMS };
                let reply: HistoryReply =
                    bus.ask(&Identity::Executor, "history", &call, DATABASE_PATIENCE).await?;
                reply.refusal.map_or(Ok(()), Err)?;
                if !reply.failure.is_empty() {
                    bail!("the history's database failed: {}", reply.failure);
                }
                reply.items
            }
            Self::Memory(items) => in_memory(&mut *items.lock().await, action, address, item),
            Self::Hosted(store) => store.act(action, &address, &item).await?,
            Self::Local(folder) => {
                let folder = folder.clone();
                let work = move || local::act(&folder, action, &address, &item);
                tokio::task::spawn_blocking(work).await?.context("the history's folder failed")?
            }
        };
        items.sort_by_key(|item| Reverse(item.at_ms));
        items.truncate(MOST_ITEMS as usize);
        Ok(items)
    }
}

/// An item as JSON, with its format.
pub fn stored(item: &HistoryItem) -> Value {
    let mut value = json!(item);
    value["format"] = FORMAT.into();
    value
}

pub fn item_in(value: Value) -> Result<HistoryItem> {
    check_format("An item of the history", value.get("format").map(Value::to_string).as_deref())?;
    Ok(serde_json::from_value(value)?)
}

fn address(action: HistoryAction, item: &HistoryItem) -> Address {
    let [user, conversation, answer] =
        [&item.user, &item.conversation_id, &item.answer_id].map(|text| question_id(&[text]));
    match action {
        HistoryAction::Write => [user, conversation, answer],
        HistoryAction::List => [user, "*".into(), answer],
        _ => [user, conversation, "*".into()],
    }
}

async fn in_jetstream(
    bus: &Bus,
    action: HistoryAction,
    address: &str,
    item: HistoryItem,
) -> Result<Vec<HistoryItem>> {
    match action {
        HistoryAction::Write => bus.keep_history(address, &item).await?,
        HistoryAction::Erase => bus.erase_history(address).await?,
        _ => return bus.kept_history(address).await,
    }
    Ok(Vec::new())
}

fn in_memory(
    items: &mut BTreeMap<Address, HistoryItem>,
    action: HistoryAction,
    address: Address,
    item: HistoryItem,
) -> Vec<HistoryItem> {
    let matches = |it: &Address| address.iter().zip(it).all(|(want, is)| want == "*" || want == is);
    match action {
        HistoryAction::Write => drop(items.insert(address, item)),
        HistoryAction::Erase => items.retain(|it, _| !matches(it)),
        _ => return items.iter().filter(|it| matches(it.0)).map(|it| it.1.clone()).collect(),
    }
    Vec::new()
}
