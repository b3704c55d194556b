//! Stores context bundles by commit, and the pointers that say which are published. What a bundle's
//! files mean is the catalog's business.

use anyhow::Result;
use plumbline_proto::{Bundle, Pointers};
use prost::Message;

use crate::{Bus, Identity};

pub(crate) const POINTERS: &str = "context.pointers";

impl Bus {
    pub fn writer_database(&self) -> &str {
        &self.config.writer_database
    }

    /// Returns the pointers to the published context. They are empty until the first context is published.
    pub async fn pointers(&self) -> Result<Pointers> {
        Ok(self.versioned_pointers().await?.0.unwrap_or_default())
    }

    /// The published pointers, and their version for [`Self::replace_pointers`].
    pub async fn versioned_pointers(&self) -> Result<(Option<Pointers>, u64)> {
        self.latest(POINTERS).await
    }

    /// Returns false, and changes nothing, if the pointers are no longer at that version.
    pub async fn replace_pointers(&self, version: u64, pointers: &Pointers) -> Result<bool> {
        Ok(self.put(POINTERS, pointers.encode_to_vec().into(), Some(version)).await?.is_some())
    }

    pub async fn bundle(&self, commit: &str) -> Result<Option<Bundle>> {
        if !is_commit(commit) {
            return Ok(None);
        }
        Ok(self.latest(&format!("context.bundle.{commit}")).await?.0)
    }

    /// Returns false, and changes nothing, if a bundle is stored for that commit already.
    pub async fn add_bundle(&self, bundle: &Bundle) -> Result<bool> {
        let subject = format!("context.bundle.{}", bundle.commit);
        Ok(self.put(&subject, bundle.encode_to_vec().into(), Some(0)).await?.is_some())
    }

    /// Creates the queues that these domains' specialists lack.
    pub async fn create_specialist_queues(&self, domains: Vec<String>) -> Result<()> {
        self.with_retries(|| self.refresh_layout()).await?;
        self.create_queues(&domains.into_iter().map(Identity::Specialist).collect::<Vec<_>>()).await
    }
}

pub fn is_commit(text: &str) -> bool {
    [40, 64].contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
