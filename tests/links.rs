//! Every relative link in the repository's Markdown files leads to a file, and to a heading if it names one.

#![allow(clippy::unwrap_used)]

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap()
}

/// The Markdown files that git does not ignore.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let files = ignore::WalkBuilder::new(folder).require_git(false).build();
    let files = files.map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// The targets of a page's links and images, except those on other sites.
fn relative_links(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let targets = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    targets.filter(|target| !target.contains(':')).map(|target| target.to_string()).collect()
}

/// The anchors that GitHub gives a page's headings. A repeated heading gets `-1`, `-2` and so on.
fn anchors(text: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = heading.to_lowercase().replace(' ', "-");
                anchor.retain(|it| it.is_alphanumeric() || "-_".contains(it));
                let numbered = (1..).map(|number| format!("{anchor}-{number}"));
                let mut candidates = std::iter::once(anchor.clone()).chain(numbered);
                anchors.push(candidates.find(|it| !anchors.contains(it)).unwrap());
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    std::fs::read_to_string(target).is_ok_and(|text| anchors(&text).iter().any(|it| it == anchor))
}

fn broken_links(folder: &Path) -> Vec<String> {
    let mut broken = Vec::new();
    for page in pages(folder) {
        for link in relative_links(&page).iter().filter(|link| !resolves(&page, link)) {
            broken.push(format!("{}: {link}", page.strip_prefix(folder).unwrap().display()));
        }
    }
    broken
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let broken = broken_links(&repository());
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_index_lists_every_page_of_the_manual() {
    let index = repository().join("docs/README.md");
    let listed: Vec<_> = relative_links(&index).iter().map(|it| index.with_file_name(it)).collect();
    let mut missing = pages(&repository().join("docs"));
    missing.retain(|page| *page != index && !listed.contains(page));
    assert!(missing.is_empty(), "add these to docs/README.md: {missing:#?}");
}

#[test]
fn a_missing_file_or_heading_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let page = "# The `up` command, again\n## Limits\n## Limits\n```\n# Comment\n```\n\
                [a](#the-up-command-again) [b](a.md#limits-1) [c](https://example.com/x)\n\
                [d](#comment) [e](a.md#limits-2) ![f](gone.png) `[g](code.md)`";
    std::fs::write(folder.path().join("a.md"), page).unwrap();
    let expected = ["a.md: #comment", "a.md: a.md#limits-2", "a.md: gone.png"];
    assert_eq!(broken_links(folder.path()), expected);
}
