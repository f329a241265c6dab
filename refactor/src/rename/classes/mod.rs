//! Classes and namespaces: their names in every language, and the places of their files.

mod functions;
mod imports;
mod mapping;
mod php;
mod places;
mod strings;

use itertools::Itertools;
use magesnap_analysis::references::references;
use magesnap_analysis::{ClassName, Shop, Symbol, classes, files};
use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_lookup::builtin::Builtin;

use self::functions::Functions;
pub use self::mapping::{Mapping, inside, namespace_of};
pub use self::places::name_at;
use super::conventions::{self, COLLECTION};
use super::draft::{Draft, pattern};
use crate::{Cause, Result};

const COMPOSERS_FILES: &str = "vendor/composer/";
const DUMPED_PREFIXES: &str = "vendor/composer/autoload_psr4.php";
const STALE_AUTOLOADER: &str =
    "Composer's autoloader: run `composer update` for the package, or `composer dump-autoload`";

/// A class that gets a new name, with its file.
pub struct Declared<'a> {
    file: FileRef<'a>,
    old: String,
    new: String,
}

pub fn rename_class(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let shop = &draft.shop.with_tests();
    if let Some(source) = classes::generated_from(shop, old)? {
        return Cause::Convention.refuse(format!("Magento generates {old}; rename {source}"));
    }
    let Some(entry) = shop.types.entry(old)? else {
        return Cause::Name.refuse(format!("no file declares {old}"));
    };
    draft.own_file(&entry.file, old)?;
    if !old.contains('\\') {
        return Cause::Name.refuse(format!("{old} has no namespace, so any word may mean it"));
    }
    let has_collection = conventions::has_collection(shop, old)?;
    let ends = [""].into_iter().chain(has_collection.then_some(COLLECTION));
    let classes = ends.map(|end| (format!("{}{end}", entry.name), format!("{new}{end}"))).collect();
    let declared = follow(draft, &Mapping { classes, ..Mapping::default() })?;
    places::move_files(draft, &declared)
}

pub fn rename_virtual_type(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let mapping = Mapping { classes: vec![(old.into(), new.into())], ..Mapping::default() };
    follow(draft, &mapping).map(drop)
}

