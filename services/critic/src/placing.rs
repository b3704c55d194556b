//! Renders the tables, charts and cells that a draft places by reference, from the ledger's receipts.
//! The text is traced afterwards like any other, so a cell that is put beside the wrong label or
//! period is still caught.

use std::collections::BTreeSet;

use plumbline_evidence::Evidence;
use plumbline_proto::{Chart, ChartRequest};

use crate::footer::escape;
use crate::judge::Case;
use crate::report;

const MAX_REFERENCE_BYTES: usize = 200;
const MAX_REFERENCES: usize = 200;
const MAX_CHARTS: usize = 6;
const MAX_FAULTS: usize = 10;
/// For all that is rendered together. It leaves room within the length that can be traced.
const MAX_RENDERED_BYTES: usize = 60_000;
const WITHHELD: &str = "(result withheld)";

#[derive(Default)]
pub struct Placed {
    /// The ids of the results that are placed, or that a report cites.
    pub receipts: BTreeSet<String>,
    pub charts: Vec<Chart>,
    /// The references that could not be rendered.
    pub faults: Vec<String>,
    /// How the draft falls short of a report's form.
    pub form: Vec<String>,
    references: usize,
    bytes: usize,
}

enum Reference<'a> {
    Table(&'a str),
    /// The result's id, then options.
    Chart(&'a str),
    Cell(&'a str),
}

impl<'a> Reference<'a> {
    /// What stands between double braces may be something else, such as a template in quoted code.
    fn read(inner: &'a str) -> Option<Self> {
        let is_id = |text: &str| {
            text.strip_prefix('r').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        };
        let inner = inner.trim();
        let (word, rest) = inner.split_once([' ', ':']).unwrap_or_default();
        match (word, rest.trim()) {
            ("table", id) if is_id(id) => Some(Self::Table(id)),
            ("chart", rest) if is_id(rest) => Some(Self::Chart(rest)),
            _ => is_id(inner).then_some(Self::Cell(inner)),
        }
    }
}

impl Case {
    /// The draft as its reader will see it. What it placed is kept in `self.placed`.
    pub fn render(&mut self, draft: &str) -> String {
        let (mut placed, mut text, mut rest) = (Placed::default(), String::new(), draft);
        while let Some((before, after)) = rest.split_once("{{") {
            text += before;
            let near = &after[..after.floor_char_boundary(MAX_REFERENCE_BYTES)];
            let inner = near.split_once("}}").map_or("", |(inner, _)| inner);
            let Some(reference) = Reference::read(inner) else {
                text += "{{";
                rest = after;
                continue;
            };
            match self.place(reference, &mut placed) {
                Ok(rendered) => text += &rendered,
                Err(why) => {
                    text += WITHHELD;
                    if placed.faults.len() < MAX_FAULTS {
                        placed.faults.push(format!("{{{{{inner}}}}} can't be shown. {why}"));
                    }
                }
            }
            rest = &after[inner.len() + 2..];
        }
        text += rest;
        if self.accepted.is_investigation && !self.evidence.is_empty() {
            report::check(draft, &self.evidence, &mut placed);
            text = report::with_notice(&text);
        }
        self.placed = placed;
        text
    }

    fn place(&self, reference: Reference, placed: &mut Placed) -> Result<String, String> {
        placed.references += 1;
        let too_much = || "The answer places too much. Place fewer or smaller results.".to_owned();
        if placed.references > MAX_REFERENCES || placed.bytes > MAX_RENDERED_BYTES {
            return Err(too_much());
        }
        let (result, rendered) = match reference {
            Reference::Table(id) => {
                let result = self.result(id)?;
                let table = plumbline_semantic::table_text(&self.context, &result.receipt);
                (result, format!("\n\n{table}\n\n"))
            }
            Reference::Chart(words) => {
                let request = chart_request(words)?;
                let result = self.result(&request.receipt_id)?;
                let chart = plumbline_charts::requested(&request, &result.receipt)?;
                if placed.charts.len() >= MAX_CHARTS {
                    return Err(format!("An answer has at most {MAX_CHARTS} charts."));
                }
                let caption = format!("Chart of {}: {}", chart.receipt_id, escape(&chart.title));
                placed.charts.extend((!result.is_wrong).then_some(chart));
                (result, format!("\n\n*{caption}*\n\n"))
            }
            Reference::Cell(name) => {
                let (receipt, row, column) =
                    plumbline_evidence::find_cell(name, &self.evidence).map_err(|it| it.message)?;
                let cell = plumbline_semantic::cell_text(&self.context, receipt, row, column);
                (self.result(&receipt.id)?, cell)
            }
        };
        // If its query is wrong, relying on it raises the objection that says why.
        placed.receipts.insert(result.receipt.id.clone());
        placed.bytes += rendered.len();
        match placed.bytes > MAX_RENDERED_BYTES {
            true => Err(too_much()),
            false => Ok(if result.is_wrong { WITHHELD.to_owned() } else { rendered }),
        }
    }

    fn result(&self, id: &str) -> Result<&Evidence, String> {
        let mut results = self.evidence.iter().filter(|it| !it.receipt.columns.is_empty());
        results.find(|it| it.receipt.id == id).ok_or_else(|| format!("{id} is not a result."))
    }
}

/// Reads `r1 bar x=month y=revenue`.
fn chart_request(words: &str) -> Result<ChartRequest, String> {
    let mut words = words.split([' ', ',']).filter(|word| !word.is_empty());
    let receipt_id = words.next().unwrap_or_default().to_owned();
    let mut request = ChartRequest { receipt_id, ..Default::default() };
    for word in words {
        let (name, value) = word.split_once('=').unwrap_or(("kind", word));
        let field = match name {
            "kind" => &mut request.kind,
            "x" => &mut request.x,
            "y" => &mut request.y,
            "color" => &mut request.color,
            _ => return Err("A chart takes `kind`, `x`, `y` and `color`.".to_owned()),
        };
        value.trim_matches(['"', '\'']).clone_into(field);
    }
    Ok(request)
}
