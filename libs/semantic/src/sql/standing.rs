//! Which of a result's rows are kept, and in what order.

use plumbline_proto::{Comparison, Error, Threshold};

use super::fill::BLANK;
use super::time::bucket_constant;
use super::{Known, dimension_sql, direction};
use crate::no_figure;
use crate::request::{Among, Measure, Request, Role, grain_name};

pub struct Standing<'a> {
    pub request: &'a Request,
    pub known: &'a Known,
    /// An output's name inside the statement.
    pub alias: &'a dyn Fn(Role) -> String,
}

impl<'a> Standing<'a> {
    fn shown(&self, measure: &Measure) -> Option<usize> {
        self.request.measures.iter().position(|it| it.metric.name == measure.metric.name)
    }

    /// The metrics that thresholds test but the result doesn't show, each with a name for its value.
    pub fn unshown(&self) -> Vec<(&'a Measure, String)> {
        let tested = self.request.thresholds.iter().enumerate();
        let unshown = tested.filter(|(_, (measure, _))| self.shown(measure).is_none());
        unshown.map(|(index, (measure, _))| (measure, tested_name(index))).collect()
    }

    pub fn tests(&self) -> Result<Vec<String>, Error> {
        let request = self.request;
        let thresholds = request.thresholds.iter().enumerate();
        let mut tests: Vec<_> =
            thresholds.map(|(index, (measure, it))| self.threshold(index, measure, it)).collect();
        if let Some(grain) = request.grain.filter(|_| request.drops_clipped()) {
            let clipped = request.clipped().len() as i64;
            if request.buckets().is_some_and(|(_, count)| (1..=clipped).contains(&count)) {
                return Err(no_figure(format!(
                    "The period has no whole {}, so there is nothing to compare fairly. Ask for a longer \
                     period, or a shorter grain.",
                    grain_name(grain)
                )));
            }
            tests.extend(self.is_whole());
        }
        let Some((role, _)) = request.ranked_by() else { return Ok(tests) };
        let (figure, is_ranked) = ((self.alias)(role), self.is_ranked(role));
        tests.extend(match request.among {
            Among::All => None,
            Among::Ranked => Some(is_ranked),
            Among::Apart => Some(format!("NOT ({is_ranked})")),
            Among::Tied => Some(format!("{is_ranked} AND {figure} = 0")),
        });
        Ok(tests)
    }

    /// None if no bucket is clipped.
    fn is_whole(&self) -> Option<String> {
        let (bucket, clipped) = ((self.alias)(Role::Time), self.request.clipped());
        let differs =
            clipped.iter().map(|it| format!("{bucket} != {}", bucket_constant(it, self.request)));
        (!clipped.is_empty()).then(|| differs.collect::<Vec<_>>().join(" AND "))
    }

    /// A group with no name is not a thing that can win, unless its owner has given it a label.
    fn is_ranked(&self, figure: Role) -> String {
        let named = self.request.groups.iter().enumerate().map(|(index, group)| {
            let key = (self.alias)(Role::Group(index));
            let may_be_empty =
                self.known.of(&dimension_sql(group)).may_be(&["String", "FixedString", "Enum"]);
            match may_be_empty && !group.labels.contains_key("") {
                true => format!("ifNull(toString({key}), '') != ''"),
                false => format!("{key} IS NOT NULL"),
            }
        });
        let finite = format!("ifNull(isFinite(toFloat64({})), 1)", (self.alias)(figure));
        named.chain([finite]).collect::<Vec<_>>().join(" AND ")
    }

    fn may_be_infinite(&self, measure: &Measure) -> bool {
        measure.formula.leaves().iter().any(|leaf| self.known.of(&leaf.sql).is_any(&["Float"]))
    }

    fn threshold(&self, index: usize, measure: &Measure, threshold: &Threshold) -> String {
        let value =
            self.shown(measure).map_or(tested_name(index), |at| (self.alias)(Role::Value(at)));
        let operator = match threshold.comparison() {
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Equal | Comparison::Unspecified => "=",
        };
        // A bare number with a point, or past 64 bits, is a float.
        let number = &threshold.value;
        if self.may_be_infinite(measure) {
            return format!("{value} {operator} {number} AND isFinite(toFloat64({value}))");
        }
        if number.parse::<i64>().is_ok() || measure.formula.divides {
            return format!("{value} {operator} {number}");
        }
        let scale = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        format!("{value} {operator} toDecimal256('{number}', {scale})")
    }

    /// The keys break ties, so that a limit keeps the same rows every time.
    pub fn order(&self) -> Vec<String> {
        let (request, alias) = (self.request, self.alias);
        if !request.is_grouped() {
            return Vec::new();
        }
        // With a limit, what can't be ranked is found at the top, and then set apart.
        let ranked = request.ranked_by().filter(|_| request.query.limit == 0);
        let whole = ranked.and_then(|_| self.is_whole()).map(|test| (format!("({test})"), false));
        let finite = ranked
            .filter(|_| request.measures.iter().any(|measure| self.may_be_infinite(measure)))
            .map(|(role, _)| (format!("ifNull(isFinite(toFloat64({})), 0)", alias(role)), false));
        let asked = request.sort.as_ref().and_then(|sort| {
            let output = request.outputs.iter().find(|output| output.name == sort.by)?;
            Some((alias(output.role), sort.ascending))
        });
        let size =
            request.query.drivers.then(|| (format!("abs({})", alias(Role::Change(0))), false));
        let blank = request.fills.then(|| (BLANK.to_owned(), true));
        let time = request.grain.map(|_| (alias(Role::Time), true));
        let value = (!request.groups.is_empty()).then(|| (alias(Role::Value(0)), false));
        let keys = request.outputs.iter().filter(|output| output.role.is_key());
        let ties = keys.map(|output| (alias(output.role), true));
        let mut order: Vec<(String, bool)> = Vec::new();
        for term in
            [whole, finite, asked, size, time, value, blank].into_iter().flatten().chain(ties)
        {
            if order.iter().all(|(sql, _)| *sql != term.0) {
                order.push(term);
            }
        }
        order.iter().map(|(sql, ascending)| direction(sql, *ascending)).collect()
    }
}

fn tested_name(index: usize) -> String {
    format!("_tested{}", index + 1)
}
