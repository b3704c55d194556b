//! Turns a question and the query that answered it into a confirmed question. Whatever can't be shown
//! to be the period or a value stays as it is, in both the question and the query.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::{ToSpan, ZonedDateTime};
use plumbline_context::{Confirmed, Context, Dimension, pruned};
use plumbline_language::{name_words, tokenize};
use plumbline_proto::Receipt;
use plumbline_question_parser::{mentioned_periods, read_period};
use plumbline_sql_lexer::{Token, TokenKind, tokens_with_operators, unquote};
use serde_json::{Value, json};

use super::period::{Days, day, is_time};
use super::{aliases, each_text};

const MAX_NAME_WORDS: usize = 7;
/// The keys of a metric query whose texts are plain values, and not expressions.
const PLAIN: [&str; 5] = ["values", "start", "end", "first", "last"];
const CLOCKS: [&str; 6] =
    ["now", "now64", "today", "yesterday", "current_date", "current_timestamp"];
/// Names that begin so move a time, by a length that may suit only one length of period.
const MOVES: [&str; 9] = [
    "interval",
    "tointerval",
    "add",
    "subtract",
    "date",
    "offset",
    "growth",
    "change",
    "retention",
];

pub struct Asked<'a> {
    pub question: &'a str,
    pub now: &'a ZonedDateTime,
    pub receipt: &'a Receipt,
}

/// A text or a number in the query.
struct Literal {
    text: String,
    is_number: bool,
    /// The column or dimension that it alone is compared with.
    column: Option<String>,
    /// A time is compared with it by `<`, `>=` or the like, and nothing is added to it.
    is_bound: bool,
}

/// The error tells an owner why the answer can't be confirmed.
pub fn make(context: &Context, asked: &Asked) -> Result<Confirmed, String> {
    let Asked { question, now, receipt } = *asked;
    if question.contains(['{', '}']) {
        return Err("The question has braces. Ask it without them.".to_owned());
    }
    let mut query = match receipt.compiled.as_ref().and_then(|it| it.query.as_ref()) {
        Some(query) => brief(json!(query)),
        None => json!(receipt.sql.trim()),
    };
    let (literals, names) = read(&mut query);
    if names.iter().any(|name| CLOCKS.contains(&name.as_str())) {
        return Err(
            "Its SQL reads the clock. Ask again with a period, so that it has dates.".to_owned()
        );
    }
    let mut confirmed = Confirmed { tables: receipt.tables.clone(), ..Default::default() };
    // The words of the question, and the literals of the query, that each parameter replaces.
    let (mut spans, mut swaps) = (Vec::<(Range<usize>, String)>::new(), BTreeMap::new());
    let mut labels = Vec::new();
    if let Some((at, days)) = period(context, asked, &literals)? {
        swaps.extend(literals.iter().filter_map(|it| Some((it.text.clone(), bound(it, days)?))));
        let is_plain = literals.iter().all(|it| it.is_bound || bound(it, days).is_none())
            && swaps.values().any(|it| it == "{start}")
            && swaps.values().any(|it| it != "{start}")
            && !names.iter().any(|name| MOVES.iter().any(|it| name.starts_with(it)));
        confirmed.period = (!is_plain).then(|| days.shape());
        let written = ["%B", "%b", "%Y"].map(|form| days.bounds()[0].strftime(form).to_string());
        let all = [&question[at.clone()]].into_iter().chain(written.iter().map(String::as_str));
        labels.extend(all.map(|text| (name_words(text), Confirmed::PERIOD.to_owned())));
        spans.push((at, Confirmed::PERIOD.to_owned()));
    }
    for literal in &literals {
        let same = || literals.iter().filter(|it| it.text == literal.text);
        let column =
            literal.column.as_ref().filter(|_| same().all(|it| it.column == literal.column));
        let Some((table, dimension)) = column.and_then(|it| dimension(context, receipt, it)) else {
            continue;
        };
        let is_free =
            |at: &Range<usize>| spans.iter().all(|it| it.0.end <= at.start || at.end <= it.0.start);
        let Some(at) = named_at(question, dimension, &literal.text).filter(is_free) else {
            continue;
        };
        let mut name = name_words(&dimension.name).join("_");
        while spans.iter().any(|it| it.1 == name)
            || Confirmed::BOUNDS.contains(&&*name)
            || name == Confirmed::PERIOD
        {
            name.insert_str(0, "other_");
        }
        confirmed.values.insert(name.clone(), format!("{table}.{}", dimension.name));
        labels.extend(
            [&question[at.clone()], &literal.text].map(|it| (name_words(it), name.clone())),
        );
        swaps.insert(literal.text.clone(), format!("{{{name}}}"));
        spans.push((at, name));
    }
    each_text(&mut query, "", &mut |key, text| *text = swapped(key, text, &swaps));
    match query {
        Value::Object(query) => confirmed.query = Some(query),
        sql => {
            confirmed.sql = Some(aliases::neutral(sql.as_str().unwrap_or_default(), &labels));
            let has_time = literals.iter().any(|it| is_time(&it.text))
                || names.iter().any(|it| it.starts_with("to"));
            confirmed.timezone =
                now.time_zone().iana_name().filter(|_| has_time).map(str::to_owned);
        }
    }
    spans.sort_by_key(|(at, _)| std::cmp::Reverse(at.start));
    let mut pattern = question.to_owned();
    spans.into_iter().for_each(|(at, name)| pattern.replace_range(at, &format!("{{{name}}}")));
    confirmed.question = Vec::from_iter(pattern.split_whitespace()).join(" ");
    let words = plumbline_language::words(&pattern).filter(|it| it.is_ascii() && it.len() > 2);
    confirmed.name = Vec::from_iter(words.take(MAX_NAME_WORDS)).join("_");
    Ok(confirmed)
}

