//! Hands a request to rmcp, which takes one message at a time.

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use serde_json::Value;

use crate::mcp::{Handler, batch};

pub const MAX_BODY_BYTES: usize = 4 << 20;
const VERSION_HEADER: HeaderName = HeaderName::from_static("mcp-protocol-version");

pub type Protocol = StreamableHttpService<Handler, NeverSessionManager>;

pub async fn answer(protocol: &Protocol, request: Request) -> Response {
    // The header came with the version that dropped batches.
    let version = request.headers().get(VERSION_HEADER);
    if version.is_some_and(|version| version != batch::VERSION.as_str()) {
        return protocol.handle(request).await.into_response();
    }
    let (head, body) = request.into_parts();
    let body = match Bytes::from_request(Request::from_parts(head.clone(), body), &()).await {
        Ok(body) => body,
        Err(refusal) => return refusal.into_response(),
    };
    match batch::members(&body) {
        None => protocol.handle(Request::from_parts(head, Body::from(body))).await.into_response(),
        Some(Err(refusal)) => json(StatusCode::BAD_REQUEST, &refusal),
        Some(Ok(members)) => answer_each(protocol, &head, members).await,
    }
}

async fn answer_each(protocol: &Protocol, head: &Parts, members: Vec<Value>) -> Response {
    let mut replies = Vec::new();
    for member in members {
        let request = Request::from_parts(head.clone(), Body::from(member.to_string()));
        let (reply_head, reply) = protocol.handle(request).await.into_response().into_parts();
        let reply = to_bytes(reply, usize::MAX).await.unwrap_or_default();
        match serde_json::from_slice(&reply) {
            Ok(reply) => replies.push(reply),
            Err(_) if reply_head.status == StatusCode::ACCEPTED => {}
            // A refusal of the headers, which all members share.
            Err(_) => return Response::from_parts(reply_head, reply.into()),
        }
    }
    if replies.is_empty() {
        return StatusCode::ACCEPTED.into_response();
    }
    json(StatusCode::OK, &Value::Array(replies))
}

fn json(status: StatusCode, body: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}
