//! Who is asking, and what they may read. For a question, the caller comes from the ledger and never
//! from the request itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use plumbline_bus::{Accepted, Identity, Key, Kind};
use plumbline_catalog::Catalog;
use plumbline_context::{Domain, Source};
use plumbline_ops::DataAccess;
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, Error, Quarantine, SourceRequest};
use plumbline_runtime::CancellationToken;
use plumbline_semantic::Setting;
use plumbline_sql::{Hidden, hidden_columns};
use plumbline_toolbox::tools::OPS;
use plumbline_warehouse::Job;

use crate::Executor;

#[derive(Clone)]
pub struct Grant {
    pub accepted: Accepted,
    pub context: Arc<Catalog>,
    /// What rights are taken from, and the documents and code. An unpublished bundle can't widen them.
    pub published: Arc<Catalog>,
    pub job: Job,
    /// An admin's look at the warehouse, for onboarding, which returns no table's rows.
    pub inspecting: bool,
    /// The acceptance's place in the ledger.
    pub since: u64,
    /// Those that may hold for the request.
    pub quarantines: Vec<Quarantine>,
    ops_role: Option<String>,
}

impl Executor {
    pub async fn grant(&self, key: &Key, request: &SourceRequest) -> Result<Result<Grant, Error>> {
        if key.party == Key::GATEWAY {
            return Ok(Ok(self.gateway_grant(&key.question, request).await?));
        }
        if key.party == Identity::DriftDetector.party() {
            return self.watch_grant(&key.question, request).await;
        }
        let (accepted, answer) = (Key::accepted(&key.question), Key::answer(&key.question));
        let (acceptance, is_given, answer) = tokio::try_join!(
            self.bus.read_confirmed(&accepted),
            self.is_given(key),
            self.bus.read(&answer)
        )?;
        let Some(acceptance) = acceptance.filter(|_| is_given) else {
            anyhow::bail!("{} was not given this question", key.party);
        };
        if answer.is_some() {
            return Ok(Err(Error::new(Code::Cancelled, "The question has its answer already.")));
        }
        let accepted = Accepted::new(Some(acceptance.decode()?))?;
        let (is_routers, is_critics) = (key.party == Key::ROUTER, key.party == Key::CRITIC);
        let kind = request.call.as_ref().and_then(|call| call.kind.as_ref());
        if is_critics && !matches!(kind, Some(Call::CheckSql(_))) {
            let message = "The critic may only have a query checked.";
            return Ok(Err(Error::new(Code::AccessDenied, message)));
        }
        let domain = if is_routers || is_critics { &request.domain } else { &key.party };
        let grant = self.new_grant(&key.question, accepted, domain, request, false).await?;
        if is_routers && !grant.router_may_make(request) {
            let message =
                "The router may run only metrics, tools and lookups, in the caller's domains.";
            return Ok(Err(Error::new(Code::AccessDenied, message)));
        }
        Ok(Ok(Grant { since: acceptance.sequence, ..grant }))
    }

    /// Whether the request's writer was given the question. The router and the critic have all.
    async fn is_given(&self, key: &Key) -> Result<bool> {
        if key.party == Key::ROUTER || key.party == Key::CRITIC {
            return Ok(true);
        }
        let [task, consult] =
            [Kind::Task, Kind::Consult].map(|kind| key.sibling(kind, key.step.caller().version(0)));
        // On a cluster, the replica that is read first may be behind.
        Ok(self.bus.read(&task).await?.is_some()
            || self.bus.read_confirmed(&consult).await?.is_some()
            || self.bus.read_confirmed(&task).await?.is_some())
    }

    /// The gateway is trusted to say who its caller is.
    pub async fn gateway_grant(&self, question: &str, request: &SourceRequest) -> Result<Grant> {
        let accepted = Accepted::new(request.acceptance.clone())?;
        let returns_rows = matches!(
            request.call.as_ref().and_then(|it| it.kind.as_ref()),
            Some(Call::Sql(_) | Call::Tool(_))
        );
        // What comes by a channel is an admin's ordinary use, for which a metric runs.
        let inspecting =
            accepted.caller.is_admin() && !returns_rows && accepted.request.channel.is_empty();
        self.new_grant(question, accepted, &request.domain, request, inspecting).await
    }

    pub async fn new_grant(
        &self,
        question: &str,
        accepted: Accepted,
        domain: &str,
        request: &SourceRequest,
        inspecting: bool,
    ) -> Result<Grant> {
        let context = self.contexts.get(&accepted.pointers).await?.seen_by(&accepted.caller);
        let published = match accepted.request.context_commit.is_empty() {
            true => context.clone(),
            false => self.contexts.published().await?.seen_by(&accepted.caller),
        };
        let call = request.call.clone().unwrap_or_default();
        let job = Job {
            host_id: call.host_id.unwrap_or(accepted.request.host_id),
            replica: None,
            is_probe: inspecting || domain == OPS || matches!(call.kind, Some(Call::Watch(_))),
            question_id: question.to_owned(),
            domain: domain.to_owned(),
            user: accepted.caller.user.clone(),
            groups: accepted.caller.groups.clone(),
            domain_role: None,
            tables: Vec::new(),
            hidden: Hidden::new(),
            deadline: accepted.deadline_instant(),
            cancel: CancellationToken::new(),
        };
        let mut grant = Grant {
            accepted,
            context,
            published,
            job,
            inspecting,
            since: 0,
            quarantines: Vec::new(),
            ops_role: self.ops_role.clone(),
        };
        grant.job.tables = grant.tables(Source::Clickhouse);
        grant.job.hidden = grant.hidden(Source::Clickhouse);
        grant.job.domain_role = grant.role_of(domain);
        Ok(grant)
    }
}

