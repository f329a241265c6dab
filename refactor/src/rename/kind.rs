//! What can be renamed, and the names that it may have.

use itertools::Itertools;
use magesnap_analysis::{ClassName, IdKind, ModuleName, Shop, Symbol, clip, resolve};
use magesnap_format::Scope;
use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::NameKind;
use magesnap_lookup::design::ViewId;
use regex::Regex;

use crate::{Cause, Result};

/// Few file systems take a longer name for a file.
const MAX_NAME: usize = 250;
/// What PHP refuses as the name of a class.
const RESERVED: &str = "abstract and array as bool break callable case catch class clone const \
    continue declare default die do echo else elseif empty enddeclare endfor endforeach endif \
    endswitch endwhile eval exit extends false final finally float fn for foreach function global \
    goto if implements include include_once instanceof insteadof int interface isset iterable list \
    match mixed namespace never new null object or parent print private protected public readonly \
    require require_once return self static string switch throw trait true try unset use var void \
    while xor yield";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Class,
    Namespace,
    Module,
    Method,
    Parameter,
    VirtualType,
    Event,
    Block,
    Template,
    AclResource,
    ConfigPath,
}

impl Kind {
    /// In the order of the variants.
    pub const WORDS: [&str; 11] = [
        "class",
        "namespace",
        "module",
        "method",
        "parameter",
        "virtual-type",
        "event",
        "block",
        "template",
        "acl-resource",
        "config-path",
    ];

    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// Refuses a symbol that cannot be renamed.
    pub fn of(symbol: &Symbol) -> Result<Self> {
        Ok(match symbol {
            Symbol::Class(_) => Self::Class,
            Symbol::Namespace(_) => Self::Namespace,
            Symbol::Module(_) => Self::Module,
            Symbol::Method(_) => Self::Method,
            Symbol::Parameter(_) => Self::Parameter,
            Symbol::VirtualType(_) => Self::VirtualType,
            Symbol::Id(IdKind::Event, _) => Self::Event,
            Symbol::Id(IdKind::Block, _) => Self::Block,
            Symbol::Id(IdKind::Template, _) => Self::Template,
            Symbol::Id(IdKind::AclResource, _) => Self::AclResource,
            Symbol::Id(IdKind::ConfigPath, _) => Self::ConfigPath,
            _ => {
                let kinds = Self::WORDS.join(", ");
                return Cause::Name
                    .refuse(format!("`{symbol}` is of no kind that is renamed: {kinds}"));
            }
        })
    }

    /// The whole new name of `old`, or for a member the name alone.
    pub(super) fn new_name(self, old: &Symbol, given: &str) -> Result<String> {
        let (given, mut old) = (given.trim(), old.to_string());
        let new = match self {
            Self::Class | Self::Namespace => match old.rsplit_once('\\') {
                Some((above, _)) if !given.contains(['\\', '/']) => format!("{above}\\{given}"),
                _ => ClassName::from_input(given).into(),
            },
            Self::VirtualType if given.contains('\\') => ClassName::from_input(given).into(),
            Self::Module => ModuleName::new(given).to_string(),
            Self::Method | Self::Parameter => {
                let (class, name) = old.rsplit_once("::").unwrap_or_default();
                let (owner, new) = given.rsplit_once("::").unwrap_or((class, given));
                if !ends_in(class, &ClassName::from_input(owner)) {
                    return Cause::Name.refuse(format!("a {} stays in its class", self.as_str()));
                }
                old = name.trim_start_matches('$').to_owned();
                new.trim_start_matches('$').trim_end_matches("()").to_owned()
            }
            Self::Template | Self::AclResource => match old.split_once("::") {
                Some((module, _)) if !given.contains("::") => format!("{module}::{given}"),
                _ => given.to_owned(),
            },
            _ => given.to_owned(),
        };
        if new == old {
            return Cause::Name.refuse(format!("`{new}` is its name already"));
        }
        self.ensure_valid(&new).map(|()| new)
    }

