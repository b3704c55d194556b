//! A tie that LIMIT cuts.

use plumbline_proto::{Receipt, cells};
use plumbline_sql::outline::Select;
use plumbline_sql::outline::expr::Tokens;
use plumbline_sql::tokens::top_level;

use super::{Case, Checked, noted, passed, wrong};
use crate::Warehouse;
use crate::prober::Prober;
use crate::results::{is_numeric, shown};
use crate::statement::syntax::{append_items, clause, span};

/// With one of these words, the asker has said what to do about a tie.
const SETTLED: &str = "tie ties tied alphabetical alphabetically any";
/// The superlatives that don't end in "est".
const EXTREMES: &str = "most least top worst";

/// The last row that a limit keeps, and the first that it doesn't.
struct Cut {
    sql: String,
    /// Fetches the first row that it keeps.
    first_sql: String,
    limit: u64,
    /// The keys of the order, which the probe adds as its last columns.
    keys: Vec<String>,
}

pub async fn check(case: &Case<'_>, prober: &mut Prober<'_, impl Warehouse>) -> Checked {
    let (cuts, mut outcome) = (cuts(case), None);
    for cut in cuts {
        let Some(value) = cut.tied_at(&prober.run(cut.sql.clone()).await?) else {
            outcome.get_or_insert_with(passed);
            continue;
        };
        let (Cut { limit, keys, .. }, words) = (&cut, &case.wording.conversation);
        let fact = format!(
            "The limit of {limit} cuts a tie: a row that it leaves out also has {} = {value}.",
            keys[0]
        );
        // A limit that the model chose only shortens a list.
        if (*limit == 1 || words.has_number(*limit)) && !words.has_any(SETTLED) {
            let fix =
                format!("Order by that alone, write LIMIT {limit} WITH TIES, and name the tie.");
            return Ok(Some(wrong(format!("{fact} {fix}"))));
        }
        // But if every row that it keeps has the extreme value, they are an arbitrary sample.
        let asked = &case.wording.question;
        let is_extreme =
            asked.has_any(EXTREMES) || asked.plain.iter().any(|word| word.ends_with("est"));
        if is_extreme
            && !words.has_any(SETTLED)
            && cut.first_value(&prober.run(cut.first_sql.clone()).await?) == Some(value)
        {
            let fix = "So does every row that it keeps. Write LIMIT 1 WITH TIES, or count them.";
            return Ok(Some(wrong(format!("{fact} {fix}"))));
        }
        outcome = Some(noted(fact));
    }
    Ok(outcome)
}

fn cuts(case: &Case) -> Vec<Cut> {
    case.statement.selects().into_iter().filter_map(|select| cut(case, select)).collect()
}

fn cut(case: &Case, select: &Select) -> Option<Cut> {
    let (statement, written) = (&case.statement, clause(select, "LIMIT")?);
    let (limit, offset) = match written {
        [limit] => (limit.text, "0"),
        [offset, comma, limit] if comma.is(",") => (limit.text, offset.text),
        [limit, word, offset] if word.is("OFFSET") => (limit.text, offset.text),
        _ => return None,
    };
    let (limit, offset): (u64, u64) = (limit.parse().ok()?, offset.parse().ok()?);
    let key = |&key: &Tokens| {
        let is_modifier =
            |at: &usize| key[*at].is_any(&["ASC", "DESC", "NULLS", "COLLATE", "WITH"]);
        let key = &key[..top_level(key).find(is_modifier).unwrap_or(key.len())];
        let text = statement.text(key);
        match text.parse::<usize>() {
            Ok(place) => {
                let item = select.items.get(place.checked_sub(1)?)?;
                Some(item.alias.clone().unwrap_or_else(|| statement.text(item.expr).to_owned()))
            }
            Err(_) => (!text.eq_ignore_ascii_case("ALL")).then(|| text.to_owned()),
        }
    };
    let keys: Vec<String> = select.order_by.iter().map(key).collect::<Option<_>>()?;
    let is_short = statement.outline.root().len() == 1
        && statement.is_root(select)
        && (case.receipt.rows.len() as u64) < limit
        && !case.receipt.truncated;
    if keys.is_empty() || is_short {
        return None;
    }
    let items: Vec<_> =
        keys.iter().enumerate().map(|(at, key)| format!("{key} AS _key_{at}")).collect();
    let skipped = limit.checked_add(offset)?.checked_sub(1)?;
    let limited = |rows: String| {
        let edits = [append_items(select, &items), (span(written), rows)];
        statement.with_clause(select) + &statement.body(select, &edits)
    };
    let sql = limited(format!("2 OFFSET {skipped}"));
    Some(Cut { sql, first_sql: limited(format!("1 OFFSET {offset}")), limit, keys })
}

impl Cut {
    fn first_value(&self, result: &Receipt) -> Option<String> {
        let first = result.columns.len().checked_sub(self.keys.len())?;
        cells(result.rows.first()?).nth(first).map(shown)
    }

    /// The value at which two different rows tie. A ranking goes by its first key, if that is a
    /// figure. A list that is sorted by a name or a time goes by all its keys.
    fn tied_at(&self, result: &Receipt) -> Option<String> {
        let [kept, cut] = &result.rows[..] else { return None };
        let (kept, cut): (Vec<_>, Vec<_>) = (cells(kept).collect(), cells(cut).collect());
        let first = result.columns.len().checked_sub(self.keys.len())?;
        let end = if is_numeric(&result.columns[first]) { first + 1 } else { kept.len() };
        (kept[first..end] == cut[first..end] && kept[..first] != cut[..first])
            .then(|| shown(kept[first]))
    }
}
