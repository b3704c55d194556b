//! Checks a question, and fixes its caller, deadline and context in one write.

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{Key, Written, question_id};
use plumbline_proto::{Acceptance, AskRequest, Caller, Code, Pointers};
use prost::Message;
use uuid::Uuid;

use crate::Gateway;
use crate::answers::Question;
use crate::backlog::Queue;
use crate::error::ApiError;

const MOST_QUESTION_BYTES: usize = 32 * 1024;
const MOST_ID_BYTES: usize = 256;
const CHANNELS: [&str; 7] = ["http", "grpc", "cli", "web", "slack", "mcp", plumbline_proto::SAVED];

pub fn new_id() -> String {
    question_id(&[&Uuid::new_v4().to_string()])
}

/// The request, with this channel unless it names its own.
pub fn via(channel: &str, request: AskRequest) -> AskRequest {
    match request.channel.is_empty() {
        true => AskRequest { channel: channel.to_owned(), ..request },
        false => request,
    }
}

pub fn is_id(text: &str) -> bool {
    text.len() <= MOST_ID_BYTES && !text.contains('\0')
}

impl Gateway {
    /// Accepts a question, or finds the one that this caller sent before with the same request id.
    pub async fn accept(&self, caller: Caller, request: AskRequest) -> Result<Question, ApiError> {
        check(&request)?;
        let before = match request.conversation_id.as_str() {
            "" => None,
            conversation => self.latest(&caller, conversation).await?,
        };
        self.accept_after(before, caller, request).await
    }

    /// Accepts a checked question as the follow-up of `before`.
    pub async fn accept_after(
        &self,
        before: Option<Question>,
        caller: Caller,
        mut request: AskRequest,
    ) -> Result<Question, ApiError> {
        let id = match request.request_id.as_str() {
            "" => new_id(),
            request_id => question_id(&["question", &caller.user, request_id]),
        };
        let is_named = !request.conversation_id.is_empty() && request.follows.is_empty();
        let followed = self.find(&caller, &request.follows).await?;
        if let Some(followed) = &followed {
            request.conversation_id.clone_from(&followed.accepted.request.conversation_id);
        }
        let continues = !request.conversation_id.is_empty();
        let latest = before.as_ref().map(|it| it.accepted.accepted_at);
        // If the named answer is gone, the latest is no stand-in: the asker may never have seen it.
        let history = match followed.or(before.filter(|_| request.follows.is_empty())) {
            // What the caller may no longer read is not passed on to a model either.
            Some(question) if self.has_rights(&caller, &question).await? => {
                self.history(question).await?
            }
            _ => Vec::new(),
        };
        if !continues {
            request.conversation_id.clone_from(&id);
        }
        let acceptance = Acceptance { history, ..self.acceptance(caller.clone(), request).await? };
        let acceptance = self.with_budget(acceptance);
        let question = match self.write_acceptance(&id, &caller, &acceptance).await? {
            Written::Existing(entry) => {
                let question = Question::from_entry(entry)?;
                if self.is_deleted(&question).await? {
                    return Err(was_deleted());
                }
                self.check_rights(&caller, &question).await?;
                // The gateway that accepted it may have stopped before its next write.
                if is_named && latest.is_none_or(|latest| latest < question.accepted.accepted_at) {
                    self.note_latest(&question).await?;
                }
                question
            }
            Written::New(_) => {
                let question = Question::new(id, acceptance)?;
                if continues {
                    self.note_latest(&question).await?;
                }
                question
            }
        };
        self.remember(&question).await;
        Ok(question)
    }

    /// A request that was accepted before is never refused. It gives its acceptance, or its answer.
    async fn write_acceptance(
        &self,
        id: &str,
        caller: &Caller,
        acceptance: &Acceptance,
    ) -> Result<Written, ApiError> {
        let (key, request) = (Key::accepted(id), acceptance.request.as_ref());
        let may_be_resent = request.is_some_and(|it| !it.request_id.is_empty());
        if may_be_resent {
            // Its work may be gone.
            let (answer, mark) = (Key::answer(id), Key::ended(id));
            match tokio::try_join!(self.bus.read_from_leader(&answer), self.bus.read(&mark))? {
                (_, Some(_)) => return Err(was_deleted()),
                (Some(answer), None) => return Ok(Written::Existing(answer)),
                (None, None) => {}
            }
        }
        let queue = match request.map_or("", |it| &it.domain) {
            "" => Queue::Unrouted,
            domain => Queue::Domain(domain.to_owned()),
        };
        let place = match self.enter(id, queue, &caller.user) {
            Err(refusal) if may_be_resent => {
                return self.bus.read_confirmed(&key).await?.map(Written::Existing).ok_or(refusal);
            }
            place => place?,
        };
        self.admit(caller, Some(id)).await?;
        self.watch(place, self.time_for(acceptance)).await?;
        Ok(self.bus.write(&key, acceptance).await?)
    }

