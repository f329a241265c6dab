//! The methods of a plugin class that Magento takes for plugin methods.

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::records::code::Code;
use magesnap_format::records::di::{Hook, HookKind, hook_key};
use magesnap_format::records::facts::{CODE, Facts};
use magesnap_format::records::php::{Method, Parameter, short_name};
use magesnap_format::trace::Question;
use magesnap_format::{Result, Scope};
use magesnap_lookup::types::{Member, Types};

use crate::link::Sources;

/// The functions by which a body gets at an argument without naming its variable.
const UNNAMED_ACCESS: [&str; 4] = ["func_get_args", "func_get_arg", "compact", "get_defined_vars"];

pub struct Hooks<'a> {
    shop: &'a Sources<'a>,
    by_class: HashMap<String, Vec<Hook>>,
}

impl<'a> Hooks<'a> {
    pub fn new(shop: &'a Sources<'a>) -> Self {
        Self { shop, by_class: HashMap::default() }
    }

    /// Magento lists the methods of the `declared` class, but calls them on the one that is `built`
    /// for it. So a preference for a plugin may override its methods, and cannot add any.
    pub fn for_plugin(&mut self, declared: &str, built: &str) -> Result<Vec<Hook>> {
        let overriding = self.of_class(built)?;
        let overridden = |hook: Hook| {
            let mut same = overriding.iter().filter(|other| other.name() == hook.name());
            same.next().cloned().unwrap_or(hook)
        };
        Ok(self.of_class(declared)?.into_iter().map(overridden).collect())
    }

    fn of_class(&mut self, class: &str) -> Result<Vec<Hook>> {
        if let Some(hooks) = self.by_class.get(class) {
            return Ok(hooks.clone());
        }
        let methods = match self.shop.types().entry(class)? {
            Some(_) => self.shop.types().methods(class)?,
            // A module may wire a class from among its tests, as `Magento_TwoFactorAuth` does.
            None => Types::new(self.shop.snapshot, Scope::All).methods(class)?,
        };
        let hooks = methods.iter().filter_map(|method| self.hook(method).transpose());
        let hooks: Vec<Hook> = hooks.try_collect()?;
        self.by_class.insert(class.to_owned(), hooks.clone());
        Ok(hooks)
    }

    fn hook(&self, method: &Member) -> Result<Option<Hook>> {
        let Some((kind, target)) = aim(method) else { return Ok(None) };
        let parameters = method.parameters.iter().map(parameter).join(", ");
        Ok(Some(Hook {
            kind,
            method: hook_key(target),
            signature: format!("{}({parameters})", method.name),
            place: self.shop.place_of_method(method),
            never_proceeds: kind == HookKind::Around && self.never_proceeds(method)?,
        }))
    }

    fn never_proceeds(&self, method: &Member) -> Result<bool> {
        let path = &method.owner.file;
        let file = self.shop.snapshot.file_for(path, Question::Proceeding(path))?;
        // The bodies of tests are not read.
        let Some(file) = file.filter(|it| !it.class.development) else { return Ok(false) };
        Ok(never_proceeds(&file.facts(&CODE)?, &method.owner.name, method))
    }
}

/// A file's answer to [`Question::Proceeding`].
pub fn proceeding(facts: &Facts) -> Vec<bool> {
    let methods = facts.symbols.types.iter().flat_map(|it| it.methods.iter().map(move |m| (it, m)));
    let arounds = methods.filter(|(_, method)| matches!(aim(method), Some((HookKind::Around, _))));
    arounds.map(|(class, method)| !never_proceeds(&facts.code, &class.name, method)).collect()
}

/// Whether the body has no way to the callable, which is its second argument. Any use of the
/// variable counts, since it may be handed on.
fn never_proceeds(code: &Code, class: &str, method: &Method) -> bool {
    let Some(body) = code.position_of(class, method).map(|at| &code.bodies[at]) else {
        return false;
    };
    let takes_all = body.calls.iter().any(|call| UNNAMED_ACCESS.contains(&call.name.as_str()));
    let holder = (0..).zip(&method.parameters).find(|(at, it)| *at == 1 || it.variadic);
    !takes_all && holder.is_none_or(|(at, _)| body.unused_parameters.contains(&at))
}

/// Mirrors `Interception\Definition\Runtime`, which looks at the first five letters alone.
fn aim(method: &Method) -> Option<(HookKind, &str)> {
    let prefix = method.name.get(..5).filter(|_| method.modifiers.is_public())?;
    let kind = *HookKind::ALL.iter().find(|kind| kind.as_str().starts_with(prefix))?;
    Some((kind, method.name.get(kind.as_str().len()..)?))
}

fn parameter(parameter: &Parameter) -> String {
    let hint = parameter.hint.iter().flat_map(|hint| hint.split('|')).map(short_name).join("|");
    let dots = if parameter.variadic { "..." } else { "" };
    format!("{hint} {dots}${}", parameter.name).trim_start().to_owned()
}
