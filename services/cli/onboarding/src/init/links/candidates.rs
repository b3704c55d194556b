//! The tables that a column may refer to, going by names and declarations alone.

use plumbline_semantic::Type;
use plumbline_sql_lexer::{identifier, quote_text};

use super::{Evidence, Link};
use crate::init::catalogue::{Column, Family, Found};
use crate::init::keys::Rows;
use crate::init::names::{HINTS, Words};
use crate::init::times;

pub struct Candidate<'a> {
    pub other: &'a Found,
    pub link: Link,
    /// Among candidates with the same evidence, the highest is tried first.
    pub rank: u8,
    /// The join from the column's counterpart, such as the buyer's for a seller.
    pub counterpart: Option<Vec<(String, String)>>,
}

/// A table, and those that it may be joined to.
pub struct Around<'a> {
    pub own: &'a Found,
    pub others: Vec<&'a Found>,
}

/// A key of another table: its main column, and those within whose values that is unique.
struct Target<'a> {
    table: &'a Found,
    column: &'a Column,
    scope: Vec<&'a Column>,
    is_primary: bool,
}

impl<'a> Around<'a> {
    fn targets(&self) -> Vec<Target<'a>> {
        let mut targets = Vec::new();
        for table in self.others.iter().copied() {
            let keys = &table.keys;
            let (main, scope) = match keys.rows {
                // The planner picks a version by the row's time.
                Rows::Versions(_) if times::event_time(self.own).is_some() => {
                    (keys.grain.first(), &[][..])
                }
                _ => (keys.id.as_ref().filter(|_| keys.has_records()), &keys.grain[..]),
            };
            let scope = scope.iter().filter(|name| Some(*name) != main);
            let scope: Vec<_> = scope.filter_map(|name| table.column(name)).collect();
            if scope.iter().any(|column| times::is_time(table, column)) {
                continue;
            }
            for name in main.into_iter().chain(&keys.alternatives) {
                let (scope, is_primary) = (scope.clone(), Some(name) == main);
                targets.extend(table.column(name).map(|column| Target {
                    table,
                    column,
                    scope,
                    is_primary,
                }));
            }
        }
        targets
    }

    /// Best first.
    pub fn of_column(&self, column: &Column) -> Vec<Candidate<'a>> {
        let candidate = |target: Target<'a>| {
            let on = self.on(column, &target)?;
            let (evidence, rank) = self.evidence(column, &target)?;
            let is_near = target.table.database == self.own.database;
            // Two databases may each number their own users from 1.
            let evidence = match evidence {
                Evidence::Name if !is_near => Evidence::Hint,
                Evidence::Role | Evidence::Hint if !is_near => Evidence::Values,
                evidence => evidence,
            };
            let counterpart =
                self.counterpart(column).filter(|_| target.table.noun().last_in(&HINTS.accounts));
            Some(Candidate {
                other: target.table,
                rank: rank + if is_near { 10 } else { 0 },
                counterpart: counterpart.and_then(|other| self.on(other, &target)),
                link: link(target.table, role(column, &target), &[column], on, evidence),
            })
        };
        let mut all: Vec<_> = self.targets().into_iter().filter_map(candidate).collect();
        all.sort_by_key(|it| std::cmp::Reverse((it.link.evidence, it.rank)));
        all
    }

    /// The column that says which table this one refers to, as `owner_type` does for `owner_id`.
    pub fn kind_of(&self, column: &Column) -> Option<&'a Column> {
        let subject =
            Some(column.words.subject()).filter(|it| column.words.is_key() && !it.0.is_empty())?;
        let names = ["type", "kind"].map(|last| subject.then(&Words::of(last)));
        self.own.usable().find(|other| names.contains(&other.words))
    }

    /// A join for each table that a value of `kind` may name.
    pub fn of_kinds(&self, column: &Column, kind: &Column) -> Vec<Candidate<'a>> {
        let candidate = |target: Target<'a>| {
            let (noun, labels) = (target.table.noun(), kind.labels());
            let condition =
                match labels.iter().find(|(_, label)| Words::of(label).singular() == noun) {
                    Some((number, _)) => format!("{} = {number}", kind.sql),
                    None if kind.family() == Family::Integer => return None,
                    None => {
                        let names = [noun.slug(), noun.0.concat(), noun.plural().slug()];
                        format!(
                            "lower(toString({})) IN ({})",
                            kind.sql,
                            names.map(|it| quote_text(&it)).join(", ")
                        )
                    }
                };
            let mut on = self.on(column, &target).filter(|_| target.is_primary)?;
            on[0].0 = format!("if({condition}, {}, NULL)", on[0].0);
            let link = link(
                target.table,
                column.words.subject().then(&noun),
                &[column],
                on,
                Evidence::Name,
            );
            Some(Candidate { other: target.table, link, rank: 0, counterpart: None })
        };
        let near = self.targets().into_iter().filter(|it| it.table.database == self.own.database);
        near.filter_map(candidate).collect()
    }

    /// Joins to tables that have no id, and whose whole grain this table has under the same names.
    pub fn of_grains(&self) -> Vec<Candidate<'a>> {
        let own = self.own;
        let candidate = |other: &'a Found| {
            let parts: Vec<_> =
                other.keys.grain.iter().filter_map(|name| other.column(name)).collect();
            let is_rates =
                other.noun().last() == "rate" && parts.iter().any(|it| it.words.has("currency"));
            let pair = |part: &&Column| match times::is_time(other, part) {
                true => Some((
                    None,
                    (period_of(own, other, part).filter(|_| is_rates)?, part.sql.clone()),
                )),
                false => {
                    let column = own.usable().find(|it| it.words == part.words)?;
                    Some((Some(column), (cast(column, part)?, part.sql.clone())))
                }
            };
            let (columns, on): (Vec<Option<&Column>>, Vec<(String, String)>) =
                parts.iter().map(pair).collect::<Option<_>>()?;
            let columns: Vec<_> = columns.into_iter().flatten().collect();
            let is_own_grain = !own.keys.grain.is_empty()
                && own.keys.grain.iter().all(|name| columns.iter().any(|it| it.name == *name));
            let has_keys = is_rates || parts.iter().all(|part| part.words.is_key());
            let link = link(other, other.noun(), &columns, on, Evidence::Name);
            (parts.len() > 1 && has_keys && !is_own_grain).then_some(Candidate {
                other,
                link,
                rank: 0,
                counterpart: None,
            })
        };
        let others = self.others.iter().copied().filter(|other| {
            other.database == own.database
                && other.name != own.name
                && !other.keys.has_records()
                && other.keys.rows == Rows::Plain
        });
        others.filter_map(candidate).collect()
    }

    fn on(&self, column: &Column, target: &Target) -> Option<Vec<(String, String)>> {
        let scope = target.scope.iter().map(|part| {
            Some((
                self.own.usable().find(|it| it.words == part.words && it.name != column.name)?,
                *part,
            ))
        });
        let pairs = [Some((column, target.column))].into_iter().chain(scope);
        pairs
            .map(|pair| {
                pair.and_then(|(own, theirs)| Some((cast(own, theirs)?, theirs.sql.clone())))
            })
            .collect()
    }

    fn evidence(&self, column: &Column, target: &Target) -> Option<(Evidence, u8)> {
        let (own, table) = (self.own, target.table);
        let is_self = own.full_name() == table.full_name();
        if is_self
            && (column.name == target.column.name || own.keys.alternatives.contains(&column.name))
        {
            return None;
        }
        if let Some((name, key)) = &column.refers_to
            && *name == table.full_name()
        {
            let is_key =
                key.as_ref().is_none_or(|key| key.eq_ignore_ascii_case(&target.column.name));
            return is_key.then_some((Evidence::Declared, 1));
        }
        if own.keys.unique_id() == Some(&column.name) {
            return None;
        }
        if is_named_in(&column.comment, table) && !is_self {
            return Some((Evidence::Declared, 0));
        }
        let by_name =
            self.by_name(column, target).filter(|_| !column.words.first_in(&HINTS.foreign));
        by_name
            .or_else(|| (!is_self && could_match(column, target)).then_some((Evidence::Values, 0)))
    }

    fn by_name(&self, column: &Column, target: &Target) -> Option<(Evidence, u8)> {
        let (words, subject, table) = (&column.words, column.words.subject(), target.table);
        let (noun, key) = (table.noun(), &target.column.words);
        let is_self = self.own.full_name() == table.full_name();
        // A number with no key in its name may be a quantity, and a code needn't be the table's id.
        let is_key =
            words.last_in(&HINTS.identifier) || words.has("id") || words.last() == key.last();
        let named =
            if is_key || column.family() == Family::Text { Evidence::Name } else { Evidence::Hint };
        let subject = match subject.0.split_last() {
            Some((last, rest)) if !rest.is_empty() && HINTS.display.contains(last) => {
                Words(rest.to_vec())
            }
            _ if is_key => subject.singular(),
            _ => subject,
        };
        let has_key_subject =
            !key.subject().0.is_empty() && !key.last_in(&HINTS.display) || key.last() == "sku";
        if is_self && (subject.0.is_empty() || table.is_called(&subject)) {
            return None;
        }
        if subject.0.concat() == noun.0.concat() || is_self && subject.0 == ["parent"] {
            return Some((named, 5));
        }
        if words == key && has_key_subject && (target.is_primary || key.is_key()) {
            return Some((Evidence::Name, 3));
        }
        if subject.ends_with(&noun) || has_key_subject && target.is_primary && words.ends_with(key)
        {
            return Some((named, 2));
        }
        if table.is_called(&subject) {
            // In a table of tickets, `status_id` is one of `ticket_statuses` and not of `order_statuses`.
            let qualifier = Words(noun.0[..noun.0.len().saturating_sub(subject.0.len())].to_vec());
            let is_own = qualifier.0.iter().any(|word| self.own.noun().has(word));
            let is_others = self.others.iter().any(|other| other.noun() == qualifier);
            return match (is_own, is_others && subject.last_in(&HINTS.label)) {
                (true, _) => Some((named, 4)),
                (_, true) => None,
                _ => Some((Evidence::Hint, 6)),
            };
        }
        let is_role = |it: &[String]| {
            subject.last_in(it) || subject.first_in(it) && ["to", "by"].contains(&subject.last())
        };
        let roles = HINTS.roles.iter().zip((0..HINTS.roles.len() as u8).rev());
        let mut roles = roles.filter(|(it, _)| is_role(&it.columns) && noun.last_in(&it.tables));
        let is_bare_role = words.0.len() == 1 && !["staff", "head", "lead"].contains(&words.last());
        let is_reference = is_key || is_bare_role || ["to", "by"].contains(&words.last());
        match roles.next().filter(|_| target.is_primary && is_reference) {
            Some((roles, _)) if roles.sure => Some((Evidence::Role, 0)),
            Some((_, rank)) => Some((Evidence::Hint, rank)),
            None => {
                let head = Words::of(subject.last());
                let is_short = subject.abbreviates(&noun)
                    || head.abbreviates(&noun)
                    || head.0 == [noun.last()] && is_self;
                (is_short && is_key).then_some((Evidence::Hint, 7))
            }
        }
    }

    fn counterpart(&self, column: &Column) -> Option<&'a Column> {
        let own = column.words.subject();
        let is_pair = |other: &&Column| {
            let sides = [own.last().to_owned(), other.words.subject().last().to_owned()];
            HINTS.counterparts.iter().any(|pair| pair.iter().all(|side| sides.contains(side)))
        };
        self.own.usable().filter(|other| other.could_be_key()).find(is_pair)
    }
}

