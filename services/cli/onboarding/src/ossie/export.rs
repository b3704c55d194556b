//! `plumbline context export ossie`: a semantic model for each domain.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use plumbline_context::{Confirmed, Context, Domain, Files, Join, Source, Table, to_yaml};
use plumbline_sql_expression::Expr;
use serde_json::json;

use super::document::{
    About, Dataset, Document, Expression, Field, Metric, Model, Relationship, VERSION,
};
use super::sql::to_standard;
use crate::import::LeftOut;

/// The field that is 1 for each row.
const ROW: &str = "one_per_row";

#[derive(Debug, clap::Subcommand)]
pub enum Target {
    /// Print an Apache Ossie document, and on standard error what other tools won't get
    Ossie {
        /// The context repo
        #[arg(default_value = ".")]
        path: PathBuf,
    },
}

pub fn run(Target::Ossie { path }: Target) -> Result<ExitCode> {
    let context = plumbline_catalog::check_form(plumbline_client::bundle::files_in(&path)?)?;
    let (text, left_out) = export(&context)?;
    left_out.iter().for_each(|it| eprintln!("only for Plumbline: {}: {}", it.name, it.reason));
    std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// The document as YAML, and what is only in its extensions.
pub fn export(context: &Context) -> Result<(String, Vec<LeftOut>)> {
    let mut left_out = Vec::new();
    let domains = context.domains.values().filter(|domain| !domain.tables.is_empty());
    let semantic_model =
        domains.map(|it| model(context, it, &mut left_out)).collect::<Result<Vec<_>>>()?;
    ensure!(!semantic_model.is_empty(), "the context has no table to export");
    let mut document =
        plumbline_context::pruned(json!(Document { version: json!(VERSION), semantic_model }));
    mark_dimensions(&mut document);
    Ok((serde_saphyr::to_string(&document)?, left_out))
}

/// Pruning would drop `is_time: false`, and with it the mark of a dimension.
fn mark_dimensions(value: &mut serde_json::Value) {
    if let Some(role) = value.get_mut("dimension") {
        *role = json!({"is_time": *role == "time"});
    }
    match value {
        serde_json::Value::Array(items) => items.iter_mut().for_each(mark_dimensions),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(mark_dimensions),
        _ => {}
    }
}

fn model(context: &Context, domain: &Domain, left_out: &mut Vec<LeftOut>) -> Result<Model> {
    let folder = format!("domains/{}", domain.name);
    let paths = [
        format!("{folder}/domain.yaml"),
        Confirmed::path(&domain.name),
        "glossary.yaml".to_owned(),
    ];
    let mut files: Files = paths
        .into_iter()
        .filter_map(|path| Some((path.clone(), context.files.get(&path)?.clone())))
        .collect();
    // Documents and code stay behind, and their addresses may hold credentials.
    let mut settings: serde_json::Value = serde_saphyr::from_str(&context.files["context.yaml"])?;
    for key in ["documents", "code"] {
        settings[key].take();
    }
    files.insert("context.yaml".to_owned(), to_yaml(&settings)?);
    let about = About {
        ai_context: json!({"instructions": domain.guide}),
        ..About::new(&domain.name, &domain.spec.description, &[])
    };
    let mut model = Model { about: about.with_native(&(), &files), ..Model::default() };
    let reason =
        "Its rights, the glossary, confirmed questions and the calendar's settings.".to_owned();
    left_out.push(LeftOut { name: domain.name.clone(), reason });
    for table in &domain.tables {
        let mut writer = Writer {
            domain,
            table,
            name: dataset_name(domain, &table.table),
            fields: Vec::new(),
            left_out,
        };
        let dataset = writer.dataset(&mut model);
        model.datasets.push(dataset);
    }
    Ok(model)
}

fn dataset_name(domain: &Domain, table: &str) -> String {
    let short = |table: &str| table.rsplit('.').next().unwrap_or_default().to_owned();
    let is_shared = domain.tables.iter().filter(|it| short(&it.table) == short(table)).count() > 1;
    let name = if is_shared { table.to_owned() } else { short(table) };
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

struct Writer<'a> {
    domain: &'a Domain,
    table: &'a Table,
    name: String,
    fields: Vec<Field>,
    left_out: &'a mut Vec<LeftOut>,
}

impl Writer<'_> {
    /// Adds the table's relationships and metrics to the model.
    fn dataset(&mut self, model: &mut Model) -> Dataset {
        let (table, mut rest) = (self.table, self.table.clone());
        rest.dimensions.retain(|it| {
            let sql = it.expr.as_ref().unwrap_or(&it.name);
            let Some(standard) = self.row_sql(sql) else {
                return self.leave(&it.name, "Its SQL has no standard form.");
            };
            let (expression, role) = (
                Expression::ansi(standard),
                if table.time.as_ref() == Some(sql) { "time" } else { "other" },
            );
            let about =
                About::new(&it.name, &it.description, &it.synonyms).with_native(&expression, it);
            self.fields.push(Field {
                about,
                expression,
                dimension: json!(role),
                ..Field::default()
            });
            false
        });
        if let Some(time) = table.time.as_ref().filter(|it| {
            table.dimension(it).is_none() && matches!(self.row_sql(it), Some(Expr::Name(_)))
        }) {
            let expression = Expression::ansi(time);
            let about = About::new(time, "", &[]).with_native(&expression, &());
            self.fields.push(Field {
                about,
                expression,
                dimension: json!("time"),
                ..Field::default()
            });
        }
        rest.joins.retain(|it| match self.relationship(it) {
            Some(relationship) => {
                model.relationships.push(relationship);
                false
            }
            None => {
                self.leave(&it.name, "It is more than equal columns of two tables of one domain.")
            }
        });
        rest.metrics.retain(|it| {
            let Some(standard) = self.metric_sql(&it.name, 0) else {
                return self
                    .leave(&it.name, "Standard SQL over the dataset can't say what it means.");
            };
            let is_shared =
                self.domain.tables.iter().filter(|other| other.metric(&it.name).is_some()).count()
                    > 1;
            let name =
                if is_shared { format!("{}_{}", self.name, it.name) } else { it.name.clone() };
            let expression = Expression::ansi(standard);
            let about = About::new(&name, &it.description, &it.synonyms)
                .with_native(&expression, &(&table.table, it));
            model.metrics.push(Metric { about, expression });
            false
        });
        let own = plumbline_context::pruned(json!(rest));
        let carried = [
            "table",
            "source",
            "description",
            "status",
            "grain",
            "time",
            "dimensions",
            "joins",
            "metrics",
        ];
        let keys = own
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| key.as_str())
            .filter(|key| !carried.contains(key));
        let reason = Vec::from_iter(keys).join(", ");
        self.left_out
            .extend((!reason.is_empty()).then(|| LeftOut { name: table.table.clone(), reason }));
        Dataset {
            about: About::new(&self.name, &table.description, &[]).with_native(&(), &rest),
            source: table.table.clone(),
            primary_key: table.grain.clone(),
            fields: std::mem::take(&mut self.fields),
        }
    }

    /// Returns true, since the part stays in the table's extension.
    fn leave(&mut self, name: &str, reason: &str) -> bool {
        self.left_out.push(LeftOut {
            name: format!("{}.{name}", self.table.table),
            reason: reason.to_owned(),
        });
        true
    }

    fn row_sql(&self, sql: &str) -> Option<Expr> {
        let is_amount = |name: &str| self.table.amounts.iter().any(|it| it.name == name);
        to_standard(sql, None, &Expr::number(1), &mut |name| {
            (!is_amount(name)).then(|| Expr::Name(vec![name.to_owned()]))
        })
    }

    /// The field that is this SQL, which is added unless a dimension has its name for something else.
    fn field(&mut self, name: &str, sql: &str) -> Option<Expr> {
        match self.fields.iter().find(|it| it.about.name == name) {
            Some(known) => (known.expression.dialects[0].expression == sql).then_some(())?,
            None => {
                let expression = Expression::ansi(self.row_sql(sql)?);
                let note = self.table.columns.get(name).map_or("", String::as_str);
                self.fields.push(Field {
                    about: About::new(name, note, &[]).with_native(&expression, &()),
                    expression,
                    ..Field::default()
                });
            }
        }
        Some(Expr::Name(vec![self.name.clone(), name.to_owned()]))
    }

    fn relationship(&mut self, join: &Join) -> Option<Relationship> {
        let other = self.domain.tables.iter().find(|it| it.table == join.table)?;
        let is_column = |sql: &String| matches!(self.row_sql(sql), Some(Expr::Name(_)));
        let is_plain =
            join.filter.is_none() && join.ignore_case.is_empty() && other.validity.is_none();
        (is_plain && join.on.iter().all(|(own, theirs)| is_column(own) && is_column(theirs)))
            .then_some(())?;
        let (from_columns, to_columns): (Vec<_>, Vec<_>) = join.on.clone().into_iter().unzip();
        let to = dataset_name(self.domain, &join.table);
        let about = About::new(&format!("{}_to_{}", self.name, join.name), "", &[])
            .with_native(&(&to, &from_columns, &to_columns), join);
        Some(Relationship { about, from: self.name.clone(), to, from_columns, to_columns })
    }

    /// None where another tool would get another figure, as it would by adding up snapshots.
    fn metric_sql(&mut self, name: &str, depth: usize) -> Option<Expr> {
        let table = self.table;
        let metric = table.metric(name).filter(|_| depth < 8)?;
        let reads_plainly = table.snapshot.is_none()
            && !table.use_final
            && table.dedupe_latest.is_none()
            && table.source == Source::Clickhouse;
        let is_plain = metric.condition.is_none()
            && metric.semi_additive.is_none()
            && metric.time.is_none()
            && metric.per.is_empty();
        (reads_plainly && is_plain && metric.formula.is_none()).then_some(())?;
        let Some(sql) = &metric.expr else {
            metric.filter.is_none().then_some(())?;
            return to_standard(&metric.definition(), None, &Expr::number(1), &mut |part| {
                self.metric_sql(part, depth + 1)
            });
        };
        let (one, row) = (Expr::number(1), Expr::Name(vec![self.name.clone(), ROW.to_owned()]));
        let mut column = |name: &str| self.field(name, name);
        let filters = table
            .filter
            .iter()
            .chain(&metric.filter)
            .map(|it| to_standard(it, None, &one, &mut column));
        let only = Expr::all(filters.collect::<Option<Vec<_>>>()?);
        let standard = to_standard(sql, only.as_ref(), &row, &mut column)?;
        if standard.parts().contains(&&row) {
            self.field(ROW, "1")?;
        }
        Some(standard)
    }
}
