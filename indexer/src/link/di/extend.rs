//! Lays scopes over one another, as `ObjectManager\Config\Config::extend` does.

use std::sync::Arc;

use magesnap_format::records::di::Redirect;

use super::arguments::Arguments;
use super::config::Config;
use super::inheritance::overlay;
use super::relations::{NameId, Relations};
use super::scope::{Scope, overriding};

impl Config {
    pub fn extended<'a>(
        mut self,
        scopes: impl Iterator<Item = &'a Scope>,
        relations: &Relations,
        arguments: &mut Arguments<'_>,
    ) -> Self {
        let number = |name: &str| relations.find(name).expect("every configured name has a number");
        let redirect = |slot: &mut Option<(NameId, Redirect)>, later: &Redirect| {
            let earlier = slot.as_ref().map(|(_, earlier)| earlier);
            *slot = Some((number(&later.to), overriding(earlier, later)));
        };
        for scope in scopes {
            for (name, preference) in scope.preferences() {
                redirect(&mut self.own_mut(number(name)).preference, preference);
            }
            for (name, config) in scope.types() {
                self.virtual_types.extend(config.base.as_ref().map(|_| number(name)));
                let own = self.own_mut(number(name));
                if let Some(base) = &config.base {
                    redirect(&mut own.base, base);
                }
                if let Some((shared, place)) = &config.shared {
                    own.not_shared = (!shared).then(|| place.clone());
                }
                own.is_typed = true;
                own.arguments = arguments.extend(own.arguments, config.arguments.values());
                let plugins: Vec<_> = config.plugins.values().cloned().map(Arc::new).collect();
                own.plugins = overlay(&own.plugins, &plugins).into();
            }
        }
        self
    }
}
