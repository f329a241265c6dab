//! What PHP asks of a factory or of the object manager, and the classes that nothing is seen to ask for.

use magesnap_analysis::objects::Given;
use magesnap_analysis::{Result, Shop, classes, files};
use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Flags, Value};
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::place::Span;
use magesnap_lookup::generated::factory;
use magesnap_lookup::generated::{Generated, Generator};

use super::{Reach, Request, Suspects};

const OBJECT_MANAGERS: [&str; 2] =
    [r"Magento\Framework\ObjectManagerInterface", r"Magento\Framework\App\ObjectManager"];

pub fn requests(shop: &Shop<'_>, suspects: &Suspects<'_>) -> Result<Vec<Request>> {
    let holding = |index, names: &[&str]| -> Result<Vec<FileRef<'_>>> {
        let mut found = Vec::new();
        for name in names {
            found.extend(files::holding(shop, index, name)?);
        }
        found.retain(|file| suspects.holds(&file.path));
        Ok(files::distinct(found))
    };
    let calling =
        holding(Index::Call, &["create", "getInstance", "createBlock", "helper", "require"])?;
    let mut found = files::each(&calling, |file| {
        let (code, mut found) = (file.facts(&CODE)?, Vec::new());
        for body in &code.bodies {
            for call in body.calls.iter().filter(|call| call.kind == CallKind::Method) {
                found.extend(asked_by(shop, file, &code, body, call)?);
            }
        }
        Ok(found)
    })?;
    let mut constructing = holding(Index::Method, &["__construct"])?;
    constructing.retain(|file| file.class.own && file.class.component.is_some());
    found.extend(files::each(&constructing, |file| {
        let mut found = Vec::new();
        for declared in file.facts(&SYMBOLS)?.types {
            let class = shop.types.class(&declared.name)?.filter(|it| classes::is_concrete(it));
            found.extend(class.map(|class| Request {
                given: Given::Scalars,
                ..Request::new(&class.name, &class.name, class.place(), Reach::Doubtful)
            }));
        }
        Ok(found)
    })?);
    Ok(found)
}

fn asked_by(
    shop: &Shop<'_>,
    file: FileRef<'_>,
    code: &Code,
    body: &Body,
    call: &Call,
) -> Result<Option<Request>> {
    let named = code.text(call.argument(0)).map(str::to_owned);
    let is_template = file.class.language == Language::Template;
    // The name, and the position of the constructor's arguments.
    let (name, position) = match call.name.as_str() {
        "createBlock" => (named, 2),
        "helper" | "require" if is_template => (named, 2),
        "create" | "get" => match receiver(shop, code, body, call)? {
            // `$given ?: ObjectManager::getInstance()->get(…)` may never come to it.
            Some(class) if OBJECT_MANAGERS.contains(&class.as_str()) => {
                (named.filter(|_| !call.flags.has(Flags::CONDITIONAL)), 1)
            }
            Some(class) if call.name == "create" => (product(shop, &class)?, 0),
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    let given = match call.name.as_str() {
        "createBlock" if call.arguments.len() <= position => Given::Named(&["data"]),
        _ if call.arguments.len() <= position => Given::NOTHING,
        _ => Given::Anything,
    };
    let span = call.offset.map(|start| Span { start, end: start + call.name.len() as u32 });
    let place = file.place(call.line).with_span(span);
    let reach = if is_template { Reach::of_folder(file.class.area) } else { Reach::Somewhere };
    let subject = format!("this call of {}", call.name);
    Ok(name.map(|name| Request { given, ..Request::new(subject, &name, place, reach) }))
}

/// The class of `$this->property` that the constructor fills, or of `Class::getInstance()`.
fn receiver(shop: &Shop<'_>, code: &Code, body: &Body, call: &Call) -> Result<Option<String>> {
    match code.untyped(call.receiver) {
        Value::Result(position) => {
            let earlier = body.calls.get(*position as usize).filter(|it| it.name == "getInstance");
            Ok(earlier.and_then(|it| code.text(it.receiver)).map(str::to_owned))
        }
        Value::Property(object, name) if code[*object] == Value::This => {
            let class = code.class_of(body).unwrap_or_default();
            for owner in shop.types.lineage(class)? {
                let mut properties = owner.properties.iter().chain(&owner.assigned_properties);
                let filled = properties.find(|it| it.name == *name && it.parameter.is_some());
                let Some(property) = filled else { continue };
                let arguments = shop.di().arguments(class, Area::Global)?;
                let is_replaced =
                    arguments.iter().any(|it| Some(&it.name) == property.parameter.as_ref());
                return Ok(property.hint.clone().filter(|_| !is_replaced));
            }
            Ok(None)
        }
        _ => Ok(None),
    }
}

/// What a generated factory makes, unless `di.xml` has it make something else.
fn product(shop: &Shop<'_>, factory: &str) -> Result<Option<String>> {
    let made =
        Generated::find(&shop.types, factory)?.filter(|it| it.generator == Generator::Factory);
    let Some(made) = made else { return Ok(None) };
    let declarations = shop.di().declarations(factory)?;
    let is_plain = declarations.places.is_empty()
        && declarations.mentions.iter().all(|it| it.kind != MentionKind::VirtualType)
        && shop.di().setup(factory, Area::Global)?.preference.is_none();
    Ok(is_plain.then_some(made.source))
}

/// Whether something but plain injection may build the class, and so pass it arguments: other code
/// that names it, a factory, a subclass or a virtual type.
pub fn is_built_by_hand(shop: &Shop<'_>, class: &str) -> Result<bool> {
    let mentions = shop.di().declarations(class)?.mentions;
    let preferring = mentions.iter().filter(|it| it.kind == MentionKind::Preference);
    for name in preferring.map(|it| it.owner.as_str()).chain([class]) {
        let naming = files::holding(shop, Index::Class, name)?;
        if naming.iter().any(|file| file.name() != "di.xml")
            || !files::holding(shop, Index::Injects, &factory(name))?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(mentions.iter().any(|it| matches!(it.kind, MentionKind::VirtualType | MentionKind::Text))
        || shop.di().declarations(&factory(class))? != Default::default()
        || !shop.types.subtypes(class)?.is_empty())
}
