//! From a text to the symbols that it names.

pub mod guess;
pub(crate) mod ids;

use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::names::Name;
use magesnap_format::records::php::Expression;

use crate::{
    ClassName, Error, IdKind, MemberName, ModuleName, Result, Shop, Symbol, classes, files, near,
    routing, schema,
};

const SUGGESTED_CLASSES: usize = 3;

/// The [`symbols`] of a text, or else an [`Error::Unknown`] with the names that are closest to it.
pub fn resolve(shop: &Shop<'_>, text: &str) -> Result<Vec<Symbol>> {
    let found = symbols(shop, text)?;
    if found.is_empty() { Err(unknown(shop, text)?) } else { Ok(found) }
}

/// All that `text` is the name of. A PHP file stands for its class, and `file:line` for the method.
pub fn symbols(shop: &Shop<'_>, text: &str) -> Result<Vec<Symbol>> {
    let place = text.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = place.unwrap_or((text, 0));
    let file = ids::file(shop, path)?;
    if let Some(file) = file.filter(|file| !file.class.development)
        && let Some(class) = file.facts(&SYMBOLS)?.types.first()
    {
        return Ok(vec![match class.methods.iter().find(|method| method.lines.contains(line)) {
            Some(method) => Symbol::Method(MemberName::new(&class.name, &method.name)),
            None => Symbol::Class(ClassName::new(&class.name)),
        }]);
    }
    let text = file.map_or(text, |file| &file.file.path);
    let mut found = Vec::from_iter(component(shop, text)?.map(|it| match it.kind {
        ComponentKind::Module => Symbol::Module(ModuleName::new(&it.name)),
        _ => Symbol::Id(IdKind::Component, it.name.clone()),
    }));
    for name in if may_be_class(text) { classes::named(shop, text)? } else { Vec::new() } {
        let is_declared = shop.types.entry(&name)?.is_some();
        found.push(if is_declared { Symbol::Class(name) } else { Symbol::VirtualType(name) });
    }
    if let Some((class, name)) = text.split_once("::$") {
        return Ok(Vec::from_iter(parameter(shop, class, name)?.map(Symbol::Parameter)));
    }
    match constant(shop, text)? {
        Some(constant) => found.push(Symbol::Constant(constant)),
        None => found.extend(method(shop, text)?.map(Symbol::Method)),
    }
    for (kind, recognise) in ids::RECOGNISERS {
        found.extend(recognise(shop, text)?.map(|id| Symbol::Id(*kind, id)));
    }
    found.extend(file.map(|file| Symbol::File(file.into())));
    Ok(found)
}

/// Whether the shop has something of that kind and that name.
pub fn is_id(shop: &Shop<'_>, kind: IdKind, name: &str) -> Result<bool> {
    let mut recognisers = ids::RECOGNISERS.iter().filter(|(own, _)| *own == kind);
    Ok(recognisers
        .find_map(|(_, recognise)| recognise(shop, name).transpose())
        .transpose()?
        .is_some())
}

/// The error for a text that names nothing.
pub fn unknown(shop: &Shop<'_>, text: &str) -> Result<Error> {
    if let Some((table, column)) = text.to_ascii_lowercase().split_once('.') {
        let mut near = schema::near_columns(shop, table, column)?;
        if !near.is_empty() || schema::table(shop, table)?.is_some() {
            // An entity keeps most of its values as attributes, in other tables.
            near.extend(is_id(shop, IdKind::Attribute, column)?.then(|| column.to_owned()));
            return Ok(Error::Unknown { kind: "column", name: text.to_owned(), near });
        }
    }
    let mut near = near::matches(text, ids::commonly_mistyped(shop)?);
    if routing::is_api_url(text) {
        near.extend(routing::near_api_urls(shop, text)?);
    }
    if may_be_class(text) {
        let classes = classes::nearest(shop, &ClassName::from_input(text))?;
        near.extend(classes.into_iter().take(SUGGESTED_CLASSES));
    }
    Ok(Error::Unknown { kind: "name", name: text.to_owned(), near })
}

/// The value of a constant, if that may be a name in turn.
pub fn name_in(shop: &Shop<'_>, constant: &MemberName) -> Result<Option<String>> {
    Ok(match shop.types.constant(&constant.class, &constant.name)? {
        Some(Expression::String(text)) if Name::parse(&text).is_some() => Some(text),
        _ => None,
    })
}

/// By its name, its namespace, its package or its folder.
fn component<'a>(shop: &Shop<'a>, name: &str) -> Result<Option<&'a Component>> {
    let module = ModuleName::new(name);
    Ok(shop.snapshot.components()?.all.iter().find(|it| {
        it.name.eq_ignore_ascii_case(&module)
            || it.package.as_deref() == Some(name)
            || it.name.split_once('/').is_some_and(|(_, theme)| theme == name && name.contains('/'))
            || it.path == name.trim_end_matches('/')
    }))
}

/// Class names ignore case, but `quote` and `customer/account` were hardly typed for classes.
fn may_be_class(name: &str) -> bool {
    ids::is_word(name) && (name.contains('\\') || name.starts_with(char::is_uppercase))
}

/// Of several classes that have the constant, the first whose value is a name counts.
fn constant(shop: &Shop<'_>, text: &str) -> Result<Option<MemberName>> {
    let Some((class, name)) = text.split_once("::") else { return Ok(None) };
    let mut first = None;
    for class in classes::candidates(&shop.types, class)? {
        let constant = MemberName::new(&class, name);
        if name_in(shop, &constant)?.is_some() {
            return Ok(Some(constant));
        }
        first = first.or(shop.types.constant(&class, name)?.map(|_| constant));
    }
    Ok(first)
}

fn parameter(shop: &Shop<'_>, class: &str, name: &str) -> Result<Option<MemberName>> {
    let [class] = &classes::candidates(&shop.types, class)?[..] else { return Ok(None) };
    let constructor = shop.types.method(class, "__construct")?;
    let has_it = constructor.is_some_and(|it| it.parameters.iter().any(|it| it.name == name));
    Ok(has_it.then(|| MemberName::new(class, name)))
}

/// With its class, or alone if only one class declares it.
fn method(shop: &Shop<'_>, text: &str) -> Result<Option<MemberName>> {
    let (class, method) = classes::split_method(text);
    let class = match class {
        _ if !ids::is_word(text) => None,
        Some(class) if classes::candidates(&shop.types, class)?.is_empty() => None,
        Some(class) => Some(classes::resolve_having(shop, class, method)?.into()),
        None => only_class_with(shop, method)?,
    };
    let Some(class) = class else { return Ok(None) };
    match shop.types.method(&class, method)? {
        Some(member) => Ok(Some(MemberName::new(&class, &member.name))),
        None if ids::model_key(shop, method)?.is_some() => Ok(None),
        None => Err(classes::unknown_method(shop, &class, method)),
    }
}

/// A name without a capital, such as `total`, was hardly typed for that one method.
fn only_class_with(shop: &Shop<'_>, method: &str) -> Result<Option<String>> {
    let [file] = files::holding(shop, Index::Method, method)?[..] else { return Ok(None) };
    let mut types = file.facts(&SYMBOLS)?.types.into_iter();
    let class = types.find(|class| class.methods.iter().any(|it| it.name == method));
    Ok(class.map(|class| class.name).filter(|_| method.contains(char::is_uppercase)))
}
