//! A Markdown page, cut at its headings into pieces that can be cited.

use std::collections::HashMap;

use plumbline_proto::Passage;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::text::{head, line_number};

const MAX_SECTION_BYTES: usize = 4_000;
const MAX_TITLE_BYTES: usize = 200;

/// The text from one heading to the next, or a part of it when that is long.
#[derive(Clone, Debug)]
pub struct Section {
    pub passage: Passage,
    /// The headings above it, outermost first, then its own.
    pub trail: Vec<String>,
    /// False when a heading is all that it holds.
    pub has_body: bool,
}

/// A heading's trail, and the bytes that the heading itself takes.
#[derive(Default)]
struct Heading {
    trail: Vec<String>,
    start: usize,
    end: usize,
}

/// The page's sections in order, each a copy of `origin` with its heading, lines and text.
pub fn split(page: &str, origin: &Passage) -> Vec<Section> {
    let page = page.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let headings = headings(&page);
    let mut uses = HashMap::new();
    for heading in &headings {
        *uses.entry(heading.trail.last()).or_insert(0) += 1;
    }
    let ends = headings.iter().skip(1).map(|next| next.start).chain([page.len()]);
    let (mut sections, mut line) = (Vec::new(), 0);
    for (Heading { trail, start, end: body }, end) in headings.iter().zip(ends) {
        // A title that the page repeats is cited with the headings above it.
        let heading = trail
            .last()
            .filter(|_| uses[&trail.last()] == 1)
            .cloned()
            .unwrap_or_else(|| trail.join(" > "));
        let has_body = page.get(*body..end).is_some_and(|body| !body.trim().is_empty());
        let mut rest = &page[*start..end];
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(piece_length(rest));
            let text = piece.trim_start_matches('\n');
            let (first, text) = (line + piece.len() - text.len(), text.trim_end());
            line += piece.matches('\n').count();
            if !text.is_empty() {
                let passage = Passage {
                    heading: heading.clone(),
                    first_line: line_number(first),
                    last_line: line_number(first + text.matches('\n').count()),
                    text: text.to_owned(),
                    ..origin.clone()
                };
                sections.push(Section { passage, trail: trail.clone(), has_body });
            }
        }
    }
    sections
}

/// The first entry stands for the text before any heading.
fn headings(page: &str) -> Vec<Heading> {
    let mut headings = vec![Heading::default()];
    let mut levels = Vec::<HeadingLevel>::new();
    let mut title = String::new();
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TABLES;
    for (event, range) in Parser::new_ext(page, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => title.clear(),
            Event::Text(text) | Event::Code(text) => title.push_str(&text),
            Event::SoftBreak | Event::HardBreak => title.push(' '),
            Event::End(TagEnd::Heading(level)) => {
                levels.retain(|above| *above < level);
                let above =
                    headings.last().into_iter().flat_map(|last| &last.trail).take(levels.len());
                let own = head(title.trim_matches([' ', '#', '¶', '\u{200b}']), MAX_TITLE_BYTES);
                let trail = above.cloned().chain([own.to_owned()]).collect();
                levels.push(level);
                headings.push(Heading { trail, start: range.start, end: range.end });
            }
            _ => {}
        }
    }
    headings
}

/// Cuts between paragraphs if it can, so that a table keeps its header.
fn piece_length(text: &str) -> usize {
    if text.len() <= MAX_SECTION_BYTES {
        return text.len();
    }
    let most = head(text, MAX_SECTION_BYTES);
    let cut = ["\n\n", "\n", " "]
        .into_iter()
        .find_map(|gap| most.rfind(gap).filter(|at| *at > most.len() / 4));
    cut.map_or(most.len(), |at| at + 1)
}

/// The sections under a heading, given as its title or as `Outer > Inner`.
pub fn under(sections: &[Section], heading: &str) -> Option<Vec<Section>> {
    let wanted = plain(heading);
    let is_under = |trail: &[String]| {
        (0..trail.len())
            .any(|end| (0..=end).any(|start| plain(&trail[start..=end].join(" ")) == wanted))
    };
    let found: Vec<_> =
        sections.iter().filter(|section| is_under(&section.trail)).cloned().collect();
    (!found.is_empty()).then_some(found)
}

fn plain(heading: &str) -> String {
    Vec::from_iter(plumbline_language::words(heading)).join(" ")
}
