//! Lists the checks for a context, and decides the order in which a scan runs them.

use jiff::civil::Date;
use plumbline_catalog::Catalog;
use plumbline_context::{BankQuestion, Domain, Source};
use plumbline_proto::Citation;
use plumbline_semantic::{About, Facts, Setting};

use crate::watched_table::WatchedTable;
use crate::{answers, citations, mentions};

/// One step of a scan.
pub enum DriftCheck<'a> {
    Schema(WatchedTable<'a>),
    /// Runs a metric, dimension, segment, key or declared check. The string is its description.
    Probe(WatchedTable<'a>, About, String),
    /// Asks the sql-executor to gather the table's facts again. This check finds no drift itself.
    Facts(WatchedTable<'a>),
    Freshness(WatchedTable<'a>),
    Profile(WatchedTable<'a>),
    /// Compares the table with the rollup of this name.
    Rollup(WatchedTable<'a>, &'a str),
    /// A bank question, with the first watched table that its SQL reads.
    Question(WatchedTable<'a>, &'a Domain, &'a BankQuestion),
    Source(Citation),
    BusyTables,
}

impl<'a> DriftCheck<'a> {
    pub fn all(context: &'a Catalog, citations: Vec<Citation>, today: Date) -> Vec<Self> {
        let mut checks: Vec<Self> = WatchedTable::all(context).flat_map(Self::at).collect();
        for domain in context.domains.values() {
            checks.extend(domain.questions.iter().filter_map(|question| {
                let sql = question.sql.as_ref().filter(|_| question.rows.is_some())?;
                let watched_tables = mentions::tables_in(sql).into_iter();
                let watched_tables =
                    watched_tables.filter_map(|name| WatchedTable::find(context, &name));
                let watched_tables =
                    watched_tables.filter(|watched| watched.table.source == Source::Clickhouse);
                let watched = watched_tables.min_by_key(|watched| watched.table.time.is_none())?;
                answers::is_closed(sql, today).then_some(Self::Question(watched, domain, question))
            }));
        }
        checks.extend(citations.into_iter().map(Self::Source));
        checks.push(Self::BusyTables);
        checks
    }

    fn at(watched: WatchedTable<'a>) -> Vec<Self> {
        let mut checks = vec![Self::Schema(watched)];
        if watched.table.source == Source::Clickhouse {
            let setting =
                Setting { context: watched.context, domain: &watched.domain.name, timezone: "" };
            let probes = plumbline_semantic::probes(&setting, watched.name(), &Facts::default());
            let probes = probes.unwrap_or_default();
            checks.extend((!probes.is_empty()).then_some(Self::Facts(watched)));
            checks.extend(
                probes.into_iter().map(|it| Self::Probe(watched, it.about, it.description)),
            );
            checks.extend(watched.table.freshness_limit().map(|_| Self::Freshness(watched)));
            checks.push(Self::Profile(watched));
            checks.extend(watched.table.rollups.iter().map(|name| Self::Rollup(watched, name)));
        }
        checks
    }

    /// A unique name, which is also the key of the check's stored baseline. Changing it loses that baseline.
    pub fn name(&self) -> String {
        match self {
            Self::Schema(watched) => format!("{}: its columns", watched.name()),
            Self::Probe(watched, _, description) => format!("{}: {description}", watched.name()),
            Self::Facts(watched) => format!("{}: all its facts", watched.name()),
            Self::Freshness(watched) => format!("{}: its freshness", watched.name()),
            Self::Profile(watched) => format!("{}: its NULLs and values", watched.name()),
            Self::Rollup(watched, name) => plumbline_bus::rollup_check(watched.name(), name),
            Self::Question(_, domain, question) => {
                format!("{}: question {}", domain.name, question.id)
            }
            Self::Source(citation) => citations::title(citation),
            Self::BusyTables => "undescribed tables".to_owned(),
        }
    }

    /// Whether the check needs only the catalogue, and so uses none of the budget.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Schema(watched) if watched.table.source == Source::Clickhouse)
    }

    /// The tables that the check reads. A schema drift in one of them would explain its failure.
    pub fn reads(&self) -> Vec<String> {
        match self {
            Self::Probe(watched, About::Declared(index), _) => {
                let check = &watched.table.checks[*index];
                let own = watched.reads_for(check.metric.as_deref().unwrap_or_default());
                let other = check.reconciles_with.as_ref();
                let other = other.and_then(|metric| Some(metric.rsplit_once('.')?.0.to_owned()));
                own.into_iter().chain(other).collect()
            }
            Self::Probe(watched, About::Metric(name), _) => watched.reads_for(name),
            Self::Probe(watched, ..)
            | Self::Facts(watched)
            | Self::Freshness(watched)
            | Self::Rollup(watched, _)
            | Self::Profile(watched) => watched.reads(),
            Self::Question(_, _, question) => {
                question.sql.iter().flat_map(|sql| mentions::tables_in(sql)).collect()
            }
            Self::Schema(_) | Self::Source(_) | Self::BusyTables => Vec::new(),
        }
    }
}

/// Sorts the checks by name, starting at `resume_at`. The `urgent` ones go first, so that a fix is noticed at
/// once. They get at most half of the budget, so that the others still run.
pub fn in_scan_order<T>(
    mut checks: Vec<(String, T)>,
    resume_at: &str,
    budget: usize,
    urgent: impl Fn(&str) -> bool,
) -> Vec<(String, T)> {
    checks.sort_by(|(a, _), (b, _)| (a.as_str() < resume_at, a).cmp(&(b.as_str() < resume_at, b)));
    let mut first: Vec<_> =
        checks.extract_if(.., |(name, _)| urgent(name)).take(budget / 2).collect();
    first.append(&mut checks);
    first
}