/// A query's JSON without the fields that say nothing.
fn brief(query: Value) -> Value {
    let mut query = pruned(query);
    if let Some(fields) = query.as_object_mut() {
        fields.retain(|_, it| *it != 0 && *it != "GRAIN_UNSPECIFIED");
    }
    query
}

/// The query's literals, and its functions and keywords in lower case.
fn read(query: &mut Value) -> (Vec<Literal>, Vec<String>) {
    let (mut literals, mut names) = (Vec::new(), Vec::new());
    let filters = query["filters"].as_array().cloned().unwrap_or_default();
    each_text(query, "", &mut |key, text| {
        if PLAIN.contains(&key) {
            let filter = filters.iter().find(|it| key == "values" && it["values"] == json!([text]));
            let column = filter.and_then(|it| it["dimension"].as_str()?.rsplit('.').next());
            let column = column.map(str::to_owned);
            return literals.push(Literal {
                text: text.clone(),
                is_number: false,
                column,
                is_bound: true,
            });
        }
        let tokens = tokens_with_operators(text);
        for (at, token) in tokens.iter().enumerate() {
            let is_call = tokens.get(at + 1).is_some_and(|next| next.is("("));
            match token.kind {
                TokenKind::Text | TokenKind::Number => literals.push(literal(&tokens, at)),
                TokenKind::Word
                    if is_call
                        || token.is("INTERVAL")
                        || token.text.to_lowercase().starts_with("current_") =>
                {
                    names.push(token.text.to_lowercase());
                }
                _ => {}
            }
        }
    });
    (literals, names)
}

fn literal(tokens: &[Token], at: usize) -> Literal {
    let (before, after) = (&tokens[..at], &tokens[at + 1..]);
    let is_computed = after.first().is_some_and(|it| it.is("||"));
    let column = match before {
        [.., name, operator] if ["=", "==", "!=", "<>"].contains(&operator.text) => name.name(),
        [.., name, operator, open] if operator.is("IN") && open.is("(") => {
            name.name().filter(|_| after.first().is_some_and(|it| it.is(")")))
        }
        _ => None,
    };
    // A date may be inside a conversion, as in `toDateTime('2026-03-01', 'UTC')`.
    let (before, after) = match (before, after.iter().position(|it| it.is(")"))) {
        ([before @ .., _, open], Some(close)) if open.is("(") => (before, &after[close + 1..]),
        _ => (before, after),
    };
    let is_compared = before
        .last()
        .is_some_and(|it| ["<", "<=", ">=", "BETWEEN", "AND"].iter().any(|op| it.is(op)));
    let is_number = tokens[at].kind == TokenKind::Number;
    Literal {
        text: unquote(tokens[at].text).into_owned(),
        is_number,
        column: column.filter(|_| !is_number && !is_computed).map(str::to_owned),
        is_bound: is_compared && !after.first().is_some_and(|it| it.is("+") || it.is("-")),
    }
}

