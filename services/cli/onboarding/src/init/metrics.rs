//! A table's metrics: one for its rows, and one for each quantity and each thing that it refers to.

use plumbline_context::{Amount, Metric};
use plumbline_semantic::{quantity_named, totals};

use super::catalogue::{Column, Family, Found};
use super::dimensions::head;
use super::keys::Rows;
use super::names::{HINTS, Words, unused};
use super::units;
use super::usage::{Use, merged, use_of};

pub struct Metrics<'a> {
    found: &'a Found,
    /// The dimension that names each row's currency, if rows differ in that.
    currency: Option<String>,
    pub all: Vec<Metric>,
    pub amounts: Vec<Amount>,
    pub doubts: Vec<String>,
}

impl<'a> Metrics<'a> {
    pub fn of(found: &'a Found, currency: Option<String>) -> Self {
        let mut metrics =
            Self { found, currency, all: Vec::new(), amounts: Vec::new(), doubts: Vec::new() };
        metrics.all.extend(count(found));
        for column in &found.columns {
            match use_of(found, column) {
                Use::Identifier => metrics.all.extend(distinct_count(found, column)),
                Use::Category | Use::Nothing => {}
                usage => metrics.add_quantity(column, usage),
            }
        }
        // "Total orders" must not be read as "order total".
        let total = format!("{} total", head(found).spoken());
        let has_total = metrics.all.iter().any(|it| it.synonyms.contains(&total));
        let things = found.noun().plural().slug();
        if let Some(count) = metrics.all.iter_mut().find(|it| has_total && it.name == things) {
            count.synonyms.push(format!("total {}", head(found).plural().spoken()));
        }
        metrics
    }

    fn add_quantity(&mut self, column: &Column, usage: Use) {
        let (found, name) = (self.found, &column.name);
        let (mut words, sql, unit) = self.scaled(column, usage);
        let synonyms = if usage == Use::Additive { synonyms(found, column) } else { Vec::new() };
        let bare = words.without(&HINTS.currencies);
        if bare.0.len() == 1
            && bare.any_in(&HINTS.generic)
            && found.keys.has_records()
            && !bare.has("count")
        {
            words = head(found).then(&words);
        }
        let is_count =
            merged(column).is_some_and(|sql| sql.starts_with("uniq") || sql.starts_with("count"));
        let per = self.currency.clone().filter(|_| units::is_local_money(column) && !is_count);
        let like = Metric { unit, per: Vec::from_iter(per), draft: true, ..Metric::default() };
        let metric = |words: &Words, description: String, expr: String| Metric {
            name: words.slug(),
            description,
            expr: Some(expr),
            ..like.clone()
        };
        let averaged = if words.first_in(&["avg", "average", "mean"].map(String::from)) {
            words.clone()
        } else {
            Words::of("average").then(&words)
        };
        let average = metric(&averaged, format!("The average of {name}."), format!("avg({sql})"));
        // The average of a rollup's totals is not that of the things that it counts.
        let is_rollup = totals(&found.facts).next().is_some();
        match usage {
            Use::Additive => {
                self.all.push(Metric {
                    synonyms,
                    ..metric(&words, format!("The sum of {name}."), format!("sum({sql})"))
                });
                // A question can ask for any aggregate of what a record's metric adds up.
                let is_implied = found.keys.has_records() && like.per.is_empty();
                self.all.extend((!is_rollup && !is_implied).then_some(average));
            }
            Use::Merged => self.all.extend(merged(column).map(|expr| {
                let words = if expr.starts_with("avg") { &averaged } else { &words };
                metric(words, format!("{name}, merged over the rows."), expr)
            })),
            _ if is_rollup => {}
            // In a table of prices, `close` is the closing price.
            _ if found.noun().last_in(&HINTS.not_additive)
                && words.0.len() == 1
                && words != head(found) =>
            {
                let synonyms = vec![averaged.then(&head(found)).spoken()];
                self.all.push(Metric { synonyms, ..average });
            }
            _ => self.all.push(average),
        }
    }

