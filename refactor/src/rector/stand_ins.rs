//! Declarations of the classes that Magento would generate. Without them Rector knows no type that
//! comes from a factory, and silently decides otherwise.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use magesnap_analysis::{Shop, config};
use magesnap_format::records::declaration::ExtensionAttribute;
use magesnap_format::records::names::Index;
use magesnap_format::records::php::TypeKind;
use magesnap_format::{Role, Scope, name_index};
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::{Generated, Generator};

use crate::Result;

/// What the endings of generated names are made of.
const WORDS: [&str; 8] = [
    "Deferred",
    "Extension",
    "Factory",
    "Interceptor",
    "Interface",
    "Proxy",
    "Remote",
    "SearchResults",
];

#[derive(Default)]
pub struct StandIns {
    /// The state of the shop that they were last made for.
    snapshot: String,
    /// The segments whose names are known. After an edit only one is new.
    segments: BTreeSet<String>,
    /// In lower case, those that have the ending of a generated class.
    names: BTreeSet<String>,
    /// The source of each class, as it was last given out.
    sources: BTreeMap<String, String>,
}

impl StandIns {
    /// What differs from the last time. A chain of calls may lead to any class that the shop names.
    pub fn changes(&mut self, shop: &Shop<'_>) -> Result<BTreeMap<String, Option<String>>> {
        let snapshot = shop.snapshot.manifest().id();
        if std::mem::replace(&mut self.snapshot, snapshot) == self.snapshot {
            return Ok(BTreeMap::new());
        }
        self.read_names(shop)?;
        let attributes = config::extension_attributes(shop)?;
        let attributes = attributes.iter().into_group_map_by(|it| it.interface.as_str());
        let (mut sources, mut pending) = (BTreeMap::new(), Vec::new());
        for name in &self.names {
            pending.extend(spelled(shop, name)?);
        }
        while let Some(name) = pending.pop() {
            let generated = Generated::find(&shop.types, &name)?;
            let Some(generated) = generated.filter(|_| !sources.contains_key(&name)) else {
                continue;
            };
            let attributes = attributes.get(&*generated.source).map_or(&[][..], Vec::as_slice);
            let source = source(shop, &name, &generated, attributes)?;
            let is_extension = generated.generator == Generator::Extension;
            pending.push(if is_extension { format!("{name}Interface") } else { generated.source });
            sources.insert(name, source);
        }
        let last = std::mem::replace(&mut self.sources, sources);
        let gone = last.keys().filter(|name| !self.sources.contains_key(*name));
        let new = self.sources.iter().filter(|(name, source)| last.get(*name) != Some(source));
        let new = new.map(|(name, source)| (name.clone(), Some(source.clone())));
        Ok(gone.map(|name| (name.clone(), None)).chain(new).collect())
    }

    fn read_names(&mut self, shop: &Shop<'_>) -> Result<()> {
        for segment in shop.snapshot.segments(Scope::Production) {
            if !self.segments.insert(segment.entry.inputs.clone()) {
                continue;
            }
            for index in [Index::Class, Index::Injects, Index::Spelled] {
                let rows = name_index::scan(segment.blob(Role::FACTS)?, &index.key(""))?;
                let names = rows.iter().filter_map(|(key, _)| str::from_utf8(key.get(1..)?).ok());
                let generated = names.filter(|name| Generated::sources(name).next().is_some());
                self.names.extend(generated.map(str::to_owned));
            }
        }
        Ok(())
    }
}

/// A name in lower case as Magento would spell it, since Rector writes a class as it is declared.
fn spelled(shop: &Shop<'_>, name: &str) -> Result<Option<String>> {
    for source in Generated::sources(name) {
        let builtin = || Some(Builtin::named(&source)?.name.to_owned());
        let Some(source) = shop.types.entry(&source)?.map(|it| it.name).or_else(builtin) else {
            continue;
        };
        let stem = source.strip_suffix("Interface").unwrap_or(&source);
        let spell = |ending: String, word: &&str| ending.replace(&word.to_lowercase(), word);
        let ending = name.get(stem.len()..).map(|it| WORDS.iter().fold(it.to_owned(), spell));
        return Ok(ending.map(|ending| format!("{stem}{ending}")));
    }
    Ok(None)
}

/// Mirrors the signatures and doc tags that Magento's generators write. Nothing runs the bodies.
fn source(
    shop: &Shop<'_>,
    name: &str,
    Generated { generator, source }: &Generated,
    attributes: &[&ExtensionAttribute],
) -> Result<String> {
    const FRAMEWORK: &str = r"\Magento\Framework";
    let (namespace, short) = name.rsplit_once('\\').unwrap_or(("", name));
    let accessors = |body| attributes.iter().filter_map(|it| accessors(it, body)).join("");
    let declaration = match generator {
        Generator::Factory => format!(
            "class {short} {{\n\
             public function __construct({FRAMEWORK}\\ObjectManagerInterface $objectManager, \
             $instanceName = '\\{source}') {{}}\n\
             /** @return \\{source} */\n\
             public function create(array $data = []) {{}}\n}}"
        ),
        Generator::ExtensionInterface => format!(
            "interface {short} extends {FRAMEWORK}\\Api\\ExtensionAttributesInterface {{\n{}}}",
            accessors(";")
        ),
        Generator::Extension => format!(
            "class {short} extends {FRAMEWORK}\\Api\\AbstractSimpleObject \
             implements \\{name}Interface {{\n{}}}",
            accessors(" {}")
        ),
        Generator::SearchResults => {
            format!("class {short} extends {FRAMEWORK}\\Api\\SearchResults {{}}")
        }
        Generator::Proxy | Generator::Interceptor | Generator::Remote => {
            match shop.types.entry(source)?.is_some_and(|it| it.kind == TypeKind::Interface) {
                true => format!("abstract class {short} implements \\{source} {{}}"),
                false => format!("class {short} extends \\{source} {{}}"),
            }
        }
    };
    Ok(format!("<?php\nnamespace {namespace} {{\n{declaration}\n}}\n"))
}

/// Mirrors `ExtensionAttributesGenerator`. Nothing if the XML has more than names, which would be code here.
fn accessors(
    ExtensionAttribute { code, kind, .. }: &ExtensionAttribute,
    body: &str,
) -> Option<String> {
    let is_name = |text: &str| {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_plain && text.starts_with(|first: char| !first.is_ascii_digit())
    };
    let (kind, is_class) = (kind.trim_start_matches('\\'), kind.contains('\\'));
    if !is_name(code) || !kind.trim_end_matches("[]").split('\\').all(is_name) {
        return None;
    }
    let capital = |word: &str| word.get(..1).map(|first| first.to_uppercase() + &word[1..]);
    let name = code.split('_').filter_map(capital).join("");
    let kind = if is_class { format!("\\{kind}") } else { kind.to_owned() };
    let hint = if is_class && !kind.ends_with("[]") { kind.as_str() } else { "" };
    Some(format!(
        "/** @return {kind}|null */\npublic function get{name}(){body}\n\
         /**\n * @param {kind} $value\n * @return $this\n */\n\
         public function set{name}({hint} $value){body}\n"
    ))
}
