//! The names by which Magento finds a class, a method or a parameter, though no file links the two.

use magesnap_analysis::references::references_among;
use magesnap_analysis::{ClassName, Shop, Symbol};
use magesnap_format::FileRef;
use magesnap_format::records::file::Language;
use magesnap_lookup::design::ViewId;

use super::draft::{line_at, matches, pattern};
use crate::{Cause, Result};

const RESOURCE_MODEL: &str = r"Magento\Framework\Model\ResourceModel\AbstractResource";
const TEMPLATE: &str = r"Magento\Framework\View\Element\Template";
/// What `AbstractModel::_setResourceModel` adds to the name of a resource model.
pub const COLLECTION: &str = r"\Collection";

/// Where in a module `Installer`, `UninstallCollector` and `PatchReader` look.
const SETUP: [&str; 9] = [
    r"Setup\InstallData",
    r"Setup\InstallSchema",
    r"Setup\Patch\Data\",
    r"Setup\Patch\Schema\",
    r"Setup\Recurring",
    r"Setup\RecurringData",
    r"Setup\Uninstall",
    r"Setup\UpgradeData",
    r"Setup\UpgradeSchema",
];

/// What the layout, `UiComponentFactory` and the factories of models give by name to a type.
const GIVEN: [(&str, &[&str]); 5] = [
    (r"Magento\Framework\Api\AbstractSimpleObject", &["data"]),
    (r"Magento\Framework\DataObject", &["data"]),
    (r"Magento\Framework\View\Element\BlockInterface", &["data"]),
    (r"Magento\Framework\View\Element\UiComponentInterface", &["components", "context", "data"]),
    (
        r"Magento\Framework\View\Element\UiComponent\DataProvider\DataProviderInterface",
        &["data", "meta", "name", "primaryFieldName", "requestFieldName"],
    ),
];

/// The types below which the database holds the names of classes, and where it does.
const STORED: [(&[&str], &str); 4] = [
    (
        &[r"Magento\Framework\Setup\Patch\PatchInterface"],
        "the table patch_list, so the patch runs again unless its getAliases() gives that name",
    ),
    (
        &[r"Magento\Framework\View\Element\BlockInterface"],
        "widgets, and the directives in CMS content and saved emails",
    ),
    (
        &[
            r"Magento\Eav\Model\Entity\Attribute\Source\SourceInterface",
            r"Magento\Eav\Model\Entity\Attribute\Backend\BackendInterface",
            r"Magento\Eav\Model\Entity\Attribute\Frontend\FrontendInterface",
        ],
        "the models of attributes, in the table eav_attribute",
    ),
    (&[r"Magento\Rule\Model\Condition\ConditionInterface"], "the conditions of saved rules"),
];

/// Where the database may hold the name of a class.
pub fn stored_in(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let mut places = Vec::new();
    for (types, holder) in STORED {
        places.extend(shop.types.is_any(class, types)?.then(|| format!("the database: {holder}")));
    }
    Ok(places)
}

/// Whether `class` is a resource model that has a collection below its name.
pub fn has_collection(shop: &Shop<'_>, class: &str) -> Result<bool> {
    Ok(shop.types.entry(&format!("{class}{COLLECTION}"))?.is_some()
        && shop.types.is_a(class, RESOURCE_MODEL)?)
}

/// `name_of` gives the name that any class will have.
pub fn ensure_class_is_found(
    shop: &Shop<'_>,
    old: &str,
    name_of: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    let resource = old.strip_suffix(COLLECTION).unwrap_or(old);
    let collection = format!("{resource}{COLLECTION}");
    if has_collection(shop, resource)? && name_of(resource)? + COLLECTION != name_of(&collection)? {
        return Cause::Convention
            .refuse(format!("a model finds {collection} by the name of {resource}; rename that"));
    }
    let new = &name_of(old)?;
    let module = ViewId::module_of_block(old).map(&name_of).transpose()?;
    if module.as_deref() != ViewId::module_of_block(new) {
        ensure_no_template_is_lost(shop, old)?;
    }
    match [old, new].map(place_in_setup) {
        [was, is] if was == is => Ok(()),
        [was, is] => Cause::Convention.refuse(format!(
            "Magento's setup runs what a module has as {}",
            was.or(is).unwrap_or_default()
        )),
    }
}

/// A block looks for a template without a module in the module of its class.
fn ensure_no_template_is_lost(shop: &Shop<'_>, class: &str) -> Result<()> {
    if !shop.types.is_a(class, TEMPLATE)? {
        return Ok(());
    }
    let bare = pattern(r#"(?:_template\s*=|setTemplate\()\s*['"]([\w/.-]+\.phtml)['"]"#);
    for above in shop.types.lineage(class)?.iter() {
        let Some(file) = shop.snapshot.file(&above.file)? else { continue };
        let text = file.text()?;
        if let Some(span) = matches(&bare, &text).first() {
            let (name, place) = (span.text(&text), file.place(line_at(&text, *span)));
            return Cause::Convention
                .refuse(format!("`{name}` at {place} is looked for in the module of {class}"));
        }
    }
    Ok(())
}

fn place_in_setup(class: &str) -> Option<&'static str> {
    let inner = class.splitn(3, '\\').nth(2)?;
    let folder = &inner[..=inner.rfind('\\')?];
    SETUP.into_iter().find(|it| [inner, folder].contains(it))
}

/// `types` are those that have the method.
pub fn ensure_method_is_free(shop: &Shop<'_>, types: &[String], name: &str) -> Result<()> {
    if name.starts_with("__") {
        return Cause::Convention.refuse(format!("PHP calls {name} by its name"));
    }
    let mut fields = ["get", "set", "is", "has"].iter().filter_map(|it| name.strip_prefix(it));
    let is_accessor = fields.any(|field| field.starts_with(char::is_uppercase));
    let is_xml = |file: &FileRef<'_>| file.class.language == Language::Xml;
    for class in types {
        if is_accessor && class.contains(r"\Api\Data\") {
            return Cause::Convention
                .refuse(format!("Magento derives a field of the web API from {class}::{name}"));
        }
        // A source model needs no interface.
        if name.eq_ignore_ascii_case("toOptionArray")
            && let Some(it) =
                references_among(shop, &Symbol::Class(ClassName::new(class)), is_xml)?.first()
        {
            return Cause::Convention
                .refuse(format!("Magento calls {name} of the source model at {}", it.place()));
        }
    }
    Ok(())
}

pub fn ensure_parameter_is_free(shop: &Shop<'_>, class: &str, name: &str) -> Result<()> {
    for (above, names) in GIVEN {
        if names.contains(&name) && shop.types.is_a(class, above)? {
            return Cause::Convention
                .refuse(format!("Magento gives `{name}` by name to a {above}"));
        }
    }
    Ok(())
}
