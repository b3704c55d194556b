//! The ledger's subjects: `ledger.QUESTION.KIND.PARTY.STEP`.

use std::fmt;

use ring::digest;

/// What an entry is. Each kind has one writer, which the NATS permissions enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Accepted,
    Cancel,
    /// A question, or its revision, for the party's specialist.
    Task,
    /// Another domain's question for the party's specialist. It has its own queue, so that
    /// specialists that wait for one another can't use up each other's slots.
    Consult,
    Referral,
    Reply,
    Turn,
    Request,
    Receipt,
    Draft,
    Review,
    Fault,
    Answer,
    Thread,
    /// Whether others may read the answer.
    Share,
    /// A conversation was deleted, or a person signed out.
    Ended,
    /// A person's go-ahead for a proposed action.
    Confirmation,
    /// Written before a confirmed action is run, so that it never runs twice.
    Claim,
    Outcome,
    Feedback,
    /// What the feedback-ingestor remembers for only as long as the ledger does.
    Note,
    /// A lesson or a drift, for the surgeon.
    Case,
    /// A person's approval or rejection of a proposal.
    Decision,
    /// A message or a button's press in Slack.
    Chat,
    /// A saved question's run, to be posted in Slack.
    Post,
    /// A dead letter that an admin hands back to the party's worker.
    Retry,
}

const KINDS: [(Kind, &str); 26] = [
    (Kind::Accepted, "accepted"),
    (Kind::Cancel, "cancel"),
    (Kind::Task, "task"),
    (Kind::Consult, "consult"),
    (Kind::Referral, "referral"),
    (Kind::Reply, "reply"),
    (Kind::Turn, "turn"),
    (Kind::Request, "request"),
    (Kind::Receipt, "receipt"),
    (Kind::Draft, "draft"),
    (Kind::Review, "review"),
    (Kind::Fault, "fault"),
    (Kind::Answer, "answer"),
    (Kind::Thread, "thread"),
    (Kind::Share, "share"),
    (Kind::Ended, "ended"),
    (Kind::Confirmation, "confirmation"),
    (Kind::Claim, "claim"),
    (Kind::Outcome, "outcome"),
    (Kind::Feedback, "feedback"),
    (Kind::Note, "note"),
    (Kind::Case, "case"),
    (Kind::Decision, "decision"),
    (Kind::Chat, "chat"),
    (Kind::Post, "post"),
    (Kind::Retry, "retry"),
];

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KINDS.iter().find(|(kind, _)| kind == self).map_or("", |(_, name)| name))
    }
}

/// A place in a question's work.
///
/// A *leg* is one specialist's part of a question. The first is `r`; its calls are `r1`, `r2`, …
/// A call that refers the question on names the leg that it starts, so the calls of the leg `r2`
/// are `r2_1`, `r2_2`, … A leg's drafts and model turns are numbered after a hyphen: `r2-0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step(String);

impl Step {
    pub fn first_leg() -> Self {
        Self("r".to_owned())
    }

    /// `None` unless `text` is safe as one token of a subject.
    pub fn parse(text: &str) -> Option<Self> {
        let safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        (text.len() <= 64 && text.starts_with('r') && text.chars().all(safe))
            .then(|| Self(text.to_owned()))
    }

    /// This leg's call number `n`, from 1. It is also the id of the call's receipt.
    pub fn call(&self, n: u32) -> Self {
        Self(if self.0 == "r" { format!("r{n}") } else { format!("{}_{n}", self.0) })
    }

    /// This leg's search for values number `n`. It uses up no number of a call, since no answer
    /// carries its receipt.
    pub fn lookup(&self, n: u32) -> Self {
        Self(format!("{}x{n}", self.call(0)))
    }

    /// Whether `call` was made by this leg, or by one that it started.
    pub fn contains(&self, call: &Self) -> bool {
        self.0 == "r" || call.0.strip_prefix(&self.0).is_some_and(|rest| rest.starts_with('_'))
    }

    /// The leg that made this call.
    pub fn caller(&self) -> Self {
        self.0.rsplit_once('_').map_or_else(Self::first_leg, |(leg, _)| Self(leg.to_owned()))
    }

