//! From a RequireJS id to the path of its file.

use crate::design::{Design, ViewId, ViewKind};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::requirejs::{
    EVERY_MODULE, Mixin, REQUIRE_CONFIGS, RequireConfig, Rule,
};
use magesnap_format::records::script::{Use, UseKind};
use magesnap_format::{FileRef, Result};

/// The plugin that loads a file as it is.
pub const TEXT_PLUGIN: &str = "text!";
/// RequireJS supplies these itself.
const BUILT_IN: [&str; 3] = ["require", "exports", "module"];

/// Where an id leads.
#[derive(Debug, Clone)]
pub struct Resolution<'c> {
    /// The id after `map`, under which the module is registered.
    pub module: String,
    /// Below the theme's static folder, or a URL. A script's has no `.js`.
    pub path: String,
    pub is_text: bool,
    pub steps: Vec<AppliedRule<'c>>,
}

/// A rule that an id went through, after its section and its key.
pub type AppliedRule<'c> = (&'static str, &'c str, &'c Rule);

impl Resolution<'_> {
    /// Nothing for what is no static file of the shop.
    pub fn view_id(&self) -> Option<ViewId> {
        let is_url = |path: &str| path.starts_with('/') || path.contains([':', '?']);
        if BUILT_IN.contains(&&*self.module) || self.module.ends_with(".js") || is_url(&self.path) {
            return None;
        }
        Some(ViewId::of_url(&format!("{}{}", self.path, if self.is_text { "" } else { ".js" })))
    }

    /// The id that leads to the same file without any rule.
    pub fn plain_id(&self) -> String {
        format!("{}{}", if self.is_text { TEXT_PLUGIN } else { "" }, self.path)
    }
}

pub fn config(design: &Design<'_>) -> Result<RequireConfig> {
    Ok(design.snapshot.get(&REQUIRE_CONFIGS, design.key())?.unwrap_or_default())
}

/// Mirrors `makeModuleMap` and `nameToUrl` of RequireJS. `asker` is the module that names the id.
/// An id with another plugin than `text!` leads to that plugin.
pub fn resolve<'c>(config: &'c RequireConfig, id: &str, asker: Option<&str>) -> Resolution<'c> {
    let resource = id.strip_prefix(TEXT_PLUGIN);
    let mut steps = Vec::new();
    let name = resource.or(id.split('!').next()).unwrap_or(id);
    let normal = normalize(config, name, asker, &mut steps);
    // A `map` may give an id its plugin.
    let is_text = resource.is_some() || normal.starts_with(TEXT_PLUGIN);
    let module = normal.trim_start_matches(TEXT_PLUGIN).to_owned();
    // The plugin passes its resource to `toUrl`, which maps it once more, without the extension.
    let (mut path, extension) = match module.rfind('.').map(|dot| module.split_at(dot)) {
        Some((stem, extension)) if is_text => {
            (normalize(config, stem, asker, &mut steps), extension)
        }
        _ => (module.clone(), ""),
    };
    let located = prefixes(&path).find_map(|prefix| config.paths.get_key_value(prefix));
    follow("paths", located, &mut path, &mut steps);
    Resolution { path: path + extension, module, is_text, steps }
}

fn normalize<'c>(
    config: &'c RequireConfig,
    name: &str,
    asker: Option<&str>,
    steps: &mut Vec<AppliedRule<'c>>,
) -> String {
    let mapping = |prefix: &str, scope: &str| config.map.get(scope)?.get_key_value(prefix);
    let for_asker = |prefix| prefixes(asker?).find_map(|scope| mapping(prefix, scope));
    let mapped = (prefixes(name).find_map(for_asker))
        .or_else(|| prefixes(name).find_map(|prefix| mapping(prefix, EVERY_MODULE)));
    let mut module = name.to_owned();
    follow("map", mapped, &mut module, steps);
    follow("packages", config.packages.get_key_value(&module), &mut module, steps);
    module
}

fn follow<'c>(
    section: &'static str,
    found: Option<(&'c String, &'c Rule)>,
    name: &mut String,
    steps: &mut Vec<AppliedRule<'c>>,
) {
    if let Some((key, rule)) = found
        && let Some(value) = rule.values.first()
    {
        name.replace_range(..key.len(), value);
        steps.push((section, key, rule));
    }
}

