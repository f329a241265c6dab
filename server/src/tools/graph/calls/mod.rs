//! Tools that follow calls and events, in both directions.

pub mod find_callers;
pub mod find_event_dispatchers;
pub mod find_event_flow;
pub mod trace_call_chain;
