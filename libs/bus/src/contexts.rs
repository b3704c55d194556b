//! Context bundles, the pointers that choose among them, and each service's cache of them.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use plumbline_catalog::Catalog;
use plumbline_context::Files;
use plumbline_proto::{Bundle, Error, Pointers, PublishRequest};
use prost::Message;
use tokio::sync::Mutex;

use crate::{Bus, Identity};

pub(crate) const POINTERS: &str = "context.pointers";
/// Enough for the published context, the one before it, and a few under evaluation.
const CACHED: usize = 4;

impl Bus {
    pub fn writer_database(&self) -> &str {
        &self.config.writer_database
    }

    /// The published pointers, which are empty until the first context is published.
    pub async fn pointers(&self) -> Result<Pointers> {
        Ok(self.latest(POINTERS).await?.0.unwrap_or_default())
    }

    pub async fn bundle(&self, commit: &str) -> Result<Option<Bundle>> {
        if !is_commit(commit) {
            return Ok(None);
        }
        Ok(self.latest(&format!("context.bundle.{commit}")).await?.0)
    }

    /// Validates and stores a bundle, and switches to it. A refusal is a [`plumbline_proto::Error`],
    /// and leaves the published context as it was.
    pub async fn publish_context(&self, request: PublishRequest) -> Result<Pointers> {
        let PublishRequest { commit, files, domain, store_only } = request;
        let bundle = self.store_bundle(Bundle { commit, files }).await?;
        let whole = bundle_pointers(&bundle);
        self.patiently(|| self.refresh_layout()).await?;
        self.create_queues(
            &whole.domains.keys().cloned().map(Identity::Specialist).collect::<Vec<_>>(),
        )
        .await?;
        if store_only {
            return Ok(whole);
        }
        for _ in 0..10 {
            let (current, sequence) = self.latest::<Pointers>(POINTERS).await?;
            let next = match current.filter(|_| !domain.is_empty()) {
                Some(current) => self.with_domain(current, &domain, &whole).await?,
                None => whole.clone(),
            };
            if self.put(POINTERS, next.encode_to_vec().into(), Some(sequence)).await?.is_some() {
                return Ok(next);
            }
        }
        bail!("others kept publishing at the same moment")
    }

    /// Publishes the bundle only if no context is published, and says whether it did.
    pub async fn publish_first_context(&self, Bundle { commit, files }: Bundle) -> Result<bool> {
        let request = PublishRequest { commit, files, store_only: true, ..Default::default() };
        let pointers = self.publish_context(request).await?;
        Ok(self.put(POINTERS, pointers.encode_to_vec().into(), Some(0)).await?.is_some())
    }

    /// Pointers to all of one stored bundle.
    pub async fn pointers_to(&self, commit: &str) -> Result<Option<Pointers>> {
        Ok(self.bundle(commit).await?.as_ref().map(bundle_pointers))
    }

    async fn store_bundle(&self, bundle: Bundle) -> Result<Bundle> {
        let commit = &bundle.commit;
        if !is_commit(commit) {
            bail!(refusal("A commit is named by 40 or 64 lower-case hexadecimal digits."));
        }
        if !bundle.files.is_empty() {
            plumbline_catalog::check(bundle.files.clone()).map_err(refusal)?;
            let subject = format!("context.bundle.{commit}");
            if self.put(&subject, bundle.encode_to_vec().into(), Some(0)).await?.is_some() {
                return Ok(bundle);
            }
        }
        match self.bundle(commit).await? {
            Some(stored) if bundle.files.is_empty() || stored == bundle => Ok(stored),
            Some(_) => bail!(refusal(format!("The commit {commit} is stored with other files."))),
            None => bail!(refusal(format!("No bundle is stored for the commit {commit}."))),
        }
    }

    async fn with_domain(
        &self,
        mut pointers: Pointers,
        domain: &str,
        from: &Pointers,
    ) -> Result<Pointers> {
        let missing = || refusal(format!("The commit {} has no domain {domain:?}.", from.base));
        pointers
            .domains
            .insert(domain.to_owned(), from.domains.get(domain).ok_or_else(missing)?.clone());
        let fit = |problems| {
            refusal(format!("{domain} doesn't fit the rest of the published context.\n{problems}"))
        };
        Catalog::load(compose(self, &pointers).await?, self.writer_database()).map_err(fit)?;
        Ok(pointers)
    }
}

fn refusal(message: impl ToString) -> Error {
    Error::new("INVALID_CONTEXT", message.to_string())
}

fn is_commit(text: &str) -> bool {
    [40, 64].contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn domain_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("domains/")?.split_once('/')?.0)
}

fn bundle_pointers(bundle: &Bundle) -> Pointers {
    let domains = bundle.files.keys().filter_map(|path| domain_of(path));
    let domains = domains.map(|domain| (domain.to_owned(), bundle.commit.clone())).collect();
    Pointers { base: bundle.commit.clone(), domains }
}

/// The files that the pointers choose: each domain's from its own bundle, the rest from the base.
pub async fn compose(bus: &Bus, pointers: &Pointers) -> Result<Files> {
    if pointers.base.is_empty() {
        return Ok(Files::from([("context.yaml".to_owned(), "format: 1\n".to_owned())]));
    }
    let commits: std::collections::BTreeSet<_> =
        pointers.domains.values().chain([&pointers.base]).collect();
    let mut files = Files::new();
    for commit in commits {
        let bundle =
            bus.bundle(commit).await?.with_context(|| format!("the bundle {commit} is missing"))?;
        let source = |path: &str| {
            domain_of(path).map_or(Some(&pointers.base), |name| pointers.domains.get(name))
        };
        files.extend(bundle.files.into_iter().filter(|(path, _)| source(path) == Some(commit)));
    }
    Ok(files)
}

/// Recently used contexts.
pub struct Contexts {
    bus: Bus,
    cache: Mutex<VecDeque<(Pointers, Arc<Catalog>)>>,
}

impl Contexts {
    pub fn new(bus: &Bus) -> Self {
        Self { bus: bus.clone(), cache: Mutex::default() }
    }

    pub async fn get(&self, pointers: &Pointers) -> Result<Arc<Catalog>> {
        // Held while loading, so that a burst of questions after a publish loads it once.
        let mut cache = self.cache.lock().await;
        let place = cache.iter().position(|(key, _)| key == pointers);
        let (key, context) = match place.and_then(|place| cache.remove(place)) {
            Some(hit) => hit,
            None => (
                pointers.clone(),
                Arc::new(Catalog::load(
                    compose(&self.bus, pointers).await?,
                    self.bus.writer_database(),
                )?),
            ),
        };
        cache.truncate(CACHED - 1);
        cache.push_front((key, context.clone()));
        Ok(context)
    }

    pub async fn published(&self) -> Result<Arc<Catalog>> {
        self.get(&self.bus.pointers().await?).await
    }
}
