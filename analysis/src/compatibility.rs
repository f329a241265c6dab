//! Whether an override or a plugin fits the signature of its target, by PHP's rules.
//!
//! What only the running shop could tell counts as fitting.

use magesnap_format::records::code::{Body, CallKind, Code, Value, ValueId};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::php::{Method, Modifiers, Parameter, TypeKind};
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::types::{Member, Types};

use crate::Result;

pub fn is_abstract(method: &Member) -> bool {
    method.owner.kind == TypeKind::Interface || method.modifiers.has(Modifiers::ABSTRACT)
}

/// Whether PHP loads the class of `own`, and its `parent::` calls of `target` can succeed.
pub fn fits_as_override(types: &Types<'_>, own: &Member, target: &Member) -> Result<bool> {
    let is_private = target.modifiers.has(Modifiers::PRIVATE);
    // A class may replace the method of a trait that it uses with anything.
    let is_of_own_trait =
        own.owner.traits.iter().any(|it| it.eq_ignore_ascii_case(&target.owner.name));
    if let Some((code, body)) =
        types.body(own)?.filter(|_| !is_abstract(target) && !is_of_own_trait)
    {
        for call in body.calls.iter().filter(|call| call.kind == CallKind::Parent) {
            let is_of_target = call.name.eq_ignore_ascii_case(&target.name);
            if is_of_target && (is_private || !can_pass(types, own, code, &call.arguments, target)?)
            {
                return Ok(false);
            }
        }
    }
    if (is_private || is_of_own_trait) && !is_abstract(target) {
        return Ok(true);
    }
    let is_free_constructor = own.name.eq_ignore_ascii_case("__construct") && !is_abstract(target);
    Ok(!target.modifiers.has(Modifiers::FINAL)
        && (is_free_constructor || can_replace(types, own, target)?))
}

/// Mirrors `zend_do_perform_implementation_check`, and the checks of keywords before it.
fn can_replace(types: &Types<'_>, own: &Member, target: &Member) -> Result<bool> {
    let secrecy =
        |it: &Member| [Modifiers::PRIVATE, Modifiers::PROTECTED].map(|word| it.modifiers.has(word));
    if own.modifiers.has(Modifiers::STATIC) != target.modifiers.has(Modifiers::STATIC)
        || secrecy(own) > secrecy(target)
        || required(own) > required(target)
        || is_variadic(target) && !is_variadic(own)
    {
        return Ok(false);
    }
    for position in 0..own.parameters.len().max(target.parameters.len()) {
        let Some(theirs) = parameter_at(target, position) else { break };
        let Some(ours) = parameter_at(own, position) else { return Ok(false) };
        if !Hint::for_parameter(target, theirs).is_within(types, &Hint::for_parameter(own, ours))? {
            return Ok(false);
        }
    }
    Ok(target.returns.is_none()
        || own.returns.is_some()
            && Hint::for_result(own).is_within(types, &Hint::for_result(target))?)
}

