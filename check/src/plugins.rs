//! The plugins that run, and their methods beside the methods that they wrap.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_analysis::objects::parameter_place;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::di::{Hook, HookKind, PLUGINS, Plugin};
use magesnap_format::records::php::{Modifiers, Parameter, short_name};
use magesnap_format::records::place::Place;
use magesnap_lookup::types::Member;

pub struct Running {
    plugins: Vec<Plugin>,
    /// The plugins that a file declares, or holds a method of.
    by_file: HashMap<String, Vec<usize>>,
}

pub fn running(shop: &Shop<'_>) -> Result<Arc<Running>> {
    shop.cached(|| {
        let all = shop.snapshot.scan(&PLUGINS, "")?.into_iter().filter(|it| it.off.is_none());
        let plugins = Vec::from_iter(
            all.unique_by(|it| (it.place.clone(), it.name.clone(), it.target.clone())),
        );
        let mut by_file = HashMap::<_, Vec<_>>::default();
        for (number, plugin) in plugins.iter().enumerate() {
            let places = plugin.hooks.iter().map(|hook| &hook.place).chain([&plugin.place]);
            for file in places.map(|place| &place.file).unique() {
                by_file.entry(file.clone()).or_default().push(number);
            }
        }
        Ok(Running { plugins, by_file })
    })
}

impl Running {
    pub fn declared_in<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a Plugin> {
        self.touching(file).filter(move |plugin| plugin.place.file == file)
    }

    fn touching(&self, file: &str) -> impl Iterator<Item = &Plugin> + use<'_> {
        self.by_file.get(file).into_iter().flatten().map(|&number| &self.plugins[number])
    }

    /// The plugin methods that the file is to blame for: those that it holds, and those of other
    /// people's classes that it puts on a type.
    pub fn methods<'a>(&'a self, shop: &Shop<'_>, file: &str) -> Result<Vec<PluginMethod<'a>>> {
        let mut found = Vec::new();
        for plugin in self.touching(file) {
            let class = plugin.built.as_ref().unwrap_or(&plugin.class);
            let built = shop.di().built(&plugin.target, plugin.area)?.class;
            // A preference for the wrong class is reported as that.
            let is_related = shop.types.is_a(&built, &plugin.target)?;
            let subject = if is_related { built } else { plugin.target.clone() };
            for hook in &plugin.hooks {
                let Some(own) = shop.types.method(class, hook.name())? else { continue };
                let target = match shop.types.method(&subject, &hook.method)? {
                    None => shop.types.method(&plugin.target, &hook.method)?,
                    found => found,
                };
                let Some(target) = target.filter(is_intercepted) else { continue };
                // One class may serve several types, each with methods of its own.
                let hinted = own.parameters.first().and_then(Parameter::class);
                if let Some(hinted) = hinted.filter(|_| self.touching(file).count() > 1)
                    && !shop.types.is_a(&subject, hinted)?
                    && self.touching(file).any(|it| it.class == plugin.class && it.target == hinted)
                {
                    continue;
                }
                let is_declared_by_shop =
                    shop.snapshot.file(&plugin.place.file)?.is_some_and(|it| it.class.own);
                let is_borrowed = is_declared_by_shop && !own.owner.file_class.own;
                if file == if is_borrowed { &plugin.place.file } else { &own.owner.file } {
                    let subject = subject.clone();
                    found.push(PluginMethod { plugin, hook, subject, own, target, is_borrowed });
                }
            }
        }
        Ok(found)
    }
}

fn is_intercepted(method: &Member) -> bool {
    let is_barred =
        [Modifiers::STATIC, Modifiers::FINAL].iter().any(|it| method.modifiers.has(*it));
    method.modifiers.is_public() && !is_barred && !method.name.eq_ignore_ascii_case("__construct")
}

pub struct PluginMethod<'a> {
    pub plugin: &'a Plugin,
    pub hook: &'a Hook,
    /// The class that is built for the plugin's target.
    pub subject: String,
    pub own: Member,
    pub target: Member,
    is_borrowed: bool,
}

impl PluginMethod<'_> {
    /// How many parameters come before the target's: `$subject`, and `$proceed` or `$result`.
    pub fn leading(&self) -> usize {
        if self.hook.kind == HookKind::Before { 1 } else { 2 }
    }

    /// Such as `Cart::addItem`.
    pub fn target_name(&self) -> String {
        format!("{}::{}", short_name(&self.plugin.target), self.target.name)
    }

    pub fn place(&self) -> Place {
        self.blame(self.own.place())
    }

    pub fn place_of(&self, parameter: &Parameter) -> Place {
        self.blame(parameter_place(&self.own.owner, parameter))
    }

    /// A place in the method, or the declaration if the class is not the shop's to change.
    pub fn blame(&self, place: Place) -> Place {
        if self.is_borrowed { self.plugin.place.clone() } else { place }
    }
}
