//! Looks up what the object manager builds for a name, and which plugins wrap a method of it.

use crate::builtin::Builtin;
use crate::generated::{Generated, Generator};
use crate::types::{Member, Types};
pub use magesnap_format::records::di::Obstacle;
use magesnap_format::records::di::{
    ARGUMENTS, Argument, DECLARATIONS, Declarations, Hook, INTERCEPTIONS, Id, Interception,
    Mention, MentionKind, PLUGINS, Plugin, Redirect, SETUPS, SKIPS_INTERNAL_METHODS, Setup,
    TARGETS, Target, UNINTERCEPTED, Value, hook_key,
};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_format::{Record, Result, Snapshot, Table};

pub const NONINTERCEPTABLE: &str = r"Magento\Framework\ObjectManager\NoninterceptableInterface";

/// Every name that it takes is exact: in its own case, and without a leading backslash.
#[derive(Clone, Copy)]
pub struct Di<'a> {
    snapshot: &'a Snapshot,
    types: &'a Types<'a>,
}

/// What the object manager makes of a name: it follows preferences, and then virtual types.
#[derive(Debug, Clone, PartialEq)]
pub struct Built {
    /// Where the preferences end, which may be a virtual type. Arguments belong to this name.
    pub type_name: String,
    /// The real class. Plugins belong to this name.
    pub class: String,
    /// Each is a [`MentionKind::Preference`] or a [`MentionKind::VirtualType`].
    pub steps: Vec<(MentionKind, Redirect)>,
    /// The last step leads back to an earlier name, so Magento builds nothing.
    pub is_cyclic: bool,
}

/// The methods that a release's interceptors leave alone, although PHP would let them override.
pub struct Exclusions {
    pub names: Vec<String>,
    /// Those that PHP itself declares, as in `ArrayObject`.
    pub internal_methods: bool,
}

/// One plugin method of a chain.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub plugin: Plugin,
    pub hook: Hook,
    /// How many `around` methods it runs inside.
    pub depth: u32,
    /// The plugin further out whose `around` never proceeds, so that this one is not reached.
    pub cut_off_by: Option<String>,
}

impl<'a> Di<'a> {
    pub fn new(snapshot: &'a Snapshot, types: &'a Types<'a>) -> Self {
        Self { snapshot, types }
    }

    pub fn built(&self, name: &str, area: Area) -> Result<Built> {
        let (mut steps, mut is_cyclic) = (Vec::new(), false);
        let mut follow = |start: &str, kind| -> Result<String> {
            let mut seen = foldhash::HashSet::from_iter([start.to_owned()]);
            let mut current = start.to_owned();
            while !is_cyclic {
                let Setup { preference, base, .. } = self.setup(&current, area)?;
                let next = if kind == MentionKind::Preference { preference } else { base };
                let Some(next) = next else { break };
                current.clone_from(&next.to);
                is_cyclic = !seen.insert(next.to.clone());
                steps.push((kind, next));
            }
            Ok(current)
        };
        let type_name = follow(name, MentionKind::Preference)?;
        let class = follow(&type_name, MentionKind::VirtualType)?;
        Ok(Built { type_name, class, steps, is_cyclic })
    }

    /// The preferences and virtual types that lead to `name` in `area`, or in any area, the nearest
    /// first. The owner of each is the other name.
    pub fn aliases(&self, name: &str, area: Option<Area>) -> Result<Vec<Mention>> {
        let mut found: Vec<Mention> = Vec::new();
        let mut seen = foldhash::HashSet::from_iter([name.to_owned()]);
        let (mut target, mut next) = (name.to_owned(), 0);
        loop {
            for mention in self.declarations(&target)?.mentions {
                if !matches!(mention.kind, MentionKind::Preference | MentionKind::VirtualType) {
                    continue;
                }
                // A later scope may have redirected the name again.
                let steps = self.built(&mention.owner, area.unwrap_or(mention.area))?.steps;
                if steps.iter().any(|(_, it)| it.to == name) && seen.insert(mention.owner.clone()) {
                    found.push(mention);
                }
            }
            let Some(alias) = found.get(next) else { return Ok(found) };
            target.clone_from(&alias.owner);
            next += 1;
        }
    }

