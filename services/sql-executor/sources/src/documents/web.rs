//! Fetches a listed page, and keeps it for a short time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::redirect::{Attempt, Policy};
use tokio::sync::{Mutex, Semaphore};

const MAX_PAGE_BYTES: usize = 2 << 20;
const MAX_REDIRECTS: usize = 5;
const MAX_FETCHES: usize = 8;
const PATIENCE: Duration = Duration::from_secs(15);
/// A failure is kept too, so that a dead page doesn't slow every search.
const FAILURE_CACHE: Duration = Duration::from_secs(30);

type Fetched = Result<Arc<str>, String>;

pub struct Web {
    http: reqwest::Client,
    keep: Duration,
    fetches: Semaphore,
    /// Each page, with the time at which it expires.
    cache: Mutex<HashMap<String, (Instant, Fetched)>>,
}

impl Web {
    pub fn new(keep: Duration) -> Result<Self> {
        let policy = Policy::custom(|next| if stays(&next) { next.follow() } else { next.stop() });
        let http = plumbline_runtime::http_client().redirect(policy).timeout(PATIENCE).build()?;
        Ok(Self { http, keep, fetches: Semaphore::new(MAX_FETCHES), cache: Mutex::default() })
    }

    /// The page as Markdown, or why it can't be had.
    pub async fn page(&self, url: &str) -> Fetched {
        if let Some((expiry, page)) = self.cache.lock().await.get(url)
            && Instant::now() < *expiry
        {
            return page.clone();
        }
        let page =
            self.fetch(url).await.map(Arc::from).map_err(|error| error.root_cause().to_string());
        let keep = if page.is_ok() { self.keep } else { self.keep.min(FAILURE_CACHE) };
        let mut cache = self.cache.lock().await;
        cache.retain(|_, (expiry, _)| Instant::now() < *expiry);
        cache.insert(url.to_owned(), (Instant::now() + keep, page.clone()));
        page
    }

    async fn fetch(&self, url: &str) -> Result<String> {
        let _turn = self.fetches.acquire().await?;
        let mut response = self
            .http
            .get(url)
            .header(ACCEPT, "text/markdown, text/html, text/plain")
            .send()
            .await?;
        let status = response.status();
        ensure!(
            !status.is_redirection(),
            "it redirects to another host or too often; list its final address"
        );
        ensure!(status.is_success(), "it answered HTTP {}", status.as_u16());
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let is_html = match kind.unwrap_or("text/plain").to_lowercase() {
            kind if kind.contains("html") => true,
            kind if kind.starts_with("text/") => false,
            _ => bail!("it isn't HTML, Markdown or plain text"),
        };
        let mut body = Vec::new();
        while let Some(bytes) = response.chunk().await? {
            body.extend_from_slice(&bytes);
            ensure!(body.len() <= MAX_PAGE_BYTES, "it is over 2 MiB");
        }
        let mut text = String::from_utf8_lossy(&body).into_owned();
        if is_html {
            text = tokio::task::spawn_blocking(move || super::html::to_markdown(&text)).await??;
        }
        ensure!(!text.trim().is_empty(), "it has no text, or needs JavaScript to show it");
        Ok(text)
    }
}

/// Whether a redirect keeps to the listed page's origin, or only moves it to HTTPS.
fn stays(next: &Attempt) -> bool {
    let (to, trail) = (next.url(), next.previous());
    let Some(from) = trail.last() else { return false };
    let is_upgrade =
        to.scheme() == "https" && to.host() == from.host() && to.port().or(from.port()).is_none();
    trail.len() <= MAX_REDIRECTS && (to.origin() == from.origin() || is_upgrade)
}
