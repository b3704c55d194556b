//! A join that drops rows which should count.
//!
//! An inner join is also the usual way to filter, so losing rows is no fault in itself. It is one if
//! the other side only describes them, if the question asks for them all, or if no row is left.

use plumbline_sql::outline::expr::{self, Item, Tokens};
use plumbline_sql::outline::{Matching, Select, Source};
use plumbline_sql::quote_name;

use super::joins::{self, Counted, tag, tagged};
use super::windows::timed;
use super::{Case, Checked, passed, wrong};
use crate::prober::Prober;
use crate::statement::syntax::{self, Argument, aggregate_calls, clause, conjuncts, span};
use crate::statement::{Condition, Known};
use crate::wording::{Words, row_nouns};
use crate::{Warehouse, results};

/// With one of these words, the question is about rows with no match too.
const WITH_UNMATCHED: &str = "net including even whether fewest";
const PARTS: &[&str] = &["of them", "of those", "of these", "of it", "of that", "of which"];
const SHARES: &str = "share percent percentage fraction proportion rate ratio";
/// With one of these, the question may mean only what is in the latest snapshot.
const PRESENT: &str = "current currently live active today now still";

/// Its two counts are those from before and after a join.
struct Probe {
    sql: String,
    kept: String,
    other: String,
    /// Only the loss of every row is a fault.
    is_of_keys: bool,
}

pub async fn check(case: &Case<'_>, prober: &mut Prober<'_, impl Warehouse>) -> Checked {
    let probes = probes(case);
    for Probe { sql, kept, other, is_of_keys } in &probes {
        let counts = prober.counts(sql.clone()).await?;
        let (before, after) = (counts[0], counts[1]);
        if after < before && *is_of_keys {
            let text = format!("No row of {kept} matches any of {other}. Check the join's keys.");
            return Ok(Some(wrong(text)));
        } else if after < before {
            return Ok(Some(wrong(format!(
                "The join with {other} drops {} of the {before} {kept}, which have no match. Use a \
                 LEFT JOIN, with the conditions on {other} in a subquery. If they are meant to be left \
                 out, test them with IN.",
                before - after
            ))));
        }
    }
    Ok(probes.iter().any(|probe| !probe.is_of_keys).then(passed))
}

fn probes(case: &Case) -> Vec<Probe> {
    let mut probes = Vec::new();
    for select in case.statement.selects().into_iter().filter(|it| it.array_joins.is_empty()) {
        for place in 1..select.sources.len() {
            let join = Join::new(case, select, place);
            probes.extend(join.of_keys());
            if join.may_drop() {
                probes.extend((0..place).find_map(|kept| join.of_rows(kept, place)));
            }
            // With more sources before it, its rows may be lost to the conditions on any of them.
            if place == 1 && join.is_inner() {
                probes.extend(join.of_rows(1, 0));
            }
        }
    }
    probes
}

/// How the conditions on a source narrow it down.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Narrowing {
    None,
    ByTime,
    Otherwise,
}

/// The join of the source at `place` with those before it.
struct Join<'s, 'a> {
    case: &'s Case<'a>,
    select: &'s Select<'a>,
    place: usize,
    /// The tests of WHERE, each with the places of the sources that it reads.
    tests: Vec<(Tokens<'a>, Vec<usize>)>,
}

impl<'s, 'a> Join<'s, 'a> {
    fn new(case: &'s Case<'a>, select: &'s Select<'a>, place: usize) -> Self {
        let tests = ["PREWHERE", "WHERE"]
            .into_iter()
            .filter_map(|it| clause(select, it))
            .flat_map(conjuncts);
        let placed = |test| (test, case.statement.sources_read(select, test).into_iter().collect());
        Self { case, select, place, tests: tests.map(placed).collect() }
    }

    fn source(&self, place: usize) -> &'s Source<'a> {
        &self.select.sources[place]
    }

    fn is(&self, words: &[&str]) -> bool {
        self.source(self.place).join.iter().any(|token| token.is_any(words))
    }

