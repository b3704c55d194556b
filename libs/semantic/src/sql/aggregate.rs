//! The statement for metrics: their groups, shares and changes.

use plumbline_proto::{Error, Grain};

use super::measure::Values;
use super::needs::Needs;
use super::scan::{Scan, Side};
use super::standing::Standing;
use super::text::name;
use super::time::Clock;
use super::{Known, Select, Statement, aliased, fill, filter, nested};
use crate::request::{Leaf, Request, Role, Share, distinct};

pub fn statement(request: &Request, known: &Known) -> Result<Statement, Error> {
    let mut wanted: Vec<_> = request.leaves().map(|leaf| (leaf, Side::Current)).collect();
    for leaf in request.measures.iter().flat_map(|measure| measure.formula.leaves()) {
        wanted.extend(request.previous.map(|_| (leaf, Side::Previous)));
        wanted.extend((request.share == Some(Share::Unfiltered)).then_some((leaf, Side::Whole)));
    }
    let rows: Vec<_> = wanted.iter().map(|(leaf, side)| (&leaf.rows, *side)).collect();
    let scan = Scan::new(request, known, &rows)?;
    let mut writer =
        Writer { request, values: Values { request, known, scan: &scan }, aliases: Vec::new() };
    writer.choose_aliases()?;
    writer.statement(&wanted)
}

struct Writer<'a> {
    request: &'a Request,
    values: Values<'a>,
    /// For each output, its name inside the statement.
    aliases: Vec<String>,
}

