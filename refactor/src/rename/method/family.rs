//! The declarations that must keep one name: what a method implements, and its overrides.

use itertools::Itertools;
use magesnap_analysis::graph::{Certainty, callers};
use magesnap_analysis::references::{Occurrence, references_among};
use magesnap_analysis::{MemberName, Shop, Symbol};
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::types::Member;

use super::dynamic;
use crate::rename::conventions;
use crate::rename::draft::Draft;
use crate::rename::source::{Source, is_php};
use crate::{Cause, Result};

/// Its `__call` reads its own data. Any other may pass a call on to another object.
const DATA_OBJECT: &str = r"Magento\Framework\DataObject";

pub struct Family {
    pub members: Vec<Member>,
    /// Those that have one of the members.
    pub types: Vec<String>,
}

/// Whether a place means the method.
#[derive(Clone, Copy, PartialEq)]
pub enum Means {
    Yes,
    Maybe,
    No,
}

impl Family {
    pub fn of(draft: &Draft<'_>, shop: &Shop<'_>, method: &MemberName) -> Result<Self> {
        let Some(first) = shop.types.method(&method.class, &method.name)? else {
            return Cause::Name.refuse(format!("no class that is known declares {}", method.name));
        };
        let (mut family, mut done) = (Self { members: vec![first], types: Vec::new() }, 0);
        while let Some(member) = family.members.get(done).cloned() {
            done += 1;
            let owner = &member.owner.name;
            draft.own_file(&member.owner.file, &format!("{owner}::{}", member.name))?;
            family.types.push(owner.clone());
            if is_private(&member) {
                continue;
            }
            let below = shop.types.subtypes(owner)?.into_iter().map(|it| it.name);
            for class in below.chain([owner.clone()]) {
                for other in shop.types.declarations_of(&class, &method.name)? {
                    if !is_private(&other) && !family.has(&other) {
                        family.members.push(other);
                    }
                }
                family.types.push(class);
            }
        }
        family.types = family.types.into_iter().unique().collect();
        Ok(family)
    }

    pub fn has(&self, member: &Member) -> bool {
        self.members.iter().any(|it| it.owner.name == member.owner.name)
    }

    pub fn ensure_renamable(&self, shop: &Shop<'_>, old: &str, new: &str) -> Result<()> {
        conventions::ensure_method_is_free(shop, &self.types, old)?;
        let is_another = !old.eq_ignore_ascii_case(new);
        for class in &self.types {
            let Some(linked) = shop.types.linked(class)? else { continue };
            let mut builtins = linked.lineage.iter().filter(|it| it.file.is_empty());
            if let Some(builtin) = builtins.find(|it| it.method(old).is_some()) {
                return Cause::Dependency.refuse(format!("PHP declares {}::{old}", builtin.name));
            }
            let mut all = linked.lineage.iter();
            if let Some(owner) = all.find(|it| is_another && it.method(new).is_some()) {
                return Cause::Taken.refuse(format!("{} has a method {new} already", owner.name));
            }
        }
        // A magic call or an idle plugin would come to reach it.
        for member in self.members.iter().filter(|_| is_another) {
            let symbol = Symbol::Method(MemberName::new(&member.owner.name, new));
            for it in references_among(shop, &symbol, |file| file.class.own)? {
                let is_proved = it.is_certain() && !dynamic::may_be_on_another(shop, &it)?;
                if is_proved || self.is_anonymous_override(shop, &it)? {
                    let place = it.place();
                    return Cause::Taken.refuse(format!("{place} names {symbol} already"));
                }
            }
        }
        Ok(())
    }

    pub fn is_meant(
        &self,
        shop: &Shop<'_>,
        MemberName { class, name }: &MemberName,
    ) -> Result<Means> {
        if class.is_empty() {
            return Ok(Means::Maybe);
        }
        if let Some(member) = shop.types.method(class, name)? {
            return Ok(if self.has(&member) { Means::Yes } else { Means::No });
        }
        let relations = self.types.iter().map(|own| callers::relation(shop, class, own, name));
        let magic = shop.types.method(class, "__call")?;
        Ok(match relations.flatten_ok().process_results(|all| all.min())? {
            Some(Certainty::Resolved | Certainty::Override) => Means::Yes,
            None if magic.is_some_and(|it| it.owner.name == DATA_OBJECT) => Means::No,
            _ => Means::Maybe,
        })
    }

    /// Whether it is declared in an anonymous class below one of the types.
    pub fn is_anonymous_override(&self, shop: &Shop<'_>, method: &Occurrence<'_>) -> Result<bool> {
        if !method.is_declaration() || !is_php(&method.file) {
            return Ok(false);
        }
        let (text, spellings) = (method.file.text()?, shop.snapshot.spellings(method.file)?);
        let source = Source::read(&text, &spellings);
        let class = source.enclosing(source.position_of(method.span.start));
        let class = class.filter(|it| it.name.is_none()).into_iter();
        let mut above = class.flat_map(|it| it.parent.iter().chain(&it.interfaces));
        let is_private = self.members.iter().all(is_private);
        Ok(!is_private && above.any(|it| self.types.iter().any(|own| own.eq_ignore_ascii_case(it))))
    }
}

/// That of a trait is the using class's.
fn is_private(method: &Member) -> bool {
    method.modifiers.has(Modifiers::PRIVATE) && method.owner.kind != TypeKind::Trait
}
