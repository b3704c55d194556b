//! Whether the period dates the event that the question speaks of.

use std::ops::Range;

use plumbline_language::stem;
use plumbline_proto::Grain;

use super::builder::Builder;
use crate::stage3_clauses::{Axis, Checked, Selection, require};
use crate::vocabulary::MetricWords;
use crate::words::{self, List, Role, tokenize};

const OTHER_EVENT: &str = "That metric is dated by another event, so I can only give the period's \
                           rows that are in that state now.";

impl Builder<'_> {
    pub(super) fn check_events(&mut self) -> Checked {
        let clauses = self.clauses;
        let has_grain = clauses.groups.iter().any(|group| matches!(group.axis, Axis::Time(_)));
        let is_dated = self.query.period.is_some() || self.query.grain() != Grain::Unspecified;
        let says_when = has_grain || !clauses.periods.is_empty() || clauses.has(Role::Trend);
        if !(is_dated && says_when || self.reads_time()) {
            return Ok(());
        }
        self.check_verbs()?;
        if clauses.selections.iter().any(|selection| self.is_past_state(selection))
            || self.dates_an_earlier_verb()
        {
            self.doubt(OTHER_EVENT);
        }
        let values = clauses
            .selections
            .iter()
            .filter(|it| !self.table.dimensions[it.value.dimension].kind_of_row);
        let values = values
            .map(|selection| (&selection.at, selection.via.is_none() && !selection.value.labelled));
        let segments = clauses.segments.iter().map(|(_, at)| (at, true));
        for (at, is_bare) in Vec::from_iter(values.chain(segments)) {
            let word = &self.input.tokens[at.start];
            if !word.is_participle() || self.table.snapshot && !self.is_predicate(at) {
                continue;
            }
            let is_said_of_rows = is_bare && self.is_predicate(at);
            if self.is_dated_by(&word.root) {
                // Orders "shipped in May" may have been delivered since.
                require(!is_said_of_rows, "That is the event that dates the rows.", at)?;
            } else if self.table.events.contains(&word.root) && !self.dates_the_noun(at)
                || is_said_of_rows && !words::has_root(List::Outcomes, &word.root)
            {
                // Tickets "closed in May" are not those opened in May and closed since.
                self.doubt(OTHER_EVENT);
            }
        }
        let mut verbs = clauses.mentions.iter().flat_map(|mention| &mention.words);
        if verbs
            .any(|word| word.verb && self.is_predicate(&word.at) && self.is_other_event(&word.root))
        {
            self.doubt(OTHER_EVENT);
        }
        Ok(())
    }

    /// Tickets that "were open in May" are not those from May that are open now.
    fn is_past_state(&self, selection: &Selection) -> bool {
        let word = &self.input.tokens[selection.at.start];
        self.table.dimensions[selection.value.dimension].status
            && !self.table.snapshot
            && !word.is_participle()
            && !words::has_root(List::Outcomes, &word.root)
            && self
                .clauses
                .keywords
                .iter()
                .any(|(role, at)| *role == Role::Be && at.end == selection.at.start)
            && self.is_predicate(&selection.at)
    }

    /// "How many orders were delivered?", and then "in May?"
    fn dates_an_earlier_verb(&self) -> bool {
        let undated =
            self.base.filter(|base| base.period.is_none() && base.grain() == Grain::Unspecified);
        let Some((base, previous)) = undated.zip(self.input.question.previous) else {
            return false;
        };
        let values = base.filters.iter().flat_map(|filter| &filter.values);
        let states: Vec<_> = values.map(|value| stem::verb(&value.to_lowercase())).collect();
        tokenize(&previous.question).windows(2).any(|pair| {
            words::roles(pair).any(|(_, role)| matches!(role, Role::Be | Role::Verb))
                && pair[1].is_participle()
                && states.contains(&pair[1].root)
                && !words::has_root(List::Outcomes, &pair[1].root)
        })
    }

    fn is_dated_by(&self, root: &String) -> bool {
        match self.query.metrics.is_empty() {
            true => self.table.time_words.contains(root),
            false => self.measured().all(|metric| metric.time_words.contains(root)),
        }
    }

    /// Whether a verb in a metric's name is an event that has, or could have, a time of its own.
    fn is_other_event(&self, root: &String) -> bool {
        let is_state = self.measured().any(|metric| metric.states.contains(root));
        (self.table.events.contains(root) || is_state && !words::has_root(List::Outcomes, root))
            && !self.is_dated_by(root)
            && !self.table.topic.contains(root)
    }

    /// "Orders delivered in May", unlike "delivered orders in May", says when they were delivered.
    fn is_predicate(&self, at: &Range<usize>) -> bool {
        let clauses = self.clauses;
        let nouns = || clauses.mentions.iter().flat_map(|it| &it.words).filter(|word| !word.verb);
        let mut end = at.end;
        while let Some(next) = clauses.conditions().find(|next| next.start == end) {
            end = next.end;
        }
        let has_subject = nouns().any(|noun| noun.at.end == at.start)
            || at.start > 0 && self.input.tokens[at.start - 1].word == "we";
        let is_alone = clauses.mentions.is_empty()
            && clauses.keywords.iter().all(|(role, _)| *role != Role::Be);
        (has_subject || !nouns().any(|noun| noun.at.start == end))
            && !is_alone
            && !self.dates_the_noun(at)
    }

    /// In "how many orders from May were delivered", the period is the orders' own.
    fn dates_the_noun(&self, verb: &Range<usize>) -> bool {
        let clauses = self.clauses;
        let first = clauses.mentions.first().map_or(usize::MAX, |mention| mention.at.start);
        let mut periods = clauses.periods.iter();
        periods.any(|(_, at)| at.start > first && at.end <= verb.start)
    }

    /// A verb that is ignored mustn't speak of another time than the metric's.
    fn check_verbs(&self) -> Checked {
        let heads = &self.table.heads;
        for at in self.clauses.starts(Role::Verb) {
            let verb = &self.input.tokens[at].word;
            let is_other = |metric: &MetricWords| {
                let is_said = |root: &String| {
                    self.table.topic.contains(root) || metric.own_words.contains(root)
                };
                let is_later =
                    |root: &String| words::has_root(List::LaterEvents, root) && !is_said(root);
                let mut own = metric.time_words.iter().chain(&metric.own_words).chain(heads);
                // Tickets "created in May" are not those closed in May.
                metric.kind.counts() && metric.time_words.iter().any(is_later)
                    || words::has(List::ArrivingVerbs, verb)
                        && !metric.filter.contains("paid")
                        && own.any(|root| words::has_root(List::Departures, root))
            };
            let is_link = words::has(List::LinkingVerbs, verb) || words::has(List::Motions, verb);
            let holds = is_link || !self.declared().any(is_other);
            require(holds, "That metric is dated by another event.", &(at..at + 1))?;
        }
        Ok(())
    }
}
