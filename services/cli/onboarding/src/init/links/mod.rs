//! Finds the relationships between tables. Names and declarations suggest them, and the rows decide.

mod candidates;
mod declared;

use anyhow::Result;
pub use declared::read_lookups;

use self::candidates::{Around, Candidate};
use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words};
use super::survey::{Matches, Surveyor};

#[derive(Clone, Debug)]
pub struct Link {
    /// What the other table's row is to this one, such as `buyer`.
    pub role: Words,
    pub table: String,
    /// This table's columns, the main one first.
    pub columns: Vec<String>,
    /// SQL over this table, and the other's column that it equals.
    pub on: Vec<(String, String)>,
    pub evidence: Evidence,
    /// The share of the rows with a key that find a match.
    pub matched: f64,
}

/// What suggests a relationship, weakest first. The weaker it is, the more the rows must show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Nothing but values that look alike.
    Values,
    /// An abbreviation, a part of the table's name, or a role that could be another table's.
    Hint,
    /// A role that only such a table has, as a manager is an employee.
    Role,
    Name,
    /// A dbt test, a dictionary lookup or a comment.
    Declared,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Holds,
    /// Too few rows find a match.
    Fails,
    /// The rows match, as those of an unrelated column might.
    MayBeChance,
}

pub fn judge(evidence: Evidence, found: &Matches) -> Verdict {
    let least = match evidence {
        Evidence::Declared => 0.5,
        Evidence::Name => 0.9,
        _ => 0.95,
    };
    // In a small table, a single stray key is a large share.
    let has_one_stray =
        evidence == Evidence::Name && found.keys == found.matched_keys + 1 && found.keys > 3;
    let enough = |part: u64, all: u64| part > 0 && part as f64 >= all as f64 * least;
    let by_keys = enough(found.matched_keys, found.keys);
    let holds = match evidence >= Evidence::Name {
        true => {
            by_keys
                || has_one_stray
                || enough(found.matched_rows, found.rows) && found.matched_keys * 2 > found.keys
        }
        false => by_keys,
    };
    // Any small number is in a table that is numbered from 1.
    let is_distinctive =
        found.range.is_none_or(|range| range.density < 0.2 && found.matched_keys >= 5);
    let is_spread = found.range.is_some_and(|range| range.reach >= 0.7 || range.offset >= 1.0);
    match evidence {
        _ if !holds => Verdict::Fails,
        Evidence::Values if !is_distinctive => Verdict::MayBeChance,
        Evidence::Hint if !is_distinctive && !is_spread => Verdict::MayBeChance,
        _ => Verdict::Holds,
    }
}

/// A table's links to the `others`, and what it was unsure of.
pub async fn find(
    own: &Found,
    others: Vec<&Found>,
    surveyor: &Surveyor<'_>,
) -> Result<(Vec<Link>, Vec<String>)> {
    let around = Around { own, others };
    let mut search = Search { around: &around, surveyor, doubts: Vec::new() };
    let mut links = Vec::<Link>::new();
    for column in own.usable().filter(|it| it.could_be_key() && it.counts.filled > 0) {
        links.extend(search.of_column(column).await?);
    }
    // `product_id` and `product_name` side by side are one relationship.
    let is_by_id = |link: &Link| {
        own.column(&link.columns[0]).is_some_and(|it| it.words.last_in(&HINTS.identifier))
    };
    let all = links.clone();
    links.retain(|link| {
        let repeats = |other: &Link| {
            other.table == link.table
                && (other.role == link.role
                    || link.evidence == Evidence::Values && other.evidence > link.evidence)
        };
        is_by_id(link) || !all.iter().any(|other| is_by_id(other) && repeats(other))
    });
    for candidate in around.of_grains() {
        links.extend(search.test(&candidate).await?);
    }
    Ok((links, search.doubts))
}

struct Search<'a> {
    around: &'a Around<'a>,
    surveyor: &'a Surveyor<'a>,
    doubts: Vec<String>,
}

