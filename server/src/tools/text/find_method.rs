//! `find_method`: where a method is defined.

use itertools::Itertools;
use magesnap_analysis::needs::{self, Substitute};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use super::workings::Workings;
use crate::answer::{Answer, Page, Paging, Render, Text, counted, is_stock, labels};
use crate::tool::Tool;
use magesnap_analysis::classes::methods::{self, Definition};
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::records::file::Area;

const PARENTS: usize = 8;
/// The longest body in Magento's own code that is shown beside much else.
const MAX_STOCK_CHARS: usize = 1200;
const MAX_CHARS_BESIDE: usize = 600;

pub fn tool() -> Tool {
    let description = "Definitions of a method, inherited ones too, with the body and the settings it reads when one is meant. For its uses: find_callers.";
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
    /// The answer is a part of another, which is about what touches the method.
    #[serde(skip)]
    pub is_part: bool,
    /// The body stands beside one that was asked for, and comes without those of its helpers.
    #[serde(skip)]
    pub is_beside: bool,
}

#[derive(Serialize)]
pub struct Definitions {
    #[serde(flatten)]
    page: Page<Shown>,
    /// The class that was asked about, if it was one. Later results are then overridden ones.
    #[serde(skip)]
    class: Option<String>,
    /// For an interface, the method of the class that Magento builds.
    #[serde(skip)]
    built: Option<Shown>,
    #[serde(skip)]
    substitutes: Vec<Substitute>,
    #[serde(skip)]
    is_part: bool,
    #[serde(skip)]
    is_beside: bool,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    definition: Definition,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Excerpt>,
    #[serde(skip)]
    workings: Option<Workings>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Definitions> {
    let (owner, name) = classes::split_method(&args.method_name);
    let (class, all) = match args.class_name.as_deref().or(owner) {
        Some(class) => methods::in_class(shop, class, name)?,
        None => (None, methods::anywhere(shop, name)?),
    };
    let mut page = args.paging.page(all.into_iter().map(Shown::new), 50);
    let starts_with_the_one_meant = page.offset == 0 && (page.total == 1 || class.is_some());
    if let Some(first) = page.results.first_mut().filter(|_| starts_with_the_one_meant) {
        first.add_body(shop, class.as_deref(), !args.is_beside)?;
    }
    let built = class.as_deref().map(|it| built_for(shop, it, name)).transpose()?.flatten();
    let substitutes = class.as_deref().map(|it| needs::substitutes(shop, it, name)).transpose()?;
    Ok(Definitions {
        page,
        class,
        built,
        substitutes: substitutes.unwrap_or_default(),
        is_part: args.is_part,
        is_beside: args.is_beside,
    })
}

fn built_for(shop: &Shop<'_>, asked: &str, method: &str) -> Result<Option<Shown>> {
    let built = shop.di().built(asked, Area::Global)?.class;
    let [own, running] = [asked, &built].map(|class| shop.types.method(class, method));
    let own = own?.map(|it| it.place());
    if running?.is_none_or(|it| Some(it.place()) == own) {
        return Ok(None);
    }
    let definition = methods::in_class(shop, &built, method)?.1.into_iter().next();
    let mut shown = definition.map(Shown::new);
    shown.iter_mut().try_for_each(|it| it.add_body(shop, Some(&built), true))?;
    Ok(shown)
}

impl Shown {
    fn new(definition: Definition) -> Self {
        Self { definition, body: None, workings: None }
    }

    /// `class` is that of the object, which may inherit the method.
    fn add_body(&mut self, shop: &Shop<'_>, class: Option<&str>, goes_below: bool) -> Result<()> {
        if let Some(file) = shop.snapshot.file(&self.definition.place.file)?
            && !self.definition.magic
        {
            let body = Excerpt::of_declaration(file, self.definition.lines)?;
            if let Some(class) = class.or(self.definition.class.as_deref())
                && let Some(method) = shop.types.method(class, &self.definition.method)?
            {
                let size = goes_below.then(|| body.compact_size());
                self.workings = Some(Workings::new(shop, class, &method, size)?);
            }
            self.body = Some(body);
        }
        Ok(())
    }

    fn name(&self) -> String {
        labels::full_method(self.definition.class.as_deref(), &self.definition.method)
    }

    fn write_signature(&self, prefix: &str, out: &mut Text) {
        let Definition { class, signature, deprecated, magic, place, .. } = &self.definition;
        let owner = class.as_deref().unwrap_or("function");
        let deprecated = if *deprecated { " (deprecated)" } else { "" };
        let magic = if *magic { " (a @method tag; __call answers it)" } else { "" };
        out.fact(format_args!("{prefix}{owner}: {signature}{deprecated}{magic}"), place);
    }

    /// The body has the signature.
    fn write_whole(&self, prefix: &str, most: usize, out: &mut Text) {
        let Some(body) = &self.body else { return self.write_signature(prefix, out) };
        out.headline(format_args!("{prefix}{}", self.name()), &self.definition.place);
        body.render_unless_longer(most, out);
        if let Some(workings) = self.workings.as_ref().filter(|_| body.compact_size() <= most) {
            workings.write(out);
        }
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
            return out.page(&self.page, |out, definition| definition.write_signature("", out));
        };
        let is_inherited = self.class.is_some() && self.class != first.definition.class;
        let bodies = [(if is_inherited { "Inherited from " } else { "" }, first)].into_iter();
        let bodies = bodies.chain(self.built.iter().map(|it| ("Its preference runs ", it)));
        out.shared(&Vec::from_iter(bodies), |out, (prefix, it)| {
            let most = match self.is_part {
                _ if self.is_beside => MAX_CHARS_BESIDE,
                true if is_stock(&it.definition.place) => MAX_STOCK_CHARS,
                _ => usize::MAX,
            };
            it.write_whole(prefix, most, out);
        });
        if let Some(class) = first.definition.class.as_ref().filter(|_| self.is_part) {
            out.introduce(class);
        }
        for Substitute { areas, class, own } in &self.substitutes {
            let verb = if own.is_some() { "has its own" } else { "inherits it" };
            let fact = format!("In {} the class is {class}, which {verb}", areas.iter().join(", "));
            out.fact_or_line(fact, own.as_ref().map(|it| it.place()).as_ref());
        }
        out.aside(|out| {
            out.some(overridden, PARENTS, |out, it| {
                out.fact(format_args!("Also declared as {}", it.name()), &it.definition.place);
            })
        });
    }
}
