//! The plugin methods that calls on one class run in one area, and those that they never run.

use itertools::Itertools;
use magesnap_format::records::di::{HookKind, Obstacle, Plugin, Target};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_lookup::di::Call;

use super::applies;
use super::plugins::{hooks_for, with_ancestors};
use crate::{Result, Shop};

#[derive(PartialEq)]
pub struct Chains {
    /// What is built for the name that was asked for.
    pub class: String,
    /// Method by method, in the order in which a call enters them.
    pub calls: Vec<ChainCall>,
    pub ineffective: Vec<Ineffective>,
}

/// One method of a plugin, at its turn in a call.
#[derive(Clone, PartialEq)]
pub struct ChainCall {
    pub name: String,
    /// As declared, so it may be a virtual type.
    pub class: String,
    pub kind: HookKind,
    pub method: String,
    pub method_at: Option<Place>,
    /// How many `around` methods it runs inside.
    pub depth: u32,
    pub signature: String,
    pub never_proceeds: bool,
    /// The class that runs, if a virtual type or a preference makes it another.
    pub built: Option<String>,
    pub code: Place,
    pub declared_for: String,
    pub sort_order: i64,
    pub sorted_at: Option<Place>,
    pub place: Place,
}

impl Chains {
    /// Of one method, or of all.
    pub fn new(shop: &Shop<'_>, name: &str, method: Option<&str>, area: Area) -> Result<Self> {
        let is_asked = |key: &str| method.is_none_or(|method| method.eq_ignore_ascii_case(key));
        let built = shop.di().built(name, area)?;
        let interception = shop.di().interception(&built.class, area)?;
        let mut chains = Self { class: built.class, calls: Vec::new(), ineffective: Vec::new() };
        for target in shop.di().targets(&chains.class)?.iter().filter(|it| is_asked(&it.key)) {
            for call in shop.di().calls(&interception, &target.key)? {
                let obstacle =
                    target.obstacle.map(|it| explain_obstacle(it, target.place.as_ref()));
                let inside = |outer: &String| format!("inside {outer}, which never calls $proceed");
                match obstacle.or(call.cut_off_by.as_ref().map(inside)) {
                    Some(reason) => chains.ineffective.push(barred(&call, reason)),
                    None => chains.calls.push(ChainCall::new(call, target)),
                }
            }
        }
        Ok(chains)
    }

    /// Adds the plugins that are disabled, replaced, switched off, or declared for a name on the
    /// way to the class that the class does not inherit from.
    pub fn add_ineffective(
        &mut self,
        shop: &Shop<'_>,
        name: &str,
        method: Option<&str>,
        area: Area,
    ) -> Result<()> {
        let is_about =
            |plugin: &Plugin| method.is_none() || hooks_for(plugin, method).next().is_some();
        let own = shop.di().plugins(&self.class, area)?;
        for plugin in own.iter().filter(|plugin| is_about(plugin)) {
            let off =
                plugin.off.iter().map(|off| Ineffective { what: title(plugin), ..off.clone() });
            let renamed = |it: &Ineffective| Ineffective {
                what: format!("{}: {}", plugin.name, it.what),
                ..it.clone()
            };
            self.ineffective.extend(off.chain(plugin.overridden.iter().map(renamed)));
        }
        let steps = shop.di().built(name, area)?.steps.into_iter().map(|(_, step)| step.to);
        for passed in [name.to_owned()].into_iter().chain(steps).filter(|it| *it != self.class) {
            let reason = format!("it is for {passed}, but plugins go by the class that is built");
            let mut lost = shop.di().plugins(&passed, area)?;
            lost.retain(|it| is_about(it) && own.iter().all(|own| own.name != it.name));
            self.ineffective
                .extend(lost.into_iter().map(|it| Ineffective::new(title(&it), &reason, it.place)));
        }
        for ancestor in with_ancestors(shop, &self.class)? {
            for id in shop.di().declarations(&ancestor)?.idle_plugins {
                let plugin = shop.di().plugin(id)?;
                if is_about(&plugin) && applies(plugin.area, area) {
                    let what = title(&plugin);
                    self.ineffective.extend(plugin.off.map(|off| Ineffective { what, ..off }));
                }
            }
        }
        self.ineffective = std::mem::take(&mut self.ineffective).into_iter().unique().collect();
        Ok(())
    }
}

fn title(plugin: &Plugin) -> String {
    format!("{}: {}", plugin.name, plugin.class)
}

/// The obstacle, with the declaration of the method that it is about.
pub fn explain_obstacle(obstacle: Obstacle, method: Option<&Place>) -> String {
    match method.filter(|_| obstacle != Obstacle::Noninterceptable) {
        Some(place) => format!("{obstacle}, see {place}"),
        None => obstacle.to_string(),
    }
}

fn barred(call: &Call, reason: String) -> Ineffective {
    let what = format!("{}::{}", title(&call.plugin), call.hook.name());
    Ineffective::new(what, reason, call.plugin.place.clone())
}

impl ChainCall {
    fn new(Call { plugin, hook, depth, .. }: Call, target: &Target) -> Self {
        Self {
            name: plugin.name,
            class: plugin.class,
            kind: hook.kind,
            method: target.name.clone(),
            method_at: target.place.clone(),
            depth,
            signature: hook.signature,
            never_proceeds: hook.never_proceeds,
            built: plugin.built,
            code: hook.place,
            declared_for: plugin.target,
            sort_order: plugin.sort_order,
            sorted_at: plugin.sorted_at,
            place: plugin.place,
        }
    }

    /// Whether it is the same code for the same method, wherever in the chain.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.name, &self.method, &self.code) == (&other.name, &other.method, &other.code)
    }
}
