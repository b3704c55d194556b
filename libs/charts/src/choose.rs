//! Chooses a compiled result's chart, and its other views, from the shape of its query.

use plumbline_context::Context;
use plumbline_proto::{Chart, Receipt, cell};
use plumbline_semantic::{Role, Scale, Sheet, Timeline};
use serde_json::json;

use crate::field::unreserved;
use crate::points::{Point, Table, distinct};
use crate::views::{Axis, View};
use crate::{CUT_SHORT, SCHEMA, one_line};

const MOST_BARS: usize = 40;
const MOST_SERIES: usize = 8;
const MOST_SLICES: usize = 8;
const MOST_COLUMNS: usize = 120;
const MOST_GRID_SIDE: usize = 40;
const MOST_METRICS: usize = 4;
/// The views after the first are left out once a chart has this many marks.
const MOST_POINTS: usize = 1_500;

/// None for a result that a chart would add nothing to, such as one figure or a list of rows.
pub fn of_query(context: &Context, receipt: &Receipt) -> Option<Chart> {
    let compiled = receipt.compiled.as_ref()?;
    let has_figures = receipt.rows.len() > 1 || receipt.columns.len() > 1;
    if compiled.no_data || receipt.rows.is_empty() || !has_figures {
        return None;
    }
    let table = Table::new(Sheet::of(context, receipt).filter(|sheet| sheet.metrics() > 0)?);
    let (kind, views) = choose(&table)?;
    let mut views = views.into_iter().filter(View::has_marks);
    let first = views.next()?;
    // A funnel's labels each repeat the steps before.
    let title =
        one_line(&if kind == "funnel" { "Funnel".into() } else { table.sheet.title() }, 160);
    let with_title = |view: &View| {
        let cut = receipt.truncated.then(|| CUT_SHORT.to_owned());
        let notes: Vec<_> = view.notes.iter().cloned().chain(cut).collect();
        let mut spec = view.spec.clone();
        spec["title"] = json!({"text": unreserved(&title)});
        if !notes.is_empty() {
            spec["title"]["subtitle"] = json!(notes);
        }
        spec
    };
    let (mut others, mut points) = (Vec::new(), first.values.len());
    for view in views {
        let mut spec = with_title(&view);
        if view.values != first.values {
            points += view.values.len();
            spec["data"] = view.data();
        }
        if points <= MOST_POINTS {
            others.push(json!({"name": view.name, "spec": spec}));
        }
    }
    let mut spec = with_title(&first);
    spec["$schema"] = json!(SCHEMA);
    spec["data"] = first.data();
    spec["usermeta"] = json!({"kind": kind, "name": first.name, "views": others});
    Some(Chart::new(receipt.id.clone(), title, serde_json::from_value(spec).ok()?))
}

fn choose(table: &Table) -> Option<(&'static str, Vec<View>)> {
    let sheet = &table.sheet;
    if let Some(periods) = sheet.periods() {
        let mut views = comparison(table, &periods);
        if sheet.explains_change() {
            views.rotate_left(1);
            return Some(("contribution", views));
        }
        return Some(("comparison", views));
    }
    if let Some(steps) = sheet.funnel_steps().filter(|_| table.height() <= MOST_SERIES / 2)
        && let Some(view) = funnel(table, &steps)
    {
        return Some(("funnel", vec![view]));
    }
    if table.height() < 2 {
        return None;
    }
    if let Some(view) = cohorts(table).filter(|_| !sheet.is_selection()) {
        return Some(("cohort", vec![view]));
    }
    let has_shares = sheet.column(Role::Share(0)).is_some();
    Some(match table.timeline.as_ref().filter(|_| !sheet.is_selection()) {
        Some(timeline) => ("series", series(table, timeline)),
        None => (if has_shares { "share" } else { "ranking" }, ranking(table)),
    })
}

