//! Cron jobs.

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// By name, which several groups may share.
pub const CRON_JOBS: Table<Vec<CronJob>> = Table::new(ROLE, "cron_jobs");

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct CronJob {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub group: String,
    #[n(2)]
    pub class: Option<String>,
    #[n(3)]
    pub method: Option<String>,
    #[n(4)]
    pub schedule: Option<String>,
    /// The setting whose value, if it has one, is used in place of `schedule`.
    #[n(5)]
    pub config_path: Option<String>,
    #[n(6)]
    pub place: Place,
    #[n(7)]
    pub scheduled_at: Option<Place>,
    #[n(8)]
    pub ineffective: Vec<Ineffective>,
}
