//! The periods of a calendar table, such as retail weeks, as lengths of time.
//!
//! Their dates are read before the statement is written, so it can prune by constants.

mod division;
mod periods;

pub use division::Division;
pub use periods::Periods;
use plumbline_context::{Dimension, Table, Unit};
use plumbline_proto::Error;

use crate::lookups::Inputs;
use crate::resolve::{Op, Value};
use crate::sql::{Select, aliased, dimension_sql};
use crate::table::Reading;
use crate::time::{Calendar, Clock};
use crate::{Setting, invalid};

/// One of the kinds of period that the domain's calendars declare.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PeriodKind(usize);

impl<'a> Setting<'a> {
    fn period_kinds(&self) -> impl Iterator<Item = (&'a Table, Unit, &'a Dimension)> + use<'a> {
        let calendars = self.tables().filter_map(|table| Some((table, table.calendar.as_ref()?)));
        calendars.flat_map(|(table, calendar)| {
            let dimensions = calendar.periods.iter().filter_map(|name| table.dimension(name));
            dimensions.map(move |dimension| (table, calendar.grain, dimension))
        })
    }

    pub(crate) fn period_kind(&self, name: &str) -> Option<PeriodKind> {
        self.period_kinds().position(|it| it.2.name.eq_ignore_ascii_case(name)).map(PeriodKind)
    }

    /// The kind, if the key is a period of the metric's time.
    pub(crate) fn period_kind_of(&self, key: &Value) -> Option<PeriodKind> {
        match &key.op {
            Op::Period { dimension, .. } if key.is_of_time() => self.period_kind(&dimension.name),
            _ => None,
        }
    }

    /// Its calendar, that calendar's grain, and the dimension that names each period.
    pub(crate) fn declaration(&self, kind: PeriodKind) -> (&'a Table, Unit, &'a Dimension) {
        self.period_kinds().nth(kind.0).expect("a kind comes from the same setting")
    }

    pub(crate) fn period_name(&self, kind: PeriodKind) -> String {
        let dimension = self.declaration(kind).2;
        crate::resolve::label(&dimension.name, &dimension.label)
    }
}

impl Inputs<'_> {
    /// None until the warehouse has been asked.
    pub fn periods(
        &self,
        calendar: &Calendar,
        kind: PeriodKind,
    ) -> Result<Option<&Periods>, Error> {
        let (table, grain, dimension) = self.setting.declaration(kind);
        let time = table.time.as_ref().filter(|_| grain == Unit::Day).ok_or_else(|| {
            invalid(format!(
                "An offset or a window by `{}` needs a calendar that has a row for each day.",
                dimension.name
            ))
        })?;
        let source = self.source(&table.table)?;
        let timing = source.timing(time)?;
        let found = self.type_of(&source, &timing.sql)?;
        let day = Clock::new(calendar, &table.table, timing, found)?.day();
        let select = Select {
            conditions: vec![format!("{day} IS NOT NULL")],
            ..Select::of([
                aliased(&format!("toDate32(assumeNotNull({day}))"), "_day"),
                aliased(&format!("ifNull(toString({}), '')", dimension_sql(dimension)), "_name"),
            ])
        };
        let days = source.read(select, Reading::Exact)?;
        self.periods_by(self.checked(days.under(Periods::select()))?)
    }
}
