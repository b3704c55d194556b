//! From an HTTP request to checked values, with the API's own errors.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use bytes::Bytes;
use plumbline_proto::{Caller, Code};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Gateway;
use crate::admin::Admin;
use crate::error::ApiError;
use crate::visitor::Visitor;

pub struct Who(pub Caller);

impl FromRequestParts<Arc<Gateway>> for Who {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<Gateway>) -> Result<Self, ApiError> {
        Visitor::caller(&parts.extensions).map(Self)
    }
}

impl FromRequestParts<Arc<Gateway>> for Admin {
    type Rejection = ApiError;

    async fn from_request_parts(
        parts: &mut Parts,
        gateway: &Arc<Gateway>,
    ) -> Result<Self, ApiError> {
        Who::from_request_parts(parts, gateway).await?.0.try_into()
    }
}

pub fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// A protobuf message as JSON, whatever the content type says.
pub struct Message<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Message<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let Whole(body) = Whole::from_request(request, state).await?;
        message(serde_json::from_slice(&body).map_err(malformed)?).map(Self)
    }
}

pub fn message<T: DeserializeOwned>(mut fields: Map<String, Value>) -> Result<T, ApiError> {
    // Protobuf JSON reads null as absent; the generated code does not.
    fields.retain(|_, value| !value.is_null());
    serde_json::from_value(fields.into()).map_err(malformed)
}

pub fn malformed(error: serde_json::Error) -> ApiError {
    ApiError::invalid(format!("The body is not the JSON object that this route takes: {error}"))
}

/// The body, if it is within the route's limit.
pub struct Whole(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Whole {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let body = Bytes::from_request(request, state).await;
        body.map(Self).map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                ApiError::new(Code::TooLarge, "The body is too large.")
            }
            _ => ApiError::invalid(rejection.body_text()),
        })
    }
}

/// The query string. One that is wrong gets the same kind of refusal as a wrong body.
pub struct Options<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Options<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| ApiError::invalid(error.body_text()))
    }
}
