//! dbt's five kinds of metric, each in the file of the first table that it reads.

use plumbline_context::{Metric, Pick, Ratio, SemiAdditive, Unit, WhenEmpty};
use plumbline_semantic::{quoted_name, without_references};
use plumbline_sql_lexer::{is_column, tokens};

use super::manifest::{self, Aggregation, Filter, Input, Length, Manifest, Model, sql};
use super::tables::time_sql;
use crate::import::Definitions;

/// The error is why a metric is left out.
type Outcome<T> = Result<T, String>;

/// Where a metric goes: in a table's file, or beside another metric.
enum Home {
    Table(String),
    Beside(String),
}

struct Translator<'a> {
    manifest: &'a Manifest,
    done: Vec<(Home, Metric)>,
}

pub fn add(manifest: &Manifest, definitions: &mut Definitions) {
    let mut translator = Translator { manifest, done: Vec::new() };
    for metric in manifest.metrics.iter() {
        match translator.metric(metric) {
            Ok(done) => translator.done.push(done),
            Err(reason) => definitions.leave_out(&metric.name, reason),
        }
    }
    let measures = manifest.semantic_models.iter().flat_map(|model| model.measures.iter());
    for measure in measures
        .filter(|it| it.create_metric == Some(true) && !translator.is_metric(&it.name))
        .collect::<Vec<_>>()
    {
        if let Err(reason) =
            translator.metric_of(&Input { name: measure.name.clone(), ..Input::default() }, "")
        {
            definitions.leave_out(&measure.name, reason);
        }
    }
    let done = &translator.done;
    for (home, metric) in done {
        let homes = std::iter::successors(Some(home), |home| match home {
            Home::Beside(other) => {
                done.iter().find(|(_, it)| it.name == *other).map(|(home, _)| home)
            }
            Home::Table(_) => None,
        });
        let table = match homes.take(done.len() + 1).last() {
            Some(Home::Table(name)) => {
                definitions.tables.iter_mut().find(|table| table.table == *name)
            }
            _ => None,
        };
        match table {
            Some(table) => table.metrics.push(Metric {
                time: metric.time.clone().filter(|it| Some(it) != table.time.as_ref()),
                ..metric.clone()
            }),
            None => {
                definitions.leave_out(&metric.name, "It is built from a metric that was left out.")
            }
        }
    }
}

