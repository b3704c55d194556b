//! The text of an explanation. It follows the sentence that compares the two periods.

use jiff::civil::Date;
use plumbline_context::Context;
use plumbline_proto::{ChangeFinding, Explain, Explanation, Receipt, cell};

use super::number::Display;
use super::{Cells, Presented, request_of, table};
use crate::analysis::{FIGURES, GROUPS};
use crate::resolve::{Request, Role};
use crate::time::moment;

struct Text<'a> {
    page: &'a mut Presented,
    request: &'a Request,
    explanation: &'a Explanation,
    figures: Option<&'a Receipt>,
}

/// What must be said before any figure.
pub fn lead(page: &mut Presented, request: &Request, receipt: &Receipt) {
    let Some(explanation) = &receipt.explanation else { return };
    let label = request.measures[0].label();
    let lead = match request.query.explain() {
        _ if explanation.finding() == ChangeFinding::MissingData => match day(&explanation.began) {
            Some(day) => format!(
                "data is late or missing from {day}, so these figures are incomplete and I did not search for a segment."
            ),
            None => "one of the periods has no data, so there is no change to explain.".to_owned(),
        },
        Explain::Rise if explanation.against_premise => format!("{label} did not rise."),
        Explain::Fall if explanation.against_premise => format!("{label} did not fall."),
        Explain::Unusual if explanation.unusual => format!("{label} was unusual."),
        _ => return,
    };
    page.markup("**");
    page.opening(&lead);
    page.markup("**\n\n");
}

pub fn findings(page: &mut Presented, context: &Context, request: &Request, receipt: &Receipt) {
    let Some(explanation) = &receipt.explanation else { return };
    let part = |id: &str| receipt.parts.iter().find(|part| part.id.ends_with(id));
    let mut text = Text { page, request, explanation, figures: part(FIGURES) };
    for caveat in receipt.compiled.iter().flat_map(|it| &it.caveats) {
        text.paragraph(&format!("An owner's caveat covers these dates: {caveat}"));
    }
    if explanation.finding() == ChangeFinding::MissingData {
        return;
    }
    text.expectation();
    let groups = part(GROUPS).and_then(|part| Some((part, request_of(context, part)?)));
    match (explanation.finding(), &groups) {
        (ChangeFinding::Segment | ChangeFinding::Mix, Some((part, of))) => text.segment(part, of),
        (ChangeFinding::Normal, _) => text.paragraph("The change is within normal variation."),
        (ChangeFinding::Even, _) => {
            text.paragraph(
                "The change is spread evenly: each segment moved about as the whole did.",
            );
        }
        _ if explanation.searched.is_empty() => {
            text.paragraph("It has no dimension that I can search.")
        }
        _ => text.paragraph("No single segment holds most of the change."),
    }
    let Some((part, of)) = &groups else { return };
    text.page.markup("\n\n");
    text.page.opening(&format!("{}{}:", of.subject(), of.restriction()));
    text.page.markup("\n\n");
    table(text.page, &Cells::new(part, Some(of)));
    let words = |names: &[String]| names.join(", ").replace(['_', '.'], " ").replace('`', "");
    text.paragraph(&format!(
        "This says where the change is, and not what caused it. Searched: {}.",
        words(&explanation.searched)
    ));
    if !explanation.not_searched.is_empty() {
        text.page.plain(&format!(" Not searched: {}.", words(&explanation.not_searched)));
    }
}

fn day(text: &str) -> Option<String> {
    Some(moment(text.parse::<Date>().ok()?.into()))
}

impl Text<'_> {
    fn paragraph(&mut self, words: &str) {
        self.page.markup("\n\n");
        self.page.plain(words);
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.figures?.columns.iter().position(|column| column.name == name)
    }

    /// Writes some words and a figure that code worked out, if there is such a figure.
    fn figure(&mut self, words: &str, name: &str, display: Display) {
        let Some((figures, at)) = self.figures.zip(self.place(name)) else { return };
        let Some(shown) = cell(&figures.rows[0], at).and_then(|it| display.show(it)) else {
            return;
        };
        self.page.plain(words);
        self.page.figure(&shown.figure, &figures.id, Some((0, at)));
        self.page.plain(&shown.unit);
    }

    fn expectation(&mut self) {
        let display = Display::of(&self.request.measures[0].metric);
        if self.place("expected").is_none() {
            return;
        }
        self.page.markup("\n\n");
        if self.place("expected_low").is_some() {
            self.figure(
                "By its trend and the day of the week, I expected ",
                "expected_low",
                display,
            );
            self.figure(" to ", "expected_high", display);
        } else {
            let words = "The periods differ in length or in weekdays. With no other change, it would have been ";
            self.figure(words, "expected", display);
        }
        self.page.markup(".");
    }

    fn segment(&mut self, groups: &Receipt, of: &Request) {
        let (cells, row) = (Cells::new(groups, Some(of)), self.explanation.row as usize);
        let column = |role| of.outputs.iter().position(|it| it.role == role).unwrap_or_default();
        let Some((at, key)) = of.groups().next() else { return };
        let is_mix = self.explanation.finding() == ChangeFinding::Mix;
        self.paragraph(match is_mix {
            true => "Most of the change is one of mix, in the share of the rows where ",
            false => "Most of the change is where ",
        });
        self.page.markup("**");
        for outer in self.explanation.segment.iter().rev().skip(1) {
            let name = outer.dimension.replace(['_', '.'], " ").replace('`', "");
            self.page
                .plain(&format!("{name} is {} and ", outer.value.as_deref().unwrap_or("not set")));
        }
        self.page.plain(&format!("{} is ", key.label));
        cells.write(self.page, row, column(Role::Key(at)));
        self.page.markup("**");
        if is_mix {
            self.figure(", which went from ", "share_before", Display::percent());
            self.figure(" to ", "share_after", Display::percent());
        } else {
            self.page.markup(", which went from ");
            cells.write(self.page, row, column(Role::Previous(0)));
            self.page.markup(" to ");
            cells.write(self.page, row, column(Role::Value(0)));
        }
        let is_adjusted = self.place("expected").is_some() && self.place("expected_low").is_none();
        let words = if is_adjusted {
            ". Allowing for the calendar, its part of the change is "
        } else {
            ". Its part of the change is "
        };
        self.figure(words, "part_of_change", Display::percent());
        let change = Display { is_change: true, ..Display::of(&self.request.measures[0].metric) };
        self.figure(". The mix accounts for ", "mix_effect", change);
        self.figure(", and the rates for ", "rate_effect", change);
        self.page.markup(".");
        if let Some(day) = day(&self.explanation.began).filter(|_| !self.explanation.unusual) {
            self.page.plain(&format!(" Within the period, it began on {day}."));
        }
    }
}
