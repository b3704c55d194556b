//! Runs guarded statements on ClickHouse, under the caller's rights and the limits.

use std::time::Duration;

use plumbline_proto::{Code, Column, Error, USAGE, cell};
use plumbline_sql::{TableName, quote_text, resolve};

use crate::clickhouse::{Session, errors, grants, pitfalls};
use crate::rows::{Cap, Reply};
use crate::{Guarded, Identity, Job, Result, Rows, Warehouse, cluster, hidden};

/// Tables that could be read this many times within the scan budget need no estimate.
const SMALL_SHARE: u64 = 100;

impl Warehouse {
    pub async fn run(&self, job: &Job, guarded: &Guarded) -> Result<Rows> {
        let (session, mut warnings) =
            self.prepare(job, guarded, Some(self.config.limits.time)).await?;
        let mut rows = open(&session, guarded, self.cap().bytes).await?.collect(self.cap()).await?;
        if guarded.read.totals {
            warnings.extend(pitfalls::totals(&mut rows));
        }
        if guarded.read.divides && guarded.read.is_select {
            warnings.extend(pitfalls::decimal_division(&session, &rows).await);
        }
        rows.warnings.extend(warnings);
        Ok(Rows { tables: guarded.tables().to_vec(), ..rows })
    }

    /// Runs a statement whose result is of no use in part, and goes into no receipt.
    pub async fn survey(&self, job: &Job, guarded: &Guarded) -> Result<Rows> {
        let time = self.config.limits.time.min(job.time_left() * 2 / 3);
        let job = &job.probing();
        let (session, _) = self.prepare(job, guarded, Some(time)).await?;
        open(&session, guarded, Cap::METADATA.bytes).await?.collect(Cap::METADATA).await
    }

