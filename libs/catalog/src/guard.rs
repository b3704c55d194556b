//! Holds a context's SQL to as much of the guard as needs no server.

use plumbline_context::{Confirmed, Context, Domain, Problem, Source, Sql, Table};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{SqlCall, USAGE};
use plumbline_semantic::Basis;
use plumbline_sql::{Allowed, Refusal, guard};
use plumbline_toolbox::tools::{OPS, Toolbox};

use crate::confirmed::{any_call, fill};

/// The SQL in table files, question banks and tool files that the guard would refuse to run, and the
/// metrics that the planner would refuse.
pub fn refused_sql(context: &Context) -> Vec<Problem> {
    let everything = allowed(context.tables().map(|(_, table)| table), true);
    let mut problems = context.sql_problems(|domain, sql| {
        let outcome = match sql {
            Sql::Expression(table, _) if table.source == Source::Postgres => Ok(()),
            Sql::Expression(table, sql) => {
                let joins: Vec<&str> = table.joins.iter().map(|join| join.name.as_str()).collect();
                guard::check_offline(sql, &joins, &of_domain(context, domain))
            }
            Sql::Metric(table, metric) => {
                let error = Basis::of(context, table, metric).err()?;
                return Some((format!("`{}` can't be computed.", metric.name), error.message));
            }
            // A bank's SQL is run by an admin, who may read every domain's tables.
            Sql::Statement(sql) => guard::begin(sql, &everything)
                .and_then(|_| guard::check_offline(sql, &[], &everything)),
        };
        explain(outcome.err()?, &domain.name)
    });
    problems.extend(tools(context));
    problems.extend(context.domains.values().flat_map(|domain| confirmed(context, domain)));
    problems
}

fn confirmed(context: &Context, domain: &Domain) -> Vec<Problem> {
    let (path, allowed) = (Confirmed::path(&domain.name), of_domain(context, domain));
    let problem = |it: &Confirmed| {
        let (message, fix) = match fill(it, &any_call(it)) {
            Ok(Call::Sql(SqlCall { sql, .. })) => {
                let outcome = guard::begin(&sql, &allowed)
                    .and_then(|_| guard::check_offline(&sql, &[], &allowed));
                explain(outcome.err()?, &domain.name)?
            }
            Ok(_) => return None,
            Err(why) => (format!("The query of `{}` can't be read.", it.name), why),
        };
        let line = context.files.get(&path)?.lines().position(|line| line.contains(&it.name));
        Some(Problem::new(&path, line.unwrap_or(0) + 1, message, fix))
    };
    domain.confirmed.iter().filter_map(problem).collect()
}

fn tools(context: &Context) -> Vec<Problem> {
    let (toolbox, mut problems) = (Toolbox::new(context), Vec::new());
    for (file, text) in &context.files {
        let name = file.strip_prefix("tools/").and_then(|name| name.strip_suffix(".yaml"));
        let Some(spec) = name.and_then(|name| toolbox.get(name)) else { continue };
        let Some(sql) = spec.sql.as_ref().map(|sql| sql.whole()) else { continue };
        let refusal = spec.domains.iter().find_map(|name| {
            let allowed = match context.domains.get(name) {
                Some(domain) => of_domain(context, domain),
                None => allowed([].into_iter(), name == OPS),
            };
            explain(guard::check_offline(&sql, &[], &allowed).err()?, name)
        });
        let line = text.lines().position(|line| line.starts_with("sql:")).unwrap_or(0) + 1;
        problems.extend(refusal.map(|(message, fix)| Problem::new(file, line, message, fix)));
    }
    problems
}

fn of_domain(context: &Context, domain: &Domain) -> Allowed {
    allowed(context.tables_of(domain), domain.name == OPS)
}

fn allowed<'a>(tables: impl Iterator<Item = &'a Table>, with_system: bool) -> Allowed {
    let names = tables.map(|table| table.table.as_str()).chain(with_system.then_some("system.*"));
    Allowed::new(&names.collect::<Vec<_>>(), None)
}

fn explain(refusal: Refusal, domain: &str) -> Option<(String, String)> {
    let Some(table) = refusal.table else {
        return Some(("The guard refuses this SQL.".to_owned(), refusal.message));
    };
    let reason = format!("{table} is not a table that you may read");
    let fix = format!(
        "Give that table or dictionary a file under domains/{domain}/tables/, or list it under \
         `uses` if another domain has one."
    );
    // The built-in domain's tables are not in the repo.
    (domain != USAGE).then(|| (format!("The guard refuses this SQL: {reason}."), fix))
}
