//! Checks the tables and databases that a call names. A filter on a misspelt name would otherwise
//! give an empty result, which reads as good news.

use plumbline_context::nearest;
use plumbline_proto::{Code, Error, cell};
use plumbline_toolbox::tools::{Arguments, Kind, Spec};
use plumbline_warehouse::{Guarded, Result};

use crate::probe::Probe;

const TABLES: &str = include_str!("sql/nearest_tables.sql");
const DATABASES: &str = "SELECT name FROM system.databases ORDER BY name = {name:String} DESC";

impl Probe<'_> {
    /// The arguments, with each table as `db.table`.
    pub async fn resolve(&self, spec: &Spec, mut arguments: Arguments) -> Result<Arguments> {
        let mut database = String::new();
        for name in spec.parameters_of(Kind::Database).filter_map(|p| arguments.text(p)) {
            let known = self.names(DATABASES, name).await?;
            if !known.iter().any(|known| known == name) {
                return Err(not_found("database", name, &known));
            }
            database = format!("{name}.");
        }
        for parameter in spec.parameters_of(Kind::Table) {
            if let Some(name) = arguments.text(parameter) {
                let prefix = if name.starts_with(&database) { "" } else { &database };
                let table = self.table(&format!("{prefix}{name}")).await?;
                arguments = arguments.with(parameter, table);
            }
        }
        Ok(arguments)
    }

    /// The one table that `table` or `db.table` means, as `db.table`.
    pub async fn table(&self, name: &str) -> Result<String> {
        let name = name.replace(['`', '"'], "");
        let known = self.names(TABLES, &name).await?;
        if known.contains(&name) {
            return Ok(name);
        }
        let is_meant = |full: &&str| full.split_once('.').is_some_and(|(_, table)| table == name);
        match known.iter().map(String::as_str).filter(is_meant).collect::<Vec<_>>()[..] {
            [table] => Ok(table.to_owned()),
            [] => Err(not_found("table", &name, &known)),
            ref several => {
                let message = format!("`{name}` is ambiguous. Write {}.", several.join(" or "));
                Err(Error::new(Code::BadArguments, message))
            }
        }
    }

    /// The databases that the reader can see.
    pub async fn databases(&self) -> Result<Vec<String>> {
        self.names(DATABASES, "").await
    }

    async fn names(&self, sql: &'static str, name: &str) -> Result<Vec<String>> {
        let statement = Guarded::fixed(sql).with_params([("name", name)]);
        let found = self.warehouse.run(&self.job, &statement).await?;
        Ok(found.rows.iter().filter_map(|row| cell(row, 0)).map(str::to_owned).collect())
    }
}

fn not_found(kind: &str, name: &str, known: &[String]) -> Error {
    let as_asked = |full: &'_ str| match full.split_once('.') {
        Some((_, table)) if !name.contains('.') => table.to_owned(),
        _ => full.to_owned(),
    };
    let known: Vec<_> = known.iter().map(|full| as_asked(full)).collect();
    let advice = match nearest(name, known.iter().map(String::as_str)) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => "Check its name, and the reader's grants.".to_owned(),
    };
    Error::new(Code::NotFound, format!("The reader sees no {kind} `{name}`. {advice}"))
}
