mod cases;
mod editing;
mod fixes;
mod patch_rules;
mod related;

use plumbline_context::{Context, Files};

const ORDERS: &str = "domains/sales/tables/orders.yaml";
const BANK: &str = "domains/sales/questions.yaml";

fn files() -> Files {
    serde_saphyr::from_str(include_str!("context.yaml")).unwrap()
}

fn context() -> Context {
    Context::load(files()).unwrap()
}

/// The context with one piece of one file replaced.
fn edited(path: &str, old: &str, new: &str) -> Context {
    let mut files = files();
    let text = files.entry(path.to_owned()).or_default();
    assert!(text.contains(old), "{old}");
    *text = text.replacen(old, new, 1);
    Context::load(files).unwrap()
}
