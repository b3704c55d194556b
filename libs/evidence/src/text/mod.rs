//! Reads Markdown into tokens that know their line, table cell, sentence and clause.

pub mod dates;
pub mod days;
mod glyphs;
pub mod measures;
pub mod numbers;
mod spelled;
mod tokens;
pub mod words;

use std::ops::Range;

pub use tokens::{BLANK, Kind, Token};
use words::Class;

/// How many tokens on each side of a figure can bear on it. Every search for a figure's words stops
/// here, so that the work on an answer grows no faster than its length.
const REACH: usize = 120;

fn around(whole: &Range<usize>, at: usize) -> Range<usize> {
    whole.start.max(at.saturating_sub(REACH))..whole.end.min(at + REACH)
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Block {
    Prose,
    Heading,
    Item,
    Quote,
    Fenced,
    TableHeader,
    /// Holds the header's line.
    TableRow(usize),
}

pub struct Line {
    pub block: Block,
    pub tokens: Range<usize>,
    indent: usize,
    /// The heading, lead-in or outer list item that the line comes under.
    pub parent: Option<usize>,
}

#[derive(Default)]
pub struct Text {
    pub tokens: Vec<Token>,
    pub lines: Vec<Line>,
    pub sentences: Vec<Range<usize>>,
}

impl Text {
    pub fn markdown(source: &str) -> Self {
        let mut text = Self::default();
        let (mut base, mut fenced, mut listed) = (0, false, 0);
        for line in source.split_inclusive('\n') {
            let mut body = line.trim_start();
            let indent = line.len() - body.len();
            let mut block = if fenced { Block::Fenced } else { Block::Prose };
            let fence = body.starts_with("```") || body.starts_with("~~~");
            if fence && !body.trim_start_matches('`').contains("```") {
                fenced = !fenced;
                body = body.trim_start_matches(['`', '~']).trim_start_matches(char::is_alphabetic);
                block = Block::Prose;
            } else if !fenced {
                (block, body) = strip_marker(body, &mut listed);
            }
            let first = text.tokens.len();
            let glyphs = glyphs::visible(body, base + line.len() - body.len(), fenced);
            tokens::lex(&glyphs, &mut text.tokens);
            text.lines.push(Line { block, tokens: first..text.tokens.len(), indent, parent: None });
            base += line.len();
        }
        text.find_tables();
        text.find_parents();
        text.find_sentences();
        text.find_clauses();
        text
    }

    /// A cell or a passage: one run of tokens, with no structure.
    pub fn plain(source: &str) -> Self {
        let mut text = Self::default();
        tokens::lex(&glyphs::visible(source, 0, false), &mut text.tokens);
        text.tokens.iter_mut().for_each(|token| token.sentence = 0);
        text.sentences.push(0..text.tokens.len());
        text
    }

    /// The token `steps` from the one `at`, or a blank beyond its sentence.
    pub fn near(&self, at: usize, steps: isize) -> &Token {
        let found = at.checked_add_signed(steps).and_then(|index| self.tokens.get(index));
        match (self.tokens.get(at), found) {
            (Some(from), Some(found)) if from.sentence == found.sentence => found,
            _ => &BLANK,
        }
    }

    /// The sentence around a token, up to a distance that bounds the work on endless ones.
    pub fn sentence(&self, at: usize) -> Range<usize> {
        around(&self.sentences[self.tokens[at].sentence], at)
    }

    /// The line around a token, up to the same distance.
    pub fn in_line(&self, at: usize) -> Range<usize> {
        around(&self.line(at).tokens, at)
    }

    /// The end of a line, up to the same distance.
    pub fn end_of(&self, line: usize) -> Range<usize> {
        around(&self.lines[line].tokens, self.lines[line].tokens.end)
    }

    /// The heading, lead-in or outer list item that a token's line comes under.
    pub fn lead(&self, at: usize) -> Range<usize> {
        self.line(at).parent.map_or(0..0, |parent| self.end_of(parent))
    }

    pub fn clause(&self, at: usize) -> impl Iterator<Item = &Token> {
        let clause = self.tokens[at].clause;
        self.tokens[self.sentence(at)].iter().filter(move |token| token.clause == clause)
    }

    pub fn line(&self, at: usize) -> &Line {
        &self.lines[self.tokens[at].line]
    }

    pub fn cell(&self, line: usize, cell: usize) -> Range<usize> {
        let Range { start, end } = self.lines[line].tokens;
        let tokens = &self.tokens[start..end];
        let first = start + tokens.partition_point(|token| token.cell < cell);
        around(&(first..start + tokens.partition_point(|token| token.cell <= cell)), first)
    }

    /// For a token in a table's body: the header's line.
    pub fn header(&self, at: usize) -> Option<usize> {
        let Block::TableRow(header) = self.line(at).block else { return None };
        Some(header)
    }

    /// For a token in a table's body: its column's header, and its row's first cell.
    pub fn headers(&self, at: usize) -> Option<[&[Token]; 2]> {
        let (header, token) = (self.header(at)?, &self.tokens[at]);
        let side = if token.cell == 0 { 0..0 } else { self.cell(token.line, 0) };
        Some([&self.tokens[self.cell(header, token.cell)], &self.tokens[side]])
    }

    fn find_tables(&mut self) {
        let mut header = None;
        for index in 0..self.lines.len() {
            let tokens = &mut self.tokens[self.lines[index].tokens.clone()];
            let piped = tokens.iter().any(|token| token.is("|"));
            let bordered = tokens.first().is_some_and(|token| token.is("|"));
            let mut cell = 0;
            for (at, token) in tokens.iter_mut().enumerate() {
                (token.line, token.cell) = (index, cell);
                cell += usize::from(token.is("|") && at > 0);
            }
            let rule = tokens.iter().all(|token| token.among(&["|", "-", ":", "+"]));
            if !piped {
                header = None;
            } else if let Some(header) = header {
                self.lines[index].block = Block::TableRow(header);
            } else if rule && index > 0 {
                header = Some(index - 1);
                self.lines[index - 1].block = Block::TableHeader;
                self.lines[index].block = Block::TableRow(index - 1);
            } else if bordered && !tokens.iter().any(|token| token.kind == Kind::Number) {
                header = Some(index);
                self.lines[index].block = Block::TableHeader;
            }
        }
    }

    fn find_parents(&mut self) {
        let (mut heading, mut lead) = (None, None);
        let mut items: Vec<usize> = Vec::new();
        for index in 0..self.lines.len() {
            let Line { block, indent, ref tokens, .. } = self.lines[index];
            let Some(last) = self.tokens[tokens.clone()].last() else { continue };
            // "Name: 5" on a line of its own is an item without its bullet.
            let keyed =
                self.tokens[tokens.clone()].iter().rev().skip(1).take(8).any(|token| token.is(":"));
            let block = if block == Block::Prose && keyed && tokens.len() <= 12 && !last.is(":") {
                Block::Item
            } else {
                block
            };
            let leads = last.is(":") || (tokens.len() <= 6 && !last.is("."));
            items.retain(|item| self.lines[*item].indent < indent);
            self.lines[index].parent = match block {
                Block::Heading => None,
                Block::Prose => items.last().copied().or(heading),
                _ => items.last().copied().or(lead).or(heading),
            };
            match block {
                Block::Heading => (heading, lead) = (Some(index), None),
                Block::Prose if items.is_empty() => lead = leads.then_some(index),
                Block::Item => items.push(index),
                _ => {}
            }
        }
    }

    fn find_sentences(&mut self) {
        let mut start = 0;
        for at in 0..self.tokens.len() {
            self.tokens[at].sentence = self.sentences.len();
            if self.ends_sentence(at) {
                self.sentences.push(start..at + 1);
                start = at + 1;
            }
        }
    }

    fn ends_sentence(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let Some(next) = self.tokens.get(at + 1) else { return true };
        let block = self.lines[token.line].block;
        if next.line != token.line {
            let wrapped = next.line == token.line + 1
                && [block, self.lines[next.line].block] == [Block::Prose; 2]
                && (token.is(",")
                    || token.has(Class::Stop)
                    || next.has(Class::Stop) && !next.capital);
            return !wrapped;
        }
        if matches!(block, Block::TableRow(_) | Block::TableHeader) {
            return token.is("|") || next.is("|");
        }
        let before = at.checked_sub(1).map_or(&BLANK, |before| &self.tokens[before]);
        let abbreviated = before.among(&["vs", "approx", "no", "e", "g", "est", "avg"])
            || (before.text.len() <= 4
                && dates::month_number(&before.text).is_some()
                && next.kind == Kind::Number);
        token.among(&[".", "!", "?"]) && !next.glued && !token.code && !abbreviated
    }

    fn begins_clause(&self, at: usize) -> bool {
        let (before, token, next) = (self.near(at, -1), &self.tokens[at], self.near(at, 1));
        let spelled = spelled::small(&next.text).is_some();
        let amount = spelled
            || next.kind == Kind::Number
            || next.has(Class::Currency)
            || next.has(Class::Hedge);
        match token.text.as_str() {
            "than" => !(amount && (before.has(Class::More) || before.has(Class::Less))),
            // "Two hundred and five" is one number.
            "and" => !(spelled && before.among(&["hundred", "thousand"])),
            // "Name — 500" is one statement.
            "—" => !amount,
            "from" => amount,
            "out" => next.is("of"),
            "ahead" | "behind" => !next.among(&["with", "at"]),
            _ => token.has(Class::Splitter) || token.is("|"),
        }
    }

    fn find_clauses(&mut self) {
        let mut count = 0;
        for sentence in self.sentences.clone() {
            count += 1;
            let mut clause = count;
            let mut outer: Vec<(usize, usize)> = Vec::new();
            for at in sentence {
                let token = &self.tokens[at];
                let splits = self.begins_clause(at);
                let closes = token.is(")");
                if token.is("(") {
                    outer.push((at, clause));
                }
                if splits || token.is("(") {
                    count += 1;
                    clause = count;
                }
                self.tokens[at].clause = clause;
                self.tokens[at].aside = outer.last().map(|(open, _)| *open);
                if closes && let Some((_, resumed)) = outer.pop() {
                    clause = resumed;
                }
            }
        }
    }
}

/// Takes off a heading's, quotation's or list item's marker. `listed` is the highest list number
/// so far: a number that doesn't follow from it is no marker.
fn strip_marker<'a>(line: &'a str, listed: &mut u32) -> (Block, &'a str) {
    let (mut block, mut body) = (Block::Prose, line);
    if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
        (block, body) = (Block::Heading, line.trim_start_matches(['#', ' ']));
    } else if line.starts_with('>') {
        (block, body) = (Block::Quote, line.trim_start_matches(['>', ' ']));
    }
    let item = if block == Block::Prose { Block::Item } else { block };
    if let Some(rest) = body.strip_prefix(['-', '*', '+', '•']).filter(|rest| rest.starts_with(' '))
    {
        (block, body) = (item, rest.trim_start());
    }
    let bare = body.trim_start_matches(['*', '(']);
    let (number, rest) = bare.split_at(bare.bytes().take_while(u8::is_ascii_digit).count());
    let rest = rest.strip_prefix(['.', ')']).filter(|rest| {
        rest.trim_start_matches('*').starts_with(' ')
            && !rest.trim_matches(['*', ' ', '\r', '\n']).is_empty()
    });
    match (number.parse::<u32>(), rest) {
        (Ok(number), Some(rest)) if number <= *listed + 1 => {
            *listed = number.max(*listed);
            (item, rest)
        }
        _ => (block, body),
    }
}
