//! The names of the ledger's entries: `ledger.QUESTION.KIND.PARTY.STEP`. In a stream, an entry's
//! subject begins with `work.PARTITION` or `answers` in place of `ledger`.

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
    /// Others may read the answer.
    Share,
    /// A conversation or a question was deleted, or a person signed out.
    Ended,
    /// A person's confirmation of a proposed action.
    Confirmation,
    /// Written before a confirmed action is run, so that it never runs twice.
    Claim,
    Outcome,
    Feedback,
    /// A complaint that the feedback-ingestor holds until it is repeated. It expires like an answer.
    Note,
    /// A lesson or a drift, for the surgeon.
    Case,
    /// A person's approval or rejection of a proposal.
    Decision,
    /// A Slack message or button press.
    Chat,
    /// A saved question's run, to be posted in Slack.
    Post,
    /// An admin's request to retry a dead letter.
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

impl Kind {
    /// Whether it is a step towards an answer, which is removed from its partition soon afterwards.
    /// Every other kind is in the stream of answers.
    pub(crate) fn is_work(self) -> bool {
        use Kind::*;
        matches!(self, Accepted | Cancel | Task | Consult | Referral | Reply | Turn)
            || matches!(self, Request | Receipt | Draft | Review)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KINDS.iter().find(|(kind, _)| kind == self).map_or("", |(_, name)| name))
    }
}

/// Identifies a step within a question's work.
///
/// An *attempt* is one specialist's part of a question. The first attempt is `r`, and its calls are `r1`, `r2` and so
/// on. If a call refers the question to another specialist, the new attempt has that call's name, so the calls of
/// the attempt `r2` are `r2_1`, `r2_2` and so on. An attempt's drafts and model turns are numbered after a hyphen, as in
/// `r2-0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step(String);

impl Step {
    pub fn first_attempt() -> Self {
        Self("r".to_owned())
    }

    /// `None` unless `text` is safe as one token of a subject.
    pub fn parse(text: &str) -> Option<Self> {
        let safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        (text.len() <= 64 && text.starts_with('r') && text.chars().all(safe))
            .then(|| Self(text.to_owned()))
    }

    /// The step of the retry of a dead letter.
    pub(crate) fn retry(letter: u64) -> Self {
        Self(format!("retry{letter}"))
    }

    /// This attempt's call number `n`, from 1. It is also the id of the call's receipt.
    pub fn call(&self, n: u32) -> Self {
        Self(if self.0 == "r" { format!("r{n}") } else { format!("{}_{n}", self.0) })
    }

    /// This attempt's value lookup number `n`. Lookups are numbered separately from calls, because answers don't
    /// include their receipts.
    pub fn lookup(&self, n: u32) -> Self {
        Self(format!("{}x{n}", self.call(0)))
    }

    pub fn is_lookup(&self) -> bool {
        self.0.contains('x')
    }

    /// This attempt's request for what its first prompt says of the tables. No model asked for it, so it is
    /// not reported as a tool call.
    pub fn overview(&self) -> Self {
        self.lookup(0)
    }

    pub fn is_overview(&self) -> bool {
        self.0.ends_with("x0")
    }

    /// Whether `call` was made by this attempt, or by one that it started.
    pub fn contains(&self, call: &Self) -> bool {
        self.0 == "r" || call.0.strip_prefix(&self.0).is_some_and(|rest| rest.starts_with('_'))
    }

    /// The attempt that made this call.
    pub fn caller(&self) -> Self {
        self.0
            .rsplit_once('_')
            .map_or_else(Self::first_attempt, |(attempt, _)| Self(attempt.to_owned()))
    }

    /// This attempt's draft or turn number `n`, from 0.
    pub fn version(&self, n: u32) -> Self {
        Self(format!("{}-{n}", self.0))
    }

