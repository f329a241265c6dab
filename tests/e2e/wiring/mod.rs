//! The tools that give what Magento makes of the files in `etc/`.

mod composer_patches;
mod cron;
mod declarations;
mod di;
mod entry_points;
mod etc_files;
mod extension_config;
mod graphql_clients;
mod limits;
mod overview;
mod php_rules;
mod plugin_order;
mod releases;
mod schema;
mod store_config;
