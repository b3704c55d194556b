//! An Ossie document's datasets, fields and relationships as table files.

use std::path::Path;

use anyhow::{Context as _, Result};
use plumbline_context::{Confirmed, Dimension, Files, Join, Table, is_domain_name, to_yaml};
use plumbline_language::name_words;
use plumbline_sql_expression::Expr;
use plumbline_sql_lexer::identifier;
use serde_json::json;

use super::document::{Dataset, Document, Field, Model, Relationship};
use super::{metrics, sql};
use crate::import::Definitions;

/// In `database.schema.table`, these say nothing, so the database is taken in their place.
const DEFAULT_SCHEMAS: [&str; 3] = ["public", "dbo", "main"];
const NUMBERS: [&str; 3] = ["Integer", "Decimal", "Float"];

/// A dataset, and the table that is made from it.
pub struct Pair<'a> {
    pub dataset: &'a Dataset,
    pub table: Table,
}

pub fn read(file: &Path) -> Result<Definitions> {
    let bytes = std::fs::read(file).with_context(|| format!("can't read {}", file.display()))?;
    let document: Document = serde_saphyr::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .with_context(|| format!("{} is no Ossie document", file.display()))?;
    let mut definitions = Definitions { source: "Ossie", ..Definitions::default() };
    for model in &document.semantic_model {
        add(model, &mut definitions)?;
    }
    Ok(definitions)
}

fn add(model: &Model, definitions: &mut Definitions) -> Result<()> {
    let (about, mut pairs) = (&model.about, Vec::<Pair>::new());
    let plain = name_words(&about.name).join("_");
    let domain = [about.name.clone(), plain]
        .into_iter()
        .find(|it| is_domain_name(it))
        .unwrap_or("metrics".to_owned());
    for dataset in &model.datasets {
        let is_taken = |table: &Table| {
            pairs
                .iter()
                .map(|it| &it.table)
                .chain(&definitions.tables)
                .any(|it| it.table == table.table)
        };
        match table(dataset) {
            Ok(table) if is_taken(&table) => definitions.leave_out(
                &dataset.about.name,
                "Another dataset has the same source. Give each a view of its own.",
            ),
            Ok(table) => pairs.push(Pair { dataset, table }),
            Err(why) => definitions.leave_out(&dataset.about.name, why),
        }
    }
    for pair in &mut pairs {
        pair.add_fields(definitions);
    }
    for relationship in &model.relationships {
        if let Err(why) = add_join(model, relationship, &mut pairs) {
            definitions.leave_out(&relationship.about.name, why);
        }
    }
    date_by_calendars(&mut pairs);
    for metric in &model.metrics {
        match metrics::add(metric, &mut pairs) {
            Ok(note) => definitions.notes.extend(note),
            Err(why) => definitions.leave_out(&metric.about.name, why),
        }
    }
    about.other_vendors().for_each(|vendor| {
        definitions.leave_out(vendor, "Another vendor's extension is not read.")
    });
    definitions.homes.extend(pairs.iter().map(|it| (it.table.table.clone(), domain.clone())));
    definitions.tables.extend(pairs.into_iter().map(|it| it.table));

    let (spec, guide) =
        (format!("domains/{domain}/domain.yaml"), format!("domains/{domain}/guide.md"));
    let mut files: Files = about.native(&()).map_err(anyhow::Error::msg)?.unwrap_or_default();
    files.retain(|path, _| {
        [&spec, &Confirmed::path(&domain), "glossary.yaml", "context.yaml"].contains(&path.as_str())
    });
    if !about.description.is_empty() {
        files.entry(spec).or_insert(to_yaml(&json!({"description": about.description}))?);
    }
    files.extend(
        (!about.instructions().is_empty()).then(|| (guide, about.instructions().to_owned())),
    );
    definitions.other_files.extend(files);
    Ok(())
}

fn table(dataset: &Dataset) -> Result<Table, String> {
    let parts: Vec<_> =
        dataset.source.split('.').map(|part| part.trim_matches(['"', '`'])).collect();
    let name = match parts[..] {
        _ if dataset.source.contains([' ', '(', '\n']) => {
            return Err("Its source is a query. Make a view of that, and name the view.".to_owned());
        }
        [database, schema, table] if DEFAULT_SCHEMAS.contains(&&*schema.to_lowercase()) => {
            format!("{database}.{table}")
        }
        [.., database, table] => format!("{database}.{table}"),
        _ => format!("default.{}", parts.concat()),
    };
    let native: Table = dataset.about.native(&())?.unwrap_or_default();
    Ok(Table {
        table: name,
        description: dataset.about.description.clone(),
        grain: dataset.primary_key.clone(),
        ..native
    })
}

