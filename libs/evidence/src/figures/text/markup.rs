//! Removes inline Markdown and HTML, so that `3**1**7` is read as the 317 that a reader sees.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// One visible character, and the bytes of the answer that it came from.
pub struct Visible {
    pub ch: char,
    pub bytes: Range<usize>,
    pub code: bool,
}

/// Stands for a URL.
const LINK: char = '\u{fffc}';
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const INLINE_TAGS: &[&str] =
    &["b", "i", "u", "s", "em", "strong", "span", "code", "mark", "small", "wbr", "!--", "!----"];
/// Marks that are typed as several characters.
const LIGATURES: [(&str, char); 5] =
    [("...", '…'), ("->", '→'), (">=", '≥'), ("<=", '≤'), ("{,}", ',')];

/// Reads `line`, which begins at byte `base`. In a fenced block nothing is markup.
pub fn strip(line: &str, base: usize, fenced: bool) -> Vec<Visible> {
    let mut visible: Vec<Visible> = Vec::with_capacity(line.len());
    let (mut at, mut code) = (0, fenced);
    let paired = |mark: char| line.find(mark) != line.rfind(mark);
    let (stars, ticks) = (paired('*'), paired('`'));
    while let Some(ch) = line[at..].chars().next() {
        let rest = &line[at..];
        let before = visible.last().map_or(' ', |last| last.ch);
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
            '.' | '-' | '>' | '<' | '{'
                if let Some((typed, mark)) = LIGATURES.iter().find(|it| rest.starts_with(it.0)) =>
            {
                (Some(*mark), typed.len())
            }
            _ if code => (Some(ch), ch.len_utf8()),
            '*' if stars && !(before == ' ' && after == ' ') => (None, 1),
            '_' if !(before.is_alphanumeric() && after.is_alphanumeric()) => (None, 1),
            '~' if after == '~' => (None, 2),
            '\\' if after == '|' => (Some('/'), 2),
            '\\' if after.is_ascii_punctuation() => (None, 1),
            '<' => tag(rest).unwrap_or((Some(ch), 1)),
            '&' => entity(rest).unwrap_or((Some(ch), 1)),
            _ => (Some(ch), ch.len_utf8()),
        };
        let mut push =
            |ch| visible.push(Visible { ch, bytes: base + at..base + at + length, code });
        let is_raised = |ch: char| !ch.is_ascii() && SUPERSCRIPTS.contains(ch);
        match shown {
            Some(ch) if is_raised(ch) && line[..at].ends_with(is_raised) => {
                ch.nfkd().for_each(push)
            }
            Some(ch) if is_raised(ch) && line[..at].ends_with("10") => {
                ['^'].into_iter().chain(ch.nfkd()).for_each(push)
            }
            // A footnote's mark.
            Some(ch) if is_raised(ch) && before != ' ' && !is_raised(after) => {}
            Some(ch) if is_raised(ch) || matches!(ch, '¼'..='¾' | '⅐'..='⅞') => {
                [' ']
                    .into_iter()
                    .chain(ch.nfkd())
                    .chain((!is_raised(ch)).then_some(' '))
                    .for_each(push);
            }
            Some(ch) => push(ch),
            None => {}
        }
        at += length;
    }
    visible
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
        "nbsp" | "thinsp" => '\u{a0}',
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
