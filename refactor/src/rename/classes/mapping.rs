//! The new name of each class.

use itertools::Itertools;
use magesnap_analysis::{Shop, Symbol, classes};

use crate::{Cause, Result};

const INTERFACE: &str = "Interface";

/// Each old name with its new one.
#[derive(Default)]
pub struct Mapping {
    /// Also virtual types.
    pub classes: Vec<(String, String)>,
    pub namespaces: Vec<(String, String)>,
}

impl Mapping {
    pub fn namespace(&self, name: &str) -> Option<String> {
        self.namespaces.iter().find_map(|(old, new)| Some(format!("{new}{}", inside(name, old)?)))
    }

    /// Nothing for a name that stays. A generated class follows the class that it is made from.
    pub fn class(&self, shop: &Shop<'_>, name: &str) -> Result<Option<String>> {
        let mut olds = self.classes.iter().chain(&self.namespaces).map(|(old, _)| old);
        if !olds.any(|old| after(name, old.trim_end_matches(INTERFACE)).is_some()) {
            return Ok(None);
        }
        let is_virtual = matches!(classes::symbol(shop, name)?, Symbol::VirtualType(_));
        let source = classes::generated_from(shop, name)?.filter(|_| !is_virtual);
        let Some(source) = source else {
            // A class may have the name of a namespace, and is not in it.
            let is_namespace =
                self.namespaces.iter().any(|(old, _)| old.eq_ignore_ascii_case(name));
            let is_beside = is_namespace && (is_virtual || shop.types.entry(name)?.is_some());
            let own = self.classes.iter().find(|(old, _)| old.eq_ignore_ascii_case(name));
            let within = || self.namespace(name).filter(|_| !is_beside);
            return Ok(own.map(|(_, new)| new.clone()).or_else(within));
        };
        let Some(new) = self.class(shop, &source)? else { return Ok(None) };
        if let Some(suffix) = after(name, &source) {
            return Ok(Some(format!("{new}{suffix}")));
        }
        match (after(name, source.trim_end_matches(INTERFACE)), new.strip_suffix(INTERFACE)) {
            (Some(suffix), Some(stem)) => Ok(Some(format!("{stem}{suffix}"))),
            _ => Cause::Convention.refuse(format!(
                "Magento generates {name} only from a name that ends in `{INTERFACE}`"
            )),
        }
    }
}

/// PHP ignores the case of these names.
fn after<'n>(name: &'n str, start: &str) -> Option<&'n str> {
    let (head, rest) = name.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

/// What `name` has beyond `namespace`, with the backslash before it.
pub fn inside<'n>(name: &'n str, namespace: &str) -> Option<&'n str> {
    after(name, namespace).filter(|rest| rest.is_empty() || rest.starts_with('\\'))
}

pub fn namespace_of(class: &str) -> &str {
    class.rsplit_once('\\').map_or("", |(namespace, _)| namespace)
}

/// `new` with the backslashes of `written`, which strings double and some names start with.
pub fn written_like(written: &str, new: &str) -> String {
    let body = written.trim_start_matches('\\');
    let is_word = |c: char| c != '\\';
    let mut gaps = body.split(is_word).filter(|gap| !gap.is_empty()).collect_vec();
    let parts = new.split('\\').collect_vec();
    gaps.resize(parts.len() - 1, gaps.last().copied().unwrap_or("\\"));
    written[..written.len() - body.len()].to_owned() + &parts.iter().interleave(&gaps).join("")
}
