//! A local map of the shop for people, in which every name is a link.
//!
//! [`pages`] draw the typed values of `analysis` and `check` with the help of [`parts`]. They are
//! plain HTML with one style sheet and no script. The templates escape all that they are given, so
//! the shop's text stays text.

mod frame;
mod links;
mod login;
mod page;
mod pages;
mod parts;
mod subjects;
mod visit;

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use magesnap_server::environment;
use magesnap_server::service::Service;

pub use self::login::Login;
use self::visit::Parameters;

const POLICY: &str = "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; \
                      frame-ancestors 'none'";

/// Serves until the process is asked to stop.
pub fn serve(listener: std::net::TcpListener, service: Service, login: Login) -> Result<()> {
    listener.set_nonblocking(true)?;
    let routes = routes().layer(middleware::from_fn_with_state(login, login::demand));
    let routes = routes.layer(middleware::from_fn(guard)).with_state(Arc::new(service));
    let runtime = magesnap_server::mcp::runtime()?;
    let served = runtime.block_on(async {
        let stop_request = environment::stop_request()?;
        let server = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes);
        tokio::spawn(server.into_future());
        stop_request.await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}

fn routes() -> Router<Arc<Service>> {
    let style = async || ([(header::CONTENT_TYPE, "text/css")], include_str!("style.css"));
    Router::new().route("/", get(page)).route("/{*path}", get(page)).route("/style.css", get(style))
}

async fn page(
    State(service): State<Arc<Service>>,
    path: Option<Path<String>>,
    Query(parameters): Query<Parameters>,
) -> Response {
    let path = path.map(|Path(path)| path).unwrap_or_default();
    let draw = move || {
        let (status, markup) = frame::draw(&service, &path, parameters);
        (status, Html(markup.into_string())).into_response()
    };
    let fault = "This page hit a fault in magesnap; the terminal has the place.\n";
    let drawn = tokio::task::spawn_blocking(draw).await;
    drawn.unwrap_or_else(|_| (StatusCode::INTERNAL_SERVER_ERROR, fault).into_response())
}

/// A web page elsewhere must not read the shop by binding its own name to the loopback address.
async fn guard(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let host = host.and_then(|host| host.parse::<Authority>().ok());
    if !host.is_some_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.host())) {
        return (StatusCode::FORBIDDEN, "Open this page as localhost.\n").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
