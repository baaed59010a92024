//! Binds the sockets. Only a socket file that nothing listens on is ever replaced.

mod authority;
mod connection;

use std::convert::Infallible;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use axum::serve::ListenerExt;
use futures_util::{Stream, StreamExt, stream};
use tokio::net::{TcpListener, TcpSocket, UnixListener};
use tonic::transport::Server;

use self::authority::AnyAuthority;
use self::connection::Connection;
use super::Fatal;
use super::routes::Routes;

/// Room for a burst of new clients.
const BACKLOG: u32 = 1024;

pub(super) enum Listener {
    Tcp(TcpListener, SocketAddr),
    Unix(UnixListener, PathBuf),
}

impl Listener {
    pub(super) fn bind(address: &str) -> Result<Self, Fatal> {
        let Some(path) = address.strip_prefix("unix://").or_else(|| address.strip_prefix("unix:")) else {
            let listener = tcp(address)?;
            let bound = listener.local_addr()?;
            return Ok(Self::Tcp(listener, bound));
        };
        let listener = unix(Path::new(path)).map_err(|cause| Fatal::Listen { address: address.to_owned(), cause })?;
        Ok(Self::Unix(listener, path.into()))
    }

    /// With the port that the system chose, where 0 was asked for.
    pub(super) fn address(&self) -> String {
        match self {
            Self::Tcp(_, address) => address.to_string(),
            Self::Unix(_, path) => format!("unix:{}", path.display()),
        }
    }

    pub(super) fn warn_if_exposed(&self) {
        if matches!(self, Self::Tcp(_, address) if !address.ip().to_canonical().is_loopback()) {
            tracing::warn!(
                event = "listening_beyond_loopback",
                listen = self.address(),
                "The API has no authentication: whoever can reach it can claim any identity."
            );
        }
    }

    /// Serves until `closed`, then until every connection has ended.
    pub(super) async fn serve(
        self,
        server: Server,
        routes: Routes,
        closed: impl Future<Output = ()>,
    ) -> Result<(), tonic::transport::Error> {
        let (connections, path) = match self {
            Self::Tcp(listener, _) => {
                let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap_or_default());
                (sockets(listener).map(Connection::new).boxed(), None)
            }
            Self::Unix(listener, path) => {
                (sockets(listener).map(AnyAuthority::new).map(Connection::new).boxed(), Some(path))
            }
        };
        let closed = async {
            closed.await;
            // Removed while it is still ours: a successor may bind the path during the drain.
            let _ = path.map(fs::remove_file);
        };
        server.serve_with_incoming_shutdown(routes, connections.map(Ok::<_, Infallible>), closed).await
    }
}

/// axum's `accept` pauses when file descriptors run out, where tonic's would spin.
fn sockets<L: axum::serve::Listener>(listener: L) -> impl Stream<Item = L::Io> {
    stream::unfold(listener, |mut listener| async move { Some((listener.accept().await.0, listener)) })
}

pub(super) fn tcp(address: &str) -> Result<TcpListener, Fatal> {
    let bind = || {
        let listener = std::net::TcpListener::bind(address).map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => io::Error::other("expected HOST:PORT, such as 127.0.0.1:50051"),
            _ => error,
        })?;
        listener.set_nonblocking(true)?;
        TcpSocket::from_std_stream(std::os::fd::OwnedFd::from(listener).into()).listen(BACKLOG)
    };
    bind().map_err(|cause| Fatal::Listen { address: address.to_owned(), cause })
}

fn unix(path: &Path) -> io::Result<UnixListener> {
    if path.as_os_str().is_empty() {
        return Err(io::Error::other("expected a path after unix:"));
    }
    if let Ok(found) = fs::symlink_metadata(path) {
        if !found.file_type().is_socket() {
            return Err(io::Error::other("the path exists and is not a socket"));
        }
        if UnixStream::connect(path).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused) {
            fs::remove_file(path)?;
        }
    }
    let listener = UnixListener::bind(path)?;
    // The agent's container runs as another user. The folder decides who can reach the socket.
    fs::set_permissions(path, Permissions::from_mode(0o666))?;
    Ok(listener)
}
