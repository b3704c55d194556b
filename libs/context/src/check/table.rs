//! A table file on its own, apart from its metrics.

use jiff::civil::Date;

use super::{exists, fragment, unique};
use crate::report::{Place, Report};
use crate::{Dimension, Source, Status, Table};
use plumbline_sql_lexer::{columns, in_word};

pub fn check(table: &Table, report: &mut Report) {
    let file = Place::of(&table.file);
    let own = (file.key("table"), &table.table);
    for (place, name) in file.each("rollups", &table.rollups).into_iter().chain([own]) {
        let parts: Vec<_> = name.split('.').collect();
        let is_name = |part: &&str| !part.is_empty() && !part.contains(['`', '"']);
        if parts.len() != 2 || !parts.iter().all(is_name) {
            let message = format!("`{name}` is no table name.");
            report.error(&place, message, "Write `database.table`, without quotes.");
        }
    }
    combinations(&file, table, report);
    fragments(&file, table).iter().for_each(|(place, sql)| fragment::check(place, sql, report));
    dimensions(&file, &table.dimensions, report);
    unique("segment", &file.each("segments", &table.segments), |segment| &segment.name, report);
    joins(&file, table, report);
    amounts(&file, table, report);
    caveats(&file, table, report);
    let periods = table.calendar.iter().flat_map(|it| file.each("calendar/periods", &it.periods));
    for (place, name) in periods.chain(file.each("partitioned_by", &table.partitioned_by)) {
        exists(&place, "dimension", name, table.dimensions.iter().map(|d| &d.name), report);
    }
    let record = table.record.iter();
    for (key, name) in
        record.flat_map(|it| [("record/key", &it.key), ("record/display", &it.display)])
    {
        if let Some(name) = name {
            exists(
                &file.key(key),
                "dimension",
                name,
                table.dimensions.iter().map(|d| &d.name),
                report,
            );
        }
    }
}

/// Keys that need or exclude others.
fn combinations(file: &Place, table: &Table, report: &mut Report) {
    let is_deprecated = table.status == Status::Deprecated;
    let mut refuse = |is_wrong: bool, key: &str, message: &str, fix: &str| {
        if is_wrong {
            report.error(&file.key(key), message, fix);
        }
    };
    refuse(
        is_deprecated && table.use_instead.is_none(),
        "status",
        "A deprecated table names what replaced it.",
        "Add `use_instead: database.table`.",
    );
    refuse(
        !is_deprecated && table.use_instead.is_some(),
        "use_instead",
        "Only a deprecated table has `use_instead`.",
        "Add `status: deprecated`, or remove it.",
    );
    refuse(
        table.source == Source::Postgres && !table.metrics.is_empty(),
        "metrics",
        "A PostgreSQL table carries no metrics.",
        "Describe the figures in the domain's guide.md.",
    );
    refuse(
        table.dedupe_latest.is_some() && table.grain.is_empty(),
        "dedupe_latest",
        "De-duplicating needs to know which rows are the same.",
        "Add `grain`.",
    );
    refuse(
        table.record.as_ref().is_some_and(|it| it.display.is_some() && it.key.is_none()),
        "record/display",
        "Two records can have the same name, so a display name needs a key.",
        "Add `key`.",
    );
    refuse(
        table.snapshot.is_some() && table.time.is_none(),
        "snapshot",
        "A snapshot needs a time.",
        "Add `time`.",
    );
    refuse(
        table.calendar.is_some() && table.time.is_none(),
        "calendar",
        "A calendar needs a time.",
        "Add `time`.",
    );
    refuse(
        table.freshness.is_some() && table.time.is_none(),
        "freshness",
        "Freshness needs a time.",
        "Add `time`.",
    );
    refuse(
        table.freshness.is_some() && table.freshness_limit().is_none(),
        "freshness",
        "This is no length of time.",
        "Write minutes, hours or days, such as `90m`, `26h` or `2d`.",
    );
}

