//! Prints what the gateway returns. Cells and model text can't control the terminal.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use plumbline_proto::{Receipt, cells};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;

/// How wide an answer's tables are when no terminal says.
const ANSWER_WIDTH: u16 = 120;
/// A column whose cells are no wider than this is never wrapped, so numbers and names stay whole.
const NARROW_COLUMN: u16 = 24;

pub fn sanitize(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

pub fn print(text: &str) -> Result<()> {
    write_line(&sanitize(text))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    write_line(&serde_json::to_string_pretty(value)?)
}

/// A closed pipe, as when the output goes to `head`, is not an error.
pub fn write_line(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The first row is the header.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    table_within(rows, width())
}

/// The terminal's width, or `COLUMNS`. Output to a pipe has none.
fn width() -> Option<u16> {
    let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    given.or_else(|| Some(console::Term::stdout().size_checked()?.1))
}

fn table_within(rows: impl IntoIterator<Item = Vec<String>>, width: Option<u16>) -> String {
    let rows = Vec::from_iter(rows);
    let drawn = grid(rows.iter().cloned(), width);
    let is_too_wide =
        |width: u16| drawn.lines().any(|line| console::measure_text_width(line) > width.into());
    match rows.split_first() {
        // With too many columns, each row is listed downwards.
        Some((header, body)) if width.is_some_and(is_too_wide) && header.len() > 2 => {
            let listed = body.iter().zip(1..).map(|(row, number)| {
                let pairs =
                    header.iter().zip(row).map(|(name, cell)| vec![name.clone(), cell.clone()]);
                grid([vec!["Row".to_owned(), number.to_string()]].into_iter().chain(pairs), width)
            });
            Vec::from_iter(listed).join("\n")
        }
        _ => drawn,
    }
}

fn grid(rows: impl IntoIterator<Item = Vec<String>>, width: Option<u16>) -> String {
    let (mut table, mut rows) = (Table::new(), rows.into_iter());
    table.load_style(presets::UTF8_FULL_CONDENSED).set_header(rows.next().unwrap_or_default());
    table.add_rows(rows);
    if let Some(width) = width {
        let constraint = |widest: u16| match widest <= NARROW_COLUMN {
            true => ColumnConstraint::ContentWidth,
            false => ColumnConstraint::LowerBoundary(Width::Fixed(NARROW_COLUMN / 2)),
        };
        let constraints =
            Vec::from_iter(table.column_max_content_widths().into_iter().map(constraint));
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        table.set_constraints(constraints);
    }
    table.to_string()
}

/// A receipt's first rows, exactly. NULL is shown as ClickHouse's own client shows it.
pub fn result(receipt: &Receipt, most_rows: usize) -> String {
    let names = receipt.columns.iter().map(|column| column.name.clone()).collect();
    let rows = receipt.rows.iter().take(most_rows);
    let rows = rows.map(|row| cells(row).map(|cell| cell.unwrap_or("ᴺᵁᴸᴸ").to_owned()).collect());
    let mut text = table([names].into_iter().chain(rows));
    if receipt.rows.len() > most_rows || receipt.truncated {
        text += &format!("\nOnly the first {} rows are shown.", receipt.rows.len().min(most_rows));
    }
    text
}

/// Markdown as plain text, with its tables drawn.
pub fn plain(markdown: &str) -> String {
    let (mut text, mut rows, mut cell_start) = (String::new(), Vec::<Vec<String>>::new(), 0);
    let mut lists: Vec<Option<u64>> = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                text += &part
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => cell_start = text.len(),
            Event::End(TagEnd::TableCell) => {
                rows.last_mut().into_iter().for_each(|row| row.push(text.split_off(cell_start)))
            }
            Event::End(TagEnd::Table) => {
                text += &(table_within(rows.drain(..), width().or(Some(ANSWER_WIDTH))) + "\n\n")
            }
            Event::Start(Tag::List(first)) => {
                text = text.trim_end().to_owned();
                lists.push(first);
            }
            Event::Start(Tag::Item) => {
                let number = lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                let mark = number.map_or("-".to_owned(), |number| format!("{number}."));
                text += &format!("\n{}{mark} ", "  ".repeat(lists.len()));
            }
            Event::End(TagEnd::List(_)) => {
                text += if lists.pop().is_some() && lists.is_empty() { "\n\n" } else { "" }
            }
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => text += "\n\n",
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::CodeBlock) => text += "\n",
            _ => {}
        }
    }
    text.trim().to_owned()
}
