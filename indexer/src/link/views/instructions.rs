//! One layout file's XML, to the instructions that Magento's readers take from it.

use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{
    Action, Argument, ArgumentKind, Asset, Folder, Instruction, LayoutFile, Named, Tag,
};
use magesnap_format::records::xml::Element;
use magesnap_format::rules::INVALID_VALUE;

const IGNORED_INSTRUCTION: &str = "ignored-layout-instruction";

/// Fills `file` from its root element.
pub fn read(root: &Element, file: &mut LayoutFile) {
    if file.folder == Folder::UiComponent {
        let contents = root.descendants().filter(|element| element.name == "htmlContent");
        for content in contents {
            let first = file.instructions.len();
            for block in content.children_named("block") {
                read_instruction(block, None, false, file);
            }
            for instruction in &mut file.instructions[first..] {
                instruction.content = content.attribute("name").map(str::to_owned);
            }
        }
        return;
    }
    let named = |element: &Element, attribute| {
        Some(Named { name: element.attribute(attribute)?.to_owned(), line: element.lines.start })
    };
    file.is_page = root.name == "page";
    file.page_layout = named(root, "layout");
    file.digest = digest(root);
    for child in &root.children {
        match child.name.as_str() {
            name if name.eq_ignore_ascii_case("update") => {
                file.updates.extend(named(child, "handle"));
            }
            "head" => file.assets.extend(child.children.iter().filter_map(asset)),
            "body" => {
                child.children.iter().for_each(|inner| read_instruction(inner, None, true, file));
            }
            "container" | "referenceContainer" | "move" => {
                read_instruction(child, None, false, file);
            }
            _ => read_instruction(child, None, true, file),
        }
    }
}

/// Mirrors the classes in `View\Layout\Reader`, and the pools that `di.xml` gives them.
fn read_instruction(element: &Element, parent: Option<u32>, is_lost: bool, file: &mut LayoutFile) {
    let Some(tag) = Tag::parse(&element.name) else { return };
    let place = || file.place(element.lines.start);
    let attribute = |name| element.attribute(name).unwrap_or_default();
    let name_attribute = if tag == Tag::Move { "element" } else { "name" };
    if tag == Tag::Move {
        let holder = parent.map(|position| file.instructions[position as usize].tag);
        if matches!(holder, Some(Tag::Container | Tag::ReferenceContainer)) {
            let message = "Magento ignores a <move> inside a container; put it directly in <body>";
            return file.faults.push(Finding::warning(IGNORED_INSTRUCTION, place(), message));
        }
        if attribute("element").is_empty() || attribute("destination").is_empty() {
            let message = "Magento throws on a <move> without an element and a destination";
            return file.faults.push(Finding::error(INVALID_VALUE, place(), message));
        }
    }

    let attributes = element.attributes.iter().filter(|(key, _)| key != name_attribute).cloned();
    let conditions = element.children_named("visibilityCondition");
    let conditions = conditions.filter_map(|condition| condition.attribute("className"));
    let conditions = conditions.map(|class| ("visibilityCondition".to_owned(), class.to_owned()));
    let is_block = matches!(tag, Tag::Block | Tag::ReferenceBlock);
    let parts = |name| element.children_named(name).filter(move |_| is_block);
    if let Some(second) = parts("arguments").nth(1) {
        let message = "Magento reads only the first <arguments> of a block";
        let place = file.place(second.lines.start);
        file.faults.push(Finding::warning(IGNORED_INSTRUCTION, place, message));
    }
    let position = file.instructions.len() as u32;
    file.instructions.push(Instruction {
        tag,
        name: attribute(name_attribute).to_owned(),
        line: element.lines.start,
        parent,
        attributes: attributes.chain(conditions).collect(),
        arguments: parts("arguments").next().map(arguments).unwrap_or_default(),
        actions: parts("action").map(action).collect(),
        is_lost_in_page_layout: is_lost,
        content: None,
    });
    if !matches!(tag, Tag::Move | Tag::UiComponent) {
        for child in &element.children {
            read_instruction(child, Some(position), is_lost, file);
        }
    }
}

fn action(element: &Element) -> Action {
    Action {
        method: element.attribute("method").unwrap_or_default().to_owned(),
        arguments: arguments(element),
        ifconfig: element.attribute("ifconfig").filter(|path| !path.is_empty()).map(str::to_owned),
        line: element.lines.start,
    }
}

/// Mirrors `View\Layout\Argument\Parser`: of two with one name, the later takes the first's place.
fn arguments(holder: &Element) -> Vec<Argument> {
    let mut by_name = indexmap::IndexMap::new();
    for element in &holder.children {
        if !["argument", "item", "param"].contains(&element.name.as_str()) {
            continue;
        }
        let kind = match element.attribute("xsi:type").unwrap_or_default() {
            "serviceUrl" => ArgumentKind::Url,
            kind => ArgumentKind::parse(kind).unwrap_or(ArgumentKind::String),
        };
        let value = match kind {
            ArgumentKind::Url => element.attribute("path"),
            ArgumentKind::Helper => element.attribute("helper"),
            ArgumentKind::Options => element.attribute("model"),
            ArgumentKind::Object => Some(element.text.trim().trim_start_matches('\\')),
            _ => Some(element.text.trim()),
        };
        let name = element.attribute("name").unwrap_or_default();
        let argument = Argument {
            name: name.to_owned(),
            kind,
            value: value.unwrap_or_default().to_owned(),
            line: element.lines.start,
            items: arguments(element),
        };
        by_name.insert(name, argument);
    }
    by_name.into_values().collect()
}

fn asset(element: &Element) -> Option<Asset> {
    let source = element.attribute("src")?.to_owned();
    let (is_removal, is_font) = (element.name == "remove", element.name == "font");
    Some(Asset { source, is_removal, is_font, line: element.lines.start })
}

/// Of all that lies inside the root, whatever its lines and comments.
fn digest(root: &Element) -> u64 {
    let mut hasher = blake3::Hasher::new();
    for element in root.descendants().skip(1) {
        let attributes = element.attributes.iter().flat_map(|(key, value)| [key, value]);
        for text in [&element.name, &element.text].into_iter().chain(attributes) {
            hasher.update(text.as_bytes()).update(&[0]);
        }
        hasher.update(&(element.children.len() as u64).to_le_bytes());
    }
    let mut head = [0; 8];
    hasher.finalize_xof().fill(&mut head);
    u64::from_le_bytes(head)
}
