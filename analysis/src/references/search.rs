//! All places that name a symbol: which files may, and which of their occurrences do.

use magesnap_format::records::di::HookKind;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Language;
use magesnap_format::records::php::short_name;
use magesnap_format::records::requirejs::{NAMING_FILES, NAMINGS};
use magesnap_format::records::setting::SETTINGS;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{ViewId, ViewKind};
use magesnap_lookup::generated::Generated;
use magesnap_lookup::requirejs::own_file;
use magesnap_lookup::types::Memo;

use super::occurrence::Occurrence;
use super::open_file::OpenFile;
use super::{members, read, words};
use crate::graph::{Certainty, callers};
use crate::phrases::Catalog;
use crate::{IdKind, MemberName, Result, Shop, Symbol, classes, files};

/// Declarations and tests are among them. The shop's own files come first.
///
/// Those of a class include the classes that are generated from it, and those of a member include
/// the same member of the types above and below, as their certainty tells.
pub fn references<'a>(shop: &Shop<'a>, symbol: &Symbol) -> Result<Vec<Occurrence<'a>>> {
    references_among(shop, symbol, |_| true)
}

/// The same, in only some of the files.
pub fn references_among<'a>(
    shop: &Shop<'a>,
    symbol: &Symbol,
    is_read: impl Fn(&FileRef<'a>) -> bool,
) -> Result<Vec<Occurrence<'a>>> {
    let (symbol, relations) = (&normalized(shop, symbol)?, Memo::default());
    read_candidates(shop, symbol, is_read, |shop, all| {
        let mut found = Vec::new();
        for it in all {
            let key = format!("{:?} {}", it.symbol, it.file.class.development);
            let relation = relations.get_or_make(&key, || relation(shop, &it.symbol, symbol))?;
            found.extend(relation.map(|own| Occurrence { certainty: it.certainty.max(own), ..it }));
        }
        found.sort_by_key(|it| (it.span, it.certainty));
        found.dedup_by_key(|it| it.span);
        Ok(found)
    })
}

/// All that is written much like the symbol, with everything that each place may mean.
pub fn namesakes<'a>(
    shop: &Shop<'a>,
    symbol: &Symbol,
    is_read: impl Fn(&FileRef<'a>) -> bool,
) -> Result<Vec<Occurrence<'a>>> {
    read_candidates(shop, &normalized(shop, symbol)?, is_read, |_, all| Ok(all))
}

fn read_candidates<'a>(
    shop: &Shop<'a>,
    symbol: &Symbol,
    is_read: impl Fn(&FileRef<'a>) -> bool,
    keep: impl Fn(&Shop<'_>, Vec<Occurrence<'a>>) -> Result<Vec<Occurrence<'a>>> + Sync,
) -> Result<Vec<Occurrence<'a>>> {
    shop.snapshot.require_spans()?;
    let ((piece, mut files), with_tests) = (candidates(shop, symbol)?, shop.with_tests());
    files.retain(is_read);
    files::each(&files::own_first(files), |file| {
        shop.check_time()?;
        let shop: &Shop<'_> = if file.class.development { &with_tests } else { shop };
        keep(shop, read::read(&OpenFile::new(shop, file).seeking(symbol, &piece))?)
    })
}

/// Those references of a method that are strings in PHP, at a small part of the cost. Without a
/// class they are those of any. A test counts only for its mocks of a known class.
pub fn callbacks_and_mocks<'a>(
    shop: &Shop<'a>,
    class: Option<&str>,
    name: &str,
) -> Result<Vec<Occurrence<'a>>> {
    shop.snapshot.require_spans()?;
    let mut files = shop.snapshot.files_with(Index::MethodInString, name, Scope::All)?;
    files.retain(|file| matches!(file.class.language, Language::Php | Language::Template));
    let (sought, relations) =
        (class.map(|it| Symbol::Method(MemberName::new(it, name))), Memo::default());
    files::each(&files, |file| {
        shop.check_time()?;
        let (spellings, open) = (shop.snapshot.spellings(file)?, OpenFile::new(shop, file));
        let is_wanted = |it: &Spelling<'_>| match file.class.development {
            true => it.role == NameRole::Mock && it.owner.is_some(),
            false => it.role == NameRole::Callback,
        };
        let mut found = Vec::new();
        for spelling in
            spellings.iter().filter(|it| is_wanted(it) && it.name.eq_ignore_ascii_case(name))
        {
            let mut meant = Vec::new();
            for it in members::read(&open, spelling)? {
                let relate = || {
                    sought
                        .as_ref()
                        .map_or(Ok(Some(it.certainty)), |own| relation(shop, &it.symbol, own))
                };
                let relation = relations.get_or_make(&it.symbol.to_string(), relate)?;
                meant.extend(relation.map(|certainty| Occurrence { certainty, ..it }));
            }
            found.extend(meant.into_iter().min_by_key(|it| it.certainty));
        }
        Ok(found)
    })
}

