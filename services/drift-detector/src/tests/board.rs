use jiff::Timestamp;
use plumbline_proto::{Drift, DriftBoard, DriftKind, Error};

use super::{context, context_with, orders};
use crate::board::{CheckResult, ScanResults, apply, is_accepted};

type Outcome = Result<Vec<Drift>, Error>;

fn finds(kind: DriftKind) -> Outcome {
    Ok(vec![orders(&context()).drift(kind, "", String::new())])
}

/// A scan of a context that has the checks `a` and `b`.
fn scan<const N: usize>(board: DriftBoard, outcomes: [(&str, Outcome); N]) -> DriftBoard {
    let reads = || vec!["s.orders".to_owned()];
    let seen = outcomes.map(|(check, outcome)| CheckResult {
        check: check.into(),
        reads: reads(),
        outcome,
    });
    let possible = ["a", "b"].map(str::to_owned).into();
    let results = ScanResults { possible, seen: seen.into(), skipped: Vec::new() };
    apply(board, &context(), &results, Timestamp::UNIX_EPOCH)
}

fn kinds(board: &DriftBoard) -> Vec<DriftKind> {
    board.open.iter().flat_map(|open| &open.drift).map(Drift::kind).collect()
}

#[test]
fn one_cause_is_one_drift_until_every_check_that_found_it_is_clear() {
    let broken = || finds(DriftKind::MetricBroken);
    let board = scan(DriftBoard::default(), [("a", broken()), ("b", broken())]);
    let board = scan(board, [("a", Ok(vec![])), ("b", Err(Error::default()))]);
    let board = scan(scan(board, []), [("b", broken())]);
    assert_eq!((board.open.len(), board.unsent.len(), board.version), (1, 1, 1));

    let board = scan(scan(board, [("b", Ok(vec![]))]), [("b", broken())]);
    let [opened, closed, again] = &board.unsent[..] else { panic!("{board:?}") };
    assert!(opened.id == closed.id && !closed.closed_at.is_empty() && again.id != opened.id);
}

#[test]
fn a_drift_closes_when_the_context_no_longer_calls_for_its_look() {
    let board = scan(DriftBoard::default(), [("removed", finds(DriftKind::Stale))]);
    assert_eq!((kinds(&board), kinds(&scan(board, []))), (vec![DriftKind::Stale], vec![]));
}

#[test]
fn an_effect_is_reported_only_once_its_cause_is_fixed() {
    for (cause, effect) in [
        (DriftKind::ColumnDropped, DriftKind::MetricBroken),
        (DriftKind::GrainNotUnique, DriftKind::AnswerChanged),
    ] {
        let board = scan(DriftBoard::default(), [("a", finds(effect)), ("b", finds(cause))]);
        let board = scan(board, [("a", finds(effect))]);
        assert_eq!(kinds(&board), [cause]);
        assert_eq!(kinds(&scan(board, [("a", finds(effect)), ("b", Ok(vec![]))])), [effect]);
    }
}

#[test]
fn an_edit_accepts_only_what_was_open_before_it() {
    let board = scan(DriftBoard::default(), [("a", finds(DriftKind::EngineChanged))]);
    let edited = context_with(&format!("{}# Rebuilt.", include_str!("orders.yaml")));
    let open = &board.unsent[0];
    assert!(is_accepted(&board, &edited, open) && !is_accepted(&board, &context(), open));
    assert!(!is_accepted(&board, &edited, &Drift { subject: "Log".into(), ..open.clone() }));
}