pub(super) fn fragments<'a>(file: &Place, table: &'a Table) -> Vec<(Place, &'a String)> {
    let mut all = file.each("grain", &table.grain);
    all.extend(table.snapshot.iter().flat_map(|s| file.each("snapshot/entity", &s.entity)));
    all.extend(table.record.iter().flat_map(|record| file.each("record/show", &record.show)));
    let mut add = |parent: &Place, key: &str, sql: Option<&'a String>| {
        all.extend(sql.map(|sql| (parent.key(key), sql)));
    };
    add(file, "time", table.time.as_ref());
    add(file, "filter", table.filter.as_ref());
    add(file, "dedupe_latest", table.dedupe_latest.as_ref());
    add(file, "validity/from", table.validity.as_ref().map(|it| &it.from));
    add(file, "validity/until", table.validity.as_ref().map(|it| &it.until));
    for (place, join) in file.each("joins", &table.joins) {
        add(&place, "filter", join.filter.as_ref());
        join.on
            .iter()
            .flat_map(|(own, other)| [own, other])
            .for_each(|sql| add(&place, "on", Some(sql)));
    }
    for (place, amount) in file.each("amounts", &table.amounts) {
        add(&place, "raw", Some(&amount.raw));
        add(&place, "decimals", Some(&amount.decimals));
    }
    for (place, segment) in file.each("segments", &table.segments) {
        add(&place, "filter", Some(&segment.filter));
    }
    for (place, metric) in file.each("metrics", &table.metrics) {
        add(&place, "expr", metric.expr.as_ref());
        add(&place, "derived", metric.derived.as_ref());
        add(&place, "filter", metric.filter.as_ref());
        add(&place, "time", metric.time.as_ref());
    }
    for (place, check) in file.each("checks", &table.checks) {
        add(&place, "not_null", check.not_null.as_ref());
        add(&place, "column", check.column.as_ref());
    }
    all
}

pub fn dimensions(file: &Place, dimensions: &[Dimension], report: &mut Report) {
    let dimensions = file.each("dimensions", dimensions);
    unique("dimension", &dimensions, |dimension| &dimension.name, report);
    for (place, dimension) in dimensions {
        dimension.expr.iter().for_each(|sql| fragment::check(&place.key("expr"), sql, report));
        for (name, _) in dimension.groups.iter().filter(|(_, members)| members.is_empty()) {
            let message = format!("The group `{name}` has no values.");
            report.error(&place.key("groups").key(name), message, "List its stored values.");
        }
    }
}

/// Expressions refer to joins and amounts by a bare word.
fn word(place: &Place, name: &str, report: &mut Report) {
    let starts_with_digit = name.starts_with(|c: char| c.is_ascii_digit());
    if starts_with_digit || !name.chars().all(in_word) || columns(name) != [name] {
        let fix = "Use letters, digits and `_`, start with a letter, and avoid SQL keywords.";
        report.error(&place.key("name"), format!("SQL can't refer to `{name}`."), fix);
    }
}

fn joins(file: &Place, table: &Table, report: &mut Report) {
    let joins = file.each("joins", &table.joins);
    unique("join", &joins, |join| &join.name, report);
    for (index, (place, join)) in joins.iter().enumerate() {
        word(place, &join.name, report);
        if join.on.is_empty() {
            report.error(
                &place.key("on"),
                "A join needs a key.",
                "Write `on: {column_here: column_there}`.",
            );
        }
        for column in &join.ignore_case {
            exists(
                &place.key("ignore_case"),
                "key of the other table",
                column,
                join.on.values(),
                report,
            );
        }
        let is_read = |name: &str| {
            let prefix = format!("{name}.");
            join.on
                .keys()
                .any(|sql| sql.contains(&prefix) && columns(sql).iter().any(|c| c == name))
        };
        if let Some(later) = table.joins[index..].iter().find(|other| is_read(&other.name)) {
            let message = format!("This key reads `{}`, which isn't joined yet.", later.name);
            report.error(
                &place.key("on"),
                message,
                "On the left, use this table or an earlier join.",
            );
        }
    }
}

fn amounts(file: &Place, table: &Table, report: &mut Report) {
    let amounts = file.each("amounts", &table.amounts);
    unique("amount", &amounts, |amount| &amount.name, report);
    for (place, amount) in amounts {
        word(&place, &amount.name, report);
        if [&amount.raw, &amount.decimals].iter().any(|sql| columns(sql).contains(&amount.name)) {
            let message = format!("The amount `{}` is named like a column.", amount.name);
            report.error(&place.key("name"), message, "Give it a name of its own.");
        }
    }
}

fn caveats(file: &Place, table: &Table, report: &mut Report) {
    for (place, caveat) in file.each("caveats", &table.caveats) {
        let [from, to] = [("from", &caveat.from), ("to", &caveat.to)].map(|(key, text)| {
            let text = text.as_ref()?;
            let day = text.parse::<Date>().ok().filter(|_| text.len() == 10);
            if day.is_none() {
                report.error(&place.key(key), format!("`{text}` is no date."), "Write YYYY-MM-DD.");
            }
            day
        });
        if from.zip(to).is_some_and(|(from, to)| from > to) {
            report.error(&place.key("to"), "The caveat ends before it begins.", "Swap the dates.");
        }
        for (place, name) in place.each("metrics", &caveat.metrics) {
            exists(&place, "metric", name, table.metrics.iter().map(|metric| &metric.name), report);
        }
    }
}
