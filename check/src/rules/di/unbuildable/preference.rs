//! The fix for a type that has one implementation and no preference.

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::place::Span;
use magesnap_lookup::types::Class;

use crate::finding::Finding;

const OPENING: &str = r#"<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
"#;

pub fn offer(shop: &Shop<'_>, wanted: &Class, finding: &mut Finding) -> Result<()> {
    let mut concrete = Vec::new();
    for subtype in shop.types.subtypes(&wanted.name)? {
        concrete.extend(shop.types.class(&subtype.name)?.filter(|it| classes::is_concrete(it)));
    }
    let Ok(class) = concrete.into_iter().exactly_one() else { return Ok(()) };
    let components = shop.snapshot.components()?;
    let module = class.file_class.component.as_deref().and_then(|name| components.named(name));
    let Some(file) = module.map(|module| module.join("etc/di.xml")) else { return Ok(()) };
    let title = format!("add a preference for `{}` to {file}", class.name);
    let line = format!("    <preference for=\"{}\" type=\"{}\"/>\n", wanted.name, class.name);
    let edit = match shop.snapshot.file(&file)? {
        Some(known) => {
            let Some(end) = known.text()?.rfind("</config>") else { return Ok(()) };
            Edit::Replace { file, span: Span::from(end..end), text: line }
        }
        None => Edit::Create { file, text: format!("{OPENING}{line}</config>\n") },
    };
    finding.with_fix(title, vec![edit]);
    Ok(())
}