    fn is_inner(&self) -> bool {
        !self.is(&["LEFT", "RIGHT", "FULL"]) && self.source(self.place).matching == Matching::All
    }

    /// A condition in WHERE on the right side of a LEFT JOIN makes it an inner one.
    fn may_drop(&self) -> bool {
        let is_tested = self.tests.iter().any(|(_, read)| *read == [self.place]);
        self.is_inner() || (self.is(&["LEFT"]) && !self.is(&["SEMI", "ANTI"]) && is_tested)
    }

    /// The FROM clause for the sources from `first` to `last`, with one of them tagged.
    fn from(&self, first: usize, last: usize, tag: Option<usize>) -> String {
        let (statement, source) = (&self.case.statement, self.source(last));
        let keys_end = if first == last { 0 } else { span(source.keys).end };
        let bytes = span(self.source(first).tokens).start..span(source.tokens).end.max(keys_end);
        statement.edited(
            bytes,
            Vec::from_iter(tag.map(|at| tagged(statement, self.select, at))).as_slice(),
        )
    }

    /// For a result with nothing in it: whether the keys of two tables match at all.
    fn of_keys(&self) -> Option<Probe> {
        let (statement, source) = (&self.case.statement, self.source(self.place));
        let has_rows =
            |it: &Source| statement.table_of(it).is_some_and(|it| it.facts.rows > Some(0));
        let is_plain = syntax::texts(source.keys).is_empty()
            && !source.keys.is_empty()
            && !source
                .keys
                .iter()
                .any(|it| it.is_any(&["<", ">", "<=", ">=", "!=", "<>", "BETWEEN"]));
        let applies = results::is_blank(self.case.receipt)
            && self.is_inner()
            && is_plain
            && self.select.sources[..=self.place].iter().all(has_rows);
        let (with, from) = (statement.with_clause(self.select), self.from(0, self.place, None));
        applies.then(|| Probe {
            sql: format!("{with}SELECT 1, count() FROM (SELECT 1 FROM {from} LIMIT 1)"),
            kept: joins::name(statement, self.source(self.place - 1)),
            other: joins::name(statement, source),
            is_of_keys: true,
        })
    }

    /// Counts the rows of the source `kept` before and after, if none of them should be lost to `other`.
    fn of_rows(&self, kept: usize, other: usize) -> Option<Probe> {
        let (statement, narrowing) = (&self.case.statement, self.narrowing(other));
        let name = joins::name(statement, self.source(kept));
        let wants_all = narrowing < Narrowing::Otherwise
            && (self.wants_all(kept) || self.is_whole(kept, other) || self.is_beside(other));
        let is_measured = self.measures(kept) || (wants_all && self.averages_groups(other));
        let (key, what) = if is_measured && (wants_all || self.describes(other, kept, narrowing)) {
            (tag(kept), format!("rows of {name}"))
        } else {
            let groups = self.select.groups();
            let own = groups
                .iter()
                .find(|it| statement.sources_read(self.select, it.expr).iter().eq([&kept]));
            let key = statement.text(own.filter(|_| wants_all)?.expr);
            (key.to_owned(), format!("values of {key} in {name}"))
        };
        let count = |first: usize, last: usize| {
            let is_within = |read: &Vec<usize>| read.iter().all(|at| (first..=last).contains(at));
            let tests: Vec<_> =
                self.tests.iter().filter(|(_, read)| is_within(read)).map(|it| it.0).collect();
            let named: Vec<_> = tests.iter().flat_map(|it| expr::references(it)).collect();
            let aliased = self.select.items.iter().filter(|it| !expr::aggregates(it.expr));
            let aliases = aliased.filter_map(|item| {
                let alias = item.alias.as_ref()?;
                let is_used = named.iter().any(|it| it.qualifier.is_none() && it.name == *alias);
                is_used.then(|| format!(", {} AS {}", statement.text(item.expr), quote_name(alias)))
            });
            let tests: String =
                tests.iter().map(|it| format!(" AND ({})", statement.text(it))).collect();
            let (aliases, from) = (aliases.collect::<String>(), self.from(first, last, Some(kept)));
            format!(
                "(SELECT uniqExact(_kept) FROM (SELECT {key} AS _kept{aliases} FROM {from} WHERE 1{tests}))"
            )
        };
        let before = if kept < other { count(0, other - 1) } else { count(kept, kept) };
        Some(Probe {
            sql: format!(
                "{}SELECT {before}, {}",
                statement.with_clause(self.select),
                count(0, self.place)
            ),
            kept: what,
            other: joins::name(statement, self.source(other)),
            is_of_keys: false,
        })
    }

