//! Under a Hyvä theme, `Hyva_BaseLayoutReset` takes all but the containers out of the layout files
//! of Magento's own modules. Mirrors its `LayoutFileReset`.

use magesnap_format::Result;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::layout::{Folder, LayoutFile, Tag};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use super::Design;
use super::hyva::{is_set, items};

const MODULE: &str = "Hyva_BaseLayoutReset";
const RESET: &str = r"Hyva\BaseLayoutReset\Model\Layout\LayoutFileReset";
const POOL: &str =
    r"Hyva\BaseLayoutReset\Model\Layout\SpecialCaseLayoutFileReset\SpecialCaseLayoutResetPool";

/// How a special case departs from the generic reset.
#[derive(PartialEq)]
enum Kept<'a> {
    Instruction(&'a str),
    Arguments(&'a str),
    Action(&'a str),
    /// Those whose source starts so.
    Assets(&'a str),
    /// Of the references at the top, only this one.
    OnlyReference(&'a str),
}

/// The class without its `BaseLayoutReset`, the module or `*`, the handles, and what stays.
type SpecialCase = (&'static str, &'static str, &'static [&'static str], &'static [Kept<'static>]);

#[rustfmt::skip]
const SPECIAL_CASES: &[SpecialCase] = &[
    ("CatalogDefault", "Magento_Catalog", &["default", "empty"], &[Kept::Instruction("product.price.render.default")]),
    ("DownloadableCustomerProducts", "Magento_Downloadable", &["downloadable_customer_products"], &[Kept::Action("setHeaderTitle")]),
    ("InventoryInStorePickupCheckoutSuccess", "Magento_InventoryInStorePickupFrontend", &["checkout_onepage_success"], &[Kept::Instruction("checkout.success")]),
    ("LiveSearchProductListing", "Magento_LiveSearchProductListing", &["catalog_category_view"], &[Kept::OnlyReference("columns")]),
    ("NegotiableQuotePrint", "Magento_NegotiableQuote", &["negotiable_quote_quote_print"], &[Kept::Instruction("page.messages")]),
    ("NegotiableQuoteTemplateView", "Magento_NegotiableQuote", &["quote_templates_template_view"], &[Kept::Instruction("quote.view")]),
    ("SwaggerIndex", "*", &["swagger_index_index"], &[
        Kept::Instruction("swaggerUiContent"), Kept::Arguments("swaggerUiContent"),
        Kept::Instruction("page.wrapper"), Kept::Assets("Magento_Swagger::swagger-ui/"),
    ]),
];

/// The module's arguments. All are empty for a design that is not reset.
#[derive(Clone, Default)]
pub(super) struct LayoutReset {
    modules: Vec<Argument>,
    excluded: Vec<Argument>,
    special_cases: Vec<Argument>,
}

impl Design<'_> {
    /// The line of `di.xml` that has `file` reset in this design.
    pub fn reset_at(&self, file: &LayoutFile) -> Result<Option<&Place>> {
        let LayoutReset { modules, excluded, .. } = self.layout_reset()?;
        if modules.is_empty() || file.folder == Folder::UiComponent {
            return Ok(None);
        }
        let module = self.snapshot.components()?.named(&file.module);
        let is_in_module = module.is_some_and(|it| file.path.starts_with(&it.join("view/")));
        let name = format!("{}.xml", file.handle);
        let exclusion = |module| named(items(named(excluded, module)?), &name);
        let is_excluded = exclusion(&*file.module).or_else(|| exclusion("*")).is_some_and(is_set);
        let vendor = file.module.split('_').next().unwrap_or_default();
        let entry = named(modules, &file.module).or_else(|| named(modules, vendor));
        Ok(entry.filter(|it| is_in_module && !is_excluded && is_set(it)).map(|it| &it.place))
    }

    /// What is left of `file` in this design.
    pub(crate) fn after_reset(&self, mut file: LayoutFile) -> Result<LayoutFile> {
        if self.reset_at(&file)?.is_some() {
            let is_on = |case: &str| {
                let is_it = |class| short_name(class).strip_suffix("BaseLayoutReset") == Some(case);
                let mut pool = self.layout_reset.get().into_iter().flat_map(|it| &it.special_cases);
                pool.any(
                    |it| matches!(&it.value, Value::Object { instance, .. } if is_it(instance)),
                )
            };
            let special = SPECIAL_CASES.iter().find(|(case, module, handles, _)| {
                ["*", &file.module].contains(module)
                    && handles.contains(&&*file.handle)
                    && is_on(case)
            });
            reset(&mut file, special.map_or(&[], |(.., kept)| kept));
        }
        Ok(file)
    }

    fn layout_reset(&self) -> Result<&LayoutReset> {
        super::remembered(&self.layout_reset, || {
            if !self.snapshot.components()?.is_enabled(MODULE) || !self.is_hyva()? {
                return Ok(LayoutReset::default());
            }
            Ok(LayoutReset {
                modules: self.injected(MODULE, RESET, "modulesToReset")?,
                excluded: self.injected(MODULE, RESET, "excludeFromResets")?,
                special_cases: self.injected(MODULE, POOL, "specialCases")?,
            })
        })
    }
}

/// As PHP's `isset` finds it.
fn named<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Argument> {
    arguments.iter().find(|argument| argument.name == name && argument.value != Value::Null)
}

/// Mirrors `GenericBaseLayoutFileReset`. An instruction takes those inside it along.
fn reset(file: &mut LayoutFile, kept: &[Kept<'_>]) {
    let mut positions: Vec<Option<u32>> = Vec::new();
    for mut instruction in std::mem::take(&mut file.instructions) {
        let name = instruction.name.as_str();
        let removes = instruction.attribute("remove") == Some("true");
        let is_reset = match instruction.tag {
            Tag::Block | Tag::UiComponent | Tag::Move => true,
            Tag::ReferenceBlock => removes || instruction.attribute("template").is_some(),
            Tag::ReferenceContainer => removes,
            Tag::Container => false,
        };
        let is_spared = instruction.tag != Tag::Move && kept.contains(&Kept::Instruction(name));
        let parent = instruction.parent.map(|at| positions.get(at as usize).copied().flatten());
        let is_other_reference = parent.is_none()
            && !instruction.tag.declares()
            && matches!(kept, [Kept::OnlyReference(only)] if *only != name);
        if is_reset && !is_spared || is_other_reference || parent == Some(None) {
            positions.push(None);
            continue;
        }
        if instruction.tag == Tag::ReferenceBlock && !kept.contains(&Kept::Arguments(name)) {
            instruction.arguments.clear();
        }
        instruction.actions.retain(|action| kept.contains(&Kept::Action(&action.method)));
        instruction.parent = parent.flatten();
        positions.push(Some(file.instructions.len() as u32));
        file.instructions.push(instruction);
    }
    file.assets.retain(|asset| {
        let spares = |it: &Kept<'_>| matches!(it, Kept::Assets(at) if asset.source.starts_with(at));
        asset.is_font || kept.iter().any(spares)
    });
    // It no longer equals a file that is not reset.
    file.digest = !file.digest;
}
