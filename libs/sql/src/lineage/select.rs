//! Follows rows through each SELECT, in the order in which its clauses apply.

use std::collections::HashSet;

use super::conditions::Filter;
use super::scope::Scope;
use super::{Choice, Columns, Part, Profile, Rows, Span, Value};
use crate::outline::expr::{self, Call, Item, Tokens, split};
use crate::outline::{Matching, Outline, Relation, Select, Source};

/// CTEs that each read the one before twice double these at every step.
const MAX_PARTS: usize = 128;
const MAX_LINKS: usize = 512;
const MAX_COLUMNS: usize = 20_000;

/// One call of an aggregate function.
pub struct Aggregate<'a> {
    /// In lower case, and without `If`.
    pub function: String,
    /// The name of the output that it is part of.
    pub alias: String,
    /// A repeated row changes its result.
    pub adds_up: bool,
    /// It is divided by a count of the distinct values of this.
    pub averaged_over: Value,
    /// What it aggregates.
    pub value: Value,
    /// All that it reads, with its own conditions.
    pub read: Value,
    /// The rows that pass those conditions.
    pub rows: Rows<'a>,
}

impl Aggregate<'_> {
    /// Whether it counts rows, as `count()` and `sum(1)` do.
    pub fn counts_rows(&self) -> bool {
        self.adds_up && self.value.origins.is_empty()
    }
}

/// A place where rows become a result, so that any row too many makes it wrong.
pub enum Step<'s, 'a> {
    /// Aggregates over groups or a window; or DISTINCT, which has none.
    Group {
        rows: &'s Rows<'a>,
        by: &'s [Value],
        aggregates: &'s [Aggregate<'a>],
    },
    Choose {
        rows: &'s Rows<'a>,
        choice: &'s Choice,
    },
    /// The result of the statement, or of a subquery in an expression.
    Output {
        rows: &'s Rows<'a>,
        is_statement: bool,
    },
}

impl<'s, 'a> Step<'s, 'a> {
    pub fn rows(&self) -> &'s Rows<'a> {
        let (Self::Group { rows, .. } | Self::Choose { rows, .. } | Self::Output { rows, .. }) =
            self;
        rows
    }
}

struct Walk<'w, 'a> {
    outline: &'w Outline<'w>,
    tables: &'a [Profile<'a>],
    queries: Vec<Rows<'a>>,
    visit: &'w mut dyn FnMut(Step<'_, 'a>),
}

/// Whether a statement only describes or explains, and so returns none of a table's rows.
pub fn reads_no_rows(sql: &str) -> bool {
    let tokens = crate::tokens::paired(sql).unwrap_or_default();
    !tokens.is_empty() && Outline::new(&tokens).root().is_empty()
}

/// Visits each step of a statement. `None` if it reads too much to follow.
pub fn walk<'a>(
    sql: &str,
    tables: &'a [Profile<'a>],
    visit: &mut dyn FnMut(Step<'_, 'a>),
) -> Option<()> {
    let tokens = crate::tokens::paired(sql).unwrap_or_default();
    let outline = &Outline::new(&tokens);
    let sources = outline.queries.iter().flatten().flat_map(|select| &select.sources);
    let read = |source: &Source| match source.relation {
        Relation::Query(query) => Some(query),
        _ => None,
    };
    let mut in_expressions: HashSet<_> = outline.subqueries.values().copied().collect();
    for query in sources.filter_map(read) {
        in_expressions.remove(&query);
    }
    let mut walk = Walk { outline, tables, queries: Vec::new(), visit };
    for (id, branches) in outline.queries.iter().enumerate() {
        let mut rows = Rows::default();
        for select in branches {
            rows.unite(&walk.select(select)?);
            rows.is_small().then_some(())?;
        }
        let is_statement = id + 1 == outline.queries.len();
        if is_statement || in_expressions.contains(&id) {
            (walk.visit)(Step::Output { rows: &rows, is_statement });
        }
        // With no table behind them, columns are constants.
        walk.queries.push(if rows.parts.is_empty() { Rows::default() } else { rows });
    }
    Some(())
}

