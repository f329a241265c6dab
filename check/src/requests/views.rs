//! The classes that layouts, UI components, widgets and settings name.

use magesnap_analysis::objects::Given;
use magesnap_format::FileRef;
use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::records::xml::Element;

use super::{Contract, Reach, Request};

/// The files under `etc/` that are read here.
pub const READ: [&str; 5] =
    ["cache.xml", "config.xml", "product_types.xml", "system.xml", "widget.xml"];

const BLOCK: &[&str] = &[r"Magento\Framework\View\Element\AbstractBlock"];
const VIEW_MODEL: &[&str] = &[r"Magento\Framework\View\Element\Block\ArgumentInterface"];
const OPTIONS: &[&str] = &[r"Magento\Framework\Data\OptionSourceInterface"];
const UPDATER: &[&str] = &[r"Magento\Framework\View\Layout\Argument\UpdaterInterface"];
const COMPONENT: &[&str] = &[r"Magento\Framework\View\Element\UiComponentInterface"];
const PROVIDER: &[&str] =
    &[r"Magento\Framework\View\Element\UiComponent\DataProvider\DataProviderInterface"];
const BUTTON: &[&str] =
    &[r"Magento\Framework\View\Element\UiComponent\Control\ButtonProviderInterface"];
const BACKEND_MODEL: &[&str] = &[r"Magento\Framework\App\Config\ValueInterface"];
const RENDERER: &[&str] = &[r"Magento\Framework\Data\Form\Element\Renderer\RendererInterface"];
const PAYMENT_METHOD: &[&str] = &[r"Magento\Payment\Model\MethodInterface"];
const PRODUCT_TYPE: &[&str] = &[r"Magento\Catalog\Model\Product\Type\AbstractType"];
const CACHE_TYPE: &[&str] = &[r"Magento\Framework\Cache\FrontendInterface"];

/// What an element names: a word for it, the attribute (or none for its text), and its types.
type Slot = (&'static str, Option<&'static str>, &'static [&'static str]);

pub fn requests(file: FileRef<'_>, root: &Element) -> Vec<Request> {
    let mut found = Vec::new();
    // Each element comes with the names of its parent and its grandparent.
    let mut pending = vec![(root, "", "")];
    while let Some((element, parent, above)) = pending.pop() {
        pending.extend(element.children.iter().map(|it| (it, element.name.as_str(), parent)));
        let (slot, given) = match file.class.kind {
            FileKind::Layout => (in_layout(element), Given::Named(&["data"])),
            FileKind::UiComponent => (in_ui_component(element, parent), Given::Scalars),
            _ => (in_etc(file.name(), element, parent, above), Given::Named(&["data"])),
        };
        found.extend(slot.and_then(|slot| request(file, element, slot, given)));
    }
    found
}

fn request(file: FileRef<'_>, element: &Element, slot: Slot, given: Given) -> Option<Request> {
    let (word, attribute, types) = slot;
    let (written, span) = match attribute {
        Some(name) => (element.attribute(name)?, element.value_span(name)),
        None => (element.text.trim(), element.text_span()),
    };
    let (name, contract) = match written.split_once("::") {
        Some((class, method)) => (class, Contract::Method(method.to_owned())),
        None if word == "source model" => (written, Contract::Method("toOptionArray".to_owned())),
        None if types.is_empty() => (written, Contract::Free),
        None => (written, Contract::Type(types)),
    };
    let area = if word == "widget" { Some(Area::Frontend) } else { file.class.area };
    let place = file.place(element.lines.start).with_span(span);
    let request = Request::new(format!("the {word}"), name, place, Reach::of_folder(area));
    Some(Request { given, contract, ..request })
}

fn in_layout(element: &Element) -> Option<Slot> {
    Some(match (element.name.as_str(), element.attribute("xsi:type")) {
        ("block" | "referenceBlock", _) => ("block", Some("class"), BLOCK),
        ("updater", _) => ("updater", None, UPDATER),
        (_, Some("object")) => ("view model", None, VIEW_MODEL),
        (_, Some("options")) => ("option source", Some("model"), OPTIONS),
        (_, Some("helper")) => ("helper", Some("helper"), &[]),
        _ => return None,
    })
}

fn in_ui_component(element: &Element, parent: &str) -> Option<Slot> {
    Some(match (element.name.as_str(), element.attribute("xsi:type")) {
        (_, Some("object")) => ("argument", None, &[]),
        ("dataProvider", _) => ("data provider", Some("class"), PROVIDER),
        ("options", _) => ("option source", Some("class"), OPTIONS),
        ("block", _) => ("block", Some("class"), BLOCK),
        ("button", _) if parent == "buttons" => ("button", Some("class"), BUTTON),
        ("column" | "actionsColumn" | "field" | "fieldset" | "columns", _) => {
            ("UI component", Some("class"), COMPONENT)
        }
        _ => ("UI component", Some("class"), &[]),
    })
}

fn in_etc(file: &str, element: &Element, parent: &str, above: &str) -> Option<Slot> {
    Some(match (file, element.name.as_str()) {
        ("system.xml", "source_model") => ("source model", None, &[]),
        ("system.xml", "backend_model") => ("backend model", None, BACKEND_MODEL),
        ("system.xml", "frontend_model") if parent != "section" => {
            ("frontend model", None, RENDERER)
        }
        ("config.xml", "model") if above == "payment" => ("payment method", None, PAYMENT_METHOD),
        ("config.xml", "model") if above == "carriers" => ("carrier", None, &[]),
        ("widget.xml", "widget") => ("widget", Some("class"), BLOCK),
        ("product_types.xml", "type") => ("product type", Some("modelInstance"), PRODUCT_TYPE),
        ("cache.xml", "type") => ("cache type", Some("instance"), CACHE_TYPE),
        _ => return None,
    })
}
