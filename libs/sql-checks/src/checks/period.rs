//! A period other than the one asked for. Periods are compared by the rows that they pick, so the
//! way in which a condition is written doesn't matter.

use jiff::Span;
use jiff::civil::{Date, DateTime, Time};
use plumbline_proto::{Grain, Period, cell};
use plumbline_question_parser::{Bounds, Mention};
use plumbline_sql::outline::expr::calls;
use plumbline_sql::quote_text;

use super::windows::{self, Window};
use super::{Case, Checked, passed, wrong};
use crate::Warehouse;
use crate::prober::{Prober, Tried, Unchecked};
use crate::statement::syntax::{clause, texts};
use crate::wording::Words;

/// After these words, a year or "may" is a period.
const PREPOSITIONS: &str = "in for during on over from since between and or vs versus with to than of \
    through until before after";
/// After these, the period that is meant may be a part of the phrase's, or reach up to it.
const LOOSENERS: &str = "of by at early mid late around spring summer autumn fall winter \
    hours days weeks months";
/// With one of these words, "from May to June" may compare the two months.
const CHANGES: &str =
    "change growth grow grew rise rose fall fell drop increase decrease differ compare";

/// A window that picks exactly the rows of the one period that was asked for.
pub struct Matched {
    pub window: Window,
    pub period: Period,
}

struct Wanted<'a> {
    /// For each meaning: what it covers at least, and at most.
    meanings: Vec<(Bounds, Bounds)>,
    words: &'a str,
    /// Any window that overlaps it will do.
    is_loose: bool,
    /// The question is about the period's last moment.
    is_end: bool,
}

/// How a window's rows compare with those of one meaning of a phrase.
#[derive(Clone, Copy)]
struct Overlap {
    missing: u64,
    within: u64,
}

struct Measured {
    rows: u64,
    first: String,
    last: String,
    /// By phrase, then by meaning.
    overlaps: Vec<Vec<Overlap>>,
}

pub async fn check(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    matched: &mut Vec<Matched>,
) -> Checked {
    let wanted = wanted(case);
    if wanted.is_empty() {
        return Ok(None);
    }
    let (mut windows, has_others) = windows::all(&case.statement);
    if windows.is_empty() {
        windows.extend(all_time(case, &wanted));
    }
    let (zone, mut is_met, mut stray) = (zone(case), vec![false; wanted.len()], None);
    for window in &windows {
        let measured = measure(case, prober, window, &wanted, &zone).await?;
        let met = measured.meets(case, window, &wanted);
        if let [only] = &wanted[..]
            && zone == case.asked.timezone
            && let Some(period) = measured.period(case, window, only)
        {
            matched.push(Matched { window: window.clone(), period });
        }
        met.iter().for_each(|at| is_met[*at] = true);
        if met.is_empty() && !window.is_divided {
            stray.get_or_insert((window, measured));
        }
    }
    // A statement may answer for one of several periods, and another statement for the rest.
    let unmet = is_met.iter().position(|is_met| !is_met);
    let Some((at, (window, measured))) = unmet.zip(stray) else {
        return Ok(is_met.contains(&true).then(passed));
    };
    if has_others {
        return Err(Unchecked::because("one of its conditions on time could not be followed"));
    }
    Ok(Some(wrong(measured.explain(window, &wanted[at], at, &zone))))
}

fn wanted<'a>(case: &'a Case) -> Vec<Wanted<'a>> {
    let question = case.asked.question;
    let wanted = |mention: &'a Mention| {
        let (words, lead) =
            (&question[mention.at.clone()], Words::new(&question[..mention.at.start]));
        let last = |count: usize| lead.plain[lead.plain.len().saturating_sub(count)..].join(" ");
        let before = Words::new(&last(1));
        let is_year = words.bytes().all(|byte| byte.is_ascii_digit());
        let is_introduced = lead.plain.is_empty() || before.has_any(PREPOSITIONS);
        // In a follow-up, the year may be that of an earlier question.
        let is_unsure = mention.is_floating && !case.asked.earlier.is_empty();
        if is_unsure || (words == "may" && !is_introduced) {
            return None;
        }
        let is_loose = mention.is_state || before.has_any(LOOSENERS) || (is_year && !is_introduced);
        Some(Wanted {
            meanings: meanings(case, mention),
            words,
            is_loose,
            is_end: mention.is_state || last(2) == "end of",
        })
    };
    case.wording.periods.iter().filter_map(wanted).collect()
}

