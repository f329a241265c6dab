//! What a constructor passes to its parent's.

use magesnap_analysis::hints::Hint;
use magesnap_analysis::overrides::{parameter_at, required};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::code::{Call, CallKind, Code, Flags, Value};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_lookup::types::{Linked, Member};

use super::methods::place_of_call;
use super::source::linked_types;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const PARENT_CONSTRUCTOR: Rule = Rule {
    id: "parent-constructor",
    severity: Severity::Error,
    meaning: "`parent::__construct` gets too few arguments or wrong ones, or is not called",
    explanation: "PHP throws when the object is built, and `setup:di:compile` stops with \"Missed \
        required argument\". This is what breaks when a release gives the parent one more \
        dependency. A console command that does not call its parent's constructor breaks \
        `bin/magento`; a block, a controller or a resource fails once it needs what that sets up.",
    examples: &[
        r"
--- Lab_One/Pot.php
abstract class Pot
{
    public function __construct(array $leaves, array $cups) {}
}
--- Lab_One/Teapot.php
class Teapot extends Pot
{
    public function __construct(array $leaves = [], array $cups = [])
    {
        parent::__construct($leaves«¦, $cups»);
    }
}
",
        r"
--- Lab_One/Spill.php
class Spill extends \Exception
{
    public function __construct() { parent::__construct(«[]¦'Spilt'»); }
}
",
        r"
--- vendor/symfony/console/Command/Command.php
<?php
namespace Symfony\Component\Console\Command;
class Command { public function __construct($name = null) {} }
--- Lab_One/Brew.php
class Brew extends \Symfony\Component\Console\Command\Command
{
    public function __construct() { «¦parent::__construct('brew');» }
}
",
    ],
    judge: Judge::File(judge),
};

const CONSTRUCTOR: &str = "__construct";
const COMMAND: &str = r"Symfony\Component\Console\Command\Command";
/// The classes that do not work unless their constructors have run.
const BASES: [&str; 5] = [
    COMMAND,
    r"Magento\Framework\App\Action\AbstractAction",
    r"Magento\Framework\Model\ResourceModel\Db\AbstractDb",
    r"Magento\Framework\Model\ResourceModel\Db\Collection\AbstractCollection",
    r"Magento\Framework\View\Element\AbstractBlock",
];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for linked in linked_types(shop, file)? {
        let own = linked.method(CONSTRUCTOR).filter(|it| it.owner.name == linked.class.name);
        let target = linked.parent.as_ref().and_then(|parent| parent.method(CONSTRUCTOR));
        let Some((own, target)) = own.zip(target) else { continue };
        let code = file.code()?;
        let mut bodies = code.bodies.iter().filter(|it| it.name.eq_ignore_ascii_case(CONSTRUCTOR));
        let Some(body) = bodies.find(|it| code.class_of(it) == Some(&linked.class.name)) else {
            continue;
        };
        if !code.calls_of(CONSTRUCTOR).any(|(_, call)| call.kind != CallKind::New) {
            uncalled(&linked, own, report);
        }
        let is_of_parent =
            |it: &&Call| it.kind == CallKind::Parent && it.name.eq_ignore_ascii_case(CONSTRUCTOR);
        // The calls of an anonymous class count as those of a closure.
        let unclear = Flags::SPREAD | Flags::CALLABLE | Flags::IN_CLOSURE;
        for call in body.calls.iter().filter(is_of_parent).filter(|it| !it.flags.has(unclear)) {
            arguments(shop, (code, call, place_of_call(file, call)), own, target, report)?;
        }
    }
    Ok(())
}

fn uncalled(linked: &Linked, own: &Member, report: &mut Report) {
    let Some(base) = BASES.into_iter().find(|base| linked.is_a(base)) else { return };
    // A proxy stands in for such a class without being one.
    if linked.class.name == base
        || linked.is_a(r"Magento\Framework\ObjectManager\NoninterceptableInterface")
    {
        return;
    }
    let message = format!("the constructor does not call its parent's, so {base} is not set up");
    report.add(
        if base == COMMAND { Severity::Error } else { Severity::Warning },
        own.place(),
        message,
    );
}

fn arguments(
    shop: &Shop<'_>,
    (code, call, place): (&Code, &Call, Place),
    own: &Member,
    target: &Member,
    report: &mut Report,
) -> Result<()> {
    let (parent, given, needed) = (&target.owner.name, call.arguments.len(), required(target));
    // A class that serves several releases has a call for each.
    let severity =
        if call.flags.has(Flags::CONDITIONAL) { Severity::Warning } else { Severity::Error };
    if given < needed {
        let message = format!(
            "{parent}::__construct needs {needed} arguments and gets {given}, so PHP throws"
        );
        report.add(severity, place, message);
        return Ok(());
    }
    // `setup:di:compile` compares the types in a call of nothing but variables, which is another rule.
    let is_plain = call.arguments.iter().all(|it| matches!(code[*it], Value::Parameter(_)));
    if is_plain || call.flags.has(Flags::NAMED_ARGUMENTS) {
        return Ok(());
    }
    for (position, argument) in call.arguments.iter().enumerate() {
        let Some(taken) = parameter_at(target, position) else { break };
        let written = match &code[*argument] {
            Value::Null if !target.owner.is_builtin() => "null",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Text(_) | Value::Class(_) => "string",
            Value::Array(_) => "array",
            Value::Parameter(index) => own
                .parameters
                .get(*index as usize)
                .and_then(|it| it.hint.as_deref())
                .unwrap_or("mixed"),
            _ => continue,
        };
        if !Hint::written(&own.owner.name, written)
            .may_pass_for(&shop.types, &Hint::for_parameter(target, taken))?
        {
            let (name, hint) = (&taken.name, taken.hint.as_deref().unwrap_or_default());
            let message = format!(
                "{parent}::__construct takes {hint} as ${name} and gets {written}, so PHP throws"
            );
            // An object may be of two interfaces that have nothing in common.
            let is_literal = !matches!(code[*argument], Value::Parameter(_));
            report.add(if is_literal { severity } else { Severity::Warning }, place, message);
            break;
        }
    }
    Ok(())
}
