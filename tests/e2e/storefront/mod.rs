//! The tools for themes, layout, scripts, phrases and emails.

mod alpine;
mod emails;
mod hyva;
mod layout;
mod mistakes;
mod scripts;
mod templates;
mod translations;
mod ui_components;

use crate::support::Shop;

const GREEN: &str = "app/design/frontend/Teahouse/green";
const BASE: &str = "vendor/kettle/theme-frontend-base";
const XSI: &str = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;

/// A layout file whose `<body>` starts on line 2.
fn page(body: &str) -> String {
    format!("<page {XSI}><body>\n{body}\n</body></page>")
}

/// Adds a theme of the shop's own. `name` starts with its area.
fn add_theme(shop: &Shop, name: &str, parent: Option<&str>) {
    let registrar = r"\Magento\Framework\Component\ComponentRegistrar";
    let registration =
        format!("<?php {registrar}::register({registrar}::THEME, '{name}', __DIR__);");
    let parent = parent.map(|parent| format!("\n<parent>{parent}</parent>")).unwrap_or_default();
    shop.write(&format!("app/design/{name}/registration.php"), registration);
    shop.write(&format!("app/design/{name}/theme.xml"), format!("<theme>{parent}</theme>"));
}
