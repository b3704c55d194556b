//! The structure of a text: its lines, tables, lists, sentences and clauses.

use std::ops::Range;

use plumbline_language::number::under_a_hundred;

use super::markup;
use super::tokens::{self, BLANK, Kind, Token};
use super::words::Class;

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
    sentences: Vec<Range<usize>>,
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
            let visible = markup::strip(body, base + line.len() - body.len(), fenced);
            text.tokens.extend(tokens::split(source, &visible));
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
        let tokens = tokens::split(source, &markup::strip(source, 0, false));
        Self { sentences: std::iter::once(0..tokens.len()).collect(), tokens, lines: Vec::new() }
    }

    /// The token `steps` from the one `at`, or a blank beyond its sentence.
    pub fn near(&self, at: usize, steps: isize) -> &Token {
        let found = at.checked_add_signed(steps).and_then(|index| self.tokens.get(index));
        match (self.tokens.get(at), found) {
            (Some(from), Some(found)) if from.sentence == found.sentence => found,
            _ => &BLANK,
        }
    }

    /// The bytes of the source that some tokens came from.
    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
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

    /// For a token in brackets: the clause that they interrupt.
    pub fn outer_clause(&self, at: usize) -> Option<usize> {
        Some(self.near(self.tokens[at].bracket?, -1).clause)
    }

    pub fn line(&self, at: usize) -> &Line {
        &self.lines[self.tokens[at].line]
    }

    fn cell(&self, line: usize, cell: usize) -> Range<usize> {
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

    /// The header above a token in a table's body. Elsewhere it is empty, as the next two are.
    pub fn column_header(&self, at: usize) -> Range<usize> {
        self.header(at).map_or(0..0, |header| self.cell(header, self.tokens[at].cell))
    }

    /// The first cell of the token's row, unless the token is in it.
    pub fn row_header(&self, at: usize) -> Range<usize> {
        let Token { line, cell, .. } = self.tokens[at];
        if self.in_table(at) && cell > 0 { self.cell(line, 0) } else { 0..0 }
    }

    pub fn table_row(&self, at: usize) -> Range<usize> {
        if self.in_table(at) { self.in_line(at) } else { 0..0 }
    }

    /// The tokens of both headers.
    pub fn headers(&self, at: usize) -> impl Iterator<Item = &Token> {
        self.tokens[self.column_header(at)].iter().chain(&self.tokens[self.row_header(at)])
    }

    pub fn in_table(&self, at: usize) -> bool {
        self.header(at).is_some()
    }

    fn find_tables(&mut self) {
        let mut header = None;
        for index in 0..self.lines.len() {
            let tokens = &mut self.tokens[self.lines[index].tokens.clone()];
            let piped = tokens.iter().any(|token| token.is("|"));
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
                    || token.has(Class::STOP)
                    || next.has(Class::STOP) && !next.capital);
            return !wrapped;
        }
        if matches!(block, Block::TableRow(_) | Block::TableHeader) {
            return token.is("|") || next.is("|");
        }
        token.among(&[".", "!", "?"]) && !next.attached && !token.code
    }

    fn begins_clause(&self, at: usize) -> bool {
        let (before, token, next) = (self.near(at, -1), &self.tokens[at], self.near(at, 1));
        let is_spelled = || under_a_hundred(&next.text).is_some();
        let is_amount = || {
            next.kind == Kind::Number || next.has(Class::CURRENCY | Class::ABOUT) || is_spelled()
        };
        match token.text.as_str() {
            // "More than 5", "two hundred and five" and "Name — 500" are each one statement.
            "than" => !(is_amount() && token.has(Class::OVER | Class::UNDER)),
            "and" => !(is_spelled() && before.among(&["hundred", "thousand"])),
            "—" => !is_amount(),
            "from" => is_amount(),
            "out" => next.is("of"),
            "ahead" | "behind" => !next.among(&["with", "at"]),
            _ => token.has(Class::SPLITTER) || token.is("|"),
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
                self.tokens[at].bracket = outer.last().map(|(open, _)| *open);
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
