//! `plumbline context explain`: how the path with no model reads a question.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use jiff::Timestamp;
use plumbline_client::bundle::{bundle_of, chosen_domains, files_in};
use plumbline_client::inspect::Inspector;
use plumbline_client::output::{exit_code, show};
use plumbline_context::Context;
use plumbline_proto::source_call::Kind;
use plumbline_proto::{MetricQuery, Receipt};
use plumbline_question_parser::{Explanation, Found, Lookup, Part, Question, Reading, Vocabulary};
use plumbline_semantic::Setting;
use serde::Serialize;

const MOST_LOOKUP_ROUNDS: usize = 8;

#[derive(Debug, clap::Args)]
pub struct Args {
    question: String,
    /// The context repo's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Look words up among the data's values, and write SQL for the columns' real types
    #[arg(long)]
    live: bool,
    /// Read the question as one who may ask only this domain
    #[arg(long)]
    domain: Option<String>,
    /// "Now" for relative periods, such as 2026-06-15T12:00:00Z
    #[arg(long, value_name = "TIME")]
    as_of: Option<Timestamp>,
    /// The asker's IANA time zone [default: the context's]
    #[arg(long, value_name = "ZONE", conflicts_with = "live")]
    timezone: Option<String>,
    /// With --live, the ClickHouse host to use
    #[arg(long, value_name = "N", default_value_t = 0)]
    host_id: u32,
    /// Fail unless the question resolves
    #[arg(long)]
    strict: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Explained {
    resolved: bool,
    #[serde(flatten)]
    words: Explanation,
    queries: Vec<Query>,
    /// Why it doesn't resolve, or the question that would be asked back.
    reason: String,
    /// Questions that do resolve.
    suggestions: Vec<String>,
    /// Some words could be values in the data, which only --live can tell.
    needs_live: bool,
}

#[derive(Serialize)]
struct Query {
    domain: String,
    reading: String,
    query: MetricQuery,
    sql: String,
}

struct Explainer<'a> {
    context: &'a Context,
    timezone: &'a str,
    /// Absent when offline.
    inspector: Option<Inspector>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let context = Context::load(files_in(&args.path)?).context("the context has mistakes")?;
    let domains = chosen_domains(&context, args.domain.as_deref())?;
    let domains: Vec<_> = domains.into_iter().map(|domain| domain.name.clone()).collect();
    let zone = args.timezone.as_ref().unwrap_or(&context.settings.timezone);
    let now = args.as_of.unwrap_or_else(Timestamp::now).in_tz(zone).ok();
    let now = now.context("--timezone must be an IANA name, such as Europe/Paris")?;
    let timezone = now.time_zone().iana_name().unwrap_or(zone);
    let inspector = match args.live {
        true => {
            Some(Inspector::new(args.host_id)?.with_bundle(bundle_of(context.files.clone())).await?)
        }
        false => None,
    };

    let question = Question {
        text: &args.question,
        now: now.clone(),
        domains: &domains,
        prefer: None,
        previous: None,
    };
    let explained = Explainer { context: &context, timezone, inspector }.explain(&question).await?;
    show(&explained, args.json)?;
    Ok(exit_code(explained.resolved || !args.strict))
}

impl Explainer<'_> {
    async fn explain(&self, question: &Question<'_>) -> Result<Explained> {
        let vocabulary = Vocabulary::new(self.context);
        let (reading, found) = self.read(&vocabulary, question).await?;
        let words = plumbline_question_parser::explain(&vocabulary, question, &found);
        let mut explained = Explained { words, ..Explained::default() };
        match reading {
            Reading::Resolved(parts) => {
                explained.resolved = true;
                for part in parts {
                    explained.queries.push(self.compile(part).await?);
                }
            }
            Reading::Ambiguous { question, choices, .. } => {
                (explained.reason, explained.suggestions) = (question, choices)
            }
            Reading::Unread { reason, suggestion, .. } => {
                (explained.reason, explained.suggestions) = (reason, Vec::from_iter(suggestion));
            }
            Reading::NeedsValues(_) => {
                explained.reason = "Too many of its words could be values.".to_owned()
            }
        }
        explained.needs_live = self.inspector.is_none() && !found.is_empty();
        Ok(explained)
    }

    async fn read(
        &self,
        vocabulary: &Vocabulary,
        question: &Question<'_>,
    ) -> Result<(Reading, Vec<Found>)> {
        let mut found = Vec::new();
        let mut reading = plumbline_question_parser::read(vocabulary, question, &found);
        for _ in 0..MOST_LOOKUP_ROUNDS {
            let Reading::NeedsValues(lookups) = reading else { break };
            for lookup in lookups {
                found.push(self.look_up(lookup).await?);
            }
            reading = plumbline_question_parser::read(vocabulary, question, &found);
        }
        Ok((reading, found))
    }

    async fn look_up(&self, Lookup { domain, lookup }: Lookup) -> Result<Found> {
        let receipt = match &self.inspector {
            Some(inspector) => inspector.call(&domain, Kind::Lookup(lookup.clone())).await?,
            None => Receipt::default(),
        };
        ensure!(!receipt.truncated, "the words match too many values of {}", lookup.table);
        Ok(Found::from_rows(lookup, &receipt.rows))
    }

    async fn compile(&self, Part { domain, query }: Part) -> Result<Query> {
        let setting = Setting { context: self.context, domain: &domain, timezone: self.timezone };
        let plan = plumbline_semantic::plan(&setting, &query)?;
        let sql = match &self.inspector {
            Some(inspector) => inspector.call(&domain, Kind::Metric(query.clone())).await?.sql,
            None => plan.sql,
        };
        let reading = plan.compiled.reading;
        Ok(Query { domain: domain.clone(), reading, query, sql })
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { matched, leftover } = &self.words;
        let width = matched.iter().map(|entry| entry.words.chars().count()).max().unwrap_or(0);
        writeln!(f, "Matched:{}", if matched.is_empty() { " nothing" } else { "" })?;
        for entry in matched {
            writeln!(f, "  {:width$}  {:9}  {}", entry.words, entry.kind, entry.meaning)?;
        }
        writeln!(
            f,
            "Left over: {}\n",
            if leftover.is_empty() { "nothing".to_owned() } else { leftover.join(", ") }
        )?;
        for Query { domain, reading, sql, .. } in &self.queries {
            writeln!(f, "Read in {domain} as: {reading}\n\n{sql}\n")?;
        }
        if !self.resolved {
            writeln!(f, "{}", self.reason)?;
        }
        self.suggestions.iter().try_for_each(|question| writeln!(f, "  try: {question}"))?;
        if self.needs_live {
            writeln!(f, "No word was looked up among the data's values. Add --live to do so.")?;
        }
        Ok(())
    }
}
