//! Runs the `git` program, with none of this process's secrets and no way to prompt.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail};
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

const SETTINGS: [&str; 8] = [
    "credential.helper=",
    "core.askPass=",
    "core.hooksPath=/dev/null",
    // A redirect would carry the token to another host.
    "http.followRedirects=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
];

/// git, on the repository whose git folder this is. It ends when its future is dropped.
pub fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .env_clear()
        .envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .env("GIT_DIR", folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_ALLOW_PROTOCOL", "https:http:file")
        .args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]))
        .stdin(Stdio::null())
        .kill_on_drop(true);
    command
}

/// The command's output, or its complaint on one line.
pub async fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().await.context("can't run git; install version 2.31 or later")?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("git failed: {}", complaint.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    Ok(output.stdout)
}
