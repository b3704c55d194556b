//! `plumbline query`: a metric query with no English. Its flags are those of MetricFlow's `mf query`.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{Error, MetricQuery, Order, Receipt, TimeRange};
use serde_json::json;

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// The domain, if the names fit several
    #[arg(long)]
    domain: Option<String>,
    /// An IANA time zone, if not the context's
    #[arg(long)]
    timezone: Option<String>,
    /// Print the receipt, or the refusal, as JSON
    #[arg(long)]
    json: bool,
}

// The query itself, which `plumbline saved add` takes too.
#[derive(clap::Args)]
#[group(id = "metric_query", multiple = true)]
pub struct Flags {
    /// Metrics or expressions, with commas between them: revenue,orders
    #[arg(long)]
    metrics: Vec<String>,
    /// Dimensions or expressions, with commas between them: metric_time__month,customer__country
    #[arg(long)]
    group_by: Vec<String>,
    /// A condition on rows: "total > 200", or "{{ Dimension('customer__country') }} = 'FR'"
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// A condition on groups: "orders >= 3"
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    having: Option<String>,
    /// A local date or time in the first bucket
    #[arg(long, value_name = "TIME")]
    start_time: Option<String>,
    /// A local date or time in the last bucket, which is included
    #[arg(long, value_name = "TIME")]
    end_time: Option<String>,
    /// A period in English, in place of those times: "yesterday", "last 7 days"
    #[arg(long, conflicts_with_all = ["start_time", "end_time"])]
    period: Option<String>,
    /// An earlier period in English. Adds its values, and the change from them
    #[arg(long, value_name = "PERIOD")]
    compare_to: Option<String>,
    /// Columns to order by, each lowest first unless it starts with a minus: -revenue,metric_time
    #[arg(long, allow_hyphen_values = true)]
    order: Vec<String>,
    /// The most rows to give
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Apply the limit within each value of these members of --group-by
    #[arg(long)]
    within: Vec<String>,
}

impl Flags {
    pub fn query(self) -> MetricQuery {
        let mut orders = items(&self.order).into_iter().map(|name| match name.strip_prefix('-') {
            Some(name) => Order { by: name.to_owned(), ascending: false },
            None => Order { by: name, ascending: true },
        });
        let mut conditions = self.conditions;
        conditions.retain(|it| !it.trim().is_empty());
        if conditions.len() > 1 {
            // The line break ends a comment that a condition may have.
            conditions = conditions.iter().map(|it| format!("({it}\n)")).collect();
        }
        let (first, last) =
            (self.start_time.unwrap_or_default(), self.end_time.unwrap_or_default());
        let has_range = !first.is_empty() || !last.is_empty();
        let metrics = items(&self.metrics);
        MetricQuery {
            // MetricFlow's list of values has those that no row leads to.
            fill: metrics.is_empty(),
            metrics,
            group_by: items(&self.group_by),
            r#where: conditions.join(" AND "),
            having: self.having.unwrap_or_default(),
            time_range: has_range.then_some(TimeRange { first, last }),
            order: orders.next(),
            then_by: orders.collect(),
            limit: self.limit.unwrap_or_default(),
            plain_order: self.within.is_empty(),
            within: items(&self.within),
            relative_period: self.period.unwrap_or_default(),
            relative_compare_to: self.compare_to.unwrap_or_default(),
            ..MetricQuery::default()
        }
    }
}

/// The members of lists with commas. A comma in brackets or quotes is part of its member.
fn items(lists: &[String]) -> Vec<String> {
    let (mut depth, mut is_quoted) = (0, false);
    let mut separates = move |c: char| {
        is_quoted ^= c == '\'';
        depth += if is_quoted { 0 } else { i32::from(c == '(') - i32::from(c == ')') };
        c == ',' && depth == 0 && !is_quoted
    };
    lists
        .join(",")
        .split(&mut separates)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

pub async fn run(client: &Client, args: Args) -> Result<ExitCode> {
    let as_json = args.json;
    let (domain, timezone) = (args.domain.unwrap_or_default(), args.timezone.unwrap_or_default());
    let query = MetricQuery { domain, timezone, ..args.flags.query() };
    let receipt: Receipt = match client.post("/api/v1/metrics/query", &query).await {
        Err(error) if as_json => {
            terminal::print_json(&json!({ "error": error.downcast::<Error>()? }))?;
            return Ok(ExitCode::FAILURE);
        }
        receipt => receipt?,
    };
    if as_json {
        return terminal::print_json(&receipt).map(|()| ExitCode::SUCCESS);
    }
    terminal::print(&terminal::result(&receipt, usize::MAX))?;
    let compiled = receipt.compiled.unwrap_or_default();
    eprintln!("Read as: {}", terminal::sanitize(&compiled.reading));
    let no_data =
        compiled.no_data.then(|| "No row matched, which is not the same as zero.".to_owned());
    for warning in
        no_data.iter().chain(&receipt.warnings).chain(&compiled.caveats).chain(&compiled.notes)
    {
        eprintln!("note: {}", terminal::sanitize(warning));
    }
    Ok(ExitCode::SUCCESS)
}
