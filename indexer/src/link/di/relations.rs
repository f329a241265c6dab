//! Numbers every name, and finds the types that each class inherits its configuration from.

use foldhash::HashSet;
use indexmap::IndexSet;
use magesnap_format::Result;
use magesnap_format::records::facts::Index;
use magesnap_format::records::hierarchy::TypeEntry;
use magesnap_format::records::php::TypeKind;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::di;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::types::Types;

use super::scope::Scope;
use crate::link::Sources;

/// Inheritance is followed no deeper than this. What lies below is marked and reported.
pub const MAX_DEPTH: u32 = 200;
const STRINGABLE: &str = "Stringable";

/// A name's number.
pub type NameId = usize;

pub struct Relations {
    names: IndexSet<String, foldhash::fast::RandomState>,
    /// The first names are those of the declared types.
    entries: Vec<TypeEntry>,
    parents: Vec<Vec<NameId>>,
    /// For each name, the length of the longest way up through its parents and interfaces.
    depths: Vec<u32>,
}

/// What a type directly extends and implements.
#[derive(Default)]
struct Header {
    is_class: bool,
    parent: Option<NameId>,
    interfaces: Vec<NameId>,
}

impl Relations {
    /// `entries` are all the types outside tests.
    pub fn new(shop: &Sources<'_>, entries: Vec<TypeEntry>, scopes: &[Scope]) -> Result<Self> {
        let mut names: IndexSet<_, _> = entries.iter().map(|entry| entry.name.clone()).collect();
        for scope in scopes {
            let bases =
                scope.types().filter_map(|(name, config)| Some((name, config.base.as_ref()?)));
            let redirected = scope.preferences().chain(bases).flat_map(|(name, to)| [name, &to.to]);
            names.extend(scope.types().map(|(name, _)| name).chain(redirected).map(str::to_owned));
        }
        let mut relations = Self { names, entries, parents: Vec::new(), depths: Vec::new() };
        let is_stringable_configured = relations.find(STRINGABLE).is_some();
        let mut headers = Vec::new();
        while headers.len() < relations.len() {
            headers.push(relations.header(headers.len(), shop.types())?);
        }
        if is_stringable_configured {
            relations.add_stringable(shop, &mut headers)?;
        }
        relations.depths = depths(&headers);
        for name in (0..headers.len()).filter(|&name| relations.is_too_deep(name)) {
            headers[name] = Header::default();
        }
        let mut implemented = vec![None; headers.len()];
        let parents = (0..headers.len()).map(|name| parents(name, &headers, &mut implemented));
        relations.parents = parents.collect();
        Ok(relations)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, name: NameId) -> &str {
        &self.names[name]
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        self.names.get_index_of(name)
    }

    pub fn entry(&self, name: NameId) -> Option<&TypeEntry> {
        self.entries.get(name)
    }

    /// Mirrors `Relations\Runtime`: the parent class, and then the interfaces that the parent lacks.
    /// An interface inherits nothing.
    pub fn parents(&self, name: NameId) -> &[NameId] {
        &self.parents[name]
    }

    /// Such a type has no [`Self::parents`] here.
    pub fn is_too_deep(&self, name: NameId) -> bool {
        self.depths[name] > MAX_DEPTH
    }

    /// The topmost of the types that are too deep.
    pub fn first_too_deep(&self) -> impl Iterator<Item = NameId> {
        (0..self.len()).filter(|&name| self.depths[name] == MAX_DEPTH + 1)
    }

    fn header(&mut self, name: NameId, types: &Types<'_>) -> Result<Header> {
        let (is_class, parent, interfaces) = if let Some(entry) = self.entry(name) {
            let is_class = matches!(entry.kind, TypeKind::Class | TypeKind::Enum);
            (is_class, entry.parent.clone(), entry.interfaces.clone())
        } else if let Some(builtin) = Builtin::named(self.name(name)) {
            let interfaces = builtin.interfaces.iter().map(|&name| name.to_owned()).collect();
            (!builtin.is_interface, builtin.parent.map(str::to_owned), interfaces)
        } else if let Some(generated) = Generated::find(types, self.name(name))? {
            generated_header(self.name(name), generated, types)?
        } else {
            return Ok(Header::default());
        };
        let parent = parent.map(|parent| self.number(parent, types)).transpose()?;
        let interfaces = interfaces.into_iter().map(|name| self.number(name, types));
        Ok(Header { is_class, parent, interfaces: interfaces.collect::<Result<_>>()? })
    }

