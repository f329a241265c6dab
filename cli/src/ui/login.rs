//! Keeps the machine's other users out. The link carries a token, which then lives in a cookie.

use std::net::SocketAddr;

use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use itertools::Itertools;
use magesnap_server::token::Token;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;

#[derive(Clone)]
pub struct Login {
    token: Token,
    address: SocketAddr,
}

#[derive(Deserialize)]
struct InLink {
    token: String,
}

impl Login {
    pub fn new(token: Token, address: SocketAddr) -> Self {
        Self { token, address }
    }

    pub fn link(&self) -> String {
        format!("http://{}/?token={}", self.address, self.escaped_token())
    }

    fn escaped_token(&self) -> String {
        utf8_percent_encode(&self.token.to_string(), NON_ALPHANUMERIC).to_string()
    }

    /// A host's ports share their cookies, and two pages may run at once.
    fn cookie_name(&self) -> String {
        format!("magesnap-{}", self.address.port())
    }

    fn is_in_cookie(&self, headers: &HeaderMap) -> bool {
        let lines = headers.get_all(header::COOKIE).iter().map(|line| line.as_bytes());
        lines.flat_map(|line| line.split(|byte| *byte == b';')).any(|cookie| {
            let cookie = str::from_utf8(cookie).ok().and_then(|it| it.trim().split_once('='));
            cookie.is_some_and(|(name, value)| {
                name == self.cookie_name()
                    && self.token.matches(&percent_decode_str(value).decode_utf8_lossy())
            })
        })
    }
}

pub async fn demand(State(login): State<Login>, request: Request, next: Next) -> Response {
    let (uri, headers) = (request.uri(), request.headers());
    if Query::<InLink>::try_from_uri(uri).is_ok_and(|link| login.token.matches(&link.token)) {
        // The token leaves the address, which people copy. The first visit comes from a file, and
        // browsers would send no `Strict` cookie after that.
        let (name, value) = (login.cookie_name(), login.escaped_token());
        let cookie = format!("{name}={value}; Path=/; HttpOnly; SameSite=Lax");
        let pairs = uri.query().unwrap_or_default().split('&');
        let query = pairs.filter(|pair| !pair.starts_with("token=")).join("&");
        let path = uri.path().trim_start_matches(['/', '\\']);
        let page = format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" });
        return ([(header::SET_COOKIE, cookie)], Redirect::to(&page)).into_response();
    }
    if login.is_in_cookie(headers) || login.token.authorizes(headers) {
        return next.run(request).await;
    }
    let advice = "Open the link that `magesnap ui` printed: it holds the token.\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}
