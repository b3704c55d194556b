//! What to run, again and again, to see that a table's data still fits its file.

use plumbline_proto::{Error, ProfileWatch};

use crate::resolve::dimension;
use crate::sql::{Select, Unnested, aliased, dimension_sql, name};
use crate::table::{Reading, Source};
use crate::{About, CheckKind, CheckPlan, Facts, Setting, check_sql};

/// A dimension with more values than this is open-ended.
const MOST_VALUES: usize = 100;
const MOST_VALUE_CHARS: usize = 100;

/// A table's checks, with each metric run once: over time, if it has one.
pub fn probes(setting: &Setting, table: &str, facts: &Facts) -> Result<Vec<CheckPlan>, Error> {
    let mut probes: Vec<CheckPlan> = Vec::new();
    for mut probe in check_sql(setting, table, facts)? {
        if let (About::Metric(metric), CheckKind::Metric(query)) = (&probe.about, &probe.kind) {
            if !query.group_by.is_empty() {
                continue;
            }
            probe.description = format!("metric {metric} runs");
        }
        probes.retain(|other| other.description != probe.description);
        probes.push(probe);
    }
    Ok(probes)
}

/// A statement whose one row has the count of rows, then each column's
/// count of NULLs, then each dimension's values as a JSON array, or NULL if they are many.
pub fn profile_sql(
    setting: &Setting,
    watch: &ProfileWatch,
    facts: &Facts,
) -> Result<String, Error> {
    let source = Source::new(setting.context, setting.table(&watch.table)?, facts);
    let table = &source.table;
    let mut cells = vec!["count()".to_owned()];
    cells.extend(watch.columns.iter().map(|column| format!("countIf(isNull({}))", name(column))));
    for wanted in &watch.dimensions {
        let dimension = dimension(table, wanted)?;
        let text = format!("ifNull(toString({}), '')", dimension_sql(dimension));
        let text = if dimension.ignore_case { format!("lowerUTF8({text})") } else { text };
        let value = format!("substringUTF8({text}, 1, {MOST_VALUE_CHARS})");
        let (value, combinator) =
            Unnested::of(&value).map_or((value, ""), |it| (it.mapped(), "Array"));
        let values = format!("groupUniqArray{combinator}({})({value})", MOST_VALUES + 1);
        cells.push(format!("if(length({values}) > {MOST_VALUES}, NULL, toJSONString({values}))"));
    }
    let columns = cells.iter().zip(0..).map(|(sql, index)| aliased(sql, &format!("_cell{index}")));
    Ok(source.read(Select::of(columns), Reading::Loose)?.text)
}
