//! The fixture shop with the modules of `tests/rivals`, which override one another.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Server, Shop, copy_tree};

pub const FIRST: &str = r"Rival\First\Worker";
pub const SECOND: &str = r"Rival\Second\Worker";

/// Asks that shop, which is indexed once.
pub fn rivals() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| with_rivals().serve());
    &SERVER
}

pub fn with_rivals() -> Shop {
    let shop = Shop::new();
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("rivals");
    copy_tree(&modules, &shop.root.join("app/code/Rival"));
    let switches =
        "'Rival_First' => 1,\n'Rival_Second' => 1,\n'Rival_Off' => 0,\n'Teahouse_Loyalty'";
    shop.edit("app/etc/config.php", "'Teahouse_Loyalty'", switches);
    shop
}

/// Some fields of each object in `list`, with a space between them and `-` for a null.
pub fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    fn text(value: &Value) -> String {
        match value {
            Value::Null => "-".to_owned(),
            Value::String(text) => text.clone(),
            Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(","),
            other => other.to_string(),
        }
    }
    let row = |item: &Value| Vec::from_iter(fields.iter().map(|it| text(&item[it]))).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

/// Those fields of the results of a question to [`rivals`].
#[track_caller]
pub fn results(tool: &str, arguments: Value, fields: &[&str]) -> Vec<String> {
    rows(&rivals().json(tool, arguments)["results"], fields)
}
