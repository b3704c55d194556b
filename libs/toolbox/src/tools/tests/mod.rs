mod arguments;
mod files;
mod questions;

use plumbline_context::{Context, Files};

use crate::tools::{Toolbox, builtin_files};

/// A context with the ops domain, a domain `shop`, and these files.
fn files(more: &[(&str, &str)]) -> Files {
    let base = [("context.yaml", "format: 1"), ("domains/shop/domain.yaml", "description: Sales.")];
    let mut files = builtin_files();
    files.extend(base.iter().chain(more).map(|(path, text)| (path.to_string(), text.to_string())));
    files
}

fn toolbox(more: &[(&str, &str)]) -> Toolbox {
    Toolbox::new(&Context::load(files(more)).unwrap())
}
