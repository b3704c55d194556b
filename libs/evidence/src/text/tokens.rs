//! Splits visible characters into words, numbers, opaque names and marks.

use super::glyphs::{Glyph, THIN_SPACE};
use super::words::{Class, Classes};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Word,
    Number,
    /// An address, hash or version.
    Name,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// In lower case. A number has no separators.
    pub text: String,
    pub start: usize,
    pub end: usize,
    /// No space comes before it.
    pub glued: bool,
    pub capital: bool,
    /// A number written with separators.
    pub grouped: bool,
    pub code: bool,
    pub classes: Classes,
    pub line: usize,
    /// The table column, from 0.
    pub cell: usize,
    pub sentence: usize,
    /// A bracketed aside is a clause of its own; the clause around it goes on after it.
    pub clause: usize,
    /// In an aside: the opening bracket.
    pub aside: Option<usize>,
}

/// What lies beyond the end of a sentence.
pub static BLANK: Token = Token {
    kind: Kind::Mark,
    text: String::new(),
    start: 0,
    end: 0,
    glued: false,
    capital: false,
    grouped: false,
    code: false,
    classes: Classes::NONE,
    line: 0,
    cell: 0,
    sentence: usize::MAX,
    clause: usize::MAX,
    aside: None,
};

impl Token {
    pub fn is(&self, text: &str) -> bool {
        #[cfg(test)]
        crate::tests::growth::count();
        self.text == text
    }

    pub fn among(&self, texts: &[&str]) -> bool {
        #[cfg(test)]
        crate::tests::growth::count();
        texts.contains(&self.text.as_str())
    }

