//! A filter value that no row has.

use plumbline_context::Dimension;
use plumbline_proto::{SqlCheck, cell};
use plumbline_sql::outline::expr::{self, Tokens};
use plumbline_sql::quote_text;
use plumbline_sql::tokens::{Kind, at, before};
use plumbline_sql_lexer::is_keyword;

use super::{Case, Checked, noted, passed, wrong};
use crate::Warehouse;
use crate::prober::{Prober, Tried, Unchecked};
use crate::results::shown;
use crate::statement::syntax::texts;
use crate::statement::{Known, Statement};

const MAX_VALUES: usize = 30;
const MAX_SHOWN: usize = 8;
/// The most values of one statement that are reported to its writer as missing.
const MAX_MISSING: usize = 6;
/// From this similarity on, a value is taken for a misspelling of another.
const NEAR: f64 = 0.75;
const TEXT_TYPES: [&str; 3] = ["String", "Enum", "JSON"];

/// A value that an expression over one table is compared with.
struct Value<'a> {
    known: &'a Known<'a>,
    expression: String,
    /// `=`, `LIKE` or `ILIKE`.
    operator: String,
    text: String,
    /// All the values of its IN list.
    list: Vec<String>,
    is_excluded: bool,
    is_marker: bool,
}

pub async fn check(case: &Case<'_>, prober: &mut Prober<'_, impl Warehouse>) -> Checked {
    let mut values = compared(&case.statement);
    if values.is_empty() {
        return Ok(None);
    }
    values.retain(|value| !value.is_in_facts());
    if values.len() > MAX_VALUES {
        return Err(Unchecked(format!("it has more than {MAX_VALUES} values to look for")));
    }
    let mut outcome = passed();
    if !values.is_empty() {
        let tests: Vec<_> = values.iter().map(Value::test).collect();
        let found = prober.counts(format!("SELECT {}", tests.join(", "))).await?;
        for (value, found) in values.iter().zip(found) {
            if found > 0 {
                continue;
            }
            let nearest = prober.run(value.nearest()).await?;
            let real: Vec<_> = nearest.rows.iter().filter_map(|row| cell(row, 0)).collect();
            match value.judge(case, &real) {
                Some(check) if check.outcome() == super::Outcome::Wrong => return Ok(Some(check)),
                Some(note) => outcome = note,
                None => {}
            }
        }
    }
    Ok(Some(outcome))
}

/// A sentence on each value that is not in the table's facts or, with `may_probe`, in its rows.
pub async fn missing<'a>(
    statement: &'a Statement<'a>,
    prober: &mut Prober<'_, impl Warehouse>,
    may_probe: bool,
) -> Vec<String> {
    let mut values = compared(statement);
    values.retain(|value| !value.is_marker && !value.is_in_facts());
    let mut sentences = Vec::new();
    for value in values.iter().take(MAX_MISSING) {
        match value.listed() {
            Some(listed) => sentences.push(value.not_among(listed)),
            None if may_probe => sentences.extend(value.not_in_rows(prober).await.ok().flatten()),
            None => {}
        }
    }
    sentences
}

