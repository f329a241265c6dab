//! Arguments in `di.xml` that their parameters do not take.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::objects::parameter_place;
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, Parameter};
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::NameRole;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::types::Member;

use super::configured_types;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const WRONG_ARGUMENT: Rule = Rule {
    id: "wrong-argument",
    severity: Severity::Error,
    meaning: "An argument in `di.xml` does not fit its parameter",
    explanation: "A parameter that names a class needs `xsi:type=\"object\"` and a class of that \
        type, and only such a parameter, or an item of an array, is given an object. Anything else \
        throws when the class is built, or in `setup:di:compile`. A subclass inherits arguments by \
        name, so they must fit its constructor too. A proxy is a subclass, and so cannot be made \
        of a final or readonly class. An item that is not of the documented type is a warning.",
    examples: &[
        r#"
--- Lab_One/Pot.php
class Pot { public function __construct(\Kettle\Checkout\Model\Cart $cart) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><arguments>
    <argument name="cart" xsi:type="«string¦object»">Kettle\Checkout\Model\Cart</argument>
</arguments></type>
"#,
        r#"
--- Lab_One/Courier.php
class Courier implements \Kettle\Shipping\Api\CarrierInterface
{
    public function collectRates(float $subtotal): float { return 3; }
}
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\TotalsCalculator"><arguments>
    <argument name="carrier" xsi:type="object">«Teahouse\Loyalty\Model\PointsBalance¦Lab\One\Courier»\Proxy</argument>
</arguments></type>
"#,
        r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\TotalsCalculator"><arguments>
    <argument name="taxRate" xsi:type="string">«high¦0.2»</argument>
</arguments></type>
"#,
        r#"
--- Lab_One/Lid.php
«final ¦»class Lid {}
--- Lab_One/Pot.php
class Pot { public function __construct(array $parts) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><arguments><argument name="parts" xsi:type="array">
    <item name="lid" xsi:type="object">Lab\One\Lid\Proxy</item>
</argument></arguments></type>
"#,
        r#"
--- Lab_One/Pot.php
class Pot { public function __construct(string $size) {} }
--- Lab_One/Urn.php
class Urn extends Pot { public function __construct(array $«size¦sizes» = []) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><arguments><argument name="size" xsi:type="string">big</argument></arguments></type>
"#,
    ],
    judge: Judge::File(judge),
};

struct Misfit {
    severity: Severity,
    place: Place,
    message: String,
}

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let area = file.class.area.unwrap_or(Area::Global);
    for (name, _) in configured_types(file)? {
        let class = shop.di().built(name, area)?.class;
        let Some(constructor) = shop.types.method(&class, "__construct")? else { continue };
        for argument in shop.di().arguments(name, area)? {
            for it in misfits(shop, area, &constructor, &argument)? {
                // An inherited argument is judged with the type that it was declared for.
                if it.place.file == file.path && argument.owner.as_deref() == Some(name) {
                    report.add(it.severity, it.place, it.message);
                }
            }
        }
    }
    for declared in file.symbols()?.types.iter().filter(|it| it.method("__construct").is_some()) {
        inherited(shop, &declared.name, area, report)?;
    }
    Ok(())
}

/// An argument that fits the type that it was declared for, but not this constructor below it.
fn inherited(shop: &Shop<'_>, class: &str, area: Area, report: &mut Report) -> Result<()> {
    for argument in shop.di().arguments(class, area)? {
        let Some(owner) = argument.owner.as_deref().filter(|it| *it != class) else { continue };
        let Some(own) = shop.types.method(class, "__construct")? else { continue };
        let Some(parameter) = own.parameters.iter().find(|it| it.name == argument.name) else {
            continue;
        };
        let Some((severity, fault)) = fault(shop, area, &own, parameter, &argument.value)? else {
            continue;
        };
        let above = shop.types.method(owner, "__construct")?;
        if above
            .map_or(Ok(true), |it| misfits(shop, area, &it, &argument).map(|it| it.is_empty()))?
            && classes::is_concrete(&own.owner)
        {
            let message = format!("by the argument that it inherits from {owner}, {fault}");
            report.add(severity, parameter_place(&own.owner, parameter), message);
        }
    }
    Ok(())
}

fn misfits(
    shop: &Shop<'_>,
    area: Area,
    constructor: &Member,
    argument: &Argument,
) -> Result<Vec<Misfit>> {
    let parameter = constructor.parameters.iter().find(|it| it.name == argument.name);
    let Some(parameter) = parameter.filter(|it| !it.variadic) else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    let mut add = |place: &Place, fault: Option<(Severity, String)>| {
        found.extend(fault.map(|(severity, message)| Misfit {
            severity,
            place: place.clone(),
            message,
        }));
    };
    add(&argument.place, fault(shop, area, constructor, parameter, &argument.value)?);
    let Value::Array(items) = &argument.value else { return Ok(found) };
    let documented = parameter.documented_hint.as_deref().and_then(|it| it.strip_suffix("[]"));
    for item in items {
        let Value::Object { instance, .. } = &item.value else { continue };
        add(&item.place, sealed_proxy(shop, instance)?);
        if let Some(wanted) = documented
            && shop.types.entry(wanted)?.is_some()
            && let Some(class) = unfit_class(shop, area, instance, &Hint::written(wanted, wanted))?
            && is_demanded(shop, constructor, wanted, &class)?
        {
            let message =
                format!("{class} is no {wanted}, as the items of ${} should be", parameter.name);
            add(&item.place, Some((Severity::Warning, message)));
        }
    }
    Ok(found)
}

/// Mirrors `AbstractFactory::resolveArgument`, and PHP's check of the call without strict types.
fn fault(
    shop: &Shop<'_>,
    area: Area,
    constructor: &Member,
    parameter: &Parameter,
    value: &Value,
) -> Result<Option<(Severity, String)>> {
    let (taken, hint) = (Hint::for_parameter(constructor, parameter), parameter.hint.as_deref());
    let wants = format!("${} takes {}", parameter.name, hint.unwrap_or("any value"));
    let takes = |given| Hint::written("", given).may_pass_for(&shop.types, &taken);
    let throws = |given: &str| {
        Some((Severity::Error, format!("{wants} and is given {given}, so Magento throws")))
    };
    Ok(match (value, parameter.class()) {
        (Value::Unknown, _) => None,
        (Value::Null, _) if takes("null")? => None,
        // The compiler takes null for no argument.
        (Value::Null, _) => Some((
            Severity::Warning,
            format!("{wants} and is given null, so Magento throws unless it is compiled"),
        )),
        (Value::Object { instance, .. }, Some(wanted)) => {
            match unfit_class(shop, area, instance, &taken)? {
                Some(class) if !classes::is_missing(shop, wanted)? => throws(&class),
                _ => sealed_proxy(shop, instance)?,
            }
        }
        (Value::Array(items), Some(_)) if items.iter().any(|it| it.name == "instance") => None,
        (_, Some(_)) => throws(&format!("{}, which is no object", value.summary())),
        (Value::InitParameter(_), None) => None,
        (Value::Object { .. }, None) if takes("array")? && builds_it(shop, constructor)? => None,
        (Value::Object { instance, .. }, None) if takes("array")? => Some((
            Severity::Warning,
            format!(
                "${} names no class, so it is given ['instance' => '{instance}'] and no object",
                parameter.name
            ),
        )),
        (Value::Object { .. }, None) => throws("an object, which is built only for a class"),
        (Value::Array(_), None) if takes("array")? => None,
        (Value::Array(_), None) => throws("an array"),
        (Value::Text(text), None)
            if hint.is_some_and(|it| ["int", "float"].contains(&it.trim_start_matches('?')))
                && text.trim().parse::<f64>().is_err() =>
        {
            throws(&value.summary())
        }
        _ if takes("string")? => None,
        _ => throws(&value.summary()),
    })
}

/// Whether the class reads `['instance']` itself, so as to build the object late.
fn builds_it(shop: &Shop<'_>, constructor: &Member) -> Result<bool> {
    let code = shop.types.code(&constructor.owner)?;
    Ok(code.numbered().any(|(value, _)| code.text(value) == Some("instance")))
}

/// Whether more than a doc block asks for `wanted`: a test or a hint, or a method that `class` lacks.
fn is_demanded(shop: &Shop<'_>, constructor: &Member, wanted: &str, class: &str) -> Result<bool> {
    let file = shop.snapshot.file(&constructor.owner.file)?;
    let spellings = file.map(|it| it.facts(&SPELLINGS)).transpose()?.unwrap_or_default();
    let mut uses = spellings.iter().filter(|it| it.name == wanted);
    let both = shop.types.linked(wanted)?.zip(shop.types.linked(class)?);
    Ok(uses.any(|it| matches!(it.role, NameRole::Instanceof | NameRole::Hint))
        || both.is_some_and(|(wanted, class)| {
            wanted.abstract_methods().any(|it| class.method(&it.name).is_none())
        }))
}

/// The class that is built for `name`, if that is known and not of the type.
fn unfit_class(
    shop: &Shop<'_>,
    area: Area,
    name: &str,
    wanted: &Hint<'_>,
) -> Result<Option<String>> {
    let built = shop.di().built(name, area)?;
    // An area may prefer another class for it.
    let is_open = shop.types.class(&built.class)?.is_some_and(|it| !classes::is_concrete(&it));
    let class = match Generated::find(&shop.types, &built.class)? {
        Some(Generated { generator: Generator::Proxy, source }) => source,
        _ => built.class,
    };
    let fits = |class| Hint::written(class, class).is_within(&shop.types, wanted);
    // A preference for the wrong class is reported as that.
    let is_misdirected =
        built.type_name != name && shop.types.entry(name)?.is_some() && fits(name)?;
    Ok((!is_open && !is_misdirected && !fits(&class)?).then(|| class.clone()))
}

fn sealed_proxy(shop: &Shop<'_>, name: &str) -> Result<Option<(Severity, String)>> {
    let made = Generated::find(&shop.types, name)?.filter(|it| it.generator == Generator::Proxy);
    let Some(made) = made else { return Ok(None) };
    let modifiers = shop.types.entry(&made.source)?.map(|it| it.modifiers).unwrap_or_default();
    let keywords = [(Modifiers::FINAL, "final"), (Modifiers::READONLY, "readonly")];
    Ok(keywords.into_iter().find(|(it, _)| modifiers.has(*it)).map(|(_, word)| {
        (
            Severity::Error,
            format!("{} is {word}, so PHP refuses the proxy that extends it", made.source),
        )
    }))
}