/// The phrase's meanings, and those that the rest of the question or the statement's buckets add.
fn meanings(case: &Case, mention: &Mention) -> Vec<(Bounds, Bounds)> {
    let mut meanings = mention.meanings.clone();
    let selects = case.statement.selects();
    let groups: Vec<_> = selects.iter().flat_map(|select| select.groups()).collect();
    let is_grouped =
        |grain| groups.iter().any(|it| windows::grain(case.statement.text(it.expr)) == Some(grain));
    // A ranking of weeks or months fairly leaves out, or completes, those that the period cuts.
    for &((start, end), most) in &mention.meanings {
        let days = |time: Option<DateTime>, days: i64| {
            time?.checked_add(Span::new().try_days(days).ok()?).ok()
        };
        let month = |time: Option<DateTime>| {
            Some(DateTime::from(Date::new(time?.year(), time?.month(), 1).ok()?))
        };
        let whole = if is_grouped(Grain::Week) {
            ((days(start, 6), days(end, -6)), (days(most.0, -6), days(most.1, 6)))
        } else if is_grouped(Grain::Month) {
            ((month(days(month(days(start, -1)), 32)), month(end)), (month(most.0), most.1))
        } else {
            continue;
        };
        meanings.extend(Some(whole).filter(|((start, end), _)| end.is_none() || start < end));
    }
    if CHANGES.split(' ').any(|word| case.wording.question.mentions(word)) {
        meanings.extend(mention.ends.iter().map(|end| (*end, *end)));
    }
    meanings
}

/// The window of a statement that has no condition on time.
fn all_time(case: &Case, wanted: &[Wanted]) -> Option<Window> {
    // "How many are active today" asks about the rows as they are now.
    let is_present =
        wanted.iter().all(|it| it.is_loose || Words::new(it.words).has_any("today now"));
    let timed = case.statement.tables.values().filter(|it| it.file.snapshot.is_none());
    let (file, time) = timed.filter_map(|it| Some((it.file, it.file.time.clone()?))).next()?;
    let (table, condition) = (file.table.clone(), "1".to_owned());
    (!is_present).then_some(Window {
        table,
        time,
        condition,
        with: String::new(),
        is_divided: false,
    })
}

/// The asker's zone, unless the question names one.
fn zone(case: &Case) -> String {
    let mut zones = texts(case.statement.tokens);
    zones.retain(|text| text.contains('/') && jiff::tz::TimeZone::get(text).is_ok());
    let is_named = |zone: &String| {
        case.wording.conversation.mentions(zone.rsplit('/').next().unwrap_or_default())
    };
    let named = zones.into_iter().chain(["UTC".to_owned()]).find(is_named);
    named.unwrap_or_else(|| case.asked.timezone.to_owned())
}

fn local(time: DateTime) -> String {
    let format = if time.time() == Time::MIN { "%Y-%m-%d" } else { "%Y-%m-%dT%H:%M:%S" };
    time.strftime(format).to_string()
}

