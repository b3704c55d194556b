//! Reads `system.query_log`, and tests on the data what its queries suggest for the context.

use std::collections::BTreeMap;

use plumbline_bus::question_id;
use plumbline_context::{Context, Metric, Source};
use plumbline_proto::survey_call::Kind as Survey;
use plumbline_proto::{
    Code, Error, JoinSurvey, KeySurvey, MetricQuery, Receipt, ReceiptKind, SuggestRequest,
    Suggestion, SuggestionKind as Kind, SuggestionReport, SurveyCall, cell,
};
use plumbline_query_log::{Candidate, Known, Log, Tables};
use plumbline_semantic::{Database, FactSource, Setting, quoted_name};
use plumbline_warehouse::{Guarded, Job};

use crate::Executor;
use crate::grant::Grant;

const DEFAULT_DAYS: u32 = 30;
const DEFAULT_LIMIT: u32 = 20;
/// A column holds categories if it has at most this many values, with this many rows for each.
const MAX_CATEGORIES: u64 = 50;
const ROWS_PER_CATEGORY: u64 = 5;
const SAMPLED_ROWS: u32 = 1_000_000;
const MAX_RIVALS: usize = 3;
/// For each suggestion that is wanted, how many candidates may be tested.
const CANDIDATES_EACH: usize = 3;

impl Executor {
    pub async fn suggest(&self, grant: &Grant, request: &SuggestRequest) -> Result<Receipt, Error> {
        let invalid = |why: &str| Err(Error::new(Code::InvalidArgument, why));
        if request.days > 366 || request.limit > 100 {
            return invalid("days may be at most 366, and limit at most 100.");
        }
        let (mut report, mut shapes) = (SuggestionReport::default(), Vec::new());
        let has_files = |name: &String| grant.accepted.pointers.domains.contains_key(name);
        for (_, table) in grant
            .context
            .tables()
            .filter(|(it, table)| has_files(&it.name) && table.source == Source::Clickhouse)
        {
            match self.reader(grant).shape(&table.table).await {
                Ok(shape) => shapes.push((table, shape)),
                Err(error) => {
                    report.notes.push(format!("{} is left out. {}", table.table, error.message))
                }
            }
        }
        if shapes.is_empty() || !(request.domain.is_empty() || has_files(&request.domain)) {
            return invalid(
                "No such domain with tables is published. Draft one with `plumbline context init`.",
            );
        }
        let tables: Tables = shapes
            .iter()
            .map(|(file, shape)| (file.table.as_str(), Known { file, shape }))
            .collect();
        let days = if request.days == 0 { DEFAULT_DAYS } else { request.days };
        let log = self.read_log(grant, &tables, days, &mut report.notes).await?;
        let (candidates, mut personal) = log.candidates();
        let limit = if request.limit == 0 { DEFAULT_LIMIT } else { request.limit } as usize;
        let is_wanted = |it: &Candidate| {
            let mut homes = it.ways.iter().filter_map(|way| grant.context.table(&way.table));
            homes.any(|(domain, _)| request.domain.is_empty() || domain.name == request.domain)
        };
        let mut all = Vec::new();
        for candidate in candidates.into_iter().filter(is_wanted).take(limit * CANDIDATES_EACH) {
            if !self.holds_categories(grant, &candidate).await {
                personal += 1;
            } else if let Some(found) = self.tested(grant, candidate, &mut report.notes).await {
                all.push(found);
            }
        }
        for (place, found) in all.iter().enumerate().take(limit) {
            let suggestion = self.with_rivals(grant, found.clone(), &all).await;
            report.suggestions.push(with_free_name(
                &grant.context,
                suggestion,
                &report.suggestions[..place],
            ));
        }
        report.notes.extend((personal > 0).then(|| {
            format!(
                "Definitions left out, since they have a value that could be personal: {personal}."
            )
        }));
        report.queries = log.queries;
        Ok(Receipt {
            kind: ReceiptKind::Schema.into(),
            suggestions: Some(report),
            ..Default::default()
        })
    }

