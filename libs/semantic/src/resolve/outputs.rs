//! The columns of a result, and the order of its rows.

use plumbline_context::suggest;
use plumbline_proto::Error;

use super::{Among, Origin, Request, Value};
use crate::lists::each;
use crate::sql::Kind;
use crate::{invalid, no_figure};

/// What a column holds. The numbers index the request's keys and measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Key(usize),
    Value(usize),
    Share(usize),
    Previous(usize),
    Change(usize),
    RelativeChange(usize),
    PartOfChange(usize),
}

impl Role {
    /// Whether it says which row this is, rather than give a figure.
    pub fn is_key(self) -> bool {
        matches!(self, Self::Key(_))
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub role: Role,
}

/// What a share is a share of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    /// All groups, within each bucket of time.
    Groups,
    /// The metric without the query's conditions.
    Unfiltered,
    /// All buckets of time.
    Buckets,
}

#[derive(Clone, Copy, Debug)]
pub struct Sort {
    pub by: Role,
    pub ascending: bool,
}

impl Request {
    pub(super) fn lay_out(&mut self) -> Result<(), Error> {
        if self.lists_rows() {
            return Ok(());
        }
        self.within = each(&self.query.within, |name| match self.role_of(name) {
            Some(Role::Key(key)) => Ok(key),
            _ => Err(invalid(format!(
                "`within` takes members of `group_by`, or `time`, and `{name}` is neither."
            ))),
        })?;
        let is_within =
            |at: &usize| self.keys[*at].goes_with.is_some_and(|of| self.within.contains(&of));
        let companions: Vec<_> = (0..self.keys.len()).filter(is_within).collect();
        self.within.extend(companions);
        self.check_drivers()?;
        self.share = self.query.share.then(|| self.whole()).transpose()?;
        for (mut name, role) in self.columns() {
            while self.outputs.iter().any(|output| output.name == name) {
                name.push('_');
            }
            self.outputs.push(Output { name, role });
        }
        self.sorts = each(self.query.order.iter().chain(&self.query.then_by), |order| {
            let by = self.role_of(&order.by).ok_or_else(|| {
                let advice =
                    suggest(&order.by, self.outputs.iter().map(|output| output.name.as_str()));
                invalid(format!("This query can't be ordered by `{}`. {advice}", order.by))
            })?;
            Ok::<_, Error>(Sort { by, ascending: order.ascending })
        })?;
        self.check_overlap()
    }

    /// The column that has this name, or that the query gave in these words.
    fn role_of(&self, name: &str) -> Option<Role> {
        let is_it = |own: &String, given: &String| {
            let is_short_for = |long: &str, short: &str| {
                long.strip_suffix(short).is_some_and(|it| it.ends_with('.'))
            };
            own == name || given == name || is_short_for(given, name) || is_short_for(name, given)
        };
        let output =
            self.outputs.iter().find(|output| output.name == name).map(|output| output.role);
        let key = || self.keys.iter().position(|key| is_it(&key.name, &key.given));
        let measure = || self.measures.iter().position(|it| is_it(&it.metric.name, &it.given));
        let has_any_grain =
            |key: &super::Key| key.name.rsplit_once("__").is_some_and(|(stem, _)| stem == name);
        let time = || self.bucket().filter(|_| name == "time").map(|(key, _)| key);
        let late_key = || time().or_else(|| self.keys.iter().position(has_any_grain));
        output
            .or_else(|| key().map(Role::Key))
            .or_else(|| measure().map(Role::Value))
            .or_else(|| late_key().map(Role::Key))
    }

    /// The same metrics over the same rows, all in one group.
    pub fn ungrouped(&self) -> Result<Self, Error> {
        let mut whole =
            Self { keys: Vec::new(), tests: Vec::new(), outputs: Vec::new(), ..self.clone() };
        whole.rows.keys.clear();
        whole
            .measures
            .iter_mut()
            .flat_map(|it| it.formula.leaves_mut())
            .for_each(|leaf| leaf.rows.keys.clear());
        let query = &mut whole.query;
        (query.share, query.drivers, query.order, query.limit) = (false, false, None, 0);
        (query.then_by, query.within, whole.fills, whole.among) =
            (Vec::new(), Vec::new(), false, Among::All);
        whole.lay_out()?;
        Ok(whole)
    }

