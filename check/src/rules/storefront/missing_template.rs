//! Templates that blocks are given, and that no file has.

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::FileRef;
use magesnap_format::records::facts::{Index, XML};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::Tag;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::di::Di;
use magesnap_lookup::layouts::DEFAULT_BLOCK;

use super::declared::Declared;
use crate::rule::{Judge, Report, Rule};
use crate::views::{ViewXml, Views};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "missing-template",
    severity: Severity::Error,
    meaning: "A block's template exists in no theme that reads the layout file",
    explanation: "Magento throws \"Invalid template file\" in developer mode, and else logs it and \
        draws nothing. A template without `Vendor_Module::` is looked for in the module of the \
        class that is built, so a preference for a block moves it to the preferring module.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="lab" template="Lab_One::lab.phtml"/></body></page>
--- app/design/frontend/Teahouse/green/Lab_One/templates/lab.phtml
«¦Only a theme has it.»
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body>
    <block name="lab" class="Kettle\Checkout\Block\CartSummary" template="«¦cart/»summary.phtml"/>
</body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="lab" template="«¦Teahouse_Loyalty::»hint.phtml"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body>
    <referenceBlock name="cart.summary" template="Teahouse_Loyalty::hint«¦.phtml»"/>
</body></page>
"#,
        r#"
--- Lab_One/Block/Cup.php
class Cup extends \Magento\Framework\View\Element\Template { protected $_template = '«¦Lab_One::»cup.phtml'; }
--- Lab_One/view/frontend/templates/cup.phtml
<p></p>
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="lab" class="Lab\One\Block\Cup"/></body></page>
--- Lab_Two/Block/Mug.php
class Mug extends \Lab\One\Block\Cup {}
--- Lab_Two/etc/di.xml
<preference for="Lab\One\Block\Cup" type="Lab\Two\Block\Mug"/>
"#,
    ],
    judge: Judge::Shop(judge),
};

const OUTCOME: &str = "Magento fails with \"Invalid template file\" when it draws the block";
/// A class that has one of these, or sets its `module_name`, picks its file in a way of its own.
const FILE_PICKERS: [&str; 3] = ["getModuleName", "getTemplateFile", "getTemplate"];

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let views = Views::new(shop)?;
    let mut judge = Templates { views: &views, declared: Declared::new(shop), report };
    for layout in views.xml(files)? {
        for block in layout.root.descendants() {
            if matches!(Tag::parse(&block.name), Some(Tag::Block | Tag::ReferenceBlock)) {
                judge.block(&layout, block)?;
            }
        }
    }
    for &file in files.iter().filter(|file| file.name() == "di.xml") {
        let root = file.facts(&XML)?;
        for preference in root.iter().flat_map(|root| root.children_named("preference")) {
            judge.preference(file, preference)?;
        }
    }
    Ok(())
}

struct Templates<'v, 'a> {
    views: &'v Views<'v, 'a>,
    declared: Declared<'a>,
    report: &'v mut Report,
}

impl Templates<'_, '_> {
    fn block(&mut self, layout: &ViewXml<'_, '_>, block: &Element) -> Result<()> {
        let (shop, name) = (self.views.shop, block.attribute("name").unwrap_or_default());
        for (template, place) in templates(layout.file, block) {
            let declaration = match block.name.as_str() {
                "block" => None,
                // A reference to what no layout declares is never drawn.
                _ => match self.declared.first(name)? {
                    None => continue,
                    found => found,
                },
            };
            let class = block.attribute("class").or_else(|| declaration.as_ref()?.class());
            let class = class.unwrap_or(DEFAULT_BLOCK).trim_start_matches('\\');
            let built = Di::new(shop.snapshot, &shop.types).built(class, layout.designs[0].area)?;
            let id = ViewId::of_block_template(template, &built.class);
            if id.path.contains(['{', '%']) || !self.views.lacks(&layout.designs, &id)? {
                continue;
            }
            let is_short = !template.contains("::");
            let is_moved =
                !self.views.lacks(&layout.designs, &ViewId::of_block_template(template, class))?;
            let has_module_name =
                block.descendants().any(|it| it.attribute("name") == Some("module_name"));
            if is_short && (is_moved || has_module_name || !goes_by_its_name(shop, &built.class)?) {
                continue;
            }
            let components = shop.snapshot.components()?;
            let is_absent = |it: &&str| {
                components.named(it).is_none() && slip::module(components, it).is_none()
            };
            // The block may be switched on only beside that module.
            let is_certain = id.module.as_deref().filter(is_absent).is_none()
                && !is_set_aside(shop, &built.class)?;
            let lacking = match &id.module {
                Some(_) => "which neither a theme nor the module has",
                None => "which names no module and which no theme has",
            };
            let message = format!("the block `{name}` has the template {id}, {lacking}; {OUTCOME}");
            let severity = if is_certain { Severity::Error } else { Severity::Warning };
            let finding = self.report.add(severity, place, message);
            let in_own = ViewId { module: Some(layout.component.name.clone()), ..id.clone() };
            if self.views.module_of(&in_own)?.is_some()
                && !self.views.lacks(&layout.designs, &in_own)?
            {
                finding.with_correction(template, Some(in_own.to_string()));
            } else {
                self.views.offer_fix(finding, &layout.designs, &id, template)?;
            }
        }
        Ok(())
    }

