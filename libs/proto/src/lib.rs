//! Internal: the generated API and bus messages, and a few conveniences over them.

#[allow(clippy::all, clippy::unwrap_used)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/plumbline.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/plumbline.v1.serde.rs"));
}
mod cells;
mod chart;
mod error;
mod feedback;
mod format;
mod rights;
mod suggestion;

pub use cells::{Row, cell, cells, row};
pub use error::{Code, Reason};
pub use format::{FORMAT, check_format, check_format_label, format_label};
pub use generated::*;

/// The encoded file descriptors, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// In an answer's text, what comes before the notes that the critic adds.
pub const FOOTER_RULE: &str = "\n\n---\n\n";

/// The built-in domain that reads Plumbline's own tables.
pub const USAGE: &str = "usage";

/// The domains that every context has.
pub const BUILT_IN_DOMAINS: [&str; 2] = ["ops", USAGE];

/// The channel of a saved question's runs.
pub const SAVED: &str = "saved";

impl source_call::Kind {
    /// The name by which a model makes this call.
    pub fn tool_name(&self) -> &str {
        match self {
            Self::Tool(call) => &call.name,
            Self::Sql(call) if call.postgres => "query_postgres",
            Self::Sql(_) => "query",
            Self::Metric(_) => "query_metric",
            Self::Confirmed(_) => "confirmed_question",
            Self::Lookup(_) | Self::SearchValues(_) => "find_values",
            Self::Describe(_) => "get_table_schema",
            Self::Calculate(_) => "calculate",
            Self::SearchDocuments(_) => "search_documents",
            Self::ReadDocument(_) => "read_document",
            Self::SearchCode(_) => "search_code",
            Self::ReadCode(_) => "read_code",
            Self::Findings(_)
            | Self::Catalogue(_)
            | Self::Profile(_)
            | Self::Survey(_)
            | Self::Suggest(_)
            | Self::CheckTable(_)
            | Self::Facts(_)
            | Self::AdviseRollup(_)
            | Self::CheckSql(_)
            | Self::Overview(_)
            | Self::Watch(_) => "inspect",
        }
    }
}

impl Receipt {
    /// The call of the tool that wrote it, if a tool that a file defines did.
    pub fn tool(&self) -> Option<&ToolCall> {
        match self.call.as_ref()?.kind.as_ref()? {
            source_call::Kind::Tool(call) => Some(call),
            _ => None,
        }
    }
}

impl Receipt {
    /// The parts that an answer lists beside a compiled result, since its text may cite them.
    pub fn listed_parts(&self) -> &[Self] {
        if self.compiled.is_some() { &self.parts } else { &[] }
    }

    pub fn has_part(&self, other: &Self) -> bool {
        self.listed_parts().iter().any(|part| part.id == other.id)
    }
}

impl Answer {
    /// Its receipts, without those that are part of another.
    pub fn results(&self) -> impl DoubleEndedIterator<Item = &Receipt> + Clone {
        self.receipts.iter().filter(|part| !self.receipts.iter().any(|it| it.has_part(part)))
    }
}

impl Verdict {
    /// Its name, and what it means to a reader.
    pub fn explained(self) -> (&'static str, &'static str) {
        match self {
            Self::Governed => ("GOVERNED", "every figure comes from an agreed metric."),
            Self::Traced => {
                ("TRACED", "every figure is in a receipt, which doesn't prove the query right.")
            }
            Self::Unverified => ("UNVERIFIED", "don't rely on this without checking it."),
            Self::NeedsInput => ("NEEDS_INPUT", "reply with one of the choices."),
            Self::Declined => ("DECLINED", "no answer is better than a guess."),
            Self::Failed | Self::Unspecified => ("FAILED", "something went wrong."),
        }
    }
}

impl Alert {
    /// In words, such as `revenue is above 100 or below 10`.
    pub fn condition(&self) -> String {
        if self.unusual {
            return "yesterday is unusual".to_owned();
        }
        let bounds = [("above", &self.above), ("below", &self.below)].into_iter();
        let bounds = bounds.filter(|(_, bound)| !bound.is_empty());
        let bounds: Vec<_> = bounds.map(|(side, bound)| format!("{side} {bound}")).collect();
        format!("{} is {}", self.column, bounds.join(" or "))
    }
}
