//! The tools that give what Magento makes of the files in `etc/`.

mod declarations;
mod di;
mod entry_points;
mod php_rules;
mod plugin_order;
mod schema;
mod store_config;