    fn preference(&mut self, file: FileRef<'_>, preference: &Element) -> Result<()> {
        let shop = self.views.shop;
        let class = |name| preference.attribute(name).unwrap_or_default().trim_start_matches('\\');
        let (old, new) = (class("for"), class("type"));
        if !old.contains(r"\Block\") || !goes_by_its_name(shop, new)? || is_set_aside(shop, new)? {
            return Ok(());
        }
        let mut seen = HashSet::default();
        let naming = files::holding(shop, Index::Class, old)?;
        for layout in self.views.xml(&naming)? {
            let area = layout.designs[0].area;
            let built = Di::new(shop.snapshot, &shop.types).built(old, area)?;
            if built.class != new
                || file.class.area.is_some_and(|it| ![Area::Global, area].contains(&it))
            {
                continue;
            }
            let is_old = |it: &&Element| {
                it.attribute("class").is_some_and(|it| it.trim_start_matches('\\') == old)
            };
            for block in layout.root.descendants().filter(is_old) {
                let given = templates(layout.file, block).pop().map(|(it, _)| it.to_owned());
                let Some(template) = given.or(default_template(shop, new)?) else { continue };
                let [was, is] = [old, new].map(|it| ViewId::of_block_template(&template, it));
                let name = block.attribute("name").unwrap_or_default();
                if self.is_moved(&layout.designs, &was, &is)?
                    && !self.declared.is_given_template(name)?
                    && seen.insert(is.clone())
                {
                    let message = format!(
                        "the block `{name}` names {template} without a module, so this preference \
                         makes it {is}, which does not exist; {OUTCOME}. Give it {was} in a layout"
                    );
                    self.report.error(places::of_value(file, preference, "type"), message);
                }
            }
        }
        Ok(())
    }

    fn is_moved(&self, designs: &[&Design<'_>], was: &ViewId, is: &ViewId) -> Result<bool> {
        Ok(self.views.lacks(designs, is)? && !self.views.lacks(designs, was)?)
    }
}

/// The templates that an element gives its block, the weakest first.
fn templates<'e>(file: FileRef<'_>, block: &'e Element) -> Vec<(&'e str, Place)> {
    let arguments = block.child("arguments").into_iter().flat_map(|it| &it.children);
    let argument = arguments.filter(|it| it.attribute("name") == Some("template"));
    let actions =
        block.children_named("action").filter(|it| it.attribute("method") == Some("setTemplate"));
    let text = |it: &'e Element| {
        let is_string = it.attribute("xsi:type").is_none_or(|kind| kind == "string");
        is_string.then(|| (it.text.trim(), places::of_text(file, it)))
    };
    let attribute =
        block.attribute("template").map(|it| (it, places::of_value(file, block, "template")));
    let set = actions.filter_map(|action| text(action.children.first()?));
    let all = argument.filter_map(text).filter(|(it, _)| it.ends_with(".phtml")).chain(attribute);
    all.chain(set).filter(|(template, _)| !template.is_empty()).collect()
}

fn default_template(shop: &Shop<'_>, class: &str) -> Result<Option<String>> {
    let lineage = shop.types.lineage(class)?;
    let default =
        lineage.iter().find_map(|it| it.property("_template")).and_then(|it| it.default.as_ref());
    Ok(default.and_then(|it| it.to_text()).filter(|it| !it.is_empty()))
}

/// Whether a short template is surely looked for in the module that the class is named after.
fn goes_by_its_name(shop: &Shop<'_>, class: &str) -> Result<bool> {
    for owner in shop.types.lineage(class)? {
        if owner.name == DEFAULT_BLOCK {
            return Ok(true);
        }
        let code = shop.types.code(&owner)?;
        if FILE_PICKERS.iter().any(|method| owner.method(method).is_some())
            || code.calls_of("setModuleName").next().is_some()
            || code.numbered().any(|(id, _)| code.text(id) == Some("module_name"))
        {
            return Ok(false);
        }
    }
    Ok(false)
}

/// Whether the class may set another template, or draws without one.
fn is_set_aside(shop: &Shop<'_>, class: &str) -> Result<bool> {
    let lineage = shop.types.lineage(class)?;
    for owner in lineage.iter().take_while(|it| it.name != DEFAULT_BLOCK) {
        let code = shop.types.code(owner)?;
        if code.calls_of("setTemplate").any(|(body, _)| !body.name.ends_with("_construct"))
            || code.bodies.iter().any(|it| it.name.ends_with("toHtml") && !it.calls_parent())
        {
            return Ok(true);
        }
    }
    Ok(!lineage.is_empty() && !lineage.iter().any(|it| it.name == DEFAULT_BLOCK))
}
