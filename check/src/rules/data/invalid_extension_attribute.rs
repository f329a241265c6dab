use foldhash::HashMap;
use magesnap_analysis::{Result, Shop, etc, near};
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::dom::Node;
use magesnap_lookup::etc::EXTENSION_ATTRIBUTES;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "invalid-extension-attribute",
    severity: Severity::Error,
    meaning: "Magento cannot make a getter and setter of an extension attribute",
    explanation: "Magento generates a getter and a setter from each attribute's code, and fails if \
        that gives no valid name, or one that another attribute has. It is a warning if `for` \
        starts with a backslash, since the generator then passes the attributes over, and if the \
        type is a word that Magento takes for a class, since the setter then refuses every value.",
    examples: &[
        r#"
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="Kettle\Catalog\Model\Product"><attribute code="gift«-¦_»note" type="string"/></extension_attributes>
"#,
        r#"
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="Kettle\Catalog\Model\Product">
    <attribute code="gift_note" type="string"/>
    <attribute code="«giftNote¦gift_text»" type="string"/>
</extension_attributes>
"#,
        r#"
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="«\¦»Kettle\Catalog\Model\Product"><attribute code="note" type="string"/></extension_attributes>
"#,
        r#"
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="Kettle\Catalog\Model\Product"><attribute code="note" type="«text¦string»"/></extension_attributes>
"#,
    ],
    judge: Judge::Shop(judge),
};

/// Those of `Reflection\TypeProcessor`, and the other words that PHP takes as a parameter's type.
const PLAIN_TYPES: [&str; 14] = [
    "string", "str", "int", "integer", "float", "double", "bool", "boolean", "mixed", "anyType",
    "array", "object", "iterable", "callable",
];

/// Mirrors `Api\Code\Generator\ExtensionAttributesGenerator`.
fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !selected.iter().any(|file| EXTENSION_ATTRIBUTES.reads(file)) {
        return Ok(());
    }
    let merged = etc::merged(shop, &EXTENSION_ATTRIBUTES, Area::Global)?;
    for (interface, owner) in merged.keyed("extension_attributes", "for") {
        // Modules extend the types of others that may not be installed.
        if shop.types.entry(interface.trim_start_matches('\\'))?.is_none() {
            continue;
        }
        match interface.strip_prefix('\\') {
            Some(name) => {
                let message = format!(
                    "{interface} starts with a backslash, so it does not get these attributes"
                );
                report.warning(owner.place_of("for"), message).with_replacement(name);
            }
            None => attributes(shop, owner, report)?,
        }
    }
    Ok(())
}

fn attributes(shop: &Shop<'_>, owner: &Node, report: &mut Report) -> Result<()> {
    let mut getters = HashMap::default();
    for (code, attribute) in owner.keyed("attribute", "code") {
        let name = code.replace(['_', ' '], "").to_ascii_lowercase();
        let is_part = |it: char| it.is_ascii_alphanumeric() || !it.is_ascii();
        let fault = if name.starts_with(|it: char| !it.is_ascii_digit())
            && name.chars().all(is_part)
        {
            getters.insert(name, code).map(|other| format!("gives the same getter as `{other}`"))
        } else {
            Some("gives no name that PHP allows".to_owned())
        };
        if let Some(fault) = fault {
            let message = format!(
                "the code `{code}` {fault}, so the extension interface cannot be generated"
            );
            report.error(attribute.place_of("code"), message);
        }
        let kind = attribute.attribute("type").unwrap_or_default();
        if kind.bytes().all(|it| it.is_ascii_alphabetic())
            && !kind.is_empty()
            && !PLAIN_TYPES.iter().any(|it| it.eq_ignore_ascii_case(kind))
            && Builtin::named(kind).is_none()
            && shop.types.entry(kind)?.is_none()
        {
            let message = format!(
                "Magento takes the type `{kind}` for a class, so the setter of `{code}` refuses every value"
            );
            report
                .warning(attribute.place_of("type"), message)
                .with_correction(kind, near::closest(kind, PLAIN_TYPES));
        }
    }
    Ok(())
}
