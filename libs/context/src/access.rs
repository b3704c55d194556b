//! Which tables, documents and code are closed to a caller, and the context without them.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Caller, USAGE};

use crate::{BUILT_IN_DOMAINS, Context, Domain, Join, Table};

/// Among a source's `groups`, this opens it to every caller.
const EVERYONE: &str = "*";

/// What a caller may not read, even through a domain that they may ask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Closed {
    /// Only tables that some domain lists under `uses`.
    pub tables: BTreeSet<String>,
    pub documents: BTreeSet<String>,
    pub pages: BTreeSet<String>,
    pub code: BTreeSet<String>,
}

impl Context {
    /// The domains that the caller may ask.
    pub fn domains_of(&self, caller: &Caller) -> Vec<&Domain> {
        self.domains.values().filter(|domain| caller.may_ask(&domain.spec.groups)).collect()
    }

    pub fn domain_names_of(&self, caller: &Caller) -> Vec<String> {
        self.domains_of(caller).into_iter().map(|domain| domain.name.clone()).collect()
    }

    /// The domain of this name, if the caller may ask it.
    pub fn domain_of(&self, caller: &Caller, name: &str) -> Option<&Domain> {
        self.domains.get(name).filter(|domain| caller.may_ask(&domain.spec.groups))
    }

    /// The domains in whose words a question to `domain` is read. The usage domain is kept apart,
    /// so that its words never make a business's own words ambiguous.
    pub fn read_among(&self, caller: &Caller, domain: &str) -> Vec<String> {
        let mut names = self.domain_names_of(caller);
        names.retain(|name| (name == USAGE) == (domain == USAGE));
        names
    }

    /// A table's joins that lead to tables which the domain may read, each with that table.
    pub fn joins_of<'a>(
        &'a self,
        domain: &'a Domain,
        table: &'a Table,
    ) -> impl Iterator<Item = (&'a Join, &'a Table)> {
        let end = move |join: &Join| self.tables_of(domain).find(|it| it.table == join.table);
        table.joins.iter().filter_map(move |join| Some((join, end(join)?)))
    }

    /// The repo's own domains that not everyone may ask.
    pub fn restricted_domains(&self) -> impl Iterator<Item = &Domain> {
        let is_own = |domain: &&Domain| !BUILT_IN_DOMAINS.contains(&domain.name.as_str());
        self.domains.values().filter(is_own).filter(|domain| !domain.spec.groups.is_empty())
    }

    /// `is_among` says whether the caller is in one of some groups. It is true for no groups.
    pub fn closed_to(&self, is_among: impl Fn(&[String]) -> bool) -> Closed {
        let asks_all = self.restricted_domains().all(|domain| is_among(&domain.spec.groups));
        let opens = |groups: &[String]| match groups {
            [] => asks_all,
            _ => is_among(groups) || groups.iter().any(|group| group == EVERYONE),
        };
        let used = self.domains.values().flat_map(|domain| &domain.spec.uses);
        let tables = used.filter(|name| {
            self.table(name).is_some_and(|(owner, _)| {
                !is_among(&owner.spec.groups) && !owner.spec.shares.contains(name)
            })
        });
        let documents = self.settings.documents.iter().filter(|source| !opens(&source.groups));
        let documents = documents.map(|source| source.name.clone()).collect();
        let code = self.settings.code.iter().filter(|source| !opens(&source.groups));
        Closed {
            tables: tables.cloned().collect(),
            pages: self.closed_pages(&documents, &is_among),
            documents,
            code: code.map(|source| source.name.clone()).collect(),
        }
    }

    /// Where sources overlap, the one with the longest path decides, and a closed one wins a tie.
    /// A page in a domain's folder also needs that domain's groups.
    fn closed_pages(
        &self,
        closed_sources: &BTreeSet<String>,
        is_among: impl Fn(&[String]) -> bool,
    ) -> BTreeSet<String> {
        let mut deciders = BTreeMap::<&str, (usize, bool)>::new();
        for source in &self.settings.documents {
            let rank = (source.root().map_or(0, str::len), closed_sources.contains(&source.name));
            for (page, _) in source.pages(&self.files) {
                let decider = deciders.entry(page).or_default();
                *decider = rank.max(*decider);
            }
        }
        let is_in_closed_domain = |page: &str| {
            let folder = page.strip_prefix("domains/").and_then(|rest| rest.split_once('/'));
            let domain = folder.and_then(|(name, _)| self.domains.get(name));
            domain.is_some_and(|domain| !is_among(&domain.spec.groups))
        };
        deciders.retain(|page, (_, is_closed)| *is_closed || is_in_closed_domain(page));
        deciders.into_keys().map(str::to_owned).collect()
    }

    /// The same context, in which no domain uses a closed table and no closed source is listed.
    pub fn without(&self, closed: &Closed) -> Self {
        let mut context = self.clone();
        for domain in context.domains.values_mut() {
            domain.spec.uses.retain(|table| !closed.tables.contains(table));
            domain
                .tables
                .iter_mut()
                .for_each(|table| drop_joined_dimensions(table, &closed.tables));
        }
        context.settings.code.retain(|source| !closed.code.contains(&source.name));
        context.settings.documents.retain(|source| !closed.documents.contains(&source.name));
        for source in &mut context.settings.documents {
            source.closed_pages = closed.pages.clone();
        }
        context
    }
}

/// A query that needs a closed table is refused when it runs. But a dimension's values are also
/// offered without a query, so one that reads a closed table through a join must go.
fn drop_joined_dimensions(table: &mut Table, closed: &BTreeSet<String>) {
    let reads = |sql: &str, names: &[&String]| {
        !names.is_empty()
            && plumbline_sql_lexer::columns(sql).iter().any(|column| names.contains(&column))
    };
    // A join's key may read an earlier join, and an amount any join.
    let mut names = Vec::new();
    for join in &table.joins {
        if closed.contains(&join.table) || join.on.keys().any(|key| reads(key, &names)) {
            names.push(&join.name);
        }
    }
    for amount in &table.amounts {
        if reads(&amount.raw, &names) || reads(&amount.decimals, &names) {
            names.push(&amount.name);
        }
    }
    table.dimensions.retain(|it| !reads(it.expr.as_ref().unwrap_or(&it.name), &names));
    if let Some(record) = &mut table.record {
        record.key.take_if(|key| table.dimensions.iter().all(|it| it.name != *key));
    }
}