impl Pair<'_> {
    /// A field's SQL over the table's columns. A name that is no field is taken for a column.
    pub fn sql_of(&self, name: &str) -> Result<Expr, String> {
        let Some(field) =
            self.dataset.fields.iter().find(|it| it.about.name.eq_ignore_ascii_case(name))
        else {
            return Ok(Expr::Name(vec![name.to_owned()]));
        };
        sql::to_clickhouse(&field.expression)?.try_map(&mut |part| match &part {
            Expr::Name(name) if name.len() == 2 && name[0] == self.dataset.about.name => {
                Ok(Expr::Name(name[1..].to_vec()))
            }
            Expr::Name(name) if name.len() > 1 => Err(format!("`{part}` is in another dataset.")),
            _ => Ok(part),
        })
    }

    fn add_fields(&mut self, definitions: &mut Definitions) {
        let (dataset, mut times) = (self.dataset, Vec::new());
        for field in &dataset.fields {
            if let Err(why) = self.add_field(field, &mut times) {
                definitions.leave_out(&format!("{}.{}", dataset.about.name, field.about.name), why);
            }
        }
        match &times[..] {
            _ if self.table.time.is_some() => {}
            [] => {}
            [only] => self.table.time = Some(only.clone()),
            all => definitions.notes.push(format!(
                "{} has several times: {}. To ask for a period, set its `time`.",
                self.table.table,
                all.join(", ")
            )),
        }
    }

    fn add_field(&mut self, field: &Field, times: &mut Vec<String>) -> Result<(), String> {
        let about = &field.about;
        let dimension = match about.native::<Option<Dimension>>(&field.expression)? {
            Some(None) => return Ok(()),
            Some(Some(native)) => native,
            None => {
                let sql = self.sql_of(&about.name)?.to_string();
                if is_time(field) {
                    times.push(sql.clone());
                }
                if field.dimension.is_null()
                    && (field.datatype.is_empty() || NUMBERS.contains(&field.datatype.as_str()))
                {
                    let is_noted = sql == about.name && !about.description.is_empty();
                    self.table.columns.extend(is_noted.then(|| (sql, about.description.clone())));
                    return Ok(());
                }
                let is_key = self.dataset.primary_key.contains(&about.name)
                    || name_words(&about.name)
                        .last()
                        .is_some_and(|it| ["id", "sk", "key"].contains(&it.as_str()));
                Dimension {
                    expr: Some(sql).filter(|it| *it != about.name),
                    identifier: is_key,
                    ..Dimension::default()
                }
            }
        };
        let (name, description) = (about.name.clone(), about.description.clone());
        self.table.dimensions.push(Dimension {
            name,
            description,
            synonyms: about.synonyms(),
            ..dimension
        });
        Ok(())
    }
}

/// Whether the field holds a date or a timestamp, and not a part of one such as the year.
fn is_time(field: &Field) -> bool {
    let is_named_so = || {
        name_words(&field.about.name).last().is_some_and(|it| {
            ["date", "at", "on", "time", "timestamp", "ts", "ds"].contains(&it.as_str())
        })
    };
    match field.dimension["is_time"].as_bool() {
        Some(false) => false,
        Some(true) if field.datatype.is_empty() => is_named_so(),
        _ => field.datatype.starts_with("Date"),
    }
}

fn add_join(model: &Model, it: &Relationship, pairs: &mut [Pair]) -> Result<(), String> {
    let place = |name: &String| {
        pairs
            .iter()
            .position(|pair| pair.dataset.about.name == *name)
            .ok_or(format!("The dataset {name} is missing."))
    };
    let (from, to) = (place(&it.from)?, place(&it.to)?);
    if it.from_columns.len() != it.to_columns.len() {
        return Err("Its two lists of columns differ in length.".to_owned());
    }
    let join = it.about.native(&(&it.to, &it.from_columns, &it.to_columns))?;
    let is_only = model
        .relationships
        .iter()
        .filter(|other| (&other.from, &other.to) == (&it.from, &it.to))
        .count()
        == 1;
    let join = join.unwrap_or_else(|| Join {
        name: if is_only { &it.to } else { &it.about.name }.clone(),
        on: it
            .from_columns
            .iter()
            .zip(&it.to_columns)
            .map(|(own, theirs)| (identifier(own), identifier(theirs)))
            .collect(),
        ..Join::default()
    });
    let table = pairs[to].table.table.clone();
    pairs[from].table.joins.push(Join { table, ..join });
    Ok(())
}

/// In a star schema, a fact's time is in the one table of dates that it refers to.
fn date_by_calendars(pairs: &mut [Pair]) {
    let is_calendar = |table: &&Table| {
        name_words(&table.table)
            .iter()
            .any(|it| ["date", "dates", "calendar"].contains(&it.as_str()))
    };
    let calendars = pairs.iter().map(|it| &it.table).filter(is_calendar);
    let calendars: Vec<_> =
        calendars.filter_map(|it| Some((it.table.clone(), it.time.clone()?))).collect();
    for Pair { table, .. } in pairs
        .iter_mut()
        .filter(|it| it.table.time.is_none() && it.dataset.about.custom_extensions.is_empty())
    {
        let time = |join: &Join| {
            calendars
                .iter()
                .find(|it| it.0 == join.table && identifier(&it.1) == it.1)
                .map(|it| format!("{}.{}", identifier(&join.name), it.1))
        };
        let mut times: Vec<_> = table.joins.iter().filter_map(time).collect();
        table.time = times.pop().filter(|_| times.is_empty());
    }
}
