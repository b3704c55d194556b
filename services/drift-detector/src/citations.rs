//! Tracks the pages and code files that a domain's files mention or that its answers have cited.

use anyhow::Result;
use plumbline_context::{Context, Domain};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{Answer, Citation, Citations, Code, Error, ReceiptKind, cell, source_call};

use crate::Detector;
use crate::checks::DriftCheck;

const RECENT: &str = "citations";
const MAX_RECENT: usize = 100;
/// The digest of a source that is no longer there.
pub const GONE: &str = "gone";

pub fn title(citation: &Citation) -> String {
    match citation.repository.as_str() {
        "" => citation.path.clone(),
        repository => format!("{repository}/{}", citation.path),
    }
}

/// The first of a domain's guide and table files that names the source.
pub fn citing_file<'a>(context: &'a Context, domain: &'a Domain, title: &str) -> Option<&'a str> {
    files(context, domain).find(|(_, text)| text.contains(title)).map(|(path, _)| path.as_str())
}

fn files<'a>(
    context: &'a Context,
    domain: &Domain,
) -> impl Iterator<Item = (&'a String, &'a String)> {
    let folder = format!("domains/{}/", domain.name);
    let is_prose =
        move |path: &str| path.strip_prefix(&folder).is_some_and(|it| it != "questions.yaml");
    context.files.iter().filter(move |(path, _)| is_prose(path))
}

fn is_listed(context: &Context, citation: &Citation) -> bool {
    let (settings, path) = (&context.settings, &citation.path);
    match citation.repository.as_str() {
        "" if path.ends_with(".md") && context.files.contains_key(path) => {
            let mut roots = settings.documents.iter().filter_map(|source| source.path.as_deref());
            roots.any(|root| path.starts_with(root.trim_start_matches(['.', '/'])))
        }
        "" => settings.documents.iter().any(|source| source.urls.contains(path)),
        name => settings.code.iter().any(|source| source.name == name),
    }
}

/// A page is named by its path or address, and a code file as `repository/path`.
fn named_by(context: &Context, domain: &Domain) -> Vec<Citation> {
    let is_gap = |c: char| c.is_whitespace() || "`'\"()[]<>{},".contains(c);
    let words = files(context, domain).flat_map(|(_, text)| text.split(is_gap));
    let words = words.map(|it| it.trim_end_matches(['.', ':', ';'])).filter(|it| it.contains('.'));
    let cite = |(repository, path): (&str, &str)| Citation {
        domain: domain.name.clone(),
        repository: repository.to_owned(),
        path: path.to_owned(),
    };
    let readings = |word| [Some(("", word)), str::split_once(word, '/')];
    words.flat_map(readings).flatten().map(cite).collect()
}

impl Detector {
    /// Lists each cited source once, under the first domain that cites it.
    pub async fn citations(&self, context: &Context) -> Result<Vec<Citation>, Error> {
        let recent = self.baseline::<Citations>(RECENT).await?.unwrap_or_default().citations;
        let named = context.domains.values().flat_map(|domain| named_by(context, domain));
        let mut all: Vec<_> = named.chain(recent).filter(|it| is_listed(context, it)).collect();
        all.retain(|citation| context.domains.contains_key(&citation.domain));
        all.sort_by_key(title);
        all.dedup_by_key(|citation| title(citation));
        Ok(all)
    }

    pub async fn digest(&self, citation: &Citation) -> Result<String, Error> {
        match self.watch(&citation.domain, Watch::Source(citation.clone())).await {
            Err(error) if error.code == Code::NotFound => Ok(GONE.to_owned()),
            outcome => Ok(outcome?.rows.first().and_then(|it| cell(it, 0)).unwrap_or(GONE).into()),
        }
    }

    /// Starts to watch the sources that an answer read. Pages of the context repo are skipped, because changes
    /// to them are reviewed.
    pub async fn note_citations(&self, answer: &Answer) -> Result<()> {
        for receipt in &answer.receipts {
            let call = receipt.call.as_ref().and_then(|call| call.kind.as_ref());
            let was_searched = matches!(call, Some(source_call::Kind::SearchCode(_)));
            let is_code = receipt.kind() == ReceiptKind::Code;
            for passage in &receipt.passages {
                let is_outside = is_code || passage.path.contains("://");
                if is_outside && (!was_searched || answer.text.contains(&passage.path)) {
                    let repository = if is_code { passage.source.clone() } else { String::new() };
                    let (domain, path) = (receipt.domain.clone(), passage.path.clone());
                    self.note(Citation { domain, repository, path }).await?;
                }
            }
        }
        Ok(())
    }

    async fn note(&self, citation: Citation) -> Result<(), Error> {
        let check = DriftCheck::Source(citation.clone()).name();
        if self.baseline::<String>(&check).await?.is_none()
            && let Ok(digest) = self.digest(&citation).await
        {
            self.update_baseline(&check, |old: Option<&String>| {
                old.is_none().then(|| digest.clone())
            })
            .await?;
        }
        let add = |old: Option<&Citations>| {
            let mut citations = old.cloned().unwrap_or_default().citations;
            if !citations.iter().any(|it| title(it) == title(&citation)) {
                citations.push(citation.clone());
            }
            let first = citations.len().saturating_sub(MAX_RECENT);
            Some(Citations { citations: citations.split_off(first) })
        };
        self.update_baseline(RECENT, add).await
    }
}
