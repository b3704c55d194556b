//! Stage 6: from a [`Shortlist`] to a [`Reading`]. It answers if there is exactly one sure
//! candidate. Otherwise it looks values up, asks back or declines.

mod decline;
mod help;
mod lookups;
mod rephrase;
mod spelling;
mod suggest;

pub use self::decline::{decline, nearest, too_long};
pub use self::rephrase::question as rephrased;
use crate::api::{Part, Reading};
use crate::stage1_input::Input;
use crate::stage2_meanings::Meanings;
use crate::stage5_candidates::{
    Candidate, Search, Shortlist, may_fit_another_table, readings, settled,
};

const MOST_CHOICES: usize = 8;

pub fn decide<'a>(input: &Input<'a>, shortlist: &Shortlist<'a>, search: &Search<'a>) -> Reading {
    if help::is_asked_for(input) {
        return help::reply(input);
    }
    let settled = settled(input, shortlist);
    let is_unsure = |candidate: &Candidate| {
        candidate.proposal.needs_lookup || may_fit_another_table(input, candidate)
    };
    if settled.is_none() || shortlist.iter().flatten().any(is_unsure) {
        let lookups = lookups::wanted(input);
        if !lookups.is_empty() {
            return Reading::NeedsValues(lookups);
        }
    }
    let reading = match settled {
        Some(parts) => Some(Reading::Resolved(parts)),
        None if shortlist.is_empty() => with_typed_values(&input.taking_typed()),
        None => ask_back(input, shortlist),
    };
    reading.unwrap_or_else(|| decline(input, search))
}

fn with_typed_values(input: &Input) -> Option<Reading> {
    input.tables().into_iter().find(|table| Meanings::new(input, table).has_typed())?;
    let (shortlist, _) = readings(input);
    settled(input, &shortlist).map(Reading::Resolved).or_else(|| ask_back(input, &shortlist))
}

fn ask_back<'a>(input: &Input<'a>, shortlist: &Shortlist<'a>) -> Option<Reading> {
    let domain = shortlist.first()?.first()?.part(input).domain;
    let mut combinations: Vec<Vec<Part>> = vec![Vec::new()];
    for part in shortlist {
        let longer = combinations.iter().flat_map(|start| {
            part.iter().map(move |candidate| [&start[..], &[candidate.part(input)]].concat())
        });
        combinations = longer.take(MOST_CHOICES).collect();
    }
    let choices: Vec<_> =
        combinations.iter().filter_map(|parts| rephrase::question(input, parts)).collect();
    let doubt = shortlist.iter().flatten().find_map(|candidate| candidate.proposal.doubt);
    let question = match (choices.len(), doubt) {
        (0, _) => return None,
        (1, None) => "Do you mean this?".to_owned(),
        (1, Some(doubt)) => format!("{doubt} Do you mean this?"),
        (_, None) => "That can be read in more than one way. Which do you mean?".to_owned(),
        (_, Some(doubt)) => format!("{doubt} Which do you mean?"),
    };
    let preferred = input
        .question
        .prefer
        .filter(|prefer| input.question.domains.iter().any(|domain| domain == prefer));
    Some(Reading::Ambiguous { domain: preferred.map_or(domain, str::to_owned), question, choices })
}
