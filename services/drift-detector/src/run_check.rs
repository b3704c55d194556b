//! Runs one check, and describes the drifts that it finds. An error means that the check proved nothing.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use plumbline_context::{BankQuestion, Check, Domain};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{
    Citation, Code, Drift, DriftKind, Error, ProbeWatch, Reason, Reconciled, RollupState,
    RollupWatch, Row, TableProfile, cell,
};
use plumbline_semantic::About;
use plumbline_toolbox::tools::OPS;

use crate::catalogue::database;
use crate::checks::DriftCheck;
use crate::mentions::certain_columns;
use crate::scan::{Depth, Scan};
use crate::watched_table::{WatchedTable, in_domain};
use crate::{answers, citations, profile};

type Found = Result<Vec<Drift>, Error>;

/// The errors that mean the statement itself is broken, unlike a limit, a missing grant or an outage.
const STATEMENT_ERRORS: [Code; 4] =
    [Code::SqlError, Code::SyntaxError, Code::InvalidMetricQuery, Code::NoReliableFigure];

impl<'a> Scan<'a> {
    pub async fn run_check(&self, check: &DriftCheck<'a>) -> Found {
        match check {
            DriftCheck::Schema(watched) => self.schema(&check.name(), *watched).await,
            DriftCheck::Probe(watched, about, description) => {
                self.probe(*watched, about, description).await
            }
            DriftCheck::Facts(watched) => self
                .first_row(*watched, Watch::Facts(watched.name().to_owned()))
                .await
                .map(|_| Vec::new()),
            DriftCheck::Freshness(watched) => self.freshness(*watched).await,
            DriftCheck::Profile(watched) => self.profile(&check.name(), *watched).await,
            DriftCheck::Rollup(watched, name) => self.rollup(&check.name(), *watched, name).await,
            DriftCheck::Question(watched, domain, question) => {
                self.question(*watched, domain, question).await
            }
            DriftCheck::Source(citation) => self.source(&check.name(), citation).await,
            DriftCheck::BusyTables => self.busy_tables().await,
        }
    }

    async fn first_row(&self, watched: WatchedTable<'a>, watch: Watch) -> Result<Row, Error> {
        self.catalogue(watched)?;
        Ok(self.detector.watch(&watched.domain.name, watch).await?.rows.pop().unwrap_or_default())
    }

    /// The sql-executor reads a rollup only while its baseline says that it agrees with the table.
    async fn rollup(&self, check: &str, watched: WatchedTable<'a>, name: &str) -> Found {
        let unless_as = match self.depth {
            Depth::Schema => self.detector.baseline(check).await?,
            _ => None,
        };
        let (table, rollup) = (watched.name().to_owned(), name.to_owned());
        let watch = RollupWatch { table, rollup, unless_as };
        let row = self.first_row(watched, Watch::Rollup(watch)).await;
        let reconciled = match &row {
            Ok(row) if cell(row, 0).is_none() => {
                let [view, policies, layout, rows] =
                    [1, 2, 3, 4].map(|at| cell(row, at).unwrap_or_default().to_owned());
                let state = cell(row, 3).map(|_| RollupState { layout, rows });
                Reconciled { view, policies, state }
            }
            _ => Reconciled::default(),
        };
        self.detector.update_baseline(check, |_| Some(reconciled.clone())).await?;
        let drift = |reason: &str| {
            let detail = format!("{name} is not used as a rollup of {}. {reason}", watched.name());
            let drift = in_domain(Some(watched.domain), DriftKind::RollupDiffers, detail);
            Drift { table: name.to_owned(), file: watched.table.file.clone(), ..drift }
        };
        Ok(Vec::from_iter(cell(&row?, 0).map(drift)))
    }

    async fn probe(&self, watched: WatchedTable<'a>, about: &About, description: &str) -> Found {
        let (table, name) = (watched.table, watched.name());
        let watch = ProbeWatch { table: name.to_owned(), description: description.to_owned() };
        let row = match self.first_row(watched, Watch::Probe(watch)).await {
            Err(error) if is_broken(&error) => {
                return Ok(vec![broken(watched, about, description, &error)]);
            }
            outcome => outcome?,
        };
        let detail =
            format!("{name} fails the check: {description} ({}).", cell(&row, 1).unwrap_or(""));
        Ok(Vec::from_iter(match about {
            _ if cell(&row, 0) == Some("1") => None,
            About::Declared(index) => {
                let drift = failed(watched, &table.checks[*index], detail);
                Some(Drift { subject: description.to_owned(), ..drift })
            }
            // The duplicate rows are in the joined table, so the drift is reported there. Its own grain check
            // may find the same drift.
            About::Join(index) => WatchedTable::find(self.context, &table.joins[*index].table)
                .map(|other| other.drift(DriftKind::GrainNotUnique, "", detail)),
            _ => Some(watched.drift(DriftKind::GrainNotUnique, "", detail)),
        }))
    }

    async fn freshness(&self, watched: WatchedTable<'a>) -> Found {
        let row = self.first_row(watched, Watch::Span(watched.name().to_owned())).await?;
        let newest = cell(&row, 1).and_then(|text| text.parse::<Timestamp>().ok());
        let age = |at| Duration::try_from(Timestamp::now().duration_since(at)).ok();
        let fact = match newest {
            Some(at) if age(at) <= watched.table.freshness_limit() => return Ok(Vec::new()),
            Some(at) => format!("its newest row is from {at}"),
            None => "it has no rows".to_owned(),
        };
        Ok(vec![watched.drift(
            DriftKind::Stale,
            "",
            format!("{} is stale: {fact}.", watched.name()),
        )])
    }

