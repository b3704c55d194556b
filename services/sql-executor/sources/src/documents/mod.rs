//! The documents that context.yaml names: files of the context repo, and pages on the web.

mod html;
pub(crate) mod rank;
pub(crate) mod sections;
mod web;

use std::time::Duration;

use futures::future::join_all;
use plumbline_context::{Context, DocumentSource};
use plumbline_proto::{Error, Passage, SourceStatus};

use self::sections::Section;
use self::web::Web;
use crate::text::{MAX_OPENED_BYTES, listing};
use crate::{Opened, invalid, not_found, source_status, unavailable};

const MAX_RESULTS: usize = 5;

pub struct Documents {
    web: Web,
}

/// A listed page. One with no text is on the web, and `name` is its address.
#[derive(Clone, Copy)]
struct Page<'a> {
    source: &'a str,
    name: &'a str,
    text: Option<&'a str>,
}

impl Documents {
    pub fn new(page_cache: Duration) -> anyhow::Result<Self> {
        Ok(Self { web: Web::new(page_cache)? })
    }

    pub async fn search(&self, context: &Context, query: &str) -> Result<Opened, Error> {
        let terms = rank::terms(query);
        if terms.is_empty() {
            return Err(invalid(
                "The query has no word to look for. Give the words that the section would use.",
            ));
        }
        let (mut sections, mut failure) = (Vec::new(), None);
        for outcome in join_all(all_pages(context)?.into_iter().map(|page| self.open(page))).await {
            match outcome {
                Ok(opened) => sections.extend(opened),
                Err(error) => failure = Some(error),
            }
        }
        let ranked = tokio::task::spawn_blocking(move || rank::best(&terms, sections)).await;
        let ranked = ranked.map_err(|error| unavailable("The documents", error))?;
        match failure {
            // The page that failed may be the one that has it.
            Some(error) if ranked.is_empty() => Err(error),
            _ => Ok(within_budget(ranked, MAX_RESULTS, failure.is_some())),
        }
    }

    pub async fn read(
        &self,
        context: &Context,
        page: &str,
        heading: Option<&str>,
    ) -> Result<Opened, Error> {
        let page = find(&all_pages(context)?, page.trim())?;
        let mut sections = self.open(page).await?;
        if let Some(heading) = heading {
            sections = sections::under(&sections, heading).ok_or_else(|| {
                let mut headings: Vec<_> =
                    sections.iter().map(|section| &section.passage.heading).collect();
                headings.retain(|heading| !heading.is_empty());
                headings.dedup();
                not_found(format!(
                    "{} has no heading {heading:?}. Give one of: {}",
                    page.name,
                    listing(headings)
                ))
            })?;
        }
        Ok(within_budget(sections, usize::MAX, false))
    }

    pub async fn status(&self, context: &Context) -> Vec<SourceStatus> {
        let statuses = context.settings.documents.iter().map(|source| async move {
            let opened = join_all(pages(context, source).map(|page| self.open(page))).await;
            let outcome = match opened.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(pages) if pages.is_empty() => {
                    Err("it names no Markdown file and no address".to_owned())
                }
                Ok(pages) => {
                    Ok(format!("{} page{}", pages.len(), if pages.len() == 1 { "" } else { "s" }))
                }
                Err(error) => Err(error.message),
            };
            source_status(&source.name, outcome)
        });
        join_all(statuses).await
    }

    async fn open(&self, page: Page<'_>) -> Result<Vec<Section>, Error> {
        let origin = Passage {
            source: page.source.to_owned(),
            path: page.name.to_owned(),
            ..Passage::default()
        };
        Ok(match page.text {
            Some(text) => sections::split(text, &origin),
            None => {
                let text =
                    self.web.page(page.name).await.map_err(|why| unavailable(page.name, why))?;
                sections::split(&text, &origin)
            }
        })
    }
}

fn all_pages(context: &Context) -> Result<Vec<Page<'_>>, Error> {
    let mut all: Vec<_> =
        context.settings.documents.iter().flat_map(|source| pages(context, source)).collect();
    let mut seen = std::collections::HashSet::new();
    all.retain(|page| seen.insert(page.name));
    if all.is_empty() {
        return Err(not_found(
            "The context lists no documents that you may read. Use another source.",
        ));
    }
    Ok(all)
}

fn pages<'a>(context: &'a Context, source: &'a DocumentSource) -> impl Iterator<Item = Page<'a>> {
    source.pages(&context.files).map(|(name, text)| Page { source: &source.name, name, text })
}

/// The page of that name, or the only one whose name ends so.
fn find<'a>(pages: &[Page<'a>], wanted: &str) -> Result<Page<'a>, Error> {
    let plain =
        |name: &str| format!("/{}", name.to_lowercase().trim_matches('/').trim_end_matches(".md"));
    let alike: Vec<_> =
        pages.iter().filter(|page| plain(page.name).ends_with(&plain(wanted))).collect();
    match (pages.iter().find(|page| page.name == wanted), alike.as_slice()) {
        (Some(page), _) | (None, &[page]) => Ok(*page),
        _ => {
            let names = listing(pages.iter().map(|page| page.name));
            Err(not_found(format!("{wanted:?} doesn't name one listed page. Give one of: {names}")))
        }
    }
}

fn within_budget(sections: Vec<Section>, most: usize, incomplete: bool) -> Opened {
    let (all, mut spent) = (sections.len(), 0);
    let passages =
        sections.into_iter().map(|section| section.passage).take(most).take_while(|passage| {
            spent += passage.text.len() + passage.heading.len() + passage.path.len();
            spent <= MAX_OPENED_BYTES
        });
    let passages: Vec<_> = passages.collect();
    Opened { truncated: incomplete || passages.len() < all, passages }
}