    /// Whether a figure of the result would be another if this source had more rows.
    fn measures(&self, place: usize) -> bool {
        let (statement, select) = (&self.case.statement, self.select);
        let reads = |tokens: &Tokens| statement.sources_read(select, tokens).contains(&place);
        if !syntax::aggregates(select) {
            let inner = statement.select_of(self.source(place)).filter(|it| syntax::aggregates(it));
            let figures =
                inner.iter().flat_map(|it| &it.items).filter(|it| expr::aggregates(it.expr));
            let names: Vec<_> = figures.filter_map(|it| it.name()).collect();
            let mut shown = select.items.iter().filter(|it| reads(&it.expr));
            return shown.any(|it| expr::bare(it.expr).is_some_and(|it| names.contains(&it.name)));
        }
        select.items.iter().any(|item| {
            aggregate_calls(item.expr).iter().any(|call| {
                let argument = Argument::of(call);
                match joins::counted(self.case, select, item) {
                    _ if !argument.counts_rows() => argument.values.iter().any(reads),
                    Some(Counted::Source(counted)) => counted == place,
                    _ => place == 0 && !self.is_declared(self.place, 0),
                }
            })
        })
    }

    /// Whether the result averages the figures of a grouped source, such as orders per member.
    fn averages_groups(&self, place: usize) -> bool {
        let (statement, select) = (&self.case.statement, self.select);
        let is_average =
            |item: &&Item| aggregate_calls(item.expr).iter().any(|it| it.name == "avg");
        let mut averages = select.items.iter().filter(is_average);
        statement.select_of(self.source(place)).is_some_and(syntax::aggregates)
            && averages.any(|it| statement.sources_read(select, it.expr).contains(&place))
    }

    /// Whether the context has a many-to-one join between two sources' tables.
    fn is_declared(&self, many: usize, one: usize) -> bool {
        let base = |place| self.case.statement.base_of(self.source(place));
        let joins = |(many, one): (&Known, &Known)| {
            many.file.joins.iter().any(|it| it.table == one.file.table)
        };
        base(many).zip(base(one)).is_some_and(joins)
    }

    /// Whether `other` is there to say something about each row of `kept`, and not to pick some.
    fn describes(&self, other: usize, kept: usize, narrowing: Narrowing) -> bool {
        let (statement, words) = (&self.case.statement, &self.case.wording.conversation);
        let Some(known) = statement.base_of(self.source(other)) else { return false };
        let groups = self.select.groups();
        let gives_group =
            groups.iter().any(|it| statement.sources_read(self.select, it.expr).contains(&other));
        let is_mentioned = row_nouns(known.file).iter().any(|noun| words.roots().contains(noun));
        let is_grouped = statement.select_of(self.source(other)).is_some_and(syntax::aggregates);
        match narrowing {
            Narrowing::Otherwise => false,
            _ if known.file.snapshot.is_some() => gives_group && !words.has_any(PRESENT),
            // November's refunds are not only those of November's orders.
            Narrowing::ByTime => {
                self.is_declared(kept, other)
                    && !is_mentioned
                    && self.narrowing(kept) != Narrowing::None
            }
            // "Refunded orders" picks orders by their refunds, even if a refund describes its order.
            _ if self.is_declared(kept, other) => {
                !is_mentioned || gives_group || known.file.time.is_none()
            }
            _ => gives_group && !is_mentioned && !is_grouped && !self.is_declared(other, kept),
        }
    }

