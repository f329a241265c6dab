//! Plugin methods that lose the result of their target.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::code::{Flags, Value};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::classes_in;

use crate::file::JudgedFile;
use crate::plugins::{self, PluginMethod};
use crate::rule::{Judge, Report, Rule};

pub const PLUGIN_DROPS_RESULT: Rule = Rule {
    id: "plugin-drops-result",
    severity: Severity::Error,
    meaning: "An `after` or `around` does not return what its target does, or never proceeds",
    explanation: "What an `after` or an `around` returns is the result of the call. If it returns \
        nothing the caller gets null, and PHP throws where the target declares another type. An \
        `around` that never calls `$proceed` skips the target and every later plugin, which is a \
        warning if it lacks the parameter or there are such plugins, and else a note.",
    examples: &[
        r#"
--- Lab_One/Tare.php
class Tare { public function afterGetSubtotal($subject, $result) { «¦return $result;» } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function aroundGetSubtotal($subject«¦, $proceed») { return «0¦$proceed()»; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function afterGetSubtotal($subject, $result) { return «[$result]¦$result»; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
    ],
    judge: Judge::File(judge),
};

type Fault = Option<(Severity, String)>;

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let running = plugins::running(shop)?;
    for method in
        running.methods(shop, &file.path)?.iter().filter(|it| it.hook.kind != HookKind::Before)
    {
        let fault = match result(shop, method)? {
            None if method.hook.never_proceeds => skipped(shop, method)?,
            fault => fault,
        };
        if let Some((severity, fault)) = fault {
            report.add(severity, method.place(), format!("{} {fault}", method.own.name));
        }
    }
    Ok(())
}

fn result(shop: &Shop<'_>, method: &PluginMethod<'_>) -> Result<Fault> {
    let (PluginMethod { own, target, .. }, name) = (method, method.target_name());
    let Some((code, body)) = shop.types.body(own)? else { return Ok(None) };
    let throws = body
        .calls
        .iter()
        .any(|it| it.flags.has(Flags::THROWN) && !it.flags.has(Flags::CONDITIONAL));
    // The interceptor of a `void` method drops what its plugins return.
    if throws || matches!(target.returns.as_deref(), Some("void" | "never")) {
        return Ok(None);
    }
    let returns_nothing = own.returns_value == Some(false);
    let given = match code.untyped(body.returns) {
        _ if returns_nothing => "null",
        Value::Array(_) => "array",
        Value::Bool(_) => "bool",
        Value::This => &own.owner.name,
        _ => own.returns.as_deref().unwrap_or("mixed"),
    };
    if let Some(declared) = &target.returns
        && !Hint::written(&own.owner.name, given)
            .may_pass_for(&shop.types, &Hint::for_result(target))?
    {
        for (one, other) in
            itertools::iproduct!(classes_in(given), Vec::from_iter(classes_in(declared)))
        {
            if super::may_be_both(shop, one, other)? {
                return Ok(None);
            }
        }
        let given = if returns_nothing { "nothing" } else { given };
        let fault = format!("returns {given}, but {name} must return {declared}, so PHP throws");
        return Ok(Some((Severity::Error, fault)));
    }
    let is_documented =
        target.documented_returns.as_deref().map(|it| !["void", "null"].contains(&it));
    let has_result = target.returns.is_some()
        || target.returns_value != Some(false)
            && is_documented.or(target.returns_value) == Some(true);
    let fault = format!("returns nothing, so the callers of {name} get null for its result");
    Ok((returns_nothing && has_result).then_some((Severity::Warning, fault)))
}

fn skipped(shop: &Shop<'_>, method: &PluginMethod<'_>) -> Result<Fault> {
    let PluginMethod { plugin, subject, target, own, .. } = method;
    let chain = shop.di().whole_chain(subject, &target.name, plugin.area)?;
    let cut_off = chain
        .iter()
        .find(|it| it.cut_off_by.as_ref() == Some(&plugin.name) && it.plugin.name != plugin.name);
    let fault = format!("never calls $proceed, so {} does not run", method.target_name());
    Ok(Some(match cut_off {
        Some(call) => {
            (Severity::Warning, format!("{fault}, nor the plugin `{}`", call.plugin.name))
        }
        None if own.parameters.len() < 2 => (Severity::Warning, fault),
        None => (Severity::Note, fault),
    }))
}
