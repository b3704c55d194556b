//! Which agreed metrics a column of the result may stand for.

use std::collections::BTreeSet;

use plumbline_context::{Metric, Table};
use plumbline_sql::outline::Select;
use plumbline_sql::outline::expr::{self, Item};
use plumbline_sql::tokens::{self, Kind};
use plumbline_sql_lexer::columns;

use crate::checks::Case;
use crate::results::is_numeric;
use crate::statement::Statement;
use crate::statement::syntax::{self, Argument, aggregate_calls};
use crate::wording::{Words, metric_names};

/// Words of an alias that don't change what it names.
const FILLERS: &str = "total sum n num number of count cnt usd eur gbp dollars cents pct percent";
/// With one of these words, the asker wants something other than the agreed definition.
const DEVIATIONS: &str = "including include includes included net gross plus minus even regardless \
    whether raw estimated projected";
/// The words of a question that narrow nothing down.
const PLAIN: &str = "what was were is are the our we a an of in for by per each and did do does have \
    has had how much many total show me give tell list top which who most highest lowest best make \
    made earn earned get got s at end on during so far overall daily weekly monthly day week month \
    please with current currently now";
const ROUNDING: &[&str] = &["round", "floor", "ceil", "toInt64", "toUInt64", "intDiv", "trunc"];

/// That a column stands for a metric.
pub struct Claim<'a> {
    /// Its place in the result.
    pub column: usize,
    /// The SELECT that aggregates it, which may be a subquery.
    pub select: &'a Select<'a>,
    pub item: &'a Item<'a>,
    pub table: &'a Table,
    pub metric: &'a Metric,
    /// The alias or the question has the metric's name. Otherwise only their forms are alike.
    pub is_named: bool,
    /// An outer query rounds it.
    is_rounded: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Count,
    Distinct,
    Sum,
    Mean,
    Other,
}

/// An aggregate, without its conditions.
struct Form {
    family: Family,
    /// The columns of tables that it takes values from. `None` if it takes another aggregate's.
    columns: Option<BTreeSet<String>>,
}

fn family(call: &expr::Call) -> Family {
    let is = |prefix: &str| call.name.starts_with(prefix);
    match () {
        () if is("uniq") || (is("count") && !call.adds_up()) => Family::Distinct,
        () if is("count") || (is("sum") && Argument::of(call).counts_rows()) => Family::Count,
        () if is("sum") => Family::Sum,
        () if is("avg") => Family::Mean,
        () => Family::Other,
    }
}

/// `None` for a metric that is computed from others.
fn form_of(metric: &Metric) -> Option<Form> {
    let sql = metric.expr.as_ref()?;
    let tokens = tokens::paired(sql).ok()?;
    let [call] = &aggregate_calls(&tokens)[..] else { return None };
    let read = Argument::of(call).values.into_iter().flat_map(expr::references);
    Some(Form { family: family(call), columns: Some(read.map(|it| it.name).collect()) })
}

fn forms<'a>(statement: &Statement<'a>, select: &Select<'a>, item: &Item<'a>) -> Vec<Form> {
    let form = |call: &expr::Call<'a>| {
        let mut columns = Some(BTreeSet::new());
        for value in Argument::of(call).values.into_iter().filter(|_| family(call) != Family::Count)
        {
            let expanded =
                statement.expand_item(select, &Item { expr: value, alias: item.alias.clone() });
            columns = columns.zip(expanded).map(|(mut all, it): (BTreeSet<String>, _)| {
                all.extend(it.fields().iter().map(|field| field.name.clone()));
                all
            });
        }
        Form { family: family(call), columns }
    };
    aggregate_calls(item.expr).iter().map(form).collect()
}

