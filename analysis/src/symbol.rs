//! What has a name in a shop.

use std::fmt;
use std::ops::Deref;

use magesnap_format::FileRef;
use magesnap_lookup::{ClassName, IdKind};

use crate::{Result, paths};

/// It displays as the name that [`resolve`](crate::resolve::resolve) takes for it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// Also an interface, a trait or an enum.
    Class(ClassName),
    /// Also any other name that only `di.xml` gives a meaning.
    VirtualType(ClassName),
    Method(MemberName),
    Constant(MemberName),
    /// Of the class's constructor, without the `$`.
    Parameter(MemberName),
    Namespace(ClassName),
    Module(ModuleName),
    File(ShopPath),
    /// What Magento knows by a plain string.
    Id(IdKind, String),
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class(name) | Self::VirtualType(name) | Self::Namespace(name) => {
                f.write_str(name)
            }
            Self::Parameter(it) => write!(f, "{}::${}", it.class, it.name),
            Self::Method(member) | Self::Constant(member) => member.fmt(f),
            Self::Module(name) => f.write_str(name),
            Self::File(path) => f.write_str(path),
            Self::Id(_, id) => f.write_str(id),
        }
    }
}

/// What a place has room for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    /// Or a virtual type.
    Class,
    Method,
    /// A method with `before`, `around` or `after` in front.
    PluginMethod,
    /// `Class::NAME`.
    Constant,
    Parameter,
    Module,
    Id(IdKind),
}

/// A method, a constant or a parameter, as a class has it, inherited or not.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MemberName {
    pub class: ClassName,
    pub name: String,
}

impl MemberName {
    pub fn new(class: &str, name: &str) -> Self {
        Self { class: ClassName::new(class), name: name.to_owned() }
    }
}

impl fmt::Display for MemberName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.class, self.name)
    }
}

/// `Vendor_Module`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ModuleName(String);

impl ModuleName {
    /// From the name, or from the module's namespace.
    pub fn new(given: &str) -> Self {
        Self(given.trim().trim_matches('\\').replace('\\', "_"))
    }
}

impl Deref for ModuleName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Relative to the shop's root and inside it, with single forward slashes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShopPath(String);

impl ShopPath {
    pub fn new(given: &str) -> Result<Self> {
        paths::normalized(given).map(Self)
    }
}

impl From<FileRef<'_>> for ShopPath {
    fn from(file: FileRef<'_>) -> Self {
        Self(file.path.clone())
    }
}

impl Deref for ShopPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
