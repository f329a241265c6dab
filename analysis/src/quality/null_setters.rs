//! Nulls that are stored in a `DataObject` as if that removed the key.

use magesnap_format::FileRef;
use magesnap_format::records::code::Call;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use serde::Serialize;

use super::measures;
use crate::files::each;
use crate::uses::Reference;
use crate::{Result, Shop};

pub(super) const DATA_OBJECT: &str = r"Magento\Framework\DataObject";

#[derive(Serialize)]
pub struct NullSetter {
    /// The class that it is called on, if that is known.
    receiver: Option<String>,
    #[serde(flatten)]
    pub reference: Reference,
}

pub fn find(shop: &Shop<'_>, path: Option<&str>) -> Result<Vec<NullSetter>> {
    let (files, _) = measures::having(shop, path, |measure| measure.null_setters)?;
    let mut setters = each(&files, |file| in_file(shop, file))?;
    setters.sort_by_key(|setter| setter.receiver.is_none());
    Ok(setters)
}

fn in_file(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<NullSetter>> {
    let code = file.facts(&CODE)?;
    let mut setters = Vec::new();
    for body in &code.bodies {
        for call in body.calls.iter().filter(|call| code.sets_null(call)) {
            let context = Context::new(&code, body).in_file(&file.path);
            let key = match (call.arguments.len(), code.text(call.argument(0))) {
                (1, _) => String::new(),
                (_, Some(key)) => format!("'{key}', "),
                (_, None) => "…, ".to_owned(),
            };
            let (receiver, on) = match receiver(shop, context, call)? {
                Receiver::DataObject(class) => (Some(class.clone()), short_name(&class).to_owned()),
                Receiver::Unknown => (None, "an object of unknown class".to_owned()),
                Receiver::Other => continue,
            };
            let usage = format!("{}({key}null) on {on}", call.name);
            let reference = Reference::in_body(file, &code, body, call.line, usage);
            setters.push(NullSetter { receiver, reference });
        }
    }
    Ok(setters)
}

enum Receiver {
    DataObject(String),
    Other,
    Unknown,
}

fn receiver(shop: &Shop<'_>, context: Context<'_>, call: &Call) -> Result<Receiver> {
    let receivers = Receivers::wired(shop.snapshot, &shop.types, Area::Global);
    let mut receiver = Receiver::Unknown;
    for object in receivers.of_call(context, call)? {
        let class = receivers.built(object)?.class;
        if shop.types.is_a(&class, DATA_OBJECT)? {
            return Ok(Receiver::DataObject(class));
        }
        receiver = Receiver::Other;
    }
    Ok(receiver)
}
