//! A table's dimensions, and the one by which people know its records.

use plumbline_context::Dimension;

use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words, unused};
use super::usage::{Use, use_of};

/// A number with at most this many values is also something to group by.
const MOST_STEPS: u64 = 10;

#[derive(Default)]
pub struct Dimensions {
    pub all: Vec<Dimension>,
    /// The dimensions that identify a record and that name it.
    pub key: Option<String>,
    pub display: Option<String>,
}

impl Dimensions {
    pub fn of(found: &Found) -> Self {
        let (mut dimensions, display) = (Self::default(), display_column(found));
        for column in &found.columns {
            let usage = use_of(found, column);
            let is_score = usage == Use::Averaged
                && column.family() == Family::Integer
                && (2..=MOST_STEPS.min(found.sampled / 5)).contains(&column.counts.distinct);
            let is_display = display.is_some_and(|it| it.name == column.name);
            if !matches!(usage, Use::Category | Use::Identifier) && !is_score && !is_display {
                continue;
            }
            let labels = column.labels();
            let name = dimensions.add(
                &name_of(found, column),
                &whole_key(found, column)
                    .filter(|_| usage == Use::Identifier)
                    .unwrap_or_else(|| column.sql.clone()),
                Dimension {
                    identifier: usage == Use::Identifier,
                    labels: labels.into_iter().collect(),
                    ..Dimension::default()
                },
            );
            if found.keys.has_records() && found.keys.id.as_ref() == Some(&column.name) {
                dimensions.key = Some(name);
            } else if is_display {
                dimensions.display = Some(name);
            }
        }
        if let Some([first, last]) =
            name_parts(found).filter(|_| display.is_none_or(|it| it.words.last() != "name"))
        {
            let sql = format!(
                "trimBoth(concat(ifNull({}, ''), ' ', ifNull({}, '')))",
                first.sql, last.sql
            );
            let name = head(found).then(&Words::of("name"));
            dimensions.display = Some(dimensions.add(&name, &sql, Dimension::default()));
        }
        dimensions.display.take_if(|_| dimensions.key.is_none());
        dimensions
    }

    /// Gives the name that it got.
    pub fn add(&mut self, words: &Words, sql: &str, rest: Dimension) -> String {
        let name = unused(&words.slug(), |name| self.all.iter().any(|it| it.name == name));
        let expr = (name != sql).then(|| sql.to_owned());
        self.all.push(Dimension { name: name.clone(), expr, ..rest });
        name
    }

    pub fn over(&self, column: &Column) -> Option<&Dimension> {
        self.all.iter().find(|it| *it.expr.as_ref().unwrap_or(&it.name) == column.sql)
    }
}

/// An id that is unique only within a tenant is put after the tenant's, or its groups would mix tenants.
fn whole_key(found: &Found, column: &Column) -> Option<String> {
    let parts: Vec<&String> = match found.links.iter().find(|link| link.columns == [&*column.name])
    {
        Some(link) => link.on.iter().rev().map(|(own, _)| own).collect(),
        None if found.keys.has_records() && found.keys.id.as_ref() == Some(&column.name) => {
            found.keys.grain.iter().filter_map(|name| Some(&found.column(name)?.sql)).collect()
        }
        None => return None,
    };
    let parts: Vec<_> = parts.iter().map(|sql| format!("toString({sql})")).collect();
    (parts.len() > 1).then(|| format!("concat({})", parts.join(", '/', ")))
}

/// The last word of a table's noun.
pub fn head(found: &Found) -> Words {
    Words::of(found.noun().last())
}

/// A bare `id` or `name` says whose it is, and a key is named for what it refers to.
fn name_of(found: &Found, column: &Column) -> Words {
    let words = &column.words;
    let mut links = found.links.iter().filter(|link| link.columns == [&*column.name]);
    let link = links.next().filter(|_| links.next().is_none());
    let is_own = found.keys.id.as_ref() == Some(&column.name);
    let is_id = column.family() == Family::Integer && !words.is_key()
        || words.last_in(&HINTS.identifier)
        || words.has("id");
    match link {
        _ if is_own && is_id && !words.has(found.noun().last()) => {
            head(found).then(&Words::of("id"))
        }
        _ if words.0 == ["name"] && found.keys.has_records() => head(found).then(words),
        Some(link) if is_id && !["by", "to"].contains(&words.last()) => {
            link.role.then(&Words::of("id"))
        }
        _ => words.clone(),
    }
}

/// A text that names the record itself, and that most records have to themselves.
fn display_column(found: &Found) -> Option<&Column> {
    let key = found.column(found.keys.id.as_ref().filter(|_| found.keys.has_records())?)?;
    let rank = |column: &Column| {
        let (words, counts) = (&column.words, &column.counts);
        let owner = Words(words.0[..words.0.len().checked_sub(1)?].to_vec());
        let is_own = owner.0.is_empty()
            || found.is_called(&owner)
            || owner.abbreviates(&found.noun())
            || ["full", "display", "company", "business", "legal"].contains(&&*owner.slug());
        let place = match HINTS.display.iter().position(|word| word == words.last()) {
            Some(place) if is_own => place,
            _ if *words == found.noun() => 0,
            // It is all the name that a row of a list of codes has.
            _ if is_own && words.last() == "description" && found.usable().count() <= 3 => {
                HINTS.display.len()
            }
            _ => return None,
        };
        // A code is worth showing only beside a number.
        let says_more = words.last() != "code" || key.family() == Family::Integer;
        let is_link = found.links.iter().any(|link| link.columns.contains(&column.name));
        (counts.distinct * 4 >= found.sampled.min(400) && says_more && !is_link).then_some(place)
    };
    let texts = found
        .usable()
        .filter(|it| it.family() == Family::Text && it.name != key.name && it.document.is_none());
    texts
        .filter_map(|column| Some((rank(column)?, column)))
        .min_by_key(|(place, _)| *place)
        .map(|(_, it)| it)
}

fn name_parts(found: &Found) -> Option<[&Column; 2]> {
    let part = |names: &[&str]| found.usable().find(|it| names.contains(&&*it.words.0.concat()));
    let first = part(&["firstname", "givenname", "forename", "fname"])?;
    Some([first, part(&["lastname", "familyname", "surname", "lname"])?])
        .filter(|_| found.keys.has_records())
}