    /// The attempt and number that [`Self::version`] joined.
    pub fn split_version(&self) -> Option<(Self, u32)> {
        let (attempt, n) = self.0.split_once('-')?;
        Some((Self(attempt.to_owned()), n.parse().ok()?))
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

    /// The party of the router's requests, and of their receipts, which are the critic's work.
    pub const ROUTER: &str = "_router";

    /// The party of answers, and of the critic's requests to check a query and their receipts.
    pub const CRITIC: &str = "_critic";

    pub const EXECUTOR: &str = "_sql-executor";

    pub fn new(question: &str, kind: Kind, party: &str, step: Step) -> Self {
        Self { question: question.to_owned(), kind, party: party.to_owned(), step }
    }

    pub fn accepted(question: &str) -> Self {
        Self::new(question, Kind::Accepted, Self::GATEWAY, Step::first_attempt())
    }

    /// The request or the receipt of call number `n`, from 1, of a question that the router resolved.
    pub fn resolved(question: &str, kind: Kind, n: u32) -> Self {
        Self::new(question, kind, Self::ROUTER, Step::first_attempt().call(n))
    }

    pub fn cancel(question: &str) -> Self {
        Self::new(question, Kind::Cancel, Self::GATEWAY, Step::first_attempt())
    }

    pub fn answer(question: &str) -> Self {
        Self::new(question, Kind::Answer, Self::CRITIC, Step::first_attempt())
    }

    pub fn share(question: &str) -> Self {
        Self::new(question, Kind::Share, Self::GATEWAY, Step::first_attempt())
    }

    /// The key of the marker for a deleted question or conversation, or for a session that was signed out.
    pub fn ended(id: &str) -> Self {
        Self::new(id, Kind::Ended, Self::GATEWAY, Step::first_attempt())
    }

    /// Another entry of the same question and party.
    pub fn sibling(&self, kind: Kind, step: Step) -> Self {
        Self::new(&self.question, kind, &self.party, step)
    }

    /// The entry's name, which doesn't depend on the stream that stores it.
    pub fn subject(&self) -> String {
        self.under("ledger")
    }

    pub(crate) fn under(&self, prefix: &str) -> String {
        format!("{prefix}.{}.{}.{}.{}", self.question, self.kind, self.party, self.step)
    }

    /// The subject filter that finds the entry. An answer is stored with its conversation in place of its step.
    pub(crate) fn filter(&self, prefix: &str) -> String {
        match self.kind {
            Kind::Answer => format!("{prefix}.{}.answer.{}.*", self.question, self.party),
            _ => self.under(prefix),
        }
    }

    /// Parses an entry's name, or the subject of a stored or live entry.
    pub(crate) fn parse(subject: &str) -> Option<Self> {
        let (["ledger" | "answers" | "live", question, kind, party, step]
        | ["work", _, question, kind, party, step]) = subject.split('.').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (kind, _) = KINDS.into_iter().find(|(_, name)| *name == kind)?;
        let step = if kind == Kind::Answer { Step::first_attempt() } else { Step::parse(step)? };
        is_question_id(question).then_some(Self::new(question, kind, party, step))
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
            let step = Step::first_attempt();
            let step = if kind == Kind::Answer { step } else { step.call(2).version(1) };
            let key = Key::new(&question_id(&["a"]), kind, "perps", step);
            for subject in [key.subject(), key.under("work.12"), key.filter("answers")] {
                assert_eq!(Key::parse(&subject).as_ref(), Some(&key));
                assert_eq!(Key::parse(&format!("{subject}.ab-0")), None);
            }
        }
    }

    #[test]
    fn calls_know_their_attempt_and_sort_in_the_order_made() {
        let first = Step::first_attempt();
        let mut calls = [first.call(10), first.call(2).call(1), first.call(3), first.call(1)];
        assert_eq!(calls[0].caller(), first);
        assert_eq!(calls[1].caller(), first.call(2));
        assert_eq!(first.call(2).lookup(1).caller(), first.call(2));
        assert!(first.lookup(1).is_lookup() && !calls[1].is_lookup());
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
