//! What a dispatch hands to the observers.

use magesnap_format::Result;
use magesnap_format::records::code::{Value, ValueId};
use magesnap_format::records::dispatch::PayloadKey;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Types;

/// How many of the object's own methods are followed to find the array.
const MAX_DEPTH: u32 = 3;

/// The keys of the array `data`, each with the class of its value where that is known.
pub fn keys(types: &Types<'_>, context: Context<'_>, data: ValueId) -> Result<Vec<PayloadKey>> {
    if data == ValueId::UNKNOWN {
        return Ok(Vec::new());
    }
    let keys = Strings::new(types).keys(context, data)?.into_iter();
    let mut payload = Vec::from_iter(keys.map(|key| PayloadKey { key, class: None }));
    add_classes(types, context, data, 0, &mut payload)?;
    Ok(payload)
}

/// Says of each value that is a `declared` that it is a `class`.
pub fn narrow(payload: &mut [PayloadKey], declared: &str, class: &str) {
    for key in payload.iter_mut().filter(|key| key.class.as_deref() == Some(declared)) {
        key.class = Some(class.to_owned());
    }
}

fn add_classes(
    types: &Types<'_>,
    context: Context<'_>,
    data: ValueId,
    depth: u32,
    payload: &mut [PayloadKey],
) -> Result<()> {
    for (key, value) in context.code.items(data) {
        let keys = Strings::new(types).known(context, key)?;
        let class =
            Receivers::new(types).resolve(context, value)?.into_iter().next().map(|it| it.class);
        for entry in payload.iter_mut().filter(|it| it.class.is_none() && keys.contains(&it.key)) {
            entry.class.clone_from(&class);
        }
    }
    let Value::Result(position) = context.code[data] else { return Ok(()) };
    let Some(call) = context.call(position).filter(|_| depth < MAX_DEPTH) else { return Ok(()) };
    if call.name == "array_merge" {
        let mut arrays = call.arguments.iter();
        return arrays
            .try_for_each(|array| add_classes(types, context, *array, depth + 1, payload));
    }
    if let Some(class) = context.class(call.receiver)
        && let Some(method) = types.method(class, &call.name)?
        && let Some((code, body)) = types.body(&method)?
    {
        let inner = Context::new(code, body).on(context.this).called_by(&context, call);
        add_classes(types, inner, body.returns, depth + 1, payload)?;
    }
    Ok(())
}