    /// The plugin methods that a call of `method` runs, in the order in which it enters them.
    /// `class` is a [`Built::class`], and `method` may be in any case.
    pub fn chain(&self, class: &str, method: &str, area: Area) -> Result<Vec<Call>> {
        let mut calls = self.whole_chain(class, method, area)?;
        calls.retain(|call| call.cut_off_by.is_none());
        Ok(calls)
    }

    /// The same, with those that are [cut off](Call::cut_off_by).
    pub fn whole_chain(&self, class: &str, method: &str, area: Area) -> Result<Vec<Call>> {
        let is_it = |target: &Target| target.is_open() && target.key.eq_ignore_ascii_case(method);
        match self.targets(class)?.into_iter().find(is_it) {
            Some(target) => self.calls(&self.interception(class, area)?, &target.key),
            None => Ok(Vec::new()),
        }
    }

    /// The methods of `class` that a plugin aims at in any area.
    pub fn targets(&self, class: &str) -> Result<Vec<Target>> {
        Ok(self.snapshot.get(&TARGETS, class)?.unwrap_or_default())
    }

    /// The chain for a [`Hook::method`], whether or not the method can be intercepted.
    pub fn calls(&self, interception: &Interception, key: &str) -> Result<Vec<Call>> {
        let chain = interception.chains.iter().filter(|(method, _)| method == key);
        let calls = chain.flat_map(|(_, steps)| steps).map(|step| {
            let plugin = self.plugin(step.plugin)?;
            let hook =
                plugin.hooks.iter().find(|hook| hook.kind == step.kind && hook.method == key);
            let hook = hook.ok_or_else(|| PLUGINS.unreadable("a plugin lacks its method"))?.clone();
            Ok(Call { plugin, hook, depth: step.depth, cut_off_by: None })
        });
        let mut calls: Vec<Call> = calls.collect::<Result<_>>()?;
        if let Some(last) = calls.iter().find(|call| call.hook.never_proceeds).cloned() {
            for call in calls.iter_mut().filter(|call| call.depth > last.depth) {
                call.cut_off_by = Some(last.plugin.name.clone());
            }
        }
        Ok(calls)
    }

    /// The method's name as the class spells it, if the class's interceptor overrides it.
    pub fn intercepted_name(&self, class: &str, method: &str) -> Result<Result<String, Obstacle>> {
        let excluded = Exclusions {
            names: self.snapshot.only(&UNINTERCEPTED)?,
            internal_methods: self.snapshot.only(&SKIPS_INTERNAL_METHODS)?,
        };
        intercepted_name(self.types, &excluded, class, method)
    }

    pub fn interception(&self, class: &str, area: Area) -> Result<Interception> {
        let id = self.setup(class, area)?.interception;
        Ok(id.map(|id| self.shared(&INTERCEPTIONS, id)).transpose()?.unwrap_or_default())
    }

    /// The merged arguments of a [`Built::type_name`].
    pub fn arguments(&self, type_name: &str, area: Area) -> Result<Vec<Argument>> {
        let ids = self.setup(type_name, area)?.arguments;
        ids.into_iter().map(|id| self.shared(&ARGUMENTS, id)).collect()
    }

    pub fn argument(&self, type_name: &str, name: &str, area: Area) -> Result<Option<Argument>> {
        Ok(self.arguments(type_name, area)?.into_iter().find(|argument| argument.name == name))
    }

    /// The items of such an argument, or none if it is no array.
    pub fn items(&self, type_name: &str, name: &str, area: Area) -> Result<Vec<Argument>> {
        Ok(match self.argument(type_name, name, area)?.map(|argument| argument.value) {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        })
    }

    /// The same, of what is built for `name`.
    pub fn injected_items(&self, name: &str, argument: &str, area: Area) -> Result<Vec<Argument>> {
        self.items(&self.built(name, area)?.type_name, argument, area)
    }

    /// The plugins of a class, inherited and disabled ones too, in Magento's order.
    pub fn plugins(&self, class: &str, area: Area) -> Result<Vec<Plugin>> {
        self.interception(class, area)?.plugins.into_iter().map(|id| self.plugin(id)).collect()
    }

    pub fn plugin(&self, id: Id) -> Result<Plugin> {
        self.shared(&PLUGINS, id)
    }

    pub fn setup(&self, name: &str, area: Area) -> Result<Setup> {
        let setups = self.snapshot.get(&SETUPS, name)?.unwrap_or_default();
        Ok(Setup::in_area(&setups, area).cloned().unwrap_or_default())
    }