    async fn profile(&self, check: &str, watched: WatchedTable<'a>) -> Found {
        let catalogue = self.catalogue(watched)?;
        let shape = catalogue.get(watched.name()).cloned().unwrap_or_default();
        let watch = profile::request(watched, &shape, &self.results.drifts());
        let row = self.first_row(watched, Watch::Profile(watch.clone())).await?;
        let (now, mut found) = (profile::read(watched, &watch, &row), Vec::new());
        let compare = |before: Option<&TableProfile>| {
            let before = before.cloned().unwrap_or_default();
            let (drifts, next) = profile::compare(watched, before, &now, |it| self.is_accepted(it));
            found = drifts;
            Some(next)
        };
        self.detector.update_baseline(check, compare).await?;
        Ok(found)
    }

    async fn question(
        &self,
        watched: WatchedTable<'a>,
        domain: &Domain,
        question: &BankQuestion,
    ) -> Found {
        self.catalogue(watched)?;
        let id = &question.id;
        let rows = self.detector.watch(&domain.name, Watch::Question(id.clone())).await?.rows;
        let zone = question.timezone.as_ref().unwrap_or(&self.context.settings.timezone);
        if answers::still_holds(question, &rows, &TimeZone::get(zone).unwrap_or(TimeZone::UTC)) {
            return Ok(Vec::new());
        }
        let detail = format!(
            "{} has changed for a closed period: the SQL of {id} no longer gives the bank's rows.",
            watched.name()
        );
        let drift = WatchedTable { domain, ..watched }.drift(DriftKind::AnswerChanged, "", detail);
        let file = format!("domains/{}/questions.yaml", domain.name);
        Ok(vec![Drift { questions: vec![id.clone()], file, ..drift }])
    }

    async fn source(&self, check: &str, citation: &Citation) -> Found {
        let (now, title) = (self.detector.digest(citation).await?, citations::title(citation));
        let domain = &self.context.domains[&citation.domain];
        let guide = format!("domains/{}/guide.md", domain.name);
        let file = citations::citing_file(self.context, domain, &title).unwrap_or(&guide);
        let fate = if now == citations::GONE { "is gone" } else { "has changed" };
        let detail = format!("{title}, which the {} domain cites, {fate}.", domain.name);
        let kind = DriftKind::SourceChanged;
        let drift = match WatchedTable::all(self.context).find(|watched| watched.table.file == file)
        {
            Some(watched) => watched.drift(kind, "", detail),
            None => in_domain(Some(domain), kind, detail),
        };
        let (drift, mut stands) = (Drift { table: title, file: file.to_owned(), ..drift }, false);
        let compare = |before: Option<&String>| {
            stands = before.is_some_and(|before| *before != now) && !self.is_accepted(&drift);
            (!stands).then(|| now.clone())
        };
        self.detector.update_baseline(check, compare).await?;
        Ok(Vec::from_iter(stands.then_some(drift)))
    }

    async fn busy_tables(&self) -> Found {
        let rows =
            self.detector.watch(OPS, Watch::BusyTables(self.detector.config.busy)).await?.rows;
        let renamed = self.results.drifts();
        let drift = |row: &Row| {
            let table = cell(row, 0).filter(|it| !renamed.iter().any(|d| d.renamed_to == *it))?;
            let neighbours = |domain: &&Domain| {
                domain.tables.iter().filter(|it| database(&it.table) == database(table)).count()
            };
            let domains = self.context.domains.values().filter(|it| neighbours(it) > 0);
            let detail = format!(
                "No domain describes {table}, which had {} queries in a week.",
                cell(row, 1)?
            );
            let drift =
                in_domain(domains.max_by_key(neighbours), DriftKind::UndescribedTable, detail);
            Some(Drift { table: table.to_owned(), ..drift })
        };
        Ok(rows.iter().filter_map(drift).collect())
    }
}

/// ClickHouse ends a message with the error's name, in brackets.
fn error_name(error: &Error) -> &str {
    let name = error.message.trim_end().strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let is_name = |name: &&str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    name.map(|(_, name)| name).filter(is_name).unwrap_or(&error.code)
}

fn is_broken(error: &Error) -> bool {
    STATEMENT_ERRORS.contains(&error.code()) && !error.why().is_some_and(Reason::is_transient)
}

fn broken(watched: WatchedTable, about: &About, description: &str, error: &Error) -> Drift {
    let detail = format!("In {}, this fails: {description}. {}", watched.name(), error.message);
    let mut drift = watched.drift(DriftKind::MetricBroken, "", detail);
    if let About::Metric(name) = about {
        drift = watched.narrowed(drift, name);
    }
    Drift { subject: error_name(error).to_owned(), ..drift }
}

fn failed(watched: WatchedTable, check: &Check, detail: String) -> Drift {
    let sql = check.not_null.as_ref().or(check.column.as_ref()).map_or("", String::as_str);
    let column = match certain_columns(watched.table, sql)[..] {
        [column] => column,
        _ => "",
    };
    let drift = watched.drift(DriftKind::CheckFailed, column, detail);
    match &check.metric {
        Some(metric) => watched.narrowed(drift, metric),
        None => drift,
    }
}