/// The Knockout template that the browser gets in place of `id`, and the rule that swaps them.
pub fn swapped_template<'c>(config: &'c RequireConfig, id: &ViewId) -> Option<(ViewId, &'c Rule)> {
    let asked = id.knockout_name().map(|name| template_id(&name)).or_else(|| id.requirejs_id())?;
    let resolution = resolve(config, &asked, None);
    let other = resolution.view_id().filter(|other| resolution.is_text && other != id)?;
    Some((other, resolution.steps.first()?.2))
}

/// The file that `id` is named after, whatever the rules make of it.
pub fn own_file(id: &str) -> ViewId {
    match id.strip_prefix(TEXT_PLUGIN) {
        Some(file) => match file.strip_prefix("ui/template/") {
            Some(name) => ViewId::of_knockout(&format!("ui/{name}")),
            None => ViewId::of_url(file),
        },
        None => ViewId::of_url(&format!("{id}.js")),
    }
}

/// The module whose `map` counts for a use in `holder`. The loader of Knockout templates asks the
/// global `require`, whoever names the template.
pub fn asker(kind: UseKind, holder: Option<&str>) -> Option<&str> {
    holder.filter(|_| kind != UseKind::Template)
}

/// Those that are not switched off. `mage/requirejs/mixins` finds them by path, not by id.
pub fn mixins_of<'c>(
    config: &'c RequireConfig,
    path: &str,
) -> impl Iterator<Item = &'c Mixin> + use<'c> {
    config.mixins.get(path).into_iter().flatten().filter(|it| it.switched_off_at.is_none())
}

/// `a/b/c`, `a/b` and `a`.
fn prefixes(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| Some(id.rsplit_once('/')?.0))
}

impl ViewId {
    /// The id under which RequireJS loads a script or, through `text!`, a template.
    pub fn requirejs_id(&self) -> Option<String> {
        let module = self.module_folder();
        match self.path.rsplit_once('.').filter(|_| self.kind == ViewKind::Static)? {
            (path, "js") => Some(format!("{module}{path}")),
            (_, "html") => Some(format!("{TEXT_PLUGIN}{module}{}", self.path)),
            _ => None,
        }
    }
}

/// The id that RequireJS is asked for, if `asker` is the module that holds this use.
pub fn asked_id(used: &Use, asker: Option<&str>) -> String {
    if used.kind == UseKind::Template {
        return template_id(&used.name);
    }
    let name = used.name.strip_prefix(TEXT_PLUGIN).unwrap_or(&used.name);
    let Some(asker) = asker.filter(|_| name.starts_with('.')) else { return used.name.clone() };
    let mut parts = Vec::new();
    for part in asker.split('/').chain([".."]).chain(name.split('/')) {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", &used.name[..used.name.len() - name.len()], parts.join("/"))
}

/// What `Magento_Ui/js/lib/knockout/template/loader` asks RequireJS for.
pub fn template_id(name: &str) -> String {
    let name = name.strip_prefix(TEXT_PLUGIN).unwrap_or(name);
    let extension = if name.contains('.') { "" } else { ".html" };
    format!("{TEXT_PLUGIN}{}{extension}", name.replacen('/', "/template/", 1))
}

impl Design<'_> {
    /// Whether a page of this design can come to read the file: it is of the design's area, of an
    /// enabled module or one of the design's themes, and no theme overrides it.
    pub fn draws_on(&self, file: FileRef<'_>) -> Result<bool> {
        let components = self.snapshot.components()?;
        let is_in_reach = components.of_file(&file).is_none_or(|component| match component.kind {
            ComponentKind::Theme => self.themes.iter().any(|it| it.full_name() == component.name),
            _ => component.enabled,
        });
        if !is_in_reach || file.class.area.is_some_and(|area| area != self.area) {
            return Ok(false);
        }
        let Some(id) = ViewId::of_file(components, &file) else { return Ok(true) };
        Ok(self.winning_path(&id)?.is_some_and(|path| path == file.path))
    }
}
