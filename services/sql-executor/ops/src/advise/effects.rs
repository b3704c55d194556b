//! Writes, for an ALTER's command, the condition that picks the rows which it would delete or alter.

use plumbline_sql_lexer::{Token, TokenKind, identifier, quote_text, tokens};

use super::alter::{self, OnColumn};
use super::conversion::{Conversion, classify};
use super::shape::{Column, Shape, bare_type};
use super::syntax::{self, after, at, following, text, until};

/// The settings whose change lets merges delete expired rows that they have left so far.
const TTL_SETTINGS: &str = "ttl_only_drop_parts merge_with_ttl_timeout \
    materialize_ttl_recalculate_only max_number_of_merges_with_ttl_in_pool";

#[derive(Debug, PartialEq, Eq)]
pub struct Effect {
    /// The text, in texts/schema_change.yaml, for a count above zero.
    pub key: &'static str,
    pub column: String,
    pub condition: String,
    /// The caller chose what it tests, so its count could tell them about single rows.
    pub is_callers: bool,
}

impl Effect {
    fn new(key: &'static str, condition: String) -> Self {
        Self { key, column: String::new(), condition, is_callers: false }
    }

    fn on(self, column: &str) -> Self {
        Self { column: column.to_owned(), ..self }
    }

    fn chosen_by_caller(self, is_callers: bool) -> Self {
        Self { is_callers: self.is_callers || is_callers, ..self }
    }
}

pub fn of(shape: &Shape, command: &[Token]) -> Vec<Effect> {
    let command = until(command, "SETTINGS");
    let starts = |phrase| after(command, phrase).is_some();
    let filter = following(command, "WHERE").map(|filter| format!("({})", text(filter)));
    let rows = |key, condition: Option<String>| {
        Vec::from_iter(condition.map(|condition| Effect::new(key, condition)))
    };
    let effects = if let Some(change) = alter::on_column(command) {
        shape.column(&change.name).map(|it| of_column(it, &change)).unwrap_or_default()
    } else if let Some(rules) = after(command, "MODIFY TTL") {
        let is_callers = !syntax::items(rules).into_iter().all(is_plain_age);
        expiries(rules).into_iter().map(|it| it.chosen_by_caller(is_callers)).collect()
    } else if starts("MATERIALIZE TTL") || wakes_ttl(command) {
        let cleared = shape.column_ttls().into_iter().map(|(column, rule)| cleared(&column, &rule));
        expiries(&tokens(&shape.ttl())).into_iter().chain(cleared).collect()
    } else if starts("DELETE") || starts("UPDATE") {
        let key = if starts("DELETE") { "rows_deleted" } else { "rows_overwritten" };
        rows(key, filter).into_iter().map(|it| it.chosen_by_caller(true)).collect()
    } else if let Some([part]) = after(command, "DROP PART") {
        rows("rows_deleted", Some(format!("_part = {}", part.text)))
    } else if starts("DROP PARTITION") || starts("REPLACE PARTITION") {
        rows("rows_deleted", Some("1".to_owned()))
    } else if starts("DETACH PARTITION") {
        rows("rows_detached", Some("1".to_owned()))
    } else {
        Vec::new()
    };
    let Some(partition) = following(command, "PARTITION") else { return effects };
    let partition = until(partition, "WHERE FROM");
    let reads_column = shape.columns.iter().any(|column| syntax::names(partition, &column.name));
    let (within, is_callers) = match after(partition, "ID") {
        Some(id) => (format!("_partition_id = {}", text(id)), id.len() > 1),
        None if shape.partition_key.is_empty() || at(partition, 0, "ALL") => return effects,
        None => (format!("({}) = ({})", shape.partition_key, text(partition)), reads_column),
    };
    let narrow =
        |it: Effect| Effect { condition: format!("({}) AND {within}", it.condition), ..it };
    effects.into_iter().map(|it| narrow(it).chosen_by_caller(is_callers)).collect()
}