async fn measure(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    window: &Window,
    wanted: &[Wanted<'_>],
    zone: &str,
) -> Tried<Measured> {
    let result = prober.run(probe(case, window, wanted, zone)).await?;
    let row = result.rows.first().ok_or_else(|| Unchecked::because("a probe gave no row"))?;
    let text = |at| cell(row, at).unwrap_or_default().to_owned();
    let mut counts = (3..).map(|at| text(at).parse().unwrap_or(0));
    let mut next = || counts.next().unwrap_or(0);
    let mut overlaps = Vec::new();
    for Wanted { meanings, .. } in wanted {
        let each = meanings.iter().map(|_| Overlap { missing: next(), within: next() });
        overlaps.push(each.collect());
    }
    Ok(Measured { rows: text(0).parse().unwrap_or(0), first: text(1), last: text(2), overlaps })
}

fn probe(case: &Case, window: &Window, wanted: &[Wanted], zone: &str) -> String {
    let (Window { table, condition, with, .. }, zone) = (window, quote_text(zone));
    let time = format!("toDateTime64({}, 0, {zone})", window.time);
    let test = |(start, end): &Bounds| {
        let bounds = [(">=", start), ("<", end)].into_iter().filter_map(|(operator, bound)| {
            let bound = bound.as_ref()?.strftime("%Y-%m-%d %H:%M:%S");
            Some(format!("{time} {operator} toDateTime64('{bound}', 0, {zone})"))
        });
        format!("({})", bounds.chain(["1".to_owned()]).collect::<Vec<_>>().join(" AND "))
    };
    let picked = format!("ifNull({condition}, 0)");
    let mut items =
        vec![format!("countIf({picked}), minIf({time}, {picked}), maxIf({time}, {picked})")];
    let mut read = vec![format!("({condition})")];
    for (least, most) in wanted.iter().flat_map(|it| &it.meanings) {
        let (least, most) = (test(least), test(most));
        items.push(format!("countIf({least} AND NOT {picked}), countIf({most} AND {picked})"));
        read.push(least);
    }
    let from = case.statement.tables[table.as_str()].sql();
    format!("{with}SELECT {} FROM {from} WHERE {}", items.join(", "), read.join(" OR "))
}

/// Whether each row of the result says which time it is about, so that further ones do no harm.
fn is_series(case: &Case) -> bool {
    let statement = &case.statement;
    let [root] = statement.outline.root() else { return false };
    let mut shown = root.items.iter().filter_map(|item| statement.expand_item(root, item));
    let shows_time = shown.any(|it| {
        !it.is_picked && it.fields().iter().any(|field| statement.known(field).is_time(&field.name))
    });
    let has_dates = case.receipt.columns.iter().any(|column| column.r#type.contains("Date"));
    let is_grouped = statement.selects().iter().any(|select| !select.group_by.is_empty());
    let mut calls =
        statement.selects().into_iter().flat_map(|it| &it.items).flat_map(|it| calls(it.expr));
    let has_running_total = calls.any(|call| call.window.is_some() && call.name == "sum");
    (shows_time || has_dates)
        && !has_running_total
        && is_grouped
        && case.receipt.rows.len() > 1
        && clause(root, "LIMIT").is_none()
}

impl Measured {
    /// The places of the phrases for which the window is right.
    fn meets(&self, case: &Case, window: &Window, wanted: &[Wanted]) -> Vec<usize> {
        let is_snapshot = case.statement.tables[window.table.as_str()].file.snapshot.is_some();
        let covered = |overlaps: &Vec<Overlap>| {
            overlaps.iter().filter(|it| it.missing == 0).map(|it| it.within).max()
        };
        let is_union = self.overlaps.iter().filter_map(covered).sum::<u64>() >= self.rows;
        // An unfinished period is fairly compared with the same stretch of an earlier one.
        let is_unfinished = |it: &Wanted| it.meanings.iter().any(|(_, most)| most.1.is_none());
        let may_be_cut = wanted.len() > 1 && wanted.iter().any(is_unfinished);
        let is_series = is_series(case);
        let meets = |at: &usize| {
            let mut meanings = self.overlaps[*at].iter().zip(&wanted[*at].meanings);
            meanings.any(|(it, (_, (_, end)))| match it.missing {
                0 if is_union || is_series => true,
                // A state is that of the latest row that is read.
                _ if is_snapshot && end.is_some() && self.last.parse().ok() >= *end => false,
                _ if wanted[*at].is_loose || is_snapshot => it.within > 0 || it.missing == 0,
                _ => may_be_cut && it.within == self.rows && self.rows > 0,
            })
        };
        (0..wanted.len()).filter(meets).collect()
    }

    /// The period to give a metric, if the window is just the one that was asked for.
    fn period(&self, case: &Case, window: &Window, wanted: &Wanted) -> Option<Period> {
        let is_snapshot = case.statement.tables[window.table.as_str()].file.snapshot.is_some();
        let fits = |it: &Overlap| match is_snapshot {
            true => it.within > 0 && (wanted.is_end || !wanted.is_loose),
            false => it.missing == 0 && it.within == self.rows,
        };
        let (least, most) = wanted.meanings[self.overlaps[0].iter().position(fits)?];
        let (start, end) = if least == most {
            least
        } else {
            // Of the fair readings, the rows show which one the statement took.
            let (first, last): (DateTime, DateTime) =
                (self.first.parse().ok()?, self.last.parse().ok()?);
            let seconds = if last.time() == Time::MIN { 86_400 } else { 1 };
            let end = last.checked_add(Span::new().try_seconds(seconds).ok()?).ok()?;
            (self.rows > 0).then_some((Some(first), Some(end)))?
        };
        let write = |time: Option<DateTime>| time.map(local).unwrap_or_default();
        Some(Period { start: write(start), end: write(end) })
    }

    fn explain(&self, window: &Window, wanted: &Wanted, at: usize, zone: &str) -> String {
        let error = |it: &Overlap| it.missing + self.rows - it.within;
        let meanings = wanted.meanings.iter().zip(&self.overlaps[at]);
        let Some(((least, most), overlap)) = meanings.min_by_key(|(_, it)| error(it)) else {
            return String::new();
        };
        let start = most.0.map(|it| format!("from {}", local(it)));
        let end = least.1.map(|it| format!("up to but not including {}", local(it)));
        let bounds: Vec<_> = start.into_iter().chain(end).collect();
        let read = match self.rows {
            0 => "no row".to_owned(),
            _ => format!("{} from {} to {}", window.time, self.first, self.last),
        };
        format!(
            "\"{}\" is the time {} in {zone}. In {}, the query reads {read}, which leaves out {} rows \
             of that period and takes in {} others.",
            wanted.words,
            bounds.join(" "),
            window.table,
            overlap.missing,
            self.rows - overlap.within,
        )
    }
}