impl<'w, 'a> Walk<'w, 'a> {
    fn select(&mut self, select: &Select<'w>) -> Option<Rows<'a>> {
        let (mut rows, scope) = self.from(select)?;
        let filter = Filter { scope: &scope, outline: self.outline, earlier: &self.queries };
        let visit = &mut *self.visit;
        rows.keep(&filter, &select.conditions, visit)?;

        let by: Vec<Value> = select.groups().iter().map(|item| scope.item(item)).collect();
        let computed = computed(self.outline, select);
        let groups = !by.is_empty() || computed.iter().any(|item| expr::aggregates(item.expr));
        let aggregates: Vec<_> =
            computed.iter().flat_map(|item| aggregates(&filter, &rows, item, groups)).collect();
        if groups || !aggregates.is_empty() {
            visit(Step::Group { rows: &rows, by: &by, aggregates: &aggregates });
        }
        if groups {
            rows.group(&by, &aggregates);
        }
        rows.keep(&filter, &select.having, visit)?;

        rows.columns = outputs(select, &scope, !rows.parts.is_empty());
        if select.is_distinct && rows.columns.open.is_empty() {
            let by: Vec<Value> = rows.columns.named.iter().map(|(_, it)| it.clone()).collect();
            visit(Step::Group { rows: &rows, by: &by, aggregates: &[] });
            rows.collapse_moments(&by, |_| false);
        }
        if let Some(by) = &select.one_row_by {
            rows.choose(&scope.choice(by, &select.order_by), visit);
        }
        Some(rows)
    }

    fn from(&self, select: &Select<'w>) -> Option<(Rows<'a>, Scope<'a>)> {
        let (mut rows, mut scope) = (Rows::default(), Scope::default());
        for source in &select.sources {
            let first = rows.parts.len();
            let columns = match &source.relation {
                Relation::Query(query) => rows.add(self.queries.get(*query)?),
                Relation::Table(name) => match self.tables.iter().find(|it| it.is_written_as(name))
                {
                    Some(table) => rows.add(&Rows::of_table(table, source.is_final)),
                    None => Columns::default(),
                },
                Relation::Generated(_) => Columns::default(),
            };
            for part in rows.parts[first..].iter_mut().filter(|_| source.matching != Matching::All)
            {
                part.matching = source.matching;
            }
            scope.sources.push((source.name.clone(), columns));
            rows.is_small().then_some(())?;
        }
        scope.parts.clone_from(&rows.parts);
        let expressions = select.items.iter().map(|item| item.expr);
        let references =
            expressions.chain(select.conditions.iter().copied()).flat_map(expr::references);
        scope.qualified = references.filter_map(|it| Some((it.qualifier?, it.name))).collect();
        for (place, source) in select.sources.iter().enumerate() {
            for name in &source.using {
                let (left, right) = scope.sources[..=place].split_at(place);
                rows.link(scope.among(left, name), scope.among(right, name));
            }
        }
        if !select.array_joins.is_empty() {
            let elements = rows.unnest(scope.value(select.array_joins[0].expr));
            let names = select.array_joins.iter().filter_map(Item::name);
            scope.aliases.extend(names.map(|name| (name, elements.clone())));
        }
        for item in self.outline.scalars.iter().chain(&select.items) {
            let unnests = expr::calls(item.expr).iter().any(|call| call.name == "arrayjoin");
            let mut value = scope.output(item.expr);
            if unnests && select.items.iter().any(|own| std::ptr::eq(own, item)) {
                value = rows.unnest(value);
                rows.is_small().then_some(())?;
            }
            scope.aliases.extend(item.alias.clone().map(|alias| (alias, value)));
        }
        Some((rows, scope))
    }
}

/// The expressions that may hold aggregates, with those of `WITH … AS name` that they use.
fn computed<'w>(outline: &Outline<'w>, select: &Select<'w>) -> Vec<Item<'w>> {
    let unnamed = select.having.iter().chain(&select.order_by);
    let mut items = select.items.clone();
    items.extend(unnamed.map(|expr| Item { expr, alias: None }));
    let used: HashSet<_> =
        items.iter().flat_map(|item| expr::references(item.expr)).map(|it| it.name).collect();
    let is_used = |item: &&Item| item.alias.as_ref().is_some_and(|alias| used.contains(alias));
    items.extend(outline.scalars.iter().filter(is_used).cloned());
    items
}

/// A window in a grouped SELECT works on the groups, whose own aggregates are checked.
fn aggregates<'a>(
    filter: &Filter<'_, 'a>,
    rows: &Rows<'a>,
    item: &Item,
    groups: bool,
) -> Vec<Aggregate<'a>> {
    let (scope, mut calls) = (filter.scope, expr::calls(item.expr));
    calls.retain(|call| call.aggregates() && call.window.is_none() == groups);
    let divides = item.expr.iter().any(|token| token.is("/"));
    let distinct = calls.iter().filter(|call| {
        divides
            && !call.adds_up()
            && (call.name.starts_with("uniq") || call.name.starts_with("count"))
    });
    let averaged_over = Value::merged(distinct.map(|call| scope.value(call.arguments)));
    let aggregate = |call: &Call| {
        let mut arguments = split(call.arguments, &[","]);
        let function = call.name.strip_suffix("if");
        let mut conditions = Vec::from_iter(function.and_then(|_| arguments.pop()));
        let mut values = Vec::new();
        for argument in arguments {
            let (tests, chosen) = alternatives(argument);
            conditions.extend(tests);
            values.extend(chosen);
        }
        let mut rows = rows.clone();
        filter.link(&mut rows, &conditions);
        filter.test(&mut rows, &conditions);
        // Each of a window's partitions is a group, and a running sum is meant to span time.
        if call.window.is_some() {
            rows.parts.iter_mut().for_each(|part| part.has_moments = false);
        }
        Aggregate {
            function: function.unwrap_or(&call.name).to_owned(),
            alias: item.alias.clone().unwrap_or_default(),
            adds_up: call.adds_up(),
            averaged_over: averaged_over.clone(),
            value: Value::merged(values.into_iter().map(|it| scope.value(it))),
            read: scope.value(call.arguments),
            rows,
        }
    };
    calls.iter().map(aggregate).collect()
}

