//! Finds the segment that holds a change, among the groups of some dimensions. There is no I/O here.

use std::collections::BTreeMap;

/// A segment must hold at least this part of the change.
const MOST: f64 = 0.5;
/// A pair must fit this much better than a single value, since noise alone favours it a little.
const PAIR_PENALTY: f64 = 1.05;
/// In an even change, no segment's part of it is further than this from its share of the metric.
const EVEN: f64 = 0.2;

/// How a metric's groups make up its whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// They add up.
    Total,
    /// The whole is their mean, weighted by the denominator.
    Ratio,
    /// They overlap or don't combine, as with distinct counts and medians.
    Other,
}

/// A group's amount and weight, in the earlier period and the later. The weight of a ratio is its
/// denominator, and the amount its numerator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub amount: [f64; 2],
    pub weight: [f64; 2],
}

/// Dimensions with their values, of which `None` is NULL.
pub type Segment = Vec<(String, Option<String>)>;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub segment: Segment,
    /// Its part of the change, and its share of the metric.
    part: f64,
    size: f64,
}

/// The groups of each single dimension and of each pair.
#[derive(Default)]
pub struct Groups(BTreeMap<Vec<String>, BTreeMap<Vec<Option<String>>, Cell>>);

impl Cell {
    fn add(&mut self, other: &Self) {
        for side in 0..2 {
            self.amount[side] += other.amount[side];
            self.weight[side] += other.weight[side];
        }
    }

    /// A group that is in only one period is taken to have kept its rate.
    fn rates(&self) -> [f64; 2] {
        let rate =
            |side: usize| (self.weight[side] != 0.0).then(|| self.amount[side] / self.weight[side]);
        [rate(0).or(rate(1)), rate(1).or(rate(0))].map(Option::unwrap_or_default)
    }

    pub fn shares(&self, whole: &Self) -> [f64; 2] {
        [0, 1].map(|side| self.weight[side] / whole.weight[side])
    }

    /// What a ratio's group adds to its change: by its share, and by its own rate.
    pub fn effects(&self, whole: &Self) -> (f64, f64) {
        let ([a, b], [then, now]) = (self.shares(whole), self.rates());
        ((b - a) * (then + now) / 2.0, (a + b) / 2.0 * (now - then))
    }

    pub fn rest(&self, whole: &Self) -> Self {
        let minus = |a: [f64; 2], b: [f64; 2]| [a[0] - b[0], a[1] - b[1]];
        Self { amount: minus(whole.amount, self.amount), weight: minus(whole.weight, self.weight) }
    }
}

fn sum<'a>(cells: impl Iterator<Item = &'a Cell>) -> Cell {
    let mut whole = Cell::default();
    cells.for_each(|cell| whole.add(cell));
    whole
}

impl Groups {
    /// Takes in a result that is grouped by all of these dimensions.
    pub fn add(&mut self, dimensions: &[String], rows: &[(Vec<Option<String>>, Cell)], kind: Kind) {
        let count = dimensions.len();
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| vec![a, b]));
        let all = (0..count).map(|at| vec![at]).chain(pairs);
        for places in all.filter(|places| kind != Kind::Other || places.len() == count) {
            let mut groups = BTreeMap::<_, Cell>::new();
            for (values, cell) in rows {
                groups
                    .entry(places.iter().map(|at| values[*at].clone()).collect())
                    .or_default()
                    .add(cell);
            }
            self.0.insert(places.iter().map(|at| dimensions[*at].clone()).collect(), groups);
        }
    }

    /// `scale` is what the earlier amounts must be multiplied by to match the later period's days.
    pub fn candidates(&self, kind: Kind, scale: f64) -> Vec<Candidate> {
        let mut found = Vec::new();
        for (dimensions, groups) in &self.0 {
            let whole = sum(groups.values());
            let change = |cell: &Cell| match kind {
                Kind::Ratio => cell.effects(&whole).1,
                _ => cell.amount[1] - scale * cell.amount[0],
            };
            let size = |cell: &Cell| match kind {
                Kind::Ratio => cell.shares(&whole).iter().sum(),
                _ => cell.amount[1].abs() + scale * cell.amount[0].abs(),
            };
            let total: f64 = match kind {
                Kind::Ratio => whole.rates()[1] - whole.rates()[0],
                _ => change(&whole),
            };
            let sizes: f64 = groups.values().map(size).sum();
            found.extend(groups.iter().map(|(values, cell)| Candidate {
                segment: dimensions.iter().cloned().zip(values.iter().cloned()).collect(),
                part: change(cell) / total,
                size: size(cell) / sizes,
            }));
        }
        found.retain(|it| it.part.is_finite() && it.size > 0.0 && it.size < 1.0);
        found.sort_by(|a, b| b.fit().total_cmp(&a.fit()));
        found
    }

    /// For a ratio: the value whose share moved most, of the dimension whose mix is most of the change.
    pub fn mix(&self) -> Option<Segment> {
        let singles = self.0.iter().filter(|(dimensions, _)| dimensions.len() == 1);
        let found = singles.filter_map(|(dimensions, groups)| {
            let whole = sum(groups.values());
            let mix: f64 = groups.values().map(|cell| cell.effects(&whole).0).sum();
            // Of two values, the one that gained is named.
            let moved = |cell: &Cell| {
                let [then, now] = cell.shares(&whole);
                (now - then).abs() + (now - then) / 100.0
            };
            let (values, _) = groups.iter().max_by(|a, b| moved(a.1).total_cmp(&moved(b.1)))?;
            let part = mix / (whole.rates()[1] - whole.rates()[0]);
            (part >= MOST).then(|| (part, vec![(dimensions[0].clone(), values[0].clone())]))
        });
        found.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, segment)| segment)
    }
}

impl Candidate {
    /// How much of the change is explained by letting this segment move apart from the rest.
    fn fit(&self) -> f64 {
        let fit = (self.part - self.size).powi(2) / (self.size * (1.0 - self.size));
        let fit = if self.part >= MOST { fit } else { fit / 1e6 };
        (self.part - self.size).signum() * fit
            / if self.segment.len() > 1 { PAIR_PENALTY } else { 1.0 }
    }

    /// Whether it has most of the change, and moved over three times as fast as the rest.
    pub fn holds_the_change(&self) -> bool {
        self.part >= MOST && self.part / self.size > 3.0 * (1.0 - self.part) / (1.0 - self.size)
    }

    pub fn moved_like_the_rest(&self) -> bool {
        (self.part - self.size).abs() <= EVEN
    }
}
