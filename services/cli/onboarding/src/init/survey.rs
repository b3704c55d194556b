//! Tests guesses on the warehouse's rows, within a budget.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use plumbline_client::inspect::{Inspector, fields};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::survey_call::Kind;
use plumbline_proto::{Error, JoinSurvey, KeySurvey, Receipt, SurveyCall};

use super::catalogue::{Column, Found};
use super::profile::SAMPLE_ROWS;

/// A test's result, or why it could not be run. The outer error is a gateway that can't be reached.
pub type Tested<T> = Result<Result<T, String>>;

pub struct Surveyor<'a> {
    inspector: &'a Inspector,
    tests_left: AtomicUsize,
}

/// How the keys in one table are found in another. source.proto explains the fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matches {
    pub rows: u64,
    pub matched_rows: u64,
    pub keys: u64,
    pub matched_keys: u64,
    /// Absent unless the keys are numbers.
    pub range: Option<Range>,
}

#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub density: f64,
    pub reach: f64,
    pub offset: f64,
}

impl<'a> Surveyor<'a> {
    pub fn new(inspector: &'a Inspector, most_tests: usize) -> Self {
        Self { inspector, tests_left: AtomicUsize::new(most_tests) }
    }

    pub async fn call(&self, call: Call) -> Tested<Receipt> {
        match self.inspector.call("", call).await {
            Ok(receipt) => Ok(Ok(receipt)),
            Err(error) => Ok(Err(error.downcast::<Error>()?.message)),
        }
    }

    pub async fn definitions(&self, found: &Found) -> Tested<Receipt> {
        let kind = Some(Kind::Definitions(true));
        self.call(Call::Survey(SurveyCall { table: found.full_name(), rows: 0, kind })).await
    }

    async fn test(&self, found: &Found, rows: u64, kind: Kind) -> Tested<Receipt> {
        let spend = |left: usize| left.checked_sub(1);
        if self.tests_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err() {
            return Ok(Err("The limit of --max-tests was reached.".to_owned()));
        }
        self.call(Call::Survey(SurveyCall { table: found.full_name(), rows, kind: Some(kind) }))
            .await
    }

    /// Whether no two rows have the same values in these columns. The sample may settle that.
    pub async fn is_unique(&self, found: &Found, columns: &[&Column]) -> Tested<bool> {
        if let [column] = columns {
            let is_unique = column.counts.distinct == found.sampled;
            if !is_unique || found.sampled < SAMPLE_ROWS {
                return Ok(Ok(is_unique));
            }
        }
        let key = KeySurvey { columns: columns.iter().map(|it| it.sql.clone()).collect() };
        let tested = self.test(found, found.rows(), Kind::Key(key)).await?;
        Ok(tested.map(|receipt| numbers(&receipt, ["repeated"]) == [Some(0.0)]))
    }

    pub async fn has_rows_where(&self, found: &Found, condition: String) -> Tested<bool> {
        let tested = self.test(found, 0, Kind::Condition(condition)).await?;
        Ok(tested.map(|receipt| numbers(&receipt, ["matching"]) != [Some(0.0)]))
    }

    pub async fn matches(
        &self,
        own: &Found,
        other: &Found,
        on: &[(String, String)],
    ) -> Tested<Matches> {
        let join = JoinSurvey { table: other.full_name(), on: on.iter().cloned().collect() };
        Ok(self.test(own, other.rows(), Kind::Join(join)).await?.map(|receipt| {
            let counts = numbers(&receipt, ["rows", "matched_rows", "keys", "matched_keys"]);
            let [rows, matched_rows, keys, matched_keys] =
                counts.map(|it| it.unwrap_or(0.0) as u64);
            let range = match numbers(&receipt, ["density", "reach", "offset"]) {
                [Some(density), Some(reach), Some(offset)] => {
                    Some(Range { density, reach, offset })
                }
                _ => None,
            };
            Matches { rows, matched_rows, keys, matched_keys, range }
        }))
    }
}

fn numbers<const N: usize>(receipt: &Receipt, names: [&str; N]) -> [Option<f64>; N] {
    fields(receipt, names).next().map_or([None; N], |row| row.map(|cell| cell.parse().ok()))
}
