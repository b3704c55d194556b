//! A line as its reader sees it: without markup or invisible characters, and with ASCII digits.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// One visible character, and the bytes of the answer that it came from.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub ch: char,
    pub start: usize,
    pub end: usize,
    pub code: bool,
}

/// Stands for a URL.
const LINK: char = '\u{fffc}';
/// A space that typesetters put between groups of digits.
pub const THIN_SPACE: char = '\u{202f}';
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const INLINE_TAGS: &[&str] =
    &["b", "i", "u", "s", "em", "strong", "span", "code", "mark", "small", "wbr", "!--", "!----"];

/// Reads `line`, which begins at byte `base`. In a fenced block nothing is markup.
pub fn visible(line: &str, base: usize, fenced: bool) -> Vec<Glyph> {
    let mut glyphs: Vec<Glyph> = Vec::with_capacity(line.len());
    let mut code = fenced;
    let mut at = 0;
    let paired = |mark: char| line.find(mark) != line.rfind(mark);
    let (stars, ticks) = (paired('*'), paired('`'));
    while let Some(ch) = line[at..].chars().next() {
        let rest = &line[at..];
        let before = glyphs.last().map_or(' ', |glyph| glyph.ch);
        let after = rest[ch.len_utf8()..].chars().next().unwrap_or(' ');
        let (shown, length) = match ch {
            '`' if !fenced && ticks => {
                code = !code;
                (None, rest.len() - rest.trim_start_matches('`').len())
            }
            'h' if rest.starts_with("http://") || rest.starts_with("https://") => {
                let ends = |ch: char| ch.is_whitespace() || ")>|`\"".contains(ch);
                (Some(LINK), rest.find(ends).unwrap_or(rest.len()))
            }
            _ if code => (Some(ch), ch.len_utf8()),
            '*' if stars && !(before == ' ' && after == ' ') => (None, 1),
            '_' if !(before.is_alphanumeric() && after.is_alphanumeric()) => (None, 1),
            '~' if after == '~' => (None, 2),
            '\\' if after == '|' => (Some('/'), 2),
            '\\' if after.is_ascii_punctuation() => (None, 1),
            '{' if rest.starts_with("{,}") => (Some(','), 3),
            '<' => tag(rest).unwrap_or((Some(ch), 1)),
            '&' => entity(rest).unwrap_or((Some(ch), 1)),
            _ => (Some(ch), ch.len_utf8()),
        };
        let (start, end) = (base + at, base + at + length);
        match shown {
            Some(ch) if ch.is_ascii() => glyphs.push(Glyph { ch, start, end, code }),
            Some(ch) => {
                let mut lead = None;
                if SUPERSCRIPTS.contains(ch) && !line[..at].ends_with(|c| SUPERSCRIPTS.contains(c))
                {
                    let power = line[..at].ends_with("10");
                    let footnote = !power && before != ' ' && !SUPERSCRIPTS.contains(after);
                    if footnote {
                        at += length;
                        continue;
                    }
                    lead = Some(if power { '^' } else { ' ' });
                } else if matches!(ch, '¼'..='¾' | '⅐'..='⅞') {
                    lead = Some(' ');
                }
                let mut push = |ch| glyphs.push(Glyph { ch, start, end, code });
                lead.into_iter().for_each(&mut push);
                plain(ch, push);
            }
            None => {}
        }
        at += length;
    }
    glyphs
}

fn plain(ch: char, mut push: impl FnMut(char)) {
    match ch {
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {}
        '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}' => {}
        '\u{a0}' | '\u{2007}' | '\u{2009}' | THIN_SPACE => push(THIN_SPACE),
        '…' => push(ch),
        _ => decompose_compatible(ch, |part| match part {
            _ if is_combining_mark(part) => {}
            '−' | '‐' | '‒' => push('-'),
            '’' | '‘' => push('\''),
            '“' | '”' | '„' | '«' | '»' => push('"'),
            '⁄' => push('/'),
            '٫' => push('.'),
            '٬' => push(','),
            '٪' => push('%'),
            _ if part.is_numeric() && !part.is_ascii() => push(digit(part)),
            _ => push(part),
        }),
    }
}

/// Unicode lays out every script's digits in a run from zero to nine.
fn digit(ch: char) -> char {
    let earlier = (1..=u32::from(ch))
        .take_while(|back| char::from_u32(u32::from(ch) - back).is_some_and(char::is_numeric))
        .count();
    char::from(b'0' + (earlier % 10) as u8)
}

fn tag(rest: &str) -> Option<(Option<char>, usize)> {
    let end = rest.bytes().take(24).position(|byte| byte == b'>')?;
    let name = rest[1..end].trim_matches(['/', ' ']).split(' ').next()?;
    match name {
        _ if rest[..end].contains(|ch: char| ch.is_numeric()) => None,
        "br" => Some((Some(';'), end + 1)),
        _ => INLINE_TAGS.contains(&name).then_some((None, end + 1)),
    }
}

fn entity(rest: &str) -> Option<(Option<char>, usize)> {
    let end = rest.bytes().take(12).position(|byte| byte == b';')?;
    let ch = match &rest[1..end] {
        "nbsp" | "thinsp" => THIN_SPACE,
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "minus" => '-',
        "shy" | "zwj" | "zwnj" => '\u{200b}',
        name => {
            let number = name.strip_prefix('#')?;
            char::from_u32(match number.strip_prefix(['x', 'X']) {
                Some(hex) => u32::from_str_radix(hex, 16).ok()?,
                None => number.parse().ok()?,
            })?
        }
    };
    Some((Some(ch), end + 1))
}
