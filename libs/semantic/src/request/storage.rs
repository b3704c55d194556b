//! What the way in which a table is stored means for one request.

use plumbline_context::{Metric, Table};
use plumbline_proto::{Error, Merging};
use plumbline_sql_lexer::{TokenKind, columns, tokens};

use super::{Call, Kind, Leaf, Request, distinct};
use crate::facts::{misdated, names_column, quantity_named, totals};
use crate::no_figure;
use crate::sql::{Reading, Unnested, Versions, dimension_sql, name};

impl Request {
    pub(super) fn fit_storage(&mut self) -> Result<(), Error> {
        self.source.versions.clone()?;
        if !self.lists_rows {
            self.check_grain()?;
            self.check_row_counts()?;
            self.check_arrays()?;
            self.check_events()?;
        }
        self.open_markers();
        Ok(())
    }

    /// The SQL of its groups, filters and segments.
    fn slicing(&self) -> Vec<String> {
        let dimensions = self.groups.iter().chain(self.selections.iter().map(|it| &it.dimension));
        dimensions
            .map(dimension_sql)
            .chain(self.segments.iter().map(|it| it.filter.clone()))
            .collect()
    }

    /// What reads a delete marker decides for itself which rows count. The other metrics don't.
    fn open_markers(&mut self) {
        self.source.open_markers(&self.slicing().join(" "));
        let reads = |leaf: &Leaf| format!("{} {}", leaf.sql, leaf.rows.filters.join(" "));
        let all: Vec<_> = self.leaves().map(reads).collect();
        let mut opened = self.source.open_markers(&all.join(" "));
        // In a log of changes, a deletion ends its entity, so it must be seen when the last row is picked.
        let is_log =
            self.table().snapshot.is_some() && self.source.versions == Ok(Versions::Stored);
        if is_log && !self.lists_rows {
            opened.append(&mut self.source.markers);
        }
        let tested = self.thresholds.iter_mut().map(|(measure, _)| measure);
        for leaf in self.measures.iter_mut().chain(tested).flat_map(|it| it.formula.leaves_mut()) {
            let read = columns(&reads(leaf));
            let unread = opened.iter().filter(|marker| !read.contains(&marker.column));
            leaf.rows.filters.extend(unread.map(|marker| marker.live.clone()));
        }
    }

    fn check_grain(&self) -> Result<(), Error> {
        let ignores_repeats = |call: &Call| {
            call.kind == Kind::Distinct || ["min", "max"].contains(&call.function.as_str())
        };
        let is_safe = self.leaves().all(|leaf| leaf.call.as_ref().is_some_and(ignores_repeats));
        match self.source.facts.keys.iter().find(|key| key.repeated > 0) {
            Some(key) if !is_safe && self.table().snapshot.is_none() => Err(no_figure(format!(
                "{} has several rows for one {}, so some would be counted twice. Its owner must add \
                 `dedupe_latest`, or correct `grain`.",
                self.table().table,
                key.columns.join(", ")
            ))),
            _ => Ok(()),
        }
    }

    fn check_events(&self) -> Result<(), Error> {
        let is_timed = self.grain.is_some() || !self.period.is_all_time();
        let parts = self.measures.iter().map(|measure| &measure.metric).filter(|_| is_timed);
        let mut misdated = parts.filter_map(|metric| misdated(&self.source, metric));
        misdated.next().map_or(Ok(()), |cause| Err(no_figure(cause)))
    }

    fn check_row_counts(&self) -> Result<(), Error> {
        let parts = self.all_measures().flat_map(|measure| &measure.parts);
        let mut misleading = parts.filter_map(|it| Some((it, self.quantity_behind(it)?)));
        let Some((metric, column)) = misleading.next() else { return Ok(()) };
        Err(no_figure(format!(
            "`{}` only counts the rows of {}, and would be taken for the quantity `{column}`. Its owner \
             must change the metric's `expr` to add up a column, or confirm it by removing its `draft`.",
            metric.name,
            self.table().table
        )))
    }

    /// The column that a count of rows would be mistaken for.
    fn quantity_behind(&self, metric: &Metric) -> Option<String> {
        let (call, _) = Call::parse(&tokens(metric.expr.as_ref()?))?;
        if call.function != "count" || !call.arguments.is_empty() {
            return None;
        }
        let facts = &self.source.facts;
        let mut names = [&metric.name].into_iter().chain(&metric.synonyms).chain(&metric.label);
        if metric.draft {
            return quantity_named(&metric.name, facts).filter(|_| !facts.columns.is_empty());
        }
        // An owner may well mean to count a rollup's rows, but not under the name of one of its totals.
        let total = names.find_map(|name| totals(facts).find(|column| names_column(name, column)));
        total.map(|column| column.name.clone())
    }

