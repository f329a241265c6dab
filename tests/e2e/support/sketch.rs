//! Many small files written as one text.
//!
//! A line `--- PATH` opens a file. `Vendor_Module/…` lies in that module, which is added to the shop
//! when first named, and any other path in the shop's root. A module's XML gets its `<config>` and
//! its PHP its namespace, unless it starts with `<?`. Blank files are left out.

use crate::support::{Server, Shop, config};

/// Serves the fixture shop with the files of `sketch` added.
#[track_caller]
pub fn serve(sketch: &str) -> Server {
    let shop = Shop::new();
    draw(&shop, sketch);
    shop.serve()
}

pub fn draw<'a>(shop: &'a Shop, sketch: &str) -> &'a Shop {
    for (path, body) in &magesnap_check::example_files(sketch) {
        let in_module = path.split_once('/').filter(|(first, _)| first.contains('_'));
        let Some((module, inner)) = in_module else {
            if !body.trim().is_empty() {
                shop.write(path, body);
            }
            continue;
        };
        let folder = module.replace('_', "/");
        if !shop.root.join("app/code").join(&folder).exists() {
            shop.add_module(module, &[]);
        }
        if !body.trim().is_empty() {
            let path = format!("{folder}/{inner}");
            shop.write(&format!("app/code/{path}"), completed(&path, body.trim_end()));
        }
    }
    shop
}

fn completed(path: &str, body: &str) -> String {
    let namespace = path.rsplit_once('/').unwrap().0.replace('/', "\\");
    match path.rsplit('.').next() {
        _ if body.starts_with("<?") => format!("{body}\n"),
        Some("xml") => config(body),
        Some("php") => format!("<?php\nnamespace {namespace};\n{body}\n"),
        _ => format!("{body}\n"),
    }
}
