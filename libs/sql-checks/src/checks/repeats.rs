//! A join that repeats rows before they are added up. Each source's rows are tagged, and the tags
//! are counted in each group, with and without their repeats.

use std::collections::BTreeSet;

use plumbline_proto::SqlCheck;
use plumbline_sql::outline::Select;
use plumbline_sql::outline::expr;

use super::joins::{self, Counted, tag, tagged};
use super::{Case, Checked, passed, wrong};
use crate::Warehouse;
use crate::prober::Prober;
use crate::statement::syntax::{Argument, aggregate_calls, append_items};

/// An aggregate, which is right if the rows of any one of its `units` occur once.
struct Total {
    text: String,
    /// Each as a message names it, with the place of its two counts among the probe's columns.
    units: Vec<(String, usize)>,
    /// It is also right if each group has only one of the units, since it then counts its matches.
    is_per_unit: bool,
    counts_rows: bool,
}

struct Probe {
    /// Its first column is the number of groups.
    sql: String,
    totals: Vec<Total>,
    is_root: bool,
}

pub async fn check(case: &Case<'_>, prober: &mut Prober<'_, impl Warehouse>) -> Checked {
    let (probes, joins) = probes(case);
    // An outer query may add up what a join has repeated, which only the lints can see.
    let mut conclusive = joins == 1;
    for Probe { sql, totals, is_root } in &probes {
        let counts = prober.counts(sql.clone()).await?;
        for Total { text, units, is_per_unit, counts_rows } in totals {
            let repeats = |(_, at): &(String, usize)| {
                counts[*at] > counts[at + 1] && !(*is_per_unit && counts[at + 1] == counts[0])
            };
            if let Some((name, at)) = units.first().filter(|_| units.iter().all(repeats)) {
                return Ok(Some(wrong(format!(
                    "A join repeats rows before {text} adds them up: {} {name} become {}. Join on the \
                     whole key, reduce the other side to one row for each key first, or test it with IN.",
                    counts[at + 1],
                    counts[*at]
                ))));
            }
            conclusive &= *is_root && !(*counts_rows && units.iter().any(repeats));
        }
    }
    Ok((!probes.is_empty()).then(|| SqlCheck { conclusive, ..passed() }))
}

/// With the number of SELECTs that have a join.
fn probes(case: &Case) -> (Vec<Probe>, usize) {
    let mut joined = case.statement.selects();
    joined.retain(|select| select.sources.len() + select.array_joins.len() > 1);
    (joined.iter().filter_map(|select| probe(case, select)).collect(), joined.len())
}

fn probe(case: &Case, select: &Select) -> Option<Probe> {
    let statement = &case.statement;
    let (mut totals, mut counts, mut places) = (Vec::new(), Vec::new(), BTreeSet::new());
    let elements: Vec<_> = select.array_joins.iter().filter_map(|it| it.name()).collect();
    for item in &select.items {
        for call in aggregate_calls(item.expr).iter().filter(|call| call.adds_up()) {
            let argument = Argument::of(call);
            let mut read = argument.values.iter().flat_map(|it| expr::references(it));
            if read.any(|it| {
                elements.contains(&it.name) || it.qualifier.is_some_and(|it| elements.contains(&it))
            }) {
                continue;
            }
            let counts_rows = argument.counts_rows() || call.name.starts_with("count");
            let units: Vec<Counted> = match joins::counted(case, select, item) {
                Some(counted) if counts_rows => vec![counted],
                _ if counts_rows && counts_pairs(case, select) => continue,
                _ if counts_rows => (0..select.sources.len()).map(Counted::Source).collect(),
                _ => {
                    let read =
                        argument.values.iter().flat_map(|it| statement.sources_read(select, it));
                    read.collect::<BTreeSet<_>>().into_iter().map(Counted::Source).collect()
                }
            };
            let tests = argument.conditions().into_iter();
            let tests: String = tests.map(|it| format!(" AND ({})", statement.text(it))).collect();
            let mut unit = |unit: Counted| {
                let (name, key, exists) = match unit {
                    Counted::Source(at) => {
                        places.insert(at);
                        let name =
                            format!("rows of {}", joins::name(statement, &select.sources[at]));
                        (name, tag(at), format!("notEmpty({})", tag(at)))
                    }
                    Counted::Key(key) => {
                        (format!("values of {key}"), key.clone(), format!("isNotNull({key})"))
                    }
                };
                counts.extend([
                    format!("countIf({exists}{tests})"),
                    format!("uniqExactIf({key}, {exists}{tests})"),
                ]);
                (name, counts.len() - 1)
            };
            totals.push(Total {
                text: format!("{}({})", call.name, statement.text(call.arguments)),
                units: units.into_iter().map(&mut unit).collect(),
                is_per_unit: !select.group_by.is_empty()
                    && (counts_rows || !call.name.starts_with("sum")),
                counts_rows,
            });
        }
    }
    let items: Vec<_> =
        counts.iter().enumerate().map(|(at, it)| format!("{it} AS _count_{at}")).collect();
    let sums: String = (0..counts.len()).map(|at| format!(", sum(_count_{at})")).collect();
    let mut edits: Vec<_> = places.into_iter().map(|at| tagged(statement, select, at)).collect();
    edits.push(append_items(select, &items));
    let (with, body) = (statement.with_clause(select), statement.body(select, &edits));
    let sql = format!("{with}SELECT count(){sums} FROM ({body})");
    (!counts.is_empty()).then(|| Probe { sql, totals, is_root: statement.is_root(select) })
}

/// Whether a count may well be of the joined rows themselves: of elements, or of a table's pairs.
fn counts_pairs(case: &Case, select: &Select) -> bool {
    let bases = select.sources.iter().filter_map(|source| case.statement.base_of(source));
    let bases: Vec<_> = bases.map(|known| &known.file.table).collect();
    !select.array_joins.is_empty() || BTreeSet::from_iter(&bases).len() < bases.len()
}