    /// The array over whose elements the metrics themselves aggregate.
    pub fn elements(&self) -> Option<String> {
        self.leaves().find_map(|leaf| Unnested::of(&leaf.sql)).map(|unnested| unnested.array)
    }

    /// The array that this SQL unnests, if the metrics are over rows and not over its elements.
    pub fn unnested(&self, sql: &str) -> Option<Unnested> {
        Unnested::of(sql)
            .filter(|it| self.lists_rows || Some(&it.array) != self.elements().as_ref())
    }

    /// Whether a row can be in several of the groups, or in none.
    pub fn groups_overlap(&self) -> bool {
        self.groups.iter().any(|group| self.unnested(&dimension_sql(group)).is_some())
    }

    fn check_arrays(&self) -> Result<(), Error> {
        let array = |leaf: &Leaf| Unnested::of(&leaf.sql).map(|unnested| unnested.array);
        if distinct(self.leaves().map(array)).len() > 1 {
            return Err(no_figure(
                "Some of these metrics are over an array's elements, and others are not. Ask for each alone.",
            ));
        }
        let dimensions = self.groups.iter().chain(self.selections.iter().map(|it| &it.dimension));
        let unnested = distinct(dimensions.filter_map(|it| self.unnested(&dimension_sql(it))));
        // The members of a Nested column, or a map's keys and values, would be paired in every way.
        let origin = |it: &Unnested| {
            columns(&it.array).first().and_then(|c| Some(c.split('.').next()?.to_owned()))
        };
        let of_two =
            self.leaves().filter_map(|leaf| Unnested::of(&leaf.sql)).any(|it| it.has_another());
        if distinct(unnested.iter().map(origin)).len() < unnested.len()
            || self.elements().is_some() && (of_two || !unnested.is_empty())
        {
            return Err(no_figure(
                "That would pair each element of one array with every element of another. Its owner \
                 must read both from one, as with `arrayJoin(arrayZip(a, b)).1` and `.2`.",
            ));
        }
        let is_grouped_by = |name: &String| self.groups.iter().any(|group| group.name == *name);
        let excludes =
            self.selections.iter().any(|it| it.exclude && is_grouped_by(&it.dimension.name));
        let has_one_whole = self.grain.is_none() && self.per.is_empty() && !excludes;
        if self.groups_overlap() && (self.query.share || self.query.drivers) && !has_one_whole {
            return Err(no_figure(
                "A row can be in several of these groups, so their shares need one whole. Ask for one \
                 period, with no exclusion.",
            ));
        }
        Ok(())
    }

    /// A rollup's rows need no merging if each total is only combined as the engine would combine it.
    pub fn reading_needed(&self) -> Reading {
        let storage = self.source.facts.storage.as_ref();
        let is_rollup = |it: &&plumbline_proto::Storage| {
            matches!(it.merging(), Merging::Summing | Merging::Aggregating)
                && it.engine != "CoalescingMergeTree"
        };
        let Some(storage) = storage.filter(is_rollup) else { return Reading::Exact };
        let reads_total = |sql: &String| {
            columns(sql)
                .iter()
                .any(|it| storage.combined.contains_key(it) || is_amount(self.table(), it))
        };
        let combines = |call: &Call, argument: &String| {
            let is_own = |column: &String| {
                let function = storage.combined.get(column).and_then(|it| it.split('(').next());
                function == Some(call.function.trim_end_matches("Merge"))
            };
            let only_adds = tokens(argument).iter().all(|it| {
                it.name().is_some() || it.kind == TokenKind::Symbol && "+-".contains(it.text)
            });
            let read = columns(argument);
            let is_plain = read.len() == 1 && name(&read[0]) == *argument;
            (is_plain || call.function == "sum" && only_adds) && read.iter().all(is_own)
        };
        let is_additive = |leaf: &Leaf| {
            leaf.call.as_ref().is_some_and(|call| {
                let fits = match &call.arguments[..] {
                    [argument] if reads_total(argument) => combines(call, argument),
                    _ => call.kind == Kind::Distinct && !call.arguments.iter().any(reads_total),
                };
                fits && !call.condition.iter().chain(&leaf.rows.filters).any(reads_total)
            })
        };
        let is_sliced_by_total = self.slicing().iter().chain(&self.table().filter).any(reads_total);
        let picks_rows = self.lists_rows || self.table().snapshot.is_some();
        match !picks_rows && !is_sliced_by_total && self.leaves().all(is_additive) {
            true => Reading::Additive,
            false => Reading::Exact,
        }
    }
}

fn is_amount(table: &Table, name: &str) -> bool {
    table.amounts.iter().any(|amount| amount.name == name)
}
