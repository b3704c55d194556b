//! Publishes a context to the bus, and loads the one that a question's pointers choose.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use plumbline_bus::{Bus, is_commit};
use plumbline_context::Files;
use plumbline_proto::{Bundle, Code, Error, Pointers, PublishRequest};
use tokio::sync::Mutex;

use crate::Catalog;

/// Enough for the published context, the one before it, and a few under evaluation.
const CACHED: usize = 4;

/// The contexts on the bus, with a cache of those recently used.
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

    /// Validates and stores a bundle, and switches to it. A refusal is a [`Error`],
    /// and leaves the published context as it was.
    pub async fn publish(&self, request: PublishRequest) -> Result<Pointers> {
        let PublishRequest { commit, files, domain, store_only } = request;
        let bundle = self.store_bundle(Bundle { commit, files }).await?;
        let whole = bundle_pointers(&bundle);
        self.bus.create_specialist_queues(whole.domains.keys().cloned().collect()).await?;
        if store_only {
            return Ok(whole);
        }
        for _ in 0..10 {
            let (current, version) = self.bus.versioned_pointers().await?;
            let next = match current.filter(|_| !domain.is_empty()) {
                Some(current) => self.with_domain(current, &domain, &whole).await?,
                None => whole.clone(),
            };
            if self.bus.replace_pointers(version, &next).await? {
                return Ok(next);
            }
        }
        bail!("others kept publishing at the same moment")
    }

    /// Publishes the bundle only if no context is published, and says whether it did.
    pub async fn publish_first(&self, Bundle { commit, files }: Bundle) -> Result<bool> {
        let request = PublishRequest { commit, files, store_only: true, ..Default::default() };
        let pointers = self.publish(request).await?;
        self.bus.replace_pointers(0, &pointers).await
    }

    /// Pointers to all of one stored bundle.
    pub async fn pointers_to(&self, commit: &str) -> Result<Option<Pointers>> {
        Ok(self.bus.bundle(commit).await?.as_ref().map(bundle_pointers))
    }

    async fn store_bundle(&self, bundle: Bundle) -> Result<Bundle> {
        let commit = &bundle.commit;
        if !is_commit(commit) {
            bail!(refusal("A commit is named by 40 or 64 lower-case hexadecimal digits."));
        }
        if !bundle.files.is_empty() {
            crate::check(bundle.files.clone()).map_err(refusal)?;
            if self.bus.add_bundle(&bundle).await? {
                return Ok(bundle);
            }
        }
        match self.bus.bundle(commit).await? {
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
        Catalog::load(compose(&self.bus, &pointers).await?, self.bus.writer_database())
            .map_err(fit)?;
        Ok(pointers)
    }
}

fn refusal(message: impl ToString) -> Error {
    Error::new(Code::InvalidContext, message.to_string())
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
