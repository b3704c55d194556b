//! Finds out what each table is, in steps. Each step uses what those before it found.

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use plumbline_client::inspect::{AT_ONCE, fields};
use plumbline_proto::source_call::Kind;

use super::authority::{self, Standing};
use super::catalogue::Found;
use super::survey::Surveyor;
use super::{keys, links, private, spelling, units};

/// Samples each table. `is_wanted` picks those that are worth the cost.
pub async fn sample(
    all: &mut [Found],
    surveyor: &Surveyor<'_>,
    is_wanted: impl Fn(&Found) -> bool,
) -> Result<()> {
    let sample = async |found: &mut Found| {
        let facts = surveyor.call(Kind::Facts(found.full_name())).await?;
        found.facts = facts.ok().and_then(|receipt| receipt.facts).unwrap_or_default();
        match surveyor.call(Kind::Profile(found.full_name())).await? {
            Ok(profile) => found.take_profile(&profile),
            Err(why) => {
                found.doubts.push(format!("It couldn't be sampled, so it has no joins. {why}"))
            }
        }
        // A reader that may not see them loses only some hints.
        let definitions = surveyor.definitions(found).await?.unwrap_or_default();
        for [column, sql, loads] in fields(&definitions, ["column", "definition", "loads"]) {
            links::read_lookups(found, sql);
            if column.is_empty() {
                (found.select, found.loads) =
                    (sql.to_owned(), loads.split(' ').map(str::to_owned).collect());
            }
        }
        anyhow::Ok(())
    };
    stream::iter(all.iter_mut().filter(|it| is_wanted(it)).map(sample))
        .buffered(AT_ONCE)
        .try_collect()
        .await
}

/// The steps that need no more of the warehouse than its samples.
pub fn read(all: &mut [Found]) {
    spelling::read_names(all);
    all.iter_mut().for_each(private::hide);
}

/// The steps that test guesses on the rows. `may_join` says whether the first table may read the second.
pub async fn test(
    all: &mut [Found],
    surveyor: &Surveyor<'_>,
    may_join: impl Fn(&Found, &Found) -> bool,
) -> Result<()> {
    let found = each(all, async |found| {
        Ok((
            keys::find(found, all, surveyor).await?,
            units::has_odd_currency(found, surveyor).await?,
        ))
    })
    .await?;
    for (table, ((keys, doubts), has_odd_currency)) in all.iter_mut().zip(found) {
        (table.keys, table.has_odd_currency) = (keys, has_odd_currency);
        table.doubts.extend(doubts);
    }
    authority::decide(all);
    follow_declarations(all);
    let is_copy = |found: &Found| matches!(found.standing, Standing::Copy(_));
    let found = each(all, async |own| match own.is_described || is_copy(own) {
        true => Ok(Default::default()),
        false => {
            let others = all.iter().filter(|other| !is_copy(other) && may_join(own, other));
            links::find(own, others.collect(), surveyor).await
        }
    })
    .await?;
    for (table, (links, doubts)) in all.iter_mut().zip(found) {
        table.links = links;
        table.doubts.extend(doubts);
    }
    Ok(())
}

async fn each<T>(all: &[Found], step: impl AsyncFn(&Found) -> Result<T>) -> Result<Vec<T>> {
    stream::iter(all.iter().map(|found| step(found))).buffered(AT_ONCE).try_collect().await
}

/// A view's lookups are about the columns of the table that it reads. A reference to a copy, such as a
/// dictionary, is one to the table that it copies.
fn follow_declarations(all: &mut [Found]) {
    let views: Vec<_> =
        all.iter().map(|view| view.select.clone()).filter(|it| it.contains("dictGet")).collect();
    let originals = all.iter().filter_map(|found| match &found.standing {
        Standing::Copy(Some(original)) => Some((found.full_name(), original.clone())),
        _ => None,
    });
    let originals: Vec<_> = originals.collect();
    for found in all {
        let name = found.full_name();
        for select in views.iter().filter(|select| authority::tables_read(select) == [&*name]) {
            links::read_lookups(found, select);
        }
        for (table, _) in found.columns.iter_mut().filter_map(|column| column.refers_to.as_mut()) {
            if let Some((_, original)) = originals.iter().find(|(copy, _)| copy == table) {
                table.clone_from(original);
            }
        }
    }
}