    /// Whether the question is about every row of a source.
    fn wants_all(&self, place: usize) -> bool {
        let (statement, words) = (&self.case.statement, &self.case.wording.question);
        let mut nouns = joins::nouns(statement, self.source(place));
        let keys = expr::references(self.source(self.place).keys);
        nouns.extend(
            keys.iter().filter_map(|key| Words::of_name(&key.name).roots().first().cloned()),
        );
        let is_in = |list: &str, root: &String| Words::new(list).roots().contains(root);
        let is_all = match words.after(&["all", "every"], 3) {
            // "Every channel with its spend" picks no channels, unlike "every channel with spend".
            [noun, _, third] if is_in("its their", third) => nouns.contains(noun),
            [_, next, ..] if is_in("that which who with whose", next) => false,
            [noun, ..] => nouns.contains(noun),
            [] => false,
        };
        let divides = self.select.items.iter().any(|item| {
            let calls = aggregate_calls(item.expr);
            let is_mean = calls.iter().any(|it| it.name == "avg" && Argument::of(it).counts_rows());
            is_mean
                || (calls.len() > 1
                    && item.expr.iter().any(|it| it.is("/"))
                    && !syntax::has_subquery(item.expr))
        });
        is_all || words.has_any(WITH_UNMATCHED) || (divides && words.has_any(SHARES))
    }

    /// Whether `kept` is the whole in "how many orders, and how many of them were refunded".
    fn is_whole(&self, kept: usize, other: usize) -> bool {
        let whole = self.case.wording.question.before(PARTS);
        let is_named = |place| {
            let nouns = joins::nouns(&self.case.statement, self.source(place));
            nouns.iter().any(|noun| whole.contains(noun))
        };
        let figures = self.select.items.iter().filter(|it| expr::aggregates(it.expr));
        figures.count() > 1 && is_named(kept) && !is_named(other)
    }

    /// Whether the question names a source only for a second figure, as in "revenue and the amount refunded".
    fn is_beside(&self, place: usize) -> bool {
        let words = &self.case.wording.question;
        let nouns = joins::nouns(&self.case.statement, self.source(place));
        let mentions = |roots: &[String]| roots.iter().filter(|it| nouns.contains(it)).count();
        self.measures(place)
            && mentions(words.roots()) == 1
            && mentions(words.after(&["and"], 3)) == 1
    }

    fn narrowing(&self, place: usize) -> Narrowing {
        let (statement, source) = (&self.case.statement, self.source(place));
        let on = self.select.sources.iter().filter(|it| it.using.is_empty() && !it.keys.is_empty());
        let on = on.flat_map(|it| conjuncts(&it.keys[1..]));
        let mut conditions = Vec::new();
        for test in self.tests.iter().map(|it| it.0).chain(on) {
            let read = statement.sources_read(self.select, test);
            let is_key = read.len() > 1 && expr::split(test, &["=", "=="]).len() == 2;
            if read.contains(&place) && !is_key {
                conditions.extend(statement.conditions(self.select, test));
            }
        }
        let inner = statement.select_of(source).map(|it| statement.reach(it));
        let is_unknown = inner.is_none() && statement.table_of(source).is_none();
        let limits =
            |it: &&Select| clause(it, "LIMIT").is_some_and(|it| !it.iter().any(|it| it.is("BY")));
        if is_unknown || inner.iter().any(|it| it.is_partial || it.selects.iter().any(limits)) {
            return Narrowing::Otherwise;
        }
        conditions.extend(
            inner.into_iter().flat_map(|it| it.conditions).filter(|it| it.aggregate.is_none()),
        );
        let of = |condition: &Condition| match &condition.expression {
            _ if timed(statement, condition).is_some() => Narrowing::ByTime,
            Some(it) if it.fields().iter().all(|it| statement.known(it).is_marker(&it.name)) => {
                Narrowing::None
            }
            _ => Narrowing::Otherwise,
        };
        conditions.iter().map(of).max().unwrap_or(Narrowing::None)
    }
}
