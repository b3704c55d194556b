//! The chart, the compose file and what goes with them. No container can start here, so their commands
//! and variables are run as local processes.

mod chart;
mod commands;
mod compose;
mod generated;
mod identities;
mod kube;
mod live;
mod manifests;
mod nats;
mod node;
#[allow(dead_code, reason = "only its variables and their rules are used")]
#[path = "../../services/cli/src/up/environment.rs"]
mod up;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use plumbline_bus::Identity;

use crate::harness::{Run, program};

/// What `make image` tags.
const IMAGE: &str = concat!("plumbline:", env!("CARGO_PKG_VERSION"));

type Variables = BTreeMap<String, String>;

async fn run(command: Command) -> Run {
    let output = tokio::process::Command::from(command).kill_on_drop(true).output().await.unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Run { ok: output.status.success(), out: text(&output.stdout), err: text(&output.stderr) }
}

#[track_caller]
fn output_of(run: Run) -> String {
    assert!(run.ok, "{}\n{}", run.out, run.err);
    run.out
}

/// An outside program, which finds none of the developer's clusters, engines or settings.
fn tool(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(name);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("HOME", folder).current_dir(folder);
    command
}

async fn setup(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = program(folder);
    command.arg("setup").args(arguments);
    run(command).await
}

/// Runs `plumbline setup passwords` on the folder's `.env`, and returns all that is then in it.
async fn passwords(folder: &Path, domains: &str) -> Variables {
    output_of(setup(folder, &["passwords", ".env", "--domains", domains]).await);
    let text = std::fs::read_to_string(folder.join(".env")).unwrap();
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The identity that `plumbline serve` has with these arguments.
fn identity_of(arguments: &serde_json::Value) -> Identity {
    if let Some(domain) = arguments[3].as_str() {
        return Identity::Specialist(domain.to_owned());
    }
    let mut roles = Identity::services([]).into_iter().chain([Identity::Slack]);
    roles.find(|identity| arguments[1] == identity.role()).unwrap()
}

/// Those of these variables that `plumbline up` gives to an identity.
fn given_by_up(identity: &Identity, names: &BTreeSet<String>) -> BTreeSet<String> {
    let given = up::of(identity, &names.iter().map(|name| (name.into(), "".into())).collect());
    names.iter().filter(|name| given.contains_key(std::ffi::OsStr::new(name))).cloned().collect()
}
