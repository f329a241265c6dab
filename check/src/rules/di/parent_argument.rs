//! The types in a call of `parent::__construct`. Mirrors `Code\Validator\ConstructorIntegrity`.

use std::sync::LazyLock;

use magesnap_analysis::hints::Hint;
use magesnap_analysis::overrides::required;
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::code::{CallKind, Flags, Value};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Parameter, classes_in};
use regex::Regex;

use super::is_compiled;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const INCOMPATIBLE_PARENT_ARGUMENT: Rule = Rule {
    id: "incompatible-parent-argument",
    severity: Severity::Error,
    meaning: "A constructor hands its parent a parameter of another type",
    explanation: "`setup:di:compile` compares each variable in `parent::__construct(…)` with the \
        parent's parameter at that position, and stops with \"Incompatible argument type\" unless it \
        is of that type or a subtype. Where no type is declared it goes by `@param`. The usual \
        causes are a changed order, and a `Context` of the wrong namespace.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot { public function __construct(\Kettle\Checkout\Model\Cart $cart, array $data) {} }
--- Lab_One/Urn.php
class Urn extends Pot
{
    public function __construct(\Kettle\Checkout\Model\Cart $cart, array $data)
    {
        parent::__construct(«$data, $cart¦$cart, $data»);
    }
}
",
        r"
--- Lab_One/Pot.php
class Pot
{
    /**
     * @param string $size
     */
    public function __construct($size) {}
}
--- Lab_One/Urn.php
class Urn extends Pot
{
    public function __construct(«int¦string» $size)
    {
        parent::__construct($size);
    }
}
",
    ],
    judge: Judge::File(judge),
};

/// The calls that `ArgumentsReader::getParentCall` recognises, but for those with named arguments.
static PLAIN_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\A__construct\((?:[ \n]*\$\w*,)*[ \n]*\$\w*[ \n]*\);").expect("it is valid")
});

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for declared in &file.symbols()?.types {
        let Some((own, parent)) = declared.method("__construct").zip(declared.parent.as_ref())
        else {
            continue;
        };
        let Some(target) = shop.types.method(parent, "__construct")? else { continue };
        let code = file.code()?;
        let Some(position) = code.position_of(&declared.name, own) else { continue };
        let mut calls = code.bodies[position].calls.iter();
        let call = calls.find(|it| it.kind == CallKind::Parent && it.name == "__construct");
        let Some(call) = call.filter(|it| !it.flags.has(Flags::NAMED_ARGUMENTS | Flags::SPREAD))
        else {
            continue;
        };
        let given = call.arguments.iter().map(|argument| match code[*argument] {
            Value::Parameter(index) => own.parameters.get(index as usize),
            _ => None,
        });
        let given = Vec::from_iter(given);
        // Too few arguments shift all the others, and are reported as that.
        if given.len() < required(&target) {
            continue;
        }
        let is_of_parameters = given.iter().all(Option::is_some);
        for (given, taken) in given.into_iter().zip(&target.parameters) {
            let Some(given) = given else { continue };
            let Some((actual, wanted)) = compiled_type(given).zip(compiled_type(taken)) else {
                continue;
            };
            if is_compatible(shop, wanted, actual)? {
                continue;
            }
            let (start, name) = (call.offset.unwrap_or_default() as usize, &given.name);
            let is_read = PLAIN_CALL.is_match(file.text()?.get(start..).unwrap_or_default());
            let hint = Hint::written(&declared.name, given.hint.as_deref().unwrap_or("mixed"));
            let outcome = if is_read && call.line > own.lines.start && is_compiled(shop, file)? {
                "setup:di:compile fails"
            } else if is_of_parameters
                && !hint.may_pass_for(&shop.types, &Hint::for_parameter(&target, taken))?
                && !super::may_be_both(shop, actual, wanted)?
            {
                "PHP throws a TypeError"
            } else {
                continue;
            };
            let message = format!(
                "${name} is of the type {actual}, but the parent takes {wanted} as ${}, so {outcome}",
                taken.name
            );
            let span = (start..start + call.name.len()).into();
            report.error(file.place(call.line).with_span(Some(span)), message);
            break;
        }
    }
    Ok(())
}

/// Mirrors `ArgumentsReader::processType`.
fn compiled_type(parameter: &Parameter) -> Option<&str> {
    let declared = parameter.hint.as_deref().map(|it| it.trim_start_matches('?'));
    let declared = declared.map(|it| it.trim_start_matches("null|").trim_end_matches("|null"));
    match declared {
        Some(hint) => Some(hint).filter(|it| !it.contains(['|', '&']) && *it != "self"),
        None => match parameter.documented_hint.as_deref()?.split('|').next()? {
            "null" => None,
            first => Some(if first.ends_with("[]") { "array" } else { first }),
        },
    }
}

/// Mirrors `ArgumentsReader::isCompatibleType`. A missing class is reported as that.
fn is_compatible(shop: &Shop<'_>, wanted: &str, actual: &str) -> Result<bool> {
    let both = [wanted, actual];
    if wanted.eq_ignore_ascii_case(actual) || both.contains(&"mixed") && !both.contains(&"array") {
        return Ok(true);
    }
    for class in both.into_iter().flat_map(classes_in) {
        if classes::is_missing(shop, class)? {
            return Ok(true);
        }
    }
    match classes_in(actual).next().zip(classes_in(wanted).next()) {
        Some(_) => {
            Hint::written(actual, actual).is_within(&shop.types, &Hint::written(wanted, wanted))
        }
        None => Ok(false),
    }
}
