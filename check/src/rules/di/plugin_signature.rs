//! Plugin methods that cannot take what `Interceptor::___callPlugins` gives them.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::overrides::{is_variadic, parameter_at, required};
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Parameter, classes_in};

use super::may_be_both;
use crate::file::JudgedFile;
use crate::plugins::{self, PluginMethod};
use crate::rule::{Judge, Report, Rule};

pub const PLUGIN_SIGNATURE: Rule = Rule {
    id: "plugin-signature",
    severity: Severity::Error,
    meaning: "A plugin method's parameters do not fit what it is called with",
    explanation: "A plugin method gets the object, then `$proceed` (around) or the result (after), \
        and then the arguments of the call: only those that the caller wrote, without defaults. \
        PHP throws on each call if it needs more, or declares types that these do not have. \
        `setup:di:compile` checks none of this. It is a warning where only some calls fail, or \
        where the target's type is only documented.",
    examples: &[
        r#"
--- Lab_One/Tare.php
use Kettle\Checkout\Model\{Cart, Order};
class Tare { public function afterGetSubtotal(«Order¦Cart» $subject, $result) { return $result; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function aroundCollectRates($subject, «¦callable $proceed, »float $subtotal) { return 0; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Shipping\Api\CarrierInterface"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function beforeCollectRates($subject, «array¦float» $subtotal) {} }
--- Lab_One/etc/di.xml
<type name="Kettle\Shipping\Api\CarrierInterface"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Scale.php
class Scale { public function weigh($unit = 'g') {} }
--- Lab_One/Tare.php
class Tare { public function beforeWeigh($subject, $unit«¦ = 'g'») {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Scale"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function afterGetSubtotal($subject, $result«, $cart¦») { return $result; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
    ],
    judge: Judge::File(judge),
};

/// A parameter of the plugin method, and what is wrong with it.
type Fault<'m> = (Severity, &'m Parameter, String);

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for method in plugins::running(shop)?.methods(shop, &file.path)? {
        // One slip shifts all the parameters after it, so the first of the worst stands for all.
        let faults = [subject(shop, &method)?, second(shop, &method)?, count(shop, &method)?];
        let faults = faults.into_iter().flatten().chain(arguments(shop, &method)?);
        if let Some((severity, parameter, fault)) = faults.min_by_key(|(severity, ..)| *severity) {
            report.add(
                severity,
                method.place_of(parameter),
                format!("{} {fault}", method.own.name),
            );
        }
    }
    Ok(())
}

fn subject<'m>(shop: &Shop<'_>, method: &'m PluginMethod<'_>) -> Result<Option<Fault<'m>>> {
    let PluginMethod { own, subject, plugin, .. } = method;
    let Some(parameter) = own.parameters.first().filter(|it| !it.variadic) else { return Ok(None) };
    let (taken, hint) =
        (Hint::for_parameter(own, parameter), parameter.hint.as_deref().unwrap_or_default());
    let fits = |class: &str| Hint::written(class, class).is_within(&shop.types, &taken);
    if fits(subject)? || names_missing_class(shop, hint)? {
        return Ok(None);
    }
    let mut some_fit = false;
    for subtype in shop.types.subtypes(&plugin.target)? {
        some_fit = some_fit || fits(&subtype.name)?;
    }
    let is_built = shop.types.class(subject)?.is_some_and(|it| classes::is_concrete(&it));
    let severity = match (some_fit, is_built) {
        (false, _) => Severity::Error,
        (true, true) => Severity::Warning,
        (true, false) => return Ok(None),
    };
    let fault = format!("takes {hint} first, but is called with a {subject}, so PHP throws");
    Ok(Some((severity, parameter, fault)))
}

/// `$proceed` or `$result`.
fn second<'m>(shop: &Shop<'_>, method: &'m PluginMethod<'_>) -> Result<Option<Fault<'m>>> {
    let PluginMethod { own, target, hook, .. } = method;
    let Some(parameter) = own.parameters.get(1).filter(|it| !it.variadic) else { return Ok(None) };
    let (name, of_target) = (&parameter.name, method.target_name());
    // A result may well be named like an argument, but not while the others follow it.
    let is_shifted = own.parameters.len() == target.parameters.len() + 1
        && (hook.kind == HookKind::Around || target.parameters.len() > 1)
        && own.parameters[1..].iter().zip(&target.parameters).all(|(a, b)| a.name == b.name);
    Ok(match hook.kind {
        HookKind::Before => None,
        HookKind::Around => {
            let closure = Hint::written("", "Closure");
            let taken = Hint::for_parameter(own, parameter);
            let fits = closure.is_within(&shop.types, &taken)?
                || parameter.hint.as_deref().is_some_and(|it| it.contains("callable"))
                || names_missing_class(shop, parameter.hint.as_deref().unwrap_or_default())?;
            let severity = if fits { Severity::Warning } else { Severity::Error };
            let fault = format!("lacks $proceed, so ${name} is given a closure");
            (!fits || is_shifted).then_some((severity, parameter, fault))
        }
        HookKind::After => {
            let result = (target.returns.as_deref(), target.documented_returns.as_deref());
            let what = format!("the result of {of_target}");
            let fault = format!("lacks $result, so ${name} is given {what}");
            let shifted = is_shifted.then_some((Severity::Warning, parameter, fault));
            handover(shop, method, result, parameter, &what)?.or(shifted)
        }
    })
}