    async fn read_log<'a>(
        &self,
        grant: &Grant,
        tables: &'a Tables<'a>,
        days: u32,
        notes: &mut Vec<String>,
    ) -> Result<Log<'a>, Error> {
        let names = Vec::from_iter(tables.keys().copied()).join(",");
        let statement = Guarded::fixed(include_str!("suggest.sql")).reading(["system.query_log"]);
        let statement = statement
            .with_params([("days", days.to_string().as_str()), ("tables", names.as_str())]);
        let mut log = Log::new(tables);
        for host_id in 0..self.warehouse.hosts() {
            let job = Job { host_id, domain_role: self.ops_role.clone(), ..grant.job.clone() };
            let rows = self.warehouse.survey(&job, &statement).await.map_err(|error| {
                let grant =
                    format!("GRANT SELECT ON system.query_log TO {}", self.warehouse.grantee(&job));
                Error {
                    message: format!(
                        "The query log can't be read. {} It needs: {grant}",
                        error.message
                    ),
                    ..error
                }
            })?;
            notes.extend(rows.truncated.then(|| {
                "The log is large, so only its most frequent queries were read.".to_owned()
            }));
            let mut samples = BTreeMap::<_, Vec<_>>::new();
            for row in &rows.rows {
                let [user, database, shape, runs, text] =
                    [0, 1, 2, 3, 4].map(|at| cell(row, at).unwrap_or_default());
                samples.entry((user, database, shape, runs)).or_default().push(text);
            }
            for ((user, database, _, runs), texts) in samples {
                log.add(user, database, runs.parse().unwrap_or(1), &texts);
            }
        }
        Ok(log)
    }

    async fn holds_categories(&self, grant: &Grant, candidate: &Candidate) -> bool {
        for column in candidate.categories.iter().map(|it| quoted_name(it)) {
            let table =
                Vec::from_iter(candidate.ways[0].table.splitn(2, '.').map(quoted_name)).join(".");
            let sql = format!(
                "SELECT uniqUpTo({MAX_CATEGORIES})({column}), count() FROM (SELECT {column} FROM {table} LIMIT {SAMPLED_ROWS})"
            );
            let counts = numbers(self.surveyor(grant).select(sql).await);
            if !matches!(counts[..], [values, rows] if values <= MAX_CATEGORIES && values * ROWS_PER_CATEGORY <= rows)
            {
                return false;
            }
        }
        true
    }

    /// The suggestion with its domain and id. A join must lead to one row, and mostly find it.
    async fn tested(
        &self,
        grant: &Grant,
        candidate: Candidate,
        notes: &mut Vec<String>,
    ) -> Option<Suggestion> {
        let mut note = None;
        for way in candidate.ways {
            let (domain, _) = grant.context.table(&way.table)?;
            let is_readable = grant.context.tables_of(domain).any(|it| it.table == way.other_table);
            if way.kind() == Kind::Join
                && !(is_readable && self.leads_to_one_row(grant, &way).await)
            {
                let why = "neither side is a key that the other mostly has, within one domain";
                note = Some(format!(
                    "The join of {} on {} is left out: {why}.",
                    way.table,
                    way.definition()
                ));
                continue;
            }
            let id = question_id(&[
                "suggestion",
                &way.table,
                way.kind().as_str_name(),
                &way.definition(),
            ]);
            return Some(Suggestion { id, domain: domain.name.clone(), ..way });
        }
        notes.extend(note);
        None
    }

    async fn leads_to_one_row(&self, grant: &Grant, join: &Suggestion) -> bool {
        let quoted = |(own, theirs): (&String, &String)| (quoted_name(own), quoted_name(theirs));
        let on: BTreeMap<_, _> = join.on.iter().map(quoted).collect();
        let Ok(facts) = self.reader(grant).facts(&join.other_table).await else { return false };
        let survey = async |table: &String, kind| {
            let call = SurveyCall {
                table: table.clone(),
                rows: facts.rows.unwrap_or_default(),
                kind: Some(kind),
            };
            numbers(plumbline_semantic::survey(&self.surveyor(grant), &grant.context, &call).await)
        };
        let keys = survey(
            &join.other_table,
            Survey::Key(KeySurvey { columns: on.values().cloned().collect() }),
        )
        .await;
        let matches = Survey::Join(JoinSurvey { table: join.other_table.clone(), on });
        matches!(keys[..], [distinct, 0] if distinct > 0)
            && matches!(survey(&join.table, matches).await[..], [rows, matched, ..] if matched * 2 > rows)
    }

    /// Adds the metrics that have the same name and another definition, each with its value.
    async fn with_rivals(
        &self,
        grant: &Grant,
        mut found: Suggestion,
        all: &[Suggestion],
    ) -> Suggestion {
        let Some(domain) =
            grant.context.domains.get(&found.domain).filter(|_| found.kind() == Kind::Metric)
        else {
            return found;
        };
        let declared = domain.tables.iter().filter_map(|table| {
            let metric = table.metric(&found.name)?;
            let (expr, filter) = (metric.definition(), metric.conditions().unwrap_or_default());
            Some(Suggestion {
                table: table.table.clone(),
                name: found.name.clone(),
                kind: found.kind,
                expr,
                filter,
                ..Default::default()
            })
        });
        let is_rival = |it: &&Suggestion| {
            (it.kind, &it.name, &it.domain) == (found.kind, &found.name, &found.domain)
                && it.id != found.id
        };
        let mut rivals: Vec<_> =
            declared.chain(all.iter().filter(is_rival).cloned()).take(MAX_RIVALS).collect();
        if !rivals.is_empty() {
            for it in rivals.iter_mut().chain([&mut found]) {
                it.value = self
                    .value(grant, &domain.name, it)
                    .await
                    .unwrap_or_else(|error| format!("none: {}", error.message));
            }
        }
        Suggestion { rivals, ..found }
    }

    async fn value(
        &self,
        grant: &Grant,
        domain: &str,
        metric: &Suggestion,
    ) -> Result<String, Error> {
        let (mut context, name) = (Context::clone(&grant.context), &metric.name);
        let tables = context.domains.values_mut().flat_map(|it| &mut it.tables);
        for table in tables.filter(|it| it.table == metric.table && !metric.id.is_empty()) {
            let (expr, filter) = (
                Some(metric.expr.clone()),
                Some(metric.filter.clone()).filter(|it| !it.is_empty()),
            );
            table.metrics.retain(|it| it.name != *name);
            table.metrics.push(Metric { name: name.clone(), expr, filter, ..Default::default() });
        }
        // Its domain's owners will see the value, so it is read under that domain's role.
        let grant = grant.narrowed_to(std::slice::from_ref(&metric.table))?;
        let query =
            MetricQuery { metrics: vec![format!("{}.{name}", metric.table)], ..Default::default() };
        let (setting, reader) =
            (Setting { context: &context, domain, timezone: "" }, self.reader(&grant));
        let plan =
            plumbline_semantic::compile(&setting, &query, grant.accepted.now.timestamp(), &reader)
                .await?;
        let receipt = plan.run(&reader).await?;
        Ok(receipt.rows.first().and_then(|row| cell(row, 0)).unwrap_or("NULL").to_owned())
    }
}

