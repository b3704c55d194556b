//! Replaced, deleted or excluded rows that are counted. The statement is run again with each table
//! read as compiled queries read it. If it takes care of such rows, its result stays the same.

use plumbline_proto::SqlCheck;
use plumbline_semantic::{Facts, existing_rows};
use plumbline_sql::tokens::{at, before};
use plumbline_sql::{literals, quote_name};
use plumbline_sql_lexer::columns;

use super::{Case, Checked, noted, passed, wrong};
use crate::prober::{Prober, Tried, Unchecked};
use crate::statement::syntax::{clause, span};
use crate::statement::{Edit, Statement};
use crate::wording::Words;
use crate::{Warehouse, results};

/// Functions whose result depends on the order in which rows arrive.
const BY_ARRIVAL: &[&str] = &["any", "anyLast", "groupArray", "groupUniqArray", "topK"];

/// The statement over only the rows that exist.
struct Repair {
    sql: String,
    /// How each table is read.
    advice: Vec<String>,
}

pub async fn check(
    case: &Case<'_>,
    prober: &mut Prober<'_, impl Warehouse>,
    may_tie: bool,
) -> Checked {
    let whole = repair(case, &|condition| !is_waived(case, condition))?;
    let is_whole =
        whole.as_ref().map(|it| &it.sql) == repair(case, &|_| true)?.as_ref().map(|it| &it.sql);
    let as_asked = || noted("As asked, rows that are normally left out may be counted.".to_owned());
    let sound = SqlCheck { conclusive: true, ..if is_whole { passed() } else { as_asked() } };
    let Some(whole) = whole else { return Ok((!is_whole).then_some(sound)) };
    if case.receipt.truncated {
        return Err(Unchecked::because("its result is too large to compare"));
    }
    let result = prober.run(whole.sql.clone()).await?;
    let Some(difference) = results::difference(case.receipt, &result) else {
        return Ok(Some(sound));
    };
    if may_tie || is_arbitrary(&case.statement) {
        return Err(Unchecked::because("its result depends on the order of rows"));
    }
    prober.ensure_steady().await?;
    let fact = |difference: &str| {
        format!(
            "It counts rows that are replaced, deleted or excluded. Without them, {difference}."
        )
    };
    let applies = |it: &str| !is_waived(case, it) && !is_examined(&case.statement, it);
    let fault = match repair(case, &applies)? {
        Some(partial) if partial.sql == whole.sql => Some((difference.clone(), partial.advice)),
        Some(Repair { sql, advice }) => {
            let result = prober.run(sql).await?;
            results::difference(case.receipt, &result).map(|remaining| (remaining, advice))
        }
        None => None,
    };
    Ok(Some(match fault {
        Some((difference, advice)) => wrong(format!("{} {}", fact(&difference), advice.join(" "))),
        None => noted(fact(&difference)),
    }))
}

/// Whether the asker wants the rows that fail a condition too, as in "including test orders".
fn is_waived(case: &Case, condition: &str) -> bool {
    let about = [columns(condition), literals(condition).into_iter().collect()].concat().join(" ");
    let (about, wanted) = (Words::new(&about), ["including", "include", "includes"]);
    let included = case.wording.question.after(&wanted, 3);
    included.iter().any(|word| word.len() > 2 && about.roots().contains(word))
}

/// Whether the statement uses a column of the condition other than to leave rows out by it. It may
/// then be about those very rows.
fn is_examined(statement: &Statement, condition: &str) -> bool {
    let (tokens, names) = (statement.tokens, columns(condition));
    let leaves_out = |index: usize| {
        let start = if before(tokens, index, &["."]) { index.saturating_sub(2) } else { index };
        let compares = |operators: &[&str], values: &[&str]| {
            at(tokens, index + 1, operators) && at(tokens, index + 2, values)
        };
        before(tokens, start, &["NOT"])
            || compares(&["=", "=="], &["0", "false", "'false'"])
            || compares(&["!=", "<>"], &["1", "true", "'true'", "'d'"])
    };
    tokens.iter().enumerate().any(|(index, token)| {
        token.is_name() && names.iter().any(|name| token.value() == *name) && !leaves_out(index)
    })
}

fn is_arbitrary(statement: &Statement) -> bool {
    let tokens = statement.tokens;
    (0..tokens.len()).any(|index| at(tokens, index, BY_ARRIVAL) && at(tokens, index + 1, &["("]))
        || statement
            .selects()
            .iter()
            .any(|it| it.order_by.is_empty() && clause(it, "LIMIT").is_some())
}

/// `None` if every stored row of its tables counts.
fn repair(case: &Case, applies: &dyn Fn(&str) -> bool) -> Tried<Option<Repair>> {
    let (statement, mut edits, mut advice) = (&case.statement, Vec::<Edit>::new(), Vec::new());
    for select in statement.selects() {
        let edited = edits.len();
        for source in &select.sources {
            let Some(known) = statement.table_of(source) else { continue };
            let (name, needed) = (&known.file.table, statement.columns_needed(known));
            let facts = Facts::default().with(name, known.facts.clone());
            let rows = existing_rows(case.asked.context, known.file, &facts, &needed, applies)?;
            let once = rows.has_versions.then(|| "the latest version of each row".to_owned());
            let only = (!rows.conditions.is_empty())
                .then(|| format!("the rows where {}", rows.conditions.join(" AND ")));
            let ways: Vec<_> = once.into_iter().chain(only).collect();
            if ways.is_empty() {
                continue;
            }
            if source.tokens.iter().any(|token| token.is("SAMPLE")) {
                return Err(Unchecked::because("it reads a sample"));
            }
            edits.push((
                span(source.tokens),
                format!("({}) AS {}", rows.sql, quote_name(&source.name)),
            ));
            let line = format!("Of {name}, take {}.", ways.join(", and then "));
            if !advice.contains(&line) {
                advice.push(line);
            }
        }
        // A subquery takes no PREWHERE.
        let keyword = |word: &str| select.clauses.iter().find(|it| it[0].is(word));
        if let Some(early) = keyword("PREWHERE").filter(|_| edits.len() > edited) {
            let end = span(keyword("WHERE").unwrap_or(early)).end;
            edits.extend([(span(&early[..1]), "WHERE (".to_owned()), (end..end, ")".to_owned())]);
            edits.extend(keyword("WHERE").map(|it| (span(&it[..1]), ") AND (".to_owned())));
        }
    }
    Ok((!edits.is_empty()).then(|| Repair { sql: statement.rewritten(&edits), advice }))
}
