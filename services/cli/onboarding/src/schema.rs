//! `plumbline context schema`: the file formats as JSON Schemas, for editors.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plumbline_client::output::show;
use serde_json::{Map, Value};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A kind of file: context, glossary, domain, table or questions [default: all, by kind]
    kind: Option<String>,
    /// Write KIND.json for each kind into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "kind")]
    output: Option<PathBuf>,
    /// Changes nothing: a schema is always JSON
    #[arg(long = "json")]
    _json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let schemas = plumbline_context::schemas().into_iter();
    let schemas: Map<_, _> = schemas.map(|(kind, schema)| (kind.to_owned(), schema)).collect();
    if let Some(folder) = args.output {
        for (kind, schema) in &schemas {
            let file = folder.join(format!("{kind}.json"));
            let written = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(&file, format!("{schema:#}\n")));
            written.with_context(|| format!("can't write {}", file.display()))?;
            eprintln!("wrote {}", file.display());
        }
    } else if let Some(kind) = args.kind {
        let kinds = schemas.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let schema = schemas.get(&kind);
        show(
            schema.with_context(|| {
                format!("no kind of file is named {kind:?}. Give one of: {kinds}")
            })?,
            true,
        )?;
    } else {
        show(&Value::Object(schemas), true)?;
    }
    Ok(ExitCode::SUCCESS)
}
