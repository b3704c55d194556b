//! Proposes a correction to a statement, based on the error that the server gave.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use plumbline_context::nearest;
use plumbline_proto::{Error, Reason};
use plumbline_sql_lexer::{Token, TokenKind, identifier, quote_text, tokens};

use super::note::Note;
use super::syntax::{self, at, before, text};

const KEYWORDS: &str = "SELECT FROM WHERE GROUP ORDER HAVING LIMIT JOIN DISTINCT BETWEEN";

static FUNCTIONS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("functions.yaml")).expect("functions.yaml is valid")
});

/// A changed statement, and what was changed.
pub type Fix = (String, Note);

/// The statements that would result if one word were a misspelt keyword.
pub fn keywords(sql: &str) -> Vec<Fix> {
    let all = tokens(sql);
    let fix = |index: usize| {
        let word = all[index].text;
        let near = |keyword: &&str| {
            word.len() > 2 && strsim::osa_distance(keyword, &word.to_uppercase()) == 1
        };
        let keyword =
            KEYWORDS.split(' ').find(near).filter(|_| all[index].kind == TokenKind::Word)?;
        Some((
            splice(&all, index..index + 1, keyword),
            replaced(word, keyword, "A keyword is misspelt."),
        ))
    };
    (0..all.len()).filter_map(fix).collect()
}

/// The statement with the first table that isn't among `known`, as `db.table`, changed to the nearest.
pub fn table(sql: &str, known: &[String]) -> Option<Fix> {
    let all = tokens(sql);
    (0..all.len()).filter(|&index| before(&all, index, "FROM JOIN")).find_map(|index| {
        let (parts, rest) = syntax::dotted(&all[index..]);
        let name = parts.join(".");
        let is_cte = syntax::has(&all, &format!("{name} AS ("));
        let bare =
            |full: &'_ str| full.split_once('.').map_or(0, |(database, _)| database.len() + 1);
        let spelling =
            |full: &'_ String| full[if parts.len() == 1 { bare(full) } else { 0 }..].to_owned();
        let spellings: Vec<_> = known.iter().map(spelling).collect();
        if parts.is_empty() || is_cte || spellings.contains(&name) {
            return None;
        }
        let near = nearest(&name, spellings.iter().map(String::as_str))?;
        let full = &known[spellings.iter().position(|spelling| spelling == near)?];
        let new = full.splitn(2, '.').map(identifier).collect::<Vec<_>>().join(".");
        let note = replaced(&name, &new, "There is no such table.");
        Some((splice(&all, index..all.len() - rest.len(), &new), note))
    })
}

/// The change for an error of analysis. `columns` are those of the statement's tables.
pub fn analysis(sql: &str, error: &Error, columns: &[&str]) -> Option<Fix> {
    let (all, said) = (tokens(sql), &error.message);
    // Only the server's message says which name is at fault.
    let name = said.split(['`', '\'']).nth(1).unwrap_or_default();
    let last = name.rsplit('.').next().unwrap_or(name);
    match error.why()? {
        Reason::UnknownColumn => column(&all, last, columns),
        Reason::UnknownFunction => {
            let hints = said.split_once("Maybe you meant: [").map_or("", |(_, hints)| hints);
            let known = FUNCTIONS.get(&name.to_lowercase()).map(String::as_str);
            let new = known.or_else(|| nearest(name, hints.split('\'').skip(1).step_by(2)))?;
            let is_call =
                |index: usize| all[index].name() == Some(name) && at(&all, index + 1, "(");
            Some((replace(&all, is_call, new)?, replaced(name, new, "There is no such function.")))
        }
        Reason::NotAggregated => group_by(&all, last),
        Reason::MisplacedAggregate => {
            let (before, _) = said.split_once("is found in WHERE")?;
            having(&all, before.split_once("function ")?.1.split('(').next()?)
        }
        _ => None,
    }
}

fn column(all: &[Token], name: &str, columns: &[&str]) -> Option<Fix> {
    let is_name = |index: usize| {
        all[index].name() == Some(name) && !at(all, index + 1, "( .") && !before(all, index, "AS")
    };
    let compared =
        |index: usize| all[index].text.starts_with('"') && before(all, index, "= > LIKE ILIKE");
    let (new, problem) = if (0..all.len()).any(|index| is_name(index) && compared(index)) {
        (quote_text(name), "Double quotes make a name, not a string.")
    } else {
        (
            identifier(nearest(name, columns.iter().copied()).filter(|near| *near != name)?),
            "There is no such column.",
        )
    };
    Some((replace(all, is_name, &new)?, replaced(name, &new, problem)))
}

/// Groups the outermost query by the item of its SELECT that holds the column.
fn group_by(all: &[Token], name: &str) -> Option<Fix> {
    let select = clause(all, "SELECT")?;
    let items = syntax::items(syntax::until(&all[select + 1..], "FROM"));
    let item = text(syntax::until(items.into_iter().find(|item| syntax::names(item, name))?, "AS"));
    let end = clause(all, "HAVING WINDOW ORDER LIMIT SETTINGS FORMAT ;").unwrap_or(all.len());
    let lead = if clause(all, "GROUP").is_some() { "," } else { "GROUP BY" };
    Some((splice(all, end..end, &format!("{lead} {item}")), Note::new("grouped", item)))
}

/// Moves the conditions of the outermost WHERE that call `function` to a new HAVING.
fn having(all: &[Token], function: &str) -> Option<Fix> {
    let start = clause(all, "WHERE").filter(|_| clause(all, "HAVING").is_none())?;
    let end = clause(all, "WINDOW ORDER LIMIT SETTINGS FORMAT ;").unwrap_or(all.len());
    let group = clause(all, "GROUP").unwrap_or(end);
    let mut rest = all.get(start + 1..group)?;
    // An AND splits the filter only where it binds loosest.
    let joiner = if clause(rest, "OR BETWEEN CASE").is_some() { ";" } else { "AND" };
    let (mut kept, mut moved) = (Vec::new(), Vec::new());
    while !rest.is_empty() {
        let condition = syntax::until(rest, joiner);
        let aggregates = syntax::has(condition, &format!("{function} ("));
        if aggregates { &mut moved } else { &mut kept }.push(text(condition));
        rest = rest.get(condition.len() + 1..).unwrap_or_default();
    }
    let filter =
        if kept.is_empty() { String::new() } else { format!("WHERE {}", kept.join(" AND ")) };
    let moved = Some(moved.join(" AND ")).filter(|moved| !moved.is_empty())?;
    let new = format!("{filter} {} HAVING {moved}", text(all.get(group..end)?));
    Some((splice(all, start..end, new.trim()), Note::new("moved_to_having", moved)))
}

fn clause(all: &[Token], keywords: &str) -> Option<usize> {
    syntax::top_level(all).into_iter().find(|&index| at(all, index, keywords))
}

fn replaced(old: &str, new: &str, problem: &str) -> Note {
    Note::new("replaced", old).with("new", new).with("problem", problem)
}

fn splice(all: &[Token], range: std::ops::Range<usize>, new: &str) -> String {
    let gap = if new.starts_with(',') { "" } else { " " };
    format!("{}{gap}{new} {}", text(&all[..range.start]), text(&all[range.end..])).trim().to_owned()
}

/// The statement with `new` for each token that `matches`, if any does.
fn replace(all: &[Token], matches: impl Fn(usize) -> bool, new: &str) -> Option<String> {
    let token =
        |index: usize| if matches(index) { Token { text: new, ..all[index] } } else { all[index] };
    (0..all.len()).any(&matches).then(|| text(&(0..all.len()).map(token).collect::<Vec<_>>()))
}