impl Search<'_> {
    async fn of_column(&mut self, column: &Column) -> Result<Vec<Link>> {
        let (mut candidates, doubts) = (self.around.of_column(column), self.doubts.len());
        let is_named = candidates.iter().any(|it| it.link.evidence == Evidence::Name);
        if let Some(kind) = self.around.kind_of(column).filter(|_| !is_named) {
            let mut links = Vec::new();
            for candidate in self.around.of_kinds(column, kind) {
                links.extend(self.test(&candidate).await?);
            }
            if !links.is_empty() {
                return Ok(links);
            } else if kind.family() == Family::Integer && kind.counts.distinct > 1 {
                candidates
                    .retain(|it| matches!(it.link.evidence, Evidence::Values | Evidence::Declared));
            }
        }
        // A column that names one table and doesn't fit it is no reference to another by a mere hint.
        candidates
            .retain(|it| !is_named || !matches!(it.link.evidence, Evidence::Hint | Evidence::Role));
        let tier = |it: &Candidate| (it.link.evidence, it.rank);
        for equals in candidates.chunk_by(|a, b| tier(a) == tier(b)) {
            let mut links: Vec<Link> = Vec::new();
            for candidate in equals {
                if links.iter().all(|link| link.table != candidate.link.table) {
                    links.extend(self.test(candidate).await?);
                }
            }
            if !links.is_empty() {
                self.doubts.truncate(doubts);
                return Ok(self.only(column, links));
            }
        }
        // The best candidate says most.
        self.doubts.truncate(doubts + 1);
        let is_reference = column.words.last_in(&HINTS.identifier)
            && self.around.own.keys.id.as_ref() != Some(&column.name);
        if self.doubts.len() == doubts && is_reference && self.around.others.len() > 1 {
            self.doubts
                .push(format!("`{}` looks like a reference, but no table fits it.", column.name));
        }
        Ok(Vec::new())
    }

    fn only(&mut self, column: &Column, links: Vec<Link>) -> Vec<Link> {
        let tables: Vec<_> = links.iter().map(|link| link.table.as_str()).collect();
        let (name, tables) = (&column.name, tables.join(" and "));
        if links.len() > 1 {
            self.doubts.push(format!("`{name}` fits {tables} equally well, so it has no join."));
            return Vec::new();
        } else if links[0].evidence < Evidence::Name {
            self.doubts.push(format!("`{name}` is joined to {tables}, which it doesn't name in full. Check that this is what it means."));
        }
        links
    }

    async fn test(&mut self, candidate: &Candidate<'_>) -> Result<Option<Link>> {
        let (own, link) = (self.around.own, &candidate.link);
        let (columns, table) = (link.columns.join("` and `"), &link.table);
        let found = match self.surveyor.matches(own, candidate.other, &link.on).await? {
            Ok(found) if found.rows == 0 => return Ok(None),
            Ok(found) => found,
            Err(why) => {
                self.doubts.push(format!(
                    "`{columns}` may refer to {table}, but that was not tested. {why}"
                ));
                return Ok(None);
            }
        };
        let mut verdict = judge(link.evidence, &found);
        if let Some(on) = candidate.counterpart.as_ref().filter(|_| verdict == Verdict::MayBeChance)
            && let Ok(other_side) = self.surveyor.matches(own, candidate.other, on).await?
            && judge(link.evidence, &other_side) == Verdict::Holds
        {
            verdict = Verdict::Holds;
        }
        let matched = found.matched_rows as f64 / found.rows as f64;
        let percent = (matched * 100.0).floor();
        self.doubts.extend(match verdict {
            Verdict::Holds => None,
            _ if link.evidence == Evidence::Values => None,
            Verdict::Fails if link.evidence < Evidence::Name && found.matched_keys == 0 => None,
            Verdict::Fails => Some(format!("`{columns}` may refer to {table}, but only {percent}% of its rows match, so it has no join.")),
            Verdict::MayBeChance => Some(format!(
                "`{columns}` may refer to {table}, but its numbers are small enough to match by chance, so it has no join."
            )),
        });
        Ok((verdict == Verdict::Holds).then(|| Link { matched, ..link.clone() }))
    }
}
