//! Small operations on lists.

/// The items in order, without repeats.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Such as `a, b and c`.
pub fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// Maps each item, and stops at the first error.
pub fn each<T, U, E>(
    items: impl IntoIterator<Item = T>,
    map: impl FnMut(T) -> Result<U, E>,
) -> Result<Vec<U>, E> {
    items.into_iter().map(map).collect()
}
