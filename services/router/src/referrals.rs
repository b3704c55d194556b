//! Checks and passes on what one specialist sends to another. Specialists share no subject.

use anyhow::Result;
use plumbline_bus::{Accepted, Entry, Key, Kind, Step};
use plumbline_proto::consult::Ask;
use plumbline_proto::{Consult, Referral, Reply, Task, referral};

use crate::Router;

const MOST_HAND_OFFS: usize = 2;

impl Router {
    pub async fn refer(&self, entry: &Entry) -> Result<()> {
        let Referral { domain, kind } = entry.decode()?;
        let consult = match kind {
            Some(referral::Kind::Reply(reply)) => return self.pass_back(&entry.key, reply).await,
            Some(referral::Kind::Consult(consult)) => Some(consult),
            Some(referral::Kind::HandOff(_)) | None => None,
        };
        let waits_for_other = consult.is_some();
        let reply = match self.pass_on(&entry.key, &domain, consult).await? {
            Ok(()) if waits_for_other => return Ok(()),
            Ok(()) => Reply::default(),
            Err(text) => Reply { text, refused: true, ..Default::default() },
        };
        self.bus
            .write(&entry.key.sibling(Kind::Reply, entry.key.step.clone()), &reply)
            .await
            .map(drop)
    }

    /// The inner error is a refusal, for the sender's model to read.
    async fn pass_on(
        &self,
        from: &Key,
        to: &str,
        consult: Option<Consult>,
    ) -> Result<Result<(), String>> {
        let own = from.sibling(Kind::Task, from.step.caller().version(0));
        let Some(task) = self.bus.get_confirmed::<Task>(&own).await? else {
            return Ok(Err("Only the specialist that has the question may refer it.".to_owned()));
        };
        let accepted = Accepted::new(task.acceptance.clone())?;
        let open = self.contexts.get(&accepted.pointers).await?.domain_names_of(&accepted.caller);
        let trail = [task.trail, vec![from.party.clone()]].concat();
        if let Some(refusal) = refusal(to, &open, &trail, consult.as_ref()) {
            return Ok(Err(refusal));
        }
        let kind = if consult.is_some() { Kind::Consult } else { Kind::Task };
        let task = Task {
            acceptance: task.acceptance,
            trail,
            consult,
            lookups: task.lookups,
            ..Default::default()
        };
        self.bus.write(&Key::new(&from.question, kind, to, from.step.version(0)), &task).await?;
        Ok(Ok(()))
    }

    /// The receipts are taken from the ledger, so a consulted specialist can't make any up.
    async fn pass_back(&self, from: &Key, reply: Reply) -> Result<()> {
        let consult = from.sibling(Kind::Consult, from.step.version(0));
        let task: Option<Task> = self.bus.get_confirmed(&consult).await?;
        let Some(asker) = task.and_then(|mut task| task.trail.pop()) else { return Ok(()) };
        let steps = reply.receipts.iter().filter_map(|receipt| Step::parse(&receipt.id));
        let mut receipts = Vec::new();
        for step in steps.filter(|step| from.step.contains(step)) {
            receipts.extend(self.bus.get_confirmed(&from.sibling(Kind::Receipt, step)).await?);
        }
        let key = Key::new(&from.question, Kind::Reply, &asker, from.step.clone());
        self.bus.write(&key, &Reply { text: reply.text, receipts, refused: false }).await.map(drop)
    }
}

/// `trail` ends with the sender.
fn refusal(
    to: &str,
    open: &[String],
    trail: &[String],
    consult: Option<&Consult>,
) -> Option<String> {
    let to = to.to_owned();
    if trail.last() == Some(&to) {
        return Some(format!("{to} is your own domain: use your own tools."));
    }
    if !open.contains(&to) {
        let others = open.iter().filter(|name| trail.last() != Some(name));
        let others: Vec<&str> = others.map(String::as_str).collect();
        return Some(format!("There is no other domain {to:?}. There are: {}.", others.join(", ")));
    }
    let refusal = match consult.map(|consult| &consult.ask) {
        None if trail.contains(&to) => {
            "That domain has passed this question on already. Consult it, or decline."
        }
        None if trail.len() > MOST_HAND_OFFS => {
            "The question has been handed on too often. Answer it, or decline."
        }
        None | Some(Some(Ask::Question(_))) => return None,
        Some(_) => "Another domain takes a question, and nothing else.",
    };
    Some(refusal.to_owned())
}

#[cfg(test)]
mod tests {
    use plumbline_proto::source_call::Kind as Call;
    use plumbline_proto::{SourceCall, SqlCall};

    use super::*;

    fn names(text: &str) -> Vec<String> {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_question_neither_loops_nor_reaches_a_closed_domain() {
        let question = Consult { ask: Some(Ask::Question("how many?".into())) };
        let sql = SourceCall { kind: Some(Call::Sql(SqlCall::default())), host_id: None };
        let sql = Consult { ask: Some(Ask::Call(sql)) };
        for (to, trail, consult, passes) in [
            ("b", "a", None, true),
            ("c", "a b", None, true),
            ("d", "a b c", None, false),
            ("a", "a b", None, false),
            ("a", "a b", Some(&question), true),
            ("a", "a", Some(&question), false),
            ("closed", "a", Some(&question), false),
            ("b", "a", Some(&sql), false),
        ] {
            let refusal = refusal(to, &names("a b c d"), &names(trail), consult);
            assert_eq!(refusal.is_none(), passes, "{trail} to {to}");
        }
    }
}
