//! Archives a finished question: its answer and all its steps are compressed into one entry.

use std::io::{Read, Write};

use anyhow::{Context, Result};
use bytes::Bytes;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use plumbline_proto::{Answer, KeptAnswer, KeptStep, Receipt, Row, Verdict};
use prost::Message;

use crate::{Accepted, Bus, Entry, Key, Kind, Written, question_id};

/// The id under which a caller's conversation has its own entries.
pub fn conversation_id(user: &str, conversation: &str) -> String {
    question_id(&["conversation", user, conversation])
}

/// An answer's subject ends in its conversation, so that a conversation's answers can be found.
pub(crate) fn answer_subject(question: &str, conversation_id: &str) -> String {
    format!("answers.{question}.answer._critic.r{conversation_id}")
}

impl Bus {
    /// Publishes the answer unless the question has one. `steps` are the question's entries from its
    /// acceptance on, which are kept with the answer.
    pub async fn write_answer(&self, mut steps: Vec<Entry>, answer: &Answer) -> Result<Written> {
        // A draft's review, and the checks of its queries, are written after the draft.
        if let [.., last] = &steps[..]
            && steps.iter().any(|step| step.key.kind == Kind::Turn)
        {
            let (question, next) = (&last.key.question, last.sequence + 1);
            let mut later = self.history(question, None, next, u64::MAX).await?;
            later.retain(|step| step.key.kind == Kind::Review || step.key.party == Key::CRITIC);
            steps.extend(later);
        }
        self.keep(&steps, answer).await
    }

    pub(crate) async fn keep(&self, steps: &[Entry], answer: &Answer) -> Result<Written> {
        let acceptance = steps.first().context("an answer has no acceptance")?;
        let (question, Accepted { caller, request, .. }) =
            (&acceptance.key.question, acceptance.accepted()?);
        let conversation = conversation_id(&caller.user, &request.conversation_id);
        let (key, subject) = (Key::answer(question), answer_subject(question, &conversation));
        self.on_behalf_of(&caller.user).write_once(&key, &subject, pack(steps, answer)?).await
    }
}

fn pack(steps: &[Entry], answer: &Answer) -> Result<Bytes> {
    let step = |entry: &Entry| KeptStep {
        subject: entry.key.subject(),
        value: without_rows(entry, answer).unwrap_or_else(|| entry.payload.to_vec()),
    };
    let kept =
        KeptAnswer { answer: answer.encode_to_vec(), steps: steps.iter().map(step).collect() };
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&kept.encode_to_vec())?;
    Ok(encoder.finish()?.into())
}

/// Encodes a receipt with only a count of its rows, if the answer has those rows or has failed.
fn without_rows(entry: &Entry, answer: &Answer) -> Option<Vec<u8>> {
    let receipt: Receipt = Some(entry).filter(|it| it.key.kind == Kind::Receipt)?.decode().ok()?;
    let is_copy = answer.receipts.iter().any(|it| it.id == receipt.id && it.rows == receipt.rows);
    let rows = vec![Row::default(); receipt.rows.len()];
    (is_copy || answer.verdict() == Verdict::Failed)
        .then(|| Receipt { rows, ..receipt }.encode_to_vec())
}

/// The entry with the answer as its payload, and with its steps.
pub(crate) fn unpack(entry: Entry) -> Result<Entry> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(&entry.payload[..]).read_to_end(&mut bytes).context("a damaged answer")?;
    let KeptAnswer { answer, steps } = KeptAnswer::decode(&bytes[..])?;
    let step = |(step, sequence): (KeptStep, u64)| {
        Some(Entry::new(Key::parse(&step.subject)?, sequence, step.value.into()))
    };
    let steps = steps.into_iter().zip(1..).filter_map(step).collect();
    Ok(Entry { payload: answer.into(), steps, ..entry })
}

#[cfg(test)]
mod tests {
    use plumbline_proto::row;

    use super::*;
    use crate::Step;

    #[test]
    fn rows_are_kept_once_and_compressed() {
        let id = question_id(&["a"]);
        let receipt = |id: &str, text: &str| Receipt {
            id: id.into(),
            rows: vec![row([Some(text.repeat(100_000))])],
            ..Default::default()
        };
        let (cited, unused) = (receipt("r1", "x"), receipt("r2", "y"));
        let steps = [(1, &cited), (2, &unused)].map(|(n, receipt)| {
            let key = Key::new(&id, Kind::Receipt, "sales", Step::first_attempt().call(n));
            Entry::new(key, 0, receipt.encode_to_vec().into())
        });
        let answer = Answer { receipts: vec![cited], ..Default::default() };
        let packed = pack(&steps, &answer).unwrap();
        assert!(packed.len() < 5000);

        let entry = unpack(Entry::new(Key::answer(&id), 1, packed)).unwrap();
        let kept = |n: usize| entry.step(&steps[n].key).unwrap().decode::<Receipt>().unwrap();
        assert_eq!(entry.decode::<Answer>().unwrap(), answer);
        assert_eq!((kept(0).rows, kept(1)), (vec![Row::default()], unused));
    }
}
