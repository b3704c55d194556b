//! Which rows a statement reads, and which of them each aggregate takes.

use plumbline_proto::Error;
use plumbline_sql_lexer::columns;

use super::snapshot::{self, Pick};
use super::time::Clock;
use super::{Known, Select, Statement, aliased, filter};
use crate::request::{Request, Rows, Span, distinct};

/// One of the values that a query wants of a metric.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Current,
    Previous,
    /// The current period without the filters and segments, as the whole of a share.
    Whole,
}

/// A period on one time column.
#[derive(Clone, PartialEq)]
struct Window {
    own_time: Option<String>,
    span: Span,
}

pub struct Scan<'a> {
    request: &'a Request,
    known: &'a Known,
    /// Each window, with the conditions that pick its rows.
    windows: Vec<(Window, Vec<String>)>,
    /// Subqueries, for windows that a condition alone can't pick.
    parts: Vec<Select>,
    /// The conditions that every aggregate shares.
    common: Vec<String>,
    /// What WHERE tests.
    conditions: Vec<String>,
    pub bucket: Option<String>,
    /// A condition on each group that fails the statement if its snapshot is in doubt.
    pub guard: Option<String>,
}

impl<'a> Scan<'a> {
    /// Reads the rows of all that is `wanted`, in one pass where it can.
    pub fn new(
        request: &'a Request,
        known: &'a Known,
        wanted: &[(&Rows, Side)],
    ) -> Result<Self, Error> {
        let mut scan = Self {
            request,
            known,
            windows: Vec::new(),
            parts: Vec::new(),
            common: Vec::new(),
            conditions: Vec::new(),
            bucket: None,
            guard: None,
        };
        scan.open(distinct(wanted.iter().map(|(rows, side)| scan.window(rows, *side))))?;
        let each = distinct(wanted.iter().map(|(rows, side)| scan.all_conditions(rows, *side)));
        let shared = |condition: &&String| each.iter().all(|all| all.contains(condition));
        scan.common = each.first().into_iter().flatten().filter(shared).cloned().collect();
        let rests = distinct(wanted.iter().map(|(rows, side)| scan.rest(rows, *side)));
        scan.conditions = scan.common.iter().cloned().chain(any_of(&rests)).collect();
        scan.narrow_snapshots();
        Ok(scan)
    }

    /// What an aggregate must test that WHERE doesn't.
    pub fn rest(&self, rows: &Rows, side: Side) -> Vec<String> {
        let mut rest = self.all_conditions(rows, side);
        rest.retain(|condition| !self.common.contains(condition));
        rest
    }

    /// All of its SQL.
    pub fn fragments(&self) -> Vec<String> {
        let mut parts = self.parts.clone();
        let of_parts = parts.iter_mut().flat_map(Select::fragments).map(|sql| sql.clone());
        let own = self.conditions.iter().chain(&self.bucket).cloned();
        of_parts.chain(own).chain(self.request.source.existence()).collect()
    }

    pub fn read(&self, select: Select) -> Result<Statement, Error> {
        let select = Select { conditions: self.conditions.clone(), ..select };
        self.request.source.read_parts(select, self.parts.clone(), self.request.reading_needed())
    }

    fn window(&self, rows: &Rows, side: Side) -> Window {
        let request = self.request;
        let previous = request.previous.filter(|_| side == Side::Previous);
        let own_time = rows.time.clone().filter(|time| Some(time) != request.table().time.as_ref());
        Window { own_time, span: previous.unwrap_or(request.period) }
    }

    fn all_conditions(&self, rows: &Rows, side: Side) -> Vec<String> {
        let (request, window) = (self.request, self.window(rows, side));
        let in_window =
            self.windows.iter().filter(|(w, _)| *w == window).flat_map(|(_, c)| c.clone());
        let selections = request.selections.iter();
        let selections =
            selections.filter(|s| side != Side::Whole || request.per.contains(&s.dimension.name));
        let segments = request.segments.iter().filter(|_| side != Side::Whole).map(|s| &s.filter);
        let declared = segments.chain(&rows.filters).map(|sql| filter::declared(request, sql));
        distinct(
            in_window
                .chain(selections.map(|s| filter::condition(request, s, self.known)))
                .chain(declared),
        )
    }

    fn open(&mut self, windows: Vec<Window>) -> Result<(), Error> {
        let request = self.request;
        let is_snapshot = request.table().snapshot.is_some() && !request.measures.is_empty();
        let is_union = windows.len() > 1 && (is_snapshot || request.grain.is_some());
        for (index, window) in windows.into_iter().enumerate() {
            let time = window.own_time.as_ref().or(request.table().time.as_ref());
            let is_timed =
                request.grain.is_some() || !window.span.is_all_time() || window.own_time.is_some();
            let clock = time
                .filter(|_| is_timed)
                .map(|it| Clock::new(request, it, self.known))
                .transpose()?;
            let mut conditions = clock.as_ref().map_or(Ok(Vec::new()), |it| within(it, &window))?;
            self.bucket = clock
                .as_ref()
                .zip(request.grain)
                .map(|(it, grain)| it.bucket(grain))
                .transpose()?;
            if !is_union && !is_snapshot {
                self.windows.push((window, conditions));
                continue;
            }
            let mut part =
                Select { conditions: std::mem::take(&mut conditions), ..Select::default() };
            if is_snapshot {
                let (span, is_own_time) = (window.span, window.own_time.is_some());
                let pick = Pick { request, clock: clock.as_ref(), span, is_own_time };
                (self.bucket, self.guard) = snapshot::pick(&pick, self.bucket.take(), &mut part)?;
            } else if let Some(bucket) = self.bucket.replace("_bucket".to_owned()) {
                part.columns.push(aliased(&bucket, "_bucket"));
            }
            if is_union {
                part.columns.push(aliased(&(index + 1).to_string(), "_window"));
                conditions.push(format!("_window = {}", index + 1));
            }
            self.parts.push(part);
            self.windows.push((window, conditions));
        }
        Ok(())
    }

    /// A condition on the entity alone can be tested before its last row is picked. No other can.
    fn narrow_snapshots(&mut self) {
        let Some(snapshot) = &self.request.table().snapshot else { return };
        if self.parts.is_empty() {
            return;
        }
        let on_entity = |sql: &mut String| columns(sql).iter().all(|c| snapshot.entity.contains(c));
        for condition in self.conditions.extract_if(.., on_entity) {
            self.parts.iter_mut().for_each(|part| part.conditions.push(condition.clone()));
        }
    }
}

fn within(clock: &Clock, window: &Window) -> Result<Vec<String>, Error> {
    if window.span.is_all_time() && window.own_time.is_some() && clock.may_be_null() {
        // What the metric counts has not happened to such a row.
        return Ok(vec![format!("{} IS NOT NULL", clock.sql)]);
    }
    clock.within(window.span)
}

/// A condition that holds where all of any one list does. None if that is everywhere.
fn any_of(lists: &[Vec<String>]) -> Option<String> {
    let implies =
        |a: &Vec<String>, b: &Vec<String>| a.len() > b.len() && b.iter().all(|c| a.contains(c));
    let weakest = lists.iter().filter(|list| !lists.iter().any(|other| implies(list, other)));
    let alternatives: Vec<_> = weakest.map(|list| format!("({})", list.join(" AND "))).collect();
    lists.iter().all(|list| !list.is_empty()).then(|| format!("({})", alternatives.join(" OR ")))
}