    /// This leg's draft or turn number `n`, from 0.
    pub fn version(&self, n: u32) -> Self {
        Self(format!("{}-{n}", self.0))
    }

    /// The leg and number that [`Self::version`] joined.
    pub fn split_version(&self) -> Option<(Self, u32)> {
        let (leg, n) = self.0.split_once('-')?;
        Some((Self(leg.to_owned()), n.parse().ok()?))
    }

    /// Sorts calls in the order in which they were made.
    pub fn order(&self) -> Vec<u32> {
        self.0[1..].split('_').filter_map(|n| n.parse().ok()).collect()
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The address of one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub question: String,
    pub kind: Kind,
    /// The domain concerned, or a role's name after `_`, with which no domain's name can begin.
    pub party: String,
    pub step: Step,
}

impl Key {
    /// The party of what the gateway writes, and of the receipts that it asks for.
    pub const GATEWAY: &str = "_gateway";

    pub const EXECUTOR: &str = "_sql-executor";

    pub fn new(question: &str, kind: Kind, party: &str, step: Step) -> Self {
        Self { question: question.to_owned(), kind, party: party.to_owned(), step }
    }

    pub fn accepted(question: &str) -> Self {
        Self::new(question, Kind::Accepted, Self::GATEWAY, Step::first_leg())
    }

    pub fn cancel(question: &str) -> Self {
        Self::new(question, Kind::Cancel, Self::GATEWAY, Step::first_leg())
    }

    pub fn answer(question: &str) -> Self {
        Self::new(question, Kind::Answer, "_critic", Step::first_leg())
    }

    /// Another entry of the same question and party.
    pub fn sibling(&self, kind: Kind, step: Step) -> Self {
        Self::new(&self.question, kind, &self.party, step)
    }

    pub fn subject(&self) -> String {
        format!("ledger.{}.{}.{}.{}", self.question, self.kind, self.party, self.step)
    }

    pub(crate) fn parse(subject: &str) -> Option<Self> {
        let ["ledger", question, kind, party, step] = subject.split('.').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (kind, _) = KINDS.into_iter().find(|(_, name)| *name == kind)?;
        is_question_id(question).then_some(Self::new(question, kind, party, Step::parse(step)?))
    }
}

/// An id that depends on all of `parts` and nothing else. It also serves as the W3C trace id.
pub fn question_id(parts: &[&str]) -> String {
    let mut hash = digest::Context::new(&digest::SHA256);
    for part in parts {
        hash.update(&(part.len() as u64).to_be_bytes());
        hash.update(part.as_bytes());
    }
    hex::encode(&hash.finish().as_ref()[..16])
}

/// Text from a client must pass this before it goes into a subject.
pub fn is_question_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_survives_its_subject() {
        for (kind, _) in KINDS {
            let key =
                Key::new(&question_id(&["a"]), kind, "perps", Step::first_leg().call(2).version(1));
            assert_eq!(Key::parse(&key.subject()), Some(key));
        }
    }

    #[test]
    fn calls_know_their_leg_and_sort_in_the_order_made() {
        let first = Step::first_leg();
        let mut calls = [first.call(10), first.call(2).call(1), first.call(3), first.call(1)];
        assert_eq!(calls[0].caller(), first);
        assert_eq!(calls[1].caller(), first.call(2));
        assert_eq!(first.call(2).lookup(1).caller(), first.call(2));
        assert!(first.call(2).contains(&calls[1]) && !first.call(1).contains(&calls[0]));
        calls.sort_by_key(Step::order);
        assert_eq!(calls.map(|call| call.to_string()), ["r1", "r2_1", "r3", "r10"]);
    }

    #[test]
    fn wildcards_and_dots_are_no_id_or_step() {
        for text in ["*", ">", "r.x", "r *", "", "r>"] {
            assert!(!is_question_id(text) && Step::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn ids_differ_when_a_boundary_between_parts_moves() {
        assert_ne!(question_id(&["ab", "c"]), question_id(&["a", "bc"]));
    }
}