fn compared<'a>(statement: &'a Statement<'a>) -> Vec<Value<'a>> {
    let mut values: Vec<Value> = Vec::new();
    for select in statement.selects() {
        let found = select.clauses.iter().flat_map(|&clause| {
            expr::own(clause).filter_map(move |index| comparison(clause, index))
        });
        for Comparison { operand, operator, list, is_excluded, is_array } in found {
            let Some(expression) = statement.expand(select, operand) else { continue };
            let Some(field) = expression.of_one_scan().filter(|_| !expression.has_subquery) else {
                continue;
            };
            let known = statement.known(field);
            let is_text = |name: &str| {
                let found = known.column(name).filter(|_| !known.is_time(name));
                found.is_some_and(|it| TEXT_TYPES.iter().any(|word| it.r#type.contains(word)))
            };
            let sql = expression.sql();
            // A statement's own labels, as in `if(…, 'new', 'old')`, need not all occur.
            let is_label = |text: &String| sql.contains(&quote_text(text));
            if !expression.fields().iter().all(|it| is_text(&it.name)) || list.iter().any(is_label)
            {
                continue;
            }
            let sql = if is_array { format!("arrayJoin({sql})") } else { sql };
            for text in list.iter().filter(|text| !text.is_empty()) {
                let value = Value {
                    known,
                    expression: sql.clone(),
                    operator: operator.to_uppercase(),
                    text: text.clone(),
                    list: list.clone(),
                    is_excluded,
                    is_marker: known.is_marker(&field.name),
                };
                if values.iter().all(|other| other.test() != value.test()) {
                    values.push(value);
                }
            }
        }
    }
    values
}

struct Comparison<'a> {
    operand: Tokens<'a>,
    operator: &'a str,
    list: Vec<String>,
    is_excluded: bool,
    is_array: bool,
}

/// The comparison with strings whose operator or function is at this token.
fn comparison<'a>(tokens: Tokens<'a>, index: usize) -> Option<Comparison<'a>> {
    let (token, is_negated) = (&tokens[index], before(tokens, index, &["NOT"]));
    let is_array = token.is_any(&["has", "hasAny", "hasAll"]) && at(tokens, index + 1, &["("]);
    let (operand, values) = if is_array {
        let [array, values] = expr::split(expr::inside(tokens, index + 1), &[","])[..] else {
            return None;
        };
        (array, values)
    } else if token.is_any(&["=", "==", "!=", "<>", "IN", "LIKE", "ILIKE"]) {
        let end = index + 2 + tokens.get(index + 1)?.span;
        if at(tokens, end, &["||", "::"]) {
            return None;
        }
        (operand(&tokens[..index - usize::from(is_negated)])?, &tokens[index + 1..end])
    } else {
        return None;
    };
    // An escape is kept as it was written, so such a string would be looked for wrongly.
    let is_plain = values.iter().all(|it| {
        (it.kind == Kind::Text && !it.text.contains('\\')) || it.is_any(&["(", ")", "[", "]", ","])
    });
    is_plain.then(|| Comparison {
        operand,
        operator: if token.is_any(&["LIKE", "ILIKE"]) { token.text } else { "=" },
        list: texts(values),
        is_excluded: is_negated || token.is_any(&["!=", "<>"]),
        is_array,
    })
}

/// The column, call or subscript with which the tokens end.
fn operand<'a>(tokens: Tokens<'a>) -> Option<Tokens<'a>> {
    let mut start = tokens.len();
    loop {
        let last = start.checked_sub(1)?;
        if tokens[last].is_any(&[")", "]"]) {
            start = (0..last).rfind(|open| open + tokens[*open].span == last)?;
            if tokens[start].is("[") {
                continue;
            }
            let function = tokens[..start].last().filter(|it| it.end() == tokens[start].start);
            start -= usize::from(function.is_some_and(|it| it.is_name() && !is_keyword(it.text)));
        } else if !tokens[last].is_name() {
            return None;
        } else if before(tokens, last, &["."]) {
            start = last - 1;
            continue;
        } else {
            start = last;
        }
        return (!before(tokens, start, &["||", "::"])).then(|| &tokens[start..]);
    }
}

fn quoted(values: &[&str]) -> String {
    values.iter().map(|it| quote_text(&shown(Some(it)))).collect::<Vec<_>>().join(", ")
}

