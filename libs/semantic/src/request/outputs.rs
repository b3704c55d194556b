//! The columns of a result, and the order of its rows.

use plumbline_context::suggest;
use plumbline_proto::{Error, Order};

use super::{Among, Kind, Request, grain_name, names};
use crate::invalid;

/// What a column holds. The numbers index the request's groups and measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Time,
    Group(usize),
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
        matches!(self, Self::Time | Self::Group(_))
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
    /// The metric without the filters and segments.
    Unfiltered,
    /// All buckets of time.
    Buckets,
}

#[derive(Clone, Debug)]
pub struct Sort {
    /// A column's name or, where rows are listed, SQL.
    pub by: String,
    pub ascending: bool,
}

impl Request {
    pub(super) fn lay_out(&mut self) -> Result<(), Error> {
        if !self.lists_rows {
            self.check_drivers()?;
            self.share = self.query.share.then(|| self.whole()).transpose()?;
            for (mut name, role) in self.columns() {
                while self.outputs.iter().any(|output| output.name == name) {
                    name.push('_');
                }
                self.outputs.push(Output { name, role });
            }
        }
        self.sort = self.query.order.as_ref().map(|order| self.sort_by(order)).transpose()?;
        Ok(())
    }

    /// The same metrics over the same rows, all in one group.
    pub fn ungrouped(&self) -> Result<Self, Error> {
        let mut whole = Self {
            groups: Vec::new(),
            thresholds: Vec::new(),
            outputs: Vec::new(),
            ..self.clone()
        };
        (whole.query.share, whole.query.drivers, whole.query.order) = (false, false, None);
        (whole.query.limit, whole.fills, whole.among) = (0, false, Among::All);
        whole.lay_out()?;
        Ok(whole)
    }

    /// How many of the groups the metrics can be added up across.
    fn free_groups(&self) -> usize {
        self.groups.iter().filter(|group| !self.per.contains(&group.name)).count()
    }

    fn columns(&self) -> Vec<(String, Role)> {
        let time = self.grain.map(|grain| (grain_name(grain).to_owned(), Role::Time));
        let groups = self.groups.iter().enumerate().map(|(i, g)| (g.name.clone(), Role::Group(i)));
        let mut columns: Vec<_> = time.into_iter().chain(groups).collect();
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
        if self.groups.is_empty() || self.free_groups() > 1 {
            return Err(invalid("`drivers` needs exactly one dimension in `group_by`."));
        }
        self.check_parts("Leave out `drivers` to see its change in each group.")
    }

    fn check_parts(&self, mend: &str) -> Result<(), Error> {
        match self.measures.iter().find(|m| !m.formula.is_made_of(&[Kind::Sum, Kind::Distinct])) {
            Some(measure) => Err(invalid(format!(
                "`{}` is no sum or count, so it has no parts. {mend}",
                measure.metric.name
            ))),
            None => Ok(()),
        }
    }

    fn whole(&self) -> Result<Share, Error> {
        self.check_parts("Leave out `share`.")?;
        let narrows = self.selections.iter().any(|s| !self.per.contains(&s.dimension.name));
        if self.free_groups() > 0 {
            Ok(Share::Groups)
        } else if narrows || !self.segments.is_empty() {
            Ok(Share::Unfiltered)
        } else if let Some(per) = self.per.first() {
            Err(invalid(format!(
                "The metric has no total across `{per}`. Group or filter by another dimension too, or leave out `share`."
            )))
        } else if self.grain.is_some() && self.table().snapshot.is_none() {
            Ok(Share::Buckets)
        } else {
            Err(invalid("A share needs a part and a whole. Add `group_by`, a filter or a segment."))
        }
    }

    fn sort_by(&self, order: &Order) -> Result<Sort, Error> {
        let choices = if self.lists_rows { self.row_orders() } else { self.column_orders() };
        let name = names::local(self.table(), &order.by);
        match choices.iter().find(|(choice, _)| choice == name) {
            Some((_, by)) => Ok(Sort { by: by.clone(), ascending: order.ascending }),
            None => {
                let mend = suggest(name, choices.iter().map(|(choice, _)| choice.as_str()));
                Err(invalid(format!("This query can't be ordered by `{name}`. {mend}")))
            }
        }
    }

    fn column_orders(&self) -> Vec<(String, String)> {
        let time = self.outputs.iter().find(|output| output.role == Role::Time);
        let named = self.outputs.iter().map(|output| (output.name.clone(), output.name.clone()));
        named.chain(time.map(|output| ("time".to_owned(), output.name.clone()))).collect()
    }

    /// Rows can be ordered by time, by a dimension, or by what a metric aggregates.
    fn row_orders(&self) -> Vec<(String, String)> {
        let time = self.row_time().map(|time| ("time".to_owned(), time));
        let metrics = self.measures.iter().filter_map(|measure| {
            let [leaf] = measure.formula.leaves()[..] else { return None };
            let call = leaf.call.as_ref()?;
            let is_amount = ["sum", "avg", "min", "max"].contains(&call.function.as_str());
            Some((
                measure.metric.name.clone(),
                call.arguments.first().filter(|_| is_amount)?.clone(),
            ))
        });
        let dimensions = self.table().dimensions.iter();
        let dimensions = dimensions.map(|d| (d.name.clone(), crate::sql::dimension_sql(d)));
        time.into_iter().chain(metrics).chain(dimensions).collect()
    }

    /// The time by which listed rows are placed.
    pub fn row_time(&self) -> Option<String> {
        self.leaves().next().and_then(|leaf| leaf.rows.time.clone()).or(self.table().time.clone())
    }
}
