//! The classes that Magento writes into `generated/` when their name is first asked for.

use crate::builtin::Builtin;
use crate::types::Types;
use magesnap_format::Result;

/// The suffixes in the order in which `Code\Generator` tries them. Those that shops do not use,
/// such as `Repository`, are left out: they would make a missing class look generated.
const SUFFIXES: [(&str, Generator); 9] = [
    ("ExtensionInterfaceFactory", Generator::Factory),
    (FACTORY, Generator::Factory),
    ("Proxy", Generator::Proxy),
    ("Interceptor", Generator::Interceptor),
    ("SearchResults", Generator::SearchResults),
    ("ExtensionInterface", Generator::ExtensionInterface),
    ("Extension", Generator::Extension),
    ("Remote", Generator::Remote),
    ("ProxyDeferred", Generator::Proxy),
];
/// A factory may make a proxy of a generated class, but a longer chain is not a real name.
const MAX_STEPS: usize = 3;

pub const FACTORY: &str = "Factory";
pub const PROXY: &str = r"\Proxy";
pub const INTERCEPTOR: &str = r"\Interceptor";

pub fn factory(class: &str) -> String {
    format!("{class}{FACTORY}")
}

/// The names by which a constructor can ask for a class: its own, its factory's and its proxy's.
pub fn injectable_names(class: &str) -> [String; 3] {
    ["", FACTORY, PROXY].map(|suffix| format!("{class}{suffix}"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    Factory,
    Proxy,
    Interceptor,
    Extension,
    ExtensionInterface,
    SearchResults,
    /// Implements a service interface over the message queue.
    Remote,
}

/// A name that Magento would generate a class for, if no file declares it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Generated {
    pub generator: Generator,
    /// The type that it is made from, which may be generated too.
    pub source: String,
}

impl Generated {
    /// Goes by the name alone.
    pub fn parse(name: &str) -> Option<Self> {
        Self::parse_ending(name, |end, suffix| end == suffix)
    }

    /// What a class of that name would be made from, the nearest first. The name may be in any case.
    pub fn sources(name: &str) -> impl Iterator<Item = String> + use<> {
        let source = |name: &str| Some(Self::parse_ending(name, str::eq_ignore_ascii_case)?.source);
        std::iter::successors(source(name), move |name| source(name)).take(MAX_STEPS)
    }

    fn parse_ending(name: &str, is_same: fn(&str, &str) -> bool) -> Option<Self> {
        let name = name.trim_start_matches('\\');
        let (suffix, generator) = SUFFIXES.into_iter().find(|(suffix, _)| {
            let end = name.get(name.len().saturating_sub(suffix.len())..);
            end.is_some_and(|end| is_same(end, suffix))
        })?;
        let stem = name[..name.len() - suffix.len()].trim_end_matches('\\');
        let source = match suffix {
            "ExtensionInterfaceFactory" => format!("{stem}Extension"),
            "ExtensionInterface" | "Extension" => format!("{stem}Interface"),
            _ => stem.to_owned(),
        };
        (!stem.is_empty()).then_some(Self { generator, source })
    }

    /// What `name` is generated as, if the shop does not declare it and its source exists.
    pub fn find(types: &Types<'_>, name: &str) -> Result<Option<Self>> {
        if types.entry(name)?.is_some() {
            return Ok(None);
        }
        let steps = std::iter::successors(Self::parse(name), |step| Self::parse(&step.source));
        for step in steps.take(MAX_STEPS) {
            if types.entry(&step.source)?.is_some() || Builtin::named(&step.source).is_some() {
                return Ok(Self::parse(name));
            }
        }
        Ok(None)
    }
}
