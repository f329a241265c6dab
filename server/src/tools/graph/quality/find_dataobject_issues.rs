//! `find_dataobject_issues`: nulls that are stored in a `DataObject` as if that removed the key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Render, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::quality::null_setters::{self, NullSetter};
use magesnap_analysis::{Result, Shop};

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

pub(super) fn run(shop: &Shop<'_>, args: Args) -> Result<NullSetters> {
    let setters = null_setters::find(shop, args.path.as_deref())?;
    Ok(NullSetters(args.paging().page(setters, 50)))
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
