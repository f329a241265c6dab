//! Lays one configuration object over those before it, as `configure` of RequireJS does.

use std::collections::BTreeMap;

use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::{Mixin, RequireConfig, Rule};
use magesnap_format::records::script::{Data, Literal};
use magesnap_format::rules::MISREAD_VALUE;

pub struct Merger<'a> {
    pub config: &'a mut RequireConfig,
    pub file: &'a str,
}

impl Merger<'_> {
    pub fn merge(&mut self, object: &Literal) {
        for (scope, aliases) in fields(object.field("map")) {
            for (id, target) in aliases.fields() {
                let rule = self.rule(target, texts(target));
                set(self.config.map.entry(scope.clone()).or_default(), id, rule);
            }
            if aliases.text().is_some() {
                self.misread(aliases, "an alias must stand inside '*' or the id of a module");
            }
        }
        for (id, path) in fields(object.field("paths")) {
            let rule = self.rule(path, texts(path));
            set(&mut self.config.paths, id, rule);
        }
        for (id, shim) in fields(object.field("shim")) {
            let rule = self.rule(shim, texts(shim.field("deps").unwrap_or(shim)));
            set(&mut self.config.shim, id, rule);
        }
        items(object.field("packages")).iter().for_each(|package| self.package(package));
        // Unlike the rest, each file's `deps` are loaded at once, so none replaces another's.
        for id in items(object.field("deps")).iter().filter(|id| id.text().is_some()) {
            let rule = self.rule(id, texts(id));
            self.config.deps.extend(rule);
        }
        for (target, mixins) in fields(object.field("config").and_then(|it| it.field("mixins"))) {
            self.mixins(target, mixins);
        }
        if let Some(stray) = object.field("mixins") {
            self.misread(stray, "`mixins` must stand inside `config`");
        }
    }

    fn package(&mut self, package: &Literal) {
        let text = |key| package.field(key).and_then(Literal::text);
        let Some(name) = package.text().or(text("name")) else { return };
        let location = text("location").and_then(|path| self.rule(package, vec![path.to_owned()]));
        set(&mut self.config.paths, name, location);
        let main = text("main").unwrap_or("main").trim_start_matches("./").trim_end_matches(".js");
        let main = self.rule(package, vec![format!("{name}/{main}")]);
        set(&mut self.config.packages, name, main);
    }

    /// Mirrors `getMixins` of `mage/requirejs/mixins`, for which only `false` means off.
    fn mixins(&mut self, target: &str, declared: &Literal) {
        if matches!(declared.data, Data::Text(_) | Data::List(_)) {
            return self.misread(declared, "mixins must be written as {'id': true}");
        }
        let mixins = self.config.mixins.entry(target.to_owned()).or_default();
        if matches!(declared.data, Data::Null | Data::Bool(_)) && !declared.is_conditional {
            mixins.clear();
        }
        for (id, switch) in declared.fields() {
            let place = Place::new(self.file, switch.line);
            let is_off = switch.data == Data::Bool(false);
            let is_conditional = switch.is_conditional || switch.data == Data::Unknown;
            let switched_off_at = is_off.then(|| place.clone());
            match mixins.iter_mut().find(|mixin| mixin.id == *id) {
                None => {
                    mixins.push(Mixin { id: id.clone(), is_conditional, place, switched_off_at })
                }
                // A branch that sets what is set already changes nothing.
                Some(mixin)
                    if switch.is_conditional && is_off == mixin.switched_off_at.is_some() => {}
                Some(mixin) => {
                    mixin.is_conditional = is_conditional;
                    mixin.switched_off_at = switched_off_at.filter(|_| !is_conditional);
                }
            }
        }
    }

    /// Nothing for a value that is not known.
    fn rule(&self, source: &Literal, values: Vec<String>) -> Option<Rule> {
        (source.data != Data::Unknown).then(|| Rule {
            values,
            is_conditional: source.is_conditional,
            place: Place::new(self.file, source.line),
            ineffective: Vec::new(),
        })
    }

    fn misread(&mut self, value: &Literal, remedy: &str) {
        let (place, message) =
            (Place::new(self.file, value.line), format!("this has no effect: {remedy}"));
        self.config.warnings.push(Finding::warning(MISREAD_VALUE, place, message));
    }
}

/// A rule under a condition does not replace one that is certain.
fn set(rules: &mut BTreeMap<String, Rule>, id: &str, rule: Option<Rule>) {
    let Some(mut new) = rule else { return };
    let ignored = |rule: Rule, reason| {
        Ineffective::new(format!("{id} -> {}", rule.values.join(", ")), reason, rule.place)
    };
    let Some(old) = rules.get_mut(id) else { return drop(rules.insert(id.to_owned(), new)) };
    if new.is_conditional && !old.is_conditional {
        old.ineffective.push(ignored(new, "unless its condition holds in the browser"));
        return;
    }
    new.ineffective = std::mem::take(&mut old.ineffective);
    let replaced = std::mem::replace(old, new);
    if replaced.values != old.values {
        old.ineffective.push(ignored(replaced, Ineffective::OVERRIDDEN));
    }
}

fn fields(object: Option<&Literal>) -> &[(String, Literal)] {
    object.map_or(&[], Literal::fields)
}

fn items(list: Option<&Literal>) -> &[Literal] {
    list.map_or(&[], Literal::items)
}

/// A string, or the strings of a list.
fn texts(value: &Literal) -> Vec<String> {
    let values = std::iter::once(value).chain(value.items());
    values.filter_map(Literal::text).map(str::to_owned).collect()
}
