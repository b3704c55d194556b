//! An error as a client gets it. [`statuses`] is the one mapping of codes to HTTP and gRPC.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use plumbline_proto::{Code, Error};
use serde_json::json;
use tonic::{Code as Grpc, Status};

const INVALID: (StatusCode, Grpc) = (StatusCode::BAD_REQUEST, Grpc::InvalidArgument);

fn statuses(code: Code) -> (StatusCode, Grpc) {
    use Code::*;
    match code {
        Unauthenticated | SignInFailed => (StatusCode::UNAUTHORIZED, Grpc::Unauthenticated),
        Forbidden | NotAdmitted | AccessDenied | TableNotAllowed | ChannelNotListed
        | WebhookNotListed => (StatusCode::FORBIDDEN, Grpc::PermissionDenied),
        NotFound | HistoryOff => (StatusCode::NOT_FOUND, Grpc::NotFound),
        NotAnsweredYet | Running | Changed => (StatusCode::CONFLICT, Grpc::FailedPrecondition),
        TooLarge | SqlTooLarge => (StatusCode::PAYLOAD_TOO_LARGE, Grpc::ResourceExhausted),
        Overloaded | RateLimit | TokenLimit | StorageLimit => {
            (StatusCode::TOO_MANY_REQUESTS, Grpc::ResourceExhausted)
        }
        Unavailable | SourceUnavailable | StorageFull | NewerFormat | GroupsUnknown => {
            (StatusCode::SERVICE_UNAVAILABLE, Grpc::Unavailable)
        }
        Timeout => (StatusCode::GATEWAY_TIMEOUT, Grpc::DeadlineExceeded),
        _ => INVALID,
    }
}

#[derive(Clone, Debug)]
pub struct ApiError {
    pub error: Error,
    statuses: (StatusCode, Grpc),
    /// For a caller who is over a limit, the seconds until they may try again.
    pub retry_after: Option<u32>,
}

impl ApiError {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { error: Error::new(code, message), statuses: statuses(code), retry_after: None }
    }

    pub fn limited(code: Code, seconds: u32, message: impl Into<String>) -> Self {
        Self { retry_after: Some(seconds), ..Self::new(code, message) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidRequest, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn admins_only(what: &str) -> Self {
        Self::new(Code::Forbidden, format!("{what} needs the admin role."))
    }

    pub fn is(&self, code: Code) -> bool {
        self.error.code == code
    }

    /// Tells the request's span. Whatever sends an error to a client calls this, since gRPC, MCP and
    /// event streams send it under HTTP 200.
    pub fn note(&self) {
        plumbline_runtime::telemetry::Span::with_current(|span| {
            match self.statuses.0.is_server_error() {
                true => span.fail(&self.error.code),
                false => span.refuse(&self.error.code),
            }
        });
    }
}

/// Another service's refusal or failure.
impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let statuses = match statuses(error.code()) {
            // These speak of the caller's own sign-in, route and limits, which another service
            // knows nothing of.
            (
                StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND | StatusCode::TOO_MANY_REQUESTS,
                _,
            ) => INVALID,
            statuses => statuses,
        };
        Self { error: Error { reason: None, table: None, ..error }, statuses, retry_after: None }
    }
}

/// A failure of the bus. Its detail goes to the log, not to the client.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast::<Error>().map(Self::from).unwrap_or_else(|error| {
            tracing::error!(error = format!("{error:#}"), "a request failed");
            let message = "A part of Plumbline is unavailable. Send the request again, with the same requestId.";
            Self::new(Code::Unavailable, message)
        })
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        self.note();
        let mut response = (self.statuses.0, Json(json!({ "error": self.error }))).into_response();
        let hint = match self.statuses.0 {
            StatusCode::UNAUTHORIZED => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::CONFLICT => {
                Some((header::RETRY_AFTER, 1.into()))
            }
            _ => self.retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into())),
        };
        response.headers_mut().extend(hint);
        response
    }
}

impl From<ApiError> for Status {
    fn from(error: ApiError) -> Self {
        error.note();
        let mut status = Self::new(error.statuses.1, error.error.to_string());
        if let Some(seconds) = error.retry_after {
            status.metadata_mut().insert("retry-after", seconds.into());
            // gRPC's own retry policies obey this one.
            status.metadata_mut().insert("grpc-retry-pushback-ms", (seconds * 1000).into());
        }
        status
    }
}