impl Grant {
    pub fn under(self, quarantines: Vec<Quarantine>) -> Self {
        Self { quarantines, ..self }
    }

    /// For an admin who is drafting the files of these tables.
    pub fn also_reading(&self, tables: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut grant = self.clone();
        grant.job.tables.extend(tables.into_iter().map(Into::into));
        grant
    }

    /// The router asks only for what a question's words can resolve to. It can't send SQL.
    fn router_may_make(&self, request: &SourceRequest) -> bool {
        let is_resolvable = match request.call.as_ref().and_then(|call| call.kind.as_ref()) {
            Some(Call::Lookup(_) | Call::Metric(_) | Call::Confirmed(_)) => true,
            Some(Call::Tool(call)) => {
                self.context.toolbox().get(&call.name).is_none_or(|spec| !spec.control)
            }
            _ => false,
        };
        is_resolvable && self.context.domain_of(&self.accepted.caller, &self.job.domain).is_some()
    }

    /// The job's domain or, when it names none, all of the caller's.
    fn domains(&self) -> Vec<&Domain> {
        let mut domains = self.context.domains_of(&self.accepted.caller);
        domains.retain(|domain| self.job.domain.is_empty() || domain.name == self.job.domain);
        domains
    }

    fn tables(&self, source: Source) -> Vec<String> {
        let unpublished = !Arc::ptr_eq(&self.context, &self.published) && !self.inspecting;
        let tables = self.domains().into_iter().flat_map(|domain| self.context.tables_of(domain));
        let tables = tables.filter(|table| table.source == source).map(|table| table.table.clone());
        let tables = tables.filter(|name| !unpublished || self.published.table(name).is_some());
        let is_ops = source == Source::Clickhouse && self.domains().iter().any(|it| it.name == OPS);
        tables.chain(is_ops.then(|| "system.*".to_owned())).collect()
    }

    /// An unpublished bundle can hide more, and show more only to an admin who is checking it.
    fn hidden(&self, source: Source) -> Hidden {
        let published = if self.inspecting { &self.context } else { &self.published };
        hidden_columns(&[&**self.context, &***published], source)
    }

    /// The tables that the caller may read in any of their domains.
    pub fn data_access(&self) -> DataAccess {
        let mut roles = BTreeMap::new();
        for domain in self.published.domains_of(&self.accepted.caller) {
            let tables =
                self.published.tables_of(domain).filter(|it| it.source == Source::Clickhouse);
            roles.extend(tables.map(|table| (table.table.clone(), self.role_of(&domain.name))));
        }
        DataAccess { is_admin: self.accepted.caller.is_admin(), roles }
    }

    fn role_of(&self, domain: &str) -> Option<String> {
        let spec = &self.published.domains.get(domain).or(self.context.domains.get(domain))?.spec;
        spec.role.clone().or(self.ops_role.clone().filter(|_| domain == OPS))
    }

    pub fn postgres_job(&self) -> Job {
        let (tables, hidden) = (self.tables(Source::Postgres), self.hidden(Source::Postgres));
        Job { tables, hidden, domain_role: None, ..self.job.clone() }
    }

    /// A request that names no domain runs in one that may read all of its tables, so that the
    /// domain's role holds for it too.
    pub fn narrowed_to(&self, tables: &[String]) -> Result<Self, Error> {
        if !self.job.domain.is_empty() || tables.is_empty() {
            return Ok(self.clone());
        }
        let owners: Vec<&Domain> =
            tables.iter().filter_map(|name| Some(self.context.table(name)?.0)).collect();
        let mut domains = self.domains();
        domains.sort_by_key(|domain| !owners.iter().any(|owner| owner.name == domain.name));
        let reads = |domain: &Domain, name: &String| {
            self.context.tables_of(domain).any(|it| it.table == *name)
                || (domain.name == OPS && name.starts_with("system."))
        };
        let Some(domain) =
            domains.iter().find(|domain| tables.iter().all(|name| reads(domain, name)))
        else {
            let has_role = |domain: &&Domain| self.role_of(&domain.name).is_some();
            if domains.iter().any(|it| has_role(it) && tables.iter().any(|name| reads(it, name))) {
                let message =
                    "These tables are read under different domains' roles. Query each apart.";
                return Err(Error::new(Code::TableNotAllowed, message));
            }
            return Ok(self.clone());
        };
        Ok(self.in_domain(&domain.name))
    }

    /// The same request under a domain's role.
    pub fn in_domain(&self, domain: &str) -> Self {
        let (domain_role, domain) = (self.role_of(domain), domain.to_owned());
        Self { job: Job { domain, domain_role, ..self.job.clone() }, ..self.clone() }
    }

    /// For a look at the catalogue, which the guard doesn't see.
    pub fn check_table(&self, table: &str) -> Result<(), Error> {
        if self.job.tables.iter().any(|allowed| allowed == table) {
            return Ok(());
        }
        let message = format!("{table} is not among the published tables of this domain.");
        Err(Error::new(Code::TableNotAllowed, message))
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting {
            context: &self.context,
            domain: &self.job.domain,
            timezone: &self.accepted.request.timezone,
        }
    }
}
