//! Searches a metric's dimensions, and their pairs, for where its change is.

use plumbline_context::Table;
use plumbline_proto::{ChangeFinding, Error, Explanation};

use super::Change;
use super::segments::{Candidate, Groups, Kind, Segment};
use super::series::{Days, before};
use super::study::{Daily, Study};
use crate::database::FactSource;

/// The most statements of one search.
const BUDGET: usize = 12;
/// One statement groups by several dimensions, up to this many combinations of their values.
const MOST_GROUPS: usize = 20_000;
const MOST_DIMENSIONS: usize = 6;
/// In a table with more rows, segments are ranked on one week of each period.
const LARGE: u64 = 5_000_000;
/// In a table with more rows, they are ranked on fewer days: about as many rows as this one's week has.
const HUGE: u64 = 15_000_000;
const FEWEST_DAYS: u64 = 2;
/// The best of many segments stands out by chance, so it must stand out further than one series would.
const SIGNIFICANT: f64 = 4.0;

/// What a search has found. With no segment, `dimension` is the one whose groups differ most.
pub struct Found {
    pub finding: ChangeFinding,
    pub segment: Segment,
    pub daily: Daily,
    pub dimension: Option<String>,
}

/// Packs dimensions into as few statements as their values allow, each starting with `first`.
fn batches(
    all: &[Vec<(String, usize)>],
    first: &[(String, usize)],
    kind: Kind,
) -> Vec<Vec<String>> {
    let most = if kind == Kind::Other { first.len() + 1 } else { MOST_DIMENSIONS };
    let mut batches = Vec::<Vec<&(String, usize)>>::new();
    for of_table in all {
        let start = batches.len();
        for dimension in of_table.iter().filter(|it| !first.contains(it)) {
            let fits = |batch: &&mut Vec<&(String, usize)>| {
                let groups: usize = batch.iter().map(|it| it.1).product();
                batch.len() < most && groups * dimension.1 <= MOST_GROUPS
            };
            match batches[start..].iter_mut().find(fits) {
                Some(batch) => batch.push(dimension),
                None => batches.push(first.iter().chain([dimension]).collect()),
            }
        }
    }
    batches.iter().map(|batch| batch.iter().map(|it| it.0.clone()).collect()).collect()
}

impl<'a, S: FactSource> Study<'a, S> {
    pub async fn search(
        &mut self,
        table: &'a Table,
        change: &Change,
        explanation: &mut Explanation,
    ) -> Result<Found, Error> {
        let (all, kind) = (self.dimensions(table).await?, change.kind);
        let rows = self.source.facts(&table.table).await?.rows.filter(|it| *it > LARGE);
        let length = rows.map(|rows| (7 * HUGE / rows).clamp(FEWEST_DAYS, 7) as i32);
        let days = length.filter(|_| kind != Kind::Other).and_then(|it| change.telling_days(it));
        let (periods, scale) = days.map_or((change.periods, change.scale()), |it| (it, 1.0));

        let (mut groups, first) = (Groups::default(), batches(&all, &[], kind));
        for (number, batch) in first.iter().enumerate() {
            let rows =
                if number < BUDGET * 2 / 3 { self.groups(batch, periods).await? } else { None };
            rows.iter().for_each(|rows| groups.add(batch, rows, kind));
            let list = match rows {
                Some(_) => &mut explanation.searched,
                None => &mut explanation.not_searched,
            };
            list.extend(batch.clone());
        }
        // A change in a pair also shows in each of its dimensions, so only the best one is paired further.
        let singles = groups.candidates(kind, scale).into_iter().filter(|it| it.segment.len() == 1);
        let singles: Vec<_> = singles.collect();
        let dimension = singles.first().map(|it| it.segment[0].0.clone());
        if let Some(best) = all.iter().flatten().find(|it| Some(&it.0) == dimension.as_ref()) {
            let is_apart = |it: &&(String, usize)| {
                explanation.searched.contains(&it.0)
                    && !first.iter().any(|batch| batch.contains(&best.0) && batch.contains(&it.0))
            };
            let apart = all.iter().map(|list| list.iter().filter(is_apart).cloned().collect());
            let second = batches(&apart.collect::<Vec<_>>(), std::slice::from_ref(best), kind);
            for batch in second.iter().take(BUDGET - first.len().min(BUDGET * 2 / 3)) {
                let rows = self.groups(batch, periods).await?;
                rows.iter().for_each(|rows| groups.add(batch, rows, kind));
            }
        }

        let mix = groups.mix().filter(|_| kind == Kind::Ratio);
        let best = groups.candidates(kind, scale).into_iter().find(Candidate::holds_the_change);
        let found = mix.map(|it| (ChangeFinding::Mix, it));
        if let Some((finding, segment)) =
            found.or(best.map(|it| (ChangeFinding::Segment, it.segment)))
        {
            let daily = self.daily(&segment, &change.spans).await?;
            let [then, now] = change.periods;
            let series = change.of_segment(&daily, finding);
            if change.is_confirmed(&daily, finding)
                && series.significance(then, now).is_none_or(|it| it >= SIGNIFICANT)
            {
                let began = series.peak(then, now, usize::MAX);
                explanation.began = began.map(|it| it.0.to_string()).unwrap_or_default();
                return Ok(Found { finding, segment, daily, dimension });
            }
        }
        let finding =
            match !singles.is_empty() && singles.iter().all(Candidate::moved_like_the_rest) {
                true => ChangeFinding::Even,
                false => ChangeFinding::Scattered,
            };
        Ok(Found { finding, segment: Segment::new(), daily: Daily::new(), dimension })
    }
}

impl Change {
    /// The same weekdays at the end of the earlier period, and the days of the later one that changed most.
    fn telling_days(&self, length: i32) -> Option<[Days; 2]> {
        let [then, now] = self.periods;
        let (start, _) = self.series().peak(then, now, length as usize)?;
        let start = start.min(before(now.1, length));
        let mut earlier = (0..7).map(|back| before(then.1, length + back));
        let earlier = earlier.find(|day| length == 7 || day.weekday() == start.weekday())?;
        let is_inside = earlier >= then.0 && start >= now.0;
        is_inside.then(|| [earlier, start].map(|first| (first, before(first, -length))))
    }
}
