//! `plumbline.v1.AgentService`, with health and reflection.

use std::sync::Arc;

use futures::stream::{BoxStream, StreamExt, TryStreamExt};
use plumbline_proto::agent_service_server::{AgentService, AgentServiceServer};
use plumbline_proto::{
    Answer, AnswerRequest, AskRequest, Caller, ConfirmRequest, DeadLetter, DeadLetterList,
    DeadLetterRequest, DeadLettersRequest, Event, FeedbackReply, FeedbackRequest, MetricQuery,
    QueryRequest, Receipt, ReplayReport,
};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::Gateway;
use crate::answers::Question;
use crate::http::MOST_BODY_BYTES;
use crate::visitor::Visitor;

type Reply<T> = Result<Response<T>, Status>;
type EventStream = BoxStream<'static, Result<Event, Status>>;

struct Service(Arc<Gateway>);

pub async fn routes(gateway: Arc<Gateway>) -> anyhow::Result<axum::Router> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<AgentServiceServer<Service>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(plumbline_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let agent =
        AgentServiceServer::new(Service(gateway)).max_decoding_message_size(MOST_BODY_BYTES);
    Ok(Routes::new(agent)
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .into_axum_router())
}

impl Service {
    fn open<T>(&self, request: Request<T>) -> Result<(Caller, T), Status> {
        Ok((Visitor::caller(request.extensions())?, request.into_inner()))
    }

    async fn accept(&self, request: Request<AskRequest>) -> Result<Question, Status> {
        let (caller, request) = self.open(request)?;
        Ok(self.0.accept(caller, crate::accept::via("grpc", request)).await?)
    }

    async fn find(&self, request: Request<AnswerRequest>) -> Result<Question, Status> {
        let (caller, request) = self.open(request)?;
        Ok(self.0.question(&caller, &request.id).await?)
    }

    async fn stream(&self, question: &Question) -> Reply<EventStream> {
        Ok(Response::new(self.0.events(question).await?.map_err(Status::from).boxed()))
    }
}

#[tonic::async_trait]
impl AgentService for Service {
    type AskStreamStream = EventStream;
    type WatchAnswerStream = EventStream;

    async fn ask(&self, request: Request<AskRequest>) -> Reply<Answer> {
        Ok(Response::new(self.0.await_answer(&self.accept(request).await?).await?))
    }

    async fn ask_stream(&self, request: Request<AskRequest>) -> Reply<EventStream> {
        self.stream(&self.accept(request).await?).await
    }

    async fn watch_answer(&self, request: Request<AnswerRequest>) -> Reply<EventStream> {
        self.stream(&self.find(request).await?).await
    }

    async fn get_answer(&self, request: Request<AnswerRequest>) -> Reply<Answer> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.answer(&self.0.readable(&caller, &request.id).await?).await?))
    }

    async fn cancel(&self, request: Request<AnswerRequest>) -> Reply<Answer> {
        Ok(Response::new(self.0.cancel(&self.find(request).await?).await?))
    }

    async fn query(&self, request: Request<QueryRequest>) -> Reply<Receipt> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.query(caller, request).await?))
    }

    async fn query_metric(&self, request: Request<MetricQuery>) -> Reply<Receipt> {
        let (caller, query) = self.open(request)?;
        Ok(Response::new(self.0.query_metrics(caller, query).await?))
    }

    async fn replay(&self, request: Request<AnswerRequest>) -> Reply<ReplayReport> {
        let (caller, request) = self.open(request)?;
        let question = self.0.readable(&caller, &request.id).await?;
        Ok(Response::new(self.0.replay(caller, &question).await?))
    }

    async fn give_feedback(&self, request: Request<FeedbackRequest>) -> Reply<FeedbackReply> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.give_feedback(caller, request).await?))
    }

    async fn confirm(&self, request: Request<ConfirmRequest>) -> Reply<Receipt> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.confirm(caller, request).await?))
    }

    async fn list_dead_letters(
        &self,
        request: Request<DeadLettersRequest>,
    ) -> Reply<DeadLetterList> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.dead_letters(caller.try_into()?, request).await?))
    }

    async fn retry_dead_letter(&self, request: Request<DeadLetterRequest>) -> Reply<DeadLetter> {
        let (caller, request) = self.open(request)?;
        Ok(Response::new(self.0.retry_dead_letter(caller.try_into()?, &request.id).await?))
    }
}