    /// PHP code may spell a type in any case, but reflection gives the declared spelling.
    fn number(&mut self, name: String, types: &Types<'_>) -> Result<NameId> {
        if let Some(number) = self.find(&name).filter(|&number| number < self.entries.len()) {
            return Ok(number);
        }
        let builtin = Builtin::named(&name).map(|builtin| builtin.name.to_owned());
        let declared = types.entry(&name)?.map(|entry| entry.name).or(builtin);
        Ok(self.names.insert_full(declared.unwrap_or(name)).0)
    }

    /// PHP gives this interface to every type that has a `__toString`.
    fn add_stringable(&self, shop: &Sources<'_>, headers: &mut [Header]) -> Result<()> {
        let scope = magesnap_format::Scope::Production;
        let files = shop.snapshot.files_with(Index::Method, "__toString", scope)?;
        let paths: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        for (entry, header) in self.entries.iter().zip(headers) {
            if paths.contains(entry.file.as_str())
                && shop.types().method(&entry.name, "__toString")?.is_some()
            {
                header.interfaces.extend(self.find(STRINGABLE));
            }
        }
        Ok(())
    }
}

/// Whether it is a class, its parent and its interfaces, as Magento's generators write them.
fn generated_header(
    name: &str,
    Generated { generator, source }: Generated,
    types: &Types<'_>,
) -> Result<(bool, Option<String>, Vec<String>)> {
    let api = |name: &str| format!(r"Magento\Framework\Api\{name}");
    Ok(match generator {
        Generator::Factory => (true, None, Vec::new()),
        Generator::Extension => {
            (true, Some(api("AbstractSimpleObject")), vec![format!("{name}Interface")])
        }
        Generator::ExtensionInterface => (false, None, vec![api("ExtensionAttributesInterface")]),
        Generator::SearchResults => (true, Some(api("SearchResults")), Vec::new()),
        Generator::Remote => (true, None, vec![source]),
        Generator::Proxy | Generator::Interceptor => {
            let marker = di::NONINTERCEPTABLE.to_owned();
            if types.entry(&source)?.is_some_and(|entry| entry.kind == TypeKind::Interface) {
                (true, None, vec![source, marker])
            } else {
                (true, Some(source), vec![marker])
            }
        }
    })
}

/// A step that closes a circle does not count.
fn depths(headers: &[Header]) -> Vec<u32> {
    let above = |name: NameId| headers[name].parent.iter().chain(&headers[name].interfaces);
    let mut depths: Vec<Option<u32>> = vec![None; headers.len()];
    let mut is_entered = vec![false; headers.len()];
    let mut pending = Vec::from_iter((0..headers.len()).map(|name| (name, false)));
    while let Some((name, is_ready)) = pending.pop() {
        if is_ready {
            depths[name] = above(name).filter_map(|&it| Some(depths[it]? + 1)).max().or(Some(0));
        } else if !std::mem::replace(&mut is_entered[name], true) {
            pending.push((name, true));
            pending.extend(above(name).map(|&it| (it, false)));
        }
    }
    depths.into_iter().flatten().collect()
}

/// Mirrors `Code\Reader\ClassReader::getParents`.
fn parents(
    name: NameId,
    headers: &[Header],
    implemented: &mut [Option<Vec<NameId>>],
) -> Vec<NameId> {
    let header = &headers[name];
    if !header.is_class {
        return Vec::new();
    }
    let mut own = interfaces(name, headers, implemented, 0);
    if let Some(parent) = header.parent {
        let inherited = interfaces(parent, headers, implemented, 0);
        own.retain(|interface| !inherited.contains(interface));
        own.insert(0, parent);
    }
    own
}

/// PHP's `class_implements`, whose order decides ties: those of the parent, those that the type
/// names, and then for each of these its own in reverse.
fn interfaces(
    name: NameId,
    headers: &[Header],
    implemented: &mut [Option<Vec<NameId>>],
    depth: u32,
) -> Vec<NameId> {
    if implemented[name].is_some() || depth > MAX_DEPTH {
        return implemented[name].clone().unwrap_or_default();
    }
    implemented[name] = Some(Vec::new());
    let header = &headers[name];
    let mut of = |name| interfaces(name, headers, implemented, depth + 1);
    let mut all = header.parent.map(&mut of).unwrap_or_default();
    let indirect: Vec<_> =
        header.interfaces.iter().flat_map(|&i| of(i).into_iter().rev()).collect();
    for interface in header.interfaces.iter().copied().chain(indirect) {
        if !all.contains(&interface) {
            all.push(interface);
        }
    }
    implemented[name] = Some(all.clone());
    all
}
