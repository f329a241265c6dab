//! MCP over Streamable HTTP. No request depends on another, so any replica can answer any of them.

mod batches;
mod connections;
mod options;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;

use self::connections::Connections;
pub use self::options::HttpOptions;
use crate::environment;
use crate::mcp::{self, Handler};
use crate::service::TIME_LIMIT;
use crate::token::Token;

/// The requests whose bodies may be in memory. Others wait for their turn.
const MAX_REQUESTS: usize = 64;
/// For a request's turn, its body and its call together.
const REQUEST_TIME: Duration = TIME_LIMIT.saturating_add(Duration::from_secs(15));
/// For the calls under way at a stop. Kubernetes kills a pod after 30 s.
const PARTING_TIME: Duration = Duration::from_secs(20);

/// Where to listen and whom to answer.
pub struct Endpoint {
    address: SocketAddr,
    token: Token,
    /// Made at this start, so clients must be told it.
    token_is_new: bool,
    hosts: Vec<String>,
}

struct Gate {
    token: Token,
    turns: Semaphore,
    protocol: batches::Protocol,
}

impl Endpoint {
    /// Serves until the process is asked to stop, and then finishes the calls under way.
    pub fn serve(self, handler: Handler) -> io::Result<()> {
        let runtime = mcp::runtime()?;
        let served = runtime.block_on(self.listen(handler));
        runtime.shutdown_background();
        served
    }

    async fn listen(self, handler: Handler) -> io::Result<()> {
        let stop_request = environment::stop_request()?;
        let listener = TcpListener::bind(self.address).await.map_err(|cause| {
            io::Error::other(format!("cannot listen on {}: {cause}", self.address))
        })?;
        writeln!(io::stderr(), "Listening on http://{}/mcp", listener.local_addr()?).ok();
        if self.token_is_new {
            writeln!(io::stderr(), "Clients must send Authorization: Bearer {}", self.token).ok();
        }

        let (stopping, stopped) = oneshot::channel();
        let server = axum::serve(Connections::new(listener), self.routes(handler));
        let server = server.with_graceful_shutdown(async {
            stopped.await.ok();
        });
        let server = tokio::spawn(server.into_future());
        stop_request.await;
        stopping.send(()).ok();
        timeout(PARTING_TIME, server).await.ok();
        Ok(())
    }

    fn routes(self, handler: Handler) -> Router {
        // A web page must reach the server neither from its own origin nor by rebinding its name.
        let origins = ["http", "https"]
            .iter()
            .flat_map(|scheme| self.hosts.iter().map(move |host| format!("{scheme}://{host}:*")));
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(batches::MAX_BODY_BYTES)
            .with_allowed_origins(origins)
            .with_allowed_hosts(&self.hosts);
        let protocol =
            StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config);
        let gate = Gate { token: self.token, turns: Semaphore::new(MAX_REQUESTS), protocol };
        Router::new()
            .route("/mcp", any(answer).layer(DefaultBodyLimit::max(batches::MAX_BODY_BYTES)))
            // Probes have no token and name the pod's address, so this route tells nothing more.
            .route("/health", get(async || "ok\n"))
            .fallback(async || (StatusCode::NOT_FOUND, "MCP is served at /mcp.\n"))
            .with_state(Arc::new(gate))
    }
}

async fn answer(State(gate): State<Arc<Gate>>, request: Request) -> Response {
    if !gate.token.authorizes(request.headers()) {
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        let advice = "Send the server's token as `Authorization: Bearer TOKEN`.\n";
        return (StatusCode::UNAUTHORIZED, challenge, advice).into_response();
    }
    let handle = async {
        let _turn = gate.turns.acquire().await;
        batches::answer(&gate.protocol, request).await
    };
    let too_late = |_| (StatusCode::SERVICE_UNAVAILABLE, "The request took too long.\n");
    timeout(REQUEST_TIME, handle).await.map_err(too_late).into_response()
}
