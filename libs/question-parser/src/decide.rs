//! Answers with the plainest reading if it has no rival; else looks values up, asks back or declines.

use plumbline_proto::MetricQuery;

use crate::lattice::{Lattice, Meaning};
use crate::query::Built;
use crate::reader::{Candidate, Reader, Search};
use crate::rivals::{best, may_have_rival};
use crate::words::{Aggregate, Role};
use crate::{Part, Reading, decline, lookup, rephrase, several};

const MOST_CHOICES: usize = 8;

/// The readings that are as good as the best: one list for each part of the question.
pub type Rivals<'a> = Vec<Vec<Candidate<'a>>>;

pub fn decide(reader: &Reader) -> Reading {
    let (rivals, search) = readings(reader);
    let settled = settled(reader, &rivals);
    let is_unsure = |rival: &Candidate| rival.built.loose || may_have_rival(reader, rival);
    if settled.is_none() || rivals.iter().flatten().any(is_unsure) {
        let lookups = lookup::wanted(reader);
        if !lookups.is_empty() {
            return Reading::NeedsValues(lookups);
        }
    }
    let reading = match settled {
        Some(parts) => Some(Reading::Resolved(parts)),
        None if rivals.is_empty() => with_typed_values(&reader.taking_typed()),
        None => ask_back(reader, &rivals),
    };
    reading.unwrap_or_else(|| decline::decline(reader, &search))
}

fn with_typed_values(reader: &Reader) -> Option<Reading> {
    reader.tables().into_iter().find(|table| Lattice::new(reader, table).has_typed())?;
    let (rivals, _) = readings(reader);
    settled(reader, &rivals).map(Reading::Resolved).or_else(|| ask_back(reader, &rivals))
}

/// The best readings as one question, as several, or as a follow-up.
pub fn readings<'a>(reader: &Reader<'a>) -> (Rivals<'a>, Search<'a>) {
    let mut search = reader.search(None);
    let opens_with =
        |role| reader.general.first().into_iter().flatten().any(|item| item.role() == Some(role));
    // "Now revenue by country" goes on, rather than half naming something that has a current state.
    let is_unsure = search.candidates.iter().all(|candidate| candidate.built.tentative);
    let goes_on = opens_with(Role::And) || opens_with(Role::Again) && is_unsure;
    if !goes_on || reader.question.previous.is_none() {
        let mut whole = best(reader, &search);
        whole.extend(with_earlier_conditions(reader, &whole));
        let whole = Some(vec![whole]).filter(|_| !search.candidates.is_empty());
        if let Some(rivals) = whole.or_else(|| several::parts(reader)) {
            return (rivals, search);
        }
    }
    let follow_ups: Vec<_> =
        reader.earlier().iter().map(|part| reader.search(Some(&part.query))).collect();
    let mut rivals: Rivals = follow_ups.iter().map(|search| best(reader, search)).collect();
    if rivals.iter().any(Vec::is_empty) {
        rivals.clear();
    }
    search.refusals.splice(0..0, follow_ups.into_iter().flat_map(|search| search.refusals));
    (rivals, search)
}

/// After "revenue in May", a bare "what was the margin?" may be about May as well as all time.
fn with_earlier_conditions<'a>(
    reader: &Reader<'a>,
    whole: &[Candidate<'a>],
) -> Option<Candidate<'a>> {
    let ([only], [earlier]) = (whole, reader.earlier()) else { return None };
    let (own, earlier) = (&only.built.query, &earlier.query);
    let is_past = reader.tokens.iter().any(|token| matches!(&*token.word, "was" | "were" | "did"));
    let says_when = only.path.iter().any(|item| {
        matches!(
            item.meaning,
            Meaning::Period(_) | Meaning::Role(Role::Overall | Role::Aggregate(Aggregate::Total))
        )
    });
    let is_bare = *own
        == MetricQuery {
            metrics: own.metrics.clone(),
            filters: own.filters.clone(),
            ..MetricQuery::default()
        };
    // It asks for another metric of the same rows, or for a part of the same metric.
    let is_next_step = own.filters.is_empty() != (own.metrics == earlier.metrics)
        && own
            .filters
            .iter()
            .all(|new| earlier.filters.iter().all(|old| old.dimension != new.dimension));
    let is_same_table = reader.earlier_tables().all(|table| std::ptr::eq(table, only.table));
    let MetricQuery { mut filters, segments, period, .. } = earlier.clone();
    filters.extend(own.filters.iter().cloned());
    let query = MetricQuery { filters, segments, period, ..own.clone() };
    let holds = is_past && !says_when && is_bare && is_next_step && is_same_table && query != *own;
    holds.then(|| Candidate { built: Built { query, ..only.built.clone() }, ..only.clone() })
}

/// The parts, if each has exactly one reading that needs no confirming.
pub fn settled<'a>(reader: &Reader<'a>, rivals: &Rivals<'a>) -> Option<Vec<Part>> {
    let only = |rivals: &Vec<Candidate<'a>>| match &rivals[..] {
        [only] if !only.built.tentative => Some(reader.part(only)),
        _ => None,
    };
    let parts: Vec<_> = rivals.iter().map(only).collect::<Option<_>>()?;
    (!parts.is_empty()).then(|| several::merge(reader, parts))
}

fn ask_back<'a>(reader: &Reader<'a>, rivals: &Rivals<'a>) -> Option<Reading> {
    let domain = reader.part(rivals.first()?.first()?).domain;
    let mut combinations: Vec<Vec<Part>> = vec![Vec::new()];
    for part in rivals {
        let longer = combinations.iter().flat_map(|start| {
            part.iter().map(move |rival| [&start[..], &[reader.part(rival)]].concat())
        });
        combinations = longer.take(MOST_CHOICES).collect();
    }
    let choices: Vec<_> =
        combinations.iter().filter_map(|parts| rephrase::question(reader, parts)).collect();
    let doubt = rivals.iter().flatten().find_map(|rival| rival.built.doubt);
    let question = match (choices.len(), doubt) {
        (0, _) => return None,
        (1, None) => "Do you mean this?".to_owned(),
        (1, Some(doubt)) => format!("{doubt} Do you mean this?"),
        (_, None) => "That can be read in more than one way. Which do you mean?".to_owned(),
        (_, Some(doubt)) => format!("{doubt} Which do you mean?"),
    };
    let preferred = reader
        .question
        .prefer
        .filter(|prefer| reader.question.domains.iter().any(|domain| domain == prefer));
    Some(Reading::Ambiguous { domain: preferred.map_or(domain, str::to_owned), question, choices })
}