/// Only the letters and digits, in lower case.
fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Value<'_> {
    fn dimension(&self) -> Option<&Dimension> {
        let mut dimensions = self.known.file.dimensions.iter();
        dimensions.find(|it| *it.expr.as_ref().unwrap_or(&it.name) == self.expression)
    }

    /// The values in the facts, if being among them is what the comparison tests.
    fn listed(&self) -> Option<&[String]> {
        let dimension = self.dimension().filter(|it| !it.ignore_case && self.operator == "=")?;
        Some(&self.known.facts.values.get(&dimension.name)?.values)
    }

    fn is_in_facts(&self) -> bool {
        self.listed().is_some_and(|listed| listed.contains(&self.text))
    }

    fn not_among(&self, listed: &[String]) -> String {
        let own = folded(&shown(Some(&self.text)));
        let mut real: Vec<&str> = listed.iter().map(String::as_str).collect();
        real.sort_by_cached_key(|value| {
            let other = folded(value);
            (!other.contains(&own), strsim::levenshtein(&own, &other))
        });
        let more = real.len().saturating_sub(MAX_SHOWN);
        real.truncate(MAX_SHOWN);
        format!(
            "{} is not a known value of {} in {}. Its values are: {}{}.",
            quoted(&[&self.text]),
            self.expression,
            self.known.file.table,
            if real.is_empty() { "none".to_owned() } else { quoted(&real) },
            if more > 0 { format!(", and {more} more") } else { String::new() },
        )
    }

    async fn not_in_rows(&self, prober: &mut Prober<'_, impl Warehouse>) -> Tried<Option<String>> {
        if prober.counts(format!("SELECT {}", self.test())).await? != [0] {
            return Ok(None);
        }
        let nearest = prober.run(self.nearest()).await?;
        let real: Vec<_> = nearest.rows.iter().filter_map(|row| cell(row, 0)).collect();
        let values = if real.is_empty() { "none".to_owned() } else { quoted(&real) };
        Ok(Some(format!("{} The nearest values are: {values}.", self.absence())))
    }

    fn absence(&self) -> String {
        let Self { known, expression, operator, text, .. } = self;
        format!("No row of {} has {expression} {operator} {}.", known.file.table, quote_text(text))
    }

    /// It stops at the first row that has the value.
    fn test(&self) -> String {
        let Self { expression, operator, text, .. } = self;
        format!(
            "(SELECT count() FROM (SELECT 1 FROM {} WHERE {expression} {operator} {} LIMIT 1))",
            self.known.sql(),
            quote_text(text)
        )
    }

    fn nearest(&self) -> String {
        let wanted = quote_text(&self.text.trim_matches('%').to_lowercase());
        format!(
            "SELECT _value FROM (SELECT DISTINCT toString({}) AS _value FROM {}) WHERE _value != '' \
             ORDER BY position(lower(_value), {wanted}) = 0, editDistance(lower(_value), {wanted}), _value \
             LIMIT {MAX_SHOWN}",
            self.expression,
            self.known.sql()
        )
    }

    /// The real value that was probably meant.
    fn meant(&self, real: &[&str]) -> Option<String> {
        let own = folded(&self.text);
        let declared = self.dimension().into_iter().flat_map(|it| &it.values);
        let mut declared = declared.filter(|(_, others)| others.iter().any(|it| folded(it) == own));
        let is_near = |value: &&&str| {
            let (other, has_digits) = (folded(value), own.contains(|c: char| c.is_ascii_digit()));
            let overlaps =
                own.len().min(other.len()) > 2 && (own.contains(&other) || other.contains(&own));
            // One order's number is no misspelling of another's.
            other == own
                || (!has_digits
                    && (overlaps || strsim::normalized_levenshtein(&own, &other) >= NEAR))
        };
        let near = || real.iter().find(is_near).map(|it| (*it).to_owned());
        declared.next().map(|(value, _)| value.clone()).or_else(near)
    }

    /// Whether the context knows it as a value of some dimension, or as a word for one.
    fn is_declared_elsewhere(&self, case: &Case) -> bool {
        let own = folded(&self.text);
        let mut all = case.statement.tables.values().flat_map(|known| {
            let joined =
                known.file.joins.iter().filter_map(|it| case.asked.context.table(&it.table));
            joined.map(|(_, table)| table).chain([known.file]).flat_map(|it| &it.dimensions)
        });
        all.any(|dimension| {
            let words =
                dimension.values.iter().flat_map(|(value, others)| others.iter().chain([value]));
            words.chain(dimension.groups.keys()).any(|word| folded(word) == own)
        })
    }

    /// What it means that no row has the value. `None` if it does no harm.
    fn judge(&self, case: &Case, real: &[&str]) -> Option<SqlCheck> {
        let (Self { known, text, list, .. }, fact) = (self, self.absence());
        let is_declared = self.dimension().is_some_and(|it| it.values.contains_key(text));
        let markers = known.facts.storage.iter().flat_map(|it| &it.delete_markers);
        let rules: Vec<_> = markers.map(|it| &it.live).chain(&known.file.filter).collect();
        let is_ruled_out = |value: &&str| {
            rules.iter().any(|rule| rule.contains(&quote_text(&value.to_lowercase())))
        };
        let is_wrong = match self.meant(real) {
            _ if is_declared || real.is_empty() => false,
            _ if self.is_marker && self.is_excluded => {
                list.len() == 1 && real.iter().any(is_ruled_out)
            }
            // A list may have several spellings, to be safe.
            Some(meant) if list.contains(&meant) => return None,
            Some(meant) => {
                let hint = format!("The value is probably {}.", quote_text(&shown(Some(&meant))));
                return Some(wrong(format!("{fact} {hint}")));
            }
            None if self.is_declared_elsewhere(case) => true,
            // The true answer about something that doesn't exist is that there is none.
            None => list.len() == 1 && !case.wording.conversation.mentions(text),
        };
        match is_wrong {
            true => Some(wrong(format!("{fact} Its values include {}.", quoted(real)))),
            false => (!self.is_excluded).then(|| noted(fact)),
        }
    }
}