/// The question's period, if it can be a parameter. Otherwise the query must not go out of date.
fn period(
    context: &Context,
    asked: &Asked,
    literals: &[Literal],
) -> Result<Option<(Range<usize>, Days)>, String> {
    let (question, now, settings) = (asked.question, asked.now, &context.settings);
    let mentions = mentioned_periods(question, now, settings);
    let is_dated = |it: &&Literal| match it.is_number {
        true => {
            it.text.len() >= 4
                && it.text.len() <= 8
                && it.text.starts_with("20")
                && !it.text.ends_with("000")
        }
        false => is_time(&it.text),
    };
    let dated: Vec<_> = literals.iter().filter(is_dated).collect();
    if let [only] = &mentions[..]
        && let Ok(period) = read_period(&question[only.at.clone()], now, settings)
        && let Some(days) = Days::of(&period)
        && !dated.is_empty()
        && dated.iter().all(|it| bound(it, days).is_some())
        // It may divide by the number of days.
        && !literals.iter().any(|it| days.count() > 1 && it.text.parse() == Ok(f64::from(days.count())))
    {
        return Ok(Some((only.at.clone(), days)));
    }
    let later = now.saturating_add(800.days());
    let meanings = |now| {
        Vec::from_iter(mentioned_periods(question, now, settings).into_iter().map(|it| it.meanings))
    };
    let is_fixed = meanings(now) == meanings(&later) && (dated.is_empty() || !mentions.is_empty());
    is_fixed.then_some(None).ok_or_else(|| {
        "Its query has dates or lengths that are not simply the question's one period, so it would go out of \
         date. Ask with one period, such as a month, and confirm that answer."
            .to_owned()
    })
}

/// What takes the place of a literal that is one of the period's bounds.
fn bound(literal: &Literal, days: Days) -> Option<String> {
    if literal.is_number {
        let is_month = days.shape() == "month"
            && days.bounds()[0].strftime("%Y%m").to_string() == literal.text;
        return is_month.then(|| "toYYYYMM(toDate({start}))".to_owned());
    }
    let at = days.bounds().iter().position(|it| Some(*it) == day(&literal.text))?;
    Some(format!("{{{}}}", Confirmed::BOUNDS[at]))
}

/// The one dimension of the tables read that this name can mean.
fn dimension<'a>(
    context: &'a Context,
    receipt: &Receipt,
    name: &str,
) -> Option<(&'a str, &'a Dimension)> {
    let tables = receipt.tables.iter().filter_map(|it| Some(context.table(it)?.1));
    let all = tables.flat_map(|table| table.dimensions.iter().map(|it| (table.table.as_str(), it)));
    let mut fitting = all.filter(|(table, it)| match &receipt.compiled {
        Some(compiled) => it.name == name && compiled.subsets.contains(&format!("{table}.{name}")),
        None => it.expr.as_ref().unwrap_or(&it.name) == name && !it.ignore_case,
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Where the question names the value, if it does so exactly once.
fn named_at(question: &str, dimension: &Dimension, value: &String) -> Option<Range<usize>> {
    let (words, synonyms) = (tokenize(question), dimension.values.get(value).into_iter().flatten());
    let mut places = Vec::new();
    for name in [value].into_iter().chain(synonyms).chain(dimension.labels.get(value)) {
        let name = tokenize(name);
        let is_it = |run: &&[plumbline_language::Token]| {
            run.iter().map(|it| &it.text).eq(name.iter().map(|it| &it.text))
        };
        let runs = words.windows(name.len().max(1)).filter(is_it);
        places.extend(runs.map(|run| run[0].start..run[run.len() - 1].end));
    }
    places.dedup();
    places.pop().filter(|_| places.is_empty() && !dimension.groups.contains_key(value))
}

fn swapped(key: &str, text: &str, swaps: &BTreeMap<String, String>) -> String {
    if PLAIN.contains(&key) {
        return swaps.get(text).map_or(text, String::as_str).to_owned();
    }
    let mut new = text.to_owned();
    let literals = tokens_with_operators(text).into_iter().rev();
    for token in literals.filter(|it| matches!(it.kind, TokenKind::Text | TokenKind::Number)) {
        if let Some(swap) = swaps.get(&*unquote(token.text)) {
            let start = token.start_in(text);
            new.replace_range(start..start + token.text.len(), swap);
        }
    }
    new
}
