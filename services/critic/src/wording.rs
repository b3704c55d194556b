//! The answers that code words: questions back, declines and failures.

use plumbline_proto::{Answer, Code, Error, QuestionBack, Verdict, draft};

use crate::footer::{self, escape};
use crate::judge::{Case, Judged};

impl Case {
    pub fn word(&self, kind: draft::Kind, bound: &str) -> Answer {
        match kind {
            draft::Kind::Governed(governed) => match self.present(&governed.receipt_ids) {
                Ok(presentation) => self.publish(presentation, Judged::default(), bound),
                Err(failure) => *failure,
            },
            draft::Kind::QuestionBack(back) => self.marked(question_back(back)),
            draft::Kind::Decline(decline) => {
                self.marked(declined(decline.reason, decline.suggestions))
            }
            draft::Kind::Failure(error) => failed(error),
            draft::Kind::Text(_) => self.unfinished(bound),
        }
    }

    /// The model reached a bound and wrote nothing, so the asker gets what it had found.
    fn unfinished(&self, bound: &str) -> Answer {
        let text = format!("The analysis stopped at {bound}, before it reached an answer.");
        if self.evidence.is_empty() {
            return failed(Error::new(Code::LimitReached, text));
        }
        let text = format!("{text} The results so far are attached. A narrower question may help.");
        let (verdict, receipts) = (Verdict::Unverified.into(), self.receipts().cloned().collect());
        footer::finish(self, &[], Answer { text, verdict, receipts, ..Default::default() })
    }

    /// A model's question or decline claims nothing, but could still carry a figure.
    fn marked(&self, mut answer: Answer) -> Answer {
        let lead = answer.text.split("\n\n").next().unwrap_or_default();
        if self.had_model && !self.trace(lead).faults.is_empty() {
            let warning = "The numbers in this message are not verified.";
            answer.text += &format!("\n\n**{warning}**");
            answer.warnings.push(warning.to_owned());
        }
        answer
    }
}

pub const RESULTS_OMITTED: &str = "The analysis outgrew the model's context length, so the model \
    could no longer see its earliest results when it wrote this answer.";

pub fn stopped_at(bound: &str) -> Option<String> {
    (!bound.is_empty())
        .then(|| format!("The analysis stopped at {bound}, so this answer may be incomplete."))
}

/// Puts text before the answer's, and moves its figures along.
pub fn prefix(answer: &mut Answer, text: &str) {
    answer.text.insert_str(0, text);
    for figure in &mut answer.figures {
        figure.offset += text.len() as u32;
    }
}

fn question_back(QuestionBack { question, choices }: QuestionBack) -> Answer {
    let list = choices.iter().zip(1..).map(|(choice, n)| format!("\n{n}. {}", escape(choice)));
    let text = format!("{}\n{}", escape(&question), list.collect::<String>()).trim_end().to_owned();
    Answer { text, choices, verdict: Verdict::NeedsInput.into(), ..Default::default() }
}

pub fn declined(reason: String, follow_ups: Vec<String>) -> Answer {
    let list: String =
        follow_ups.iter().map(|question| format!("\n- {}", escape(question))).collect();
    let text = escape(&reason) + if list.is_empty() { "" } else { "\n\nYou could ask:" } + &list;
    Answer { text, follow_ups, verdict: Verdict::Declined.into(), ..Default::default() }
}

pub fn failed(error: Error) -> Answer {
    let text = format!("There is no answer. {}", escape(&error.message));
    Answer { text, error: Some(error), verdict: Verdict::Failed.into(), ..Default::default() }
}
