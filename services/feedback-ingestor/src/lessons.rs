//! Groups complaints into lessons, and sends each version of a lesson to the surgeon. Every step is safe to repeat,
//! also on two replicas at once.

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{Bus, Key, Kind, RecordKind, Step, question_id};
use plumbline_proto::{Case, Cause, Example, Lesson, case};

use crate::complaint::Complaint;

/// A decline or a bare rating becomes a lesson at this many answers.
const REPEATS_NEEDED: u32 = 3;
const MAX_EXAMPLES: usize = 5;
const MAX_ANSWER_IDS: usize = 100;
/// When a topic has this many lessons, further complaints join the last one.
const MAX_LESSONS_PER_TOPIC: u32 = 20;

pub async fn learn(bus: &Bus, complaint: &Complaint, at: Timestamp, has_files: bool) -> Result<()> {
    let earlier = match complaint.needs_repeats() {
        true => earlier_complaints(bus, complaint).await?,
        false => Some(Vec::new()),
    };
    let Some(earlier) = earlier else { return Ok(()) };
    let lesson = gather(bus, complaint, &earlier, at).await?;
    if has_files && lesson.cause() != Cause::NotAFault {
        let version = question_id(&[&lesson.count.to_string(), &lesson.last_seen_at]);
        let step = Step::parse(&format!("r{version}")).unwrap_or_else(Step::first_attempt);
        let key = Key::new(&lesson.id, Kind::Case, &bus.identity().party(), step);
        bus.write(&key, &Case { about: Some(case::About::Lesson(lesson)) }).await?;
    }
    Ok(())
}

/// Returns the topic's earlier complaints once there are enough of them, and until then `None`. They are stored
/// on the ledger, so a complaint that is never repeated expires.
async fn earlier_complaints(bus: &Bus, complaint: &Complaint) -> Result<Option<Vec<Example>>> {
    let (topic, party, mut earlier) = (complaint.topic(), bus.identity().party(), Vec::new());
    for number in 1..REPEATS_NEEDED {
        let key = Key::new(&topic, Kind::Note, &party, Step::first_attempt().call(number));
        let sighting = bus.get_or_write(&key, complaint.example.clone()).await?;
        if sighting.answer_id == complaint.example.answer_id {
            return Ok(None);
        }
        earlier.push(sighting);
    }
    Ok(Some(earlier))
}

/// Adds the complaint to the first lesson of its topic that it repeats, or else to a new one.
async fn gather(
    bus: &Bus,
    complaint: &Complaint,
    earlier: &[Example],
    at: Timestamp,
) -> Result<Lesson> {
    let topic = complaint.topic();
    for number in 1..=MAX_LESSONS_PER_TOPIC {
        let id = question_id(&[&topic, &number.to_string()]);
        let fits = |lesson: &Lesson| {
            number == MAX_LESSONS_PER_TOPIC
                || lesson.examples.iter().any(|it| complaint.repeats(it))
        };
        let change = |stored: Option<Lesson>| {
            let before =
                stored.map_or_else(|| Some(blank(&id, complaint)), |it| fits(&it).then_some(it))?;
            let after =
                earlier.iter().chain([&complaint.example]).fold(before.clone(), with_example);
            let (at, is_changed) = (format!("{at:.3}"), after != before);
            // Feedback that is delivered again must not undo what was said after it.
            let is_new = after.count > before.count || (is_changed && at > before.last_seen_at);
            is_new.then_some(Lesson { last_seen_at: at.max(before.last_seen_at), ..after })
        };
        if let Some(lesson) =
            bus.change_record(RecordKind::LESSONS, &id, change).await?.filter(fits)
        {
            return Ok(lesson);
        }
    }
    anyhow::bail!("no lesson of the topic {topic} took the complaint")
}

fn blank(id: &str, complaint: &Complaint) -> Lesson {
    Lesson {
        id: id.to_owned(),
        domain: complaint.domain.clone(),
        cause: complaint.cause.into(),
        summary: complaint.summary(),
        ..Default::default()
    }
}

/// An answer counts once, however often its asker or the bus repeats the complaint. The latest correction is
/// always among the examples.
pub fn with_example(mut lesson: Lesson, example: &Example) -> Lesson {
    let (id, is_correction) =
        (&example.answer_id, example.feedback.as_ref().is_some_and(|it| it.says_more()));
    if let Some(known) = lesson.examples.iter_mut().find(|it| it.answer_id == *id) {
        if is_correction {
            known.clone_from(example);
        }
        return lesson;
    }
    if lesson.answer_ids.contains(id) {
        return lesson;
    }
    lesson.examples.truncate(MAX_EXAMPLES - usize::from(is_correction));
    if lesson.examples.len() < MAX_EXAMPLES {
        lesson.examples.push(example.clone());
    }
    if lesson.answer_ids.len() == MAX_ANSWER_IDS {
        lesson.answer_ids.remove(0);
    }
    lesson.answer_ids.push(id.clone());
    Lesson { count: lesson.count + 1, ..lesson }
}
