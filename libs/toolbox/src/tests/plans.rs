use plumbline_proto::PlanStatus::{Completed, InProgress};
use serde_json::json;

use crate::plan::{MAX_TITLE, show, update};

#[test]
fn exactly_one_step_is_in_progress_while_any_is_unfinished() {
    let statuses = ["pending", "in_progress", "completed"];
    for case in 0..81 {
        let asked = [1, 3, 9, 27].map(|place| statuses[case / place % 3]);
        let steps = asked.map(|status| json!({"title": "Step", "status": status}));
        let plan = update(&json!({"steps": steps}).to_string()).unwrap();
        let current = plan.iter().filter(|step| step.status() == InProgress).count();
        assert_eq!(current, usize::from(asked != ["completed"; 4]), "{asked:?}");
        for (step, asked) in plan.iter().zip(asked) {
            assert_eq!(step.status() == Completed, asked == "completed");
        }
    }
}

#[test]
fn other_spellings_are_read() {
    for (arguments, shown) in [
        (r#"{"steps": ["A", {"title": "B", "status": "In-Progress"}]}"#, "[ ] A\n[>] B"),
        (r#"{"plan": [{"step": "A", "status": "done"}, {"step": "B"}]}"#, "[x] A\n[>] B"),
        (r#"{"steps": "[{\"title\": \"A\", \"status\": null}]"}"#, "[>] A"),
        (r#"[" A\n[x] B\u001b "]"#, "[>] A [x] B"),
    ] {
        assert_eq!(show(&update(arguments).unwrap()), shown);
    }
}

#[test]
fn a_long_title_is_cut() {
    let plan = update(&json!({"steps": ["é".repeat(500)]}).to_string()).unwrap();
    assert_eq!(plan[0].title, format!("{}…", "é".repeat(MAX_TITLE - 1)));
}

#[test]
fn a_bad_plan_says_what_to_fix() {
    for (arguments, says) in [
        ("{".to_owned(), "no list of steps"),
        ("[".repeat(5_000), "no list of steps"),
        (" ".repeat(20_000), "too long"),
        (json!({"steps": []}).to_string(), "from 1 to 12"),
        (json!({"steps": vec!["A"; 13]}).to_string(), "13 steps"),
        (json!({"steps": ["A", {"status": "pending"}]}).to_string(), "Step 2 has no title"),
        (json!({"steps": [{"title": "A", "status": "failed"}]}).to_string(), "unknown status"),
    ] {
        let error = update(&arguments).unwrap_err();
        assert!(error.contains(says), "{error}");
    }
}
