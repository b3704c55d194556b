//! Tables that keep several versions of a row, read as if they kept one.

use plumbline_proto::Merging;
use plumbline_sql::lineage::{Aggregate, Choice, Matching, Part, Profile, Rows, Step, Value};

use super::{Lint, LintKind};

pub(super) fn check(step: &Step) -> Vec<Lint> {
    let versioned = step.rows().tables().filter(|(_, part, _)| part.has_versions);
    let is_wrong = |(index, part, table): &(usize, &Part, &Profile)| {
        let read = Versions { index: *index, part, table };
        match step {
            Step::Group { by, aggregates, rows } => read.spoil_groups(rows, by, aggregates),
            Step::Choose { rows, choice } => read.spoil_choice(rows, choice),
            Step::Output { rows, is_statement } => read.spoil_output(rows, *is_statement),
        }
    };
    versioned
        .filter(is_wrong)
        .map(|(.., table)| LintKind::MissingFinal.saying(advice(table)))
        .collect()
}

/// A part that still has every version of its rows.
struct Versions<'v> {
    index: usize,
    part: &'v Part<'v>,
    table: &'v Profile<'v>,
}

impl Versions<'_> {
    /// Whether an old version's values could show in these, or could have passed a condition.
    fn leak_into<'r>(&self, values: impl IntoIterator<Item = &'r Value>) -> bool {
        let may_change = |column: &str| self.table.may_change(column);
        self.is_collapsing()
            || self.part.filtered.iter().any(|column| may_change(column))
            || values.into_iter().any(|value| value.columns_of(self.index).any(may_change))
    }

    fn is_collapsing(&self) -> bool {
        self.table.storage.merging() == Merging::Collapsing
    }

    fn reads_version(&self, value: &Value) -> bool {
        let version = self.table.version.as_ref();
        version.map_or(!self.is_collapsing(), |column| value.reads(self.index, column))
    }

    fn spoil_groups(&self, rows: &Rows, by: &[Value], aggregates: &[Aggregate]) -> bool {
        let is_signed = |it: &Aggregate| it.value.reads(self.index, &self.table.storage.sign);
        let is_netted = self.is_collapsing() && aggregates.iter().any(is_signed);
        let is_wrong = |it: &Aggregate| {
            let is_read = it.read.columns_of(self.index).next().is_some();
            match it.function.as_str() {
                _ if self.part.matching != Matching::All && !is_read => false,
                _ if self.table.is_rollup() && self.combines(it) => false,
                "sum" if is_netted && is_signed(it) => false,
                _ if it.adds_up => true,
                _ if is_netted => !rows.identifies(by, self.index),
                "argmax" | "argmin" if !self.table.is_rollup() && self.reads_version(&it.read) => {
                    false
                }
                // Beside `argMax(x, version)`, the greatest version is no old one's.
                "max" if self.table.version.is_some() && self.reads_version(&it.read) => false,
                _ => self.leak_into(by.iter().chain([&it.read])),
            }
        };
        match aggregates {
            [] => self.part.matching == Matching::All && self.leak_into(by),
            _ => aggregates.iter().any(is_wrong),
        }
    }

    /// Whether the aggregate does to a rollup's rows what its engine would.
    fn combines(&self, aggregate: &Aggregate) -> bool {
        let Aggregate { function, value, .. } = aggregate;
        let combined = &self.table.storage.combined;
        let fits = |column: &str| match combined.get(column) {
            Some(own) => own.to_lowercase().starts_with(function) || function.contains("merge"),
            None => {
                combined.is_empty() && (function.starts_with("sum") || function.contains("merge"))
            }
        };
        let tests_a_part =
            aggregate.rows.parts[self.index].filtered.iter().any(|it| combined.contains_key(it));
        value.columns_of(self.index).any(fits) && !tests_a_part
    }

    fn spoil_choice(&self, rows: &Rows, choice: &Choice) -> bool {
        let greatest = Value { origins: choice.greatest.clone(), ..Value::default() };
        let is_latest = match self.table.version {
            Some(_) => self.reads_version(&greatest),
            None => {
                let is_by_key =
                    self.table.identities.is_empty() || rows.identifies(&choice.by, self.index);
                is_by_key && !choice.by.is_empty() && !self.is_collapsing()
            }
        };
        self.part.matching == Matching::All && (self.table.is_rollup() || !is_latest)
    }

    fn spoil_output(&self, rows: &Rows, is_statement: bool) -> bool {
        let mut shown = rows.columns.named.iter().map(|(_, value)| value);
        match self.part.matching {
            Matching::All => is_statement || self.leak_into(shown),
            _ => shown.any(|it| it.columns_of(self.index).any(|c| self.table.may_change(c))),
        }
    }
}

fn advice(table: &Profile) -> String {
    let (name, storage) = (table.name, &table.storage);
    let key = table.identities.first().map_or("its key".to_owned(), |key| key.join(", "));
    let is_declared = table.is_deduplicated() && storage.merging() == Merging::Unspecified;
    if !storage.unresolved.is_empty() {
        let behind = storage.unresolved.join(" and ");
        return format!(
            "The view {name} reads old versions of the rows of {behind}. Read that with FINAL."
        );
    }
    if table.final_is_enough() && !is_declared {
        return format!("{name} can hold a row more than once. Write FROM {name} FINAL.");
    }
    let why = if storage.scattered { ", and FINAL doesn't bring them together" } else { "" };
    let fix = match (storage.merging(), &table.version) {
        (Merging::Collapsing, _) => {
            format!("Multiply each value by {} as you sum it.", storage.sign)
        }
        _ if table.is_rollup() => format!("Group by {key} and combine them first."),
        (_, Some(version)) => {
            format!("Read it as (SELECT * FROM {name} ORDER BY {version} DESC LIMIT 1 BY {key}).")
        }
        (_, None) => format!("Keep one row for each {key} first."),
    };
    format!("{name} keeps several versions of its rows{why}. {fix}")
}
