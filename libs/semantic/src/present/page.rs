//! Markdown that keeps track of its figures.

use plumbline_proto::{Figure, FigureOrigin};

/// The text of a governed answer.
#[derive(Clone, Debug, Default)]
pub struct Presented {
    /// Markdown.
    pub text: String,
    pub figures: Vec<Figure>,
}

impl Presented {
    pub(super) fn markup(&mut self, markup: &str) {
        self.text += markup;
    }

    /// Text that stays text, on one line, whatever it holds.
    pub fn plain(&mut self, text: &str) {
        let chars: Vec<_> = text.chars().collect();
        for (at, &c) in chars.iter().enumerate() {
            let in_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
            let is_markup = match c {
                '_' => !(in_word(at.wrapping_sub(1)) && in_word(at + 1)),
                // Many renderers turn a bare address into a link.
                ':' => chars.get(at + 1) == Some(&'/'),
                '.' => chars[..at].ends_with(&['w'; 3]),
                _ => "\\`*[]<>|~&#@".contains(c),
            };
            if is_markup {
                self.text.push('\\');
            }
            self.text.push(if c.is_control() { ' ' } else { c });
        }
    }

    /// Adds another text as a new paragraph.
    pub fn append(&mut self, other: Self) {
        self.markup("\n\n");
        let start = self.text.len() as u32;
        self.figures
            .extend(other.figures.into_iter().map(|it| Figure { offset: it.offset + start, ..it }));
        self.text += &other.text;
    }

    /// Plain text that begins a sentence or a heading.
    pub(super) fn opening(&mut self, text: &str) {
        let mut chars = text.chars();
        self.plain(
            &chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>(),
        );
    }

    /// A figure from a cell or, with no place, the count of a receipt's rows.
    pub fn figure(&mut self, text: &str, receipt: &str, place: Option<(usize, usize)>) {
        let origin = if place.is_some() { FigureOrigin::Cell } else { FigureOrigin::RowCount };
        let (row, column) = place.unwrap_or_default();
        self.figures.push(Figure {
            text: text.to_owned(),
            receipt_id: receipt.to_owned(),
            origin: origin.into(),
            row: row as u32,
            column: column as u32,
            offset: self.text.len() as u32,
        });
        self.text += text;
    }
}