impl Translator<'_> {
    fn is_metric(&self, name: &str) -> bool {
        self.manifest.metrics.iter().any(|metric| metric.name == name)
    }

    fn metric(&mut self, metric: &manifest::Metric) -> Outcome<(Home, Metric)> {
        let parameters = &metric.type_params;
        let (home, own) = match metric.kind.as_str() {
            "simple" => self.simple(metric)?,
            "ratio" => {
                let (top, bottom) = parameters
                    .numerator
                    .as_ref()
                    .zip(parameters.denominator.as_ref())
                    .ok_or("It lacks a part.")?;
                let (numerator, denominator) = (operand(top)?, operand(bottom)?);
                let own = match numerator == top.name && denominator == bottom.name {
                    true => Metric {
                        ratio: Some(Ratio { numerator, denominator }),
                        ..Metric::default()
                    },
                    false => formula(format!("{numerator} / {denominator}")),
                };
                (Home::Beside(top.name.clone()), own)
            }
            "derived" => {
                let first = parameters.metrics.first().ok_or("It names no metrics.")?;
                (
                    Home::Beside(first.name.clone()),
                    formula(derived(&sql("", &parameters.expr), &parameters.metrics)?),
                )
            }
            "cumulative" => self.cumulative(metric)?,
            "conversion" => self.conversion(metric)?,
            other => return Err(format!("Its type, {other}, is not known.")),
        };
        let of_measure =
            parameters.measure.iter().filter(|_| metric.kind == "simple").flat_map(|it| &it.filter);
        Ok((
            home,
            Metric {
                name: metric.name.clone(),
                label: metric.label.clone().filter(|label| *label != metric.name),
                description: metric
                    .description
                    .clone()
                    .filter(|it| !it.is_empty())
                    .unwrap_or(own.description),
                condition: condition(of_measure.chain(&metric.filter))?,
                grain: metric.time_granularity.as_deref().map(unit).transpose()?,
                ..own
            },
        ))
    }

    fn simple(&self, metric: &manifest::Metric) -> Outcome<(Home, Metric)> {
        let parameters = &metric.type_params;
        let (home, own) = match (&parameters.metric_aggregation_params, &parameters.measure) {
            (Some(aggregation), measure) => {
                let mut models = self.manifest.semantic_models.iter();
                let model = models.find(|it| Some(&it.name) == aggregation.semantic_model.as_ref());
                let column = measure.as_ref().map_or(&metric.name, |measure| &measure.name);
                self.aggregate(
                    model.ok_or("Its semantic model is missing.")?,
                    &sql(column, &parameters.expr),
                    aggregation,
                )?
            }
            (None, Some(measure)) => self.measure(measure)?,
            (None, None) => return Err("It has no measure.".to_owned()),
        };
        let fill = own.fill || parameters.join_to_timespine == Some(true);
        Ok((
            home,
            Metric {
                fill,
                when_empty: parameters.fill_nulls_with.map(WhenEmpty::Number).or(own.when_empty),
                ..own
            },
        ))
    }

    fn measure(&self, input: &Input) -> Outcome<(Home, Metric)> {
        let mut all = self
            .manifest
            .semantic_models
            .iter()
            .flat_map(|model| model.measures.iter().map(move |it| (model, it)));
        let (model, measure) = all
            .find(|(_, it)| it.name == input.name)
            .ok_or(format!("The measure {} is missing.", input.name))?;
        let (home, own) =
            self.aggregate(model, &sql(&measure.name, &measure.expr), &measure.aggregation)?;
        Ok((
            home,
            Metric {
                description: measure.description.clone().unwrap_or_default(),
                condition: condition(&input.filter)?,
                fill: input.join_to_timespine == Some(true),
                when_empty: input.fill_nulls_with.map(WhenEmpty::Number),
                ..own
            },
        ))
    }

    fn aggregate(
        &self,
        model: &Model,
        value: &str,
        aggregation: &Aggregation,
    ) -> Outcome<(Home, Metric)> {
        let table = model.node_relation.table();
        let first =
            self.manifest.semantic_models.iter().find(|other| other.node_relation.table() == table);
        if first.is_some_and(|first| first.name != model.name) {
            return Err(format!("Its semantic model, {}, was left out.", model.name));
        }
        let percentile = aggregation.agg_params.as_ref();
        let is_discrete = percentile.is_some_and(|it| it.use_discrete_percentile == Some(true));
        let expr = match (aggregation.agg.as_str(), percentile.and_then(|it| it.percentile)) {
            ("sum" | "count", _) if value == "1" => "count()".to_owned(),
            (function @ ("sum" | "min" | "max" | "count"), _) => format!("{function}({value})"),
            ("sum_boolean", _) => format!("sum(if({value}, 1, 0))"),
            ("average", _) => format!("avg({value})"),
            ("count_distinct", _) => format!("uniqExact({value})"),
            ("median", _) => format!("quantileExactInclusive(0.5)(toFloat64({value}))"),
            // With equal weights this is SQL's PERCENTILE_DISC, which `quantileExact` is not.
            ("percentile", Some(level)) if is_discrete => {
                format!("quantileExactWeighted({level})({value}, 1)")
            }
            ("percentile", Some(level)) => {
                format!("quantileExactInclusive({level})(toFloat64({value}))")
            }
            (other, _) => return Err(format!("Its aggregation, {other}, is not known.")),
        };
        let time = aggregation
            .agg_time_dimension
            .as_ref()
            .or(model.defaults.as_ref().and_then(|it| it.agg_time_dimension.as_ref()));
        let semi_additive = aggregation.non_additive_dimension.as_ref().map(|it| SemiAdditive {
            pick: if it.window_choice.as_deref() == Some("max") { Pick::Last } else { Pick::First },
            time: Some(quoted_name(&it.name)),
            entity: it.window_groupings.iter().map(|name| quoted_name(name)).collect(),
        });
        let time = time.and_then(|name| time_sql(model, name));
        Ok((
            Home::Table(table),
            Metric { expr: Some(expr), time, semi_additive, ..Metric::default() },
        ))
    }

    /// The name of a metric that is this measure, which is made if there is none.
    fn metric_of(&mut self, measure: &Input, user: &str) -> Outcome<String> {
        let (home, own) = self.measure(measure)?;
        let is_plain = own.condition.is_none() && !own.fill && own.when_empty.is_none();
        let name = if is_plain && !self.is_metric(&measure.name) {
            measure.name.clone()
        } else {
            format!("{user}_{}", measure.name)
        };
        if self.done.iter().all(|(_, it)| it.name != name) {
            self.done.push((home, Metric { name: name.clone(), ..own }));
        }
        Ok(name)
    }

    /// A metric's name and its expression. Newer manifests give a metric where older ones give a measure.
    fn input(
        &mut self,
        metric: Option<&Input>,
        measure: Option<&Input>,
        user: &str,
    ) -> Outcome<(String, String)> {
        match (metric, measure) {
            (Some(metric), _) => Ok((metric.name.clone(), operand(metric)?)),
            (None, Some(measure)) => {
                self.metric_of(measure, user).map(|name| (name.clone(), quoted_name(&name)))
            }
            (None, None) => Err("It has no measure.".to_owned()),
        }
    }

    fn cumulative(&mut self, metric: &manifest::Metric) -> Outcome<(Home, Metric)> {
        let (outer, default) = (&metric.type_params, manifest::Cumulative::default());
        let own = outer.cumulative_type_params.as_ref().unwrap_or(&default);
        let (name, input) =
            self.input(own.metric.as_ref(), outer.measure.as_ref(), &metric.name)?;
        let summary = own.period_agg.as_deref().unwrap_or("first");
        let text = match (
            own.window.as_ref().or(outer.window.as_ref()),
            own.grain_to_date.as_ref().or(outer.grain_to_date.as_ref()),
        ) {
            (Some(window), _) => format!("rolling({input}, {}, {summary})", length(window)?),
            (None, Some(grain)) => format!("to_date({input}, {}, {summary})", unit(grain)?.name()),
            (None, None) => format!("cumulative({input}, {summary})"),
        };
        Ok((Home::Beside(name), formula(text)))
    }

    fn conversion(&mut self, metric: &manifest::Metric) -> Outcome<(Home, Metric)> {
        let own =
            metric.type_params.conversion_type_params.as_ref().ok_or("It lacks its parameters.")?;
        let (name, base) =
            self.input(own.base_metric.as_ref(), own.base_measure.as_ref(), &metric.name)?;
        let (_, converted) = self.input(
            own.conversion_metric.as_ref(),
            own.conversion_measure.as_ref(),
            &metric.name,
        )?;
        let arguments: Vec<_> = [base, converted]
            .into_iter()
            .chain(own.window.as_ref().map(length).transpose()?)
            .collect();
        let same = own.constant_properties.iter().map(|it| {
            format!("{} = {}", quoted_name(&it.base_property), quoted_name(&it.conversion_property))
        });
        let by: Vec<_> = [quoted_name(&own.entity)].into_iter().chain(same).collect();
        let function = if own.calculation.as_deref() == Some("conversions") {
            "conversions"
        } else {
            "conversion_rate"
        };
        Ok((
            Home::Beside(name),
            formula(format!("{function}({} by {})", arguments.join(", "), by.join(", "))),
        ))
    }
}

