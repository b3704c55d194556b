//! The files of the built-in usage domain.

use plumbline_context::{Files, Problem};

const FILES: [(&str, &str); 6] = [
    ("domain.yaml", include_str!("../usage/domain.yaml")),
    ("guide.md", include_str!("../usage/guide.md")),
    ("tables/answers.yaml", include_str!("../usage/tables/answers.yaml")),
    ("tables/feedback.yaml", include_str!("../usage/tables/feedback.yaml")),
    ("tables/sources.yaml", include_str!("../usage/tables/sources.yaml")),
    ("tables/terms.yaml", include_str!("../usage/tables/terms.yaml")),
];

/// `database` is where the writer keeps Plumbline's own tables.
pub fn files(database: &str) -> Files {
    let file = |(path, text): (&str, &str)| {
        (format!("domains/usage/{path}"), text.replace("{store}", database))
    };
    FILES.map(file).into()
}

/// A context may restate `domain.yaml`, to say who may ask. It may add no table, since the writer would read it.
pub fn problems(files: &Files) -> Vec<Problem> {
    let tables = files.keys().filter(|path| path.starts_with("domains/usage/tables/"));
    let fix = "Give your domain another name, such as product_usage.";
    tables.map(|path| Problem::new(path, 1, "The domain usage is built in.", fix)).collect()
}
