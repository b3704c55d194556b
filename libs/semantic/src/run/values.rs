//! Makes sure that a filter's values exist, so that a misspelling is never taken for "no rows".

use plumbline_context::Dimension;
use plumbline_proto::{Error, Filter, cell};

use crate::database::Database;
use crate::facts::{self, near_miss};
use crate::lists::distinct;
use crate::lookups::Inputs;
use crate::resolve::{Field, Op, Request, Selection, is_declared, label};
use crate::sql::{Select, Type, Unnested, aliased, dimension_sql, literal};
use crate::table::{Reading, Source};
use crate::time::{Clock, Span};
use crate::{no_figure, write};

/// For each dimension. Spellings that differ only in letter case count apart.
const MOST_SPELLINGS: usize = 1000;

/// The query's filters, with each typed value as it is stored and with its dimension. The values in
/// its expressions are checked for slips too.
pub async fn verified_filters(
    request: &Request,
    inputs: Inputs<'_>,
    database: &impl Database,
) -> Result<Vec<Filter>, Error> {
    let mut filters = Vec::new();
    // The filters come first among the conditions.
    let subjects = request.rows.asked().filter(|it| matches!(it.op, Op::Among(_)));
    for (filter, field) in
        request.query.filters.iter().zip(subjects.filter_map(|it| it.arguments[0].field()))
    {
        filters.push(Search::new(request, inputs, filter, field)?.run(database).await?);
    }
    filters.extend_from_slice(&request.query.filters[filters.len()..]);
    for (field, values) in distinct(&request.used.compared) {
        let filter = Filter {
            dimension: field.dimension.name.clone(),
            values: values.clone(),
            ..Filter::default()
        };
        Search::new(request, inputs, &filter, field)?.run(database).await?;
    }
    Ok(filters)
}

struct Search<'a> {
    request: &'a Request,
    filter: &'a Filter,
    /// The dimension, with its SQL as a query reads it, and the table that has it.
    dimension: Dimension,
    source: Source,
}

impl<'a> Search<'a> {
    fn new(
        request: &'a Request,
        inputs: Inputs,
        filter: &'a Filter,
        field: &Field,
    ) -> Result<Self, Error> {
        let dimension = Dimension { expr: Some(field.sql.clone()), ..field.dimension.clone() };
        Ok(Self { request, filter, dimension, source: inputs.source(&field.table)? })
    }

    async fn run(&self, database: &impl Database) -> Result<Filter, Error> {
        match self.filter.dimension.is_empty() {
            true => self.anywhere(database).await,
            false => Ok(Filter {
                dimension: self.filter.dimension.clone(),
                ..self.within(database, &self.dimension).await?
            }),
        }
    }

    fn listed(&self, dimension: &Dimension) -> &[String] {
        self.source.facts.values.get(&dimension.name).map_or(&[], |it| &it.values)
    }

    fn resolved(&self, dimension: &Dimension, values: Vec<String>) -> Filter {
        let (dimension, values) = (dimension.name.clone(), distinct(values));
        Filter { dimension, values, exclude: self.filter.exclude, typed: false }
    }

    async fn within(
        &self,
        database: &impl Database,
        dimension: &Dimension,
    ) -> Result<Filter, Error> {
        let (filter, listed) = (self.filter, self.listed(dimension));
        let is_known = |value: &String| {
            is_declared(dimension, value)
                || listed.contains(value)
                || dimension.ignore_case && !spellings(listed, value).is_empty()
        };
        // A program's value is taken as it is, unless it looks like a slip.
        let is_text =
            self.source.column_type(&dimension_sql(dimension)).is_none_or(|it| it.is_text());
        let is_slip = |value: &String| {
            let is_flag = value.to_lowercase().parse::<bool>().is_ok();
            let is_alike =
                !spellings(listed, value).is_empty() || near_miss(value, listed.iter()).is_some();
            is_text && !is_flag && is_alike
        };
        let is_doubtful = |value: &&String| !is_known(value) && (filter.typed || is_slip(value));
        let doubtful: Vec<_> = filter.values.iter().filter(is_doubtful).cloned().collect();
        if doubtful.is_empty() {
            return Ok(Filter { typed: false, ..filter.clone() });
        }
        let mut stored = self.exactly(database, dimension, &doubtful).await?;
        if doubtful.iter().any(|value| !stored.contains(value)) {
            stored = self.in_any_case(database, &[dimension], &doubtful).await?.concat();
        }
        let mut values = Vec::new();
        for value in &filter.values {
            let found = spellings(&stored, value);
            if !doubtful.contains(value) || found.contains(value) {
                values.push(value.clone());
            } else if (filter.typed || dimension.ignore_case) && !found.is_empty() {
                values.extend(found);
            } else {
                return Err(self.not_found(&[dimension], value));
            }
        }
        Ok(self.resolved(dimension, values))
    }

