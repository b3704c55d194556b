//! Takes one look, and words what it finds. An error means that the look proved nothing.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use plumbline_context::{BankQuestion, Check, Domain};
use plumbline_proto::watch_call::Kind as Watch;
use plumbline_proto::{
    Citation, Code, Drift, DriftKind, Error, ProbeWatch, Reason, Row, TableProfile, cell,
};
use plumbline_semantic::About;
use plumbline_toolbox::tools::OPS;

use crate::catalogue::database;
use crate::looks::Look;
use crate::mentions::certain_columns;
use crate::place::{Place, in_domain};
use crate::scan::Scan;
use crate::{answers, citations, profile};

type Found = Result<Vec<Drift>, Error>;

/// The failures that lie in a statement, and not in a limit, a right or an outage.
const BROKEN: [Code; 4] =
    [Code::SqlError, Code::SyntaxError, Code::InvalidMetricQuery, Code::NoReliableFigure];

impl<'a> Scan<'a> {
    pub async fn take(&self, look: &Look<'a>) -> Found {
        match look {
            Look::Schema(place) => self.schema(&look.name(), *place).await,
            Look::Probe(place, about, description) => self.probe(*place, about, description).await,
            Look::Facts(place) => self
                .first_row(*place, Watch::Facts(place.name().to_owned()))
                .await
                .map(|_| Vec::new()),
            Look::Freshness(place) => self.freshness(*place).await,
            Look::Profile(place) => self.profile(&look.name(), *place).await,
            Look::Question(place, domain, question) => {
                self.question(*place, domain, question).await
            }
            Look::Source(citation) => self.source(&look.name(), citation).await,
            Look::BusyTables => self.busy_tables().await,
        }
    }

    async fn first_row(&self, place: Place<'a>, watch: Watch) -> Result<Row, Error> {
        self.catalogue(place)?;
        Ok(self.detector.watch(&place.domain.name, watch).await?.rows.pop().unwrap_or_default())
    }

    async fn probe(&self, place: Place<'a>, about: &About, description: &str) -> Found {
        let (table, name) = (place.table, place.name());
        let watch = ProbeWatch { table: name.to_owned(), description: description.to_owned() };
        let row = match self.first_row(place, Watch::Probe(watch)).await {
            Err(error) if is_broken(&error) => {
                return Ok(vec![broken(place, about, description, &error)]);
            }
            outcome => outcome?,
        };
        let detail =
            format!("{name} fails the check: {description} ({}).", cell(&row, 1).unwrap_or(""));
        Ok(Vec::from_iter(match about {
            _ if cell(&row, 0) == Some("1") => None,
            About::Declared(index) => {
                let drift = failed(place, &table.checks[*index], detail);
                Some(Drift { subject: description.to_owned(), ..drift })
            }
            // The repeated rows are the other table's, whose own grain may show them too.
            About::Join(index) => Place::find(self.context, &table.joins[*index].table)
                .map(|other| other.drift(DriftKind::GrainNotUnique, "", detail)),
            _ => Some(place.drift(DriftKind::GrainNotUnique, "", detail)),
        }))
    }

    async fn freshness(&self, place: Place<'a>) -> Found {
        let row = self.first_row(place, Watch::Span(place.name().to_owned())).await?;
        let newest = cell(&row, 1).and_then(|text| text.parse::<Timestamp>().ok());
        let age = |at| Duration::try_from(Timestamp::now().duration_since(at)).ok();
        let fact = match newest {
            Some(at) if age(at) <= place.table.freshness_limit() => return Ok(Vec::new()),
            Some(at) => format!("its newest row is from {at}"),
            None => "it has no rows".to_owned(),
        };
        Ok(vec![place.drift(DriftKind::Stale, "", format!("{} is stale: {fact}.", place.name()))])
    }

