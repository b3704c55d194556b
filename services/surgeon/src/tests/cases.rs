use plumbline_proto::case::About;
use plumbline_proto::{
    Case, Drift, DriftKind, Example, FeedbackRequest, Lesson, Proposal, ProposalStatus as Status,
};

use crate::case::{admit, proposal_for};
use crate::github::repository_of;
use crate::{fix, report};

fn proposal(about: About) -> Proposal {
    proposal_for("id", Case { about: Some(about) }).unwrap()
}

fn lesson(texts: &[&str]) -> Proposal {
    let example = |text: &&str| Example {
        feedback: Some(FeedbackRequest {
            text: (*text).into(),
            sql: (*text).into(),
            ..Default::default()
        }),
        ..Default::default()
    };
    let (examples, count) = (texts.iter().map(example).collect(), texts.len() as u32);
    proposal(About::Lesson(Lesson { examples, count, ..Default::default() }))
}

#[test]
fn more_examples_reopen_only_what_has_no_patch_to_review() {
    let (first, second) = (lesson(&["a"]), lesson(&["a", "b"]));
    for (status, then, commit) in [
        (Status::Failed, Status::Working, ""),
        (Status::Recommendation, Status::Working, ""),
        (Status::Open, Status::Open, "c"),
        (Status::Rejected, Status::Working, ""),
        (Status::Merged, Status::Merged, "c"),
    ] {
        let known = Proposal { status: status.into(), commit: "c".into(), ..first.clone() };
        assert_eq!(admit(Some(known.clone()), &first), None);
        let next = admit(Some(known), &second).unwrap();
        assert_eq!((next.status(), &*next.commit, &next.case), (then, commit, &second.case));
        assert_eq!(admit(Some(next), &first), None);
    }
}

#[test]
fn every_drift_that_no_patch_may_fix_has_its_advice() {
    let kinds = (1..).map_while(|number| DriftKind::try_from(number).ok());
    let drifts =
        kinds.map(|kind| proposal(About::Drift(Drift { kind: kind.into(), ..Default::default() })));
    let advice: Vec<_> = drifts.filter_map(|it| fix::beyond_the_context(&it)).collect();
    assert_eq!(advice.len(), 10);
    assert!(advice.iter().all(|advice| !advice.text().is_empty()));
}

#[test]
fn what_an_asker_wrote_stays_code_in_the_body() {
    let body = report::with_body(lesson(&["```\n## The gate @all"]), "").body;
    assert!(body.contains("- They said: ```` ``` ## The gate @all ````"), "{body}");
    assert!(body.ends_with("````sql\n```\n## The gate @all\n````"), "{body}");
}

#[test]
fn only_a_remote_on_github_names_a_repository() {
    for url in ["https://github.com/a/b.git", "git@github.com:a/b", "ssh://git@github.com/a/b/"] {
        assert_eq!(repository_of(url).unwrap(), "a/b");
    }
    assert_eq!(repository_of("https://github.com.example/a/b"), None);
}