/// The columns to draw, each in a view of its own. The one that the query is about comes first.
fn figures(sheet: &Sheet) -> Vec<usize> {
    let of_each = (0..sheet.metrics()).flat_map(|it| [Role::Share(it), Role::Value(it)]);
    let mut roles: Vec<_> = of_each.collect();
    if let Some(Role::Value(first) | Role::Share(first)) = sheet.ranked_by() {
        roles.rotate_left(2 * first);
    }
    roles.into_iter().filter_map(|role| sheet.column(role)).take(MOST_METRICS).collect()
}

fn axis(sheet: &Sheet, column: usize) -> Axis {
    Axis { title: sheet.heading(column), scale: sheet.scale(column) }
}

fn first_rows(table: &Table, most: usize) -> (usize, Option<String>) {
    let all = table.height();
    (all.min(most), (all > most).then(|| format!("The first {most} of {all} rows.")))
}

fn bars_of(table: &Table, column: usize) -> (Vec<Point>, Option<String>) {
    let (names, (rows, note)) = (table.names(&table.sheet.keys()), first_rows(table, MOST_BARS));
    ((0..rows).map(|row| table.point(row, column, &names[row], "")).collect(), note)
}

fn ranking(table: &Table) -> Vec<View> {
    let (sheet, mut views) = (&table.sheet, Vec::new());
    for column in figures(sheet) {
        let ((points, note), axis) = (bars_of(table, column), axis(sheet, column));
        views.push(View::bars(&axis.title, &points, &axis).noting(note));
        // Slices must make up the whole, so no group can be missing or counted twice.
        let total: f64 = points.iter().filter_map(Point::number).sum();
        if sheet.column(Role::Share(0)) == Some(column)
            && sheet.has_one_whole()
            && table.height() <= MOST_SLICES
            && points.iter().all(|it| it.number().is_some_and(|share| share >= 0.0))
            && (total - 1.0).abs() < 1e-6
        {
            views.push(View::pie("Pie", &points));
        }
    }
    views
}

/// Both periods side by side, and then the change, for each metric.
fn comparison(table: &Table, [before, now]: &[String; 2]) -> Vec<View> {
    let (sheet, keys, mut views) = (&table.sheet, table.sheet.keys(), Vec::new());
    let (names, (rows, note)) = (table.names(&keys), first_rows(table, MOST_BARS / 2));
    for metric in 0..sheet.metrics().min(MOST_METRICS) {
        let roles = [Role::Previous(metric), Role::Value(metric), Role::Change(metric)];
        let [Some(previous), Some(value), Some(change)] = roles.map(|it| sheet.column(it)) else {
            continue;
        };
        let named = |name: &str| match sheet.metrics() {
            1 => name.to_owned(),
            _ => format!("{}: {}", sheet.metric_label(metric), name.to_lowercase()),
        };
        let pair = |row: usize| {
            [(previous, before), (value, now)].map(|(column, period)| match keys.is_empty() {
                true => table.point(row, column, period, ""),
                false => table.point(row, column, &names[row], period),
            })
        };
        let points: Vec<_> = (0..rows).flat_map(pair).collect();
        let both = View::bars(&named("Both periods"), &points, &axis(sheet, value));
        views.push(both.noting(note.clone()));
        if !keys.is_empty() {
            let (points, note) = bars_of(table, change);
            let title = format!("Change in {}", sheet.heading(value).to_lowercase());
            let axis = Axis { title, ..axis(sheet, change) };
            views.push(View::changes(&named("Change"), &points, &axis).noting(note));
        }
    }
    views
}

fn funnel(table: &Table, steps: &[String]) -> Option<View> {
    let (sheet, groups) = (&table.sheet, table.names(&table.sheet.keys()));
    let columns = (0..steps.len()).map(|step| sheet.column(Role::Value(step)));
    let columns: Vec<_> = columns.collect::<Option<_>>()?;
    let scale = sheet.scale(columns[0]);
    let mut points = Vec::new();
    for (n, (step, column)) in steps.iter().zip(&columns).enumerate() {
        let label = one_line(&format!("{}. {step}", n + 1), 120);
        points.extend((0..table.height()).map(|it| table.point(it, *column, &label, &groups[it])));
    }
    let is_alike = columns.iter().all(|column| sheet.scale(*column) == scale);
    let axis = Axis { title: "Reached the step".to_owned(), scale };
    is_alike.then(|| View::bars("Funnel", &points, &axis))
}

