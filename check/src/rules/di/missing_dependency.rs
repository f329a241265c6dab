//! A constructor that asks for a class which does not exist.

use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::TypeKind;
use magesnap_format::records::spelling::NameRole;

use super::is_compiled;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};
use crate::rules::php::mend_class;

pub const MISSING_DEPENDENCY: Rule = Rule {
    id: "missing-dependency",
    severity: Severity::Error,
    meaning: "A constructor asks for a class that does not exist",
    explanation: "Magento reflects the class of every parameter of a constructor, optional or not. \
        `setup:di:compile` does so for each class of a module, used or not, and stops with \"Class \
        does not exist\". A factory or a proxy is generated only of a class that exists. The usual \
        cause is a missing `use`.",
    examples: &[
        r"
--- Lab_One/Pot.php
«¦use Kettle\Checkout\Model\Cart;»
class Pot { public function __construct(Cart $cart) {} }
",
        r"
--- Lab_One/Pot.php
class Pot { public function __construct(\Kettle\Checkout\Model\Cart«\¦»Factory $carts) {} }
",
    ],
    judge: Judge::File(judge),
};

/// `GetParameterClassTrait` does not reflect the classes of these PHP extensions.
const OPTIONAL_PACKAGES: [&str; 2] = [r"Swoole\", r"OpenSwoole\"];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    // Libraries ship classes for the packages that they only suggest.
    if file.is_plain_library() {
        return Ok(());
    }
    for declared in file.symbols()?.types.iter().filter(|it| it.kind != TypeKind::Interface) {
        for parameter in declared.method("__construct").iter().flat_map(|it| &it.parameters) {
            let Some(class) = parameter.class() else { continue };
            let is_misnamed_factory =
                class.ends_with(r"\Factory") && shop.types.entry(class)?.is_none();
            if !is_misnamed_factory && !classes::is_missing(shop, class)?
                || OPTIONAL_PACKAGES.iter().any(|it| class.starts_with(it))
            {
                continue;
            }
            let end = parameter.name_span.unwrap_or_default().start;
            let before = file.spellings()?.iter().take_while(|it| it.span.start < end);
            let hint = before.filter(|it| it.role == NameRole::Hint && it.name == class).last();
            let place = file.place(parameter.line).with_span(hint.map(|it| it.span));
            let (severity, outcome) = match is_compiled(shop, file)? {
                true => (Severity::Error, "setup:di:compile fails"),
                false => (Severity::Warning, "the object manager cannot build it"),
            };
            let message =
                format!("the constructor asks for {class}, which does not exist, so {outcome}");
            mend_class(
                shop,
                file,
                class,
                report.add(severity, place, message).for_missing_class(class),
            )?;
        }
    }
    Ok(())
}
