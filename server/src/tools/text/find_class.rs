//! `find_class`: where a type is declared, and what it offers.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::php::{Modifiers, short_name};
use magesnap_format::records::place::Place;
use magesnap_lookup::types::Types;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, clip, counted};
use crate::tool::Tool;
use crate::tools::wiring::di::summary;
use magesnap_analysis::{ClassName, Result, Shop, classes, files};

const LISTED_INTERFACES: usize = 5;
/// A class with more methods has only their names listed.
const MAX_SIGNATURES: usize = 20;
const NAMES_PER_LINE: usize = 12;

pub fn tool() -> Tool {
    let description = "A class, interface, trait, enum or virtual type: place, parents, methods and wiring. More: find_di_wiring, find_method.";
    Tool::new("find_class", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A full, short or partial name, in any case.
    pub class_name: String,
    /// Only classes whose namespace holds this.
    pub namespace: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Classes {
    #[serde(flatten)]
    page: Page<Class>,
    /// What to know when the results do not have just the name that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Serialize)]
struct Class {
    class: String,
    kind: &'static str,
    #[serde(flatten)]
    place: Place,
    module: Option<String>,
    modifiers: Vec<&'static str>,
    summary: String,
    /// Only when there is one result.
    #[serde(flatten)]
    detail: Option<Detail>,
}

#[derive(Serialize)]
struct Detail {
    wiring: Vec<String>,
    /// The nearest first.
    parents: Vec<String>,
    /// Inherited ones too.
    interfaces: Vec<String>,
    traits: Vec<String>,
    constants: Vec<String>,
    methods: Vec<Signature>,
}

#[derive(Serialize)]
struct Signature {
    name: String,
    signature: String,
    line: u32,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Classes> {
    let given = ClassName::from_input(&args.class_name);
    let types = Types::new(shop.snapshot, Scope::All);
    let namespace = type_key(&ClassName::from_input(args.namespace.as_deref().unwrap_or_default()));
    let in_namespace = |mut names: Vec<String>| {
        names.retain(|name| {
            type_key(name.strip_suffix(short_name(name)).unwrap_or(name)).contains(&namespace)
        });
        names
    };
    let is_spelled_so = |name: &String| type_key(name).ends_with(&type_key(&given));
    let mut names = in_namespace(classes::candidates(&shop.types, &given)?);
    if !names.first().is_some_and(|name| name.eq_ignore_ascii_case(&given)) {
        let virtual_types = in_namespace(virtual_types(shop, &given)?);
        // A virtual type such as `CartFactory` is no generated class.
        names.retain(|name| virtual_types.is_empty() || is_spelled_so(name));
        names.extend(virtual_types);
    }
    // Tests are searched only for a name that nothing else has.
    if names.is_empty() {
        names = in_namespace(classes::candidates(&types, &given)?);
    }
    let is_generated = names.first().is_some_and(|name| !is_spelled_so(name));
    let mut note = is_generated.then(|| format!("Magento generates {given} from:"));
    if names.is_empty() {
        names = in_namespace(classes::containing(shop, &given)?);
        note = Some(format!("No class is named {given}; these names hold it."));
    }
    if names.is_empty() {
        return Err(classes::unknown(shop, &given));
    }
    let is_single = names.len() == 1;
    let page = args.paging.page(names, 50).try_map(|name| {
        let detail = is_single.then(|| detail(shop, &types, &name)).transpose()?;
        describe(shop, &types, &name, detail)
    })?;
    Ok(Classes { page, note })
}

fn virtual_types(shop: &Shop<'_>, given: &str) -> Result<Vec<String>> {
    let based = |name: String| Ok(summary::virtual_type(shop, &name)?.map(|_| name));
    classes::classless(shop, given)?.into_iter().map(based).flatten_ok().collect()
}

fn describe(
    shop: &Shop<'_>,
    types: &Types<'_>,
    name: &str,
    detail: Option<Detail>,
) -> Result<Class> {
    let Some(class) = types.class(name)? else {
        let declared = summary::virtual_type(shop, name)?;
        let (summary, place) = declared.ok_or_else(|| classes::unknown(shop, name))?;
        let module = files::component_of(shop, &place.file)?;
        let (class, modifiers) = (name.to_owned(), Vec::new());
        return Ok(Class {
            class,
            kind: "virtual type",
            place,
            module,
            modifiers,
            summary,
            detail,
        });
    };
    let words = [
        (Modifiers::DEPRECATED, "deprecated"),
        (Modifiers::API, "@api"),
        (Modifiers::FINAL, "final"),
        (Modifiers::ABSTRACT, "abstract"),
        (Modifiers::READONLY, "readonly"),
    ];
    Ok(Class {
        class: class.name.clone(),
        kind: class.kind.as_str(),
        place: class.place(),
        module: class.file_class.component.clone(),
        modifiers: words
            .into_iter()
            .filter(|(flag, _)| class.modifiers.has(*flag))
            .map(|(_, word)| word)
            .collect(),
        summary: class.summary.clone(),
        detail,
    })
}

fn detail(shop: &Shop<'_>, types: &Types<'_>, name: &str) -> Result<Detail> {
    let lineage = types.lineage(name)?;
    let own = || lineage.iter().take(1);
    let methods = own()
        .flat_map(|class| &class.methods)
        .sorted_by_key(|method| !method.modifiers.is_public());
    Ok(Detail {
        wiring: summary::phrases(shop, name)?,
        parents: lineage.iter().filter_map(|class| class.parent.clone()).collect(),
        interfaces: lineage.iter().flat_map(|class| &class.interfaces).unique().cloned().collect(),
        traits: own().flat_map(|class| class.traits.clone()).collect(),
        constants: own()
            .flat_map(|class| &class.constants)
            .map(|constant| constant.name.clone())
            .collect(),
        methods: methods
            .map(|m| Signature {
                name: m.name.clone(),
                signature: classes::signature(m),
                line: m.lines.start,
            })
            .collect(),
    })
}

impl Answer for Classes {
    fn render(&self, out: &mut Text) {
        out.lines(&self.note);
        if self.page.total > 1 {
            out.line(format_args!(
                "{}; ask by full name for one's detail.",
                counted(self.page.total, "type")
            ));
        }
        out.page(&self.page, |out, class| {
            let keywords = class.modifiers.iter().chain([&class.kind]).join(" ");
            out.headline(format_args!("{keywords} {}", class.class), &class.place);
            if let Some(detail) = &class.detail {
                class.write_detail(detail, out);
            }
        });
    }
}

impl Class {
    fn write_detail(&self, detail: &Detail, out: &mut Text) {
        if !self.summary.is_empty() && self.summary != format!("Class {}", short_name(&self.class))
        {
            out.line(&self.summary);
        }
        let above = if self.kind == "interface" { "Extends" } else { "Implements" };
        out.aside(|out| out.list("Module:", &self.module));
        out.list("Extends:", Some(detail.parents.join(" > ")).filter(|it| !it.is_empty()));
        out.abridged_list(format_args!("{above}:"), &detail.interfaces, LISTED_INTERFACES);
        out.list("Uses:", &detail.traits);
        out.list("Wiring:", Some(detail.wiring.join("; ")).filter(|it| !it.is_empty()));
        out.list("Constants:", &detail.constants);
        if detail.methods.len() > MAX_SIGNATURES || out.is_terse() {
            let names = detail.methods.iter().map(|it| format!("{} {}", it.line, it.name));
            let rows = names.chunks(NAMES_PER_LINE);
            return out
                .section("Methods, by line:", &rows, |out, mut row| out.line(row.join(", ")));
        }
        out.section("Methods, by line:", &detail.methods, |out, method| {
            out.code(Place::new(&self.place.file, method.line), ' ', clip(&method.signature, 200));
        });
    }
}
