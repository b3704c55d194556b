//! A file of passwords, as `kubectl create secret --from-env-file` and compose read it.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use plumbline_devstack::password;

use super::users::Users;
use crate::terminal;

const TOKENS: [&str; 3] = ["AGENT_API_TOKEN", "PLUMBLINE_SURGEON_TOKEN", "PLUMBLINE_SLACK_TOKEN"];

pub fn add_missing(path: &Path, users: &Users) -> Result<()> {
    let failed = || format!("can't add to {}", path.display());
    let file = File::options().read(true).append(true).create(true).mode(0o600).open(path);
    let (mut file, mut old) = (file.with_context(failed)?, String::new());
    file.read_to_string(&mut old).with_context(failed)?;

    let there: Vec<&str> = old.trim_start_matches('\u{feff}').lines().filter_map(name_in).collect();
    let names = TOKENS.into_iter().chain(users.keys().map(String::as_str));
    let missing: Vec<&str> = names.filter(|name| !there.contains(name)).collect();
    if missing.is_empty() {
        return terminal::print(&format!("{} lacks nothing.", path.display()));
    }
    let mut lines = String::from(if old.is_empty() || old.ends_with('\n') { "" } else { "\n" });
    for name in &missing {
        lines += &format!("{name}={}\n", password()?);
    }
    file.write_all(lines.as_bytes()).with_context(failed)?;
    terminal::print(&format!("Added to {}: {}", path.display(), missing.join(", ")))
}

fn name_in(line: &str) -> Option<&str> {
    let (name, _) = line.split_once('=')?;
    Some(name.trim().trim_start_matches("export ").trim())
}