impl Writer<'_> {
    /// In ClickHouse an alias hides a column of the same name, even in WHERE. An output that is
    /// named like a column in use goes by another name until an outer SELECT renames it.
    fn choose_aliases(&mut self) -> Result<(), Error> {
        let (request, scan) = (self.request, self.values.scan);
        let mut fragments = scan.fragments();
        fragments.extend(
            request.groups.iter().map(|group| filter::group_key(request, group, self.values.known)),
        );
        for measure in request.all_measures() {
            fragments.push(self.values.value(&measure.formula, Side::Current)?);
        }
        fragments.extend(request.table().time.clone());
        let mut taken = Needs::of(request.table(), &fragments).columns;
        taken.extend(request.table().amounts.iter().map(|amount| amount.name.clone()));
        for output in &request.outputs {
            if output.role == Role::Time && self.shows_offsets()? {
                taken.insert(output.name.clone());
            }
            let is_that_column =
                output.role.is_key() && self.column(output.role)? == name(&output.name);
            let mut alias = output.name.clone();
            if taken.contains(&alias) && !is_that_column {
                while taken.contains(&alias) || request.outputs.iter().any(|o| o.name == alias) {
                    alias.push('_');
                }
                taken.insert(alias.clone());
            }
            self.aliases.push(alias);
        }
        Ok(())
    }

    fn aliases_where(&self, test: impl Fn(Role) -> bool) -> Vec<String> {
        let pairs = self.request.outputs.iter().zip(&self.aliases);
        pairs.filter(|(output, _)| test(output.role)).map(|(_, alias)| name(alias)).collect()
    }

    fn alias(&self, role: Role) -> String {
        self.aliases_where(|other| other == role).concat()
    }

    /// Whether two buckets could have the same local time, so that each needs its offset from UTC.
    fn shows_offsets(&self) -> Result<bool, Error> {
        let request = self.request;
        let time = request.row_time().filter(|_| request.grain.is_some_and(|it| it <= Grain::Hour));
        time.map_or(Ok(false), |it| {
            Ok(Clock::new(request, &it, self.values.known)?.repeats_an_hour())
        })
    }

    fn statement(&self, wanted: &[(&Leaf, Side)]) -> Result<Statement, Error> {
        let (request, values) = (self.request, &self.values);
        let pairs = || request.outputs.iter().zip(&self.aliases);
        let mut select = Select::default();
        for (output, alias) in pairs() {
            select.columns.push(aliased(&self.column(output.role)?, alias));
        }
        select.group_by = self.aliases_where(Role::is_key);
        let guards = wanted.iter().flat_map(|(leaf, side)| values.guards(leaf, *side));
        select.having = distinct(values.scan.guard.iter().cloned().chain(guards));

        let standing = Standing { request, known: values.known, alias: &|role| self.alias(role) };
        let (tests, order_by, limit) = (standing.tests()?, standing.order(), request.query.limit);
        let unshown = standing.unshown();
        for (measure, alias) in &unshown {
            select.columns.push(aliased(&values.value(&measure.formula, Side::Current)?, alias));
        }
        // HAVING would take groups out of the totals that shares are of.
        let tests_late = !tests.is_empty() && (request.share.is_some() || request.query.drivers);
        let is_renamed = pairs().any(|(output, alias)| output.name != *alias);
        if !tests_late && !is_renamed && !request.fills && unshown.is_empty() {
            select.having.extend(tests);
            return values.scan.read(Select { order_by, limit, ..select });
        }

        let inner = if request.fills {
            let figures = pairs().filter(|(output, _)| !output.role.is_key());
            let mut blanks = Vec::new();
            for (output, alias) in figures {
                blanks.push(aliased(&self.blank(output.role)?, alias));
            }
            blanks.extend(unshown.iter().map(|(_, alias)| aliased("0", alias)));
            fill::filled(values, select, blanks)?
        } else {
            values.scan.read(select)?
        };
        let shows_offsets = self.shows_offsets()?;
        let shown = pairs().map(|(output, alias)| match output.role {
            Role::Time if shows_offsets => {
                aliased(&format!("formatDateTime({}, '%F %T %z')", name(alias)), &output.name)
            }
            _ => aliased(&name(alias), &output.name),
        });
        let outer = Select {
            from: nested(&inner.text),
            conditions: tests,
            order_by,
            limit,
            ..Select::of(shown)
        };
        Ok(Statement { text: outer.to_string(), ..inner })
    }

    /// The column for a group that has no rows.
    fn blank(&self, role: Role) -> Result<String, Error> {
        match role {
            Role::Value(index) | Role::Previous(index) => {
                self.values.blank(&self.request.measures[index].formula)
            }
            Role::Share(_) if self.request.share == Some(Share::Unfiltered) => {
                Ok("NULL".to_owned())
            }
            Role::Share(_) | Role::PartOfChange(_) => Ok("0".to_owned()),
            _ => self.column(role),
        }
    }

    /// A figure over all rows, each once, for groups that overlap and so don't add up to it.
    fn over_all_rows(&self, role: Role) -> Result<String, Error> {
        let whole = self.request.ungrouped()?;
        let output = whole.outputs.iter().filter(|output| output.role == role);
        let from = nested(statement(&whole, self.values.known)?.text);
        Ok(nested(Select { from, ..Select::of(output.map(|output| name(&output.name))) }))
    }

    fn column(&self, role: Role) -> Result<String, Error> {
        let (request, values) = (self.request, &self.values);
        let formula = |index: usize| &request.measures[index].formula;
        let fraction = |part: Role, whole: String| {
            format!("toFloat64({}) / nullIf(toFloat64({whole}), 0)", self.alias(part))
        };
        Ok(match role {
            Role::Time => values.scan.bucket.clone().unwrap_or_default(),
            Role::Group(index) => filter::group_key(request, &request.groups[index], values.known),
            Role::Value(index) => values.value(formula(index), Side::Current)?,
            Role::Previous(index) => values.value(formula(index), Side::Previous)?,
            Role::Share(index) if request.share == Some(Share::Unfiltered) => {
                fraction(Role::Value(index), values.value(formula(index), Side::Whole)?)
            }
            Role::Share(index) if request.groups_overlap() => {
                fraction(Role::Value(index), self.over_all_rows(Role::Value(index))?)
            }
            Role::PartOfChange(index) if request.groups_overlap() => {
                fraction(Role::Change(index), self.over_all_rows(Role::Change(index))?)
            }
            Role::Share(index) => {
                fraction(Role::Value(index), values.total(formula(index), &self.over())?)
            }
            Role::Change(index) => {
                format!(
                    "{} - {}",
                    self.alias(Role::Value(index)),
                    self.alias(Role::Previous(index))
                )
            }
            Role::RelativeChange(index) => {
                fraction(Role::Change(index), format!("abs({})", self.alias(Role::Previous(index))))
            }
            Role::PartOfChange(index) => {
                let change = Role::Change(index);
                fraction(change, format!("sum({}) {}", self.alias(change), self.over()))
            }
        })
    }

    /// The window over which a total is taken.
    fn over(&self) -> String {
        let request = self.request;
        let keys = self.aliases_where(|role| match role {
            Role::Time => request.share != Some(Share::Buckets),
            Role::Group(index) => request.per.contains(&request.groups[index].name),
            _ => false,
        });
        if keys.is_empty() {
            "OVER ()".to_owned()
        } else {
            format!("OVER (PARTITION BY {})", keys.join(", "))
        }
    }
}
