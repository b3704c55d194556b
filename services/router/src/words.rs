//! A question's words, and what the parser makes of them with the values that were found so far.

use std::collections::HashMap;

use plumbline_bus::Accepted;
use plumbline_catalog::Catalog;
use plumbline_proto::{Receipt, USAGE};
use plumbline_question_parser::{Found, Previous, Question, Reading};

pub struct Words<'a> {
    pub known: &'a Catalog,
    pub accepted: &'a Accepted,
    /// The receipts of the lookups that succeeded.
    pub lookups: Vec<Receipt>,
    /// By whether they are in the usage domain's words. Choosing a domain and resolving the
    /// question in it share one reading.
    readings: HashMap<bool, Reading>,
}

impl<'a> Words<'a> {
    pub fn new(known: &'a Catalog, accepted: &'a Accepted) -> Self {
        Self { known, accepted, lookups: Vec::new(), readings: HashMap::new() }
    }

    pub fn add_lookups(&mut self, receipts: Vec<Receipt>) {
        self.lookups.extend(receipts.into_iter().filter(|receipt| receipt.error.is_none()));
        self.readings.clear();
    }

    /// Reads the question as one to `domain`.
    pub fn read(&mut self, domain: &str) -> Reading {
        if let Some(reading) = self.readings.get(&(domain == USAGE)) {
            return reading.clone();
        }
        let found: Vec<Found> = self.lookups.iter().filter_map(Found::from_receipt).collect();
        let reading = self.read_with(domain, &found);
        self.readings.insert(domain == USAGE, reading.clone());
        reading
    }

    pub fn read_with(&self, domain: &str, found: &[Found]) -> Reading {
        let Accepted { request, history, now, .. } = self.accepted;
        let previous = history.last().map(Previous::from);
        let question = Question {
            text: &request.message,
            now: now.clone(),
            domains: &self.known.read_among(&self.accepted.caller, domain),
            // The router's pick is a guess, so only the asker's own choice may settle what a word means.
            prefer: Some(request.domain.as_str()).filter(|name| !name.is_empty()),
            previous: previous.as_ref(),
        };
        plumbline_question_parser::read(self.known.vocabulary(), &question, found)
    }
}