/// The conditions of an expression that is one `if` or `CASE`, and the values that it may take.
fn alternatives<'t>(tokens: Tokens<'t>) -> (Vec<Tokens<'t>>, Vec<Tokens<'t>>) {
    match tokens {
        [name, open, ..] if name.is_any(&["if", "multiIf"]) && open.span + 2 == tokens.len() => {
            let mut arguments = split(expr::inside(tokens, 1), &[","]);
            let last = arguments.pop();
            let conditions = arguments.iter().step_by(2).copied().collect();
            (conditions, arguments.into_iter().skip(1).step_by(2).chain(last).collect())
        }
        _ => expr::branches(tokens).unwrap_or((Vec::new(), vec![tokens])),
    }
}

fn outputs(select: &Select, scope: &Scope, has_parts: bool) -> Columns {
    let (mut columns, mut starred) = (Columns::default(), Vec::new());
    for item in &select.items {
        if item.is_star() {
            let qualifier = item.expr.get(1).filter(|it| it.is(".")).map(|_| item.expr[0].value());
            let sources = scope.sources.iter();
            starred
                .extend(sources.filter(|(name, _)| qualifier.as_ref().is_none_or(|it| it == name)));
            continue;
        }
        let mut value = scope.item(item);
        // A count reads no column, but belongs to the rows of its groups.
        if value.is_picked && value.origins.is_empty() && has_parts {
            value.origins = Value::of(0, "").origins;
        }
        columns.named.push((item.name().unwrap_or_default(), value));
    }
    for (_, Columns { named, open }) in starred {
        let taken: HashSet<_> = columns.named.iter().map(|(name, _)| name.clone()).collect();
        columns.named.extend(named.iter().filter(|(name, _)| !taken.contains(name)).cloned());
        columns.open.extend(open);
    }
    columns
}

