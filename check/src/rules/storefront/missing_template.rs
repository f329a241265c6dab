//! Templates that blocks are given, and that no file has.

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::FileRef;
use magesnap_format::records::facts::{Index, XML};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::Tag;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::di::Di;
use magesnap_lookup::layouts::DEFAULT_BLOCK;

use super::block_class::{default_template, goes_by_its_name, is_set_aside};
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
        r#"
--- Lab_One/Block/Cup.php
class Cup extends \Magento\Framework\View\Element\Template { protected $_template = 'cup.phtml'; }
--- Lab_One/view/frontend/templates/cup.phtml
<p></p>
--- Lab_Two/Block/Mug.php
class Mug extends \Lab\One\Block\Cup {}
--- Lab_Two/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="lab" class="Lab\«Two\Block\Mug¦One\Block\Cup»"/></body></page>
"#,
    ],
    judge: Judge::Shop(judge),
};

const OUTCOME: &str = "Magento fails with \"Invalid template file\" when it draws the block";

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
        let mut given = templates(layout.file, block);
        // A subclass in another module loses a `$_template` that names no module.
        let class = block.attribute("class").filter(|_| given.is_empty());
        let default = class
            .map(|it| default_template(shop, it.trim_start_matches('\\')))
            .transpose()?
            .flatten();
        let default = default.filter(|it| !it.contains("::"));
        if let Some(default) = &default
            && !self.declared.is_given_template(name)?
        {
            given.push((default, places::of_value(layout.file, block, "class")));
        }
        for (template, place) in given {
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
            // It may be drawn only beside an absent module, or with another file's class or template.
            let is_certain = id.module.as_deref().filter(is_absent).is_none()
                && default.is_none()
                && layout.is_surely_merged(shop)?
                && !is_idle_child(shop, layout, block)?
                && match declaration {
                    Some(_) => !is_short,
                    None => !self.declared.is_given_template(name)?,
                }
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

/// Whether it has an alias in another block, by which no template of its module or theme asks for it.
fn is_idle_child(shop: &Shop<'_>, layout: &ViewXml<'_, '_>, block: &Element) -> Result<bool> {
    let parents = layout.root.descendants().filter(|it| it.name == "block");
    let is_child = parents.flat_map(|it| &it.children).any(|it| std::ptr::eq(it, block));
    let Some(alias) = block.attribute("as").filter(|_| is_child) else { return Ok(false) };
    let mut asking = places::spelling(shop, alias)?;
    asking.retain(|it| it.class.component == layout.file.class.component);
    Ok(asking.iter().all(|it| it.class.language == Language::Xml))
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