    async fn profile(&self, look: &str, place: Place<'a>) -> Found {
        let catalogue = self.catalogue(place)?;
        let shape = catalogue.get(place.name()).cloned().unwrap_or_default();
        let watch = profile::request(place, &shape, &self.findings.drifts());
        let row = self.first_row(place, Watch::Profile(watch.clone())).await?;
        let (now, mut found) = (profile::read(place, &watch, &row), Vec::new());
        let compare = |before: Option<&TableProfile>| {
            let before = before.cloned().unwrap_or_default();
            let (drifts, next) = profile::compare(place, before, &now, |it| self.is_accepted(it));
            found = drifts;
            Some(next)
        };
        self.detector.rebase(look, compare).await?;
        Ok(found)
    }

    async fn question(&self, place: Place<'a>, domain: &Domain, question: &BankQuestion) -> Found {
        self.catalogue(place)?;
        let id = &question.id;
        let rows = self.detector.watch(&domain.name, Watch::Question(id.clone())).await?.rows;
        let zone = question.timezone.as_ref().unwrap_or(&self.context.settings.timezone);
        if answers::still_holds(question, &rows, &TimeZone::get(zone).unwrap_or(TimeZone::UTC)) {
            return Ok(Vec::new());
        }
        let detail = format!(
            "{} has changed for a closed period: the SQL of {id} no longer gives the bank's rows.",
            place.name()
        );
        let drift = Place { domain, ..place }.drift(DriftKind::AnswerChanged, "", detail);
        let file = format!("domains/{}/questions.yaml", domain.name);
        Ok(vec![Drift { questions: vec![id.clone()], file, ..drift }])
    }

    async fn source(&self, look: &str, citation: &Citation) -> Found {
        let (now, title) = (self.detector.digest(citation).await?, citations::title(citation));
        let domain = &self.context.domains[&citation.domain];
        let guide = format!("domains/{}/guide.md", domain.name);
        let file = citations::citing_file(self.context, domain, &title).unwrap_or(&guide);
        let fate = if now == citations::GONE { "is gone" } else { "has changed" };
        let detail = format!("{title}, which the {} domain cites, {fate}.", domain.name);
        let kind = DriftKind::SourceChanged;
        let drift = match Place::all(self.context).find(|place| place.table.file == file) {
            Some(place) => place.drift(kind, "", detail),
            None => in_domain(Some(domain), kind, detail),
        };
        let (drift, mut stands) = (Drift { table: title, file: file.to_owned(), ..drift }, false);
        let compare = |before: Option<&String>| {
            stands = before.is_some_and(|before| *before != now) && !self.is_accepted(&drift);
            (!stands).then(|| now.clone())
        };
        self.detector.rebase(look, compare).await?;
        Ok(Vec::from_iter(stands.then_some(drift)))
    }

    async fn busy_tables(&self) -> Found {
        let rows =
            self.detector.watch(OPS, Watch::BusyTables(self.detector.config.busy)).await?.rows;
        let renamed = self.findings.drifts();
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
    BROKEN.contains(&error.code()) && !error.why().is_some_and(Reason::is_transient)
}

fn broken(place: Place, about: &About, description: &str, error: &Error) -> Drift {
    let detail = format!("In {}, this fails: {description}. {}", place.name(), error.message);
    let mut drift = place.drift(DriftKind::MetricBroken, "", detail);
    if let About::Metric(name) = about {
        drift = place.narrowed(drift, name);
    }
    Drift { subject: error_name(error).to_owned(), ..drift }
}

fn failed(place: Place, check: &Check, detail: String) -> Drift {
    let sql = check.not_null.as_ref().or(check.column.as_ref()).map_or("", String::as_str);
    let column = match certain_columns(place.table, sql)[..] {
        [column] => column,
        _ => "",
    };
    let drift = place.drift(DriftKind::CheckFailed, column, detail);
    match &check.metric {
        Some(metric) => place.narrowed(drift, metric),
        None => drift,
    }
}
