//! Finds a `nats-server` that is new enough, or fetches one. No way needs root.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::process::Command;

use crate::fetch;

/// The oldest server on which Plumbline sets up its streams.
const OLDEST: [u32; 3] = [2, 10, 27];
const RELEASE: &str = "v2.15.1";
const RELEASES: &str = "https://github.com/nats-io/nats-server/releases/download";
/// The Debian release whose package is current. Its program runs on Debian 12 too.
const DEBIAN_RELEASE: &str = "forky";

/// `nats-server`: from `PATH` if that is new enough, and otherwise from the cache.
pub async fn program() -> Result<PathBuf> {
    for installed in
        ["nats-server", "/usr/sbin/nats-server"].map(which::which).into_iter().flatten()
    {
        if check(&installed).await.is_ok() {
            return Ok(installed);
        }
    }
    let [major, minor, patch] = OLDEST;
    fetch::cached(&format!("nats-server-{RELEASE}"), fetch_any).await.with_context(|| {
        format!("can't fetch nats-server. Put version {major}.{minor}.{patch} or later on PATH")
    })
}

async fn check(program: &Path) -> Result<()> {
    let said = fetch::output(Command::new(program).arg("--version")).await?;
    let numbers = said.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u32>().ok());
    ensure!(numbers.ge(OLDEST), "{said} is too old");
    Ok(())
}

async fn fetch_any(scratch: &Path) -> Result<PathBuf> {
    let mirror = crate::Settings::from_env()?.nats_releases;
    let system = fs::read_to_string("/etc/os-release").unwrap_or_default();
    if mirror.is_none() && system.lines().any(|line| line == "ID=debian") {
        match from_debian(scratch).await {
            Ok(program) => return Ok(program),
            Err(error) => eprintln!("warning: Debian's archive gave no nats-server: {error:#}"),
        }
    }
    from_release(mirror.as_deref().unwrap_or(RELEASES), scratch).await
}

/// From the mirror that apt is set up with. apt checks the package against its signed index.
async fn from_debian(scratch: &Path) -> Result<PathBuf> {
    eprintln!("fetching nats-server");
    // An index of our own needs no root, and is there on a machine that has never run `apt update`.
    let scratch = std::path::absolute(scratch)?;
    fs::create_dir_all(scratch.join("lists/partial"))?;
    let sources = scratch.join("sources.list");
    let apt = async |arguments: &[&str]| {
        let mut command = Command::new("apt-get");
        if sources.exists() {
            command.arg(format!("-oDir::Etc::SourceList={}", sources.display()));
            command.arg("-oDir::Etc::SourceParts=-");
        }
        command.arg(format!("-oDir::State::Lists={}/lists", scratch.display()));
        command.arg(format!("-oDir::Cache={}", scratch.display()));
        fetch::output(command.args(arguments).current_dir(&scratch)).await
    };
    let format = "$(REPO_URI) $(RELEASE) $(COMPONENT)";
    let targets = apt(&["indextargets", "--no-release-info", "--format", format]).await?;
    let is_main = |line: &&str| line.ends_with(" main") && !line.contains("security");
    let mirrors = targets.lines().filter(is_main).filter_map(|line| line.split(' ').next());
    let mirror = mirrors.min_by_key(|it| !it.contains("debian")).context("apt has no mirror")?;
    let keys = "/usr/share/keyrings/debian-archive-keyring.gpg";
    fs::write(&sources, format!("deb [signed-by={keys}] {mirror} {DEBIAN_RELEASE} main\n"))?;
    apt(&["update", "-qq"]).await?;
    apt(&["download", "nats-server"]).await?;
    let package = fs::read_dir(&scratch)?
        .flatten()
        .map(|entry| entry.path())
        .find(|path| path.extension().is_some_and(|extension| extension == "deb"))
        .context("apt fetched no package")?;
    fetch::output(Command::new("dpkg").arg("-x").arg(package).arg(scratch.join("root"))).await?;
    let program = scratch.join("root/usr/sbin/nats-server");
    check(&program).await.map(|()| program)
}

