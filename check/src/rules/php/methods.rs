//! The methods that PHP and templates call.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::code::{Call, CallKind, Value};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::TypeKind;
use magesnap_format::records::place::{Place, Span};
use magesnap_lookup::context::Context;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::receivers::Receivers;

use super::calls::Site;
use super::source::is_parsed;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const UNDEFINED_METHOD: Rule = Rule {
    id: "undefined-method",
    severity: Severity::Error,
    meaning: "PHP or a template calls a method that is missing or cannot be called there",
    explanation: "PHP throws when the call runs. A method counts as missing only if neither the \
        receiver's type nor any type below it has it, or has a `__call` that serves it: a \
        `DataObject` serves only `get`, `set`, `uns` and `has`. Where the receiver's type rests \
        on a doc comment it is a warning, and only for a name that no class has. A file that asks \
        `method_exists` is left alone.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public function fill() {}
}
--- Lab_One/Waiter.php
class Waiter
{
    public function serve(Pot $pot)
    {
        $pot->«fil¦fill»();
    }
}
",
        r"
--- Lab_One/Vessel.php
interface Vessel {}
--- Lab_One/Pot.php
class Pot implements Vessel { public function «pour¦refill»() {} }
--- Lab_One/view/frontend/templates/pot.phtml
<?php /** @var \Lab\One\Vessel $vessel */ $vessel->refill() ?>
",
        r"
--- Lab_One/Pot.php
class Pot { «private¦protected» function fill() {} }
--- Lab_One/Teapot.php
class Teapot extends Pot { public function serve() { $this->fill(); } }
",
        r"
--- Lab_One/Pot.php
class Pot { public «¦static» function make() {} }
--- Lab_One/Waiter.php
class Waiter { public function serve() { Pot::make(); } }
",
        r"
--- Lab_One/Pot.php
«abstract¦» class Pot {}
--- Lab_One/Waiter.php
class Waiter { public function serve() { return new Pot(); } }
",
        r"
--- Lab_One/Pot.php
class Pot {}
--- Lab_One/Waiter.php
class Waiter { public function serve(PotFactory $pots) { return $pots->«make¦create»(); } }
",
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !is_parsed(file) {
        return Ok(());
    }
    let area = file.class.area.unwrap_or(Area::Frontend);
    let receivers = match file.class.language {
        Language::Template => Receivers::wired(shop.snapshot, &shop.types, area),
        _ => Receivers::new(&shop.types),
    };
    let code = file.code()?;
    for body in &code.bodies {
        let context = Context::new(code, body).in_file(&file.path);
        let caller = shop.types.linked(context.this)?;
        // `$this` of a trait is not known, nor is that of a class which another file declares too.
        if caller.as_ref().map_or(!context.this.is_empty(), |it| {
            it.class.kind == TypeKind::Trait || it.class.file != file.path
        }) {
            continue;
        }
        let site = Site { shop, code, body, caller: caller.as_deref() };
        let mut known = HashMap::default();
        for call in body.calls.iter().filter(|it| site.is_judged(it)) {
            let (objects, types) = match known.entry(call.receiver) {
                Entry::Occupied(known) => &*known.into_mut(),
                Entry::Vacant(unknown) => {
                    let objects = receivers.resolve(context, call.receiver)?;
                    let types = objects.iter().map(|it| shop.types.linked(&it.class));
                    let types = types.collect::<Result<Option<Vec<_>>, _>>()?;
                    &*unknown.insert((objects, types.unwrap_or_default()))
                }
            };
            if let ([factory], []) = (&objects[..], &types[..])
                && !call.name.eq_ignore_ascii_case("create")
                && call.kind == CallKind::Method
                && site.is_vouched_for(call, &factory.class)
                && Generated::find(&shop.types, &factory.class)?
                    .is_some_and(|it| it.generator == Generator::Factory)
            {
                let message = format!(
                    "{} has no method but create(), so PHP throws when this runs",
                    factory.class
                );
                report.error(place_of_call(file, call), message);
            }
            let Some((severity, fault)) = site.fault(call, types)? else { continue };
            let message = format!("{fault}, so PHP throws when this runs");
            let finding = report.add(severity, place_of_call(file, call), message);
            if call.is_method() && types[0].method(&call.name).is_none() {
                // No method is meant to call itself.
                let is_own = code[call.receiver] == Value::This;
                let names = types[0].methods().map(|it| &it.name);
                let others = names.filter(|it| !is_own || **it != body.name);
                finding.with_correction(&call.name, near::closest(&call.name, others));
            }
        }
    }
    Ok(())
}

pub fn place_of_call(file: &JudgedFile<'_>, call: &Call) -> Place {
    let span = call.offset.map(|start| Span { start, end: start + call.name.len() as u32 });
    file.place(call.line).with_span(span.filter(|_| call.is_method()))
}