fn link(
    other: &Found,
    role: Words,
    columns: &[&Column],
    on: Vec<(String, String)>,
    evidence: Evidence,
) -> Link {
    let columns = columns.iter().map(|column| column.name.clone()).collect();
    Link { role, table: other.full_name(), columns, on, evidence, matched: 0.0 }
}

/// What the other table's row is to this one.
fn role(column: &Column, target: &Target) -> Words {
    let (mut subject, noun) = (column.words.subject(), target.table.noun());
    subject.0.pop_if(|last| HINTS.display.contains(last) && *last != noun.last());
    let is_its_key = column.words == target.column.words && !target.table.is_called(&subject);
    if subject.0.is_empty() || subject.abbreviates(&noun) || is_its_key {
        noun
    } else {
        subject.singular()
    }
}

/// Whether a comment says "references users.id", "FK to users" or "the id of the user".
fn is_named_in(comment: &str, table: &Found) -> bool {
    let skipped =
        ["the", "a", "an", "to", "of", "in", "into", "table", &table.database.to_lowercase()]
            .map(String::from);
    let words = Words::of(&comment.replace('.', " ")).without(&skipped).0;
    let names = [Words::of(&table.name).0, table.noun().0, table.noun().plural().0];
    let starts_with_name = |rest: &[String]| {
        let mut after = names
            .iter()
            .filter(|name| !name.is_empty())
            .filter_map(|name| rest.strip_prefix(&name[..]));
        // "The id of the order status" is not that of an order.
        after.any(|after| {
            after.first().is_none_or(|next| !HINTS.label.contains(next) && next != "s")
        })
    };
    let leads =
        ["references", "reference", "refers", "fk", "key", "id", "joins", "links", "points", "see"];
    let is_led = (1..words.len())
        .any(|at| leads.contains(&&*words[at - 1]) && starts_with_name(&words[at..]));
    let is_dotted = comment.to_lowercase().contains(&format!("{}.", table.name.to_lowercase()))
        && table.keys.id.as_ref().is_some_and(|id| comment.contains(&format!(".{id}")));
    let is_subject = names.iter().any(|name| {
        words
            .strip_prefix(&name[..])
            .and_then(<[_]>::first)
            .is_some_and(|next| ["who", "that", "which", "id"].contains(&&**next))
    });
    is_led || is_dotted || is_subject
}