/// The name of the release's archive for this machine, without its extension.
fn archive_name() -> Result<String> {
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let platform = match (system, processor) {
        ("linux", "x86_64") => "linux-amd64",
        ("linux", "aarch64") => "linux-arm64",
        ("macos", "x86_64") => "darwin-amd64",
        ("macos", "aarch64") => "darwin-arm64",
        _ => bail!("there is no download for {system} on {processor}"),
    };
    Ok(format!("nats-server-{RELEASE}-{platform}"))
}

/// NATS's own release, checked against the `SHA256SUMS` that it publishes with it.
async fn from_release(releases: &str, scratch: &Path) -> Result<PathBuf> {
    let (folder, name) = (format!("{}/{RELEASE}", releases.trim_end_matches('/')), archive_name()?);
    let (file, sums) =
        (format!("{name}.tar.gz"), fetch::get(&format!("{folder}/SHA256SUMS")).await?);
    let sums = sums.text().await?;
    let mut lines = sums.lines().filter_map(|line| line.split_once(char::is_whitespace));
    let (sum, _) =
        lines.find(|(_, it)| it.trim() == file).context("SHA256SUMS lacks the archive")?;
    let integrity = format!("sha256-{}", BASE64_STANDARD.encode(hex::decode(sum)?));
    let archive = fetch::download(&format!("{folder}/{file}"), &integrity, &name, scratch).await?;
    let program = fetch::extract(archive, &format!("{name}/nats-server"), scratch).await?;
    check(&program).await.map(|()| program)
}

#[cfg(test)]
mod tests {
    use ring::digest;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// Serves a release, laid out as NATS's is, whose program only prints its version.
    async fn release_of(version: &str, is_tampered: bool) -> String {
        let (name, program) = (archive_name().unwrap(), format!("#!/bin/sh\necho {version}\n"));
        let mut header = tar::Header::new_gnu();
        header.set_size(program.len() as u64);
        header.set_mode(0o755);
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(vec![], Default::default()));
        tar.append_data(&mut header, format!("{name}/nats-server"), program.as_bytes()).unwrap();
        let mut archive = tar.into_inner().unwrap().finish().unwrap();
        let sum = hex::encode(digest::digest(&digest::SHA256, &archive));
        let sums = format!("{}  {name}.zip\n{sum}  {name}.tar.gz\n", "0".repeat(64));
        archive.extend(is_tampered.then_some(0));
        let files = [("SHA256SUMS".to_owned(), sums.into_bytes()), (name + ".tar.gz", archive)];

        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((mut socket, _)) = listener.accept().await {
                let mut request = [0; 4096];
                assert!(socket.read(&mut request).await.unwrap() > 0);
                let is_asked =
                    |name| request.starts_with(format!("GET /{RELEASE}/{name} ").as_bytes());
                let found = files.iter().find(|(name, _)| is_asked(name));
                let (status, body) = found.map_or((404, &[][..]), |(_, body)| (200, body));
                let head = format!("HTTP/1.1 {status} \r\ncontent-length: {}\r\n\r\n", body.len());
                socket.write_all(&[head.as_bytes(), body].concat()).await.unwrap();
            }
        });
        url
    }

    #[tokio::test]
    async fn a_release_is_taken_only_if_it_matches_its_checksum_and_is_new_enough() {
        let fetch = async |url: String| {
            let scratch = tempfile::tempdir().unwrap();
            from_release(&url, scratch.path()).await.map(drop).map_err(|it| it.to_string())
        };
        let good = release_of("nats-server: v2.15.1", false).await;
        assert_eq!(fetch(format!("{good}/")).await, Ok(()));
        for (url, refusal) in [
            (release_of("nats-server: v2.15.1", true).await, "it was discarded"),
            (release_of("nats-server: v2.9.25", false).await, "too old"),
            (format!("{good}/elsewhere"), "404"),
        ] {
            let error = fetch(url).await.unwrap_err();
            assert!(error.contains(refusal), "{error}");
        }
    }
}