    /// A quantity's words, SQL and unit. Cents become whole units of their currency.
    fn scaled(&mut self, column: &Column, usage: Use) -> (Words, String, Option<String>) {
        let (found, currency) = (self.found, units::fixed_currency(column));
        let as_stored = |unit| (column.words.clone(), column.sql.clone(), unit);
        let Some((minor, places)) = units::minor_unit(column) else {
            return as_stored(
                currency.filter(|_| !column.words.has("rate")).or(units::measure(column)),
            );
        };
        if found.has_odd_currency && currency.is_none() {
            self.doubts.push(format!(
                "`{}` is left in {minor}, since not all of its currencies have a hundred. To scale it, add it to `amounts`.",
                column.name
            ));
            return as_stored(Some(minor.to_owned()));
        }
        if usage == Use::Merged || column.family() != Family::Integer {
            return as_stored(Some(minor.to_owned()));
        }
        let words = column.words.without(&[minor.to_owned(), "in".to_owned()]);
        let is_taken = |name: &str| {
            found.column(name).is_some()
                || self.amounts.iter().any(|it| it.name == name)
                || plumbline_sql_lexer::is_keyword(name)
        };
        let name = Some(words.slug()).filter(|name| !is_taken(name));
        let name = name.unwrap_or_else(|| unused(&format!("whole_{}", words.slug()), is_taken));
        self.amounts.push(Amount {
            name: name.clone(),
            raw: column.sql.clone(),
            decimals: places.to_string(),
        });
        (words, name, currency)
    }
}

/// The total, the amount and the value of an order are one thing, unless it has several such columns.
fn synonyms(found: &Found, column: &Column) -> Vec<String> {
    let is_worth = |it: &&Column| {
        let is_unit =
            |word: &String| HINTS.currencies.contains(word) || HINTS.minor_units.contains_key(word);
        let says_little =
            |word: &String| HINTS.generic.contains(word) || is_unit(word) || found.noun().has(word);
        it.words.any_in(&HINTS.generic)
            && !it.words.has("count")
            && it.words.0.iter().all(says_little)
            && matches!(use_of(found, it), Use::Additive | Use::Averaged)
    };
    let worths: Vec<_> = found.usable().filter(is_worth).map(|it| it.name.as_str()).collect();
    if worths != [column.name.as_str()] || !found.keys.has_records() {
        return Vec::new();
    }
    let words = ["amount", "value"].into_iter().chain(column.words.has("total").then_some("total"));
    let is_quantity = quantity_named(&found.noun().slug(), &Default::default()).is_some();
    let phrases = words.map(|word| format!("{} {word}", head(found).spoken()));
    phrases.chain(is_quantity.then(|| found.noun().plural().spoken())).collect()
}

fn draft(name: &Words, description: String, expr: String) -> Metric {
    Metric { name: name.slug(), description, expr: Some(expr), draft: true, ..Metric::default() }
}

/// The name of a table such as `revenue` or `calls_hourly` stands for what its rows hold, and not for them.
fn count(found: &Found) -> Option<Metric> {
    let (keys, things) = (&found.keys, found.noun().plural());
    let rows = |name: &Words| {
        draft(name, format!("The number of rows in {}.", found.name), "count()".to_owned())
    };
    let is_quantity = |words: &Words| quantity_named(&words.slug(), &found.facts).is_some();
    let id = keys.id.as_ref().and_then(|id| found.column(id));
    match (&keys.rows, id) {
        (Rows::States | Rows::Versions(_), _) => None,
        _ if keys.has_records() && !is_quantity(&things) => Some(rows(&things)),
        _ if keys.has_records()
            && quantity_named(&things.slug(), &found.facts) == Some(things.slug()) =>
        {
            Some(rows(&Words::of("number of").then(&things)))
        }
        (Rows::Snapshots(..) | Rows::Current, _) => {
            (!is_quantity(&things) && !found.noun().last_in(&HINTS.states)).then(|| rows(&things))
        }
        _ if is_quantity(&found.words) => None,
        (_, Some(id)) if id.counts.distinct < found.sampled => Some(draft(
            &things,
            format!("The number of different values of {}.", id.name),
            format!("uniqExact({})", id.sql),
        )),
        _ => Some(rows(&found.words)),
    }
}

fn distinct_count(found: &Found, column: &Column) -> Option<Metric> {
    let mut links = found.links.iter().filter(|link| link.columns.first() == Some(&column.name));
    let things = match (links.next(), links.next()) {
        _ if found.keys.id.as_ref() == Some(&column.name) => return None,
        _ if matches!(found.keys.rows, Rows::Snapshots(..)) => return None,
        (Some(link), None) if link.on.len() == 1 && !["by", "to"].contains(&link.role.last()) => {
            link.role.plural()
        }
        (None, _) if column.words.last_in(&HINTS.identifier) && column.words.0.len() > 1 => {
            column.words.subject().plural()
        }
        _ => return None,
    };
    let description = format!("The number of different values of {}.", column.name);
    Some(draft(
        &Words::of("unique").then(&things),
        description,
        format!("uniqExact({})", column.sql),
    ))
}
