//! The text of a governed answer. The reading and the caveats are the critic's to print.

mod cells;
mod explanation;
mod follow_ups;
mod number;
mod page;
mod pieces;
mod sheet;

use cells::Cells;
pub use follow_ups::{FollowUp, follow_ups};
pub use page::Presented;
pub use pieces::{cell_text, table_text};
use plumbline_context::Context;
use plumbline_proto::{Receipt, ReceiptKind, cell};
pub use sheet::{Bucket, Scale, Sheet, Timeline};

use crate::lookups::{Columns, Inputs, Lookups};
use crate::resolve::{Request, Role};
use crate::run::TIED;
use crate::{Facts, Setting};

/// The most rows that the text shows. The receipt keeps the rest.
const MOST_ROWS: usize = 100;

/// A sentence for a single value, else a lead sentence and a table, for each receipt in turn.
pub fn present(context: &Context, receipts: &[Receipt]) -> Presented {
    let mut page = Presented::default();
    let has_result = |receipt: &&Receipt| {
        receipt.error.is_none()
            && receipt.kind() != ReceiptKind::Lookup
            && !receipt.columns.is_empty()
    };
    for receipt in receipts.iter().filter(has_result) {
        if !page.text.is_empty() {
            page.markup("\n\n");
        }
        let request = request_of(context, receipt);
        let cells = Cells::new(receipt, request.as_ref());
        if let Some(request) = request.as_ref().filter(|_| receipt.explanation.is_some()) {
            explanation::lead(&mut page, request, receipt);
            answer(&mut page, request, &cells);
            explanation::findings(&mut page, context, request, receipt);
            continue;
        }
        match &request {
            Some(request) => answer(&mut page, request, &cells),
            None => table(&mut page, &cells),
        }
        for note in receipt.compiled.iter().flat_map(|compiled| &compiled.notes) {
            page.markup("\n\n");
            page.plain(note);
        }
        if let Some(request) = &request {
            receipt.parts.iter().for_each(|part| beside_ranking(&mut page, request, part));
        }
    }
    page
}

/// The request that a receipt records.
fn request_of(context: &Context, receipt: &Receipt) -> Option<Request> {
    let compiled = receipt.compiled.as_ref()?;
    let setting = Setting { context, domain: &compiled.domain, timezone: &compiled.timezone };
    let lookups = Lookups::offline(Facts::default(), Columns::Listed(compiled.columns.clone()));
    let (inputs, now) = (Inputs { setting, lookups: &lookups }, compiled.as_of.parse().ok());
    let request = Request::new(inputs, compiled.query.as_ref()?, now).ok()?;
    (request.lists_rows() || request.outputs.len() == receipt.columns.len()).then_some(request)
}

/// Such as `revenue by country in May 2026 where channel is web`.
fn topic(request: &Request) -> String {
    let when = match (request.period.is_all_time(), &request.tables[0].snapshot) {
        (true, Some(_)) if !request.is_grouped() && !request.lists_rows() => {
            " at the latest snapshot".to_owned()
        }
        (true, _) => String::new(),
        (false, _) => format!(" {}", request.when()),
    };
    format!("{}{when}{}", request.subject(), request.restriction())
}

fn answer(page: &mut Presented, request: &Request, cells: &Cells) {
    let (receipt, topic) = (cells.receipt, topic(request));
    let no_data = receipt.compiled.as_ref().is_some_and(|compiled| compiled.no_data);
    if request.lists_rows() && receipt.rows.is_empty() {
        page.plain(&format!("{} has no {topic}.", request.rows.table));
    } else if no_data {
        let topic = if request.previous.is_some() { current(request) } else { topic };
        page.plain(&format!(
            "There is no data for {topic}: no rows match, which is not the same as zero."
        ));
    } else if receipt.rows.is_empty() {
        page.opening(&format!("{topic}: there is data, but nothing in it qualifies."));
    } else if request.measures.len() == 1 && !request.lists_rows() && !request.is_grouped() {
        sentence(page, request, cells, &topic);
    } else {
        let ranking = request.ranking().map(|ranking| format!(", {ranking}")).unwrap_or_default();
        page.opening(&format!("{topic}{ranking}:"));
        page.markup("\n\n");
        table(page, cells);
    }
}

fn beside_ranking(page: &mut Presented, request: &Request, part: &Receipt) {
    if part.rows.is_empty() {
        return;
    }
    page.markup("\n\n");
    let things = match request.grain().filter(|_| request.groups().next().is_none()) {
        Some(grain) => format!("{}s", grain.name()),
        None => "groups".to_owned(),
    };
    page.plain(&match part.id.ends_with(TIED) {
        true => format!("These {things} tie at zero:"),
        false => format!("These {things} have no name or no finite value, so they are not ranked:"),
    });
    page.markup("\n\n");
    table(page, &Cells::new(part, Some(request)));
}

/// The topic without the period that it is compared with.
fn current(request: &Request) -> String {
    format!(
        "{} {}{}",
        request.subject(),
        request.calendar.words(request.period),
        request.restriction()
    )
}

fn sentence(page: &mut Presented, request: &Request, cells: &Cells, topic: &str) {
    page.opening(&if request.previous.is_some() { current(request) } else { topic.to_owned() });
    for (column, output) in request.outputs.iter().enumerate() {
        let has_value = cells.receipt.rows.first().and_then(|row| cell(row, column)).is_some();
        let previous = request
            .previous
            .map(|span| format!(" {}", request.calendar.words(span)))
            .unwrap_or_default();
        let (before, after) = match output.role {
            Role::Value(_) => (": **", "**"),
            Role::Previous(_) => (", against ", previous.as_str()),
            _ if !has_value => continue,
            Role::Share(_) => (", which is ", " of the total"),
            Role::Change(_) => (", a change of ", ""),
            _ => (" (", ")"),
        };
        page.markup(before);
        cells.write(page, 0, column);
        page.markup(after);
    }
    page.markup(".");
}

fn table(page: &mut Presented, cells: &Cells) {
    let receipt = cells.receipt;
    let columns = 0..receipt.columns.len();
    for column in columns.clone() {
        page.markup("| ");
        cells.heading(page, column);
        page.markup(" ");
    }
    page.markup("|\n");
    columns
        .clone()
        .for_each(|c| page.markup(if cells.is_figure(c) { "| ---: " } else { "| --- " }));
    page.markup("|");
    for row in 0..receipt.rows.len().min(MOST_ROWS) {
        page.markup("\n");
        for column in columns.clone() {
            page.markup("| ");
            cells.write(page, row, column);
            page.markup(" ");
        }
        page.markup("|");
    }
    if receipt.truncated {
        page.markup(
            "\n\nThe result was cut short: there are more rows than these, so don't add them up.",
        );
    } else if receipt.rows.len() > MOST_ROWS {
        page.markup("\n\nThese are the first of ");
        page.figure(&receipt.rows.len().to_string(), &receipt.id, None);
        page.markup(" rows. The receipt holds them all.");
    }
}
