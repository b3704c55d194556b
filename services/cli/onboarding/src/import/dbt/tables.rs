//! Semantic models as tables, their entities as joins, and time spines as calendars.

use plumbline_context::{
    Calendar, Dimension, Join, NoValue, Record, Table, Unit, Validity, WhenEmpty,
};

use super::manifest::{CustomGrain, Element, Manifest, Model, ValidityParameters};
use crate::import::Definitions;

pub fn add(manifest: &Manifest, definitions: &mut Definitions) {
    let mut models: Vec<&Model> = Vec::new();
    for model in manifest.semantic_models.iter() {
        let table = model.node_relation.table();
        match models.iter().find(|other| other.node_relation.table() == table) {
            Some(first) => {
                let reason = format!(
                    "The semantic model {} is over {table} too. Give each a view of its own.",
                    first.name
                );
                definitions.leave_out(&model.name, reason);
            }
            None => models.push(model),
        }
    }
    definitions.tables = models.iter().map(|model| table(model, &models)).collect();
    for spine in time_spines(manifest) {
        add_calendar(definitions, spine);
    }
}

fn table(model: &Model, all: &[&Model]) -> Table {
    let primary = model.entities.iter().find(|entity| entity.kind == "primary").map(|it| &it.name);
    let entities =
        model.entities.iter().map(|entity| Dimension { identifier: true, ..dimension(entity) });
    Table {
        table: model.node_relation.table(),
        description: model.description.clone().unwrap_or_default(),
        time: model
            .defaults
            .as_ref()
            .and_then(|it| time_sql(model, it.agg_time_dimension.as_ref()?)),
        record: primary
            .or(model.primary_entity.as_ref())
            .map(|name| Record { names: vec![name.clone()], ..Record::default() }),
        validity: validity(model),
        partitioned_by: partitions(model).map(|it| it.name.clone()).collect(),
        // In MetricFlow a sum or count over no rows is NULL.
        when_empty: Some(WhenEmpty::Word(NoValue::NoValue)),
        joins: model.entities.iter().flat_map(|entity| joins(model, entity, all)).collect(),
        dimensions: entities.chain(model.dimensions.iter().map(dimension)).collect(),
        ..Table::default()
    }
}

pub fn time_sql(model: &Model, dimension: &str) -> Option<String> {
    model.dimensions.iter().find(|it| it.name == dimension).map(Element::sql)
}

fn dimension(element: &Element) -> Dimension {
    let grain = element.type_params.as_ref().and_then(|it| it.time_granularity.as_ref());
    Dimension {
        name: element.name.clone(),
        expr: Some(element.sql()).filter(|sql| *sql != element.name),
        label: element.label.clone(),
        description: element.description.clone().unwrap_or_default(),
        // A time that is finer than a millisecond is grouped by the millisecond.
        grain: grain.map(|name| Unit::named(name).unwrap_or(Unit::Millisecond)),
        ..Dimension::default()
    }
}

fn partitions(model: &Model) -> impl Iterator<Item = &Element> {
    model.dimensions.iter().filter(|dimension| dimension.is_partition == Some(true))
}

fn validity(model: &Model) -> Option<Validity> {
    let end = |test: fn(&ValidityParameters) -> bool| {
        let is_it =
            |it: &&Element| it.type_params.iter().flat_map(|it| &it.validity_params).any(test);
        model.dimensions.iter().find(is_it).map(Element::sql)
    };
    Some(Validity { from: end(|it| it.is_start)?, until: end(|it| it.is_end)? })
}

/// A join to each other model in which the entity picks one row, or one version of it.
fn joins(model: &Model, entity: &Element, all: &[&Model]) -> Vec<Join> {
    let targets = all.iter().filter(|other| other.name != model.name).filter_map(|other| {
        let key = other.entities.iter().find(|it| it.name == entity.name)?;
        let picks_one = match validity(other) {
            Some(_) => key.kind != "foreign" && validity(model).is_none(),
            None => key.kind == "primary" || key.kind == "unique",
        };
        picks_one.then_some((other, key))
    });
    let targets: Vec<_> = targets.collect();
    let join = |(other, key): &(&&Model, &Element)| {
        let shared = partitions(model).filter_map(|own| {
            Some((own.sql(), partitions(other).find(|it| it.name == own.name)?.sql()))
        });
        let has_own_name = targets.len() == 1 && !plumbline_sql_lexer::is_keyword(&entity.name);
        Join {
            name: if has_own_name {
                entity.name.clone()
            } else {
                format!("{}_in_{}", entity.name, other.name)
            },
            role: (!has_own_name).then(|| entity.name.clone()),
            table: other.node_relation.table(),
            on: [(entity.sql(), key.sql())].into_iter().chain(shared).collect(),
            ..Join::default()
        }
    };
    targets.iter().map(join).collect()
}

struct Spine<'a> {
    table: String,
    column: &'a str,
    grain: &'a str,
    periods: &'a [CustomGrain],
}

/// Those that are declared, and then the one that dbt knows by its name.
fn time_spines(manifest: &Manifest) -> Vec<Spine<'_>> {
    let project = manifest.project_configuration.iter();
    let declared = project.clone().flat_map(|it| it.time_spines.iter()).map(|it| Spine {
        table: it.node_relation.table(),
        column: &it.primary_column.name,
        grain: &it.primary_column.time_granularity,
        periods: &it.custom_granularities,
    });
    let old = project.flat_map(|it| it.time_spine_table_configurations.iter()).map(|it| {
        let location = it.location.replace(['"', '`'], "");
        let parts: Vec<_> = location.split('.').collect();
        Spine {
            table: parts[parts.len().saturating_sub(2)..].join("."),
            column: &it.column_name,
            grain: &it.grain,
            periods: &[],
        }
    });
    let of_nodes = manifest.nodes.values().filter_map(|node| {
        let table =
            format!("{}.{}", node.schema.as_ref()?, node.alias.as_ref().unwrap_or(&node.name));
        let Some(spine) = &node.time_spine else {
            return (node.name == "metricflow_time_spine").then_some(Spine {
                table,
                column: "date_day",
                grain: "day",
                periods: &[],
            });
        };
        let column = &spine.standard_granularity_column;
        let grain = node.columns.get(column)?.granularity.as_ref()?;
        Some(Spine { table, column, grain, periods: &spine.custom_granularities })
    });
    declared.chain(old).chain(of_nodes).collect()
}

fn add_calendar(definitions: &mut Definitions, spine: Spine) {
    let Some(grain) = Unit::named(spine.grain) else {
        return definitions.leave_out(
            &spine.table,
            format!(
                "No series is finer than a millisecond, and this time spine is by {}.",
                spine.grain
            ),
        );
    };
    let tables = &mut definitions.tables;
    if tables.iter().flat_map(|table| &table.calendar).any(|it| it.grain == grain) {
        return;
    }
    let at = tables.iter().position(|table| table.table == spine.table).unwrap_or_else(|| {
        let description = format!("A row for each {}.", grain.name());
        tables.push(Table { table: spine.table, description, ..Table::default() });
        tables.len() - 1
    });
    let table = &mut tables[at];
    table.time = Some(plumbline_semantic::quoted_name(spine.column));
    for period in spine.periods {
        if table.dimension(&period.name).is_none() {
            table.dimensions.push(Dimension {
                name: period.name.clone(),
                expr: period.column_name.clone(),
                ..Dimension::default()
            });
        }
    }
    let periods = spine.periods.iter().map(|period| period.name.clone()).collect();
    table.calendar = Some(Calendar { grain, periods, time_spine: true });
}
