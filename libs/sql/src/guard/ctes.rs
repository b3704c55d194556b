//! Finds where a name stands for a CTE. The server's syntax tree leaves out CTEs' names.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::tokens::{Token, at, before, top_level};

const SET_OPERATORS: &[&str] = &["UNION", "EXCEPT", "INTERSECT"];
/// Renaming one of these in the probe could hide a table, so they never count as a CTE's name.
const STRUCTURAL: &[&str] = &["SELECT", "WITH", "FROM", "JOIN", "IN", "EXPLAIN"];

/// The indexes of the tokens that name a CTE within its scope, in a place where a table may stand.
pub(super) fn references(tokens: &[Token]) -> BTreeSet<usize> {
    let mut scopes: HashMap<String, Vec<Range<usize>>> = HashMap::new();
    let groups = (0..tokens.len())
        .filter(|&open| tokens[open].is("(") && !before(tokens, open, &["INTERPOLATE"]))
        .map(|open| open + 1..open + tokens[open].span);
    for group in groups.chain(std::iter::once(0..tokens.len())) {
        for (name, scope) in definitions(&tokens[group.clone()]) {
            let scope = group.start + scope.start..group.start + scope.end;
            scopes.entry(name).or_default().push(scope);
        }
    }
    let is_reference = |&index: &usize| {
        let token = &tokens[index];
        token.is_name()
            && !token.is_any(STRUCTURAL)
            && before(tokens, index, &["FROM", "JOIN", "IN", ",", "("])
            && !at(tokens, index + 1, &[".", "("])
            && scopes.get(&*token.value()).is_some_and(|all| all.iter().any(|s| s.contains(&index)))
    };
    (0..tokens.len()).filter(is_reference).collect()
}

/// The CTEs defined directly in one bracketed group, each with the tokens that can see it.
fn definitions(group: &[Token]) -> Vec<(String, Range<usize>)> {
    let level: Vec<usize> = top_level(group).collect();
    // `* EXCEPT (column)` is no set operator.
    let divides = |&index: &usize| at(group, index, SET_OPERATORS) && !before(group, index, &["*"]);
    let mut bounds: Vec<usize> = level.iter().copied().filter(divides).collect();
    bounds.push(group.len());
    let mut found = Vec::new();
    let mut start = 0;
    for end in bounds {
        // Only the first branch of a union lends its CTEs to the others.
        let visible_to = if start == 0 { group.len() } else { end };
        let branch = &group[start..end];
        for (name, from) in with_list(branch) {
            found.push((name, start + from..visible_to));
        }
        start = end;
    }
    found
}

/// The CTEs that open one SELECT, each with the index from which it is visible.
fn with_list(branch: &[Token]) -> Vec<(String, usize)> {
    let head: Vec<usize> =
        top_level(branch).take_while(|&index| !at(branch, index, &["SELECT", "FROM"])).collect();
    let Some(&with) = head.iter().find(|&&index| branch[index].is("WITH")) else {
        return Vec::new();
    };
    let recursive = at(branch, with + 1, &["RECURSIVE"]) && !at(branch, with + 2, &["AS"]);
    let commas = head.iter().filter(|&&index| index > with && branch[index].is(","));
    let starts = commas.map(|comma| comma + 1).chain([with + 1 + usize::from(recursive)]);
    let definition = |start: usize| {
        let name = branch.get(start).filter(|token| token.is_name())?;
        let mut next = start + 1;
        if at(branch, next, &["("]) {
            next += branch[next].span + 1;
        }
        let body = next + 1 + usize::from(at(branch, next + 1, &["MATERIALIZED"]));
        (at(branch, next, &["AS"]) && at(branch, body, &["("])).then(|| {
            (name.value().into_owned(), if recursive { body } else { body + branch[body].span })
        })
    };
    starts.filter_map(definition).collect()
}