    pub fn has(&self, class: Class) -> bool {
        #[cfg(test)]
        crate::tests::growth::count();
        self.classes.has(class)
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// A word that names something.
    pub fn is_content(&self) -> bool {
        self.kind == Kind::Word && !self.has(Class::Stop)
    }

    pub fn is_plural(&self) -> bool {
        self.is_content()
            && !self.has(Class::Unit)
            && (self.text.ends_with('s') || self.is("people"))
    }

    /// Its value, if it is bare digits.
    pub fn integer(&self) -> Option<u32> {
        (self.kind == Kind::Number && !self.grouped).then(|| self.text.parse().ok())?
    }
}

/// Appends the tokens of one line.
pub fn lex(glyphs: &[Glyph], tokens: &mut Vec<Token>) {
    let chars: Vec<char> = glyphs.iter().map(|glyph| glyph.ch).collect();
    let (mut at, mut glued) = (0, false);
    while let Some(&ch) = chars.get(at) {
        let rest = &chars[at..];
        let after_digit = glued && at > 0 && chars[at - 1].is_ascii_digit();
        if ch.is_whitespace() || (after_digit && ch == 'T' && rest.get(3) == Some(&':')) {
            (at, glued) = (at + 1, false);
            continue;
        }
        let after_word =
            glued && at > 0 && (chars[at - 1].is_alphanumeric() || chars[at - 1] == '.');
        let (kind, length) = if let Some(length) = opaque(rest).filter(|_| !after_digit) {
            (Kind::Name, length)
        } else if ch.is_ascii_digit() || (ch == '.' && !after_word && digits(&rest[1..]) > 0) {
            // "Tier 1 500" and "top 5 100" are two numbers each.
            let spaced = tokens.last().is_none_or(|last| {
                let names = last.capital || last.has(Class::Rank) || last.has(Class::Naming);
                !(names || (glued && last.among(&["-", ":", "/"])))
            });
            number(rest, spaced)
        } else if let Some(length) = currency_prefix(rest) {
            (Kind::Word, length)
        } else if ch.is_alphabetic() {
            (Kind::Word, rest.iter().take_while(|ch| ch.is_alphanumeric()).count())
        } else if rest.starts_with(&['.'; 3]) {
            (Kind::Mark, 3)
        } else {
            (Kind::Mark, 1)
        };
        let written: String = rest[..length].iter().collect();
        let text = match kind {
            Kind::Number => without_separators(&written),
            _ => written.to_lowercase().replace("...", "…"),
        };
        tokens.push(Token {
            kind,
            start: glyphs[at].start,
            end: glyphs[at + length - 1].end,
            glued,
            capital: ch.is_uppercase(),
            grouped: kind == Kind::Number && text.len() < written.len(),
            code: glyphs[at].code,
            classes: Classes::of(&text),
            text,
            ..BLANK.clone()
        });
        (at, glued) = (at + length, true);
    }
}

fn digits(chars: &[char]) -> usize {
    chars.iter().take_while(|ch| ch.is_ascii_digit()).count()
}

fn without_separators(written: &str) -> String {
    let dotted = written.matches('.').count() > 1;
    let kept =
        |ch: &char| ch.is_ascii_alphanumeric() || "+-".contains(*ch) || (*ch == '.' && !dotted);
    written.chars().filter(kept).collect::<String>().to_lowercase()
}

/// "USD500" and "x3" are amounts, not identifiers.
fn currency_prefix(chars: &[char]) -> Option<usize> {
    let length = chars.iter().take_while(|ch| ch.is_alphabetic()).count();
    if length == 0 || digits(&chars[length..]) == 0 {
        return None;
    }
    let word = chars[..length].iter().collect::<String>().to_lowercase();
    let end = length + digits(&chars[length..]);
    // No identifier goes on with ",000".
    let grouped = chars.get(end) == Some(&',') && digits(&chars[end + 1..]) == 3;
    let times = word == "x" && end == 2;
    (Classes::of(&word).has(Class::Currency) || grouped || times).then_some(length)
}

/// The length of an address, hash or UUID, which may be shortened with an ellipsis.
fn opaque(chars: &[char]) -> Option<usize> {
    let run =
        |from: usize| chars[from..].iter().take_while(|ch| ch.is_ascii_alphanumeric()).count();
    let length = run(0);
    let uuid = length == 8
        && chars.len() >= 36
        && chars[..36].iter().enumerate().all(|(at, ch)| match at {
            8 | 13 | 18 | 23 => *ch == '-',
            _ => ch.is_ascii_hexdigit(),
        });
    if uuid {
        return Some(36);
    }
    let word = &chars[..length];
    let changes =
        word.windows(2).filter(|w| w[0].is_ascii_digit() != w[1].is_ascii_digit()).count();
    let scientific = word.iter().filter(|ch| !ch.is_ascii_digit()).all(|ch| "eE".contains(*ch));
    let hash = length >= 7 && changes >= 2 && !(scientific && changes == 2);
    if !(hash || word.starts_with(&['0', 'x'])) {
        return None;
    }
    let dots = chars[length..].iter().take_while(|ch| ".…".contains(**ch)).count();
    let shortened = dots > 1 || chars.get(length) == Some(&'…');
    Some(if shortened { length + dots + run(length + dots) } else { length })
}

fn number(chars: &[char], spaced: bool) -> (Kind, usize) {
    let after = |at: usize, marks: &[char]| match chars.get(at) {
        Some(mark) if marks.contains(mark) => digits(&chars[at + 1..]),
        _ => 0,
    };
    let mut end = digits(chars);
    let lead = end;
    if (1..=3).contains(&lead) && chars[0] != '0' {
        // The Indian grouping: 12,34,567.
        let mut pairs = end;
        while lead < 3 && pairs < 40 && after(pairs, &[',']) == 2 {
            pairs += 3;
        }
        end = if after(pairs, &[',']) == 3 { pairs } else { end };
        let mark = chars.get(end).copied().unwrap_or(',');
        if [',', '\'', '_', THIN_SPACE].contains(&mark) || (spaced && mark == ' ') {
            while after(end, &[mark]) == 3 {
                end += 4;
            }
        }
    }
    let mut parts = Vec::new();
    while let length @ 1.. = after(end, &['.']) {
        parts.push(length);
        end += 1 + length;
    }
    if parts.len() > 1 {
        let thousands = lead <= 3 && parts.iter().all(|length| *length == 3);
        return (if thousands { Kind::Number } else { Kind::Name }, end);
    }
    if matches!(chars.get(end), Some('e' | 'E')) {
        let sign = usize::from(matches!(chars.get(end + 1), Some('+' | '-')));
        if let length @ 1..=3 = digits(&chars[end + 1 + sign..]) {
            end += 1 + sign + length;
        }
    }
    (Kind::Number, end)
}
