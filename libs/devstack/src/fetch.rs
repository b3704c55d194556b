//! Fetches server programs into the user's cache, through the package clients that they have set up.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indicatif::{ProgressBar, ProgressStyle};
use ring::digest;
use tokio::process::Command;

/// The cached file `name`, which `fetch` is first asked to make, in a scratch folder, if it is missing.
pub async fn cached(
    name: &str,
    fetch: impl AsyncFnOnce(&Path) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let folder = match crate::Settings::from_env()?.cache {
        Some(folder) => folder,
        None => {
            dirs::cache_dir().context("no cache folder: set PLUMBLINE_CACHE_DIR")?.join("plumbline")
        }
    };
    let path = std::path::absolute(folder.join(name))?;
    if path.exists() {
        return Ok(path);
    }
    fs::create_dir_all(&folder).with_context(|| format!("can't create {}", folder.display()))?;
    let lock = File::create(folder.join(format!("{name}.lock")))?;
    let _lock = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;
    if !path.exists() {
        let scratch = tempfile::tempdir_in(&folder)?;
        fs::rename(fetch(scratch.path()).await?, &path)?;
    }
    Ok(path)
}

/// Runs a program to its end and returns what it printed.
pub async fn output(command: &mut Command) -> Result<String> {
    let program = command.as_std().get_program().to_string_lossy().into_owned();
    let output = command.kill_on_drop(true).output().await;
    let output = output.with_context(|| format!("can't run {program}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {}", errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Extracts `member` of an npm package into `scratch`. With no `pinned` checksum, the one that the
/// registry states is checked.
pub async fn npm_member(
    package: &str,
    pinned: Option<&str>,
    member: &str,
    scratch: &Path,
) -> Result<PathBuf> {
    let dist = output(Command::new("npm").args(["view", "--json", package, "dist"])).await?;
    let dist: serde_json::Value = serde_json::from_str(&dist).context("npm printed no JSON")?;
    let url = dist["tarball"].as_str().context("npm names no tarball")?;
    let integrity = pinned.or(dist["integrity"].as_str()).context("npm names no checksum")?;
    let archive = download(url, integrity, package, scratch).await?;
    extract(archive, member, scratch).await
}

/// Extracts `member` of a `.tar.gz` archive into `scratch`.
pub async fn extract(archive: File, member: &str, scratch: &Path) -> Result<PathBuf> {
    let (member, target) = (PathBuf::from(member), scratch.join("member"));
    tokio::task::spawn_blocking(move || {
        let bar = progress("unpacking", archive.metadata().ok().map(|file| file.len()))?;
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(bar.wrap_read(archive)));
        for entry in tar.entries()? {
            let mut entry = entry?;
            if entry.path()? == member {
                entry.unpack(&target)?;
                bar.finish_and_clear();
                return Ok(target);
            }
        }
        bail!("the package has no {}", member.display())
    })
    .await?
}

pub async fn get(url: &str) -> Result<reqwest::Response> {
    let client = plumbline_runtime::http_client().read_timeout(Duration::from_secs(120)).build()?;
    Ok(client.get(url).send().await?.error_for_status()?)
}

/// `integrity` is `sha256-` or `sha512-`, and the checksum in base64.
pub async fn download(url: &str, integrity: &str, name: &str, scratch: &Path) -> Result<File> {
    let (algorithm, prefix) = match integrity.starts_with("sha256-") {
        true => (&digest::SHA256, "sha256"),
        false => (&digest::SHA512, "sha512"),
    };
    let mut response = get(url).await?;
    eprintln!("fetching {name}");
    let bar = progress("fetching", response.content_length())?;
    let mut file = tempfile::tempfile_in(scratch)?;
    let mut hash = digest::Context::new(algorithm);
    while let Some(chunk) = response.chunk().await? {
        hash.update(&chunk);
        file.write_all(&chunk)?;
        bar.inc(chunk.len() as u64);
    }
    bar.finish_and_clear();
    let found = format!("{prefix}-{}", BASE64_STANDARD.encode(hash.finish()));
    ensure!(
        found == integrity,
        "{name} has the checksum {found}, not {integrity}; it was discarded"
    );
    file.rewind()?;
    Ok(file)
}

fn progress(verb: &'static str, length: Option<u64>) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    Ok(bar.with_style(style).with_message(verb))
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[tokio::test]
    async fn a_download_with_another_checksum_is_refused() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((mut socket, _)) = listener.accept().await {
                assert!(socket.read(&mut [0; 4096]).await.unwrap() > 0);
                socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\nabc").await.unwrap();
            }
        });
        let scratch = tempfile::tempdir().unwrap();
        let sum = |text: &[u8]| {
            format!("sha512-{}", BASE64_STANDARD.encode(digest::digest(&digest::SHA512, text)))
        };

        let file = download(&url, &sum(b"abc"), "part", scratch.path()).await.unwrap();
        assert_eq!(std::io::read_to_string(file).unwrap(), "abc");
        let error = download(&url, &sum(b"abd"), "part", scratch.path()).await.unwrap_err();
        assert!(error.to_string().contains("it was discarded"), "{error}");
    }
}
