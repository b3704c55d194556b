//! A source's `url` and `branch`, checked so that git can take them for nothing else.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plumbline_context::CodeSource;
use reqwest::Url;
use ring::digest::{SHA256, digest};

use crate::Config;

/// What to fetch, and from where.
#[derive(Debug, PartialEq)]
pub struct Remote {
    /// An `http` or `https` URL, or a `file` URL under the code root.
    pub url: Url,
    /// `HEAD`, or a branch's full name.
    pub reference: String,
    pub gets_token: bool,
}

impl Remote {
    pub fn new(source: &CodeSource, config: &Config) -> Result<Self> {
        let url = locate(source.url.trim(), config.code_root.as_deref())?;
        let reference = source.branch.as_deref().map_or(Ok("HEAD".to_owned()), reference)?;
        let gets_token =
            is_private(&url) && url.authority().eq_ignore_ascii_case(&config.token_host);
        Ok(Self { url, reference, gets_token })
    }

    pub fn folder_name(&self) -> String {
        let hash = digest(&SHA256, format!("{} {}", self.url, self.reference).as_bytes());
        format!("{}.git", hex::encode(&hash.as_ref()[..16]))
    }
}

/// Whether a secret sent to this address stays out of others' sight.
pub fn is_private(url: &Url) -> bool {
    let is_loopback = url.host_str().is_some_and(plumbline_runtime::is_loopback);
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

/// No message repeats the url, which may hold a password.
fn locate(text: &str, root: Option<&Path>) -> Result<Url> {
    let path = match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "https" | "http") => {
            ensure!(
                url.username().is_empty()
                    && url.password().is_none()
                    && url.query().or(url.fragment()).is_none(),
                "its url has a user, a password or a query; remove it, and set PLUMBLINE_CODE_TOKEN_FILE"
            );
            return Ok(url);
        }
        Ok(url) if url.scheme() == "file" => {
            url.to_file_path().ok().context("its file url names a host")?
        }
        Err(_) if !text.is_empty() && !text.contains(':') => PathBuf::from(text),
        _ => bail!("its url must be an https address, or a path under PLUMBLINE_CODE_ROOT"),
    };
    let root = root.context("its url is a local path, and PLUMBLINE_CODE_ROOT isn't set")?;
    let root = root.canonicalize().context("PLUMBLINE_CODE_ROOT names no folder")?;
    let path =
        root.join(path).canonicalize().ok().filter(|path| path.starts_with(&root) && path.is_dir());
    let url = path.and_then(|path| Url::from_file_path(path).ok());
    url.context("its url names no folder under PLUMBLINE_CODE_ROOT")
}

fn reference(branch: &str) -> Result<String> {
    let is_plain = branch.chars().all(|c| c.is_alphanumeric() || "-_./+@#=".contains(c));
    let has_good_parts =
        branch.split('/').all(|part| !part.is_empty() && !part.starts_with(['-', '.']));
    ensure!(
        is_plain && has_good_parts && !branch.contains(".."),
        "its branch must be a name such as main"
    );
    Ok(format!("refs/heads/{branch}"))
}
