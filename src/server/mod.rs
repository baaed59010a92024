//! The gRPC sidecar: starts, serves, drains.
//!
//! A call passes [`admit`], which bounds its memory and time, then [`api`], which asks the [`Guard`] and tells
//! [`telemetry`]. No call waits for a log reader or a collector, and a call that fails has checked nothing.

mod admit;
mod api;
mod listen;
mod ops;
mod options;
mod reload;
mod routes;
mod telemetry;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arc_swap::ArcSwap;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::oneshot;
use tokio::time::sleep;
use tonic::transport::Server;
use tonic_health::ServingStatus;

use self::admit::Limits;
use self::listen::Listener;
pub(crate) use self::options::Options;
use self::reload::PolicyFile;
use self::routes::Routes;
use self::telemetry::Telemetry;
use crate::Guard;

/// With the ten seconds of flushing, this fits Kubernetes' default grace period of thirty.
const DRAIN_LIMIT: Duration = Duration::from_secs(15);
/// Finds a peer that vanished, so that its calls free what they hold.
const PING_INTERVAL: Duration = Duration::from_secs(60);

/// What all calls share.
struct Sidecar {
    guard: ArcSwap<Guard>,
    limits: Limits,
    telemetry: Telemetry,
    ready: AtomicBool,
}

/// Why the process cannot serve.
#[derive(Debug, thiserror::Error)]
enum Fatal {
    #[error("{0}")]
    Policy(String),
    #[error("error: cannot listen on {address}: {cause}")]
    Listen { address: String, cause: io::Error },
    #[error("error: {0}")]
    System(#[from] io::Error),
    #[error("error: {0}")]
    Reflection(#[from] tonic_reflection::server::Error),
    #[error("error: {0}")]
    Transport(#[from] tonic::transport::Error),
}

pub(crate) fn serve(options: Options) -> ExitCode {
    match run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fatal) => {
            let _ = writeln!(io::stderr(), "{}", fatal.to_string().trim_end());
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Fatal> {
    let (guard, file) = PolicyFile::load(options.policy.as_deref()).map_err(Fatal::Policy)?;
    reload::give_back_freed_memory();
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(options.threads()).enable_all().build()?;
    let entered = runtime.enter();
    let signals = Signals::catch()?;
    let api = Listener::bind(&options.listen)?;
    let ops = options.ops_listen.as_deref().map(listen::tcp).transpose()?;

    let telemetry = Telemetry::start(!options.no_log_content)?;
    telemetry.metrics.policy_in_force(guard.policy_digest());
    tracing::info!(
        event = "started",
        version = env!("CARGO_PKG_VERSION"),
        listen = api.address(),
        ops_listen = ops.as_ref().and_then(|ops| ops.local_addr().ok()).map(|address| address.to_string()),
        policy_digest = guard.policy_digest(),
        threads = options.threads(),
    );
    api.warn_if_exposed();
    let sidecar = Arc::new(Sidecar {
        guard: ArcSwap::from_pointee(guard),
        limits: Limits::new(options),
        telemetry,
        ready: AtomicBool::new(true),
    });
    if let Some(file) = file {
        file.watch(Arc::clone(&sidecar))?;
    }
    if let Some(listener) = ops {
        runtime.spawn(ops::serve(listener, Arc::clone(&sidecar)));
    }

    let served = runtime.block_on(serve_until_signal(api, &sidecar, signals, options.shutdown_delay));
    // The span exporter's connection lives on the runtime, so the runtime goes last.
    sidecar.telemetry.flush();
    drop(entered);
    runtime.shutdown_background();
    served
}

async fn serve_until_signal(
    listener: Listener,
    sidecar: &Arc<Sidecar>,
    mut signals: Signals,
    delay: Duration,
) -> Result<(), Fatal> {
    let (routes, health) = Routes::new(sidecar)?;
    health.set_service_status(api::SERVICE, ServingStatus::Serving).await;
    let server = Server::builder()
        .initial_stream_window_size(admit::STREAM_WINDOW)
        .initial_connection_window_size(sidecar.limits.connection_window())
        .http2_keepalive_interval(Some(PING_INTERVAL));
    let (close, closed) = oneshot::channel::<()>();

    let stop = async {
        signals.next().await;
        sidecar.ready.store(false, Ordering::Relaxed);
        tracing::info!(event = "stopping", delay_seconds = delay.as_secs_f64());
        tokio::select! { () = sleep(delay) => {}, () = signals.next() => {} }
        for service in ["", api::SERVICE] {
            health.set_service_status(service, ServingStatus::NotServing).await;
        }
        drop(close);
        // tonic waits for connections to close, which a health watch or a silent client puts off for ever.
        tokio::select! {
            () = sidecar.limits.drained() => {}
            () = sleep(DRAIN_LIMIT) => tracing::warn!(event = "drain_cut_short"),
            () = signals.next() => tracing::warn!(event = "drain_cut_short"),
        }
    };
    tokio::select! {
        served = listener.serve(server, routes, async { closed.await.unwrap_or_default() }) => Ok(served?),
        () = stop => Ok(()),
    }
}

struct Signals {
    terminate: Signal,
    interrupt: Signal,
}

impl Signals {
    fn catch() -> io::Result<Self> {
        Ok(Self { terminate: signal(SignalKind::terminate())?, interrupt: signal(SignalKind::interrupt())? })
    }

    async fn next(&mut self) {
        tokio::select! { _ = self.terminate.recv() => {}, _ = self.interrupt.recv() => {} }
    }
}