impl<'a> Rows<'a> {
    fn is_small(&self) -> bool {
        self.parts.len() <= MAX_PARTS
            && self.links.len() <= MAX_LINKS
            && self.columns.named.len() + self.columns.open.len() <= MAX_COLUMNS
    }

    /// Adds a part with a row for each element of an array, and returns the element.
    fn unnest(&mut self, array: Value) -> Value {
        let Some(owner) = array.origins.first() else { return array };
        let (unit, element) = (self.parts.len(), Value::of(self.parts.len(), ""));
        let (owner, mut key) = (self.parts[owner.part].unit, element.origins.clone());
        key.extend(array.origins.iter().cloned());
        self.parts.push(Part { unit, keys: vec![key], ..Part::default() });
        // An element belongs to one row, which `position` stands for.
        let position = Value::of(unit, "position");
        let row = self.parts[owner].keys.first().cloned().unwrap_or_default();
        self.links.push((position, Value { origins: row, ..Value::default() }));
        element
    }

    fn keep(
        &mut self,
        filter: &Filter<'_, 'a>,
        conditions: &[Tokens],
        visit: &mut dyn FnMut(Step<'_, 'a>),
    ) -> Option<()> {
        let choices = filter.link(self, conditions);
        self.is_small().then_some(())?;
        choices.iter().for_each(|choice| self.choose(choice, visit));
        filter.test(self, conditions);
        Some(())
    }

    fn choose(&mut self, choice: &Choice, visit: &mut dyn FnMut(Step<'_, 'a>)) {
        visit(Step::Choose { rows: self, choice });
        let greatest = Value { origins: choice.greatest.clone(), ..Value::default() };
        self.collapse_moments(&choice.by, |(part, time)| greatest.reads(part, time));
    }

    /// Whether a group only makes one row of a part's versions, so that a later test can still
    /// leave that row out.
    pub fn only_merges(&self, part: usize, by: &[Value], aggregates: &[Aggregate]) -> bool {
        let mut marked = self.parts[part].untested.iter().flat_map(|marker| &marker.columns);
        let keeps_marker = |column: &String| {
            aggregates
                .iter()
                .any(|it| it.function.starts_with("argm") && it.read.reads(part, column))
        };
        aggregates.iter().all(|it| !it.adds_up)
            && (self.identifies(by, part) || marked.any(keeps_marker))
    }

    fn group(&mut self, by: &[Value], aggregates: &[Aggregate]) {
        for index in 0..self.parts.len() {
            let version = self.parts[index].table.and_then(|table| table.version.as_deref());
            let finds_version = |it: &Aggregate| {
                it.read.origins.iter().all(|origin| Some(origin.column.as_str()) == version)
            };
            let only_finds = !aggregates.is_empty() && aggregates.iter().all(finds_version);
            if only_finds || !self.only_merges(index, by, aggregates) {
                self.parts[index].untested.clear();
            }
        }
        self.collapse_moments(by, |(part, time)| {
            aggregates.iter().any(|it| it.function == "argmax" && it.read.reads(part, time))
        });
    }

    /// `keeps_last` says whether the row with the greatest value of a part's column is what is kept.
    fn collapse_moments(&mut self, by: &[Value], keeps_last: impl Fn((usize, &str)) -> bool) {
        for index in 0..self.parts.len() {
            let part = &self.parts[index];
            let Some(table) = part.table.filter(|_| part.has_moments) else { continue };
            let is_grouped =
                by.iter().flat_map(|it| it.columns_of(index)).any(|c| table.is_time(c));
            let is_bounded = part.filtered.iter().any(|column| table.is_time(column));
            let has_moments = is_grouped && self.time_spanned(index, &[]) != Span::Moment;
            let is_last = table.time.iter().any(|time| keeps_last((index, time)));
            self.parts[index].has_moments = has_moments;
            self.parts[index].is_last_known =
                is_last && !is_grouped && !is_bounded && !by.is_empty();
        }
        self.collapse(by);
    }
}
