//! Takes an asker's ratings and corrections, and lists the lessons drawn from them.

use jiff::Timestamp;
use plumbline_bus::{Key, Kind, RecordKind, Step, Written};
use plumbline_proto::{
    Caller, Code, Feedback, FeedbackReply, FeedbackRequest, Lesson, LessonList, Rating, Role,
};

use crate::Gateway;
use crate::error::ApiError;

const MOST_PER_ANSWER: u32 = 10;
const MOST_LESSONS_LISTED: usize = 200;

impl Gateway {
    pub async fn give_feedback(
        &self,
        caller: Caller,
        request: FeedbackRequest,
    ) -> Result<FeedbackReply, ApiError> {
        let request = checked(request)?;
        let answer_id = self.answer(&self.question(&caller, &request.answer_id).await?).await?.id;
        self.config.space.check_share(&caller.user)?;
        let bus = self.bus.on_behalf_of(&caller.user);
        let key =
            |n| Key::new(&answer_id, Kind::Feedback, Key::GATEWAY, Step::first_attempt().call(n));
        let feedback = Feedback {
            request: Some(request),
            caller: Some(caller),
            given_at_ms: Timestamp::now().as_millisecond(),
        };
        for number in 1..=MOST_PER_ANSWER {
            let stands = match bus.write(&key(number), &feedback).await? {
                Written::New(_) => true,
                // Only the latest can be a retry: an asker may go back to an earlier opinion.
                Written::Existing(entry) => {
                    entry.decode().is_ok_and(|it: Feedback| it.request == feedback.request)
                        && self.bus.read(&key(number + 1)).await?.is_none()
                }
            };
            if stands {
                return Ok(FeedbackReply { answer_id, number });
            }
        }
        let message = format!("An answer takes feedback at most {MOST_PER_ANSWER} times.");
        Err(ApiError::new(Code::TooMuchFeedback, message))
    }

    pub async fn lessons(&self, caller: Caller) -> Result<LessonList, ApiError> {
        if !matches!(caller.role(), Role::Admin | Role::Owner) {
            let message = "Listing lessons needs the owner or admin role.";
            return Err(ApiError::new(Code::Forbidden, message));
        }
        let context = self.contexts.published().await?;
        let lessons = self.bus.records::<Lesson>(RecordKind::LESSONS).await?.into_values();
        let mut lessons: Vec<Lesson> =
            lessons.filter(|it| context.is_owned_by(&it.domain, &caller)).collect();
        lessons.sort_by(|a, b| b.last_seen_at.cmp(&a.last_seen_at));
        lessons.truncate(MOST_LESSONS_LISTED);
        Ok(LessonList { lessons })
    }
}

fn checked(mut request: FeedbackRequest) -> Result<FeedbackRequest, ApiError> {
    let FeedbackRequest { text, table, sql, value, .. } = &mut request;
    let fields =
        [("text", text, 4096), ("table", table, 256), ("sql", sql, 16384), ("value", value, 256)];
    for (name, field, most) in fields {
        if field.len() > most {
            let message = format!("{name} may be at most {most} bytes.");
            return Err(ApiError::new(Code::TooLarge, message));
        }
        *field = field.trim().to_owned();
    }
    if request.answer_id.is_empty() {
        return Err(ApiError::invalid("answerId is empty. Put the answer's id in it."));
    }
    if request.rating() == Rating::Unspecified && !request.says_more() {
        let message = "Give a rating (RATING_UP or RATING_DOWN), text, table, sql or value.";
        return Err(ApiError::invalid(message));
    }
    if !request.table.is_empty() && !FeedbackRequest::is_table(&request.table) {
        return Err(ApiError::invalid("table must be written as database.table."));
    }
    Ok(request)
}
