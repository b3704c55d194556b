//! The statements to describe, in order to learn the types of a request's expressions.

use plumbline_proto::{Column, Error};

use super::arithmetic;
use super::source::Reading;
use super::{Known, Select, Type, aliased, dimension_sql, tidy};
use crate::request::{Request, distinct};

/// A SELECT to describe, never to run. It holds no value from the query, so it caches well.
pub struct Probe {
    pub sql: String,
    /// Its expressions, and whether each reads a join.
    subjects: Vec<(String, bool)>,
}

pub fn probes(request: &Request) -> Result<Vec<Probe>, Error> {
    let source = &request.source;
    let mut of_rows = Vec::new();
    let is_timed = request.grain.is_some() || !request.period.is_all_time();
    let own_times = request.leaves().filter_map(|leaf| leaf.rows.time.as_ref());
    for time in own_times.chain(request.table().time.as_ref().filter(|_| is_timed)) {
        of_rows.push(source.timing(time)?.sql);
    }
    let dimensions = request.groups.iter().chain(request.selections.iter().map(|s| &s.dimension));
    of_rows.extend(dimensions.map(dimension_sql));
    let leaves: Vec<_> = request.leaves().filter(|_| !request.lists_rows).collect();
    let arguments = leaves.iter().filter_map(|leaf| leaf.call.as_ref()?.arguments.first());
    let operands = arguments.flat_map(|argument| arithmetic::operands(argument));
    of_rows.extend(operands);
    let aggregates = leaves.iter().map(|leaf| leaf.sql.clone()).collect();

    let probe = |subjects: Vec<String>| {
        let subjects = distinct(subjects.iter().map(|sql| tidy(sql)));
        let columns =
            subjects.iter().enumerate().map(|(i, sql)| aliased(sql, &format!("_type{i}")));
        let sql = source.read(Select::of(columns), Reading::Types)?.text;
        let marked = subjects.into_iter().map(|sql| (sql.clone(), source.reads_join(&sql)));
        Ok(Probe { sql, subjects: marked.collect() })
    };
    [of_rows, aggregates].into_iter().filter(|all| !all.is_empty()).map(probe).collect()
}

impl Probe {
    pub fn learn(&self, columns: &[Column], known: &mut Known) {
        for ((sql, is_joined), column) in self.subjects.iter().zip(columns) {
            let found = Type::parse(&column.r#type);
            known.learn(sql, Type { nullable: found.nullable || *is_joined, ..found });
        }
    }
}
