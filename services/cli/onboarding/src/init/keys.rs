//! What identifies a table's rows, and whether they are things, events, states or versions.

use anyhow::Result;
use plumbline_proto::Merging;
use plumbline_semantic::Type;

use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words};
use super::survey::Surveyor;
use super::times;

/// In a table with fewer rows, a column is easily unique by chance.
const FEW_ROWS: u64 = 20;

/// Columns are given by name.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// The column that is named as the id of the table's own rows, whether or not it is unique.
    pub id: Option<String>,
    pub grain: Vec<String>,
    /// Other unique columns by which a row could be referred to, such as a code.
    pub alternatives: Vec<String>,
    pub rows: Rows,
    /// The grain has a time beside its other columns.
    pub is_dated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rows {
    #[default]
    Plain,
    /// Each write of a row is kept. The latest by this column counts.
    Revisions(String),
    /// Each row holds between these two times.
    Versions([String; 2]),
    /// The present state of each entity.
    Current,
    /// States of these entities at the time in this column.
    Snapshots(Vec<String>, String),
    /// States, of entities that could not be told.
    States,
}

impl Keys {
    /// Whether each row is one thing with its own id.
    pub fn has_records(&self) -> bool {
        let is_one = |id: &String| match self.rows {
            Rows::Plain | Rows::Revisions(_) => self.grain.last() == Some(id) && !self.is_dated,
            _ => false,
        };
        self.id.as_ref().is_some_and(is_one)
    }

    pub fn unique_id(&self) -> Option<&String> {
        self.id.as_ref().filter(|_| self.has_records() && self.grain.len() == 1)
    }
}

/// Also gives what it was unsure of.
pub async fn find(
    found: &Found,
    all: &[Found],
    surveyor: &Surveyor<'_>,
) -> Result<(Keys, Vec<String>)> {
    let mut search = Search { found, surveyor, doubts: Vec::new() };
    let id = own_id(found, all);
    let mut keys = Keys { id: id.map(|it| it.name.clone()), ..Keys::default() };
    (keys.grain, keys.rows) = search.grain(id).await?;
    keys.is_dated =
        keys.grain.len() > 1 && times::all(found).any(|time| keys.grain.contains(&time.name));
    if keys.unique_id().is_some() {
        for column in found.usable().filter(|it| is_alternative(found, it)) {
            if Some(&column.name) != keys.id.as_ref() && search.is_unique(&[column]).await? {
                keys.alternatives.push(column.name.clone());
            }
        }
    }
    Ok((keys, search.doubts))
}

fn own_id<'a>(found: &'a Found, all: &[Found]) -> Option<&'a Column> {
    let (noun, sorted_by) = (found.noun(), found.sorted_by());
    let names_other = |subject: &Words| {
        all.iter()
            .any(|it| it.database == found.database && it.noun() == *subject && *subject != noun)
    };
    let rank = |column: &Column| {
        let (words, subject) = (&column.words, column.words.subject());
        let is_sole_key = matches!(sorted_by[..], [only] if only.name == column.name);
        let is_distinct = column.counts.distinct == found.sampled;
        let is_own =
            subject.0.is_empty() || found.is_called(&subject) || subject.abbreviates(&noun);
        // `uid` in a table of users.
        let initial =
            words.last().strip_suffix("id").filter(|it| it.len() == 1 && words.0.len() == 1);
        let is_initial = initial.is_some_and(|it| noun.0.iter().any(|word| word.starts_with(it)));
        let is_declared = is_sole_key || column.is_declared_unique;
        match () {
            _ if names_other(&subject) => None,
            _ if is_own && (words.last_in(&HINTS.identifier) || words.has("id")) => Some(4),
            _ if is_initial && is_distinct => Some(4),
            _ if is_declared && is_distinct && !times::is_time(found, column) => Some(3),
            _ if is_own && (words.is_key() || subject == noun) && is_distinct => Some(2),
            _ if words.last_in(&HINTS.identifier) && is_distinct && is_first(found, column) => {
                Some(1)
            }
            _ => None,
        }
        .map(|rank| (is_distinct && rank == 4, rank, is_sole_key))
    };
    let columns = found.usable().filter(|it| it.could_be_key() && it.document.is_none());
    let ranked: Vec<_> = columns.filter_map(|column| Some((rank(column)?, column))).collect();
    ranked.into_iter().rev().max_by_key(|(rank, _)| *rank).map(|(_, column)| column)
}

