//! JSON-RPC batches, which one version of the protocol has and rmcp has not.

use itertools::Itertools;
use rmcp::ErrorData;
use rmcp::model::{JsonRpcError, ProtocolVersion, RequestId};
use serde_json::{Value, json};

pub const VERSION: ProtocolVersion = ProtocolVersion::V_2025_03_26;
const MAX_MEMBERS: usize = 100;

/// The messages of a batch, or the reply that refuses it. Nothing for a text that is no batch.
pub fn members(text: &[u8]) -> Option<Result<Vec<Value>, Value>> {
    let members: Vec<Value> = serde_json::from_slice(text).ok()?;
    let requests = || members.iter().filter(|member| member["method"].is_string());
    let fault = if !(1..=MAX_MEMBERS).contains(&members.len()) {
        format!("A batch holds 1 to {MAX_MEMBERS} messages.")
    } else if requests().any(|request| request["method"] == "initialize") {
        "A batch cannot hold `initialize`.".to_owned()
    } else if !requests().filter_map(|request| request.get("id")).all_unique() {
        "Each request of a batch needs an id of its own.".to_owned()
    } else {
        return Some(Ok(members));
    };
    Some(Err(refusal(None, ErrorData::invalid_request(fault, None))))
}

pub(super) fn refusal(id: Option<RequestId>, error: ErrorData) -> Value {
    json!(JsonRpcError::new(id, error))
}