fn of_column(column: &Column, change: &OnColumn) -> Vec<Effect> {
    let (name, kind) = (identifier(&column.name), quote_text(&column.kind));
    let effect = |key, condition| Effect::new(key, condition).on(&column.name);
    let mut effects = Vec::new();
    match change.verb.as_str() {
        "DROP" | "CLEAR" if column.default_kind != "ALIAS" => {
            let empty = format!("defaultValueOfTypeName({kind})");
            effects.push(effect("values_deleted", differs(&name, &empty)));
        }
        "MATERIALIZE" if column.default_kind == "MATERIALIZED" => {
            let computed = format!("CAST({}, {kind})", column.default);
            effects.push(effect("values_recomputed", differs(&name, &computed)));
        }
        "MODIFY" | "ALTER" => {
            let new = change.new_type();
            if !new.is_empty() && classify(&column.kind, &new) != Conversion::Metadata {
                let changed = effect("values_changed", changed_by(column, &new));
                effects.push(changed.chosen_by_caller(new.contains("Enum")));
            }
            if let Some(rule) = following(change.rest, "TTL").filter(|rule| !rule.is_empty()) {
                let rule = until(rule, "FIRST AFTER");
                let is_callers = !is_plain_age(rule);
                effects.push(cleared(&column.name, &text(rule)).chosen_by_caller(is_callers));
            }
        }
        _ => {}
    }
    effects
}

/// Holds for a value that doesn't come back the same from the new type. That a cast succeeds is
/// not enough: 1.50 casts to `Decimal(18, 0)`, and '00123' to an integer.
pub fn changed_by(column: &Column, new: &str) -> String {
    let (name, old, bare) = (identifier(&column.name), bare_type(&column.kind), bare_type(new));
    let is_compound = |kind: &str| ["Array", "Map", "Tuple"].iter().any(|it| kind.starts_with(it));
    let changed = if bare.starts_with("Enum") && (old.starts_with("Enum") || old == "String") {
        let members = tokens(bare);
        let members = members.iter().filter(|it| it.text.starts_with('\'')).map(|it| it.text);
        format!("toString({name}) NOT IN ({})", Vec::from_iter(members).join(", "))
    } else {
        let cast =
            if is_compound(old) || is_compound(bare) { "CAST" } else { "accurateCastOrNull" };
        let (old, bare) = (quote_text(old), quote_text(bare));
        differs(&name, &format!("{cast}({cast}({name}, {bare}), {old})"))
    };
    match column.kind.contains("Nullable(") && !new.contains("Nullable(") {
        true => format!("{name} IS NULL OR {changed}"),
        false => changed,
    }
}

/// Values are compared as text, in which NaN equals itself. A NULL in the column is no value.
fn differs(column: &str, other: &str) -> String {
    format!("{column} IS NOT NULL AND ifNull(toString({column}) != toString({other}), 1)")
}

/// What a table's TTL rules would delete, and what they would roll up.
fn expiries(rules: &[Token]) -> Vec<Effect> {
    let (mut deleted, mut grouped) = (Vec::new(), Vec::new());
    for rule in syntax::items(rules).into_iter().filter(|rule| !rule.is_empty()) {
        let time = until(rule, "DELETE WHERE TO RECOMPRESS GROUP SET");
        // The keys and assignments of a GROUP BY are separated by commas too.
        let continues_group =
            !grouped.is_empty() && (at(rule, 1, "=") || following(time, "+").is_none());
        if continues_group || at(rule, time.len(), "TO RECOMPRESS") {
            continue;
        }
        let filter =
            following(rule, "WHERE").map(|it| format!(" AND ({})", text(until(it, "GROUP"))));
        let condition = format!("({}) <= now(){}", text(time), filter.unwrap_or_default());
        if following(rule, "GROUP").is_some() { &mut grouped } else { &mut deleted }
            .push(condition);
    }
    let kinds = [("rows_expired", deleted), ("rows_rolled_up", grouped)].into_iter();
    let kinds = kinds.filter(|(_, conditions)| !conditions.is_empty());
    kinds.map(|(key, conditions)| Effect::new(key, conditions.join(" OR "))).collect()
}

fn cleared(column: &str, rule: &str) -> Effect {
    Effect::new("values_expired", format!("({rule}) <= now()")).on(column)
}

/// Whether a rule is as simple as `time + INTERVAL 1 DAY`, whose count tells only the rows' ages.
fn is_plain_age(rule: &[Token]) -> bool {
    match until(rule, "DELETE TO RECOMPRESS") {
        _ if following(rule, "WHERE").is_some() => false,
        [column, plus, interval, number, _unit] => {
            let is_interval = plus.is("+") && interval.is("INTERVAL");
            column.name().is_some() && is_interval && number.kind == TokenKind::Number
        }
        _ => false,
    }
}

fn wakes_ttl(command: &[Token]) -> bool {
    let settings = after(command, "MODIFY SETTING").or(after(command, "RESET SETTING"));
    syntax::items(settings.unwrap_or_default()).into_iter().any(|setting| {
        let only_delays = at(setting, 0, "ttl_only_drop_parts") && at(setting, 2, "1 true");
        at(setting, 0, TTL_SETTINGS) && !only_delays
    })
}