fn formula(text: String) -> Metric {
    Metric { formula: Some(text), ..Metric::default() }
}

/// The expression with each input written out where its alias is.
fn derived(expr: &str, inputs: &[Input]) -> Outcome<String> {
    let (tokens, mut text) = (tokens(expr), String::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_it = |input: &&Input| {
            token.name().is_some_and(|name| {
                name.eq_ignore_ascii_case(input.alias.as_ref().unwrap_or(&input.name))
            })
        };
        text += if token.spaced && at > 0 { " " } else { "" };
        text += &inputs
            .iter()
            .find(is_it)
            .filter(|_| is_column(&tokens, at))
            .map_or(Ok(token.text.to_owned()), operand)?;
    }
    Ok(text)
}

fn operand(input: &Input) -> Outcome<String> {
    let name = quoted_name(&input.name);
    let moved = match (&input.offset_window, &input.offset_to_grain) {
        (Some(window), _) => {
            let in_periods = || format!("{} {}", window.count, quoted_name(&window.granularity));
            format!("offset({name}, {})", length(window).unwrap_or_else(|_| in_periods()))
        }
        (None, Some(grain)) => format!("at_start_of({name}, {})", unit(grain)?.name()),
        (None, None) => name,
    };
    Ok(condition(&input.filter)?
        .map_or(moved.clone(), |condition| format!("({moved} where {condition})")))
}

fn condition<'f>(filters: impl IntoIterator<Item = &'f Filter>) -> Outcome<Option<String>> {
    let mut all = Vec::new();
    for template in filters.into_iter().flat_map(|filter| filter.where_filters.iter()) {
        let plain =
            without_references(&template.where_sql_template).map_err(|error| error.message)?;
        all.extend((!all.contains(&plain)).then_some(plain));
    }
    Ok(if all.len() > 1 { Some(format!("({})", all.join(") AND ("))) } else { all.pop() })
}

fn unit(name: &str) -> Outcome<Unit> {
    Unit::named(name.strip_suffix('s').unwrap_or(name))
        .ok_or(format!("It counts time in {name}, which is not a standard unit."))
}

fn length(length: &Length) -> Outcome<String> {
    Ok(format!(
        "{} {}{}",
        length.count,
        unit(&length.granularity)?.name(),
        if length.count == 1 { "" } else { "s" }
    ))
}
