//! `find_dataobject_issues`: nulls that are stored in a `DataObject` as if that removed the key.

use magesnap_format::FileRef;
use magesnap_format::records::code::Call;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Reference, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::files::each;
use magesnap_analysis::{Result, Shop};

pub(super) const DATA_OBJECT: &str = r"Magento\Framework\DataObject";

pub fn tool() -> Tool {
    let description = "setX(null) on DataObject subtypes, after which hasX() is still true.";
    Tool::new("find_dataobject_issues", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    /// A folder or a file.
    pub path: Option<String>,
    /// The same as `limit`.
    max_results: Option<usize>,
    #[serde(flatten)]
    paging: Paging,
}

impl Args {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.paging.limit.or(self.max_results), ..self.paging }
    }
}

#[derive(Serialize)]
pub(super) struct NullSetters(Page<NullSetter>);

#[derive(Serialize)]
struct NullSetter {
    /// The class that it is called on, if that is known.
    receiver: Option<String>,
    #[serde(flatten)]
    reference: Reference,
}

pub(super) fn run(shop: &Shop<'_>, args: Args) -> Result<NullSetters> {
    let (files, _) = super::having(shop, args.path.as_deref(), |measure| measure.null_setters)?;
    let mut setters = each(&files, |file| in_file(shop, file))?;
    setters.sort_by_key(|setter| setter.receiver.is_none());
    Ok(NullSetters(args.paging().page(setters, 50)))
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

impl Answer for NullSetters {
    fn render(&self, out: &mut Text) {
        if self.0.total == 0 {
            return out.line("No null is set on a DataObject there, outside tests.");
        }
        out.line(format_args!(
            "{}. The key stays, so hasX() is true and getX() is null; unsetData() removes it. \
             A null is right where a save must clear the column.",
            counted(self.0.total, "null setter")
        ));
        out.page(&self.0, |out, setter| setter.reference.write(out));
    }
}
