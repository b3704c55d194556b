//! The data, and questions on it. Question `n` is about day `n`, so no two of 9,000 in a row have
//! the same result.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use plumbline_proto::{Answer, AskRequest, Verdict};

use crate::harness::rows;

pub const DOMAINS: [&str; 2] = ["sales", "stock"];
pub const DAYS: u32 = 9000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Governed,
    /// The model writes a query, then words its result.
    Written,
    /// The same, and the critic's model sends the first draft back.
    Revised,
    /// The model consults the other domain.
    Consulted,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub n: u32,
    pub domain: &'static str,
    pub way: Way,
    /// Otherwise the router chooses, with its model unless the question is governed.
    pub names_domain: bool,
}

pub fn other(domain: &str) -> &'static str {
    DOMAINS[usize::from(domain == DOMAINS[0])]
}

pub fn table(domain: &str) -> &'static str {
    if domain == "sales" { "shop.orders" } else { "shop.parcels" }
}

pub fn day(n: u32) -> Date {
    date(2000, 1, 1) + i64::from(n % DAYS).days()
}

fn amounts(domain: &str, n: u32) -> [u32; 3] {
    let n = n % DAYS;
    let base = 10_000 + n * 100 + if domain == "sales" { 0 } else { 50 };
    [base + n % 7, base + 20 + n % 11, base + 10]
}

pub fn schema() -> String {
    let tables = DOMAINS.map(|domain| {
        let rows =
            (0..DAYS).flat_map(|n| amounts(domain, n).map(|it| format!("('{}',{it})", day(n))));
        let (table, rows) = (table(domain), rows.collect::<Vec<_>>().join(","));
        format!(
            "CREATE TABLE {table} (day Date, amount UInt32) ENGINE = MergeTree ORDER BY day;\n\
             INSERT INTO {table} VALUES {rows};\n"
        )
    });
    format!("CREATE DATABASE shop;\n{}", tables.concat())
}

impl Question {
    pub fn to(domain: &'static str, way: Way, n: u32) -> Self {
        Self { n, domain, way, names_domain: true }
    }

    pub fn text(&self) -> String {
        let metric = if self.domain == "sales" { "revenue" } else { "tonnage" };
        match self.way {
            Way::Governed => format!("{metric} on {}", day(self.n).strftime("%-d %B %Y")),
            // A bare number could be read as a year, which the query would then be held to.
            way => format!("Puzzle x{} {} {way:?}", self.n, self.domain),
        }
    }

    pub fn id(&self) -> String {
        format!("{} ({})", self.text(), self.n)
    }

    pub fn request(&self) -> AskRequest {
        AskRequest {
            message: self.text(),
            request_id: self.id(),
            domain: if self.names_domain { self.domain.into() } else { String::new() },
            ..Default::default()
        }
    }

    /// Worked out here, with no database.
    pub fn result(&self) -> u32 {
        match self.way {
            Way::Governed => amounts(self.domain, self.n).iter().sum(),
            Way::Consulted => amounts(other(self.domain), self.n).iter().sum(),
            _ => amounts(self.domain, self.n).into_iter().max().unwrap(),
        }
    }

    pub fn is_right(&self, answer: &Answer) -> bool {
        let result = self.result().to_string();
        answer.verdict()
            == if self.way == Way::Governed { Verdict::Governed } else { Verdict::Traced }
            && answer.receipts.iter().map(rows).eq([[result.clone()]])
            && answer.figures.iter().any(|figure| figure.text.replace(',', "") == result)
    }
}