fn is_first(found: &Found, column: &Column) -> bool {
    found.sampled >= FEW_ROWS
        && found.usable().next().is_some_and(|first| first.name == column.name)
}

fn is_alternative(found: &Found, column: &Column) -> bool {
    let (mut subject, is_name) = (column.words.subject(), column.words.last_in(&HINTS.display));
    subject.0.pop_if(|last| HINTS.display.contains(last) || HINTS.code.contains(last));
    let standards = ["iso", "alpha", "iata", "icao", "abbr"];
    let is_code = column.words.0.iter().any(|word| standards.iter().any(|it| word.starts_with(it)));
    let is_own = subject.0.is_empty() || found.is_called(&subject);
    column.could_be_key()
        && column.document.is_none()
        && (is_code || column.is_declared_unique || is_own && (is_name || column.words.is_key()))
}

struct Search<'a> {
    found: &'a Found,
    surveyor: &'a Surveyor<'a>,
    doubts: Vec<String>,
}

impl<'a> Search<'a> {
    async fn is_unique(&mut self, columns: &[&Column]) -> Result<bool> {
        if columns.is_empty() || self.found.sampled == 0 {
            return Ok(false);
        }
        Ok(self.surveyor.is_unique(self.found, columns).await?.unwrap_or_else(|why| {
            self.doubts.push(format!("{} could not be tested as a key. {why}", listed(columns)));
            false
        }))
    }