/// Whether the values are alike enough to be worth a test, though no name relates them.
fn could_match(column: &Column, target: &Target) -> bool {
    let (own, theirs) = (&column.counts, &target.column.counts);
    let is_alike = (own.length() - theirs.length()).abs() <= theirs.length() / 4.0;
    let is_id = column.words.last_in(&HINTS.identifier) && !column.words.subject().0.is_empty();
    let is_text = column.family() == Family::Text && !own.is_all(own.numbers);
    let is_key = target.is_primary
        || !target.column.words.last_in(&HINTS.display)
        || target.column.words.is_key();
    own.distinct > 2
        && own.distinct <= target.table.rows() * 11 / 10
        && is_alike
        && is_key
        && (is_text || is_id && is_sparse(target))
}

fn is_sparse(target: &Target) -> bool {
    let Some(facts) = target.table.facts_of(target.column) else { return false };
    let ends = facts.least.parse::<f64>().ok().zip(facts.greatest.parse::<f64>().ok());
    ends.is_some_and(|(least, greatest)| greatest - least > 5.0 * target.table.sampled as f64)
}

/// SQL for a column as a value that can be compared with the key.
fn cast(column: &Column, key: &Column) -> Option<String> {
    let [own, theirs] = [column, key].map(|it| Type::parse(&it.r#type).family);
    let (sql, is_digits) = (&column.sql, |it: &Column| it.counts.is_all(it.counts.numbers));
    let converted = format!("accurateCastOrNull({sql}, '{theirs}')");
    let mixes_signs = |a: &str, b: &str| a == "UInt64" && b.starts_with("Int");
    Some(match (column.family(), key.family()) {
        _ if own == theirs => sql.clone(),
        (Family::Integer, Family::Integer)
            if mixes_signs(&own, &theirs) || mixes_signs(&theirs, &own) =>
        {
            converted
        }
        (Family::Integer, Family::Integer) => sql.clone(),
        (Family::Text, Family::Integer) if is_digits(column) => converted,
        (Family::Integer, Family::Text) if is_digits(key) => format!("toString({sql})"),
        (Family::Text, Family::Text) if theirs == "UUID" => {
            format!("toUUIDOrNull(toString({sql}))")
        }
        (Family::Text, Family::Text) if own == "UUID" => format!("toString({sql})"),
        (Family::Text, Family::Text) => sql.clone(),
        _ => return None,
    })
}

/// SQL for the day or month of a row, by which it finds its row in a table of exchange rates.
fn period_of(own: &Found, rates: &Found, time: &Column) -> Option<String> {
    let own = times::event_time(own).filter(|it| it.family() == Family::Time)?;
    let function = match rates.facts_of(time)?.resolution.as_str() {
        "month" => "toStartOfMonth",
        "" if Type::parse(&time.r#type).is_date() => "toDate",
        _ => return None,
    };
    Some(format!("{function}({})", identifier(&own.name)))
}
