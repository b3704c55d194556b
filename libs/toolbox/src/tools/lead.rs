//! The sentence with which code begins a tool's answer.

use plumbline_proto::{Receipt, cell};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::tools::parameter::Unit;
use crate::tools::{Arguments, Spec, UNTIL};

/// The arguments that leave out some of what a sentence seems to speak of.
const NARROWING: [(&str, &str); 6] = [
    ("error", "the error {}"),
    ("queryKind", "{} queries"),
    ("minSeconds", "queries of over {} seconds"),
    ("user", "the user {}"),
    ("database", "the database {}"),
    ("table", "the table {}"),
];

/// What to say of a result, if the call has the arguments in `when`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Saying {
    when: Map<String, Value>,
    none: Option<String>,
    some: Option<String>,
}

pub enum Piece {
    Text(String),
    RowCount,
    /// The first row's cell in this column.
    Cell(usize),
}

impl Spec {
    /// The first saying that fits and has no empty cell, or else the tool's description.
    pub fn lead(&self, receipt: &Receipt) -> Vec<Piece> {
        let arguments = receipt
            .tool()
            .and_then(|call| self.arguments(&call.arguments).ok())
            .unwrap_or_default();
        let fitting = self
            .says
            .iter()
            .filter(|it| it.when.iter().all(|(name, value)| arguments.get(name) == Some(value)));
        let mut texts = fitting
            .filter_map(|it| if receipt.rows.is_empty() { &it.none } else { &it.some }.as_ref());
        let mut pieces =
            texts.find_map(|text| self.pieces(text, receipt, &arguments)).unwrap_or_else(|| {
                let about =
                    self.description.split_inclusive(". ").next().unwrap_or_default().trim();
                vec![Piece::Text(
                    if receipt.rows.is_empty() { "Nothing was found." } else { about }.to_owned(),
                )]
            });
        let only = |(name, words): &(&str, &str)| {
            let value = arguments.get(name)?;
            Some(words.replace("{}", &value.as_str().map_or(value.to_string(), str::to_owned)))
        };
        let only = Vec::from_iter(NARROWING.iter().filter_map(only)).join(" and ");
        pieces
            .extend((!only.is_empty()).then(|| Piece::Text(format!(" That covers only {only}."))));
        // A host that didn't answer, or a table that the reader can't see, may hold what was looked for.
        if receipt.rows.is_empty()
            && receipt.warnings.iter().any(|it| Some(it) != self.if_empty.as_ref())
        {
            pieces.push(Piece::Text(" See the warnings for what that leaves out.".to_owned()));
        }
        pieces
    }

    fn pieces(&self, text: &str, receipt: &Receipt, arguments: &Arguments) -> Option<Vec<Piece>> {
        let piece = |(at, part): (usize, &str)| match part {
            _ if at.is_multiple_of(2) => Some(Piece::Text(part.to_owned())),
            "count" => Some(Piece::RowCount),
            "period" => self.period(arguments).map(Piece::Text),
            _ => {
                let column = receipt.columns.iter().position(|it| it.name == part)?;
                cell(receipt.rows.first()?, column).map(|_| Piece::Cell(column))
            }
        };
        text.split(['{', '}']).enumerate().map(piece).collect()
    }

    pub(crate) fn has_period(&self) -> bool {
        self.period_parameter().is_some()
    }

    pub(crate) fn period_parameter(&self) -> Option<(&str, Unit)> {
        self.parameters.iter().find_map(|(name, it)| Some((name.as_str(), it.unit?)))
    }

    fn period(&self, arguments: &Arguments) -> Option<String> {
        let (name, unit) = self.period_parameter()?;
        let length = |hours: f64| match hours {
            _ if hours < 1.0 => format!("{:.0} minutes", hours * 60.0),
            _ if hours > 48.0 => format!("{} days", (hours / 2.4).round() / 10.0),
            _ => format!("{} hours", (hours * 10.0).round() / 10.0),
        };
        let start = length(arguments.number(name)? * unit.seconds() / 3600.0);
        Some(match arguments.number(UNTIL) {
            Some(end) => format!("between {start} and {} ago", length(end)),
            None if start == "1 hours" => "in the last hour".to_owned(),
            None => format!("in the last {start}"),
        })
    }
}