/// For each column that may stand for a metric, those metrics, the likeliest first.
pub fn all<'a>(case: &'a Case<'a>) -> Vec<Vec<Claim<'a>>> {
    let [root] = case.statement.outline.root() else { return Vec::new() };
    let numeric = case.receipt.columns.iter().enumerate().filter(|(_, it)| is_numeric(it));
    let figures: Vec<_> = numeric
        .filter_map(|(at, column)| {
            let has_star = root.items.iter().any(Item::is_star);
            let item = root.items.get(at).filter(|_| !has_star);
            Some((at, &column.name, origin(&case.statement, root, item, &column.name)?))
        })
        .collect();
    let is_only = figures.len() == 1;
    let claims =
        figures.into_iter().map(|(at, name, origin)| of_column(case, at, name, origin, is_only));
    claims.filter(|claims| !claims.is_empty()).collect()
}

/// Where a column is aggregated, and whether it is rounded on its way out.
type Origin<'a> = (&'a Select<'a>, &'a Item<'a>, bool);

fn origin<'a>(
    statement: &'a Statement<'a>,
    select: &'a Select<'a>,
    item: Option<&'a Item<'a>>,
    name: &str,
) -> Option<Origin<'a>> {
    let item = item.or_else(|| select.items.iter().find(|it| it.name().as_deref() == Some(name)));
    let (column, is_rounded) = match item {
        Some(item) if item.expr.iter().any(|it| it.is_any(&["OVER", "SELECT"])) => return None,
        Some(item) if expr::aggregates(item.expr) => return Some((select, item, false)),
        Some(Item { expr: tokens @ [function, open, ..], .. })
            if function.is("round") && open.span + 2 == tokens.len() =>
        {
            (expr::bare(expr::split(expr::inside(tokens, 1), &[","]).first()?)?, true)
        }
        Some(item) => (expr::bare(item.expr)?, false),
        None => (expr::Reference { qualifier: None, name: name.to_owned() }, false),
    };
    let inner = statement.select_of(&select.sources[statement.source_of(select, &column)?])?;
    let (select, item, was_rounded) = origin(statement, inner, None, &column.name)?;
    Some((select, item, is_rounded || was_rounded))
}

fn of_column<'a>(
    case: &'a Case<'a>,
    column: usize,
    name: &str,
    (select, item, is_rounded): Origin<'a>,
    is_only: bool,
) -> Vec<Claim<'a>> {
    let (statement, question) = (&case.statement, &case.wording.question);
    let (reach, forms) = (statement.reach(select), forms(statement, select, item));
    let is_direct = !reach.selects[1..].iter().any(|it| syntax::aggregates(it) || it.is_distinct);
    let alias = Words::of_name(name);
    let alias = alias.nouns_but(FILLERS);
    let is_alias = |name: &String| {
        item.alias.is_some()
            && !alias.is_empty()
            && Words::of_name(name).nouns_but(FILLERS) == alias
    };
    let tables = BTreeSet::from_iter(&reach.tables).into_iter().map(|it| statement.tables[it].file);
    let agreed: Vec<_> = tables
        .flat_map(|table| table.metrics.iter().filter(|it| !it.draft).map(move |it| (table, it)))
        .collect();
    let is_alike = |metric: &Metric| is_direct && is_alike(item, &forms, metric);
    let has_twin = agreed.iter().any(|(_, metric)| is_alike(metric));
    // Each with the strength of the sign that the column stands for it.
    let mut ranked = Vec::new();
    for &(table, metric) in &agreed {
        let asked =
            metric_names(metric).filter_map(|it| question.find(it)).map(|at| at.len() + 1).max();
        let is_whole_question = is_only && form_of(metric).is_none() && is_plain(case);
        let strength = match asked {
            _ if metric_names(metric).any(is_alias)
                && may_be(&forms, metric, is_alias(&metric.name) && !has_twin) =>
            {
                usize::MAX
            }
            Some(length) if is_alike(metric) && is_only => length,
            Some(length) if is_whole_question && may_be(&forms, metric, true) => length,
            _ if is_alike(metric) && is_only && is_paraphrased(question, metric) => 1,
            _ if is_alike(metric) => 0,
            _ => continue,
        };
        let claim =
            Claim { column, select, item, table, metric, is_named: strength > 0, is_rounded };
        ranked.push((strength, claim));
    }
    ranked.sort_by_key(|(strength, _)| std::cmp::Reverse(*strength));
    let mut claims: Vec<_> = ranked.into_iter().map(|(_, claim)| claim).collect();
    let Some(first) = claims.first().filter(|it| !it.is_waived(case, &forms)) else {
        return Vec::new();
    };
    // `paid_orders` is a fair meaning of "orders", and `subscriptions` is none of "cancellations".
    if let Some(name) = first.is_named.then(|| first.metric.name.clone()) {
        claims.retain(|claim| claim.metric.name.contains(&name));
    }
    claims
}