fn count<'m>(shop: &Shop<'_>, method: &'m PluginMethod<'_>) -> Result<Option<Fault<'m>>> {
    let PluginMethod { own, target, plugin, .. } = method;
    let (needed, leading, name) = (required(own), method.leading(), method.target_name());
    let Some(last) = own.parameters[..needed].last() else { return Ok(None) };
    if needed > leading + target.parameters.len() && !is_variadic(target) {
        let fault = format!("needs ${}, which {name} does not have, so PHP throws", last.name);
        return Ok(Some((Severity::Error, last, fault)));
    }
    // Callers go by the interface, which may ask for more than its implementation.
    let declared = shop.types.method(&plugin.target, &target.name)?;
    let passed = required(declared.as_ref().unwrap_or(target));
    let fault =
        format!("needs ${}, so PHP throws when a caller of {name} leaves it out", last.name);
    Ok((needed > leading + passed).then_some((Severity::Warning, last, fault)))
}

fn arguments<'m>(shop: &Shop<'_>, method: &'m PluginMethod<'_>) -> Result<Vec<Fault<'m>>> {
    let mut faults = Vec::new();
    for (position, given) in method.target.parameters.iter().enumerate() {
        let Some(taken) = parameter_at(&method.own, method.leading() + position) else { break };
        let what = format!("${} of {}", given.name, method.target_name());
        let hints = (given.hint.as_deref(), given.documented_hint.as_deref());
        faults.extend(handover(shop, method, hints, taken, &what)?);
    }
    Ok(faults)
}

/// Whether `taken` takes a value of the target, which has a declared and a documented type.
fn handover<'m>(
    shop: &Shop<'_>,
    method: &PluginMethod<'_>,
    (declared, documented): (Option<&str>, Option<&str>),
    taken: &'m Parameter,
    what: &str,
) -> Result<Option<Fault<'m>>> {
    let documented = documented.and_then(as_declared);
    let Some((given, hint)) = declared.or(documented.as_deref()).zip(taken.hint.as_deref()) else {
        return Ok(None);
    };
    let parameter = Hint::for_parameter(&method.own, taken);
    let passes =
        |given| Hint::written(&method.subject, given).may_pass_for(&shop.types, &parameter);
    let fault = format!("takes {hint} as ${}, but {what} is {given}", taken.name);
    if passes(given)? {
        let may_be_null = declared.is_some_and(|it| it.starts_with('?') || it.contains("null"));
        let is_partial = may_be_null && !passes("null")?;
        return Ok(is_partial
            .then(|| (Severity::Warning, taken, format!("{fault}, so PHP throws at null"))));
    }
    let mut may_fit = names_missing_class(shop, hint)? || names_missing_class(shop, given)?;
    for (one, other) in itertools::iproduct!(classes_in(given), Vec::from_iter(classes_in(hint))) {
        may_fit = may_fit || may_be_both(shop, one, other)?;
    }
    let (severity, outcome) = match declared {
        Some(_) => (Severity::Error, "so PHP throws"),
        None => (Severity::Warning, "by its doc block"),
    };
    Ok((!may_fit).then(|| (severity, taken, format!("{fault}, {outcome}"))))
}

/// A documented type in the words of a declaration, if it has such.
fn as_declared(documented: &str) -> Option<String> {
    let words = documented.split('|').map(|word| match word {
        _ if word.ends_with("[]") => Some("array"),
        "$this" => Some("static"),
        "number" | "numeric" | "resource" | "scalar" | "void" => None,
        _ => Some(word),
    });
    Some(words.collect::<Option<Vec<_>>>()?.join("|"))
}

/// That is reported where the hint is written.
fn names_missing_class(shop: &Shop<'_>, hint: &str) -> Result<bool> {
    classes_in(hint).try_fold(false, |found, class| Ok(found || classes::is_missing(shop, class)?))
}
