//! Which of a result's rows are kept, and in what order.

use plumbline_proto::{Comparison, Error};

use super::formula::Formulas;
use crate::no_figure;
use crate::plan::Side;
use crate::resolve::{Among, Request, Role, Shown, Test};
use crate::sql::{aliased, direction, literal};

const BLANK: &str = "_blank";

pub struct Standing {
    pub tests: Vec<String>,
    pub order: Vec<String>,
    /// The columns that those need, and that the result doesn't show.
    pub unshown: Vec<String>,
}

struct Rules<'a> {
    request: &'a Request,
    formulas: &'a Formulas<'a>,
    /// An output's name inside the statement.
    alias: &'a dyn Fn(Role) -> String,
}

impl Standing {
    pub fn new(
        request: &Request,
        formulas: &Formulas,
        alias: &dyn Fn(Role) -> String,
    ) -> Result<Self, Error> {
        let rules = Rules { request, formulas, alias };
        let (mut tests, mut unshown) = (Vec::new(), Vec::new());
        for (test, number) in request.tests.iter().zip(1..) {
            let sql = formulas.value(&test.measure.formula, Side::Current);
            let shown = request
                .measures
                .iter()
                .position(|it| formulas.value(&it.formula, Side::Current) == sql);
            let name = shown.map_or(format!("_tested{number}"), |at| alias(Role::Value(at)));
            unshown.extend(shown.is_none().then(|| aliased(&sql, &name)));
            tests.push(rules.threshold(test, &name, &sql));
        }
        tests.extend(rules.of_ranking()?);
        unshown.extend(rules.blank().map(|sql| aliased(sql, BLANK)));
        Ok(Self { tests, order: rules.order(), unshown })
    }
}

impl Rules<'_> {
    fn blank(&self) -> Option<&String> {
        self.formulas.grouped.blank.as_ref().filter(|_| self.request.fills)
    }

    fn of_ranking(&self) -> Result<Vec<String>, Error> {
        let (request, mut tests) = (self.request, Vec::new());
        if let Some(grain) = request.grain().filter(|_| request.drops_clipped()) {
            let buckets = request
                .extent
                .map(|it| request.calendar.buckets(request.period, grain, it, request.query.fill));
            if buckets.is_some_and(|all| (1..=request.clipped().len() as i64).contains(&all.count))
            {
                return Err(no_figure(format!(
                    "The period has no whole {}, so there is nothing to compare fairly. Ask for a longer \
                     period, or a shorter grain.",
                    grain.name()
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
        let (request, (key, unit)) = (self.request, self.request.bucket()?);
        let (bucket, clipped) = ((self.alias)(Role::Key(key)), request.clipped());
        let differs =
            clipped.iter().map(|it| format!("{bucket} != {}", request.calendar.constant(it, unit)));
        (!clipped.is_empty()).then(|| differs.collect::<Vec<_>>().join(" AND "))
    }

    /// A group with no name is not a thing that can win, unless its owner has given it a label.
    fn is_ranked(&self, figure: Role) -> String {
        let named = self.request.ranked_groups().map(|(index, group)| {
            let key = (self.alias)(Role::Key(index));
            match group.dimension.labels.contains_key("") {
                true => format!("{key} IS NOT NULL"),
                false => format!("ifNull(toString({key}), '') != ''"),
            }
        });
        let finite = format!("ifNull(isFinite(toFloat64({})), 1)", (self.alias)(figure));
        named.chain([finite]).collect::<Vec<_>>().join(" AND ")
    }

    /// `sql` is what the column `value` holds.
    fn threshold(&self, test: &Test, value: &str, sql: &str) -> String {
        let Some((comparison, number)) = &test.bound else { return value.to_owned() };
        let operator = match comparison {
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Equal | Comparison::Unspecified => "=",
        };
        // A bare number with a point, or past 64 bits, is a float.
        if self.formulas.may_be_infinite(&test.measure.formula, Side::Current) {
            return format!("{value} {operator} {number} AND isFinite(toFloat64({value}))");
        }
        if number.parse::<i64>().is_ok() || sql.contains(" / ") {
            return format!("{value} {operator} {number}");
        }
        let scale = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        format!("{value} {operator} toDecimal256('{number}', {scale})")
    }

    /// Bands are in the order of their edges, not of their letters.
    fn sorted(&self, role: Role) -> String {
        let alias = (self.alias)(role);
        match role {
            Role::Key(key) if let Shown::Band(labels) = &self.request.keys[key].shown => {
                let labels: Vec<_> = labels.iter().map(|label| literal(label)).collect();
                format!("nullIf(indexOf([{}], ifNull({alias}, '')), 0)", labels.join(", "))
            }
            _ => alias,
        }
    }

    /// The keys break ties, so that a limit keeps the same rows every time.
    fn order(&self) -> Vec<String> {
        let (request, alias) = (self.request, self.alias);
        if !request.is_grouped() {
            return Vec::new();
        }
        let key = |at: usize| (self.sorted(Role::Key(at)), true);
        let asked = request.sorts.iter().map(|sort| (self.sorted(sort.by), sort.ascending));
        let is_sorted = |at: &usize| request.sorts.iter().any(|sort| sort.by == Role::Key(*at));
        let mut terms: Vec<_> =
            request.within.iter().copied().filter(|at| !is_sorted(at)).map(key).collect();
        // With a limit, what can't be ranked is found at the top, and then set apart.
        if let Some((role, _)) = request.ranked_by().filter(|_| request.query.limit == 0) {
            terms.extend(
                self.is_whole()
                    .filter(|_| request.ranks_buckets())
                    .map(|test| (format!("({test})"), false)),
            );
            if request
                .measures
                .iter()
                .any(|it| self.formulas.may_be_infinite(&it.formula, Side::Current))
            {
                terms.push((format!("ifNull(isFinite(toFloat64({})), 0)", alias(role)), false));
            }
        }
        terms.extend(asked);
        terms.extend(
            request.query.drivers.then(|| (format!("abs({})", alias(Role::Change(0))), false)),
        );
        let keys = || (0..request.keys.len()).map(|at| (at, &request.keys[at]));
        terms.extend(keys().filter(|(_, it)| it.grain().is_some()).map(|(at, _)| key(at)));
        terms.extend(
            keys()
                .filter(|(_, it)| it.shown != Shown::Plain && request.ranked_by().is_none())
                .map(|(at, _)| key(at)),
        );
        let has_groups = request.groups().next().is_some() && !request.measures.is_empty();
        terms.extend(has_groups.then(|| (alias(Role::Value(0)), false)));
        terms.extend(self.blank().map(|_| (BLANK.to_owned(), true)));
        terms.extend(keys().map(|(at, _)| key(at)));
        let mut order: Vec<(String, bool)> = Vec::new();
        for term in terms {
            if order.iter().all(|(sql, _)| *sql != term.0) {
                order.push(term);
            }
        }
        order.iter().map(|(sql, ascending)| direction(sql, *ascending)).collect()
    }
}