pub fn rename_namespace(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let mut modules = draft.shop.snapshot.components()?.modules();
    if let Some(module) = modules.find(|it| inside(&it.name.replace('_', "\\"), old).is_some()) {
        let name = &module.name;
        return Cause::Convention.refuse(format!("Magento derives {old} from {name}; rename that"));
    }
    let mapping = Mapping { namespaces: vec![(old.into(), new.into())], ..Mapping::default() };
    let declared = follow(draft, &mapping)?;
    let folder = regex::escape(short_name(old));
    draft.traces.push(pattern(&format!(r#"[/'"]({folder})/[\w./-]*\.\w+['"]"#)));
    places::move_namespace(draft, old, new, &declared)
}

/// Edits every place that names one of the classes. No file moves.
pub fn follow<'a>(draft: &mut Draft<'a>, mapping: &Mapping) -> Result<Vec<Declared<'a>>> {
    let (shop, mut naming) = (&draft.shop.with_tests(), Vec::new());
    let classes = mapping.classes.iter().map(|it| (it, Symbol::Class(ClassName::new(&it.0))));
    let spaces = mapping.namespaces.iter().map(|it| (it, Symbol::Namespace(ClassName::new(&it.0))));
    for ((old, new), symbol) in classes.chain(spaces) {
        naming.extend(references(draft.shop, &symbol)?.into_iter().map(|it| it.file));
        draft.renames(old, new);
        draft.renames(&old.replace('\\', "/"), &new.replace('\\', "/"));
        draft.renames(stem(old), stem(new));
        draft.renames(short_name(stem(old)), short_name(stem(new)));
        // PHP ignores the case of a name, but not that of a path. XML may write `&#92;`.
        let parts = |gap: &str| old.split('\\').map(regex::escape).join(gap);
        let (name, path) = (parts(r"(?:\\|&#92;|&#x5c;)+"), parts("/"));
        draft.traces.push(pattern(&format!(r"(?-u:\b)((?i:{name})|{path})(?-u:\b)")));
        strings::doubt_joined(draft, old)?;
    }
    for (old, _) in &mapping.classes {
        draft
            .traces
            .push(pattern(&format!(r#"[/'"]({})\.php['"]"#, regex::escape(short_name(old)))));
    }
    await_autoloader(draft, mapping);
    let functions = Functions::read(draft, mapping, &mut naming)?;
    let (mut declared, mut changed) = (Vec::new(), Vec::new());
    for file in files::own_first(naming) {
        if file.path.starts_with(COMPOSERS_FILES) {
            draft.elsewhere.push(STALE_AUTOLOADER.into());
            continue;
        }
        let (spellings, mut in_code) = (shop.snapshot.spellings(file)?, Vec::new());
        let text = &file.text()?;
        for spelling in spellings.iter() {
            let Spelling { kind, name, role, .. } = spelling;
            let new = match kind {
                NameKind::Class => mapping.class(shop, name)?,
                NameKind::Namespace => mapping.namespace(name),
                _ => continue,
            };
            changed.extend(
                new.clone().filter(|_| kind == NameKind::Class).map(|it| (name.to_owned(), it)),
            );
            match (role, new) {
                (NameRole::Text, Some(_)) if !file.class.own => {}
                (NameRole::String | NameRole::Value | NameRole::Text, Some(new)) => {
                    strings::respell(draft, file, text, spelling, &new)?;
                }
                (NameRole::String | NameRole::Value | NameRole::Text, None) => {}
                (_, new) => in_code.push((spelling, new.unwrap_or_else(|| name.to_owned()))),
            }
        }
        php::respell(draft, shop, file, text, &in_code, &functions)?;
        for (old, new) in &mapping.classes {
            if file.class.own && !in_code.is_empty() && short_name(old) != short_name(new) {
                strings::doubt_comments(draft, file, text, &in_code, short_name(old));
            }
        }
        for class in file.facts(&SYMBOLS)?.types {
            let new = mapping.class(shop, &class.name)?;
            declared.extend(new.map(|new| Declared { file, old: class.name, new }));
        }
    }
    for (old, new) in changed.iter().unique().filter(|(old, new)| !old.eq_ignore_ascii_case(new)) {
        // A name that nothing declares may be that of a namespace, and those may merge.
        if is_known(shop, old)? {
            ensure_free(shop, new)?;
        }
    }
    let name_of = |old: &str| Ok(mapping.class(shop, old)?.unwrap_or_else(|| old.to_owned()));
    for Declared { old, .. } in &declared {
        conventions::ensure_class_is_found(shop, old, name_of)?;
        draft.elsewhere.extend(conventions::stored_in(shop, old)?);
    }
    Ok(declared)
}

/// A package's prefix changes in its `composer.json`, from which Composer dumps its rules anew.
fn await_autoloader(draft: &mut Draft<'_>, mapping: &Mapping) {
    let Ok(bytes) = draft.checkout.bytes(DUMPED_PREFIXES) else { return };
    let key = |name: &str| format!(r"'{}\\", name.replace('\\', r"\\"));
    let dumped = String::from_utf8_lossy(&bytes).into_owned();
    let pairs = mapping.namespaces.iter();
    let awaited = pairs.fold(dumped.clone(), |text, (old, new)| text.replace(&key(old), &key(new)));
    if awaited != dumped {
        draft.awaited.insert(DUMPED_PREFIXES.to_owned(), Some(awaited.into()));
        draft.elsewhere.push(STALE_AUTOLOADER.into());
    }
}

/// What the name of an interface shares with those of its extension classes.
fn stem(class: &str) -> &str {
    class.strip_suffix("Interface").filter(|it| !it.ends_with('\\')).unwrap_or(class)
}

pub fn ensure_free(shop: &Shop<'_>, name: &str) -> Result<()> {
    let holder = match (shop.types.entry(name)?, classes::generated_from(shop, name)?) {
        (Some(entry), _) => format!("it is declared in {}", entry.file),
        (None, Some(source)) => format!("Magento generates it from {source}"),
        _ if is_known(shop, name)? => "a virtual type or a class of PHP has it".to_owned(),
        _ => return Ok(()),
    };
    Cause::Taken.refuse(format!("the name {name} is taken: {holder}"))
}

fn is_known(shop: &Shop<'_>, name: &str) -> Result<bool> {
    Ok(php::is_class(shop, name)?
        || Builtin::named(name).is_some()
        || matches!(classes::symbol(shop, name)?, Symbol::VirtualType(_)))
}
