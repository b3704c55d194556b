//! Takes measurements over a table's rows: all of them on a sample, and then, for a table that is
//! larger, those that the sample can't settle on every row.

use plumbline_proto::{Code, Error, TableFacts, cell};

use crate::database::{Database, attempt};
use crate::sql::{Select, aliased, nested};
use crate::table::{Reading, Source};

const SAMPLE_ROWS: u32 = 100_000;

/// Notes a measurement's result, and says whether it is worth taking on every row.
type Record = Box<dyn Fn(&mut TableFacts, Option<&str>) -> bool + Send + Sync>;

pub struct Measurement {
    /// An expression over one row.
    pub input: String,
    /// An aggregate, with `{}` where the input goes.
    pub aggregate: String,
    pub record: Record,
}

pub async fn run(
    database: &impl Database,
    source: &Source,
    mut measurements: Vec<Measurement>,
    facts: &mut TableFacts,
) -> Result<(), Error> {
    let count = |facts: &mut TableFacts, rows: Option<&str>| {
        facts.rows = rows.and_then(|rows| rows.parse().ok());
        true
    };
    let (input, aggregate) = ("1".to_owned(), "count()".to_owned());
    measurements.push(Measurement { input, aggregate, record: Box::new(count) });
    let all = measurements.iter().collect();
    let unsettled = pass(database, source, all, Some(SAMPLE_ROWS), facts).await?;
    if facts.rows == Some(SAMPLE_ROWS.into()) {
        facts.rows = None;
        pass(database, source, unsettled, None, facts).await?;
    }
    Ok(())
}

/// A statement that the server refuses is halved, so that one broken dimension costs only itself.
async fn pass<'a>(
    database: &impl Database,
    source: &Source,
    measurements: Vec<&'a Measurement>,
    sample: Option<u32>,
    facts: &mut TableFacts,
) -> Result<Vec<&'a Measurement>, Error> {
    let (mut batches, mut unsettled) = (vec![measurements], Vec::new());
    while let Some(mut batch) = batches.pop() {
        match attempt(take(database, source, &batch, sample).await)? {
            Ok(row) => {
                let results = batch.into_iter().enumerate();
                let wanted = results.filter(|(at, it)| (it.record)(facts, cell(&row, *at)));
                unsettled.extend(wanted.map(|(_, measurement)| measurement));
            }
            Err(error) if batch.len() > 1 && sample.is_some() && error.code != Code::Timeout => {
                let half = batch.split_off(batch.len() / 2);
                batches.extend([half, batch]);
            }
            Err(error) => {
                let what = match (&batch[..], sample) {
                    ([one], Some(_)) => format!("`{}` could not be read", one.input),
                    (_, Some(_)) => "Its rows could not be read".to_owned(),
                    (_, None) => format!("Only its first {SAMPLE_ROWS} rows were read"),
                };
                facts.gaps.push(format!("{what}. {}", error.message));
            }
        }
    }
    Ok(unsettled)
}

async fn take(
    database: &impl Database,
    source: &Source,
    batch: &[&Measurement],
    sample: Option<u32>,
) -> Result<plumbline_proto::Row, Error> {
    let input = |at: usize| format!("_input{at}");
    let cells = batch.iter().enumerate().map(|(at, it)| {
        let input = if sample.is_some() { input(at) } else { it.input.clone() };
        aliased(&it.aggregate.replace("{}", &input), &format!("_cell{at}"))
    });
    let cells = Select::of(cells);
    let read = |select| source.read(select, Reading::Loose);
    let sql = match sample {
        Some(limit) => {
            let inputs = batch.iter().enumerate().map(|(at, it)| aliased(&it.input, &input(at)));
            let rows = read(Select { limit, ..Select::of(inputs) })?;
            Select { from: nested(rows.text), ..cells }.to_string()
        }
        None => read(cells)?.text,
    };
    Ok(database.select(sql).await?.rows.pop().unwrap_or_default())
}
