//! Tools over the ways into the code: events, URLs, the APIs and cron.

pub mod find_api;
pub mod find_controller;
pub mod find_cron;
pub mod find_graphql;
pub mod find_observer;

use magesnap_analysis::config::Implementation;

use crate::answer::{Render, Text, json};

json::objects! { Implementation { class, declared_in, signature, ..place } }

impl Render for Implementation {
    fn write(&self, out: &mut Text) {
        let built = if self.is_replacement { format!("{}::", self.class) } else { String::new() };
        let inherited = if self.declared_in == self.class { "" } else { ", inherited" };
        out.new_fact(format_args!("runs {built}{}{inherited}", self.signature), &self.place);
    }
}
