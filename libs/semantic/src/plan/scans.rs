//! Puts aggregates into as few passes over their tables as will keep each right.

use plumbline_proto::Error;

use super::{Item, Node, Planner, Scan, Shift, Side};
use crate::resolve::{Leaf, Origin, Rows};
use crate::sql::Kind;
use crate::time::Span;

impl Item {
    pub fn new(leaf: &Leaf, side: Side, span: Span) -> Self {
        let mut leaf = leaf.clone();
        leaf.rows
            .conditions
            .retain(|condition| side != Side::Whole || condition.origin != Origin::Query);
        Self { slot: (leaf.id, side), leaf, span }
    }
}

impl Scan {
    pub fn of(item: Item) -> Self {
        Self { items: vec![item], needed: Vec::new() }
    }

    /// Those of its first aggregate, whose table, time and keys all the others have.
    pub fn rows(&self) -> &Rows {
        &self.items[0].leaf.rows
    }
}

impl Planner<'_> {
    pub(super) fn scans(&self, items: Vec<Item>) -> Result<Vec<Node>, Error> {
        let (mut scans, mut shifts, mut grids) =
            (Vec::<Scan>::new(), Vec::<Shift>::new(), Vec::new());
        let follows_spine = |item: &Item| {
            item.leaf.rows.has_time_key() && (!item.leaf.moves.is_empty() || item.leaf.fills)
        };
        let (moved, plain): (Vec<_>, Vec<_>) = items.into_iter().partition(follows_spine);
        for item in moved {
            grids.extend(item.leaf.fills.then(|| self.every_bucket(&item)).transpose()?);
            let shift = self.shift(item, None)?;
            self.add_shift(&mut shifts, shift);
        }
        for mut item in plain {
            // Beside its own earlier values, a metric is taken from the same pass.
            let beside = shifts.iter().position(|shift| self.may_ride_along(shift, &item));
            if let Some(at) = beside {
                let shift = self.shift(item, Some(shifts[at].spine.step))?;
                self.add_shift(&mut shifts, shift);
                continue;
            }
            item.span = self.moved_period(&item)?;
            match scans.iter_mut().find(|scan| self.may_share(scan, &item)) {
                Some(scan) => scan.items.push(item),
                None => scans.push(Scan::of(item)),
            }
        }
        let shifts = shifts.into_iter().map(|shift| Node::Shift(Box::new(shift)));
        Ok(scans.into_iter().map(Node::Scan).chain(shifts).chain(grids).collect())
    }

    fn add_shift(&self, shifts: &mut Vec<Shift>, mut new: Shift) {
        let fits = |shift: &&mut Shift| {
            (&shift.spine, &shift.keys) == (&new.spine, &new.keys)
                && self.may_share(&shift.scan, &new.scan.items[0])
        };
        let Some(shift) = shifts.iter_mut().find(fits) else { return shifts.push(new) };
        shift.scan.items.append(&mut new.scan.items);
        shift.scan.needed.append(&mut new.scan.needed);
        shift.moves.append(&mut new.moves);
    }

    /// A time spine would leave out the rows that lie outside it, so only a generated series will do.
    fn may_ride_along(&self, shift: &Shift, item: &Item) -> bool {
        let (leaf, rows) = (&item.leaf, shift.scan.rows());
        matches!(shift.spine.times, super::Times::Generated(_))
            && shift.spine.conditions.is_empty()
            && (shift.spine.span, &shift.keys) == (item.span, &leaf.rows.keys)
            && (&rows.table, &rows.time) == (&leaf.rows.table, &leaf.rows.time)
            && leaf.call().is_some_and(|call| !(self.adds_up && call.kind == Kind::Distinct))
            && !self.is_state(leaf)
    }

    /// Whether its rows are picked by the period, and not just filtered by it.
    pub(super) fn is_state(&self, leaf: &Leaf) -> bool {
        leaf.pick.is_some()
            || self.inputs.setting.table(&leaf.rows.table).is_ok_and(|it| it.snapshot.is_some())
    }

    fn may_share(&self, scan: &Scan, item: &Item) -> bool {
        scan.items.iter().all(|other| {
            let (a, b) = (&item.leaf, &other.leaf);
            let is_alike = (&a.rows.table, &a.rows.time, &a.rows.keys)
                == (&b.rows.table, &b.rows.time, &b.rows.keys)
                && (&a.pick, &a.credit, a.elements()) == (&b.pick, &b.credit, b.elements());
            // Such an aggregate can't be given a condition of its own.
            let needs_same_rows =
                a.pick.is_some() || a.credit.is_some() || a.call().is_none() || b.call().is_none();
            is_alike
                && (item.span == other.span || !needs_same_rows && !self.is_state(a))
                && (a.rows.conditions == b.rows.conditions || !needs_same_rows)
        })
    }
}
