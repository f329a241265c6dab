//! Whether one method may stand for another, by PHP's rules.

use magesnap_format::records::php::{Method, Modifiers, Parameter};
use magesnap_lookup::types::{Member, Types};

use crate::Result;
use crate::hints::Hint;

/// Why PHP refuses an override. A number is the position of a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Misfit {
    Final,
    Static,
    Abstract,
    Visibility,
    RequiresMore,
    LacksParameter(usize),
    ParameterType(usize),
    ByReference(usize),
    ReturnsReference,
    ReturnType,
    /// Deprecated, unless the method has `#[ReturnTypeWillChange]`.
    TentativeReturnType,
}

/// Mirrors `do_inheritance_check_on_method`.
pub fn misfit(types: &Types<'_>, own: &Member, target: &Member) -> Result<Option<Misfit>> {
    let is_constructor = target.name.eq_ignore_ascii_case("__construct");
    let is_static = |it: &Member| it.modifiers.has(Modifiers::STATIC);
    Ok(match () {
        _ if target.modifiers.has(Modifiers::PRIVATE)
            && !target.is_abstract()
            && !is_constructor =>
        {
            None
        }
        _ if target.modifiers.has(Modifiers::FINAL) => Some(Misfit::Final),
        _ if is_static(own) != is_static(target) => Some(Misfit::Static),
        _ if own.is_abstract() && !target.is_abstract() => Some(Misfit::Abstract),
        _ if is_constructor && !target.is_abstract() => None,
        _ => match signature_misfit(types, own, target)? {
            None | Some(Misfit::TentativeReturnType)
                if own.modifiers.is_less_visible_than(target.modifiers) =>
            {
                Some(Misfit::Visibility)
            }
            misfit => misfit,
        },
    })
}

/// Mirrors `zend_do_perform_implementation_check`.
fn signature_misfit(types: &Types<'_>, own: &Member, target: &Member) -> Result<Option<Misfit>> {
    if required(own) > required(target) {
        return Ok(Some(Misfit::RequiresMore));
    }
    if target.returns_reference && !own.returns_reference {
        return Ok(Some(Misfit::ReturnsReference));
    }
    if is_variadic(target) && !is_variadic(own) {
        return Ok(Some(Misfit::LacksParameter(target.parameters.len() - 1)));
    }
    for position in 0..own.parameters.len().max(target.parameters.len()) {
        let Some(theirs) = parameter_at(target, position) else { break };
        let Some(ours) = parameter_at(own, position) else {
            return Ok(Some(Misfit::LacksParameter(position)));
        };
        if ours.hint.is_some()
            && !Hint::for_parameter(target, theirs)
                .is_within(types, &Hint::for_parameter(own, ours))?
        {
            return Ok(Some(Misfit::ParameterType(position)));
        }
        if ours.by_reference != theirs.by_reference {
            return Ok(Some(Misfit::ByReference(position)));
        }
    }
    // PHP gives `__toString` its return type.
    let fits = target.returns.is_none()
        || own.name.eq_ignore_ascii_case("__toString")
        || own.returns.is_some()
            && Hint::for_result(own).is_within(types, &Hint::for_result(target))?;
    let is_tentative = target.modifiers.has(Modifiers::TENTATIVE);
    Ok((!fits).then_some(if is_tentative {
        Misfit::TentativeReturnType
    } else {
        Misfit::ReturnType
    }))
}

/// An optional parameter before a required one is required too.
pub fn required(method: &Method) -> usize {
    let is_required = |parameter: &Parameter| parameter.default.is_none() && !parameter.variadic;
    method.parameters.iter().rposition(is_required).map_or(0, |last| last + 1)
}

pub fn is_variadic(method: &Method) -> bool {
    method.parameters.last().is_some_and(|last| last.variadic)
}

pub fn parameter_at(method: &Method, position: usize) -> Option<&Parameter> {
    method.parameters.get(position).or(method.parameters.last().filter(|last| last.variadic))
}