/// Whether the question has the words of a sum's name in other forms, as "bags did we sell" has
/// those of `bags_sold`.
fn is_paraphrased(question: &Words, metric: &Metric) -> bool {
    let name = Words::new(&metric.name);
    let words = name.nouns_but("amount value total");
    form_of(metric).is_some_and(|form| form.family == Family::Sum)
        && !words.is_empty()
        && words.iter().all(|word| question.mentions(word))
}

/// Whether it is the metric's aggregate over some of the same columns, and computes nothing more.
fn is_alike(item: &Item, forms: &[Form], metric: &Metric) -> bool {
    let ([own], Some(agreed)) = (forms, form_of(metric)) else { return false };
    let (Some(mine), Some(theirs)) = (&own.columns, &agreed.columns) else { return false };
    let definition = metric.expr.as_deref().unwrap_or_default();
    let scales_otherwise = item.expr.windows(2).any(|pair| match pair {
        [a, b] if a.is_any(&["*", "/"]) && b.kind == Kind::Number => {
            !definition.contains(b.text.trim_end_matches(".0"))
        }
        [a, b] => a.kind == Kind::Number && b.is_any(&["*", "/"]),
        _ => false,
    });
    let is_within = mine.is_subset(theirs) && (own.family == Family::Count || !mine.is_empty());
    own.family == agreed.family && is_within && !scales_otherwise
}

/// Whether such aggregates can be an attempt at the metric. `max(revenue) AS revenue` is none.
fn may_be(forms: &[Form], metric: &Metric, from_any_columns: bool) -> bool {
    let Some(agreed) = form_of(metric) else {
        return forms.iter().all(|form| form.family != Family::Other);
    };
    let [own] = forms else { return false };
    let shares_columns = own.columns.iter().zip(&agreed.columns).all(|(a, b)| !a.is_disjoint(b));
    match (agreed.family, own.family) {
        (Family::Count | Family::Distinct, Family::Count | Family::Distinct) => true,
        (Family::Count | Family::Distinct, Family::Sum) => own.columns.is_none(),
        (Family::Other, _) => false,
        (theirs, mine) => theirs == mine && (shares_columns || from_any_columns),
    }
}

/// Whether every word of the question is known, so that no condition can be asked for unnoticed.
pub fn is_plain(case: &Case) -> bool {
    let mut known = PLAIN.to_owned();
    for table in case.statement.tables.values().map(|it| it.file) {
        let dimensions =
            table.dimensions.iter().flat_map(|it| it.synonyms.iter().chain([&it.name]));
        let names = table.metrics.iter().flat_map(metric_names).chain(dimensions);
        known.extend(names.map(|name| format!(" {name}")));
    }
    let unknown = case.wording.timeless.nouns_but(&known);
    case.asked.earlier.is_empty() && unknown.iter().all(|word| word.parse::<u32>().is_ok())
}

