//! Serves one connection until it ends or runs out of time.

use std::convert::Infallible;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use hyper::Request;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::listener::Limits;
use crate::listener::activity::{Activity, Exchange};
use crate::listener::body::{Arriving, Leaving};

/// Room for a token that lists hundreds of groups. It bounds what a half-sent request can hold.
const MOST_HEAD_BYTES: u32 = 48 * 1024;

pub(crate) async fn serve(
    socket: TcpStream,
    app: Router,
    activity: Arc<Activity>,
    limits: Limits,
    shutdown: CancellationToken,
) {
    let app = TowerToHyperService::new(app);
    let service = service_fn(|request: Request<Incoming>| {
        let exchange = Exchange::begin(activity.clone());
        let mut request = request.map(|body| Arriving::new(Body::new(body), limits.request));
        request.extensions_mut().insert(exchange.clone());
        let response = app.call(request);
        async move { Ok::<_, Infallible>(response.await?.map(|body| Leaving::new(body, exchange))) }
    });
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().max_buf_size(MOST_HEAD_BYTES as usize);
    builder.http2().max_header_list_size(MOST_HEAD_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), service));
    let mut no_request = pin!(async {
        sleep(limits.request).await;
        if activity.has_had_request() {
            pending().await
        }
    });
    // The connection comes first, so that a request which has arrived is never late.
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = &mut no_request => return,
        () = activity.idle_for(limits.idle) => {}
        () = shutdown.cancelled() => {}
    }
    connection.as_mut().graceful_shutdown();
    tokio::select! {
        biased;
        _ = connection => {}
        () = no_request => {}
        () = activity.idle_for(limits.idle * 2) => {}
    }
}
