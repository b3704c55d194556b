//! Tells which questions ask for an investigation, and gives those more time.

use std::time::Duration;

use plumbline_proto::{Acceptance, Exchange};

use crate::Gateway;

const REQUESTS: [&str; 11] = [
    "look into",
    "investigate",
    "dig into",
    "deep dive",
    "get to the bottom of",
    "find out why",
    "figure out why",
    "work out why",
    "find the root cause",
    "root cause analysis",
    "research why",
];
/// Only these may come before a request in its sentence, so "cases that we investigate" is none.
const LEAD_INS: &str = "please can could would will you i d like want need to let s us do run a \
                        help me now then and so ok okay hi hey also";

impl Gateway {
    /// The acceptance, as an investigation if its question asks for one.
    pub fn with_budget(&self, mut acceptance: Acceptance) -> Acceptance {
        let request = acceptance.request.as_ref();
        let request = request.filter(|it| !it.no_model && it.metric_query.is_none());
        if request.is_some_and(|it| is_investigation(&it.message, &acceptance.history)) {
            acceptance.investigation = true;
            acceptance.deadline_ms =
                acceptance.accepted_at_ms + self.config.investigation_time.as_millis() as i64;
        }
        acceptance
    }

    pub fn time_for(&self, acceptance: &Acceptance) -> Duration {
        if acceptance.investigation { self.config.investigation_time } else { self.config.deadline }
    }
}

/// The reply to an investigation's question back continues that investigation.
fn is_investigation(message: &str, history: &[Exchange]) -> bool {
    let mut unanswered = history.iter().rev().take_while(|it| !it.choices.is_empty());
    asks_for_one(message) || unanswered.any(|it| asks_for_one(&it.question))
}

fn asks_for_one(message: &str) -> bool {
    message.split(['.', '?', '!', ';', ':', ',', '\n']).any(|sentence| {
        let is_lead_in = |word: &String| LEAD_INS.split(' ').any(|it| it == word);
        let words = plumbline_language::words(sentence).skip_while(is_lead_in);
        let opening: String = words.take(5).map(|word| word + " ").collect();
        REQUESTS.iter().any(|it| opening.strip_prefix(it).is_some_and(|rest| rest.starts_with(' ')))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_to_investigate_is_an_investigation() {
        for (message, expected) in [
            ("Look into why revenue fell in March", true),
            ("Could you please investigate the refunds?", true),
            ("Sign-ups halved. I'd like you to dig into it", true),
            ("Let's do a deep-dive on churn", true),
            ("Why did revenue fall?", false),
            ("How many cases did we investigate?", false),
            ("Investigated cases by month", false),
            ("Don't look into it, just give me the total", false),
            ("", false),
        ] {
            assert_eq!(is_investigation(message, &[]), expected, "{message}");
        }
    }

    #[test]
    fn a_reply_to_a_question_back_continues_it_and_a_follow_up_does_not() {
        let answered = Exchange { question: "Look into churn".into(), ..Default::default() };
        let asked_back = Exchange { choices: vec!["By seats".into()], ..answered.clone() };
        assert!(is_investigation("By seats", &[asked_back]));
        assert!(!is_investigation("And in April?", &[answered]));
    }
}