impl Claim<'_> {
    pub fn id(&self) -> String {
        format!("{}.{}", self.table.table, self.metric.name)
    }

    /// The columns that the filters of the metric and its parts read.
    pub fn filtered_columns(&self) -> Vec<String> {
        let parts = self.table.metric_with_parts(&self.metric.name);
        parts.iter().flat_map(|it| &it.filter).flat_map(|sql| columns(sql)).collect()
    }

    /// Whether the asker wants the figure to differ from the metric.
    fn is_waived(&self, case: &Case, forms: &[Form]) -> bool {
        let words = &case.wording.conversation;
        let own = Words::new(&metric_names(self.metric).cloned().collect::<Vec<_>>().join(" "));
        let deviates = DEVIATIONS.split(' ').any(|word| words.has_any(word) && !own.has_any(word));
        let agreed = form_of(self.metric).and_then(|form| form.columns);
        let added = forms.iter().flat_map(|it| it.columns.iter().flatten());
        let mut added =
            added.filter(|it| agreed.as_ref().is_some_and(|agreed| !agreed.contains(*it)));
        let is_asked =
            |word: &String| word.len() > 2 && words.mentions(word) && !own.mentions(word);
        let adds = added.any(|column| Words::of_name(column).plain.iter().any(is_asked));
        // "Revenue of cancelled orders" and "revenue by status" are about the rows that it leaves out.
        let filtered = self.filtered_columns();
        let is_about_filter =
            case.statement.reach(self.select).conditions.iter().any(|condition| {
                let fields = condition.expression.iter().flat_map(|it| it.fields());
                fields.into_iter().any(|field| filtered.contains(&field.name))
                    && syntax::texts(condition.tokens)
                        .iter()
                        .any(|text| self.is_value_asked(words, text))
            });
        let groups = self.select.groups();
        let mut grouped = groups.iter().flat_map(|it| expr::references(it.expr));
        deviates || adds || is_about_filter || grouped.any(|it| filtered.contains(&it.name))
    }

    /// Whether the words have a value, or one of the context's words for it.
    pub fn is_value_asked(&self, words: &Words, value: &str) -> bool {
        let others = self.table.dimensions.iter().filter_map(|it| it.values.get(value)).flatten();
        let own = Words::new(&self.metric.name);
        (words.mentions(value) && !own.mentions(value))
            || others.into_iter().any(|it| words.mentions(it))
    }

    pub fn definition(&self) -> String {
        let Metric { expr, filter, time, description, .. } = self.metric;
        let Some(expr) = expr else { return description.clone() };
        let filter = filter.iter().map(|it| format!(" where {it}")).collect::<String>();
        let time = time.iter().map(|it| format!(", dated by {it}")).collect::<String>();
        let moment = if self.table.snapshot.is_some() { ", at the end of the period" } else { "" };
        format!("It is {expr}{filter}{time}{moment}.")
    }

    pub fn rounds(&self) -> bool {
        self.is_rounded || self.item.expr.iter().any(|token| token.is_any(ROUNDING))
    }

    pub fn is_approximate(&self) -> bool {
        let own = aggregate_calls(self.item.expr).into_iter().map(|call| call.name);
        let mut all = own.chain(self.metric.expr.iter().map(|sql| sql.to_lowercase()));
        all.any(|name| name.starts_with("uniq") && !name.starts_with("uniqexact"))
    }

    /// The factors by which the figure may fairly differ: a percentage, cents, or thousands.
    pub fn scales(&self) -> Vec<f64> {
        let alias = Words::of_name(self.item.alias.as_deref().unwrap_or_default());
        let is_hundredfold = self.metric.expr.is_none() || alias.has_any("cents pct percent");
        let numbers = self.item.expr.iter().filter_map(|token| token.text.parse::<f64>().ok());
        let divisors = numbers.filter(|it| [1e3, 1e6, 1e9].contains(it)).map(|it| 1.0 / it);
        [1.0].into_iter().chain(is_hundredfold.then_some(100.0)).chain(divisors).collect()
    }
}
