//! Values and segments.

use plumbline_proto::Filter;

use super::builder::Builder;
use crate::stage3_clauses::{Checked, Selection, Typed, require};
use crate::vocabulary::{DimensionWords, Direction, Kind, MetricWords};
use crate::words::{self, List, Role};

const REPLACES: &str = "I can't tell whether that replaces the earlier value. Name its dimension.";

impl Builder<'_> {
    pub(super) fn filters(&mut self) -> Checked {
        let clauses = self.clauses;
        for (position, selection) in clauses.selections.iter().enumerate() {
            let dimension = &self.table.dimensions[selection.value.dimension];
            require(!dimension.of_time, "I can't filter by that part of the time.", &selection.at)?;
            let earlier = clauses.selections[..position]
                .iter()
                .any(|other| other.value.dimension == selection.value.dimension);
            require(
                !earlier,
                "I can't tell how these values of one dimension go together.",
                &selection.at,
            )?;
            // "Excluding web orders in Spain" may exclude only those that are both.
            let scoped = selection.exclude
                && clauses.conditions().any(|other| other.start >= selection.at.end);
            require(!scoped, "I can't tell how much is excluded.", &selection.at)?;
            self.check_preposition(selection, dimension)?;
            self.apply(selection, dimension)?;
            let word = &self.input.tokens[selection.at.start];
            let after_in = selection.via.is_none_or(|(_, at)| {
                self.input.tokens[at].word == "in" || at + 1 < selection.at.start
            });
            self.tentative |= word.word == "us" && !word.capitals && !word.quoted && !after_in;
        }
        if let Some(typed) = &clauses.typed {
            self.add_typed(typed)?;
        }
        for (segment, at) in &clauses.segments {
            let clash = self.follows && !self.query.segments.is_empty() && !clauses.has(Role::Only);
            require(!clash, "I can't tell whether that replaces the earlier segment.", at)?;
            if !self.query.segments.contains(segment) {
                self.query.segments.push(segment.clone());
            }
        }
        for filter in &self.query.filters {
            let dimension = self.table.dimension(&filter.dimension);
            let agrees =
                |metric| dimension.is_none_or(|dimension| agrees(metric, dimension, filter));
            let selection = clauses.selections.iter().find(|selection| {
                self.table.dimensions[selection.value.dimension].name == filter.dimension
            });
            let at = selection.map_or(0..0, |selection| selection.at.clone());
            require(
                self.measured().all(agrees),
                "The metric's definition leaves those rows out.",
                &at,
            )?;
        }
        self.check_scope()
    }

    fn apply(&mut self, selection: &Selection, dimension: &DimensionWords) -> Checked {
        let (mut values, mut typed) = (Vec::new(), selection.value.typed);
        let is_open = self.query.filters.iter().any(|filter| filter.dimension.is_empty());
        require(!is_open, REPLACES, &selection.at)?;
        let earlier =
            self.query.filters.iter().position(|filter| filter.dimension == dimension.name);
        let versus = self.follows
            && selection.connectors.is_empty()
            && self.clauses.has(Role::Versus)
            && self.clauses.periods.is_empty();
        if let Some(earlier) = earlier.map(|at| self.query.filters.remove(at)) {
            let adds = versus || self.clauses.has(Role::Also) || selection.exclude;
            require(
                !adds || earlier.exclude == selection.exclude,
                "I can't combine that with the earlier filter.",
                &selection.at,
            )?;
            typed |= adds && earlier.typed;
            values.extend(earlier.values.into_iter().filter(|_| adds));
        }
        for value in &selection.value.values {
            if !values.contains(value) {
                values.push(value.clone());
            }
        }
        let has_group =
            values.iter().any(|value| dimension.groups.iter().any(|(name, _)| name == value));
        require(
            !(typed && has_group),
            "I can't join a group and a value that I don't know.",
            &selection.at,
        )?;
        let asked_apart = self.clauses.any(&[Role::Compare, Role::Apart]).is_some()
            && self.clauses.periods.len() < 2;
        let apart = selection.connectors.contains(&Role::Versus)
            || !selection.connectors.is_empty() && asked_apart
            || versus && values.len() > 1;
        if apart {
            let plain = !selection.exclude
                && values.iter().all(|value| dimension.members(value).len() == 1);
            require(plain, "I can compare single values, but not groups of them.", &selection.at)?;
            if !self.query.group_by.contains(&dimension.name) {
                self.query.group_by.push(dimension.name.clone());
            }
        }
        // "Customers in Spain and France" may be those in both.
        let both = selection.connectors.contains(&Role::And)
            && !selection.exclude
            && !self.query.group_by.contains(&dimension.name);
        self.tentative |= both
            && self.measured().any(|metric| metric.kind == Kind::Distinct && !metric.counts_rows);
        self.query.filters.push(Filter {
            typed,
            dimension: dimension.name.clone(),
            values,
            exclude: selection.exclude,
        });
        Ok(())
    }

    /// A value with no dimension, which "from" or "to" may yet supply.
    fn add_typed(&mut self, typed: &Typed) -> Checked {
        let Typed { text, at, exclude, via } = typed;
        let inherits = self.base.is_some_and(|base| !base.filters.is_empty());
        require(!inherits, REPLACES, at)?;
        let scoped = *exclude && self.clauses.conditions().any(|other| other.start >= at.end);
        require(!scoped, "I can't tell how much is excluded.", at)?;
        let end = direction_of(*via)
            .filter(|_| self.table.dimensions.iter().any(|it| it.direction.is_some()));
        let ends = self.table.dimensions.iter().filter(|it| end.is_some() && it.direction == end);
        let dimension = match (end, &Vec::from_iter(ends)[..]) {
            (None, _) => String::new(),
            (_, [only]) => only.name.clone(),
            _ => return require(false, "I can't tell which dimension that is of. Name it.", at),
        };
        let values = vec![text.clone()];
        self.query.filters.push(Filter { dimension, values, exclude: *exclude, typed: true });
        Ok(())
    }

    fn check_preposition(&self, selection: &Selection, dimension: &DimensionWords) -> Checked {
        let Some((role, at)) = selection.via else { return Ok(()) };
        let wanted = direction_of(Some(role));
        let is_plain = dimension.direction.is_none()
            && (selection.value.labelled || !self.table.has_journeys());
        let fits = wanted.is_none() || is_plain || dimension.direction == wanted;
        require(fits, "I can't tell which end of the journey that is.", &selection.at)?;
        let moves = at > 0 && words::has(List::Motions, &self.input.tokens[at - 1].word);
        let changes = dimension.direction.is_none() && (dimension.state || self.table.snapshot);
        require(
            !(moves && changes),
            "I can't follow a change from one value to another.",
            &selection.at,
        )?;
        let converts = dimension.denomination
            && self.input.tokens[at].word == "in"
            && !selection.value.group
            && !selection.value.labelled;
        let is_own = |unit: &String| {
            selection.value.values.iter().all(|value| value.eq_ignore_ascii_case(unit))
        };
        let other_unit = self
            .measured()
            .any(|metric| metric.money && metric.unit.as_ref().is_some_and(|unit| !is_own(unit)));
        require(
            !(converts && other_unit),
            "I can't convert a metric to another unit.",
            &selection.at,
        )
    }

    /// A condition between two metrics belongs to only one of them.
    fn check_scope(&self) -> Checked {
        let clauses = self.clauses;
        let named = clauses.mentions.iter().zip(self.fits).filter(|(_, fit)| fit.is_some());
        let named: Vec<_> = named.map(|(mention, _)| mention).collect();
        let ([first, .., last], true) = (&named[..], self.query.metrics.len() > 1) else {
            return Ok(());
        };
        let why = "I can't tell which of the metrics that applies to.";
        let inside =
            |at: &std::ops::Range<usize>| at.start >= first.at.start && at.end < last.at.end;
        for at in clauses.conditions() {
            let before_first =
                at.end == first.at.start && !(last.aggregates.is_empty() && last.article.is_none());
            require(!inside(at) && !before_first, why, at)?;
        }
        let shares_groups = last.orders || clauses.rank.is_some() || !clauses.bounds.is_empty();
        for group in clauses.groups.iter().filter(|group| !shares_groups && group.via.is_some()) {
            require(!inside(&group.at), why, &group.at)?;
        }
        // With a ranking, what follows is a further column of the same rows.
        let mut periods = clauses.periods.iter().filter(|_| clauses.rank.is_none() || last.orders);
        periods.try_for_each(|(_, at)| require(!inside(at), why, at))
    }
}

fn direction_of(preposition: Option<Role>) -> Option<Direction> {
    match preposition? {
        Role::From => Some(Direction::From),
        Role::To => Some(Direction::To),
        _ => None,
    }
}

/// Whether a metric's own filter lets through the rows that a filter asks for.
fn agrees(metric: &MetricWords, dimension: &DimensionWords, filter: &Filter) -> bool {
    let sql = metric.filter.to_lowercase();
    let mut clauses =
        sql.split(" and ").filter(|clause| dimension.is_used_in(clause) && clause.contains('\''));
    filter.exclude
        || clauses.all(|clause| {
            let negated = ["!=", "<>", "not "].iter().any(|sign| clause.contains(sign));
            let mut values = filter.values.iter().flat_map(|value| dimension.members(value));
            values.all(|value| clause.contains(&format!("'{}'", value.to_lowercase())) != negated)
        })
}