    pub(super) fn ensure_valid(self, name: &str) -> Result<()> {
        // Those of ids are the patterns of Magento's XSDs, less what would need an escape.
        let (pattern, example) = match self {
            Self::Class => (r"[A-Z]\w*(\\[A-Za-z]\w*)*\\[A-Z]\w*", r"Acme\Shop\Model\Cart"),
            Self::Namespace => (r"[A-Z]\w*(\\[A-Za-z]\w*)+", r"Acme\Shop\Model"),
            Self::Module => ("[A-Z][A-Za-z0-9]+_[A-Z][A-Za-z0-9]+", "Acme_Shop"),
            Self::Method => (r"_?[A-Za-z]\w*", "addItem"),
            Self::Parameter => (r"_*[A-Za-z]\w*", "itemCount"),
            Self::VirtualType => (r"[A-Za-z]\w*((\\\w+)*\\[A-Z]\w*)?", "AcmeCartLogger"),
            Self::Event => (r"[A-Za-z]\w*", "acme_cart_emptied"),
            Self::Block => (r"\w[\w.-]*", "acme.cart.hint"),
            Self::Template => {
                (r"([A-Z]\w+::)?(\w[\w.-]*/)*\w[\w.-]*", "Acme_Shop::cart/hint.phtml")
            }
            Self::AclResource => (r"[A-Z][A-Za-z0-9]+_[A-Z]\w+::\w+", "Acme_Shop::carts"),
            Self::ConfigPath => (r"[A-Za-z_]\w*(/[A-Za-z_]\w*){2,}", "acme/cart/enabled"),
        };
        let pattern = Regex::new(&format!("(?-u)^(?:{pattern})$")).expect("the pattern is valid");
        let is_reserved = match self {
            Self::Class => RESERVED.split(' ').any(|it| it.eq_ignore_ascii_case(short_name(name))),
            Self::Parameter => ["this", "GLOBALS"].contains(&name) || is_superglobal(name),
            _ => false,
        };
        if is_reserved {
            return Cause::Name.refuse(format!("PHP reserves the name `{}`", short_name(name)));
        }
        if name.len() > MAX_NAME || !pattern.is_match(name) {
            let (name, kind) = (clip(name, MAX_NAME), self.as_str());
            return Cause::Name.refuse(format!("`{name}` is no {kind} name, such as `{example}`"));
        }
        Ok(())
    }
}

fn is_superglobal(name: &str) -> bool {
    ["_SERVER", "_GET", "_POST", "_FILES", "_COOKIE", "_SESSION", "_REQUEST", "_ENV"]
        .contains(&name)
}

fn ends_in(class: &str, end: &str) -> bool {
    format!("\\{class}").to_lowercase().ends_with(&format!("\\{end}").to_lowercase())
}

/// The one symbol that `text` names. `kind` is one of [`Kind::WORDS`], and picks among namesakes.
pub fn symbol_named(shop: &Shop<'_>, text: &str, kind: Option<&str>) -> Result<Symbol> {
    let (text, name) = (text.trim(), ClassName::from_input(text));
    let kind = kind.or(text.ends_with('\\').then_some(Kind::Namespace.as_str()));
    let components = shop.snapshot.components()?;
    let is_for_namespace = kind == Some(Kind::Namespace.as_str());
    let mut found = resolve::symbols(shop, text.trim_end_matches("()"))?;
    for symbol in &mut found {
        if let Symbol::Id(IdKind::Template, path) = symbol
            && let Some(file) = shop.snapshot.file(path)?
            && let Some(id) = ViewId::of_file(components, &file)
        {
            *path = id.to_string();
        }
    }
    if let Some(test) = shop.with_tests().types.entry(&name)?.filter(|_| name.contains('\\')) {
        found.push(Symbol::Class(ClassName::new(&test.name)));
    }
    // A look-up takes a factory's name for its class's, which a rename must not.
    if let Some(Symbol::Class(class)) = found.first()
        && !is_for_namespace
        && !text.ends_with(".php")
        && !ends_in(class, &name)
    {
        return Cause::Convention.refuse(format!("Magento generates `{name}`; rename {class}"));
    }
    if text.contains('\\') && (found.is_empty() || is_for_namespace) && is_namespace(shop, &name)? {
        found.push(Symbol::Namespace(name));
    }
    let Some(first) = found.first() else { return Err(resolve::unknown(shop, text)?.into()) };
    let known = found.iter().unique().filter_map(|it| Some((Kind::of(it).ok()?.as_str(), it)));
    let fitting = known.filter(|(own, _)| kind.is_none_or(|it| it == *own)).collect_vec();
    match (&fitting[..], kind) {
        ([(_, symbol)], _) => Ok((*symbol).clone()),
        ([], Some(kind)) => Cause::Name.refuse(format!("`{text}` is no {kind}")),
        ([], None) => Kind::of(first).map(|_| first.clone()),
        (several, _) => {
            let listed = several.iter().map(|(kind, it)| format!("\n  {kind} {it}")).join("");
            Cause::Name
                .refuse(format!("`{text}` names several; give its kind or whole name:{listed}"))
        }
    }
}

fn is_namespace(shop: &Shop<'_>, name: &str) -> Result<bool> {
    let files = shop.snapshot.files_spelling(NameKind::Namespace, name, Scope::All)?;
    let below = shop.snapshot.type_heads(false)?;
    let prefix = format!("{name}\\");
    Ok(!files.is_empty() || below.iter().any(|it| it.entry.name.starts_with(&prefix)))
}