/// The symbol as occurrences have it. People also name a view file by its path.
pub(super) fn normalized(shop: &Shop<'_>, symbol: &Symbol) -> Result<Symbol> {
    let path: &str = match symbol {
        Symbol::Id(IdKind::Event, name) => {
            return Ok(Symbol::Id(IdKind::Event, name.to_lowercase()));
        }
        Symbol::Id(IdKind::Route, url) => return Ok(Symbol::Id(IdKind::Route, words::route(url))),
        Symbol::Id(IdKind::Template | IdKind::Script, path) => path,
        Symbol::File(path) => path,
        _ => return Ok(symbol.clone()),
    };
    let components = shop.snapshot.components()?;
    let id = shop.snapshot.file(path)?.and_then(|file| ViewId::of_file(components, &file));
    Ok(id.as_ref().map_or_else(|| symbol.clone(), words::view_symbol))
}

/// A piece that every way to write the symbol has, and the files that may write it.
fn candidates<'a>(shop: &Shop<'a>, symbol: &Symbol) -> Result<(String, Vec<FileRef<'a>>)> {
    let snapshot = shop.snapshot;
    let spelling = |kind, names: &[&str]| -> Result<Vec<FileRef<'a>>> {
        let lists = names.iter().map(|name| snapshot.files_spelling(kind, name, Scope::All));
        Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
    };
    let starting = |index, prefix: &str| -> Result<Vec<FileRef<'a>>> {
        let files = |index| snapshot.files_with_prefix(index, prefix, Scope::All);
        Ok([files(index)?, files(Index::Spelled)?].concat())
    };
    let at = |paths: Vec<&str>| -> Result<Vec<FileRef<'a>>> {
        Ok(paths.iter().filter_map(|it| snapshot.file(it).transpose()).collect::<Result<_, _>>()?)
    };
    let word = |word: &str| spelling(NameKind::Word, &[word]);
    let last_part = |id: &str| id.rsplit(['/', ':', '.']).next().unwrap_or_default().to_owned();
    Ok(match symbol {
        Symbol::Class(class) | Symbol::VirtualType(class) => {
            let stem = class.strip_suffix("Interface").unwrap_or(class);
            let mut names = snapshot.names(Index::Class, stem, Scope::All)?;
            names.extend(snapshot.names(Index::Spelled, stem, Scope::All)?);
            names.retain(|name| Generated::sources(name).any(|it| it.eq_ignore_ascii_case(class)));
            let names = Vec::from_iter(names.iter().map(String::as_str).chain([&**class]));
            (short_name(stem).into(), [spelling(NameKind::Class, &names)?, word(class)?].concat())
        }
        Symbol::Namespace(name) => (name.to_string(), starting(Index::Class, name)?),
        Symbol::Method(MemberName { name, .. }) => {
            let mut files = [spelling(NameKind::Method, &[name])?, word(name)?].concat();
            for hook in HookKind::ALL {
                files.extend(spelling(NameKind::Method, &[&format!("{hook}{name}")])?);
            }
            (name.clone(), files)
        }
        Symbol::Constant(it) => (it.name.clone(), spelling(NameKind::Constant, &[&it.name])?),
        Symbol::Parameter(MemberName { class, name }) => {
            let mut files = word(name)?;
            files.retain(|file| file.name().ends_with("di.xml"));
            let constructor = shop.types.method(class, "__construct")?;
            files.extend(at(constructor.iter().map(|it| &*it.owner.file).collect())?);
            (name.clone(), files)
        }
        Symbol::Module(name) => (name.to_string(), starting(Index::Text, name)?),
        Symbol::File(_) => Default::default(),
        Symbol::Id(IdKind::Phrase, phrase) => {
            let catalog = Catalog::load(shop)?;
            let sites = catalog.sites(phrase).iter().map(|site| &*site.place.file);
            (phrase.clone(), at(sites.chain(catalog.rows(phrase).map(|it| &*it.0.file)).collect())?)
        }
        Symbol::Id(IdKind::ConfigPath, path) => {
            let setting = snapshot.get(&SETTINGS, path)?;
            let defaults = setting.iter().flat_map(|it| &it.defaults);
            let defaults = defaults
                .flat_map(|it| it.ineffective.iter().map(|it| &it.place).chain([&it.place]));
            let fields = setting.iter().flat_map(|it| &it.fields);
            let fields = fields.flat_map(|it| it.changed_at.iter().chain([&it.place]));
            let declaring = at(defaults.chain(fields).map(|place| &*place.file).collect())?;
            (last_part(path), [word(path)?, declaring].concat())
        }
        Symbol::Id(IdKind::Route, url) => {
            let front_name = url.split('/').next().unwrap_or_default();
            let short = url.trim_end_matches("/index");
            (front_name.to_owned(), starting(Index::Text, short)?)
        }
        Symbol::Id(kind @ (IdKind::Template | IdKind::Script), id) => {
            let is_script = *kind == IdKind::Script;
            let view = if is_script { own_file(id) } else { ViewId::parse(ViewKind::Static, id) };
            let asked = view.requirejs_id().unwrap_or_default();
            let (full, knockout) = (view.to_string(), view.knockout_name().unwrap_or_default());
            let url = full.replacen("::", "/", 1);
            let mut files = spelling(NameKind::Word, &[id, &full, &url, &view.path, &knockout])?;
            // A relative id spells none of these.
            for naming in snapshot.get(&NAMINGS, asked)?.unwrap_or_default() {
                let path = snapshot.get(&NAMING_FILES, naming.file.to_be_bytes())?;
                files.extend(at(Vec::from_iter(path.as_deref()))?);
            }
            (last_part(view.path.rsplit_once('.').map_or(&view.path, |(stem, _)| stem)), files)
        }
        Symbol::Id(IdKind::Column | IdKind::GraphQlField | IdKind::GraphQlOperation, id)
            if id.contains('.') =>
        {
            let (owner, name) = id.split_once('.').unwrap_or_default();
            let owners =
                foldhash::HashSet::from_iter(word(owner)?.into_iter().map(|it| &it.file.path));
            let mut files = word(name)?;
            files.retain(|file| owners.contains(&file.path));
            (name.to_owned(), files)
        }
        Symbol::Id(_, id) => (id.clone(), word(id)?),
    })
}