    /// Fills in what the request leaves open, and checks it against the context.
    pub async fn acceptance(
        &self,
        caller: Caller,
        mut request: AskRequest,
    ) -> Result<Acceptance, ApiError> {
        let pointers = self.pointers_for(&caller, &request.context_commit).await?;
        let context = self.contexts.get(&pointers).await?;
        crate::metric_query::complete(&context, &caller, &mut request)?;
        let open: Vec<&str> = context.domains_of(&caller).iter().map(|it| &*it.name).collect();
        if !request.domain.is_empty() && !open.contains(&request.domain.as_str()) {
            let message = format!(
                "You can ask no domain {:?}. Yours are: {}.",
                request.domain,
                open.join(", ")
            );
            return Err(ApiError::new(Code::UnknownDomain, message));
        }

        let now = Timestamp::now();
        let as_of = if request.as_of.is_empty() { Ok(now) } else { request.as_of.parse() };
        let as_of = as_of.map_err(|_| {
            ApiError::invalid("asOf must be RFC 3339, such as 2026-03-01T12:00:00Z.")
        })?;
        let zone = if request.timezone.is_empty() {
            &context.settings.timezone
        } else {
            &request.timezone
        };
        // The zone's own spelling, since ClickHouse minds letter case.
        let zone =
            jiff::tz::TimeZone::get(zone).ok().and_then(|zone| zone.iana_name().map(str::to_owned));
        request.timezone = zone.ok_or_else(|| {
            ApiError::invalid("timezone must be an IANA name, such as Europe/Paris.")
        })?;
        request.as_of = as_of.to_string();

        Ok(Acceptance {
            request: Some(request),
            caller: Some(caller),
            accepted_at_ms: now.as_millisecond(),
            deadline_ms: (now + self.config.deadline).as_millisecond(),
            context: Some(pointers),
            ..Default::default()
        })
    }

    async fn pointers_for(&self, caller: &Caller, commit: &str) -> Result<Pointers, ApiError> {
        if commit.is_empty() {
            return Ok(self.bus.pointers().await?);
        }
        if !caller.is_admin() {
            return Err(ApiError::admins_only("contextCommit"));
        }
        self.contexts.pointers_to(commit).await?.ok_or_else(|| {
            let message = "No bundle is stored for that commit. Store it with `plumbline context publish --store-only`.";
            ApiError::new(Code::UnknownCommit, message)
        })
    }
}

fn was_deleted() -> ApiError {
    ApiError::not_found("That requestId's answer was deleted. Send a new one.")
}

pub fn check(request: &AskRequest) -> Result<(), ApiError> {
    let query_bytes = request.metric_query.as_ref().map_or(0, Message::encoded_len);
    if request.message.len() + query_bytes > MOST_QUESTION_BYTES {
        return Err(ApiError::new(Code::TooLarge, "A question may be at most 32 KiB."));
    }
    if request.message.trim().is_empty() && request.metric_query.is_none() {
        return Err(ApiError::invalid("message is empty. Put the question in it."));
    }
    let AskRequest { request_id, conversation_id, domain, model, .. } = request;
    if [request_id, conversation_id, domain, model].iter().any(|id| !is_id(id)) {
        return Err(ApiError::invalid(
            "requestId, conversationId, domain and model may be at most 256 bytes, with no NUL.",
        ));
    }
    if !request.follows.is_empty() && !plumbline_bus::is_question_id(&request.follows) {
        return Err(ApiError::invalid("follows must be an answer's id."));
    }
    if !request.channel.is_empty() && !CHANNELS.contains(&request.channel.as_str()) {
        return Err(ApiError::invalid(format!("channel must be one of {}.", CHANNELS.join(", "))));
    }
    if !model.is_empty() && !plumbline_llm::is_listed(model)? {
        let message = format!(
            "The model {model:?} is not offered. The operator lists models in LLM_EXTRA_MODELS."
        );
        return Err(ApiError::new(Code::UnknownModel, message));
    }
    Ok(())
}