    async fn anywhere(&self, database: &impl Database) -> Result<Filter, Error> {
        let dimensions: Vec<_> = self.source.table.dimensions.iter().collect();
        let values = &self.filter.values;
        let holding = |stored: Vec<Vec<String>>| -> Vec<(&Dimension, Vec<String>)> {
            let each = dimensions.iter().copied().zip(stored).filter_map(|(dimension, stored)| {
                let found: Vec<_> = values.iter().map(|value| spellings(&stored, value)).collect();
                found.iter().all(|it| !it.is_empty()).then(|| (dimension, found.concat()))
            });
            each.collect()
        };
        let mut found = holding(dimensions.iter().map(|it| self.listed(it).to_vec()).collect());
        if found.is_empty() && !dimensions.is_empty() {
            found = holding(self.in_any_case(database, &dimensions, values).await?);
        }
        match &found[..] {
            [] => Err(self.not_found(&dimensions, &values.join("” and “"))),
            [(dimension, stored)] => Ok(self.resolved(dimension, stored.clone())),
            several => {
                let names: Vec<_> =
                    several.iter().map(|(it, _)| label(&it.name, &it.label)).collect();
                Err(no_figure(format!(
                    "“{}” is a value of {}. Say which one you mean.",
                    values.join("” and “"),
                    names.join(" and of ")
                )))
            }
        }
    }

    fn not_found(&self, dimensions: &[&Dimension], value: &str) -> Error {
        let listed = || dimensions.iter().flat_map(|dimension| self.listed(dimension));
        let same = listed().find(|stored| stored.to_lowercase() == value.to_lowercase());
        let guess = same.or_else(|| near_miss(value, listed()));
        let guess = guess.map(|it| format!(" Did you mean “{it}”?")).unwrap_or_default();
        let subject = match dimensions {
            [dimension] => label(&dimension.name, &dimension.label),
            _ => "value".to_owned(),
        };
        let when = match self.searched() {
            span if span.is_all_time() => String::new(),
            span => format!(" {}", self.request.calendar.words(span)),
        };
        no_figure(format!(
            "No row of {} has the {subject} “{value}”{when}.{guess}",
            self.source.table.table
        ))
    }

    /// A large table is searched only in the period that was asked about.
    fn searched(&self) -> Span {
        let request = self.request;
        let has_other_rows = request.previous.is_some()
            || self.source.table.snapshot.is_some()
            || self.source.table.table != request.rows.table
            || request.used.has_moves
            || request.leaves().any(|leaf| leaf.rows.has_own_time);
        if facts::is_small(&self.source.facts) || has_other_rows {
            Span::default()
        } else {
            request.period
        }
    }

    async fn read(
        &self,
        database: &impl Database,
        mut select: Select,
    ) -> Result<Vec<Vec<String>>, Error> {
        let (source, span) = (&self.source, self.searched());
        if let Some(time) = source.table.time.as_ref().filter(|_| !span.is_all_time()) {
            let timing = source.timing(time)?;
            let found = Type::parse(if timing.is_date { "Date" } else { "" });
            select.conditions.extend(
                Clock::new(&self.request.calendar, &source.table.table, timing, found)?
                    .within(span)?,
            );
        }
        let columns = select.columns.len();
        let found = database.select(source.read(select, Reading::Loose)?.text).await?;
        let decoded = |column: usize| {
            let listed = found.rows.first().and_then(|row| cell(row, column)).unwrap_or_default();
            listed
                .split_whitespace()
                .filter_map(|it| String::from_utf8(hex::decode(it).ok()?).ok())
                .collect()
        };
        Ok((0..columns).map(decoded).collect())
    }

    /// This can use the table's keys and indexes. It finds nothing for a dimension that is no column.
    async fn exactly(
        &self,
        database: &impl Database,
        dimension: &Dimension,
        values: &[String],
    ) -> Result<Vec<String>, Error> {
        let sql = dimension_sql(dimension);
        let Some(found) =
            self.source.column_type(&sql).filter(|it| it.is_text() || it.bits().is_some())
        else {
            return Ok(Vec::new());
        };
        let selection =
            Selection { values: values.to_vec(), ..Selection::new(dimension, &[], false) };
        let select = Select {
            conditions: vec![write::among(dimension, &selection, &found)],
            ..Select::of([in_hex(&format!("groupUniqArray({MOST_SPELLINGS})(toString({sql}))"))])
        };
        Ok(self.read(database, select).await?.concat())
    }

    /// For each dimension, the stored values that equal any of these.
    async fn in_any_case(
        &self,
        database: &impl Database,
        dimensions: &[&Dimension],
        values: &[String],
    ) -> Result<Vec<Vec<String>>, Error> {
        let folded: Vec<_> = values.iter().map(|value| literal(&value.to_lowercase())).collect();
        let matches = |sql: &str| format!("ifNull(lowerUTF8({sql}) IN ({}), 0)", folded.join(", "));
        let column = |(dimension, index): (&&Dimension, usize)| {
            let text = format!("toString({})", dimension_sql(dimension));
            let found = match Unnested::of(&text) {
                Some(unnested) => format!(
                    "groupUniqArrayArray({MOST_SPELLINGS})(arrayFilter(_text -> {}, {}))",
                    matches("_text"),
                    unnested.mapped()
                ),
                None => format!("groupUniqArrayIf({MOST_SPELLINGS})({text}, {})", matches(&text)),
            };
            aliased(&in_hex(&found), &format!("_found{index}"))
        };
        self.read(database, Select::of(dimensions.iter().zip(0..).map(column))).await
    }
}

fn in_hex(texts: &str) -> String {
    format!("arrayStringConcat(arrayMap(_value -> hex(_value), {texts}), ' ')")
}

fn spellings(stored: &[String], value: &str) -> Vec<String> {
    let value = value.to_lowercase();
    stored.iter().filter(|it| it.to_lowercase() == value).cloned().collect()
}
