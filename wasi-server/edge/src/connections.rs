//! Accepts connections until the process is told to stop, and then lets their requests finish.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;

use crate::edge::Edge;

/// How long a connection may be idle, or take over a request's headers.
const HEADER_TIME: Duration = Duration::from_secs(30);

/// Accepting fails when the process is out of file descriptors, which passes as connections close.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub async fn serve(listener: TcpListener, edge: Arc<Edge>) -> Result<()> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let (address, open) = (listener.local_addr()?, GracefulShutdown::new());
    tracing::info!(%address, "listening");
    println!("http://{address}");
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
            Ok(stream) => {
                let edge = edge.clone();
                let service = service_fn(move |request| {
                    let edge = edge.clone();
                    async move { Ok::<_, Infallible>(edge.handle(request).await) }
                });
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
                tokio::spawn(open.watch(http.serve_connection(TokioIo::new(stream), service)));
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listener);
    tracing::info!(connections = open.count(), "stopping");
    let again = stop_signal()?;
    tokio::select! {
        () = open.shutdown() => Ok(()),
        () = tokio::time::sleep(edge.longest_request()) => Ok(()),
        // Nothing that was acknowledged is lost, so a second signal need not wait for the sandboxes.
        () = again => std::process::exit(1),
    }
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
