//! A request's body that must keep arriving, and a response's body that tells when it isn't read.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes};
use http_body::{Body as _, Frame, SizeHint};
use tokio::time::{Instant, Sleep, sleep};

use crate::listener::activity::Exchange;

/// A body that arrives more slowly than this runs out of time, however short its pauses.
const LEAST_BYTES_PER_SECOND: f64 = 4096.0;
/// A response is handed over in pieces, so that a slow client is seen to make progress.
const PIECE_BYTES: usize = 64 * 1024;

type Polled = Poll<Option<Result<Frame<Bytes>, axum::Error>>>;

pub(crate) struct Arriving {
    body: Body,
    longest_pause: Duration,
    /// Set when the application first reads the body.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Arriving {
    pub fn new(body: Body, longest_pause: Duration) -> Self {
        Self { body, longest_pause, deadline: None }
    }
}

impl http_body::Body for Arriving {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Polled {
        let Self { body, longest_pause, deadline } = self.get_mut();
        let deadline = deadline.get_or_insert_with(|| Box::pin(sleep(*longest_pause)));
        let Poll::Ready(frame) = Pin::new(body).poll_frame(context) else {
            ready!(deadline.as_mut().poll(context));
            let late = io::Error::new(io::ErrorKind::TimedOut, "the body arrived too slowly");
            return Poll::Ready(Some(Err(axum::Error::new(late))));
        };
        if let Some(data) = frame.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref()) {
            let earned = Duration::from_secs_f64(data.len() as f64 / LEAST_BYTES_PER_SECOND);
            let later = (deadline.deadline() + earned).min(Instant::now() + *longest_pause);
            deadline.as_mut().reset(later);
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

pub(crate) struct Leaving {
    body: Body,
    /// What is left of the body's last frame.
    rest: Bytes,
    exchange: Arc<Exchange>,
}

impl Leaving {
    pub fn new(body: Body, exchange: Arc<Exchange>) -> Self {
        exchange.set_unread(true);
        Self { body, rest: Bytes::new(), exchange }
    }

    fn next_piece(&mut self, context: &mut Context<'_>) -> Polled {
        if self.rest.is_empty() {
            match ready!(Pin::new(&mut self.body).poll_frame(context)?).map(Frame::into_data) {
                Some(Ok(data)) => self.rest = data,
                Some(Err(trailers)) => return Poll::Ready(Some(Ok(trailers))),
                None => return Poll::Ready(None),
            }
        }
        Poll::Ready(Some(Ok(Frame::data(self.rest.split_to(self.rest.len().min(PIECE_BYTES))))))
    }
}

impl http_body::Body for Leaving {
    type Data = Bytes;
    type Error = axum::Error;

    /// The server asks for more only when the client has made room for it.
    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Polled {
        let piece = self.next_piece(context);
        self.exchange.set_unread(piece.is_ready());
        piece
    }

    fn is_end_stream(&self) -> bool {
        self.rest.is_empty() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        let exact = self.body.size_hint().exact();
        exact.map_or_else(SizeHint::new, |size| SizeHint::with_exact(size + self.rest.len() as u64))
    }
}
