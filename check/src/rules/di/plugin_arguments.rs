//! Plugin methods that hand the target fewer or other arguments than it takes.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::overrides::{is_variadic, parameter_at, required};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::code::{Body, CallKind, Code, Flags, Value, ValueId};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;

use crate::file::JudgedFile;
use crate::plugins::{self, PluginMethod};
use crate::rule::{Judge, Report, Rule};

pub const PLUGIN_DROPS_ARGUMENTS: Rule = Rule {
    id: "plugin-drops-arguments",
    severity: Severity::Error,
    meaning: "A plugin does not hand on the arguments that its target takes",
    explanation: "What an `around` gives to `$proceed`, and what a `before` returns unless it is \
        null, replace all the arguments of the call. Without a required one PHP throws, and an \
        optional one that the caller gave is silently lost. A `before` must return them as a \
        list: Magento casts anything else to one, which turns an object into its properties.",
    examples: &[
        r#"
--- Lab_One/Tare.php
class Tare
{
    public function aroundCollectRates($subject, callable $proceed, $subtotal)
    {
        return $proceed(«¦$subtotal»);
    }
}
--- Lab_One/etc/di.xml
<type name="Kettle\Shipping\Api\CarrierInterface"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function beforeSave($subject, $product) { return «$product¦[$product]»; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Catalog\Api\ProductRepositoryInterface"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Scale.php
class Scale { public function weigh($tea, $unit = 'g') {} }
--- Lab_One/Tare.php
class Tare { public function beforeWeigh($subject, $tea, ...$rest) { return [$tea«¦, ...$rest»]; } }
--- Lab_One/etc/di.xml
<type name="Lab\One\Scale"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
    ],
    judge: Judge::File(judge),
};

type Fault = Option<(Severity, String)>;

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for method in plugins::running(shop)?.methods(shop, &file.path)? {
        let Some((code, body)) = shop.types.body(&method.own)? else { continue };
        let mut faults = Vec::new();
        match method.hook.kind {
            HookKind::Before => {
                let fault = returned(shop, &method, code, body)?;
                faults.extend(fault.map(|fault| (method.place(), "returns", fault)));
            }
            HookKind::Around => {
                let calls = body.calls.iter().filter(|call| {
                    call.kind == CallKind::Invoke
                        && *code.untyped(call.receiver) == Value::Parameter(1)
                        && !call.flags.has(Flags::SPREAD | Flags::NAMED_ARGUMENTS | Flags::CALLABLE)
                });
                for call in calls {
                    let place = method.blame(Place::new(&method.own.owner.file, call.line));
                    let fault = listed(shop, &method, code, &call.arguments)?;
                    faults.extend(fault.map(|fault| (place, "proceeds with", fault)));
                }
            }
            HookKind::After => {}
        }
        if let Some((place, verb, (severity, fault))) = faults.into_iter().min_by_key(|it| it.2.0) {
            report.add(severity, place, format!("{} {verb} {fault}", method.own.name));
        }
    }
    Ok(())
}

fn returned(shop: &Shop<'_>, method: &PluginMethod<'_>, code: &Code, body: &Body) -> Result<Fault> {
    let (target, name) = (&method.target, method.target_name());
    let Some(first) = target.parameters.first() else { return Ok(None) };
    let values = match &code[body.returns] {
        Value::Either(values) => values,
        _ => std::slice::from_ref(&body.returns),
    };
    let mut faults = Vec::new();
    for &value in values {
        let no_list = |what: &str, is_sure: bool| {
            let severity =
                if is_sure && required(target) > 0 { Severity::Error } else { Severity::Warning };
            Some((severity, format!("{what} and no list, so {name} is called with its parts")))
        };
        faults.extend(match code.untyped(value) {
            Value::Array(items) => {
                let arguments = Vec::from_iter(items.iter().map(|(_, value)| *value));
                match listed(shop, method, code, &arguments)? {
                    Some(_) if spreads(shop, method)? => None,
                    fault => fault,
                }
            }
            Value::This | Value::Parameter(0) => no_list("an object", first.hint.is_some()),
            Value::Parameter(index) => match method.own.parameters.get(*index as usize) {
                Some(own) if !own.variadic => {
                    let theirs = parameter_at(target, *index as usize - 1);
                    let declared = theirs.and_then(|it| it.hint.as_deref()).or(own.hint.as_deref());
                    let hint = declared.or(theirs.and_then(|it| it.documented_hint.as_deref()));
                    let is_object = theirs.is_some_and(|it| it.class().is_some());
                    let is_compound =
                        |it: &str| it == "array" || it.ends_with("[]") || it.contains('\\');
                    match hint {
                        Some(hint) if hint.split('|').all(is_compound) => {
                            no_list(&format!("${}", own.name), is_object)
                        }
                        Some(_) => listed(shop, method, code, &[value])?,
                        None if target.parameters.len() > 1 => {
                            no_list(&format!("${}", own.name), false)
                        }
                        None => None,
                    }
                }
                _ => None,
            },
            Value::Bool(_) => Some((
                Severity::Warning,
                format!("a boolean, which replaces the arguments of {name}"),
            )),
            _ => None,
        });
    }
    Ok(faults.into_iter().min_by_key(|(severity, _)| *severity))
}

/// What is wrong with a list of arguments for the target.
fn listed(
    shop: &Shop<'_>,
    method: &PluginMethod<'_>,
    code: &Code,
    arguments: &[ValueId],
) -> Result<Fault> {
    let (PluginMethod { own, target, .. }, name) = (method, method.target_name());
    if let Some(lost) =
        target.parameters.get(arguments.len()).filter(|_| arguments.len() < required(target))
    {
        return Ok(Some((Severity::Error, format!("no ${} for {name}, so PHP throws", lost.name))));
    }
    for (argument, taken) in arguments.iter().zip(&target.parameters) {
        let Value::Parameter(index) = code[*argument] else { continue };
        let Some(given) = own.parameters.get(index as usize).filter(|it| !it.variadic) else {
            continue;
        };
        // What has only passed through fits, or the plugin's own parameter is wrong.
        let origin =
            (index as usize).checked_sub(method.leading()).and_then(|it| parameter_at(target, it));
        let hint = match origin {
            Some(origin) => Hint::for_parameter(target, origin),
            None if index == 0 => Hint::written("", &method.subject),
            None => continue,
        };
        if !hint.may_pass_for(&shop.types, &Hint::for_parameter(target, taken))? {
            let fault =
                format!("${} as ${} of {name}, whose type it lacks", given.name, taken.name);
            return Ok(Some((Severity::Error, fault)));
        }
    }
    let lost = target.parameters.get(arguments.len());
    let lost =
        lost.or(target.parameters.last().filter(|_| is_variadic(target) && !is_variadic(own)));
    Ok(lost.map(|lost| {
        (
            Severity::Warning,
            format!("no ${} for {name}, so what a caller gives for it is lost", lost.name),
        )
    }))
}

/// Whether the method may return `[...$list]`, which its record does not tell from `[$list]`.
fn spreads(shop: &Shop<'_>, method: &PluginMethod<'_>) -> Result<bool> {
    let Some(file) = shop.snapshot.file(&method.own.owner.file)? else { return Ok(true) };
    let (text, lines) = (file.text()?, method.own.lines);
    let rest =
        text.get(method.own.name_span.unwrap_or_default().end as usize..).unwrap_or_default();
    let own = String::from_iter(rest.lines().take((lines.start..=lines.end).count()));
    Ok(own.split_once('{').is_some_and(|(_, body)| body.contains("...")))
}
