//! An observer that reads what its event does not carry.

use std::collections::BTreeSet;

use itertools::Itertools;
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::code::{Body, Call, CallKind, Code, GAP, Value, ValueId};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Span;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const UNKNOWN_EVENT_KEY: Rule = Rule {
    id: "unknown-event-key",
    severity: Severity::Warning,
    meaning: "An observer reads a key that none of its events carries",
    explanation: "An event holds the array that was passed to `dispatch`, and gives null for any \
        other key. `getQuoteItem()` reads `quote_item`, so a key in camel case needs `getData`.",
    examples: &[r#"
--- Lab_One/Watcher.php
use Magento\Framework\Event\{Observer, ObserverInterface};
class Watcher implements ObserverInterface
{
    public function execute(Observer $observer) { $observer->getEvent()->«getQuote¦getOrder»(); }
}
--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="lab" instance="Lab\One\Watcher"/></event>
"#],
    judge: Judge::File(judge),
};

/// What `Event` and `Event\Observer` have of their own.
const OWN_KEYS: [&str; 6] = ["event", "name", "event_name", "observers", "callback", "data"];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for declared in &file.symbols()?.types {
        let execute = declared.method("execute").filter(|it| it.parameters.len() == 1);
        let Some(execute) = execute else { continue };
        let Some((events, keys)) = carried(shop, &declared.name)? else { continue };
        let code = file.code()?;
        let Some(position) = code.position_of(&declared.name, execute) else { continue };
        let body = &code.bodies[position];
        let reads = body
            .calls
            .iter()
            .filter(|it| it.kind == CallKind::Method && is_event(code, body, it.receiver));
        // It may be written for events that other modules will give it, or carry keys that it set.
        if reads.clone().any(|it| it.name.starts_with("has") || it.name == "getName") {
            continue;
        }
        let reads = reads.filter_map(|call| Some((call, key_of(code, call)?)));
        for (call, key) in reads.unique_by(|(_, key)| key.clone()) {
            if !keys.contains(&key) && !OWN_KEYS.contains(&key.as_str()) {
                let message = format!(
                    "`{}` carries no `{key}`, so this is null; it has {}",
                    events.iter().join("` or `"),
                    keys.iter().map(|it| format!("`{it}`")).join(", ")
                );
                let span =
                    call.offset.map(|start| Span { start, end: start + call.name.len() as u32 });
                let meant = near::closest(&key, &keys).filter(|_| !call.arguments.is_empty());
                report
                    .warning(file.place(call.line).with_span(span), message)
                    .with_correction(&key, meant);
            }
        }
    }
    Ok(())
}

/// The events that the class and its heirs observe, and their keys, if all of those are known.
fn carried(shop: &Shop<'_>, class: &str) -> Result<Option<(BTreeSet<String>, BTreeSet<String>)>> {
    let heirs = shop.types.subtypes(class)?.into_iter().map(|it| it.name);
    let aliases = shop.di().aliases(class, None)?.into_iter().map(|it| it.owner);
    let (mut events, mut keys) = (BTreeSet::new(), BTreeSet::new());
    for name in heirs.chain(aliases).chain([class.to_owned()]) {
        let entries = shop.snapshot.entry_points_of(&name)?.into_iter();
        events.extend(entries.filter(|it| it.kind == Subject::Event).map(|it| it.name));
    }
    for event in &events {
        let dispatches = shop.snapshot.dispatches_of(event)?;
        // An array that could not be followed looks like none.
        if dispatches.is_empty() || dispatches.iter().any(|it| it.payload.is_empty()) {
            return Ok(None);
        }
        keys.extend(dispatches.into_iter().flat_map(|it| it.payload).map(|it| it.key));
    }
    let is_known = !events.is_empty() && keys.iter().all(|key| !key.contains(GAP));
    Ok(is_known.then_some((events, keys)))
}

/// Whether the value is `$observer` or `$observer->getEvent()`.
fn is_event(code: &Code, body: &Body, value: ValueId) -> bool {
    match code.untyped(value) {
        Value::Parameter(0) => true,
        Value::Result(position) => body.calls.get(*position as usize).is_some_and(|call| {
            call.name == "getEvent" && *code.untyped(call.receiver) == Value::Parameter(0)
        }),
        _ => false,
    }
}

/// Mirrors `DataObject::getData` and `_underscore`.
fn key_of(code: &Code, call: &Call) -> Option<String> {
    if ["getData", "getDataByKey"].contains(&call.name.as_str()) {
        return code.text(call.argument(0))?.split('/').next().map(str::to_owned);
    }
    let name = call
        .name
        .strip_prefix("get")
        .filter(|it| !it.starts_with("DataBy") && *it != "DataUsingMethod")?;
    let mut key = String::new();
    for letter in name.chars() {
        let starts_number =
            letter.is_ascii_digit() && !key.ends_with(|it: char| it.is_ascii_digit());
        if !key.is_empty() && (letter.is_ascii_uppercase() || starts_number) {
            key.push('_');
        }
        key.push(letter.to_ascii_lowercase());
    }
    Some(key)
}
