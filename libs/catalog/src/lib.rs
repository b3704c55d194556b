//! Internal: a context as the services use it. The built-in domains are added, and each index over it
//! is made once, when a service first needs it.

mod access;
pub mod confirmed;
pub mod direct;
mod given;
mod guard;
mod metric_call;
mod published;
mod tool_question;
mod usage;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::OnceLock;

pub use access::sources_of;
pub use given::Arguments;
pub use guard::refused_sql;
pub use metric_call::{PERIOD_BEFORE, YEAR_BEFORE};
pub use plumbline_context::BUILT_IN_DOMAINS;
use plumbline_context::{Context, Domain, Files, Problems};
use plumbline_proto::Caller;
use plumbline_question_parser::{Ranking, Vocabulary};
use plumbline_semantic::Basis;
use plumbline_toolbox::skills::SkillSet;
use plumbline_toolbox::tools::Toolbox;
pub use published::{Contexts, compose};

pub struct Catalog {
    context: Context,
    vocabulary: OnceLock<Vocabulary>,
    domain_ranking: OnceLock<Ranking>,
    /// By domain, so that a specialist indexes only its own tables.
    table_rankings: BTreeMap<String, OnceLock<Ranking>>,
    toolbox: OnceLock<Toolbox>,
    skill_set: OnceLock<SkillSet>,
    bases: OnceLock<BTreeMap<String, Basis>>,
    views: access::Views,
}

/// Loads a repo that is about to be published, and refuses a mistake in any kind of file.
pub fn check(files: Files) -> Result<Context, Problems> {
    let context = check_form(files)?;
    let refused = refused_sql(&context);
    if refused.is_empty() { Ok(context) } else { Err(Problems(refused)) }
}

/// The same without [`refused_sql`], which stops only the queries that use it.
pub fn check_form(files: Files) -> Result<Context, Problems> {
    let others = [
        plumbline_toolbox::tools::problems(&files),
        plumbline_toolbox::skills::problems(&files),
        usage::problems(&files),
    ]
    .concat();
    match Context::load(files) {
        Ok(context) if others.is_empty() => Ok(context),
        Ok(_) => Err(Problems(others)),
        Err(Problems(own)) => Err(Problems([own, others].concat())),
    }
}

impl Catalog {
    /// A stored bundle must open in every later release, so a tool or skill that no longer passes
    /// [`check`] is left out, not refused.
    pub fn load(mut files: Files, writer_database: &str) -> Result<Self, Problems> {
        for (path, text) in plumbline_toolbox::tools::builtin_files()
            .into_iter()
            .chain(usage::files(writer_database))
        {
            files.entry(path).or_insert(text);
        }
        let mut context = Context::load(files)?;
        // A context may restate a built-in domain, but not open it to everyone by leaving a key out.
        for name in BUILT_IN_DOMAINS {
            if let Some(domain) =
                context.domains.get_mut(name).filter(|it| it.spec.groups.is_empty())
            {
                domain.spec.groups.push(name.to_owned());
            }
        }
        Ok(Self::new(context))
    }

    fn new(context: Context) -> Self {
        let (vocabulary, domain_ranking, toolbox, skill_set, bases, views) = Default::default();
        let table_rankings =
            context.domains.keys().map(|it| (it.clone(), OnceLock::new())).collect();
        Self {
            context,
            vocabulary,
            domain_ranking,
            table_rankings,
            toolbox,
            skill_set,
            bases,
            views,
        }
    }

    /// Whether there is anything but what is built in.
    pub fn describes_data(&self) -> bool {
        self.domains.keys().any(|name| !BUILT_IN_DOMAINS.contains(&name.as_str()))
    }

    /// Whether the caller answers for the domain of this name.
    pub fn is_owned_by(&self, domain: &str, caller: &Caller) -> bool {
        caller.owns(self.domains.get(domain).map_or("", |it| &it.spec.owner))
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::new(self))
    }

    /// The domains that share words with a text, best first.
    pub fn rank_domains(&self, text: &str) -> Vec<(String, f64)> {
        self.domain_ranking.get_or_init(|| Ranking::of_domains(self)).rank(text)
    }

    /// The same for the tables that a domain may read.
    pub fn rank_tables(&self, domain: &Domain, text: &str) -> Vec<(String, f64)> {
        let index = || Ranking::of_tables(self, self.tables_of(domain));
        let ranking = self.table_rankings.get(&domain.name);
        ranking.map(|it| it.get_or_init(index).rank(text)).unwrap_or_default()
    }

    pub fn toolbox(&self) -> &Toolbox {
        self.toolbox.get_or_init(|| Toolbox::new(self))
    }

    /// By `db.table.name`, for each metric that is more than SQL in its own table's file.
    pub fn bases(&self) -> &BTreeMap<String, Basis> {
        self.bases.get_or_init(|| {
            let all = self.tables().flat_map(|(_, table)| {
                let metrics = table.metrics.iter().filter(|metric| Basis::is_needed_for(metric));
                metrics.filter_map(move |metric| {
                    let basis = Basis::of(self, table, metric).ok()?;
                    Some((format!("{}.{}", table.table, metric.name), basis))
                })
            });
            all.collect()
        })
    }

    pub fn skill_set(&self) -> &SkillSet {
        self.skill_set.get_or_init(|| SkillSet::new(self))
    }
}

impl Deref for Catalog {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}
