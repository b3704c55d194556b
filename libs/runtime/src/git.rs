//! Runs the `git` program. A command ends when its future is dropped.

use std::io;
use std::process::{Output, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::process::Command;

const INHERITED: [&str; 11] = [
    "PATH",
    "TMPDIR",
    "GIT_EXEC_PATH",
    "GIT_SSL_CAINFO",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "http_proxy",
    "https_proxy",
    "HTTPS_PROXY",
    "no_proxy",
    "NO_PROXY",
];

const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    // A redirect would carry the token to another host.
    "http.followRedirects=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
];

/// git with the environment and settings of whoever ran the command, for their own repository.
pub fn as_user() -> Command {
    let mut command = Command::new("git");
    command.stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// git with none of this process's secrets, none of the user's settings, and no way to prompt.
pub fn isolated() -> Command {
    let mut command = as_user();
    inherit(command.env_clear(), &INHERITED)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_ALLOW_PROTOCOL", "https:http:file")
        .args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    command
}

/// Passes these variables of this process on to git.
pub fn inherit<'a>(command: &'a mut Command, names: &[&str]) -> &'a mut Command {
    command.envs(names.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
}

/// Has git send a token to one origin, or with none to any. Returns the token as it is encoded.
pub fn send_token(command: &mut Command, origin: Option<&str>, token: &str) -> String {
    let encoded = BASE64_STANDARD.encode(format!("x-access-token:{token}"));
    let scope = origin.map(|origin| format!("{origin}/.")).unwrap_or_default();
    // The environment, unlike the command line, is hidden from other users and is never saved.
    command
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", format!("http.{scope}extraHeader"))
        .env("GIT_CONFIG_VALUE_0", format!("Authorization: Basic {encoded}"));
    encoded
}

/// Returns the command's output. If git fails, the error holds its complaint on one line.
pub async fn run(command: &mut Command) -> Result<Vec<u8>> {
    stdout_of(command.output().await)
}

pub fn run_blocking(command: &mut Command) -> Result<Vec<u8>> {
    stdout_of(command.as_std_mut().output())
}

fn stdout_of(output: io::Result<Output>) -> Result<Vec<u8>> {
    let output = output.context("can't run git. Install version 2.31 or later")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint: Vec<_> = complaint.split_whitespace().collect();
    ensure!(output.status.success(), "git failed: {}", complaint.join(" "));
    Ok(output.stdout)
}
