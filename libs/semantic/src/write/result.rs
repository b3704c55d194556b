//! The last step of a statement: its metrics, with their shares and changes, under their own names.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::Formulas;
use super::grouped::{Grouped, over, picked};
use super::standing::Standing;
use super::{Use, Writer};
use crate::lists::each;
use crate::plan::{Side, plan};
use crate::resolve::{Op, Request, Role, Share, Value};
use crate::sql::{Select, Statement, aliased, name, nested};

struct Columns<'a> {
    writer: &'a Writer<'a>,
    request: &'a Request,
    formulas: Formulas<'a>,
    /// For each output, its name inside the statement.
    aliases: &'a [String],
}

impl Writer<'_> {
    pub(super) fn result(&self, request: &Request) -> Result<Statement, Error> {
        let partition = request.share_partition();
        let adds_up = request.share.is_some() || request.query.drivers;
        let purpose = if adds_up { Use::Totalled(&partition) } else { Use::Shown };
        let grouped = self.node(&plan(self.inputs, request)?, purpose)?;
        let with_offsets = self.keys_with_offsets(request)?;
        let aliases = aliases(request, &grouped, &with_offsets);
        let keys = &aliases[..request.keys.len()];
        let mut ranked_within = request.within.clone();
        // Each bucket of a series has its own ranking of the groups.
        let buckets = (0..keys.len())
            .filter(|at| request.keys[*at].grain().is_some() && !request.within.contains(at));
        ranked_within.extend(
            buckets.filter(|_| request.groups().any(|(at, _)| !request.within.contains(&at))),
        );
        let formulas =
            Formulas { grouped: &grouped, keys, ranked_within: picked(keys, &ranked_within) };
        let columns = Columns { writer: self, request, formulas, aliases: &aliases };

        let pairs = || request.outputs.iter().zip(&aliases);
        let mut select = Select { group_by: keys.to_vec(), ..Select::default() };
        select.columns = each(pairs(), |(output, alias)| {
            columns.column(output.role).map(|sql| renamed(&sql, alias))
        })?;
        let standing = Standing::new(request, &columns.formulas, &|role| columns.alias(role))?;
        let mut outer = Select { order_by: standing.order, ..Select::default() };
        match request.query.limit {
            limit if request.within.is_empty() || limit == 0 => outer.limit = limit,
            limit => (outer.first_by, outer.limit_each) = (picked(keys, &request.within), limit),
        }
        // HAVING would take groups out of the totals that shares are of, and out of ranks.
        let tests_late =
            !standing.tests.is_empty() && (adds_up || request.formulas().any(|it| it.ranks()));
        let is_renamed = pairs().any(|(output, alias)| name(&output.name) != *alias);
        if !tests_late && !is_renamed && standing.unshown.is_empty() {
            return grouped.read(Select {
                columns: select.columns,
                group_by: select.group_by,
                having: standing.tests,
                ..outer
            });
        }
        select.columns.extend(standing.unshown);
        outer.conditions = standing.tests;
        outer.columns = Vec::from_iter(pairs().map(|(output, alias)| match output.role {
            Role::Key(key) if with_offsets.contains(&key) => {
                aliased(&format!("formatDateTime({alias}, '%F %T %z')"), &output.name)
            }
            _ => aliased(alias, &output.name),
        }));
        Ok(grouped.read(select)?.under(outer))
    }

    /// The keys of which two buckets could have the same local time, so that each needs its offset from UTC.
    fn keys_with_offsets(&self, request: &Request) -> Result<Vec<usize>, Error> {
        let short = (0..request.keys.len())
            .filter(|at| request.keys[*at].grain().is_some_and(|it| it <= Unit::Hour));
        let short: Vec<_> = short.collect();
        if short.is_empty() || request.rows.time.is_none() {
            return Ok(Vec::new());
        }
        let clock = self.binder(&request.rows, request.period)?.clock(&Value::of(Op::Time))?;
        Ok(if clock.repeats_an_hour(request.period) { short } else { Vec::new() })
    }
}

/// Like [`aliased`], for a name that is quoted already.
fn renamed(sql: &str, alias: &str) -> String {
    if sql == alias { sql.to_owned() } else { format!("{sql} AS {alias}") }
}

/// In ClickHouse an alias hides a column of the same name, even in WHERE. An output that is named
/// like a column in use goes by another name until an outer SELECT renames it.
fn aliases(request: &Request, grouped: &Grouped, with_offsets: &[usize]) -> Vec<String> {
    let mut taken = grouped.names_in_use();
    let aliases = request.outputs.iter().map(|output| {
        let mut alias = output.name.clone();
        let is_taken = match output.role {
            Role::Key(key) if with_offsets.contains(&key) => true,
            Role::Key(key) if grouped.keys[key] == name(&alias) => false,
            // The statement's own names begin with an underscore.
            _ => taken.contains(&alias) || alias.starts_with('_'),
        };
        while is_taken
            && (taken.contains(&alias) || request.outputs.iter().any(|it| it.name == alias))
        {
            alias.push('_');
        }
        taken.insert(alias.clone());
        name(&alias)
    });
    aliases.collect()
}

impl Columns<'_> {
    fn alias(&self, role: Role) -> String {
        let mut pairs = self.request.outputs.iter().zip(self.aliases);
        pairs
            .find(|(output, _)| output.role == role)
            .map(|(_, alias)| alias.clone())
            .unwrap_or_default()
    }

    /// A figure over all rows, each once, for groups that overlap and so don't add up to it.
    fn over_all_rows(&self, role: Role) -> Result<String, Error> {
        let whole = self.request.ungrouped()?;
        let output = whole.outputs.iter().filter(|output| output.role == role);
        Ok(nested(
            self.writer
                .result(&whole)?
                .under(Select::of(output.map(|output| name(&output.name))))
                .text,
        ))
    }

    fn column(&self, role: Role) -> Result<String, Error> {
        let (request, formulas) = (self.request, &self.formulas);
        let formula = |index: usize| &request.measures[index].formula;
        let fraction = |part: Role, whole: String| {
            format!("toFloat64({}) / nullIf(toFloat64({whole}), 0)", self.alias(part))
        };
        let window = || over(&picked(formulas.keys, &request.share_partition()), "");
        Ok(match role {
            Role::Key(index) => formulas.grouped.keys[index].clone(),
            Role::Value(index) => formulas.value(formula(index), Side::Current),
            Role::Previous(index) => formulas.value(formula(index), Side::Previous),
            Role::Share(index) if request.share == Some(Share::Unfiltered) => {
                fraction(Role::Value(index), formulas.value(formula(index), Side::Whole))
            }
            Role::Share(index) if request.groups_overlap() => {
                fraction(Role::Value(index), self.over_all_rows(Role::Value(index))?)
            }
            Role::PartOfChange(index) if request.groups_overlap() => {
                fraction(Role::Change(index), self.over_all_rows(Role::Change(index))?)
            }
            Role::Share(index) => {
                fraction(Role::Value(index), formulas.total(formula(index), &window()))
            }
            Role::Change(index) => format!(
                "{} - {}",
                self.alias(Role::Value(index)),
                self.alias(Role::Previous(index))
            ),
            Role::RelativeChange(index) => {
                fraction(Role::Change(index), format!("abs({})", self.alias(Role::Previous(index))))
            }
            Role::PartOfChange(index) => {
                let change = Role::Change(index);
                fraction(change, format!("sum({}) {}", self.alias(change), window()))
            }
        })
    }
}
