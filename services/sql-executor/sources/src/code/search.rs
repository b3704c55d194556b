//! A bounded search of repositories by regular expression.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use globset::{GlobBuilder, GlobSet};
use plumbline_proto::{Error, Passage};
use regex::{Regex, RegexBuilder};

use super::snapshot::{Entry, Snapshot};
use crate::text::{MAX_OPENED_BYTES, around, line_number, listing};
use crate::{Opened, invalid, not_found, unavailable};

const LINES_AROUND: usize = 3;
const MAX_PASSAGE_LINES: usize = 20;
const MAX_LINE_BYTES: usize = 400;
const MAX_PASSAGES: usize = 20;
const MAX_PATTERN_PROGRAM_BYTES: usize = 2 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// A search under way.
pub struct Search {
    pattern: Regex,
    paths: Option<GlobSet>,
    /// Each passage, with its place among those of its file.
    found: Vec<(usize, Passage)>,
    spent: Duration,
    has_files: bool,
    roots: BTreeSet<String>,
    truncated: bool,
    /// Why finding nothing wouldn't mean that nothing is there.
    failure: Option<Error>,
}

impl Search {
    pub fn new(pattern: &str, path_glob: Option<&str>) -> Result<Self, Error> {
        if pattern.trim().is_empty() {
            return Err(invalid(
                "The pattern is empty. Give a regular expression, such as a column's name.",
            ));
        }
        let mut builder = RegexBuilder::new(pattern);
        builder
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .size_limit(MAX_PATTERN_PROGRAM_BYTES);
        let pattern = builder.build().map_err(|error| {
            invalid(format!("{error}\nPut \\ before a literal ( [ or {{, and use no look-around or backreference."))
        })?;
        Ok(Self {
            pattern,
            paths: path_glob.map(globs).transpose()?,
            found: Vec::new(),
            spent: Duration::ZERO,
            has_files: false,
            roots: BTreeSet::new(),
            truncated: false,
            failure: None,
        })
    }

    pub async fn scan(&mut self, source: &str, snapshot: Result<Arc<Snapshot>, Error>) {
        let began = Instant::now();
        let scanned = match snapshot {
            Ok(snapshot) => {
                self.scan_files(source, &snapshot).await.map_err(|why| unavailable(source, why))
            }
            Err(error) => Err(error),
        };
        self.spent += began.elapsed();
        self.failure = self.failure.take().or(scanned.err());
    }

    async fn scan_files(&mut self, source: &str, snapshot: &Snapshot) -> anyhow::Result<()> {
        let (began, mut reader, mut files_hit) = (Instant::now(), snapshot.reader()?, 0);
        self.roots.extend(snapshot.children("").into_iter().map(str::to_owned));
        for (path, entry) in &snapshot.entries {
            let Entry::File(blob) = entry else { continue };
            if self.paths.as_ref().is_some_and(|paths| !paths.is_match(path)) {
                continue;
            }
            self.has_files = true;
            if self.spent + began.elapsed() > TIME_LIMIT {
                self.failure = Some(invalid(
                    "The search ran out of time. Name a repository, or narrow the path.",
                ));
                break;
            }
            let text = reader.text(blob).await?.unwrap_or_default();
            let passages = passages(&self.pattern, &text);
            files_hit += usize::from(!passages.is_empty());
            self.truncated |= passages.iter().any(|(_, is_clipped)| *is_clipped);
            for (place, (passage, _)) in passages.into_iter().enumerate() {
                let (source, path, commit) =
                    (source.to_owned(), path.clone(), snapshot.commit.clone());
                self.found.push((place, Passage { source, path, commit, ..passage }));
            }
            if files_hit > MAX_PASSAGES {
                break;
            }
        }
        Ok(())
    }

    /// Takes each file's first passage before any file's second, so that one can't crowd out the rest.
    pub fn finish(mut self) -> Result<Opened, Error> {
        let (all, mut spent) = (self.found.len(), 0);
        match self.failure {
            Some(error) if all == 0 => return Err(error),
            None if self.paths.is_some() && !self.has_files => {
                let roots = listing(self.roots);
                return Err(not_found(format!(
                    "No file has such a path. Leave it out, or start from: {roots}"
                )));
            }
            _ => {}
        }
        self.found.sort_by_key(|(place, _)| *place);
        let fitting =
            self.found.into_iter().map(|(_, passage)| passage).take(MAX_PASSAGES).take_while(
                |passage| {
                    spent += passage.text.len();
                    spent <= MAX_OPENED_BYTES
                },
            );
        let mut passages: Vec<_> = fitting.collect();
        passages.sort_by(|a, b| {
            (&a.source, &a.path, a.first_line).cmp(&(&b.source, &b.path, b.first_line))
        });
        Ok(Opened {
            truncated: self.truncated || self.failure.is_some() || passages.len() < all,
            passages,
        })
    }
}

/// A glob matches at any depth, and a folder stands for all that it holds.
fn globs(glob: &str) -> Result<GlobSet, Error> {
    let glob =
        Some(super::read::inside(glob)?).filter(|glob| !glob.is_empty()).unwrap_or("*".to_owned());
    let build = || {
        let forms = [format!("**/{glob}"), format!("**/{glob}/**")];
        let globs = forms.iter().map(|form| GlobBuilder::new(form).literal_separator(true).build());
        GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)
    };
    build().map_err(|error| {
        invalid(format!("The path isn't a glob: {}. Give one such as src/**/*.sql.", error.kind()))
    })
}

/// The matching lines with those around them, and whether a long line was clipped. There is at most
/// one more than could be shown.
fn passages(pattern: &Regex, text: &str) -> Vec<(Passage, bool)> {
    if !pattern.is_match(text) {
        return Vec::new();
    }
    let lines: Vec<_> = text.lines().collect();
    let mut spans = Vec::<Range<usize>>::new();
    for hit in (0..lines.len()).filter(|at| pattern.is_match(lines[*at])) {
        let (start, end) =
            (hit.saturating_sub(LINES_AROUND), lines.len().min(hit + LINES_AROUND + 1));
        match spans.last_mut() {
            Some(last) if start <= last.end && end - last.start <= MAX_PASSAGE_LINES => {
                last.end = end
            }
            Some(last) if hit < last.end => {}
            last => {
                let start = last.map_or(start, |last| last.end.max(start));
                spans.push(start..end);
            }
        }
        if spans.len() > MAX_PASSAGES {
            break;
        }
    }
    let shown = |line: &&str| match line.len() {
        ..=MAX_LINE_BYTES => (*line).to_owned(),
        _ => around(line, pattern.find(line).map_or(0, |hit| hit.start()), MAX_LINE_BYTES),
    };
    let passage = |span: Range<usize>| {
        let (first_line, last_line) = (line_number(span.start), line_number(span.end - 1));
        let text = lines[span.clone()].iter().map(shown).collect::<Vec<_>>().join("\n");
        let is_clipped = lines[span].iter().any(|line| line.len() > MAX_LINE_BYTES);
        (Passage { first_line, last_line, text, ..Passage::default() }, is_clipped)
    };
    spans.into_iter().map(passage).collect()
}
