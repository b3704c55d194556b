//! Creates the proposal for a case, and updates it when the case arrives again.

use jiff::Timestamp;
use plumbline_proto::case::About;
use plumbline_proto::{Case, Cause, Drift, Lesson, OwnerEdit, Proposal, ProposalStatus as Status};

use crate::report;

pub fn lesson(proposal: &Proposal) -> Option<&Lesson> {
    match proposal.case.as_ref()?.about.as_ref()? {
        About::Lesson(lesson) => Some(lesson),
        _ => None,
    }
}

pub fn drift(proposal: &Proposal) -> Option<&Drift> {
    match proposal.case.as_ref()?.about.as_ref()? {
        About::Drift(drift) => Some(drift),
        _ => None,
    }
}

pub fn edit(proposal: &Proposal) -> Option<&OwnerEdit> {
    match proposal.case.as_ref()?.about.as_ref()? {
        About::Edit(edit) => Some(edit),
        _ => None,
    }
}

/// Whether its patch is people's own definition, which no model may rewrite.
pub fn is_given(proposal: &Proposal) -> bool {
    lesson(proposal).is_none() && drift(proposal).is_none()
}

/// Returns a new proposal that has no patch yet, or `None` if there is nothing to fix.
pub fn proposal_for(case_id: &str, case: Case) -> Option<Proposal> {
    let (domain, title) = match case.about.as_ref()? {
        About::Lesson(lesson) if lesson.cause() == Cause::NotAFault => return None,
        About::Lesson(lesson) => (&lesson.domain, &lesson.summary),
        About::Drift(drift) if !drift.closed_at.is_empty() => return None,
        About::Drift(drift) => (&drift.domain, &drift.detail),
        About::Suggestion(it) => (&it.domain, &crate::suggestion::title(it)),
        About::Edit(it) => (&it.domain, &crate::fix::owner_edit::title(it)),
    };
    Some(Proposal {
        id: case_id.to_owned(),
        domain: domain.clone(),
        title: report::title(title),
        status: Status::Working.into(),
        created_at: format!("{:.0}", Timestamp::now()),
        case: Some(case),
        ..Default::default()
    })
}

/// The proposal as it was before any work on it.
pub fn reset(proposal: Proposal) -> Proposal {
    let Proposal { id, domain, title, case, created_at, .. } = proposal;
    let status = Status::Working.into();
    Proposal { id, domain, title, status, case, created_at, ..Default::default() }
}

/// Returns the proposal to store when a case arrives. It never changes a patch that an owner may be reviewing.
pub fn admit(known: Option<Proposal>, fresh: &Proposal) -> Option<Proposal> {
    let Some(known) = known else { return Some(fresh.clone()) };
    let is_newer = |(old, new): &(&Lesson, &Lesson)| {
        old != new && (new.count, &new.last_seen_at) >= (old.count, &old.last_seen_at)
    };
    let (old, new) = lesson(&known).zip(lesson(fresh)).filter(is_newer)?;
    let mut added = new.examples.iter().filter(|it| !old.examples.contains(it));
    let is_corrected = added.any(|it| it.feedback.as_ref().is_some_and(|it| it.says_more()));
    let says_more = is_corrected || old.cause != new.cause;
    let advice = report::advice_in(&known);
    let updated = Proposal { case: fresh.case.clone(), ..known };
    Some(match updated.status() {
        Status::Failed | Status::Recommendation | Status::Rejected if says_more => reset(updated),
        Status::Working => updated,
        _ => report::with_body(updated, &advice),
    })
}
