//! `find_method`: where a method is defined.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::classes::methods::{self, Definition};
use magesnap_analysis::{Result, Shop, classes};

pub fn tool() -> Tool {
    let description = "Definitions of a method, inherited ones too, with the body when one is meant. For its uses: find_callers.";
    Tool::new("find_method", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A method or function, or `Class::method`.
    pub method_name: String,
    /// Only the definitions that this class has, the one that runs first.
    pub class_name: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Definitions {
    #[serde(flatten)]
    page: Page<Shown>,
    /// The class that was asked about, if it was one. Later results are then overridden ones.
    #[serde(skip)]
    class: Option<String>,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    definition: Definition,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Excerpt>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Definitions> {
    let (owner, name) = classes::split_method(&args.method_name);
    let (class, all) = match args.class_name.as_deref().or(owner) {
        Some(class) => methods::in_class(shop, class, name)?,
        None => (None, methods::anywhere(shop, name)?),
    };
    let mut page =
        args.paging.page(all.into_iter().map(|definition| Shown { definition, body: None }), 50);
    let starts_with_the_one_meant = page.offset == 0 && (page.total == 1 || class.is_some());
    if let Some(first) = page.results.first_mut().filter(|_| starts_with_the_one_meant)
        && !first.definition.magic
        && let Some(file) = shop.snapshot.file(&first.definition.place.file)?
    {
        first.body = Some(Excerpt::of_declaration(file, first.definition.lines)?);
    }
    Ok(Definitions { page, class })
}

impl Shown {
    fn write(&self, prefix: &str, out: &mut Text) {
        let Definition { class, signature, deprecated, magic, place, .. } = &self.definition;
        let owner = class.as_deref().unwrap_or("function");
        let deprecated = if *deprecated { " (deprecated)" } else { "" };
        let magic = if *magic { " (a @method tag; __call answers it)" } else { "" };
        out.fact(format_args!("{prefix}{owner}: {signature}{deprecated}{magic}"), place);
    }
}

impl Answer for Definitions {
    fn render(&self, out: &mut Text) {
        let is_meant =
            |it: &Shown| it.body.is_some() || (it.definition.magic && self.class.is_some());
        let Some((first, overridden)) =
            self.page.results.split_first().filter(|(first, _)| is_meant(first))
        else {
            out.line(format_args!(
                "{}; pass className to see one's body.",
                counted(self.page.total, "definition")
            ));
            return out.page(&self.page, |out, definition| definition.write("", out));
        };
        let is_inherited = self.class.is_some() && self.class != first.definition.class;
        first.write(if is_inherited { "Inherited from " } else { "" }, out);
        out.nested(|out| {
            out.some(overridden, 8, |out, definition| definition.write("also declared by ", out))
        });
        first.body.iter().for_each(|body| body.render(out));
    }
}