/// A row for each cohort, and a column for each age. The ages are a key, or several retentions.
fn cohorts(table: &Table) -> Option<View> {
    let (sheet, keys) = (&table.sheet, table.sheet.keys());
    let cohort = table.timeline.as_ref()?.column;
    let (names, rows) = (table.names(&[cohort]), 0..table.height());
    let mut points = Vec::new();
    let across = if let Some(age) = sheet.age().filter(|_| keys.len() == 2) {
        let (ages, column) = (table.names(&[age]), *figures(sheet).first()?);
        let number = |row: &usize| cell(&sheet.receipt.rows[*row], age)?.parse::<i64>().ok();
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(number);
        points.extend(rows.into_iter().map(|it| table.point(it, column, &names[it], &ages[it])));
        sheet.heading(age)
    } else {
        let lengths = sheet.retention_lengths().filter(|_| keys.len() == 1)?;
        for (metric, length) in lengths.iter().enumerate() {
            let column = sheet.column(Role::Value(metric))?;
            points.extend(rows.clone().map(|it| table.point(it, column, &names[it], length)));
        }
        String::new()
    };
    let mut by_time: Vec<_> = points.iter().collect();
    by_time.sort_by_key(|point| point.place);
    let cohorts = distinct(by_time.iter().map(|point| &point.label));
    let ages = distinct(points.iter().map(|point| &point.series));
    (cohorts.len().max(ages.len()) <= MOST_GRID_SIDE)
        .then(|| View::grid("Grid", &points, &cohorts, &across))
}

fn series(table: &Table, timeline: &Timeline) -> Vec<View> {
    let (sheet, columns) = (&table.sheet, figures(&table.sheet));
    let others: Vec<_> = sheet.keys().into_iter().filter(|it| *it != timeline.column).collect();
    let groups = table.names(&others);
    let points_of = |column: usize, name: Option<&str>| -> Vec<Point> {
        let point = |(row, place): (usize, &usize)| {
            table.point(row, column, &timeline.buckets[*place].name, name.unwrap_or(&groups[row]))
        };
        timeline.place_of_row.iter().enumerate().map(point).collect()
    };
    let (Some(first), mut views) = (columns.first(), Vec::new()) else { return Vec::new() };
    let scale = sheet.scale(*first);
    // Only figures in one known unit can share an axis.
    if others.is_empty()
        && columns.len() > 1
        && scale != Scale::Plain(None)
        && columns.iter().all(|column| sheet.scale(*column) == scale)
    {
        let all = columns.iter().flat_map(|it| points_of(*it, Some(&sheet.heading(*it))));
        let axis = Axis { title: String::new(), scale };
        views.push(View::lines("Together", &all.collect::<Vec<_>>(), &axis, timeline));
    }
    for column in &columns {
        let ((points, note), axis) = (largest(points_of(*column, None)), axis(sheet, *column));
        let name = if columns.len() == 1 { "Line" } else { &axis.title };
        views.push(View::lines(name, &points, &axis, timeline).noting(note.clone()));
        let bars = timeline.buckets.len() * distinct(points.iter().map(|it| &it.series)).len();
        if columns.len() == 1 && bars <= MOST_COLUMNS {
            views.push(View::columns("Bars", &points, &axis, timeline).noting(note));
        }
    }
    views
}

/// The series that reach furthest from zero, if there are too many to tell apart.
fn largest(mut points: Vec<Point>) -> (Vec<Point>, Option<String>) {
    let mut by_size: Vec<_> = points.iter().collect();
    let size = |point: &Point| point.number().unwrap_or_default().abs();
    by_size.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let all = distinct(by_size.iter().map(|point| &point.series));
    if all.len() <= MOST_SERIES {
        return (points, None);
    }
    let note = format!("The {MOST_SERIES} of {} groups that have the largest peaks.", all.len());
    let kept: Vec<_> = all[..MOST_SERIES].iter().map(|name| (*name).to_owned()).collect();
    points.retain(|point| kept.contains(&point.series));
    (points, Some(note))
}