/// Whether `own` still runs, can take what `Interceptor::___callPlugins` gives it, and hands on
/// what `target` can take or return.
pub fn fits_as_plugin(
    types: &Types<'_>,
    own: &Member,
    kind: HookKind,
    target: &Member,
) -> Result<bool> {
    // `$subject`, and `$proceed` or `$result`.
    let leading = if kind == HookKind::Before { 1 } else { 2 };
    let barred = [Modifiers::PRIVATE, Modifiers::PROTECTED, Modifiers::STATIC, Modifiers::FINAL];
    if barred.into_iter().any(|word| target.modifiers.has(word))
        || required(own) > leading + target.parameters.len() && !is_variadic(target)
    {
        return Ok(false);
    }
    let mut handovers = Vec::new();
    for (position, given) in target.parameters.iter().enumerate() {
        let taken = parameter_at(own, leading + position).map(|it| Hint::for_parameter(own, it));
        handovers.extend(taken.map(|taken| (Hint::for_parameter(target, given), taken)));
    }
    if let Some(result) = parameter_at(own, 1).filter(|_| kind == HookKind::After) {
        handovers.push((Hint::for_result(target), Hint::for_parameter(own, result)));
    }
    // The interceptor of a `void` method drops what its plugins return.
    if kind != HookKind::Before && target.returns.as_deref() != Some("void") {
        handovers.push((Hint::for_result(own), Hint::for_result(target)));
    }
    for (given, taken) in handovers {
        if !given.may_pass_for(types, &taken)? {
            return Ok(false);
        }
    }
    let Some((code, body)) = types.body(own)? else { return Ok(true) };
    for arguments in handed_on(code, body, kind) {
        if !can_pass(types, own, code, &arguments, target)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The argument lists that a `before` method returns, or that an `around` gives to `$proceed`.
fn handed_on(code: &Code, body: &Body, kind: HookKind) -> Vec<Vec<ValueId>> {
    let returned = match &code[body.returns] {
        Value::Either(alternatives) => alternatives,
        _ => std::slice::from_ref(&body.returns),
    };
    let arrays = returned.iter().filter_map(|id| match &code[*id] {
        Value::Array(items) => Some(items.iter().map(|(_, value)| *value).collect()),
        _ => None,
    });
    let proceeds = body.calls.iter().filter(|call| {
        call.kind == CallKind::Invoke && *code.untyped(call.receiver) == Value::Parameter(1)
    });
    match kind {
        HookKind::Before => arrays.collect(),
        HookKind::Around => proceeds.map(|call| call.arguments.clone()).collect(),
        HookKind::After => Vec::new(),
    }
}

/// Whether the arguments, written in `caller`, are enough for `target` and may be of its types.
fn can_pass(
    types: &Types<'_>,
    caller: &Member,
    code: &Code,
    arguments: &[ValueId],
    target: &Member,
) -> Result<bool> {
    for (position, argument) in arguments.iter().enumerate() {
        let given = match code[*argument] {
            Value::Parameter(index) => caller.parameters.get(index as usize),
            // This may be `...$rest`, which stands for any number of arguments.
            Value::Unknown => return Ok(true),
            _ => None,
        };
        if let Some((given, taken)) = given.zip(parameter_at(target, position))
            && !Hint::for_parameter(caller, given)
                .may_pass_for(types, &Hint::for_parameter(target, taken))?
        {
            return Ok(false);
        }
    }
    Ok(arguments.len() >= required(target))
}

/// An optional parameter before a required one is required too.
fn required(method: &Method) -> usize {
    let is_required = |parameter: &Parameter| parameter.default.is_none() && !parameter.variadic;
    method.parameters.iter().rposition(is_required).map_or(0, |last| last + 1)
}

fn is_variadic(method: &Method) -> bool {
    method.parameters.last().is_some_and(|last| last.variadic)
}

fn parameter_at(method: &Method, position: usize) -> Option<&Parameter> {
    method.parameters.get(position).or(method.parameters.last().filter(|last| last.variadic))
}

/// A declared type: a union of intersections.
struct Hint<'a>(Vec<Vec<&'a str>>);

impl<'a> Hint<'a> {
    /// A default of `null` makes the type nullable.
    fn for_parameter(method: &'a Member, parameter: &'a Parameter) -> Self {
        let mut hint = Self::parse(method, parameter.hint.as_deref());
        let default = parameter.default.as_deref().unwrap_or_default();
        hint.0.extend(default.eq_ignore_ascii_case("null").then(|| vec!["null"]));
        hint
    }

    fn for_result(method: &'a Member) -> Self {
        Self::parse(method, method.returns.as_deref())
    }

    fn parse(method: &'a Member, written: Option<&'a str>) -> Self {
        let (written, class) = (written.unwrap_or("mixed"), method.owner.name.as_str());
        let alternatives = written.trim_start_matches('?').split('|').flat_map(|it| match it {
            "bool" => vec![vec!["true"], vec!["false"]],
            "iterable" => vec![vec!["array"], vec!["Traversable"]],
            "self" => vec![vec![class]],
            "static" => vec![vec!["static", class]],
            _ => vec![it.trim_matches(['(', ')']).split('&').collect()],
        });
        Self(alternatives.chain(written.starts_with('?').then(|| vec!["null"])).collect())
    }

    /// Whether each of its values is one of `other`.
    fn is_within(&self, types: &Types<'_>, other: &Self) -> Result<bool> {
        let is_covered = |ours: &Vec<&str>| {
            any(&other.0, |theirs| {
                all(theirs, |wide| any(ours, |name| is_subtype(types, name, wide)))
            })
        };
        all(&self.0, is_covered)
    }

    /// Whether a parameter of the type `other` takes some of its values. `null` alone is not enough,
    /// unless there is no other value.
    fn may_pass_for(&self, types: &Types<'_>, other: &Self) -> Result<bool> {
        const SCALARS: [&str; 5] = ["int", "float", "string", "true", "false"];
        let given = self.0.iter().flatten().filter(|name| **name != "null" || self.0.len() == 1);
        any(given, |&given| {
            any(other.0.iter().flatten(), |&taken| {
                Ok(match (given, taken) {
                    ("void", _) => ["null", "mixed"].contains(&taken),
                    ("callable", _) | (_, "callable") => true,
                    // An interceptor does not declare strict types, so PHP converts these.
                    _ if SCALARS.contains(&given) && SCALARS.contains(&taken) => true,
                    (_, "string") if types.method(given, "__toString")?.is_some() => true,
                    _ => is_subtype(types, given, taken)? || is_subtype(types, taken, given)?,
                })
            })
        })
    }
}

fn is_subtype(types: &Types<'_>, name: &str, wider: &str) -> Result<bool> {
    const NO_CLASSES: &str = "array callable false float int mixed null string true void";
    Ok(match wider {
        _ if name == "never" => true,
        "mixed" => name != "void",
        "object" => !NO_CLASSES.split(' ').any(|word| word == name),
        "Stringable" if types.method(name, "__toString")?.is_some() => true,
        _ => {
            let builtin = Builtin::named(wider).map(Builtin::subtypes).unwrap_or_default();
            any(builtin.iter().map(|it| it.name).chain([wider]), |it| Ok(types.is_a(name, it)?))?
        }
    })
}

fn any<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(holds).find(|it| !matches!(it, Ok(false))).unwrap_or(Ok(false))
}

fn all<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(holds).find(|it| !matches!(it, Ok(true))).unwrap_or(Ok(true))
}