    async fn grain(&mut self, id: Option<&'a Column>) -> Result<(Vec<String>, Rows)> {
        let (found, sorted_by) = (self.found, self.found.sorted_by());
        let is_change_log = found.facts.storage.as_ref().is_some_and(|storage| {
            storage.merging() == Merging::None && !storage.version.is_empty()
        });
        let says_snapshot = found.words.has("snapshot") || found.words.has("snapshots");
        if let Some(versions) = self.versions().await? {
            return Ok(versions);
        }
        if let Some(id) = id.filter(|_| !says_snapshot) {
            let is_merged_by = found.merges_rows() && names(&sorted_by) == [&*id.name];
            if is_change_log || is_merged_by || self.is_unique(&[id]).await? {
                return Ok((names(&[id]), Rows::Plain));
            }
        }
        if let Some(states) = self.states().await? {
            return Ok(states);
        }
        if found.merges_rows() {
            return Ok((names(&sorted_by), Rows::Plain));
        }
        // A timestamp makes almost any key unique, until two events fall in one second.
        let is_stable = |it: &&Column| !Type::parse(&it.r#type).is_any(&["DateTime"]);
        let is_part =
            |it: &&Column| it.could_be_key() && it.words.is_key() && it.document.is_none();
        let first_keys: Vec<_> = found.usable().take(2).filter(is_part).collect();
        let is_wide = sorted_by.len() > 1 || sorted_by.iter().all(|it| it.could_be_key());
        let sorted =
            if is_wide && sorted_by.iter().all(is_stable) { sorted_by } else { Vec::new() };
        let pair = if first_keys.len() == 2 && found.sampled >= FEW_ROWS {
            first_keys
        } else {
            Vec::new()
        };
        for key in [sorted, pair] {
            if (key.len() > 1 || found.sampled >= FEW_ROWS) && self.is_unique(&key).await? {
                return Ok((names(&key), Rows::Plain));
            }
        }
        let Some(id) = id.filter(|it| it.counts.distinct < found.sampled) else {
            return Ok(Default::default());
        };
        let version = found.usable().find(|column| column.words.last() == "version");
        if let Some(version) = version.or(times::load_time(found))
            && self.is_unique(&[id, version]).await?
        {
            self.doubts.push(format!(
                "`{}` repeats, so only its latest row by `{}` counts. If each row should, remove `dedupe_latest` and `grain`.",
                id.name, version.name
            ));
            return Ok((names(&[id]), Rows::Revisions(version.name.clone())));
        }
        self.doubts.push(format!(
            "`{}` repeats. If its rows are copies, sums count them all until you add `grain` and `dedupe_latest`.",
            id.name
        ));
        Ok(Default::default())
    }

    /// The grain is the entity's key, and then the time from which a version holds.
    async fn versions(&mut self) -> Result<Option<(Vec<String>, Rows)>> {
        let found = self.found;
        let named = |name: &String| {
            let endings = ["at", "on", "date", "time", "ts"].map(String::from);
            times::all(found).find(|column| column.words.without(&endings).slug() == *name)
        };
        let ends =
            HINTS.validity.iter().find_map(|[from, until]| Some([named(from)?, named(until)?]));
        let Some([from, until]) = ends else { return Ok(None) };
        for key in
            found.usable().filter(|it| it.words.is_key() && found.is_called(&it.words.subject()))
        {
            if key.counts.distinct < found.sampled && self.is_unique(&[key, from]).await? {
                let ends = [from.name.clone(), until.name.clone()];
                return Ok(Some((names(&[key, from]), Rows::Versions(ends))));
            }
        }
        Ok(None)
    }

    async fn states(&mut self) -> Result<Option<(Vec<String>, Rows)>> {
        let found = self.found;
        let has_level = found.usable().any(is_level);
        let is_summed =
            found.facts.storage.as_ref().is_some_and(|it| it.merging() == Merging::Summing);
        let has_flow =
            is_summed || found.usable().any(|it| it.words.has("amount") || it.words.has("change"));
        if !(is_named_snapshot(found)
            || found.noun().last_in(&HINTS.states)
            || has_level && !has_flow)
        {
            return Ok(None);
        }
        let is_entity = |it: &&Column| !times::is_time(found, it) && !found.is_bookkeeping(it);
        let sorted: Vec<_> = found.sorted_by().into_iter().filter(is_entity).collect();
        let is_key =
            |it: &&Column| it.could_be_key() && (it.words.is_key() || it.words.has("currency"));
        let repeats = |it: &&Column| it.counts.distinct < found.sampled;
        let keys: Vec<_> =
            found.usable().filter(is_key).filter(is_entity).filter(repeats).collect();
        let stamp = times::all(found).find(|column| is_snapshot_time(column));
        let time = stamp.or(times::event_time(found)).or(times::load_time(found));
        for entity in [sorted, keys].into_iter().filter(|entity| !entity.is_empty()) {
            if !is_named_snapshot(found) && self.is_unique(&entity).await? {
                return Ok(Some((names(&entity), Rows::Current)));
            }
            let Some(time) = time else { continue };
            let key = [&entity[..], &[time]].concat();
            if !entity.iter().all(|it| it.counts.distinct == found.sampled)
                && self.is_unique(&key).await?
            {
                self.doubts.push(format!(
                    "Its rows look like states of each {} over time, so a figure is the state at the end of its period. \
                     If they are events, remove `snapshot`. If not, add its `kind`.",
                    listed(&entity)
                ));
                return Ok(Some((names(&key), Rows::Snapshots(names(&entity), time.name.clone()))));
            }
        }
        self.doubts.push(
            "Its rows look like states, but not of what, so nothing is summed. Add `snapshot`."
                .into(),
        );
        Ok(Some((Vec::new(), Rows::States)))
    }
}

pub fn is_level(column: &Column) -> bool {
    matches!(column.family(), Family::Integer | Family::Fraction)
        && column.words.any_in(&HINTS.levels)
        && !column.words.is_key()
}

/// Whether a name says outright that the rows are snapshots.
pub fn is_named_snapshot(found: &Found) -> bool {
    found.words.singular().has("snapshot") || times::all(found).any(is_snapshot_time)
}

fn is_snapshot_time(column: &Column) -> bool {
    column.words.has("snapshot") || column.words.0.concat().starts_with("asof")
}

fn names(columns: &[&Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

fn listed(columns: &[&Column]) -> String {
    format!("`{}`", names(columns).join("` and `"))
}