    /// The keys for each of whose values a share has its own whole.
    pub fn share_partition(&self) -> Vec<usize> {
        let keys = self.keys.iter().enumerate().filter(|(at, key)| match key.grain() {
            Some(_) => self.share != Some(Share::Buckets),
            None => self.used.per.contains(&key.dimension.name) || self.within.contains(at),
        });
        keys.map(|(at, _)| at).collect()
    }

    /// How many of the groups the metrics can be added up across.
    fn free_groups(&self) -> usize {
        self.groups()
            .filter(|(at, key)| {
                !self.used.per.contains(&key.dimension.name) && !self.within.contains(at)
            })
            .count()
    }

    fn columns(&self) -> Vec<(String, Role)> {
        let mut columns: Vec<_> =
            self.keys.iter().zip(0..).map(|(key, at)| (key.name.clone(), Role::Key(at))).collect();
        let compares = self.previous.is_some();
        for (index, measure) in self.measures.iter().enumerate() {
            let adds_up = self.free_groups() > 0 && measure.formula.is_made_of(&[Kind::Sum]);
            let wanted = [
                (true, "", Role::Value(index)),
                (self.share.is_some(), "_share", Role::Share(index)),
                (compares, "_previous", Role::Previous(index)),
                (compares, "_change", Role::Change(index)),
                (compares, "_relative_change", Role::RelativeChange(index)),
                (self.query.drivers && adds_up, "_part_of_change", Role::PartOfChange(index)),
            ];
            for (_, suffix, role) in wanted.into_iter().filter(|column| column.0) {
                columns.push((format!("{}{suffix}", measure.metric.name), role));
            }
        }
        columns
    }

    fn check_drivers(&self) -> Result<(), Error> {
        if !self.query.drivers {
            return Ok(());
        }
        if self.keys.is_empty() || self.free_groups() > 1 {
            return Err(invalid("`drivers` needs exactly one dimension in `group_by`."));
        }
        self.check_parts("Leave out `drivers` to see its change in each group.")
    }

    fn check_parts(&self, advice: &str) -> Result<(), Error> {
        match self.measures.iter().find(|m| !m.formula.is_made_of(&[Kind::Sum, Kind::Distinct])) {
            Some(measure) => Err(invalid(format!(
                "`{}` is no sum or count, so it has no parts. {advice}",
                measure.metric.name
            ))),
            None => Ok(()),
        }
    }

    fn check_overlap(&self) -> Result<(), Error> {
        let narrows_groups = |value: &Value| match &value.op {
            super::Op::Among(selection) => {
                selection.exclude && self.rows.keys.contains(&value.arguments[0])
            }
            _ => value.unnested().is_some(),
        };
        let has_one_whole = self.share_partition().is_empty()
            && self.grain().is_none()
            && self.used.per.is_empty()
            && !self.rows.asked().any(narrows_groups);
        if self.groups_overlap() && (self.query.share || self.query.drivers) && !has_one_whole {
            return Err(no_figure(
                "A row can be in several of these groups, so their shares need one whole. Ask for one \
                 period, with no exclusion.",
            ));
        }
        Ok(())
    }

    fn whole(&self) -> Result<Share, Error> {
        self.check_parts("Leave out `share`.")?;
        let adds_up_over_time =
            !self.is_of_states() && self.leaves().all(|leaf| leaf.window().is_none());
        if self.free_groups() > 0 {
            Ok(Share::Groups)
        } else if self.rows.conditions.iter().any(|condition| condition.origin == Origin::Query) {
            Ok(Share::Unfiltered)
        } else if let Some(per) = self.used.per.first() {
            Err(invalid(format!(
                "The metric has no total across `{per}`. Group or filter by another dimension too, or leave out `share`."
            )))
        } else if self.grain().is_some() && adds_up_over_time {
            Ok(Share::Buckets)
        } else {
            Err(invalid("A share needs a part and a whole. Add `group_by`, a filter or a segment."))
        }
    }
}
