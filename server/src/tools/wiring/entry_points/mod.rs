//! Tools over the ways into the code: events, URLs, the APIs and cron.

pub mod find_api;
pub mod find_controller;
pub mod find_cron;
pub mod find_graphql;
pub mod find_observer;