    /// The columns that a SELECT would give. It is guarded, and then only analysed.
    pub async fn result_columns(&self, job: &Job, sql: &str) -> Result<Vec<Column>> {
        let mut guarded = self.guard(job, sql).await?;
        guarded.read.is_select = false;
        let (session, _) = self.prepare(job, &guarded, Some(self.config.limits.time)).await?;
        let described = session.fetch(&format!("DESCRIBE (\n{}\n)", guarded.sql())).await?;
        let text = |row, index| cell(row, index).unwrap_or_default().to_owned();
        Ok(described
            .rows
            .iter()
            .map(|row| Column { name: text(row, 0), r#type: text(row, 1) })
            .collect())
    }

    /// Runs a statement of Plumbline's own as the writer or the controller, on the job's host.
    pub async fn execute(
        &self,
        identity: Identity,
        job: &Job,
        statement: &Guarded,
    ) -> Result<Rows> {
        let mut session = self.session_of(identity, job).await?;
        session.bind(&statement.params);
        let rows =
            session.open(statement.sql(), self.cap().bytes).await?.collect(self.cap()).await?;
        Ok(Rows { tables: statement.tables().to_vec(), ..rows })
    }

    pub(crate) async fn session_of(&self, identity: Identity, job: &Job) -> Result<Session> {
        let login = self.config.login(identity).ok_or_else(|| {
            let prefix = format!("PLUMBLINE_{identity:?}").to_uppercase();
            let message =
                format!("This needs another identity. Set {prefix}_USER and {prefix}_PASSWORD.");
            Error::new(Code::AccessDenied, message)
        })?;
        let mut session = self.host(job)?.session(job, Some(self.config.limits.time)).await?;
        session.login = login.clone();
        Ok(session)
    }

    /// Starts a statement whose whole result is wanted, so only the job's deadline bounds its time.
    pub(crate) async fn stream(&self, job: &Job, guarded: &Guarded) -> Result<Reply> {
        let (session, _) = self.prepare(job, guarded, None).await?;
        open(&session, guarded, Cap::METADATA.bytes).await
    }

    pub(crate) fn cap(&self) -> Cap {
        Cap { rows: self.config.limits.rows, bytes: self.config.limits.bytes }
    }

    /// A session in which the statement may now be sent, and warnings about what it will give.
    pub(crate) async fn prepare(
        &self,
        job: &Job,
        guarded: &Guarded,
        time: Option<Duration>,
    ) -> Result<(Session, Vec<String>)> {
        let (host, read) = (self.host(job)?, &guarded.read);
        if job.domain == USAGE {
            for (database, name) in guarded.tables().iter().filter_map(|it| it.split_once('.')) {
                self.check_formats(database, &[name]).await?;
            }
        }
        let roles = self.roles(job)?;
        let mut session = host.session(job, time).await?;
        let reader = host.reader(&session).await?;
        if !self.config.group_roles.is_empty() && job.domain != USAGE {
            grants::require_roles_only(&reader.grants)?;
        }
        let plan = reader.settings.plan(&session.job, read, self.config.limits.scan_rows);
        session.roles = roles;
        session.database = read.database.clone();
        session.settings = plan.settings;
        reader.require_applied(&session).await?;
        // The catalogue's rows don't count against the scan budget.
        let budget: Vec<_> =
            session.settings.extract_if(.., |(name, _)| name == "max_rows_to_read").collect();
        if !job.hidden.is_empty() && job.domain != USAGE {
            session.derived = reader.derived(&session, &read.tables).await?;
        }
        let masking = hidden::check(&mut session, guarded).await?;
        self.check_presumed(&session, &read.presumed).await?;
        if job.domain != USAGE {
            reader.require_policies(&session, &read.tables).await?;
        }
        session.settings.extend(budget);
        session.bind(&guarded.params);
        if !plan.server_bounds_scan && read.is_select {
            session.scan_budget = Some(self.config.limits.scan_rows);
            let is_small = |rows: u64| rows <= self.config.limits.scan_rows / SMALL_SHARE;
            if !read.peeks && !reader.rows_of(&session, &read.tables).await.is_some_and(is_small) {
                self.check_estimate(&session, guarded.sql()).await?;
            }
        }
        Ok((session, plan.warnings.into_iter().chain(masking).collect()))
    }

    /// Roles add up in ClickHouse, so a domain's role would widen a caller's and is left out.
    pub(crate) fn roles(&self, job: &Job) -> Result<Vec<String>> {
        if self.config.group_roles.is_empty() || job.domain == USAGE {
            return Ok(Vec::from_iter(job.domain_role.clone()));
        }
        let roles = self.config.group_roles.of(&job.groups);
        if roles.is_empty() {
            let message = "None of your groups has a database role. Ask the operator to add one \
                           to PLUMBLINE_GROUP_ROLES.";
            return Err(Error::new(Code::AccessDenied, message));
        }
        Ok(roles)
    }

    /// Refuses a statement in which a name that was taken for a column or CTE is also a table's.
    async fn check_presumed(&self, session: &Session, names: &[TableName]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let pair = |table: &TableName| {
            let database =
                table.database.as_deref().map_or("currentDatabase()".to_owned(), quote_text);
            format!("(database = {database} AND name = {})", quote_text(&table.name))
        };
        let pairs = names.iter().map(pair).collect::<Vec<_>>().join(" OR ");
        let sql = format!("SELECT concat(database, '.', name) FROM system.tables WHERE {pairs}");
        let (found, allowed) = (session.fetch(&sql).await?, self.allowed(&session.job));
        let is_closed = |name: &&str| {
            resolve(&TableName::parse(name), &allowed).is_err() || hidden::may_be_in(session, name)
        };
        match found.firsts().find(is_closed) {
            None => Ok(()),
            Some(name) => Err(Error::new(
                Code::TableNotAllowed,
                format!(
                    "A name here could mean {name}, which you may not read in full. Use another alias."
                ),
            )),
        }
    }

    /// Holds the scan budget for a reader that may not set it on the server.
    async fn check_estimate(&self, session: &Session, sql: &str) -> Result<()> {
        let estimate = match session.fetch(&format!("EXPLAIN ESTIMATE {sql}")).await {
            Ok(estimate) => estimate,
            // The statement itself will give the clearer message.
            Err(error) if [Code::SqlError, Code::SyntaxError].contains(&error.code()) => {
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let counts = estimate.rows.iter().filter_map(|row| estimate.get(row, "rows"));
        let rows: u64 = counts.filter_map(|count| count.parse::<u64>().ok()).sum();
        errors::check_scan(rows, self.config.limits.scan_rows)
    }
}

async fn open(session: &Session, guarded: &Guarded, max_row: usize) -> Result<Reply> {
    let sql = session.masked_sql.as_deref().unwrap_or(guarded.sql());
    let reply = match &session.job.replica {
        Some(replica) => {
            session.open(&cluster::on_replica(sql, &guarded.read, replica)?, max_row).await?
        }
        None => session.open(sql, max_row).await?,
    };
    Ok(match guarded.read.lists_columns {
        true => hidden::unlist(reply, session.hidden.clone()),
        false => reply,
    })
}