    pub fn declarations(&self, name: &str) -> Result<Declarations> {
        Ok(self.snapshot.get(&DECLARATIONS, name)?.unwrap_or_default())
    }

    fn shared<V: Record>(&self, table: &Table<V>, id: Id) -> Result<V> {
        self.snapshot.get(table, id.to_be_bytes())?.ok_or_else(|| table.unreadable("no such id"))
    }
}

/// What a plugin method for `key` meets in `class`. `place` tells where a method stands.
pub fn target(
    types: &Types<'_>,
    excluded: &Exclusions,
    (class, key): (&str, &str),
    place: impl Fn(&Member) -> Option<Place>,
) -> Result<Target> {
    let found = types.method(class, key)?;
    let name = found.as_ref().map_or(key, |method| &method.name).to_owned();
    let obstacle = intercepted_name(types, excluded, class, key)?.err();
    Ok(Target {
        obstacle: obstacle.or((hook_key(&name) != key).then_some(Obstacle::Spelling)),
        place: found.as_ref().and_then(place),
        key: key.to_owned(),
        name,
    })
}

/// An interceptor is a subclass, so this is mostly PHP's rule for what a subclass may override.
/// Where the shop lacks the class or an ancestor, a method that is not found may still exist.
pub fn intercepted_name(
    types: &Types<'_>,
    excluded: &Exclusions,
    class: &str,
    method: &str,
) -> Result<Result<String, Obstacle>> {
    let generator = Generated::find(types, class)?.map(|generated| generated.generator);
    if matches!(generator, Some(Generator::Proxy | Generator::Interceptor))
        || class.ends_with(crate::generated::INTERCEPTOR)
        || types.is_a(class, NONINTERCEPTABLE)?
    {
        return Ok(Err(Obstacle::Noninterceptable));
    }
    if excluded.names.iter().any(|name| name.eq_ignore_ascii_case(method)) {
        return Ok(Err(Obstacle::Excluded));
    }
    if excluded.internal_methods && is_internal(types, class, method)? {
        return Ok(Err(Obstacle::Internal));
    }
    Ok(match types.method(class, method)? {
        Some(found) if !found.modifiers.is_public() => Err(Obstacle::NotPublic),
        Some(found) if found.modifiers.has(Modifiers::STATIC) => Err(Obstacle::Static),
        Some(found) if found.modifiers.has(Modifiers::FINAL) => Err(Obstacle::Final),
        Some(found) => Ok(found.name.clone()),
        None => match undeclared_method(types, class, method)? {
            Some(true) => Ok(method.to_owned()),
            Some(false) => Err(Obstacle::Final),
            None => Err(Obstacle::Missing),
        },
    })
}

/// Whether the declaration that reflection finds is PHP's own. A built-in parent's method comes
/// before an interface of the shop that asks for it.
fn is_internal(types: &Types<'_>, class: &str, method: &str) -> Result<bool> {
    let found = types.method(class, method)?;
    if found.as_ref().is_some_and(|it| it.owner.kind != TypeKind::Interface) {
        return Ok(false);
    }
    let lineage = types.lineage(class)?;
    let above = lineage.iter().flat_map(|it| it.parent.iter().chain(&it.interfaces));
    let mut builtins = above.map(String::as_str).chain([class]).filter_map(Builtin::named);
    Ok(builtins
        .any(|it| (found.is_none() || !it.is_interface) && it.can_override(method).is_some()))
}

/// Whether a method that no file declares may be overridden, or `None` if it cannot exist.
fn undeclared_method(types: &Types<'_>, class: &str, method: &str) -> Result<Option<bool>> {
    let lineage = types.lineage(class)?;
    let above = lineage.iter().flat_map(|c| c.parent.iter().chain(&c.traits).chain(&c.interfaces));
    for name in above.map(String::as_str).chain([class]) {
        let verdict = if lineage.iter().any(|known| known.name.eq_ignore_ascii_case(name)) {
            None
        } else if let Some(builtin) = Builtin::named(name) {
            builtin.can_override(method)
        } else if Generated::parse(name).is_some_and(|made| made.generator == Generator::Factory) {
            method.eq_ignore_ascii_case("create").then_some(true)
        } else {
            Some(true)
        };
        if verdict.is_some() {
            return Ok(verdict);
        }
    }
    Ok(None)
}