/// How surely a place that names `found` means `sought`, if it may.
fn relation(shop: &Shop<'_>, found: &Symbol, sought: &Symbol) -> Result<Option<Certainty>> {
    use Symbol::{Class, Constant, Id, Method, Namespace, Parameter, VirtualType};
    let is_same = match (found, sought) {
        (Class(found) | VirtualType(found), Class(sought) | VirtualType(sought))
            if found.eq_ignore_ascii_case(sought) =>
        {
            true
        }
        (Class(found), Class(sought)) => {
            classes::generated_from(shop, found)?.is_some_and(|it| it.eq_ignore_ascii_case(sought))
        }
        (Class(found) | VirtualType(found) | Namespace(found), Namespace(sought)) => {
            found.split_at_checked(sought.len()).is_some_and(|(start, rest)| {
                let is_inside = rest.starts_with('\\') || rest.is_empty();
                is_inside && start.eq_ignore_ascii_case(sought)
            })
        }
        (Method(found), Method(sought)) if found.name.eq_ignore_ascii_case(&sought.name) => {
            return match &*found.class {
                "" => Ok(Some(Certainty::Name)),
                class => callers::relation(shop, class, &sought.class, &sought.name),
            };
        }
        (Constant(found), Constant(sought)) if found.name == sought.name => {
            return inherited(shop, found, sought, |it| {
                Ok(classes::constant_owner(shop, it)?.map(|it| it.name.clone()))
            });
        }
        (Parameter(found), Parameter(sought)) if found.name == sought.name => {
            let constructor = |it: &MemberName| shop.types.method(&it.class, "__construct");
            return inherited(shop, found, sought, |it| {
                Ok(constructor(it)?.map(|it| it.owner.name.clone()))
            });
        }
        (Id(IdKind::Column, found), Id(IdKind::Column, sought)) => {
            found == sought || found.split_once('.').is_some_and(|(_, column)| column == sought)
        }
        _ => found == sought,
    };
    Ok(is_same.then_some(Certainty::Resolved))
}

/// For two members of one name, where `declarer` gives the type that declares each.
fn inherited(
    shop: &Shop<'_>,
    found: &MemberName,
    sought: &MemberName,
    declarer: impl Fn(&MemberName) -> Result<Option<String>>,
) -> Result<Option<Certainty>> {
    let declared = declarer(sought)?.unwrap_or_else(|| sought.class.to_string());
    Ok(match declarer(found)?.unwrap_or_else(|| found.class.to_string()) {
        own if own.is_empty() => Some(Certainty::Name),
        own if own.eq_ignore_ascii_case(&declared) => Some(Certainty::Resolved),
        _ if shop.types.is_a(&found.class, &declared)? => Some(Certainty::Override),
        _ => shop.types.is_a(&sought.class, &found.class)?.then_some(Certainty::Supertype),
    })
}
