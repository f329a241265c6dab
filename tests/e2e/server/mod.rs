//! The server as its clients and its operator meet it, whatever the tool.

mod http;
mod odd_clients;
mod protocol;
mod serving;
mod short_answers;
mod soak;
