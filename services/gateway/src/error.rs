//! Errors are classed once, then mapped to HTTP and gRPC.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use plumbline_proto::Error;
use serde_json::json;
use tonic::{Code, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Invalid,
    Unauthenticated,
    Forbidden,
    NotFound,
    NotYet,
    TooLarge,
    /// Over a limit, for this many seconds more.
    Limited(u32),
    Unavailable,
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct ApiError {
    class: Class,
    pub error: Error,
}

impl ApiError {
    pub fn new(class: Class, code: &str, message: impl Into<String>) -> Self {
        Self { class, error: Error::new(code, message) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Class::Invalid, "INVALID_REQUEST", message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Class::NotFound, "NOT_FOUND", message)
    }

    pub fn admins_only(what: &str) -> Self {
        Self::new(Class::Forbidden, "FORBIDDEN", format!("{what} needs the admin role."))
    }

    pub fn is(&self, class: Class) -> bool {
        self.class == class
    }

    /// Tells the request's span. Whatever sends an error to a client calls this, since gRPC, MCP and
    /// event streams send it under HTTP 200.
    pub fn note(&self) {
        plumbline_runtime::telemetry::Span::with_current(|span| {
            match self.codes().0.is_server_error() {
                true => span.fail(&self.error.code),
                false => span.refuse(&self.error.code),
            }
        });
    }

    fn codes(&self) -> (StatusCode, Code) {
        match self.class {
            Class::Invalid => (StatusCode::BAD_REQUEST, Code::InvalidArgument),
            Class::Unauthenticated => (StatusCode::UNAUTHORIZED, Code::Unauthenticated),
            Class::Forbidden => (StatusCode::FORBIDDEN, Code::PermissionDenied),
            Class::NotFound => (StatusCode::NOT_FOUND, Code::NotFound),
            Class::NotYet => (StatusCode::CONFLICT, Code::FailedPrecondition),
            Class::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, Code::ResourceExhausted),
            Class::Limited(_) => (StatusCode::TOO_MANY_REQUESTS, Code::ResourceExhausted),
            Class::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, Code::Unavailable),
            Class::TimedOut => (StatusCode::GATEWAY_TIMEOUT, Code::DeadlineExceeded),
        }
    }
}

/// Another service's refusal or failure.
impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let class = match error.code.as_str() {
            "TABLE_NOT_ALLOWED" | "ACCESS_DENIED" => Class::Forbidden,
            "SQL_TOO_LARGE" => Class::TooLarge,
            "SOURCE_UNAVAILABLE" | "UNAVAILABLE" | plumbline_proto::NEWER_FORMAT => {
                Class::Unavailable
            }
            plumbline_bus::STORAGE_FULL => Class::Unavailable,
            "TIMEOUT" => Class::TimedOut,
            _ => Class::Invalid,
        };
        Self { class, error }
    }
}

/// A failure of the bus. Its detail goes to the log, not to the client.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast::<Error>().map(Self::from).unwrap_or_else(|error| {
            tracing::error!(error = format!("{error:#}"), "a request failed");
            let message = "A part of Plumbline is unavailable. Send the request again, with the same requestId.";
            Self::new(Class::Unavailable, "UNAVAILABLE", message)
        })
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        self.note();
        let mut response = (self.codes().0, Json(json!({ "error": self.error }))).into_response();
        let hint = match self.class {
            Class::Unauthenticated => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            Class::Unavailable | Class::NotYet => Some((header::RETRY_AFTER, 1.into())),
            Class::Limited(seconds) => Some((header::RETRY_AFTER, seconds.into())),
            _ => None,
        };
        response.headers_mut().extend(hint);
        response
    }
}

impl From<ApiError> for Status {
    fn from(error: ApiError) -> Self {
        error.note();
        let mut status = Self::new(error.codes().1, error.error.to_string());
        if let Class::Limited(seconds) = error.class {
            status.metadata_mut().insert("retry-after", seconds.into());
            // gRPC's own retry policies obey this one.
            status.metadata_mut().insert("grpc-retry-pushback-ms", (seconds * 1000).into());
        }
        status
    }
}