/// The counts in a result's first row. There are none if it failed.
fn numbers(result: Result<Receipt, Error>) -> Vec<u64> {
    let rows = result.unwrap_or_default().rows;
    rows.iter().take(1).flat_map(plumbline_proto::cells).map_while(|it| it?.parse().ok()).collect()
}

/// A name that the table or an earlier suggestion has gets a number.
fn with_free_name(context: &Context, suggestion: Suggestion, earlier: &[Suggestion]) -> Suggestion {
    let mut taken: Vec<_> = earlier
        .iter()
        .filter(|it| it.domain == suggestion.domain && it.kind == suggestion.kind)
        .collect();
    taken.retain(|it| it.kind() == Kind::Metric || it.table == suggestion.table);
    let mut taken: Vec<_> = taken.into_iter().map(|it| &it.name).collect();
    if let Some((domain, table)) = context.table(&suggestion.table) {
        taken.extend(domain.tables.iter().flat_map(|it| &it.metrics).map(|it| &it.name));
        taken.extend(
            table.joins.iter().map(|it| &it.name).chain(table.segments.iter().map(|it| &it.name)),
        );
    }
    let numbered = (2..).map(|number| format!("{}_{number}", suggestion.name));
    let mut names = [suggestion.name.clone()].into_iter().chain(numbered);
    let name = names.find(|name| name.is_empty() || !taken.contains(&name)).unwrap_or_default();
    Suggestion { name, ..suggestion.clone() }
}
