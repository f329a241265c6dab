//! Indexes what the files say of each name: its elements, its mentions, and what takes no effect.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::di::{
    ALIASES, Argument, DECLARATIONS, Declarations, Mention, MentionKind, Value,
};
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;

use super::Context;
use super::plugins::Plugins;
use super::scope::Scope;
use crate::link::Linked;

type ByName<'a> = BTreeMap<&'a str, Declarations>;

pub struct Declared<'a> {
    scopes: &'a [Scope],
    all: ByName<'a>,
}

impl<'a> Declared<'a> {
    pub fn new(
        scopes: &'a [Scope],
        disabled: &'a [Scope],
        plugins: &mut Plugins<'_>,
    ) -> Result<Self> {
        let mut all = ByName::new();
        disabled.iter().try_for_each(|scope| add_switched_off(scope, plugins, &mut all))?;
        Ok(Self { scopes, all })
    }

    pub fn write(self, context: &Context<'_>, out: &mut Linked) -> Result<()> {
        let Self { scopes, mut all } = self;
        for scope in scopes {
            for (name, _) in scope.preferences() {
                all.entry(name).or_default();
            }
            for (name, config) in scope.types() {
                let places = config.places.iter().map(|place| (scope.area, place.clone()));
                all.entry(name).or_default().places.extend(places);
            }
        }
        for name in all.keys() {
            if context.shop.types().entry(name)?.is_none_or(|entry| entry.name != *name) {
                out.put(&ALIASES, type_key(name), &(*name).to_owned());
            }
        }
        for (name, mention) in scopes.iter().flat_map(mentions) {
            if mention.kind != MentionKind::Text || is_type(context, name, &all)? {
                all.entry(name).or_default().mentions.push(mention);
            }
        }
        all.iter().for_each(|(name, declarations)| out.put(&DECLARATIONS, name, declarations));
        out.count("preferences", scopes.iter().map(|scope| scope.preferences.len()).sum());
        let virtual_types =
            scopes.iter().flat_map(Scope::types).filter(|(_, own)| own.base.is_some());
        out.count("virtual_types", virtual_types.count());
        Ok(())
    }
}

/// Every use of a name in the scope. Any text may be a name.
pub fn mentions(scope: &Scope) -> Vec<(&str, Mention)> {
    let mention = |kind, owner: &str, member: Option<String>, place: &Place| Mention {
        kind,
        owner: owner.to_owned(),
        member,
        area: scope.area,
        place: place.clone(),
    };
    let mut all = Vec::new();
    for (owner, preference) in scope.preferences() {
        all.push((
            &*preference.to,
            mention(MentionKind::Preference, owner, None, &preference.place),
        ));
    }
    for (owner, config) in scope.types() {
        if let Some(base) = &config.base {
            all.push((&*base.to, mention(MentionKind::VirtualType, owner, None, &base.place)));
        }
        for plugin in config.plugins.values() {
            let used =
                mention(MentionKind::Plugin, owner, Some(plugin.name.clone()), &plugin.place);
            all.extend(plugin.class.as_deref().map(|class| (class, used)));
        }
        let arguments = config.arguments.values().rev();
        let mut pending: Vec<(String, &Argument)> =
            arguments.map(|a| (a.name.clone(), a)).collect();
        while let Some((path, argument)) = pending.pop() {
            let (name, kind) = match &argument.value {
                Value::Object { instance, .. } => (instance.as_str(), MentionKind::Object),
                Value::Text(text) => (text.trim_start_matches('\\'), MentionKind::Text),
                Value::Array(items) => {
                    pending.extend(
                        items.iter().rev().map(|item| (format!("{path}/{}", item.name), item)),
                    );
                    continue;
                }
                _ => continue,
            };
            all.push((name, mention(kind, owner, Some(path), &argument.place)));
        }
    }
    all
}

/// A plain word is not taken for a class, however one is named.
fn is_type(context: &Context<'_>, text: &str, configured: &ByName<'_>) -> Result<bool> {
    Ok(configured.contains_key(text)
        || text.contains('\\') && context.shop.types().entry(text)?.is_some())
}

fn add_switched_off<'a>(
    scope: &'a Scope,
    plugins: &mut Plugins<'_>,
    all: &mut ByName<'a>,
) -> Result<()> {
    let off = |what: &str, place: &Place| {
        (scope.area, Ineffective::new(what, Ineffective::MODULE_OFF, place.clone()))
    };
    for (name, preference) in scope.preferences() {
        all.entry(name).or_default().idle_redirects.push(off(&preference.to, &preference.place));
    }
    for (name, config) in scope.types() {
        let declarations = all.entry(name).or_default();
        declarations
            .idle_redirects
            .extend(config.base.iter().map(|base| off(&base.to, &base.place)));
        let arguments = config.arguments.values();
        declarations
            .idle_arguments
            .extend(arguments.map(|argument| off(&argument.name, &argument.place)));
        for plugin in config.plugins.values().filter(|plugin| plugin.class.is_some()) {
            declarations.idle_plugins.push(plugins.add_idle(plugin)?);
        }
    }
    Ok(())
}
